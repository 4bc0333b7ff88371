"""A message in plain words: the conductor's actions, carried out with its author's rights."""

from bot.commands.parsing import Call
from bot.handlers import approving, project, proposals, starting
from bot.handlers.commanding import run_command
from bot.handlers.jobs import attempt, invite, post_answer, run_job
from bot.session.model import Job
from bot.turn.prefetch import drop_preparation
from bot.turn.turn import Turn
from bot.views.for_conductor import OFFERED, thread_of
from bot.views.reviews import FAILURE
from diagram.core.notice import UserError
from diagram.summary import element_names
from diagram.types import Diagram
from pipeline.agents.conductor import (
    Action,
    Change,
    Decision,
    Draw,
    Excerpt,
    Run,
    Say,
    can_conduct,
    conduct,
)
from pipeline.text.replies import meaning_by_rule
from pipeline.text.source import source_in

_APPROVALS = ("ok", "finish")


async def take_reply(turn: Turn, job: Job) -> bool:
    """Under a diagram. Says whether it ran to its end."""
    if not can_conduct(turn.asker()):
        return await run_job(turn, job)
    decision = await attempt(turn, job, lambda: _decide(turn))
    return decision is not None and await _act(turn, decision)


async def takes_request(turn: Turn) -> bool:
    """For a first message, or one that brings a diagram. False leaves it to the rules."""
    if not (can_conduct(turn.asker()) and await turn.admits("questions", quietly=True)):
        return False
    try:
        decision = await _decide(turn)
    except UserError:
        # The rules can import with no model, and they keep a request for `retry`.
        return False
    is_blind = turn.incoming.attachments or source_in(turn.incoming.text)
    if all(is_blind and not isinstance(action, Run | Draw) for action in decision.actions):
        # It has not seen the files, so it can neither change them nor answer about them.
        return False
    if any(_approves(action) for action in decision.actions):
        return False
    await _act(turn, decision)
    return True


async def _decide(turn: Turn) -> Decision:
    heads = turn.session.heads if turn.session else []
    diagrams = {head.belongs_to: await turn.diagram_of(head) for head in heads}
    thread = await thread_of(turn)
    diagrams |= {0: thread.diagram} if thread.diagram else {}
    if heads and turn.incoming.speaks_to_bot:
        turn.status.show("tutor")
    if heads and meaning_by_rule(turn.incoming.text) == "edit":
        await drop_preparation(turn)
    asking = conduct(turn.asker(), thread, lambda action: _fault_of(action, diagrams))
    return await turn.stoppable(asking)


async def _act(turn: Turn, decision: Decision) -> bool:
    """Stops at the first action that fails, since the next may count on it."""
    if decision.actions:
        turn.language = "de" if decision.language == "de" else "en"
    wishes = [action for action in decision.actions if not _approves(action)]
    is_mixed = len(wishes) < len(decision.actions) and bool(wishes or turn.incoming.attachments)
    actions = wishes if is_mixed else decision.actions
    session = turn.session
    # Numbers mean what they meant when the model chose them.
    focus = session.focus if session else 0
    for index, action in enumerate(actions):
        if session and not isinstance(action, Draw):
            session.focus = getattr(action, "diagram", 0) or focus
        try:
            is_done = await _carry_out(
                turn, action, index, is_in_focus=not session or session.focus == focus
            )
        except UserError as error:
            turn.post(turn.wording.error(error), tag=FAILURE)
            is_done = False
        if turn.comes_again:
            return True
        if not is_done:
            if actions[index + 1 :]:
                turn.say("rest_not_done")
            return False
        if session and isinstance(action, Draw):
            # Each new diagram starts from the same sources.
            session.focus = focus
    if is_mixed and session and session.versions and not turn.shown:
        invite(turn)
    return True


async def _carry_out(turn: Turn, action: Action, index: int, *, is_in_focus: bool) -> bool:
    posted = len(turn.changes.outbox)
    if isinstance(action, Change):
        await _change(turn, action, is_in_focus)
    elif isinstance(action, Run):
        await _run(turn, action)
    elif isinstance(action, Draw):
        await _draw(turn, action, index)
    elif isinstance(action, Excerpt):
        diagram = await turn.diagram_of(turn.open_session.current)
        await project.add_excerpt(turn, action.title, project.ids_named(diagram, action.names))
    elif isinstance(action, Say):
        if await turn.admits("questions"):
            post_answer(turn, action.text, "diagram")
    elif action.do == "not_seen":
        traits, private = turn.incoming.place.traits, turn.incoming.place.private
        turn.say("not_seen" if traits.has_threads or private else "not_seen.group")
    else:
        await proposals.decide(turn, applies=action.do == "apply_proposal")
    failures = (out for out in turn.changes.outbox[posted:] if out.action == "send")
    return not any(out.tag.startswith(FAILURE) for out in failures)


async def _change(turn: Turn, action: Change, is_in_focus: bool) -> None:
    text = turn.incoming.text
    job = Job(
        kind="feedback",
        author=await turn.named(turn.incoming.author),
        words=_glossed(text, action.wish),
        wish=action.wish,
        edits=action.edits_as_json if is_in_focus else "",
        diagram=turn.open_session.focus,
    )
    if action.do == "propose":
        await proposals.propose(turn, job)
    elif job.edits or not (turn.incoming.attachments and await starting.add_files(turn)):
        await run_job(turn, job)


async def _run(turn: Turn, action: Run) -> None:
    if action.name == "ok" and turn.session and turn.session.versions:
        await approving.approve_in_words(turn, "", is_surely_for_us=True)
    else:
        await run_command(turn, Call(action.name, action.argument), is_typed=False)


async def _draw(turn: Turn, action: Draw, index: int) -> None:
    type_, text = None if action.type == "auto" else action.type, turn.incoming.text
    if source_in(text) or not (turn.session and turn.session.versions):
        # The reading of a request knows what to do with source, and says why it chose a type.
        await starting.start(turn, None, text)
    else:
        await starting.start(turn, type_, _glossed(text, action.about), part=index)


def _glossed(text: str, meaning: str) -> str:
    """The person's words stay, for the history and the evidence."""
    return f"{text} [{meaning}]" if meaning and meaning != text else text


def _approves(action: Action) -> bool:
    return isinstance(action, Run) and action.name in _APPROVALS


def _fault_of(action: Action, diagrams: dict[int, Diagram]) -> str:
    number = getattr(action, "diagram", 0)
    if number and number not in diagrams:
        return f"There is no diagram {number}."
    if isinstance(action, Run):
        if action.name not in OFFERED:
            return f"There is no command {action.name!r}."
        if not Call(action.name, action.argument).is_well_formed and action.name != "export":
            return f"{action.name} takes {OFFERED[action.name].usage or 'no argument'}."
    if isinstance(action, Excerpt) and not project.ids_named(diagrams[number], action.names):
        return (
            f"An excerpt takes some of these names: {', '.join(element_names(diagrams[number]))}."
        )
    return ""

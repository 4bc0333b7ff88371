"""A message in plain words: the conductor's actions, carried out with its author's rights."""

from bot.commands.parsing import Call
from bot.handlers import approving, general, project, proposals, starting
from bot.handlers.commanding import run_command
from bot.handlers.jobs import attempt, post_answer, run_job
from bot.session.model import Job
from bot.turn.attachments import read_attachments
from bot.turn.prefetch import drop_preparation
from bot.turn.requirements import keep_requirements
from bot.turn.turn import Turn
from bot.views.for_conductor import OFFERED, thread_of
from bot.views.review_notes import open_questions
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
from pipeline.agents.listener import listen
from pipeline.intake.documents import requirements_in
from pipeline.text.replies import meaning_by_rule
from pipeline.text.source import source_in

_APPROVALS = ("ok", "finish")


async def take_reply(turn: Turn, job: Job) -> bool:
    """One under a diagram that the rules could not place. Says whether it ran to its end."""
    if not can_conduct(turn.asker()):
        return await _take_by_listener(turn, job)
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
    incoming, actions = turn.incoming, decision.actions
    kinds = {action.do for action in actions}
    if kinds <= {"propose", "say"} and (
        "propose" in kinds or not (kinds or incoming.speaks_to_bot)
    ):
        if incoming.speaks_to_bot:
            turn.say("proposal.not_of_files")
        return True
    # It has not seen the files, so it can neither change them nor answer about them.
    is_blind = incoming.attachments or source_in(incoming.text)
    if all(is_blind and not isinstance(a, Run | Draw) for a in actions) or any(
        map(_approves, actions)
    ):
        return False
    if turn.session is None and starting.needs_thread(turn):
        # The message comes again once its thread is open, and gets the same answer.
        draws: list[Action] = [action for action in actions if isinstance(action, Draw)]
        decision.actions = draws[:1] or actions
    await _act(turn, decision)
    return True


async def _take_by_listener(turn: Turn, job: Job) -> bool:
    """A small model's guess never approves, and never changes a saved diagram unasked."""
    session, is_addressed = turn.open_session, turn.incoming.is_addressed
    session.focus = job.diagram or session.focus
    diagram, questions = await turn.diagram_of(session.current), open_questions(session)
    meaning = await attempt(
        turn, job, lambda: turn.stoppable(listen(turn.asker(), diagram, job.words, questions))
    )
    feedback = Job(kind="feedback", author=job.author, words=job.words, diagram=session.focus)
    if meaning == "question":
        return await run_job(turn, feedback.model_copy(update={"kind": "question"}))
    if meaning == "edit" and session.stage == "saved" and not is_addressed:
        await proposals.propose(turn, feedback)
    elif meaning == "edit" or (meaning == "chatter" and is_addressed):
        return await run_job(turn, feedback)
    elif meaning == "praise":
        approving.invite(turn)
    return meaning is not None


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
    seen = turn.session.focus if turn.session else 0
    # One for each diagram, since nobody has seen the review that follows.
    approvals = {
        a.diagram or seen: a for a in decision.actions if isinstance(a, Run) and _approves(a)
    }
    wishes = [action for action in decision.actions if not _approves(action)]
    actions: list[Action] = wishes if wishes or turn.incoming.attachments else [*approvals.values()]
    latest, awaited = seen, turn.session.awaiting if turn.session else None
    for index, action in enumerate(actions):
        if session := turn.session:
            # Each new diagram starts from the sources of the one that the conductor saw.
            is_drawn = isinstance(action, Draw)
            session.focus = seen if is_drawn else getattr(action, "diagram", 0) or latest
            session.awaiting = awaited if is_drawn else session.awaiting
        posted, count = len(turn.changes.outbox), _count_diagrams(turn)
        try:
            await _carry_out(turn, action, actions, seen)
        except UserError as error:
            turn.post(turn.wording.error(error), tag=FAILURE)
        if turn.comes_again:
            return True
        tags = [out.tag for out in turn.changes.outbox[posted:] if out.action == "send"]
        has_grown = _count_diagrams(turn) > count
        if any(tag.startswith(FAILURE) for tag in tags) or (action.do == "draw" and not has_grown):
            if actions[index + 1 :]:
                turn.say("rest_not_done")
            return False
        latest = turn.open_session.focus if has_grown else latest
    if approvals and actions is wishes and seen and not turn.shown:
        turn.open_session.focus = next(iter(approvals))
        approving.invite(turn)
    return True


def _count_diagrams(turn: Turn) -> int:
    return len(turn.session.diagrams) if turn.session else 0


async def _carry_out(turn: Turn, action: Action, actions: list[Action], seen: int) -> None:
    if isinstance(action, Change):
        await _change(turn, action, seen)
    elif isinstance(action, Run):
        await _run(turn, action, is_alone=len(actions) == 1)
    elif isinstance(action, Draw):
        await _draw(turn, action, [other for other in actions if isinstance(other, Draw)], seen)
    elif isinstance(action, Excerpt):
        ids = project.ids_named(await turn.diagram_of(turn.open_session.current), action.names)
        await project.add_excerpt(turn, action.title, ids, action.formats)
    elif isinstance(action, Say) and action.do == "look_up":
        await _look_up(turn, action.text)
    elif isinstance(action, Say):
        if await turn.admits("questions"):
            post_answer(turn, action.text, "diagram", asks=action.asks)
    elif action.do == "not_seen":
        place = turn.incoming.place
        turn.say("not_seen" if place.traits.has_threads or place.private else "not_seen.group")
    else:
        await proposals.decide(turn, applies=action.do == "apply_proposal")


async def _change(turn: Turn, action: Change, seen: int) -> None:
    focus = turn.open_session.focus
    job = Job(
        kind="feedback",
        author=await turn.named(turn.incoming.author),
        words=_glossed(turn.incoming.text, action.wish),
        wish=action.wish,
        edits=action.edits_as_json if focus == seen else "",
        diagram=focus,
    )
    if action.do == "propose" and turn.incoming.attachments and not job.edits:
        if turn.incoming.speaks_to_bot:
            turn.say("proposal.not_of_files")
    elif action.do == "propose":
        await proposals.propose(turn, job)
    elif job.edits or not (turn.incoming.attachments and await starting.add_files(turn)):
        await run_job(turn, job)


async def _look_up(turn: Turn, question: str) -> None:
    attached = requirements_in(await read_attachments(turn))
    if not _count_diagrams(turn):
        await general.answer(turn, question, attached.text)
        return
    job = Job(kind="question", author=await turn.named(turn.incoming.author), words=question)
    job.added = keep_requirements(turn, attached)
    await run_job(turn, job)


async def _run(turn: Turn, action: Run, *, is_alone: bool) -> None:
    if _approves(action) and turn.session and turn.session.versions:
        await approving.approve_in_own_words(turn, finish=action.name == "finish")
    elif action.name == "retry" and not is_alone:
        # It may handle the message once more, which would repeat the other actions.
        turn.say("did_you_mean", command="retry")
    else:
        await run_command(turn, Call(action.name, action.argument), is_typed=False)


async def _draw(turn: Turn, action: Draw, draws: list[Draw], seen: int) -> None:
    type_, text = None if action.type == "auto" else action.type, turn.incoming.text
    part = next(index for index, other in enumerate(draws) if other is action)
    if turn.session and turn.session.awaiting and turn.session.awaiting.needs_type:
        await starting.start(turn, type_, _glossed(text, action.about), part=part)
    elif source_in(text) or not (seen or draws[1:]):
        # The reading of a request knows what to do with source, and says why it chose a type.
        await starting.start(turn, None, text)
    else:
        await starting.start(turn, type_, _glossed(text, action.about), part=part, afresh=not seen)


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

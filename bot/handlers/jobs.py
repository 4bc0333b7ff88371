"""Work that needs a model. When it fails or is cancelled, the session stays where it was."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.commands.buttons import DATES, TYPE
from bot.handlers import render_job
from bot.locale.wording import Text, lines, literal
from bot.metrics import note_outcome
from bot.session.model import WORDED, Job
from bot.store.base import Queued
from bot.store.records import Settle
from bot.turn.code import read_code, updated_code
from bot.turn.memory import ANSWER, QUESTION
from bot.turn.pipeline_run import run_graph
from bot.turn.prefetch import drop_preparation
from bot.turn.requirements import (
    current_brief,
    current_requirements,
    keep_requirements,
    kept_requirements,
    starting_brief,
    with_added,
)
from bot.turn.revisions import revised_diagrams
from bot.turn.turn import StoppedError, Turn
from bot.turn.versioning import record_approval, record_steps, resting_state
from bot.views.areas import offer_areas
from bot.views.evidence import explain_by_evidence
from bot.views.listing import in_rows
from bot.views.review_notes import open_questions
from bot.views.reviews import FAILURE, model_credit, present
from diagram.core.base import Style
from diagram.core.notice import Notice, UserError
from diagram.diff import changes
from diagram.types import DRAFTED
from pipeline.agents.intent import TypeUnclearError
from pipeline.agents.tutor import explain
from pipeline.code.choice import Read
from pipeline.drafting.brief import ALL_AREAS, Brief
from pipeline.from_code import differences, styled
from pipeline.intake.origins import Origin, joined
from pipeline.intake.tables.tasks import DateOrderError
from pipeline.llm.asking import Role
from pipeline.nodes import anchored
from pipeline.state import Agent, Approve, Feedback, Show, State, Step

T = TypeVar("T")
_MAX_ANSWER = 2500


async def run_job(turn: Turn, job: Job) -> bool:
    """Says whether it ran to its end."""

    async def run() -> bool:
        await _RUNNERS[job.kind](turn, job)
        return True

    return bool(await attempt(turn, job, run))


async def attempt(turn: Turn, job: Job, work: Callable[[], Awaitable[T]]) -> T | None:
    """If the work fails or is stopped, the job is kept for `retry`."""
    session, posted = turn.open_session, len(turn.changes.outbox)
    session.focus = job.diagram = job.diagram or session.focus
    # The cached answers may be the ones that failed.
    turn.retry_token = session.retry_token if session.unfinished else ""
    try:
        result = await work()
    except StoppedError as stop:
        note_outcome("stopped")
        await _drop_approvals_before(turn, stop.cancel)
        canceller = await turn.named(stop.cancel.request.incoming.author)
        _offer_retry(turn, job, turn.wording.text("stopped_by", name=turn.wording.name(canceller)))
        return None
    except UserError as error:
        note_outcome("refused", error)
        _offer_retry(turn, job, turn.wording.error(error))
        return None
    # Someone who writes new feedback instead of retrying has moved on from their old.
    moved_on = job.kind != "question" and not turn.is_retry and turn.changes.outbox[posted:]
    session.unfinished = [
        other
        for other in session.retryable()
        if other is not job and not (moved_on and other.author.id == job.author.id)
    ]
    if not session.unfinished:
        _withdraw_retry(turn)
    return result


async def present_again(turn: Turn) -> None:
    state = await resting_state(turn, Brief(""))
    await present(turn, await run_graph(turn, state, Show(state.draft, state.stage)))


async def _start(turn: Turn, job: Job) -> None:
    if not job.code or job.requirements:
        await _draft(turn, job)
        return
    found = await read_code(turn, job)
    read, choice = found.read, found.choice
    if choice.adds:
        await _show_update(turn, job, read)
    elif read.diagram:
        diagram = styled(read.diagram, await _look(turn))
        state = State(Brief(""), "final", diagram.type, diagram, areas=read.areas)
        offer_areas(turn, job, await _show_read(turn, job, state, "import", read.notices))
    else:
        job = job.model_copy(
            update={"type": choice.type, "area": ALL_AREAS if choice.start else None}
        )
        job.requirements = keep_requirements(turn, found.requirements)
        await _draft(turn, job, read.notices, offers_areas=not choice.start)


async def _draft(
    turn: Turn, job: Job, notices: tuple[Notice, ...] = (), *, offers_areas: bool = True
) -> None:
    session, preferences = turn.open_session, turn.preferences
    state = State(
        await starting_brief(turn, job),
        type=job.type,
        style=await _look(turn),
        skipped_reviews=("elements", "relations") if preferences.review == "final" else (),
        notices=notices,
    )
    try:
        state = await run_graph(turn, state, None)
    except DateOrderError as question:
        session.awaiting = job.model_copy(update={"token": turn.token})
        answers = [
            turn.button(f"button.{order}_first", DATES + order) for order in ("day", "month")
        ]
        turn.post(turn.wording.error(question), [answers], tag=FAILURE + turn.token)
        return
    except TypeUnclearError as question:
        session.awaiting = job.model_copy(update={"token": turn.token, "needs_type": True})
        offered = [DRAFTED[name] for name in question.offered]
        text = lines(
            turn.wording.error(question),
            *(turn.wording.text("types.line", name=s.name, shows=s.shows) for s in offered),
        )
        buttons = [turn.button(spec.button, TYPE + spec.name) for spec in offered]
        turn.post(text, in_rows(buttons, 3), tag=FAILURE + turn.token)
        return
    if state.diagram is None:
        session.awaiting = job
        said = [literal(turn.wording.notice(notice)) for notice in state.notices]
        turn.post(lines(turn.wording.text("nothing_to_model"), *said), asks_reply=True)
    else:
        # Of a long text, the area that was drawn.
        drawn = keep_requirements(turn, state.brief.sourced)
        await record_steps(turn, job.model_copy(update={"requirements": drawn}), state)
        await present(turn, state)
    if offers_areas:
        offer_areas(turn, job, state)
    if state.diagram and state.action == "analyse":
        words = state.brief.requirements[:_MAX_ANSWER]
        await run_job(turn, Job(kind="question", author=job.author, words=words))


async def _update(turn: Turn, job: Job) -> None:
    diagram = await turn.diagram_of(turn.open_session.current)
    await _show_update(turn, job, await updated_code(turn, job, diagram))


async def _show_update(turn: Turn, job: Job, read: Read) -> None:
    before = await _state(turn)
    state = replace(before, diagram=anchored(read.diagram or before.draft, before.positions))
    await _show_read(
        turn, job, state, "refiner", read.notices, differences(before.draft, state.draft)
    )


async def _revise(turn: Turn, job: Job) -> None:
    """Each diagram that rests on the document gets a version, with the new text."""
    for result in await revised_diagrams(turn, job):
        turn.open_session.focus = result.head.belongs_to
        before = await resting_state(turn, Brief(""))
        state = replace(before, diagram=anchored(result.draft.diagram, before.positions))
        own = job.model_copy(update={"requirements": keep_requirements(turn, result.requirements)})
        await _show_read(turn, own, state, "refiner", (), changes(before.draft, state.draft))


async def _show_read(
    turn: Turn,
    job: Job,
    state: State,
    agent: Agent,
    notices: Sequence[Notice],
    changed: Sequence[Notice] = (),
) -> State:
    """A diagram that no node of the graph has made."""
    state = await run_graph(turn, state, Show(state.draft, state.stage))
    state.steps = (Step(agent, state.stage, state.draft, turn.asker().take_usage()),)
    state.notices = tuple(notices)
    await record_steps(turn, job, state)
    await present(turn, state, changed=changed)
    return state


async def _look(turn: Turn) -> Style:
    """A thread's next diagram looks like those before it."""
    session, style = turn.open_session, turn.preferences.style
    if session.versions and session.current.type != "source":
        style.monochrome = (await turn.diagram_of(session.current)).style.monochrome
    if number := session.latest_of("class"):
        style.view = (await turn.diagram_of(session.heads[number - 1])).style.view
    return style


async def _approve(turn: Turn, job: Job) -> None:
    before = await _state(turn)
    state = await run_graph(turn, before, Approve(finish=job.kind == "finish"))
    record_approval(turn, job, before.stage)
    await record_steps(turn, job, state)
    if state.stage == "saved" and before.stage != "final":
        record_approval(turn, job, "final")
    await present(turn, state, approver=job.author)


async def _feedback(turn: Turn, job: Job) -> None:
    before = await _state(turn)
    added = before.brief.about(await kept_requirements(turn, job.added)) if job.added else None
    session, questions = turn.open_session, open_questions(turn.open_session)
    origin = Origin(author=turn.wording.name(job.author), version=len(session.versions) + 1)
    await drop_preparation(turn)
    feedback = Feedback(job.words, added, origin, tuple(questions), job.wish, job.edits)
    state = await run_graph(turn, before, feedback)
    if not state.steps:
        notices = [literal(turn.wording.notice(notice)) for notice in state.notices]
        said = turn.wording.text("questions.unchanged" if questions else "nothing_changed")
        # The conductor's remark says why.
        turn.post(lines(() if job.edits and notices else said, *notices), tag=FAILURE)
        return
    if added:
        job = job.model_copy(update={"requirements": await with_added(turn, added)})
    await record_steps(turn, job, state)
    await present(turn, state, changed=changes(before.draft, state.draft))


async def _question(turn: Turn, job: Job) -> None:
    if await explain_by_evidence(turn, job.words) or not await turn.admits("questions"):
        return
    diagram = await turn.diagram_of(turn.open_session.current)
    requirements = joined(
        [await current_requirements(turn), await kept_requirements(turn, job.added)]
    )
    asking = explain(turn.asker(), job.words, diagram, requirements.text)
    turn.status.show("tutor")
    post_answer(turn, await turn.stoppable(asking))


def post_answer(
    turn: Turn, answer: str, role: Role = "conversation", *, asks: bool = False
) -> None:
    shown = answer if len(answer) <= _MAX_ANSWER else answer[:_MAX_ANSWER] + "…"
    credit = model_credit(turn, [turn.asker().models[role].name])
    turn.post(lines(literal(shown), credit), tag=QUESTION if asks else ANSWER)


async def _state(turn: Turn) -> State:
    return await resting_state(turn, await current_brief(turn))


async def _drop_approvals_before(turn: Turn, cancel: Queued) -> None:
    """A second tap that waits in the inbox must not start the stopped step again."""
    waiting = await turn.services.store.inbox(turn.conversation.id)
    taps = [q.number for q in waiting if q.request.incoming.kind in ("button", "reaction")]
    turn.changes.consumed += [number for number in taps if number < cancel.number] + [cancel.number]


def _offer_retry(turn: Turn, job: Job, cause: Text) -> None:
    session = turn.open_session
    _withdraw_retry(turn)
    job.failed_at = len(session.versions)
    if job not in session.unfinished:
        # Only the latest start or approval makes sense to run again.
        kept = [
            other for other in session.retryable() if other.kind in WORDED or job.kind in WORDED
        ]
        session.unfinished = [*kept, job][-turn.services.settings.max_queued_messages :]
    session.retry_token = turn.token
    text = lines(cause, turn.wording.text("retry_hint"))
    turn.post(text, [[turn.command_button("retry")]], tag=FAILURE + turn.token)


def _withdraw_retry(turn: Turn) -> None:
    session = turn.open_session
    if session.retry_token:
        turn.changes.outbox.append(Settle(tag=FAILURE + session.retry_token))
    session.retry_token = ""


_RUNNERS = {
    "render": render_job.run,
    "start": _start,
    "approve": _approve,
    "finish": _approve,
    "feedback": _feedback,
    "question": _question,
    "update": _update,
    "revise": _revise,
}

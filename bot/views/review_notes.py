"""What a review adds: its assumptions, its questions, and clashes with the thread's diagrams."""

import asyncio
from collections.abc import Container, Sequence

from bot.locale.wording import Text, clipped, lines
from bot.session.model import Session, Version
from bot.turn.requirements import current_requirements
from bot.turn.turn import Turn
from diagram.core.notice import Notice
from diagram.types import Diagram
from pipeline.checking.consistency import contradictions
from pipeline.drafting.questions import Question, assumption, is_question, questions_in
from pipeline.evidence.sentences import Sentences
from pipeline.evidence.tracing import assumed, traced, unfounded
from pipeline.state import State

_QUESTION_LENGTH = 200


def is_drafted(session: Session, version: Version | None = None) -> bool:
    """Whether the diagram comes from a text. An imported one assumes nothing."""
    *_, first = session.lineage(version)
    return first.made_by == "analyst"


async def current_tracing(turn: Turn) -> tuple[Diagram, Sentences]:
    """The diagram with its evidence, also if an earlier release stored it without any."""
    source = await asyncio.to_thread(Sentences, await current_requirements(turn))
    diagram = await turn.diagram_of(turn.open_session.current)
    return await asyncio.to_thread(traced, diagram, source), source


def all_assumed(session: Session, diagram: Diagram) -> list[str | Notice]:
    """What the drafts said that they assume, and what has no passage in the text."""
    said = (" ".join(filter(None, (each.question, each.text))) for each in diagram.assumptions)
    return [*said, *(unfounded(diagram) if is_drafted(session) else ())]


def open_questions(session: Session) -> list[Question]:
    """They can be answered until an approval accepts their defaults."""
    for version in session.lineage() if session.versions else ():
        if version.approvals or version.questions:
            return [] if version.approvals else version.questions
    return []


def questions_text(turn: Turn) -> Text:
    session, wording = turn.open_session, turn.wording
    questions = open_questions(session) if session.current.questions else []
    asked = [
        wording.text(
            "questions.line",
            number=number,
            question=clipped(one.question, _QUESTION_LENGTH),
            default=clipped(one.default, _QUESTION_LENGTH),
        )
        for number, one in enumerate(questions, 1)
    ]
    return lines(wording.text("questions.title"), *asked) if asked else ()


async def review_notices(turn: Turn, state: State) -> list[Notice]:
    """The agents' notices, with the assumptions and, at the end, clashes with other diagrams."""
    session, diagram = turn.open_session, state.draft
    asked = open_questions(session)
    notices = [
        _as_assumption(notice) if is_question(notice) else notice
        for notice in state.notices
        if not (is_question(notice) and questions_in([notice])[0] in asked)
    ]
    # A diagram that an earlier release stored has no evidence until its next change.
    is_traced = bool(state.steps) or any(item.evidence for item in diagram.items())
    # Feedback assumes nothing, so after it they would only be said again.
    is_new = not state.steps or any(step.agent != "refiner" for step in state.steps)
    if is_drafted(session) and is_traced and is_new and state.rendered:
        notices = [*assumed(diagram), *notices]
    if state.stage in ("final", "saved") and state.rendered:
        notices += contradictions(diagram, await thread_diagrams(turn, {diagram.type}))
    return notices


async def thread_diagrams(turn: Turn, but: Container[str]) -> Sequence[Diagram]:
    """Those of other types."""
    heads = turn.session.heads if turn.session else []
    return [await turn.diagram_of(head) for head in heads if head.type not in but]


def _as_assumption(question: Notice) -> Notice:
    """Nobody is asked where the review is skipped."""
    return assumption(" ".join(str(value) for _, value in question.values))

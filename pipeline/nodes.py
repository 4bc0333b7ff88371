"""The graph's nodes: each runs one agent and says what that changes in the state."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from langgraph.runtime import Runtime
from langgraph.types import interrupt

from diagram.core.base import Position
from diagram.core.notice import Notice
from diagram.diff import changes
from diagram.rules import check, mend
from diagram.types import Diagram
from diagram.types.sequence.model import SequenceDiagram
from diagram.types.source import SourceDiagram
from pipeline.agents.analyst import analyse
from pipeline.agents.architect import relate
from pipeline.agents.defaults import with_defaults
from pipeline.agents.extender import extend
from pipeline.agents.intent import detect_for
from pipeline.agents.refiner import refine
from pipeline.agents.source_editor import edit_source
from pipeline.agents.validator import repair
from pipeline.drafting.brief import Brief, Draft
from pipeline.drafting.questions import with_assumptions
from pipeline.evidence.coverage import with_requirements
from pipeline.evidence.sentences import Sentences
from pipeline.evidence.tracing import credited, traced
from pipeline.intake.tables.reading import read_table
from pipeline.llm.asking import UnusableAnswerError
from pipeline.metrics import timed_stage
from pipeline.request import further_diagrams
from pipeline.state import (
    ALL_REVIEWS,
    Agent,
    Approve,
    Decision,
    Feedback,
    Show,
    Stage,
    State,
    Step,
    Tools,
)
from pipeline.text.actions import REMARKS, Action, action_of
from render.formats.source import Imported
from render.options import RenderOptions
from render.types.table import attached_formats

Update = dict[str, Any]
MAX_REPAIR_ROUNDS = 3


@timed_stage
async def intent(state: State, runtime: Runtime[Tools]) -> Update:
    tools, text = runtime.context, state.brief.requirements
    if state.brief.is_source:
        first, *others = await tools.drawer.parse(text)
        notices = [*first.warnings, *([further_diagrams(len(others) + 1)] if others else [])]
        is_unstyled = isinstance(first, Imported) and first.language not in ("uxf", "drawio")
        diagram = first.diagram.in_style(state.style) if is_unstyled else first.diagram
        return await _step(state, tools, "import", "final", diagram, notices)
    if table := await asyncio.to_thread(read_table, state.brief.sourced, state.type):
        return await _step(
            state, tools, "import", "final", table.diagram.in_style(state.style), table.warnings
        )
    if state.type:
        return _for_action(state, action_of(text))
    tools.on_progress("intent")
    detected = await detect_for(tools.asker, state.brief, can_ask=tools.can_ask)
    return {"type": detected.type, "intent": detected} | _for_action(state, detected.action)


def _for_action(state: State, action: Action) -> Update:
    # The checks that an analysis asks for run on the finished diagram.
    skipped = ("elements", "relations") if action == "analyse" else ()
    return {"action": action, "skipped_reviews": (*state.skipped_reviews, *skipped)}


@timed_stage
async def analyst(state: State, runtime: Runtime[Tools]) -> Update:
    tools = runtime.context
    assert state.type is not None
    tools.on_progress("analyst")
    draft = await analyse(tools.asker, state.type, state.brief, tools.on_progress)
    filled = await with_defaults(tools.asker, draft.diagram, draft.brief, tools.templates)
    notices = (*REMARKS[state.action], *draft.notices, *filled.notices)
    draft = replace(draft, diagram=filled.diagram, notices=notices)
    if not draft.diagram.elements():
        return {"notices": draft.notices, "areas": draft.areas}
    diagram, brief = draft.diagram.in_style(state.style), draft.brief.settling(notices)
    # Lifelines alone give a team nothing to review. A small model would keep it waiting too long.
    has_lines = (
        isinstance(diagram, SequenceDiagram)
        and "elements" not in state.skipped_reviews
        and tools.asker.abilities().judges
    )
    if has_lines:
        related = await _related(diagram, brief, tools)
        diagram, notices = related.diagram, (*notices, *related.notices)
    step = await _step(state, tools, "analyst", "elements", diagram, notices)
    return step | {"brief": brief, "areas": draft.areas, "has_lines": has_lines}


@timed_stage
async def architect(state: State, runtime: Runtime[Tools]) -> Update:
    tools = runtime.context
    if state.has_lines:
        return {"stage": "relations", "changed": True}
    draft = await _related(state.draft, state.brief, tools)
    step = await _step(state, tools, "architect", "relations", draft.diagram, draft.notices)
    return step | {"positions": ()}


@timed_stage
async def refiner(state: State, runtime: Runtime[Tools]) -> Update:
    tools = runtime.context
    assert isinstance(state.decision, Feedback)
    tools.on_progress("refiner")
    feedback = state.decision
    words, added = feedback.wish or feedback.text, feedback.added
    if isinstance(state.draft, SourceDiagram):
        draft = await edit_source(tools.drawer.sources, tools.asker, state.draft, words)
    elif added:
        draft = await extend(tools.asker, state.draft, words, added, tools.on_progress)
    else:
        draft = await refine(
            tools.asker, state.draft, words, state.brief, feedback.questions, feedback.edits
        )
    if not changes(state.draft, draft.diagram):
        return {"changed": False, "notices": (*state.notices, *draft.notices)}
    old, new = state.draft.layout, draft.diagram.layout
    rearranged = (old.shape, old.direction) != (new.shape, new.direction)
    files = added.sourced if added else None
    diagram = await asyncio.to_thread(
        credited, state.draft, draft.diagram, feedback.text, feedback.origin, files
    )
    diagram = anchored(diagram, () if rearranged else state.positions)
    return await _step(state, tools, "refiner", state.stage, diagram, draft.notices)


@timed_stage
async def generator(state: State, runtime: Runtime[Tools]) -> Update:
    tools = runtime.context
    tools.on_progress("generator")
    is_draft = state.stage in ("elements", "relations")
    # The validator checks the UXF whether or not it was asked for.
    formats = ("png",) if is_draft else attached_formats(state.draft.type, (*tools.formats, "uxf"))
    diagram = state.draft
    if "docx" in formats or ({"json", "zip"} & {*formats} and state.brief.has_files):
        diagram = await asyncio.to_thread(with_requirements, diagram, state.brief.sourced)
    rendered = await tools.drawer.draw(diagram, RenderOptions(formats=formats))
    return {"rendered": rendered, "positions": rendered.positions, "changed": False}


@timed_stage
async def validator(state: State, runtime: Runtime[Tools]) -> Update:
    """Checks, and makes one round of repairs while some are left.

    Rounds are granted only on the way from the architect. What a person asked for or imported
    is theirs: its faults are reported and it stays as it is.
    """
    tools = runtime.context
    assert state.rendered is not None
    faults = check(state.draft)
    report: Update = {"faults": (*faults, *state.rendered.uxf_faults), "repairs_left": 0}
    if not state.repairs_left or not report["faults"]:
        return report
    diagram, notices = await _repaired(state, tools) if faults else (state.draft, [])
    if changes(state.draft, diagram):
        diagram = anchored(diagram, state.positions)
    elif state.rendered.uxf_faults and state.draft.layout.previous:
        # A fresh layout is the only repair for a fault of the drawing.
        diagram = state.draft.model_copy(deep=True)
        diagram.layout.previous = []
    else:
        return report
    step = await _step(state, tools, "validator", state.stage, diagram, notices)
    return step | {"repairs_left": state.repairs_left - 1}


async def review(state: State) -> Update:
    decision: Decision = (
        Approve() if state.stage in state.skipped_reviews else interrupt(state.stage)
    )
    update: Update = {"decision": decision}
    if isinstance(decision, Show):
        update |= {"diagram": decision.diagram, "stage": decision.stage}
    elif isinstance(decision, Approve):
        if decision.finish:
            update["skipped_reviews"] = ALL_REVIEWS
        if state.stage == "relations":
            update |= {"stage": "final", "repairs_left": MAX_REPAIR_ROUNDS}
        elif state.stage == "final":
            update["stage"] = "saved"
    return update


async def _related(elements: Diagram, brief: Brief, tools: Tools) -> Draft:
    tools.on_progress("architect")
    draft = await relate(tools.asker, elements, brief, tools.on_progress)
    # Mended now, so that the team approves what it will get.
    diagram, mended = mend(draft.diagram)
    # Where boxes stood without lines says nothing about where they belong now.
    diagram.layout.previous = []
    return Draft(diagram, (*draft.notices, *mended))


async def _repaired(state: State, tools: Tools) -> tuple[Diagram, list[Notice]]:
    diagram, notices = mend(state.draft)
    if faults := check(diagram):
        tools.on_progress("validator")
        try:
            draft = await repair(tools.asker, diagram, faults, state.brief)
        except UnusableAnswerError:
            # A diagram with its faults named is worth more than none.
            return diagram, notices
        repairs = [Notice("Repaired: {change}", change=c) for c in changes(diagram, draft.diagram)]
        return draft.diagram, [*notices, *repairs, *draft.notices]
    return diagram, notices


async def _step(
    state: State,
    tools: Tools,
    agent: Agent,
    stage: Stage,
    diagram: Diagram,
    notices: Sequence[Notice],
) -> Update:
    if agent != "import":
        source = await asyncio.to_thread(Sentences, state.brief.sourced)
        diagram = await asyncio.to_thread(traced, with_assumptions(diagram, notices), source)
    return {
        "diagram": diagram,
        "stage": stage,
        "changed": True,
        "steps": (*state.steps, Step(agent, stage, diagram, tools.asker.take_usage())),
        "notices": (*state.notices, *notices),
    }


def anchored(diagram: Diagram, positions: Sequence[Position]) -> Diagram:
    """A copy whose elements stay where they stood in the last picture, as far as possible."""
    ids = {item.id for item in diagram.items()}
    previous = [position for position in positions if position.element in ids]
    layout = diagram.layout.model_copy(update={"previous": previous})
    return diagram.model_copy(update={"layout": layout})

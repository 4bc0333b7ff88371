"""A thread's diagrams against a new revision of one of their documents."""

import asyncio
from dataclasses import dataclass

from bot.session.model import Version
from bot.turn.requirements import current_brief, current_requirements, kept_requirements
from bot.turn.turn import Turn
from diagram.types import Diagram
from pipeline.agents.reviser import revise
from pipeline.drafting.brief import Draft
from pipeline.evidence.coverage import stated_in, with_requirements
from pipeline.evidence.revisions import Revision, revision_of
from pipeline.intake.origins import Requirements


@dataclass(frozen=True)
class Revised:
    head: Version
    before: Diagram
    revision: Revision
    draft: Draft
    # Its request, with the new text in place of the old.
    requirements: Requirements


async def traced_diagram(turn: Turn, version: Version) -> Diagram:
    """With its requirements, and what reflects each."""
    diagram, source = await turn.diagram_of(version), await current_requirements(turn, version)
    return await asyncio.to_thread(with_requirements, diagram, source)


async def revisions_for(turn: Turn, new: Requirements) -> dict[int, Revision]:
    """By the number of each diagram that rests on what it may revise. The one in focus is last."""
    session, stated, found = turn.open_session, await asyncio.to_thread(stated_in, new), {}
    for head in sorted(session.heads, key=lambda head: head.belongs_to == session.focus):
        diagram = await traced_diagram(turn, head)
        old = [each for each in diagram.requirements if each.file]
        revision = None if head.code else await asyncio.to_thread(revision_of, old, stated)
        if revision and revision.verdict != "other":
            found[head.belongs_to] = revision.within_old() if diagram.area else revision
    sure = {number: each for number, each in found.items() if each.verdict == "revision"}
    return sure or found


async def revised_diagrams(turn: Turn, new: Requirements) -> list[Revised]:
    """Asked again, the model's answers come from the thread's cache."""
    session, focus, results = turn.open_session, turn.open_session.focus, []
    for number, revision in (await revisions_for(turn, new)).items():
        session.focus = number
        head, file = session.current, revision.old[0].file
        before, brief = await turn.diagram_of(head), await current_brief(turn)
        text = _stretch(new, revision) if before.area else new
        request = (await kept_requirements(turn, head.requirements)).replacing(file, text)
        brief = brief.about(brief.sourced.replacing(file, text))
        turn.status.show("refiner")
        draft = await turn.stoppable(revise(turn.asker(), before, revision, brief))
        results.append(Revised(head, before, revision, draft, request))
    session.focus = focus
    return results


def _stretch(new: Requirements, revision: Revision) -> Requirements:
    """From the first of an area's requirements to its last."""
    first, last = revision.new[0], revision.new[-1]
    start, end = new.text.find(first.id or first.text[:40]), new.text.rfind(last.text[-30:])
    return new.cut(max(start, 0), end + len(last.text[-30:]) if end > start else len(new.text))

"""A thread's diagrams against a new revision of one of their documents."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass

from bot.session.model import Job, Version
from bot.turn.requirements import current_brief, current_requirements, kept_requirements
from bot.turn.turn import Turn
from diagram.types import Diagram
from pipeline.agents.reviser import revise
from pipeline.drafting.brief import Draft
from pipeline.evidence.coverage import stated_in, with_requirements
from pipeline.evidence.revisions import Revision, part_for, revision_of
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
    session, found = turn.open_session, {}
    for head in sorted(session.heads, key=lambda head: head.belongs_to == session.focus):
        diagram = await traced_diagram(turn, head)
        old = [each for each in diagram.requirements if each.file and not head.code]
        stated = await asyncio.to_thread(stated_in, await asyncio.to_thread(part_for, diagram, new))
        revision = await asyncio.to_thread(revision_of, old, stated)
        if revision and revision.verdict != "other":
            found[head.belongs_to] = revision
    sure = {number: each for number, each in found.items() if each.verdict == "revision"}
    return sure or found


async def revised_diagrams(turn: Turn, job: Job) -> list[Revised]:
    """Asked again, the model's answers come from the thread's cache."""
    session, focus, results = turn.open_session, turn.open_session.focus, []
    new = await kept_requirements(turn, job.added)
    for number, revision in (await revisions_for(turn, new)).items():
        session.focus = number
        head, file = session.current, revision.old[0].file
        before, brief = await turn.diagram_of(head), await current_brief(turn)
        text = await asyncio.to_thread(part_for, await traced_diagram(turn, head), new)
        request = (await kept_requirements(turn, head.requirements)).replacing(file, text)
        brief = brief.about(brief.sourced.replacing(file, text))
        turn.status.show("refiner")
        draft = await turn.stoppable(revise(turn.asker(), before, revision, brief, job.wish))
        results.append(Revised(head, before, revision, draft, request))
    session.focus = focus
    return results


async def is_known(turn: Turn, new: Requirements, found: Iterable[Revision]) -> bool:
    """Whether the thread has this very text."""
    kept = [await turn.kept(head.requirements) for head in turn.open_session.heads]
    return any(new.text in text for text in kept) and not any(each.lines() for each in found)

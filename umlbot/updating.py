"""A diagram brought up to date with its code or its document, with nobody to ask."""

from collections.abc import Callable, Sequence

from diagram.core.base import FROM_CODE
from diagram.core.notice import Notice
from diagram.types import Diagram
from pipeline.agents.reviser import revise
from pipeline.code.files import packed
from pipeline.drafting.brief import Brief, Draft
from pipeline.drawer import Drawer
from pipeline.evidence.coverage import stated_in, with_requirements
from pipeline.evidence.revisions import Revision, part_for, revision_of
from pipeline.from_code import differences, update_from_code
from pipeline.intake.documents import Document, Received, requirements_in
from pipeline.intake.origins import Origin, Requirements, joined
from render.options import RenderOptions
from umlbot.drafting import read_sources
from umlbot.result import UmlbotError
from umlbot.workshop import Workshop


async def updated(
    workshop: Workshop,
    old: Diagram,
    sources: Sequence[str | Received],
    report: Callable[[str], None],
    *,
    only_checks: bool = False,
) -> tuple[Diagram, list[Notice]]:
    """With what differs in a document's requirements. To check that needs no model."""
    reading = await read_sources(workshop.settings, sources, None, lambda _: None, is_local=True)
    for notice in reading.report:
        report(str(notice))
    if len(reading.documents) < len(sources):
        # What is missing would count as removed.
        raise UmlbotError("Not every SOURCE could be read, so nothing was compared.")
    if all(document.sources for document in reading.documents):
        return _reported(await _by_code(workshop, old, reading.documents), report), []
    if FROM_CODE in old.opaque or not old.requirements:
        raise UmlbotError(
            "The diagram lists no requirements to compare with. Only the JSON of one that was "
            "drafted from a document does. For one from code, give code alone."
        )
    diagram, lines = old, list[Notice]()
    for document in reading.documents:
        new = part_for(diagram, requirements_in([document]))
        revision = revision_of(diagram.requirements, stated_in(new))
        if not revision or revision.verdict == "other":
            raise UmlbotError(
                f"{document.name} is no revision of what the diagram was drafted from. "
                "Draw a new one from it."
            )
        lines += [*revision.lines(), *filter(None, [revision.touched()])]
        if not only_checks:
            if revision.lines():
                await workshop.announce_models(report)
            draft = await _by_revision(workshop, diagram, revision, new)
            diagram = with_requirements(_reported(draft, report), new)
    return diagram, lines


async def in_old_places(drawer: Drawer, old: Diagram, new: Diagram) -> Diagram:
    if differences(old, new) and not old.layout.pinned:
        # Where things stood is known only from drawing the old one.
        positions = (await drawer.draw(old, RenderOptions(formats=("svg",)))).positions
        ids = {item.id for item in new.items()}
        new.layout.previous = [position for position in positions if position.element in ids]
    return new


def _reported(draft: Draft, report: Callable[[str], None]) -> Diagram:
    for notice in draft.notices:
        report(str(notice))
    return draft.diagram


async def _by_revision(
    workshop: Workshop, old: Diagram, revision: Revision, new: Requirements
) -> Draft:
    others = (each for each in old.requirements if each.file != revision.old[0].file)
    whole = joined([*(Requirements.of(each.text, Origin(file=each.file)) for each in others), new])
    brief = Brief("", workshop.settings.defaults.preset == "technical").about(whole)
    return await revise(workshop.asker(), old, revision, brief)


async def _by_code(workshop: Workshop, old: Diagram, documents: Sequence[Document]) -> Draft:
    code = packed(source for document in documents for source in document.sources)
    settings = workshop.settings
    read = await update_from_code(code, old, settings.reading_limits, settings.readable_elements)
    if read.diagram is None:
        raise UmlbotError(
            "This is not the code that the diagram shows. Check what you gave, or draw a new one."
        )
    return Draft(read.diagram, tuple(read.notices))

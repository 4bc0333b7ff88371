"""`umlbot update`: a diagram's file, brought up to date with its code or its document."""

from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path

from adapters.terminal.channel import printable
from bot.config.models import Models
from bot.config.settings import Settings
from diagram.core.base import FROM_CODE
from diagram.core.notice import Notice
from diagram.diff import overlay
from diagram.types import Diagram
from pipeline.agents.reviser import revise
from pipeline.code.files import packed
from pipeline.drafting.brief import Brief
from pipeline.drawer import Drawer
from pipeline.evidence.coverage import stated_in, with_requirements
from pipeline.evidence.revisions import Revision, revision_of
from pipeline.from_code import differences, update_from_code
from pipeline.intake.documents import requirements_in
from pipeline.intake.origins import Origin, Requirements, joined
from pipeline.intake.reading import Reading
from pipeline.intake.text import read_text
from render.options import DEFAULT_FORMATS, PICTURE_FORMATS, RenderOptions
from render.types.table import possible_formats
from umlbot.drafting import asker_for, read_sources
from umlbot.local_model import announce_local_models
from umlbot.output import report, write_result
from umlbot.rendering import as_result, known_formats, open_drawer
from umlbot.result import Result, UmlbotError


async def update(
    settings: Settings,
    file: Path,
    sources: Sequence[str],
    out: Path | None,
    formats: Sequence[str] | None,
    *,
    only_checks: bool,
) -> bool:
    """Says whether anything differs."""
    if not (out or only_checks or file.suffix == ".json"):
        raise UmlbotError(f"I rewrite only diagram JSON. Give --out for the update of {file}.")
    async with open_drawer(settings) as drawer:
        old = (await drawer.parse(read_text(file, settings.reading_limits).text))[0].diagram
        new, reworded = await _updated(settings, old, file, sources, only_checks=only_checks)
        changed = differences(old, new)
        for line in (*reworded, *changed):
            print(printable(str(line)), flush=True)
        if only_checks or not (changed or reworded):
            report(f"{file} {'differs from' if changed or reworded else 'agrees with'} its source.")
        if not only_checks:
            # Pictures beside it would be out of date. Other files may hold somebody's work.
            beside = [name for name in PICTURE_FORMATS if file.with_suffix(f".{name}").exists()]
            for name in (
                () if out or formats or not changed else ("uxf", "md", "mmd", "puml", "drawio")
            ):
                if (other := file.with_suffix(f".{name}")).exists():
                    report(f"{other} stays as it is. To rewrite it too, name it with --format.")
            wanted = formats or (DEFAULT_FORMATS if out else beside)
            await _write(drawer, old, new, [*wanted, "json"], out or file.parent, file.stem)
        if out and changed and not only_checks:
            merged, marks = overlay(old, new)
            picture = await drawer.draw(merged, RenderOptions(formats=("png",), marks=marks))
            write_result(Result({"png": picture.files["png"]}, ()), out, f"{file.stem}-changes")
    return bool(changed or reworded)


async def _updated(
    settings: Settings, old: Diagram, file: Path, sources: Sequence[str], *, only_checks: bool
) -> tuple[Diagram, list[Notice]]:
    """With what differs in a document's requirements."""
    reading = await read_sources(settings, sources, None, lambda _: None, is_local=True)
    for notice in reading.report:
        report(str(notice))
    if len(reading.documents) < len(sources):
        # What is missing would count as removed.
        raise UmlbotError("Not every SOURCE could be read, so nothing was compared.")
    if all(document.sources for document in reading.documents):
        return await _by_code(settings, old, file, reading), []
    if FROM_CODE in old.opaque or not old.requirements:
        raise UmlbotError(
            f"{file} lists no requirements to compare with. Only the JSON of a diagram that was "
            "drafted from a document does. For one from code, SOURCE has to be code alone."
        )
    diagram, lines = old, list[Notice]()
    for document in reading.documents:
        new = requirements_in([document])
        revision = revision_of(diagram.requirements, stated_in(new))
        if not revision or revision.verdict == "other":
            raise UmlbotError(
                f"{document.name} is no revision of what {file} was drafted from. "
                "Use `umlbot draw`."
            )
        revision = revision.within_old() if old.area else revision
        lines += [*revision.lines(), *filter(None, [revision.touched()])]
        diagram = diagram if only_checks else await _by_revision(settings, diagram, revision, new)
    return diagram, lines


async def _by_revision(
    settings: Settings, old: Diagram, revision: Revision, new: Requirements
) -> Diagram:
    others = [each for each in old.requirements if each.file != revision.old[0].file]
    whole = joined([*(Requirements.of(each.text, Origin(file=each.file)) for each in others), new])
    brief = Brief("", settings.defaults.preset == "technical").about(whole)
    async with aclosing(Models(settings)) as models:
        if revision.lines():
            await announce_local_models(settings, models, report)
        draft = await revise(asker_for(settings, models), old, revision, brief)
    for notice in draft.notices:
        report(str(notice))
    listed, due = with_requirements(draft.diagram, new).requirements, {s.text for s in revision.new}
    draft.diagram.requirements = [*others, *(each for each in listed if each.text in due)]
    return draft.diagram


async def _by_code(settings: Settings, old: Diagram, file: Path, reading: Reading) -> Diagram:
    code = packed(source for document in reading.documents for source in document.sources)
    read = await update_from_code(code, old, settings.reading_limits, settings.readable_elements)
    if read.diagram is None:
        raise UmlbotError(
            f"This is not the code that {file} shows. Check SOURCE, or use `umlbot draw`."
        )
    for notice in read.notices:
        report(str(notice))
    return read.diagram


async def _write(
    drawer: Drawer, old: Diagram, new: Diagram, formats: list[str], folder: Path, stem: str
) -> None:
    if differences(old, new) and not old.layout.pinned:
        # Where things stood is known only from drawing the old one.
        positions = (await drawer.draw(old, RenderOptions(formats=("svg",)))).positions
        ids = {item.id for item in new.items()}
        new.layout.previous = [position for position in positions if position.element in ids]
    wanted = possible_formats(new.type, known_formats(formats))
    rendered = await drawer.draw(new, RenderOptions(formats=wanted))
    write_result(as_result(rendered, wanted, ()), folder, stem)

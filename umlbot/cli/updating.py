"""`umlbot update`: a diagram's file, brought up to date with its code."""

from collections.abc import Sequence
from pathlib import Path

from adapters.terminal.channel import printable
from bot.config.settings import Settings
from diagram.diff import overlay
from diagram.types import Diagram
from pipeline.code.files import packed
from pipeline.drawer import Drawer
from pipeline.from_code import differences, update_from_code
from pipeline.intake.text import read_text
from render.options import DEFAULT_FORMATS, PICTURE_FORMATS, RenderOptions
from render.types.table import possible_formats
from umlbot.drafting import read_sources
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
        new = await _updated(settings, old, file, sources)
        changed = differences(old, new)
        for line in changed:
            print(printable(str(line)), flush=True)
        if only_checks or not changed:
            report(f"{file} {'differs from' if changed else 'agrees with'} the code.")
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
    return bool(changed)


async def _updated(settings: Settings, old: Diagram, file: Path, sources: Sequence[str]) -> Diagram:
    reading = await read_sources(settings, sources, None, lambda _: None, is_local=True)
    for notice in reading.report:
        report(str(notice))
    if len(reading.documents) < len(sources) or not all(d.sources for d in reading.documents):
        # What is missing would count as removed.
        raise UmlbotError(
            "Not every SOURCE could be read as code or a schema, so nothing was compared."
        )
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

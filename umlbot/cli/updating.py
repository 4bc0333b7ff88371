"""`umlbot update`: a diagram's file, brought up to date with its code or its document."""

from collections.abc import Sequence
from pathlib import Path

from adapters.terminal.channel import printable
from bot.config.settings import Settings
from diagram.diff import overlay
from diagram.types import Diagram
from pipeline.drawer import Drawer
from pipeline.from_code import differences
from pipeline.intake.text import read_text
from render.options import DEFAULT_FORMATS, IMAGE_FORMATS, RenderOptions
from render.types.table import possible_formats
from umlbot.output import report, write_result
from umlbot.rendering import as_result, known_formats
from umlbot.result import Result, UmlbotError
from umlbot.updating import in_old_places, updated
from umlbot.workshop import open_workshop

_OTHERS = ("uxf", "md", "mmd", "puml", "drawio", "html")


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
    async with open_workshop(settings) as workshop:
        drawer = workshop.drawer
        old = (await drawer.parse(read_text(file, settings.reading_limits).text))[0].diagram
        new, reworded = await updated(workshop, old, sources, report, only_checks=only_checks)
        changed = differences(old, new)
        for line in (*reworded, *changed):
            print(printable(str(line)), flush=True)
        if only_checks or not (changed or reworded):
            report(f"{file} {'differs from' if changed or reworded else 'agrees with'} its source.")
        if not only_checks:
            # Pictures beside it would be out of date. Other files may hold somebody's work.
            beside = [name for name in IMAGE_FORMATS if file.with_suffix(f".{name}").exists()]
            for name in () if out or formats or not changed else _OTHERS:
                if (other := file.with_suffix(f".{name}")).exists():
                    report(f"{other} stays as it is. To rewrite it too, name it with --format.")
            wanted = formats or (DEFAULT_FORMATS if out else beside)
            await _write(drawer, old, new, [*wanted, "json"], out or file.parent, file.stem)
        if out and changed and not only_checks:
            merged, marks = overlay(old, new)
            picture = await drawer.draw(merged, RenderOptions(formats=("png",), marks=marks))
            write_result(Result({"png": picture.files["png"]}, ()), out, f"{file.stem}-changes")
    return bool(changed or reworded)


async def _write(
    drawer: Drawer, old: Diagram, new: Diagram, formats: list[str], folder: Path, stem: str
) -> None:
    wanted = possible_formats(new.type, known_formats(formats))
    rendered = await drawer.draw(
        await in_old_places(drawer, old, new), RenderOptions(formats=wanted)
    )
    write_result(as_result(rendered, wanted, ()), folder, stem)

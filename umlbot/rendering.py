"""Drawing from source, with no language model: what `render` does."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import cast

from bot.settings import Settings
from diagram.notice import Notice, UserError
from pipeline.drawing import Drawer
from pipeline.intake.text import read_text
from render.options import DEFAULT_FORMATS, FORMATS, Format, Rendered, RenderOptions
from umlbot.api import Result, UmlbotError
from umlbot.output import numbered, write_result

MIN_SCALE, MAX_SCALE = 0.1, 10


@asynccontextmanager
async def open_drawer(settings: Settings) -> AsyncIterator[Drawer]:
    drawer = Drawer(settings.drawing_limits, settings.graphviz, settings.render_processes)
    try:
        yield drawer
    finally:
        await drawer.close()


async def render_files(
    settings: Settings, files: Sequence[Path], folder: Path, formats: Sequence[str], scale: float
) -> None:
    """One file that fails does not stop the others."""
    spared, stems, failures = list(files), set[str](), []
    async with open_drawer(settings) as drawer:
        for file in files:
            try:
                text = read_text(file, settings.max_file_mb)
                results = await render_source(drawer, text, formats, scale)
            except UserError as error:
                named = str(error).startswith(str(file))
                failures.append(str(error) if named else f"{file}: {error}")
                continue
            for result in results:
                stem = next(name for name in numbered(file.stem) if name.casefold() not in stems)
                stems.add(stem.casefold())
                spared += write_result(result, folder, stem, spared)
    if failures:
        raise UmlbotError("\n".join(failures))


async def render_source(
    drawer: Drawer, source: str, formats: Sequence[str] | None, scale: float
) -> list[Result]:
    options = RenderOptions(formats=known_formats(formats), scale=scale)
    if not MIN_SCALE <= scale <= MAX_SCALE:
        raise UmlbotError(f"The scale must be between {MIN_SCALE} and {MAX_SCALE}.")
    results = []
    for parsed in await drawer.parse(source):
        rendered = await drawer.draw(parsed.diagram, options)
        results.append(
            as_result(rendered, options.formats, (*parsed.warnings, *rendered.uxf_faults))
        )
    return results


def known_formats(names: Sequence[str] | None) -> tuple[Format, ...]:
    if names is None:
        return DEFAULT_FORMATS
    listed = names.split(",") if isinstance(names, str) else names
    cleaned = tuple(dict.fromkeys(name.strip().lower() for name in listed if name.strip()))
    if not cleaned or not set(cleaned) <= set(FORMATS):
        raise UmlbotError(f"“{','.join(cleaned)}” is no list of formats: {', '.join(FORMATS)}.")
    return cast(tuple[Format, ...], cleaned)


def as_result(rendered: Rendered, wanted: Sequence[Format], notices: Sequence[Notice]) -> Result:
    # The validator has a UXF made even when none was asked for.
    files = {str(k): v for k, v in rendered.files.items() if k != "uxf" or "uxf" in wanted}
    return Result(files, tuple(map(str, dict.fromkeys((*notices, *rendered.warnings)))))

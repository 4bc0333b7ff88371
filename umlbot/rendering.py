"""Drawing from source, with no language model: what `render` does."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import cast

from bot.config.settings import Settings
from diagram.core.notice import Notice, UserError
from pipeline.drawer import Drawer
from pipeline.foreign.renderer import check_scale
from pipeline.foreign.results import Drawn
from pipeline.workers.child import ChildPool
from render.engines.finding import Source
from render.options import ALL_FORMATS, DEFAULT_FORMATS, PICTURE_FORMATS, Format, Rendered
from umlbot.result import Result, UmlbotError

NO_PICTURE = "No picture was drawn, for the reason above."


@asynccontextmanager
async def open_drawer(
    settings: Settings, children: ChildPool | None = None
) -> AsyncIterator[Drawer]:
    drawer = Drawer(settings.drawing_limits, settings.graphviz, settings.render_processes, children)
    try:
        yield drawer
    finally:
        await drawer.close()


async def render_source(
    drawer: Drawer,
    source: str,
    formats: Sequence[str] | None,
    scale: float,
    type_: str | None = None,
    theme: str | None = None,
    engine: str | None = None,
) -> list[Result]:
    """A diagram that fails beside others is named in the first one's warnings."""
    found = await render_all(drawer, Source(source, type_, theme, engine), "", formats, scale)
    results = [result for result in found if isinstance(result, Result)]
    failures = [result for result in found if isinstance(result, UserError)]
    if not results:
        raise failures[0]
    results[0] = replace(results[0], warnings=(*results[0].warnings, *map(str, failures)))
    return results


async def render_all(
    drawer: Drawer, whole: Source, name: str, formats: Sequence[str] | None, scale: float
) -> list[Result | UserError]:
    wanted = known_formats(formats)
    check_scale(scale)

    async def render(source: Source) -> Result | UserError:
        try:
            source = replace(source, theme=whole.theme, engine=whole.engine)
            return result_of(await drawer.sources.render(source, wanted, scale))
        except UserError as error:
            return error

    sources = await drawer.sources.find(whole.text, whole.type, name)
    # One after the other: starting a second drawing process takes longer than most diagrams.
    return [await render(source) for source in sources or [whole]]


def result_of(drawn: Drawn) -> Result:
    mended = [f"Mended: {change}" for change in drawn.changes]
    return Result(
        {str(name): content for name, content in drawn.files.items()},
        (*mended, *map(str, drawn.warnings)),
        engine=drawn.engine,
        attempts=tuple(
            f"{attempt.engine}: {attempt.reason or attempt.outcome}" for attempt in drawn.attempts
        ),
        seconds=drawn.seconds,
        cached=drawn.cached,
    )


def lacks_picture(result: Result, formats: Sequence[str] | None) -> bool:
    """Whether one was asked for and none was made. The other files may still be worth having."""
    pictures = set(PICTURE_FORMATS)
    return bool(pictures & set(known_formats(formats))) and not pictures & result.files.keys()


def known_formats(names: Sequence[str] | None) -> tuple[Format, ...]:
    if names is None:
        return DEFAULT_FORMATS
    listed = names.split(",") if isinstance(names, str) else names
    cleaned = tuple(
        dict.fromkeys(
            name.strip().lower().replace("jpg", "jpeg") for name in listed if name.strip()
        )
    )
    if not cleaned or not set(cleaned) <= set(ALL_FORMATS):
        raise UmlbotError(f"“{','.join(cleaned)}” is no list of formats: {', '.join(ALL_FORMATS)}.")
    return cast(tuple[Format, ...], cleaned)


def as_result(rendered: Rendered, wanted: Sequence[Format], notices: Sequence[Notice]) -> Result:
    # The validator has a UXF made even when none was asked for.
    files = {str(k): v for k, v in rendered.files.items() if k != "uxf" or "uxf" in wanted}
    return Result(files, tuple(map(str, dict.fromkeys((*notices, *rendered.warnings)))))

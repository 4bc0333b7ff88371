"""Drawing with nobody to ask: what `draw` and `render` do."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import cast

from bot.chat_settings import ChatSettings
from bot.commands import diagram_type
from bot.models import Models
from bot.settings import Settings
from bot.wording import Wording
from diagram.notice import Notice, UserError
from pipeline.agents.brief import Brief
from pipeline.asking import Asker
from pipeline.drawing import Drawer
from pipeline.intake.text import check_length, read_text
from pipeline.state import State, Tools
from render.formats.source import looks_like_source
from render.options import DEFAULT_FORMATS, FORMATS, Format, Rendered, RenderOptions
from umlbot.api import Result, UmlbotError
from umlbot.local_model import announce_local_models
from umlbot.output import numbered, write_result

MIN_SCALE, MAX_SCALE = 0.1, 10


@asynccontextmanager
async def open_drawer(settings: Settings) -> AsyncIterator[Drawer]:
    drawer = Drawer(settings.drawing_limits, settings.graphviz, settings.render_processes)
    try:
        yield drawer
    finally:
        await drawer.close()


async def draw_text(
    settings: Settings,
    text: str,
    type_: str | None,
    formats: Sequence[str] | None,
    report: Callable[[str], None] = lambda _: None,
) -> Result:
    # Here, so that `render` does not wait for LangGraph to load.
    from pipeline.graph import advance
    from pipeline.nodes import ALL_REVIEWS

    wording, preferences = Wording("en"), settings.defaults
    wanted = known_formats(formats)
    state = State(
        Brief(text, technical=preferences.preset == "technical"),
        type=diagram_type(type_) if type_ else None,
        style=preferences.style,
        skipped_reviews=ALL_REVIEWS,
    )
    check_length(text, settings.max_text_characters)
    if not text.strip():
        raise UmlbotError(f"The text is empty. {wording.plain('ask_for_description')}")
    async with aclosing(Models(settings)) as models, open_drawer(settings) as drawer:
        if not looks_like_source(text):
            await announce_local_models(settings, models, report)
        prompt = ChatSettings(settings, {}).prompt
        language, conventions = preferences.diagram_language, preferences.conventions
        asker = Asker(models.for_roles(), prompt, language, conventions)
        tools = Tools(asker, drawer, wanted, lambda agent: report(wording.plain(f"status.{agent}")))
        state = await advance(state, tools)
    if state.rendered is None:
        raise UmlbotError(wording.plain("nothing_to_model"))
    if state.type_reason:
        what = wording.plain(f"wish.{state.type}")
        report(wording.plain("type_chosen", what=what, why=state.type_reason))
    if used := dict.fromkeys(name for step in state.steps for name in step.usage.models):
        report(wording.plain("by_model", models=", ".join(used)))
    return _result(state.rendered, wanted, (*state.notices, *state.faults))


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
        results.append(_result(rendered, options.formats, (*parsed.warnings, *rendered.uxf_faults)))
    return results


def known_formats(names: Sequence[str] | None) -> tuple[Format, ...]:
    if names is None:
        return DEFAULT_FORMATS
    listed = names.split(",") if isinstance(names, str) else names
    cleaned = tuple(dict.fromkeys(name.strip().lower() for name in listed if name.strip()))
    if not cleaned or not set(cleaned) <= set(FORMATS):
        raise UmlbotError(f"“{','.join(cleaned)}” is no list of formats: {', '.join(FORMATS)}.")
    return cast(tuple[Format, ...], cleaned)


def _result(rendered: Rendered, wanted: Sequence[Format], notices: Sequence[Notice]) -> Result:
    # The validator has a UXF made even when none was asked for.
    files = {str(k): v for k, v in rendered.files.items() if k != "uxf" or "uxf" in wanted}
    return Result(files, tuple(map(str, dict.fromkeys((*notices, *rendered.warnings)))))

"""The public functions. Cheap to import: the work is loaded when one of them is called."""

import asyncio
from collections.abc import Sequence

from umlbot.result import Result, one_kind_of_error


def draw(text: str, *, type: str | None = None, formats: Sequence[str] | None = None) -> Result:
    """Runs the whole pipeline on a description, with every review approved."""
    from bot.config.settings import load_settings
    from umlbot.drafting import draw_text

    with one_kind_of_error():
        return asyncio.run(draw_text(load_settings(), text, type, formats))


def render(
    source: str,
    *,
    formats: Sequence[str] | None = None,
    scale: float = 2,
    type: str | None = None,
    theme: str | None = None,
    engine: str | None = None,
) -> list[Result]:
    """Draws each diagram in diagram JSON, UXF or any diagram source, with no language model."""
    from bot.config.settings import load_settings
    from umlbot.rendering import open_drawer, render_source

    async def run() -> list[Result]:
        async with open_drawer(load_settings()) as drawer:
            return await render_source(drawer, source, formats, scale, type, theme, engine)

    with one_kind_of_error():
        return asyncio.run(run())

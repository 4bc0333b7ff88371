"""The public functions. Cheap to import: the work is loaded when one of them is called."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field


class UmlbotError(Exception):
    """Bad input, bad settings or a failing model. The message names the cause and the way out."""


@dataclass(frozen=True)
class Result:
    # By format, such as "png".
    files: dict[str, bytes]
    # What was assumed, skipped or left faulty.
    warnings: tuple[str, ...]
    # Of `render`: who drew it, each try on the way, and how long all that took.
    engine: str = "umlbot"
    attempts: tuple[str, ...] = ()
    seconds: float = field(default=0, compare=False)
    cached: bool = field(default=False, compare=False)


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


@contextmanager
def one_kind_of_error() -> Iterator[None]:
    from adapters.channel import SetupError
    from bot.config.settings import SettingsError
    from bot.store.base import StoreError
    from diagram.core.notice import UserError

    try:
        yield
    except (UserError, SettingsError, SetupError, StoreError) as error:
        raise UmlbotError(str(error)) from error

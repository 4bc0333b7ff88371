"""What the public functions give, and what they raise. Cheap to import."""

from collections.abc import Iterator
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

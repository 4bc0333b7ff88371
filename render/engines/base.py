"""What an engine is. `Engine` and `SourceError` are public, so this stays cheap to import."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from diagram.notice import Notice, UserError


class SourceError(UserError):
    """The source is at fault, not the engine. `line` counts from 1."""

    def __init__(self, reason: str | Notice, line: int | None = None) -> None:
        self.reason, self.line = reason, line
        if line:
            super().__init__(Notice("Line {line}: {reason}", line=line, reason=reason))
        else:
            super().__init__(Notice("{reason}", reason=reason))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.reason, self.line)


class RefusedError(SourceError):
    """The source asks for what no engine may do, so no repair is tried."""


class EngineError(UserError):
    """The engine is at fault, and another may do better."""


class Engine(ABC):
    """Turns source into SVG. Each drawing process makes one, and calls it from one thread."""

    # The types that it draws, each with a short example of its source.
    examples: Mapping[str, str] = {}
    themes: Sequence[str] = ()
    # How to get it, shown while `version` gives None.
    install: str = ""

    @abstractmethod
    def version(self) -> str | None:
        """None if it is not installed. Cached pictures are kept by version."""

    @abstractmethod
    def svg(self, source: str, type: str, theme: str | None) -> str:
        """Raises `SourceError` for bad source. Any other error counts as the engine's failure."""

    def check(self, source: str, type: str) -> None:
        """Raises `SourceError` for bad source. Override it if that is quicker than drawing."""
        self.svg(source, type, None)

    def recognises(self, source: str) -> str | None:
        """The type of source that came without one, if it is surely one of this engine's."""
        return None

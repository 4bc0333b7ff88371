"""What an engine is. `Engine` and `SourceError` are public, so this stays cheap to import."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from diagram.core.notice import Notice, UserError


class SourceError(UserError):
    """The source is at fault, not the engine. `line` counts from 1."""

    def __init__(self, reason: str | Notice, line: int | None = None) -> None:
        self.reason, self.line = reason, line
        super().__init__(reason if isinstance(reason, Notice) else Notice("{text}", text=reason))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.reason, self.line)


class RefusedError(SourceError):
    """The source asks for what no engine may do, so no repair is tried."""


class EngineError(UserError):
    """The engine is at fault, and another may do better."""


class UnfitError(EngineError):
    """The engine works, but this source is beyond it."""


@dataclass(frozen=True)
class EngineInfo:
    name: str
    types: tuple[str, ...]
    # None while it cannot be used.
    version: str | None
    how_to_enable: Notice
    # A plug-in's; ours are in the catalogue.
    examples: Mapping[str, str] = field(default_factory=dict)
    themes: tuple[str, ...] = ()
    # Whether the source leaves this machine.
    remote: bool = False

    @property
    def available(self) -> bool:
        return self.version is not None


class Engine(ABC):
    """Turns source into SVG. Each drawing process makes one, and calls it from one thread."""

    # The types that it draws, each with a short example of its source.
    examples: Mapping[str, str] = {}
    themes: Sequence[str] = ()
    # The command that installs what it needs, shown while `version` gives None.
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

    def remarks(self, source: str) -> Sequence[str | Notice]:
        """What the user should know about the picture, such as a part that is left out."""
        return ()

"""What comes of drawing or checking one source."""

from dataclasses import dataclass
from typing import Literal

from diagram.core.notice import Notice, UserError
from render.engines.finding import Source
from render.options import Format

# `refused`: the source is at fault. `failed`: the engine is. `skipped`: it failed a moment ago.
# `missing`: it is not installed, or is switched off.
Outcome = Literal["ok", "refused", "failed", "skipped", "missing"]


@dataclass(frozen=True)
class Attempt:
    engine: str
    outcome: Outcome
    seconds: float = 0
    reason: Notice | None = None
    line: int | None = None


@dataclass(frozen=True)
class Drawn:
    files: dict[Format, bytes]
    warnings: tuple[Notice, ...]
    type: str
    engine: str
    # The source as it was drawn, and how that differs from what was given.
    text: str
    changes: tuple[Notice, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    seconds: float = 0
    cached: bool = False
    theme: str | None = None
    # As diagram JSON, if the picture is our own.
    imported: str = ""

    @property
    def credit(self) -> Notice:
        if self.cached:
            return Notice("Drawn by {engine}, from the cache.", engine=self.engine)
        return Notice(
            "Drawn by {engine} in {time} ms.", engine=self.engine, time=round(self.seconds * 1000)
        )


@dataclass(frozen=True)
class Validation:
    valid: bool
    type: str
    engine: str
    # Of the source as it was given.
    errors: tuple[Notice, ...] = ()
    line: int | None = None
    # The source as our rules mend it, if that is valid.
    mended: str | None = None


@dataclass(frozen=True)
class TypeInfo:
    name: str
    language: str
    example: str
    themes: tuple[str, ...]
    # Those that can draw it here, in the order in which they are tried.
    engines: tuple[str, ...]
    how_to_enable: Notice | None

    @property
    def available(self) -> bool:
        return bool(self.engines)


class NotDrawnError(UserError):
    """No engine drew it. The notices say of each why."""

    def __init__(self, source: Source, attempts: tuple[Attempt, ...]) -> None:
        self.source, self.attempts = source, attempts
        super().__init__(*(self._told(attempt) for attempt in attempts if attempt.reason))

    @property
    def refusal(self) -> Attempt | None:
        """What is wrong with the source, if that is the cause. Its own engine knows best."""
        refusals = [attempt for attempt in self.attempts if attempt.outcome == "refused"]
        return refusals[-1] if refusals else None

    @property
    def may_pass(self) -> bool:
        """Whether trying again could help."""
        return not self.refusal and any(
            attempt.engine != "umlbot" and attempt.outcome != "missing" for attempt in self.attempts
        )

    def _told(self, attempt: Attempt) -> Notice:
        assert attempt.reason
        rows = self.source.text.split("\n")
        index = (attempt.line or 0) - self.source.first_line
        # Our own reader's sentences quote their line.
        if attempt.engine == "umlbot" and attempt.outcome != "missing":
            return attempt.reason
        if not (attempt.line and 0 <= index < len(rows)):
            return Notice("{engine}: {reason}", engine=attempt.engine, reason=attempt.reason)
        return Notice(
            "{engine} cannot read line {line}, “{text}”: {reason}",
            engine=attempt.engine,
            line=attempt.line,
            text=rows[index].strip()[:120],
            reason=attempt.reason,
        )

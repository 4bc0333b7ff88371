"""Where a reader is, and what it could not carry over."""

from collections import defaultdict
from typing import Generic, TypeVar

from diagram.core.notice import Aside, Notice
from render.formats.textual.lines import (
    MAX_DEPTH,
    Line,
    SourceError,
    Unclosed,
    too_deep,
    unreadable,
)

MAX_PARTS = 12
MAX_RANGES = 8

T = TypeVar("T")


class PassedOver(Notice):
    """A fault in the source, in spite of which there is a diagram."""


class Remarks:
    """Pieces of source, in the source's own words, with the lines that they stand on."""

    def __init__(self, log: "Log") -> None:
        self._log = log
        self._lines: defaultdict[str, set[int]] = defaultdict(set)

    def __call__(self, what: str) -> None:
        self._lines[self._log.line.saying(what[:30]).quoted].add(self._log.line.number)

    def __bool__(self) -> bool:
        return bool(self._lines)

    def __str__(self) -> str:
        parts = sorted(self._lines.items(), key=lambda part: min(part[1]))
        if rest := parts[MAX_PARTS:]:
            parts[MAX_PARTS:] = [("…", {number for _, numbers in rest for number in numbers})]
        return ", ".join(f"{what} ({_ranges(numbers)})" for what, numbers in parts)


def _ranges(numbers: set[int]) -> str:
    firsts = sorted(number for number in numbers if number - 1 not in numbers)
    lasts = sorted(number for number in numbers if number + 1 not in numbers)
    spans = [f"{a}–{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True)]
    if len(spans) > MAX_RANGES:
        spans[MAX_RANGES - 1 : -1] = ["…"]
    return ", ".join(spans)


class Log:
    def __init__(self) -> None:
        self.line = Line(0, "")
        self.styling = Remarks(self)
        self.recoloured = Remarks(self)
        self.simplified = Remarks(self)
        self.not_followed = Remarks(self)
        self.retyped = Remarks(self)
        self.hidden = Remarks(self)
        # The libraries that the source names.
        self.includes: list[str] = []
        # So many faulty lines may be passed over.
        self.tolerance = 0
        self.passed_over: list[Notice] = []

    def pass_over(self, error: SourceError) -> None:
        if len(self.passed_over) >= self.tolerance:
            raise error
        number, line = error.line.number, error.line.quoted
        self.passed_over.append(
            PassedOver(
                "Line {number} opens a block that is never closed, so I closed it at the end: "
                "“{line}”.",
                number=number,
                line=line,
            )
            if isinstance(error, Unclosed)
            else PassedOver(
                "I cannot read line {number}, and left it out: “{line}”.", number=number, line=line
            )
        )

    def warnings(self) -> list[Notice]:
        notices = {
            self.styling: Aside(
                "I skipped this styling (lines in brackets): {parts}.", parts=str(self.styling)
            ),
            self.recoloured: Aside(
                "I used the nearest of my colours for these (lines in brackets): {parts}.",
                parts=str(self.recoloured),
            ),
            self.simplified: Notice(
                "I simplified or left out these parts, which my diagrams do not have "
                "(lines in brackets): {parts}.",
                parts=str(self.simplified),
            ),
            self.not_followed: Notice(
                "I open no files or links, so these were left out (lines in brackets): {parts}.",
                parts=str(self.not_followed),
            ),
            self.hidden: Aside(
                "I left out what the source hides (lines in brackets): {parts}.",
                parts=str(self.hidden),
            ),
            self.retyped: Aside(
                "I read these typographic characters as plain ones (lines in brackets): {parts}.",
                parts=str(self.retyped),
            ),
        }
        return self.passed_over + [notice for remarks, notice in notices.items() if remarks]


class Nesting(Generic[T]):
    """The blocks that are open, with the errors for closing too many or too few."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._lines: list[Line] = []
        self.blocks: list[T] = []

    def open(self, block: T) -> None:
        if len(self.blocks) >= MAX_DEPTH:
            raise too_deep(self._log.line)
        self.blocks.append(block)
        self._lines.append(self._log.line)

    @property
    def innermost(self) -> T:
        if not self.blocks:
            raise unreadable(self._log.line)
        return self.blocks[-1]

    def close(self) -> T:
        block = self.innermost
        del self.blocks[-1], self._lines[-1]
        return block

    def finish(self) -> None:
        for line in reversed(self._lines):
            self._log.pass_over(Unclosed(line))

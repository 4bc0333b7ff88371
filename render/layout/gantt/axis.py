"""The time axis. A label stands only where it fits into its cell, so none overprints."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from diagram.types.gantt.schedule import DAY
from render.text import text_width

_WIDTH = 760
_WIDEST_DAY = 44
_PADDING = 8


class Unit(NamedTuple):
    days: float
    # Of the period that a moment lies in.
    start: Callable[[datetime], datetime]
    label: Callable[[datetime], str]
    # The least width of a cell.
    room: int


def _months(step: int, label: Callable[[datetime], str], room: int) -> Unit:
    def start(moment: datetime) -> datetime:
        year, month = divmod((12 * moment.year + moment.month - 1) // step * step, 12)
        return datetime(max(year, 1), month + 1, 1)

    return Unit(30.4 * step, start, label, room)


def _midnight(moment: datetime) -> datetime:
    return datetime(moment.year, moment.month, moment.day)


_DAYS = Unit(1, _midnight, lambda day: str(day.day), 26)
_WEEKS = Unit(7, lambda m: _midnight(m) - m.weekday() * DAY, lambda monday: str(monday.day), 26)
_DATED_MONTHS = _months(1, lambda month: f"{month.year}-{month.month:02}", 0)
_YEARS = _months(12, lambda year: str(year.year), 44)
# The lower row of the axis and the upper, from the finest on.
_SCALES = (
    (_DAYS, _DATED_MONTHS),
    (_WEEKS, _DATED_MONTHS),
    (_months(1, lambda month: f"{month.month:02}", 26), _YEARS),
    (_months(3, lambda month: f"Q{month.month // 3 + 1}", 30), _YEARS),
    *((_months(12 * years, _YEARS.label, 44), None) for years in (1, 5, 20, 100, 1000)),
)


class Cell(NamedTuple):
    left: int
    right: int
    label: str


@dataclass
class Axis:
    """A chart that is not `dated` counts its days from 1."""

    first: datetime
    last: datetime
    left: int
    dated: bool

    def __post_init__(self) -> None:
        self._origin, days = _midnight(self.first), max((self.last - self.first) / DAY, 1)
        self.day_width = min(_WIDTH / days, max(_WIDEST_DAY, _WIDTH / 2 / days))
        fitting = (scale for scale in _SCALES if scale[0].days * self.day_width >= scale[0].room)
        self._lower, self._upper = next(fitting, _SCALES[-1])
        if not self.dated:
            self._lower, self._upper = self._counting(), None
        self.first = self._lower.start(self.first)
        self.last = self._edges(self._lower)[-1]

    def x(self, moment: datetime) -> int:
        return self.left + round((moment - self.first) / DAY * self.day_width)

    def rows(self) -> list[list[Cell]]:
        """From the top down."""
        return [list(self._cells(unit)) for unit in (self._upper, self._lower) if unit]

    def weekends(self) -> Iterator[tuple[int, int]]:
        """Where they are more than stripes."""
        for monday in self._edges(_WEEKS)[1:] if self._lower.days <= _WEEKS.days else ():
            if monday - 2 * DAY < self.last:
                yield self.x(max(monday - 2 * DAY, self.first)), self.x(min(monday, self.last))

    def _counting(self) -> Unit:
        steps = (n * 10**power for power in range(7) for n in (1, 2, 5))
        room = text_width(str((self.last - self._origin).days + 1)) + _PADDING
        step = timedelta(days=next(n for n in steps if n * self.day_width >= room + 2))
        return Unit(
            step / DAY,
            lambda moment: self._origin + (moment - self._origin) // step * step,
            lambda moment: str((moment - self._origin).days + 1),
            0,
        )

    def _edges(self, unit: Unit) -> list[datetime]:
        edges = [unit.start(self.first)]
        while edges[-1] < self.last or not edges[1:]:
            edges.append(unit.start(edges[-1] + 1.2 * unit.days * DAY))
        return edges

    def _cells(self, unit: Unit) -> Iterator[Cell]:
        edges = self._edges(unit)
        for start, end in pairwise(edges):
            left, right = self.x(max(start, self.first)), self.x(min(end, self.last))
            label = unit.label(start)
            # The last has the margin for its label, so that a short chart names its month too.
            if unit is self._upper and end == edges[-1]:
                right = max(right, left + round(text_width(label, bold=True)) + _PADDING + 1)
            fits = text_width(label, bold=unit is self._upper) + _PADDING <= right - left
            yield Cell(left, right, label if fits else "")

"""Outlines put on a raster where they do not overlap. A row is the bits of a number."""

import math
from collections.abc import Iterable
from functools import reduce
from itertools import count, groupby
from operator import or_
from typing import NamedTuple

from render.layout.lattice import Cell


class Band(NamedTuple):
    """Rows that are taken from `left` to before `right`."""

    top: int
    bottom: int
    left: int
    right: int


Outline = tuple[Band, ...]


def outline_of(areas: Iterable[Band]) -> Outline:
    """Each row is taken from its first cell to its last, so nothing is put into a hole or a bay."""
    rows: dict[int, tuple[int, int]] = {}
    for top, bottom, left, right in areas:
        for row in range(top, bottom):
            low, high = rows.get(row, (left, right))
            rows[row] = min(low, left), max(high, right)
    runs = (list(run) for _, run in groupby(sorted(rows), rows.__getitem__))
    return tuple(Band(run[0], run[-1] + 1, *rows[run[0]]) for run in runs)


def width_of(outline: Outline) -> int:
    return max(band.right for band in outline)


class Sheet:
    def __init__(self, width: int) -> None:
        self._width, self._rows = width, list[int]()
        # The rows that had no room for an outline have none for the next of its kind.
        self._first_rows: dict[Outline, int] = {}

    def put_first(self, outline: Outline) -> Cell:
        """In reading order."""
        rows = count(self._first_rows.get(outline, 0))
        y, free = next((y, free) for y in rows if (free := self._free(outline, y)))
        self._first_rows[outline] = y
        return self._take(outline, (free & -free).bit_length() - 1, y)

    def put_near(self, outline: Outline, wanted: Cell) -> Cell:
        x, y = wanted
        best = (math.inf, 0, 0)
        for distance in count():
            if distance >= best[0]:
                break
            for row in {max(y - distance, 0), y + distance}:
                free = self._free(outline, row)
                below, above = free & (1 << x) - 1, free >> x << x
                for bits in filter(None, (below, above & -above)):
                    column = bits.bit_length() - 1
                    best = min(best, (abs(column - x) + abs(row - y), column, row))
        return self._take(outline, *best[1:])

    def _free(self, outline: Outline, y: int) -> int:
        """The columns at which it fits."""
        free = (1 << self._width - width_of(outline) + 1) - 1
        for top, bottom, left, right in outline:
            taken, reach = reduce(or_, self._rows[y + top : y + bottom], 0) >> left, 1
            while reach < right - left:
                taken |= taken >> (step := min(reach, right - left - reach))
                reach += step
            if not (free := free & ~taken):
                break
        return free

    def _take(self, outline: Outline, x: int, y: int) -> Cell:
        self._rows += [0] * (y + outline[-1].bottom - len(self._rows))
        for top, bottom, left, right in outline:
            for row in range(y + top, y + bottom):
                self._rows[row] |= (1 << x + right) - (1 << x + left)
        return x, y

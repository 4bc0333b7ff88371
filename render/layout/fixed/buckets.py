"""Things filed by where they lie, so that a search need not look at all of them."""

from collections import defaultdict
from itertools import product
from typing import Generic, TypeVar

from render.scene import Rect

_SMALLEST = 160
_MOST_ACROSS = 40

Thing = TypeVar("Thing")
# The left, top, right and bottom of a thing.
Reach = tuple[float, float, float, float]


class Buckets(Generic[Thing]):
    def __init__(self, area: Rect) -> None:
        # How many things were looked at so far.
        self.work = 0
        self._size = max(_SMALLEST, area.w / _MOST_ACROSS, area.h / _MOST_ACROSS)
        self._things: dict[tuple[int, int], dict[Thing, Reach]] = defaultdict(dict)

    def add(self, thing: Thing, box: Rect) -> None:
        for key in product(self._lines(box.x, box.right), self._lines(box.y, box.bottom)):
            self._things[key][thing] = box.x, box.y, box.right, box.bottom

    def remove(self, thing: Thing, box: Rect) -> None:
        for key in product(self._lines(box.x, box.right), self._lines(box.y, box.bottom)):
            del self._things[key][thing]

    def near(self, box: Rect, gap: float = 0) -> list[Thing]:
        """Those whose own box comes within `gap` of this one."""
        x, y, w, h = box
        left, top, right, bottom = x - gap, y - gap, x + w + gap, y + h + gap
        found: dict[Thing, Reach] = {}
        columns, rows = self._lines(left, right), self._lines(top, bottom)
        # A box can reach far beyond the area, across any number of empty buckets.
        huge = w + h > 4 * _MOST_ACROSS * self._size
        for key in self._things if huge else product(columns, rows):
            found.update(self._things.get(key, ()))
        self.work += len(found)
        return [
            thing
            for thing, (x, y, far_x, far_y) in found.items()
            if x <= right and far_x >= left and y <= bottom and far_y >= top
        ]

    def _lines(self, low: float, high: float) -> range:
        return range(int(low // self._size), int(high // self._size) + 1)

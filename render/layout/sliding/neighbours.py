"""Which parts of a drawing would meet if they slid along an axis, and how near they may come."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from operator import or_
from typing import Literal

from render.layout.channels.spacing import BOX_GAPS, LINE_GAP
from render.layout.graph import Trunk
from render.scene import Rect

# Between parts that are not both boxes or lines.
GAP = 20
# Things this near across the axis are in each other's way.
_BESIDE = 19


@dataclass(eq=False)
class Part:
    # What it moves with.
    body: Hashable
    rect: Rect
    sort: Literal["box", "point", "border", "line", "label"]
    # A parent's stem passes the lines of its children.
    trunk: Trunk | None = None
    is_stem: bool = False
    is_bar: bool = False


def gap_between(a: Rect, b: Rect, axis: int) -> float:
    return max(b[axis] - a[axis] - a[axis + 2], a[axis] - b[axis] - b[axis + 2])


def neighbours(parts: list[Part], axis: int) -> Iterator[tuple[Part, Part, float]]:
    """The lower, the higher, and the room to spare. No pair that others keep apart anyway."""
    across = 1 - axis
    parts = sorted(parts, key=lambda part: 2 * part.rect[axis] + part.rect[axis + 2])
    # Sets of parts are the bits of a number.
    starting_before = _below([part.rect[across] for part in parts])
    ending_before = _below([part.rect[across] + part.rect[across + 2] for part in parts])
    held_back: list[int] = []
    for number, high in enumerate(parts):
        start, size = high.rect[across], high.rect[across + 2]
        in_the_way = starting_before(start + size + _BESIDE) & ~ending_before(start - _BESIDE)
        in_the_way &= (1 << number) - 1
        held = 0
        while in_the_way:
            low = parts[nearest := in_the_way.bit_length() - 1]
            in_the_way ^= 1 << nearest
            gap = gap_between(low.rect, high.rect, axis)
            if gap >= 0 and not _passes(low, high, across):
                yield low, high, gap - _least_gap(low, high, axis)
                held |= held_back[nearest] | 1 << nearest
                in_the_way &= ~held
        held_back.append(held)


def _below(values: list[float]) -> Callable[[float], int]:
    order = sorted(range(len(values)), key=values.__getitem__)
    sets = list(accumulate((1 << number for number in order), or_, initial=0))
    return lambda limit: sets[bisect_left(order, limit, key=values.__getitem__)]


def _passes(a: Part, b: Part, across: int) -> bool:
    is_kin = a.trunk is not None and a.trunk == b.trunk and a.is_stem != b.is_stem
    return is_kin and gap_between(a.rect, b.rect, across) >= 0


def _least_gap(a: Part, b: Part, axis: int) -> int:
    sorts = {a.sort, b.sort}
    return BOX_GAPS[axis] if sorts == {"box"} else LINE_GAP if sorts <= {"box", "line"} else GAP

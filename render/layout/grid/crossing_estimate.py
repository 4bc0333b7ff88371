"""Quick estimates of what a placement's lines will suffer: detours and crossings."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from render.layout.grid.costs import DRAWN, Tie
from render.layout.lattice import Cell

CROSSING = 2.4
# For standing in the way of a line.
_OBSTRUCTION = 1.4
_WORST_SLACK = 5.0
_STRAIGHT_CROSSING = 2.0
_THROUGH = 3.5
# From the middle of an ellipse to its tip, in columns.
_TIP = 0.3

Trace = TypeVar("Trace")


class Traffic(ABC, Generic[Trace]):
    """Keeps a trace of each line while a puzzle moves its nodes; `places` is the puzzle's list."""

    def __init__(
        self, places: list[int], count: int, ties: Sequence[Tie], stride: int, columns: int
    ) -> None:
        self.places, self.count, self.stride = places, count, stride
        lines = {frozenset(tie[:2]): tie for tie in reversed(ties) if tie.kind in DRAWN}
        self.lines = list(lines.values())
        self.lines_at: list[list[int]] = [[] for _ in places]
        for number, line in enumerate(self.lines):
            self.lines_at[line.a].append(number)
            self.lines_at[line.b].append(number)
        # The most that moving a node could gain, as last seen.
        self.slack = [0.0] * len(places)
        self.traces: dict[int, Trace] = {}

    def refresh(self) -> float:
        """Traces every line anew. Their total cost."""
        self.slack[:] = [0.0] * len(self.places)
        total = 0.0
        for number, line in enumerate(self.lines):
            if number in self.traces:
                self.lift(number)
            cost = self.lay(number)
            total += cost
            for node in (line.a, line.b):
                self.slack[node] = min(self.slack[node] + cost, _WORST_SLACK)
        return total

    def lines_of(self, node: int, other: int) -> list[int]:
        numbers = self.lines_at[node]
        return (
            numbers + [n for n in self.lines_at[other] if n not in numbers]
            if other >= 0
            else numbers
        )

    def lay_within(self, node: int, numbers: list[int], allowance: float) -> bool:
        """Lays a moved node's lines, but gives up once they cost too much."""
        spent = 0.0
        for number in numbers:
            if spent >= allowance:
                break
            spent += self.lay(number)
        if spent < allowance:
            self.slack[node] = min(spent, _WORST_SLACK)
        return spent < allowance

    @abstractmethod
    def lift(self, number: int) -> float:
        """Takes a line away. What it cost."""

    @abstractmethod
    def lay(self, number: int) -> float:
        """Traces a line between the present places of its nodes. What it costs."""

    @abstractmethod
    def accepts(self, node: int, other: int, old: int, allowance: float) -> bool:
        """Whether `node`, come from `old` where `other` (or -1) went, adds less than `allowance`.

        If so, the traces follow.
        """


# Each point of a lattice of cells and channels is a byte in one large integer, so that a whole
# way is tested by a single `&`. A byte counts level lines, counts upright lines, and marks a node.
_LEVEL, _UPRIGHT, _NODE = 1, 8, 64
_ANY_LINE = 63
# For lines that share a trunk: the corner at which they join it.
_HUBS = {"parent": -2, "join": -2, "branch": 1}


class Way(NamedTuple):
    cost: float
    stamp: int
    nodes: int
    probe: int


class LatticeTraffic(Traffic[tuple[Way, int]]):
    """For right-angled lines: each takes the best of a few simple ways."""

    def __init__(
        self, places: list[int], count: int, ties: Sequence[Tie], stride: int, columns: int
    ) -> None:
        super().__init__(places, count, ties, stride, columns)
        self._width = 2 * columns + 1
        self._field = sum(_NODE << self._shift(place) for place in places[:count])

    def _shift(self, place: int) -> int:
        row, column = divmod(place, self.stride)
        return 8 * ((2 * row + 1) * self._width + 2 * column + 1)

    def lift(self, number: int) -> float:
        (cost, stamp, _, probe), shift = self.traces[number]
        self._field -= stamp << shift
        return cost + CROSSING * (self._field >> shift & probe).bit_count()

    def lay(self, number: int) -> float:
        a, b, kind = self.lines[number]
        start = self.places[a]
        origin, ways = _ways(self.places[b] - start, self.stride, self._width, kind)
        shift = self._shift(start) + origin
        seen, best, least = self._field >> shift, ways[-1], 1e9
        for way in ways:
            cost, _, nodes, probe = way
            if cost >= least:
                break
            if not seen & nodes:
                cost += CROSSING * (seen & probe).bit_count()
                if cost < least:
                    best, least = way, cost
        self._field += best[1] << shift
        self.traces[number] = best, shift
        return least

    def accepts(self, node: int, other: int, old: int, allowance: float) -> bool:
        numbers = self.lines_of(node, other)
        field, traces = self._field, [self.traces[number] for number in numbers]
        allowance += sum(map(self.lift, numbers))
        if other < 0:
            shift = self._shift(self.places[node])
            self._field += (_NODE << shift) - (_NODE << self._shift(old))
            allowance -= _OBSTRUCTION * (self._field >> shift & _ANY_LINE).bit_count()
        if self.lay_within(node, numbers, allowance):
            return True
        self._field = field
        self.traces.update(zip(numbers, traces, strict=True))
        return False


@lru_cache(maxsize=1 << 11)
def _ways(difference: int, stride: int, width: int, kind: str) -> tuple[int, tuple[Way, ...]]:
    """The shift from a line's start to the origin of its ways, and those, the cheapest first."""
    rows, columns = divmod(difference + stride // 2, stride)
    x, y = 2 * (columns - stride // 2), 2 * rows
    sx, sy = (1 if x > 0 else -1), (1 if y > 0 else -1)
    hub = _HUBS.get(kind)
    around = 3.0 if kind in ("flow", "merge") else 1.8
    shapes: list[tuple[float, list[Cell]]]
    if not x:
        shapes = [(0, []), *((around, [(side, 0), (side, y)]) for side in (1, -1))]
    elif not y:
        shapes = [(0, []), *((around, [(0, side), (x, side)]) for side in (1, -1))]
    else:
        between_rows = [[(0, row), (x, row)] for row in dict.fromkeys((y - sy, sy))]
        between_columns = [[(column, 0), (column, y)] for column in dict.fromkeys((x - sx, sx))]
        winding = [[(0, sy), (x - sx, sy), (x - sx, y)], [(sx, 0), (sx, y - sy), (x, y - sy)]]
        if hub:
            shapes = [(0, corners) for corners in between_rows]
        else:
            shapes = [(0, [(x, 0)]), (0, [(0, y)])]
            shapes += [(0.7, corners) for corners in between_rows + between_columns]
        shapes += [(around + 0.4, corners) for corners in winding]
    origin = 8 * ((min(y, 0) - 1) * width + min(x, 0) - 1)
    return origin, tuple(
        Way(cost, *_masks([(0, 0), *corners, (x, y)], width, origin, hub))
        for cost, corners in shapes
    )


def _masks(path: list[Cell], width: int, origin: int, hub: int | None) -> tuple[int, int, int]:
    trunk = hub is not None
    stamp = nodes = probe = 0
    for (ax, ay), (bx, by) in pairwise(path):
        steps = abs(bx - ax) + abs(by - ay)
        own, other = (_LEVEL, _UPRIGHT) if ay == by else (_UPRIGHT, _LEVEL)
        if trunk and steps == 2 and len(path) == 2:
            continue  # It is the stem that its siblings join.
        for step in range(1, steps + 1):
            x, y = ax + (bx - ax) * step // steps, ay + (by - ay) * step // steps
            shift = 8 * (y * width + x) - origin
            if (x, y) != path[-1]:
                nodes |= _NODE << shift
            if hub and len(path) == 4 and (x, y) == path[hub]:
                # No other line should leave the node between the arms of its trunk.
                stamp += _LEVEL << shift
                probe |= 7 * _UPRIGHT << shift
            elif step < steps:
                stamp += own << shift
                # Lines that share a channel mostly cross as well.
                in_channels = x % 2 and y % 2 and not trunk
                probe |= (_ANY_LINE if in_channels else 7 * other) << shift
    return stamp, nodes, probe


# The x and y of one end, then of the other.
Span = tuple[float, float, float, float]


class StraightTraffic(Traffic[tuple[Span, tuple[int, ...]]]):
    """For straight lines between ellipses: a trace is the segment and the cells that it cuts."""

    def __init__(
        self, places: list[int], count: int, ties: Sequence[Tie], stride: int, columns: int
    ) -> None:
        super().__init__(places, count, ties, stride, columns)
        self._taken = set(places[:count])

    def lift(self, number: int) -> float:
        return self._cost(*self.traces.pop(number))

    def lay(self, number: int) -> float:
        start, end = (self.places[node] for node in self.lines[number][:2])
        (ay, ax), (by, bx) = divmod(start, self.stride), divmod(end, self.stride)
        tip = _TIP * ((bx > ax) - (bx < ax))
        segment = ax + tip, float(ay), bx - tip, float(by)
        cut = tuple(start + y * self.stride + x for x, y in _cells_cut(bx - ax, by - ay))
        cost = self._cost(segment, cut)
        self.traces[number] = segment, cut
        return cost

    def _cost(self, segment: Span, cut: tuple[int, ...]) -> float:
        ax, ay, bx, by = segment
        top, bottom = (ay, by) if ay < by else (by, ay)
        x, y, crossed = bx - ax, by - ay, 0
        level = x * ay - y * ax
        # This is `geometry.intersect` written out, because the search spends its time here.
        for (cx, cy, dx, dy), _ in self.traces.values():
            if (cy > top or dy > top) and (cy < bottom or dy < bottom):
                c, d = x * cy - y * cx - level, x * dy - y * dx - level
                if c * d < -1e-6:
                    a = (dx - cx) * (ay - cy) - (dy - cy) * (ax - cx)
                    crossed += a * (a + c - d) < -1e-6
        return _STRAIGHT_CROSSING * crossed + _THROUGH * len(self._taken.intersection(cut))

    def accepts(self, node: int, other: int, old: int, allowance: float) -> bool:
        numbers, new = self.lines_of(node, other), self.places[node]
        traces, taken = self.traces.copy(), self._taken
        allowance += sum(map(self.lift, numbers))
        if other < 0:
            self._taken = taken - {old} | {new}
            cuts = [cut for _, cut in self.traces.values() if cut]
            allowance += _THROUGH * sum((old in cut) - (new in cut) for cut in cuts)
        if self.lay_within(node, numbers, allowance):
            return True
        self.traces, self._taken = traces, taken
        return False


@lru_cache(maxsize=1 << 12)
def _cells_cut(columns: int, rows: int) -> tuple[Cell, ...]:
    """Those whose ellipse a line from tip to tip would touch."""
    if not columns:
        return tuple((0, y) for y in range(min(rows, 0) + 1, max(rows, 0)))
    slope, sign = rows / (abs(columns) - 2 * _TIP), 1 if columns > 0 else -1
    reach = math.hypot(0.45, slope * _TIP)
    return tuple(
        (sign * x, y)
        for x in range(1, abs(columns))
        for y in range(min(rows, 0), max(rows, 0) + 1)
        if abs(y - slope * (x - _TIP)) < reach
    )

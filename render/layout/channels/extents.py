"""What stands at a point of the lattice, and how far it reaches on each side."""

from collections import defaultdict
from dataclasses import dataclass, field

from render.layout.channels.tracks import Run, Slot, Track, Tracks
from render.layout.graph import (
    DOWN,
    LEFT,
    POINTED,
    RIGHT,
    SIDES,
    UP,
    Node,
    opposite,
    round_up,
    side_of,
    sign_of,
)
from render.layout.lattice import Lattice
from render.picture.connectors import end_box_size
from render.scene import FEET, GRID, Head

HEAD_LENGTHS: dict[Head, int] = {
    "none": 0,
    "open": 12,
    "triangle": 16,
    "filled_triangle": 16,
    "diamond": 20,
    "filled_diamond": 20,
    "ball": 20,
    "socket": 12,
    **dict.fromkeys(FEET, 24),
}
# From an actor's top to its arms, and from its middle to its hands.
ACTOR_ARM = 30
LABEL_GAP = 4
_FAN_DEPTH = 40
# A box this close to the widest of its column is made as wide.
_SIMILAR_WIDTH = 0.7
_MOST_WIDENING = 40


def _four() -> list[float]:
    return [0.0] * 4


@dataclass(eq=False)
class Stop:
    """A shape, a piece of a fork's bar or a point of a border. All lengths are by side."""

    node: Node
    # To the outline.
    half: list[float] = field(default_factory=_four)
    # To where lines run straight: further out where they fan out from a tip.
    clear: list[float] = field(default_factory=_four)
    # To the end of the heads and labels.
    reach: list[float] = field(default_factory=_four)
    tracks: list[list[Track]] = field(default_factory=lambda: [[], [], [], []])
    heads: list[set[Head]] = field(default_factory=lambda: [set() for _ in SIDES])

    def offsets(self, axis: int) -> list[int]:
        """Those of the tracks along an axis."""
        return [track.offset for track in self.tracks[axis] + self.tracks[axis + 2]]

    def label_start(self, side: int, slot: Slot) -> float:
        """A label that stands out above or below the shape keeps clear of that corner."""
        start = self.clear[side]
        flank = side_of(1, slot.sign)
        if side % 2 == 0 and slot.sign * slot.run.track.offset + slot.breadth > self.half[flank]:
            for track in self.tracks[flank]:
                offset = track.offset if side == RIGHT else -track.offset
                start = max(start, offset + track.room[side == RIGHT])
        return start + LABEL_GAP

    def caption_corner(self) -> tuple[float, float]:
        """The bottom right corner of the caption, from the middle."""
        x = min((track.offset for track in self.tracks[UP]), default=0) - GRID
        y = min((track.offset for track in self.tracks[LEFT]), default=0) - GRID
        return x, min(y, -self.half[UP])

    def caption_size(self) -> tuple[int, int]:
        caption = self.node.caption
        return (round_up(caption.w + GRID), round_up(caption.h + 4)) if caption else (0, 0)


def port(run: Run, end: int) -> tuple[int, int]:
    """The point at which a run holds that end of its edge, and the side that it leaves by."""
    return (run.path[-1], opposite(run.heading)) if end else (run.path[0], run.heading)


def measure_stops(lattice: Lattice, tracks: Tracks) -> dict[int, Stop]:
    stops = {point: Stop(node) for node, point in lattice.homes.items()}
    for node in lattice.frames:
        for side in SIDES:
            for point in lattice.border(node, side):
                stops[point] = Stop(node)
                if side == UP:
                    stops[point].half[DOWN] = node.h
    ends = [(runs[-end], end) for runs in tracks.runs.values() for end in (0, 1)]
    for run, end in ends:
        point, side = port(run, end)
        stops.setdefault(point, Stop(run.edge.ends[end])).tracks[side].append(run.track)
        stops[point].heads[side].add(run.edge.heads[end])
    _size_shapes(lattice, {p: stop for p, stop in stops.items() if not stop.node.children})
    for stop in stops.values():
        _make_room_for_fans(stop)
    for run, end in ends:
        point, side = port(run, end)
        stop = stops[point]
        start = stop.half[side] + end_box_size(run.edge.end_boxes[end])[side % 2]
        stop.clear[side] = max(stop.clear[side], start)
        beyond = max(HEAD_LENGTHS[run.edge.heads[end]], GRID * (start > stop.half[side]))
        stop.reach[side] = max(stop.reach[side], start + beyond)
    for slot in tracks.slots:
        if slot.end is not None:
            point, side = port(slot.run, slot.end)
            stop = stops[point]
            far = stop.label_start(side, slot) + slot.text.size(side % 2)
            stop.reach[side] = max(stop.reach[side], far)
    return stops


def _size_shapes(lattice: Lattice, stops: dict[int, Stop]) -> None:
    columns: dict[int, list[Stop]] = defaultdict(list)
    rows: dict[int, list[Stop]] = defaultdict(list)
    for point, stop in stops.items():
        stop.half = _halves(stop, len(lattice.spans[stop.node]) > 1)
        if stop.node.kind in ("class", "rounded", "usecase"):
            columns[lattice.line(point, 0)].append(stop)
        if stop.node.kind in ("class", "note"):
            rows[lattice.line(point, 1)].append(stop)
    for column in columns.values():
        widest = max(stop.half[LEFT] for stop in column)
        # Without lines, the column is a list, which heads tidiest with one width.
        listed = not any(any(stop.tracks) for stop in column)
        similar = _SIMILAR_WIDTH / (1 + listed)
        for stop in column:
            if stop.half[LEFT] >= widest * similar and (
                listed or widest - stop.half[LEFT] <= _MOST_WIDENING
            ):
                stop.half[LEFT] = stop.half[RIGHT] = widest
    for row in rows.values():
        _align_tops(row)


def _halves(stop: Stop, stretched: bool) -> list[float]:
    node = stop.node
    x, y = node.w / 2, round_up(node.h / 2)
    if node.kind == "actor":
        return [x, node.h - ACTOR_ARM, x, ACTOR_ARM]
    if node.kind == "bar" and stretched:
        x, y = min(x, 30), min(y, 30)
    if node.kind not in POINTED:
        # Large enough for all the lines that end on it.
        margin = 20 if node.kind == "rounded" else 10
        upright = stop.tracks[UP] + stop.tracks[DOWN]
        x = max([x, *(abs(t.offset) + max(20, round_up(t.flange)) for t in upright)])
        y = max([y, *(abs(offset) + margin for offset in stop.offsets(0))])
        if node.kind == "package":
            y = max([y, *(node.h - 10 - offset for offset in stop.offsets(0))])
    return [x, y, x, y]


def _align_tops(row: list[Stop]) -> None:
    """Level lines meet the lowest box that has any at its middle."""
    joined = [stop for stop in row if stop.offsets(0)]
    top = min(stop.node.h // (2 * GRID) * GRID for stop in joined or row)
    for stop in row:
        offsets = stop.offsets(0)
        up = max([min(top, stop.node.h - GRID), *(GRID - offset for offset in offsets)])
        stop.half[UP] = up
        stop.half[DOWN] = max([stop.node.h - up, GRID, *(offset + GRID for offset in offsets)])


def _make_room_for_fans(stop: Stop) -> None:
    for side in SIDES:
        stop.clear[side] = stop.half[side]
        if stop.node.kind in POINTED:
            across = (sign_of(side) * offset + GRID for offset in stop.offsets(1 - side % 2))
            fans = any(track.offset for track in stop.tracks[side])
            stop.clear[side] = max([stop.half[side], *across]) + _FAN_DEPTH * fans
        if stop.node.kind == "actor" and side % 2 == 0:
            # Lines that fan downward pass the name.
            drop = max((track.offset for track in stop.tracks[side]), default=0)
            overhang = stop.half[side] - ACTOR_ARM
            stop.clear[side] = max(
                stop.clear[side], ACTOR_ARM + round_up(drop * overhang / _FAN_DEPTH)
            )
    stop.reach = stop.clear.copy()

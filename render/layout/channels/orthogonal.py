"""From routes on the lattice to a drawing with right-angled lines.

Room for every label is reserved before coordinates are chosen, so none can be struck.
"""

from itertools import pairwise

from render.geometry import bounds, halfway, point_on
from render.layout.channels.extents import ACTOR_ARM, HEAD_LENGTHS, LABEL_GAP, measure_stops, port
from render.layout.channels.routing import Routes
from render.layout.channels.spacing import Spacing
from render.layout.channels.tracks import Run, Slot, Tracks
from render.layout.graph import (
    DOWN,
    LEFT,
    POINTED,
    RIGHT,
    UP,
    Drawing,
    Edge,
    sign_of,
)
from render.layout.lattice import Lattice
from render.scene import Point, Rect

# Before and after a middle label, along its line.
_MARGIN = 8
_SHARED_STEM = 20

# Two lines of the lattice, and how much of the way between them is taken at each.
Stretch = tuple[int, float, int, float]


def draw_orthogonal(lattice: Lattice, routes: Routes) -> Drawing:
    return _Drafter(lattice, routes).draw()


class _Drafter:
    def __init__(self, lattice: Lattice, routes: Routes) -> None:
        self.lattice = lattice
        self.tracks = Tracks(lattice, routes.paths)
        self.stops = measure_stops(lattice, self.tracks)
        self.spacings = [Spacing(axis, lattice, self.tracks, self.stops) for axis in (0, 1)]
        self.places = [spacing.solve() for spacing in self.spacings]
        self.end_slots: dict[tuple[Run, int, int], Slot] = {
            (slot.run, slot.end, slot.sign): slot
            for slot in self.tracks.slots
            if slot.end is not None
        }

    def draw(self) -> Drawing:
        middles = [(s, self._reserve(s)) for s in self.tracks.slots if s.end is None]
        self.places = [spacing.solve() for spacing in self.spacings]
        drawing = Drawing(paths={edge: self._path(edge) for edge in self.tracks.runs})
        self._add_boxes(drawing)
        for slot in self.end_slots.values():
            point, side = port(slot.run, slot.end or 0)
            length = slot.text.size(side % 2)
            away = self.stops[point].label_start(side, slot) + length / 2
            along = self._at(point)[side % 2] + sign_of(side) * away
            drawing.labels[slot.run.edge, slot.role] = self._beside(slot, along)
        for slot, stretch in middles:
            along = self._middle(slot, stretch, drawing.paths[slot.run.edge])
            drawing.labels[slot.run.edge, slot.role] = self._beside(slot, along)
        return drawing

    def _at(self, point: int) -> Point:
        row, column = divmod(point, self.lattice.width)
        return Point(self.places[0][column], self.places[1][row])

    def _level(self, run: Run) -> int:
        return self.places[1 - run.track.axis][run.track.line] + run.track.offset

    def _path(self, edge: Edge) -> list[Point]:
        runs = self.tracks.runs[edge]
        corners = [
            point_on(a.track.axis, self._level(b), self._level(a)) for a, b in pairwise(runs)
        ]
        return [*self._end(runs[0], 0), *corners, *reversed(self._end(runs[-1], 1))]

    def _end(self, run: Run, end: int) -> list[Point]:
        """The path's first points, seen from that end."""
        point, side = port(run, end)
        stop, axis, middle = self.stops[point], side % 2, self._at(point)
        half = ACTOR_ARM if stop.node.kind == "actor" else stop.half[side]
        outline = middle[axis] + sign_of(side) * half
        if stop.node.kind not in POINTED or not run.track.offset:
            return [point_on(axis, outline, self._level(run))]
        tip = point_on(axis, outline, middle[1 - axis])
        bend = point_on(axis, middle[axis] + sign_of(side) * stop.clear[side], self._level(run))
        if stop.heads[side] - {"none"} == {run.edge.heads[end]}:
            # Arrows meet before the tip, and share one head.
            meeting = outline + sign_of(side) * _SHARED_STEM
            return [tip, point_on(axis, meeting, middle[1 - axis]), bend]
        return [tip, bend]

    def _add_boxes(self, drawing: Drawing) -> None:
        for node, span in self.lattice.spans.items():
            pieces = []
            for point in span:
                if stop := self.stops.get(point):
                    (x, y), (right, down, left, up) = self._at(point), stop.half
                    pieces.append(Rect(x - left, y - up, left + right, up + down))
            drawing.boxes[node] = bounds(pieces)
            if node.caption:
                stop, (x, y) = self.stops[span[0]], self._at(span[0])
                (dx, dy), (w, h) = stop.caption_corner(), stop.caption_size()
                drawing.captions[node] = Rect(x + dx - w, y + dy - h, w, h)
        xs, ys = self.places
        for node, frame in self.lattice.frames.items():
            x, y = xs[frame[LEFT]], ys[frame[UP]]
            drawing.boxes[node] = Rect(x, y, xs[frame[RIGHT]] - x, ys[frame[DOWN]] - y)

    def _reserve(self, slot: Slot) -> Stretch:
        """Picks the free stretch of its run for a middle label, and makes it long enough."""
        run, axis = slot.run, slot.run.track.axis
        spacing, places = self.spacings[axis], self.places[axis]
        obstacles = spacing.obstacles[run.track.line]
        points = {self.lattice.line(p, axis): p for p in run.path[run.first : run.last + 1]}
        lines = sorted(line for line in points if line in obstacles)
        stretches = [
            (a, self._taken(slot, points[a], axis), b, self._taken(slot, points[b], axis + 2))
            for a, b in pairwise(lines)
        ]
        length = slot.text.size(axis) + 2 * _MARGIN
        wanted = halfway(self._path(run.edge))[axis] if len(stretches) > 1 else 0

        def unfitness(stretch: Stretch) -> float:
            start, end = places[stretch[0]] + stretch[1], places[stretch[2]] - stretch[3]
            return 3 * max(length - (end - start), 0) + max(start - wanted, wanted - end, 0)

        if run.edge.text_end is not None:
            chosen = stretches[0 if _is_at_low_end(run) else -1]
        else:
            chosen = min(stretches, key=unfitness)
        spacing.require(chosen[0], chosen[2], chosen[1] + length + chosen[3])
        return chosen

    def _taken(self, slot: Slot, point: int, side: int) -> float:
        """How far from a point the way is not free for the label."""
        run, axis = slot.run, side % 2
        end = next((end for end in run.ends() if port(run, end) == (point, side)), None)
        if end is None:
            obstacles = self.spacings[axis].obstacles[run.track.line]
            return obstacles[self.lattice.line(point, axis)][side == axis]
        stop = self.stops[point]
        taken = stop.label_start(side, slot) - LABEL_GAP
        if neighbour := self.end_slots.get((run, end, slot.sign)):
            taken = max(taken, stop.label_start(side, neighbour) + neighbour.text.size(axis))
        return max(taken, stop.half[side] + HEAD_LENGTHS[run.edge.heads[end]] - LABEL_GAP)

    def _middle(self, slot: Slot, stretch: Stretch, path: list[Point]) -> float:
        run, axis = slot.run, slot.run.track.axis
        half = slot.text.size(axis) / 2 + _MARGIN
        first = self.places[axis][stretch[0]] + stretch[1] + half
        last = self.places[axis][stretch[2]] - stretch[3] - half
        if run.edge.text_end is not None:
            return first if _is_at_low_end(run) else last
        wanted = halfway(path)[axis]
        return (
            wanted if first <= wanted <= last else _towards((first + last) / 2, wanted, first, last)
        )

    def _beside(self, slot: Slot, along: float) -> Rect:
        axis, text = slot.run.track.axis, slot.text
        across = self._level(slot.run) + slot.sign * (slot.gap + text.size(1 - axis) / 2)
        x, y = point_on(axis, along, across)
        return Rect(x - text.w / 2, y - text.h / 2, text.w, text.h)


def _is_at_low_end(run: Run) -> bool:
    """Whether the end to which the middle text belongs is the run's left or upper one."""
    return (sign_of(run.heading) > 0) != bool(run.edge.text_end)


def _towards(middle: float, wanted: float, first: float, last: float) -> float:
    """The middle of a short stretch; on a long one, a little inside its nearer end."""
    inset = min(40, (last - first) / 2)
    return first + inset if wanted < middle else last - inset

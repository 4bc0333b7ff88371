"""Coordinates for the lines of the lattice: as close as shapes, tracks and labels allow."""

from collections import defaultdict
from itertools import pairwise

from render.layout.channels.extents import Stop
from render.layout.channels.tracks import Tracks
from render.layout.graph import DOWN, LEFT, RIGHT, UP, round_up
from render.layout.lattice import Lattice
from render.scene import GRID

# Between boxes, by axis; from a box to a passing line; to a border; from a label to anything.
BOX_GAPS = (60, 40)
LINE_GAP = 30
_BORDER_GAP = 20
_LABEL_GAP = 10
# Along a line, so that the labels of its two ends do not read as one.
_BETWEEN = (18, 8)
_MORE_ROOM = 40

# How far something reaches from its line, to the lower and to the higher side.
Extent = tuple[float, float]
_NOTHING = (-1e9, -1e9)


class Spacing:
    """The lines across one axis."""

    def __init__(self, axis: int, lattice: Lattice, tracks: Tracks, stops: dict[int, Stop]) -> None:
        self.axis, self.kinds = axis, lattice.kinds[axis]
        self._distances: list[dict[int, int]] = [{} for _ in self.kinds]
        # For each line along the axis: what crosses it, by the line that it lies on.
        self.obstacles: dict[int, dict[int, Extent]] = defaultdict(dict)
        # By line: shapes and tracks; with fans and captions; and the tracks' labels.
        self._solid: dict[int, Extent] = {}
        self._written: dict[int, Extent] = {}
        self._labelled: dict[int, Extent] = {}
        self._add_tracks(tracks)
        self._add_stops(lattice, stops)
        self._keep_lines_apart()
        between = _BETWEEN[axis] + _MORE_ROOM * lattice.graph.needs_room
        for obstacles in self.obstacles.values():
            for a, b in pairwise(sorted(obstacles)):
                self.require(a, b, obstacles[a][1] + between + obstacles[b][0])
        self._fit_headings(lattice, tracks)

    def require(self, low: int, high: int, distance: float) -> None:
        if distance > self._distances[high].get(low, -1):
            self._distances[high][low] = round_up(distance)

    def solve(self) -> list[int]:
        places = [0] * len(self.kinds)
        for line, distances in enumerate(self._distances):
            places[line] = max([places[line - 1], *(places[a] + d for a, d in distances.items())])
        # Borders close up to their contents, and channels take the middle of their room.
        limits = [places[-1]] * len(places)
        for line in reversed(range(len(places))):
            if self.kinds[line] == "opening":
                places[line] = limits[line]
            elif self.kinds[line] == "channel" and line in self._solid:
                places[line] += (limits[line] - places[line]) // (2 * GRID) * GRID
            for low, distance in self._distances[line].items():
                limits[low] = min(limits[low], places[line] - distance)
        return places

    def _add_tracks(self, tracks: Tracks) -> None:
        for track in tracks.all:
            if track.axis != self.axis:
                extent = (track.room[0] - track.offset, track.room[1] + track.offset)
                _widen(self._solid, track.line, (-track.offset, track.offset))
                _widen(self._labelled, track.line, extent)
                for crossed in range(track.low, track.high + 1):
                    _widen(self.obstacles[crossed], track.line, extent)

    def _add_stops(self, lattice: Lattice, stops: dict[int, Stop]) -> None:
        axis = self.axis
        for point, stop in stops.items():
            line = lattice.line(point, axis)
            if stop.node.children and self.kinds[line] in ("cell", "channel"):
                continue  # This border runs along the axis.
            _widen(self._solid, line, (stop.half[axis + 2], stop.half[axis]))
            _widen(self._written, line, (stop.clear[axis + 2], stop.clear[axis]))
            if stop.node.caption:
                far = stop.caption_size()[axis] - stop.caption_corner()[axis]
                _widen(self._written, line, (far, 0))
                stop.reach[axis + 2] = max(stop.reach[axis + 2], far)
            obstacles = self.obstacles[lattice.line(point, 1 - axis)]
            _widen(obstacles, line, (stop.reach[axis + 2], stop.reach[axis]))

    def _keep_lines_apart(self) -> None:
        for a, b in pairwise(sorted(self._solid)):
            kinds = {self.kinds[a], self.kinds[b]}
            gap = LINE_GAP if kinds == {"cell", "channel"} else _BORDER_GAP
            gap = BOX_GAPS[self.axis] if kinds == {"cell"} else gap
            self.require(a, b, self._solid[a][1] + gap + self._solid[b][0])
        written = self._written.copy()
        for line, extent in self._solid.items():
            _widen(written, line, extent)
        self._keep_clear(written)
        # A label may reach past a border's line where the container is not: `obstacles` has that.
        for line, extent in self._labelled.items():
            _widen(written, line, extent)
        self._keep_clear({n: e for n, e in written.items() if self.kinds[n] in ("cell", "channel")})

    def _keep_clear(self, extents: dict[int, Extent]) -> None:
        for a, b in pairwise(sorted(extents)):
            self.require(a, b, extents[a][1] + _LABEL_GAP + extents[b][0])

    def _fit_headings(self, lattice: Lattice, tracks: Tracks) -> None:
        """A container is as wide as its name, and lines enter it to the right of that."""
        if self.axis:
            return
        for node, frame in lattice.frames.items():
            self.require(frame[LEFT], frame[RIGHT], node.w + 2 * GRID)
            for track in tracks.all:
                inside = track.axis == DOWN and frame[LEFT] < track.line < frame[RIGHT]
                if inside and track.low <= frame[UP] <= track.high:
                    self.require(frame[LEFT], track.line, node.w + GRID - track.offset)


def _widen(extents: dict[int, Extent], line: int, extent: Extent) -> None:
    low, high = extents.get(line, _NOTHING)
    extents[line] = (max(low, extent[0]), max(high, extent[1]))

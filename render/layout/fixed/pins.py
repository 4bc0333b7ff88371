"""Positions that must be kept. The other nodes find room around them, and lines go between."""

import cmath
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

from render.geometry import bounds, grown, overlap
from render.layout.assembly import extent_of, shifted
from render.layout.fixed.buckets import Buckets
from render.layout.fixed.router import connect
from render.layout.graph import DOWN, Drawing, Graph, Node
from render.scene import GRID, Point, Rect

_GAP = 60
_PADDING = 20
_STEP = 30
# After so many rings of places around the wanted one, a node may crowd a container.
_PATIENCE = 40


def keep_pins(graph: Graph, free: Drawing, pins: Mapping[Node, Point]) -> tuple[Drawing, bool]:
    """From the drawing without pins: the one with them, and whether it is clean."""
    shifts = {(x - free.boxes[node].x, y - free.boxes[node].y) for node, (x, y) in pins.items()}
    if len(shifts) == 1:
        moved = shifted(free, *next(iter(shifts)))
        if min(extent_of(moved)[:2]) >= 0:
            return moved, True
    drawing = Settler(graph, free, pins).settle()
    origin = 0 if all(min(box[:2]) >= 0 for box in drawing.boxes.values()) else float("-inf")
    flaws = connect(graph, drawing, origin).flaws
    return drawing, not flaws and not is_crowded(drawing.boxes)


class Settler:
    def __init__(self, graph: Graph, free: Drawing, pins: Mapping[Node, Point]) -> None:
        self.graph, self.free, self.pins = graph, free, pins
        self.boxes = {
            node: Rect(*pins[node], *self._size(node)) for node in graph.leaves() if node in pins
        }
        self.mates: dict[Node, list[Node]] = {node: [] for node in graph.nodes}
        for edge in graph.edges:
            self.mates[edge.source].append(edge.target)
            self.mates[edge.target].append(edge.source)
        self.taken = Buckets[Node](bounds(free.boxes.values()))
        for node, box in self.boxes.items():
            self.taken.add(node, box)
        self._outermost = [node for node in graph.nodes if not node.parent]
        # Before lanes are made equally long.
        self._own_frames = self._framed(sorted(graph.containers(), key=Node.nesting), self.boxes)

    def settle(self) -> Drawing:
        waiting = [node for node in self.graph.leaves() if node not in self.boxes]
        while waiting:
            node = max(waiting, key=self._readiness)
            waiting.remove(node)
            self.boxes[node] = self._room_for(node, self._wanted(node))
            self.taken.add(node, self.boxes[node])
            self._own_frames |= self._framed(node.lineage()[1:], self.boxes | self._own_frames)
        captions = {node: self._caption(node, self.boxes[node]) for node in self.free.captions}
        return Drawing(self.boxes | self._frames(), captions)

    def _caption(self, node: Node, box: Rect) -> Rect:
        _, _, w, h = self.free.captions[node]
        return Rect(box.centre.x - GRID - w, box.y - h, w, h)

    def _size(self, node: Node) -> tuple[float, float]:
        """A pinned box grows for nothing, since it might then cover its neighbour."""
        tight = node in self.pins and node.kind != "bar"
        return (node.w, node.h) if tight else (self.free.boxes[node].w, self.free.boxes[node].h)

    def _readiness(self, node: Node) -> tuple[bool, bool]:
        placed = [mate in self.boxes for mate in self.mates[node]]
        bound = any(container in self.pins for container in node.lineage())
        return all(placed[:2]) if node.kind == "junction" else any(placed), bound

    def _wanted(self, node: Node) -> Point:
        """Where it stood without pins, seen from the nearest node that has its place."""
        was, mates = self.free.boxes[node], self.mates[node]
        if node.kind == "junction" and len(mates) > 1 and all(m in self.boxes for m in mates[:2]):
            return between(self.boxes[mates[0]], self.boxes[mates[1]])
        siblings = node.parent.leaves() if node.parent else []
        containers = [container for container in node.lineage() if container in self.pins]
        places = {n: self.pins[n] for n in self.pins} | {
            n: box[:2] for n, box in self.boxes.items()
        }
        groups = (
            containers[:1],
            [m for m in mates if m.parent is node.parent],
            siblings,
            mates,
            places,
        )
        guides = next(found for group in groups if (found := [n for n in group if n in places]))
        guide = min(
            guides, key=lambda n: abs(complex(*self.free.boxes[n].centre) - complex(*was.centre))
        )
        (x, y), old = places[guide], self.free.boxes[guide]
        return Point(
            round((x + was.x - old.x) / GRID) * GRID, round((y + was.y - old.y) / GRID) * GRID
        )

    def _room_for(self, node: Node, wanted: Point) -> Rect:
        size = self._size(node)
        caption = self.free.captions.get(node, Rect(0, 0, 0, 0))
        depth = len(node.lineage()) - 1
        least = Point(
            _PADDING * (depth + 1) + caption.w,
            _PADDING + caption.h + sum(n.h + _PADDING for n in node.lineage()[1:]),
        )
        wanted = Point(max(wanted.x, least.x), max(wanted.y, least.y))
        gap = 20 if node.kind == "junction" else _GAP
        known = self._overlaps(node, None)
        for ring in all_rings():
            for x, y in ring_around(wanted, ring):
                box = Rect(x, y, *size)
                room = grown(bounds((box, Rect(x - caption.w, y - caption.h, 0, 0))), gap)
                if x < least.x or y < least.y or self._is_taken(room):
                    continue
                if ring > _PATIENCE or self._overlaps(node, box) <= known:
                    return box
        raise AssertionError("the plane is endless")

    def _is_taken(self, room: Rect) -> bool:
        return any(overlap(room, self.boxes[node]) for node in self.taken.near(room))

    def _overlaps(self, node: Node, box: Rect | None) -> int:
        """How often the node and its containers meet what they must not, or a pin is left."""
        frames = self._frames() if box is None else self._frames_with(node, box)
        padding = 0 if self.graph.lanes else _PADDING
        total = sum(frame[:2] != self.pins[n] for n, frame in frames.items() if n in self.pins)
        for own in node.lineage():
            if place := box if own is node else frames.get(own):
                room = grown(place, padding)
                siblings = own.parent.children if own.parent else self._outermost
                others = (n for n in siblings if n is not own and (n.children or own.children))
                # Two containers cover each other.
                total += sum(
                    1 + bool(other.children and own.children)
                    for other in others
                    if (there := frames.get(other) or self.boxes.get(other))
                    and overlap(room, there)
                )
        return total

    def _frames(self) -> dict[Node, Rect]:
        return self._with_even_lanes(self._own_frames)

    def _frames_with(self, node: Node, box: Rect) -> dict[Node, Rect]:
        """If the node stood there. Only the containers around it need a new look."""
        places = self.boxes | self._own_frames | {node: box}
        return self._with_even_lanes(self._own_frames | self._framed(node.lineage()[1:], places))

    def _framed(self, containers: Iterable[Node], places: Mapping[Node, Rect]) -> dict[Node, Rect]:
        """Given the innermost first."""
        frames: dict[Node, Rect] = {}
        for node in containers:
            inside = {n: box for n in node.children if (box := frames.get(n) or places.get(n))}
            if frame := self._frame(node, inside):
                frames[node] = frame
        return frames

    def _frame(self, node: Node, children: Mapping[Node, Rect]) -> Rect | None:
        if not children:
            return None
        captions = (self._caption(child, box) for child, box in children.items() if child.caption)
        x, y, w, h = grown(bounds((*children.values(), *captions)), _PADDING)
        corner = Rect(*self.pins.get(node, (x, y - node.h)), node.w + _PADDING, 0)
        return bounds((Rect(x, y, w, h), corner))

    def _with_even_lanes(self, frames: dict[Node, Rect]) -> dict[Node, Rect]:
        """When one lane gets longer, so do the others."""
        lanes = {lane: frames[lane] for lane in self.graph.lanes if lane in frames}
        x, y, w, h = bounds(lanes.values())
        if self._lanes_lie_level(lanes):
            return frames | {lane: Rect(x, box.y, w, box.h) for lane, box in lanes.items()}
        return frames | {lane: Rect(box.x, y, box.w, h) for lane, box in lanes.items()}

    def _lanes_lie_level(self, lanes: Mapping[Node, Rect]) -> bool:
        return self.graph.forward != DOWN


def between(a: Rect, b: Rect) -> Point:
    """The middle of the gap between two boxes, or of their overlap on an axis."""
    middles = (
        (max(a[axis], b[axis]) + min(a[axis] + a[axis + 2], b[axis] + b[axis + 2])) / 2
        for axis in (0, 1)
    )
    return Point(*(middle // GRID * GRID for middle in middles))


def all_rings() -> Iterator[int]:
    """Far out they lie ever further apart, so that few steps get past a crowd of any size."""
    ring = 0
    while True:
        yield ring
        ring += 1 + max(ring - _PATIENCE, 0) // 8


def ring_around(centre: Point, ring: int) -> Iterator[Point]:
    """A few points at that many steps from the centre."""
    radius = ring * _STEP
    spokes = min(8 * ring, 24) or 1
    for spoke in range(spokes):
        offset = cmath.rect(radius, 2 * cmath.pi * spoke / spokes)
        yield Point(
            *(
                c + round(d / GRID) * GRID
                for c, d in zip(centre, (offset.real, offset.imag), strict=True)
            )
        )


def is_crowded(boxes: Mapping[Node, Rect]) -> bool:
    return any(
        a.parent is b.parent and overlap(boxes[a], boxes[b]) for a, b in combinations(boxes, 2)
    )

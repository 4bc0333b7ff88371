"""Positions that must be kept. The other nodes find room around them, and lines go between."""

import cmath
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import combinations, count

from render.layout.assembly import extent_of, shifted
from render.layout.freehand import connect
from render.layout.geometry import bounds, grown, overlap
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

    def settle(self) -> Drawing:
        waiting = [node for node in self.graph.leaves() if node not in self.boxes]
        while waiting:
            node = max(waiting, key=self._readiness)
            waiting.remove(node)
            self.boxes[node] = self._room_for(node, self._wanted(node))
        captions = {node: self._caption(node, self.boxes[node]) for node in self.free.captions}
        return Drawing(self.boxes | self._frames(self.boxes), captions)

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
        known = self._overlaps(self.boxes)
        for ring in count():
            for x, y in ring_around(wanted, ring):
                box = Rect(x, y, *size)
                room = grown(bounds((box, Rect(x - caption.w, y - caption.h, 0, 0))), gap)
                if x < least.x or y < least.y or any(overlap(room, b) for b in self.boxes.values()):
                    continue
                if ring > _PATIENCE or self._overlaps(self.boxes | {node: box}) <= known:
                    return box
        raise AssertionError("the plane is endless")

    def _overlaps(self, leaves: Mapping[Node, Rect]) -> int:
        """How often a container covers what is not in it, or has left its pin."""
        frames = self._frames(leaves)
        boxes = {**leaves, **frames}
        return sum(
            overlap(grown(frame, 0 if node in self.graph.lanes else _PADDING), box)
            for node, frame in frames.items()
            for other, box in boxes.items()
            if other.parent is node.parent and other is not node
        ) + sum(frame[:2] != self.pins[node] for node, frame in frames.items() if node in self.pins)

    def _frames(self, leaves: Mapping[Node, Rect]) -> dict[Node, Rect]:
        frames: dict[Node, Rect] = {}
        for node in self._containers:
            inside = [b for child in node.children if (b := frames.get(child) or leaves.get(child))]
            captioned = (n for n in node.children if n.caption and n in leaves)
            inside += [self._caption(child, leaves[child]) for child in captioned]
            if inside:
                x, y, w, h = grown(bounds(inside), _PADDING)
                corner = Rect(*self.pins.get(node, (x, y - node.h)), node.w + _PADDING, 0)
                frames[node] = bounds((Rect(x, y, w, h), corner))
        if lanes := [lane for lane in self.graph.lanes if lane in frames]:
            whole = bounds(frames[lane] for lane in lanes)
            along = (
                {"y": whole.y, "h": whole.h}
                if self.graph.forward == DOWN
                else {"x": whole.x, "w": whole.w}
            )
            frames |= {lane: frames[lane]._replace(**along) for lane in lanes}
        return frames

    @cached_property
    def _containers(self) -> list[Node]:
        return sorted(self.graph.containers(), key=Node.nesting)


def between(a: Rect, b: Rect) -> Point:
    """The middle of the gap between two boxes, or of their overlap on an axis."""
    middles = (
        (max(a[axis], b[axis]) + min(a[axis] + a[axis + 2], b[axis] + b[axis + 2])) / 2
        for axis in (0, 1)
    )
    return Point(*(middle // GRID * GRID for middle in middles))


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

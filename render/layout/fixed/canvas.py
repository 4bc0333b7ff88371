"""What is already drawn, for lines and labels that must find room among fixed shapes."""

import cmath
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from render.geometry import (
    Segment,
    box_around,
    cuts,
    cuts_ellipse,
    grown,
    intersect,
    outline,
    overlap,
    runs_beside,
)
from render.layout.fixed.buckets import Buckets
from render.layout.fixed.ports import Port
from render.layout.graph import POINTED, Drawing, Edge, Node
from render.scene import GRID, Point, Rect

_CLEARANCE = 6
# A foreign line stays further from a label than its own does.
_LABEL_CLEARANCE = 12
_HEAD_REACH = 14
_BORDER_CROSSING = 0.2


@dataclass(frozen=True, eq=False)
class Obstacle:
    owner: Node | Edge
    box: Rect
    # `shape` is a node's outline, on which its own lines end; no line touches `text`.
    kind: str


@dataclass(frozen=True, eq=False)
class Stroke:
    owner: Node | Edge
    segment: Segment


class Canvas:
    def __init__(self, drawing: Drawing, headings: dict[Node, Rect], area: Rect) -> None:
        self.things = Buckets[Obstacle | Stroke](area)
        self._owned: dict[Node | Edge, list[tuple[Obstacle | Stroke, Rect]]] = defaultdict(list)
        # Each end of a line: its edge, its tip, its direction, and whether it has a head.
        self._ends: dict[Node, list[tuple[Edge, complex, complex, bool]]] = defaultdict(list)
        for node, box in drawing.boxes.items():
            if node.children:
                self._add_strokes(node, outline(box))
            elif node.kind != "junction":
                self._add(Obstacle(node, box, "shape"), box)
        for node, box in (*drawing.captions.items(), *headings.items()):
            self._add(Obstacle(node, box, "text"), box)

    def add_line(self, edge: Edge, path: Sequence[Point]) -> None:
        self._add_strokes(edge, path)
        for end, (tip, behind) in enumerate((path[:2], path[:-3:-1])):
            direction, headed = _direction(tip, behind), edge.heads[end] != "none"
            self._ends[edge.ends[end]].append((edge, complex(*tip), direction, headed))
            if headed:
                x, y = tip.x + direction.real * 10, tip.y + direction.imag * 10
                box = Rect(x - 7, y - 7, 14, 14)
                self._add(Obstacle(edge, box, "head"), box)

    def add_label(self, edge: Edge, box: Rect) -> None:
        self._add(Obstacle(edge, box, "text"), box)

    def remove(self, edge: Edge) -> None:
        for thing, box in self._owned.pop(edge, ()):
            self.things.remove(thing, box)
        for node in edge.ends:
            self._ends[node] = [end for end in self._ends[node] if end[0] is not edge]

    def crossings(self, edge: Edge, segment: Segment) -> float | None:
        """How many lines the segment would cross, or None if it cannot be drawn there."""
        total = 0.0
        for thing in self.things.near(box_around(segment), _LABEL_CLEARANCE):
            if isinstance(thing, Obstacle):
                if _blocks(thing, edge, segment):
                    return None
            elif not (edge.trunk and _same_trunk(thing.owner, edge)):
                if runs_beside(segment, thing.segment):
                    return None
                if intersect(segment, thing.segment):
                    total += 1 if isinstance(thing.owner, Edge) else _BORDER_CROSSING
        return total

    def across_port(self, edge: Edge, end: int) -> Port | None:
        """Where a line ends whose port has only its line on the other side of the border yet."""
        node = edge.ends[end]
        lines = [e for e in self._ends[node] if edge.ports[end] and _at_port(e[0], edge, end)]
        if len(lines) != 1 or _is_inside(lines[0][0], node) == _is_inside(edge, node):
            return None
        _, tip, way, _ = lines[0]
        side = round(cmath.phase(-way) / (math.pi / 2)) % 4
        return Port(Point(tip.real, tip.imag), side, 0)

    def has_room_for_ends(self, edge: Edge, path: Sequence[Point]) -> bool:
        return self.has_room_for_end(edge, 0, *path[:2]) and self.has_room_for_end(
            edge, 1, *path[:-3:-1]
        )

    def has_room_for_end(self, edge: Edge, end: int, tip: Point, behind: Point) -> bool:
        node, headed = edge.ends[end], edge.heads[end] != "none"
        at, direction, pointed = complex(*tip), _direction(tip, behind), node.kind in POINTED
        for other, other_tip, other_direction, other_headed in self._ends[node]:
            if pointed and not (headed or other_headed):
                continue
            apart, turn = at - other_tip, direction - other_direction
            if not (apart or turn) and _same_trunk(other, edge):
                continue
            if not apart and turn and edge.ports[end] and _at_port(other, edge, end):
                continue
            if not pointed and abs(apart) < GRID:
                return False
            nearest = min(abs(apart + 6 * turn), abs(apart + 13 * turn))
            if (headed or other_headed) and nearest < _HEAD_REACH:
                return False
        return True

    def has_room_for_label(self, edge: Edge, box: Rect) -> bool:
        for thing in self.things.near(box, _LABEL_CLEARANCE):
            if isinstance(thing, Stroke):
                foreign = isinstance(thing.owner, Edge) and thing.owner.id != edge.id
                if cuts(thing.segment, grown(box, _LABEL_CLEARANCE if foreign else 2)):
                    return False
            elif overlap(grown(box, 1 if thing.kind == "head" else 3), thing.box):
                oval = isinstance(thing.owner, Node) and thing.owner.kind == "usecase"
                sides = pairwise(outline(box))
                if not oval or any(cuts_ellipse(side, grown(thing.box, 3)) for side in sides):
                    return False
        return True

    def _add_strokes(self, owner: Node | Edge, path: Sequence[Point]) -> None:
        for segment in pairwise(path):
            self._add(Stroke(owner, segment), box_around(segment))

    def _add(self, thing: Obstacle | Stroke, box: Rect) -> None:
        self._owned[thing.owner].append((thing, box))
        self.things.add(thing, box)


def _same_trunk(other: Node | Edge, edge: Edge) -> bool:
    return isinstance(other, Edge) and edge.trunk is not None and other.trunk == edge.trunk


def _at_port(other: Edge, edge: Edge, end: int) -> bool:
    return (edge.ends[end], edge.ports[end]) in zip(other.ends, other.ports, strict=True)


def _is_inside(edge: Edge, node: Node) -> bool:
    return all(node in end.lineage() for end in edge.ends)


def _blocks(obstacle: Obstacle, edge: Edge, segment: Segment) -> bool:
    owner, box = obstacle.owner, obstacle.box
    if isinstance(owner, Edge):
        # The labels of an imported line cannot make way for what is tied to it.
        is_tied = not owner.texts and any(node.id == owner.id for node in edge.ends)
        clearance = 0 if is_tied else _LABEL_CLEARANCE
        return obstacle.kind == "text" and cuts(segment, grown(box, clearance))
    if obstacle.kind == "text":
        return cuts(segment, grown(box, 1))
    margin = -1 if owner in edge.ends else _CLEARANCE
    if owner.kind == "usecase":
        return cuts_ellipse(segment, grown(box, margin))
    if owner.kind == "actor" and owner in edge.ends:
        box = Rect(box.centre.x - 30, box.y, 60, 70)
    return cuts(segment, grown(box, margin))


def _direction(tip: Point, behind: Point) -> complex:
    return (complex(*behind) - complex(*tip)) / math.dist(tip, behind)

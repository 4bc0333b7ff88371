"""Positions that must be kept. The other nodes find room around them, and lines go between."""

import math
from collections.abc import Mapping
from itertools import combinations

from render.geometry import on_grid, overlap
from render.layout.assembly import extent_of, shifted
from render.layout.fixed.placer import fit_in
from render.layout.fixed.router import connect
from render.layout.fixed.standing import Standing
from render.layout.graph import Drawing, Graph, Node
from render.scene import Point, Rect

# Most nodes may have to move, so each looks at few places.
_CHOICES = 4


def keep_pins(graph: Graph, free: Drawing, pins: Mapping[Node, Point]) -> tuple[Drawing, bool]:
    """From the drawing without pins: the one with them, and whether it is clean."""
    shifts = {(x - free.boxes[node].x, y - free.boxes[node].y) for node, (x, y) in pins.items()}
    if len(shifts) == 1:
        moved = shifted(free, *next(iter(shifts)))
        if min(extent_of(moved)[:2]) >= 0:
            return moved, True
    # A pinned box grows for nothing, since it might then cover its neighbour.
    boxes = {node: Rect(*pins[node], *_size(node, free)) for node in pins}
    wanted = {node: _beside_nearest_pin(node, free, pins) for node in graph.leaves()}
    # As enlarged ones, pinned children make their pinned container grow around them.
    drawing, _ = fit_in(graph, Standing(boxes, enlarged=set(boxes)), wanted, choices=_CHOICES)
    origin = 0 if all(min(box[:2]) >= 0 for box in drawing.boxes.values()) else float("-inf")
    flaws = connect(graph, drawing, origin).flaws
    # A container gives way if its pinned children leave it no border.
    is_kept = all(drawing.boxes[node][:2] == pin for node, pin in pins.items())
    return drawing, is_kept and not flaws and not is_crowded(drawing.boxes)


def _size(node: Node, free: Drawing) -> tuple[float, float]:
    return free.boxes[node][2:] if node.kind == "bar" else (node.w, node.h)


def _beside_nearest_pin(node: Node, free: Drawing, pins: Mapping[Node, Point]) -> Point:
    """Where it stood without pins, seen from its pinned container or else the nearest pin."""
    was = free.boxes[node]
    guides = [around for around in node.lineage() if around in pins][:1] or list(pins)
    guide = min(guides, key=lambda pinned: math.dist(free.boxes[pinned].centre, was.centre))
    (x, y), old = pins[guide], free.boxes[guide]
    return Point(on_grid(x + was.x - old.x), on_grid(y + was.y - old.y))


def is_crowded(boxes: Mapping[Node, Rect]) -> bool:
    return any(
        a.parent is b.parent and overlap(boxes[a], boxes[b]) for a, b in combinations(boxes, 2)
    )

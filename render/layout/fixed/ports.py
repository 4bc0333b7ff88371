"""Where a line may end on a shape that stands still: on its outline, and where UMLet sticks it."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from render.geometry import distance_to, point_on
from render.layout.channels.extents import ACTOR_ARM
from render.layout.graph import (
    LEFT,
    POINTED,
    RIGHT,
    SIDES,
    UP,
    Node,
    opposite,
    side_of,
    sign_of,
)
from render.scene import GRID, Point, Rect

# UMLet sticks an end that is less than 9 from the outline.
_STICKS = 8
_CORNER = 10


class Port(NamedTuple):
    point: Point
    side: int
    # In pixels of line.
    cost: float


def ports_of(node: Node, other: Node, boxes: Mapping[Node, Rect]) -> list[Port]:
    box = boxes[node]
    if node.kind == "actor":
        return list(_on_actor(box))
    if node.kind == "usecase":
        return [port for port in _on_ellipse(box, other, boxes[other]) if _sticks(port.point, box)]
    if node.kind in POINTED:
        return [Port(_on_side(box, side, box.centre[1 - side % 2]), side, 0) for side in SIDES]
    inward = node in other.lineage()[1:]
    sides = [
        side
        for side in SIDES
        if (side != UP or not (inward or node.kind == "package"))
        and (node.kind != "bar" or side % 2 == (box.w > box.h))
    ]
    return [
        Port(_on_side(box, side, level), opposite(side) if inward else side, cost)
        for side in sides
        for level, cost in _levels(node, box, boxes[other], 1 - side % 2).items()
    ]


def _on_side(box: Rect, side: int, level: float) -> Point:
    return point_on(side % 2, (box.right, box.bottom, box.x, box.y)[side], level)


def _levels(node: Node, box: Rect, other: Rect, axis: int) -> dict[float, float]:
    """Places along a side: about its middle, and facing the other shape."""
    low, high = box[axis] + _CORNER, box[axis] + box[axis + 2] - _CORNER
    if axis and node.kind == "package":
        low = box.y + (node.h if node.children else node.h - 30)
    middle = box.centre[axis] // GRID * GRID
    shared = (max(low, other[axis]) + min(high, other[axis] + other[axis + 2])) / 2 // GRID * GRID
    far = (high - low) // (2 * GRID) * GRID
    levels = {middle + offset: 20.0 for offset in (-far, far)}
    levels |= {level + offset: 12.0 for level in (middle, shared) for offset in (-30, 30)}
    levels |= {middle + offset: 25.0 for offset in (-10, 10)}
    levels |= {other.centre[axis]: 8, shared: 4, middle: 0}
    return {level: cost for level, cost in levels.items() if low <= level <= high}


def _on_actor(box: Rect) -> Iterator[Port]:
    x = box.centre.x
    yield Port(Point(x, box.y), UP, 250)
    for side in (RIGHT, LEFT):
        for down, cost in ((ACTOR_ARM, 0), (ACTOR_ARM - 20, 45), (ACTOR_ARM + 20, 45)):
            yield Port(Point(x + sign_of(side) * ACTOR_ARM, box.y + down), side, cost)


def _on_ellipse(box: Rect, other: Node, other_box: Rect) -> Iterator[Port]:
    (x, y), towards = box.centre, other_box.centre
    angles = {math.radians(degrees): 36.0 for degrees in (25, 50, 70, 110, 130, 155)}
    angles |= {-angle: cost for angle, cost in angles.items()}
    # An actor's lines all go to the tips, which makes an even fan.
    if other.kind != "actor":
        angles[math.atan2((towards.y - y) / box.h, (towards.x - x) / box.w)] = 0
    tips = 20 if other.kind != "actor" else -40
    angles |= {0: tips, math.pi: tips, math.pi / 2: 20, -math.pi / 2: 20}
    for angle, cost in angles.items():
        dx, dy = math.cos(angle), math.sin(angle)
        side = side_of(0, dx) if abs(dx) > 0.8 else side_of(1, dy)
        yield Port(Point(round(x + dx * box.w / 2), round(y + dy * box.h / 2)), side, cost)


def _sticks(point: Point, box: Rect) -> bool:
    """UMLet takes an ellipse for an octagon."""
    x, y = box.centre
    return _near_octagon(abs(point.x - x), abs(point.y - y), box.w / 2, box.h / 2)


@lru_cache(maxsize=1 << 10)
def _near_octagon(x: float, y: float, w: float, h: float) -> bool:
    quarter = (Point(0, h), Point(w / 2, h), Point(w, h / 2), Point(w, 0))
    return any(distance_to(Point(x, y), side) <= _STICKS for side in pairwise(quarter))

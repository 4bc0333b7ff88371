"""Points along a line."""

import math
from collections.abc import Sequence
from itertools import pairwise

from render.scene import Point


def towards(start: Point, end: Point, distance: float) -> Point:
    part = distance / (math.dist(start, end) or 1)
    return Point(start.x + (end.x - start.x) * part, start.y + (end.y - start.y) * part)


def halfway(points: Sequence[Point]) -> tuple[Point, Point, Point]:
    """The point at half the line's length, and the two ends of the segment that holds it."""
    segments = list(pairwise(points))
    rest = sum(math.dist(*segment) for segment in segments) / 2
    while len(segments) > 1 and rest >= math.dist(*segments[0]):
        rest -= math.dist(*segments.pop(0))
    return towards(*segments[0], rest), *segments[0]

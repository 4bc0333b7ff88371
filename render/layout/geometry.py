"""Plane geometry for rectangles and polylines."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from render.scene import Point, Rect


def bounds(rects: Iterable[Rect]) -> Rect:
    corners = [(rect.x, rect.y, rect.x + rect.w, rect.y + rect.h) for rect in rects]
    if not corners:
        return Rect(0, 0, 0, 0)
    lefts, tops, rights, bottoms = zip(*corners, strict=True)
    return Rect(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def length(path: Sequence[Point]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(path))


def point_along(path: Sequence[Point], distance: float) -> Point:
    for a, b in pairwise(path):
        step = math.dist(a, b)
        if 0 < step >= distance:
            share = distance / step
            return Point(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share)
        distance -= step
    return path[-1]


def halfway(path: Sequence[Point]) -> Point:
    return point_along(path, length(path) / 2)


def without_needless_points(path: Sequence[Point]) -> list[Point]:
    kept = [path[0]]
    for point, after in pairwise(path[1:]):
        before = kept[-1]
        turn = (point.x - before.x) * (after.y - point.y) - (point.y - before.y) * (
            after.x - point.x
        )
        if abs(turn) > 1e-6:
            kept.append(point)
    return [*kept, path[-1]]

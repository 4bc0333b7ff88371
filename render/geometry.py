"""Plane geometry for rectangles and polylines."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

from render.scene import GRID, Point, Rect

Segment = tuple[Point, Point]
_BESIDE = 7
# The slope of one line against another up to which they look parallel.
_PARALLEL = 0.2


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


def towards(start: Point, end: Point, distance: float) -> Point:
    part = distance / (math.dist(start, end) or 1)
    return Point(start.x + (end.x - start.x) * part, start.y + (end.y - start.y) * part)


def middle_segment(path: Sequence[Point]) -> tuple[Point, Point, Point]:
    """The point at half the line's length, and the two ends of the segment that holds it."""
    segments, rest = list(pairwise(path)), length(path) / 2
    while len(segments) > 1 and rest >= math.dist(*segments[0]):
        rest -= math.dist(*segments.pop(0))
    return towards(*segments[0], rest), *segments[0]


def halfway(path: Sequence[Point]) -> Point:
    return middle_segment(path)[0]


def without_needless_points(path: Sequence[Point]) -> list[Point]:
    kept = [path[0]]
    for point, after in pairwise(path[1:]):
        if abs(_turn(kept[-1], point, after)) > 1e-6:
            kept.append(point)
    return [*kept, path[-1]]


def grown(box: Rect, by: float) -> Rect:
    return Rect(box.x - by, box.y - by, box.w + 2 * by, box.h + 2 * by)


def overlap(a: Rect, b: Rect) -> bool:
    return a.x < b.x + b.w and b.x < a.x + a.w and a.y < b.y + b.h and b.y < a.y + a.h


def box_around(segment: Segment) -> Rect:
    (ax, ay), (bx, by) = segment
    return Rect(min(ax, bx), min(ay, by), abs(bx - ax), abs(by - ay))


def outline(box: Rect) -> list[Point]:
    x, y, w, h = box
    return [Point(x, y), Point(x + w, y), Point(x + w, y + h), Point(x, y + h), Point(x, y)]


def point_on(axis: int, along: float, across: float) -> Point:
    return Point(across, along) if axis else Point(along, across)


def distance_to(point: Point, segment: Segment) -> float:
    (ax, ay), (bx, by) = segment
    dx, dy, px, py = bx - ax, by - ay, point[0] - ax, point[1] - ay
    share = min(max((px * dx + py * dy) / (dx * dx + dy * dy or 1), 0), 1)
    return math.hypot(px - share * dx, py - share * dy)


def segment_beside(path: Sequence[Point], box: Rect) -> int:
    """The index of the segment that a label's box stands beside."""

    def gap(index: int) -> tuple[int, float]:
        segment = path[index], path[index + 1]
        nearest = min(distance_to(corner, segment) for corner in outline(box))
        return round(nearest), distance_to(box.centre, segment)

    return min(range(len(path) - 1), key=gap)


def cuts(segment: Segment, box: Rect) -> bool:
    """Whether the segment enters the inside of the box."""
    (ax, ay), (bx, by) = segment
    x, y, w, h = box
    dx, dy = (bx - ax) / 2, (by - ay) / 2
    mx, my = ax + dx - x - w / 2, ay + dy - y - h / 2
    return (
        abs(mx) < abs(dx) + w / 2
        and abs(my) < abs(dy) + h / 2
        and abs(mx * dy - my * dx) <= (w * abs(dy) + h * abs(dx)) / 2
    )


def cuts_ellipse(segment: Segment, box: Rect) -> bool:
    if not cuts(segment, box):
        return False
    x, y = box.centre
    a, b = (Point(2 * (p.x - x) / box.w, 2 * (p.y - y) / box.h) for p in segment)
    return distance_to(Point(0, 0), (a, b)) < 1


def intersect(first: Segment, second: Segment) -> bool:
    """Whether they cross; touching is not enough."""
    ((ax, ay), (bx, by)), ((cx, cy), (dx, dy)) = first, second
    x, y = bx - ax, by - ay
    c, d = x * (cy - ay) - y * (cx - ax), x * (dy - ay) - y * (dx - ax)
    if c * d >= -1e-6:
        return False
    a = (dx - cx) * (ay - cy) - (dy - cy) * (ax - cx)
    return a * (a + c - d) < -1e-6


def runs_beside(first: Segment, second: Segment) -> bool:
    """Whether the two are so close for so long that they could be taken for one."""
    ((ax, ay), (bx, by)), ((cx, cy), (dx, dy)) = first, second
    x, y = bx - ax, by - ay
    if abs(x * (dy - cy) - y * (dx - cx)) >= _PARALLEL * abs(x * (dx - cx) + y * (dy - cy)):
        return False
    size = math.hypot(x, y)
    off_c, off_d = (x * (cy - ay) - y * (cx - ax)) / size, (x * (dy - ay) - y * (dx - ax)) / size
    if off_c >= _BESIDE <= off_d or off_c <= -_BESIDE >= off_d:
        return False
    at_c, at_d = (x * (cx - ax) + y * (cy - ay)) / size, (x * (dx - ax) + y * (dy - ay)) / size
    shared = max(min(at_c, at_d), 0), min(max(at_c, at_d), size)
    if shared[1] - shared[0] < 3:
        return False
    slope = (off_d - off_c) / (at_d - at_c)
    return all(abs(off_c + slope * (at - at_c)) < _BESIDE for at in shared)


def _turn(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def on_grid(value: float) -> int:
    return round(value / GRID) * GRID

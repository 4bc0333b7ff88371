"""The way of a dependency's arrow, which passes through no bar."""

from collections.abc import Iterable

from render.geometry import without_needless_points
from render.scene import Point, Rect

_CLEARANCE = 5
# Room for the head.
_APPROACH = 14


def arrow_path(source: Rect, target: Rect, between: Iterable[Rect], gutter: float) -> list[Point]:
    """`between` are the bars in the rows between the two. `gutter` is the free height by a bar."""
    taken = _merged(between)
    start, sign = Point(source.right, source.centre.y), 1 if target.y > source.y else -1
    is_pointed = target.w == target.h
    x = target.centre.x if is_pointed else max(target.x + min(6, target.w / 2), start.x + 6)
    if x < target.right and x >= start.x + 4 and _nearest_free(x, taken) == x:
        return [start, Point(x, start.y), Point(x, target.centre.y - sign * target.h / 2)]
    if is_pointed and source.x + 2 < x <= source.right and _nearest_free(x, taken) == x:
        return [
            Point(x, box.centre.y + s * box.h / 2) for box, s in ((source, sign), (target, -sign))
        ]
    end = Point(target.x, target.centre.y)
    out, back = start.x + _CLEARANCE + 1, end.x - _APPROACH
    x = _nearest_free(min(out, back), taken)
    if out <= x <= back:
        return [start, Point(x, start.y), Point(x, end.y), end]
    near, far = start.y + sign * gutter, end.y - sign * gutter
    corners = [(out, start.y), (out, near), (x, near), (x, far), (back, far), (back, end.y)]
    if abs(near - far) < 1:
        corners[2:4] = []
    return without_needless_points(list(dict.fromkeys([start, *(Point(*c) for c in corners), end])))


def _merged(bars: Iterable[Rect]) -> list[tuple[float, float]]:
    spans: list[tuple[float, float]] = []
    for left, right in sorted((bar.x - _CLEARANCE, bar.right + _CLEARANCE) for bar in bars):
        if spans and left < spans[-1][1]:
            spans[-1] = spans[-1][0], max(right, spans[-1][1])
        else:
            spans.append((left, right))
    return spans


def _nearest_free(x: float, taken: list[tuple[float, float]]) -> float:
    span = next(((left, right) for left, right in taken if left < x < right), (x,))
    return min(span, key=lambda edge: abs(edge - x))

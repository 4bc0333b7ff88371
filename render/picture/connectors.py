"""Lines, their heads and their labels."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from render.geometry import towards
from render.picture.lettering import lettering
from render.picture.primitives import Box, Path, Pen, Primitive, Text, arc, circle
from render.picture.shapes import MARKED_WIDTH
from render.picture.theme import WHITE, Theme
from render.scene import FEET, Connector, Head, Line, Point, Rect
from render.text import text_width

# Each corner as its distance back from the tip, and to the side.
_HEADS: dict[Head, tuple[tuple[float, float], ...]] = {
    "open": ((10, -4.5), (0, 0), (10, 4.5)),
    "triangle": ((12, -6.5), (0, 0), (12, 6.5)),
    "filled_triangle": ((10, -4), (0, 0), (10, 4)),
    "diamond": ((9, -5), (0, 0), (9, 5), (18, 0)),
    "filled_diamond": ((9, -5), (0, 0), (9, 5), (18, 0)),
}
# A mitred tip reaches past its corner by about this much.
_TIP_INSET = 1.2
_BALL = 10
_SOCKET = 15
_PORT = 12
_QUALIFIER_HEIGHT = 20
_BRANCH_RADIUS = 18


def end_box_size(text: str | None) -> tuple[float, float]:
    """Of a qualifier, or with no text a port."""
    if text is None:
        return 0, 0
    return (math.ceil(text_width(text)) + 8, _QUALIFIER_HEIGHT) if text else (_PORT, _PORT)


def draw_line(connector: Connector, theme: Theme) -> Iterator[Primitive]:
    points = _shortened(connector)
    for end, head in ((0, connector.source_head), (-1, connector.target_head)):
        if head == "socket" and points[1:]:
            points[end] = towards(points[end], points[-2 if end else 1], _SOCKET - _BALL)
    points = _rounded(points) if connector.branch else points
    # From the target, so that the dashes of lines that share a trunk coincide.
    yield Path(points[::-1], None, _pen(connector, theme, connector.dashed))
    for label in connector.labels:
        usual = theme.text if label.italic else theme.quiet_text
        colour = theme.mark(connector.mark) if connector.mark else connector.styling.ink or usual
        lines = [Line(text, italic=label.italic) for text in label.shown]
        for item in lettering(lines, label.box, colour, size=connector.styling.font_size):
            yield from _with_upright_triangle(item) if label.pointer else (item,)


def _with_upright_triangle(text: Primitive) -> Iterator[Primitive]:
    """A slanted one points nowhere."""
    assert isinstance(text, Text)
    for part in filter(None, re.split("(^◀ | [▶▲▼]$)", text.text)):
        piece = text._replace(text=part.strip(), italic=part.strip() not in ("◀", "▶", "▲", "▼"))
        spaced = piece._replace(text=part).width
        yield piece._replace(x=text.x + (spaced - piece.width) * part.startswith(" "))
        text = text._replace(x=text.x + spaced)


def draw_heads(connector: Connector, theme: Theme) -> Iterator[Primitive]:
    """Drawn after all lines, so that none shows through a hollow head."""
    points, pen = _shortened(connector), _pen(connector, theme, dashed=False)
    if len(points) > 1:
        yield from _head(connector.source_head, points[0], points[1], pen)
        yield from _head(connector.target_head, points[-1], points[-2], pen)
    for text, box, _ in end_boxes(connector):
        yield Box(box, WHITE, pen)
        yield from lettering([Line(text)], box, theme.text)


def _pen(connector: Connector, theme: Theme, dashed: bool) -> Pen:
    if connector.mark:
        return Pen(theme.mark(connector.mark), MARKED_WIDTH, dashed)
    if connector.branch:
        return Pen(theme.tone(connector.branch).border, 1.5, dashed)
    return Pen(connector.styling.ink or theme.line, connector.styling.line_width, dashed)


def _distinct(points: Sequence[Point]) -> list[Point]:
    return [point for point, _ in groupby(points)]


def end_boxes(connector: Connector) -> Iterator[tuple[str, Rect, tuple[int, Point]]]:
    """Each with its text, and with the end of the line and where that leaves it."""
    points = _distinct(connector.points)
    for end, text in zip((0, -1), connector.end_boxes, strict=True):
        if text is not None and points[1:]:
            tip, behind, (w, h) = points[end], points[-2 if end else 1], end_box_size(text)
            depth = w if abs(behind.x - tip.x) > abs(behind.y - tip.y) else h
            # A port sits on the border, and a qualifier outside it.
            middle = depth / 2 if text else 0
            x, y = towards(tip, behind, middle)
            outer = towards(tip, behind, middle + depth / 2)
            yield text, Rect(x - w / 2, y - h / 2, w, h), (end, outer)


def _shortened(connector: Connector) -> list[Point]:
    points = _distinct(connector.points)
    for *_, (end, outer) in end_boxes(connector):
        points[end] = outer
    return _distinct(points)


def _rounded(points: list[Point]) -> list[Point]:
    path = points[:1]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        radius = min(_BRANCH_RADIUS, math.dist(before, corner) / 2, math.dist(corner, after) / 2)
        a, b = towards(corner, before, radius), towards(corner, after, radius)
        for t in (step / 8 for step in range(9)):
            weights = (1 - t) ** 2, 2 * t * (1 - t), t**2
            x, y = (
                sum(w * p[i] for w, p in zip(weights, (a, corner, b), strict=True)) for i in (0, 1)
            )
            path.append(Point(x, y))
    return _distinct([*path, points[-1]])


def _head(head: Head, tip: Point, behind: Point, pen: Pen) -> Iterator[Primitive]:
    length = math.dist(tip, behind)
    dx, dy = (behind.x - tip.x) / length, (behind.y - tip.y) / length

    def at(back: float, side: float = 0) -> Point:
        return Point(tip.x + dx * back - dy * side, tip.y + dy * back + dx * side)

    if head in _HEADS:
        corners = [at(back + _TIP_INSET * pen.width, side) for back, side in _HEADS[head]]
        fill = None if head == "open" else pen.colour if head.startswith("filled") else WHITE
        yield Path(corners, fill, pen)
    elif head in FEET:
        many = head.endswith("*")
        yield Path((at(0, -7), at(12), at(0, 7)) if many else (at(9, -6), at(9, 6)), None, pen)
        if head.startswith("0"):
            yield circle(at(17.5), 4.5, WHITE, pen)
        else:
            yield Path((at(14, -6), at(14, 6)), None, pen)
    elif head == "ball":
        yield circle(tip, _BALL, WHITE, pen)
    elif head == "socket":
        (x, y), angle = at(-_BALL), math.degrees(math.atan2(dy, dx))
        around = Rect(x - _SOCKET, y - _SOCKET, 2 * _SOCKET, 2 * _SOCKET)
        yield Path(arc(around, angle - 70, angle + 70), None, pen)

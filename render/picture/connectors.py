"""Lines, their heads and their labels."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from render.picture.lettering import lettering, plain
from render.picture.primitives import Path, Pen, Primitive
from render.picture.shapes import MARKED_WIDTH
from render.picture.theme import WHITE, Theme
from render.scene import Connector, Head, Point

# Each corner as its distance back from the tip, and to the side.
_HEADS: dict[Head, tuple[tuple[float, float], ...]] = {
    "none": (),
    "open": ((10, -4.5), (0, 0), (10, 4.5)),
    "triangle": ((12, -6.5), (0, 0), (12, 6.5)),
    "filled_triangle": ((10, -4), (0, 0), (10, 4)),
    "diamond": ((9, -5), (0, 0), (9, 5), (18, 0)),
    "filled_diamond": ((9, -5), (0, 0), (9, 5), (18, 0)),
}
# A mitred tip reaches past its corner by about this much.
_TIP_INSET = 1.2


def draw_line(connector: Connector, theme: Theme) -> Iterator[Primitive]:
    # From the target, so that the dashes of lines that share a trunk coincide.
    yield Path(_distinct(connector.points)[::-1], None, _pen(connector, theme, connector.dashed))
    for label in connector.labels:
        ink, size = connector.styling.ink or theme.quiet_text, connector.styling.font_size
        colour = theme.mark(connector.mark) if connector.mark else ink
        yield from lettering(plain(label.lines), label.box, colour, size=size)


def draw_heads(connector: Connector, theme: Theme) -> Iterator[Primitive]:
    """Drawn after all lines, so that none shows through a hollow head."""
    points, pen = _distinct(connector.points), _pen(connector, theme, dashed=False)
    if len(points) > 1:
        yield from _head(connector.source_head, points[0], points[1], pen)
        yield from _head(connector.target_head, points[-1], points[-2], pen)


def _pen(connector: Connector, theme: Theme, dashed: bool) -> Pen:
    if connector.mark:
        return Pen(theme.mark(connector.mark), MARKED_WIDTH, dashed)
    return Pen(connector.styling.ink or theme.line, connector.styling.line_width, dashed)


def _distinct(points: Sequence[Point]) -> list[Point]:
    return [point for point, _ in groupby(points)]


def _head(head: Head, tip: Point, behind: Point, pen: Pen) -> Iterator[Primitive]:
    length = math.dist(tip, behind)
    dx, dy = (behind.x - tip.x) / length, (behind.y - tip.y) / length
    inset = _TIP_INSET * pen.width
    corners = [
        Point(tip.x + dx * (back + inset) - dy * side, tip.y + dy * (back + inset) + dx * side)
        for back, side in _HEADS[head]
    ]
    if corners:
        fill = None if head == "open" else pen.colour if head.startswith("filled") else WHITE
        yield Path(corners, fill, pen)

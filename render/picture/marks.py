"""Badges on what was added, removed or changed, so that colour is not the only sign."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from diagram.core.base import Mark
from render.geometry import towards
from render.picture.lettering import lettering
from render.picture.primitives import Path, Pen, Picture, Primitive, Text, circle, line
from render.picture.theme import WHITE, Theme
from render.scene import Connector, Line, Point, Rect, Shape
from render.text import drawn_width

BADGE_RADIUS = 7
_LEGEND_HEIGHT = 30
_LEGEND_MARGIN = 20
_LEGEND_TEXT_SIZE = 12


def badge(mark: Mark, centre: Point, theme: Theme) -> Iterator[Primitive]:
    """A disc with a plus, a minus or a wave."""
    (x, y), pen = centre, Pen(WHITE, 1.5)
    yield circle(centre, BADGE_RADIUS, theme.mark(mark))
    if mark == "changed":
        wave = [Point(x + t / 2, y + 1.6 * math.sin(t * math.pi / 8)) for t in range(-8, 9)]
        yield Path(wave, None, pen)
    else:
        yield line(x - 4, y, x + 4, y, pen)
    if mark == "added":
        yield line(x, y - 4, x, y + 4, pen)


def badges(
    shapes: Sequence[Shape],
    connectors: Sequence[Connector],
    drawn: Sequence[Primitive],
    theme: Theme,
) -> Iterator[Primitive]:
    """Each takes the first of its spots that keeps clear of the text already drawn."""
    marked = [(shape.mark, _corners(shape)) for shape in shapes if shape.mark]
    marked += [(line.mark, _along(line)) for line in connectors if line.mark]
    inks = [item.ink for item in drawn if marked and isinstance(item, Text)]

    def clearance(spot: Point) -> float:
        x, y = spot
        gaps = (max(box.x - x, x - box.right, box.y - y, y - box.bottom) for box in inks)
        return min([*gaps, BADGE_RADIUS + 1])

    for mark, spots in marked:
        yield from badge(mark, max(spots, key=clearance), theme)


def with_legend(picture: Picture, words: Mapping[Mark, str], theme: Theme) -> Picture:
    """The picture with a row below it that explains the given marks."""
    if not words:
        return picture
    items = picture.primitives
    x, y = float(_LEGEND_MARGIN), picture.height + BADGE_RADIUS
    for mark, word in words.items():
        caption = Rect(x + 2 * BADGE_RADIUS + 5, y, 0, 0)
        items += badge(mark, Point(x + BADGE_RADIUS, y), theme)
        items += lettering([Line(word)], caption, theme.quiet_text, "left", _LEGEND_TEXT_SIZE)
        x = caption.x + drawn_width(word, size=_LEGEND_TEXT_SIZE) + _LEGEND_MARGIN
    return Picture.of(max(picture.width, x), picture.height + _LEGEND_HEIGHT, items)


def _corners(shape: Shape) -> list[Point]:
    box, (x, y) = shape.box, shape.box.centre
    if shape.kind == "actor":
        return [Point(x + side * 20, box.y + BADGE_RADIUS) for side in (-1, 1)]
    part = 0.37 if shape.kind == "usecase" else 0.5
    across, down = box.w * part + 1, box.h * part + 1
    return [Point(x + i * across, y + j * down) for j in (-1, 1) for i in (-1, 1)]


def _along(connector: Connector) -> list[Point]:
    """On the longest segment, from its middle outwards."""
    start, end = max(pairwise(connector.points), key=lambda segment: math.dist(*segment))
    parts = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1)
    return [towards(start, end, math.dist(start, end) * part) for part in parts]

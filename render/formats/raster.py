"""A picture as pixels: smooth curves and text, and level lines that sit on whole pixels."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeVar

import aggdraw
from PIL import Image, ImageColor, ImageDraw

from render.fonts.faces import Face
from render.fonts.glyphs import Mask, mask
from render.geometry import towards
from render.picture.icons import pixels
from render.picture.primitives import DASH, Box, Figure, Oval, Picture, Text, arc
from render.scene import Point, Rect

_BAND_PIXELS = 1 << 18
_SUBPIXELS = 4


class _Outline(NamedTuple):
    """A figure, or one dash of it, in pixels."""

    top: float
    bottom: float
    # x and y in turns.
    coordinates: list[float]
    closed: bool
    pen: Any
    brush: Any


class _Stamp(NamedTuple):
    """A line of text in pixels."""

    top: float
    bottom: float
    masks: list[tuple[int, int, Image.Image]]
    colour: tuple[int, ...]


_Item = TypeVar("_Item", _Outline, _Stamp)


def bands(picture: Picture, scale: float, width: int, height: int) -> Iterator[Image.Image]:
    """The picture as strips from top to bottom."""
    rows = max(_BAND_PIXELS // width, 32)
    outlines = _by_band((o for figure in picture.figures for o in _outlines(figure, scale)), rows)
    stamps = _by_band((_stamp(text, scale) for text in picture.texts), rows)
    icons = [
        (image.rect, pixels(image.content, round(image.rect.w * scale))) for image in picture.images
    ]
    for index, top in enumerate(range(0, height, rows)):
        size = (width, min(rows, height - top))
        canvas = aggdraw.Draw("RGB", size, picture.page)
        canvas.settransform((0, -top))
        for outline in outlines[index]:
            if outline.closed:
                canvas.polygon(outline.coordinates, outline.pen, outline.brush)
            else:
                canvas.line(outline.coordinates, outline.pen)
        band = Image.frombytes("RGB", size, canvas.tobytes())
        for rect, icon in icons:
            band.paste(icon, (round(rect.x * scale), round(rect.y * scale) - top), icon)
        draw = ImageDraw.Draw(band)
        for stamp in stamps[index]:
            for x, y, image in stamp.masks:
                draw.bitmap((x, y - top), image, stamp.colour)
        yield band


def _by_band(items: Iterable[_Item], rows: int) -> dict[int, list[_Item]]:
    touching = defaultdict(list)
    for item in items:
        for index in range(int(item.top // rows), int(item.bottom // rows) + 1):
            touching[index].append(item)
    return touching


def _outlines(figure: Figure, scale: float) -> Iterator[_Outline]:
    pen = figure.pen
    width = max(round(pen.width * scale), 1) if pen else 0
    # A line of odd width is sharp when it runs through the middle of pixels.
    offset = width % 2 / 2
    if isinstance(figure, Box):
        points = _box_points(figure, scale, offset)
    elif isinstance(figure, Oval):
        x, y, w, h = (value * scale for value in figure.rect)
        steps = 12 + int(5 * math.sqrt(max(w, h)))
        points = arc(Rect(x + offset, y + offset, w, h), 0, 360, steps)[:-1]
    else:
        points = _path_points(figure.points, scale, offset)
    closed = figure.fill is not None or isinstance(figure, Box | Oval)
    # Without a pen of no width, aggdraw swells a fill by half a pixel.
    stroke = aggdraw.Pen(pen.colour if pen else "white", width)
    brush = aggdraw.Brush(figure.fill) if figure.fill else None
    # A mitre may stand out this far.
    reach = 2 * width + 1
    parts = [(list(chain(*points)), closed, stroke)]
    if pen and pen.dashed and closed:
        dashes = _dashes_around(points, scale)
        parts = [
            (parts[0][0], True, aggdraw.Pen("white", 0)),
            *((d, False, stroke) for d in dashes),
        ]
    elif pen and pen.dashed:
        parts = [(dash, False, stroke) for dash in _dashes(points, scale)]
    for part, is_closed, its_pen in parts:
        heights = part[1::2]
        yield _Outline(min(heights) - reach, max(heights) + reach, part, is_closed, its_pen, brush)


def _box_points(box: Box, scale: float, offset: float) -> list[Point]:
    edges = (box.rect.x, box.rect.y, box.rect.right, box.rect.bottom)
    left, top, right, bottom = (round(edge * scale) + offset for edge in edges)
    radius = min(box.radius * scale, (right - left) / 2, (bottom - top) / 2)
    centres = (
        (right - radius, bottom - radius),
        (left + radius, bottom - radius),
        (left + radius, top + radius),
        (right - radius, top + radius),
    )
    corners = zip(centres, _corners(radius), strict=True)
    return [Point(x + dx, y + dy) for (x, y), corner in corners for dx, dy in corner]


def _corners(radius: float) -> list[list[Point]]:
    if not radius:
        return [[Point(0, 0)]] * 4
    around = Rect(-radius, -radius, 2 * radius, 2 * radius)
    steps = 2 + int(math.sqrt(radius))
    return [arc(around, angle, angle + 90, steps) for angle in (0, 90, 180, 270)]


def _path_points(points: Sequence[Point], scale: float, offset: float) -> list[Point]:
    xs, ys = [p.x * scale for p in points], [p.y * scale for p in points]
    for index, (start, end) in enumerate(pairwise([*points, points[0]])):
        for values, level in ((xs, start.x == end.x), (ys, start.y == end.y)):
            if level:
                for corner in (index, (index + 1) % len(points)):
                    values[corner] = round(values[corner])
    return [Point(x + offset, y + offset) for x, y in zip(xs, ys, strict=True)]


def _dashes(points: Sequence[Point], scale: float) -> Iterator[list[float]]:
    dash, gap = (max(round(length * scale), 2) for length in DASH)
    for start, end in pairwise(points):
        length = math.dist(start, end)
        (x, y), (next_x, next_y) = start, towards(start, end, 1)
        dx, dy = next_x - x, next_y - y
        for begin in range(0, math.ceil(length), dash + gap):
            # The last dash runs to the end, so that the line is seen to arrive.
            finish = length if begin + dash + gap >= length else begin + dash
            yield [x + dx * begin, y + dy * begin, x + dx * finish, y + dy * finish]


def _dashes_around(points: Sequence[Point], scale: float) -> Iterator[list[float]]:
    """The pattern runs on round the corners, since a curve's segments are shorter than a dash."""
    dash, gap = (max(round(length * scale), 2) for length in DASH)
    done = 0.0
    for start, end in pairwise([*points, points[0]]):
        length = math.dist(start, end)
        for begin in range(int(done - done % (dash + gap)), math.ceil(done + length), dash + gap):
            first, last = max(begin - done, 0), min(begin + dash - done, length)
            if first < last:
                yield [*towards(start, end, first), *towards(start, end, last)]
        done += length


@lru_cache(maxsize=32)
def _known_masks(face: Face, size: float) -> dict[int, Mask | None]:
    return {}


def _stamp(text: Text, scale: float) -> _Stamp:
    size, left, baseline = text.size * scale, text.x * scale, round(text.y * scale)
    placed = []
    for face, glyphs in text.shaped.runs:
        known = _known_masks(face, size)
        for glyph, x, y in glyphs:
            column, shift = divmod(round((left + x * size) * _SUBPIXELS), _SUBPIXELS)
            key = glyph * _SUBPIXELS + shift
            if key not in known:
                known[key] = mask(face, glyph, size, shift / _SUBPIXELS)
            if found := known[key]:
                row = baseline + round(y * size) + found.top
                placed.append((column + found.left, row, found.image))
    return _Stamp(baseline - 2 * size, baseline + size, placed, ImageColor.getrgb(text.colour))

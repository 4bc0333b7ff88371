"""A glyph as an outline, or as a smooth mask of pixels."""

from functools import lru_cache
from typing import NamedTuple

import uharfbuzz as hb
from fontTools.pens.basePen import BasePen
from PIL import Image

from render.fonts.faces import EM, Face, harfbuzz_font

# An SVG path command (M, L, C or Z) and its coordinates, in font units with y down.
Stroke = tuple[str, tuple[float, ...]]
_Point = tuple[float, float]


class Mask(NamedTuple):
    image: Image.Image
    # From the glyph's origin to the mask's top left corner.
    left: int
    top: int


def mask(face: Face, glyph: int, size: float, shift: float) -> Mask | None:
    """At `size` pixels an em, moved right by a part of a pixel. None for a blank glyph."""
    rasteriser = hb.RasterDraw()
    rasteriser.transform = (size / EM, 0, 0, -size / EM, shift, 0)
    rasteriser.draw_glyph(harfbuzz_font(face), glyph)
    raster = rasteriser.render()
    box = raster.extents
    if not box.width or not box.height:
        return None
    image = Image.frombytes("L", (box.width, box.height), raster.buffer, "raw", "L", box.stride)
    return Mask(image, box.x_origin, box.y_origin)


def advance(face: Face, glyph: int) -> float:
    """In ems."""
    return float(harfbuzz_font(face).get_glyph_h_advance(glyph)) / EM


@lru_cache(maxsize=1 << 12)
def outline(face: Face, glyph: int) -> list[Stroke]:
    pen = _OutlinePen()
    harfbuzz_font(face).draw_glyph_with_pen(glyph, pen)
    return pen.strokes


class _OutlinePen(BasePen):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.strokes: list[Stroke] = []

    def _add(self, command: str, *points: _Point) -> None:
        self.strokes.append((command, tuple(value for x, y in points for value in (x, -y))))

    def _moveTo(self, point: _Point) -> None:
        self._add("M", point)

    def _lineTo(self, point: _Point) -> None:
        self._add("L", point)

    def _curveToOne(self, first: _Point, second: _Point, end: _Point) -> None:
        self._add("C", first, second, end)

    def _closePath(self) -> None:
        self._add("Z")

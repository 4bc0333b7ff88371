"""The dark and the strict look, as changes to any finished picture."""

import colorsys
from dataclasses import replace
from functools import lru_cache

from render.picture.primitives import Box, Figure, Picture

DARK_PAGE = "#14181f"
# Rounder corners than these are notation, as on a state.
_ORNAMENTAL_RADIUS = 6
# The lightness that white gets, and black.
_DARKEST, _LIGHTEST = 0.11, 0.98
_PALEST_TINT = 0.03


def squared(picture: Picture) -> Picture:
    figures = (
        f._replace(radius=0) if isinstance(f, Box) and f.radius <= _ORNAMENTAL_RADIUS else f
        for f in picture.figures
    )
    return replace(picture, figures=tuple(figures))


def darkened(picture: Picture) -> Picture:
    return replace(
        picture,
        figures=tuple(map(_darkened, picture.figures)),
        texts=tuple(text._replace(colour=on_dark(text.colour)) for text in picture.texts),
        emblems=tuple(e._replace(colour=on_dark(e.colour)) for e in picture.emblems),
        page=DARK_PAGE,
    )


def _darkened(figure: Figure) -> Figure:
    pen = figure.pen and figure.pen._replace(colour=on_dark(figure.pen.colour))
    return figure._replace(fill=figure.fill and on_dark(figure.fill), pen=pen)


@lru_cache(maxsize=256)
def on_dark(colour: str) -> str:
    """The same hue with the opposite lightness, so that contrasts stay."""
    if colour == "#ffffff":
        return DARK_PAGE
    hue, lightness, saturation = colorsys.rgb_to_hls(*(c / 255 for c in bytes.fromhex(colour[1:])))
    opposite = _DARKEST + (_LIGHTEST - _DARKEST) * (1 - lightness) ** 0.85
    # A pale tint has nearly full saturation, which would glare as a dark area.
    calmer = saturation * (0.45 if opposite < 0.4 else 0.9)
    # Nearly white is nearly grey, whatever its saturation says.
    calmer *= min((1 - lightness) / _PALEST_TINT, 1)
    return "#" + bytes(round(255 * c) for c in colorsys.hls_to_rgb(hue, opposite, calmer)).hex()

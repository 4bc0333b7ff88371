"""Between the palette and the colours of diagram source."""

import colorsys

from PIL import ImageColor

from diagram.core.base import Colour
from render.picture.theme import PALETTE

HEX = {colour: tone.fill.upper() for colour, tone in PALETTE.items()}
# The hue, in degrees, at which each colour ends.
_HUES: tuple[tuple[int, Colour], ...] = (
    (15, "red"),
    (42, "orange"),
    (70, "yellow"),
    (160, "green"),
    (190, "teal"),
    (250, "blue"),
    (315, "purple"),
    (361, "red"),
)


def nearest_colour(spelling: str) -> Colour | None:
    """For a CSS name or hex code, with or without `#`. None for white and for anything else."""
    name = spelling.strip().lstrip("#").lower()
    try:
        red, green, blue = ImageColor.getrgb(name if name in ImageColor.colormap else f"#{name}")[
            :3
        ]
    except ValueError:
        return None
    hue, saturation, value = colorsys.rgb_to_hsv(red / 255, green / 255, blue / 255)
    if saturation < 0.04:
        return None if value > 0.98 else "grey"
    return next(colour for end, colour in _HUES if hue * 360 < end)

"""The few things that a picture is made of. Units are pixels at scale 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from render.fonts.shaping import Shaped, shape
from render.scene import FONT_SIZE, Icon, Point, Rect

# The length of a dash and of the gap after it.
DASH = (6, 4)


class Pen(NamedTuple):
    colour: str
    width: float = 1
    dashed: bool = False


class Box(NamedTuple):
    rect: Rect
    fill: str | None
    pen: Pen | None = None
    radius: float = 0


class Oval(NamedTuple):
    rect: Rect
    fill: str | None
    pen: Pen | None = None


class Path(NamedTuple):
    """Straight segments. With a fill, the path is closed."""

    points: Sequence[Point]
    fill: str | None
    pen: Pen | None = None


class Text(NamedTuple):
    """One line, from its left end on the baseline."""

    x: float
    y: float
    text: str
    colour: str
    bold: bool = False
    italic: bool = False
    size: float = FONT_SIZE

    @property
    def shaped(self) -> Shaped:
        return shape(self.text, self.bold, self.italic)

    @property
    def width(self) -> float:
        return self.shaped.width * self.size

    @property
    def ink(self) -> Rect:
        """From the top of the capitals to the bottom of the descenders."""
        return Rect(self.x, self.y - 0.78 * self.size, self.width, self.size)


class Emblem(NamedTuple):
    """A square for an icon, which `icons.py` finds."""

    rect: Rect
    icon: Icon
    colour: str


class Image(NamedTuple):
    rect: Rect
    type: Literal["svg+xml", "png"]
    content: bytes


Figure = Box | Oval | Path
Primitive = Figure | Text | Emblem


@dataclass(frozen=True)
class Picture:
    """Figures are listed back to front, and all text lies in front of them."""

    width: int
    height: int
    figures: tuple[Figure, ...]
    texts: tuple[Text, ...]
    emblems: tuple[Emblem, ...] = ()
    # What was found for the emblems.
    images: tuple[Image, ...] = ()
    page: str = "#ffffff"

    @property
    def primitives(self) -> list[Primitive]:
        return [*self.figures, *self.texts, *self.emblems]

    @classmethod
    def of(cls, width: float, height: float, primitives: Sequence[Primitive]) -> "Picture":
        return cls(
            math.ceil(width),
            math.ceil(height),
            tuple(item for item in primitives if isinstance(item, Box | Oval | Path)),
            tuple(item for item in primitives if isinstance(item, Text) and item.text),
            tuple(item for item in primitives if isinstance(item, Emblem)),
        )

    def missing_characters(self) -> list[str]:
        return sorted({char for text in self.texts for char in text.shaped.missing})


def line(x1: float, y1: float, x2: float, y2: float, pen: Pen) -> Path:
    return Path((Point(x1, y1), Point(x2, y2)), None, pen)


def polygon(fill: str, pen: Pen | None, *corners: tuple[float, float]) -> Path:
    return Path([Point(*corner) for corner in corners], fill, pen)


def circle(centre: Point, radius: float, fill: str | None, pen: Pen | None = None) -> Oval:
    return Oval(Rect(centre.x - radius, centre.y - radius, 2 * radius, 2 * radius), fill, pen)


def arc(rect: Rect, start: float, end: float, steps: int = 16) -> list[Point]:
    """Points on the oval in `rect`, between two angles in degrees, clockwise from the right."""
    x, y = rect.centre
    angles = (math.radians(start + (end - start) * step / steps) for step in range(steps + 1))
    return [Point(x + rect.w / 2 * math.cos(a), y + rect.h / 2 * math.sin(a)) for a in angles]

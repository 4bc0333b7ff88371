"""Lines of text set in a box."""

import math
from collections.abc import Iterator, Sequence
from typing import Literal

from render.picture.primitives import Pen, Primitive, Text, line
from render.scene import FONT_SIZE, LINE_HEIGHT, Line, Rect
from render.text import one_line

Alignment = Literal["left", "center", "right"]
# From the middle of a line down to its baseline, in ems: half the height of a capital.
_BASELINE_DROP = 0.36
_SMALLEST = 7
_SHORTEST = 12


def lettering(
    lines: Sequence[Line],
    box: Rect,
    colour: str,
    align: Alignment = "center",
    size: float = FONT_SIZE,
    fit: bool = False,
    quiet: str | None = None,
) -> Iterator[Primitive]:
    """The lines, centred between the box's top and bottom. `fit` shrinks those too wide."""
    step = line_step(size)
    middle = box.centre.y - (len(lines) - 1) * step / 2
    for row, content in enumerate(lines):
        y = middle + row * step + _BASELINE_DROP * size
        text = Text(box.x, y, one_line(content.text), colour, content.bold, content.italic, size)
        if content.quiet:
            text = text._replace(colour=quiet or colour, size=size - 1)
        if fit and text.width > max(box.w, 0):
            text = _fitted(text, box.w)
        if align != "left":
            text = text._replace(x=box.x + (box.w - text.width) * (1 if align == "right" else 0.5))
        yield text
        if content.underline:
            yield line(text.x, y + 2, text.x + text.width, y + 2, Pen(colour, 0.7))


def line_step(size: float) -> float:
    return LINE_HEIGHT * size / FONT_SIZE


def _fitted(text: Text, width: float) -> Text:
    """Smaller, and where that would be unreadable, cut short."""
    wanted = text.size * width / text.width
    text = text._replace(size=max(math.floor(2 * wanted) / 2, min(text.size, _SMALLEST)))
    while text.width > width and len(text.text) > _SHORTEST:
        length = min(int(len(text.text) * width / text.width), len(text.text) - 1)
        text = text._replace(text=text.text[: max(length, _SHORTEST) - 1] + "…")
    return text


def plain(lines: Sequence[str], bold: bool = False) -> tuple[Line, ...]:
    return tuple(Line(text, bold) for text in lines)


def padded(box: Rect, padding: float = 8) -> Rect:
    return Rect(box.x + padding, box.y, box.w - 2 * padding, box.h)

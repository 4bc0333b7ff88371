"""Lines of text set in a box."""

from collections.abc import Iterator, Sequence
from typing import Literal

from render.picture.primitives import Pen, Primitive, Text, line
from render.scene import FONT_SIZE, LINE_HEIGHT, Line, Rect
from render.text import one_line

Alignment = Literal["left", "center"]
# From the middle of a line down to its baseline, in ems: half the height of a capital.
_BASELINE_DROP = 0.36


def lettering(
    lines: Sequence[Line],
    box: Rect,
    colour: str,
    align: Alignment = "center",
    size: float = FONT_SIZE,
) -> Iterator[Primitive]:
    """The lines, centred between the box's top and bottom."""
    middle = box.centre.y - (len(lines) - 1) * LINE_HEIGHT / 2
    for row, content in enumerate(lines):
        y = middle + row * LINE_HEIGHT + _BASELINE_DROP * size
        text = Text(box.x, y, one_line(content.text), colour, content.bold, content.italic, size)
        if align == "center":
            text = text._replace(x=box.centre.x - text.width / 2)
        yield text
        if content.underline:
            yield line(text.x, y + 2, text.x + text.width, y + 2, Pen(colour, 0.7))


def plain(lines: Sequence[str], bold: bool = False) -> tuple[Line, ...]:
    return tuple(Line(text, bold) for text in lines)


def padded(box: Rect, padding: float = 8) -> Rect:
    return Rect(box.x + padding, box.y, box.w - 2 * padding, box.h)

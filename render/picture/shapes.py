"""What each kind of shape looks like."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from render.picture.lettering import Alignment, lettering, line_step, padded
from render.picture.primitives import Box, Oval, Path, Pen, Primitive, circle, line, polygon
from render.picture.theme import WHITE, Theme, Tone
from render.scene import FONT_SIZE, Line, Point, Rect, Shape, ShapeKind, Styling
from render.text import drawn_width, text_width

ACTOR_HEIGHT = 70
BAR_THICKNESS = 6
MARKED_WIDTH = 2
TITLE_SIZE = 17
CLASS_RADIUS = 4
_STATE_RADIUS = 12
_NOTE_FOLD = 10


class Look(NamedTuple):
    tone: Tone
    pen: Pen
    text: str
    # The solid colour of dots and bars.
    ink: str
    quiet: str


def look_of(shape: Shape, theme: Theme) -> Look:
    tone = theme.tone_of(shape)
    if shape.mark:
        colour = theme.mark(shape.mark)
        return Look(tone, Pen(colour, MARKED_WIDTH), theme.text, colour, theme.quiet_text)
    own = shape.styling or Styling()
    text = own.ink or (WHITE if own.fill and _is_dark(own.fill) else theme.text)
    ink = own.ink or (tone.border if shape.fill else theme.line)
    return Look(tone, Pen(tone.border, own.line_width, own.dashed), text, ink, theme.quiet_text)


def _is_dark(colour: str) -> bool:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue < 90


def draw_shape(shape: Shape, theme: Theme) -> Iterator[Primitive]:
    """In the usual figure of its kind."""
    return _PAINTERS[shape.kind](shape, look_of(shape, theme))


def font_size_of(shape: Shape) -> float:
    return shape.styling.font_size if shape.styling else FONT_SIZE


def height_of(shape: Shape, lines: Sequence[Line]) -> float:
    return len(lines) * line_step(font_size_of(shape))


def written(
    shape: Shape, lines: Sequence[Line], box: Rect, look: Look, align: Alignment = "center"
) -> Iterator[Primitive]:
    if not shape.styling:
        return lettering(lines, box, look.text, align, quiet=look.quiet)
    # Text may use the padding before it has to shrink.
    spare = min(shape.box.right - box.right - 2, 6)
    box = box._replace(w=box.w + spare) if align == "left" else padded(box, -spare)
    return lettering(lines, box, look.text, align, shape.styling.font_size, fit=True)


def aligned(shape: Shape, box: Rect, look: Look, usual: Alignment) -> Iterator[Primitive]:
    """All its lines, where its styling wants them in the box."""
    lines, own = all_lines(shape), shape.styling or Styling()
    height = min(height_of(shape, lines) + 10, box.h)
    if own.valign in ("top", "bottom"):
        box = box._replace(y=box.y if own.valign == "top" else box.bottom - height, h=height)
    return written(shape, lines, padded(box), look, own.align or usual)


def all_lines(shape: Shape) -> list[Line]:
    return [text for compartment in shape.compartments for text in compartment]


def name_alignment(shape: Shape) -> Alignment:
    return "left" if shape.left_aligned or shape.kind in ("composite", "note") else "center"


def compartment_boxes(shape: Shape) -> list[Rect]:
    """Spare height is shared out as padding; what is left goes to the last compartment."""
    box = shape.box
    heights = [height_of(shape, lines) + 5 for lines in shape.compartments]
    padding = min(5, (box.h - sum(heights)) / max(len(heights), 1))
    boxes, y = [], box.y
    for height in heights:
        boxes.append(Rect(box.x, y, box.w, height + padding))
        y += height + padding
    return boxes


def package_tab(shape: Shape) -> Rect:
    lines, scale = next(iter(shape.compartments), ()), font_size_of(shape) / FONT_SIZE
    width = max((text_width(text.text, text.bold) for text in lines), default=20) * scale + 20
    height = 10 + height_of(shape, lines) if len(lines) > 1 else 20 * scale
    return Rect(shape.box.x, shape.box.y, min(width, shape.box.w), height)


def stick_figure(box: Rect, fill: str, pen: Pen) -> Iterator[Primitive]:
    """As high as the box, at its centre."""
    x, unit = box.centre.x, box.h / 70

    def at(across: float, down: float) -> Point:
        return Point(x + across * unit, box.y + down * unit)

    yield Path((at(0, 18), at(0, 46)), None, pen)
    yield Path((at(-19, 27), at(19, 27)), None, pen)
    yield Path((at(-17, 68), at(0, 46), at(17, 68)), None, pen)
    yield circle(at(0, 10.5), 9.5 * unit, fill, pen)


def compartments(shape: Shape, look: Look, radius: float) -> Iterator[Primitive]:
    box = shape.box
    head, *others = compartment_boxes(shape)
    yield Box(box, look.tone.pale, None, radius)
    yield Box(head, look.tone.fill, None, radius)
    yield Box(Rect(head.x, head.centre.y, head.w, head.h / 2), look.tone.fill)
    align = (shape.styling and shape.styling.align) or name_alignment(shape)
    yield from written(shape, shape.compartments[0], padded(head), look, align)
    rule = Pen(look.tone.border, 0.6)
    yield line(box.x, head.bottom, box.right, head.bottom, rule)
    for lines, area in zip(shape.compartments[1:], others, strict=True):
        if area is not others[0]:
            yield line(box.x, area.y, box.right, area.y, rule)
        yield from written(shape, lines, padded(area), look, "left")
    yield Box(box, None, look.pen, radius)


def _panel(shape: Shape, look: Look, radius: float) -> Iterator[Primitive]:
    if len(shape.compartments) > 1:
        yield from compartments(shape, look, radius)
    else:
        yield Box(shape.box, look.tone.fill, look.pen, radius)
        yield from _text(shape, look)


def _class(shape: Shape, look: Look) -> Iterator[Primitive]:
    return _panel(shape, look, CLASS_RADIUS)


def _rounded(shape: Shape, look: Look) -> Iterator[Primitive]:
    return _panel(shape, look, _STATE_RADIUS)


def _composite(shape: Shape, look: Look) -> Iterator[Primitive]:
    return (compartments if shape.compartments else _panel)(shape, look, _STATE_RADIUS)


def _package(shape: Shape, look: Look) -> Iterator[Primitive]:
    box, tab = shape.box, package_tab(shape)
    yield Box(tab, look.tone.fill, look.pen)
    yield Box(Rect(box.x, tab.bottom, box.w, box.h - tab.h), look.tone.pale, look.pen)
    yield from tab_and_body(shape, tab, look)


def tab_and_body(shape: Shape, tab: Rect, look: Look) -> Iterator[Primitive]:
    box, y = shape.box, tab.bottom
    for index, lines in enumerate(shape.compartments):
        if not index:
            yield from written(shape, lines, tab._replace(x=tab.x + 6, w=tab.w - 12), look)
            continue
        if index > 1:
            yield line(box.x, y, box.right, y, look.pen._replace(dashed=True))
        area = Rect(box.x, y, box.w, height_of(shape, lines) + 5)
        yield from written(shape, lines, padded(area), look, "left")
        y = area.bottom


def _boundary(shape: Shape, look: Look) -> Iterator[Primitive]:
    yield Box(shape.box, look.tone.pale, look.pen)
    name = shape.box._replace(h=height_of(shape, all_lines(shape)) + 10)
    yield from aligned(shape, shape.box if shape.styling else name, look, name_alignment(shape))


def _note(shape: Shape, look: Look) -> Iterator[Primitive]:
    box = shape.box
    fold = Point(box.right - _NOTE_FOLD, box.y + _NOTE_FOLD)
    top, side = Point(fold.x, box.y), Point(box.right, fold.y)
    corners = (box.x, box.y), top, side, (box.right, box.bottom), (box.x, box.bottom)
    yield polygon(look.tone.fill, look.pen, *corners)
    yield Path((top, fold, side), None, look.pen._replace(width=0.6))
    yield from aligned(shape, box, look, "left")


def _text(shape: Shape, look: Look) -> Iterator[Primitive]:
    return aligned(shape, shape.box, look, "center")


def _bare_text(shape: Shape, look: Look) -> Iterator[Primitive]:
    """A bold line is the title, and grows into the room that its box has."""
    lines, size = all_lines(shape), float(FONT_SIZE)
    if shape.styling:
        return _text(shape, look)
    if shape.left_aligned:
        return written(shape, lines, padded(shape.box, 4), look, "left")
    if len(lines) == 1 and lines[0].bold:
        room = shape.box.w / (drawn_width(lines[0].text, bold=True) or 1)
        size = max(size, min(TITLE_SIZE, math.floor(size * room)))
    return lettering(lines, shape.box, look.text, size=size)


def _actor(shape: Shape, look: Look) -> Iterator[Primitive]:
    box, lines = shape.box, all_lines(shape)
    pen = Pen(look.ink, max(look.pen.width, 1.5))
    yield from stick_figure(box._replace(h=ACTOR_HEIGHT), look.tone.fill, pen)
    name = Rect(box.x, box.y + ACTOR_HEIGHT, box.w, height_of(shape, lines) + 8)
    yield from lettering(lines, name, look.text, size=font_size_of(shape))


def _usecase(shape: Shape, look: Look) -> Iterator[Primitive]:
    box = shape.box
    yield Oval(box, look.tone.fill, look.pen)
    if len(shape.compartments) != 2:
        yield from _text(shape, look)
        return
    # Its extension points stand below a rule.
    upper, lower = (height_of(shape, lines) + 4 for lines in shape.compartments)
    y = box.centre.y + (upper - lower) / 2
    half = box.w / 2 * math.sqrt(max(1 - ((upper - lower) / box.h) ** 2, 0))
    yield line(box.centre.x - half, y, box.centre.x + half, y, Pen(look.tone.border, 0.6))
    yield from written(shape, shape.compartments[0], box._replace(y=y - upper, h=upper), look)
    yield from written(shape, shape.compartments[1], box._replace(y=y, h=lower), look)


def _diamond(shape: Shape, look: Look) -> Iterator[Primitive]:
    box, (x, y) = shape.box, shape.box.centre
    yield polygon(look.tone.fill, look.pen, (x, box.y), (box.right, y), (x, box.bottom), (box.x, y))
    yield from _text(shape, look)


def bar_box(box: Rect) -> Rect:
    x, y = box.centre
    if box.w >= box.h:
        return Rect(box.x, y - BAR_THICKNESS / 2, box.w, BAR_THICKNESS)
    return Rect(x - BAR_THICKNESS / 2, box.y, BAR_THICKNESS, box.h)


def _bar(shape: Shape, look: Look) -> Iterator[Primitive]:
    yield Box(bar_box(shape.box), look.ink, None, 2)


def _initial(shape: Shape, look: Look) -> Iterator[Primitive]:
    yield Oval(shape.box, look.ink)


def _final(shape: Shape, look: Look) -> Iterator[Primitive]:
    yield Oval(shape.box, WHITE, Pen(look.ink, 1.5))
    yield circle(shape.box.centre, shape.box.w * 0.3, look.ink)


def _flow_final(shape: Shape, look: Look) -> Iterator[Primitive]:
    pen = Pen(look.ink, 1.5)
    yield Oval(shape.box, WHITE, pen)
    yield from cross(shape.box.centre, shape.box.w * 0.35, pen)


def cross(centre: Point, reach: float, pen: Pen) -> Iterator[Primitive]:
    x, y = centre
    yield line(x - reach, y - reach, x + reach, y + reach, pen)
    yield line(x - reach, y + reach, x + reach, y - reach, pen)


def _history(shape: Shape, look: Look) -> Iterator[Primitive]:
    yield Oval(shape.box, look.tone.fill, look.pen)
    letter = Line("H" if shape.kind == "history" else "H*", bold=True)
    yield from lettering([letter], shape.box, look.text, size=min(14, shape.box.w / 2))


_PAINTERS: dict[ShapeKind, Callable[[Shape, Look], Iterator[Primitive]]] = {
    "class": _class,
    "package": _package,
    "note": _note,
    "text": _bare_text,
    "actor": _actor,
    "usecase": _usecase,
    "boundary": _boundary,
    "rounded": _rounded,
    "composite": _composite,
    "diamond": _diamond,
    "bar": _bar,
    "initial": _initial,
    "final": _final,
    "flow_final": _flow_final,
    "history": _history,
    "deep_history": _history,
    "ball": _usecase,
}

"""Shapes with a figure or an icon of their own: components, nodes, tables, the bars of a plan."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from render.picture.lettering import lettering, padded
from render.picture.primitives import (
    Box,
    Emblem,
    Oval,
    Path,
    Pen,
    Primitive,
    arc,
    circle,
    line,
    polygon,
)
from render.picture.shapes import (
    CLASS_RADIUS,
    Look,
    aligned,
    all_lines,
    compartment_boxes,
    compartments,
    cross,
    draw_shape,
    font_size_of,
    height_of,
    look_of,
    package_tab,
    tab_and_body,
    written,
)
from render.picture.theme import WHITE, Theme
from render.scene import DEPTH, ICON_SIZE, Figure, Line, Point, Rect, Shape
from render.text import drawn_width

COLUMN_GAP = 12
HEADING_ICON = 20


def draw_figure(shape: Shape, theme: Theme) -> Iterator[Primitive]:
    if not (shape.figure or shape.icon):
        return draw_shape(shape, theme)
    return _FIGURES[shape.figure](shape, look_of(shape, theme))


def column_widths(lines: tuple[Line, ...]) -> list[float]:
    """Of a table, each with the gap after it."""
    columns = zip(*(row.cells for row in lines if row.cells), strict=True)
    widths = (max(drawn_width(cell, bold=True) for cell in column) for column in columns)
    return [width and width + COLUMN_GAP for width in widths]


def _fill(shape: Shape, look: Look) -> str:
    return look.tone.pale if shape.kind == "boundary" else look.tone.fill


def _contents(shape: Shape, box: Rect, look: Look) -> Iterator[Primitive]:
    """A container has its icon before its name, and all others above it."""
    lines = all_lines(shape)
    height = height_of(shape, lines)
    if shape.styling:
        yield from aligned(shape, box, look, "center")
    elif shape.kind == "boundary":
        indent = (HEADING_ICON + 6) * bool(shape.icon)
        if shape.icon:
            square = Rect(box.x + 8, box.y + 5, HEADING_ICON, HEADING_ICON)
            yield Emblem(square, shape.icon, look.tone.border)
        name = Rect(box.x + 8 + indent, box.y + 2, box.w, height + 10)
        yield from written(shape, lines, name, look, "left")
    else:
        above = (ICON_SIZE + 4) * bool(shape.icon)
        top = box.centre.y - (above + height) / 2
        if shape.icon:
            square = Rect(box.centre.x - ICON_SIZE / 2, top, ICON_SIZE, ICON_SIZE)
            yield Emblem(square, shape.icon, look.tone.border)
        yield from written(shape, lines, Rect(box.x, top + above, box.w, height), look)


def _card(shape: Shape, look: Look) -> Iterator[Primitive]:
    pen = look.pen._replace(dashed=look.pen.dashed or shape.figure == "dashed")
    yield Box(shape.box, _fill(shape, look), pen, CLASS_RADIUS + 2)
    yield from _contents(shape, shape.box, look)


def _component(shape: Shape, look: Look) -> Iterator[Primitive]:
    box, pen = shape.box, Pen(look.tone.border)
    yield Box(box, _fill(shape, look), look.pen, CLASS_RADIUS)
    yield Box(Rect(box.right - 19, box.y + 6, 13, 15), WHITE, pen)
    for down in (9, 15):
        yield Box(Rect(box.right - 23, box.y + down, 8, 3), WHITE, pen)
    yield from _contents(shape, box, look)


def _artifact(shape: Shape, look: Look) -> Iterator[Primitive]:
    box, pen = shape.box, Pen(look.tone.border)
    left, top, right, bottom = box.right - 18, box.y + 6, box.right - 6, box.y + 21
    fold = Point(right - 5, top), Point(right - 5, top + 5), Point(right, top + 5)
    yield Box(box, _fill(shape, look), look.pen, CLASS_RADIUS)
    yield polygon(WHITE, pen, (left, top), fold[0], fold[2], (right, bottom), (left, bottom))
    yield Path(fold, None, pen)
    yield from _contents(shape, box, look)


def _cube(shape: Shape, look: Look) -> Iterator[Primitive]:
    box = shape.box
    front = Rect(box.x, box.y + DEPTH, box.w - DEPTH, box.h - DEPTH)
    back = (box.x + DEPTH, box.y), (box.right, box.y), (box.right, box.bottom - DEPTH)
    corner = (front.right, front.y)
    yield polygon(look.tone.fill, look.pen, front[:2], *back, (front.right, box.bottom), corner)
    yield line(*corner, box.right, box.y, look.pen)
    yield Box(front, look.tone.pale, look.pen)
    yield from _contents(shape, front, look)


def _cylinder(shape: Shape, look: Look) -> Iterator[Primitive]:
    box = shape.box
    lid = box._replace(h=1.4 * DEPTH)
    base = lid._replace(y=box.bottom - lid.h)
    yield Path([*arc(base, 0, 180, 32), *arc(lid, 180, 360, 32)], _fill(shape, look), look.pen)
    yield Oval(lid, look.tone.pale, look.pen)
    yield from _contents(shape, Rect(box.x, lid.bottom, box.w, box.h - lid.h - 4), look)


def _table(shape: Shape, look: Look) -> Iterator[Primitive]:
    """Keys, names and types, each in a column."""
    heading, rows = shape.compartments
    blank = tuple(Line("") for _ in rows)
    yield from compartments(replace(shape, compartments=(heading, blank)), look, CLASS_RADIUS)
    area = padded(compartment_boxes(shape)[1])
    for column, width in enumerate(column_widths(rows)):
        is_name = column == 1
        cells = [
            Line(
                row.cells[column],
                not column,
                underline=row.underline and is_name,
                quiet=not is_name,
            )
            for row in rows
        ]
        yield from written(shape, cells, area, look, "left")
        area = area._replace(x=area.x + width)


def _task(shape: Shape, look: Look) -> Iterator[Primitive]:
    box = shape.box
    yield Box(box, look.tone.fill, None, 3)
    if shape.progress:
        yield Box(Rect(box.x, box.bottom - 6, box.w * shape.progress, 6), look.tone.border, None, 2)
    yield Box(box, None, look.pen, 3)


def _summary(shape: Shape, look: Look) -> Iterator[Primitive]:
    box = shape.box
    tip, y = min(6, box.w / 2), box.y + 6
    inner = (box.right - tip, y), (box.x + tip, y)
    outline = box[:2], (box.right, box.y), (box.right, box.bottom), *inner, (box.x, box.bottom)
    yield polygon(look.ink, None, *outline)


def _frame(shape: Shape, look: Look) -> Iterator[Primitive]:
    box, tab = shape.box, package_tab(shape)
    yield Box(box, shape.styling.fill if shape.styling else None, look.pen)
    cut = (tab.right, tab.bottom - 7), (tab.right - 7, tab.bottom)
    yield polygon(look.tone.fill, look.pen, tab[:2], (tab.right, tab.y), *cut, (tab.x, tab.bottom))
    yield from tab_and_body(shape, tab, look)


def _lollipop(shape: Shape, look: Look) -> Iterator[Primitive]:
    box, lines = shape.box, all_lines(shape)
    yield circle(Point(box.centre.x, box.y + 20), 10, look.tone.fill, look.pen)
    name = Rect(box.x, box.y + 30, box.w, height_of(shape, lines) + 8)
    yield from lettering(lines, name, look.text, size=font_size_of(shape))


def _cross(shape: Shape, look: Look) -> Iterator[Primitive]:
    return cross(shape.box.centre, min(shape.box[2:]) / 2, Pen(look.ink, 2))


_FIGURES: dict[Figure | None, Callable[[Shape, Look], Iterator[Primitive]]] = {
    None: _card,
    "dashed": _card,
    "component": _component,
    "artifact": _artifact,
    "cube": _cube,
    "cylinder": _cylinder,
    "table": _table,
    "task": _task,
    "summary": _summary,
    "frame": _frame,
    "lollipop": _lollipop,
    "cross": _cross,
    "gap": lambda shape, look: iter(()),
}

"""The picture of a sequence diagram."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from diagram.core.base import Mark
from diagram.types.sequence.model import ParticipantKind
from render.picture.connectors import draw_heads, draw_line
from render.picture.lettering import lettering, padded, plain
from render.picture.marks import badge, badges
from render.picture.primitives import (
    Box,
    Oval,
    Path,
    Pen,
    Picture,
    Primitive,
    arc,
    circle,
    line,
    polygon,
)
from render.picture.shapes import MARKED_WIDTH, cross, draw_shape, stick_figure
from render.picture.theme import Theme
from render.scene import LINE_HEIGHT, Point, Rect
from render.sequence_scene import (
    CROSS_REACH,
    DOT_RADIUS,
    SYMBOL_SIZE,
    Arrow,
    Caption,
    Frame,
    Lifeline,
    Rule,
    SequenceScene,
)

_SYMBOL_RADIUS = 16
_TAB_CUT = 7


def draw_sequence(scene: SequenceScene, marks: Mapping[str, Mark]) -> Picture:
    painter = _Painter(Theme(scene.timeline.monochrome), marks)
    return Picture.of(scene.width, scene.height, list(painter.scene(scene)))


def dot_centres(arrow: Arrow) -> Iterator[Point]:
    """Of the dot at the open end of a found or lost message."""
    connector = arrow.connector
    first, last = connector.points[0], connector.points[-1]
    for id_, end, other in ((connector.source, first, last), (connector.target, last, first)):
        if not id_:
            yield Point(end.x + math.copysign(DOT_RADIUS, end.x - other.x), end.y)


class _Painter:
    def __init__(self, theme: Theme, marks: Mapping[str, Mark]) -> None:
        self._theme = theme
        self._marks = marks

    def scene(self, scene: SequenceScene) -> Iterator[Primitive]:
        for box in scene.boxes:
            # With no border, which labels would have to keep clear of.
            yield Box(box.box, self._theme.shade, None, 6)
            name = box.box._replace(h=LINE_HEIGHT * len(box.compartments[0]) + 10)
            yield from lettering(box.compartments[0], name, self._theme.quiet_text)
        for lifeline in scene.lifelines:
            yield from self._lifeline(lifeline)
        for frame in scene.frames:
            yield from self._frame(frame)
        for rule in scene.rules:
            yield from self._rule(rule)
        shapes = [replace(shape, mark=self._marks.get(shape.id)) for shape in scene.shapes]
        for shape in shapes:
            yield from draw_shape(shape, self._theme)
        for arrow in scene.arrows:
            yield from self._arrow(arrow)
        yield from badges(shapes, (), (), self._theme)

    def _pen(self, id_: str, colour: str) -> Pen:
        mark = self._marks.get(id_)
        return Pen(self._theme.mark(mark), MARKED_WIDTH) if mark else Pen(colour)

    def _badge(self, id_: str, x: float, y: float) -> Iterator[Primitive]:
        if mark := self._marks.get(id_):
            yield from badge(mark, Point(x, y), self._theme)

    def _lifeline(self, lifeline: Lifeline) -> Iterator[Primitive]:
        theme, head = self._theme, lifeline.head.box
        tone, x = theme.tone(lifeline.fill), head.centre.x
        yield line(x, head.bottom, x, lifeline.end, Pen(theme.faint_line, dashed=True))
        for bar in lifeline.bars:
            yield Box(bar, tone.fill, Pen(tone.border))
        for y in lifeline.crosses:
            yield from cross(Point(x, y), CROSS_REACH, Pen(theme.line, 2))
        for caption in filter(None, (lifeline.head, lifeline.foot)):
            yield from self._head(lifeline, caption)
        left = head.x if lifeline.kind == "participant" else x - SYMBOL_SIZE / 2
        yield from self._badge(lifeline.id, left - 2, head.y - 2)

    def _head(self, lifeline: Lifeline, caption: Caption) -> Iterator[Primitive]:
        tone, box = self._theme.tone(lifeline.fill), caption.box
        pen = self._pen(lifeline.id, tone.border)
        if lifeline.kind == "participant":
            yield Box(box, tone.fill, pen, 6)
        else:
            square = Rect(box.centre.x - SYMBOL_SIZE / 2, box.y, SYMBOL_SIZE, SYMBOL_SIZE)
            pen = pen._replace(width=max(pen.width, 1.5))
            yield from _SYMBOLS[lifeline.kind](square, tone.fill, pen)
            box = Rect(box.x, square.bottom, box.w, box.h - square.h)
        yield from lettering(plain(caption.lines, bold=True), box, self._theme.text)

    def _frame(self, frame: Frame) -> Iterator[Primitive]:
        theme, box, tab = self._theme, frame.box, frame.tab.box
        pen = self._pen(frame.id, theme.container.border)
        if frame.text:
            yield Box(box, theme.container.pale)
            yield from lettering(plain(frame.text.lines), frame.text.box, theme.text)
        for guard in frame.guards:
            yield Box(guard.box, theme.container.fill, None, 4)
            lines = plain(guard.lines)
            yield from lettering(lines, padded(guard.box, 5), theme.quiet_text, "left")
        for y in frame.separators:
            yield line(box.x, y, box.right, y, Pen(pen.colour, dashed=True))
        cut = (tab.right, tab.bottom - _TAB_CUT), (tab.right - _TAB_CUT, tab.bottom)
        corners = (tab.x, tab.y), (tab.right, tab.y), *cut, (tab.x, tab.bottom)
        yield polygon(theme.container.fill, Pen(pen.colour), *corners)
        yield Box(box, None, pen)
        yield from lettering(plain(frame.tab.lines, bold=True), padded(tab, 10), theme.text, "left")
        yield from self._badge(frame.id, box.x - 2, box.y - 2)

    def _rule(self, rule: Rule) -> Iterator[Primitive]:
        tone, box, y = self._theme.container, rule.box, rule.box.centre.y
        pen = self._pen(rule.id, tone.border)
        yield Box(Rect(box.x, y - 2, box.w, 4), tone.fill)
        yield line(box.x, y - 2, box.right, y - 2, pen)
        yield line(box.x, y + 2, box.right, y + 2, pen)
        if rule.label.lines:
            yield Box(rule.label.box, tone.fill, pen, 13)
            yield from lettering(plain(rule.label.lines, True), rule.label.box, self._theme.text)
        yield from self._badge(rule.id, box.x, y)

    def _arrow(self, arrow: Arrow) -> Iterator[Primitive]:
        theme, mark = self._theme, self._marks.get(arrow.connector.id)
        connector = replace(arrow.connector, mark=mark)
        yield from draw_line(connector, theme)
        yield from draw_heads(connector, theme)
        for centre in dot_centres(arrow):
            yield circle(centre, DOT_RADIUS, theme.line)
        colour = theme.mark(mark) if mark else theme.text
        is_loop = len(connector.points) > 2
        lines = plain(arrow.label.lines)
        yield from lettering(lines, arrow.label.box, colour, "left" if is_loop else "center")
        yield from self._badge(connector.id, *connector.points[0])


def _boundary(box: Rect, fill: str, pen: Pen) -> Iterator[Primitive]:
    x, y = box.centre
    left = x - _SYMBOL_RADIUS - 7
    yield line(left, y - 14, left, y + 14, pen)
    yield line(left, y, x, y, pen)
    yield circle(box.centre, _SYMBOL_RADIUS, fill, pen)


def _control(box: Rect, fill: str, pen: Pen) -> Iterator[Primitive]:
    x, top = box.centre.x, box.centre.y + 2 - _SYMBOL_RADIUS
    yield circle(Point(x, top + _SYMBOL_RADIUS), _SYMBOL_RADIUS, fill, pen)
    yield Path((Point(x + 4, top - 5), Point(x - 3, top), Point(x + 4, top + 5)), None, pen)


def _entity(box: Rect, fill: str, pen: Pen) -> Iterator[Primitive]:
    x, y = box.centre
    yield circle(box.centre, _SYMBOL_RADIUS, fill, pen)
    yield line(x - _SYMBOL_RADIUS, y + _SYMBOL_RADIUS, x + _SYMBOL_RADIUS, y + _SYMBOL_RADIUS, pen)


def _database(box: Rect, fill: str, pen: Pen) -> Iterator[Primitive]:
    lid = Rect(box.centre.x - _SYMBOL_RADIUS, box.y + 2, 2 * _SYMBOL_RADIUS, 12)
    base = lid._replace(y=box.bottom - lid.h - 2)
    yield Path([*arc(base, 0, 180), *arc(lid, 180, 360)], fill, pen)
    yield Oval(lid, fill, pen)


_SYMBOLS: dict[ParticipantKind, Callable[[Rect, str, Pen], Iterator[Primitive]]] = {
    "actor": stick_figure,
    "boundary": _boundary,
    "control": _control,
    "entity": _entity,
    "database": _database,
}

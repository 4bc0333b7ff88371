"""The scene of a file's elements, as far as we can draw what UMLet would."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from diagram.core.base import Colour
from render.formats.uxf.colours import background, colour_of
from render.formats.uxf.document import UxfElement
from render.formats.uxf.graph import ELEMENTS, LABEL_KEYS, MAX_SHIFT, usual_box
from render.formats.uxf.panel import Panel, Row
from render.formats.uxf.sheet import Piece, Sheet
from render.formats.uxf.wires import find_wires, label_rows
from render.geometry import bounds
from render.picture.theme import PALETTE
from render.scene import (
    FONT_SIZE,
    LINE_HEIGHT,
    MARGIN,
    TITLE_ID,
    Connector,
    Figure,
    Label,
    Line,
    Point,
    Rect,
    Scene,
    Shape,
    ShapeKind,
    Styling,
)
from render.text import text_width, wrap

_PSEUDO_STATES: dict[str, ShapeKind] = {
    commands[1].removeprefix("type="): kind
    for kind, commands in ELEMENTS.items()
    if commands[0] == "UMLSpecialState"
}
# By symbol: the kind of shape, and how UMLet styles it by itself. All else is a plain box.
_SHAPES: dict[str, tuple[ShapeKind, Styling]] = {
    "UMLClass": ("class", Styling(valign="top")),
    "UMLObject": ("class", Styling()),
    "UMLPackage": ("package", Styling()),
    "UMLFrame": ("package", Styling()),
    "UMLNote": ("note", Styling(valign="top")),
    "Text": ("text", Styling(align="left", valign="top")),
    "UMLActor": ("actor", Styling()),
    "UMLInterface": ("text", Styling()),
    "UMLUseCase": ("usecase", Styling()),
    "UMLState": ("rounded", Styling()),
    "UMLSyncBarHorizontal": ("bar", Styling()),
    "UMLSyncBarVertical": ("bar", Styling()),
    "termination": ("flow_final", Styling()),
    **{symbol: (kind, Styling()) for symbol, kind in _PSEUDO_STATES.items()},
}
# By symbol, or by the value of `symbol=`.
_FIGURES: dict[str, Figure] = {
    "UMLFrame": "frame",
    "UMLInterface": "lollipop",
    "UMLDeployment": "cube",
    "termination": "cross",
    "component": "component",
    "artifact": "artifact",
}
_PLAIN_BOX: tuple[ShapeKind, Styling] = ("boundary", Styling(valign="top"))
_OUR_FILLS: dict[str | None, Colour] = {tone.fill: colour for colour, tone in PALETTE.items()}
_TRIANGLES = {">": "{} ▶", "<": "◀ {}", "^": "{} ▲", "v": "{} ▼", "": "{}"}
_SMALLEST_FONT = 4


def scene_of(elements: Iterable[UxfElement], monochrome: bool, left: int = 0) -> Scene:
    """Moved so that it begins at the margin, right of `left`."""
    sheet = Sheet.of(elements)
    boxes = sorted(sheet.boxes, key=lambda piece: -piece.area)
    shapes = [_shape(piece, boxes) for piece in boxes]
    ends = {
        wire.pieces[0]: (_id(wire.first.on), _id(wire.last.on))
        for wire in find_wires(sheet)
        if len(wire.pieces) == 1
    }
    lines = [_connector(line, *ends.get(line, ("", ""))) for line in sheet.lines]
    area = bounds(
        [
            *map(_reach, shapes),
            *(line.extent for line in sheet.lines),
            *(label.box for line in lines for label in line.labels),
        ]
    )
    dx, dy = left + MARGIN - math.floor(area.x), MARGIN - math.floor(area.y)
    return Scene(
        left + math.ceil(area.w) + 2 * MARGIN,
        math.ceil(area.h) + 2 * MARGIN,
        tuple(replace(shape, box=moved(shape.box, dx, dy)) for shape in shapes),
        tuple(_moved_line(line, dx, dy) for line in lines),
        monochrome,
    )


def moved(box: Rect, dx: float, dy: float) -> Rect:
    return Rect(box.x + dx, box.y + dy, box.w, box.h)


def font_scale(panel: Panel) -> float:
    return _number(panel.settings, "fontsize", FONT_SIZE, _SMALLEST_FONT, 100) / FONT_SIZE


def labels_of(line: Piece) -> Iterator[Label]:
    panel, points = line.panel, distinct(line.points)
    for role, key in LABEL_KEYS.items():
        lines = panel.label(key)
        if role == "middle":
            lines = [_TRIANGLES[sign].format(text) for text, sign in label_rows(line)]
        while lines and not lines[-1]:
            lines.pop()
        if lines:
            shift = re.fullmatch(
                r" *(-?\d{1,3}), *(-?\d{1,3}) *", panel.settings.get(f"{key}pos", "")
            )
            dx, dy = (
                (min(max(int(n), -MAX_SHIFT), MAX_SHIFT) for n in shift.groups())
                if shift
                else (0, 0)
            )
            box = usual_box(role, lines, points, font_scale(panel))
            yield Label(role, tuple(lines), moved(box, dx, dy))


def distinct(points: Sequence[Point]) -> list[Point]:
    """At least two, and no two in a row the same."""
    kept = [point for point, _ in groupby(points)]
    return kept if kept[1:] else [kept[0], Point(kept[0].x + 1, kept[0].y)]


def _id(piece: Piece) -> str:
    return piece.element.id or piece.id


def _number(
    settings: Mapping[str, str], key: str, usual: float, least: float, most: float
) -> float:
    given = settings.get(key, "").strip()
    return min(max(float(given), least), most) if re.fullmatch(r"\d{1,4}(\.\d+)?", given) else usual


def _styling(panel: Panel, usual: Styling) -> Styling:
    settings = panel.settings
    choices = {"align": ("halign", "left center right"), "valign": ("valign", "top center bottom")}
    chosen: dict[str, Any] = {
        name: value
        for name, (key, values) in choices.items()
        if (value := settings.get(key, "").strip().lower()) in values.split()
    }
    return replace(
        usual,
        fill=background(settings),
        ink=colour_of(settings.get("fg", "")),
        line_width=_number(settings, "lw", 1, 0.5, 20),
        dashed=panel.stroke.dashed,
        font_size=FONT_SIZE * font_scale(panel),
        **chosen,
    )


def _shape(piece: Piece, boxes: Sequence[Piece]) -> Shape:
    panel, box = piece.panel, piece.box
    kind, usual = _SHAPES.get(piece.symbol, _PLAIN_BOX)
    styling = _styling(panel, usual)
    figure = _FIGURES.get(piece.symbol) or _FIGURES.get(panel.settings.get("symbol", "").strip())
    if kind == "rounded" and any(map(piece.holds, boxes)):
        kind = "composite"
    width = (box.w - 4) / font_scale(panel) if panel.settings.get("style") == "wordwrap" else 0
    compartments = [_lines(rows, width) for rows in panel.compartments]
    while compartments[-1] and not compartments[-1][-1].text.strip():
        compartments[-1] = compartments[-1][:-1]
    if kind == "boundary" and compartments[1:]:
        kind, figure = "class", None
    rows = sum(map(len, compartments))
    if rows and kind != "actor" and figure != "lollipop":
        room = (box.h - 5 * (len(compartments) - 1)) / rows / LINE_HEIGHT * FONT_SIZE
        styling = replace(styling, font_size=max(min(styling.font_size, room), _SMALLEST_FONT))
    fill = _OUR_FILLS.get(styling.fill)
    shape = Shape(_id(piece), kind, box, tuple(compartments), fill, figure=figure)
    if piece.element.id == TITLE_ID and styling == Styling(align="center", valign="center"):
        return shape
    return replace(shape, styling=replace(styling, fill=None) if fill else styling)


def _lines(rows: Sequence[Row], width: float) -> tuple[Line, ...]:
    """Wrapped, if there is a width. An inner class is indented."""
    return tuple(
        replace(row.line, text="    " * row.inner + text)
        for row in rows
        for text in (wrap(row.line.text, max(width, 40)) if width else [row.line.text])
    )


def _reach(shape: Shape) -> Rect:
    """UMLet gives an actor or a lollipop the room that its name needs."""
    styling = shape.styling or Styling()
    if shape.kind != "actor" and shape.figure != "lollipop":
        return shape.box
    lines = [line for part in shape.compartments for line in part]
    scale = styling.font_size / FONT_SIZE
    w = max((text_width(line.text, line.bold) for line in lines), default=0) * scale
    h = (78 if shape.kind == "actor" else 38) + len(lines) * LINE_HEIGHT * scale
    return bounds((shape.box, Rect(shape.box.centre.x - w / 2, shape.box.y, w, h)))


def _connector(line: Piece, source: str, target: str) -> Connector:
    heads, dashed, _ = line.panel.stroke
    points, labels = tuple(distinct(line.points)), tuple(labels_of(line))
    connector = Connector(_id(line), source, target, points, dashed, *heads, labels)
    return replace(
        connector, styling=_styling(line.panel, Styling()), end_boxes=line.panel.end_boxes
    )


def _moved_line(line: Connector, dx: float, dy: float) -> Connector:
    return replace(
        line,
        points=tuple(Point(x + dx, y + dy) for x, y in line.points),
        labels=tuple(replace(label, box=moved(label.box, dx, dy)) for label in line.labels),
    )

"""A scene as UMLet elements."""

import math
import re
from collections.abc import Iterator, Sequence

from diagram.core.notice import Notice
from render.formats.uxf.colours import fill_commands
from render.formats.uxf.document import UxfElement
from render.formats.uxf.markup import SEPARATOR, escape_label, styled
from render.formats.uxf.panel import ANGLES
from render.formats.uxf.reading_signs import aimed, label_onward, pointing
from render.geometry import middle_segment, towards
from render.scene import (
    CONTAINERS,
    FEET,
    GRID,
    LINE_HEIGHT,
    Connector,
    EndBoxes,
    Figure,
    Head,
    Label,
    LabelRole,
    Point,
    Rect,
    Scene,
    Shape,
    ShapeKind,
)
from render.text import text_width

# The kind of element, and the commands that it needs.
ELEMENTS: dict[ShapeKind, tuple[str, ...]] = {
    "class": ("UMLClass",),
    "package": ("UMLPackage",),
    "note": ("UMLNote",),
    "text": ("Text", "halign=center", "valign=center"),
    "actor": ("UMLActor",),
    "usecase": ("UMLUseCase",),
    "boundary": ("UMLGeneric", "valign=top"),
    "rounded": ("UMLState",),
    "composite": ("UMLState", "halign=left", "valign=top"),
    "diamond": ("UMLSpecialState", "type=decision"),
    "bar": ("UMLSyncBarHorizontal", "lw=5"),
    "initial": ("UMLSpecialState", "type=initial"),
    "final": ("UMLSpecialState", "type=final"),
    "flow_final": ("UMLSpecialState", "type=flow_final"),
    "history": ("UMLSpecialState", "type=history_shallow"),
    "deep_history": ("UMLSpecialState", "type=history_deep"),
    # UMLet's own lollipop changes its size on loading, and leaves its lines behind.
    "ball": ("UMLUseCase",),
}
_FIGURES: dict[Figure | None, tuple[str, ...]] = {
    "component": ("UMLGeneric", "symbol=component"),
    "artifact": ("UMLGeneric", "symbol=artifact"),
    "cube": ("UMLDeployment",),
    "dashed": ("UMLGeneric", "lt=."),
    "task": ("UMLGeneric",),
    "summary": ("UMLGeneric", "lw=2"),
}
LABEL_KEYS: dict[LabelRole, str] = {
    "middle": "c",
    "source_multiplicity": "m1",
    "target_multiplicity": "m2",
    "source_role": "r1",
    "target_role": "r2",
}
MAX_SHIFT = 200
_IN_A_BOX = re.compile(r"[][\\]|<<|>>")
# Where UMLet puts a label by itself: this far along the line, and this far beside it.
_FROM_END = 15
_FROM_LINE = 4
# From the top of a line of text to its baseline.
_ASCENT = 13


def elements_of(scene: Scene) -> tuple[list[UxfElement], list[Notice]]:
    containers = [shape for shape in scene.shapes if shape.kind in CONTAINERS]
    elements = [shape_element(shape, containers, scene.monochrome) for shape in scene.shapes]
    elements += map(relation_element, scene.connectors)
    far = [
        " ".join(label.lines)
        for connector in scene.connectors
        for label in connector.labels
        if max(map(abs, _shift(label, connector.points))) > MAX_SHIFT + LINE_HEIGHT
    ]
    notice = Notice(
        "In UMLet these labels stand nearer the middle of their lines than in the picture: "
        "{labels}.",
        labels=", ".join(far[:5]) + (", …" if far[5:] else ""),
    )
    return elements, [notice] if far else []


def shape_element(shape: Shape, containers: Sequence[Shape], monochrome: bool) -> UxfElement:
    kind, *commands = ELEMENTS[shape.kind]
    if shape.figure in _FIGURES:
        kind, *further = _FIGURES[shape.figure]
        commands += further
    if shape.kind == "bar" and shape.box.h > shape.box.w:
        kind = "UMLSyncBarVertical"
    if shape.kind in ("class", "rounded"):
        commands.append("valign=top" if len(shape.compartments) > 1 else "valign=center")
    if shape.left_aligned:
        commands = [*(c for c in commands if c != "halign=center"), "halign=left"]
    if shape.kind in CONTAINERS:
        commands.append(f"layer={containers.index(shape) - len(containers)}")
    commands += fill_commands(None if monochrome else shape.fill)
    lines = [text for part in shape.compartments for text in (SEPARATOR, *map(styled, part))]
    return UxfElement(kind, shape.box, (*lines[1:], *commands), id=shape.id)


def relation_element(connector: Connector) -> UxfElement:
    points = connector.points
    heads = connector.source_head, connector.target_head
    lines = [line_type(heads, connector.dashed, connector.end_boxes)]
    # A crow's foot stands as a multiplicity.
    lines += [f"m{end}={head}" for end, head in enumerate(heads, 1) if head in FEET]
    for label in connector.labels:
        text = label_lines(label.role, label.lines)
        lines += [*pointing(text, label.pointer), *shift_command(label, points)]
    element = UxfElement("Relation", relation_box(points), tuple(lines), points, connector.id)
    # UMLet shifts a name only so far, so it may end up beside a stretch that runs another way.
    name = next((label for label in connector.labels if label.pointer), None)
    return aimed(element, label_onward(name, points)) if name and len(points) > 2 else element


def relation_box(points: Sequence[Point]) -> Rect:
    xs, ys = zip(*points, strict=True)
    left, top = (math.floor(min(values) / GRID) * GRID - GRID for values in (xs, ys))
    return Rect(left, top, max(xs) - left + 2 * GRID, max(ys) - top + 2 * GRID)


def line_type(heads: tuple[Head, Head], dashed: bool, boxes: EndBoxes = (None, None)) -> str:
    """An end has a head or a box, never both."""
    first, last = (
        sign * ANGLES.get(head, 0) or ("" if box is None else f"[{_IN_A_BOX.sub(' ', box)}]")
        for sign, head, box in zip("<>", heads, boxes, strict=True)
    )
    return f"lt={first}{'.' if dashed else '-'}{'(' if heads[1] == 'socket' else last}"


def label_lines(role: LabelRole, text: Sequence[str]) -> list[str]:
    lines = list(map(escape_label, text))
    return lines if role == "middle" else [f"{LABEL_KEYS[role]}=" + "\\n".join(lines)]


def shift_command(label: Label, points: Sequence[Point]) -> Iterator[str]:
    dx, dy = (max(-MAX_SHIFT, min(MAX_SHIFT, round(value))) for value in _shift(label, points))
    if max(abs(dx), abs(dy)) > 1:
        yield f"{LABEL_KEYS[label.role]}pos={dx},{dy}"


def _shift(label: Label, points: Sequence[Point]) -> Point:
    """From where UMLet would put the label to where the scene has it."""
    wanted, usual = label.box.centre, usual_box(label.role, label.shown, points).centre
    return Point(wanted.x - usual.x, wanted.y - usual.y)


def usual_box(
    role: LabelRole, lines: Sequence[str], points: Sequence[Point], scale: float = 1
) -> Rect:
    """Where UMLet puts a label by itself. `scale` is that of its font."""
    width, rows = max(map(text_width, lines), default=0) * scale, len(lines)
    if role == "middle":
        x, baseline = _default_middle(points, width, rows)
    else:
        end, inner = points[:2] if role.startswith("source") else points[:-3:-1]
        x, baseline = _default_at_end(end, inner, width, rows, role.endswith("role"))
    return Rect(x, baseline - _ASCENT * scale, width, rows * LINE_HEIGHT * scale)


def _default_middle(points: Sequence[Point], width: float, rows: int) -> Point:
    """The left end of the first baseline."""
    (x, y), start, end = middle_segment(points)
    if _is_level(start, end):
        return Point(x - width / 2, y - _FROM_LINE)
    return Point(x + _FROM_LINE, y - (rows - 1) * LINE_HEIGHT / 2)


def _default_at_end(end: Point, inner: Point, width: float, rows: int, is_role: bool) -> Point:
    x, y = towards(end, inner, _FROM_END)
    further_rows = (rows - 1) * LINE_HEIGHT
    if _is_level(end, inner):
        left = x + _FROM_LINE if inner.x > end.x else x - width - _FROM_LINE - 1
        return Point(left, y - _FROM_LINE - further_rows if is_role else y + _ASCENT + 1)
    if inner.y > end.y:
        return Point(x + _FROM_LINE, y + _ASCENT + 1 + is_role * LINE_HEIGHT)
    return Point(x + _FROM_LINE, y - 1 - further_rows - is_role * LINE_HEIGHT)


def _is_level(start: Point, end: Point) -> bool:
    return abs(end.x - start.x) > abs(end.y - start.y)

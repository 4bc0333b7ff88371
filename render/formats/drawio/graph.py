"""A scene as draw.io cells. What lies in a container is its child, and moves with it."""

from render.formats.drawio.document import Cell, Document, colours, owned_by
from render.picture.graph import reaching_ink
from render.picture.shapes import (
    ACTOR_HEIGHT,
    all_lines,
    bar_box,
    compartment_boxes,
    name_alignment,
    package_tab,
)
from render.picture.theme import Theme
from render.scene import CONTAINERS, Line, Rect, Scene, Shape, ShapeKind

_STYLES: dict[ShapeKind, str] = {
    "class": "rounded=1;absoluteArcSize=1;arcSize=8;",
    "package": "shape=folder;tabPosition=left;verticalAlign=top;align=left;spacingTop=-5;",
    "note": "shape=note;size=10;",
    "text": "text;verticalAlign=middle;",
    "actor": "shape=umlActor;verticalLabelPosition=bottom;verticalAlign=top;",
    "usecase": "ellipse;",
    "boundary": "verticalAlign=top;",
    "rounded": "rounded=1;absoluteArcSize=1;arcSize=24;",
    "composite": "rounded=1;absoluteArcSize=1;arcSize=24;verticalAlign=top;",
    "diamond": "rhombus;",
    "bar": "",
    "initial": "ellipse;",
    "final": "ellipse;shape=endState;",
    "flow_final": "shape=sumEllipse;perimeter=ellipsePerimeter;",
    "history": "ellipse;",
    "deep_history": "ellipse;",
    "ball": "ellipse;aspect=fixed;",
}
_CYLINDER = "shape=cylinder3;boundedLbl=1;size=10;"
# By figure, or by an icon's symbol.
_FIGURES: dict[str | None, str] = {
    "component": "shape=module;jettyWidth=12;jettyHeight=6;rounded=0;",
    "artifact": "shape=note;size=12;rounded=0;",
    "cube": "shape=cube;size=10;direction=south;rounded=0;",
    "cylinder": _CYLINDER,
    "dashed": "dashed=1;",
    "gap": "opacity=0;",
    "database": _CYLINDER,
    "hard-drive": _CYLINDER,
    "rows-3": "shape=process;rounded=0;",
    "network": "shape=hexagon;fixedSize=1;size=12;rounded=0;",
}
_LETTERS = {"history": "H", "deep_history": "H*"}
_MEMBER = "text;align=left;verticalAlign=middle;spacingLeft=6;rotatable=0;connectable=0;"
_STACK = "childLayout=stackLayout;horizontalStack=0;resizeParent=1;resizeParentMax=0;resizeLast=0;"


def drawio_of(scene: Scene) -> Document:
    document = Document(scene.width, scene.height, Theme(scene.monochrome))
    cells: dict[str, Cell] = {}
    containers: list[Cell] = []
    for shape in scene.shapes:
        parent = next((cell for cell in containers[::-1] if _holds(cell.box, shape.box)), None)
        cells[shape.id] = add_shape(document, shape, parent)
        if shape.kind in CONTAINERS:
            containers.append(cells[shape.id])
    waiting = list(reaching_ink(scene))
    while waiting:
        # A line that ends on another line comes after it.
        ready = [line for line in waiting if line.source in cells and line.target in cells]
        for line in ready or waiting:
            cells[line.id] = document.edge(line, cells.get(line.source), cells.get(line.target))
        waiting = [line for line in waiting if ready and line not in ready]
    return document


def add_shape(document: Document, shape: Shape, parent: Cell | None = None) -> Cell:
    theme, box, lines = document.theme, shape.box, all_lines(shape)
    tone = theme.tone_of(shape)
    symbol = shape.icon.symbol if shape.icon else None
    style = _STYLES[shape.kind] + _FIGURES.get(shape.figure or symbol, "") + owned_by(shape.id)
    if shape.kind in CONTAINERS:
        style += "container=1;collapsible=0;"
    if shape.kind == "package":
        tab = package_tab(shape)
        style += f"tabWidth={tab.w:.0f};tabHeight={tab.h:.0f};spacingLeft=8;"
    else:
        style += "align=left;spacingLeft=6;" if name_alignment(shape) == "left" else "align=center;"
    if len(shape.compartments) > 1:
        return _add_compartments(document, shape, style, parent)
    if shape.kind in CONTAINERS:
        tone = tone._replace(fill=tone.pale)
    elif shape.kind in ("bar", "initial", "final"):
        tone = tone._replace(fill=theme.line, border=theme.line)
        box = bar_box(box) if shape.kind == "bar" else box
    elif shape.kind == "actor":
        box = Rect(box.centre.x - 20, box.y, 40, ACTOR_HEIGHT)
    elif shape.kind in _LETTERS:
        lines = [Line(_LETTERS[shape.kind])]
    return document.vertex(style + colours(tone) * (shape.kind != "text"), box, lines, parent)


def _add_compartments(document: Document, shape: Shape, style: str, parent: Cell | None) -> Cell:
    """A row for each line, as in draw.io's own class shape."""
    tone = document.theme.tone_of(shape)
    head, *areas = compartment_boxes(shape)
    style = f"swimlane;{style}{colours(tone)}swimlaneFillColor={tone.pale};startSize={head.h:.0f};"
    style += "collapsible=0;" + _STACK * (shape.kind not in CONTAINERS)
    cell = document.vertex(style, shape.box, shape.compartments[0], parent)
    for lines, area in zip(shape.compartments[1:], areas, strict=True):
        if area is not areas[0]:
            rule = f"line;strokeWidth=1;strokeColor={tone.border};connectable=0;"
            document.vertex(rule, area._replace(h=2), parent=cell)
            area = Rect(area.x, area.y + 2, area.w, area.h - 2)
        for row, line in enumerate(lines):
            height = area.h / len(lines)
            document.vertex(
                _MEMBER, Rect(area.x, area.y + row * height, area.w, height), [line], cell
            )
    return cell


def _holds(outer: Rect, inner: Rect) -> bool:
    across = outer.x <= inner.x and inner.right <= outer.right
    return across and outer.y <= inner.y and inner.bottom <= outer.bottom

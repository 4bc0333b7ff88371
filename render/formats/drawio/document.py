"""The cells of a draw.io file. None turns HTML on, so users' text stays text."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from render.geometry import middle_segment
from render.picture.connectors import end_boxes
from render.picture.theme import Theme, Tone
from render.scene import FONT_SIZE, Connector, Head, Line, Point, Rect
from render.text import one_line

# The name of each head, and whether it is filled.
HEADS: dict[Head, tuple[str, int]] = {
    "none": ("none", 0),
    "open": ("open", 0),
    "triangle": ("block", 0),
    "filled_triangle": ("block", 1),
    "diamond": ("diamondThin", 0),
    "filled_diamond": ("diamondThin", 1),
    "ball": ("oval", 0),
    "socket": ("halfCircle", 0),
    "1": ("ERmandOne", 0),
    "0..1": ("ERzeroToOne", 0),
    "0..*": ("ERzeroToMany", 0),
    "1..*": ("ERoneToMany", 0),
}


# Marks the style of a qualifier or a port.
END_BOX = "umlbotEnd"
# In a style: the id of the shape or the line in our scene.
OWNER = "umlbotId"


def owned_by(id_: str) -> str:
    return f"{OWNER}={quote(id_, errors='replace')};"


class Cell(NamedTuple):
    id: str
    # In the diagram's coordinates.
    box: Rect


_LAYER = Cell("1", Rect(0, 0, 0, 0))


def colours(tone: Tone) -> str:
    return f"fillColor={tone.fill};strokeColor={tone.border};"


class Document:
    def __init__(self, width: int, height: int, theme: Theme) -> None:
        self.theme = theme
        self._file = Element("mxfile", host="umlbot")
        self.page = SubElement(self._file, "diagram", id="diagram", name="Diagram")
        size = {"pageWidth": str(width), "pageHeight": str(height)}
        model = SubElement(
            self.page, "mxGraphModel", size, grid="1", gridSize="10", page="0", math="0"
        )
        self.root = SubElement(model, "root")
        SubElement(self.root, "mxCell", id="0")
        SubElement(self.root, "mxCell", {"id": _LAYER.id, "parent": "0"})

    def to_bytes(self) -> bytes:
        indent(self._file)
        return (
            f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(self._file, "unicode")}\n'.encode()
        )

    def vertex(
        self, style: str, box: Rect, lines: Sequence[Line] = (), parent: Cell | None = None
    ) -> Cell:
        parent = parent or _LAYER
        cell = self._cell(style, lines, parent, vertex="1")
        x, y = box.x - parent.box.x, box.y - parent.box.y
        _geometry(cell, "mxGeometry", "geometry", x=x, y=y, width=box.w, height=box.h)
        return Cell(cell.attrib["id"], box)

    def edge(self, connector: Connector, source: Cell | None, target: Cell | None) -> Cell:
        points = connector.points
        style = f"rounded=0;dashed={connector.dashed:d};strokeColor={self.theme.line};"
        style += owned_by(connector.id)
        style += _end("start", "exit", connector.source_head, points[0], source)
        style += _end("end", "entry", connector.target_head, points[-1], target)
        middle = next((label for label in connector.labels if label.role == "middle"), None)
        ends = {name: end.id for name, end in (("source", source), ("target", target)) if end}
        lines = [Line(text) for text in middle.shown] if middle else []
        cell = self._cell(style + "labelBackgroundColor=none;", lines, _LAYER, edge="1", **ends)
        geometry = _geometry(cell, "mxGeometry", "geometry", relative=1)
        for role, point in (("sourcePoint", points[0]), ("targetPoint", points[-1])):
            _geometry(geometry, "mxPoint", role, x=point.x, y=point.y)
        if bends := points[1:-1]:
            array = _geometry(geometry, "Array", "points")
            for bend in bends:
                SubElement(array, "mxPoint", x=_number(bend.x), y=_number(bend.y))
        xs, ys = zip(*points, strict=True)
        edge = Cell(cell.attrib["id"], Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)))
        for label in connector.labels:
            if label is middle:
                _offset(geometry, middle_segment(points)[0], label.box)
                continue
            at_source = label.role.startswith("source")
            lines = [Line(text) for text in label.lines]
            style = (
                "edgeLabel;align=center;verticalAlign=middle;resizable=0;labelBackgroundColor=none;"
            )
            child = self._cell(style, lines, edge, vertex="1", connectable="0")
            place = _geometry(child, "mxGeometry", "geometry", x=-1 if at_source else 1, relative=1)
            _offset(place, points[0 if at_source else -1], label.box)
        for text, box, _ in end_boxes(connector):
            self.vertex(f"{END_BOX};{colours(self.theme.tone())}", box, [Line(text)])
        return edge

    def _cell(self, style: str, lines: Sequence[Line], parent: Cell, **attributes: str) -> Element:
        # A cell has one font. Below a stereotype, the last line is the name.
        last = lines[-1] if lines else Line("")
        font = last.bold + 2 * last.italic + 4 * last.underline
        style += f"html=0;fontSize={FONT_SIZE};fontColor={self.theme.text};fontStyle={font};"
        value = "\n".join(one_line(line.text) for line in lines)
        own = {"id": str(len(self.root)), "value": value, "style": style, "parent": parent.id}
        return SubElement(self.root, "mxCell", own | attributes)


def _end(end: str, port: str, head: Head, point: Point, cell: Cell | None) -> str:
    name, filled = HEADS[head]
    style = f"{end}Arrow={name};{end}Fill={filled};{end}Size={14 if 'diamond' in head else 9};"
    if cell:
        box = cell.box
        x, y = (point.x - box.x) / (box.w or 1), (point.y - box.y) / (box.h or 1)
        style += f"{port}X={x:.5f};{port}Y={y:.5f};{port}Perimeter=0;"
    return style


def _offset(geometry: Element, anchor: Point, box: Rect) -> None:
    _geometry(geometry, "mxPoint", "offset", x=box.centre.x - anchor.x, y=box.centre.y - anchor.y)


def _geometry(parent: Element, tag: str, role: str, **values: float) -> Element:
    return SubElement(parent, tag, {name: _number(v) for name, v in values.items()} | {"as": role})


def _number(value: float) -> str:
    return f"{round(value, 1):g}"

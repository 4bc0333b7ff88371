"""Reads a file that we wrote, and finds what UMLet would reject, clip or leave unattached."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from xml.etree import ElementTree

from diagram.core.notice import Notice
from render.formats.uxf.comments import uncommented
from render.formats.uxf.document import SCRIPT, UxfElement
from render.formats.uxf.graph import MAX_SHIFT
from render.formats.uxf.script_check import rejected_lines
from render.formats.uxf.sticking import STICKING_DISTANCE, distance, is_near, outline
from render.scene import Point, Rect
from render.text import text_width

_CLIPPING = ("UMLClass", "UMLNote", "UMLState", "UMLUseCase", "UMLGeneric")
_KINDS = {
    *_CLIPPING,
    *("Relation", "Text", "UMLActor", "UMLPackage", "UMLSpecialState", SCRIPT),
    *("UMLSyncBarHorizontal", "UMLSyncBarVertical", "UMLDeployment"),
}
_COMMAND = re.compile(r"([a-z_][a-z_0-9]*)=(.*)")
_SHAPE_VALUES = {
    "bg": r"#[0-9a-f]{6}",
    "transparency": r"\d\d?|100",
    "fontsize": r"\d+",
    "lw": r"\d+",
    "layer": r"-?\d+",
    "halign": "left|center|right",
    "valign": "top|center|bottom",
}
_VALUES = {
    "UMLSpecialState": _SHAPE_VALUES
    | {"type": "initial|final|flow_final|decision|history_shallow|history_deep"},
    "UMLGeneric": _SHAPE_VALUES | {"symbol": "component|artifact", "lt": r"\."},
    "Relation": {"lt": r"(<{0,5}|\[[^][]*\])[-.](>{0,5}|\(|\[[^][]*\])", "fontsize": r"\d+"}
    | dict.fromkeys(("m1", "m2", "r1", "r2"), ".*")
    | dict.fromkeys(("m1pos", "m2pos", "r1pos", "r2pos", "cpos"), r"-?\d+,-?\d+"),
}
_POINTS = re.compile(r"(?:(?:-?\d+\.\d;-?\d+\.\d)(?:;|$)){2,}+(?<!;)")
_LINE_STEP = 16.1
_PADDING = 5


def find_faults(uxf: bytes, theirs: Container[int] = ()) -> list[Notice]:
    """`theirs` has the indexes of imported elements, which stay as their author made them."""
    try:
        nodes = enumerate(ElementTree.fromstring(uxf).iter("element"))
        everything = [_read(node, strict=index not in theirs) for index, node in nodes]
    except (ElementTree.ParseError, ValueError) as error:
        return [Notice("UMLet could not open the file: {reason}", reason=str(error))]
    elements = [element for index, element in enumerate(everything) if index not in theirs]
    faults = [
        Notice('UMLet would misread the line "{line}".', line=line)
        for element in elements
        for line in (rejected_lines(element.lines) if element.kind == SCRIPT else _misread(element))
    ]
    faults += [
        Notice('UMLet would cut off the text of "{name}".', name=element.lines[0])
        for element in elements
        if element.kind in _CLIPPING and not _text_fits(element)
    ]
    return faults + [
        Notice("In UMLet the line that ends at {x}, {y} is not attached.", x=round(x), y=round(y))
        for x, y in _loose_ends(elements, everything)
    ]


def _read(node: ElementTree.Element, strict: bool) -> UxfElement:
    kind = node.findtext("id", "")
    if strict and kind not in _KINDS:
        raise ValueError(f"unknown element {kind}")
    numbers = [node.findtext(f"coordinates/{name}", "") for name in "xywh"]
    if not all(re.fullmatch("-?[0-9]+", number) for number in numbers):
        raise ValueError(f"coordinates {', '.join(numbers)}")
    box = Rect(*map(int, numbers))
    points: list[Point] = []
    given = node.findtext("additional_attributes", "")
    if kind == "Relation" and (strict or _POINTS.fullmatch(given)):
        values = [float(value) for value in given.split(";")]
        if len(values) < 4 or len(values) % 2:
            raise ValueError(f"a relation with {len(values)} coordinates")
        points = [Point(box.x + x, box.y + y) for x, y in list(pairwise(values))[::2]]
    lines = node.findtext("panel_attributes", "").split("\n")
    return UxfElement(kind, box, uncommented(lines), tuple(points))


def _misread(element: UxfElement) -> Iterator[str]:
    """Comments, and commands that are wrong, repeated or none of ours."""
    unused = dict(_VALUES.get(element.kind, _SHAPE_VALUES))
    for line in element.lines:
        if command := _COMMAND.fullmatch(line):
            key, value = command.groups()
            valid = key in unused and re.fullmatch(unused.pop(key), value)
            if not valid or (key.endswith("pos") and _too_far(value)):
                yield line
        elif line.startswith("//") or line in ("{innerclass", "innerclass}"):
            yield line


def _too_far(shift: str) -> bool:
    return any(abs(int(value)) > MAX_SHIFT for value in shift.split(","))


def _shown(element: UxfElement) -> list[str]:
    return [line for line in element.lines if not _COMMAND.fullmatch(line)]


def _text_fits(element: UxfElement) -> bool:
    shown = _shown(element)
    texts = [line for line in shown if line != "--"]
    height = _LINE_STEP * len(texts) + _PADDING * (len(shown) - len(texts))
    width = max(map(_shown_width, texts), default=0) + _PADDING
    return not any(texts) or (width <= element.box.w and height <= element.box.h)


def _shown_width(line: str) -> float:
    bold = False
    while marked := re.fullmatch(r"([*/_])(.+)\1", line):
        bold, line = bold or marked[1] == "*", marked[2]
    return text_width(line, bold)


def _loose_ends(ours: Sequence[UxfElement], elements: Sequence[UxfElement]) -> Iterator[Point]:
    shapes = [(element.box, outline(element)) for element in elements if not element.points]
    relations = [element for element in elements if element.points]
    for relation in (element for element in ours if element.points):
        for end in (relation.points[0], relation.points[-1]):
            if any(is_near(end, box) and _touches(end, edge) for box, edge in shapes):
                continue
            # The anchor of a note or an association class ends on another line.
            lines = (other.points for other in relations if other is not relation)
            if "lt=." not in relation.lines or not any(_touches(end, line) for line in lines):
                yield end


def _touches(point: Point, line: Sequence[Point]) -> bool:
    return distance(point, line) < STICKING_DISTANCE

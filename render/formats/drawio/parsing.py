"""From a draw.io file to its pages: shapes and lines with plain text and absolute places."""

import base64
import re
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from diagram.core.notice import Notice, UserError
from render.formats.uxf.document import FARTHEST
from render.formats.xml import parse_xml
from render.scene import Point, Rect
from render.text import clean

MAX_CELLS = 6000
_MAX_UNPACKED = 5_000_000
_DEEPEST = 40
_LONGEST_VALUE = 300
_ROW_SHAPES = ("text", "line", "partialRectangle", "tableRow")
# A rule in a shape's text.
RULE = "--"
# The attribute of a page that holds our diagram.
DATA = "umlbot"


@dataclass(eq=False)
class Cell:
    id: str
    # A word with no value, such as "ellipse", is under "shape" unless that is given.
    style: dict[str, str]
    lines: list[str]
    box: Rect
    is_line: bool
    parent: "Cell | None" = None
    children: list["Cell"] = field(default_factory=list)
    ends: tuple["Cell | None", "Cell | None"] = (None, None)
    # Of a line: where its loose ends lie, and its bends.
    tips: tuple[Point | None, Point | None] = (None, None)
    bends: list[Point] = field(default_factory=list)
    # Of a line's label: from -1 at the source to 1 at the target.
    along: float = 0
    # Of a line: how far its own label has been dragged.
    offset: Point | None = None

    @property
    def shape(self) -> str:
        return self.style.get("shape", "").rpartition(".")[2]

    @cached_property
    def text(self) -> str:
        return " ".join(line.strip() for line in self.lines if line != RULE)

    @cached_property
    def rows(self) -> list["Cell"]:
        """The members of a class, or the rows of a table."""
        if self.shape not in ("swimlane", "table"):
            return []
        rows = [child for child in self.children if child.shape in _ROW_SHAPES]
        is_stack = "childLayout" in self.style or len(rows) == len(self.children)
        return sorted(rows, key=lambda row: row.box.y) if is_stack else []

    def whole(self) -> "Cell":
        """The shape that it is a row of, or else itself."""
        pairs = reversed(list(pairwise(self.lineage()[:3])))
        return next((up for part, up in pairs if part.shape in _ROW_SHAPES and up.rows), self)

    def lineage(self) -> list["Cell"]:
        return [self, *self.parent.lineage()] if self.parent else [self]

    def holds(self, other: "Cell") -> bool:
        (x, y), box = other.box.centre, self.box
        is_larger = box.w * box.h > other.box.w * other.box.h
        return is_larger and box.x <= x <= box.right and box.y <= y <= box.bottom


@dataclass(frozen=True)
class Page:
    shapes: list[Cell]
    lines: list[Cell]
    data: str

    @cached_property
    def wholes(self) -> list[Cell]:
        """The shapes that are no row of another."""
        return [shape for shape in self.shapes if shape.whole() is shape]


def read_pages(text: str) -> list[Page]:
    root, room, pages = parse_xml(text, "draw.io"), _MAX_UNPACKED, []
    for page in root.findall("diagram") or [root]:
        if not len(page) and (page.text or "").strip():
            unpacked = _unpacked(page.text or "", room)
            page[:], room = [parse_xml(unpacked, "draw.io")], room - len(unpacked)
        pages.append(read_page(page))
    return pages


def _unpacked(packed: str, room: int) -> str:
    unpacker = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        data = unpacker.decompress(base64.b64decode(packed), max(room, 1))
    except (ValueError, zlib.error):
        data = b""
    if unpacker.unconsumed_tail:
        raise _too_large()
    if not (data and unpacker.eof):
        raise UserError(Notice("A page of the draw.io file is damaged. Save it again in draw.io."))
    return unquote(data.decode(errors="replace"))


def _too_large() -> UserError:
    return UserError(
        Notice(
            "The draw.io file is too large: I read up to {cells} shapes and lines on a page, and "
            "{characters} characters. Split it into several.",
            cells=MAX_CELLS,
            characters=_MAX_UNPACKED,
        )
    )


def read_page(page: Element) -> Page:
    # A cell with data of its own is wrapped in an element that has its id and its label.
    nodes = {
        outer.get("id", ""): (node, _label(outer) or node.get("value", ""))
        for root in page.iter("root")
        for outer in root
        if (node := next(outer.iter("mxCell"), None)) is not None
    }
    if len(nodes) > MAX_CELLS:
        raise _too_large()
    cells = {
        id_: _cell(id_, node, label)
        for id_, (node, label) in nodes.items()
        if "1" in (node.get("vertex"), node.get("edge"))
    }
    for cell in cells.values():
        node = nodes[cell.id][0]
        parent = cells.get(node.get("parent", ""))
        if (
            parent
            and cell not in (above := parent.lineage())
            and len(above) + _height(cell) < _DEEPEST
        ):
            cell.parent = parent
            parent.children.append(cell)
        cell.ends = cells.get(node.get("source", "")), cells.get(node.get("target", ""))
    for cell in sorted(cells.values(), key=lambda cell: len(cell.lineage())):
        _place(cell, nodes[cell.id][0].find("mxGeometry"))
    unseen = {id_ for id_, (node, _) in nodes.items() if node.get("visible") == "0"}
    seen = [
        c
        for c in cells.values()
        if not any({up.id, nodes[up.id][0].get("parent")} & unseen for up in c.lineage())
    ]
    shapes = [cell for cell in seen if not any(up.is_line for up in cell.lineage())]
    data = next((node.attrib[DATA] for node in page.iter("object") if DATA in node.attrib), "")
    return Page(shapes, [cell for cell in seen if cell.is_line], data)


def _label(outer: Element) -> str:
    """With its own data in place of `%name%`, as the shapes for C4 have it."""
    label = outer.get("label", "")
    if outer.get("placeholders") != "1":
        return label
    return re.sub(r"%(\w++)%", lambda found: outer.get(found[1], found[0])[:_LONGEST_VALUE], label)


def _height(cell: Cell) -> int:
    return max((_height(child) + 1 for child in cell.children), default=0)


def _cell(id_: str, node: Element, label: str) -> Cell:
    entries = [entry.partition("=") for entry in node.get("style", "").split(";") if entry]
    words = [key for key, equals, _ in entries if not equals]
    style = {"shape": next(iter(words), "")} | {key: value for key, _, value in entries}
    text = _plain(label) if style.get("html") == "1" else label
    lines = [line.rstrip() for line in clean(text).replace("\xa0", " ").split("\n") if line.strip()]
    return Cell(id_, style, lines, Rect(0, 0, 0, 0), node.get("edge") == "1")


def _plain(html: str) -> str:
    # It is slow to load, and our own files have no HTML.
    from bs4 import BeautifulSoup

    marked = re.sub(r"(?i)<hr\b[^<>]*+>", f"\n{RULE}\n", html)
    marked = re.sub(r"(?i)</?(?:br|div|p|li|tr|h\d)\b[^<>]*+>", "\n", marked)
    text = BeautifulSoup(f"<p>{marked}</p>", "lxml").get_text()
    return "\n".join(map(str.strip, text.split("\n")))


def number(text: str | None, usual: float = 0) -> float:
    is_number = re.fullmatch(r"-?\d{1,9}(?:\.\d*+)?", text or "")
    return min(max(float(text or ""), -FARTHEST / 4), FARTHEST / 4) if is_number else usual


def _place(cell: Cell, geometry: Element | None) -> None:
    if geometry is None:
        return
    around = cell.parent.box if cell.parent else Rect(0, 0, 0, 0)

    def point(node: Element | None, x: float = around.x, y: float = around.y) -> Point | None:
        return None if node is None else Point(x + number(node.get("x")), y + number(node.get("y")))

    x, y, w, h = (number(geometry.get(name)) for name in ("x", "y", "width", "height"))
    if cell.is_line:
        first, last = (geometry.find(f"mxPoint[@as='{end}Point']") for end in ("source", "target"))
        cell.tips = point(first), point(last)
        cell.offset = point(geometry.find("mxPoint[@as='offset']"), 0, 0)
        cell.bends = list(filter(None, map(point, geometry.findall("Array/mxPoint"))))
    elif geometry.get("relative") == "1":
        corner = around.x + x * around.w, around.y + y * around.h
        cell.box = Rect(*point(geometry.find("mxPoint"), *corner) or corner, w, h)
        cell.along = x
    else:
        cell.box = Rect(around.x + x, around.y + y, w, h)

"""A UXF file as a list of elements."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from xml.sax.saxutils import escape

from diagram.core.notice import Notice
from render.scene import Point, Rect

SCRIPT = "UMLSequenceAllInOne"
CODE_REMOVED = Notice(
    "The UMLet file held program code, which UMLet runs on opening. I removed the code without "
    "running it, and kept the boxes and their text."
)
# UMLet loads an old element by the name of its Java class, so only its own may be named.
KIND = r"^(?:[A-Za-z][A-Za-z0-9_]{0,60}|com\.(?:umlet|baselet)\.element(?:\.[A-Za-z0-9_]+){1,5})$"
FARTHEST = 100_000

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LINE_END = re.compile("\r\n|[\n\r\x85\u2028\u2029]")


@dataclass(frozen=True)
class UxfElement:
    kind: str
    box: Rect
    lines: tuple[str, ...]
    # Of a relation, in the diagram's coordinates.
    points: tuple[Point, ...] = ()
    # Of the shape or connector that it shows.
    id: str = ""
    # The `additional_attributes` of anything but a relation with points.
    extra: str = ""


@dataclass(frozen=True)
class Document:
    elements: tuple[UxfElement, ...]
    # The lines of `help_text`, which is not drawn and may set the font.
    help: tuple[str, ...] = ()


def xml_text(text: str) -> str:
    return _NOT_XML.sub("", text)


def without_code(text: str) -> tuple[tuple[str, ...], bool]:
    """The lines before the one from which UMLet would run JavaScript, and whether there is one."""
    lines = _LINE_END.split(xml_text(text))
    for index, line in enumerate(lines):
        if line.strip().lower().startswith("_umletcode="):
            return tuple(lines[:index]), True
    return tuple(lines), False


def write_document(elements: Iterable[UxfElement], help_lines: Sequence[str] = ()) -> bytes:
    note = escape("\n".join(help_lines))
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<diagram program="umlet" version="15.1">\n'
        + (note and f"  <help_text>{note}</help_text>\n")
        + "  <zoom_level>10</zoom_level>\n"
        + "".join(map(_element, elements))
        + "</diagram>\n"
    ).encode()


def _element(element: UxfElement) -> str:
    x, y, w, h = map(round, element.box)
    points = ";".join(f"{point.x - x:.1f};{point.y - y:.1f}" for point in element.points)
    text = escape("\n".join(element.lines))
    tag = "type" if "." in element.kind else "id"
    return (
        "  <element>\n"
        f"    <{tag}>{element.kind}</{tag}>\n"
        f"    <coordinates><x>{x}</x><y>{y}</y><w>{w}</w><h>{h}</h></coordinates>\n"
        f"    <panel_attributes>{text}</panel_attributes>\n"
        f"    <additional_attributes>{points or escape(element.extra)}</additional_attributes>\n"
        "  </element>\n"
    )

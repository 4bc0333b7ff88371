"""A UXF file as a list of elements."""

from collections.abc import Iterable
from dataclasses import dataclass
from xml.sax.saxutils import escape

from render.scene import Point, Rect


@dataclass(frozen=True)
class UxfElement:
    kind: str
    box: Rect
    lines: tuple[str, ...]
    # Of a relation, in the diagram's coordinates.
    points: tuple[Point, ...] = ()


def write_document(elements: Iterable[UxfElement]) -> bytes:
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<diagram program="umlet" version="15.1">\n'
        "  <zoom_level>10</zoom_level>\n" + "".join(map(_element, elements)) + "</diagram>\n"
    ).encode()


def _element(element: UxfElement) -> str:
    x, y, w, h = map(round, element.box)
    points = ";".join(f"{point.x - x:.1f};{point.y - y:.1f}" for point in element.points)
    text = escape("\n".join(element.lines))
    return (
        "  <element>\n"
        f"    <id>{element.kind}</id>\n"
        f"    <coordinates><x>{x}</x><y>{y}</y><w>{w}</w><h>{h}</h></coordinates>\n"
        f"    <panel_attributes>{text}</panel_attributes>\n"
        f"    <additional_attributes>{points}</additional_attributes>\n"
        "  </element>\n"
    )

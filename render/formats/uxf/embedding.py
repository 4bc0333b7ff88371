"""The UMLet file of a type that we cannot read from a drawing: a comment holds the diagram."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from diagram.core.base import Position
from diagram.core.notice import Notice
from diagram.types import Diagram
from render.formats.embedded import Drawn, embedded, recovered
from render.formats.uxf.colours import nearest_fill
from render.formats.uxf.comments import PREFIX, Remark, comment, identified, with_comments
from render.formats.uxf.document import Document, UxfElement, write_document
from render.formats.uxf.graph import elements_of
from render.formats.uxf.panel import Panel
from render.formats.uxf.sheet import Sheet
from render.formats.uxf.sticking import STICKING_DISTANCE, distance, is_near
from render.geometry import cuts, grown
from render.scene import Point, Scene, Shape

_GAP = 4


def write_embedding(
    diagram: Diagram, scene: Scene, places: list[Position]
) -> tuple[bytes, list[Notice]]:
    shapes = tuple(piece for shape in scene.shapes for piece in _open_for_arrows(shape, scene))
    elements, warnings = elements_of(replace(scene, shapes=shapes))
    whole = comment(embedded(diagram, _drawn(elements), places))
    named = [with_comments(element, [comment(Remark(id=element.id))]) for element in elements]
    return write_document(named, [whole]), warnings


def _open_for_arrows(shape: Shape, scene: Scene) -> Iterator[Shape]:
    """In UMLet a summary bar is a box, so it leaves a gap where an arrow passes."""
    if shape.figure != "summary":
        yield shape
        return
    box, left = shape.box, shape.box.x
    segments = (segment for line in scene.connectors for segment in pairwise(line.points))
    gaps = sorted({a.x for a, b in segments if cuts((a, b), grown(box, _GAP))})
    for number, x in enumerate([*gaps, box.right + _GAP]):
        if x - _GAP > left:
            id_ = shape.id if left == box.x else f"{shape.id}/{number}"
            yield replace(shape, id=id_, box=box._replace(x=left, w=x - _GAP - left))
        left = max(left, x + _GAP)


def read_embedded(document: Document) -> tuple[Diagram | None, list[Notice]]:
    line = next((line for line in document.help if line.startswith(PREFIX)), "")
    if '"drawn"' not in line:
        return None, []
    return recovered(line.removeprefix(PREFIX), _drawn(identified(document.elements)[0]))


def _drawn(elements: Sequence[UxfElement]) -> dict[str, Drawn]:
    boxes = [piece for piece in Sheet.of(elements).boxes if piece.kind != "Text"]

    def holder(end: Point) -> str:
        near = (box for box in boxes if is_near(end, box.box, 9))
        stuck = (box for box in near if distance(end, box.outline) < STICKING_DISTANCE)
        return min(((box.area, box.element.id) for box in stuck), default=(0, ""))[1]

    def drawn(element: UxfElement) -> Drawn:
        panel, (x, y, w, h) = Panel(element), map(round, element.box)
        keys = [key for key in ("m1", "r1", "m2", "r2") if panel.label(key)]
        text = "\n".join((panel.text, *(line for key in keys for line in panel.label(key))))
        faces = "".join(str(row.line.italic + 2 * row.line.underline) for row in panel.rows)
        if points := element.points:
            ends = holder(points[0]), holder(points[-1])
            return Drawn(text=text, build=[panel.settings.get("lt", ""), *ends, *keys])
        build = [element.kind, panel.settings.get("symbol", ""), faces.rstrip("0")]
        return Drawn(text=text, build=build, place=(x, y, w, h), fill=nearest_fill(panel.settings))

    return {element.id: drawn(element) for element in elements}

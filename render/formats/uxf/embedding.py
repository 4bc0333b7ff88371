"""The UMLet file of a type that we cannot read from a drawing: a comment holds the whole diagram.

The comment counts while the drawing still says the same. Shapes may have been moved.
"""

import json
import re
from collections.abc import Sequence

from pydantic import BaseModel, JsonValue, ValidationError

from diagram.core.base import Position
from diagram.core.linking import link
from diagram.core.notice import Notice, UserError
from diagram.io.files import dump_diagram, load_diagram
from diagram.types import SPECS, Diagram
from render.formats.uxf.comments import (
    PREFIX,
    Remark,
    comment,
    identified,
    uncommented,
    with_comments,
)
from render.formats.uxf.document import Document, UxfElement, write_document
from render.formats.uxf.graph import elements_of
from render.formats.uxf.sheet import Sheet, digest
from render.formats.uxf.sticking import STICKING_DISTANCE, distance, is_near
from render.scene import Point, Scene

_LABEL_SHIFT = re.compile("(?:[mr][12]|c)pos=")


class _Embedded(BaseModel):
    # Digests of the drawing's content, and of where its shapes stood.
    content: str
    places: str
    diagram: JsonValue


def write_embedding(diagram: Diagram, scene: Scene) -> tuple[bytes, list[Notice]]:
    elements, warnings = elements_of(scene)
    bare = diagram.model_copy(deep=True)
    # Quotes from the requirements stay out of the file.
    for part in (bare, *bare.items()):
        part.evidence, part.opaque = [], {}
    bare.layout.previous = []
    remark = _Embedded(
        content=_content(elements), places=_places(elements), diagram=json.loads(dump_diagram(bare))
    )
    named = [with_comments(element, [comment(Remark(id=element.id))]) for element in elements]
    return write_document(named, [comment(remark)]), warnings


def read_embedded(document: Document) -> tuple[Diagram | None, list[Notice]]:
    line = next((line for line in document.help if line.startswith(PREFIX)), "")
    try:
        embedded = _Embedded.model_validate_json(line.removeprefix(PREFIX))
        diagram = link(load_diagram(json.dumps(embedded.diagram)).diagram)
    except (ValidationError, UserError):
        return None, []
    elements, _ = identified(document.elements)
    is_moved = embedded.places != _places(elements)
    # In a Gantt chart, places are content.
    if embedded.content != _content(elements) or (is_moved and diagram.type == "gantt"):
        notice = Notice(
            "This was {what}, and was changed in UMLet. I keep it as you drew it, but can no "
            "longer treat it as that type.",
            what=SPECS[diagram.type].in_a_sentence,
        )
        return None, [notice]
    items = {item.id for item in diagram.items()}
    shapes = (element for element in elements if element.id in items and not element.points)
    places = [Position(element=e.id, x=round(e.box.x), y=round(e.box.y)) for e in shapes]
    if is_moved:
        diagram.layout.pinned = places
    diagram.layout.previous = places
    return diagram, []


def _content(elements: Sequence[UxfElement]) -> str:
    """All texts, and what each line's ends stick to."""
    boxes = {piece.element.id: piece for piece in Sheet.of(elements).boxes}

    def holder(end: Point) -> str:
        near = (box for box in boxes.values() if box.kind != "Text" and is_near(end, box.box, 9))
        stuck = (box for box in near if distance(end, box.outline) < STICKING_DISTANCE)
        return min(((box.area, box.element.id) for box in stuck), default=(0, ""))[1]

    def said(element: UxfElement) -> tuple[object, ...]:
        lines = [
            line for line in uncommented(element.lines) if line and not _LABEL_SHIFT.match(line)
        ]
        return (
            element.id,
            element.kind,
            lines,
            [holder(p) for p in element.points[:1] + element.points[-1:]],
        )

    return digest(sorted(map(said, elements), key=repr), length=12)


def _places(elements: Sequence[UxfElement]) -> str:
    boxes = (
        (e.id, round(e.box.x), round(e.box.y), round(e.box.w)) for e in elements if not e.points
    )
    return digest(sorted(boxes), length=12)

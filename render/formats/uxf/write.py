"""From elements to the file, with comments for all that reading it would not find."""

from collections.abc import Sequence

from diagram.core.base import BaseDiagram, Item, Layout
from diagram.core.notice import Notice
from diagram.types.classes.model import UmlClass
from render.formats.uxf.comments import (
    DiagramRemark,
    Remark,
    comment,
    corrections,
    facts,
    fills_of,
    member_comment,
    text_digest,
    with_comments,
)
from render.formats.uxf.document import UxfElement, write_document
from render.formats.uxf.graph import elements_of
from render.formats.uxf.members import members_of
from render.formats.uxf.read import READERS
from render.formats.uxf.read_lifelines import LifelineReader
from render.formats.uxf.sheet import Sheet, is_role
from render.scene import Scene


def write_uxf(diagram: BaseDiagram, scene: Scene) -> tuple[bytes, list[Notice]]:
    elements, warnings = elements_of(scene)
    return write_elements(diagram, elements), warnings


def write_elements(
    diagram: BaseDiagram, elements: Sequence[UxfElement], help_lines: Sequence[str] = ()
) -> bytes:
    sheet = Sheet.of(elements)
    seen = (LifelineReader if diagram.type == "sequence" else READERS[diagram.type])(sheet).read()
    differences = Differences(seen, diagram)
    commented = [
        with_comments(element, differences.comments(element.id, text_digest(element)))
        if element.id in differences.items or is_role(element.id)
        else element
        for element in elements
    ]
    return write_document(commented, [*help_lines, differences.overall()])


class Differences:
    """Between the diagram that a reader sees in the file and the true one."""

    def __init__(self, seen: BaseDiagram, true: BaseDiagram) -> None:
        self.items = {item.id: item for item in true.items()}
        self._seen, self._true = seen, true
        self._seen_items = {item.id: item for item in seen.items()}
        self._fills = fills_of(seen), fills_of(true)

    def comments(self, id_: str, text: str, targets: list[str] | None = None) -> list[str]:
        seen, true = self._seen_items.get(id_), self.items.get(id_)
        remark, members = Remark(id=id_, text=text, targets=targets), []
        if seen and true and type(seen) is type(true):
            remark = remark.model_copy(update=self._corrections(seen, true))
        if isinstance(seen, UmlClass) and isinstance(true, UmlClass):
            members = members_of(true) if members_of(seen) != members_of(true) else []
        return [comment(remark), *map(member_comment, members)]

    def overall(self) -> str:
        true = self._true
        layout = Layout(direction=true.layout.direction, shape=true.layout.shape)
        style = {name: value for name, value in true.style if name != "fills"}
        fields = {"type": true.type, "layout": layout, **style}
        return comment(DiagramRemark.model_validate(fields | self._corrections(self._seen, true)))

    def _corrections(self, seen: Item | BaseDiagram, true: Item | BaseDiagram) -> dict[str, object]:
        return corrections(facts(seen, self._fills[0]), facts(true, self._fills[1]))

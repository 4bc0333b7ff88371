"""The elements of an imported file, kept in `opaque`: an item's with it, others with the diagram.

Diagram JSON comes from anywhere, so they are checked again whenever they are taken out.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, JsonValue, TypeAdapter, ValidationError

from diagram.core.base import BaseDiagram, View
from diagram.core.notice import Notice, UserError
from render.formats.uxf.comments import uncommented
from render.formats.uxf.document import (
    CODE_REMOVED,
    FARTHEST,
    KIND,
    SCRIPT,
    UxfElement,
    without_code,
    xml_text,
)
from render.formats.uxf.parsing import check_amount
from render.formats.uxf.sheet import DIAGRAM, Piece, Sheet
from render.scene import Point, Rect

KEY = "uxf"

D = TypeVar("D", bound=BaseDiagram)

_Place = Annotated[int, Field(ge=-FARTHEST, le=FARTHEST)]
_Size = Annotated[int, Field(ge=1, le=FARTHEST)]
_Along = Annotated[float, Field(ge=-2 * FARTHEST, le=2 * FARTHEST)]


class _Element(BaseModel):
    order: int
    kind: str = Field(pattern=KIND)
    box: tuple[_Place, _Place, _Size, _Size]
    text: str = ""
    points: list[tuple[_Along, _Along]] = []
    extra: str = ""
    id: str = ""


class _Whole(BaseModel):
    elements: list[_Element] = []
    help: str = ""
    view: View = View()


_ELEMENTS = TypeAdapter(list[_Element])


@dataclass(frozen=True)
class Kept:
    # In the order of the file. Those without an id belong to no item.
    elements: tuple[UxfElement, ...]
    help: tuple[str, ...]
    # What the file's classes showed.
    view: View
    warnings: tuple[Notice, ...]

    @property
    def font(self) -> str:
        """The command that sets the size of all text, if there is one."""
        return next((line for line in self.help if line.startswith("fontsize=")), "")


def is_imported(diagram: BaseDiagram) -> bool:
    return KEY in diagram.opaque


def keep(diagram: BaseDiagram, sheet: Sheet, help_lines: Sequence[str]) -> None:
    ids: dict[Piece, str] = defaultdict(str)
    ids |= {piece: piece.id for pieces in sheet.owned.values() for piece in pieces}
    ids |= {piece: id_ for id_, piece in sheet.shapes.items()}

    def stored(pieces: Sequence[Piece]) -> list[_Element]:
        return [_stored(replace(p.element, id=ids[p]), p.order) for p in dict.fromkeys(pieces)]

    for item in diagram.items():
        if pieces := sheet.owned.get(item.id):
            item.opaque = {KEY: [_data(element) for element in stored(pieces)]}
    rest = stored([*sheet.owned[DIAGRAM], *sheet.unclaimed()])
    whole = _Whole(elements=rest, help="\n".join(uncommented(help_lines)), view=sheet.view)
    diagram.opaque = {KEY: _data(whole)}


def kept_of(diagram: BaseDiagram) -> Kept:
    try:
        whole = _Whole.model_validate(diagram.opaque[KEY])
        owned = [_ELEMENTS.validate_python(item.opaque.get(KEY, [])) for item in diagram.items()]
    except ValidationError:
        raise UserError(
            Notice(
                "What the diagram keeps of its UMLet file, under “opaque”, is damaged. Remove "
                "those keys, or send the UMLet file again."
            )
        ) from None
    by_order = {element.order: element for part in (whole.elements, *owned) for element in part}
    stored = [by_order[order] for order in sorted(by_order)]
    help_lines, had_code = without_code(whole.help)
    elements = []
    for element in stored:
        lines, cut = without_code(element.text)
        had_code |= cut
        is_line = element.kind == "Relation" and len(element.points) > 1
        points = tuple(Point(*point) for point in element.points if is_line)
        extra = xml_text(element.extra)
        elements.append(
            UxfElement(element.kind, Rect(*element.box), lines, points, element.id, extra)
        )
    check_amount(elements)
    help_lines = uncommented(help_lines) if any(help_lines) else ()
    return Kept(tuple(elements), help_lines, whole.view, (CODE_REMOVED,) * had_code)


def without_kept_code(diagram: D) -> tuple[D, list[Notice]]:
    """For handing `opaque` on as it is. Code gets there only through diagram JSON."""
    opaque = [diagram.opaque, *(item.opaque for item in diagram.items())]
    if all(_harmless(each.get(KEY)) == each.get(KEY) for each in opaque):
        return diagram, []
    copy = diagram.model_copy(deep=True)
    for each in (copy.opaque, *(item.opaque for item in copy.items())):
        if KEY in each:
            each[KEY] = _harmless(each[KEY])
    return copy, [CODE_REMOVED]


def _harmless(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {key: _harmless(each) for key, each in value.items() if key != "custom_code"}
    if isinstance(value, list):
        return list(map(_harmless, value))
    if not isinstance(value, str):
        return value
    lines, cut = without_code(value)
    return "\n".join(lines) if cut else value


def _stored(element: UxfElement, order: int) -> _Element:
    # A script has no other place for the ids of its steps.
    lines = element.lines if element.kind == SCRIPT and element.id else uncommented(element.lines)
    x, y, w, h = map(round, element.box)
    return _Element(
        order=order,
        kind=element.kind,
        box=(x, y, w, h),
        text="\n".join(lines),
        points=list(element.points),
        extra=element.extra,
        id=element.id,
    )


def _data(model: BaseModel) -> JsonValue:
    return model.model_dump(mode="json", exclude_defaults=True)

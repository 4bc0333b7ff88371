"""What a picture does not show, in `//` lines: UMLet keeps those, but no tags of ours.

A comment gives an item's id, and the fields that reading the picture would get wrong. Those
count only while the picture still reads as it did, so whatever somebody changes in UMLet wins.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, Field, JsonValue, TypeAdapter, ValidationError

from diagram.core.base import BaseDiagram, Fill, Item, Layout, Part, View
from diagram.core.integrity import allowed_sorts, inside_themselves
from diagram.core.linking import reference_fields
from diagram.types import CoreType
from diagram.types.classes.model import Attribute, Method
from render.formats.uxf.document import UxfElement
from render.formats.uxf.members import Member
from render.formats.uxf.panel import Panel, with_commands
from render.formats.uxf.sheet import digest

M = TypeVar("M", bound=BaseModel)

PREFIX = "//umlbot "
# Quotes from the requirements stay out of the file. Members have comments of their own.
_NEVER = {"id", "evidence", "opaque", "operands", "literals", "attributes", "methods"}
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]|_(?=umletcode)")


class Corrections(BaseModel):
    # The digest of what the picture gave for these fields.
    seen: str = ""
    fields: dict[str, JsonValue] = {}


class Remark(Corrections):
    id: str = Field(pattern=r"^[^\x00-\x1f]{1,200}$")
    # The digest of the element's text, which tells it from an edited copy.
    text: str = ""
    # In a script: what a note is attached to, if it is not a step.
    targets: list[str] | None = None


class MemberRemark(BaseModel):
    literal: str | None = None
    attribute: Attribute | None = None
    method: Method | None = None


class DiagramRemark(Corrections):
    type: CoreType | None = None
    view: View = View()
    monochrome: bool = False
    dark: bool = False
    strict: bool = False
    layout: Layout = Layout()


def comment(remark: BaseModel) -> str:
    data = json.dumps(remark.model_dump(exclude_defaults=True), ensure_ascii=False)
    return PREFIX + _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", data)


def member_comment(member: Member) -> str:
    field = "literal" if isinstance(member, str) else type(member).__name__.lower()
    return comment(MemberRemark.model_validate({field: member}))


def with_comments(element: UxfElement, comments: Sequence[str]) -> UxfElement:
    return with_commands(replace(element, lines=uncommented(element.lines)), comments)


def uncommented(lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(line for line in lines if not line.startswith(PREFIX))


def remarks_in(lines: Iterable[str]) -> list[Remark]:
    return list(_parsed(lines, Remark))


def members_in(lines: Iterable[str]) -> list[Member]:
    given = (r.literal or r.attribute or r.method for r in _parsed(lines, MemberRemark))
    return [member for member in given if member]


def diagram_remark(help_lines: Iterable[str]) -> DiagramRemark:
    return next(_parsed(help_lines, DiagramRemark), DiagramRemark())


def text_digest(element: UxfElement) -> str:
    return digest(Panel(element).name)


def identified(elements: Sequence[UxfElement]) -> tuple[list[UxfElement], dict[str, Remark]]:
    """With the ids of their comments. Of copies, the first whose name is unchanged keeps it."""
    claims: dict[str, list[tuple[int, Remark]]] = defaultdict(list)
    for index, element in enumerate(elements):
        for remark in remarks_in(element.lines)[:1]:
            claims[remark.id].append((index, remark))
    result, remarks = list(elements), {}
    for id_, rivals in claims.items():
        index, remarks[id_] = min(rivals, key=lambda r: r[1].text != text_digest(elements[r[0]]))
        result[index] = replace(elements[index], id=id_)
    return result, remarks


def facts(part: Item | BaseDiagram, fills: Mapping[str, str]) -> dict[str, Any]:
    if isinstance(part, BaseDiagram):
        return part.model_dump(include={"title", "numbered"})
    return part.model_dump(exclude=_NEVER) | {"fill": fills.get(part.id)}


def fills_of(diagram: BaseDiagram) -> dict[str, str]:
    return {fill.element: fill.colour for fill in diagram.style.fills}


def corrections(seen: Mapping[str, Any], true: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a `Corrections` that leads from the one to the other."""
    fields = {name: value for name, value in true.items() if seen.get(name, value) != value}
    if "source" in fields:
        # Swapped ends take their labels along, so a change to one of those has to be noticed.
        fields |= {name: true[name] for name in true if name.startswith(("source_", "target_"))}
    return {"seen": _digest_of(seen, fields), "fields": fields} if fields else {}


def correct(diagram: BaseDiagram, whole: Corrections, remarks: Mapping[str, Remark]) -> None:
    """Applies those that are still true to the picture, and that leave the diagram sound."""
    fills, items = fills_of(diagram), {item.id: item for item in diagram.items()}
    parts: list[tuple[Item | BaseDiagram, Corrections]] = [(diagram, whole)]
    parts += [(items[id_], remark) for id_, remark in remarks.items() if id_ in items]
    for part, remark in parts:
        seen, fields = facts(part, fills), dict(remark.fields)
        if not fields or fields.keys() - seen.keys() or _digest_of(seen, fields) != remark.seen:
            continue
        fill, before = fields.pop("fill", None), dict(part)
        try:
            for name, value in fields.items():
                kind = type(part).model_fields[name].rebuild_annotation()
                setattr(part, name, TypeAdapter(kind).validate_python(value))
            if fill and isinstance(part, Item) and part.id not in fills:
                diagram.style.fills.append(
                    Fill.model_validate({"element": part.id, "colour": fill})
                )
            is_sound = not isinstance(part, Item) or _is_sound(part, before, items, diagram)
        except ValidationError:
            is_sound = False
        for name in () if is_sound else fields:
            setattr(part, name, before[name])


def _is_sound(
    item: Item, before: Mapping[str, Any], items: Mapping[str, Item], diagram: BaseDiagram
) -> bool:
    if getattr(item, "source", "") is None and getattr(item, "target", "") is None:
        return False
    if getattr(item, "parent", None) != before.get("parent") and inside_themselves(diagram):
        return False
    return all(_resolves(part, items) for part in item.parts())


def _resolves(part: Part, items: Mapping[str, Item]) -> bool:
    for field in reference_fields(type(part)):
        value = getattr(part, field)
        refs = value if isinstance(value, list) else [] if value is None else [value]
        if not all(isinstance(items.get(ref), allowed_sorts(type(part), field)) for ref in refs):
            return False
    return True


def _digest_of(seen: Mapping[str, Any], fields: Iterable[str]) -> str:
    return digest([seen[name] for name in sorted(fields)], length=6)


def _parsed(lines: Iterable[str], model: type[M]) -> Iterator[M]:
    """A comment that somebody has broken says nothing."""
    for line in lines:
        if line.startswith(PREFIX):
            try:
                yield model.model_validate_json(line.removeprefix(PREFIX))
            except ValidationError:
                continue

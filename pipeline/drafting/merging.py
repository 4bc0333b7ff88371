"""The elements that two parts of a text gave, as one diagram."""

from typing import Any

from diagram.core.base import Element, Item, Part
from diagram.core.editor import name_key
from diagram.core.linking import new_id, rewrite_references
from diagram.types import Diagram


def merged(diagram: Diagram, further: Diagram) -> Diagram:
    """Elements of one sort and name become one. Where the two disagree, `diagram` stands."""
    diagram, further = diagram.model_copy(deep=True), further.model_copy(deep=True)
    known = {_identity(element): element.id for element in diagram.elements()}
    taken = {item.id for item in diagram.items()}
    ids = {}
    for item in further.items():
        twin = known.get(_identity(item)) if isinstance(item, Element) else None
        old, item.id = item.id, twin or new_id(item, taken)
        ids[old] = item.id
        taken.add(item.id)
    rewrite_references(further, lambda ref: ids.get(ref, ref))
    _absorb(diagram, further)
    return diagram


def _absorb(part: Part, other: Part) -> None:
    for name, value in other:
        own = getattr(part, name)
        if isinstance(value, list):
            _extend(own, value)
        elif isinstance(value, Part) and isinstance(own, Part):
            _absorb(own, value)
        # A parent from each side could make a circle, and a kind has no value for "not said".
        elif own in ("", None) and name != "parent":
            setattr(part, name, value)


def _extend(entries: list[Any], further: list[Any]) -> None:
    known = {_identity(entry): entry for entry in entries}
    for entry in further:
        twin = known.get(_identity(entry))
        if twin is None:
            entries.append(entry)
        elif isinstance(twin, Part):
            _absorb(twin, entry)


def _identity(entry: object) -> object:
    if name := getattr(entry, "name", ""):
        return type(entry), name_key(name)
    if isinstance(entry, Item):
        return type(entry), entry.model_dump_json(exclude=set(Item.model_fields))
    return getattr(entry, "element", None) or name_key(str(entry))

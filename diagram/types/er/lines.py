"""One short line for each item of an entity-relationship diagram."""

from diagram.core.base import Item
from diagram.core.naming import Names, detailed, labelled
from diagram.core.notice import Notice
from diagram.types.er.model import Column, Entity, Relationship


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, Entity):
        return detailed(item.name, *(" ".join([c.name, *keys_of(c)]) for c in item.attributes))
    assert isinstance(item, Relationship)
    ends = f"{item.source_multiplicity} — {item.target_multiplicity}"
    return labelled(f"{names[item.source]} {ends} {names[item.target]}", item.label)


def keys_of(column: Column) -> list[str]:
    flags = {"PK": column.primary_key, "FK": column.foreign_key, "UK": column.unique}
    return [key for key, is_set in flags.items() if is_set]


def column_text(column: Column) -> str:
    typed = f"{column.name}: {column.type}" if column.type else column.name
    return " ".join([typed, *keys_of(column)])

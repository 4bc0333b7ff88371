"""One short line for each item of an architecture diagram."""

from diagram.core.base import Item
from diagram.core.naming import Names, arrow, detailed, labelled, within
from diagram.core.notice import Notice
from diagram.types.architecture.model import Connection, Group, Service

_KINDS = {
    "database": Notice("database"),
    "queue": Notice("queue"),
    "storage": Notice("storage"),
    "gateway": Notice("gateway"),
    "client": Notice("client"),
    "external": Notice("external"),
}


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, Group):
        return detailed(Notice("group {name}", name=item.name), within(item.parent, names))
    if isinstance(item, Service):
        kind = _KINDS.get(item.kind, "")
        return detailed(item.name, kind, item.technology, within(item.group, names))
    assert isinstance(item, Connection)
    source, target = names[item.source], names[item.target]
    line = labelled(f"{source} ↔ {target}" if item.two_way else arrow(source, target), item.label)
    return detailed(line, Notice("asynchronous") if item.asynchronous else "")

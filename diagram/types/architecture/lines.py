"""One short line for each item of an architecture diagram, in every notation."""

from diagram.core.base import Item
from diagram.core.naming import Names, arrow, detailed, guillemets, labelled, within
from diagram.core.notice import Notice
from diagram.types.architecture.model import C4Diagram, Connection, Group, Service

_KINDS = {
    "database": Notice("database"),
    "queue": Notice("queue"),
    "storage": Notice("storage"),
    "gateway": Notice("gateway"),
    "client": Notice("client"),
    "external": Notice("external"),
    "cloud": Notice("cloud"),
    "person": Notice("person"),
    "system": Notice("system"),
    "container": Notice("container"),
    "component": Notice("component"),
    "interface": Notice("interface"),
    "artifact": Notice("artifact"),
    "package": Notice("package"),
    "node": Notice("node"),
}
_LEVELS = {
    "context": Notice("Shown: people and systems"),
    "container": Notice("Shown: down to the containers"),
    "component": Notice("Shown: all levels"),
}


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, Connection):
        line = labelled(_connection(item, names), item.label)
        timing = Notice("asynchronous") if item.asynchronous else ""
        ends = item.source_multiplicity, item.target_multiplicity
        counts = " — ".join(end or "…" for end in ends) * any(ends)
        return detailed(line, counts, guillemets(item.stereotype), item.technology, timing)
    assert isinstance(item, Group | Service)
    details = _KINDS.get(item.kind, ""), guillemets(item.stereotype), item.technology
    party = _KINDS["external"] if item.external and item.kind != "external" else ""
    if isinstance(item, Service):
        line = detailed(item.name, *details, party, within(item.group, names))
    else:
        name = Notice("group {name}", name=item.name) if item.kind == "group" else item.name
        line = detailed(name, *details, party, within(item.parent, names))
    return labelled(line, item.description)


def _connection(line: Connection, names: Names) -> Notice:
    source = f"{names[line.source]}.{line.source_port}" if line.source_port else names[line.source]
    target = f"{names[line.target]}.{line.target_port}" if line.target_port else names[line.target]
    if line.kind == "call" and not line.two_way:
        return arrow(source, target)
    return {
        "call": Notice("{source} ↔ {target}", source=source, target=target),
        "link": Notice("{source} — {target}", source=source, target=target),
        "dependency": Notice("{source} depends on {target}", source=source, target=target),
        "provides": Notice("{source} provides {target}", source=source, target=target),
        "requires": Notice("{source} requires {target}", source=source, target=target),
        "realization": Notice("{source} implements {target}", source=source, target=target),
        "inheritance": Notice("{source} is a {target}", source=source, target=target),
        "aggregation": Notice("{source} ◇— {target}", source=source, target=target),
        "composition": Notice("{source} ◆— {target}", source=source, target=target),
    }[line.kind]


def level(diagram: C4Diagram) -> list[Notice]:
    return [_LEVELS[diagram.level]]

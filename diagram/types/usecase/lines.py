"""One short line for each item of a use case diagram."""

from diagram.core.base import Item
from diagram.core.naming import Names, arrow, detailed, guillemets, labelled, within
from diagram.core.notice import Notice
from diagram.types.usecase.model import Actor, Relation, System, UseCase


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, System):
        return detailed(Notice("system {name}", name=item.name), within(item.parent, names))
    if isinstance(item, Actor):
        role = Notice("actor") if item.primary else Notice("secondary actor")
        return detailed(item.name, role, guillemets(item.stereotype))
    if isinstance(item, UseCase):
        return detailed(item.name, guillemets(item.stereotype), within(item.system, names))
    assert isinstance(item, Relation)
    source, target = names[item.source], names[item.target]
    plain = Notice("{source} — {target}", source=source, target=target)
    lines = {
        "association": arrow(source, target) if item.directed else plain,
        "include": Notice("{source} includes {target}", source=source, target=target),
        "extend": Notice("{source} extends {target}", source=source, target=target),
        "inheritance": Notice("{source} is a {target}", source=source, target=target),
        "dependency": Notice("{source} depends on {target}", source=source, target=target),
    }
    return labelled(lines[item.kind], item.label)

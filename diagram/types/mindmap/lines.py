"""Short lines for a hierarchy and its topics."""

from collections import defaultdict

from diagram.core.base import Item
from diagram.core.naming import Names, arrow, detailed, listed, names_in
from diagram.core.notice import Notice
from diagram.types.mindmap.model import MindmapDiagram, Topic

_FORMS = {
    "mindmap": Notice("Drawn as a mind map"),
    "tree": Notice("Drawn as a tree"),
    "organisation": Notice("Drawn as an organisation chart"),
}


def describe(item: Item, names: Names) -> Notice:
    assert isinstance(item, Topic)
    under = Notice("under {name}", name=names[item.parent]) if item.parent else ""
    return detailed(item.name, item.role, under)


def settings(diagram: MindmapDiagram) -> list[Notice]:
    return [_FORMS[diagram.form]]


def branches(diagram: MindmapDiagram) -> list[Notice]:
    names, below = names_in(diagram), defaultdict(list)
    for topic in diagram.topics:
        if topic.parent:
            below[topic.parent].append(topic.name)
    return [arrow(names[parent], listed(children)) for parent, children in below.items()]

"""One short line for each item of an activity diagram."""

from diagram.core.base import Item
from diagram.core.naming import Names, arrow, bracketed, detailed, kind_of_pseudo, name_of
from diagram.core.notice import Notice
from diagram.types.activity.model import Flow, Lane, Node


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, Lane):
        return Notice("lane {name}", name=item.name)
    if isinstance(item, Node):
        lane = names[item.lane] if item.lane else ""
        return detailed(name_of(item), kind_of_pseudo(item), lane, item.partition)
    assert isinstance(item, Flow)
    return arrow(names[item.source], names[item.target], bracketed(item.guard))

"""One short line for each item of a state diagram."""

from diagram.core.base import Item
from diagram.core.naming import Names, arrow, detailed, kind_of_pseudo, name_of, within
from diagram.core.notice import Notice
from diagram.types.state.model import State, Transition


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, State):
        place = within(item.parent, names)
        return detailed(name_of(item), kind_of_pseudo(item), *item.activities, place)
    assert isinstance(item, Transition)
    return arrow(names[item.source], names[item.target], item.label)

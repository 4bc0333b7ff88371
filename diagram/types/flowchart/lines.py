"""One short line for each item of a flowchart."""

from diagram.core.base import Item
from diagram.core.naming import Names, arrow
from diagram.core.notice import Notice
from diagram.types.activity import lines as activity
from diagram.types.activity.model import Flow, Node

_TERMINALS = {"initial": "Start", "final": "End", "flow_final": "End"}


def caption(node: Node) -> str:
    """The words in its shape. The name of a merge, a fork or a join is only a handle."""
    if node.kind in _TERMINALS:
        name = node.name or _TERMINALS[node.kind]
        return name.capitalize() if name in ("start", "end") else name
    return node.name if node.kind in ("action", "decision") else ""


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, Flow):
        return arrow(names[item.source], names[item.target], item.guard)
    return activity.describe(item, names)

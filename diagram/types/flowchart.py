"""Flowcharts. They have the parts of an activity diagram, but need no start and no end."""

from collections.abc import Iterator
from typing import Literal

from diagram.core import faults, flow_rules
from diagram.core.base import Item
from diagram.core.edits import Confirm
from diagram.core.faults import Fault
from diagram.core.naming import Names, arrow
from diagram.core.notice import Notice
from diagram.core.spec import DIAGRAM, DraftedSpec, Triggers
from diagram.types.activity import lines as activity_lines
from diagram.types.activity.edits import ActivityEditor
from diagram.types.activity.model import Flow, Node, Process
from diagram.types.activity.spec import SPEC as ACTIVITY


class FlowchartDiagram(Process):
    """Any flow may have a `guard`, which is its label. A start or an end shows its name."""

    type: Literal["flowchart"] = "flowchart"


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
    return activity_lines.describe(item, names)


def _unique(editor: ActivityEditor, names: Names) -> Iterator[Fault]:
    yield from faults.repeated_names(editor.diagram.lanes)
    yield from faults.repeated_links(editor, editor.diagram.flows, names, describe)


def _flows_fit(editor: ActivityEditor, names: Names) -> Iterator[Fault]:
    nodes, flows = editor.diagram.nodes, editor.diagram.flows
    firsts = {flow.source for flow in flows} - {flow.target for flow in flows}
    starts = [node.id for node in nodes if node.kind == "initial"]
    if nodes and not starts:
        starts = [next((node for node in nodes if node.id in firsts), nodes[0]).id]
    yield from flow_rules.backward_lines(nodes, flows, names, describe)
    yield from flow_rules.unreachable(nodes, starts, [(f.source, f.target) for f in flows], names)
    yield from flow_rules.branching(nodes, flows, names)


def _no_dead_ends(editor: ActivityEditor, names: Names) -> Iterator[Fault]:
    nodes, sources = editor.diagram.nodes, {flow.source for flow in editor.diagram.flows}
    # In a chart that draws no end, any step may be the last.
    has_an_end = any(node.kind in flow_rules.ENDS for node in nodes)
    for node in nodes:
        may_be_last = node.kind in flow_rules.ENDS or (node.kind == "action" and not has_an_end)
        if node.id not in sources and not may_be_last:
            yield Fault(Notice("Nothing follows {name}.", name=names[node.id]))


SPEC = DraftedSpec(
    model=FlowchartDiagram,
    title=Notice("Flowchart"),
    in_a_sentence=Notice("a flowchart"),
    lines=Notice("flows"),
    shows=Notice("who does which step"),
    button=Notice("As flowchart"),
    kin=("activity", "sequence", "gantt", "class"),
    triggers=Triggers(
        command="flow[ -]?chart|fluss(?=diagramm)",
        names=rf"(?:flow|fluss|ablauf|swim[ -]?lane|prozess){DIAGRAM}|process (?:map|diagram)",
        subjects=r"swim[ -]?lanes",
        hints=r"swim[ -]?lanes?|lanes|bahnen|hands? over|handover|übergibt|escalates|eskaliert",
    ),
    describe=describe,
    edits=(*ACTIVITY.edits, Confirm),
    rules=(_unique, _flows_fit, _no_dead_ends),
    elements=ACTIVITY.elements,
    relations=ACTIVITY.relations,
)

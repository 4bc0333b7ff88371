"""The rules of flowcharts. Unlike an activity diagram, one needs no start and no end."""

from collections.abc import Iterator

from diagram.core import faults, flow_rules
from diagram.core.faults import Fault, Rule
from diagram.core.naming import Names
from diagram.core.notice import Notice
from diagram.types.activity.edits import ActivityEditor
from diagram.types.flowchart.lines import describe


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


RULES: tuple[Rule, ...] = (_unique, _flows_fit, _no_dead_ends)

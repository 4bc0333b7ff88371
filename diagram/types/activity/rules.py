"""The rules of activity diagrams."""

from collections.abc import Iterator
from functools import partial

from diagram.core import faults, flow_rules
from diagram.core.faults import Fault, Remedy, Rule
from diagram.core.naming import Names
from diagram.core.notice import Notice
from diagram.types.activity.edits import ActivityEditor
from diagram.types.activity.lines import describe
from diagram.types.activity.model import Flow, Node


def _unique(editor: ActivityEditor, names: Names) -> Iterator[Fault]:
    yield from faults.repeated_names(editor.diagram.lanes)
    yield from faults.repeated_links(editor, editor.diagram.flows, names, describe)


def _has_a_start(editor: ActivityEditor, names: Names) -> Iterator[Fault]:
    nodes, flows = editor.diagram.nodes, editor.diagram.flows
    if nodes and not any(node.kind == "initial" for node in nodes):
        firsts = {flow.source for flow in flows} - {flow.target for flow in flows}
        remedy = None
        if len(firsts) == 1:
            first = editor.find(firsts.pop(), Node)
            done = Notice("It now starts with {name}.", name=names[first.id])
            remedy = Remedy(done, partial(_start_at, editor, first))
        yield Fault(Notice("The diagram has no start."), remedy)


def _no_dead_ends(editor: ActivityEditor, names: Names) -> Iterator[Fault]:
    nodes, flows = editor.diagram.nodes, editor.diagram.flows
    sources, targets = {flow.source for flow in flows}, {flow.target for flow in flows}
    stuck = [node for node in nodes if node.id not in sources and node.kind not in flow_rules.ENDS]
    # Where there is an end, a dead end may as well be a forgotten flow, which code cannot guess.
    endless = not any(node.kind in flow_rules.ENDS for node in nodes)
    for node in stuck:
        remedy = None
        if endless and len(stuck) == 1 and node.id in targets and node.kind == "action":
            remedy = Remedy(Notice("An end was added."), partial(_end_after, editor, node))
        yield Fault(Notice("Nothing follows {name}.", name=names[node.id]), remedy)


def _flows_fit(editor: ActivityEditor, names: Names) -> Iterator[Fault]:
    nodes, flows = editor.diagram.nodes, editor.diagram.flows
    starts = [node.id for node in nodes if node.kind == "initial"]
    yield from flow_rules.backward_lines(nodes, flows, names, describe)
    yield from flow_rules.unreachable(nodes, starts, [(f.source, f.target) for f in flows], names)
    yield from flow_rules.branching(nodes, flows, names)


def _start_at(editor: ActivityEditor, first: Node) -> None:
    start = editor.add(Node(kind="initial", lane=first.lane), editor.diagram.nodes, 0)
    editor.add(Flow(source=start.id, target=first.id), editor.diagram.flows, 0)


def _end_after(editor: ActivityEditor, last: Node) -> None:
    end = editor.add(Node(kind="final", lane=last.lane), editor.diagram.nodes)
    editor.add(Flow(source=last.id, target=end.id), editor.diagram.flows)


RULES: tuple[Rule, ...] = (_unique, _has_a_start, _no_dead_ends, _flows_fit)

"""The graphs of activity and state diagrams."""

from collections import Counter
from collections.abc import Iterator

from diagram.core.base import BaseDiagram
from diagram.types.activity.model import ActivityDiagram
from diagram.types.activity.model import Node as Step
from diagram.types.state import State, StateDiagram, Transition
from render.layout import boxes
from render.layout.graph import DOWN, POINTED, RIGHT, Edge, Graph, Node, NodeKind
from render.scene import PARTITION_ID, UNNAMED_LANE_ID, Line
from render.text import text_width
from render.types.building import add_notes, forward_side, nest, share_trunks, texts

_ACTION_WIDTH = 190
_CIRCLES: dict[str, NodeKind] = {
    "initial": "initial",
    "final": "final",
    "flow_final": "flow_final",
    "history": "history",
    "deep_history": "deep_history",
}


def activity_graph(diagram: ActivityDiagram) -> Graph:
    forward = _forward(diagram)
    nodes = {
        node.id: boxes.rounded(node.id, [_action_text(node, diagram)])
        if node.kind == "action"
        else _control_node(node.id, node.kind, node.name, forward)
        for node in diagram.nodes
    }
    edges = [
        _arrow(flow.id, nodes[flow.source], nodes[flow.target], flow.guard and f"[{flow.guard}]")
        for flow in diagram.flows
    ]
    for edge in edges:
        edge.text_end = 0
    graph = Graph("layers", forward, list(nodes.values()), edges)
    for lane in diagram.lanes:
        nodes[lane.id] = boxes.heading(lane.id, "boundary", [boxes.lines(lane.name, bold=True)])
        graph.lanes.append(nodes[lane.id])
    nest(nodes, ((node.id, node.lane) for node in diagram.nodes))
    graph.nodes += graph.lanes or _partitions(diagram, nodes)
    _finish(graph, diagram)
    if graph.lanes:
        _give_everything_a_lane(graph)
    return graph


def _action_text(action: Step, diagram: ActivityDiagram) -> tuple[Line, ...]:
    """Where lanes leave no room for frames, UML puts a partition's name in brackets."""
    above = f"({action.partition})" if diagram.lanes and action.partition else ""
    return boxes.details(above, _ACTION_WIDTH) + boxes.lines(action.name, _ACTION_WIDTH)


def _partitions(diagram: ActivityDiagram, nodes: dict[str, Node]) -> list[Node]:
    frames: dict[str, Node] = {}
    for node in diagram.nodes:
        if (name := node.partition.strip()) and name not in frames:
            heading = [boxes.lines(name, bold=True)]
            frames[name] = boxes.heading(f"{PARTITION_ID}{len(frames)}", "boundary", heading)
        if name:
            frames[name].adopt(nodes[node.id])
    return list(frames.values())


def state_graph(diagram: StateDiagram) -> Graph:
    forward = _forward(diagram)
    parents = {state.parent for state in diagram.states}
    nodes = {s.id: _state_node(s, s.id in parents, forward) for s in diagram.states}
    nest(nodes, ((state.id, state.parent) for state in diagram.states))
    edges = [
        _arrow(t.id, nodes[t.source], nodes[t.target], _wording(t)) for t in diagram.transitions
    ]
    for edge in edges:
        if edge.source.kind == "diamond":
            edge.text_end = 0
    graph = Graph("net", forward, list(nodes.values()), edges)
    _finish(graph, diagram)
    if diagram.layout.direction == "auto":
        # Only the way in and the way out need point forward.
        for edge in edges:
            if all(node.kind in ("rounded", "composite") for node in edge.ends):
                edge.pull = "lean" if edge.pull == "flow" else "near"
    return graph


def _forward(diagram: BaseDiagram) -> int:
    wide = diagram.layout.direction == "auto" and diagram.layout.shape == "wide"
    return RIGHT if wide else forward_side(diagram)


def _state_node(state: State, composite: bool, forward: int) -> Node:
    if state.kind != "state" and not composite:
        return _control_node(state.id, state.kind, "", forward)
    compartments = [boxes.lines(state.name, _ACTION_WIDTH, bold=True)]
    if state.activities:
        entries = map(boxes.member_lines, state.activities)
        compartments.append(tuple(line for entry in entries for line in entry))
    if composite:
        return boxes.heading(state.id, "composite", compartments)
    return boxes.rounded(state.id, compartments)


def _control_node(id_: str, kind: str, name: str, forward: int) -> Node:
    if kind in _CIRCLES:
        size = 40 if "history" in kind else 20
        return Node(id_, _CIRCLES[kind], size, size)
    if kind in ("fork", "join"):
        return Node(id_, "bar", *((80, 20) if forward == DOWN else (20, 80)))
    return boxes.diamond(id_, name if kind == "decision" else "")


def _wording(transition: Transition) -> str:
    """Where it needs several lines, the trigger, the guard and the effect each start one."""
    if text_width(transition.label) <= boxes.LABEL_WIDTH:
        return transition.label
    parts = ("trigger", "guard", "effect")
    alone = (transition.model_copy(update=dict.fromkeys(set(parts) - {p}, "")) for p in parts)
    return "\n".join(part.label for part in alone)


def _arrow(id_: str, source: Node, target: Node, label: str) -> Edge:
    return Edge(id_, source, target, "flow", heads=("none", "open"), texts=texts(middle=label))


def _finish(graph: Graph, diagram: BaseDiagram) -> None:
    for edge in _loops_back(graph):
        edge.pull = "return"
    # A diamond has four tips; more lines than that must share them.
    exits = Counter(edge.source for edge in graph.edges if edge.source.kind in POINTED)
    entries = Counter(edge.target for edge in graph.edges if edge.target.kind in POINTED)
    for edge in graph.edges:
        if exits[edge.source] > 3 or entries[edge.target] > 3:
            edge.text_end = 0
    share_trunks((e for e in graph.edges if exits[e.source] > 3 and e.pull == "flow"), end=0)
    share_trunks(edge for edge in graph.edges if entries[edge.target] > 1)
    add_notes(graph, diagram)


def _loops_back(graph: Graph) -> Iterator[Edge]:
    """The edges that close a cycle, on a depth-first walk from the start."""
    leaving: dict[Node, list[tuple[Edge, Node]]] = {node: [] for node in graph.nodes}
    for edge in graph.edges:
        # Between containers, it is the containers that follow one another.
        sources, targets = ([node] if graph.lanes else node.lineage() for node in edge.ends)
        source = next((n for n in reversed(sources) if n not in targets), edge.source)
        target = next((n for n in reversed(targets) if n not in sources), edge.target)
        leaving[source].append((edge, target))
    entered = {target for exits in leaving.values() for _, target in exits}
    seen: set[Node] = set()
    for root in sorted(graph.nodes, key=lambda node: (node.kind != "initial", node in entered)):
        walk = {} if root in seen else {root: iter(leaving[root])}
        seen.add(root)
        while walk:
            step = next(walk[next(reversed(walk))], None)
            if step is None:
                walk.popitem()
            elif step[1] in walk:
                yield step[0]
            elif step[1] not in seen:
                seen.add(step[1])
                walk[step[1]] = iter(leaving[step[1]])


def _give_everything_a_lane(graph: Graph) -> None:
    """Control nodes and notes join a neighbour's lane; actions without one get an unnamed one."""
    strays = [node for node in graph.nodes if not node.parent and node not in graph.lanes]
    unnamed = Node(UNNAMED_LANE_ID, "boundary", 60, 30)
    for node in strays:
        if node.kind == "rounded":
            unnamed.adopt(node)

    def placed(node: Node) -> bool:
        return node.parent is not None or node in graph.lanes

    pairs = [(e.target, e.source) for e in graph.edges] + [e.ends for e in graph.edges]
    while pair := next(((a, b) for a, b in pairs if not placed(a) and placed(b)), None):
        pair[1].lineage()[-1].adopt(pair[0])
    for node in strays:
        if not node.parent:
            (unnamed if unnamed.children else graph.lanes[0]).adopt(node)
    if unnamed.children:
        graph.lanes.append(unnamed)
        graph.nodes.append(unnamed)
    # In the UMLet file an empty lane is a plain box, and no line may run through one.
    spans = [sorted(graph.lanes.index(n.lineage()[-1]) for n in edge.ends) for edge in graph.edges]
    crossed = {lane for first, last in spans for lane in graph.lanes[first + 1 : last]}
    graph.lanes.sort(key=lambda lane: lane in crossed and not lane.children)
    for lane in graph.lanes:
        if not lane.children:
            lane.adopt(Node(f"{lane.id}/room", "junction", 60, 40))
            graph.nodes += lane.children

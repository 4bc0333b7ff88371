"""The graph of a mind map, a tree or an organisation chart."""

from itertools import cycle

from diagram.core.base import Colour
from diagram.types.mindmap import MindmapDiagram, Topic
from render.layout import boxes
from render.layout.graph import DOWN, RIGHT, Edge, Graph, Node, round_up
from render.scene import BOUNDARY_ID, GRID
from render.types.building import share_trunks

_BRANCH_COLOURS: tuple[Colour, ...] = ("blue", "green", "orange", "purple", "teal", "red", "yellow")


def mindmap_graph(diagram: MindmapDiagram) -> Graph:
    """Each edge leads from a parent to a child. A note hangs on its first topic as one."""
    is_map, topics = diagram.form == "mindmap", diagram.topics
    roots = [topic for topic in topics if not topic.parent]
    if is_map and roots[1:] and diagram.title:
        roots = [Topic(id=BOUNDARY_ID, name=diagram.title)]
        topics = roots + [t.model_copy(update={"parent": t.parent or BOUNDARY_ID}) for t in topics]
    strong = {t.id for t in roots} | {t.id for t in topics if t.role}
    nodes = {t.id: _node(t, t.id in strong, is_map) for t in topics}
    edges = [
        Edge(f"{t.id}/parent", nodes[t.parent], nodes[t.id], "flow") for t in topics if t.parent
    ]
    share_trunks(edges, end=0)
    if is_map:
        _colour_branches(edges, {fill.element: fill.colour for fill in diagram.style.fills})
    notes = []
    for note in diagram.notes:
        notes.append(boxes.box(note.id, "note", [boxes.lines(note.text)], (60, 40), 30))
        notes[-1].h = round_up(notes[-1].h, 2 * GRID)
        if topic := next(filter(None, map(nodes.get, note.targets)), None):
            edges.append(Edge(f"{note.id}/0", topic, notes[-1], dashed=True))
    is_radial = is_map and diagram.layout.direction == "auto"
    forward = RIGHT if diagram.runs_right else DOWN
    graph = Graph("star" if is_radial else "layers", forward, [*nodes.values(), *notes], edges)
    graph.has_title = is_map and [root.name for root in roots] == [diagram.title]
    return graph


def _node(topic: Topic, bold: bool, is_map: bool) -> Node:
    text = boxes.lines(topic.name, bold=bold) + boxes.details(topic.role)
    node = boxes.box(topic.id, "rounded" if is_map else "class", [text], (80, 40), 30)
    node.h = round_up(node.h + 20 * (is_map and not topic.parent), 2 * GRID)
    return node


def _colour_branches(edges: list[Edge], chosen: dict[str, Colour]) -> None:
    parents = {edge.target: edge.source for edge in edges}
    firsts = [node for node, parent in parents.items() if parent not in parents]
    colours = {n: chosen.get(n.id, usual) for n, usual in zip(firsts, cycle(_BRANCH_COLOURS))}
    for edge in edges:
        first = edge.target
        while first not in colours:
            first = parents[first]
        edge.branch = edge.target.fill = colours[first]

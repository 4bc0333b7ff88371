"""The graphs of plans. A flowchart is drawn from its graph; the others need theirs for draw.io."""

from collections.abc import Callable
from typing import Any

from diagram.types.activity.model import ActivityDiagram
from diagram.types.architecture.model import ArchitectureDiagram
from diagram.types.er.lines import column_text
from diagram.types.er.model import Entity, ErDiagram
from diagram.types.flowchart.lines import caption
from diagram.types.flowchart.model import FlowchartDiagram
from diagram.types.mindmap.model import MindmapDiagram
from render.layout import boxes
from render.layout.graph import DOWN, RIGHT, Edge, Graph, Node, round_up
from render.scene import GRID, LINE_HEIGHT, Head, Line
from render.text import text_width
from render.types.building import add_notes, forward_side, nest, share_trunks, texts
from render.types.flows import activity_graph

_OUTLINED_TEXT_WIDTH = 110


def flowchart_graph(diagram: FlowchartDiagram) -> Graph:
    """An activity's graph, with the words inside its diamonds, starts and ends."""
    graph = activity_graph(ActivityDiagram(**dict(diagram) | {"type": "activity"}))
    nodes = {node.id: node for node in graph.nodes}
    for step in diagram.nodes:
        if step.kind != "action" and (words := caption(step)):
            node, text = nodes[step.id], _compact(words)
            node.kind = "diamond" if step.kind == "decision" else "usecase"
            node.compartments, node.caption = (text,), None
            # What fits into a diamond is half its size; into an oval, two thirds.
            growth = 1.75 if step.kind == "decision" else 1.4
            node.w = round_up(boxes.widest(text) * growth + 30, 2 * GRID)
            node.h = round_up(LINE_HEIGHT * (len(text) + 0.7) * growth, 2 * GRID)
    flows = {flow.id: flow for flow in diagram.flows}
    for edge in (edge for edge in graph.edges if edge.id in flows):
        if edge.heads[1] != "none":
            edge.heads = ("none", "filled_triangle")
        if edge.texts:
            edge.texts = texts(middle=flows[edge.id].guard)
    return graph


def mindmap_graph(diagram: MindmapDiagram) -> Graph:
    nodes = {t.id: boxes.rounded(t.id, [_captioned(t.name, t.role)]) for t in diagram.topics}
    edges = [
        Edge(f"{topic.id}/parent", nodes[topic.parent], nodes[topic.id], "flow")
        for topic in diagram.topics
        if topic.parent
    ]
    share_trunks(edges, end=0)
    forward = RIGHT if diagram.runs_right else DOWN
    return Graph("layers", forward, list(nodes.values()), edges)


def er_graph(diagram: ErDiagram) -> Graph:
    nodes = {entity.id: _table(entity) for entity in diagram.entities}
    edges = [
        Edge(link.id, nodes[link.source], nodes[link.target], texts=texts(middle=link.label))
        for link in diagram.relationships
    ]
    graph = Graph("net", forward_side(diagram), list(nodes.values()), edges)
    add_notes(graph, diagram)
    return graph


def architecture_graph(diagram: ArchitectureDiagram) -> Graph:
    nodes = {
        service.id: boxes.box(
            service.id, "rounded", [_captioned(service.name, service.technology)], (120, 80), 40
        )
        for service in diagram.services
    }
    nodes |= {g.id: boxes.heading(g.id, "boundary", [boxes.lines(g.name)]) for g in diagram.groups}
    nest(nodes, ((service.id, service.group) for service in diagram.services))
    nest(nodes, ((group.id, group.parent) for group in diagram.groups))
    boxes.enlarge_if_empty(nodes[group.id] for group in diagram.groups)
    edges = []
    for link in diagram.connections:
        tail: Head = "filled_triangle" if link.two_way else "none"
        ends = nodes[link.source], nodes[link.target]
        words = texts(middle=link.label)
        edges.append(
            Edge(link.id, *ends, "lean", link.asynchronous, (tail, "filled_triangle"), words)
        )
    graph = Graph("net", forward_side(diagram), list(nodes.values()), edges)
    add_notes(graph, diagram)
    return graph


def _compact(words: str) -> tuple[Line, ...]:
    longest = max(map(text_width, words.split()), default=0)
    return boxes.lines(words, min(max(_OUTLINED_TEXT_WIDTH, longest + 1), boxes.NAME_WIDTH))


def _captioned(name: str, second_line: str) -> tuple[Line, ...]:
    return boxes.lines(name) + (boxes.lines(second_line) if second_line else ())


def _table(entity: Entity) -> Node:
    rows = tuple(line for c in entity.attributes for line in boxes.member_lines(column_text(c)))
    return boxes.box(
        entity.id, "class", [boxes.lines(entity.name, bold=True), *filter(None, [rows])]
    )


GRAPHS: dict[str, Callable[[Any], Graph]] = {
    "flowchart": flowchart_graph,
    "mindmap": mindmap_graph,
    "er": er_graph,
    "architecture": architecture_graph,
}

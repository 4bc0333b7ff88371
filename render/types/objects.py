"""The graph of an object diagram."""

from diagram.types.objects import Object, ObjectDiagram, ObjectLink
from render.layout import boxes
from render.layout.graph import Edge, Graph, Node
from render.types.building import add_notes, follow_direction, forward_side, name_line, texts
from render.types.classes import LOOKS


def object_graph(diagram: ObjectDiagram) -> Graph:
    nodes = {each.id: _node(each) for each in diagram.objects}
    edges = [_edge(link, nodes) for link in diagram.links]
    follow_direction(edges, diagram)
    graph = Graph("net", forward_side(diagram), list(nodes.values()), edges)
    add_notes(graph, diagram)
    return graph


def _node(each: Object) -> Node:
    heading = boxes.lines(each.heading, boxes.MEMBER_WIDTH, bold=True, underline=True)
    slots = tuple(line for slot in each.slots for line in boxes.member_lines(slot))
    return boxes.box(each.id, "class", [heading, *filter(None, [slots])])


def _edge(link: ObjectLink, nodes: dict[str, Node]) -> Edge:
    tail, head, dashed, pull = LOOKS[link.kind]
    words = texts(middle=link.label, source_role=link.source_role, target_role=link.target_role)
    heads = tail, "open" if link.directed else head
    edge = Edge(link.id, nodes[link.source], nodes[link.target], pull, dashed, heads, words)
    if not dashed:
        name_line(edge, link.reading)
    return edge

"""The graph of an ER diagram, for draw.io."""

from diagram.types.er import Entity, ErDiagram, column_text
from render.layout import boxes
from render.layout.graph import Edge, Graph, Node
from render.types.building import add_notes, forward_side, texts


def er_graph(diagram: ErDiagram) -> Graph:
    nodes = {entity.id: _table(entity) for entity in diagram.entities}
    edges = [
        Edge(link.id, nodes[link.source], nodes[link.target], texts=texts(middle=link.label))
        for link in diagram.relationships
    ]
    graph = Graph("net", forward_side(diagram), list(nodes.values()), edges)
    add_notes(graph, diagram)
    return graph


def _table(entity: Entity) -> Node:
    rows = tuple(line for c in entity.attributes for line in boxes.member_lines(column_text(c)))
    return boxes.box(
        entity.id, "class", [boxes.lines(entity.name, bold=True), *filter(None, [rows])]
    )

"""The graph of an ER diagram."""

from itertools import zip_longest

from diagram.types.er import Column, Entity, ErDiagram, Relationship, column_text, keys_of
from render.layout import boxes
from render.layout.graph import Edge, Graph, Node, round_up
from render.picture.figures import column_widths
from render.scene import GRID, Line
from render.text import one_line, wrap
from render.types.building import add_notes, follow_direction, forward_side, name_line, texts
from render.types.classes import READS_NO_WAY

_CELL_WIDTH = 260


def er_graph(diagram: ErDiagram) -> Graph:
    nodes = {entity.id: _table(entity) for entity in diagram.entities}
    columns = {e.id: {column.name for column in e.attributes} for e in diagram.entities}
    edges = [_edge(link, nodes, columns) for link in diagram.relationships]
    follow_direction(edges, diagram)
    graph = Graph("net", forward_side(diagram), list(nodes.values()), edges)
    add_notes(graph, diagram)
    return graph


def _edge(link: Relationship, nodes: dict[str, Node], columns: dict[str, set[str]]) -> Edge:
    feet = link.source_multiplicity, link.target_multiplicity
    ends = nodes[link.source], nodes[link.target]
    # A triangle that somebody typed would not turn with the line.
    label = link.label.rstrip(" ▶►")
    edge = Edge(link.id, *ends, "near", link.dashed, feet, texts(middle=label))
    # A label that names the foreign key is no verb.
    if not (columns[link.source] | columns[link.target]).issuperset(label.split(", ")):
        name_line(edge, "none" if READS_NO_WAY.search(label) else "forward")
    return edge


def _table(entity: Entity) -> Node:
    rows = tuple(line for column in entity.attributes for line in _rows(column))
    heading = boxes.lines(entity.name, bold=True)
    node = boxes.box(entity.id, "class", [heading, *filter(None, [rows])], least=(120, 40))
    node.figure = "table" if rows else None
    node.w = max(node.w, round_up(sum(column_widths(rows)) + 6, 2 * GRID))
    return node


def _rows(column: Column) -> list[Line]:
    """UMLet and draw.io get each row as one text."""
    keys, needed = " ".join(keys_of(column)), "NOT NULL" * column.not_null
    texts = keys, column.name, column.type, needed, column.comment
    wrapped = [wrap(one_line(text), _CELL_WIDTH) for text in texts]
    rows = list(zip_longest(*wrapped, fillvalue=""))
    whole = "  ".join(filter(None, (column_text(column), column.comment)))
    plain = ["  ".join(filter(None, row)) for row in rows] if rows[1:] else [one_line(whole)]
    return [
        Line(text, underline=column.primary_key and bool(row[1]), cells=row)
        for text, row in zip(plain, rows, strict=True)
    ]

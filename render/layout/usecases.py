"""The graph of a use case diagram."""

from diagram.usecase.model import Actor, Relation, UseCase, UseCaseDiagram
from render.layout import boxes
from render.layout.building import add_notes, nest, share_trunks, texts
from render.layout.graph import DOWN, Edge, Graph, Node, round_up
from render.scene import GRID, LINE_HEIGHT, Head

BOUNDARY_ID = "/system"
_CASE_WIDTH = 150
_ACTOR_WIDTH = 130
# An ellipse is this much larger than the rectangle in it.
_ELLIPSE = 1.42


def use_case_graph(diagram: UseCaseDiagram) -> Graph:
    nodes = {actor.id: _actor_node(actor) for actor in diagram.actors}
    nodes |= {case.id: _case_node(case) for case in diagram.use_cases}
    nodes |= {system.id: _boundary(system.id, system.name) for system in diagram.systems}
    if diagram.use_cases and not diagram.systems:
        nodes[BOUNDARY_ID] = _boundary(BOUNDARY_ID, diagram.title)
    fallback = None if diagram.systems else BOUNDARY_ID
    nest(nodes, ((case.id, case.system or fallback) for case in diagram.use_cases))
    nest(nodes, ((system.id, system.parent) for system in diagram.systems))
    boxes.enlarge_if_empty(nodes[system.id] for system in diagram.systems)
    edges = [_edge(relation, nodes) for relation in diagram.relations]
    share_trunks(edge for edge in edges if edge.pull == "parent")
    graph = Graph("star", DOWN, list(nodes.values()), edges)
    add_notes(graph, diagram)
    return graph


def _boundary(id_: str, name: str) -> Node:
    return boxes.heading(id_, "boundary", [boxes.lines(name, 300, bold=True)])


def _actor_node(actor: Actor) -> Node:
    text = boxes.stereotype_lines(actor.stereotype) + boxes.lines(actor.name, _ACTOR_WIDTH)
    w = round_up(max(boxes.widest(text) + 10, 60), 2 * GRID)
    # The height that UMLet gives it on loading.
    return Node(actor.id, "actor", w, round_up(86 + LINE_HEIGHT * len(text)), (text,))


def _case_node(case: UseCase) -> Node:
    text = boxes.stereotype_lines(case.stereotype) + boxes.lines(case.name, _CASE_WIDTH)
    w = round_up(max(_ELLIPSE * boxes.widest(text) + 10, 120), 2 * GRID)
    h = round_up(max(_ELLIPSE * LINE_HEIGHT * len(text) + 10, 60), 2 * GRID)
    return Node(case.id, "usecase", w, h, (text,))


def _edge(relation: Relation, nodes: dict[str, Node]) -> Edge:
    kind = relation.kind
    dashed = kind in ("include", "extend", "dependency")
    head: Head = "open" if dashed or relation.directed else "none"
    keyword = f"«{kind}»" if kind in ("include", "extend") else ""
    return Edge(
        relation.id,
        nodes[relation.source],
        nodes[relation.target],
        "parent" if kind == "inheritance" else "near",
        dashed,
        ("none", "triangle" if kind == "inheritance" else head),
        texts(middle=f"{keyword}\n{relation.label}"),
    )

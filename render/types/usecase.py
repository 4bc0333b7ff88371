"""The graph of a use case diagram."""

from diagram.types.usecase import (
    POINT_PREFIX,
    POINTS_HEADING,
    Actor,
    Relation,
    UseCase,
    UseCaseDiagram,
)
from render.layout import boxes
from render.layout.graph import DOWN, LEFT, RIGHT, Edge, Graph, Node, round_up
from render.scene import BOUNDARY_ID, GRID, LINE_HEIGHT, Head, Line
from render.types.building import add_notes, nest, share_trunks, texts

# More use cases than this get flat ellipses, so that their column does not grow too long.
_FEW = 8
_CASE_WIDTHS = (150, 190)
# An ellipse is this much larger than the rectangle in it.
_ELLIPSE = 1.42


def use_case_graph(diagram: UseCaseDiagram) -> Graph:
    nodes = {actor.id: _actor_node(actor) for actor in diagram.actors}
    nodes |= {
        case.id: _case_node(case, diagram.extension_points(case), len(diagram.use_cases) > _FEW)
        for case in diagram.use_cases
    }
    nodes |= {system.id: _boundary(system.id, system.name) for system in diagram.systems}
    if diagram.use_cases and not diagram.systems:
        nodes[BOUNDARY_ID] = _boundary(BOUNDARY_ID, diagram.title)
    fallback = None if diagram.systems else BOUNDARY_ID
    nest(nodes, ((case.id, case.system or fallback) for case in diagram.use_cases))
    nest(nodes, ((system.id, system.parent) for system in diagram.systems))
    boxes.enlarge_if_empty(nodes[system.id] for system in diagram.systems)
    edges = [_edge(relation, nodes) for relation in diagram.relations]
    share_trunks(edge for edge in edges if edge.pull == "parent")
    graph = Graph("star", DOWN, list(nodes.values()), edges, has_title=BOUNDARY_ID in nodes)
    _join_families(edges)
    add_notes(graph, diagram)
    for wish in diagram.layout.placements:
        pair = nodes.get(wish.element), nodes.get(wish.of)
        if wish.side in ("left", "right"):
            _take_sides(*(pair if wish.side == "left" else pair[::-1]))
    for edge in edges:
        if edge.source.kind == "note" and not edge.source.parent:
            edge.source.flank = edge.target.flank
    return graph


def _join_families(edges: list[Edge]) -> None:
    """An actor with no lines but generalisations takes the side of its nearest kin with some."""
    settled = {node for edge in edges if edge.pull != "parent" for node in edge.ends}
    kin = [
        e.ends for e in edges if e.pull == "parent" and e.source.kind == e.target.kind == "actor"
    ]
    kin += [(parent, child) for child, parent in kin]
    while pair := next(((a, b) for a, b in kin if a not in settled and b in settled), None):
        pair[0].flank = pair[1].flank
        settled.add(pair[0])


def _take_sides(left: Node | None, right: Node | None) -> None:
    """A wish can send an actor to the other side of the system."""
    if left and right:
        if right.flank == LEFT and left.flank != RIGHT:
            right.flank = RIGHT
        elif left.flank == RIGHT:
            left.flank = LEFT
            right.flank = None if right.flank is None else RIGHT


def _boundary(id_: str, name: str) -> Node:
    if not name.strip():
        return Node(id_, "boundary", 60, 10)
    return boxes.heading(id_, "boundary", [boxes.lines(name, 300, bold=True)])


def _actor_node(actor: Actor) -> Node:
    node = boxes.actor(actor.id, actor.name, actor.stereotype)
    node.flank = LEFT if actor.primary else RIGHT
    return node


def _case_node(case: UseCase, points: list[str], flat: bool) -> Node:
    name = boxes.stereotype_lines(case.stereotype) + boxes.lines(case.name, _CASE_WIDTHS[flat])
    below = [line for point in points for line in boxes.member_lines(point)]
    parts = (name, (Line(POINTS_HEADING, bold=True), *below)) if points else (name,)
    text = [line for part in parts for line in part]
    w = round_up(max(_ELLIPSE * boxes.widest(text) + 10, 120), 2 * GRID)
    h = round_up(max(_ELLIPSE * LINE_HEIGHT * len(text) + 10, 40 if flat else 60), 2 * GRID)
    return Node(case.id, "usecase", w, h, parts)


def _edge(relation: Relation, nodes: dict[str, Node]) -> Edge:
    kind = relation.kind
    dashed = kind in ("include", "extend", "dependency")
    head: Head = "open" if dashed or relation.directed else "none"
    keyword = f"«{kind}»" if kind in ("include", "extend") else ""
    point = relation.extension_point and POINT_PREFIX + relation.extension_point
    return Edge(
        relation.id,
        nodes[relation.source],
        nodes[relation.target],
        "parent" if kind == "inheritance" else "near",
        dashed,
        ("none", "triangle" if kind == "inheritance" else head),
        texts(middle=f"{keyword}\n{relation.label}\n{point}"),
    )

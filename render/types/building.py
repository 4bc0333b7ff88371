"""The steps that the graphs of all diagram types share."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from diagram.core.base import BaseDiagram
from diagram.core.notice import Notice, UserError
from diagram.types.classes.model import Reading
from render.layout import boxes
from render.layout.graph import DOWN, END_ROLES, RIGHT, SIDES, Edge, Graph, Node, Text, Trunk
from render.scene import LabelRole
from render.text import text_width

# A note that has line breaks of its own keeps them, if it can.
_NOTE_WIDTHS = (240, 460)
_DEEPEST = 20


def forward_side(diagram: BaseDiagram) -> int:
    return RIGHT if diagram.layout.direction == "right" else DOWN


def nest(nodes: Mapping[str, Node], parents: Iterable[tuple[str, str | None]]) -> None:
    for child, parent in parents:
        if parent is not None:
            nodes[parent].adopt(nodes[child])
    if any(len(node.lineage()) > _DEEPEST + 1 for node in nodes.values()):
        raise UserError(
            Notice(
                "Packages, systems or states can be drawn inside each other only {limit} deep. "
                "Move some of them further out.",
                limit=_DEEPEST,
            )
        )


def texts(**given: str | None) -> dict[LabelRole, Text]:
    roles: tuple[LabelRole, ...] = ("middle", *END_ROLES[0], *END_ROLES[1])
    return {role: text for role in roles if (text := boxes.label(given.get(role)))}


def name_line(edge: Edge, reading: Reading) -> None:
    """Makes its middle text an association's name, with room for the reading triangle."""
    if text := edge.texts.get("middle"):
        edge.reading = reading
        if reading != "none":
            width = max(text_width(line + " ▶") for line in (text.lines[0], text.lines[-1]))
            edge.texts["middle"] = text._replace(w=max(text.w, width))


def follow_direction(edges: Iterable[Edge], diagram: BaseDiagram) -> None:
    """A direction that was asked for holds for every line."""
    for edge in edges if diagram.layout.direction != "auto" else ():
        edge.pull = "parent" if edge.pull == "parent" else "flow"


def share_trunks(edges: Iterable[Edge], end: int = 1) -> None:
    """Lets lines of one look run as one near that end, where each can still be told apart."""
    seen: set[tuple[Node, Node]] = set()
    for edge in edges:
        plain = not edge.texts or (edge.text_end is not None and len(edge.texts) == 1)
        simple = edge.source is not edge.target and not any(node.children for node in edge.ends)
        if plain and simple and not edge.trunk and edge.ends not in seen:
            seen.add(edge.ends)
            edge.trunk = Trunk(edge.ends[end], end, edge.heads[end], edge.dashed)
            edge.text_end = None if edge.text_end is None else 1 - end


def add_junction(graph: Graph, edge_id: str) -> Node:
    """A point of a line for something to be tied to: one with a free side, or a new cut."""
    for node in graph.nodes:
        if node.kind == "junction" and node.id == edge_id and _degree(graph, node) < len(SIDES):
            return node
    index, edge = next((i, e) for i, e in enumerate(graph.edges) if e.id == edge_id)
    junction = Node(edge_id, "junction", 0, 0)
    if container := _common_container(edge.ends):
        container.adopt(junction)
    late = dict(edge.end_texts(1))
    early = {role: text for role, text in edge.texts.items() if role not in late}
    graph.nodes.append(junction)
    graph.edges[index : index + 1] = [
        replace(edge, target=junction, heads=(edge.heads[0], "none"), texts=early, trunk=None),
        replace(edge, source=junction, heads=("none", edge.heads[1]), texts=late, trunk=None),
    ]
    graph.edges[index].end_boxes = edge.end_boxes[0], None
    graph.edges[index + 1].end_boxes = None, edge.end_boxes[1]
    return junction


def _degree(graph: Graph, node: Node) -> int:
    return sum(node in edge.ends for edge in graph.edges)


def add_notes(graph: Graph, diagram: BaseDiagram) -> None:
    nodes = {node.id: node for node in graph.nodes if node.kind != "junction"}
    for note in diagram.notes:
        text = boxes.lines(note.text, _NOTE_WIDTHS["\n" in note.text.strip()])
        nodes[note.id] = boxes.box(note.id, "note", [text], least=(60, 40), padding=30)
        graph.nodes.append(nodes[note.id])
    for note in diagram.notes:
        targets = [
            nodes.get(target) or add_junction(graph, target)
            for target in dict.fromkeys(note.targets)
            if target != note.id
        ]
        empty_lanes = (node for node in targets if node in graph.lanes and not node.children)
        if container := next(empty_lanes, None) or _common_container(targets):
            container.adopt(nodes[note.id])
        for index, target in enumerate(targets):
            graph.edges.append(Edge(f"{note.id}/{index}", nodes[note.id], target, dashed=True))


def _common_container(nodes: Iterable[Node]) -> Node | None:
    lineages = [node.lineage()[1:] for node in nodes]
    shared = (node for line in lineages for node in line if all(node in o for o in lineages))
    return next(shared, None)

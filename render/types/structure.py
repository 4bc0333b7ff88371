"""The graph of an architecture, component, deployment, package or C4 diagram."""

from collections import defaultdict
from itertools import product

from diagram.core.base import Colour
from diagram.types.architecture.levels import at_its_level
from diagram.types.architecture.model import (
    UNNAMED_PORT,
    C4Diagram,
    Connection,
    ConnectionKind,
    Group,
    Service,
    Structure,
)
from render.layout import boxes
from render.layout.graph import Edge, Graph, Node, Pull, round_up
from render.picture.figures import HEADING_ICON
from render.scene import DEPTH, GRID, ICON_SIZE, LINE_HEIGHT, Figure, Head, Icon, Line
from render.types.building import (
    add_notes,
    follow_direction,
    forward_side,
    nest,
    share_trunks,
    texts,
)
from render.types.classes import LOOKS

_WIDTH = 200
_WITH_ICONS = ("architecture", "c4")
# Lucide's names.
_SYMBOLS = {
    "service": "server",
    "database": "database",
    "queue": "rows-3",
    "storage": "hard-drive",
    "gateway": "network",
    "client": "monitor",
    "external": "globe",
    "cloud": "cloud",
    "person": "user",
    "system": "layers",
    "container": "server",
    "component": "box",
    "artifact": "file-code",
    "node": "server",
}
_FIGURES: dict[str, Figure] = {
    "component": "component",
    "artifact": "artifact",
    "database": "cylinder",
    "node": "cube",
}
_COLOURS: dict[str, Colour] = {
    "database": "teal",
    "storage": "teal",
    "queue": "orange",
    "gateway": "purple",
    "client": "green",
    "person": "green",
    "external": "grey",
    "system": "blue",
}
# Otherwise it is a container.
_C4_WORDS = {
    "person": "Person",
    "system": "Software System",
    "external": "Software System",
    "component": "Component",
    "node": "Node",
    "group": "",
    "package": "",
}
_LOOKS: dict[ConnectionKind, tuple[Head, Head, bool, Pull]] = {
    "call": ("none", "open", False, "lean"),
    "link": LOOKS["association"],
    "provides": LOOKS["association"],
    "requires": ("none", "socket", False, "near"),
    "dependency": LOOKS["dependency"],
    "realization": LOOKS["realization"],
    "inheritance": LOOKS["inheritance"],
    "aggregation": LOOKS["aggregation"],
    "composition": LOOKS["composition"],
}


def structure_graph(diagram: Structure) -> Graph:
    diagram = at_its_level(diagram) if isinstance(diagram, C4Diagram) else diagram
    holders, notation = diagram.holders(), diagram.type
    filled = set(holders.values())
    containers = {group.id for group in diagram.groups if group.kind == "container"}
    nodes = {s.id: _service_node(s, notation, s.group in containers) for s in diagram.services}
    nodes |= {g.id: _group_node(g, notation, g.id in filled) for g in diagram.groups}
    nest(nodes, holders.items())
    edges = [_edge(link, nodes, notation) for link in diagram.connections]
    _leave_sockets_empty(edges)
    follow_direction(edges, diagram)
    share_trunks(edge for edge in edges if edge.pull == "parent")
    graph = Graph("net", forward_side(diagram), list(nodes.values()), edges)
    graph.companions = _across_ports(edges)
    add_notes(graph, diagram)
    return graph


def _text(
    element: Service | Group, notation: str, width: float = _WIDTH, *, in_container: bool = False
) -> tuple[Line, ...]:
    detail = element.technology * (element.technology != element.name)
    if notation == "c4":
        sort = _C4_WORDS.get(element.kind, "Component" if in_container else "Container")
        detail = (said := ": ".join(filter(None, (sort, detail)))) and f"[{said}]"
    name = boxes.stereotype_lines(element.stereotype) + boxes.lines(element.name, width, bold=True)
    return name + boxes.details(detail, width)


def _service_node(service: Service, notation: str, in_container: bool) -> Node:
    if service.kind == "interface":
        return Node(service.id, "ball", 20, 20, caption=boxes.label(_in_one_text(service)))
    if service.kind == "person" and notation not in _WITH_ICONS:
        return boxes.actor(service.id, _in_one_text(service), service.stereotype)
    return _leaf(service, notation, in_container=in_container)


def _in_one_text(service: Service) -> str:
    technology = service.technology and f"[{service.technology}]"
    return "\n".join(filter(None, (service.name, technology, service.description)))


def _leaf(element: Service | Group, notation: str, *, in_container: bool = False) -> Node:
    text = _text(element, notation, in_container=in_container)
    text += boxes.lines(element.description, _WIDTH) if element.description.strip() else ()
    node = Node(element.id, "class", 0, 0, (text,))
    if notation in _WITH_ICONS:
        # C4 has people and their apps side by side.
        node.fill = (
            None if (notation, element.kind) == ("c4", "client") else _COLOURS.get(element.kind)
        )
    else:
        node.figure = _FIGURES.get(element.kind)
    is_plain = element.kind in ("service", "group") and notation not in _WITH_ICONS
    if not (node.figure or is_plain) and element.kind in _SYMBOLS:
        sort = element.stereotype if element.stereotype in ("database", "queue") else element.kind
        node.icon = Icon(_SYMBOLS[sort], element.technology, element.name)
    if element.external or element.kind == "external":
        node.fill, node.figure = "grey", node.figure or "dashed"
    # The symbol in a corner must keep clear of the name.
    sides = 56 if node.figure in ("component", "artifact") else 20 + DEPTH
    above = ICON_SIZE + 4 if node.icon else 2 * DEPTH * (node.figure in ("cube", "cylinder"))
    node.w = round_up(max(boxes.widest(text) + sides, 120), 2 * GRID)
    node.h = round_up(max(LINE_HEIGHT * len(text) + above + 18, 60), 2 * GRID)
    return node


def _group_node(group: Group, notation: str, is_filled: bool) -> Node:
    if group.kind == "package":
        name = boxes.stereotype_lines(group.stereotype) + boxes.lines(group.name)
        name += boxes.details(group.technology) + boxes.details(group.description)
        node = boxes.heading(group.id, "package", [name])
        if not is_filled:
            boxes.enlarge_if_empty([node])
        return node
    if not is_filled and group.kind != "group":
        return _leaf(group, notation)
    text = _text(group, notation, 1.3 * _WIDTH)
    # C4 describes a system or a container only where it is closed.
    if notation != "c4" or group.kind not in ("system", "container"):
        text += boxes.details(group.description, 1.3 * _WIDTH)
    node = boxes.heading(group.id, "boundary", [text])
    node.figure = "dashed" if notation in _WITH_ICONS else _FIGURES.get(group.kind)
    if notation == "architecture" or (notation == "c4" and group.kind == "node"):
        symbol = "server" if group.kind == "node" else "group"
        node.icon = Icon(symbol, group.technology, group.name)
    node.w += round_up(HEADING_ICON + 6, 2 * GRID) * bool(node.icon or node.figure == "component")
    node.h += DEPTH * (node.figure == "cube") + 30 * (not is_filled)
    node.fill = "grey" if group.external else None
    return node


def _edge(link: Connection, nodes: dict[str, Node], notation: str) -> Edge:
    tail, head, dashed, pull = _LOOKS[link.kind]
    source, target = nodes[link.source], nodes[link.target]
    if link.kind == "call" and notation in _WITH_ICONS:
        head = "filled_triangle"
    if head == "socket" and target.kind != "ball":
        head, dashed = "open", True
    if link.kind == "realization" and target.kind == "ball":
        tail, head, dashed, pull = _LOOKS["provides"]
    if link.two_way and link.kind in ("call", "dependency"):
        tail = head
    above = link.stereotype and f"«{link.stereotype}»"
    below = link.technology and f"[{link.technology}]"
    words = texts(
        middle=f"{above}\n{link.label}\n{below}",
        source_role=_shown(link.source_port),
        target_role=_shown(link.target_port),
        source_multiplicity=link.source_multiplicity,
        target_multiplicity=link.target_multiplicity,
    )
    edge = Edge(link.id, source, target, pull, dashed or link.asynchronous, (tail, head), words)
    edge.end_boxes = "" if link.source_port else None, "" if link.target_port else None
    edge.ports = link.source_port, link.target_port
    return edge


def _shown(port: str) -> str:
    return "" if port.startswith(UNNAMED_PORT) else port


def _leave_sockets_empty(edges: list[Edge]) -> None:
    """A ball would say that somebody provides the interface."""
    required = {edge.target for edge in edges if edge.heads[1] == "socket"}
    for edge in edges:
        required -= {edge.source} if edge.heads[1] == "socket" else {*edge.ends}
    for node in required:
        node.figure = "gap"


def _across_ports(edges: list[Edge]) -> list[tuple[Node, Node]]:
    """What a port joins, inside and outside, so that both stand near it."""
    sides: dict[tuple[Node, str], tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
    for edge, end in product(edges, (0, 1)):
        owner, other = edge.ends[end], edge.ends[1 - end]
        if edge.ports[end] and other is not owner:
            sides[owner, edge.ports[end]][owner in other.lineage()].append(other)
    return [(outer[0], inner[0]) for outer, inner in sides.values() if outer and inner]

"""The graph of an architecture diagram, for draw.io."""

from diagram.types.architecture import ArchitectureDiagram
from render.layout import boxes
from render.layout.graph import Edge, Graph
from render.scene import Head
from render.types.building import add_notes, forward_side, nest, texts


def architecture_graph(diagram: ArchitectureDiagram) -> Graph:
    nodes = {
        service.id: boxes.box(
            service.id,
            "rounded",
            [boxes.captioned(service.name, service.technology)],
            (120, 80),
            40,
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

"""The graph of a hierarchy, for draw.io."""

from diagram.types.mindmap import MindmapDiagram
from render.layout import boxes
from render.layout.graph import DOWN, RIGHT, Edge, Graph
from render.types.building import share_trunks


def mindmap_graph(diagram: MindmapDiagram) -> Graph:
    nodes = {t.id: boxes.rounded(t.id, [boxes.captioned(t.name, t.role)]) for t in diagram.topics}
    edges = [
        Edge(f"{topic.id}/parent", nodes[topic.parent], nodes[topic.id], "flow")
        for topic in diagram.topics
        if topic.parent
    ]
    share_trunks(edges, end=0)
    forward = RIGHT if diagram.runs_right else DOWN
    return Graph("layers", forward, list(nodes.values()), edges)

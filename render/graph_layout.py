"""The way in: from a linked diagram to its scene."""

from collections.abc import Iterable
from dataclasses import replace

from diagram.core.base import Position
from diagram.core.notice import Notice
from diagram.types import Diagram
from render.layout.assembly import assemble
from render.layout.constraints import misplaced_parents, unmet_wishes
from render.layout.fixed.pins import keep_pins
from render.layout.graph import Drawing, Graph, Node
from render.options import Graphviz
from render.scene import Point, Scene
from render.types.table import RENDERING

CROWDED = Notice(
    "The pinned positions leave too little room, so some shapes, lines or labels "
    "overlap. Move them apart, or unpin them."
)


def graph_of(diagram: Diagram) -> Graph:
    build = RENDERING[diagram.type].graph
    assert build, "this type has no graph"
    return build(diagram)


def draw_freely(diagram: Diagram, graph: Graph, graphviz: Graphviz) -> Drawing:
    """Pins count only as former positions."""
    layout = diagram.layout
    previous = by_node(graph, [*layout.previous, *layout.pinned])
    arrange = RENDERING[diagram.type].arrange
    return arrange(graph, layout, previous, graphviz) if graph.nodes else Drawing()


def lay_out(diagram: Diagram, graphviz: Graphviz = "auto") -> Scene:
    if own := RENDERING[diagram.type].scene:
        return own(diagram)
    graph = graph_of(diagram)
    pins = by_node(graph, diagram.layout.pinned)
    drawing = draw_freely(diagram, graph, graphviz)
    warnings = []
    if pins:
        drawing, clean = keep_pins(graph, drawing, pins)
        if not clean:
            warnings.append(CROWDED)
    title = "" if graph.has_title else diagram.title
    scene = assemble(diagram, graph, drawing, title, in_place=bool(pins))
    warnings += [*unmet_wishes(diagram, scene), *misplaced_parents(diagram, graph, scene)]
    return replace(scene, warnings=tuple(warnings))


def by_node(graph: Graph, positions: Iterable[Position]) -> dict[Node, Point]:
    nodes = {node.id: node for node in graph.nodes if node.kind != "junction"}
    return {nodes[p.element]: Point(p.x, p.y) for p in positions if p.element in nodes}

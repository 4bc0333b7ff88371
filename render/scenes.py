"""The way in: from a linked diagram to its scene."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from diagram.core.base import BaseDiagram, Layout, Position
from diagram.core.notice import Notice
from render.layout.assembly import assemble
from render.layout.constraints import misplaced_parents, unmet_wishes
from render.layout.fixed.pins import keep_pins
from render.layout.graph import Drawing, Graph, Node
from render.layout.grid.search import draw_on_table
from render.layout.usecase.search import draw_star
from render.options import Graphviz
from render.scene import Point, Scene
from render.types.classes import class_graph
from render.types.flows import activity_graph, state_graph
from render.types.plans import GRAPHS as PLAN_GRAPHS
from render.types.usecase import BOUNDARY_ID, use_case_graph

Drawer = Callable[[Graph, Layout, Mapping[Node, Point], Graphviz], Drawing]

_TYPES: dict[str, tuple[Callable[[Any], Graph], Drawer]] = {
    "class": (class_graph, draw_on_table),
    "usecase": (use_case_graph, draw_star),
    "activity": (activity_graph, draw_on_table),
    "state": (state_graph, draw_on_table),
    **{type_: (build, draw_on_table) for type_, build in PLAN_GRAPHS.items()},
}


CROWDED = Notice(
    "The pinned positions leave too little room, so some shapes, lines or labels "
    "overlap. Move them apart, or unpin them."
)


def graph_of(diagram: BaseDiagram) -> Graph:
    return _TYPES[diagram.type][0](diagram)


def draw_freely(diagram: BaseDiagram, graph: Graph, graphviz: Graphviz) -> Drawing:
    """Pins count only as former positions."""
    layout = diagram.layout
    previous = by_node(graph, [*layout.previous, *layout.pinned])
    return _TYPES[diagram.type][1](graph, layout, previous, graphviz) if graph.nodes else Drawing()


def lay_out(diagram: BaseDiagram, graphviz: Graphviz = "auto") -> Scene:
    graph = graph_of(diagram)
    pins = by_node(graph, diagram.layout.pinned)
    drawing = draw_freely(diagram, graph, graphviz)
    warnings = []
    if pins:
        drawing, clean = keep_pins(graph, drawing, pins)
        if not clean:
            warnings.append(CROWDED)
    # The boundary that stands in for a system bears the title already.
    title = "" if any(node.id == BOUNDARY_ID for node in graph.nodes) else diagram.title
    scene = assemble(diagram, graph, drawing, title, in_place=bool(pins))
    warnings += [*unmet_wishes(diagram, scene), *misplaced_parents(diagram, graph, scene)]
    return replace(scene, warnings=tuple(warnings))


def by_node(graph: Graph, positions: Iterable[Position]) -> dict[Node, Point]:
    nodes = {node.id: node for node in graph.nodes if node.kind != "junction"}
    return {nodes[p.element]: Point(p.x, p.y) for p in positions if p.element in nodes}

"""The way in: from a linked diagram to its scene."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from diagram.base import BaseDiagram, Layout, Position
from diagram.notice import Notice
from render.layout.assembly import assemble
from render.layout.classes import class_graph
from render.layout.flows import activity_graph, state_graph
from render.layout.graph import Drawing, Graph, Node
from render.layout.pinning import keep_pins
from render.layout.plans import GRAPHS as PLAN_GRAPHS
from render.layout.search import draw_on_table
from render.layout.stars import draw_star
from render.layout.usecases import BOUNDARY_ID, use_case_graph
from render.layout.wishes import misplaced_parents, unmet_wishes
from render.options import Graphviz
from render.scene import Point, Scene

Drawer = Callable[[Graph, Layout, Mapping[Node, Point], Graphviz], Drawing]

_TYPES: dict[str, tuple[Callable[[Any], Graph], Drawer]] = {
    "class": (class_graph, draw_on_table),
    "usecase": (use_case_graph, draw_star),
    "activity": (activity_graph, draw_on_table),
    "state": (state_graph, draw_on_table),
    **{type_: (build, draw_on_table) for type_, build in PLAN_GRAPHS.items()},
}


def lay_out(diagram: BaseDiagram, graphviz: Graphviz = "auto") -> Scene:
    build, draw = _TYPES[diagram.type]
    graph, layout = build(diagram), diagram.layout
    pins = _by_node(graph, layout.pinned)
    previous = _by_node(graph, layout.previous) | pins
    drawing = draw(graph, layout, previous, graphviz) if graph.nodes else Drawing()
    warnings = []
    if pins:
        drawing, clean = keep_pins(graph, drawing, pins)
        if not clean:
            warnings.append(
                Notice(
                    "The pinned positions leave too little room, so some shapes, lines or labels "
                    "overlap. Move them apart, or unpin them."
                )
            )
    # The boundary that stands in for a system bears the title already.
    title = "" if any(node.id == BOUNDARY_ID for node in graph.nodes) else diagram.title
    scene = assemble(diagram, graph, drawing, title, in_place=bool(pins))
    warnings += [*unmet_wishes(diagram, scene), *misplaced_parents(diagram, graph, scene)]
    return replace(scene, warnings=tuple(warnings))


def _by_node(graph: Graph, positions: Iterable[Position]) -> dict[Node, Point]:
    nodes = {node.id: node for node in graph.nodes if node.kind != "junction"}
    return {nodes[p.element]: Point(p.x, p.y) for p in positions if p.element in nodes}

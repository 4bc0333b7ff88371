"""The way in: from a linked diagram to its scene."""

from collections.abc import Callable
from typing import Any

from diagram.base import BaseDiagram
from render.layout.assembly import assemble
from render.layout.classes import class_graph
from render.layout.flows import activity_graph, state_graph
from render.layout.graph import Drawing, Graph
from render.layout.lattice import Lattice
from render.layout.orthogonal import draw_orthogonal
from render.layout.placement import Placer
from render.layout.routing import route
from render.layout.usecases import BOUNDARY_ID, use_case_graph
from render.options import Graphviz
from render.scene import Scene

_GRAPHS: dict[str, Callable[[Any], Graph]] = {
    "class": class_graph,
    "usecase": use_case_graph,
    "activity": activity_graph,
    "state": state_graph,
}


def lay_out(diagram: BaseDiagram, graphviz: Graphviz = "auto") -> Scene:
    graph = _GRAPHS[diagram.type](diagram)
    drawing = Drawing()
    if graph.nodes:
        placer = Placer(graph, diagram.layout, graphviz)
        found = []
        for attempt in range(3 if len(graph.nodes) < 40 else 1):
            lattice = Lattice(graph, placer.turned(placer.place(attempt)))
            found.append((lattice, route(lattice)))
            if not found[-1][1].crossings:
                break
        drawing = draw_orthogonal(*min(found, key=lambda pair: pair[1].cost))
    titled = any(node.id == BOUNDARY_ID for node in graph.nodes)
    return assemble(diagram, graph, drawing, "" if titled else diagram.title)

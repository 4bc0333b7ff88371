"""The way in: from a linked diagram to its scene."""

from collections.abc import Iterable
from dataclasses import replace

from diagram.core.base import Position
from diagram.core.notice import Notice
from diagram.types import Diagram
from diagram.types.classes.model import ClassDiagram
from render.layout.assembly import assemble
from render.layout.constraints import misplaced_parents, unmet_wishes
from render.layout.fixed.pins import keep_pins
from render.layout.graph import Drawing, Graph, Node
from render.layout.spans import with_span
from render.options import Graphviz
from render.scene import Point, Scene
from render.types.classes import constraint_lines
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
    if isinstance(diagram, ClassDiagram) and (scene := _with_short_constraints(diagram, graphviz)):
        return scene
    return _scene(diagram, graph_of(diagram), graphviz)


def _scene(diagram: Diagram, graph: Graph, graphviz: Graphviz) -> Scene:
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


def _with_short_constraints(diagram: ClassDiagram, graphviz: Graphviz) -> Scene | None:
    """Where they fit into the finished picture. Otherwise they are routed like all lines."""
    noted = {target for note in diagram.notes for target in note.targets}
    if not diagram.constraints or any(rule.id in noted for rule in diagram.constraints):
        return None
    bare, lines = diagram.model_copy(update={"constraints": []}), list(constraint_lines(diagram))
    graph = graph_of(bare)
    for _, ends, _ in lines:
        # Their far ends side by side, so that the two leave their common class at a narrow angle.
        first, second = ({n for e in graph.edges if e.id == id_ for n in e.ends} for id_ in ends)
        if len(far := [node for node in graph.nodes if node in first ^ second]) == 2:
            graph.companions += [(far[0], far[1])]
    for needs_room in (False, True):
        scene: Scene | None = _scene(bare, replace(graph, needs_room=needs_room), graphviz)
        for id_, ends, text in lines:
            scene = scene and with_span(scene, id_, ends, text)
        if scene:
            break
    return scene


def by_node(graph: Graph, positions: Iterable[Position]) -> dict[Node, Point]:
    nodes = {node.id: node for node in graph.nodes if node.kind != "junction"}
    return {nodes[p.element]: Point(p.x, p.y) for p in positions if p.element in nodes}

"""The graph of a flowchart."""

from diagram.core.base import Colour
from diagram.types.activity.model import ActivityDiagram
from diagram.types.flowchart import FlowchartDiagram, caption
from render.layout import boxes
from render.layout.graph import Graph, round_up
from render.scene import GRID, LINE_HEIGHT, Line
from render.text import text_width
from render.types.building import texts
from render.types.flows import activity_graph

_OUTLINED_TEXT_WIDTH = 110
_COLOURS: dict[str, Colour] = {
    "initial": "green",
    "final": "grey",
    "flow_final": "grey",
    "decision": "yellow",
}


def flowchart_graph(diagram: FlowchartDiagram) -> Graph:
    """An activity's graph, with the words inside its diamonds, starts and ends."""
    graph = activity_graph(ActivityDiagram(**dict(diagram) | {"type": "activity"}))
    nodes = {node.id: node for node in graph.nodes}
    for step in diagram.nodes:
        nodes[step.id].fill = _COLOURS.get(step.kind)
        if step.kind != "action" and (words := caption(step)):
            node, text = nodes[step.id], _compact(words)
            node.kind = "diamond" if step.kind == "decision" else "usecase"
            node.compartments, node.caption = (text,), None
            # What fits into a diamond is half its size; into an oval, two thirds.
            growth = 1.75 if step.kind == "decision" else 1.4
            node.w = round_up(boxes.widest(text) * growth + 30, 2 * GRID)
            node.h = round_up(LINE_HEIGHT * (len(text) + 0.7) * growth, 2 * GRID)
    flows = {flow.id: flow for flow in diagram.flows}
    for edge in (edge for edge in graph.edges if edge.id in flows):
        if edge.heads[1] != "none":
            edge.heads = ("none", "filled_triangle")
        if edge.texts:
            edge.texts = texts(middle=flows[edge.id].guard)
    return graph


def _compact(words: str) -> tuple[Line, ...]:
    longest = max(map(text_width, words.split()), default=0)
    return boxes.lines(words, min(max(_OUTLINED_TEXT_WIDTH, longest + 1), boxes.NAME_WIDTH))

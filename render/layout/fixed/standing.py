"""A drawing that stays as it is: growing its shapes, adding lanes, and lines between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from render.geometry import bounds, grown, on_grid, overlap
from render.layout.fixed.router import connect
from render.layout.graph import Drawing, Graph, Node
from render.scene import Rect

PADDING = 20
# Which share of the growth goes to the left and to the top.
_ANCHORS = ((0, 0), (1, 0), (0, 1), (1, 1), (0.5, 0), (0, 0.5), (0.5, 0.5), (0.5, 1))
_CENTRED = ("actor", "usecase", "rounded")


@dataclass
class Standing:
    """What stays where it is."""

    boxes: dict[Node, Rect] = field(default_factory=dict)
    # Shapes and texts that the graph does not know. Things may lie inside a frame.
    solids: list[Rect] = field(default_factory=list)
    frames: list[Rect] = field(default_factory=list)
    # Lines, with their labels.
    lines: Drawing = field(default_factory=Drawing)
    # The nodes whose boxes have grown.
    enlarged: set[Node] = field(default_factory=set)

    def enlarge(self, node: Node, w: float, h: float) -> bool:
        """On whichever side has room. False if none has."""
        old, kin = self.boxes[node], {*node.lineage(), *node.leaves()}
        others = [b for n, b in self.boxes.items() if n not in kin and node not in n.lineage()]
        anchors = ((0.5, 0), *_ANCHORS) if node.kind in _CENTRED and not node.children else _ANCHORS
        for gap, (left, up) in product(
            (PADDING, 0), anchors[:1] if node.kind == "actor" else anchors
        ):
            x, y = old.x - on_grid(left * (w - old.w)), old.y - on_grid(up * (h - old.h))
            box = Rect(x, y, w, h)
            if not any(_comes_near(old, box, other, gap) for other in (*others, *self.solids)):
                self.boxes[node] = box
                self.enlarged.add(node)
                return True
        return False


def add_lanes(graph: Graph, standing: Standing) -> None:
    """A new lane is a strip after the others."""
    for lane in (lane for lane in graph.lanes if lane not in standing.boxes):
        if others := [standing.boxes[other] for other in graph.lanes if other in standing.boxes]:
            whole, kin = bounds(others), [lane, *lane.children]
            everything = bounds((*standing.boxes.values(), *standing.solids))
            if lie_level(others):
                h = max(node.h for node in kin) + lane.h + 4 * PADDING
                standing.boxes[lane] = Rect(whole.x, everything.bottom, whole.w, h)
            else:
                w = max(node.w for node in kin) + 4 * PADDING
                standing.boxes[lane] = Rect(everything.right, whole.y, w, whole.h)


def lie_level(lanes: Sequence[Rect]) -> bool:
    return len({lane.y for lane in lanes}) > len({lane.x for lane in lanes})


def route_between(graph: Graph, drawing: Drawing, standing: Standing) -> bool:
    """Adds the graph's lines to the drawing. False if some found no free way."""
    whole = Drawing(dict(drawing.boxes), dict(drawing.captions))
    whole.paths, whole.labels = dict(standing.lines.paths), dict(standing.lines.labels)
    whole.boxes |= {Node("", "text", 0, 0): box for box in standing.solids}
    for frame in standing.frames:
        whole.boxes[Node("", "boundary", 0, 0, children=[Node("", "junction", 0, 0)])] = frame
    flaws = connect(graph, whole).flaws if graph.edges else 0
    if flaws and graph.style == "star":
        # Right-angled lines can go round what is in the way.
        return route_between(replace(graph, style="net"), drawing, standing)
    drawing.paths = {edge: whole.paths[edge] for edge in graph.edges}
    drawing.labels = {key: box for key, box in whole.labels.items() if key[0] in drawing.paths}
    return not flaws


def _comes_near(old: Rect, new: Rect, other: Rect, gap: float) -> bool:
    return any(overlap(grown(new, by), other) > overlap(grown(old, by), other) for by in (gap, 0))

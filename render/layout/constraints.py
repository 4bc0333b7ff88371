"""The user's wishes about shape and places: how far a drawing is from them, and what to say."""

import math
from collections.abc import Iterator

from diagram.core.base import BaseDiagram, Layout
from diagram.core.notice import Notice
from render.layout.graph import DOWN, Graph, Node
from render.scene import Rect, Scene

# Width to height: what is aimed at, and what will do.
ASPECTS = {"auto": 1.2, "wide": 2.6, "tall": 0.5}
_RANGES = {"auto": (0.53, 1.9), "wide": (2.0, 4.0), "tall": (0.3, 0.62)}
# The last version's places are kept while they are at most this much worse than new ones.
_TOLERATED_SHARE = 1.3
_TOLERATED_EXTRA = 8


def shape_error(layout: Layout, aspect: float) -> float:
    least, most = _RANGES[layout.shape]
    return math.log(max(least / aspect, aspect / most, 1))


def is_worth_keeping(old_score: float, new_score: float) -> bool:
    return old_score <= _TOLERATED_SHARE * new_score + _TOLERATED_EXTRA


def wished_orders(graph: Graph, layout: Layout) -> Iterator[tuple[Node, Node, int]]:
    """Which node should stand before which, and along what axis. The latest wish first."""
    nodes = {node.id: node for node in graph.nodes}
    for wish in reversed(layout.placements):
        if wish.element in nodes and wish.of in nodes:
            pair = nodes[wish.element], nodes[wish.of]
            a, b = pair if wish.side in ("left", "above") else pair[::-1]
            yield a, b, int(wish.side in ("above", "below"))


def unmet_wishes(diagram: BaseDiagram, scene: Scene) -> Iterator[Notice]:
    layout = diagram.layout
    boxes = {shape.id: shape.box for shape in scene.shapes}
    unmet = [
        wish
        for wish in layout.placements
        if not stands(boxes.get(wish.element), wish.side, boxes.get(wish.of))
    ]
    names = {element.id: element.name for element in diagram.elements()} if unmet else {}
    for wish in unmet:
        name, other = (names.get(id_) or id_ for id_ in (wish.element, wish.of))
        yield Notice(
            "{name} could not be put where you wanted it next to {other}: another wish, "
            "a pinned position or the box that it is in stands against that.",
            name=name,
            other=other,
        )
    if layout.shape == "wide" and scene.width < 1.2 * scene.height:
        yield Notice("The diagram could not be made wide.")
    if layout.shape == "tall" and scene.height < 1.2 * scene.width:
        yield Notice("The diagram could not be made tall.")
    if layout.direction == "down" and diagram.type == "usecase":
        yield Notice("A use case diagram always runs from left to right.")


def misplaced_parents(diagram: BaseDiagram, graph: Graph, scene: Scene) -> Iterator[Notice]:
    """Names a class that is not below its parent, unless the user chose the place of either."""
    layout = diagram.layout
    chosen = {pin.element for pin in layout.pinned}
    chosen.update(id_ for wish in layout.placements for id_ in (wish.element, wish.of))
    boxes = {shape.id: shape.box for shape in scene.shapes}
    side = "above" if graph.forward == DOWN else "left"
    for edge in graph.edges:
        child, parent = edge.ends
        if (
            edge.pull == "parent"
            and child is not parent
            and child.kind == parent.kind == "class"
            and chosen.isdisjoint(node.id for end in edge.ends for node in end.lineage())
            and not stands(boxes[parent.id], side, boxes[child.id])
        ):
            names = {element.id: element.name for element in diagram.elements()}
            yield Notice(
                "{parent} could not be put before its subclass {child}: the inheritance runs in a "
                "circle, or a wish or a pinned position stands against that.",
                parent=names[parent.id],
                child=names[child.id],
            )
            return


def stands(box: Rect | None, side: str, other: Rect | None) -> bool:
    if box is None or other is None:
        return False
    first, second = (box, other) if side in ("left", "above") else (other, box)
    return first.right <= second.x if side in ("left", "right") else first.bottom <= second.y

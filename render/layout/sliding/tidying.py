"""What a table of cells cannot do: close the gaps beside small boxes, and centre a parent."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean, median

from diagram.core.base import Layout
from render.layout.assembly import aspect_of, extent_of, share_filled
from render.layout.constraints import ASPECTS, shape_error, wished_orders
from render.layout.graph import Drawing, Graph, Node
from render.layout.sliding import aims
from render.layout.sliding.bodies import Bodies, with_joints
from render.layout.sliding.islands import islands_of, packed
from render.layout.sliding.springs import Spring, centre, relax, tie
from render.scene import GRID, Point

# Of the lines of one island. The time to slide it grows faster than these.
_MOST_POINTS = 1200
# Rows and columns are worth keeping, unless the boxes fill less of the page than this
# and giving them up saves that share of its area.
_FULL = 0.33
_WORTHWHILE = 0.1
# Containers hide the rows and columns anyway.
_WORTHWHILE_WITH_CONTAINERS = 0.02
# The axes to close up along. Both are best, unless that spoils the shape.
_PASSES = ((1, 0), (0,), (1,))
# Shapes are held to their former places once they would move further than this, in pixels.
_NEAR = 15
_TOLERATED_WASTE = 1.35
# In pixels, and as the price of one.
_SLIP, _FIRM = 20, 35
_ROUNDS = 2


def tidied(graph: Graph, layout: Layout, table: Drawing, previous: Mapping[Node, Point]) -> Drawing:
    if graph.lanes or graph.style != "net":
        return table
    if graph.needs_room:
        return _Slider(graph, layout, {}).centred(table)
    fresh = _fresh(_Slider(graph, layout, {}), layout, table)
    if not previous or not _NEAR < (moved := _movement(previous, fresh)) < math.inf:
        return fresh
    held = _Slider(graph, layout, previous).closed_up(table, _PASSES[0])
    is_fine = _waste(layout, held) < _TOLERATED_WASTE * _waste(layout, fresh)
    return held if is_fine and _movement(previous, held) < moved else fresh


def _fresh(slider: "_Slider", layout: Layout, table: Drawing) -> Drawing:
    if share_filled(table) < _FULL:
        tried = []
        for axes in _PASSES:
            tried.append(slider.closed_up(table, axes))
            if not shape_error(layout, aspect_of(tried[-1])):
                break
        best = min(tried, key=lambda each: _waste(layout, each))
        gain = _WORTHWHILE_WITH_CONTAINERS if any(n.children for n in table.boxes) else _WORTHWHILE
        if _waste(layout, best) < (1 - gain) * _waste(layout, table):
            return best
    return slider.centred(table)


def _movement(previous: Mapping[Node, Point], drawing: Drawing) -> float:
    """The mean, but for a shift of the whole. Infinite if the positions are of another picture."""
    total, area = 0.0, extent_of(drawing)
    for axis in (0, 1):
        steps = [drawing.boxes[node][axis] - at[axis] for node, at in previous.items()]
        if max(steps) - min(steps) > 2 * (area.w + area.h):
            return math.inf
        common = median(steps)
        total += fmean(abs(step - common) for step in steps)
    return total


def _waste(layout: Layout, drawing: Drawing) -> float:
    firmness = 3 if layout.shape == "auto" else 8
    return (1 + firmness * shape_error(layout, aspect_of(drawing))) / share_filled(drawing)


class _Slider:
    def __init__(self, graph: Graph, layout: Layout, previous: Mapping[Node, Point]) -> None:
        self._forward, self._previous = graph.forward, previous
        # Pairs of which the first stays before the second along an axis.
        self._orders = list(wished_orders(graph, layout))
        for edge in graph.edges:
            if edge.pull == "parent":
                self._orders.append((edge.target, edge.source, graph.forward))
            elif edge.pull == "flow":
                self._orders.append((*edge.ends, graph.forward))
        self._families, self._aspect = graph.families(), ASPECTS[layout.shape]
        self._bound = [*graph.companions, *(order[:2] for order in self._orders)]

    def closed_up(self, table: Drawing, axes: Sequence[int]) -> Drawing:
        islands = [self._closed_up(island, axes) for island in islands_of(table, self._bound)]
        return packed(islands, self._aspect, self._previous)

    def _closed_up(self, island: Drawing, axes: Sequence[int]) -> Drawing:
        if len(island.boxes) == 1 or _is_too_large(island):
            return island
        families = self._families_in(island)
        for axis in axes:
            bodies = self._bodies(island, axis)
            springs = [*aims.compact(bodies), *aims.as_before(bodies, self._previous)]
            if axis == self._forward:
                springs += aims.siblings_in_line(bodies, families)
            else:
                springs += aims.parents_between(bodies, families, centred=False)
            island = _slid(bodies, springs, is_loose=True)
        return self.centred(island)

    def centred(self, drawing: Drawing) -> Drawing:
        if not (families := self._families_in(drawing)) or _is_too_large(drawing):
            return drawing
        bodies = self._bodies(drawing, 1 - self._forward)
        springs = aims.parents_between(bodies, families, centred=True)
        return _slid(bodies, [*springs, *aims.at_rest(bodies)], is_loose=False)

    def _families_in(self, drawing: Drawing) -> dict[Node, list[Node]]:
        return {node: self._families[node] for node in drawing.boxes if node in self._families}

    def _bodies(self, drawing: Drawing, axis: int) -> Bodies:
        bodies = Bodies(drawing if axis == self._forward else with_joints(drawing), axis)
        for first, second, along in self._orders:
            if along == axis and first in drawing.boxes:
                bodies.keep_order(first, second)
        return bodies


def _is_too_large(drawing: Drawing) -> bool:
    return sum(map(len, drawing.paths.values())) > _MOST_POINTS


def _slid(bodies: Bodies, wishes: list[Spring], *, is_loose: bool) -> Drawing:
    springs, alignments = [*wishes, *bodies.springs()], list(aims.alignments(bodies))
    for _ in range(_ROUNDS):
        springs += (spring for a, b, weight in alignments for spring in tie(a, b, 0, weight))
        springs = [spring for spring in springs if spring.a != spring.b]
        shifts = relax(len(bodies), springs)
        if is_loose:
            centre(shifts, springs, GRID)
        # What is nearly in line looks like a slip, so it is tied firmly for another round.
        slips = ((a, b) for a, b, _ in alignments if 0 < abs(shifts[a] - shifts[b]) <= _SLIP)
        if not (alignments := [(a, b, _FIRM) for a, b in slips]):
            break
    return bodies.moved(shifts)

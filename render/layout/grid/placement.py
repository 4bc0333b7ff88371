"""A cell for every node: Graphviz sketches, a search refines, and containers become blocks."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, product
from statistics import fmean

from diagram.core.base import Layout
from render import graphviz_runner
from render.layout.constraints import ASPECTS
from render.layout.graph import DOWN, Graph, Node
from render.layout.grid.annealing import Ground, Puzzle
from render.layout.grid.costs import DRAWN, Tie
from render.layout.grid.nesting import grounds_of, is_nested, set_apart, violations
from render.layout.grid.packing import Size, compress, extent, nearest_free, pack, part_of, ranks
from render.layout.grid.ties import (
    bonds_of,
    components,
    depth,
    enforce,
    in_wished_order,
    ties_among,
)
from render.layout.lattice import Cell
from render.options import Graphviz

# The room around a box, across and along a downward diagram.
_GAPS = (80, 70)
# Cells for each node on a board.
_ROOM = 1.45
_OUTSIDE = 0.7
# From this many nodes on, neato's sketch is the better start: dot's rows grow too long.
_NEATO_FROM = 25
# Nodes times restarts. Several short searches beat a long one, on a small board.
_RESTART_EFFORT = 60
_MOST_RESTARTS = 5
_MOST_TO_SLIDE = 60
# Sweeps times ties.
_CAREFUL_EFFORT = 11_000
# As a share of the quick search's: for flows, whose sketch is worth more, and for nets.
_CAREFUL_HEAT = (0.45, 0.7)
_COLD = 0.1


@dataclass
class Block:
    """Leaves in their cells, and the container that owns each cell."""

    cells: dict[Node, Cell]
    size: Size
    owners: dict[Cell, Node] = field(default_factory=dict)

    def span(self, axis: int) -> int:
        return 1 + max(cell[axis] for cell in (*self.cells.values(), *self.owners))


class Placer:
    """Cells here are (across, along): a diagram that runs to the right is turned at the end."""

    def __init__(self, graph: Graph, layout: Layout, graphviz: Graphviz) -> None:
        self.graph, self._graphviz = graph, graphviz
        self.leaves = graph.leaves()
        self.bonds = bonds_of(graph, layout)
        self.ties = ties_among(self.leaves, self.bonds)
        self._turn = 1 if graph.forward == DOWN else -1
        self.aspect = ASPECTS[layout.shape] ** self._turn
        self._firmness = 1 if layout.shape == "auto" else 4
        self._directed = layout.direction != "auto" and layout.shape == "auto"

    def aim_further(self, factor: float) -> None:
        """For the next attempt, after one whose width to height fell short by that factor."""
        self.aspect *= min(max(factor, 0.5), 2) ** self._turn
        self._firmness *= 2

    def enforced(self, cells: dict[Node, Cell]) -> dict[Node, Cell]:
        """With parents above children and wishes met, if the containers allow it."""
        moved = enforce([cells[leaf] for leaf in self.leaves], self.ties)
        better = dict(zip(self.leaves, moved, strict=True))
        return better if better != cells and is_nested(self.graph, better) else cells

    def turned(self, cells: Mapping[Node, Cell]) -> dict[Node, Cell]:
        """To (column, row), or back."""
        down = self.graph.forward == DOWN
        return {node: (x, y) if down else (y, x) for node, (x, y) in cells.items()}

    def place(self, attempt: int) -> dict[Node, Cell]:
        if self.graph.lanes:
            return self._in_lanes(attempt)
        block = self.arrange([node for node in self.graph.nodes if not node.parent], attempt)
        if not block.owners:
            return block.cells
        # Now that the containers have their ground, their contents move towards their mates.
        grounds: dict[Node | None, dict[Cell, float]] = defaultdict(dict)
        for cell in product(range(block.span(0)), range(block.span(1))):
            grounds[block.owners.get(cell)][cell[0], cell[1]] = 0
        return self._side_by_side(self.refine(block.cells, grounds, 0.9, attempt), attempt)

    def _side_by_side(self, cells: dict[Node, Cell], attempt: int) -> dict[Node, Cell]:
        """Inheritance that leaves a container and comes back needs the two to share rows."""
        if not (broken := violations(self.graph, self.bonds, cells)):
            return cells
        moved = enforce([cells[leaf] for leaf in self.leaves], self.ties)
        apart = set_apart(self.graph, dict(zip(self.leaves, moved, strict=True)))
        if violations(self.graph, self.bonds, apart) >= broken:
            return cells
        columns, rows = (1 + max(cell[axis] for cell in apart.values()) for axis in (0, 1))
        return self.refine(apart, grounds_of(self.graph, apart, columns, rows), 0.9, attempt)

    def refine(
        self,
        cells: Mapping[Node, Cell],
        grounds: Mapping[Node | None, Ground],
        heat: float,
        seed: int,
    ) -> dict[Node, Cell]:
        start = [cells[leaf] for leaf in self.leaves]
        found = self._search(start, self.ties, [grounds[n.parent] for n in self.leaves], heat, seed)
        refined = self.enforced(dict(zip(self.leaves, found, strict=True)))
        return min(refined, dict(cells), key=lambda c: violations(self.graph, self.bonds, c))

    def arrange(self, items: Sequence[Node], attempt: int) -> Block:
        """The nodes of one level, each container as one item whose cell is then widened."""
        blocks = [
            self.arrange(item.children, attempt)
            if item.children
            else Block({item: (0, 0)}, self.size(item))
            for item in items
        ]
        sizes = [block.size for block in blocks]
        ties = ties_among(items, self.bonds)
        parts = []
        for group in components(len(items), (tie[:2] for tie in ties)):
            numbers = {item: number for number, item in enumerate(group)}
            own = [Tie(numbers[a], numbers[b], kind) for a, b, kind in ties if a in numbers]
            found = self._component(
                [items[i] for i in group], [sizes[i] for i in group], own, attempt
            )
            lines = [(group[tie.a], group[tie.b]) for tie in own]
            parts.append(part_of(dict(zip(group, found, strict=True)), lines))
        cells = pack(parts, sizes, self.aspect)
        return _merge(items, blocks, cells, extent(cells, sizes))

    def size(self, node: Node) -> Size:
        w, h = node.w + _GAPS[0], node.h + _GAPS[1]
        return (w, h) if self.graph.forward == DOWN else (h, w)

    @cached_property
    def sketch(self) -> dict[Node, tuple[float, float]]:
        arrows = [
            (b, a, 2) if kind == "parent" else (a, b, 2 if kind == "flow" else 1)
            for a, b, kind in self.ties
            if kind in DRAWN and (kind != "return" or self.graph.style != "layers")
        ]
        spread = (
            self.graph.style == "net" and not self._directed and len(self.leaves) >= _NEATO_FROM
        )
        points = graphviz_runner.sketch(
            len(self.leaves), arrows, "neato" if spread else "dot", self._graphviz
        )
        return dict(zip(self.leaves, points, strict=True))

    def _component(
        self, items: list[Node], sizes: list[Size], ties: list[Tie], attempt: int
    ) -> list[Cell]:
        if len(items) == 1:
            return [(0, 0)]
        points = [
            (fmean(self.sketch[n][0] for n in leaves), min(self.sketch[n][1] for n in leaves))
            for leaves in (item.leaves() for item in items)
        ]
        if self.graph.style == "layers":
            wanted, ground, heat = *_as_ranked(points), 0.5
        else:
            wanted, ground, heat = *self._as_block(points, sizes, ties), 1.1
        taken: set[Cell] = set()
        start = [nearest_free(point, ground, taken) for point in wanted]
        return enforce(self._search(start, ties, [ground] * len(items), heat, attempt), ties)

    def _as_block(
        self, points: list[tuple[float, float]], sizes: list[Size], ties: list[Tie]
    ) -> tuple[list[tuple[float, float]], Ground]:
        """The sketch squeezed onto a board of the wanted shape, with a rim that costs extra."""
        w, h = (fmean(size[axis] for size in sizes) for axis in (0, 1))
        room = _ROOM * len(points)
        rows = max(round(math.sqrt(room * w / h / self.aspect)), depth(ties, 1))
        if self._directed:
            rows = max(rows, len(ranks(y for _, y in points)))
        columns = max(round(room / rows), depth(ties, 0), 1)
        ground = {
            (x, y): _OUTSIDE * self._firmness * ((x in (0, columns + 1)) + (y in (0, rows + 1)))
            for y in range(rows + 2)
            for x in range(columns + 2)
        }
        xs, ys = (_quantiles([p[axis] for p in points]) for axis in (0, 1))
        return [(0.5 + x * columns, 0.5 + y * rows) for x, y in zip(xs, ys, strict=True)], ground

    def _in_lanes(self, attempt: int) -> dict[Node, Cell]:
        tied = {self.leaves[end] for tie in self.ties for end in tie[:2]}
        rows = ranks(self.sketch[node][1] for node in self.leaves if node in tied)
        cells: dict[Node, Cell] = {}
        grounds: dict[Node | None, Ground] = {}
        left = 0
        for lane in in_wished_order(self.graph.lanes, self.bonds, "beside"):
            filled: Counter[int] = Counter()
            for node in sorted(
                (n for n in lane.children if n in tied), key=lambda n: self.sketch[n]
            ):
                row = rows[self.sketch[node][1]]
                cells[node] = (left + filled[row], row)
                filled[row] += 1
            loose = (node for node in lane.children if node not in tied)
            for row, node in enumerate(loose, max(filled, default=-1) + 1):
                cells[node], filled[row] = (left, row), 1
            width, height = max(filled.values()) + 1, max(len(rows), *filled) + 2
            # A lane's further columns cost a little, so that they open only when needed.
            grounds[lane] = {(left + x, y): 0.25 * x for x in range(width) for y in range(height)}
            left += width
        return self.refine(cells, grounds, 0.5, attempt)

    def _search(
        self, start: list[Cell], ties: list[Tie], grounds: list[Ground], heat: float, seed: int
    ) -> list[Cell]:
        """Quick searches on the ties alone, then a careful one from the best of them."""
        count = len(start)
        restarts = min(max(_RESTART_EFFORT // count, 1), _MOST_RESTARTS, count - 1) or 1
        puzzles = [Puzzle(start, ties, grounds) for _ in range(restarts)]
        for number, puzzle in enumerate(puzzles):
            throw = _MOST_RESTARTS * seed + number
            puzzle.anneal(min(10 * count, 450), heat, heat / 4, throw, careful=False)
        puzzle = min(puzzles, key=Puzzle.cost) if restarts > 1 else puzzles[0]
        puzzle.anneal(
            min(9 * count, 150, 10 + _CAREFUL_EFFORT // max(len(ties), 1)),
            heat * _CAREFUL_HEAT[self.graph.style == "net"],
            _COLD,
            seed,
            careful=True,
        )
        if count <= _MOST_TO_SLIDE and any(tie.kind in ("flow", "handover") for tie in ties):
            puzzle.slide()
        return puzzle.cells()


def _quantiles(values: list[float]) -> list[float]:
    """Each value's place in their order, from 0 to 1; equal ones share theirs."""
    ordered = sorted(values)
    return [(bisect_left(ordered, v) + bisect_right(ordered, v)) / 2 / len(values) for v in values]


def _as_ranked(points: list[tuple[float, float]]) -> tuple[list[tuple[float, float]], Ground]:
    """The sketch as it is, with a margin."""
    cells = compress([(math.floor(x + 0.1), round(y * 10)) for x, y in points])
    columns, rows = (max(cell[axis] for cell in cells) + 5 for axis in (0, 1))
    columns = max(columns, len(points) // rows + 1)
    ground = {(x, y): 0.0 for y in range(rows) for x in range(columns)}
    return [(x + 2, y + 2) for x, y in cells], ground


def _merge(
    items: Sequence[Node], blocks: list[Block], cells: Mapping[int, Cell], size: Size
) -> Block:
    starts = []
    for axis in (0, 1):
        spans = [0] * (max(cell[axis] for cell in cells.values()) + 1)
        for index, cell in cells.items():
            spans[cell[axis]] = max(spans[cell[axis]], blocks[index].span(axis))
        starts.append([0, *accumulate(spans)])
    merged = Block({}, size)
    for index, (column, row) in sorted(cells.items()):
        block, (left, right), (top, bottom) = (
            blocks[index],
            starts[0][column : column + 2],
            starts[1][row : row + 2],
        )
        if items[index].children:
            area = ((x, y) for x in range(left, right) for y in range(top, bottom))
            merged.owners |= dict.fromkeys(area, items[index])
        dx = left + (right - left - block.span(0)) // 2
        merged.cells |= {node: (x + dx, y + top) for node, (x, y) in block.cells.items()}
        merged.owners |= {(x + dx, y + top): node for (x, y), node in block.owners.items()}
    return merged

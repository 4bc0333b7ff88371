"""The cells of the last version, recovered from its positions, with the new nodes added."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from diagram.core.base import Layout
from render.layout.graph import Node
from render.layout.grid import costs
from render.layout.grid.annealing import Puzzle
from render.layout.grid.costs import Tie
from render.layout.grid.nesting import grounds_of, is_nested
from render.layout.grid.packing import cells_between, compress, extent, misfit
from render.layout.grid.placement import Placer
from render.layout.grid.ties import reachable
from render.layout.lattice import Cell
from render.scene import Point

# For opening a row or column, which moves all that lies behind it.
_OPENING = 1.6
_HEAT = 0.3
_SWEEPS = 60
# Cells tried times nodes, for all newcomers together. If they need more, the layout starts anew.
_EFFORT = 200_000

# A cell, and the axis on which a line is opened for it, if any.
Option = tuple[Cell, int | None]


def recover_cells(positions: Mapping[Node, Point]) -> dict[Node, Cell]:
    """Boxes that overlap along an axis stood in one column or row."""
    lines: list[dict[Node, int]] = [{}, {}]
    for axis in (0, 1):
        ends = {node: at[axis] + (node.w, node.h)[axis] for node, at in positions.items()}
        stabs: list[float] = []
        for node in sorted(positions, key=ends.__getitem__):
            if not stabs or positions[node][axis] >= stabs[-1]:
                stabs.append(ends[node])
            lines[axis][node] = bisect_right(stabs, positions[node][axis])
    owners = {(lines[0][node], lines[1][node]): node for node in positions}
    return {node: cell for cell, node in owners.items()}


def _former_cells(layout: Layout, positions: Mapping[Node, Point]) -> dict[Node, Cell]:
    noted = {at.element: at.cell for at in layout.previous if at.cell}
    cells = {node: noted[node.id] for node in positions if node.id in noted}
    stood = {(at.element, at.x, at.y) for at in layout.previous}
    if not cells or not stood.issuperset((at.element, at.x, at.y) for at in layout.pinned):
        return recover_cells(positions)
    owners = dict(zip(compress(list(cells.values())), cells, strict=True))
    return {node: cell for cell, node in owners.items()}


def place_as_before(
    placer: Placer, layout: Layout, positions: Mapping[Node, Point]
) -> dict[Node, Cell] | None:
    """None if too little of the last version is left."""
    graph = placer.graph
    known = {leaf: positions[leaf] for leaf in placer.leaves if leaf in positions}
    cells = placer.turned(_former_cells(layout, known))
    if not is_nested(graph, cells):
        # One node may have moved to another container.
        without = ({n: c for n, c in cells.items() if n is not moved} for moved in cells)
        cells = next((rest for rest in without if is_nested(graph, rest)), {})
    kept = list(cells)
    if not kept or 3 * len(kept) < sum(leaf.kind != "junction" for leaf in placer.leaves):
        return None
    # One supply for all newcomers: zip takes from it, and ends when it is empty.
    tries = iter(range(_EFFORT // len(placer.leaves)))
    for node in _newcomers(placer, cells):
        options = zip(_options_for(placer, cells, node), tries, strict=False)
        trials = (_apply(cells, node, option) for option, _ in options)
        if (extended := next((trial for trial in trials if is_nested(graph, trial)), None)) is None:
            return None
        cells = extended
    start = [(x + 1, y + 1) for x, y in compress([cells[leaf] for leaf in placer.leaves])]
    cells = dict(zip(placer.leaves, start, strict=True))
    grounds = grounds_of(graph, cells, *(max(c[axis] for c in start) + 2 for axis in (0, 1)))
    anchors = {placer.leaves.index(node): cells[node] for node in kept}
    puzzle = Puzzle(start, placer.ties, [grounds[leaf.parent] for leaf in placer.leaves], anchors)
    puzzle.anneal(_SWEEPS, _HEAT, _HEAT / 4, seed=0, careful=True)
    settled = dict(zip(placer.leaves, puzzle.cells(), strict=True))
    moved = sum(settled[node] != cells[node] for node in kept)
    return placer.enforced(settled) if moved <= max(3, len(kept) // 4) else None


def _newcomers(placer: Placer, cells: Mapping[Node, Cell]) -> list[Node]:
    """Those next to placed nodes first."""
    mates: dict[int, list[int]] = defaultdict(list)
    for a, b, _ in placer.ties:
        mates[a].append(b)
        mates[b].append(a)
    numbers = range(len(placer.leaves))
    mates[-1] = [number for number in numbers if placer.leaves[number] in cells]
    order = dict.fromkeys(reachable(-1, mates)[1:])
    for number in numbers:
        if number not in order:
            order |= dict.fromkeys(reachable(number, mates))
    return [placer.leaves[number] for number in order if placer.leaves[number] not in cells]


def _options_for(placer: Placer, cells: dict[Node, Cell], node: Node) -> Iterator[Option]:
    """The best first."""
    leaves = placer.leaves
    ties = [t for t in placer.ties if all(leaves[i] in cells or leaves[i] is node for i in t[:2])]
    own = [tie for tie in ties if node in (leaves[tie.a], leaves[tie.b])]
    mates = [cells[leaves[i]] for tie in own for i in tie[:2] if leaves[i] is not node]
    siblings = [cells[n] for n in (node.parent.leaves() if node.parent else ()) if n in cells]

    others = [tie for tie in ties if tie not in own]
    before = _tension(others, leaves, cells)

    def price(option: Option) -> float:
        trial = _apply(cells, node, option)
        tension = _tension(own, leaves, trial)
        if option[1] is None:
            return tension
        # A junction has no position, so the line that it stood in alone must be opened again.
        opening = 0 if node.kind == "junction" else _OPENING
        return tension + opening + 0.2 * (_tension(others, leaves, trial) - before)

    options = sorted(_options_near(mates[:8] + siblings[-2:], cells), key=price)
    spare = _spare_cells(placer, cells, node, others)
    return chain(options, spare) if mates else chain(spare, options)


def _options_near(centres: Sequence[Cell], cells: Mapping[Node, Cell]) -> list[Option]:
    taken = set(cells.values())
    options: dict[Option, None] = {}
    for x, y in centres:
        around = ((x + dx, y + dy) for dy in (0, 1, -1, 2, -2) for dx in (0, 1, -1, 2, -2))
        options |= {(cell, None): None for cell in around if cell not in taken}
        options |= {((x + step, y), 0): None for step in (0, 1)}
        options |= {((x, y + step), 1): None for step in (0, 1)}
    return list(options)


def _spare_cells(
    placer: Placer, cells: Mapping[Node, Cell], node: Node, ties: Sequence[Tie]
) -> Iterator[Option]:
    """Cells out of the lines' way: first those that keep the diagram's shape, in reading order."""
    numbered = {i: cells[leaf] for i, leaf in enumerate(placer.leaves) if leaf in cells}
    taken = set(numbered.values())
    for a, b, _ in ties:
        taken.update(cells_between(numbered[a], numbered[b]))
    xs, ys = (range(min(c[a] for c in taken), max(c[a] for c in taken) + 2) for a in (0, 1))
    sizes = [placer.size(leaf) for leaf in placer.leaves]
    number = placer.leaves.index(node)
    by_growth = {
        grows: misfit(extent(numbered | {number: cell}, sizes), placer.aspect)
        for grows, cell in (((True, False), (xs[-1], ys[0])), ((False, True), (xs[0], ys[-1])))
    } | {(False, False): 0, (True, True): float("inf")}
    free = ((x, y) for y in ys for x in xs if (x, y) not in taken)
    for cell in sorted(free, key=lambda cell: by_growth[cell[0] == xs[-1], cell[1] == ys[-1]]):
        yield cell, None


def _apply(cells: Mapping[Node, Cell], node: Node, option: Option) -> dict[Node, Cell]:
    (column, row), axis = option
    if axis is None:
        return {**cells, node: (column, row)}
    return {
        other: (x + (axis == 0 and x >= column), y + (axis == 1 and y >= row))
        for other, (x, y) in cells.items()
    } | {node: (column, row)}


def _tension(ties: Sequence[Tie], leaves: Sequence[Node], cells: Mapping[Node, Cell]) -> float:
    return sum(costs.cost(kind, cells[leaves[a]], cells[leaves[b]]) for a, b, kind in ties)

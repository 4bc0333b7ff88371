"""Whether cells can be drawn: containers hold their own nodes only, and wishes are met."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import product

from render.layout.graph import Graph, Node
from render.layout.grid.costs import STRICT
from render.layout.grid.ties import Bond
from render.layout.lattice import Cell

# The first and last column, and the first and last row.
Area = tuple[tuple[int, int], tuple[int, int]]
# What a violation adds to a drawing's score: more than all else.
VIOLATION = 1000
_ALL_ROWS = (-(10**6), 10**6)


def areas(graph: Graph, cells: Mapping[Node, Cell]) -> dict[Node, Area]:
    """For each placed node and the containers around it."""
    found: dict[Node, Area] = {}
    for leaf, (x, y) in cells.items():
        for node in leaf.lineage():
            (left, right), (top, bottom) = found.get(node, ((x, x), (y, y)))
            rows = _ALL_ROWS if node in graph.lanes else (min(top, y), max(bottom, y))
            found[node] = ((min(left, x), max(right, x)), rows)
    return found


def is_nested(graph: Graph, cells: Mapping[Node, Cell]) -> bool:
    """Whether no container's area reaches over anything that is not in it."""
    found = areas(graph, cells)
    siblings: dict[Node | None, list[Node]] = defaultdict(list)
    for node in found:
        siblings[node.parent].append(node)
    return not any(
        _overlap(found[node], found[other])
        for node in found
        if node.children
        for other in siblings[node.parent]
        if other is not node
    )


def set_apart(graph: Graph, cells: Mapping[Node, Cell]) -> dict[Node, Cell]:
    """Nested cells in the same rows: what is in a container's way moves aside, as a whole."""
    moved = dict(cells)
    inside_out = sorted(graph.containers(), key=Node.nesting)
    for level in (*(c.children for c in inside_out), [n for n in graph.nodes if not n.parent]):
        found = areas(graph, moved)
        settled: list[Area] = []
        for node in sorted(level, key=found.__getitem__):
            (left, right), rows = found[node]
            shift = 0
            while any(_overlap(((left + shift, right + shift), rows), area) for area in settled):
                shift += 1
            settled.append(((left + shift, right + shift), rows))
            moved |= {leaf: (moved[leaf][0] + shift, moved[leaf][1]) for leaf in node.leaves()}
    return moved


def _overlap(first: Area, second: Area) -> bool:
    return all(a[0] <= b[1] and b[0] <= a[1] for a, b in zip(first, second, strict=True))


def grounds_of(
    graph: Graph, cells: Mapping[Node, Cell], columns: int, rows: int
) -> dict[Node | None, dict[Cell, float]]:
    """The cells of a board, shared out among the containers as they stand."""
    owners: dict[Cell, Node | None] = {(x, y): None for x in range(columns) for y in range(rows)}
    found = areas(graph, cells)
    for node in sorted(graph.containers(), key=lambda node: len(node.lineage())):
        (left, right), (top, bottom) = found[node]
        for x, y in product(range(left, right + 1), range(max(top, 0), min(bottom + 1, rows))):
            owners[x, y] = node
    grounds: dict[Node | None, dict[Cell, float]] = defaultdict(dict)
    for cell, owner in owners.items():
        grounds[owner][cell] = 0
    return grounds


def violations(graph: Graph, bonds: Iterable[Bond], cells: Mapping[Node, Cell]) -> int:
    """The strict bonds that do not hold. A wish counts for more than a parent's place."""
    strict = [bond for bond in bonds if bond.kind in STRICT and bond.a is not bond.b]
    found = areas(graph, cells) if strict else {}
    total = 0
    for bond in strict:
        axis, sign = STRICT[bond.kind]
        first, second = (bond.a, bond.b) if sign > 0 else (bond.b, bond.a)
        if found[first][axis][1] >= found[second][axis][0]:
            total += 1 if bond.kind == "parent" else 10
    return total

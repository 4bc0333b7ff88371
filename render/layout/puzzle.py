"""Nodes on a board of cells, moved until their ties are short, straight and uncrossed."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

from render.layout import costs
from render.layout.costs import Tie
from render.layout.lattice import Cell

# The cells that a node may stand on, and what each costs.
Ground = Mapping[Cell, float]

_OFF_GROUND = 1e6
_NEIGHBOURS = ((1, 0), (-1, 0), (0, 1), (0, -1))
_DIAGONALS = ((1, 1), (-1, 1), (1, -1), (-1, -1))
_FURTHER = ((2, 0), (-2, 0), (0, 2), (0, -2))
_HOPS = _NEIGHBOURS * 4 + _DIAGONALS * 2 + _FURTHER
_DICE = 4999


class Puzzle:
    def __init__(
        self,
        cells: Sequence[Cell],
        ties: Sequence[Tie],
        grounds: Sequence[Ground],
        anchors: Mapping[int, Cell] | None = None,
    ) -> None:
        anchors = anchors or {}
        distinct = {id(ground): ground for ground in grounds}
        everywhere = [*anchors.values(), *(cell for g in distinct.values() for cell in g)]
        columns, rows = (_power_of_two(max(c[axis] for c in everywhere) + 3) for axis in (0, 1))
        self._stride, self._count = 2 * columns, len(cells)
        # An anchor is a further node that never moves.
        self._places = [self._place(cell) for cell in (*cells, *anchors.values())]
        ties = [*ties, *(Tie(node, len(cells) + i, "anchor") for i, node in enumerate(anchors))]
        self._ties: list[list[tuple[int, list[float]]]] = [[] for _ in self._places]
        for a, b, kind in ties:
            self._ties[a].append((b, costs.table(kind, columns, rows, 1)))
            self._ties[b].append((a, costs.table(kind, columns, rows, -1)))
        prices = {key: self._prices(ground, rows) for key, ground in distinct.items()}
        self._grounds = [prices[id(ground)] for ground in grounds]
        self._tenants = [-1] * (rows * self._stride)
        for node in range(self._count):
            self._tenants[self._places[node]] = node
        self._lines = list(dict.fromkeys((a, b) for a, b, kind in ties if kind in costs.DRAWN))
        self._lines_at: list[list[tuple[int, int]]] = [[] for _ in cells]
        for line in self._lines:
            for node in line:
                self._lines_at[node].append(line)
        self._trunks = {(a, b) for a, b, kind in ties if kind in ("parent", "branch")}

    def cells(self) -> list[Cell]:
        return [(p % self._stride, p // self._stride) for p in self._places[: self._count]]

    def cost(self) -> float:
        places = self._places
        tension = sum(t[places[b] - p] for p, ties in zip(places, self._ties) for b, t in ties)  # noqa: B905
        rent = sum(ground[places[node]] for node, ground in enumerate(self._grounds))
        return tension / 2 + rent + sum(self._troubles()) / 2

    def anneal(self, sweeps: int, hot: float, cold: float, seed: int) -> None:
        """Simulated annealing on the ties alone, which is cheap: crossings are left for later."""
        places, tenants, ties, grounds = self._places, self._tenants, self._ties, self._grounds
        movable = [(v, ties[v], grounds[v], len(ties[v])) for v in range(self._count) if ties[v]]
        dice, throw = _dice(self._stride), seed * 1237
        for sweep in range(sweeps):
            heat = hot * (cold / hot) ** (sweep / sweeps)
            for node, own, ground, degree in movable:
                throw += 1
                pick, hop, luck = dice[throw % _DICE]
                old = places[node]
                new = hop + (places[own[pick % degree][0]] if pick else old)
                change = ground[new] - ground[old]
                if change > 1e5 or new == old:
                    continue
                other = tenants[new]
                places[node] = new
                if other >= 0:
                    places[other] = old
                    change += grounds[other][old] - grounds[other][new]
                    for mate, table in ties[other]:
                        if mate != node:
                            change += table[places[mate] - old] - table[places[mate] - new]
                for mate, table in own:
                    there = places[mate]
                    change += table[there - new] - table[(new if mate == other else there) - old]
                if change < heat * luck and (other < 0 or ties[other]):
                    tenants[new], tenants[old] = node, other
                else:
                    places[node] = old
                    if other >= 0:
                        places[other] = new

    def untangle(self, tries: int) -> None:
        """Moves the nodes of crossed and blocked lines, as long as that pays."""
        improved = True
        while improved and tries > 0:
            improved = False
            troubles = self._troubles()
            for node in sorted(range(self._count), key=lambda node: -troubles[node]):
                if troubles[node] and tries > 0:
                    moved, spent = self._relieve(node)
                    improved, tries = improved or moved, tries - spent

    def _relieve(self, node: int) -> tuple[bool, int]:
        old, trouble = self._places[node], self._trouble((node,))
        hops = [self._place(hop) for hop in _NEIGHBOURS + _DIAGONALS + _FURTHER]
        around = {self._places[mate] + hop for mate, _ in self._ties[node] for hop in hops}
        around |= {old + hop for hop in hops}
        options = sorted((self._strain(node, new), new) for new in around if new != old)
        options = [option for option in options[:10] if option[0] < trouble]
        for spent, (strain, new) in enumerate(options, 1):
            other = self._tenants[new]
            moved = (node,) if other < 0 else (node, other)
            before = trouble if other < 0 else self._trouble(moved)
            self._swap(old, new)
            if strain + self._trouble(moved) < before - 1e-6:
                return True, spent + 1
            self._swap(old, new)
        return False, len(options) + 1

    def _strain(self, node: int, new: int) -> float:
        """What a move or swap adds to the ties and the ground."""
        old, other = self._places[node], self._tenants[new]
        if self._grounds[node][new] >= _OFF_GROUND or (other >= 0 and not self._ties[other]):
            return _OFF_GROUND
        places, change = self._places, 0.0
        for sign in (-1, 1):
            for moved in (node,) if other < 0 else (node, other):
                here = places[moved]
                tension = sum(table[places[mate] - here] for mate, table in self._ties[moved])
                change += sign * (tension + self._grounds[moved][here])
            self._swap(old, new)
        return change

    def _swap(self, a: int, b: int) -> None:
        tenants = self._tenants
        tenants[a], tenants[b] = tenants[b], tenants[a]
        for place in (a, b):
            if tenants[place] >= 0:
                self._places[tenants[place]] = place

    def _troubles(self) -> list[float]:
        """For each node, the cost of its lines being crossed or blocked."""
        troubles = [0.0] * self._count
        segments = self._segments()
        for line, segment in segments.items():
            if abs(self._places[line[0]] - self._places[line[1]]) not in (1, self._stride):
                trouble = self._blocked(line)
                for crossed in _crossed(segment, segments):
                    a, b = (self._places[node] for node in crossed)
                    trouble += costs.CROSSING / 2
                    if abs(a - b) in (1, self._stride):
                        troubles[crossed[0]] += costs.CROSSING / 2
                        troubles[crossed[1]] += costs.CROSSING / 2
                troubles[line[0]] += trouble
                troubles[line[1]] += trouble
        return troubles

    def _trouble(self, nodes: Iterable[int]) -> float:
        """All the cost of crossings and blocked lines that depends on where these nodes stand."""
        segments = self._segments()
        total = sum(self._blocked(line) for line in segments)
        for line in dict.fromkeys(line for node in nodes for line in self._lines_at[node]):
            total += costs.CROSSING * len(_crossed(segments.pop(line), segments))
        return total

    def _segments(self) -> dict[tuple[int, int], tuple[complex, complex]]:
        points = [_point(place, self._stride) for place in self._places]
        return {line: (points[line[0]], points[line[1]]) for line in self._lines}

    def _blocked(self, line: tuple[int, int]) -> float:
        start, tenants = self._places[line[0]], self._tenants
        ways = _ways(self._places[line[1]] - start, self._stride, line in self._trunks)
        for way in ways:
            for step in way:
                if tenants[start + step] >= 0:
                    break
            else:
                return 0
        return costs.BLOCKED if len(ways) == 1 else costs.BLOCKED / 2

    def _place(self, cell: Cell) -> int:
        return cell[1] * self._stride + cell[0]

    def _prices(self, ground: Ground, rows: int) -> list[float]:
        prices = [_OFF_GROUND] * (rows * self._stride)
        for cell, price in ground.items():
            prices[self._place(cell)] = price
        return prices


def _crossed(
    segment: tuple[complex, complex], others: Mapping[tuple[int, int], tuple[complex, complex]]
) -> list[tuple[int, int]]:
    a, b = segment
    turn = (b - a).conjugate()
    return [
        line
        for line, (c, d) in others.items()
        if ((c - a) * turn).imag * ((d - a) * turn).imag < -1e-9
        and ((a - c) * (d - c).conjugate()).imag * ((b - c) * (d - c).conjugate()).imag < -1e-9
    ]


@lru_cache(maxsize=1 << 14)
def _point(place: int, stride: int) -> complex:
    """A little off the cell's middle, so that no three lie on one line."""
    row, column = divmod(place, stride)
    return complex(column + 0.05 * math.sin(place * 12.9898), row + 0.05 * math.sin(place * 78.233))


@lru_cache(maxsize=1 << 12)
def _ways(difference: int, stride: int, trunk: bool) -> tuple[tuple[int, ...], ...]:
    """The cells that a line passes, for each way with at most one bend."""
    rows, columns = divmod(difference + stride // 2, stride)
    columns -= stride // 2
    across = [c * (1 if columns > 0 else -1) for c in range(1, abs(columns) + 1)]
    along = [r * (stride if rows > 0 else -stride) for r in range(1, abs(rows) + 1)]
    if not (across and along):
        return (tuple((across + along)[:-1]),)
    if trunk:  # It changes column between two rows.
        return tuple(along[:-1]), tuple(columns + step for step in along[:-1])
    return (
        (*across, *(columns + step for step in along[:-1])),
        (*along, *(along[-1] + step for step in across[:-1])),
    )


@cache
def _dice(stride: int) -> list[tuple[int, int, float]]:
    """Fixed throws: which mate to go to (0: stay near), the hop from there, and the luck."""
    throw = random.Random(0).random
    hops = [row * stride + column for column, row in _HOPS]
    return [
        (
            0 if throw() < 0.25 else 1 + int(throw() * 840),
            hops[int(throw() * len(hops))],
            -math.log(1 - throw()),
        )
        for _ in range(_DICE)
    ]


def _power_of_two(least: int) -> int:
    """Boards come in few sizes, so that their tables can be reused."""
    return max(16, 1 << (least - 1).bit_length())

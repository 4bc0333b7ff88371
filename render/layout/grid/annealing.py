"""Nodes on a board of cells, moved until their ties are short, straight and uncrossed."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import compress, cycle, islice
from typing import Any

from render.layout.grid import costs
from render.layout.grid.costs import Tie
from render.layout.grid.crossing_estimate import LatticeTraffic, Traffic
from render.layout.grid.ties import reachable
from render.layout.lattice import Cell

# The cells that a node may stand on, and what each costs.
Ground = Mapping[Cell, float]

_OFF_GROUND = 1e6
_NEIGHBOURS = ((1, 0), (-1, 0), (0, 1), (0, -1))
_DIAGONALS = ((1, 1), (-1, 1), (1, -1), (-1, -1))
_FURTHER = ((2, 0), (-2, 0), (0, 2), (0, -2))
_HOPS = _NEIGHBOURS * 4 + _DIAGONALS * 2 + _FURTHER
_DICE = 4999
_REFRESH = 8
# In cells. Keeping track of the traffic takes time in step with the board's size.
_LARGEST_AREA = 1500
_SLIDE_ROUNDS = 6
# How much more tension a slide may bring and still be tried, for the sake of troubled lines.
_MOST_HOPE = 1.5

# Which mate to go to (0: stay near), the hop from there, and the luck.
Throw = tuple[int, int, float]


class Puzzle:
    def __init__(
        self,
        cells: Sequence[Cell],
        ties: Sequence[Tie],
        grounds: Sequence[Ground],
        anchors: Mapping[int, Cell] | None = None,
        traffic: type[Traffic[Any]] = LatticeTraffic,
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
        self._parts: list[list[tuple[int, str, int]]] = [[] for _ in self._places]
        for a, b, kind in ties:
            if kind != "then":
                # The two ends of a plain line play the same part.
                self._parts[a].append((b, kind, 0))
                self._parts[b].append((a, kind, kind not in ("near", "spoke", "link")))
            self._ties[a].append((b, costs.table(kind, columns, rows, 1)))
            self._ties[b].append((a, costs.table(kind, columns, rows, -1)))
        prices = {key: self._prices(ground, rows) for key, ground in distinct.items()}
        self._grounds = [prices[id(ground)] for ground in grounds]
        self._tenants = [-1] * (rows * self._stride)
        for node in range(self._count):
            self._tenants[self._places[node]] = node
        self._area = math.prod(max(cell[axis] for cell in everywhere) + 1 for axis in (0, 1))
        self._arrows = [(a, b) for a, b, kind in ties if kind in costs.DRAWN and kind != "return"]
        self._new_traffic = partial(
            traffic, self._places, len(cells), ties, self._stride, max(x for x, _ in everywhere) + 1
        )

    def cells(self) -> list[Cell]:
        """Nodes with the very same ties stand in the order in which they were given."""
        twins: dict[object, list[int]] = defaultdict(list)
        for node, ground in enumerate(self._grounds):
            parts = self._parts[node]
            twins[(frozenset(parts), id(ground)) if parts else node].append(node)
        places = self._places[: self._count]
        for nodes in twins.values():
            for node, place in zip(nodes, sorted(places[n] for n in nodes), strict=True):
                places[node] = place
        return [(place % self._stride, place // self._stride) for place in places]

    def cost(self) -> float:
        places = self._places
        pulls = (t[places[b] - places[a]] for a, ties in enumerate(self._ties) for b, t in ties)
        rent = sum(ground[places[node]] for node, ground in enumerate(self._grounds))
        return sum(pulls) / 2 + rent + self.trouble()

    def trouble(self) -> float:
        """The part of the cost that comes from crossings and from nodes in a line's way."""
        return self._new_traffic().refresh()

    def anneal(self, sweeps: int, hot: float, cold: float, seed: int, careful: bool) -> None:
        """Simulated annealing. Looking at the lines' traffic as well takes four times as long."""
        movable = [node for node in range(self._count) if self._ties[node]]
        dice = cycle(_dice(self._stride))
        next(islice(dice, seed * 1237 % _DICE, None))
        traffic = self._new_traffic() if careful and self._area <= _LARGEST_AREA else None
        for sweep in range(sweeps):
            if traffic and sweep % _REFRESH == 0:
                traffic.refresh()
            self._sweep(
                zip(movable, dice, strict=False), hot * (cold / hot) ** (sweep / sweeps), traffic
            )

    def slide(self) -> None:
        """Moves whole chains and branches by a cell, which single moves cannot, while that pays."""
        cost = self.cost()
        for _ in range(_SLIDE_ROUNDS):
            before = cost
            traffic = self._new_traffic()
            traffic.refresh()
            for group in self._groups():
                hope = min(sum(traffic.slack[node] for node in group), _MOST_HOPE)
                for hop in (1, -1, self._stride, -self._stride):
                    if self._strain(group, hop) < hope - 1e-6:
                        self._shift(group, hop)
                        if (trial := self.cost()) < cost - 1e-6:
                            cost = trial
                            break
                        self._shift(group, -hop)
            if cost == before:
                break

    def _groups(self) -> list[frozenset[int]]:
        """Nodes tied in a row, a column or a chain, and all that follows or precedes a node."""
        links: list[dict[int, list[int]]] = [defaultdict(list) for _ in range(5)]
        degrees = Counter(node for arrow in self._arrows for node in arrow)
        for a, b in self._arrows:
            here, there = (divmod(self._places[node], self._stride) for node in (a, b))
            together = (here[0] == there[0], here[1] == there[1], degrees[a] <= 2 >= degrees[b])
            for linked in compress(links, together):
                linked[a].append(b)
                linked[b].append(a)
            links[3][a].append(b)
            links[4][b].append(a)
        groups = (frozenset(reachable(node, linked)) for linked in links for node in linked)
        return [group for group in dict.fromkeys(groups) if len(group) < self._count]

    def _strain(self, group: frozenset[int], hop: int) -> float:
        """What a shift adds to the ties and the ground."""
        places, change = self._places, 0.0
        for node in sorted(group):
            old, ground = places[node], self._grounds[node]
            if (other := self._tenants[old + hop]) >= 0 and other not in group:
                return _OFF_GROUND
            change += ground[old + hop] - ground[old]
            for mate, table in self._ties[node]:
                if mate not in group:
                    change += table[places[mate] - old - hop] - table[places[mate] - old]
        return change

    def _shift(self, group: frozenset[int], hop: int) -> None:
        for node in group:
            self._tenants[self._places[node]] = -1
        for node in group:
            self._places[node] += hop
            self._tenants[self._places[node]] = node

    def _sweep(
        self, moves: Iterable[tuple[int, Throw]], heat: float, traffic: Traffic[Any] | None
    ) -> None:
        places, tenants, ties, grounds = self._places, self._tenants, self._ties, self._grounds
        slack = traffic.slack if traffic else [0.0] * len(places)
        for node, (pick, hop, luck) in moves:
            own, ground, old = ties[node], grounds[node], places[node]
            new = hop + (places[own[pick % len(own)][0]] if pick else old)
            other = tenants[new]
            allowance = heat * luck + ground[old] - ground[new]
            if allowance < -1e5 or new == old or (other >= 0 and not ties[other]):
                continue
            gain = slack[node]
            if other >= 0:
                gain += slack[other]
                allowance += grounds[other][new] - grounds[other][old]
                for mate, table in ties[other]:
                    if mate != node:
                        allowance += table[places[mate] - new] - table[places[mate] - old]
            for mate, table in own:
                there = places[mate]
                allowance += table[there - old] - table[(old if mate == other else there) - new]
            if allowance + gain > 0:
                self._swap(old, new)
                if traffic and not traffic.accepts(node, other, old, allowance):
                    self._swap(old, new)

    def _swap(self, a: int, b: int) -> None:
        tenants = self._tenants
        tenants[a], tenants[b] = tenants[b], tenants[a]
        if tenants[a] >= 0:
            self._places[tenants[a]] = a
        if tenants[b] >= 0:
            self._places[tenants[b]] = b

    def _place(self, cell: Cell) -> int:
        return cell[1] * self._stride + cell[0]

    def _prices(self, ground: Ground, rows: int) -> list[float]:
        prices = [_OFF_GROUND] * (rows * self._stride)
        for cell, price in ground.items():
            prices[self._place(cell)] = price
        return prices


@cache
def _dice(stride: int) -> list[Throw]:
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

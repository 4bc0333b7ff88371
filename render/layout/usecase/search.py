"""Use case diagrams: columns of ellipses in boundaries, actors at the sides, straight lines."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise, zip_longest
from statistics import fmean

from diagram.core.base import Layout
from render import graphviz_runner
from render.layout.assembly import aspect_of, extent_of
from render.layout.channels.orthogonal import draw_orthogonal
from render.layout.channels.routing import route
from render.layout.constraints import ASPECTS, is_worth_keeping, shape_error
from render.layout.fixed.router import try_to_connect
from render.layout.graph import LEFT, RIGHT, Drawing, Graph, Node
from render.layout.grid.annealing import Ground, Puzzle
from render.layout.grid.costs import DRAWN, Kind, Tie
from render.layout.grid.crossing_estimate import StraightTraffic
from render.layout.grid.nesting import VIOLATION, violations
from render.layout.grid.packing import nearest_free, ranks
from render.layout.grid.previous_cells import recover_cells
from render.layout.grid.ties import bonds_of, in_wished_order, ties_among
from render.layout.lattice import Cell, Lattice
from render.layout.usecase.spacing import place_boxes
from render.options import Graphviz
from render.scene import Point

# More lines than this are easier to follow at right angles.
_MOST_STRAIGHT_LINES = 90
# An ellipse has no more ports than this for the heads of straight lines.
_MOST_HEADS = 16
_LOOSENESS = (1.0, 1.6, 2.6)
# In pixels of line.
_THREADING = 500
_DISORDER = 80
_MOVES = 2_500
# Up to so many nodes, the search starts several times.
_FEW = 30
_RESTARTS = 3
# For all searches together: sweeps times lines squared, since a sweep tests each against each.
_EFFORT = 700_000
# Up to so many lines a better placement is seen at a glance, and gets three times the effort.
_FEW_LINES = 45
# For drawing straight lines, in the steps that `freehand` counts.
_WORK = 200_000
_WORK_PER_LINE = 2_500
# The trouble of about 200 crossings. Drawing them straight would use up all the work, and right
# angles avoid a third of them or more.
_TANGLE = 450
# A placement that costs this many times the least is drawn last.
_FAR_BEHIND = 2
# From pixels of line to the scale of `is_worth_keeping`.
_PIXELS = 50


@dataclass
class _Placement:
    cells: dict[Node, Cell]
    # The puzzle's estimates.
    cost: float
    trouble: float


@dataclass
class _Candidate:
    drawing: Drawing
    score: float
    violations: int


def draw_star(
    graph: Graph, layout: Layout, previous: Mapping[Node, Point], graphviz: Graphviz
) -> Drawing:
    star = _Star(graph, layout, graphviz)
    heads = Counter(e.target for e in graph.edges if e.heads[1] != "none" and not e.trunk)
    crowded = any(count > _MOST_HEADS for node, count in heads.items() if node.kind == "usecase")
    is_small = len(graph.edges) <= _FEW_LINES and not crowded
    placements = star.placements(_EFFORT * (3 if is_small else 1))
    if crowded or len(graph.edges) > _MOST_STRAIGHT_LINES:
        return star.at_right_angles(placements)
    best = _Judge(star).best_of(placements)
    judge = _Judge(star)
    for versions in star.as_before(previous):
        if old := judge.best_of(versions):
            misshapen = layout.shape != "auto" and shape_error(layout, aspect_of(old.drawing))
            # Without new straight lines to compare with, only an unmet wish counts.
            is_good = is_worth_keeping(old.score, best.score) if best else not old.violations
            if (is_good and not misshapen) or (best and old.score <= best.score):
                return old.drawing
    return best.drawing if best else star.at_right_angles(placements)


class _Judge:
    """Draws placements with straight lines. All of them share one allowance of work."""

    def __init__(self, star: "_Star") -> None:
        self.star = star
        self.work_left = _WORK + _WORK_PER_LINE * len(star.graph.edges)

    def best_of(self, placements: Iterable[_Placement]) -> _Candidate | None:
        """None if no drawing without a flaw was found."""
        best = None
        for placement in placements:
            if placement.trouble <= _TANGLE:
                best = self._better(placement.cells, best.score if best else math.inf) or best
        return best

    def _better(self, cells: dict[Node, Cell], rival: float) -> _Candidate | None:
        star, layout = self.star, self.star.layout
        rows = [cells[leaf][1] for leaf in star.leaves]
        clutter = _DISORDER * sum(rows[a] > rows[b] for a, b, _ in star.order)
        clutter += _THREADING * star.threaded(cells)
        unmet = violations(star.graph, star.bonds, cells)
        penalty = VIOLATION * unmet
        for looseness in _LOOSENESS:
            if self.work_left <= 0:
                break
            drawing = place_boxes(star.graph, cells, star.bonds, looseness, layout.shape)
            affordable = (rival - penalty) * _PIXELS - clutter - _bulk(drawing)
            outcome = try_to_connect(star.graph, drawing, affordable, self.work_left)
            self.work_left -= outcome.work
            if outcome.cost > affordable:
                break
            if not outcome.flaws:
                firmness = 1 if layout.shape == "auto" else 4
                score = (outcome.cost + clutter + _bulk(drawing)) / _PIXELS
                score = score * (1 + firmness * shape_error(layout, aspect_of(drawing))) + penalty
                return _Candidate(drawing, score, unmet) if score < rival else None
        return None


def _bulk(drawing: Drawing) -> float:
    area = extent_of(drawing)
    return 2 * max(area.w / ASPECTS["auto"], area.h)


class _Star:
    """Column 0 and the last hold the actors. Each container's own nodes have a band of rows."""

    def __init__(self, graph: Graph, layout: Layout, graphviz: Graphviz) -> None:
        self.graph, self.layout, self.graphviz = graph, layout, graphviz
        self.leaves, self.bonds = graph.leaves(), bonds_of(graph, layout)
        self.ties = [self._starred(tie) for tie in ties_among(self.leaves, self.bonds)]
        self.order: list[Tie] = []
        self.mates: dict[Node, list[Node]] = defaultdict(list)
        for a, b, _ in self.ties:
            self.mates[self.leaves[a]].append(self.leaves[b])
            self.mates[self.leaves[b]].append(self.leaves[a])
        for actor in (node for node in self.leaves if node.flank == LEFT):
            # Where nothing speaks against it, an actor's use cases keep their order.
            own = sorted(
                {self.leaves.index(m) for m in self.mates.get(actor, ()) if m.flank is None}
            )
            self.order += [Tie(a, b, "then") for a, b in pairwise(own)]
        self.inner = [node for node in self.leaves if node.flank is None]
        self.bands = list(self._bands([node for node in graph.nodes if not node.parent]))

    def _bands(self, nodes: Sequence[Node]) -> Iterator[list[Node]]:
        """Systems that serve the same actors follow one another."""

        def served(container: Node) -> float:
            mates = (mate for leaf in container.leaves() for mate in self.mates.get(leaf, ()))
            actors = [self.leaves.index(mate) for mate in mates if mate.flank == LEFT]
            return fmean(actors) if actors else math.inf

        containers = sorted((node for node in nodes if node.children), key=served)
        for container in in_wished_order(containers, self.bonds, "before"):
            yield from self._bands(container.children)
        if own := [node for node in nodes if not node.children and node.flank is None]:
            yield own

    def placements(self, effort: int) -> list[_Placement]:
        """In the order in which they are worth drawing."""
        linked = [n for n in self.inner if any(m.flank is None for m in self.mates.get(n, ()))]
        loose = [node for node in self.inner if node not in self.mates]
        both_sides = {n.flank for n in self.leaves if n in self.mates} >= {LEFT, RIGHT}
        counts = {1, 1 + bool(linked or both_sides), 1 + bool(linked) + (len(linked) > 4)}
        if loose or self.layout.shape == "wide":
            counts |= {2, round(math.sqrt(len(self.inner) / 3)) or 1}
        if self.layout.shape == "wide":
            counts.add(min(len(self.inner), round(math.sqrt(len(self.inner))) + 1) or 1)
        if len(self.graph.edges) > _MOST_STRAIGHT_LINES:
            counts = {max(round(math.sqrt(len(self.inner) / 2)), 1)}
        groups = [self._anew(columns, effort // len(counts)) for columns in sorted(counts)]
        # Each number of columns has its turn, and few columns most often leave room for all lines.
        turns = [placement for turn in zip_longest(*groups) for placement in turn if placement]
        least = min(placement.cost for placement in turns)
        return sorted(turns, key=lambda placement: placement.cost > _FAR_BEHIND * least)

    def at_right_angles(self, placements: Sequence[_Placement]) -> Drawing:
        best = min(placements, key=lambda p: (violations(self.graph, self.bonds, p.cells), p.cost))
        lattice = Lattice(self.graph, best.cells)
        return draw_orthogonal(lattice, route(lattice))

    def threaded(self, cells: Mapping[Node, Cell]) -> int:
        """The lines that squeeze past an ellipse of another column."""
        taken = [cells[node] for node in self.inner]
        total = 0
        for a, b, _ in self.ties:
            (ax, ay), (bx, by) = sorted((cells[self.leaves[a]], cells[self.leaves[b]]))
            total += any(
                ax < x < bx and abs(ay + (by - ay) * (x - ax) / (bx - ax) - y) < 0.9
                for x, y in taken
            )
        return total

    def as_before(self, previous: Mapping[Node, Point]) -> Iterator[list[_Placement]]:
        """First versions in which no known use case moves, then those in which a few may."""
        known = recover_cells({node: previous[node] for node in self.inner if node in previous})
        if known and 2 * len(known) >= len(self.inner):
            orders = [self._order(known, side) for side in (1, -1)]
            for frozen in (True, False):
                yield [self._refit(order, known, previous, frozen) for order in orders]

    def _order(self, known: Mapping[Node, Cell], side: int) -> dict[Node, tuple[float, float]]:
        """A new node gets a row of its own, after (1) or before (-1) those that it belongs with."""
        order = {node: (x + 1.0, float(y)) for node, (x, y) in known.items()}
        for node in (node for node in self.inner if node not in known):
            near = self.mates.get(node, [])
            if not any(mate in known for mate in near):
                near = [second for mate in near for second in self.mates[mate]]
            rows = (side * known[mate][1] for mate in near if mate in known)
            order[node] = (1, side * (max(rows, default=len(known)) + 0.9 - 1 / (len(order) + 2)))
        return order

    def _refit(
        self,
        order: Mapping[Node, tuple[float, float]],
        known: Mapping[Node, Cell],
        previous: Mapping[Node, Point],
        frozen: bool,
    ) -> _Placement:
        columns = max(x for x, _ in known.values()) + 1
        wanted: dict[Node, tuple[float, float]] = {}
        grounds: dict[Node, Ground] = {}
        top = 0
        for band in self.bands:
            rows = ranks(order[node][1] for node in band)
            wanted |= {node: (order[node][0], top + rows[order[node][1]]) for node in band}
            height = max(len(rows), math.ceil(len(band) / columns))
            grounds |= dict.fromkeys(band, _ground(range(1, columns + 2), range(top, top + height)))
            top += height
        for node in self.leaves:
            if node.flank is not None:
                y = previous[node].y if node in previous else math.inf
                nearest = min(known, key=lambda other: abs(previous[other].y - min(y, 1e9)))
                wanted[node] = (0, wanted[nearest][1] + (0.3 if y > previous[nearest].y else -0.3))
        if frozen:
            grounds |= {node: {(int(wanted[node][0]), int(wanted[node][1])): 0} for node in known}
        kept = [*known, *(n for n in self.leaves if n.flank is not None and n in previous)]
        return self._search(wanted, grounds, columns + 1, top, kept, _EFFORT // 4)[0]

    def _anew(self, columns: int, effort: int) -> list[_Placement]:
        wanted: dict[Node, tuple[float, float]] = {}
        grounds: dict[Node, Ground] = {}
        top = 0
        for band in self.bands:
            tied = sorted((n for n in band if n in self.mates), key=lambda n: self.heights[n])
            # Spare rows leave gaps for lines to pass; those that stay empty are dropped.
            height = min(len(tied), math.ceil(3 * len(tied) / columns))
            wanted |= {node: (1, top + i * height / len(tied)) for i, node in enumerate(tied)}
            grounds |= dict.fromkeys(tied, _ground(range(1, columns + 1), range(top, top + height)))
            top += height
            for index, node in enumerate(node for node in band if node not in self.mates):
                cell = (1 + index % columns, top + index // columns)
                wanted[node], grounds[node] = cell, {cell: 0}
            top += math.ceil((len(band) - len(tied)) / columns)
        for node in self.leaves:
            if node.flank is not None:
                rows = [wanted[mate][1] for mate in self.mates.get(node, ()) if mate in wanted]
                wanted[node] = (0, fmean(rows) if rows else 0 if not self.ties else top)
        return self._search(wanted, grounds, columns, top, [], effort)

    def _search(
        self,
        wanted: Mapping[Node, tuple[float, float]],
        grounds: dict[Node, Ground],
        columns: int,
        rows: int,
        kept: Sequence[Node],
        effort: int,
    ) -> list[_Placement]:
        """The cheapest first."""
        for flank, column in ((LEFT, 0), (RIGHT, columns + 1)):
            nodes = [node for node in self.leaves if node.flank == flank]
            grounds |= dict.fromkeys(
                nodes,
                _ground(
                    [column],
                    range(0, max(rows, 2 * len(nodes) - 1) + 1, 1 + (rows > 2 * len(nodes) + 1)),
                ),
            )
        taken: set[Cell] = set()
        cells = {
            node: nearest_free(wanted[node], grounds[node], taken)
            for node in (*kept, *(n for n in self.leaves if n not in kept))
        }
        start = [cells[node] for node in self.leaves]
        anchors = {self.leaves.index(node): cells[node] for node in kept}
        board = partial(
            Puzzle,
            start,
            self.ties if kept else self.ties + self.order,
            [grounds[n] for n in self.leaves],
            anchors,
            StraightTraffic,
        )
        all_sweeps = effort // max(len(self.graph.edges), 1) ** 2
        sweeps = min(8 * len(start), _MOVES // len(start))
        restarts = 1 if kept or len(start) > _FEW else min(all_sweeps // sweeps, _RESTARTS) or 1
        puzzles = [board() for _ in range(restarts)]
        for seed, puzzle in enumerate(puzzles):
            if not kept:
                puzzle.anneal(min(15 * len(start), 400), 1.0, 0.25, seed, careful=False)
            if len(self.graph.edges) <= _MOST_STRAIGHT_LINES:
                puzzle.anneal(
                    min(sweeps, all_sweeps), 0.3 if kept else 0.7, 0.1, seed, careful=True
                )
        found = {tuple(puzzle.cells()): puzzle for puzzle in puzzles}
        placements = (
            _Placement(dict(zip(self.leaves, places, strict=True)), p.cost(), p.trouble())
            for places, p in found.items()
        )
        return sorted(placements, key=lambda placement: placement.cost)

    @cached_property
    def heights(self) -> dict[Node, float]:
        """Where the nodes lie along the longer side of neato's sketch."""
        arrows = [(a, b, 1) for a, b, kind in self.ties if kind in DRAWN]
        points = graphviz_runner.sketch(len(self.leaves), arrows, "neato", self.graphviz)
        spreads = [max(values) - min(values) for values in zip(*points, strict=True)]
        axis = int(spreads[1] > spreads[0])
        return {node: point[axis] for node, point in zip(self.leaves, points, strict=True)}

    def _starred(self, tie: Tie) -> Tie:
        outer = sum(self.leaves[end].flank is not None for end in tie[:2])
        kinds: dict[Kind, Kind] = {"near": "spoke" if outer == 1 else "link", "return": "spoke"}
        return tie._replace(kind=kinds.get(tie.kind, tie.kind))


def _ground(columns: Sequence[int], rows: range) -> Ground:
    return {(x, y): 0.0 for y in rows for x in columns}

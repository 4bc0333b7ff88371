"""Tries placements for a diagram with right-angled lines, and keeps the best drawing."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean

from diagram.core.base import Layout
from render.layout.assembly import aspect_of, extent_of, share_filled
from render.layout.channels.orthogonal import draw_orthogonal
from render.layout.channels.routing import route
from render.layout.constraints import ASPECTS, is_worth_keeping, shape_error
from render.layout.graph import Drawing, Graph, Node
from render.layout.grid import costs
from render.layout.grid.costs import Kind
from render.layout.grid.nesting import VIOLATION, violations
from render.layout.grid.packing import compress
from render.layout.grid.placement import Placer
from render.layout.grid.previous_cells import place_as_before
from render.layout.lattice import Cell, Lattice
from render.layout.sliding.tidying import tidied
from render.options import Graphviz
from render.scene import Point

# Attempts times nodes: small diagrams get several, large ones a single one.
_EFFORT = 128
_MOST_ATTEMPTS = 6
_MANY_EDGES = 200
_SMALL_WIDTH, _LONG_ROW = 900, 4
# The share of the page that boxes should fill, and the shortfall that is worth more attempts.
_FULL_ENOUGH, _SPARSE = 0.22, 0.15
# No attempt starts once the routes of the earlier ones have taken so many steps.
_WORK = 600_000
# So that the shape counts in a diagram without lines too.
_BASE = 10
# For a parent that does not stand between its children.
_ASIDE = 25
# The most that a short line costs.
_SHORT = 2.0
# Signs of last places that no longer suit: see `draw_on_table`.
_MISSHAPEN = 0.15
_GOOD = 0.7
_CLOSE_SHARE = 0.92


@dataclass
class _Candidate:
    placer: Placer
    layout: Layout
    cells: dict[Node, Cell]
    # Where sliding should take the shapes.
    previous: Mapping[Node, Point] = field(default_factory=dict)

    def __post_init__(self) -> None:
        placer = self.placer
        self.cells = dict(zip(self.cells, compress(list(self.cells.values())), strict=True))
        self.lattice = Lattice(placer.graph, placer.turned(self.cells))
        self.routes = route(self.lattice)
        self.violations = violations(placer.graph, placer.bonds, self.cells)

    @cached_property
    def drawing(self) -> Drawing:
        table = draw_orthogonal(self.lattice, self.routes)
        drawing = tidied(self.placer.graph, self.layout, table, self.previous)
        return replace(drawing, cells=self.placer.turned(self.cells))

    @cached_property
    def aspect(self) -> float:
        return aspect_of(self.drawing)

    @property
    def misshapen(self) -> float:
        # A process, or a diagram with a chosen direction, keeps to it however long it gets.
        directed = self.layout.direction != "auto" and self.layout.shape == "auto"
        free = directed or self.placer.graph.style == "layers"
        # In a small picture, a row of children is worth a flat shape.
        parents = Counter(edge.target for edge in self.placer.graph.edges if edge.pull == "parent")
        if self.layout.shape == "auto" and max(parents.values(), default=0) >= _LONG_ROW:
            free = free or (self.aspect > 1 and extent_of(self.drawing).w <= _SMALL_WIDTH)
        return 0 if free else shape_error(self.layout, self.aspect)

    @cached_property
    def lines(self) -> list[tuple[Kind, Cell, Cell]]:
        cells = [self.cells[leaf] for leaf in self.placer.leaves]
        ties = (tie for tie in self.placer.ties if tie.kind not in ("before", "beside"))
        return [(kind, cells[a], cells[b]) for a, b, kind in ties]

    @cached_property
    def effort(self) -> float:
        """The part of the score that needs no drawing."""
        tension = sum(costs.cost(*line) for line in self.lines)
        return _BASE + self.routes.cost + tension + VIOLATION * self.violations

    @property
    def score(self) -> float:
        firmness = 1.5 if self.layout.shape == "auto" else 4
        return (self.effort + _ASIDE * self.parents_aside) * (
            1 + firmness * self.misshapen + self.emptiness
        )

    @cached_property
    def emptiness(self) -> float:
        """From 0 to 1. Containers and large boxes can stand so that each stretches the other."""
        graph = self.placer.graph
        if graph.lanes or graph.style != "net":
            return 0
        return max(1 - share_filled(self.drawing) / _FULL_ENOUGH, 0)

    @cached_property
    def parents_aside(self) -> int:
        """Those that do not stand between their children."""
        graph, axis = self.placer.graph, 1 - self.placer.graph.forward
        at = {node: box.centre[axis] for node, box in self.drawing.boxes.items()}
        ranges = (
            (at[parent], [at[c] for c in children]) for parent, children in graph.families().items()
        )
        return sum(not min(others) < own < max(others) for own, others in ranges)

    @property
    def faults(self) -> int:
        return self.violations + self.routes.faults

    @property
    def closeness(self) -> float:
        """The share of lines that are about as short as they can be."""
        return fmean([costs.cost(*line) < _SHORT for line in self.lines] or [1])

    @property
    def heading(self) -> float:
        """The share of flows that follow the diagram's direction."""
        return fmean([b[1] > a[1] for kind, a, b in self.lines if kind in ("flow", "merge")] or [1])


def draw_on_table(
    graph: Graph, layout: Layout, previous: Mapping[Node, Point], graphviz: Graphviz
) -> Drawing:
    placer = Placer(graph, layout, graphviz)
    cells = place_as_before(placer, layout, previous) if previous else None
    if cells is None:
        return _best_anew(placer, layout).drawing
    old = _Candidate(placer, layout, cells, previous)
    if len(layout.pinned) >= sum(leaf.kind != "junction" for leaf in placer.leaves):
        return draw_orthogonal(old.lattice, old.routes)
    is_good = not (old.faults or old.routes.crossings) and min(old.closeness, old.heading) > _GOOD
    if is_good and old.misshapen <= _MISSHAPEN:
        return old.drawing
    new = _best_anew(placer, layout)
    # Some faults are in every layout of a diagram.
    outdated = old.misshapen > _MISSHAPEN or (old.faults > 0 and 2 * new.faults < old.faults)
    # Places chosen before there were lines put few mates side by side; one new line is no sign.
    unrelated = old.closeness + 1.5 / max(len(new.lines), 1) < _CLOSE_SHARE * new.closeness
    outdated = outdated or unrelated or old.heading < _GOOD * new.heading
    keep = old.score <= new.score if outdated else is_worth_keeping(old.score, new.score)
    return (old if keep else new).drawing


def _best_anew(placer: Placer, layout: Layout) -> _Candidate:
    attempts = min(max(_EFFORT // len(placer.leaves), 1), _MOST_ATTEMPTS)
    best = last = _Candidate(placer, layout, placer.place(0))
    work = 0
    for attempt in range(1, attempts + (len(placer.graph.edges) <= _MANY_EDGES)):
        work += last.routes.work
        # A mere detour is worth one more attempt; a wrong shape or order is worth an extra one.
        is_poor = best.routes.crossings or best.parents_aside or best.emptiness > _SPARSE
        wanted = attempts if is_poor else min(attempts, 2) if best.routes.detours else 0
        if work > _WORK or (attempt >= wanted and not (best.faults or best.misshapen)):
            break
        if last is best and last.misshapen:
            placer.aim_further(ASPECTS[layout.shape] / last.aspect)
        last = _Candidate(placer, layout, placer.place(attempt))
        if last.effort < best.score and last.score < best.score:
            best = last
    return best

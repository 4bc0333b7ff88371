"""Tries placements for a diagram with right-angled lines, and keeps the best drawing."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from diagram.base import Layout
from render.layout import costs
from render.layout.assembly import extent_of
from render.layout.costs import Kind
from render.layout.graph import Drawing, Graph, Node
from render.layout.lattice import Cell, Lattice
from render.layout.memory import place_as_before
from render.layout.nesting import violations
from render.layout.orthogonal import draw_orthogonal
from render.layout.packing import compress
from render.layout.placement import Placer
from render.layout.routing import route
from render.layout.wishes import ASPECTS, is_worth_keeping, shape_error
from render.options import Graphviz
from render.scene import Point

# Attempts times nodes: small diagrams get several, large ones a single one.
_EFFORT = 44
_MOST_ATTEMPTS = 4
_VIOLATION = 1000
# The cost of a short line; the share of such in a good layout; and of that, in an outdated one.
_SHORT = 2.0
_CLOSE = 0.7
_CLOSE_SHARE = 0.92


@dataclass
class _Candidate:
    placer: Placer
    layout: Layout
    cells: dict[Node, Cell]

    def __post_init__(self) -> None:
        placer = self.placer
        self.cells = dict(zip(self.cells, compress(list(self.cells.values())), strict=True))
        self.lattice = Lattice(placer.graph, placer.turned(self.cells))
        self.routes = route(self.lattice)
        self.violations = violations(placer.graph, placer.bonds, self.cells)

    @cached_property
    def drawing(self) -> Drawing:
        return draw_orthogonal(self.lattice, self.routes)

    @cached_property
    def aspect(self) -> float:
        area = extent_of(self.drawing)
        return (area.w + 40) / (area.h + 40)

    @property
    def misshapen(self) -> float:
        # A process reads best in one direction, however long it gets.
        free = self.placer.graph.style == "layers" and self.layout.shape == "auto"
        return 0 if free else shape_error(self.layout, self.aspect)

    @property
    def is_flawless(self) -> bool:
        routes = self.routes
        return not (routes.crossings or routes.detours or self.violations or self.misshapen)

    @cached_property
    def lines(self) -> list[tuple[Kind, Cell, Cell]]:
        cells = [self.cells[leaf] for leaf in self.placer.leaves]
        ties = (tie for tie in self.placer.ties if tie.kind not in ("before", "beside"))
        return [(kind, cells[a], cells[b]) for a, b, kind in ties]

    @property
    def score(self) -> float:
        effort = self.routes.cost + sum(costs.cost(*line) for line in self.lines)
        firmness = 1.5 if self.layout.shape == "auto" else 4
        return (effort + 10) * (1 + firmness * self.misshapen) + _VIOLATION * self.violations

    @property
    def closeness(self) -> float:
        """The share of lines that are about as short as they can be."""
        return fmean([costs.cost(*line) < _SHORT for line in self.lines] or [1])

    @property
    def runs_sideways(self) -> bool:
        """Whether its flows follow another direction than the diagram's."""
        forward = [b[1] > a[1] for kind, a, b in self.lines if kind in ("flow", "merge")]
        return 2 * sum(forward) < len(forward)


def draw_on_table(
    graph: Graph, layout: Layout, previous: Mapping[Node, Point], graphviz: Graphviz
) -> Drawing:
    placer = Placer(graph, layout, graphviz)
    cells = place_as_before(placer, previous) if previous else None
    if cells is None:
        return _best_anew(placer, layout).drawing
    old = _Candidate(placer, layout, cells)
    outdated = old.runs_sideways or old.misshapen > 0.15 or old.violations
    if not outdated and old.closeness > _CLOSE and not old.routes.crossings:
        return old.drawing
    new = _best_anew(placer, layout)
    # Places chosen before there were lines put few mates side by side; one new line is no sign.
    outdated = (
        outdated or old.closeness + 1.5 / len(new.lines or [0]) < _CLOSE_SHARE * new.closeness
    )
    keep = old.score <= new.score if outdated else is_worth_keeping(old.score, new.score)
    return (old if keep else new).drawing


def _best_anew(placer: Placer, layout: Layout) -> _Candidate:
    found: list[_Candidate] = []
    attempts = min(max(_EFFORT // len(placer.leaves), 1), _MOST_ATTEMPTS)
    while len(found) < attempts + any(c.misshapen or c.violations for c in found[:1]):
        found.append(last := _Candidate(placer, layout, placer.place(len(found))))
        if last.is_flawless:
            break
        if last.misshapen:
            placer.aim_further(ASPECTS[layout.shape] / last.aspect)
    return min(found, key=lambda candidate: candidate.score) if found[1:] else found[0]

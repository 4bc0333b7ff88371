"""Lines and labels among shapes that stand still: use cases, and pinned positions."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from heapq import heappop, heappush
from itertools import chain, count, pairwise, product

from render.geometry import (
    bounds,
    cuts,
    grown,
    length,
    point_along,
    point_on,
    without_needless_points,
)
from render.layout import boxes
from render.layout.fixed.canvas import Canvas
from render.layout.fixed.ports import Port, ports_of
from render.layout.graph import (
    END_ROLES,
    LEFT,
    RIGHT,
    SIDES,
    Drawing,
    Edge,
    Graph,
    Node,
    Text,
    sign_of,
)
from render.scene import GRID, LINE_HEIGHT, LabelRole, Point, Rect

# What a slanted line, a bend and a crossing cost, in pixels of line, in the two styles.
_SQUARE = (400, 70, 160)
_STRAIGHT = (0, 600, 320)
_STUB = 20
_LABEL_GAP = 4
_MAZE_STEPS = 5_000
# For all lines together, in pairs of ports and things on the canvas looked at.
_WORK = 1_000_000
# For one line of a trial, where another drawing can take over, and as much again in the maze.
_TRIAL_LINE_WORK = 25_000
_MANY_EDGES = 100

Path = list[Point]


@dataclass
class Outcome:
    cost: float = 0
    # Lines and labels for which there was no room, and which were drawn all the same.
    flaws: int = 0
    work: int = 0


def connect(graph: Graph, drawing: Drawing, origin: float = -math.inf) -> Outcome:
    """Adds the graph's paths and labels to a drawing, around those that it has already.

    No line goes left of or above `origin`.
    """
    *_, outcome = _Connector(graph, drawing, origin, _WORK, _WORK).run()
    return outcome


def try_to_connect(graph: Graph, drawing: Drawing, cost: float, work: int) -> Outcome:
    """Like `connect`, but gives up at the first flaw, or once it exceeds that cost or work."""
    for outcome in _Connector(graph, drawing, -math.inf, work, _TRIAL_LINE_WORK).run():
        if outcome.flaws or outcome.cost > cost:
            break
    return outcome


class _Connector:
    def __init__(
        self, graph: Graph, drawing: Drawing, origin: float, work: int, line_work: int
    ) -> None:
        self.graph, self.drawing, self.origin, self.most_work = graph, drawing, origin, work
        headings = {
            node: _name_box(node, box, graph)
            for node, box in drawing.boxes.items()
            if node.children or node.kind == "actor"
        }
        self.canvas = Canvas(drawing, headings, bounds(drawing.boxes.values()))
        for edge, path in drawing.paths.items():
            self.canvas.add_line(edge, path)
        for (edge, _), box in drawing.labels.items():
            self.canvas.add_label(edge, box)
        self.slant, self.bend, self.crossing = _STRAIGHT if graph.style == "star" else _SQUARE
        self.work_share = min(2 * _WORK / max(len(graph.edges), 1), line_work)
        self.work_limit, self.pairs_seen = 0.0, 0
        self.most_ports = 24 if len(graph.edges) <= _MANY_EDGES else 7

    @property
    def work(self) -> int:
        return self.pairs_seen + self.canvas.things.work

    def run(self) -> Iterator[Outcome]:
        """The outcome so far: at the start, and after each line and each line's labels."""
        places, paths, outcome = self.drawing.boxes, self.drawing.paths, Outcome()
        edges = sorted(
            self.graph.edges,
            key=lambda e: (e.source is e.target, math.dist(*(places[n].centre for n in e.ends))),
        )
        yield outcome
        for edge in edges:
            cost, path = self._route(edge, labelled=False) or self._last_resort(edge, outcome)
            paths[edge] = path
            outcome.cost += cost
            self.canvas.add_line(edge, path)
            outcome.work = self.work
            yield outcome
        for edge in (edge for edge in edges if edge.texts):
            self.canvas.remove(edge)
            labels = self._labels(edge, paths[edge])
            if labels is None and (found := self._route(edge, labelled=True)):
                outcome.cost += found[0] - length(paths[edge])
                paths[edge] = found[1]
                labels = self._labels(edge, paths[edge])
            if labels is None:
                outcome.flaws += 1
                labels = self._labels(edge, paths[edge], insist=True)
            self.canvas.add_line(edge, paths[edge])
            for role, box in (labels or {}).items():
                self.canvas.add_label(edge, box)
                self.drawing.labels[edge, role] = box
            outcome.work = self.work
            yield outcome

    def _ports(self, edge: Edge) -> tuple[list[Port], list[Port]]:
        places = self.drawing.boxes

        def best(end: int) -> list[Port]:
            node, other = edge.ends[end], edge.ends[1 - end]
            if across := self.canvas.across_port(edge, end):
                return [across]
            ports, there = ports_of(node, other, places), places[other].centre
            return sorted(ports, key=lambda p: p.cost + math.dist(p.point, there))[
                : self.most_ports
            ]

        return best(0), best(1)

    def _route(self, edge: Edge, labelled: bool) -> tuple[float, Path] | None:
        if self.work > self.most_work:
            return None
        ports = self._ports(edge)
        pairs = _pairs(*ports)
        best: tuple[float, Path] | None = None
        self.work_limit = min(self.work + self.work_share, self.most_work)
        shortest = min((math.dist(a.point, b.point) + a.cost + b.cost for a, b in pairs), default=0)
        for bends, ways in enumerate((_straight, _one_bend, _two_bends)):
            if best and best[0] <= shortest + bends * self.bend:
                break
            if bends == 1:
                # A bent line leaves square to its side, so one look rules a crowded port out.
                pairs = _pairs(*(self._with_room(edge, end, ports[end]) for end in (0, 1)))
            self.pairs_seen += len(pairs)
            options = sorted(
                (a.cost + b.cost + length(path) + bends * self.bend + self._slant(path), path)
                for a, b in pairs
                for path in ways(a, b)
            )
            for cost, path in options:
                if (best and cost >= best[0]) or self.work > self.work_limit:
                    break
                cost += self.crossing * self._crossings(edge, path)
                better = cost < (best[0] if best else math.inf)
                if better and (not labelled or self._labels(edge, path) is not None):
                    best = cost, path
        return best or (None if self.graph.style == "star" else self._through_maze(edge, labelled))

    def _with_room(self, edge: Edge, end: int, ports: list[Port]) -> list[Port]:
        has_room = self.canvas.has_room_for_end
        return [port for port in ports if has_room(edge, end, port.point, _step(port, _STUB))]

    def _slant(self, path: Path) -> float:
        return self.slant if path[0].x != path[1].x and path[0].y != path[1].y else 0

    def _crossings(self, edge: Edge, path: Path) -> float:
        if min(map(min, path)) < self.origin or not self.canvas.has_room_for_ends(edge, path):
            return math.inf
        total = 0.0
        for segment in pairwise(path):
            if (crossed := self.canvas.crossings(edge, segment)) is None:
                return math.inf
            total += crossed
        return total

    def _through_maze(self, edge: Edge, labelled: bool) -> tuple[float, Path] | None:
        """A* on the lines that pass the shapes at a few distances."""
        starts, goals = (
            {
                _step(port, _STUB): port
                for port in self._with_room(edge, end, ports)
                if self._is_free(edge, port)
            }
            for end, ports in enumerate(self._ports(edge))
        )
        if not goals:
            return None
        levels = [self._levels(axis, [*starts, *goals]) for axis in (0, 1)]
        numbers = [{level: number for number, level in enumerate(axis)} for axis in levels]
        target, order = bounds(Rect(x, y, 0, 0) for x, y in goals).centre, count()
        heap = [(0.0, next(order), p.cost, p.side, [p.point, at]) for at, p in starts.items()]
        seen: set[tuple[Point, int]] = set()
        # A point is reached from several sides, and the same steps lead on from it each time.
        crossings = cache(partial(self.canvas.crossings, edge))
        while heap and len(seen) < _MAZE_STEPS and self.work < self.work_limit + self.work_share:
            _, _, cost, heading, path = heappop(heap)
            at = path[-1]
            if (at, heading) in seen:
                continue
            seen.add((at, heading))
            if at in goals and heading != goals[at].side and goals[at].point != path[0]:
                whole = without_needless_points([*path, goals[at].point])
                if self._crossings(edge, whole) < math.inf and (
                    not labelled or self._labels(edge, whole) is not None
                ):
                    return cost + 3 * self.bend, whole
            for side in (side for side in SIDES if side != heading ^ 2):
                axis = side % 2
                number = numbers[axis][at[axis]] + sign_of(side)
                if 0 <= number < len(levels[axis]):
                    to = point_on(axis, levels[axis][number], at[1 - axis])
                    if (crossed := crossings((at, to))) is not None:
                        total = cost + math.dist(at, to) + self.crossing * crossed
                        total += self.bend * (side != heading)
                        rest = 2 * (abs(to.x - target.x) + abs(to.y - target.y))
                        heappush(heap, (total + rest, next(order), total, side, [*path, to]))
        return None

    def _is_free(self, edge: Edge, port: Port) -> bool:
        return self.canvas.crossings(edge, (port.point, _step(port, _STUB))) is not None

    def _levels(self, axis: int, points: Iterable[Point]) -> list[float]:
        levels = {point[axis] for point in points}
        for box in self.drawing.boxes.values():
            for margin in (20, 40, 60):
                near = (box[axis] - margin, box[axis] + box[axis + 2] + margin)
                levels.update(level for level in near if level >= self.origin)
        return sorted(levels)

    def _last_resort(self, edge: Edge, outcome: Outcome) -> tuple[float, Path]:
        outcome.flaws += 1
        ways = ([a.point, b.point] for a, b in product(*self._ports(edge)) if a.point != b.point)
        x, y = self.drawing.boxes[edge.source].centre
        path = min(ways, key=length, default=[Point(x, y), Point(x + GRID, y)])
        return length(path), path

    def _labels(self, edge: Edge, path: Path, insist: bool = False) -> dict[LabelRole, Rect] | None:
        """A box for each of the edge's texts, or None if one has no room."""
        placed: dict[LabelRole, Rect] = {}
        self.canvas.add_line(edge, path)
        for role in sorted(edge.texts, key=lambda role: role == "middle"):
            free = (
                box
                for box in (_spots(edge, role, path) if self.work < 2 * self.most_work else ())
                if min(box.x, box.y) >= self.origin
                and any(cuts(part, grown(box, 2 * _LABEL_GAP + 0.5)) for part in pairwise(path))
                and self.canvas.has_room_for_label(edge, box)
            )
            if (box := next(chain(free, _spots(edge, role, path) if insist else ()), None)) is None:
                break
            placed[role] = box
            self.canvas.add_label(edge, box)
        self.canvas.remove(edge)
        return placed if len(placed) == len(edge.texts) else None


def _name_box(node: Node, box: Rect, graph: Graph) -> Rect:
    text = [line for compartment in node.compartments for line in compartment]
    w, h = boxes.widest(text), LINE_HEIGHT * len(text)
    if node.kind == "actor":
        return Rect(box.centre.x - w / 2, box.y + 72, w, h)
    if node.kind == "boundary" and not (graph.lanes and graph.forward == RIGHT):
        return Rect(box.centre.x - w / 2, box.y + 2, w, h + 6)
    return Rect(box.x + 2, box.y + 2, w + 18, h + 6)


def _pairs(starts: list[Port], goals: list[Port]) -> list[tuple[Port, Port]]:
    return [(a, b) for a, b in product(starts, goals) if math.dist(a.point, b.point) > 15]


def _step(port: Port, distance: float) -> Point:
    axis = port.side % 2
    return point_on(axis, port.point[axis] + sign_of(port.side) * distance, port.point[1 - axis])


def _ahead(port: Port, point: Point) -> float:
    # Without `sign_of`, because the search spends its time here.
    distance = point[port.side % 2] - port.point[port.side % 2]
    return distance if port.side < LEFT else -distance


def _straight(a: Port, b: Port) -> Iterator[Path]:
    least = 0.2 * math.dist(a.point, b.point)
    if _ahead(a, b.point) > least < _ahead(b, a.point):
        yield [a.point, b.point]


def _one_bend(a: Port, b: Port) -> Iterator[Path]:
    axis = a.side % 2
    corner = point_on(axis, b.point[axis], a.point[1 - axis])
    if axis != b.side % 2 and _ahead(a, corner) >= _STUB <= _ahead(b, corner):
        yield [a.point, corner, b.point]


def _two_bends(a: Port, b: Port) -> Iterator[Path]:
    axis, sign = a.side % 2, sign_of(a.side)
    if axis != b.side % 2 or abs(a.point[1 - axis] - b.point[1 - axis]) < GRID:
        return
    start, end = a.point[axis], b.point[axis]
    if a.side == b.side:
        outer = max(sign * start, sign * end)
        levels = [sign * (outer + margin) for margin in (30, 50, 80)]
    else:
        levels = [(start + end) / 2 // GRID * GRID, start + sign * 30, end - sign * 30]
    for level in levels:
        first, second = (point_on(axis, level, port.point[1 - axis]) for port in (a, b))
        if _ahead(a, first) >= _STUB <= _ahead(b, second):
            yield [a.point, first, second, b.point]


def _spots(edge: Edge, role: LabelRole, path: Sequence[Point]) -> Iterator[Rect]:
    """Places for a text beside its line, the best first."""
    text, total = edge.texts[role], length(path)
    if role in END_ROLES[1] or (role == "middle" and edge.text_end):
        path = path[::-1]
    if role == "middle" and edge.text_end is None:
        # UMLet cannot show a middle label much further from the middle.
        step = min(total / 14, 30)
        distances = [total / 2 + step * n for n in (0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5)]
    else:
        axis = int(abs(path[1].y - path[0].y) > abs(path[1].x - path[0].x))
        first = text.size(axis) / 2 + _LABEL_GAP
        distances = [min(first + extra, total * 0.6) for extra in (0, 8, 18, 32, 50, 70)]
    for distance, gap in product(distances, (_LABEL_GAP, 2 * _LABEL_GAP)):
        yield from _beside(path, distance, text, gap, above=not role.endswith("multiplicity"))


def _beside(
    path: Sequence[Point], distance: float, text: Text, gap: float, above: bool
) -> Iterator[Rect]:
    at, before = point_along(path, distance), point_along(path, max(distance - 0.1, 0))
    size = math.dist(at, before) or 1
    nx, ny = (before.y - at.y) / size, (at.x - before.x) / size
    away = (abs(nx) * text.w + abs(ny) * text.h) / 2 + gap
    first = 1 if ((ny, -nx) < (0, 0)) == above else -1
    for sign in (first, -first):
        x, y = at.x + sign * nx * away, at.y + sign * ny * away
        yield Rect(x - text.w / 2, y - text.h / 2, text.w, text.h)

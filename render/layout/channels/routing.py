"""The cheapest way for each edge through the lattice: short, few bends, few crossings."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise, product

from render.layout.channels.exits import Port, exits, passes_through
from render.layout.channels.strands import Arms, Company, Strand, meet, strands_of
from render.layout.graph import POINTED, SIDES, UP, Edge, Node, Pull, opposite
from render.layout.lattice import Lattice
from render.scene import Head

# In steps of the lattice; a cell is two steps from the next.
_BEND = 1.6
_CROSSING = 13.0
# A line to a parent must be easy to follow, so it would rather cross than wind.
_CROSSING_TO_PARENT = 5.0
# In the price of all routes, by which placements are compared.
_FINAL_CROSSING = 16.0
_WINDING = 6.0
_BENT_JUNCTION = 14.0
# Passing through another's container is worse than a crossing.
_WALL = 6.0
_THROUGH_HEADING = 3.0
_SHARED_SIDE = 1.1
_SHARED_TIP = 12.0
_MIXED_TIP = 60.0
_JOINING = 2.5
# For leaving the source, and the target, on its front, on a flank and at its back.
_SIDE_COSTS: dict[Pull, tuple[tuple[float, float, float], tuple[float, float, float]]] = {
    "near": ((0, 0, 0), (0, 0, 0)),
    "lean": ((0, 0.1, 0.1), (0.1, 0.1, 0)),
    "parent": ((9, 4, 0), (0, 7, 12)),
    "flow": ((0, 0.6, 4), (4, 0.9, 0)),
    "return": ((1, 0, 1), (2, 0, 1)),
}
# Above this many edges the search hurries, and no edge gets a second try.
_MANY_EDGES = 60
_GREATEST_HASTE = 4.0
# For all edges together, in wires looked at; a step of the search counts as five.
_WORK = 2_400_000
# Once so much is done, no edge gets another try.
_RETRY_WORK = 400_000

_ALONE: Company = {}


@dataclass
class Routes:
    paths: dict[Edge, list[int]]
    crossings: int
    # The routes with more bends than their kind usually has.
    detours: int
    # Those that cross another inheritance, or bend where something hangs on them.
    faults: int
    cost: float
    work: int


def route(lattice: Lattice) -> Routes:
    router = _Router(lattice)
    edges = sorted(lattice.graph.edges, key=router.urgency)
    for edge in edges:
        router.add(edge)
    for _ in range(2 if len(edges) <= _MANY_EDGES else 0):
        if not router.retry([e for e in edges if any(router.crossings(e)) or router.winds(e)]):
            break
    crossings = router.count_crossings()
    cost = sum(len(path) + _BEND * router.bends(path) for path in router.paths.values())
    paths = {edge: router.paths[edge] for edge in lattice.graph.edges}
    detours = sum(map(router.winds, edges))
    faults = sum(map(router.misleads, edges))
    cost += _FINAL_CROSSING * (crossings + 2 * faults)
    cost += _WINDING * sum(router.winds(e) for e in edges if e.pull == "parent" or _is_tie(e))
    return Routes(paths, crossings, detours, faults, cost, router.work)


class _Router:
    def __init__(self, lattice: Lattice) -> None:
        self.lattice, self.work = lattice, 0
        self.paths: dict[Edge, list[int]] = {}
        # At each point: the edges that pass it, with the two headings in which they leave it.
        self.wires: dict[int, list[tuple[Edge, int, int]]] = defaultdict(list)
        self.strands = strands_of(lattice.graph.edges)
        self.arms: dict[int, Arms] = {}
        self.ports: dict[Port, list[tuple[Edge, int]]] = defaultdict(list)
        self.heads: dict[Node, set[Head]] = defaultdict(set)
        for edge, end in product(lattice.graph.edges, (0, 1)):
            self.heads[edge.ends[end]].add(edge.heads[end])
        self.haste = 1.0 + len(lattice.graph.edges) // _MANY_EDGES * 0.25
        columns, rows = lattice.kinds
        self.blocked = [x == "rim" or y == "rim" for y in rows for x in columns]
        for point in lattice.solid:
            self.blocked[point] = True
        corners = ("cell", "channel")
        self.may_turn = [x in corners and y in corners for y in rows for x in columns]
        self.tolls = [1.0] * len(self.blocked)
        for node in lattice.frames:
            # Lines cross lanes all the time, but an empty one would look like a box in the way.
            empty = all(child.kind == "junction" for child in node.children)
            wall = 7 * _WALL if empty else 0 if lattice.graph.lanes else _WALL
            for side in SIDES:
                for index, point in enumerate(lattice.border(node, side)):
                    self.tolls[point] += wall
                    self.tolls[point] += _THROUGH_HEADING if (side, index) == (UP, 0) else 0

    def urgency(self, edge: Edge) -> tuple[bool, bool, int]:
        """Straight neighbours and inheritance choose their sides first, loops last."""
        a, b = (self.lattice.homes[node.leaves()[0]] for node in edge.ends)
        dx, dy = (abs(self.lattice.line(a, axis) - self.lattice.line(b, axis)) for axis in (0, 1))
        late = edge.source is edge.target or edge.pull == "return" or _is_tie(edge)
        # A port stands where its line from outside wants it.
        late |= any(edge.ports[e] and edge.ends[e] in edge.ends[1 - e].lineage() for e in (0, 1))
        return late, edge.pull != "parent", dx + dy + (3 if dx and dy else 0)

    def add(self, edge: Edge) -> None:
        starts, goals = self._ports(edge, 0), self._ports(edge, 1)
        if passes_through(edge):
            # Its ends are two ports, so they are two points.
            start = min(starts, key=starts.__getitem__)
            others = {goal: cost for goal, cost in goals.items() if goal[0] != start[0]}
            path = self._search(edge, {start: 0}, others or goals)[1]
        elif edge.source is edge.target:
            firsts = {
                side: (point, side) for point, side in sorted(starts, key=starts.__getitem__)[::-1]
            }
            loops = (
                self._search(edge, {s: starts[s]}, {g: c for g, c in goals.items() if g[1] != s[1]})
                for _, s in sorted(firsts.items())
            )
            path = min(loops, key=lambda found: found[0])[1]
        else:
            path = self._search(edge, starts, goals)[1]
        self.paths[edge] = path
        for end, port in enumerate(self._ends(path)):
            self.ports[port].append((edge, end))
        for point, back, ahead in self._passes(path):
            self.wires[point].append((edge, back, ahead))
            self._gather_arms(point)

    def retry(self, edges: list[Edge]) -> bool:
        """Routes them again, now that all others are known. Whether any moved."""
        moved = False
        for edge in edges:
            if self.work > _RETRY_WORK:
                return False
            old = self.paths[edge]
            for end, port in enumerate(self._ends(old)):
                self.ports[port].remove((edge, end))
            for point, back, ahead in self._passes(old):
                self.wires[point].remove((edge, back, ahead))
                self._gather_arms(point)
            self.add(edge)
            moved |= self.paths[edge] != old
        return moved

    def bends(self, path: list[int]) -> int:
        return sum(a != b for a, b in pairwise(q - p for p, q in pairwise(path)))

    def winds(self, edge: Edge) -> bool:
        usual = 0 if _is_tie(edge) else 1 if edge.pull == "flow" and not edge.trunk else 2
        return edge.source is not edge.target and self.bends(self.paths[edge]) > usual

    def crossings(self, edge: Edge) -> Iterator[tuple[Strand, int]]:
        """Each strand that it crosses, and the point."""
        company = _ALONE
        for point, back, ahead in self._passes(self.paths[edge]):
            if len(arms := self.arms[point]) > 1:
                crossed, _, company = meet(self.strands[edge], arms, back, ahead, company)
                for strand in crossed:
                    yield strand, point

    def count_crossings(self) -> int:
        """One line of a trunk may not notice what passes between it and another."""
        found = {
            (own, *each) for edge, own in self.strands.items() for each in self.crossings(edge)
        }
        seen = Counter((own, other) for own, other, _ in found)
        return (seen | Counter({(b, a): count for (a, b), count in seen.items()})).total() // 2

    def misleads(self, edge: Edge) -> bool:
        if edge.source.kind == "junction" and edge.source.id == edge.id:
            return self._would_bend(edge, *self._ends(self.paths[edge])[0])
        return edge.pull == "parent" and any(s.is_inheritance for s, _ in self.crossings(edge))

    def _gather_arms(self, point: int) -> None:
        arms: dict[Strand, int] = defaultdict(int)
        for edge, back, ahead in self.wires[point]:
            arms[self.strands[edge]] |= 1 << back | 1 << ahead
        self.arms[point] = arms

    def _ends(self, path: list[int]) -> tuple[Port, Port]:
        heading = self.lattice.heading
        return (path[0], heading(path[0], path[1])), (path[-1], heading(path[-1], path[-2]))

    def _passes(self, path: list[int]) -> list[tuple[int, int, int]]:
        heading = self.lattice.heading
        triples = zip(path, path[1:], path[2:], strict=False)
        return [(point, heading(point, a), heading(point, b)) for a, point, b in triples]

    def _ports(self, edge: Edge, end: int) -> dict[Port, float]:
        lattice, node = self.lattice, edge.ends[end]
        front, flank, back = _SIDE_COSTS["near" if self._is_upturned(edge) else edge.pull][end]
        by_turn = (front, flank, back, flank)
        costs = {}
        for point, side in exits(lattice, edge, end, self.blocked, self.ports):
            cost = by_turn[(side - lattice.graph.forward) % 4]
            if edge.trunk and edge.trunk.end == end == 0:
                cost *= 10
            if node.kind == "junction" and node.id == edge.id:
                cost += _BENT_JUNCTION * self._would_bend(edge, point, side)
            if node.kind == "bar":
                # Whatever the detour, all flows pass it in one direction.
                is_ahead = side == lattice.graph.forward
                cost = 0 if edge.dashed or is_ahead == (end == 0) else 1000
                cost += (
                    0.01
                    * abs(2 * point - min(span := lattice.spans[node]) - max(span))
                    / lattice.steps[1 - side % 2]
                )
            if lattice.kinds[1 - side % 2][lattice.line(point, 1 - side % 2)] == "channel":
                cost += 1.5
            if users := self.ports.get((point, side)):
                cost += _crowding(edge, end, users)
            elif node.kind in POINTED and self._is_reserved(node, edge.heads[end]):
                cost += _MIXED_TIP
            costs[point, side] = cost
        return costs

    def _would_bend(self, edge: Edge, point: int, side: int) -> bool:
        """Whether the line's other piece leaves the junction on another side than the opposite."""
        flanks = ((side + turn) % 4 for turn in (0, 1, 3))
        users = (user for s in flanks for user, _ in self.ports.get((point, s), ()))
        return any(user.id == edge.id and user is not edge for user in users)

    def _is_upturned(self, edge: Edge) -> bool:
        """Whether a parent does not stand above its child, so that the facing sides serve best."""
        if edge.pull != "parent" or edge.source is edge.target:
            return False
        lattice = self.lattice
        homes = (lattice.homes[node.leaves()[0]] for node in edge.ends)
        child, parent = (lattice.line(home, lattice.graph.forward) for home in homes)
        return parent >= child

    def _is_reserved(self, node: Node, head: Head) -> bool:
        """Whether the node's free tips are needed for lines that cannot share one yet."""
        tips = [self.ports.get(port, []) for port in self.lattice.exits(node, node)]
        waiting = self.heads[node] - {user.heads[at] for users in tips for user, at in users}
        return head not in waiting and tips.count([]) <= len(waiting)

    def _search(
        self, edge: Edge, starts: dict[Port, float], goals: dict[Port, float]
    ) -> tuple[float, list[int]]:
        """With care while its share of the work lasts, else heading straight for the goal."""
        share = _WORK / len(self.lattice.graph.edges)
        found = self._a_star(edge, starts, goals, self.arms, self.haste, share)
        found = found or self._a_star(edge, starts, goals, {}, _GREATEST_HASTE, math.inf)
        assert found, "the channels connect everything"
        return found

    def _a_star(
        self,
        edge: Edge,
        starts: dict[Port, float],
        goals: dict[Port, float],
        arms: Mapping[int, Arms],
        haste: float,
        work: float,
    ) -> tuple[float, list[int]] | None:
        """An entry is a point, the heading (-1 on arrival), the company and the entry before."""
        width, steps, own = self.lattice.width, self.lattice.steps, self.strands[edge]
        crossing = _CROSSING_TO_PARENT if own.is_inheritance else _CROSSING
        blocked, may_turn, tolls = self.blocked, self.may_turn, self.tolls
        arrivals = {point * 4 + opposite(side): cost for (point, side), cost in goals.items()}
        xs, ys = [point % width for point, _ in goals], [point // width for point, _ in goals]
        left, right, top, bottom = min(xs), max(xs), min(ys), max(ys)
        least = min(goals.values())
        entries: list[tuple[int, int, Company, int]] = []
        heap: list[tuple[float, float, int]] = []
        best: dict[int, float] = {}

        def go(point: int, heading: int, cost: float, company: Company, before: int) -> None:
            point += steps[heading]
            state = point * 4 + heading
            if state in arrivals:
                entries.append((point, -1, company, before))
                cost += 1 + arrivals[state]
                heappush(heap, (cost, -cost, len(entries) - 1))
            cost += tolls[point]
            if blocked[point] or best.get(state, 1e9) <= cost:
                return
            best[state] = cost
            y, x = divmod(point, width)
            dx = left - x if x < left else right - x if x > right else 0
            dy = top - y if y < top else bottom - y if y > bottom else 0
            rest: float = abs(dx) + abs(dy)
            if dx if heading % 2 else dy:
                rest += _BEND
            if (dx, dy, -dx, -dy)[heading] < 0:
                rest += _BEND
            entries.append((point, heading, company, before))
            heappush(heap, (cost + least + rest * haste, -cost, len(entries) - 1))

        for (point, side), cost in starts.items():
            entries.append((point, side, _ALONE, -1))
            go(point, side, cost, _ALONE, len(entries) - 1)
        limit = self.work + work
        while heap and self.work < limit:
            _, cost, index = heappop(heap)
            cost = -cost
            point, heading, company, _ = entries[index]
            if heading < 0:
                return cost, _trace(entries, index)
            if best[point * 4 + heading] < cost:
                continue
            others = arms.get(point, _ALONE)
            self.work += 5 + len(others)
            for ahead in _TURNS[heading] if may_turn[point] else (heading,):
                total = cost if ahead == heading else cost + _BEND
                if others:
                    crossed, toll, along = meet(own, others, heading ^ 2, ahead, company)
                    go(point, ahead, total + len(crossed) * crossing + toll, along, index)
                else:
                    go(point, ahead, total, _ALONE, index)
        return None


_TURNS = [(side, (side + 1) % 4, (side + 3) % 4) for side in SIDES]


def _is_tie(edge: Edge) -> bool:
    """Whether it hangs something on another line."""
    return any(node.kind == "junction" and node.id != edge.id for node in edge.ends)


def _trace(entries: list[tuple[int, int, Company, int]], index: int) -> list[int]:
    path = []
    while index >= 0:
        point, _, _, index = entries[index]
        path.append(point)
    return path[::-1]


def _crowding(edge: Edge, end: int, users: list[tuple[Edge, int]]) -> float:
    """For an end of an edge, on a side on which those ends of others lie already."""
    trunks = {user.trunk if user.trunk and user.trunk.end == at else user for user, at in users}
    if edge.trunk and edge.trunk.end == end and edge.trunk in trunks:
        # Into a diamond or a final node, a free tip is better than a shared one.
        return _JOINING if end and edge.pull != "parent" else 0
    if edge.ends[end].kind in POINTED:
        mixed = any(user.heads[at] != edge.heads[end] for user, at in users)
        if edge.ends[end].kind == "actor" and edge.heads[end] == "none" and not mixed:
            return 0  # A fan from its hand reads better than lines that go round its back.
        return len(trunks) * (_MIXED_TIP if mixed else _SHARED_TIP)
    against = edge.pull != "parent" and any(user.pull == "parent" for user, _ in users)
    return len(trunks) * _SHARED_SIDE + against

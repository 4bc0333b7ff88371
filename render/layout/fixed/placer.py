"""The one placer among fixed shapes: pinned ones, or those of somebody else's drawing."""

import cmath
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, pairwise, product

from diagram.core.base import Placement
from render.geometry import Segment, bounds, box_around, cuts, grown, on_grid, outline, overlap
from render.layout.constraints import stands
from render.layout.fixed.buckets import Buckets
from render.layout.fixed.standing import PADDING, Standing, lie_level
from render.layout.graph import DOWN, Drawing, Edge, Graph, Node, round_up
from render.scene import GRID, Point, Rect

# The room around a new shape: what is wanted, and what will do.
_GAPS = (40, 20)
_RINGS = 30
# In pixels of line.
_BLOCKED, _ASKEW, _BACKWARD, _UNWISHED = 250, 50, 150, 5000
_STEP = 30
# Past so many rings of places around the wanted one, they lie further apart.
_PATIENCE = 40


def fit_in(
    graph: Graph,
    standing: Standing,
    previous: Mapping[Node, Point],
    placements: Sequence[Placement] = (),
    choices: int = 40,
) -> tuple[Drawing, bool]:
    """Boxes for all the graph's nodes, and whether there was room for them.

    `choices`: so many free places are compared for each node that cannot have its previous one.
    """
    placer = _Placer(graph, standing, previous, placements, choices)
    drawing = placer.settle()
    return drawing, placer.had_room


class _Placer:
    def __init__(
        self,
        graph: Graph,
        standing: Standing,
        previous: Mapping[Node, Point],
        placements: Sequence[Placement],
        choices: int,
    ) -> None:
        self.standing, self.had_room = standing, True
        self.graph, self.previous, self.choices = graph, previous, choices
        self.boxes = {n: standing.boxes[n] for n in graph.leaves() if n in standing.boxes}
        self.mates: dict[Node, list[Node]] = {node: [] for node in graph.nodes}
        for edge in graph.edges:
            self.mates[edge.source].append(edge.target)
            self.mates[edge.target].append(edge.source)
        self._outermost = [node for node in graph.nodes if not node.parent]
        # Before lanes are made equally long.
        self._own_frames = self._framed(sorted(graph.containers(), key=Node.nesting), self.boxes)
        nodes = {node.id: node for node in graph.nodes if node.kind != "junction"}
        self.wishes = [
            (nodes[wish.element], wish.side, nodes[wish.of])
            for wish in placements
            if wish.element in nodes and wish.of in nodes
        ]
        ways = (*standing.lines.paths.values(), *map(outline, standing.frames))
        segments = {segment: box_around(segment) for way in ways for segment in pairwise(way)}
        texts = (*standing.lines.labels.values(), *standing.solids)
        self.area = bounds((*standing.boxes.values(), *standing.solids, *standing.frames))
        everything = bounds((self.area, *texts, *segments.values()))
        self.segments, self.texts = Buckets[Segment](everything), Buckets[Rect](everything)
        for segment, box in segments.items():
            self.segments.add(segment, box)
        for box in texts:
            self.texts.add(box, box)

        self.taken = Buckets[Node](everything)
        for node, box in self.boxes.items():
            self.taken.add(node, box)

    def settle(self) -> Drawing:
        waiting = [node for node in self.graph.leaves() if node not in self.boxes]
        while waiting:
            node = max(waiting, key=self._readiness)
            waiting.remove(node)
            self.boxes[node] = self._room_for(node, self._wanted(node))
            self.taken.add(node, self.boxes[node])
            self._own_frames |= self._framed(node.lineage()[1:], self.boxes | self._own_frames)
        captions = {
            node: self._caption(node, self.boxes[node]) for node in self.graph.nodes if node.caption
        }
        return Drawing(self.boxes | self._frames(), captions)

    def _caption(self, node: Node, box: Rect) -> Rect:
        assert node.caption
        w, h = round_up(node.caption.w + GRID), round_up(node.caption.h)
        return Rect(box.centre.x - GRID - w, box.y - h, w, h)

    def _readiness(self, node: Node) -> tuple[bool, bool]:
        placed = [mate in self.boxes for mate in self.mates[node]]
        bound = any(container in self.standing.boxes for container in node.lineage())
        return all(placed[:2]) if node.kind == "junction" else any(placed), bound

    def _wanted(self, node: Node) -> Point:
        """Amid its neighbours, or else in its container, or else beside everything."""
        mates = self._mates(node)
        if node.kind == "junction" and len(mates) > 1:
            return _between(*mates[:2])
        frames = self._frames()
        home = next((frames[around] for around in node.lineage() if around in frames), None)
        guides = [self._box(of) for _, of in self._wishes_of(node)]
        if near := [box for box in guides if box] or mates or [box for box in (home,) if box]:
            x, y = bounds(near).centre
        elif self.area.w > 1.3 * self.area.h:
            x, y = self.area.x + node.w / 2, self.area.bottom
        else:
            x, y = self.area.right, self.area.y + node.h / 2
        x, y = x - node.w / 2, y - node.h / 2
        if home:
            x = max(min(x, home.right - node.w - PADDING), home.x + PADDING)
            y = max(min(y, home.bottom - node.h - PADDING), home.y + PADDING)
        return Point(on_grid(x), on_grid(y))

    def _room_for(self, node: Node, wanted: Point) -> Rect:
        size, known = (node.w, node.h), self._overlaps(node, None)

        def choices(places: Iterator[Point], gap: float, slack: int) -> Iterator[Rect]:
            for box in (Rect(*place, *size) for place in places):
                is_free = self._is_free(node, box, gap)
                if is_free and self._overlaps(node, box) <= known + slack:
                    yield box

        former = choices(iter([self.previous[node]] if node in self.previous else []), _GAPS[1], 0)
        if (box := next(former, None)) and not self._unwished(node, box):
            return box
        for gap in _GAPS[node.kind == "junction" :]:
            rings = (place for ring in range(_RINGS) for place in _ring_around(wanted, ring))
            places = chain(self._in_line(node), rings, self._edges_of_home(node))
            if found := list(islice(choices(places, gap, 0), self.choices)):
                return min(found, key=lambda box: self._cost(node, box, wanted))
        self.had_room &= node.parent is None
        rings = (place for ring in _all_rings() for place in _ring_around(wanted, ring))
        return next(
            choices(rings, _GAPS[1], 0 if node.parent is None else len(self.graph.nodes) ** 2)
        )

    def _mates(self, node: Node) -> list[Rect]:
        boxes = (self.boxes.get(mate) or self.standing.boxes.get(mate) for mate in self.mates[node])
        return [box for box in boxes if box]

    def _box(self, node: Node) -> Rect | None:
        return self.boxes.get(node) or self._frames().get(node)

    def _in_line(self, node: Node) -> Iterator[Point]:
        """Straight beside, above and below its neighbours."""
        w, h = (node.w, node.h)
        guides = [self.boxes[b] for a, _, b in self.wishes if a is node and b in self.boxes]
        labels = [text for edge in self._edges(node) for text in edge.texts.values()]
        across, down = (60 + sum(text.size(axis) for text in labels[:3]) for axis in (0, 1))
        for more, mate in product((0, 60, 140), [*guides, *self._mates(node)[:3]]):
            x, y = mate.centre.x - w / 2, mate.centre.y - h / 2
            dx, dy = (mate.w + w) / 2 + across + more, (mate.h + h) / 2 + down + more
            for place in ((x, y + dy), (x + dx, y), (x - dx, y), (x, y - dy)):
                yield Point(*map(on_grid, place))

    def _edges_of_home(self, node: Node) -> Iterator[Point]:
        """Where its container would grow by the least."""
        if home := self._frames().get(node.parent or node):
            for step in range(20, 400, 60):
                yield Point(home.x + PADDING, home.bottom + step)
                yield Point(home.right + step, home.y + 3 * PADDING)

    def _edges(self, node: Node) -> list[Edge]:
        return [edge for edge in self.graph.edges if node in edge.ends]

    def _is_free(self, node: Node, box: Rect, gap: float) -> bool:
        # Only a wish takes a box past the sheet's left or top edge.
        box = bounds((box, self._caption(node, box))) if node.caption else box
        around = [n for n in node.lineage()[1:] if n not in self.standing.boxes]
        for axis, side in enumerate(("left", "above")):
            edge = min(self.area[axis], 0) + sum(PADDING + axis * n.h for n in around)
            if box[axis] < edge and side not in dict(self._wishes_of(node)):
                return False
        room, tight = grown(box, gap), grown(box, gap / 2)
        return not (
            self._is_taken(room)
            or any(overlap(tight, other) for other in self.texts.near(tight))
            or any(cuts(segment, tight) for segment in self.segments.near(tight))
        )

    def _wishes_of(self, node: Node) -> list[tuple[str, Node]]:
        lineage = node.lineage()
        return [(side, of) for moved, side, of in self.wishes if moved in lineage]

    def _unwished(self, node: Node, box: Rect) -> int:
        return sum(
            not stands(box, side, other)
            for side, of in self._wishes_of(node)
            if (other := self._box(of))
        )

    def _cost(self, node: Node, box: Rect, wanted: Point) -> float:
        cost = _UNWISHED * self._unwished(node, box) + math.dist(box[:2], wanted) / 4
        if node.parent in self.standing.boxes:
            was, now = self.standing.boxes[node.parent], self._frames_with(node, box)
            cost += now[node.parent].w + now[node.parent].h - was.w - was.h
        for edge in self._edges(node):
            mate = edge.target if edge.source is node else edge.source
            if not (other := self.boxes.get(mate)):
                continue
            way = box.centre, other.centre
            gaps = [abs(way[0][a] - way[1][a]) - (box[a + 2] + other[a + 2]) / 2 for a in (0, 1)]
            need = 60 + sum(text.size(gaps[1] > gaps[0]) for text in edge.texts.values())
            cost += sum(max(gap, 0) for gap in gaps) + 3 * max(need - max(gaps), 0)
            cost += _ASKEW * (min(abs(way[0][a] - way[1][a]) for a in (0, 1)) > GRID / 2)
            passed = (n for n in self.taken.near(box_around(way)) if n is not mate)
            cost += _BLOCKED * sum(cuts(way, self.boxes[n]) for n in passed)
            # An actor's lines leave to the side.
            cost += _BACKWARD * ("actor" in (node.kind, mate.kind) and gaps[0] < 2 * PADDING)
            source, target = (box, other) if edge.source is node else (other, box)
            if edge.pull in ("parent", "flow"):
                first, then = (target, source) if edge.pull == "parent" else (source, target)
                cost += _BACKWARD * (
                    not stands(first, "above" if self.graph.forward == DOWN else "left", then)
                )
        return cost

    def _is_taken(self, room: Rect) -> bool:
        return any(overlap(room, self.boxes[node]) for node in self.taken.near(room))

    def _overlaps(self, node: Node, box: Rect | None) -> int:
        """How often the node and its containers meet what they must not, or a corner moves."""
        frames = self._frames() if box is None else self._frames_with(node, box)
        padding, fixed = 0 if self.graph.lanes else PADDING, self.standing.boxes
        total = sum(frame[:2] != fixed[n][:2] for n, frame in frames.items() if n in fixed)
        for own in node.lineage():
            if place := box if own is node else frames.get(own):
                room = grown(place, padding)
                siblings = own.parent.children if own.parent else self._outermost
                others = (n for n in siblings if n is not own and (n.children or own.children))
                # Two containers cover each other.
                total += sum(
                    1 + bool(other.children and own.children)
                    for other in others
                    if (there := frames.get(other) or self.boxes.get(other))
                    and overlap(room, there)
                )
        return total

    def _frames(self) -> dict[Node, Rect]:
        return self._with_even_lanes(self._own_frames)

    def _frames_with(self, node: Node, box: Rect) -> dict[Node, Rect]:
        """If the node stood there. Only the containers around it need a new look."""
        places = self.boxes | self._own_frames | {node: box}
        return self._with_even_lanes(self._own_frames | self._framed(node.lineage()[1:], places))

    def _framed(self, containers: Iterable[Node], places: Mapping[Node, Rect]) -> dict[Node, Rect]:
        """Given the innermost first."""
        frames: dict[Node, Rect] = {}
        for node in containers:
            inside = {n: box for n in node.children if (box := frames.get(n) or places.get(n))}
            if frame := self._frame(node, inside):
                frames[node] = frame
        return frames

    def _frame(self, node: Node, children: Mapping[Node, Rect]) -> Rect | None:
        """A container that stands grows only for what is new or has grown in it."""
        standing, own = self.standing, self.standing.boxes.get(node)
        inside: list[Rect] = []
        for child, box in children.items():
            if not own or child in standing.enlarged or box != standing.boxes.get(child):
                inside += [box, self._caption(child, box)] if child.caption else [box]
        if not inside or (own and all(_holds(own, box, node.h) for box in inside)):
            return own
        x, y, w, h = grown(bounds(inside), PADDING)
        needed = Rect(x, y - node.h, w if own else max(w, node.w), h + node.h)
        return bounds((own or needed, needed))

    def _with_even_lanes(self, frames: dict[Node, Rect]) -> dict[Node, Rect]:
        """When one lane gets longer, so do the others."""
        fixed = self.standing.boxes
        if all(frames.get(lane) == fixed.get(lane) for lane in self.graph.lanes):
            return frames
        lanes = {lane: frames[lane] for lane in self.graph.lanes if lane in frames}
        made = [fixed[lane] for lane in lanes if lane in fixed]
        x, y, w, h = bounds(lanes.values())
        if lie_level(made) if made[1:] else self.graph.forward != DOWN:
            return frames | {lane: Rect(x, box.y, w, box.h) for lane, box in lanes.items()}
        return frames | {lane: Rect(box.x, y, box.w, h) for lane, box in lanes.items()}


def _holds(frame: Rect, box: Rect, heading: float) -> bool:
    inner = grown(frame, -GRID)
    across = inner.x <= box.x and box.right <= inner.right
    return across and frame.y + heading <= box.y and box.bottom <= inner.bottom


def _between(a: Rect, b: Rect) -> Point:
    """The middle of the gap between two boxes, or of their overlap on an axis."""
    middles = (
        (max(a[axis], b[axis]) + min(a[axis] + a[axis + 2], b[axis] + b[axis + 2])) / 2
        for axis in (0, 1)
    )
    return Point(*(middle // GRID * GRID for middle in middles))


def _all_rings() -> Iterator[int]:
    """Far out they lie ever further apart, so that few steps get past a crowd of any size."""
    ring = 0
    while True:
        yield ring
        ring += 1 + max(ring - _PATIENCE, 0) // 8


def _ring_around(centre: Point, ring: int) -> Iterator[Point]:
    """A few points at that many steps from the centre."""
    radius = ring * _STEP
    spokes = min(8 * ring, 24) or 1
    for spoke in range(spokes):
        offset = cmath.rect(radius, 2 * cmath.pi * spoke / spokes)
        yield Point(
            *(
                c + round(d / GRID) * GRID
                for c, d in zip(centre, (offset.real, offset.imag), strict=True)
            )
        )

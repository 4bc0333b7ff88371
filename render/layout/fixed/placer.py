"""Fitting new and grown shapes into a drawing that somebody else has made."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice, pairwise, product

from diagram.core.base import Layout
from render.geometry import Segment, bounds, box_around, cuts, grown, outline, overlap
from render.layout.constraints import stands
from render.layout.fixed.buckets import Buckets
from render.layout.fixed.pins import Settler, all_rings, between, ring_around
from render.layout.fixed.router import connect
from render.layout.graph import DOWN, Drawing, Edge, Graph, Node
from render.scene import GRID, Point, Rect
from render.scenes import by_node

_PADDING = 20
# The room around a new shape: what is wanted, and what will do.
_GAPS = (40, 20)
_RINGS = 30
_CHOICES = 40
# In pixels of line.
_BLOCKED, _ASKEW, _BACKWARD, _UNWISHED = 250, 50, 150, 5000
# Which share of the growth goes to the left and to the top.
_ANCHORS = ((0, 0), (1, 0), (0, 1), (1, 1), (0.5, 0), (0, 0.5), (0.5, 0.5), (0.5, 1))
_CENTRED = ("actor", "usecase", "rounded")


@dataclass
class Standing:
    """What stays where it is."""

    boxes: dict[Node, Rect] = field(default_factory=dict)
    # Shapes and texts that the graph does not know. Things may lie inside a frame.
    solids: list[Rect] = field(default_factory=list)
    frames: list[Rect] = field(default_factory=list)
    # Lines, with their labels.
    lines: Drawing = field(default_factory=Drawing)
    # The nodes whose boxes have grown.
    enlarged: set[Node] = field(default_factory=set)

    def enlarge(self, node: Node, w: float, h: float) -> bool:
        """On whichever side has room. False if none has."""
        old, kin = self.boxes[node], {*node.lineage(), *node.leaves()}
        others = [b for n, b in self.boxes.items() if n not in kin and node not in n.lineage()]
        anchors = ((0.5, 0), *_ANCHORS) if node.kind in _CENTRED and not node.children else _ANCHORS
        for gap, (left, up) in product(
            (_PADDING, 0), anchors[:1] if node.kind == "actor" else anchors
        ):
            x, y = old.x - _on_grid(left * (w - old.w)), old.y - _on_grid(up * (h - old.h))
            box = Rect(x, y, w, h)
            if not any(_comes_near(old, box, other, gap) for other in (*others, *self.solids)):
                self.boxes[node] = box
                self.enlarged.add(node)
                return True
        return False


def fit_in(graph: Graph, standing: Standing, layout: Layout) -> tuple[Drawing, bool]:
    """Boxes for all the graph's nodes, and whether there was room for them."""
    _add_lanes(graph, standing)
    placer = _Placer(graph, standing, layout)
    drawing = placer.settle()
    return drawing, placer.had_room


def _add_lanes(graph: Graph, standing: Standing) -> None:
    """A new lane is a strip after the others."""
    for lane in (lane for lane in graph.lanes if lane not in standing.boxes):
        if others := [standing.boxes[other] for other in graph.lanes if other in standing.boxes]:
            whole, kin = bounds(others), [lane, *lane.children]
            everything = bounds((*standing.boxes.values(), *standing.solids))
            if _lie_level(others):
                h = max(node.h for node in kin) + lane.h + 4 * _PADDING
                standing.boxes[lane] = Rect(whole.x, everything.bottom, whole.w, h)
            else:
                w = max(node.w for node in kin) + 4 * _PADDING
                standing.boxes[lane] = Rect(everything.right, whole.y, w, whole.h)


def _lie_level(lanes: Sequence[Rect]) -> bool:
    return len({lane.y for lane in lanes}) > len({lane.x for lane in lanes})


def route_between(graph: Graph, drawing: Drawing, standing: Standing) -> bool:
    """Adds the graph's lines to the drawing. False if some found no free way."""
    whole = Drawing(dict(drawing.boxes), dict(drawing.captions))
    whole.paths, whole.labels = dict(standing.lines.paths), dict(standing.lines.labels)
    whole.boxes |= {Node("", "text", 0, 0): box for box in standing.solids}
    for frame in standing.frames:
        whole.boxes[Node("", "boundary", 0, 0, children=[Node("", "junction", 0, 0)])] = frame
    flaws = connect(graph, whole).flaws if graph.edges else 0
    if flaws and graph.style == "star":
        # Right-angled lines can go round what is in the way.
        return route_between(replace(graph, style="net"), drawing, standing)
    drawing.paths = {edge: whole.paths[edge] for edge in graph.edges}
    drawing.labels = {key: box for key, box in whole.labels.items() if key[0] in drawing.paths}
    return not flaws


class _Placer(Settler):
    def __init__(self, graph: Graph, standing: Standing, layout: Layout) -> None:
        self.standing, self.had_room = standing, True
        sizes = {node: standing.boxes.get(node, Rect(0, 0, node.w, node.h)) for node in graph.nodes}
        captions = {
            node: Rect(0, 0, math.ceil(node.caption.w) + GRID, math.ceil(node.caption.h))
            for node in graph.nodes
            if node.caption
        }
        pins = {node: Point(*box[:2]) for node, box in standing.boxes.items()}
        super().__init__(graph, Drawing(sizes, captions), pins)
        self.previous = by_node(graph, [*layout.previous, *layout.pinned])
        nodes = {node.id: node for node in graph.nodes if node.kind != "junction"}
        self.wishes = [
            (nodes[wish.element], wish.side, nodes[wish.of])
            for wish in layout.placements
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

    def _size(self, node: Node) -> tuple[float, float]:
        return self.free.boxes[node].w, self.free.boxes[node].h

    def _wanted(self, node: Node) -> Point:
        """Amid its neighbours, or else in its container, or else beside everything."""
        mates = self._mates(node)
        if node.kind == "junction" and len(mates) > 1:
            return between(*mates[:2])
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
            x = max(min(x, home.right - node.w - _PADDING), home.x + _PADDING)
            y = max(min(y, home.bottom - node.h - _PADDING), home.y + _PADDING)
        return Point(_on_grid(x), _on_grid(y))

    def _room_for(self, node: Node, wanted: Point) -> Rect:
        size, known = self._size(node), self._overlaps(node, None)

        def choices(places: Iterator[Point], gap: float, slack: int) -> Iterator[Rect]:
            for box in (Rect(*place, *size) for place in places):
                is_free = self._is_free(node, box, gap)
                if is_free and self._overlaps(node, box) <= known + slack:
                    yield box

        former = choices(iter([self.previous[node]] if node in self.previous else []), _GAPS[1], 0)
        if (box := next(former, None)) and not self._unwished(node, box):
            return box
        for gap in _GAPS[node.kind == "junction" :]:
            rings = (place for ring in range(_RINGS) for place in ring_around(wanted, ring))
            places = chain(self._in_line(node), rings, self._edges_of_home(node))
            if found := list(islice(choices(places, gap, 0), _CHOICES)):
                return min(found, key=lambda box: self._cost(node, box, wanted))
        self.had_room &= node.parent is None
        rings = (place for ring in all_rings() for place in ring_around(wanted, ring))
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
        w, h = self._size(node)
        guides = [self.boxes[b] for a, _, b in self.wishes if a is node and b in self.boxes]
        labels = [text for edge in self._edges(node) for text in edge.texts.values()]
        across, down = (60 + sum(text.size(axis) for text in labels[:3]) for axis in (0, 1))
        for more, mate in product((0, 60, 140), [*guides, *self._mates(node)[:3]]):
            x, y = mate.centre.x - w / 2, mate.centre.y - h / 2
            dx, dy = (mate.w + w) / 2 + across + more, (mate.h + h) / 2 + down + more
            for place in ((x, y + dy), (x + dx, y), (x - dx, y), (x, y - dy)):
                yield Point(*map(_on_grid, place))

    def _edges_of_home(self, node: Node) -> Iterator[Point]:
        """Where its container would grow by the least."""
        if home := self._frames().get(node.parent or node):
            for step in range(20, 400, 60):
                yield Point(home.x + _PADDING, home.bottom + step)
                yield Point(home.right + step, home.y + 3 * _PADDING)

    def _edges(self, node: Node) -> list[Edge]:
        return [edge for edge in self.graph.edges if node in edge.ends]

    def _is_free(self, node: Node, box: Rect, gap: float) -> bool:
        # Only a wish takes a box past the sheet's left or top edge.
        for axis, side in enumerate(("left", "above")):
            if box[axis] < min(self.area[axis], 0) and side not in dict(self._wishes_of(node)):
                return False
        box = bounds((box, self._caption(node, box))) if node.caption else box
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
            cost += _BACKWARD * ("actor" in (node.kind, mate.kind) and gaps[0] < 2 * _PADDING)
            source, target = (box, other) if edge.source is node else (other, box)
            if edge.pull in ("parent", "flow"):
                first, then = (target, source) if edge.pull == "parent" else (source, target)
                cost += _BACKWARD * (
                    not stands(first, "above" if self.graph.forward == DOWN else "left", then)
                )
        return cost

    def _frame(self, node: Node, children: Mapping[Node, Rect]) -> Rect | None:
        """A container that stands grows only for what is new or has grown in it."""
        standing, own = self.standing, self.standing.boxes.get(node)
        inside: list[Rect] = []
        for child, box in children.items():
            if not own or child in standing.enlarged or box != standing.boxes.get(child):
                inside += [box, self._caption(child, box)] if child.caption else [box]
        if not inside or (own and all(_holds(own, box, node.h) for box in inside)):
            return own
        x, y, w, h = grown(bounds(inside), _PADDING)
        needed = Rect(x, y - node.h, w if own else max(w, node.w), h + node.h)
        return bounds((own or needed, needed))

    def _with_even_lanes(self, frames: dict[Node, Rect]) -> dict[Node, Rect]:
        as_made = all(
            frames.get(lane) == self.standing.boxes.get(lane) for lane in self.graph.lanes
        )
        return frames if as_made else super()._with_even_lanes(frames)

    def _lanes_lie_level(self, lanes: Mapping[Node, Rect]) -> bool:
        return _lie_level([self.standing.boxes.get(lane, box) for lane, box in lanes.items()])


def _comes_near(old: Rect, new: Rect, other: Rect, gap: float) -> bool:
    return any(overlap(grown(new, by), other) > overlap(grown(old, by), other) for by in (gap, 0))


def _holds(frame: Rect, box: Rect, heading: float) -> bool:
    inner = grown(frame, -GRID)
    across = inner.x <= box.x and box.right <= inner.right
    return across and frame.y + heading <= box.y and box.bottom <= inner.bottom


def _on_grid(value: float) -> int:
    return round(value / GRID) * GRID

"""A drawing as rigid bodies along one axis, with the room that there is between them."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import combinations, groupby, pairwise

from render.geometry import (
    box_around,
    segment_beside,
    towards,
    without_needless_points,
)
from render.layout.assembly import extent_of
from render.layout.channels.spacing import BOX_GAPS, LINE_GAP
from render.layout.graph import Drawing, Edge, Node
from render.layout.sliding.neighbours import GAP, Part, gap_between, neighbours
from render.layout.sliding.springs import RIGID, Spring
from render.picture.connectors import end_box_size
from render.scene import GRID, Point, Rect

# From a line's end to the corner of its box.
_CORNERS = (20, 10)
# For two heads, and some line between them.
_SHORTEST_END = 50

# A node, a container's border (node, 0 or 1), a path's point (edge, index), or a label.
Body = Hashable
# The two ends of the whole drawing.
LOW, HIGH = "low", "high"


class Bodies:
    """Numbered from 0. `springs` holds what must stay apart or together."""

    def __init__(self, drawing: Drawing, axis: int) -> None:
        self.drawing, self.axis = drawing, axis
        self._leaders: dict[Body, Body] = {}
        self._slack: dict[tuple[int, int], float] = {}
        # Pairs with the room by which they can near each other, the lower first.
        self._limits: list[tuple[Body, Body, float]] = []
        # Pairs that would rather be closer, with the distance between them.
        self.stretches: list[tuple[Body, Body, float]] = []
        # The ends of lines that can move along the side of their box.
        self.ends: list[tuple[Body, Node, Edge]] = []
        parts = [*self._boxes(), *self._lines(), *self._labels()]
        self._join_shared_lines([part for part in parts if part.sort == "line"])
        # Of the leaders, and of all that were looked up.
        self._numbers: dict[Body, int] = {}
        self._known: dict[Body, int] = {}
        self._keep_apart(parts)
        for low, high, spare in self._limits:
            self._limit(low, high, spare)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, body: Body) -> int:
        if (number := self._known.get(body)) is None:
            number = self._numbers.setdefault(self._leader(body), len(self._numbers))
            self._known[body] = number
        return number

    def keep_order(self, first: Node, second: Node) -> None:
        a, b = (self.drawing.boxes[node] for node in (first, second))
        if (gap := b[self.axis] - a[self.axis] - a[self.axis + 2]) >= 0:
            self._limit(self.side(first, 1), self.side(second, 0), gap - BOX_GAPS[self.axis])

    def springs(self) -> Iterator[Spring]:
        return (Spring(a, b, room) for (a, b), room in self._slack.items())

    def moved(self, shifts: list[float]) -> Drawing:
        axis, old = self.axis, self.drawing

        def shift(body: Body) -> float:
            return shifts[self[body]]

        def rect(box: Rect, low: float, high: float) -> Rect:
            values = list(box)
            values[axis], values[axis + 2] = box[axis] + low, box[axis + 2] + high - low
            return Rect(*values)

        def path(edge: Edge) -> list[Point]:
            steps = (shift((edge, index)) for index in range(len(old.paths[edge])))
            points = [
                Point(p.x + step * (1 - axis), p.y + step * axis)
                for p, step in zip(old.paths[edge], steps, strict=True)
            ]
            return without_needless_points([point for point, _ in groupby(points)])

        return Drawing(
            {
                n: rect(b, shift(self.side(n, 0)), shift(self.side(n, 1)))
                for n, b in old.boxes.items()
            },
            {node: rect(box, shift(node), shift(node)) for node, box in old.captions.items()},
            {edge: path(edge) for edge in old.paths},
            {key: rect(box, shift(key), shift(key)) for key, box in old.labels.items()},
        )

    @staticmethod
    def side(node: Node, side: int) -> Body:
        return (node, side) if node.children else node

    def _leader(self, body: Body) -> Body:
        while (leader := self._leaders.get(body)) is not None:
            body = leader
        return body

    def _join(self, a: Body, b: Body) -> None:
        if (a := self._leader(a)) != (b := self._leader(b)):
            self._leaders[a] = b

    def _limit(self, low: Body, high: Body, spare: float) -> None:
        if (a := self[low]) != (b := self[high]):
            self._slack[a, b] = min(self._slack.get((a, b), RIGID), max(spare, 0) // GRID * GRID)

    def _join_shared_lines(self, lines: list[Part]) -> None:
        levels: dict[float, list[Part]] = defaultdict(list)
        for line in lines:
            levels[line.rect[self.axis]].append(line)
        for a, b in (pair for level in levels.values() for pair in combinations(level, 2)):
            gap = gap_between(a.rect, b.rect, 1 - self.axis)
            # The two halves of the bar below a parent only touch.
            if gap < 0 or (not gap and a.trunk and a.trunk == b.trunk and a.is_bar and b.is_bar):
                self._join(a.body, b.body)

    def _boxes(self) -> Iterator[Part]:
        axis = self.axis
        for node, box in self.drawing.boxes.items():
            if not node.children:
                yield Part(node, box, "point" if node.kind == "junction" else "box")
                continue
            far = Rect(box.x, box.bottom, box.w, 0) if axis else Rect(box.right, box.y, 0, box.h)
            yield Part((node, 0), box._replace(h=node.h) if axis else box._replace(w=0), "border")
            yield Part((node, 0), Rect(box.x, box.y, node.w, node.h), "border")
            yield Part((node, 1), far, "border")
            self.stretches += [((node, 0), (node, 1), box[axis + 2])] * 2
        yield from (Part(node, box, "label") for node, box in self.drawing.captions.items())

    def _lines(self) -> Iterator[Part]:
        axis = self.axis
        for edge, path in self.drawing.paths.items():
            trunk = edge.trunk if edge.pull == "parent" else None
            for index, (a, b) in enumerate(pairwise(path)):
                ends, left = ((edge, index), (edge, index + 1)), len(path) - 2 - index
                if a[1 - axis] != b[1 - axis]:
                    self._join(*ends)
                    yield Part(ends[0], box_around((a, b)), "line", trunk, not left, left == 1)
                elif _is_stem_of_fan(path, index):
                    # Arrows that fan in share this piece, which must stay short.
                    self._join(*ends)
                elif trunk and left == 1 and _is_bar(path):
                    self.stretches.append((*ends, b[axis] - a[axis]))
                    self.stretches.append((*ends[::-1], a[axis] - b[axis]))
                else:
                    low, high = ends if a[axis] < b[axis] else ends[::-1]
                    length = abs(b[axis] - a[axis])
                    self._limits.append((low, high, length - self._least_length(edge, index)))
                    self.stretches.append((low, high, length))
            for end, index in enumerate((0, len(path) - 1)):
                self._attach(edge, end)
                if edge.end_boxes[end] is not None or edge.heads[end] != "none":
                    yield Part((edge, index), self._at_end(edge, end), "label", trunk, bool(end))

    def _attach(self, edge: Edge, end: int) -> None:
        axis, path, node = self.axis, self.drawing.paths[edge], edge.ends[end]
        body, box = (edge, (len(path) - 1) * end), self.drawing.boxes[node]
        tip, behind = (path[-1], path[-2]) if end else path[:2]
        if tip[1 - axis] == behind[1 - axis]:
            self._join(body, self.side(node, int(tip[axis] > box.centre[axis])))
        elif node.kind == "class" and not edge.ports[end] and not (end and edge.pull == "parent"):
            margin = max(_CORNERS[axis], end_box_size(edge.end_boxes[end])[axis] / 2)
            self._limits.append((node, body, tip[axis] - box[axis] - margin))
            self._limits.append((body, node, box[axis] + box[axis + 2] - tip[axis] - margin))
            self.ends.append((body, node, edge))
        elif not node.children:
            self._join(body, node)
        if node.children and edge.ports[end]:
            self._join(body, (node, edge.ports[end], tip))

    def _at_end(self, edge: Edge, end: int) -> Rect:
        """What a head or a qualifier covers."""
        path, (w, h) = self.drawing.paths[edge], end_box_size(edge.end_boxes[end])
        tip, behind = (path[-1], path[-2]) if end else path[:2]
        depth = (w if tip.y == behind.y else h) + 14 * (edge.heads[end] != "none")
        run = box_around((tip, towards(tip, behind, depth)))
        return (
            run._replace(y=run.y - h / 2, h=h)
            if tip.y == behind.y
            else run._replace(x=run.x - w / 2, w=w)
        )

    def _least_length(self, edge: Edge, index: int) -> float:
        ends = [end for end, at in enumerate((0, len(self.drawing.paths[edge]) - 2)) if at == index]
        boxes = sum(end_box_size(edge.end_boxes[end])[self.axis] for end in ends)
        return boxes + (_SHORTEST_END if ends else LINE_GAP)

    def _labels(self) -> Iterator[Part]:
        for key, box in self.drawing.labels.items():
            edge, role = key
            path = self.drawing.paths[edge]
            index = segment_beside(path, box) if role == "middle" else 0
            if role != "middle":
                self._join(key, (edge, 0 if role.startswith("source") else len(path) - 1))
            elif path[index][1 - self.axis] != path[index + 1][1 - self.axis]:
                self._join(key, (edge, index))
            else:
                for at in (index, index + 1):
                    before = box[self.axis] - path[at][self.axis]
                    after = -before - box[self.axis + 2]
                    low, high = ((edge, at), key) if before > after else (key, (edge, at))
                    self._limits.append((low, high, max(before, after) - GAP))
            on_stem = edge.pull == "parent" and role.startswith("target")
            yield Part(key, box, "label", edge.trunk if on_stem else None, on_stem)

    def _keep_apart(self, parts: list[Part]) -> None:
        axis, area = self.axis, extent_of(self.drawing)
        pairs = list(neighbours(parts, axis))
        for low, high, spare in pairs:
            self._limit(low.body, high.body, spare)
        lows, highs = ({pair[end] for pair in pairs} for end in (0, 1))
        for part in parts:
            before = part.rect[axis] - area[axis]
            if part not in highs:
                self._limit(LOW, part.body, before)
            if part not in lows:
                self._limit(part.body, HIGH, area[axis + 2] - before - part.rect[axis + 2])


def _is_stem_of_fan(path: list[Point], index: int) -> bool:
    """Whether a segment is a short first or last one, with a slanted one next to it."""
    beside = path[1:3] if index == 0 else path[-3:-1] if index == len(path) - 2 else []
    is_slanted = len(beside) == 2 and all(a != b for a, b in zip(*beside, strict=True))
    return is_slanted and math.dist(path[index], path[index + 1]) <= GAP


def _is_bar(path: list[Point]) -> bool:
    """Whether the path goes on in the same direction after its last piece but one."""
    if len(path) < 4:
        return False
    a, b, c, d = path[-4:]
    return (b.x - a.x) * (d.x - c.x) + (b.y - a.y) * (d.y - c.y) > 0


def with_joints(drawing: Drawing) -> Drawing:
    """A straight line to a parent gets two points where it passes its siblings' bar."""
    paths = dict(drawing.paths)
    trunks = {edge: path for edge, path in paths.items() if edge.trunk and edge.pull == "parent"}
    joints = {edge.trunk: path[-2] for edge, path in trunks.items() if _is_bar(path)}
    for edge, path in trunks.items():
        joint, (start, end) = joints.get(edge.trunk, path[-1]), path[-2:]
        parts = math.dist(start, joint), math.dist(joint, end)
        if all(parts) and sum(parts) == math.dist(start, end):
            paths[edge] = [*path[:-1], joint, joint, end]
    return replace(drawing, paths=paths)

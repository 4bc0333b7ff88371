"""A drawing as rigid bodies along one axis, with the room that there is between them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import combinations, groupby, pairwise
from typing import NamedTuple

from render.geometry import (
    box_around,
    segment_beside,
    towards,
    without_needless_points,
)
from render.layout.graph import Drawing, Edge, Node, Trunk
from render.picture.connectors import end_box_size
from render.scene import GRID, Point, Rect

# Things this near across the axis are in each other's way.
_BESIDE = 19
_BOX_GAPS = (60, 40)
_GAP = 20
_LINE_GAP = 30
# For two heads, and some line between them.
_SHORTEST_END = 50

# A node, a container's border (node, 0 or 1), a path's point (edge, index), or a label.
Body = Hashable


class _Part(NamedTuple):
    body: Body
    rect: Rect
    sort: str
    # Lines of one family's trunk may pass each other.
    family: object = None


class Bodies:
    """`slack[a][b]` is how far `a` can move up the axis before it pushes `b`."""

    def __init__(self, drawing: Drawing, axis: int, family: Trunk | None = None) -> None:
        self._drawing, self.axis, self._family = drawing, axis, family
        self._leaders: dict[Body, Body] = {}
        self.slack: dict[Body, dict[Body, float]] = defaultdict(dict)
        # Pairs that would rather be closer, the lower first.
        self.pulls: list[tuple[Body, Body]] = []
        self._stretches: list[tuple[Body, Body, float]] = []
        parts = [*self._boxes(), *self._lines(), *self._labels()]
        for a, b in combinations((part for part in parts if part.sort == "line"), 2):
            if a.rect[axis] == b.rect[axis] and self._apart(a.rect, b.rect, 1 - axis) < 0:
                self._join(a.body, b.body)
        self.extents: dict[Body, tuple[float, float]] = {}
        for body, rect, *_ in parts:
            low, high = self.extents.get(self.of(body), (rect[axis], rect[axis]))
            self.extents[self.of(body)] = (
                min(low, rect[axis]),
                max(high, rect[axis] + rect[axis + 2]),
            )
        self._keep_apart(sorted(parts, key=lambda part: part.rect[1 - axis]))
        for low_end, high_end, spare in self._stretches:
            self._limit(low_end, high_end, spare)
            self.pulls.append((self.of(low_end), self.of(high_end)))

    def of(self, body: Body) -> Body:
        while (leader := self._leaders.get(body)) is not None:
            body = leader
        return body

    def keep_order(self, first: Node, second: Node) -> None:
        a, b = (self._drawing.boxes[node] for node in (first, second))
        if (gap := b[self.axis] - a[self.axis] - a[self.axis + 2]) >= 0:
            self._limit(self._side(first, 1), self._side(second, 0), gap - _BOX_GAPS[self.axis])

    def moved(self, shifts: dict[Body, float]) -> Drawing:
        axis, old = self.axis, self._drawing

        def shift(body: Body) -> float:
            return shifts.get(self.of(body), 0)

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
                n: rect(b, shift(self._side(n, 0)), shift(self._side(n, 1)))
                for n, b in old.boxes.items()
            },
            {node: rect(box, shift(node), shift(node)) for node, box in old.captions.items()},
            {edge: path(edge) for edge in old.paths},
            {key: rect(box, shift(key), shift(key)) for key, box in old.labels.items()},
        )

    @staticmethod
    def _side(node: Node, side: int) -> Body:
        return (node, side) if node.children else node

    def _join(self, a: Body, b: Body) -> None:
        if self.of(a) != self.of(b):
            self._leaders[self.of(a)] = self.of(b)

    def _limit(self, low: Body, high: Body, spare: float) -> None:
        a, b = self.of(low), self.of(high)
        if a != b:
            self.slack[a][b] = min(self.slack[a].get(b, 1e9), max(spare, 0) // GRID * GRID)

    @staticmethod
    def _apart(a: Rect, b: Rect, axis: int) -> float:
        return max(b[axis] - a[axis] - a[axis + 2], a[axis] - b[axis] - b[axis + 2])

    def _boxes(self) -> Iterator[_Part]:
        axis = self.axis
        for node, box in self._drawing.boxes.items():
            if not node.children:
                yield _Part(node, box, "point" if node.kind == "junction" else "box")
                continue
            far = Rect(box.x, box.bottom, box.w, 0) if axis else Rect(box.right, box.y, 0, box.h)
            yield _Part((node, 0), box._replace(h=node.h) if axis else box._replace(w=0), "border")
            yield _Part((node, 0), Rect(box.x, box.y, node.w, node.h), "border")
            yield _Part((node, 1), far, "border")
            self._stretches += [((node, 0), (node, 1), 1e9)] * 2
        yield from (_Part(node, box, "label") for node, box in self._drawing.captions.items())

    def _lines(self) -> Iterator[_Part]:
        axis = self.axis
        for edge, path in self._drawing.paths.items():
            family = edge.trunk if edge.trunk == self._family else None
            for index, (a, b) in enumerate(pairwise(path)):
                ends = (edge, index), (edge, index + 1)
                if a[1 - axis] != b[1 - axis]:
                    self._join(*ends)
                    yield _Part(ends[0], box_around((a, b)), "line", family)
                elif not family:
                    low, high = ends if a[axis] < b[axis] else ends[::-1]
                    spare = abs(b[axis] - a[axis]) - self._least_length(edge, index)
                    self._stretches.append((low, high, spare))
            for end, index in enumerate((0, len(path) - 1)):
                node, box = edge.ends[end], self._drawing.boxes[edge.ends[end]]
                if not node.children:
                    self._join((edge, index), node)
                elif path[index][1 - axis] == path[index - 1 if end else 1][1 - axis]:
                    self._join((edge, index), (node, int(path[index][axis] > box.centre[axis])))
                if node.children and edge.ports[end]:
                    self._join((edge, index), (node, edge.ports[end], path[index]))
                if edge.end_boxes[end] is not None or edge.heads[end] != "none":
                    yield _Part((edge, index), self._at_end(edge, end), "label", family)

    def _at_end(self, edge: Edge, end: int) -> Rect:
        """What a head or a qualifier covers."""
        path, (w, h) = self._drawing.paths[edge], end_box_size(edge.end_boxes[end])
        tip, behind = (path[-1], path[-2]) if end else path[:2]
        depth = (w if tip.y == behind.y else h) + 14 * (edge.heads[end] != "none")
        run = box_around((tip, towards(tip, behind, depth)))
        return (
            run._replace(y=run.y - h / 2, h=h)
            if tip.y == behind.y
            else run._replace(x=run.x - w / 2, w=w)
        )

    def _least_length(self, edge: Edge, index: int) -> float:
        ends = [
            end for end, at in enumerate((0, len(self._drawing.paths[edge]) - 2)) if at == index
        ]
        boxes = sum(end_box_size(edge.end_boxes[end])[self.axis] for end in ends)
        return boxes + (_SHORTEST_END if ends else _LINE_GAP)

    def _labels(self) -> Iterator[_Part]:
        for key, box in self._drawing.labels.items():
            edge, role = key
            path = self._drawing.paths[edge]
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
                    self._stretches.append((low, high, max(before, after) - _GAP))
            yield _Part(key, box, "label")

    def _keep_apart(self, parts: list[_Part]) -> None:
        """`parts` are in their order across the axis."""
        axis, across = self.axis, 1 - self.axis
        starts = [part.rect[across] for part in parts]
        for number, a in enumerate(parts):
            reach = a.rect[across] + a.rect[across + 2] + _BESIDE
            for b in parts[number + 1 : bisect_left(starts, reach)]:
                gap = self._apart(a.rect, b.rect, axis)
                if gap < 0 or (a.family and a.family == b.family):
                    continue
                low, high = sorted(
                    (a, b), key=lambda part: 2 * part.rect[axis] + part.rect[axis + 2]
                )
                sorts = {a.sort, b.sort}
                wanted = (
                    _BOX_GAPS[axis]
                    if sorts == {"box"}
                    else _LINE_GAP
                    if sorts <= {"box", "line"}
                    else _GAP
                )
                self._limit(low.body, high.body, gap - wanted)

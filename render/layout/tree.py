"""A forest: each subtree has a band of its own, and a parent stands midway before its children."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import accumulate

from diagram.core.base import Layout
from render.geometry import on_grid, point_on, without_needless_points
from render.layout.graph import Drawing, Graph, Node
from render.options import Graphviz
from render.scene import Point, Rect

_SIBLING_GAP = 20
# Between the levels of a tree that grows to the right, and of one that grows down.
_LEVEL_GAPS = (60, 40)


def draw_tree(graph: Graph, _: Layout, __: Mapping[Node, Point], ___: Graphviz) -> Drawing:
    """The order of the nodes decides all, so a change moves only what it must."""
    return _Tree(graph).draw()


class _Tree:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._axis = graph, graph.forward
        self._children: dict[Node, list[Node]] = defaultdict(list)
        for edge in graph.edges:
            self._children[edge.source].append(edge.target)
        self._drawing = Drawing()

    def draw(self) -> Drawing:
        below = {edge.target for edge in self._graph.edges}
        start = 0.0
        for root in (node for node in self._graph.nodes if node not in below):
            branches = self._children[root]
            first = self._first_half(branches) if self._graph.style == "star" else len(branches)
            sides = [self._side(root, branches[:first], 1), self._side(root, branches[first:], -1)]
            boxes = {node: box for side in sides for node, box in side.items()}
            shift = start - min(box[1 - self._axis] for box in boxes.values())
            dx, dy = point_on(self._axis, 0, shift)
            self._drawing.boxes |= {n: b._replace(x=b.x + dx, y=b.y + dy) for n, b in boxes.items()}
            start = shift + 2 * _SIBLING_GAP + max(self._far(box) for box in boxes.values())
        for edge in self._graph.edges:
            self._drawing.paths[edge] = self._path(*(self._drawing.boxes[n] for n in edge.ends))
        return self._drawing

    def _far(self, box: Rect) -> float:
        return box.right if self._axis else box.bottom

    def _size(self, node: Node) -> tuple[int, int]:
        """Along the tree's direction, and across it."""
        return (node.h, node.w) if self._axis else (node.w, node.h)

    def _first_half(self, branches: list[Node]) -> int:
        """How many go to the right, so that both sides are about as high."""
        ends = list(accumulate(self._band(node, self._children[node])[0] for node in branches))
        counts = range(1, len(ends) + 1)
        return min(reversed(counts), key=lambda n: abs(2 * ends[n - 1] - ends[-1]), default=0)

    def _band(
        self, node: Node, children: list[Node]
    ) -> tuple[float, dict[Node, tuple[int, float]]]:
        """Its breadth, and for each node in it the depth and the middle."""
        breadth, places, own = 0.0, dict[Node, tuple[int, float]](), self._size(node)[1]
        for child in children:
            breadth += _SIBLING_GAP * bool(places)
            wide, inner = self._band(child, self._children[child])
            places |= {n: (depth + 1, breadth + at) for n, (depth, at) in inner.items()}
            breadth += wide
        middle = on_grid((places[children[0]][1] + places[children[-1]][1]) / 2) if children else 0
        shift = max(own / 2 - middle, 0)
        places = {
            n: (depth, at + shift) for n, (depth, at) in (places | {node: (0, middle)}).items()
        }
        return max(breadth, middle + own / 2) + shift, places

    def _side(self, root: Node, branches: list[Node], sign: int) -> dict[Node, Rect]:
        """Around the root's middle."""
        _, places = self._band(root, branches)
        lengths: dict[int, int] = defaultdict(int)
        for node, (depth, _) in places.items():
            lengths[depth] = max(lengths[depth], self._size(node)[0])
        steps = (lengths[depth] + _LEVEL_GAPS[self._axis] for depth in sorted(lengths))
        starts = list(accumulate(steps, initial=-lengths[0] / 2))
        boxes = {}
        for node, (depth, middle) in places.items():
            length, breadth = self._size(node)
            along = starts[depth] if sign > 0 else -starts[depth] - length
            corner = point_on(self._axis, along, middle - places[root][1] - breadth / 2)
            boxes[node] = Rect(*corner, node.w, node.h)
        return boxes

    def _path(self, parent: Rect, child: Rect) -> list[Point]:
        axis = self._axis
        sign = 1 if child.centre[axis] > parent.centre[axis] else -1
        start = parent.centre[axis] + sign * parent[2 + axis] / 2
        end = child.centre[axis] - sign * child[2 + axis] / 2
        turn = end - sign * _LEVEL_GAPS[axis] / 2
        near, far = parent.centre[1 - axis], child.centre[1 - axis]
        corners = (start, near), (turn, near), (turn, far), (end, far)
        return without_needless_points(list(dict.fromkeys(point_on(axis, *c) for c in corners)))

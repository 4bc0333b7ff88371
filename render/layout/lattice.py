"""The lines along which edges run: through the cells, and in channels between them.

A container's borders have lines of their own, which edges cross but never follow.
"""

from collections.abc import Iterator, Mapping
from typing import Literal

from render.layout.graph import DOWN, LEFT, RIGHT, SIDES, UP, Graph, Node, opposite

# Column and row.
Cell = tuple[int, int]
LineKind = Literal["cell", "channel", "opening", "closing", "rim"]


class Lattice:
    """A point is `row * width + column`, counted in lines."""

    def __init__(self, graph: Graph, cells: Mapping[Node, Cell]) -> None:
        self.graph = graph
        # For each container, its border's line on each side.
        self.frames = {node: [0, 0, 0, 0] for node in graph.containers()}
        self.kinds: tuple[list[LineKind], list[LineKind]] = ([], [])
        columns, rows = self._add_lines(0, cells), self._add_lines(1, cells)
        self.width = len(self.kinds[0])
        self.steps = (1, self.width, -1, -self.width)
        self.homes = {node: self.point(columns[x], rows[y]) for node, (x, y) in cells.items()}
        self.solid = {point: node for node, point in self.homes.items()}
        self.spans = {node: [point] for node, point in self.homes.items()}
        for node in cells:
            if node.kind == "bar":
                self._stretch(node)

    def point(self, column: int, row: int) -> int:
        return row * self.width + column

    def line(self, point: int, axis: int) -> int:
        return point // self.width if axis else point % self.width

    def heading(self, start: int, end: int) -> int:
        return self.steps.index(end - start)

    def border(self, node: Node, side: int) -> list[int]:
        """The points of one side of a container, without its corners."""
        frame = self.frames[node]
        if side % 2:
            return [self.point(i, frame[side]) for i in range(frame[LEFT] + 1, frame[RIGHT])]
        return [self.point(frame[side], j) for j in range(frame[UP] + 1, frame[DOWN])]

    def exits(self, node: Node, other: Node) -> Iterator[tuple[int, int]]:
        """The points and headings with which a line to `other` can leave the node."""
        inward = node in other.lineage()[1:]
        for side in SIDES:
            if side == UP and (node.kind == "package" or inward):
                continue  # The tab, or the name, is in the way.
            if node.children:
                for point in self.border(node, side):
                    if self.kinds[1 - side % 2][self.line(point, 1 - side % 2)] in _OPEN:
                        yield point, opposite(side) if inward else side
            elif node.kind == "bar":
                if side % 2 == (node.w > node.h):
                    yield from ((point, side) for point in self.spans[node])
            elif (node.kind, side) != ("actor", DOWN):
                yield self.homes[node], side

    def _add_lines(self, axis: int, cells: Mapping[Node, Cell]) -> dict[int, int]:
        kinds, low, high = self.kinds[axis], axis + 2, axis
        used = sorted({cell[axis] for cell in cells.values()})
        lanes = self.graph.lanes
        starts: dict[int, list[Node]] = {}
        ends: dict[int, list[Node]] = {}
        for node in self.frames:
            whole = node in lanes and axis == self.graph.forward
            covered = used if whole else [cells[leaf][axis] for leaf in node.leaves()]
            starts.setdefault(min(covered), []).append(node)
            ends.setdefault(max(covered), []).append(node)

        def add_borders(nodes: list[Node], side: int) -> None:
            for depth in sorted({node.nesting() for node in nodes}, reverse=side == low):
                if lanes and side == low:
                    kinds.pop()  # Lanes touch, and no line runs outside them.
                if not (lanes and kinds[-1] == "closing"):
                    kinds.append("opening" if side == low else "closing")
                for node in nodes:
                    if node.nesting() == depth:
                        self.frames[node][side] = len(kinds) - 1
                kinds.append("channel")

        kinds += ["rim", "channel"]
        lines = {}
        for index in used:
            add_borders(starts.get(index, []), low)
            lines[index] = len(kinds)
            kinds += ["cell", "channel"]
            add_borders(ends.get(index, []), high)
        if lanes and self.frames:
            kinds.pop()
        kinds.append("rim")
        return lines

    def _stretch(self, bar: Node) -> None:
        """A fork or join reaches across to its branches, as far as there is room."""
        axis = int(bar.h > bar.w)
        flows = [edge for edge in self.graph.edges if edge.pull == "flow"]
        sides = [[e.ends[1 - end] for e in flows if e.ends[end] is bar] for end in (0, 1)]
        others = [node for side in sides if len(side) > 1 for node in side if node in self.homes]
        lines = [self.line(self.homes[node], axis) for node in (bar, *others)]
        for side, last in ((axis, max(lines)), (axis + 2, min(lines))):
            point, reached = self.homes[bar], []
            while self.line(point, axis) != last:
                point += self.steps[side]
                kind = self.kinds[axis][self.line(point, axis)]
                if point in self.solid or kind not in _OPEN:
                    break
                reached.append(point)
                if kind == "cell":
                    self.spans[bar] += reached
                    self.solid |= dict.fromkeys(reached, bar)
                    reached = []


_OPEN = ("cell", "channel")

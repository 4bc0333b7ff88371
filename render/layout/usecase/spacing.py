"""Coordinates for the cells of a use case diagram."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

from render.geometry import bounds
from render.layout.channels.extents import ACTOR_ARM
from render.layout.graph import LEFT, RIGHT, Drawing, Graph, Node, round_up, sign_of
from render.layout.grid.ties import Bond
from render.layout.lattice import Cell
from render.scene import GRID, Rect

_GAPS = (40, 20)
# The least room for a line between two ellipses, by axis, and what a label adds to its own size.
_LINK_GAPS = (70, 40)
_AROUND_LABEL = (50, 34)
_PADDING = (30, 20)
_ACTOR_GAP = 50
_WIDEST_FAN = 420
# Pixels sideways for each pixel that a line from an actor rises or falls.
_FAN = 0.42


def place_boxes(
    graph: Graph, cells: Mapping[Node, Cell], bonds: Sequence[Bond], looseness: float, shape: str
) -> Drawing:
    inner = {node: cell for node, cell in cells.items() if node.flank is None}
    stretch = (
        looseness * (1.8 if shape == "wide" else 1),
        looseness * (1.5 if shape == "tall" else 1),
    )
    columns, rows = (_lines(graph, inner, axis, stretch[axis]) for axis in (0, 1))
    boxes: dict[Node, Rect] = {}
    for node, (column, row) in inner.items():
        (x, width), (y, _) = columns[column], rows[row]
        # Equal widths let a fan of lines reach every tip of a column.
        w = width if node.kind == "usecase" else node.w
        boxes[node] = Rect(x - w // 2, y - node.h // (2 * GRID) * GRID, w, node.h)
    middle = bounds(boxes.values())
    for node in sorted(graph.containers(), key=Node.nesting):
        around = bounds(boxes[child] for child in node.children)
        half = max(middle.w / 2 + _PADDING[0] * node.nesting(), around.w / 2 + 20, node.w / 2)
        x = int((middle.centre.x - half) // GRID * GRID)
        top = around.y - _PADDING[1] - node.h
        boxes[node] = Rect(
            x, top, round_up(middle.centre.x + half - x), around.bottom + _PADDING[1] - top
        )
    system = bounds(boxes.values())
    for flank in (LEFT, RIGHT):
        nodes = sorted((n for n in cells if n.flank == flank), key=cells.__getitem__)
        levels = _levels(nodes, cells, bonds, boxes, system, looseness)
        if nodes:
            away = (
                max(_distance(graph, n, y, boxes, system) for n, y in levels.items()) * stretch[0]
            )
            edge = int(system.right if flank == RIGHT else system.x)
            x = edge + sign_of(flank) * round_up(away + max(node.w for node in nodes) / 2)
            boxes |= {n: Rect(x - n.w // 2, y - _above(n), n.w, n.h) for n, y in levels.items()}
    return Drawing(boxes)


def _lines(
    graph: Graph, cells: Mapping[Node, Cell], axis: int, looseness: float
) -> dict[int, tuple[int, int]]:
    """The middle and the size of each column or row."""
    sizes: dict[int, int] = defaultdict(int)
    for node, cell in cells.items():
        sizes[cell[axis]] = max(sizes[cell[axis]], round_up((node.w, node.h)[axis], 2 * GRID))
    gaps = dict.fromkeys(sorted(sizes), float(_GAPS[axis]))
    for edge in graph.edges:
        if all(node in cells for node in edge.ends):
            a, b = (cells[node] for node in edge.ends)
            if a[axis] != b[axis] and (axis == 0 or a[0] == b[0]):
                text, line = edge.texts.get("middle"), max(a[axis], b[axis])
                needed = text.size(axis) + _AROUND_LABEL[axis] if text else 0
                gaps[line] = max(gaps[line], _LINK_GAPS[axis], needed)
    after: dict[int, int] = defaultdict(int)
    for node in graph.containers() if axis else ():
        covered = [cells[leaf][axis] for leaf in node.leaves()]
        gaps[min(covered)] += node.h + _PADDING[axis]
        after[max(covered)] += _PADDING[axis]
    lines, reached = {}, 0
    for line, gap in gaps.items():
        reached += round_up(gap * looseness) + sizes[line]
        lines[line] = (reached - sizes[line] // 2, sizes[line])
        reached += after[line]
    return lines


def _above(node: Node) -> int:
    """From the top to where its lines start."""
    return ACTOR_ARM if node.kind == "actor" else node.h // (2 * GRID) * GRID


def _levels(
    nodes: list[Node],
    cells: Mapping[Node, Cell],
    bonds: Sequence[Bond],
    boxes: Mapping[Node, Rect],
    system: Rect,
    looseness: float,
) -> dict[Node, int]:
    """Each actor faces its use cases, as far as the others in its column leave it room."""
    offsets, reached = [], 0
    for node in nodes:
        offsets.append(reached + _above(node))
        reached += node.h + round_up(20 * looseness)
    # Runs of neighbours that stand shoulder to shoulder: how many, and where each would start it.
    runs: list[tuple[int, list[float]]] = []
    for node, offset in zip(nodes, offsets, strict=True):
        level = _facing(node, cells, bonds, boxes)
        size, wishes = 1, [] if level is None else [level - offset]
        while runs and (not wishes or not runs[-1][1] or fmean(runs[-1][1]) > fmean(wishes)):
            earlier = runs.pop()
            size, wishes = earlier[0] + size, earlier[1] + wishes
        runs.append((size, wishes))
    centred = [system.centre.y - (reached - 20) / 2]
    starts = [round(fmean(wishes or centred) / GRID) * GRID for n, wishes in runs for _ in range(n)]
    return {n: start + offset for n, start, offset in zip(nodes, starts, offsets, strict=True)}


def _facing(
    node: Node, cells: Mapping[Node, Cell], bonds: Sequence[Bond], boxes: Mapping[Node, Rect]
) -> float | None:
    own = [bond for bond in bonds if node in (bond.a, bond.b)]
    mates = [n for bond in own for n in (bond.a, bond.b) if n.flank is None]
    if not mates:
        return None
    for wish in (bond for bond in own if bond.kind == "before"):
        if wish.b in mates:
            return boxes[wish.b].y - node.h + _above(node)
        if wish.a in mates:
            return boxes[wish.a].bottom + _above(node)
    inner = [other for other in boxes if other in cells and other.flank is None]
    nearest = (min if node.flank == LEFT else max)(cells[other][0] for other in inner)
    if all(mate.children or cells[mate][0] == nearest for mate in mates):
        levels = [boxes[mate].centre.y for mate in mates]
        return (min(levels) + max(levels)) / 2
    # Its lines thread between other ellipses, as seen from its row.
    closest = min(inner, key=lambda other: abs(cells[other][1] - cells[node][1]))
    rows = cells[node][1] - cells[closest][1]
    return boxes[closest].centre.y + 60 * max(min(rows, 2), -2)


def _distance(
    graph: Graph, node: Node, level: int, boxes: Mapping[Node, Rect], system: Rect
) -> float:
    """From the boundary: enough for a fan that is not too steep and passes the actor's name."""
    needed = float(_ACTOR_GAP)
    overhang = node.w / 2 - ACTOR_ARM
    for edge in graph.edges:
        for mate in edge.ends if node in edge.ends else ():
            if mate.flank is None and not mate.children:
                box = boxes[mate]
                inset = box.x - system.x if node.flank == LEFT else system.right - box.right
                drop = box.centre.y - level
                fan = max(_FAN * abs(drop), drop * overhang / 40)
                needed = max(needed, min(fan, _WIDEST_FAN) - inset - overhang)
            if text := edge.texts.get("middle"):
                needed = max(needed, text.w + 30)
    return needed

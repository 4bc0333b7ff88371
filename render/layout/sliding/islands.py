"""The parts of a drawing that nothing joins: taken apart, and packed by their true outlines."""

import math
from collections.abc import Iterable, Mapping
from itertools import pairwise
from statistics import median_low

from render.geometry import box_around
from render.layout.assembly import extent_of, shifted
from render.layout.graph import Drawing, Node
from render.layout.grid.packing import misfit
from render.layout.grid.ties import components
from render.layout.lattice import Cell
from render.layout.outlines import Band, Outline, Sheet, outline_of, width_of
from render.scene import GRID, Point

# Between two islands, in steps of the grid.
_GAP = 4
# The widths to try, as multiples of the side of a square that would just hold all outlines.
_WIDTHS = (0.8, 0.95, 1.05, 1.15, 1.25, 1.4, 1.6, 1.9)


def islands_of(drawing: Drawing, bound: Iterable[tuple[Node, Node]]) -> list[Drawing]:
    """`bound` are further pairs that stay together."""
    nodes = list(drawing.boxes)
    numbers = {node: number for number, node in enumerate(nodes)}
    pairs = [*bound, *(edge.ends for edge in drawing.paths)]
    pairs += [(node, node.parent) for node in nodes if node.parent]
    groups = components(len(nodes), ((numbers[a], numbers[b]) for a, b in pairs))
    islands = [Drawing({nodes[n]: drawing.boxes[nodes[n]] for n in group}) for group in groups]
    homes = {node: island for island in islands for node in island.boxes}
    for node, box in drawing.captions.items():
        homes[node].captions[node] = box
    for edge, path in drawing.paths.items():
        homes[edge.source].paths[edge] = path
    for key, box in drawing.labels.items():
        homes[key[0].source].labels[key] = box
    return islands


def packed(islands: list[Drawing], aspect: float, previous: Mapping[Node, Point]) -> Drawing:
    """Those with former positions stay as near to them as they can."""
    if len(islands) == 1:
        return islands[0]
    outlined = [(island, _outline(island)) for island in map(_at_origin, islands)]
    outlined.sort(key=lambda pair: -_area(pair[1]))
    islands, outlines = [island for island, _ in outlined], [outline for _, outline in outlined]
    least = max(map(width_of, outlines))
    if previous:
        corners = _as_before(islands, outlines, previous)
    else:
        side = math.sqrt(aspect * sum(map(_area, outlines)))
        sheets = (Sheet(width) for width in sorted({max(least, int(side * by)) for by in _WIDTHS}))
        packings = ([sheet.put_first(outline) for outline in outlines] for sheet in sheets)
        corners = min(packings, key=lambda corners: misfit(_size(outlines, corners), aspect))
    whole = Drawing()
    for island, (x, y) in zip(islands, corners, strict=True):
        for name, things in vars(shifted(island, x * GRID, y * GRID)).items():
            vars(whole)[name] |= things
    return whole


def _as_before(
    islands: list[Drawing], outlines: list[Outline], previous: Mapping[Node, Point]
) -> list[Cell]:
    wanted: dict[int, list[int]] = {}
    for number, island in enumerate(islands):
        if known := [
            (previous[node], box) for node, box in island.boxes.items() if node in previous
        ]:
            wanted[number] = [
                int(median_low(at[axis] - box[axis] for at, box in known)) // GRID
                for axis in (0, 1)
            ]
    left, top = (min(at[axis] for at in wanted.values()) for axis in (0, 1))
    widths = [
        width_of(outline) + wanted.get(n, [left])[0] - left for n, outline in enumerate(outlines)
    ]
    sheet = Sheet(max(widths))
    corners = {n: sheet.put_near(outlines[n], (x - left, y - top)) for n, (x, y) in wanted.items()}
    return [corners.get(n) or sheet.put_first(outline) for n, outline in enumerate(outlines)]


def _at_origin(island: Drawing) -> Drawing:
    area = extent_of(island)
    return shifted(island, -area.x, -area.y)


def _outline(island: Drawing) -> Outline:
    lines = (box_around(segment) for path in island.paths.values() for segment in pairwise(path))
    return outline_of(
        Band(
            int(r.y // GRID),
            math.ceil(r.bottom / GRID) + _GAP,
            int(r.x // GRID),
            math.ceil(r.right / GRID) + _GAP,
        )
        for r in (
            *island.boxes.values(),
            *island.captions.values(),
            *island.labels.values(),
            *lines,
        )
    )


def _area(outline: Outline) -> int:
    return sum((bottom - top) * (right - left) for top, bottom, left, right in outline)


def _size(outlines: list[Outline], corners: list[Cell]) -> tuple[int, int]:
    placed = list(zip(outlines, corners, strict=True))
    return max(x + width_of(o) for o, (x, _) in placed), max(
        y + o[-1].bottom for o, (_, y) in placed
    )

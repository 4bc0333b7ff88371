"""Unconnected parts are packed in reading order, in the shape that fits a screen best."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from render.layout.lattice import Cell
from render.layout.outlines import Band, Outline, Sheet, outline_of, width_of

# An item's extent across and along, in pixels, with the gap around it.
Size = tuple[float, float]


@dataclass
class Part:
    cells: dict[int, Cell]
    # Its cells, and those that its lines may need.
    outline: Outline


def part_of(cells: Mapping[int, Cell], lines: Iterable[tuple[int, int]]) -> Part:
    placed = dict(zip(cells, compress(list(cells.values())), strict=True))
    claimed = set(placed.values())
    for a, b in lines:
        claimed.update(cells_between(placed[a], placed[b]))
    return Part(placed, outline_of(Band(y, y + 1, x, x + 1) for x, y in claimed))


def cells_between(a: Cell, b: Cell) -> Iterator[Cell]:
    (left, right), (top, bottom) = (sorted((a[axis], b[axis])) for axis in (0, 1))
    return ((x, y) for x in range(left, right + 1) for y in range(top, bottom + 1))


def compress(cells: Sequence[Cell]) -> list[Cell]:
    """Without empty rows and columns."""
    xs, ys = (ranks(cell[axis] for cell in cells) for axis in (0, 1))
    return [(xs[x], ys[y]) for x, y in cells]


def ranks(values: Iterable[float]) -> dict[float, int]:
    return {value: rank for rank, value in enumerate(sorted(set(values)))}


def extent(cells: Mapping[int, Cell], sizes: Sequence[Size]) -> Size:
    """About how large a table of these cells is."""
    totals = []
    for axis in (0, 1):
        lines: dict[int, float] = {}
        for item, cell in cells.items():
            lines[cell[axis]] = max(lines.get(cell[axis], 0), sizes[item][axis])
        totals.append(sum(lines.values()))
    return totals[0], totals[1]


def misfit(size: Size, aspect: float) -> float:
    """Small for what can be shown large on a screen of that shape."""
    return float(max(size[0] / aspect**0.5, size[1] * aspect**0.5) + (size[0] * size[1]) ** 0.5)


def pack(parts: list[Part], sizes: Sequence[Size], aspect: float) -> dict[int, Cell]:
    parts = sorted(parts, key=lambda part: -len(part.cells))
    if len(parts) == 1:
        return parts[0].cells
    widths = [width_of(part.outline) for part in parts]
    most = min(sum(widths), max(widths) + int(3 * (aspect * len(sizes)) ** 0.5))
    packings = (_first_fit(parts, width) for width in range(max(widths), most + 1))
    return min(packings, key=lambda cells: misfit(extent(cells, sizes), aspect))


def _first_fit(parts: list[Part], width: int) -> dict[int, Cell]:
    sheet, cells = Sheet(width), dict[int, Cell]()
    for part in parts:
        dx, dy = sheet.put_first(part.outline)
        cells |= {item: (x + dx, y + dy) for item, (x, y) in part.cells.items()}
    return cells


def nearest_free(wanted: tuple[float, float], allowed: Collection[Cell], taken: set[Cell]) -> Cell:
    """Takes it."""
    x, y = wanted
    cell = int(x), int(y)
    if cell != wanted or cell in taken or cell not in allowed:
        cell = min(
            (cell for cell in allowed if cell not in taken),
            key=lambda cell: (cell[0] - x) ** 2 + 2 * (cell[1] - y) ** 2,
        )
    taken.add(cell)
    return cell

"""Unconnected parts are packed in reading order, in the shape that fits a screen best."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from render.layout.lattice import Cell

# An item's extent across and along, in pixels, with the gap around it.
Size = tuple[float, float]


@dataclass
class Part:
    cells: dict[int, Cell]
    # Its cells, and those that its lines may need.
    claimed: set[Cell]


def part_of(cells: Mapping[int, Cell], lines: Iterable[tuple[int, int]]) -> Part:
    placed = dict(zip(cells, compress(list(cells.values())), strict=True))
    claimed = set(placed.values())
    for a, b in lines:
        claimed.update(cells_between(placed[a], placed[b]))
    # Nothing is put into a hole or a bay.
    for y in {y for _, y in claimed}:
        row = [x for x, other in claimed if other == y]
        claimed.update((x, y) for x in range(min(row), max(row)))
    return Part(placed, claimed)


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
    least = max(_width(part) for part in parts)
    most = min(sum(map(_width, parts)), least + int(3 * (aspect * len(sizes)) ** 0.5))
    packings = (_first_fit(parts, width) for width in range(least, most + 1))
    return min(packings, key=lambda cells: misfit(extent(cells, sizes), aspect))


def _width(part: Part) -> int:
    return max(x for x, _ in part.claimed) + 1


def _first_fit(parts: list[Part], width: int) -> dict[int, Cell]:
    taken: set[Cell] = set()
    cells: dict[int, Cell] = {}
    # The rows that had no room for a part have none for the next of its outline.
    first_rows: dict[frozenset[Cell], int] = {}
    for part in parts:
        outline, columns = frozenset(part.claimed), range(width - _width(part) + 1)
        shifts = ((x, y) for y in count(first_rows.get(outline, 0)) for x in columns)
        dx, dy = next(
            (dx, dy)
            for dx, dy in shifts
            if not any((x + dx, y + dy) in taken for x, y in part.claimed)
        )
        first_rows[outline] = dy
        taken.update((x + dx, y + dy) for x, y in part.claimed)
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

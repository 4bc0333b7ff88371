"""What the lines of a file connect. UMLet stores no connections, only where the ends lie."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, product

from diagram.types.classes.model import Reading
from render.formats.uxf.reading_signs import SIGN, sign_onward
from render.formats.uxf.sheet import Piece, Sheet, digest
from render.formats.uxf.sticking import STICKING_DISTANCE, distance, is_near
from render.geometry import grown, towards
from render.scene import Head, Point

# A reader takes an end this near to a shape for attached, although UMLet would not drag it along.
_NEAR = 25
_ON_A_LINE = 5
_CELL = 200
# In a heap of elements, only so many are looked at for one end.
_MOST_RIVALS = 60

# One end of a line: 0 is its first point, 1 its last.
Tip = tuple[Piece, int]
# A square of the sheet. None holds what is too large to be listed in all its squares.
_Cell = tuple[int, int] | None


@dataclass(frozen=True)
class End:
    # A shape, or for the dashed tie of a note or an association class, a line.
    on: Piece
    head: Head
    multiplicity: str
    role: str
    qualifier: str


@dataclass(frozen=True)
class Wire:
    """A connection. Where lines branch, it runs over several and shares them with others."""

    id: str
    pieces: tuple[Piece, ...]
    first: End
    last: End
    dashed: bool

    @property
    def ends(self) -> tuple[End, End]:
        return self.first, self.last

    @property
    def is_tie(self) -> bool:
        return self.dashed and self.first.head == self.last.head == "none"

    @property
    def label(self) -> str:
        return " ".join(filter(None, (text for p in self.pieces for text, _ in label_rows(p))))

    def reading(self, source: End) -> Reading:
        """What the triangle beside the label says, seen from that end."""
        piece = self.pieces[0]
        onward = sum(sign_onward(sign, piece.element) for _, sign in label_rows(piece) if sign)
        if not onward:
            return "none" if self.label else "forward"
        return "forward" if (onward > 0) == (source is self.first) else "backward"

    def toward(self, *heads: Head) -> tuple[End, End]:
        """Its ends, the one that alone has such a head last."""
        backward = self.first.head in heads and self.last.head not in heads
        return (self.last, self.first) if backward else self.ends


def label_rows(line: Piece) -> Iterator[tuple[str, str]]:
    """Each row of the middle label, and the sign of its reading direction."""
    for row in line.panel.rows:
        raw, text = line.element.lines[row.number], row.line.text
        if found := SIGN.search(raw):
            yield SIGN.sub("", text, 1).strip(), found[1] or found[2]
        else:
            yield text.strip(), ""


def find_wires(sheet: Sheet) -> list[Wire]:
    return _Tracer(sheet).wires()


class _Tracer:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._lines = [line for line in sheet.lines if line.panel.stroke.known]
        self._boxes_by_cell, self._lines_by_cell = _by_cell(sheet.boxes), _by_cell(self._lines)
        self._on = {(line, end): self._under(line, end) for line in self._lines for end in (0, 1)}

    def wires(self) -> list[Wire]:
        wires: list[Wire] = []
        branches: dict[Piece, list[Piece]] = defaultdict(list)
        for line in self._lines:
            first, last = self._on[line, 0], self._on[line, 1]
            if first is None or last is None:
                continue
            if not (first.points or last.points) or self._is_tie(line, first, last):
                wires.append(self._wire(line.id, [line], (line, 0), (line, 1)))
                continue
            for other in (first, last):
                if other.points:
                    branches[line].append(other)
                    branches[other].append(line)
        seen: set[Piece] = set()
        for line in list(branches):
            if line not in seen:
                bundle = _ways_from(line, branches)
                seen.update(bundle)
                if found := self._branching(list(bundle), branches):
                    wires = [wire for wire in wires if wire.pieces[0] not in bundle] + found
        return sorted(wires, key=lambda wire: wire.pieces[0].order)

    @cached_property
    def _containers(self) -> set[Piece]:
        boxes = self._sheet.boxes
        return {
            box
            for box in boxes
            if box.kind in ("UMLPackage", "UMLGeneric", "UMLFrame")
            or (box.kind == "UMLState" and any(map(box.holds, boxes)))
        }

    @staticmethod
    def _around(tip: Point, cells: Mapping[_Cell, list[Piece]]) -> Iterator[Piece]:
        cell = int(tip.x // _CELL), int(tip.y // _CELL)
        pieces = chain(cells.get(cell, ()), cells.get(None, ()))
        return islice((piece for piece in pieces if is_near(tip, piece.extent)), _MOST_RIVALS)

    def _under(self, line: Piece, end: int) -> Piece | None:
        """What the end sticks to; failing that, the line or the shape that it plainly means."""
        tip, behind = line.points[:2] if end == 0 else line.points[:-3:-1]
        inward = towards(tip, behind, min(12, math.dist(tip, behind)))
        near = {box: distance(tip, box.outline) for box in self._around(tip, self._boxes_by_cell)}

        def rank(box: Piece) -> tuple[bool, bool, bool, float, float]:
            leaves_it = box in self._containers or not is_near(inward, box.box, -1)
            frame = box in self._containers
            return box.kind == "Text", frame, not leaves_it, round(near[box]), box.area

        stuck = min((box for box in near if near[box] < STICKING_DISTANCE), key=rank, default=None)
        is_sure = stuck is not None and stuck.kind != "Text"
        if stuck and is_sure and (near[stuck] < 1 or stuck not in self._containers):
            return stuck
        if line.panel.stroke.heads[end] == "none" and (other := self._line_at(tip, line)):
            return other
        if is_sure:
            return stuck
        loose = [
            box
            for box in near
            if box not in self._containers and box.kind != "Text" and is_near(tip, box.box, _NEAR)
        ]
        return min(loose, key=lambda box: (not is_near(tip, box.box, 0), near[box]), default=stuck)

    def _line_at(self, tip: Point, own: Piece) -> Piece | None:
        near = {
            line: gap
            for line in self._around(tip, self._lines_by_cell)
            if line is not own
            and is_near(tip, line.extent, _ON_A_LINE)
            and (gap := distance(tip, line.points)) < _ON_A_LINE
        }

        def is_tie_ending_here(line: Piece) -> bool:
            plain = line.panel.stroke[:2] == (("none", "none"), True)
            return plain and any(math.dist(tip, line.points[end]) < _ON_A_LINE for end in (0, -1))

        return min(near, key=lambda line: (is_tie_ending_here(line), near[line]), default=None)

    @staticmethod
    def _is_tie(line: Piece, first: Piece, last: Piece) -> bool:
        shape, other = (last, first) if first.points else (first, last)
        if line.panel.stroke.heads != ("none", "none"):
            return False
        if shape.points:
            # A constraint between two associations.
            return line.panel.stroke.dashed and line.panel.name.startswith("{")
        return shape.kind == "UMLNote" or line.panel.stroke.dashed > other.panel.stroke.dashed

    def _branching(self, bundle: list[Piece], branches: dict[Piece, list[Piece]]) -> list[Wire]:
        """Lines that end on each other, as in a tree of subclasses, with one head for all."""
        under = {(line, end): self._on[line, end] for line in bundle for end in (0, 1)}
        tips = [tip for tip, on in under.items() if on and not on.points]
        headed = [(line, end) for line, end in tips if line.panel.stroke.heads[end] != "none"]
        plain = [tip for tip in tips if tip not in headed]
        hubs = tips[1:] if len(tips) == 2 else headed if len(headed) == 1 else plain
        if None in under.values() or len(hubs) != 1 or len(tips) < 2:
            return []
        ways = _ways_from(hubs[0][0], branches)
        wires: list[Wire] = []
        for tip in (tip for tip in tips if tip != hubs[0]):
            id_ = tip[0].id
            if any(wire.id == id_ for wire in wires):
                id_ = "i" + digest(id_, length=7)
            wires.append(self._wire(id_, ways[tip[0]][::-1], tip, hubs[0]))
        return [replace(wire, dashed=hubs[0][0].panel.stroke.dashed) for wire in wires]

    def _wire(self, id_: str, pieces: Sequence[Piece], first: Tip, last: Tip) -> Wire:
        return Wire(id_, tuple(pieces), self._end(first), self._end(last), first[0].panel.stroke[1])

    def _end(self, tip: Tip) -> End:
        (line, end), on = tip, self._on[tip]
        assert on is not None
        multiplicity, role = (" ".join(line.panel.label(f"{key}{end + 1}")) for key in "mr")
        return End(
            on, line.panel.stroke.heads[end], multiplicity, role, line.panel.end_boxes[end] or ""
        )


def _by_cell(pieces: Iterable[Piece]) -> dict[_Cell, list[Piece]]:
    cells: dict[_Cell, list[Piece]] = defaultdict(list)
    for piece in pieces:
        x, y, w, h = (int(value // _CELL) for value in grown(piece.extent, 30))
        keys = product(range(x, x + w + 2), range(y, y + h + 2)) if w + h < 10 else [None]
        for key in keys:
            cells[key].append(piece)
    return cells


def _ways_from(start: Piece, branches: dict[Piece, list[Piece]]) -> dict[Piece, list[Piece]]:
    """For each line that can be reached, the lines that lead there."""
    ways, queue = {start: [start]}, [start]
    for line in queue:
        for other in branches[line]:
            if other not in ways:
                ways[other] = [*ways[line], other]
                queue.append(other)
    return ways

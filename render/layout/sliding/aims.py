"""What sliding aims at, as springs between the bodies of a drawing."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from render.geometry import on_grid
from render.layout.assembly import extent_of
from render.layout.graph import Node
from render.layout.sliding.bodies import HIGH, LOW, Bodies, Body
from render.layout.sliding.springs import Spring, tie
from render.scene import Point

# What a pixel costs: of a line's length, and of the whole for each row or column.
_LINE, _WHOLE = 2, 3
# Of a line's end off its place on a box, and of a box off its row or column.
_END, _CHILDS_END, _IN_LINE, _SIBLINGS_IN_LINE = 9, 60, 1, 12
# Of a box off its place in the last version, and off its place before this step.
_FORMER_PLACE, _PRESENT_PLACE = 40, 1
# Of a parent off the middle of its children, and outside them.
_OFF_CENTRE, _ASIDE = 8, 200
# A stem this near to a child's line goes straight on from it.
_SNAP = 30
# From a parent's middle to that of its outermost child.
_INSIDE = 30
# A body of no extent, against which places are measured.
_PAGE = "page"

# Two bodies that should move alike, and what each pixel of difference costs.
Alignment = tuple[int, int, float]


def compact(bodies: Bodies) -> Iterator[Spring]:
    """Short lines and a small whole."""
    axis, boxes = bodies.axis, bodies.drawing.boxes
    for low, high, length in bodies.stretches:
        yield Spring(bodies[high], bodies[low], -length, _LINE)
    whole = extent_of(bodies.drawing)[axis + 2]
    yield Spring(bodies[HIGH], bodies[LOW], -whole, _WHOLE * math.isqrt(len(boxes)))


def alignments(bodies: Bodies) -> Iterator[Alignment]:
    """Boxes in one row or column, and the ends of lines at their place on a box."""
    axis, boxes = bodies.axis, bodies.drawing.boxes
    lines: dict[object, list[Body]] = defaultdict(list)
    for node, box in sorted(boxes.items(), key=lambda item: item[1][1 - axis]):
        if not node.children:
            lines["boxes", box.y if axis else box.centre.x].append(node)
        for side in (0, 1) if node.children else ():
            lines[side, box[axis] + side * box[axis + 2]].append(bodies.side(node, side))
    for a, b in (pair for line in lines.values() for pair in pairwise(line)):
        yield bodies[a], bodies[b], _IN_LINE
    for end, node, edge in bodies.ends:
        yield bodies[end], bodies[node], _CHILDS_END if edge.pull == "parent" else _END


def as_before(bodies: Bodies, previous: Mapping[Node, Point]) -> Iterator[Spring]:
    """But for a shift of the whole."""
    for node, box in bodies.drawing.boxes.items():
        if node in previous:
            lead = on_grid(previous[node][bodies.axis] - box[bodies.axis])
            yield from tie(bodies[bodies.side(node, 0)], bodies[_PAGE], lead, _FORMER_PLACE)


def at_rest(bodies: Bodies) -> Iterator[Spring]:
    for node in bodies.drawing.boxes:
        yield from tie(bodies[bodies.side(node, 0)], bodies[_PAGE], 0, _PRESENT_PLACE)


def siblings_in_line(bodies: Bodies, families: Mapping[Node, list[Node]]) -> Iterator[Spring]:
    starts = {node: box[bodies.axis] for node, box in bodies.drawing.boxes.items()}
    for children in families.values():
        for a, b in pairwise(sorted(children, key=starts.__getitem__)):
            if starts[a] == starts[b]:
                yield from tie(bodies[a], bodies[b], 0, _SIBLINGS_IN_LINE)


def parents_between(
    bodies: Bodies, families: Mapping[Node, list[Node]], *, centred: bool
) -> Iterator[Spring]:
    """To be centred, the children must keep their distance, so that comes last."""
    at = {node: box.centre[bodies.axis] for node, box in bodies.drawing.boxes.items()}

    def lead(node: Node, other: Node, distance: float = 0) -> tuple[int, int, float]:
        return bodies[node], bodies[other], on_grid(at[other] + distance - at[node])

    for parent, children in families.items():
        first, *inner, last = sorted(children, key=at.__getitem__)
        yield Spring(*lead(first, parent, -_INSIDE), _ASIDE)
        yield Spring(*lead(parent, last, -_INSIDE), _ASIDE)
        if centred:
            half = on_grid((at[last] - at[first]) / 2)
            if near := [child for child in inner if abs(at[child] - at[first] - half) <= _SNAP]:
                yield from tie(*lead(parent, near[0]), 2 * _OFF_CENTRE)
            else:
                yield from tie(*lead(parent, first, half), _OFF_CENTRE)
                yield from tie(*lead(parent, last, at[first] + half - at[last]), _OFF_CENTRE)

"""A constraint between associations, as one short straight line across the room between them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import pairwise, product

from render.geometry import Segment, cuts, distance_to, grown, intersect, overlap, towards
from render.layout.graph import Text
from render.scene import CONTAINERS, Connector, Label, Point, Rect, Scene

_STEP = 10
# From a line's ends and bends, where it would be unclear what the constraint is tied to.
_CLEAR = 15
_SHORTEST, _LONGEST = 40, 420
_APART = 7
_SLANT_COST = 1.25
_MOST_POINTS, _MOST_TRIES = 120, 1500


def with_span(scene: Scene, id_: str, ends: tuple[str, str], text: Text) -> Scene | None:
    """None if there is no room for it."""
    lines = {line.id: line for line in scene.connectors}
    labels = [label.box for line in scene.connectors for label in line.labels]
    boxes = [shape.box for shape in scene.shapes if shape.kind not in CONTAINERS]
    taken = [grown(box, 3) for box in (*labels, *boxes)]
    segments = [segment for line in scene.connectors for segment in pairwise(line.points)]
    first, second = (list(_points_on(lines[end].points))[:_MOST_POINTS] for end in ends)
    pairs = product(first, second)
    fitting = (
        pair for pair in pairs if _SHORTEST <= math.dist(*pair) <= _LONGEST and not _is_slip(pair)
    )
    for span in nsmallest(_MOST_TRIES, fitting, key=_cost):
        if any(cuts(span, box) for box in taken) or _meets(span, segments):
            continue
        # Between its ends, it keeps further from a label than that label's own line does.
        inner = towards(*span, _APART), towards(span[1], span[0], _APART)
        if any(cuts(inner, grown(box, _APART - 1)) for box in labels):
            continue
        for box in _label_places(span, text):
            is_inside = box.x > 0 < box.y and box.right < scene.width and box.bottom < scene.height
            is_struck = any(cuts(segment, grown(box, 4)) for segment in segments)
            if is_inside and not (is_struck or any(overlap(box, other) for other in taken)):
                label = Label("middle", text.lines, box)
                line = Connector(id_, *ends, span, dashed=True, labels=(label,))
                return replace(scene, connectors=(*scene.connectors, line))
    return None


def _points_on(path: Sequence[Point]) -> Iterator[Point]:
    for a, b in pairwise(path):
        for along in range(_CLEAR, int(math.dist(a, b)) - _CLEAR + 1, _STEP):
            yield Point(*map(round, towards(a, b, along)))


def _cost(span: Segment) -> float:
    a, b = span
    return math.dist(a, b) * (_SLANT_COST if a.x != b.x and a.y != b.y else 1)


def _is_slip(span: Segment) -> bool:
    """A slight slant looks like a mistake."""
    less, more = sorted(abs(a - b) for a, b in zip(*span, strict=True))
    return 0 < 4 * less < more


def _meets(span: Segment, segments: list[Segment]) -> bool:
    """Whether it crosses a line, or runs so near to one that it could be a part of it."""
    inner = [towards(*span, _CLEAR), towards(span[1], span[0], _CLEAR)]
    return any(
        intersect(span, segment) or min(distance_to(point, segment) for point in inner) < _APART
        for segment in segments
    )


def _label_places(span: Segment, text: Text) -> Iterator[Rect]:
    (ax, ay), (bx, by) = span
    length = math.dist(*span)
    nx, ny = (by - ay) / length, (ax - bx) / length
    reach = abs(nx) * text.w / 2 + abs(ny) * text.h / 2 + 3
    for side in (1, -1) if ny < 0 else (-1, 1):
        x, y = (ax + bx) / 2 + side * nx * reach, (ay + by) / 2 + side * ny * reach
        yield Rect(x - text.w / 2, y - text.h / 2, text.w, text.h)

"""What a draw.io line shows, and the way that it takes."""

import re
from collections.abc import Callable

from render.formats.drawio.document import HEADS
from render.formats.drawio.parsing import Cell, number
from render.geometry import without_needless_points
from render.scene import Head, Point, Rect

_HEADS: dict[tuple[str, int], Head] = {look: head for head, look in HEADS.items()}
_OTHER_NAMES = {"diamond": "diamondThin", "blockThin": "block", "ERone": "ERmandOne"}
_OTHER_NAMES |= {"ERmany": "ERzeroToMany"}
_MULTIPLICITY = re.compile(r"(?:\d++|[*nNmM])(?: ?\.{2,3} ?(?:\d++|[*nNmM]))?")
# How far from the middle a label belongs to an end.
_NEAR_AN_END = 0.6


def heads(line: Cell) -> tuple[Head, Head]:
    def head(end: str, usual: str) -> Head:
        name = line.style.get(f"{end}Arrow", usual)
        name, filled = _OTHER_NAMES.get(name, name), int(line.style.get(f"{end}Fill") != "0")
        return _HEADS.get((name, filled)) or _HEADS.get((name, 0), "open")

    return head("start", "none"), head("end", "classic")


def is_dashed(line: Cell) -> bool:
    return line.style.get("dashed") == "1"


def labels(line: Cell, *, has_roles: bool = True) -> dict[str, list[str]]:
    """By UMLet's keys: m1 and r1 at the source, m2 and r2 at the target, c in the middle."""
    found: dict[str, list[str]] = {"c": list(line.lines)}
    for label in (child for child in line.children if child.lines):
        end = "1" if label.along < 0 else "2"
        key = ("m" if _MULTIPLICITY.fullmatch(label.text) else "r") + end
        is_at_end = abs(label.along) > _NEAR_AN_END or (label.along and key[0] == "m")
        found.setdefault(key if is_at_end and has_roles else "c", []).extend(label.lines)
    return found


def way(line: Cell, box_of: Callable[[Cell], Rect]) -> list[Point]:
    """Empty if an end is nowhere. draw.io stores only the bends that somebody has set."""
    boxes = [
        box_of(end) if end else tip and Rect(*tip, 0, 0)
        for end, tip in zip(line.ends, line.tips, strict=True)
    ]
    source, target = boxes
    if not (source and target):
        return []
    is_square = line.style.get("edgeStyle", "none") != "none"
    first, last = _fixed(line, 0, source), _fixed(line, 1, target)
    bends = line.bends
    if source == target and not bends:
        bends = [Point(source.right + 30, source.centre.y + step) for step in (-10, 10)]
    first = first or _facing(source, bends[0] if bends else last or target.centre, is_square)
    last = last or _facing(target, bends[-1] if bends else first, is_square)
    points = [first, *bends, last]
    if is_square:
        points = _squared(points, _is_at_a_flank(first, source), _is_at_a_flank(last, target))
    distinct = [p for p, before in zip(points, [None, *points], strict=False) if p != before]
    return without_needless_points(distinct) if distinct[1:] else []


def _fixed(line: Cell, end: int, box: Rect) -> Point | None:
    key, own = ("exit", "entry")[end], line.ends[end]
    if not own or f"{key}X" not in line.style:
        return None
    x, y = (number(line.style.get(key + axis)) for axis in "XY")
    # It may be fixed to a row of the shape.
    area = own.box if own.box.w == box.w else box
    return Point(area.x + x * area.w, area.y + y * area.h)


def _facing(box: Rect, other: Point, is_square: bool) -> Point:
    """On the outline."""
    (x, y), dx, dy = box.centre, other.x - box.centre.x, other.y - box.centre.y
    is_beside = abs(dx) - box.w / 2 > abs(dy) - box.h / 2
    if is_square and not is_beside:
        return Point(other.x if abs(dx) < 0.4 * box.w else x, box.bottom if dy > 0 else box.y)
    if is_square:
        level = other.y if box.y < other.y < box.bottom else y
        return Point(box.right if dx > 0 else box.x, level)
    reach = max(2 * abs(dx) / (box.w or 1e-9), 2 * abs(dy) / (box.h or 1e-9)) or 1
    return Point(round(x + dx / reach), round(y + dy / reach))


def _is_at_a_flank(point: Point, box: Rect) -> bool:
    across = min(abs(point.x - box.x), abs(point.x - box.right))
    return across <= min(abs(point.y - box.y), abs(point.y - box.bottom))


def _squared(points: list[Point], leaves_level: bool, arrives_level: bool) -> list[Point]:
    if len(points) == 2 and leaves_level == arrives_level:
        (ax, ay), (bx, by) = points
        x, y = (ax + bx) / 2, (ay + by) / 2
        turns = [Point(x, ay), Point(x, by)] if leaves_level else [Point(ax, y), Point(bx, y)]
        return [points[0], *turns, points[1]]
    path, level = points[:1], leaves_level
    for index, point in enumerate(points[1:], 2):
        here = path[-1]
        if here.x != point.x and here.y != point.y:
            level = not arrives_level if index == len(points) else level
            path.append(Point(point.x, here.y) if level else Point(here.x, point.y))
        level = path[-1].y != point.y
        path.append(point)
    return path

"""UMLet's reading triangle: a sign in a line's label that points somewhere on the screen."""

import re
from dataclasses import replace
from itertools import pairwise

from render.formats.uxf.document import UxfElement
from render.formats.uxf.panel import Panel
from render.geometry import distance_to, middle_segment, segment_beside
from render.scene import Label, Point, Pointer

SIGN = re.compile(r"^(<) | ([>^v])$")
_HEADINGS: dict[Pointer, tuple[int, int]] = {">": (1, 0), "<": (-1, 0), "^": (0, -1), "v": (0, 1)}


def pointing(lines: list[str], pointer: Pointer) -> list[str]:
    """With UMLet's reading triangle."""
    if pointer == "<":
        return [f"< {lines[0]}", *lines[1:]]
    return [*lines[:-1], f"{lines[-1]} {pointer}"] if pointer else lines


def onward_of(line: UxfElement) -> int:
    """1 if its triangle points to its last end, -1 for the first, and 0 with none."""
    signs = (SIGN.search(line.lines[row.number]) for row in Panel(line).rows)
    total = sum(sign_onward(found[1] or found[2], line) for found in signs if found)
    return (total > 0) - (total < 0)


def aimed(line: UxfElement, onward: int) -> UxfElement:
    """With a triangle that points as `onward_of` would say."""
    rows = [row.number for row in Panel(line).rows if row.line.text.strip()]
    if not rows or onward_of(line) == onward:
        return line
    texts = [SIGN.sub("", line.lines[number], 1) for number in rows]
    pointer = max(_HEADINGS, key=lambda sign: onward * sign_onward(sign, line))
    changed = dict(zip(rows, pointing(texts, pointer) if onward else texts, strict=True))
    return replace(line, lines=tuple(changed.get(n, text) for n, text in enumerate(line.lines)))


def sign_onward(sign: str, line: UxfElement) -> float:
    """Above 0 if the sign, which is a direction on the screen, points to the last end."""
    middle, start, end = middle_segment(line.points)
    shift = re.fullmatch(r" *(-?\d{1,3}), *(-?\d{1,3}) *", Panel(line).settings.get("cpos", ""))
    if shift:
        label = Point(middle.x + int(shift[1]), middle.y + int(shift[2]))
        start, end = min(pairwise(line.points), key=lambda segment: distance_to(label, segment))
    dx, dy = next(heading for pointer, heading in _HEADINGS.items() if pointer == sign)
    return round(dx * (end.x - start.x) + dy * (end.y - start.y))


def label_onward(label: Label, points: tuple[Point, ...]) -> int:
    """As `onward_of`, for a label of the scene."""
    index = segment_beside(points, label.box)
    (ax, ay), (bx, by), (dx, dy) = *points[index : index + 2], _HEADINGS[label.pointer]
    return 1 if dx * (bx - ax) + dy * (by - ay) > 0 else -1

"""Where UMLet sticks the end of a line to an element."""

from collections.abc import Sequence
from itertools import pairwise

from render.formats.uxf.document import UxfElement
from render.formats.uxf.panel import Panel
from render.geometry import distance_to
from render.scene import LINE_HEIGHT, Point, Rect
from render.text import text_width

STICKING_DISTANCE = 9


def outline(element: UxfElement) -> list[Point]:
    """The closed line that a relation's end sticks to."""
    box = element.box
    if element.kind == "UMLActor":
        box = Rect(box.centre.x - 30, box.y, 60, 70)
    if element.kind == "UMLInterface":
        box = Rect(box.centre.x - 10, box.y + 10, 20, 20)
    corners = [(0, 0), (4, 0), (4, 4), (0, 4)]
    if element.kind == "UMLUseCase":
        corners = [(1, 0), (3, 0), (4, 1), (4, 3), (3, 4), (1, 4), (0, 3), (0, 1)]
    points = [Point(box.x + box.w * i / 4, box.y + box.h * j / 4) for i, j in corners]
    if element.kind == "UMLPackage":
        # Right of the tab, the folder starts lower.
        name = [row.line for row in Panel(element).compartments[0]]
        width = max((text_width(line.text, line.bold) for line in name), default=0)
        right, top = box.x + min(width + 20, box.w), box.y + 5 + LINE_HEIGHT * max(len(name), 1)
        points[1:2] = [Point(right, box.y), Point(right, top), Point(box.right, top)]
    return [*points, points[0]]


def distance(point: Point, line: Sequence[Point]) -> float:
    return min(distance_to(point, segment) for segment in pairwise(line))


def is_near(point: Point, box: Rect, reach: float = 30) -> bool:
    x, y, w, h = box
    return x - reach <= point.x <= x + w + reach and y - reach <= point.y <= y + h + reach

"""The picture of a scene of shapes and connectors."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from diagram.core.base import Mark
from render.geometry import towards
from render.picture.connectors import draw_heads, draw_line
from render.picture.figures import draw_figure
from render.picture.marks import badges
from render.picture.primitives import Box, Pen, Picture, Primitive, line
from render.picture.shapes import bar_box
from render.picture.theme import Theme
from render.scene import Connector, Point, Rect, Scene, Shape, ShapeKind

# For shapes that do not fill their box: a measure of the offset from the centre, in half widths
# and half heights, that is 1 on the outline.
_OUTLINES: dict[ShapeKind, Callable[[float, float], float]] = {
    "usecase": math.hypot,
    "initial": math.hypot,
    "final": math.hypot,
    "flow_final": math.hypot,
    "history": math.hypot,
    "deep_history": math.hypot,
    "ball": math.hypot,
    "diamond": lambda x, y: abs(x) + abs(y),
    "bar": lambda x, y: max(abs(x), abs(y)),
}
_LONGEST_EXTENSION = 24


def draw_scene(scene: Scene, marks: Mapping[str, Mark]) -> Picture:
    theme = Theme(scene.monochrome)
    shapes = [replace(shape, mark=marks.get(shape.id)) for shape in scene.shapes]
    # The further lines of a note or an association have ids of the form "<its id>/<part>".
    connectors = [
        replace(each, mark=marks.get(each.id) or marks.get(each.id.rpartition("/")[0]))
        for each in reaching_ink(scene)
    ]
    # Lines may share a stretch, and there the marked one must show.
    connectors.sort(key=lambda connector: connector.mark is not None)
    items: list[Primitive] = [_behind(rect, theme) for rect in scene.backdrop]
    items += [item for shape in shapes for item in draw_figure(shape, theme)]
    items += [item for connector in connectors for item in draw_line(connector, theme)]
    items += [item for connector in connectors for item in draw_heads(connector, theme)]
    items += list(badges(shapes, connectors, items, theme))
    return Picture.of(scene.width, scene.height, items)


def _behind(rect: Rect, theme: Theme) -> Primitive:
    if rect.w and rect.h:
        return Box(rect, theme.shade)
    return line(rect.x, rect.y, rect.right, rect.bottom, Pen(theme.rule, 0.6))


def reaching_ink(scene: Scene) -> Iterator[Connector]:
    """Ends may stop at a shape's box, where UMLet sticks them; these go on to what is drawn."""
    shapes = {shape.id: shape for shape in scene.shapes}
    for connector in scene.connectors:
        points = list(connector.points)
        for id_, end, before in ((connector.source, 0, 1), (connector.target, -1, -2)):
            if id_ in shapes:
                points[end] = _on_outline(shapes[id_], points[before], points[end])
        yield replace(connector, points=tuple(points))


def _on_outline(shape: Shape, before: Point, end: Point) -> Point:
    measure, length = _OUTLINES.get(shape.kind), math.dist(before, end)
    if not measure or not length:
        return end
    box = bar_box(shape.box) if shape.kind == "bar" else shape.box
    for half_pixels in range(2 * _LONGEST_EXTENSION):
        x, y = towards(before, end, length + half_pixels / 2)
        if measure(2 * (x - box.centre.x) / box.w, 2 * (y - box.centre.y) / box.h) <= 1.001:
            return Point(x, y)
    return end

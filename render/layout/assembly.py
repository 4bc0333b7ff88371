"""From a drawing to the scene: margins, the title, fills, and lines made whole again."""

import math
from collections import defaultdict
from dataclasses import replace
from itertools import groupby, product

from diagram.core.base import BaseDiagram
from render.geometry import (
    bounds,
    halfway,
    segment_beside,
    without_needless_points,
)
from render.layout import boxes
from render.layout.graph import END_ROLES, RIGHT, Drawing, Edge, Graph, Node, round_up
from render.scene import (
    BOUNDARY_ID,
    GRID,
    LINE_HEIGHT,
    MARGIN,
    TITLE_ID,
    Connector,
    Label,
    LabelRole,
    Line,
    Point,
    Pointer,
    Rect,
    Scene,
    Shape,
)

_LABEL_REACH = 170


def extent_of(drawing: Drawing) -> Rect:
    """The smallest rectangle on the grid around everything."""
    points = (Rect(x, y, 0, 0) for path in drawing.paths.values() for x, y in path)
    rects = (*drawing.boxes.values(), *drawing.captions.values(), *drawing.labels.values())
    area = bounds((*rects, *points))
    x, y = math.floor(area.x / GRID) * GRID, math.floor(area.y / GRID) * GRID
    return Rect(x, y, round_up(area.right - x), round_up(area.bottom - y))


def aspect_of(drawing: Drawing) -> float:
    """Width to height, with the margins."""
    area = extent_of(drawing)
    return (area.w + 2 * MARGIN) / (area.h + 2 * MARGIN)


def share_filled(drawing: Drawing) -> float:
    area = extent_of(drawing)
    boxes = (box for node, box in drawing.boxes.items() if not node.children)
    return sum(box.w * box.h for box in boxes) / (area.w * area.h or 1)


def shifted(drawing: Drawing, dx: float, dy: float) -> Drawing:
    def move(rect: Rect) -> Rect:
        return Rect(rect.x + dx, rect.y + dy, rect.w, rect.h)

    return Drawing(
        {node: move(rect) for node, rect in drawing.boxes.items()},
        {node: move(rect) for node, rect in drawing.captions.items()},
        {edge: [Point(x + dx, y + dy) for x, y in path] for edge, path in drawing.paths.items()},
        {key: move(rect) for key, rect in drawing.labels.items()},
        drawing.cells,
    )


def assemble(
    diagram: BaseDiagram, graph: Graph, drawing: Drawing, title: str, in_place: bool
) -> Scene:
    """`in_place` keeps the coordinates, as far as they are not negative."""
    area = extent_of(drawing)
    heading = title_shape(title, area.w)
    w, h = (heading.box.w, heading.box.h + MARGIN) if heading else (0, 0)
    if in_place:
        dx, dy = max(-area.x, 0), max(-area.y, 0)
    else:
        dx, dy = MARGIN + max(w - area.w, 0) // (2 * GRID) * GRID - area.x, MARGIN + h - area.y
    drawing, area = shifted(drawing, dx, dy), area._replace(x=area.x + dx, y=area.y + dy)
    shapes = shapes_of(diagram, graph, drawing)
    if heading:
        x = max((area.centre.x - w / 2) // GRID * GRID, MARGIN)
        y = area.y - h if area.y >= h else area.bottom + MARGIN
        shapes.append(replace(heading, box=Rect(int(x), int(y), w, heading.box.h)))
        area = bounds((area, shapes[-1].box))
    width, height = (int(max(end, 3 * MARGIN) + MARGIN) for end in (area.right, area.bottom))
    return Scene(
        width, height, tuple(shapes), connectors_of(graph, drawing), diagram.style.monochrome
    )


def title_shape(title: str, width: float) -> Shape | None:
    if not title.strip():
        return None
    text = boxes.lines(title, max(width - 20, 360), bold=True)
    size = round_up(boxes.widest(text) + 20, 2 * GRID), round_up(LINE_HEIGHT * len(text) + 10)
    return Shape(TITLE_ID, "text", Rect(MARGIN, MARGIN, *size), (text,))


def shapes_of(diagram: BaseDiagram, graph: Graph, drawing: Drawing) -> list[Shape]:
    fills = {fill.element: fill.colour for fill in diagram.style.fills}
    shapes = []
    for node in sorted(graph.nodes, key=lambda node: (not node.children, len(node.lineage()))):
        # Use cases without a system are laid out in one, but only a title makes it a subject.
        is_unseen = node.id == BOUNDARY_ID and node.kind == "boundary" and not node.compartments
        if node.kind != "junction" and not is_unseen:
            box = Rect(*map(int, drawing.boxes[node]))
            shape = Shape(node.id, node.kind, box, node.compartments, fills.get(node.id, node.fill))
            at_left, cell = _has_name_at_left(node, graph), drawing.cells.get(node)
            shapes.append(
                replace(shape, left_aligned=at_left, figure=node.figure, icon=node.icon, cell=cell)
            )
        if node.caption:
            text = tuple(Line(line) for line in node.caption.lines)
            box = Rect(*map(int, drawing.captions[node]))
            shapes.append(Shape(f"{node.id}/caption", "text", box, (text,)))
    return shapes


def _has_name_at_left(node: Node, graph: Graph) -> bool:
    """Right-angled lines enter a container to the right of its name."""
    if node in graph.lanes:
        return graph.forward == RIGHT
    return node.kind == "boundary" and graph.style != "star"


def connectors_of(graph: Graph, drawing: Drawing) -> tuple[Connector, ...]:
    lines = groupby(graph.edges, lambda edge: edge.id)
    repeated = _repeated_port_names(graph, drawing)
    return tuple(_connector(list(pieces), drawing, repeated) for _, pieces in lines)


def _repeated_port_names(graph: Graph, drawing: Drawing) -> set[tuple[Edge, LabelRole]]:
    """Lines that meet in a port's square name it once."""
    squares: dict[tuple[Point, str], list[tuple[Edge, LabelRole]]] = defaultdict(list)
    for edge, end in product(graph.edges, (0, 1)):
        if edge.ports[end]:
            squares[drawing.paths[edge][-end], edge.ports[end]].append((edge, END_ROLES[end][1]))
    return {name for names in squares.values() for name in names[1:]}


def _within_reach(label: Label, edge: Edge, points: list[Point]) -> Label:
    """A guard on a long line becomes a label of its end, since UMLet shifts none further."""
    if edge.text_end is None:
        return label
    at, end = label.box.centre, points[-edge.text_end]
    if not math.dist(at, end) < _LABEL_REACH < math.dist(at, halfway(points)):
        return label
    return replace(label, role=END_ROLES[edge.text_end][1])


def _connector(
    pieces: list[Edge], drawing: Drawing, unsaid: set[tuple[Edge, LabelRole]]
) -> Connector:
    first, last = pieces[0], pieces[-1]
    points = drawing.paths[first][:1] + [p for edge in pieces for p in drawing.paths[edge][1:]]
    labels = tuple(
        _within_reach(_label(edge, role, drawing), edge, points)
        for edge in pieces
        for role in edge.texts
        if (edge, role) not in unsaid
    )
    return Connector(
        first.id,
        first.source.id,
        last.target.id,
        tuple(without_needless_points(points)),
        first.dashed,
        first.heads[0],
        last.heads[1],
        labels,
        end_boxes=(first.end_boxes[0], last.end_boxes[1]),
        branch=first.branch,
    )


def _label(edge: Edge, role: LabelRole, drawing: Drawing) -> Label:
    """A name's triangle points along the part of the line that it stands beside."""
    label = Label(role, edge.texts[role].lines, drawing.labels[edge, role])
    if role != "middle" or edge.reading is None:
        return label
    path = drawing.paths[edge]
    index = segment_beside(path, label.box)
    a, b = path[index : index + 2]
    dx, dy = (b.x - a.x, b.y - a.y) if edge.reading == "forward" else (a.x - b.x, a.y - b.y)
    pointer: Pointer = (">" if dx > 0 else "<") if abs(dx) > abs(dy) else "v" if dy > 0 else "^"
    return replace(label, pointer="" if edge.reading == "none" else pointer, italic=True)

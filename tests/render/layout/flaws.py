"""Finds what is wrong with a scene from its geometry alone, sharing no code with the layout."""

import math
from collections import Counter
from itertools import combinations, pairwise, product

from render.scene import CONTAINERS, LINE_HEIGHT, Rect
from render.text import text_width

HEAD_LENGTH, HEAD_HALF_WIDTH = 12, 6


def flaws(scene):
    checks = (box_flaws, lines_through_boxes, struck_labels, stray_labels, doubled_lines, heads)
    return [flaw for check in (*checks, outside) for flaw in check(scene)]


def crossings(paths):
    """Points at which two paths cross. A line that crosses a shared trunk does so once."""
    points = set()
    for first, second in combinations(paths, 2):
        for (a, b), (c, d) in product(pairwise(first), pairwise(second)):
            if _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0:
                share = _turn(c, d, a) / (_turn(c, d, a) - _turn(c, d, b))
                points.add(tuple(round(a[i] + share * (b[i] - a[i])) for i in (0, 1)))
    return len(points)


def struck(labels, paths, boxes):
    """The numbers of the labels that a line strikes, or that touch another label or a box."""
    segments = [segment for path in paths for segment in pairwise(path)]
    return [
        number
        for number, label in enumerate(labels)
        if any(_cuts(segment, label) for segment in segments)
        or any(_overlap(label, other) for n, other in enumerate(labels) if n != number)
        or any(_overlap(label, box) for box in boxes)
    ]


def struck_labels(scene):
    labels = [label for connector in scene.connectors for label in connector.labels]
    paths = [connector.points for connector in scene.connectors]
    paths += [_outline(s.box) for s in scene.shapes if s.kind in CONTAINERS]
    paths += [_outline_of(s) for s in scene.shapes if s.kind in ("usecase", "diamond")]
    paths += [triangle for _, triangle in _heads(scene)]
    boxes = [box for shape in scene.shapes for box in _ink(shape)]
    rects = [_grown(label.box, 0.5) for label in labels]
    return [f"label {labels[number].lines} is struck" for number in struck(rects, paths, boxes)]


def stray_labels(scene):
    for connector in scene.connectors:
        for label in connector.labels:
            own = _label_distance(label.box, connector.points)
            others = (c.points for c in scene.connectors if c is not connector)
            end = connector.points[0 if label.role.startswith("source") else -1]
            if own > 14 or any(_label_distance(label.box, path) < own - 0.5 for path in others):
                yield f"label {label.lines} does not clearly belong to its line"
            elif label.role != "middle" and _rect_distance(label.box, end) > 200:
                yield f"label {label.lines} is far from its end"


def box_flaws(scene):
    for shape in scene.shapes:
        if any(value % 10 for value in shape.box):
            yield f"{shape.id} is off the grid"
    for a, b in combinations(scene.shapes, 2):
        # A caption belongs close to its shape, and lanes touch.
        gap = 0 if "text" in (a.kind, b.kind) or a.kind == b.kind == "boundary" else 20
        if a.kind in CONTAINERS and _holds(a.box, b.box):
            if not _holds(a.box, _grown(b.box, 0 if b.kind == "text" else 20)):
                yield f"{b.id} is too near the border of {a.id}"
            if any(_overlap(box, b.box) for box in _ink(a)):
                yield f"{b.id} covers the name of {a.id}"
        elif _overlap(_grown(a.box, gap), b.box):
            yield f"{a.id} overlaps or crowds {b.id}"


def lines_through_boxes(scene):
    for connector, shape in product(scene.connectors, scene.shapes):
        segments = list(pairwise(connector.points))
        if shape.kind in ("usecase", "diamond"):
            sides = list(pairwise(_outline_of(shape, -2)))
            hit = any(_segments_cross(s, side) for s, side in product(segments, sides))
        else:
            hit = any(_cuts(s, _grown(box, -1)) for s, box in product(segments, _ink(shape)))
        if hit:
            yield f"{connector.id} passes through {shape.id}"


def doubled_lines(scene):
    exits = Counter(connector.source for connector in scene.connectors)
    for a, b in combinations(scene.connectors, 2):
        # Arrows of one look may share a trunk: into one shape, or out of a many-way decision.
        alike = (a.target_head, a.dashed) == (b.target_head, b.dashed) and a.target_head != "none"
        merge = a.target == b.target and a.source != b.source
        split = a.source == b.source and a.target != b.target and exits[a.source] > 3
        stem = 20 if a.target == b.target and a.target_head == b.target_head != "none" else 4
        if not (alike and (merge or split)):
            for s, t in product(pairwise(a.points), pairwise(b.points)):
                if _shared_length(s, t) > stem:
                    yield f"{a.id} runs on top of {b.id}"
    for connector, shape in product(scene.connectors, scene.shapes):
        pairs = product(pairwise(connector.points), pairwise(_outline(shape.box)))
        if shape.kind in CONTAINERS and any(_shared_length(s, t) > 4 for s, t in pairs):
            yield f"{connector.id} runs along the border of {shape.id}"


def heads(scene):
    for (a, first), (b, second) in combinations(_heads(scene), 2):
        sides = product(pairwise(first), pairwise(second))
        if first != second and any(_segments_cross(s, t) for s, t in sides):
            yield f"the heads of {a.id} and {b.id} collide"


def outside(scene):
    page = Rect(0, 0, scene.width, scene.height)
    rects = [shape.box for shape in scene.shapes]
    for connector in scene.connectors:
        rects += [label.box for label in connector.labels]
        rects += [Rect(x, y, 0, 0) for x, y in connector.points]
    return [f"{rect} is off the page" for rect in rects if not _holds(page, rect)]


def _ink(shape):
    """Rectangles that nothing may touch: a container's text, an actor's figure and name."""
    box, lines = shape.box, [line for lines in shape.compartments for line in lines]
    width = max((text_width(line.text, line.bold) for line in lines), default=0)
    if shape.kind == "actor":
        name = Rect(box.centre.x - width / 2, box.y + 72, width, len(lines) * LINE_HEIGHT)
        return [Rect(box.centre.x - 22, box.y, 44, 70), name]
    if shape.kind in CONTAINERS:
        centred = shape.kind == "boundary" and not shape.left_aligned
        x = box.centre.x - width / 2 if centred else box.x + 8
        return [Rect(x, box.y + 3, width, len(lines) * LINE_HEIGHT)] if width else []
    if shape.kind in ("usecase", "diamond"):
        return [Rect(box.x + box.w / 4, box.y + box.h / 4, box.w / 2, box.h / 2)]
    return [box]


def _heads(scene):
    for connector in scene.connectors:
        points = connector.points
        ends = (connector.source_head, *points[:2]), (connector.target_head, *points[:-3:-1])
        for head, tip, behind in ends:
            if head != "none":
                ux, uy = ((behind[i] - tip[i]) / math.dist(tip, behind) for i in (0, 1))
                x, y = tip[0] + ux * HEAD_LENGTH, tip[1] + uy * HEAD_LENGTH
                wings = [(x - s * uy, y + s * ux) for s in (HEAD_HALF_WIDTH, -HEAD_HALF_WIDTH)]
                yield connector, [(round(px, 3), round(py, 3)) for px, py in (tip, *wings, tip)]


def _outline(box):
    x, y, w, h = box
    return [(x, y), (x + w, y), (x + w, y + h), (x, y + h), (x, y)]


def _outline_of(shape, grow=0):
    corners = 4 if shape.kind == "diamond" else 32
    (x, y), rx, ry = shape.box.centre, shape.box.w / 2 + grow, shape.box.h / 2 + grow
    angles = (2 * math.pi * n / corners for n in range(corners + 1))
    return [(x + rx * math.cos(angle), y + ry * math.sin(angle)) for angle in angles]


def _grown(box, by):
    return Rect(box.x - by, box.y - by, box.w + 2 * by, box.h + 2 * by)


def _holds(outer, inner):
    across = outer.x <= inner.x and inner.right <= outer.right
    return across and outer.y <= inner.y and inner.bottom <= outer.bottom


def _overlap(a, b):
    return a.x < b.right and b.x < a.right and a.y < b.bottom and b.y < a.bottom


def _turn(a, b, c):
    turn = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    return turn if abs(turn) > 1e-6 else 0


def _segments_cross(s, t):
    return _turn(*s, t[0]) * _turn(*s, t[1]) < 0 and _turn(*t, s[0]) * _turn(*t, s[1]) < 0


def _cuts(segment, box):
    (ax, ay), (bx, by) = segment
    x, y, w, h = box
    if max(ax, bx) <= x or min(ax, bx) >= x + w or max(ay, by) <= y or min(ay, by) >= y + h:
        return False
    turns = [_turn(*segment, corner) for corner in _outline(box)[:4]]
    return min(turns) < 0 < max(turns)


def _point_distance(point, segment):
    (ax, ay), (bx, by) = segment
    square = (bx - ax) ** 2 + (by - ay) ** 2
    along = ((point[0] - ax) * (bx - ax) + (point[1] - ay) * (by - ay)) / square if square else 0
    along = min(1, max(0, along))
    return math.dist(point, (ax + along * (bx - ax), ay + along * (by - ay)))


def _rect_distance(box, point):
    x, y = point
    return math.hypot(max(box.x - x, 0, x - box.right), max(box.y - y, 0, y - box.bottom))


def _label_distance(box, path):
    near = [segment for segment in pairwise(path) if _cuts(segment, _grown(box, 20))]
    to_corners = (_point_distance(corner, s) for s in near for corner in _outline(box)[:4])
    return min((*to_corners, *(_rect_distance(box, p) for s in near for p in s)), default=math.inf)


def _shared_length(s, t):
    """How far two segments run within 2 pixels of each other."""
    length = math.dist(*s)
    if not length or any(abs(_turn(*s, point)) / length > 2 for point in t):
        return 0
    (ax, ay), (bx, by) = s
    low, high = sorted(((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / length for x, y in t)
    return min(high, length) - max(low, 0)

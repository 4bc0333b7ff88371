"""Finds what a teacher would misread or mark, from a scene's geometry alone."""

import math
from collections import defaultdict
from itertools import combinations, pairwise, product

from render.scene import CONTAINERS
from tests.render.layout.flaws import crossings

# Two lines that are nearer than this can be taken for one.
APART = 20


def _to_parents(scene):
    return [line for line in scene.connectors if line.target_head == "triangle"]


def _runs_close(s, t):
    for axis in (0, 1):
        if s[0][axis] == s[1][axis] and t[0][axis] == t[1][axis]:
            (a, b), (c, d) = (sorted(point[1 - axis] for point in each) for each in (s, t))
            return abs(s[0][axis] - t[0][axis]) < APART and min(b, d) - max(a, c) > -APART
    return False


def tangled_trees(scene):
    """Pairs of parents whose lines cross or nearly touch, though they share no child."""
    lines, children = _to_parents(scene), defaultdict(set)
    for line in lines:
        children[line.target].add(line.source)
    return {
        frozenset((a.target, b.target))
        for a, b in combinations(lines, 2)
        if not children[a.target] & children[b.target]
        and (
            crossings([a.points, b.points])
            or any(_runs_close(s, t) for s, t in product(pairwise(a.points), pairwise(b.points)))
        )
    }


def classes_on_bends(scene):
    lines = {line.id: line for line in scene.connectors}
    return [
        tie.source
        for tie in scene.connectors
        if tie.id.endswith("/class") and tie.target in lines
        if any(math.dist(tie.points[-1], bend) < 10 for bend in lines[tie.target].points[1:-1])
    ]


def parents_aside(scene):
    """Those with several children that all stand to one side of its middle."""
    boxes, children = {shape.id: shape.box for shape in scene.shapes}, defaultdict(list)
    for line in _to_parents(scene):
        children[line.target].append(boxes[line.source].centre.x)
    return [
        parent
        for parent, xs in children.items()
        if max(xs) > min(xs) and not min(xs) < boxes[parent].centre.x < max(xs)
    ]


def bars_left_backwards(scene):
    """Forks and joins that have a way in and a way out on one side."""
    found = []
    for bar in (shape for shape in scene.shapes if shape.kind == "bar"):
        axis = int(bar.box.w > bar.box.h)
        flows = [line for line in scene.connectors if not line.dashed]
        ins = {k.points[-1][axis] > bar.box.centre[axis] for k in flows if k.target == bar.id}
        outs = {k.points[0][axis] > bar.box.centre[axis] for k in flows if k.source == bar.id}
        found += [bar.id] * bool(ins & outs)
    return found


def boxes_between(scene, one, other):
    """How many boxes are nearer to the one than the other is."""
    boxes = {shape.id: shape.box for shape in scene.shapes if shape.kind == "class"}
    own = boxes.pop(one)

    def gap(box):
        across = max(box.x - own.right, own.x - box.right, 0)
        return math.hypot(across, max(box.y - own.bottom, own.y - box.bottom, 0))

    return sum(gap(box) < gap(boxes[other]) for box in boxes.values())


def share_filled(scene):
    """Of the page, by the boxes that hold no others."""

    def holds(outer, inner):
        return outer.x < inner.x and inner.right < outer.right and outer.y < inner.y < outer.bottom

    shapes = [shape for shape in scene.shapes if shape.kind != "text"]
    leaves = [
        shape.box
        for shape in shapes
        if shape.kind not in CONTAINERS or not any(holds(shape.box, s.box) for s in shapes)
    ]
    return sum(box.w * box.h for box in leaves) / (scene.width * scene.height)


def stepped_bars(scene):
    """Parents whose children stand in one row, and reach the stem at different heights."""
    heights = defaultdict(set)
    for line in _to_parents(scene):
        if len(line.points) == 4 and line.points[0].x == line.points[1].x:
            heights[line.target, line.points[-1], line.points[0].y].add(line.points[1].y)
    return [parent for (parent, *_), levels in heights.items() if len(levels) > 1]

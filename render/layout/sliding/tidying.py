"""What a table of cells cannot do: close the gaps beside small boxes, and centre a parent."""

from collections import Counter, defaultdict
from dataclasses import replace

from diagram.core.base import Layout
from render.geometry import on_grid, point_on
from render.layout.assembly import aspect_of, extent_of, share_filled
from render.layout.constraints import shape_error
from render.layout.graph import Drawing, Edge, Graph, Trunk
from render.layout.sliding.bodies import Bodies, Body
from render.scene import GRID

# The time grows with the square of these.
_MOST_NODES, _MOST_EDGES = 80, 160
# Rows and columns are worth keeping, unless the boxes fill less of the page than this
# and giving them up saves that share of its width or height.
FULL_ENOUGH = 0.22
_WORTHWHILE = 0.1
# Containers hide the rows and columns anyway.
_WORTHWHILE_WITH_CONTAINERS = 0.02
# A stem this near to a child's line goes straight on from it.
_SNAP = 30
_SWEEPS = 4

Shifts = dict[Body, float]


def tidied(graph: Graph, layout: Layout, drawing: Drawing) -> Drawing:
    is_free = not (layout.pinned or layout.placements or graph.lanes)
    is_small = len(graph.nodes) <= _MOST_NODES and len(graph.edges) <= _MOST_EDGES
    has_boxes = any(node.kind in ("class", "package") for node in graph.nodes)
    if not (is_free and has_boxes and graph.style == "net" and is_small):
        return drawing
    gain = _WORTHWHILE_WITH_CONTAINERS if graph.containers() else _WORTHWHILE
    for axis in (0, 1) if layout.shape == "auto" else ():
        area = extent_of(drawing)
        if share_filled(drawing) < FULL_ENOUGH:
            closer = _closed_up(graph, drawing, axis)
            before, after = (shape_error(layout, aspect_of(each)) for each in (drawing, closer))
            if extent_of(closer)[axis + 2] < (1 - gain) * area[axis + 2] and after <= before:
                drawing = closer
    return _with_parents_between(graph, drawing)


def _closed_up(graph: Graph, drawing: Drawing, axis: int) -> Drawing:
    bodies, area = Bodies(drawing, axis), extent_of(drawing)
    for edge in graph.edges:
        if edge.pull in ("parent", "flow") and axis == graph.forward:
            bodies.keep_order(*(edge.ends[::-1] if edge.pull == "parent" else edge.ends))
    extents, backward = bodies.extents, _reversed(bodies.slack)
    lowest = {body: -((low - area[axis]) // GRID * GRID) for body, (low, _) in extents.items()}
    _push(lowest, bodies.slack)
    end = max(high + lowest[body] for body, (_, high) in extents.items())
    highest = {body: -((end - high) // GRID * GRID) for body, (_, high) in extents.items()}
    _push(highest, backward)
    shifts = {body: (lowest[body] - highest[body]) // (2 * GRID) * GRID for body in extents}
    lean = Counter(low for low, _ in bodies.pulls)
    lean.subtract(high for _, high in bodies.pulls)
    for body in [body for body in extents if lean[body]] * _SWEEPS:
        if lean[body] > 0:
            stops = (shifts[b] + room for b, room in bodies.slack[body].items() if b in shifts)
            shifts[body] = min([-highest[body], *stops])
        else:
            stops = (shifts[a] - room for a, room in backward[body].items() if a in shifts)
            shifts[body] = max([lowest[body], *stops])
    return bodies.moved(shifts)


def _reversed(slack: dict[Body, dict[Body, float]]) -> dict[Body, dict[Body, float]]:
    backward: dict[Body, dict[Body, float]] = defaultdict(dict)
    for low, highs in slack.items():
        for high, room in highs.items():
            backward[high][low] = room
    return backward


def _push(shifts: Shifts, slack: dict[Body, dict[Body, float]]) -> None:
    """Raises the shifts until no body is nearer to another than it may be."""
    waiting = dict.fromkeys(shifts)
    while waiting:
        del waiting[body := next(iter(waiting))]
        for other, room in slack[body].items():
            if shifts[body] - room > shifts.get(other, 0):
                shifts[other], waiting[other] = shifts[body] - room, None


def _with_parents_between(graph: Graph, drawing: Drawing) -> Drawing:
    """From the bottom up, since a parent that moves takes the line to its own parent along."""
    families: dict[Trunk, list[Edge]] = defaultdict(list)
    for edge in graph.edges:
        if edge.trunk and edge.pull == "parent":
            families[edge.trunk].append(edge)
    axis = 1 - graph.forward
    for trunk in sorted(families, key=lambda trunk: -drawing.boxes[trunk.node][graph.forward]):
        stubs = sorted(drawing.paths[edge][0][axis] for edge in families[trunk])
        stem = drawing.paths[families[trunk][0]][-1][axis]
        if min(stubs) < max(stubs) and not min(stubs) < stem < max(stubs):
            middle: float = on_grid((min(stubs) + max(stubs)) / 2)
            middle = next((stub for stub in stubs[1:-1] if abs(stub - middle) <= _SNAP), middle)
            drawing = _with_stem_moved(graph, drawing, families[trunk], middle - stem)
    return drawing


def _with_stem_moved(graph: Graph, drawing: Drawing, family: list[Edge], step: float) -> Drawing:
    """What is in its way moves too. If that includes all children, nothing moves."""
    axis, paths = 1 - graph.forward, dict(drawing.paths)
    own_trunk = [edge for edge in graph.edges if edge.source is family[0].target and edge.trunk]
    for edge in (*family, *own_trunk):
        # A straight line needs a joint.
        kin = (paths[e] for e in graph.edges if e.trunk == edge.trunk and len(paths[e]) > 2)
        if len(paths[edge]) == 2 and (bent := next(kin, None)):
            joint = point_on(axis, paths[edge][0][axis], bent[-2][1 - axis])
            if (
                min(p[1 - axis] for p in paths[edge])
                < joint[1 - axis]
                < max(p[1 - axis] for p in paths[edge])
            ):
                paths[edge] = [paths[edge][0], joint, joint, paths[edge][1]]
    bodies = Bodies(replace(drawing, paths=paths), axis, family[0].trunk)
    sign = 1 if step > 0 else -1
    slack = bodies.slack if sign > 0 else _reversed(bodies.slack)
    stem = bodies.of((family[0], len(paths[family[0]]) - 1))
    shifts: Shifts = {stem: abs(step)}
    _push(shifts, slack)
    stubs = [paths[edge][0][axis] + sign * shifts.get(bodies.of((edge, 0)), 0) for edge in family]
    at = paths[family[0]][-1][axis] + step
    if min(stubs) < at < max(stubs) and not any(0 < abs(stub - at) < 2 * GRID for stub in stubs):
        return bodies.moved({body: sign * shift for body, shift in shifts.items()})
    return drawing

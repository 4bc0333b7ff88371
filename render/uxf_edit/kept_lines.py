"""Which imported lines stay as they were drawn, and new ways for the others."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, MutableMapping, Sequence
from dataclasses import replace
from itertools import combinations, groupby, pairwise

from render.formats.uxf.document import UxfElement
from render.formats.uxf.graph import relation_box, relation_element, shift_command
from render.formats.uxf.panel import Panel, with_settings
from render.formats.uxf.reading_signs import aimed, onward_of
from render.formats.uxf.sheet import Piece
from render.formats.uxf.sticking import STICKING_DISTANCE, is_near
from render.formats.uxf.wires import Wire
from render.geometry import cuts, grown, length, overlap, point_along
from render.layout.assembly import connectors_of
from render.layout.fixed.standing import Standing, route_between
from render.layout.graph import Drawing, Edge, Graph, Node
from render.scene import Connector, Point, Rect
from render.uxf_edit.rewording import Look, other_end, relabelled, without_guards_at_ends
from render.uxf_edit.to_scene import distinct, labels_of

# A box as it was, and as it is.
Change = tuple[Rect, Rect]

_SHORTEST_END = 15
_STYLE = ("fg", "bg", "lw", "fontsize", "layer", "group", "transparency")


class Lines:
    def __init__(
        self,
        graph: Graph,
        old_graph: Graph,
        connectors: Mapping[str, tuple[str, Wire]],
        items: Collection[str],
    ) -> None:
        self._graph, self._edges = graph, _by_id(graph)
        old_edges = _by_id(old_graph)
        self._wires = [wire for _, wire in connectors.values()]
        drawn: dict[tuple[str, frozenset[str]], list[tuple[Wire, Look]]] = defaultdict(list)
        for id_, (owner, wire) in connectors.items():
            if id_ in old_edges and all(piece.element.id for piece in wire.pieces):
                look = _along(wire, Look.of(old_edges[id_]))
                drawn[owner, frozenset(look.ends)].append((wire, look))
        # By the id of a line: its wire, how that looked, and how it is to look.
        self._matches: dict[str, tuple[Wire, Look, Look]] = {}
        self._turned: set[str] = set()
        # Reversed lines on which only the triangle beside the label can show that.
        self._reread: set[str] = set()
        for id_, pieces in self._edges.items():
            look, owner = Look.of(pieces), id_ if id_ in items else id_.rpartition("/")[0]
            if candidates := drawn[owner, frozenset(look.ends)]:
                wire, old = candidates.pop(0)
                is_loop = look.ends[0] == look.ends[1]
                if look.ends != old.ends or (is_loop and _is_turned_loop(old, look)):
                    look = look.turned()
                    self._turned.add(id_)
                self._matches[id_] = wire, old, look
                is_even = len({*old.heads, *look.heads}) == 1
                if is_even and id_ in items and old_edges[id_][0].source.id != pieces[0].source.id:
                    self._reread.add(id_)
        self._kept: dict[str, list[UxfElement]] = {}

    def keep(
        self, before: Mapping[Node, Rect], standing: Standing, loose: Iterable[UxfElement]
    ) -> None:
        """Finds the lines that can stay among the boxes that stand, and adds them to those."""
        changes = {n: (box, standing.boxes.get(n)) for n, box in before.items()}
        self._kept = {}
        for id_, (wire, old, new) in self._matches.items():
            if elements := self._adjusted(id_, wire, changes):
                if len(elements) == 1:
                    self._kept[id_] = [self._aimed(id_, relabelled(elements[0], old, new))]
                elif old.resembles(new):
                    self._kept[id_] = elements
        while doomed := [id_ for id_ in self._kept if self._lacks_support(id_)]:
            self._kept = {id_: each for id_, each in self._kept.items() if id_ not in doomed}
        standing.lines = Drawing()
        for element in loose:
            _add_line(standing, element)
        for id_, elements in self._kept.items():
            for element in elements:
                _add_line(standing, element, self._edges[id_])
        for id_, elements in self._kept.items():
            self._place_junctions(id_, elements[0].points, standing)

    def route(self, drawing: Drawing, standing: Standing) -> bool:
        return route_between(self._unkept(), drawing, standing)

    def elements(
        self, drawing: Drawing, theirs: MutableMapping[Piece, UxfElement]
    ) -> list[UxfElement]:
        """The new lines. What has become of the imported ones goes into `theirs`."""
        for id_, elements in self._kept.items():
            theirs.update(zip(self._matches[id_][0].pieces, elements, strict=True))
        ours = []
        for connector in connectors_of(self._unkept(), drawing):
            wire = self._matches[connector.id][0] if connector.id in self._matches else None
            if wire and len(wire.pieces) == 1 and wire.pieces[0] not in theirs:
                theirs[wire.pieces[0]] = self._rerouted(connector)
            else:
                ours.append(relation_element(connector))
        return ours

    def _unkept(self) -> Graph:
        return replace(self._graph, edges=[e for e in self._graph.edges if e.id not in self._kept])

    def _adjusted(
        self, id_: str, wire: Wire, changes: Mapping[Node, tuple[Rect, Rect | None]]
    ) -> list[UxfElement] | None:
        """Its elements, with their ends on boxes that have grown. None if it needs a new way."""
        ends = self._edges[id_][0].source, self._edges[id_][-1].target
        own = [
            changes.get(node, (Rect(0, 0, 0, 0), None)) for node in ends if node.kind != "junction"
        ]
        if not all(now and is_near(was.centre, now, 0) for was, now in own):
            return None
        elements = [
            following(p.element, [(was, now) for was, now in own if now]) for p in wire.pieces
        ]
        changed = [
            (was, now) for n, (was, now) in changes.items() if now and now != was and not n.children
        ]
        for piece, element in zip(wire.pieces, elements, strict=True):
            if any(
                _runs_through(element, now) > _runs_through(piece.element, was)
                for was, now in changed
            ):
                return None
            if element != piece.element and _is_squeezed(element) > _is_squeezed(piece.element):
                return None
        return elements

    def _lacks_support(self, id_: str) -> bool:
        """A tie needs its line, and a branch all the lines that it shares a part with."""
        edges, pieces = self._edges[id_], set(self._matches[id_][0].pieces)
        ends = edges[0].source, edges[-1].target
        if any(node.kind == "junction" and node.id not in self._kept for node in ends):
            return True
        if len(pieces) == 1:
            return False
        kept = {self._matches[other][0]: self._matches[other][1:] for other in self._kept}
        sharing = (wire for wire in self._wires if not pieces.isdisjoint(wire.pieces))
        return not all(wire in kept and Look.resembles(*kept[wire]) for wire in sharing)

    def _place_junctions(self, id_: str, points: Sequence[Point], standing: Standing) -> None:
        junctions = [edge.target for edge in self._edges[id_][:-1]]
        places = [
            point_along(points, length(points) * n / 12) for n in (6, 5, 7, 4, 8, 3, 9, 2, 10)
        ]

        def room(place: Point) -> int:
            leaves = (box for node, box in standing.boxes.items() if not node.children)
            things = [*standing.lines.labels.values(), *leaves]
            return sum(not any(is_near(place, box, gap) for box in things) for gap in (4, 10, 16))

        for junction in junctions:
            x, y = max(places, key=room)
            standing.boxes[junction] = Rect(round(x), round(y), 0, 0)

    def _rerouted(self, connector: Connector) -> UxfElement:
        """Their element with its text and style, along the new way."""
        wire, old, new = self._matches[connector.id]
        points, labels = connector.points, connector.labels
        if connector.id in self._turned:
            points = points[::-1]
            labels = tuple(replace(label, role=other_end(label.role)) for label in labels)
        element = relabelled(wire.pieces[0].element, old, new)
        if {label.role for label in labels} != new.texts.keys() or without_guards_at_ends(
            element, new
        ) != element:
            # A guard moves between the middle and an end.
            style = [
                line
                for line in element.lines
                if line.startswith(("//", *(f"{key}=" for key in _STYLE)))
            ]
            fresh = relation_element(connector)
            return replace(fresh, lines=(*fresh.lines, *style))
        shifts = [command for label in labels for command in shift_command(label, points)]
        element = with_settings(element, "[mr][12]pos|cpos|cbase", shifts)
        return self._aimed(connector.id, replace(element, box=relation_box(points), points=points))

    def _aimed(self, id_: str, element: UxfElement) -> UxfElement:
        wire, old, new = self._matches[id_]
        before = onward_of(wire.pieces[0].element) * (-1 if id_ in self._reread else 1)
        is_changed = new.onward is not None and new.onward != old.onward
        return aimed(element, new.onward or 0 if is_changed else before)


def _add_line(standing: Standing, element: UxfElement, edges: Sequence[Edge] = ()) -> None:
    """As something for new shapes and lines to keep clear of."""
    panel, nowhere = Panel(element), Node("", "junction", 0, 0)
    points, ends = distinct(element.points), [nowhere, nowhere]
    for node in (edges[0].source, edges[-1].target) if edges else ():
        for end in (0, -1):
            if node in standing.boxes and is_near(
                points[end], standing.boxes[node], STICKING_DISTANCE
            ):
                ends[end] = node
    edge = Edge(element.id, ends[0], ends[1], heads=panel.stroke.heads)
    standing.lines.paths[edge] = points
    for label in labels_of(Piece(element, 0, element.id, panel)):
        standing.lines.labels[edge, label.role] = label.box


def following(line: UxfElement, changes: Iterable[Change]) -> UxfElement:
    """With its ends where they stick after the boxes have moved or grown."""
    points = list(line.points)
    for was, now in (change for change in changes if change[0] != change[1]):
        for end in (0, -1):
            if is_near(line.points[end], was, STICKING_DISTANCE):
                points[end] = Point(*(_carried(line.points[end], was, now, a) for a in (0, 1)))
    if tuple(points) == line.points:
        return line
    return replace(line, box=relation_box(points), points=tuple(points))


def _carried(point: Point, was: Rect, now: Rect, axis: int) -> float:
    """With the side that it lies on; along that side it stays, unless the box has moved away."""
    at, shift = point[axis], now[axis] - was[axis]
    if abs(at - was[axis] - was[axis + 2]) < STICKING_DISTANCE:
        return at + shift + now[axis + 2] - was[axis + 2]
    stays = abs(at - was[axis]) >= STICKING_DISTANCE and is_near(point, now, STICKING_DISTANCE)
    return at if stays else at + shift


def _is_squeezed(line: UxfElement) -> bool:
    """Whether an end is too short for its head, or a straight line for its labels."""
    if min(math.dist(*line.points[:2]), math.dist(*line.points[-2:])) < _SHORTEST_END:
        return True
    labels = [grown(label.box, -2) for label in labels_of(Piece(line, 0, line.id, Panel(line)))]
    return len(line.points) == 2 and any(overlap(a, b) for a, b in combinations(labels, 2))


def _runs_through(line: UxfElement, box: Rect) -> bool:
    return any(cuts(segment, grown(box, -3)) for segment in pairwise(line.points))


def _by_id(graph: Graph) -> dict[str, list[Edge]]:
    return {id_: list(pieces) for id_, pieces in groupby(graph.edges, lambda edge: edge.id)}


def _along(wire: Wire, look: Look) -> Look:
    """In the direction of the wire's points."""
    if look.ends[0] == look.ends[1]:
        turned = look.turned()
        seen = (
            wire.first.head,
            "".join(wire.first.multiplicity.split()),
            "".join(wire.first.role.split()),
        )
        fits = [
            (each.heads[0], each.says("source_multiplicity"), each.says("source_role")) == seen
            for each in (look, turned)
        ]
        return turned if fits[1] > fits[0] else look
    first, last = (end.on for end in wire.ends)
    is_forward = look.ends[1] == last.id if first.points else look.ends[0] == first.id
    return look if is_forward else look.turned()


def _is_turned_loop(old: Look, new: Look) -> bool:
    def distance(look: Look) -> int:
        return len(old.differences(look)) + (old.heads != look.heads)

    return distance(new.turned()) < distance(new)

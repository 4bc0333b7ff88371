"""An imported class, use case, activity or state diagram, with only what has changed redrawn.

The kept elements are read once more. Where that reading and the diagram show the same, the
element stays as it is.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from diagram.core.base import Item, View
from diagram.core.notice import Notice
from diagram.types import CoreDiagram
from diagram.types.classes.model import UmlClass
from diagram.types.state import State
from render.formats.uxf.document import UxfElement
from render.formats.uxf.graph import ELEMENTS, shape_element
from render.formats.uxf.members import members_of
from render.formats.uxf.panel import Panel, squashed, with_settings
from render.formats.uxf.read import READERS
from render.formats.uxf.sheet import CAPTION, Piece, Sheet, encloses
from render.geometry import bounds, grown, overlap
from render.graph_layout import CROWDED, by_node, draw_freely, graph_of
from render.layout.assembly import extent_of, shapes_of, shifted, title_shape
from render.layout.fixed.placer import fit_in
from render.layout.fixed.standing import Standing, add_lanes
from render.layout.graph import Drawing, Node, round_up
from render.options import Graphviz
from render.scene import (
    BOUNDARY_ID,
    CONTAINERS,
    GRID,
    LINE_HEIGHT,
    MARGIN,
    TITLE_ID,
    UNNAMED_LANE_ID,
    Line,
    Rect,
    Shape,
)
from render.text import text_width
from render.uxf_edit.kept_lines import Lines, following
from render.uxf_edit.rewording import Members, with_fill, with_heading, wording
from render.uxf_edit.to_scene import font_scale, moved

_STAND_INS = (BOUNDARY_ID, UNNAMED_LANE_ID)
_PARENTS = ("package", "parent", "system", "lane")
_STATES = {"rounded", "composite"}


@dataclass(frozen=True)
class Revision:
    # First what is left of the imported elements, then the new ones.
    theirs: list[UxfElement]
    ours: list[UxfElement]
    warnings: list[Notice]


def revise_graph(
    diagram: CoreDiagram, elements: Sequence[UxfElement], their_view: View, graphviz: Graphviz
) -> Revision:
    return _Reviser(diagram, elements, their_view).run(graphviz)


class _Reviser:
    def __init__(
        self, diagram: CoreDiagram, elements: Sequence[UxfElement], their_view: View
    ) -> None:
        self.diagram, self.warnings = diagram, list[Notice]()
        self.sheet = Sheet.of(elements)
        self.reader = READERS[diagram.type](self.sheet)
        self.base = self.reader.read()
        self.graph, self.old_graph = graph_of(diagram), graph_of(self.base)
        self.old_nodes = {n.id: n for n in self.old_graph.nodes if n.kind != "junction"}
        self.items = {item.id: item for item in diagram.items()}
        self.old_items = {item.id: item for item in self.base.items()}
        self.pieces = {piece.element.id: piece for piece in self.sheet.boxes if piece.element.id}
        self.loose = [piece for piece in self.sheet.pieces if not piece.element.id]
        # What each of their elements has become. One that is missing here is gone.
        self.result: dict[Piece, UxfElement] = {piece: piece.element for piece in self.loose}
        self.nodes = {
            n: self.pieces[n.id]
            for n in self.graph.nodes
            if n.id in self.pieces and n.kind != "junction"
        }
        view, names = diagram.style.view, {element.name for element in self.base.elements()}
        self.members = Members(view, view == their_view, names)
        self.fills = [{f.element: f.colour for f in d.style.fills} for d in (self.base, diagram)]

    def run(self, graphviz: Graphviz) -> Revision:
        for node, piece in self.nodes.items():
            self.result[piece] = self._reworded(node, piece)
        lines = Lines(self.graph, self.old_graph, self.reader.connectors, self.items.keys())
        if self.diagram.layout.pinned or not self.nodes:
            drawing = self._among_theirs(lines)
        else:
            drawing = self._anew(graphviz)
        for node, piece in self.nodes.items():
            self.result[piece] = replace(self.result[piece], box=drawing.boxes[node])
        shapes = [
            self._in_their_style(shape)
            for shape in shapes_of(self.diagram, self.graph, drawing)
            if self._is_new(shape)
        ]
        containers = [shape for shape in shapes if shape.kind in CONTAINERS]
        ours = [shape_element(shape, containers, monochrome=False) for shape in shapes]
        ours += lines.elements(drawing, self.result)
        ours += self._title([*self.result.values(), *ours])
        theirs = [self.result[piece] for piece in self.sheet.pieces if piece in self.result]
        return Revision(theirs, ours, self.warnings)

    def _reworded(self, node: Node, piece: Piece) -> UxfElement:
        element, old, item = piece.element, self.old_nodes.get(node.id), self.items.get(node.id)
        if old and node.kind not in (old.kind, "junction") and {old.kind, node.kind} != _STATES:
            kind, *commands = ELEMENTS[node.kind]
            x, y = piece.box.centre
            box = Rect(x - node.w / 2, y - node.h / 2, node.w, node.h)
            element = with_heading(replace(element, kind=kind, box=box), (), whole=True)
            element = with_settings(element, "type|lw|valign", commands)
        elif old and (old.kind, node.kind) == ("rounded", "composite"):
            element = with_settings(element, "valign", ["valign=top"])
        heading = node.compartments[0] if node.compartments else ()
        if _look(heading) != _look(old.compartments[0] if old and old.compartments else ()):
            element = with_heading(element, heading, whole=node.kind == "note")
        if node.kind == "diamond" and not self._has_same_caption(node):
            element = with_heading(element, ())
        if isinstance(item, UmlClass):
            was = getattr(self.old_items.get(node.id), "kind", item.kind)
            element = self.members.updated(element, members_of(item), was)
        elif isinstance(item, State) and node.kind in _STATES:
            element = self.members.updated(element, item.activities, "state")
        if self.fills[0].get(node.id) != self.fills[1].get(node.id):
            element = with_fill(element, self.fills[1].get(node.id))
        return element

    def _has_same_caption(self, node: Node) -> bool:
        old = self.old_nodes.get(node.id)
        texts = (n.caption.lines if n and n.caption else () for n in (old, node))
        return len({squashed("".join(lines)) for lines in texts}) == 1

    def _among_theirs(self, lines: Lines) -> Drawing:
        self._dissolve_stand_ins()
        standing = self._standing()
        before = {node: piece.box for node, piece in self.nodes.items()}
        self._keep_captions(standing)
        loose = [piece for piece in self.loose if piece.points]
        lines.keep(before, standing, [piece.element for piece in loose])
        add_lanes(self.graph, standing)
        drawing, had_room = fit_in(
            self.graph,
            standing,
            by_node(self.graph, [*self.diagram.layout.previous, *self.diagram.layout.pinned]),
            self.diagram.layout.placements,
        )
        # Containers may have grown meanwhile.
        standing.boxes = {node: drawing.boxes[node] for node in standing.boxes}
        changes = [(box, drawing.boxes[node]) for node, box in before.items()]
        self.result |= {piece: following(piece.element, changes) for piece in loose}
        lines.keep(before, standing, [self.result[piece] for piece in loose])
        if not (lines.route(drawing, standing) and had_room):
            self.warnings.append(CROWDED)
        return drawing

    def _anew(self, graphviz: Graphviz) -> Drawing:
        """With no position left to keep. What we do not understand goes below."""
        for node, piece in self.nodes.items():
            if node.compartments and not node.children and node.kind != "actor":
                w, h = _needed(node, self.result[piece], ())
                node.w, node.h = (
                    max(node.w, round_up(w, 2 * GRID)),
                    max(node.h, round_up(h, 2 * GRID)),
                )
        drawing = draw_freely(self.diagram, self.graph, graphviz)
        area = extent_of(drawing)
        drawing = shifted(drawing, MARGIN - area.x, 4 * MARGIN - area.y)
        rest = bounds(piece.extent for piece in self.loose)
        dx, dy = round_up(MARGIN - rest.x), round_up(area.h + 6 * MARGIN - rest.y)
        for piece in self.loose:
            points = tuple(point._replace(x=point.x + dx, y=point.y + dy) for point in piece.points)
            self.result[piece] = replace(piece.element, box=moved(piece.box, dx, dy), points=points)
        self.pieces.pop(TITLE_ID, None)
        return drawing

    def _dissolve_stand_ins(self) -> None:
        """We add no boundary and no lane that their drawing does without."""
        graph = self.graph
        for node in list(graph.nodes):
            if node.kind == "note" and node.parent:
                # It is in a container only for our own layout's sake.
                node.parent.children.remove(node)
                node.parent = None
            is_filler = node.kind == "junction" and node.id.endswith("/room")
            if is_filler or (node.id in _STAND_INS and node not in self.nodes):
                graph.nodes.remove(node)
                graph.lanes = [lane for lane in graph.lanes if lane is not node]
                if node.parent:
                    node.parent.children.remove(node)
                for child in node.children:
                    child.parent = None

    def _standing(self) -> Standing:
        layout, standing = self.diagram.layout, Standing()
        pins, previous = by_node(self.graph, layout.pinned), by_node(self.graph, layout.previous)
        wished = {wish.element for wish in layout.placements}
        # One that a picture of differences has put back has no pin, and no reason to move.
        moving = {
            node
            for node, piece in self.nodes.items()
            if node not in pins
            and (node.id in wished or previous.get(node, piece.box[:2]) != piece.box[:2])
        }
        for node, piece in self.nodes.items():
            box = self.result[piece].box
            x, y = pins.get(node, piece.box[:2])
            if moving.isdisjoint(node.lineage()):
                standing.boxes[node] = moved(box, x - piece.box.x, y - piece.box.y)
        for piece in (piece for piece in self.loose if piece.kind != "Relation"):
            holds = any(map(piece.holds, self.sheet.boxes))
            (standing.frames if holds else standing.solids).append(piece.box)
        standing.solids += [self.pieces[TITLE_ID].box] if TITLE_ID in self.pieces else []
        for node in [node for node in standing.boxes if self._must_move(node, standing)]:
            standing.boxes = {
                n: box for n, box in standing.boxes.items() if node not in n.lineage()
            }
        for node, piece in self.nodes.items():
            element = self.result[piece]
            w, h = element.box[2:]
            if Panel(element).text != piece.panel.text:
                w, h = map(max, (w, h), _needed(node, element, [r.line for r in piece.panel.rows]))
            if (
                node in standing.boxes
                and (w, h) != element.box[2:]
                and not standing.enlarge(node, w, h)
            ):
                self._displace(node, standing)
            if not node.children:
                node.w, node.h = round(w), round(h)
        return standing

    def _displace(self, node: Node, standing: Standing) -> None:
        if not node.children:
            del standing.boxes[node]
            name = getattr(self.items.get(node.id), "name", "") or self.nodes[node].panel.name[:40]
            self.warnings.append(
                Notice("“{name}” had no room to grow where it stood, so I moved it.", name=name)
            )

    def _must_move(self, node: Node, standing: Standing) -> bool:
        """Whether it was put into another container, and does not lie there already."""
        if _parent(self.items.get(node.id)) == _parent(self.old_items.get(node.id)):
            return False
        box, home = standing.boxes[node], node.parent
        strangers = [
            other
            for n, other in standing.boxes.items()
            if (home or node) not in n.lineage() and n not in node.lineage()
        ]
        if home is None:
            return any(encloses(other, box) for other in strangers)
        if home in standing.boxes:
            return not encloses(standing.boxes[home], box)
        frame = grown(bounds(b for n, b in standing.boxes.items() if home in n.lineage()), MARGIN)
        frame = Rect(frame.x, frame.y - home.h, frame.w, frame.h + home.h)
        return any(overlap(frame, other) for other in (*strangers, *standing.solids))

    def _keep_captions(self, standing: Standing) -> None:
        for node, piece in self.nodes.items():
            caption = self.pieces.get(node.id + CAPTION)
            if not node.caption or standing.boxes.get(node) != piece.box:
                continue
            if caption:
                self.result[caption] = caption.element
                if not self._has_same_caption(node):
                    self._retext(caption, [Line(text) for text in node.caption.lines], piece.box)
                standing.solids.append(self.result[caption].box)
            if caption or self._has_same_caption(node):
                node.caption = None

    def _retext(self, text: Piece, lines: list[Line], away_from: Rect) -> None:
        element = with_heading(text.element, lines)
        w, h = map(max, text.box[2:], _text_size(element, ()))
        x = text.box.right - w if text.box.centre.x < away_from.centre.x else text.box.x
        y = text.box.bottom - h if text.box.centre.y < away_from.centre.y else text.box.y
        self.result[text] = replace(element, box=Rect(x, y, w, h))

    def _title(self, elements: list[UxfElement]) -> list[UxfElement]:
        area, piece = bounds(element.box for element in elements), self.pieces.get(TITLE_ID)
        shape = title_shape(self.diagram.title, area.w)
        if shape is None or any(node.id == BOUNDARY_ID for node in self.nodes):
            return []
        if piece is None:
            x = max((area.centre.x - shape.box.w / 2) // GRID * GRID, area.x)
            box = shape.box._replace(x=x, y=area.y // GRID * GRID - shape.box.h - MARGIN)
            return [shape_element(replace(shape, box=box), (), monochrome=False)]
        self.result[piece] = piece.element
        if wording(shape.compartments[0]) != squashed(piece.panel.name):
            self._retext(piece, list(shape.compartments[0]), area._replace(x=-area.right, w=0))
        return []

    def _is_new(self, shape: Shape) -> bool:
        return shape.id.endswith(CAPTION) or not (shape.id in self.pieces or shape.id in _STAND_INS)

    def _in_their_style(self, shape: Shape) -> Shape:
        """Its name is bold and underlined only if most of theirs are."""
        names = [
            rows[-1].line
            for node, piece in self.nodes.items()
            if node.kind == shape.kind and (rows := [r for r in piece.panel.heading if r.line.text])
        ]
        if not names or not shape.compartments or shape.kind == "note":
            return shape
        [((bold, underline), _)] = Counter((n.bold, n.underline) for n in names).most_common(1)
        first = tuple(
            line
            if line.text.startswith("«")
            else replace(line, bold=line.bold and bold, underline=underline)
            for line in shape.compartments[0]
        )
        return replace(shape, compartments=(first, *shape.compartments[1:]))


def _look(heading: tuple[Line, ...]) -> tuple[str, bool]:
    return wording(heading), any(line.italic for line in heading)


def _parent(item: Item | None) -> str | None:
    return next((getattr(item, name) for name in _PARENTS if hasattr(item, name)), None)


def _text_size(element: UxfElement, known: Sequence[Line]) -> tuple[float, float]:
    """The `known` lines claim no width: how they fit was their author's choice."""
    panel = Panel(element)
    scale, lines = font_scale(panel), [row.line for row in panel.rows]
    while lines and not lines[-1].text.strip():
        lines.pop()
    widths = [text_width(line.text, line.bold) for line in lines if line not in known]
    w = max(widths) * scale + 20 if widths else 0
    return round_up(w), round_up(10 + LINE_HEIGHT * scale * len(lines) + 5 * len(panel.separators))


def _needed(node: Node, element: UxfElement, known: Sequence[Line]) -> tuple[float, float]:
    w, h = _text_size(element, known)
    if node.kind in ("actor", "usecase"):
        scale = font_scale(Panel(element))
        return round_up(node.w * scale, 2 * GRID), max(round_up(node.h * scale), h)
    return (w, h) if node.compartments else (0, 0)

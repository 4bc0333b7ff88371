"""Activity and state diagrams from their elements."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from diagram.core.naming import bare_guard, is_bracketed
from diagram.types.activity.model import ActivityDiagram, Flow, Lane, Node, NodeKind
from diagram.types.state import State, StateDiagram, StateKind, Transition
from render.formats.uxf.members import entries
from render.formats.uxf.reader import Reader
from render.formats.uxf.sheet import DIAGRAM, Piece, Sheet, container_of
from render.formats.uxf.wires import Wire
from render.scene import PARTITION_ID, UNNAMED_LANE_ID

_NODES: dict[str, NodeKind] = {
    "UMLState": "action",
    "UMLObject": "action",
    "UMLTimer": "action",
    "initial": "initial",
    "final": "final",
    "flow_final": "flow_final",
    "termination": "flow_final",
    "decision": "decision",
    "UMLSyncBarHorizontal": "fork",
    "UMLSyncBarVertical": "fork",
}
_STATES: dict[str, StateKind] = {
    "UMLState": "state",
    "initial": "initial",
    "final": "final",
    "flow_final": "final",
    "termination": "final",
    "decision": "choice",
    "UMLSyncBarHorizontal": "fork",
    "UMLSyncBarVertical": "fork",
    "history_shallow": "history",
    "history_deep": "deep_history",
}
FLOW_SYMBOLS = (*_NODES, *_STATES)
_EFFECT = re.compile(r"(?:^|(?<=[\s\])]))/|/(?=\s)")

D = TypeVar("D", ActivityDiagram, StateDiagram)


class _Arrow(NamedTuple):
    id: str
    source: str
    target: str
    text: str


def shows_states(sheet: Sheet) -> bool:
    """Both types have the same shapes, so this goes by what only one of them would have."""
    rounded = sheet.of_kind("UMLState")
    if sheet.of_kind("history_shallow", "history_deep") or any(
        any(entries(box.panel)) or any(map(box.holds, rounded)) for box in rounded
    ):
        return True
    if sheet.of_kind("flow_final", "UMLObject", "UMLTimer") or _lanes(sheet, rounded):
        return False
    if rounded and all(row.line.bold for box in rounded for row in box.panel.compartments[0]):
        return True
    labels = [line.panel.name for line in sheet.lines if not line.panel.stroke.dashed]
    return 2 * sum(bool(label) and not is_bracketed(label) for label in labels) > len(labels)


class _FlowReader(Reader[D]):
    def arrows(self, nodes: list[Piece]) -> Iterator[_Arrow]:
        for wire in self.between(nodes):
            source, target = wire.toward("open", "triangle", "filled_triangle")
            if source.head != "none" or wire.is_tie:
                continue
            if target.head == "none" and target.on.box.bottom <= source.on.box.y:
                source, target = target, source
            yield _Arrow(self.take(wire), source.on.id, target.on.id, _text(wire))


class ActivityReader(_FlowReader[ActivityDiagram]):
    def read_items(self) -> None:
        sheet, diagram = self.sheet, self.diagram
        pieces = sheet.of_kind(*_NODES)
        lanes = _lanes(sheet, pieces)
        for lane in lanes:
            if lane.panel.name:
                diagram.lanes.append(Lane(id=sheet.take(lane), name=lane.panel.name))
            elif lane.element.id == UNNAMED_LANE_ID:
                sheet.give(lane, DIAGRAM, UNNAMED_LANE_ID)
        named = [lane for lane in lanes if lane.panel.name]
        frames = list(filter(_is_partition, sheet.boxes))
        for frame in frames:
            sheet.give(frame, DIAGRAM, frame.element.id)
        arrows = list(self.arrows(pieces))
        diagram.flows = [
            Flow(id=id_, source=source, target=target, guard=bare_guard(text))
            for id_, source, target, text in arrows
        ]
        gathering = _gathering(arrows)
        for piece in pieces:
            node = Node(id=sheet.take(piece), kind=_NODES[piece.symbol], name=piece.panel.name)
            node.lane = container_of(piece, named)
            node.partition = next((box.panel.name for box in frames if box.holds(piece)), "")
            if node.kind == "decision":
                node.name = self.caption(piece)
            if node.id in gathering and (node.kind, node.name) == ("decision", ""):
                node.kind = "merge"
            elif node.id in gathering and node.kind == "fork":
                node.kind = "join"
            diagram.nodes.append(node)


class StateReader(_FlowReader[StateDiagram]):
    def read_items(self) -> None:
        sheet, diagram = self.sheet, self.diagram
        pieces, rounded = sheet.of_kind(*_STATES), sheet.of_kind("UMLState")
        arrows = list(self.arrows(pieces))
        diagram.transitions = [_transition(arrow) for arrow in arrows]
        gathering = _gathering(arrows)
        for piece in pieces:
            kind = _STATES[piece.symbol]
            diagram.states.append(
                State(
                    id=sheet.take(piece),
                    name=piece.panel.name,
                    kind="join" if kind == "fork" and piece.id in gathering else kind,
                    parent=container_of(piece, rounded),
                    activities=[entry.text for entry in entries(piece.panel)],
                )
            )


def _is_partition(box: Piece) -> bool:
    return box.element.id.startswith(PARTITION_ID)


def _lanes(sheet: Sheet, nodes: list[Piece]) -> list[Piece]:
    """The innermost boxes around nodes, and empty ones that are ours or in line with them."""
    boxes = [box for box in sheet.of_kind("UMLGeneric") if not _is_partition(box)]
    inner = [box for box in boxes if not any(map(box.holds, boxes))]
    filled = [box.box for box in inner if any(map(box.holds, nodes))]
    lanes = [
        lane
        for lane in inner
        if lane.element.id
        or any(lane.box[1::2] == box[1::2] or lane.box[::2] == box[::2] for box in filled)
    ]
    return sorted(lanes, key=lambda lane: lane.box.x + lane.box.y)


def _text(wire: Wire) -> str:
    """A guard may stand at either end of its line."""
    first, last = wire.ends
    parts = (first.role, first.multiplicity, wire.label, last.role, last.multiplicity)
    return " ".join(filter(None, parts))


def _gathering(arrows: list[_Arrow]) -> set[str]:
    """The nodes that several lines enter and one at most leaves."""
    entries_, exits = Counter(a.target for a in arrows), Counter(a.source for a in arrows)
    return {id_ for id_, number in entries_.items() if number > 1 >= exits[id_]}


def _transition(arrow: _Arrow) -> Transition:
    """From `trigger [guard] / effect`."""
    text, depth, start = arrow.text, 0, 0
    slashes = {found.start() for found in _EFFECT.finditer(text)}
    trigger, guard, effect = text, "", ""
    for index, char in enumerate(text):
        if index in slashes and not depth:
            trigger, effect = trigger[:index], text[index + 1 :]
            break
        if char == "[" and not depth:
            start = index
        depth = max(depth + (char == "[") - (char == "]"), 0)
        if char == "]" and not depth and text[index + 1 :].lstrip()[:1] in ("", "/"):
            trigger, guard = text[:start], text[start + 1 : index]
    return Transition(
        id=arrow.id,
        source=arrow.source,
        target=arrow.target,
        trigger=trigger.strip(),
        guard=guard.strip(),
        effect=effect.strip(),
    )

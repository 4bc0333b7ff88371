"""A sequence diagram from single elements: heads, dashed lifelines, bars, arrows and frames."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from diagram.core.base import Fill
from diagram.core.naming import bare_guard, is_bracketed
from diagram.types.sequence.model import (
    Fragment,
    LifelineEvent,
    Message,
    MessageKind,
    Operand,
    Participant,
    Reference,
    SequenceDiagram,
    Step,
    StepNote,
)
from render.formats.uxf.colours import nearest_fill
from render.formats.uxf.document import UxfElement
from render.formats.uxf.panel import Panel
from render.formats.uxf.read_script import check_depth, fragment_named
from render.formats.uxf.sheet import DIAGRAM, Piece, Sheet, digest
from render.formats.uxf.sticking import is_near
from render.formats.uxf.wires import label_rows
from render.geometry import bounds
from render.scene import LINE_HEIGHT, TITLE_ID, Point, Rect

_HEADS = ("UMLGeneric", "UMLClass", "UMLActor", "UMLObject", "UMLState", "UMLInterface")
# How far from its lifeline a message, a bar or a cross may lie.
_REACH = 45
_WIDEST_BAR = 40
# A bar begins or ends with a message that is this near.
TOGETHER = 12


class Column(NamedTuple):
    head: Piece
    x: float


@dataclass
class _Frame:
    fragment: Fragment
    bottom: float
    # The heights at which its further operands begin.
    cuts: list[float] = field(default_factory=list)


class LifelineReader:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.diagram = SequenceDiagram()
        self.columns = sorted(self._find_columns(), key=lambda column: column.x)
        # By id: the height at which a step stands.
        self.heights: dict[str, float] = {}
        # By the id of the step that ends it.
        self.bars: dict[str, Piece] = {}
        self._steps: list[Step] = []
        self._frames: dict[str, _Frame] = {}

    def count_messages(self) -> int:
        ends = (self._ends(line) for line in self.sheet.lines if _is_arrow(line))
        return sum(all(both) for both in ends) if self.columns else 0

    def read(self) -> SequenceDiagram:
        sheet, diagram = self.sheet, self.diagram
        for head, _ in self.columns:
            participant = Participant(id=sheet.take(head), name=head.panel.name)
            participant.kind = "actor" if head.kind == "UMLActor" else "participant"
            diagram.participants.append(participant)
            if colour := nearest_fill(head.panel.settings):
                diagram.style.fills.append(Fill(element=head.id, colour=colour))
        if self.columns:
            for line in sheet.lines:
                self._read_line(line)
            for piece in sheet.unclaimed():
                self._read_box(piece)
            for frame in sorted(sheet.of_kind("UMLFrame"), key=lambda frame: frame.area):
                self._read_frame(frame)
            self._nest()
        return diagram

    def _find_columns(self) -> Iterator[Column]:
        stems = [
            Point(*min(line.points, key=lambda p: p.y))
            for line in self.sheet.lines
            if is_lifeline(line.element)
        ]
        stems += [
            Point(bar.box.centre.x, bar.box.y) for bar in self.sheet.boxes if is_bar(bar.element)
        ]
        for head in self.sheet.named(*_HEADS):
            box = head.box
            below = (p for p in stems if box.x < p.x < box.right and box.centre.y <= p.y)
            stem = next((p for p in below if p.y <= box.bottom + 25), None)
            if stem and box.h <= 150:
                yield Column(head, stem.x)

    def column_at(self, point: Point) -> Column | None:
        """Down to which the point belongs: the nearest below a head."""
        near = [
            column
            for column in self.columns
            if is_near(point, column.head.box, 9)
            or (abs(column.x - point.x) <= _REACH and point.y >= column.head.box.y)
        ]
        return min(near, key=lambda column: abs(column.x - point.x), default=None)

    def _ends(self, line: Piece) -> tuple[Column | None, Column | None]:
        points = _forward(line)
        return self.column_at(points[0]), self.column_at(points[-1])

    def _add(self, step: Step, height: float, *pieces: Piece) -> None:
        self._steps.append(step)
        self.heights[step.id] = height
        self.sheet.owned[step.id] += pieces

    def _read_line(self, line: Piece) -> None:
        if is_lifeline(line.element):
            if column := self.column_at(max(line.points, key=lambda point: point.y)):
                self.sheet.owned[column.head.id].append(line)
            return
        source, target = self._ends(line)
        if not _is_arrow(line) or not (source or target):
            return
        stroke, points = line.panel.stroke, _forward(line)
        kind: MessageKind = "reply" if stroke.dashed else "async" if "open" in stroke[0] else "sync"
        if target and target is not source and points[-1].y <= target.head.box.bottom:
            kind = "create"
        ends = (line.panel.label(key) for key in ("r1", "m1", "r2", "m2"))
        texts = [*(text for text, _ in label_rows(line)), *(text for end in ends for text in end)]
        message = Message(id=line.id, kind=kind, label="\n".join(filter(None, texts)))
        message.source, message.target = source and source.head.id, target and target.head.id
        self._add(message, points[0].y, line)

    def _read_box(self, piece: Piece) -> None:
        box = piece.box
        column = self.column_at(box.centre)
        if piece.kind == "UMLNote":
            covered = [c for c in self.columns if box.x <= c.x <= box.right]
            nearest = min(self.columns, key=lambda c: abs(c.x - box.centre.x))
            side: Literal["over", "left", "right"] = "left" if box.x < nearest.x else "right"
            note = StepNote(id=piece.id, text=piece.panel.text, side="over" if covered else side)
            note.participants = [c.head.id for c in covered or [nearest]]
            self._add(note, box.y, piece)
        elif column and piece.symbol == "termination":
            event = LifelineEvent(id=piece.id, step="destroy", participant=column.head.id)
            self._add(event, box.centre.y + TOGETHER + 1, piece)
        elif column and is_bar(piece.element):
            who, end_id = column.head.id, "i" + digest(piece.id, length=7)
            self.bars[end_id] = piece
            top, bottom = self._after(box.y), self._after(box.bottom)
            self._add(LifelineEvent(id=piece.id, step="activate", participant=who), top, piece)
            self._add(LifelineEvent(id=end_id, step="deactivate", participant=who), bottom)

    def _after(self, y: float) -> float:
        """Just below the message at that height, if there is one."""
        heights = (self.heights[step.id] for step in self._steps if step.step == "message")
        nearest = min(heights, key=lambda height: abs(height - y), default=y)
        return (nearest if abs(nearest - y) <= TOGETHER else y) + 0.5

    def _read_frame(self, piece: Piece) -> None:
        box, panel = piece.box, piece.panel
        covered = [column for column in self.columns if box.x <= column.x <= box.right]
        if all(box.y <= head.box.y + 10 and head.box.y < box.bottom for head, _ in self.columns):
            if covered and TITLE_ID not in self.sheet.shapes:
                self.diagram.title = panel.name.removeprefix("sd ").strip()
                self.sheet.give(piece, DIAGRAM, TITLE_ID)
        elif covered and panel.name.lower().split()[:1] == ["ref"]:
            text, among = panel.text.strip()[3:].strip(), [column.head.id for column in covered]
            self._add(Reference(id=piece.id, text=text, participants=among), box.y, piece)
        elif covered:
            fragment = fragment_named(panel.name)
            fragment.id = piece.id
            self._add(fragment, box.y - 0.1, piece)
            self._read_operands(piece, fragment)

    def _read_operands(self, piece: Piece, fragment: Fragment) -> None:
        """Separators and guards are part of the frame's text, or elements that lie on it."""
        box, cuts, guards = piece.box, [], []
        y = box.y
        for index, rows in enumerate(piece.panel.compartments):
            cuts += [y] if index > 1 else []
            guards += [(y + 1, row.line.text.strip()) for row in rows if index]
            y += LINE_HEIGHT * len(rows) + (10 if index == 0 else 5)
        for other in self.sheet.unclaimed():
            area = other.extent
            if not is_near(area.centre, box, 0):
                continue
            if other.points and not _is_arrow(other) and area.h < 5 and area.w > 0.8 * box.w:
                cuts.append(area.y)
            elif other.kind == "Text" and is_bracketed(other.panel.name):
                guards.append((area.y + LINE_HEIGHT / 2, other.panel.name))
            else:
                continue
            self.sheet.owned[fragment.id].append(other)
        cuts = sorted(cut for cut in cuts if cut < box.bottom)
        fragment.operands += [Operand() for _ in cuts]
        if is_bracketed(fragment.label):
            fragment.operands[0].guard, fragment.label = bare_guard(fragment.label), ""
        for height, text in guards:
            operand = fragment.operands[sum(cut <= height for cut in cuts)]
            operand.guard = operand.guard or bare_guard(text)
        self._frames[fragment.id] = _Frame(fragment, box.bottom, cuts)

    def _nest(self) -> None:
        around: list[_Frame] = []
        for step in sorted(self._steps, key=self._rank):
            y = self.heights[step.id]
            while around and y > around[-1].bottom:
                around.pop()
            home = self.diagram.steps
            if around:
                home = around[-1].fragment.operands[sum(cut < y for cut in around[-1].cuts)].steps
            home.append(step)
            if step.id in self._frames:
                check_depth(len(around))
                around.append(self._frames[step.id])

    def _rank(self, step: Step) -> tuple[float, float]:
        frame = self._frames.get(step.id)
        return self.heights[step.id], -frame.bottom if frame else 0


def _forward(line: Piece) -> tuple[Point, ...]:
    return line.points if line.panel.stroke.heads[0] == "none" else line.points[::-1]


def is_lifeline(line: UxfElement) -> bool:
    extent = bounds(Rect(x, y, 0, 0) for x, y in line.points)
    return extent.w < 9 < extent.h and Panel(line).stroke[:2] == (("none", "none"), True)


def _is_arrow(line: Piece) -> bool:
    return line.panel.stroke.heads.count("none") == 1 and line.extent.w > 5


def is_bar(box: UxfElement) -> bool:
    is_narrow = box.kind in ("UMLGeneric", "UMLClass") and box.box.w <= _WIDEST_BAR
    return is_narrow and not Panel(box).text.strip()

"""A page of lifelines. The order of its steps is that from top to bottom."""

import re

from diagram.types.sequence.model import Message, MessageKind, SequenceDiagram, StepNote
from render.formats.drawio.lines import heads, is_dashed, labels
from render.formats.drawio.parsing import Cell, Page, number
from render.formats.textual.log import Log
from render.formats.textual.sequence import OPERATORS, SequenceDraft, unbracket
from render.scene import Point

_KINDS = {"umlActor": "actor", "umlBoundary": "boundary", "umlControl": "control"}
_KINDS |= {"umlEntity": "entity", "datastore": "database"}
# A loose end this near to a lifeline is on it, or on one of its bars.
_REACH = 30


def read_sequence(page: Page) -> tuple[SequenceDiagram, list[Cell]]:
    """With what it has no place for."""
    return _Reader(page).read()


class _Reader:
    def __init__(self, page: Page) -> None:
        self._page, self._draft = page, SequenceDraft(Log())
        self._lifelines: dict[Cell, str] = {}
        self._unused = [shape for shape in page.shapes if shape.text]
        for shape in sorted(page.shapes, key=lambda shape: shape.box.x):
            if shape.shape == "umlLifeline":
                kind = _KINDS.get(shape.style.get("participant", ""), "participant")
                self._lifelines[shape] = self._draft.declare(shape.id, shape.text or kind, kind).id

    def read(self) -> tuple[SequenceDiagram, list[Cell]]:
        draft, frames = self._draft, list[Cell]()
        steps = [
            (self._tip(line, 0) or self._tip(line, 1) or Point(0, 0), line)
            for line in self._page.lines
        ]
        steps += [
            (Point(s.box.centre.x, s.box.y), s)
            for s in self._page.shapes
            if s not in self._lifelines
        ]
        used = set(self._lifelines)
        for place, cell in sorted(steps, key=lambda step: (step[0].y, step[1].shape != "umlFrame")):
            while frames and place.y > frames[-1].box.bottom:
                frames.pop()
                draft.fragments.close()
            if self._take(cell, place, frames):
                used.add(cell)
        for _ in frames:
            draft.fragments.close()
        return draft.finish(), [shape for shape in self._unused if shape not in used]

    def _take(self, cell: Cell, place: Point, frames: list[Cell]) -> bool:
        draft, (word, _, rest) = self._draft, cell.text.partition(" ")
        fragment = draft.fragments.blocks[-1] if frames else None
        if cell.is_line and heads(cell) == ("none", "none"):
            if fragment and is_dashed(cell):
                draft.next_operand(unbracket(cell.text))
            elif cell.text or all(cell.ends):
                self._unused.append(cell)
                return False
        elif cell.is_line:
            self._message(cell)
        elif cell.shape == "umlFrame" and word == "sd":
            draft.title = rest
        elif cell.shape == "umlFrame":
            operator = OPERATORS.get(word.lower())
            draft.open(
                operator or "group",
                unbracket(rest) if operator else "",
                "" if operator else cell.text,
            )
            frames.append(cell)
        elif fragment and re.fullmatch(r"\[.*\]", cell.text):
            if fragment.operands[-1].guard:
                draft.next_operand("")
            fragment.operands[-1].guard = unbracket(cell.text)
        elif cell.shape in ("note", "note2"):
            over = draft.in_order([self._nearest(place, float("inf"))])
            draft.add(StepNote(text="\n".join(cell.lines), participants=over))
        elif cell.shape == "umlDestroy":
            draft.event("destroy", self._nearest(place, _REACH))
        else:
            return False
        return True

    def _message(self, line: Cell) -> None:
        ends, (tail, head) = [self._owner(line, end) for end in (0, 1)], heads(line)
        if head == "none":
            ends, head = ends[::-1], tail
        kind: MessageKind = "reply" if is_dashed(line) else "async" if head == "open" else "sync"
        label = " ".join(text for texts in labels(line).values() for text in texts)
        if any(ends):
            self._draft.add(Message(kind=kind, source=ends[0], target=ends[1], label=label))
        else:
            self._unused.append(line)

    def _tip(self, line: Cell, end: int) -> Point | None:
        own, key = line.ends[end], ("exitY", "entryY")[end]
        if own and key in line.style:
            return Point(own.box.centre.x, own.box.y + number(line.style[key]) * own.box.h)
        other = line.ends[1 - end]
        if line.bends or not own:
            return line.bends[-end] if line.bends and own else line.tips[end]
        if other and ("entryY", "exitY")[end] in line.style:
            return self._tip(line, 1 - end)
        return line.tips[end] or own.box.centre

    def _owner(self, line: Cell, end: int) -> str | None:
        own, tip = line.ends[end], line.tips[end]
        if own:
            above = (self._lifelines.get(cell) for cell in own.lineage())
            return next(filter(None, above), None) or self._nearest(own.box.centre, _REACH)
        return self._nearest(tip, _REACH) if tip else None

    def _nearest(self, point: Point, reach: float) -> str | None:
        gap, id_ = min((abs(c.box.centre.x - point.x), id_) for c, id_ in self._lifelines.items())
        return id_ if gap <= reach else None

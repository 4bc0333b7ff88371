"""An imported sequence diagram of single elements. What is new pushes the rest down or aside."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from diagram.core.linking import references
from diagram.types.sequence.model import (
    Divider,
    Fragment,
    LifelineEvent,
    Message,
    MessageKind,
    Participant,
    Reference,
    SequenceDiagram,
    Step,
    StepNote,
)
from render.formats.uxf.colours import fill_commands
from render.formats.uxf.document import UxfElement
from render.formats.uxf.graph import label_lines, line_type, relation_box
from render.formats.uxf.markup import SEPARATOR, escape, styled
from render.formats.uxf.panel import squashed
from render.formats.uxf.read_lifelines import TOGETHER, LifelineReader, is_bar, is_lifeline
from render.formats.uxf.sheet import Piece, Sheet
from render.geometry import bounds, grown
from render.layout import boxes
from render.layout.graph import round_up
from render.scene import GRID, LINE_HEIGHT, TITLE_ID, Head, Line, Point, Rect
from render.text import text_width, wrap
from render.timeline import Timeline, guard_text, walk
from render.uxf_edit.rewording import Look, relabelled, with_fill, with_heading

_ARROWS: dict[MessageKind, tuple[Head, bool]] = {
    "sync": ("filled_triangle", False),
    "async": ("open", False),
    "reply": ("open", True),
    "create": ("open", True),
}
_ROW = 30
_LOOP = 40
_OPEN_END = 80


class LifelineReviser:
    def __init__(self, diagram: SequenceDiagram, elements: Sequence[UxfElement]) -> None:
        self._sheet = Sheet.of(elements)
        self._reader = LifelineReader(self._sheet)
        self._old, self._new = Timeline(self._reader.read(), False), Timeline(diagram, False)
        self._old_steps = {step.id: step for step in walk(self._old.steps)}
        # Theirs by their pieces, and ours by their numbers.
        self._all: dict[Piece | int, UxfElement] = {p: p.element for p in self._sheet.pieces}
        self._columns = {head.id: x for head, x in self._reader.columns}
        self._heads: dict[str, Piece | int] = {head.id: head for head, _ in self._reader.columns}
        self._heights = dict(self._reader.heights)
        # How far down the steps so far reach.
        self._y = 0.0
        self._bars: dict[str, list[tuple[str, float]]] = {}
        self._staying: set[str] = set()

    def revised(self) -> list[UxfElement] | None:
        """None if the change cannot be worked into their drawing."""
        old = [participant.id for participant in self._old.participants]
        if not old or [id_ for id_ in self._new.columns if id_ in old] != old:
            return None
        self._y = max(self._all[head].box.bottom for head in self._top_heads())
        self._choose_staying()
        for index, participant in enumerate(self._new.participants):
            self._participant(participant, index)
        self._steps(self._new.steps, 0)
        self._lengthen_lifelines()
        self._title()
        elements = list(self._all.values())
        seen = Timeline(LifelineReader(Sheet.of(elements)).read(), False)
        return elements if list(_course(seen.steps)) == list(_course(self._new.steps)) else None

    def _top_heads(self) -> list[Piece | int]:
        top = min(self._all[head].box.bottom for head in self._heads.values())
        return [head for head in self._heads.values() if self._all[head].box.y < top]

    def _add(self, element: UxfElement) -> int:
        key = 1 + max((key for key in self._all if isinstance(key, int)), default=0)
        self._all[key] = element
        return key

    def _add_line(self, lines: Sequence[str], *points: Point, id_: str = "") -> None:
        self._add(UxfElement("Relation", relation_box(points), tuple(lines), points, id_))

    def _choose_staying(self) -> None:
        old, new = (list(walk(timeline.steps)) for timeline in (self._old, self._new))
        keys = ([_identity(step) for step in steps] for steps in (old, new))
        matcher = SequenceMatcher(None, next(keys), next(keys), autojunk=False)
        for start, _, size in matcher.get_matching_blocks():
            self._staying.update(step.id for step in old[start : start + size])
        for step in (step for step in old if step.id not in self._staying):
            for piece in self._sheet.owned[step.id]:
                self._all.pop(piece, None)

    def _make_room(self, axis: int, at: float, size: float) -> None:
        """What lies beyond `at` moves on; frames, bars and lines across it get longer."""

        def moved(value: float) -> float:
            return value + size * (value >= at)

        for key, element in self._all.items():
            box = list(element.box)
            if element.points:
                points = tuple(
                    Point(*(moved(v) if a == axis else v for a, v in enumerate(p)))
                    for p in element.points
                )
                if points != element.points:
                    self._all[key] = replace(element, box=relation_box(points), points=points)
                continue
            if element.kind == "UMLFrame" or (axis and is_bar(element)):
                box[axis + 2] = moved(box[axis] + box[axis + 2]) - moved(box[axis])
            box[axis] = moved(box[axis])
            self._all[key] = replace(element, box=Rect(*box))
        places = self._heights if axis else self._columns
        places.update({id_: moved(value) for id_, value in places.items()})

    def _row(self, height: float) -> float:
        """Makes room below what is in use, and gives the top of that room."""
        top, size = round_up(self._y), round_up(height)
        later = [y for id_, y in self._heights.items() if id_ in self._staying and y > self._y + 1]
        self._make_room(1, min([self._y + TOGETHER + 1, *later]) - 0.6, size + GRID)
        self._y = top + size
        return top

    def _participant(self, participant: Participant, index: int) -> None:
        id_, fill = participant.id, self._new.fills.get(participant.id)
        name = boxes.lines(participant.name)
        w, h = round_up(boxes.widest(name) + 20, 2 * GRID), round_up(LINE_HEIGHT * len(name) + 10)
        kind = "UMLActor" if participant.kind == "actor" else "UMLGeneric"
        if id_ in self._heads:
            key, old = self._heads[id_], self._old.participants[self._old.columns[id_]]
            if squashed(old.name) != squashed(participant.name):
                box = self._all[key].box
                more = round_up(max(w - box.w, 0) / 2)
                self._make_room(0, box.right + 1, more)
                self._make_room(0, box.x, more)
                box = self._all[key].box
                box = Rect(box.x - more, box.y, box.w + 2 * more, max(box.h, h))
                self._all[key] = replace(with_heading(self._all[key], name), box=box)
            if (old.kind == "actor") != (kind == "UMLActor"):
                self._all[key] = replace(self._all[key], kind=kind)
            if fill != self._old.fills.get(id_):
                self._all[key] = with_fill(self._all[key], fill)
            return
        heads = [
            self._all[self._heads[p.id]].box for p in self._new.participants if p.id in self._heads
        ]
        left = heads[index - 1].right + 1 if index else heads[0].x
        self._make_room(0, left, w + 2 * _LOOP)
        alike = [e.box for key in self._top_heads() if (e := self._all[key]).kind == kind]
        top = min(head.y for head in alike or heads)
        h += 80 * (kind == "UMLActor")
        box = Rect(round_up(left) + 60 * bool(index), top, w, h)
        lines = (*map(styled, name), *fill_commands(fill))
        self._heads[id_], x = self._add(UxfElement(kind, box, lines, id=id_)), box.centre.x
        self._columns[id_] = x
        ends = [p.y for e in self._all.values() if is_lifeline(e) for p in e.points]
        self._add_line(["lt=."], Point(x, box.bottom), Point(x, max([box.bottom + _ROW, *ends])))

    def _steps(self, steps: Sequence[Step], depth: int) -> None:
        for step in steps:
            if step.id in self._staying:
                self._stay(step, depth)
            elif isinstance(step, Message):
                self._message(step)
            elif isinstance(step, LifelineEvent):
                self._event(step)
            elif isinstance(step, Fragment):
                self._fragment(step, depth)
            else:
                self._text(step)

    def _stay(self, step: Step, depth: int) -> None:
        pieces, old = self._sheet.owned[step.id], self._old_steps[step.id]
        if isinstance(step, LifelineEvent):
            if (bar := self._reader.bars.get(step.id)) and bar in self._all:
                box = self._all[bar].box
                if self._y > box.bottom + TOGETHER:
                    self._all[bar] = replace(self._all[bar], box=box._replace(h=self._y - box.y))
                self._y = max(self._y, box.bottom)
            return
        if isinstance(step, Fragment):
            self._y = max(self._y, self._all[pieces[0]].box.y + _ROW)
            for operand in step.operands:
                self._steps(operand.steps, depth + 1)
        element = self._all[pieces[0]]
        if isinstance(step, Message) and isinstance(old, Message):
            looks = [
                _look(message, turned=pieces[0].panel.stroke.heads[0] != "none")
                for message in (old, step)
            ]
            self._all[pieces[0]] = relabelled(element, *looks)
        self._y = max(self._y, *([p.y for p in element.points] or [element.box.bottom]))

    def _edge(self, id_: str, y: float, towards: float) -> float:
        """Of the lifeline, or of the bar that lies on it there."""
        x = self._columns[id_]
        bars = [e.box for e in self._all.values() if is_bar(e) and e.box.y <= y <= e.box.bottom]
        edges = [x, *(edge for b in bars if b.x <= x <= b.right for edge in (b.x, b.right))]
        return max(edges) if towards > x else min(edges)

    def _message(self, message: Message) -> None:
        source, target = (self._columns.get(id_ or "") for id_ in (message.source, message.target))
        start = source if source is not None else (target or 0) - _OPEN_END
        end = target if target is not None else start + _OPEN_END
        is_loop = message.source == message.target
        label = wrap(message.label, max(abs(end - start) - 40, 120)) if message.label else []
        above = round(LINE_HEIGHT * max(len(label) - 1, 0))
        y = self._row(_ROW + above + 20 * is_loop) + round_up(_ROW + above)
        if message.source:
            start = self._edge(message.source, y, end + is_loop)
        if message.target:
            end = self._edge(message.target, y, start + is_loop)
        points = [Point(start, y), Point(end, y)]
        if is_loop:
            points[1:] = Point(start + _LOOP, y), Point(start + _LOOP, y + 20), Point(end, y + 20)
        head, dashed = _ARROWS[message.kind]
        lines = [line_type(("none", head), dashed), *label_lines("middle", label)]
        lines += [f"cpos=0,{-min(above, 200)}"] if above and not is_loop else []
        self._add_line(lines, *points, id_=message.id)

    def _event(self, event: LifelineEvent) -> None:
        x, open_bars = (
            self._columns[event.participant],
            self._bars.setdefault(event.participant, []),
        )
        if event.step == "activate":
            open_bars.append((event.id, self._y))
        elif event.step == "destroy":
            box = Rect(x - GRID, self._row(_ROW) + GRID, 2 * GRID, 2 * GRID)
            self._add(UxfElement("UMLSpecialState", box, ("type=termination",), id=event.id))
        elif open_bars:
            id_, top = open_bars.pop()
            box = Rect(x - GRID * (1 - len(open_bars)), top, 2 * GRID, max(self._y - top, 2 * GRID))
            self._add(UxfElement("UMLGeneric", box, (), id=id_))

    def _span(self, step: Step, margin: float) -> tuple[float, float]:
        first, last = (self._columns[self._new.participants[n].id] for n in self._new.span(step))
        return first - margin, last - first + 2 * margin

    def _fragment(self, fragment: Fragment, depth: int) -> None:
        (x, w), top = self._span(fragment, max(70 - GRID * depth, _ROW)), self._row(_ROW) + GRID
        for index, operand in enumerate(fragment.operands):
            if index:
                y = self._row(2 * GRID) + 2 * GRID
                self._add_line(["lt=."], Point(x, y), Point(x + w, y))
            if guard := escape(guard_text(operand)):
                box = Rect(x + GRID, self._row(2 * GRID), round_up(text_width(guard) + 20), _ROW)
                self._add(UxfElement("Text", box._replace(w=min(box.w, 2 * w - 30)), (guard,)))
            self._steps(operand.steps, depth + 1)
        bottom = self._row(2 * GRID) + 2 * GRID
        lines = (escape(self._new.heading(fragment)),)
        self._add(UxfElement("UMLFrame", Rect(x, top, w, bottom - top), lines, id=fragment.id))

    def _text(self, step: StepNote | Divider | Reference) -> None:
        x, w = self._span(step, 60)
        text = boxes.lines(f"== {step.text} ==" if step.step == "divider" else step.text, w - 20)
        kind, lines = "UMLNote", tuple(map(styled, text))
        if step.step == "reference":
            kind, lines = "UMLFrame", ("ref", SEPARATOR, *lines)
        h = round_up(LINE_HEIGHT * len(lines) + 10)
        self._add(
            UxfElement(kind, Rect(x, self._row(h + 2 * GRID) + 2 * GRID, w, h), lines, id=step.id)
        )

    def _lengthen_lifelines(self) -> None:
        """Down to the last message that is new."""
        ours = [e for key, e in self._all.items() if isinstance(key, int) and not is_lifeline(e)]
        bottom = max((e.box.bottom for e in ours if e.id not in self._heads), default=None)
        for x in self._columns.values():
            lines = [
                k for k, e in self._all.items() if is_lifeline(e) and abs(e.points[0].x - x) < 9
            ]
            if lines and bottom:
                key = max(lines, key=lambda key: self._all[key].box.bottom)
                end = max(point.y for point in self._all[key].points)
                points = tuple(
                    p._replace(y=max(end, bottom)) if p.y == end else p
                    for p in self._all[key].points
                )
                if points != self._all[key].points:
                    self._all[key] = replace(
                        self._all[key], box=relation_box(points), points=points
                    )

    def _title(self) -> None:
        frame, title = self._sheet.shapes.get(TITLE_ID), self._new.title
        if squashed(title) == squashed(self._old.title):
            return
        if frame:
            self._all[frame] = with_heading(self._all[frame], [Line(f"sd {title}".strip())])
        else:
            box = grown(bounds(element.box for element in self._all.values()), _ROW)
            self._add(UxfElement("UMLFrame", box, (escape(f"sd {title}"), "layer=-1"), id=TITLE_ID))


def _identity(step: Step) -> tuple[object, ...]:
    """A step whose identity is unchanged keeps its place. A message may get another text there."""
    if isinstance(step, Fragment):
        # Operands are told apart by height, so several of them cannot make room.
        inside = [inner.id for inner in walk([step])] if step.operands[1:] else []
        guards = [operand.guard for operand in step.operands]
        return step.id, step.operator, step.label, *guards, *inside
    return step.id, getattr(step, "text", ""), *references(step)


def _look(message: Message, turned: bool) -> Look:
    head, dashed = _ARROWS[message.kind]
    look = Look(("", ""), ("none", head), dashed, {"middle": tuple(message.label.split("\n"))})
    return look.turned() if turned else look


def _course(steps: Sequence[Step]) -> Iterator[object]:
    for step in steps:
        if isinstance(step, Message):
            yield step.id, step.source, step.target, squashed(step.label)
        elif isinstance(step, Fragment):
            yield step.id, [list(_course(operand.steps)) for operand in step.operands]

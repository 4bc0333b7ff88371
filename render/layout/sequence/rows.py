"""Places the steps of a sequence diagram from top to bottom, each in a row of its own."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from diagram.types.sequence.model import (
    Divider,
    Fragment,
    LifelineEvent,
    Message,
    Participant,
    Reference,
    SequenceDiagram,
    Step,
    StepNote,
)
from render.layout.sequence import blocks
from render.layout.sequence.columns import GUARD_INDENT, Columns, open_end_is_left
from render.scene import MARGIN, Connector, Line, Point, Rect, Shape
from render.sequence_scene import (
    BAR_WIDTH,
    CROSS_REACH,
    DOT_RADIUS,
    SYMBOL_SIZE,
    Arrow,
    Caption,
    Frame,
    Lifeline,
    Rule,
    SequenceScene,
)
from render.timeline import Timeline, guard_text

_ROW_GAP = 14
_LABEL_LIFT = 5
_SHORTEST_BAR = 14
_SHORTEST_LIFELINE = 70
# From this height on, the heads are out of sight when one reads the last steps.
_HEIGHT_WITH_FEET = 800


def lay_out_sequence(diagram: SequenceDiagram) -> SequenceScene:
    return lay_out_timeline(Timeline(diagram))


def lay_out_timeline(timeline: Timeline) -> SequenceScene:
    return _Rows(timeline).scene()


@dataclass
class _Track:
    """A lifeline in the making."""

    participant: Participant
    x: float
    head: Caption
    end: float | None = None
    # The tops of the bars that are open, outermost first.
    open_bars: list[float] = field(default_factory=list)
    bars: list[Rect] = field(default_factory=list)
    crosses: list[float] = field(default_factory=list)

    def close_bar(self, y: float) -> float:
        """Returns where it ends: never above a bar that lies on it."""
        top = self.open_bars.pop()
        bottom = max(y, top + _SHORTEST_BAR, self.bars[-1].bottom if self.bars else 0)
        left = self.x + (len(self.open_bars) - 1) * BAR_WIDTH / 2
        self.bars.append(Rect(left, top, BAR_WIDTH, bottom - top))
        return bottom

    def edge(self, y: float, rightwards: bool) -> float:
        """Where an arrow at this height meets the lifeline or its bars."""
        bars = [bar for bar in self.bars if bar.y <= y <= bar.bottom]
        if rightwards:
            return max((bar.right for bar in bars), default=self.x)
        return min((bar.x for bar in bars), default=self.x)


class _Rows:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._columns = columns = Columns(timeline)
        self._shapes: list[Shape] = []
        self._frames: list[Frame] = []
        self._rules: list[Rule] = []
        # Each message with the heights at which it leaves and arrives.
        self._messages: list[tuple[Message, float, float]] = []
        # The bottom of what has been placed.
        self._y: float = MARGIN
        # The heights at which bars start and end now; None if no message just went.
        self._moment: tuple[float, float] | None = None
        self._depth = 0
        if columns.title.lines:
            title = columns.title.centred(columns.width / 2, self._y)
            lines = tuple(Line(text, bold=True) for text in title.lines)
            self._shapes.append(Shape("title", "text", title.box, (lines,)))
            self._y = title.box.bottom + MARGIN
        self._box_top = self._y
        self._y += max((blocks.note(name).height for name, *_ in timeline.boxes()), default=0)
        heads = list(zip(timeline.participants, columns.xs, columns.heads, strict=True))
        self._y += max(head.height for p, _, head in heads if p.id not in timeline.creations)
        self._tracks = {p.id: _Track(p, x, h.centred(x, self._y - h.height)) for p, x, h in heads}

    def scene(self) -> SequenceScene:
        top = self._y
        self._place(self._timeline.steps)
        for track in self._tracks.values():
            self._close_bars(track, self._y + _ROW_GAP / 2)
        end = max(self._y + _ROW_GAP + 6, top + _SHORTEST_LIFELINE)
        lifelines = tuple(self._lifeline(track, end) for track in self._tracks.values())
        bottom = max(line.foot.box.bottom if line.foot else end for line in lifelines)
        return SequenceScene(
            self._timeline,
            self._columns.width,
            math.ceil(bottom + MARGIN),
            lifelines,
            tuple(self._arrow(*message) for message in self._messages),
            tuple(self._frames),
            tuple(self._rules),
            tuple(self._shapes),
            tuple(self._boxes(bottom + MARGIN / 3)),
        )

    def _boxes(self, bottom: float) -> Iterator[Shape]:
        sides = zip(self._timeline.boxes(), self._columns.box_sides(), strict=True)
        for (name, *_), (left, right) in sides:
            area = Rect(left, self._box_top, right - left, bottom - self._box_top)
            yield Shape("", "boundary", area, (tuple(map(Line, blocks.note(name).lines)),))

    def _place(self, steps: Sequence[Step]) -> None:
        for step in steps:
            match step:
                case Message():
                    self._message(step)
                case LifelineEvent():
                    self._event(step)
                case StepNote():
                    self._note(step)
                case Divider():
                    self._divider(step)
                case Reference():
                    self._reference(step)
                case Fragment():
                    self._fragment(step)

    def _row(self, step: Step, height: float) -> Rect:
        left, right = self._columns.sides(step)
        box = Rect(left, self._y + _ROW_GAP, right - left, height)
        self._y = box.bottom
        return box

    def _message(self, message: Message) -> None:
        top, label = self._y + _ROW_GAP, blocks.label(message.label)
        if message.source == message.target:
            leaves, arrives = top + 4, top + 4 + max(label.height, 20)
        else:
            leaves = arrives = top + label.height + _LABEL_LIFT + 4 * (not label.lines)
        self._y = arrives
        if created := self._created_by(message):
            box = created.head.box
            above = box.h / 2 if created.participant.kind == "participant" else SYMBOL_SIZE / 2
            leaves = arrives = max(arrives, math.ceil(top + above))
            created.head = Caption(created.head.lines, box._replace(y=arrives - above))
            self._y = created.head.box.bottom
        self._messages.append((message, leaves, arrives))
        self._moment = (arrives, leaves if message.kind == "reply" else arrives)

    def _created_by(self, message: Message) -> _Track | None:
        if message.target and self._timeline.creations.get(message.target) is message:
            return self._tracks[message.target]
        return None

    def _event(self, event: LifelineEvent) -> None:
        track = self._tracks[event.participant]
        if self._moment is None:
            self._y += _ROW_GAP / 2
            self._moment = (self._y, self._y)
        start, end = self._moment
        if event.step == "activate":
            after_last = track.bars[-1].bottom if track.bars else 0
            track.open_bars.append(max(start, track.head.box.bottom, after_last))
        elif event.step == "deactivate":
            self._y = max(self._y, track.close_bar(end))
        else:
            is_last = self._timeline.is_last(event)
            if is_last:
                self._close_bars(track, self._y + 4)
            track.crosses.append(self._y + CROSS_REACH + 8)
            track.end = track.crosses[-1] if is_last else None
            self._y = track.crosses[-1] + CROSS_REACH

    def _close_bars(self, track: _Track, y: float) -> None:
        while track.open_bars:
            self._y = max(self._y, track.close_bar(y))

    def _note(self, note: StepNote) -> None:
        block = blocks.note(note.text)
        box = self._row(note, block.height)
        if note.side != "over":
            x = box.x if note.side == "left" else box.right - block.width
            box = block.at(x, box.y).box
        lines = (tuple(map(Line, block.lines)),)
        self._shapes.append(Shape(note.id, "note", box, lines, self._timeline.fills.get(note.id)))

    def _divider(self, divider: Divider) -> None:
        block = blocks.divider(divider.text)
        box = self._row(divider, max(block.height, 10))
        if not self._depth:
            box = box._replace(x=MARGIN / 2, w=self._columns.width - MARGIN)
        self._rules.append(Rule(divider.id, box, block.centred(box.centre.x, box.y)))
        self._moment = None

    def _reference(self, reference: Reference) -> None:
        tab, text = blocks.tab("ref"), blocks.note(reference.text)
        box = self._row(reference, tab.height + text.height)
        body = text.centred(box.centre.x, box.y + tab.height)
        self._frames.append(Frame(reference.id, box, tab.at(box.x, box.y), text=body))
        self._moment = None

    def _fragment(self, fragment: Fragment) -> None:
        position = len(self._frames)
        block = blocks.tab(self._timeline.heading(fragment))
        box = self._row(fragment, 0)
        tab = block.at(box.x, box.y)
        guards: list[Caption] = []
        tops: list[float] = []
        self._depth += 1
        for operand in fragment.operands:
            left = box.x if tops else tab.box.right
            tops.append(self._y)
            guard = blocks.guard(guard_text(operand)).at(left + GUARD_INDENT, self._y + 3)
            if guard.lines:
                guards.append(guard)
            self._y = max(guard.box.bottom, tab.box.bottom) - 4
            self._moment = None
            self._place(operand.steps)
            self._y += _ROW_GAP
        self._depth -= 1
        self._moment = None
        box = box._replace(h=self._y - box.y)
        self._frames.insert(position, Frame(fragment.id, box, tab, tuple(guards), tuple(tops[1:])))

    def _lifeline(self, track: _Track, end: float) -> Lifeline:
        head, id_ = track.head, track.participant.id
        has_foot = track.end is None and end > _HEIGHT_WITH_FEET
        return Lifeline(
            id_,
            track.participant.kind,
            head,
            track.end or end,
            Caption(head.lines, head.box._replace(y=end)) if has_foot else None,
            tuple(sorted(track.bars)),
            tuple(track.crosses),
            self._timeline.fills.get(id_),
        )

    def _arrow(self, message: Message, leaves: float, arrives: float) -> Arrow:
        label = blocks.label(message.label)
        if message.source and message.source == message.target:
            track = self._tracks[message.source]
            side = self._columns.loop_side(self._timeline.columns[message.source])
            points = [
                Point(track.edge(leaves, rightwards=True), leaves),
                Point(side, leaves),
                Point(side, arrives),
                Point(track.edge(arrives, rightwards=True), arrives),
            ]
            caption = label.at(side + 8, (leaves + arrives - label.height) / 2)
        else:
            start, end, centre = self._run(message, leaves)
            points = [Point(start, leaves), Point(end, leaves)]
            caption = label.centred(centre, leaves - _LABEL_LIFT - label.height)
        connector = Connector(
            message.id,
            message.source or "",
            message.target or "",
            tuple(points),
            dashed=message.kind in ("reply", "create"),
            target_head="filled_triangle" if message.kind == "sync" else "open",
        )
        return Arrow(connector, caption)

    def _run(self, message: Message, y: float) -> tuple[float, float, float]:
        """Where a straight arrow starts and ends, and the centre of its label."""
        if message.source and message.target:
            source, target = self._tracks[message.source], self._tracks[message.target]
            rightwards = source.x < target.x
            end = target.edge(y, not rightwards)
            if self._created_by(message):
                is_box = target.participant.kind == "participant"
                half = target.head.box.w / 2 if is_box else SYMBOL_SIZE / 2 + 4
                end = target.x - half if rightwards else target.x + half
            return source.edge(y, rightwards), end, self._columns.label_centre(message)
        track = self._tracks[message.source or message.target or ""]
        left, right = self._columns.sides(message)
        inset = blocks.label(message.label).width / 2 + 2 * DOT_RADIUS + 8
        if open_end_is_left(message):
            near, far, centre = track.edge(y, False), left + 2 * DOT_RADIUS, left + inset
        else:
            near, far, centre = track.edge(y, True), right - 2 * DOT_RADIUS, right - inset
        return (near, far, centre) if message.source else (far, near, centre)

"""Where things stand from left to right: lifelines move apart until every step has room."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from diagram.types.sequence.model import (
    Divider,
    Fragment,
    LifelineEvent,
    Message,
    Reference,
    Step,
    StepNote,
)
from render.layout.sequence import blocks
from render.scene import MARGIN
from render.sequence_scene import BAR_WIDTH
from render.timeline import Timeline, guard_text, walk

# How far the loop of a message to oneself stands out.
LOOP_WIDTH = 28
LABEL_MARGIN = 12
FRAME_PADDING = 12
GUARD_INDENT = 6
_HEAD_GAP = 24
_CLEARANCE = 10
_SHORTEST_ARROW = 50


class Extent(NamedTuple):
    """From `before` left of the lifeline `first` to `after` right of the lifeline `last`."""

    first: int
    before: float
    last: int
    after: float


class Columns:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.heads = [blocks.head(participant) for participant in timeline.participants]
        count = len(self.heads)
        # Gap i lies left of lifeline i; the last one right of them all.
        self._gaps = [0.0] * (count + 1)
        # How far bars reach to the right of each lifeline.
        self._reach = self._bar_reach()
        self._extents: dict[str, Extent] = {}
        self._least_distances: list[tuple[int, int, float]] = []
        self._messages: list[Message] = []

        halves = [0, *(head.width / 2 for head in self.heads), 0]
        for gap in range(count + 1):
            self._widen(gap, halves[gap] + halves[gap + 1] + _HEAD_GAP * (0 < gap < count))
        for column in range(count):
            self._keep_clear(Extent(column, halves[column + 1], column, halves[column + 1]))
            self._keep_clear(Extent(column, BAR_WIDTH, column, self._reach[column]))
        self._measure(timeline.steps)
        self._boxes = [self._box(*box) for box in timeline.boxes()]
        self._make_room_for_labels()
        self._spread()
        self.title = blocks.title(timeline.title, sum(self._gaps))
        spare = max(self.title.width - sum(self._gaps), 0)
        edges = [round(x) for x in accumulate(self._gaps, initial=MARGIN + spare / 2)]
        self.xs = edges[1:-1]
        self.width = edges[-1] + edges[0]

    def sides(self, step: Step) -> tuple[float, float]:
        first, before, last, after = self._extents[step.id]
        return self.xs[first] - before, self.xs[last] + after

    def box_sides(self) -> list[tuple[float, float]]:
        return [(self.xs[a] - before, self.xs[b] + after) for a, before, b, after in self._boxes]

    def _box(self, name: str, first: int, last: int) -> Extent:
        before, after = (self.heads[column].width / 2 + _CLEARANCE for column in (first, last))
        extent = self._at_least(Extent(first, before, last, after), blocks.note(name).width + 10)
        # Its neighbour may be in a box too.
        grown = extent.before - before + _CLEARANCE, extent.after - after + _CLEARANCE
        self._gaps[first] += grown[0]
        self._gaps[last + 1] += grown[1]
        return extent

    def label_centre(self, message: Message) -> float:
        """A label stands between two neighbouring lifelines, so that none strikes it."""
        gap = self._roomiest_gap(message)
        left, right = self._label_insets(message, gap)
        return (self.xs[gap - 1] + left + self.xs[gap] - right) / 2

    def loop_side(self, column: int) -> float:
        return self.xs[column] + self._reach[column] + LOOP_WIDTH

    def _bar_reach(self) -> list[float]:
        depths: Counter[str] = Counter()
        reach = [BAR_WIDTH / 2] * len(self.heads)
        for step in walk(self._timeline.steps):
            if isinstance(step, LifelineEvent) and step.step != "destroy":
                depths[step.participant] += 1 if step.step == "activate" else -1
                column = self._timeline.columns[step.participant]
                reach[column] = max(reach[column], depths[step.participant] * BAR_WIDTH / 2)
        return reach

    def _widen(self, gap: int, width: float) -> None:
        self._gaps[gap] = max(self._gaps[gap], width)

    def _keep_clear(self, extent: Extent) -> None:
        """Keeps the lifelines on either side out of the extent."""
        first, before, last, after = extent
        self._widen(first, before + (self._reach[first - 1] + _CLEARANCE if first else 0))
        self._widen(last + 1, after + (BAR_WIDTH + _CLEARANCE) * (last + 1 < len(self.heads)))

    def _measure(self, steps: Sequence[Step]) -> list[Extent]:
        extents = []
        for step in steps:
            extent = self._extent(step)
            self._keep_clear(extent)
            self._extents[step.id] = extent
            extents.append(extent)
        return extents

    def _extent(self, step: Step) -> Extent:
        first, last = self._timeline.span(step)
        bare = Extent(first, BAR_WIDTH, last, self._reach[last] + BAR_WIDTH / 2)
        match step:
            case Message():
                return self._message(step, bare)
            case StepNote():
                return self._note(step, bare)
            case Fragment():
                return self._fragment(step, bare)
            case Reference():
                width = max(blocks.note(step.text).width, blocks.tab("ref").width + 20)
                return self._at_least(_padded(bare, 20), width)
            case Divider():
                return self._at_least(bare, blocks.divider(step.text).width + 20)
        return bare

    def _at_least(self, extent: Extent, width: float) -> Extent:
        first, before, last, after = extent
        lacking = width - before - after
        if first == last:
            return _padded(extent, max(lacking / 2, 0))
        self._least_distances.append((first, last, lacking))
        return extent

    def _message(self, message: Message, bare: Extent) -> Extent:
        width = blocks.label(message.label).width
        if message.source == message.target:
            return bare._replace(after=self._reach[bare.last] + LOOP_WIDTH + 8 + width)
        if message.source is None or message.target is None:
            length = max(width + 2 * LABEL_MARGIN + 8, _SHORTEST_ARROW)
            if open_end_is_left(message):
                return bare._replace(before=BAR_WIDTH / 2 + length)
            return bare._replace(after=self._reach[bare.last] + length)
        self._messages.append(message)
        if self._timeline.creations.get(message.target) is not message:
            return bare
        column = self._timeline.columns[message.target]
        half = self.heads[column].width / 2
        return bare._replace(before=half) if column == bare.first else bare._replace(after=half)

    def _note(self, note: StepNote, bare: Extent) -> Extent:
        width = blocks.note(note.text).width
        if note.side == "left":
            return bare._replace(before=bare.before + width, last=bare.first, after=BAR_WIDTH)
        if note.side == "right":
            return bare._replace(first=bare.last, after=bare.after + width)
        return self._at_least(_padded(bare, 10), width)

    def _fragment(self, fragment: Fragment, bare: Extent) -> Extent:
        inner = [bare, *(e for part in fragment.operands for e in self._measure(part.steps))]
        before = max(extent.before for extent in inner if extent.first == bare.first)
        after = max(extent.after for extent in inner if extent.last == bare.last)
        guards = [blocks.guard(guard_text(operand)).width for operand in fragment.operands]
        guards[0] += blocks.tab(self._timeline.heading(fragment)).width
        extent = _padded(Extent(bare.first, before, bare.last, after), FRAME_PADDING)
        return self._at_least(extent, max(guards) + GUARD_INDENT + FRAME_PADDING)

    def _label_insets(self, message: Message, gap: int) -> tuple[float, float]:
        """What bars, or the head that the message creates, take from either side of a gap."""
        left, right = self._reach[gap - 1], BAR_WIDTH / 2
        if message.target and self._timeline.creations.get(message.target) is message:
            column = self._timeline.columns[message.target]
            if column == gap - 1:
                left = self.heads[column].width / 2
            elif column == gap:
                right = self.heads[column].width / 2
        return left, right

    def _room(self, message: Message, gap: int) -> float:
        return self._gaps[gap] - sum(self._label_insets(message, gap))

    def _roomiest_gap(self, message: Message) -> int:
        return max(self._gaps_under(message), key=lambda gap: self._room(message, gap))

    def _make_room_for_labels(self) -> None:
        """Short arrows go first, since long ones can share the room made for them."""
        for message in sorted(self._messages, key=lambda message: len(self._gaps_under(message))):
            width = max(blocks.label(message.label).width + 2 * LABEL_MARGIN, _SHORTEST_ARROW)
            gap = self._roomiest_gap(message)
            self._gaps[gap] += max(width - self._room(message, gap), 0)

    def _gaps_under(self, message: Message) -> range:
        source, target = (
            self._timeline.columns[end or ""] for end in (message.source, message.target)
        )
        return range(source + 1, target + 1) if source < target else range(source, target, -1)

    def _spread(self) -> None:
        for first, last, distance in sorted(self._least_distances, key=lambda d: d[1] - d[0]):
            share = (distance - sum(self._gaps[first + 1 : last + 1])) / (last - first)
            for gap in range(first + 1, last + 1):
                self._gaps[gap] += max(share, 0)


def open_end_is_left(message: Message) -> bool:
    """Calls come from the left and go to the right; replies go back that way."""
    return (message.source is None) != (message.kind == "reply")


def _padded(extent: Extent, padding: float) -> Extent:
    return extent._replace(before=extent.before + padding, after=extent.after + padding)

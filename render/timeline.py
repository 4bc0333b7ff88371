"""A sequence diagram with what it leaves implicit spelled out, for all who draw it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from diagram.core.base import Note
from diagram.core.linking import references
from diagram.core.notice import Notice, UserError
from diagram.types.sequence.calls import answered_calls
from diagram.types.sequence.model import (
    Fragment,
    LifelineEvent,
    Message,
    Operand,
    SequenceDiagram,
    Step,
    StepNote,
)
from render.text import clean

_BAR_CHANGES = {"activate": 1, "deactivate": -1, "destroy": 0}


class Timeline:
    """In `steps`, labels carry their numbers, bars are explicit and all notes are steps."""

    def __init__(self, diagram: SequenceDiagram, implied_bars: bool = True) -> None:
        self.title = diagram.title
        self.participants = diagram.participants
        self.monochrome = diagram.style.monochrome
        self.fills = {fill.element: fill.colour for fill in diagram.style.fills}
        self.columns = {participant.id: i for i, participant in enumerate(diagram.participants)}
        self.steps = _Expansion(diagram, implied_bars).steps
        # By participant: the message at which its head stands, where that is not at the top.
        self.creations: dict[str, Message] = {}
        self._last_steps: dict[str, Step] = {}
        for step in walk(self.steps):
            for participant in references(step):
                if participant not in self._last_steps and _creates(step, participant):
                    assert isinstance(step, Message)
                    self.creations[participant] = step
                self._last_steps[participant] = step

    def boxes(self) -> Iterator[tuple[str, int, int]]:
        """Each one's name, and its first and last column."""
        for name, run in groupby(self.participants, key=lambda participant: participant.box):
            columns = [self.columns[participant.id] for participant in run]
            if name.strip():
                yield name, columns[0], columns[-1]

    def is_last(self, event: LifelineEvent) -> bool:
        """A lifeline goes on after a destruction in one of several alternatives."""
        return self._last_steps[event.participant] is event

    def span(self, step: Step) -> tuple[int, int]:
        """The first and the last column that a step concerns."""
        everyone = (0, len(self.columns) - 1)
        columns = [
            column
            for inner in walk([step])
            if not (isinstance(inner, Fragment) and any(part.steps for part in inner.operands))
            for column in [self.columns[ref] for ref in references(inner)] or everyone
        ]
        return min(columns), max(columns)

    @staticmethod
    def heading(fragment: Fragment) -> str:
        label = clean(fragment.label).strip()
        if fragment.operator == "group":
            return label or "group"
        return f"{fragment.operator} {label}".strip()


def guard_text(operand: Operand) -> str:
    guard = clean(operand.guard).strip()
    return f"[{guard}]" if guard else ""


def walk(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        if isinstance(step, Fragment):
            for operand in step.operands:
                yield from walk(operand.steps)


def _creates(step: Step, participant: str) -> bool:
    return (
        isinstance(step, Message)
        and step.kind == "create"
        and step.target == participant
        and step.source not in (None, participant)
    )


class _Expansion:
    def __init__(self, diagram: SequenceDiagram, implied_bars: bool) -> None:
        everything = list(walk(diagram.steps))
        self._calls: dict[str, str] = {}
        if implied_bars and not any(step.step == "activate" for step in everything):
            # Where alternatives each answer a call, its bar lasts until the last of them.
            answers = answered_calls(diagram.steps).items()
            self._calls = {call.id: reply for reply, call in answers if call.kind == "sync"}
        self._replies = set(self._calls.values())
        self._numbered = diagram.numbered
        self._messages = 0
        self._open_bars: Counter[str] = Counter()
        self._participants = {participant.id for participant in diagram.participants}
        # A note stands after the last step that it names; else at the top, or at the bottom.
        order = {step.id: index for index, step in enumerate(everything)}
        self._notes: dict[str, list[Note]] = {}
        top: list[Note] = []
        bottom: list[Note] = []
        for note in diagram.notes:
            if named := [target for target in note.targets if target in order]:
                self._notes.setdefault(max(named, key=order.__getitem__), []).append(note)
            else:
                (top if note.targets else bottom).append(note)
        self.steps = [*self._as_steps(top), *self._expand(diagram.steps), *self._as_steps(bottom)]

    def _expand(self, steps: Sequence[Step]) -> Iterator[Step]:
        for step in steps:
            if isinstance(step, Message):
                yield from self._message(step)
            elif isinstance(step, LifelineEvent):
                yield from self._event(step)
            elif isinstance(step, Fragment):
                yield step.model_copy(update={"operands": list(self._operands(step))})
            else:
                yield step
            yield from self._as_steps(self._notes.get(step.id, ()), references(step))

    def _operands(self, fragment: Fragment) -> Iterator[Operand]:
        on_entry = self._open_bars.copy()
        for part in fragment.operands:
            resumed = list(self._resume(on_entry, part)) if fragment.operator == "alt" else []
            yield Operand(guard=part.guard, steps=[*resumed, *self._expand(part.steps)])

    def _resume(self, on_entry: Counter[str], alternative: Operand) -> Iterator[Step]:
        """Reopens the bars that an earlier alternative has ended and this one ends too."""
        closed = on_entry - self._open_bars
        own: Counter[str] = Counter()
        for step in walk(alternative.steps):
            if isinstance(step, LifelineEvent):
                who = step.participant
                own[who] += _BAR_CHANGES[step.step]
                if own[who] < 0 < closed[who]:
                    own[who] += 1
                    closed[who] -= 1
                    yield from self._event(LifelineEvent(step="activate", participant=who))

    def _message(self, message: Message) -> Iterator[Step]:
        self._messages += 1
        if not message.source and not message.target:
            raise UserError(
                Notice(
                    "Message {number} has neither a sender nor a receiver. Give it one, "
                    "or remove it.",
                    number=self._messages,
                )
            )
        label = clean(message.label).strip() or ("«create»" if message.kind == "create" else "")
        if self._numbered:
            label = f"{self._messages}. {label}".strip()
        yield message.model_copy(update={"label": label})
        if message.target and message.id in self._calls:
            yield from self._event(LifelineEvent(step="activate", participant=message.target))
        if message.source and message.id in self._replies:
            yield from self._event(LifelineEvent(step="deactivate", participant=message.source))

    def _event(self, event: LifelineEvent) -> Iterator[Step]:
        """Leaves out the end of a bar that is not there."""
        change = _BAR_CHANGES[event.step]
        if self._open_bars[event.participant] + change >= 0:
            self._open_bars[event.participant] += change
            yield event

    def _as_steps(self, notes: Sequence[Note], beside: Sequence[str] = ()) -> Iterator[Step]:
        for note in notes:
            over = [target for target in note.targets if target in self._participants]
            yield StepNote(id=note.id, text=note.text, participants=[*over, *beside])

"""A sequence diagram while it is being read."""

from collections.abc import Iterable
from typing import Literal

from diagram.types.sequence.model import (
    Fragment,
    LifelineEvent,
    Message,
    MessageKind,
    Operand,
    Operator,
    Participant,
    ParticipantKind,
    SequenceDiagram,
    Step,
)
from render.formats.textual.draft import Draft
from render.formats.textual.lines import unreadable
from render.formats.textual.log import Log, Nesting

Event = Literal["activate", "deactivate", "destroy"]

_KINDS: dict[str, ParticipantKind] = {
    "participant": "participant",
    "actor": "actor",
    "boundary": "boundary",
    "control": "control",
    "entity": "entity",
    "database": "database",
}
EVENTS: dict[str, Event] = {
    "activate": "activate",
    "deactivate": "deactivate",
    "destroy": "destroy",
}
OPERATORS: dict[str, Operator] = {
    "opt": "opt",
    "alt": "alt",
    "loop": "loop",
    "par": "par",
    "par2": "par",
    "par_over": "par",
    "break": "break",
    "critical": "critical",
}


class SequenceDraft(Draft):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.participants: dict[str, Participant] = {}
        self._columns: dict[str, int] = {}
        self.numbered = False
        # The name of the box that is open.
        self.box = ""
        self.last_message: Message | None = None
        # Ids of those whom the next message to them creates.
        self.unborn: set[str] = set()
        # None stands for a block that is only decoration.
        self.fragments: Nesting[Fragment | None] = Nesting(log)
        self._steps: list[Step] = []

    def participant(self, key: str, name: str) -> Participant:
        if not key:
            raise unreadable(self.log.line)
        if key not in self.participants:
            self.participants[key] = Participant(id=self.new_id(key), name=name or key)
            self._columns[self.participants[key].id] = len(self._columns)
        return self.participants[key]

    def declare(self, key: str, name: str, keyword: str) -> Participant:
        participant = self.participant(key, name)
        participant.name = name or participant.name
        participant.box = self.box or participant.box
        participant.kind = _KINDS.get(keyword.lower(), "participant")
        if keyword.lower() not in _KINDS:
            self.log.simplified(keyword)
        return participant

    def in_order(self, participants: Iterable[str | None]) -> list[str]:
        return sorted({each for each in participants if each}, key=self._columns.__getitem__)

    def add(self, step: Step) -> None:
        fragment = next(filter(None, reversed(self.fragments.blocks)), None)
        (fragment.operands[-1].steps if fragment else self._steps).append(step)

    def message(
        self, source: str | None, target: str | None, kind: MessageKind, label: str
    ) -> None:
        if target in self.unborn:
            self.unborn.discard(target)
            kind = "create"
        self.last_message = Message(kind=kind, source=source, target=target, label=label)
        self.add(self.last_message)

    def event(self, event: Event, participant: str | None) -> None:
        if participant:
            self.add(LifelineEvent(step=event, participant=participant))

    def open(self, operator: Operator, guard: str, label: str = "") -> None:
        fragment = Fragment(operator=operator, label=label, operands=[Operand(guard=guard)])
        self.add(fragment)
        self.fragments.open(fragment)

    def next_operand(self, guard: str) -> None:
        fragment = self.fragments.innermost
        if fragment is None:
            raise unreadable(self.log.line)
        fragment.operands.append(Operand(guard=guard))

    def finish(self) -> SequenceDiagram:
        self.fragments.finish()
        return SequenceDiagram(
            participants=list(self.participants.values()),
            steps=self._steps,
            numbered=self.numbered,
            **self.common(),
        )


def unbracket(guard: str) -> str:
    """We draw the brackets of a guard ourselves."""
    inner = guard[1:-1]
    return inner if guard[:1] + guard[-1:] == "[]" and not set("[]") & set(inner) else guard

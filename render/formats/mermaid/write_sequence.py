"""Sequence diagrams as Mermaid."""

from collections import Counter
from contextlib import nullcontext
from itertools import groupby, takewhile

from diagram.core.linking import references
from diagram.core.notice import Notice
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
from render.formats.mermaid.read_sequence import CREATE, REFERENCE
from render.formats.mermaid.text import escape
from render.formats.mermaid.writer import MermaidWriter
from render.formats.textual.write_sequence import span, trailing_notes

_ARROWS = {"sync": "->>", "async": "-)", "reply": "-->>", "create": "-->>"}
_SEPARATORS = {"alt": "else", "par": "and", "critical": "option"}


class SequenceWriter(MermaidWriter[SequenceDiagram]):
    def __init__(self, diagram: SequenceDiagram) -> None:
        super().__init__(diagram)
        self._bars: Counter[str] = Counter()
        self._created = self._created_late()

    def header(self) -> str:
        return "sequenceDiagram"

    def _created_late(self) -> dict[str, Participant]:
        """By message id. `create` puts a participant last, so only the last ones can use it."""
        first_use: dict[str, tuple[int, object]] = {}
        for index, part in enumerate(self.diagram.parts()):
            spans_all = isinstance(part, Divider | Fragment | StepNote | Reference) and _spans(part)
            for id_ in span([], self.diagram) if spans_all else references(part):
                first_use.setdefault(id_, (index, part))
        created, limit = {}, float("inf")
        for participant in reversed(self.diagram.participants):
            index, step = first_use.get(participant.id, (0, None))
            if not isinstance(step, Message) or step.kind != "create" or index >= limit:
                break
            if (
                participant.box
                or step.target != participant.id
                or step.source in (None, participant.id)
            ):
                break
            created[step.id], limit = participant, index
        return created

    def write_body(self) -> None:
        if self.diagram.numbered:
            self.line("autonumber")
        early = (each for each in self.diagram.participants if each not in self._created.values())
        for box, members in groupby(early, key=lambda each: each.box):
            # The colour is named, since the first word of the name might be taken for one.
            with self.block("box transparent", escape(box), end="end") if box else nullcontext():
                for participant in members:
                    self.line(self._declaration(participant))
        self._steps([*self.diagram.steps, *trailing_notes(self)])

    def _declaration(self, participant: Participant) -> str:
        alias, kind = self.alias(participant.id), participant.kind
        shown = "" if alias == participant.name else f" as {escape(participant.name)}"
        if kind in ("participant", "actor"):
            return f"{kind} {alias}{shown}"
        return f'participant {alias}@{{ "type": "{kind}" }}{shown}'

    def _steps(self, steps: list[Step]) -> None:
        announced = None
        for index, step in enumerate(steps):
            match step:
                case Message():
                    announced = self._destruction(step, steps[index + 1 :])
                    self._message(step, announced)
                case LifelineEvent() if step is not announced:
                    self._event(step)
                case StepNote():
                    self._note(step.participants, escape(step.text), step.side)
                case Divider():
                    self.lose(Notice("Dividers and references become notes."))
                    self._note([], f"== {escape(step.text)} ==")
                case Reference():
                    self.lose(Notice("Dividers and references become notes."))
                    self._note(step.participants, f"{REFERENCE} {escape(step.text)}")
                case Fragment():
                    self._fragment(step)

    def _destruction(self, message: Message, later: list[Step]) -> LifelineEvent | None:
        """Mermaid names one destruction before the message that brings it."""
        ends = (message.source, message.target)
        if message.id in self._created or None in ends:
            return None
        for event in takewhile(lambda step: isinstance(step, LifelineEvent), later):
            if event.step == "destroy" and event.participant in ends:
                return event
        return None

    def _message(self, message: Message, destruction: LifelineEvent | None) -> None:
        text = escape(message.label)
        if not (message.source and message.target):
            end = message.source or message.target
            self.lose(Notice("Found and lost messages become notes."), end)
            if message.source:
                self._note([message.source], f"{text} →●", "right")
            else:
                self._note([end] if end else [], f"●→ {text}", "left")
            return
        if message.id in self._created:
            self.line("create", self._declaration(self._created[message.id]))
        elif message.kind == "create":
            text = f"{CREATE} {text}"
        if destruction:
            self.line("destroy", self.alias(destruction.participant))
        source, target = self.alias(message.source), self.alias(message.target)
        self.line(f"{source}{_ARROWS[message.kind]}{target}: {text}".rstrip())

    def _event(self, event: LifelineEvent) -> None:
        who = event.participant
        if event.step == "destroy":
            self.lose(Notice("A destruction without its own message becomes a note."), who)
            self._note([who], "✕")
        elif event.step == "activate" or self._bars[who]:
            self._bars[who] += 1 if event.step == "activate" else -1
            self.line(event.step, self.alias(who))
        else:
            self.lose(Notice("The end of a bar that never began is left out."), who)

    def _note(self, participants: list[str], text: str, side: str = "over") -> None:
        ends = [self.alias(id_) for id_ in span(participants, self.diagram)]
        if not ends:
            self.lose(Notice("Steps that concern no participant are left out."))
        elif side == "over" or not participants:
            self.line(f"Note over {','.join(ends)}: {text}".rstrip())
        else:
            self.line(f"Note {side} of {ends[0 if side == 'left' else -1]}: {text}".rstrip())

    def _fragment(self, fragment: Fragment) -> None:
        separator = _SEPARATORS.get(fragment.operator)
        for index, operand in enumerate(fragment.operands):
            guard = escape(operand.guard, also="[]" if operand.guard.startswith("[") else "")
            if index and not separator:
                self.lose(
                    Notice("Only alt, par and critical have several parts; others are split.")
                )
                self.line("end")
            if fragment.operator != "group":
                self.line(separator if index and separator else fragment.operator, guard)
            else:
                self.lose(Notice("A named group becomes a shaded area with a note."))
                self.line("rect rgba(128, 128, 128, 0.1)")
                with self.indented():
                    self._note([], f"{escape(fragment.label)} {guard and f'[{guard}]'}")
            with self.indented():
                self._steps(operand.steps)
        self.line("end")


def _spans(step: Divider | Fragment | StepNote | Reference) -> bool:
    """Whether it is written as a note over all participants."""
    if isinstance(step, Fragment):
        return step.operator == "group"
    return isinstance(step, Divider) or not step.participants

"""Sequence diagrams as PlantUML."""

from contextlib import nullcontext
from itertools import groupby

from diagram.core.notice import Notice
from diagram.types.sequence.model import (
    Divider,
    Fragment,
    LifelineEvent,
    Message,
    Reference,
    SequenceDiagram,
    Step,
    StepNote,
)
from render.formats.plantuml.text import escape, quote
from render.formats.plantuml.writer import PlantUmlWriter, label
from render.formats.textual.write_sequence import span, trailing_notes

_ARROWS = {"sync": "->", "async": "->>", "reply": "-->", "create": "-->>"}


class SequenceWriter(PlantUmlWriter[SequenceDiagram]):
    def write_body(self) -> None:
        if self.diagram.numbered:
            self.line("autonumber")
        for box, members in groupby(self.diagram.participants, key=lambda each: each.box):
            with self.block("box", quote(box), end="end box") if box else nullcontext():
                for each in members:
                    self.line(each.kind, self.declared(each), self.take_fill(each.id))
        self.gap()
        self._steps([*self.diagram.steps, *trailing_notes(self)])

    def _steps(self, steps: list[Step]) -> None:
        for step in steps:
            match step:
                case Message():
                    self._message(step)
                case LifelineEvent():
                    self.line(step.step, self.alias(step.participant))
                case StepNote():
                    self.line("note", self._place(step), label(step.text) or ":")
                case Reference() if not self.diagram.participants:
                    self.lose(Notice("Steps that concern no participant are left out."))
                case Divider():
                    self.line("==", escape(step.text, also="="), "==")
                case Reference():
                    over = step.participants or span([], self.diagram)
                    self.line("ref over", ", ".join(map(self.alias, over)), label(step.text) or ":")
                case Fragment():
                    self._fragment(step)

    def _place(self, note: StepNote) -> str:
        if not note.participants:
            return "across"
        ends = [self.alias(id_) for id_ in span(note.participants, self.diagram)]
        if note.side == "over":
            return f"over {', '.join(ends)}"
        return f"{note.side} of {ends[0] if note.side == 'left' else ends[-1]}"

    def _message(self, message: Message) -> None:
        source, target = (id_ and self.alias(id_) for id_ in (message.source, message.target))
        if message.kind == "create" and target:
            self.line("create", target)
        arrow = "[" * (not source) + _ARROWS[message.kind] + "]" * (not target)
        if source or target:
            self.line(source or "", arrow, target or "", label(message.label))
        else:
            self.lose(Notice("Steps that concern no participant are left out."))

    def _fragment(self, fragment: Fragment) -> None:
        for index, operand in enumerate(fragment.operands):
            guard = escape(operand.guard, also="[]")
            if index:
                self.line("else", guard)
            elif fragment.operator == "group":
                self.line("group", escape(fragment.label, also="[]"), guard and f"[{guard}]")
            else:
                self.line(fragment.operator, guard)
            with self.indented():
                self._steps(operand.steps)
        self.line("end")

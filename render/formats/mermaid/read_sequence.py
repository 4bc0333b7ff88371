"""Mermaid sequence diagrams."""

import re
from typing import Literal

from PIL import ImageColor

from diagram.types.sequence.model import (
    Divider,
    MessageKind,
    Reference,
    SequenceDiagram,
    Step,
    StepNote,
)
from render.formats.mermaid.reader import MermaidReader, split_at_semicolons
from render.formats.textual.lines import Line, unquote, unreadable
from render.formats.textual.log import Log
from render.formats.textual.reader import Grammar, Statement
from render.formats.textual.sequence import EVENTS, OPERATORS, SequenceDraft, unbracket

CREATE = "«create»"
REFERENCE = "«ref»"

_SIDES: dict[str, Literal["left", "right"]] = {"left": "left", "right": "right"}


def _is_colour(word: str) -> bool:
    return word.startswith("rgb") or word.lower() in (*ImageColor.colormap, "transparent")


class SequenceReader(MermaidReader):
    grammar = Grammar("mermaid", "sequence", "message", "command", "setting")
    draft: SequenceDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = SequenceDraft(log)
        # Mermaid destroys before the last message, we after it.
        self._doomed: list[str] = []

    def statements(self, line: Line) -> list[Line]:
        """A semicolon that is not followed by a statement was meant as text."""
        parts = split_at_semicolons(line) if ";" in line.text else [line]
        fine = len(parts) == 1 or all(self.grammar.parse(p.text) for p in parts if p.text)
        return parts if fine else [line]

    def element_id(self, key: str) -> str | None:
        return self.draft.participants[key].id if key in self.draft.participants else None

    def text(self, raw: str) -> str:
        if wrap := re.match(" ?:?(no)?wrap:", raw):
            self.log.styling(wrap[0])
        return super().text(raw[wrap.end() if wrap else 0 :])

    def _participant(self, raw: str) -> str:
        return self.draft.participant(unquote(raw.strip()), self.name(raw)).id

    def on_participant(self, statement: Statement) -> None:
        config = dict(re.findall(r"""(type|alias)["']? ?: ?["']([^"']*+)""", statement["CONFIG"]))
        raw, alias = statement["DECLARED"].strip(), statement["REST"] or config.get("alias")
        if alias and unquote(raw) != raw:  # PlantUML's order
            raw, alias = alias, raw
        kind = config.get("type", statement["KIND"].strip())
        participant = self.draft.declare(unquote(raw), self.name(alias or raw), kind)
        if statement["CREATE"]:
            self.draft.unborn.add(participant.id)

    def on_message(self, statement: Statement) -> None:
        arrow, label = statement["ARROW"], statement["LABEL"][1:].strip()
        receiver = unquote(statement["TARGET"].strip())
        if not statement["LABEL"] and " " in receiver and receiver not in self.draft.participants:
            raise unreadable(self.log.line)  # the colon before the text is missing
        source, target = (self._participant(statement[end]) for end in ("SOURCE", "TARGET"))
        kind: MessageKind = "sync" if arrow.endswith((">", "x")) else "async"
        if "--" in arrow and kind == "sync":
            kind = "reply"
        if label.startswith(CREATE):
            kind, label = "create", label.removeprefix(CREATE)
        self.draft.message(source, target, kind, self.text(label))
        if arrow.startswith("<"):
            self.draft.message(target, source, kind, "")
        if arrow[0] == "<" or statement["CENTRAL"] or (arrow[-1] == "x" and not self._doomed):
            self.log.simplified(statement["CENTRAL"] or arrow)
        if statement["EFFECT"] == "+":
            self.draft.event("activate", target)
        elif statement["EFFECT"]:
            self.draft.event("deactivate", source)
        self._destroy()

    def _destroy(self) -> None:
        while self._doomed:
            self.draft.event("destroy", self._doomed.pop(0))

    def on_event(self, statement: Statement) -> None:
        event = EVENTS[statement["EVENT"].strip().lower()]
        participant = self._participant(statement["REST"])
        if event == "destroy":
            self._doomed.append(participant)
        else:
            self.draft.event(event, participant)

    def on_autonumber(self, statement: Statement) -> None:
        if statement["REST"] or self.draft.last_message:
            self.log.simplified(self.log.line.text)
        self.draft.numbered |= statement["REST"] != "off"

    def on_fragment(self, statement: Statement) -> None:
        operator = OPERATORS[statement["OPERATOR"].lower()]
        self.draft.open(operator, self.text(unbracket(statement["REST"])))

    def on_else(self, statement: Statement) -> None:
        self.draft.next_operand(self.text(unbracket(statement["REST"])))

    def on_decoration(self, statement: Statement) -> None:
        keyword, rest = statement["DECORATION"].lower(), statement["REST"]
        first = re.match(r"rgba?\([^()]*+\)|[^ ]*+", rest)
        colour = first[0] if first and _is_colour(first[0]) else ""
        if keyword == "rect" or colour not in ("", "transparent"):
            self.log.styling(keyword)
        if keyword == "box":
            self.draft.box = self.text(rest.removeprefix(colour))
        self.draft.fragments.open(None)

    def on_end(self, _: Statement) -> None:
        self.draft.fragments.close()
        self.draft.box = ""

    def on_note(self, statement: Statement) -> None:
        over = self.draft.in_order(map(self._participant, statement.all("NAME")))
        side, raw = (
            _SIDES.get(statement["PLACE"].split()[0].lower()),
            statement["LABEL"][1:].strip(),
        )
        step: Step
        if divider := re.fullmatch("==(.*)==", raw):
            step = Divider(text=self.text(divider[1]))
        elif raw.startswith(REFERENCE):
            step = Reference(text=self.text(raw.removeprefix(REFERENCE)), participants=over)
        else:
            step = StepNote(text=self.text(raw), participants=over, side=side or "over")
        self.draft.add(step)

    def finish(self) -> SequenceDiagram:
        self._destroy()
        self.apply_fills()
        return self.draft.finish()

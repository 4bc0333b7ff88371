"""PlantUML sequence diagrams."""

import re
from typing import Literal

from diagram.types.sequence.model import Divider, MessageKind, Reference, SequenceDiagram, StepNote
from render.formats.plantuml.reader import PlantUmlReader
from render.formats.textual.c4 import IS_C4, Relations, box_of, is_styling
from render.formats.textual.calls import Call
from render.formats.textual.lines import Line, Misfit, unreadable
from render.formats.textual.log import Log
from render.formats.textual.reader import Grammar, Statement
from render.formats.textual.sequence import EVENTS, OPERATORS, Event, SequenceDraft, unbracket
from render.formats.textual.structure import Box

_SIDES: dict[str, Literal["left", "right"]] = {"left": "left", "right": "right"}


class SequenceReader(PlantUmlReader):
    grammar = Grammar("plantuml", "sequence", "message", "setting", "command")
    draft: SequenceDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = SequenceDraft(log)
        self._autoactivate = False
        self._has_direction: Line | None = None
        self._orders: dict[str, int] = {}
        # Per open activation, who is active and who called: `return` answers the last one.
        self._calls: list[tuple[str, str | None]] = []

    def _participant(self, name: str, alias: str = "") -> str:
        return self.draft.participant(*self.key_and_name(name, alias)).id

    def on_participant(self, statement: Statement) -> None:
        key, name = self.key_and_name(statement["NAME"], statement["ALIAS"])
        if statement["MULTILINE"]:
            rows = (row.lstrip("= ") for row in self.paragraph(r"\]").split("\n"))
            name = "\n".join(row for row in rows if row.strip("-"))
        if statement["KIND"]:
            participant = self.draft.declare(key, name, statement["KIND"])
        else:
            participant = self.draft.participant(key, name)
        if statement["CREATE"]:
            self.draft.unborn.add(participant.id)
        if order := statement["ORDER"]:
            self._orders[participant.id] = int(order.split()[1][:10])
        self.skip_stereotypes(statement)
        self.decorate(statement, participant.id)

    def decorate(self, statement: Statement, element: str | None = None) -> None:
        super().decorate(statement, element)
        for macro in statement.all("MACRO"):
            self.log.styling(macro)

    def on_message(self, statement: Statement) -> None:
        arrow = statement["ARROW"] or statement["LEADING_ARROW"]
        tail, *_, tip = re.split("-+", re.sub(r"\[.*\]|\(.*", "", arrow))
        backward, forward = tail.strip("ox"), tip.strip("ox")
        if not (backward or forward or "x" in tail + tip):
            raise unreadable(self.log.line)
        source, target = (
            self._participant(statement[end], statement[f"{end}_ALIAS"]) if statement[end] else None
            for end in ("SOURCE", "TARGET")
        )
        if not forward and (backward or "x" not in tip):
            source, target = target, source
        self.decorate(statement)
        if statement["PARALLEL"] or tail + tip != backward + forward or "(" in arrow:
            self.log.simplified(statement["PARALLEL"] or arrow)
        if not self.is_visible(arrow):
            return
        dashed = re.sub(r"\[.*\]", "", arrow).count("-") > 1
        thin = (forward or backward) not in ("<", ">", "")
        kind: MessageKind = "reply" if dashed else "async" if thin else "sync"
        effects = statement.all("EFFECT")
        if "**" in effects and target:
            self.draft.unborn.add(target)
        self.draft.message(source, target, kind, self.label(statement))
        if backward and forward:
            self.log.simplified(arrow)
            self.draft.message(target, source, kind, "")
        if self._autoactivate and not effects:
            effects = ["--" if dashed else "++"]
        self._apply(effects, source, target)

    def _apply(self, effects: list[str], source: str | None, target: str | None) -> None:
        events: dict[str, tuple[Event, str | None]] = {
            "++": ("activate", target),
            "--": ("deactivate", source),
            "!!": ("destroy", target),
        }
        for effect in effects:
            if effect in events:
                self._event(*events[effect])

    def _event(self, event: Event, participant: str | None) -> None:
        self.draft.event(event, participant)
        message = self.draft.last_message
        if event == "activate" and participant:
            self._calls.append((participant, message.source if message else None))
            return
        # Bars nest, so the one that ends is near the top.
        for index in reversed(range(len(self._calls))[-50:]):
            if self._calls[index][0] == participant:
                del self._calls[index]
                return

    def on_event(self, statement: Statement) -> None:
        self.decorate(statement)
        self._event(EVENTS[statement["EVENT"].lower()], self._participant(statement["NAME"]))

    def on_return(self, statement: Statement) -> None:
        self.decorate(statement)
        label, last = self.text(statement["REST"]), self.draft.last_message
        if self._calls:
            callee, caller = self._calls.pop()
            self.draft.message(callee, caller, "reply", label)
            self.draft.event("deactivate", callee)
        elif last:
            self.draft.message(last.target, last.source, "reply", label)
        else:
            raise unreadable(self.log.line)

    def on_autonumber(self, statement: Statement) -> None:
        if statement["REST"] or self.draft.last_message:
            self.log.simplified(self.log.line.text)
        self.draft.numbered = True

    def on_autoactivate(self, statement: Statement) -> None:
        self._autoactivate = statement["SWITCH"].lower() == "on"

    def on_fragment(self, statement: Statement) -> None:
        self.decorate(statement)
        rest = statement["REST"]
        if operator := OPERATORS.get(statement["OPERATOR"].lower()):
            self.draft.open(operator, self.text(unbracket(rest)))
            return
        label, bracket, guard = rest.partition("[")
        if not (bracket and guard.endswith("]")) or guard.startswith("["):
            label, guard = rest, ""
        self.draft.open("group", self.text(guard[:-1]), self.text(label))

    def on_else(self, statement: Statement) -> None:
        self.decorate(statement)
        self.draft.next_operand(self.text(unbracket(statement["REST"])))

    def on_end(self, _: Statement) -> None:
        self.draft.fragments.close()

    def on_box(self, statement: Statement) -> None:
        name, colour = re.subn(r"(?:^| )#\S++$", "", statement["REST"])
        if colour:
            self.log.styling("box #…")
        self.draft.box = self.name(name)

    def on_end_box(self, _: Statement) -> None:
        self.draft.box = ""

    def on_note(self, statement: Statement) -> None:
        side = _SIDES.get(statement["PLACE"].lower())
        over = self.draft.in_order(map(self._participant, statement.all("NAME")))
        last = self.draft.last_message
        if not over and last and statement["PLACE"].lower() != "across":
            over = self.draft.in_order((last.source, last.target))
            over = {"left": over[:1], "right": over[-1:]}.get(side or "", over)
        self.skip_stereotypes(statement)
        text = self.note_text(statement)
        self.draft.add(
            StepNote(text=text, participants=over, side=side if side and over else "over")
        )

    def on_reference(self, statement: Statement) -> None:
        self.decorate(statement)
        over = self.draft.in_order(map(self._participant, statement.all("NAME")))
        text = self.label(statement) if statement["LABEL"] else self.paragraph("end ?(ref)?")
        self.draft.add(Reference(text=text, participants=over))

    def on_divider(self, statement: Statement) -> None:
        self.draft.add(Divider(text=self.text(statement["DIVIDER"].strip("="))))

    def on_delay(self, statement: Statement) -> None:
        self.log.simplified("...")
        self.draft.add(Divider(text=self.text(statement["DELAY"].strip(".…")) or "…"))

    def on_newpage(self, statement: Statement) -> None:
        self.log.simplified("newpage")
        self.draft.add(Divider(text=self.text(statement["REST"])))

    def on_space(self, _: Statement) -> None:
        self.log.styling("|||")

    def on_direction(self, _: Statement) -> None:
        """Actors with a direction are a use case diagram."""
        self.log.styling("direction")
        self._has_direction = self.log.line

    def finish(self) -> SequenceDiagram:
        diagram = self.draft.finish()
        if self._has_direction and all(each.kind == "actor" for each in diagram.participants):
            raise unreadable(self._has_direction)
        diagram.participants.sort(key=lambda each: self._orders.get(each.id, 0))
        return diagram


class C4SequenceReader(SequenceReader):
    needs = IS_C4

    def __init__(self, lines: list[Line], log: Log) -> None:
        if not any("C4_Sequence" in name for name in log.includes):
            raise Misfit(log.line)
        super().__init__(lines, log)
        self._relations = Relations(self.text, numbered=False)

    def take(self, text: str) -> None:
        call = Call.at(text)
        if call is None or call.end < len(text):
            super().take(text)
        elif found := box_of(call, self.text):
            self._element(call, *found)
        elif line := self._relations.of(call):
            ends = (self.draft.participant(end, end).id for end in (line.source, line.target))
            label = "\n".join(
                filter(None, (line.label, line.technology and f"[{line.technology}]"))
            )
            self.draft.message(next(ends), next(ends), "sync", label)
        elif call.name == "Boundary_End":
            self.draft.box = ""
        elif is_styling(call.name):
            self.log.styling(call.name)
        else:
            raise unreadable(self.log.line)

    def _element(self, call: Call, alias: str, box: Box) -> None:
        if call.name.endswith("Boundary"):
            self.draft.box = box.name
            return
        kind = {"person": "actor", "database": "database"}.get(box.word, "participant")
        name = f"{box.name}\n[{box.technology}]" if box.technology else box.name
        self.draft.declare(alias, name, kind)

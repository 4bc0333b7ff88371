"""State diagrams as Mermaid."""

from functools import partial

from diagram.core.notice import Notice
from diagram.types.state import State, StateDiagram
from render.formats.mermaid.read_state import ANNOTATED, STAND_INS
from render.formats.mermaid.text import decode, escape, quote
from render.formats.mermaid.writer import MermaidWriter
from render.formats.textual.log import Log
from render.formats.textual.state import starred, transitions_in, write_label
from render.formats.textual.writer import inside


def _escape(text: str, also: str = "") -> str:
    return escape(text, also + ":{}" + "[" * ("[[" in text))


class StateWriter(MermaidWriter[StateDiagram]):
    def header(self) -> str:
        return "stateDiagram-v2"

    def write_body(self) -> None:
        self.write_direction()
        self._contents(None, starred(self.diagram))
        for note in self.diagram.notes:
            if targets := self.note_targets(note, State, 1):
                self.line(
                    "note right of", self.alias(targets[0]), ":", _escape(note.text) or "#32;"
                )
            else:
                self.lose(Notice("Notes that describe no state are left out."))
        self.write_fills(self.diagram.states)

    def _contents(self, parent: str | None, stars: dict[str, str | None]) -> None:
        for state in inside(self.diagram.states, "parent", parent):
            if state.id not in stars:
                self._state(state, stars)
        for transition in transitions_in(parent, self.diagram, stars):
            source, target = (
                "[*]" if end in stars else self.alias(end)
                for end in (transition.source, transition.target)
            )
            text = write_label(transition, _escape, partial(decode, log=Log()))
            self.line(source, "-->", target, text and f": {text}")

    def _state(self, state: State, stars: dict[str, str | None]) -> None:
        alias = self.alias(state.id)
        if state.kind in ANNOTATED:
            self.line("state", alias, f"<<{state.kind}>>")
        elif state.kind in STAND_INS:
            self.lose(Notice("History states, and further initial and final ones, become boxes."))
            self.line("state", quote(STAND_INS[state.kind]), "as", alias)
            self.line("class", alias, state.kind)
        elif inside(self.diagram.states, "parent", state.id):
            if state.activities:
                self.lose(Notice("The activities of a composite state are left out."), state.id)
            with self.block("state", self._named(state), "{"):
                self._contents(state.id, stars)
        else:
            plain = alias == state.name and not state.activities
            self.line(alias if plain else f"state {self._named(state)}")
            for activity in filter(None, state.activities):
                self.line(alias, ":", _escape(activity))

    def _named(self, state: State) -> str:
        alias = self.alias(state.id)
        plain = alias == state.name and not state.activities
        return alias if plain else f"{quote(state.name, also='[{}')} as {alias}"

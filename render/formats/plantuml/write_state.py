"""State diagrams as PlantUML."""

from functools import partial

from diagram.types.state import State, StateDiagram
from render.formats.plantuml.read_state import STEREOTYPES
from render.formats.plantuml.text import decode, escape
from render.formats.plantuml.writer import PlantUmlWriter, label
from render.formats.textual.log import Log
from render.formats.textual.state import starred, transitions_in, write_label
from render.formats.textual.writer import inside


class StateWriter(PlantUmlWriter[StateDiagram]):
    def write_body(self) -> None:
        self.line("hide empty description")
        self.write_direction()
        self.gap()
        self._contents(None, starred(self.diagram))
        self.write_state_notes(State)

    def _contents(self, parent: str | None, stars: dict[str, str | None]) -> None:
        for state in inside(self.diagram.states, "parent", parent):
            if state.id not in stars:
                self._state(state, stars)
        if parent is None:
            self.gap()
        for transition in transitions_in(parent, self.diagram, stars):
            source, target = (
                "[*]" if end in stars else self.alias(end)
                for end in (transition.source, transition.target)
            )
            text = write_label(transition, escape, partial(decode, log=Log()))
            self.line(source, "-->", target, text and f": {text}")

    def _state(self, state: State, stars: dict[str, str | None]) -> None:
        alias = self.alias(state.id)
        head = (
            "state",
            self.declared(state) if state.kind == "state" else alias,
            f"<<{STEREOTYPES[state.kind]}>>" if state.kind in STEREOTYPES else "",
            self.take_fill(state.id),
        )
        if inside(self.diagram.states, "parent", state.id):
            with self.block(*head, "{"):
                self._contents(state.id, stars)
        else:
            self.line(*head)
        for activity in filter(None, state.activities):
            self.line(alias, label(activity))

"""Mermaid state diagrams."""

from diagram.types.state import State, StateDiagram, StateKind
from render.formats.mermaid.reader import MermaidReader
from render.formats.mermaid.text import with_plain_breaks
from render.formats.textual.lines import Line, unquote
from render.formats.textual.log import Log
from render.formats.textual.reader import Grammar, Statement
from render.formats.textual.state import StateDraft

ANNOTATED: dict[str, StateKind] = {"choice": "choice", "fork": "fork", "join": "join"}
# Kinds that Mermaid lacks, or allows only as `[*]`, are states with these names and a CSS class.
STAND_INS: dict[StateKind, str] = {
    "initial": "●",
    "final": "◉",
    "history": "H",
    "deep_history": "H*",
}


class StateReader(MermaidReader):
    grammar = Grammar("mermaid", "state", "transition", "setting", "command", "description")
    draft: StateDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = StateDraft(log)
        self._named: set[str] = set()

    def element_id(self, key: str) -> str | None:
        return self.draft.states[key].id if key in self.draft.states else None

    def is_nested(self) -> bool:
        return self.draft.scope is not None

    def _state(self, key: str, css_class: str = "") -> State:
        state = self.draft.state(unquote(key))
        self.draft.adopt(state)
        self.classify(key, css_class)
        return state

    def _describe(self, state: State, raw: str) -> None:
        """In Mermaid, the first description takes the place of the id."""
        if text := self.text(raw):
            is_behaviour = text.startswith(("entry", "exit", "do")) and "/" in text[:7]
            if state.id in self._named or is_behaviour:
                state.activities += filter(None, text.split("\n"))
            else:
                state.name = text
            self._named.add(state.id)

    def on_state(self, statement: Statement) -> None:
        state = self._state(statement["NAME"], statement["CSS_CLASS"])
        if name := self.name(statement["STRING"]):
            state.name = name
            self._named.add(state.id)
        self._describe(state, statement["LABEL"][1:])
        if annotation := statement["ANNOTATION"] or statement["OLD_ANNOTATION"]:
            state.kind = ANNOTATED.get(annotation.strip("<>[]«» ").lower(), "state")
            if state.kind == "state":
                self.log.simplified(annotation)
        opens = statement["OPEN"] or (self.peek() == "{" and next(self.lines()))
        if opens and not statement["CLOSE"]:
            self.draft.open(state)

    def on_description(self, statement: Statement) -> None:
        state = self._state(statement["NAME"], statement["CSS_CLASS"])
        self._describe(state, statement["LABEL"][1:])

    def on_close(self, _: Statement) -> None:
        self.draft.composites.close()

    def on_region(self, _: Statement) -> None:
        self.draft.next_region()

    def _end(self, key: str, css_class: str, star: StateKind) -> State:
        if key == "[*]":
            return self.draft.pseudostate(star, self.draft.scope)
        return self._state(key, css_class)

    def on_transition(self, statement: Statement) -> None:
        source = self._end(statement["SOURCE"], statement["SOURCE_CLASS"], "initial")
        target = self._end(statement["TARGET"], statement["CSS_CLASS"], "final")
        self.draft.transition(source, target, with_plain_breaks(statement["LABEL"][1:]), self.text)

    def on_note(self, statement: Statement) -> None:
        target = self._state(statement["NAME"])
        label = statement["LABEL"]
        rows = [label[1:]] if label else [line.text for line in self.lines_until("end note")]
        self.draft.note("\n".join(map(self.text, rows)), target.id)

    def on_floating_note(self, statement: Statement) -> None:
        self.draft.note(self.name(statement["STRING"]))

    def finish(self) -> StateDiagram:
        self.apply_fills()
        for key, state in self.draft.states.items():
            for kind, name in STAND_INS.items():
                if state.name == name and kind in self.css_classes.get(key, ()):
                    state.kind, state.name = kind, ""
        return self.draft.finish()

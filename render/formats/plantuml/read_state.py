"""PlantUML state diagrams, and the activity diagrams that we write in their syntax."""

from collections import Counter

from diagram.types import Diagram
from diagram.types.activity.model import ActivityDiagram, Flow, Lane, Node, NodeKind
from diagram.types.state import State, StateDiagram, StateKind
from render.formats.plantuml.reader import PlantUmlReader
from render.formats.textual.lines import Line, unquote
from render.formats.textual.log import Log
from render.formats.textual.reader import Grammar, Statement
from render.formats.textual.state import StateDraft

ACTIVITY_MARK = "' An activity diagram, in state syntax because its flow does not nest."

STEREOTYPES: dict[StateKind, str] = {
    "initial": "start",
    "final": "end",
    "choice": "choice",
    "fork": "fork",
    "join": "join",
    "history": "history",
    "deep_history": "history*",
}
_KINDS = {stereotype: kind for kind, stereotype in STEREOTYPES.items()}
STATE_KINDS: dict[NodeKind, StateKind] = {
    "merge": "choice",
    "flow_final": "final",
    "decision": "choice",
    "final": "final",
    "action": "state",
    "initial": "initial",
    "fork": "fork",
    "join": "join",
}
_NODE_KINDS = {state_kind: kind for kind, state_kind in STATE_KINDS.items()}


class StateReader(PlantUmlReader):
    grammar = Grammar("plantuml", "state", "transition", "setting", "command", "description")
    draft: StateDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = StateDraft(log)
        self._latest: list[str] = []
        self._declared: set[str] = set()

    def _state(self, raw: str) -> State:
        key = unquote(raw)
        if key not in self.draft.states:
            outer, _, inner = key.rpartition(".")
            if inner in self.draft.states and outer.rpartition(".")[2] in self.draft.states:
                return self.draft.states[inner]
            self.draft.state(key).name = self.text(key) or key
        return self.draft.states[key]

    def _end(self, raw: str, star: StateKind) -> State:
        if raw == "[*]":
            return self.draft.pseudostate(star, self.draft.scope)
        if raw.endswith("]"):
            owner = raw[: raw.rindex("[")]
            kind: StateKind = "deep_history" if raw.endswith("*]") else "history"
            return self.draft.pseudostate(
                kind, self._state(owner).id if owner else self.draft.scope
            )
        state = self._state(raw.strip("= "))
        if raw.startswith("="):
            state.kind = "fork"
        return state

    def on_state(self, statement: Statement) -> None:
        key, name = self.key_and_name(statement["NAME"], statement["ALIAS"])
        state = self.draft.state(key)
        if key not in self._declared:
            self.draft.adopt(state)
        if statement["ALIAS"] or key not in self._declared:
            state.name = name
        self._declared.add(key)
        self._latest = [state.id]
        for stereotype in self.stereotypes(statement):
            self._stereotype(state, stereotype)
        self.decorate(statement, state.id)
        self._describe(state, statement)
        opens = (
            statement["OPEN"] or statement["BEGIN"] or (self.peek() == "{" and next(self.lines()))
        )
        if opens and not statement["CLOSE"]:
            self.draft.open(state)

    def _stereotype(self, state: State, stereotype: str) -> None:
        if stereotype.lower() in _KINDS:
            state.kind = _KINDS[stereotype.lower()]
        else:
            self.log.simplified(f"<<{stereotype}>>")

    def _describe(self, state: State, statement: Statement) -> None:
        state.activities += filter(None, self.label(statement).split("\n"))

    def on_description(self, statement: Statement) -> None:
        self._describe(self._state(statement["NAME"]), statement)

    def on_close(self, _: Statement) -> None:
        self.draft.composites.close()

    def on_region(self, _: Statement) -> None:
        self.draft.next_region()

    def on_transition(self, statement: Statement) -> None:
        left, right = statement["SOURCE"], statement["TARGET"]
        self.decorate(statement)
        self.skip_stereotypes(statement)
        if statement["ARROW"].startswith("<"):
            left, right = right, left
        for one, other in ((left, right), (right, left)):
            if note := self.draft.named_notes.get(one):
                note.targets.append(self._end(other, "final").id)
                return
        is_visible = self.is_visible(statement["ARROW"])
        for name in () if is_visible else (n for n in (left, right) if n != "[*]"):
            self._end(name, "final")
        if is_visible:
            source, target = self._end(left, "initial"), self._end(right, "final")
            self.draft.transition(source, target, statement["LABEL"][1:], self.text)
            self._latest = [source.id, target.id]

    def on_note(self, statement: Statement) -> None:
        name = statement["NAME"]
        targets = [self._state(name).id] if name else self._latest[-1:]
        self.draft.note(self.note_text(statement), *targets)

    def on_link_note(self, statement: Statement) -> None:
        self.log.simplified("note on link")
        self.draft.note(self.note_text(statement), *self._latest)

    def finish(self) -> Diagram:
        return self.draft.finish()


class StateStyleActivityReader(StateReader):
    """Lanes are composite states, and a decision's question is the note beside it.

    Further stereotypes, which PlantUML does not draw, tell apart what looks alike.
    """

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self._roles: dict[str, str] = {}

    def _stereotype(self, state: State, stereotype: str) -> None:
        if stereotype in ("lane", "question", "merge", "flow_final"):
            self._roles[state.id] = stereotype
        else:
            super()._stereotype(state, stereotype)

    def finish(self) -> ActivityDiagram:
        states: StateDiagram = self.draft.finish()
        parents = Counter(state.parent for state in states.states)
        lanes = {
            state.id: Lane(id=state.id, name=state.name or "?")
            for state in states.states
            if parents[state.id] or self._roles.get(state.id) == "lane"
        }
        nodes = {state.id: self._node(state) for state in states.states if state.id not in lanes}
        notes, self.draft.notes = self.draft.notes, []
        for note in notes:
            asked = nodes.get(note.targets[0]) if note.targets else None
            if asked and self._roles.get(asked.id) == "question" and not asked.name:
                asked.name = note.text
            else:
                self.draft.notes.append(note)
        flows = [
            Flow(source=t.source, target=t.target, guard=t.label if t.trigger else t.guard)
            for t in states.transitions
        ]
        return ActivityDiagram(
            lanes=list(lanes.values()),
            nodes=list(nodes.values()),
            flows=flows,
            **self.draft.common(),
        )

    def _node(self, state: State) -> Node:
        role = self._roles.get(state.id)
        kind = next((k for k in STATE_KINDS if k == role), _NODE_KINDS.get(state.kind, "merge"))
        name = "\n".join([state.name, *state.activities]) if kind == "action" else ""
        return Node(id=state.id, name=name, kind=kind, lane=state.parent)

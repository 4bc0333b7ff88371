"""A state diagram while it is being read."""

import re
from collections.abc import Callable

from diagram.types.state import State, StateDiagram, StateKind, Transition
from render.formats.textual.draft import Draft
from render.formats.textual.lines import MAX_DEPTH, too_deep, unreadable
from render.formats.textual.log import Log, Nesting
from render.formats.textual.members import Decode

# A slash with a word on each side, as in "read/write", is part of the text.
_EFFECT = re.compile(r"^/|(?<=\]) ?/|(?: |\\n|<br>)/(?= |<br>)")


def read_label(raw: str, decode: Decode) -> tuple[str, str, str]:
    """The trigger, guard and effect in `trigger [guard] / effect`."""
    raw, effect = raw.strip(), ""
    for slash in _EFFECT.finditer(raw, 0, 1000):
        if raw.count("[", 0, slash.start()) == raw.count("]", 0, slash.start()):
            raw, effect = raw[: slash.start()].strip(), raw[slash.end() :]
            break
    trigger, bracket, guard = raw.partition("[")
    if not (bracket and guard.endswith("]")) or guard.startswith("["):
        trigger, guard = raw, ""
    trigger = re.sub(r"(\\n|<br>)$", "", trigger.strip()) if guard else trigger
    return decode(trigger), decode(guard[:-1]), decode(effect)


class StateDraft(Draft):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.states: dict[str, State] = {}
        self.transitions: list[Transition] = []
        self.composites: Nesting[State] = Nesting(log)
        # Of the composite states. They are never moved, so none can end up inside itself.
        self._depths: dict[str | None, int] = {}
        self._regions: dict[str | None, int] = {}

    @property
    def scope(self) -> str | None:
        return self.composites.blocks[-1].id if self.composites.blocks else None

    def state(self, key: str) -> State:
        if not key:
            raise unreadable(self.log.line)
        if key not in self.states:
            self.states[key] = State(id=self.new_id(key), name=key, parent=self.scope)
        return self.states[key]

    def adopt(self, state: State) -> None:
        """Moves a state that was first mentioned at the top into the open composite state."""
        if state.parent is None and state.id not in self._depths:
            state.parent = self.scope

    def open(self, state: State) -> None:
        self._depths[state.id] = self._depths.get(state.parent, 0) + 1
        if self._depths[state.id] > MAX_DEPTH:
            raise too_deep(self.log.line)
        self.composites.open(state)

    def pseudostate(self, kind: StateKind, parent: str | None) -> State:
        """`[*]` and `[H]` mean one state per region."""
        state = self.state(f"[{kind}] {parent} {self._regions.get(parent, 0)}")
        state.name, state.kind, state.parent = "", kind, parent
        return state

    def next_region(self) -> None:
        self.log.simplified(self.log.line.text)
        self._regions[self.scope] = self._regions.get(self.scope, 0) + 1

    def transition(self, source: State, target: State, label: str, decode: Decode) -> None:
        trigger, guard, effect = read_label(label, decode)
        self.transitions.append(
            Transition(
                source=source.id, target=target.id, trigger=trigger, guard=guard, effect=effect
            )
        )

    def finish(self) -> StateDiagram:
        self.composites.finish()
        for state in self.states.values():
            # A handle that only repeats the kind says nothing.
            if state.kind != "state" and re.fullmatch(rf"{state.kind}(_\d++)?", state.name):
                state.name = ""
        return StateDiagram(
            states=list(self.states.values()), transitions=self.transitions, **self.common()
        )


def write_label(transition: Transition, escape: Callable[[str, str], str], decode: Decode) -> str:
    """The label with as few escapes as still read back the same."""
    parts = (transition.trigger, transition.guard, transition.effect)
    for syntax in ("", "[]/", "[]/\n"):
        trigger, guard, effect = (escape(part, syntax) for part in parts)
        text = Transition(source="", target="", trigger=trigger, guard=guard, effect=effect).label
        if read_label(text, decode) == parts:
            break
    return text


def starred(diagram: StateDiagram) -> dict[str, str | None]:
    """The initial and final states that can be written as `[*]`, each with its parent.

    There is one of each per composite state, and its transitions are written in there.
    """
    parents = {state.id: state.parent for state in diagram.states}
    noted = {target for note in diagram.notes for target in note.targets}
    noted |= {fill.element for fill in diagram.style.fills}
    stars: dict[tuple[str, str | None], str] = {}
    for state in diagram.states:
        if state.kind not in ("initial", "final") or state.id in noted or state.activities:
            continue
        leaving = [t.target for t in diagram.transitions if t.source == state.id]
        arriving = [t.source for t in diagram.transitions if t.target == state.id]
        proper, improper = (leaving, arriving) if state.kind == "initial" else (arriving, leaving)
        if proper and not improper and all(parents.get(end) == state.parent for end in proper):
            stars.setdefault((state.kind, state.parent), state.id)
    return {id_: parent for (_, parent), id_ in stars.items()}


def transitions_in(
    scope: str | None, diagram: StateDiagram, stars: dict[str, str | None]
) -> list[Transition]:
    """Those without a `[*]` are written last, when every state has its place."""
    return [t for t in diagram.transitions if (stars.get(t.source) or stars.get(t.target)) == scope]

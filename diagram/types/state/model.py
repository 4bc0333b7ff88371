"""The typed state diagram."""

from typing import Literal

from diagram.core.base import BaseDiagram, Element, Link, OptionalRef

StateKind = Literal[
    "state", "initial", "final", "choice", "fork", "join", "history", "deep_history"
]


class State(Element):
    """A state that is the parent of others is composite."""

    # Drawn for the kind `state`; otherwise only a handle.
    name: str = ""
    kind: StateKind = "state"
    parent: OptionalRef = None
    # Lines below the name, such as "entry / start timer".
    activities: list[str] = []


class Transition(Link):
    trigger: str = ""
    # Without its square brackets.
    guard: str = ""
    effect: str = ""

    @property
    def label(self) -> str:
        guard = self.guard and f"[{self.guard}]"
        effect = self.effect and f"/ {self.effect}"
        return " ".join(filter(None, (self.trigger, guard, effect)))


class StateDiagram(BaseDiagram):
    type: Literal["state"] = "state"
    states: list[State] = []
    transitions: list[Transition] = []

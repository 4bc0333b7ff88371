"""Typed edits of state diagrams."""

from typing import Literal

from pydantic import Field

from diagram.core import edits
from diagram.core.editor import Editor
from diagram.core.edits import Edit
from diagram.core.naming import bare_guard
from diagram.types.state.model import State, StateDiagram, StateKind, Transition


class AddState(Edit):
    """A state or pseudo-state. The name of a pseudo-state is only a handle."""

    op: Literal["add_state"] = "add_state"
    name: str = Field(min_length=1, description="Unique.")
    kind: StateKind = "state"
    parent: str = Field("", description="The composite state around it, if any.")
    activities: list[str] = Field([], description="Lines such as 'entry / start timer'.")

    def apply(self, editor: Editor[StateDiagram]) -> None:
        editor.add(State(**self.model_dump(exclude={"op"})), editor.diagram.states)


class AddTransition(Edit):
    op: Literal["add_transition"] = "add_transition"
    source: str
    target: str
    trigger: str = ""
    guard: str = ""
    effect: str = ""

    def apply(self, editor: Editor[StateDiagram]) -> None:
        new = Transition(**self.model_dump(exclude={"op", "guard"}), guard=bare_guard(self.guard))
        editor.connect(new, editor.diagram.transitions)


class Change(edits.Change):
    """Change one field of a state, transition or note."""

    field: Literal[
        "kind",
        "parent",
        "activities",
        "source",
        "target",
        "trigger",
        "guard",
        "effect",
        "text",
        "targets",
    ]


EDITS: tuple[type[Edit], ...] = (
    AddState,
    AddTransition,
    edits.AddNote,
    edits.Remove,
    edits.Rename,
    Change,
    edits.PutBeside,
    edits.Arrange,
    *edits.COMMON_EDITS,
)

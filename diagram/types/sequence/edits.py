"""Typed edits of sequence diagrams.

New steps come as a flat list with `begin`, `branch` and `end`, because providers do not take
recursive schemas.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field

from diagram.core import edits
from diagram.core.base import Item
from diagram.core.derived_edits import adding
from diagram.core.editor import EditError, Editor
from diagram.core.edits import Edit, Proposal
from diagram.core.naming import bare_guard
from diagram.types.sequence.calls import answered_calls
from diagram.types.sequence.model import (
    Divider,
    Fragment,
    LifelineEvent,
    Message,
    MessageKind,
    Operand,
    Operator,
    Participant,
    Reference,
    SequenceDiagram,
    Step,
    StepNote,
)

SequenceEditor = Editor[SequenceDiagram]
_STEPS = (Message, LifelineEvent, StepNote, Divider, Reference, Fragment)
# Far past any limit of size, and well short of the interpreter's.
_MAX_NESTING = 50


class NewMessage(Proposal):
    step: Literal["message"] = "message"
    source: str
    target: str
    label: str = ""
    kind: MessageKind = "sync"


class NewText(Proposal):
    """A note, a reference to another interaction, or a divider across the diagram."""

    step: Literal["note", "reference", "divider"]
    text: str
    participants: list[str] = []


class NewEvent(Proposal):
    """Bars are drawn from calls and replies unless there is an explicit `activate`."""

    step: Literal["destroy", "activate", "deactivate"]
    participant: str


class Begin(Proposal):
    """Opens a fragment, which an `end` must close."""

    step: Literal["begin"]
    operator: Operator
    guard: str = Field("", description="The condition of the first branch, or a group's name.")

    def built(self) -> Fragment:
        if self.operator == "group":
            return Fragment(operator="group", label=self.guard, operands=[Operand()])
        return Fragment(operator=self.operator, operands=[Operand(guard=bare_guard(self.guard))])


class Branch(Proposal):
    """Starts the next branch of the open alt or par."""

    step: Literal["branch"]
    guard: str = ""


class End(Proposal):
    step: Literal["end"]


NewStep = Annotated[
    NewMessage | NewText | NewEvent | Begin | Branch | End, Field(discriminator="step")
]


def nested(flat: Sequence[NewStep], editor: SequenceEditor) -> list[Step]:
    steps: list[Step] = []
    open_fragments: list[Fragment] = []
    for number, new in enumerate(flat, 1):
        home = open_fragments[-1].operands[-1].steps if open_fragments else steps
        if isinstance(new, Begin):
            if len(open_fragments) == _MAX_NESTING:
                raise EditError("the fragments are nested too deeply")
            open_fragments.append(new.built())
            home.append(open_fragments[-1])
        elif not isinstance(new, Branch | End):
            home.append(_plain_step(new, editor))
        elif not open_fragments:
            raise EditError(f"step {number} is '{new.step}', but no fragment is open")
        elif isinstance(new, Branch):
            open_fragments[-1].operands.append(Operand(guard=bare_guard(new.guard)))
        else:
            open_fragments.pop()
    if open_fragments:
        raise EditError(f"the {open_fragments[-1].operator} fragment has no 'end' step")
    return steps


def _plain_step(new: NewMessage | NewText | NewEvent, editor: SequenceEditor) -> Step:
    def participant(ref: str) -> str:
        return editor.find(ref, Participant).id

    if isinstance(new, NewEvent):
        return LifelineEvent(step=new.step, participant=participant(new.participant))
    if isinstance(new, NewMessage):
        if not new.source and not new.target:
            raise EditError("a message needs a source or a target")
        source, target = (participant(ref) if ref else None for ref in (new.source, new.target))
        return Message(source=source, target=target, label=new.label, kind=new.kind)
    if new.step == "divider":
        return Divider(text=new.text)
    sort = StepNote if new.step == "note" else Reference
    return sort(text=new.text, participants=[participant(ref) for ref in new.participants])


AddParticipant = adding(Participant)


class Positioned(Edit):
    where: Literal["end", "start", "before", "after"] = "end"
    anchor: str = Field(
        "", description="A step's id. With start or end: empty, or a fragment to go into."
    )

    def position(self, editor: SequenceEditor) -> tuple[list[Any], int]:
        """Behind what earlier edits of the batch have put at the same place."""
        home, index = self._named_position(editor)
        last = editor.last_placed.get((self.where, self.anchor))
        return home, next((i + 1 for i in range(index, len(home)) if home[i] is last), index)

    def put(self, editor: SequenceEditor, step: Item) -> None:
        if self.where in ("start", "after"):
            editor.last_placed[self.where, self.anchor] = step

    def _named_position(self, editor: SequenceEditor) -> tuple[list[Any], int]:
        if self.where in ("before", "after"):
            home, index = editor.home_of(editor.find_among(self.anchor, _STEPS))
            return home, index + (self.where == "after")
        home = editor.diagram.steps
        if self.anchor:
            operands = editor.find(self.anchor, Fragment).operands
            home = operands[0 if self.where == "start" else -1].steps
        return home, 0 if self.where == "start" else len(home)


class AddSteps(Positioned):
    """Insert messages, notes or whole fragments, in the order given."""

    op: Literal["add_steps"] = "add_steps"
    steps: list[NewStep]

    def apply(self, editor: SequenceEditor) -> None:
        home, index = self.position(editor)
        for offset, step in enumerate(nested(self.steps, editor)):
            self.put(editor, editor.add(step, home, index + offset))


class MoveStep(Positioned):
    op: Literal["move_step"] = "move_step"
    target: str

    def apply(self, editor: SequenceEditor) -> None:
        step = editor.find_among(self.target, _STEPS)
        home, index = self.position(editor)
        if any(isinstance(part, Operand) and part.steps is home for part in step.parts()):
            raise EditError("a fragment cannot move into itself")
        old_home, old_index = editor.home_of(step)
        del old_home[old_index]
        home.insert(index - (old_home is home and old_index < index), step)
        self.put(editor, step)


class Wrap(Edit):
    """Put a new fragment around the existing steps from `first` to `last`."""

    op: Literal["wrap"] = "wrap"
    first: str
    last: str
    operator: Operator
    guard: str = ""

    def apply(self, editor: SequenceEditor) -> None:
        home, first = editor.home_of(editor.find_among(self.first, _STEPS))
        other_home, last = editor.home_of(editor.find_among(self.last, _STEPS))
        if home is not other_home or last < first:
            raise EditError("first and last must lie in the same branch, in that order")
        begin = Begin(step="begin", operator=self.operator, guard=self.guard)
        fragment = editor.add(begin.built(), home, last + 1)
        fragment.operands[0].steps = home[first : last + 1]
        del home[first : last + 1]


class Unwrap(Edit):
    """Remove a fragment's frame and keep its steps."""

    op: Literal["unwrap"] = "unwrap"
    target: str

    def apply(self, editor: SequenceEditor) -> None:
        fragment = editor.find(self.target, Fragment)
        home, index = editor.home_of(fragment)
        home[index:index] = [step for operand in fragment.operands for step in operand.steps]
        fragment.operands = [Operand()]
        editor.remove(fragment)


class AddBranch(Edit):
    """Add a last branch to a fragment. An opt becomes an alt."""

    op: Literal["add_branch"] = "add_branch"
    target: str
    guard: str = ""
    steps: list[NewStep] = []

    def apply(self, editor: SequenceEditor) -> None:
        fragment = editor.find(self.target, Fragment)
        steps = nested(self.steps, editor)
        fragment.operands.append(Operand(guard=bare_guard(self.guard)))
        for step in steps:
            editor.add(step, fragment.operands[-1].steps)
        if fragment.operator == "opt":
            fragment.operator = "alt"


class BranchEdit(Edit):
    target: str
    branch: int = Field(1, description="Counted from 1.")

    def fragment(self, editor: SequenceEditor) -> Fragment:
        fragment = editor.find(self.target, Fragment)
        if not 1 <= self.branch <= len(fragment.operands):
            raise EditError(f"the fragment has branches 1 to {len(fragment.operands)}")
        return fragment


class SetGuard(BranchEdit):
    op: Literal["set_guard"] = "set_guard"
    guard: str

    def apply(self, editor: SequenceEditor) -> None:
        self.fragment(editor).operands[self.branch - 1].guard = bare_guard(self.guard)


class RemoveBranch(BranchEdit):
    """Remove one branch of a fragment with its steps."""

    op: Literal["remove_branch"] = "remove_branch"

    def apply(self, editor: SequenceEditor) -> None:
        fragment = self.fragment(editor)
        editor.remove(fragment.operands[self.branch - 1] if fragment.operands[1:] else fragment)


class Remove(edits.Remove):
    """Remove a participant with its messages, a call with its replies, or a whole fragment."""

    def doomed(self, editor: SequenceEditor, item: Item) -> list[Item]:
        calls = answered_calls(editor.diagram.steps)
        return [item, *(editor.find(reply, Item) for reply, call in calls.items() if call is item)]


class Change(edits.Change):
    """Change one field of a participant or step. Neighbours with one `box` stand in that box."""

    field: Literal[
        "box",
        "kind",
        "source",
        "target",
        "label",
        "text",
        "participant",
        "participants",
        "side",
        "operator",
        "targets",
    ]


class PutBeside(edits.PutBeside):
    """Put a participant left or right of another."""

    def apply(self, editor: Editor[Any]) -> None:
        for ref in (self.target, self.of):
            editor.find(ref, Participant)
        super().apply(editor)

    def place(self, editor: Editor[Any], moved: Item, anchor: Item) -> None:
        self.reorder(editor.diagram.participants, moved, anchor)


class NumberMessages(Edit):
    op: Literal["number_messages"] = "number_messages"
    on: bool

    def apply(self, editor: SequenceEditor) -> None:
        editor.diagram.numbered = self.on


EDITS: tuple[type[Edit], ...] = (
    AddParticipant,
    AddSteps,
    MoveStep,
    Wrap,
    Unwrap,
    AddBranch,
    SetGuard,
    RemoveBranch,
    Remove,
    edits.Rename,
    Change,
    PutBeside,
    NumberMessages,
    *edits.COMMON_EDITS,
)

"""The typed sequence diagram: participants, and steps in the order of time."""

from typing import Annotated, Literal

from pydantic import Field

from diagram.core.base import BaseDiagram, Element, Item, OptionalRef, Part, Ref, Refs, To

ParticipantKind = Literal["participant", "actor", "boundary", "control", "entity", "database"]
MessageKind = Literal["sync", "async", "reply", "create"]
Operator = Literal["opt", "alt", "loop", "par", "break", "critical", "group"]


class Participant(Element):
    kind: ParticipantKind = "participant"
    # The name of the box that it shares with its neighbours.
    box: str = ""


class Message(Item):
    """With no source it is a found message, with no target a lost one."""

    needs_its_references = True
    step: Literal["message"] = "message"
    kind: MessageKind = "sync"
    source: Annotated[OptionalRef, To(Participant)] = None
    target: Annotated[OptionalRef, To(Participant)] = None
    label: str = ""


class LifelineEvent(Item):
    """Happens at the height of the message before it.

    A diagram with no `activate` at all gets its bars from the calls that have a reply.
    """

    step: Literal["activate", "deactivate", "destroy"]
    participant: Annotated[Ref, To(Participant)]


class StepNote(Item):
    """With no participants it spans them all."""

    step: Literal["note"] = "note"
    text: str
    participants: Annotated[Refs, To(Participant)] = []
    side: Literal["over", "left", "right"] = "over"


class Divider(Item):
    step: Literal["divider"] = "divider"
    text: str = ""


class Reference(Item):
    step: Literal["reference"] = "reference"
    text: str
    participants: Annotated[Refs, To(Participant)] = []


class Operand(Part):
    guard: str = ""
    steps: list["Step"] = []


class Fragment(Item):
    step: Literal["fragment"] = "fragment"
    operator: Operator
    # The name of a `group`.
    label: str = ""
    operands: list[Operand] = Field(min_length=1)

    @property
    def is_hollow(self) -> bool:
        return not any(operand.steps for operand in self.operands)


Step = Annotated[
    Message | LifelineEvent | StepNote | Divider | Reference | Fragment,
    Field(discriminator="step"),
]


class SequenceDiagram(BaseDiagram):
    type: Literal["sequence"] = "sequence"
    participants: list[Participant] = []
    steps: list[Step] = []
    numbered: bool = False

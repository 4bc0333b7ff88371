"""The typed activity diagram."""

from typing import Annotated, Literal

from pydantic import Field

from diagram.core.base import BaseDiagram, Element, Link, OptionalRef, To

NodeKind = Literal["action", "initial", "final", "flow_final", "decision", "merge", "fork", "join"]


class Lane(Element):
    is_container = True


class Node(Element):
    """A node without flows. A decision is named by its question; other names are only handles."""

    name: str = Field("", description="Unique. The text of an action.")
    kind: NodeKind = "action"
    lane: Annotated[OptionalRef, To(Lane)] = None
    partition: str = Field("", description="A frame around a stage. Who acts is a `lane`.")


class Flow(Link):
    joins = (Node,)
    # Without its square brackets.
    guard: str = Field("", description="The condition of a flow out of a decision.")


class Process(BaseDiagram):
    """What an activity diagram and a flowchart are made of."""

    lanes: list[Lane] = []
    nodes: list[Node] = []
    flows: list[Flow] = []


class ActivityDiagram(Process):
    type: Literal["activity"] = "activity"

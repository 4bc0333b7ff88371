"""The typed activity diagram."""

from typing import Literal

from diagram.core.base import BaseDiagram, Element, Link, OptionalRef

NodeKind = Literal["action", "initial", "final", "flow_final", "decision", "merge", "fork", "join"]


class Lane(Element):
    """A swimlane."""


class Node(Element):
    # Drawn for an action, and beside a decision as its question; otherwise only a handle.
    name: str = ""
    kind: NodeKind = "action"
    lane: OptionalRef = None


class Flow(Link):
    # Without its square brackets.
    guard: str = ""


class Process(BaseDiagram):
    """What an activity diagram and a flowchart are made of."""

    lanes: list[Lane] = []
    nodes: list[Node] = []
    flows: list[Flow] = []


class ActivityDiagram(Process):
    type: Literal["activity"] = "activity"

"""The notation that a small model is spared: starts, ends, decisions and merges."""

from collections import Counter
from collections.abc import Iterator
from itertools import count

from diagram.core.base import BaseDiagram
from diagram.core.derived_edits import Add
from diagram.core.editor import name_key
from diagram.core.edits import Edit, Rename, apply_edits
from diagram.summary import element_names
from diagram.types import Diagram
from diagram.types.activity.edits import AddFlow, AddNode
from diagram.types.activity.model import NodeKind, Process
from diagram.types.sequence.calls import answered_calls
from diagram.types.sequence.edits import Change
from diagram.types.sequence.model import Message, SequenceDiagram
from diagram.types.state import AddState, AddTransition, StateDiagram


def has_a_start(diagram: Diagram) -> bool:
    return isinstance(diagram, Process | StateDiagram)


def completed(diagram: Diagram, lines: list[Edit]) -> list[Edit]:
    if isinstance(diagram, Process):
        return list(_Controls(diagram).around([e for e in lines if isinstance(e, AddFlow)]))
    if isinstance(diagram, StateDiagram) and all(
        s.kind != "initial" or s.parent for s in diagram.states
    ):
        start, first = next(_free_names(diagram, "start")), element_names(diagram)[0]
        return [
            AddState(name=start, kind="initial"),
            AddTransition(source=start, target=first),
            *lines,
        ]
    if isinstance(diagram, SequenceDiagram):
        return [*lines, *replies_to_no_call(apply_edits(diagram, lines).diagram, diagram)]
    return lines


def replies_to_no_call(drawn: SequenceDiagram, before: SequenceDiagram) -> Iterator[Edit]:
    """Each becomes a call, which a later one may answer."""
    old = {item.id for item in before.items()}
    for item in drawn.items():
        if not isinstance(item, Message) or item.id in old:
            continue
        if item.kind == "reply" and item.id not in answered_calls(drawn.steps):
            item.kind = "sync"
            yield Change(target=item.id, field="kind", value="sync")


def _free_names(diagram: BaseDiagram, stem: str) -> Iterator[str]:
    taken = {name_key(element.name) for element in diagram.elements()}
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return (name for name in names if name_key(name) not in taken)


class _Controls:
    def __init__(self, diagram: Process) -> None:
        self._diagram = diagram
        self._lanes = {n.name: n.lane or "" for n in diagram.nodes if n.kind == "action"}
        self._names: dict[str, Iterator[str]] = {}
        self._nodes: list[Add] = []

    def around(self, flows: list[Add]) -> Iterator[Edit]:
        """What the team has drawn already stays as it is."""
        first, nodes = next(iter(self._lanes), ""), self._diagram.nodes
        left = {
            node.name or node.id
            for node in nodes
            if any(f.source == node.id for f in self._diagram.flows)
        }
        start = next((node.name or node.id for node in nodes if node.kind == "initial"), "")
        if first and start not in left:
            flows = [
                AddFlow(source=start or self._add("initial", "start", first), target=first),
                *flows,
            ]
        ways_in = Counter(flow.target for flow in flows)
        for action in self._lanes:
            out = [flow for flow in flows if flow.source == action]
            if not out and action not in left:
                flows.append(AddFlow(source=action, target=self._add("final", "end", action)))
            elif out[1:]:
                flows.append(AddFlow(source=action, target=self._branch(action, out)))
            # Flows that simply meet at a step are a flowchart's way. UML would wait for all.
            if ways_in[action] > 1 and self._diagram.type == "activity":
                merge = self._add("merge", "merge", action)
                for flow in (flow for flow in flows if flow.target == action):
                    flow.target = merge
                flows.append(AddFlow(source=merge, target=action))
        yield from (*self._nodes, *flows)
        # These names were only handles, and some would be drawn.
        yield from (Rename(target=node.name, name="") for node in self._nodes)

    def _branch(self, action: str, out: list[Add]) -> str:
        decision, guards = self._add("decision", "decision", action), list[str]()
        for flow in out:
            choices = (flow.guard, "else", flow.target)
            flow.guard = next((g for g in choices if g and g not in guards), flow.target)
            flow.source = decision
            guards.append(flow.guard)
        return decision

    def _add(self, kind: NodeKind, stem: str, beside: str) -> str:
        name = next(self._names.setdefault(stem, _free_names(self._diagram, stem)))
        self._nodes.append(AddNode(name=name, kind=kind, lane=self._lanes.get(beside, "")))
        return name

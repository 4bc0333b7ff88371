"""F1 of a sequence or an activity diagram against its reference.

Labels are free text, so two match if they share half of their words. A paraphrase is a miss.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from pydantic import BaseModel

from diagram.core.graphs import reachable
from diagram.types.activity.model import ActivityDiagram
from diagram.types.sequence import model as sequence
from pipeline.text.matching import stems_of
from umlbot.evaluation.scoring import Member, f1, matched

T = TypeVar("T")
_ALIKE = 0.5


class Message(BaseModel):
    source: str | None = None
    target: str | None = None
    label: str = ""


class Fragment(BaseModel):
    kind: str


class SequenceModel(BaseModel):
    participants: list[Member]
    messages: list[Message] = []
    fragments: list[Fragment] = []

    @classmethod
    def of(cls, diagram: sequence.SequenceDiagram) -> "SequenceModel":
        names, items = {each.id: each.name for each in diagram.participants}, diagram.items()
        return cls(
            participants=[Member(name=name) for name in names.values()],
            messages=[
                Message(
                    source=names.get(m.source or ""),
                    target=names.get(m.target or ""),
                    label=m.label,
                )
                for m in items
                if isinstance(m, sequence.Message)
            ],
            fragments=[
                Fragment(kind=f.operator) for f in items if isinstance(f, sequence.Fragment)
            ],
        )

    def scores(self, reference: "SequenceModel") -> dict[str, float]:
        """A message also needs the same two ends."""
        given, due = ([each.name for each in model.participants] for model in (self, reference))
        partners = matched(given, due)

        def likeness(ours: Message, theirs: Message) -> float:
            ends = [partners.get(end or "") for end in (ours.source, ours.target)]
            return _likeness(ours.label, theirs.label) * (ends == [theirs.source, theirs.target])

        kinds, wanted = (Counter(each.kind for each in m.fragments) for m in (self, reference))
        pairs = _paired(self.messages, reference.messages, likeness)
        return (
            f1("participants", len(partners), len(given), len(due))
            | f1("messages", len(pairs), len(self.messages), len(reference.messages))
            | f1("fragments", (kinds & wanted).total(), kinds.total(), wanted.total())
        )


class Node(BaseModel):
    id: str
    kind: str
    name: str = ""


class Flow(BaseModel):
    source: str
    target: str


class ActivityModel(BaseModel):
    nodes: list[Node]
    flows: list[Flow] = []

    @classmethod
    def of(cls, diagram: ActivityDiagram) -> "ActivityModel":
        return cls.model_validate(diagram.model_dump())

    def scores(self, reference: "ActivityModel") -> dict[str, float]:
        """A flow leads from one action to the next, through any decisions, merges and bars."""
        given, due = ([n for n in model.nodes if n.kind == "action"] for model in (self, reference))
        pairs = _paired(given, due, lambda ours, theirs: _likeness(ours.name, theirs.name))
        partners = {given[ours].id: due[theirs].id for ours, theirs in pairs}
        steps, wanted = self._steps(), reference._steps()
        right = sum((partners.get(a), partners.get(b)) in wanted for a, b in steps)
        return f1("actions", len(pairs), len(given), len(due)) | f1(
            "flows", right, len(steps), len(wanted)
        )

    def _steps(self) -> set[tuple[str, str]]:
        actions = {node.id for node in self.nodes if node.kind == "action"}
        passing = [(flow.source, flow.target) for flow in self.flows if flow.source not in actions]
        return {
            (flow.source, reached)
            for flow in self.flows
            if flow.source in actions
            for reached in reachable([flow.target], passing) & actions
        }


def _likeness(one: str, other: str) -> float:
    ours, theirs = (stems_of(text.replace("_", " ")) for text in (one, other))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1


def _paired(
    given: Sequence[T], due: Sequence[T], likeness: Callable[[T, T], float]
) -> list[tuple[int, int]]:
    """Their places, one to one and greedily: the most alike first, and among equals the nearest."""
    alike = (
        (-share, abs(i / len(given) - j / len(due)), i, j)
        for i, ours in enumerate(given)
        for j, theirs in enumerate(due)
        if (share := likeness(ours, theirs)) >= _ALIKE
    )
    pairs: dict[int, int] = {}
    for *_, i, j in sorted(alike):
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return [*pairs.items()]

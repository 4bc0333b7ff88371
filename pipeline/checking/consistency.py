"""Where diagrams of one system contradict each other."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from diagram.core.graphs import reachable
from diagram.core.naming import listed
from diagram.core.notice import Notice
from diagram.types import Diagram
from diagram.types.activity.model import ActivityDiagram
from diagram.types.classes.model import ClassDiagram, UmlClass
from diagram.types.sequence.model import Message, SequenceDiagram
from diagram.types.state import StateDiagram
from diagram.types.usecase import UseCaseDiagram
from pipeline.text.matching import Passage, same_name


def contradictions(diagram: Diagram, others: Iterable[Diagram]) -> list[Notice]:
    return [
        notice
        for other in others
        for one, two in ((diagram, other), (other, diagram))
        for rule in _RULES.get((one.type, two.type), ())
        for notice in rule(one, two)
    ]


def _participants_have_classes(sequence: SequenceDiagram, model: ClassDiagram) -> Iterator[Notice]:
    # People and stores of data stand outside the classes.
    inside = [p.name for p in sequence.participants if p.kind not in ("actor", "database")]
    if strangers := [name for name in inside if not _class_called(name, model)]:
        yield Notice("No class stands for these participants: {names}.", names=listed(strangers))


def _messages_are_offered(sequence: SequenceDiagram, model: ClassDiagram) -> Iterator[Notice]:
    receivers = {
        p.id: _class_called(p.name, model) for p in sequence.participants if p.kind != "actor"
    }
    unknown: dict[str, dict[str, None]] = defaultdict(dict)
    for call in sequence.items():
        if isinstance(call, Message) and call.kind in ("sync", "async") and call.label:
            receiver = receivers.get(call.target or "")
            if receiver and not _offers(model, receiver, call.label):
                unknown[receiver.name][call.label] = None
    for name, labels in unknown.items():
        yield Notice(
            "The class {name} has no method for these messages: {labels}.",
            name=name,
            labels=listed(labels),
        )


def _states_are_literals(life: StateDiagram, model: ClassDiagram) -> Iterator[Notice]:
    composite = {state.parent for state in life.states}
    named = [state for state in life.states if state.kind == "state"]
    states = [state.name for state in named]
    for enum in (entry for entry in model.classes if entry.kind == "enum"):
        strange = [literal for literal in enum.literals if not same_name(literal, states)]
        # Only an enumeration that mostly lists these states is meant to list them.
        if len(enum.literals) - len(strange) < max(2, len(strange)):
            continue
        simple = [state.name for state in named if state.id not in composite]
        if missing := [name for name in simple if not same_name(name, enum.literals)]:
            yield Notice(
                "{name} has no literal for these states: {names}.",
                name=enum.name,
                names=listed(missing),
            )
        if strange:
            yield Notice(
                "These literals of {name} are no states: {names}.",
                name=enum.name,
                names=listed(strange),
            )


def _actors_are_known(sequence: SequenceDiagram, goals: UseCaseDiagram) -> Iterator[Notice]:
    actors = [
        participant.name for participant in sequence.participants if participant.kind == "actor"
    ]
    return _unknown_parties(actors, [actor.name for actor in goals.actors])


def _lanes_are_known(process: ActivityDiagram, goals: UseCaseDiagram) -> Iterator[Notice]:
    parties = [goals.title, "System", *(party.name for party in (*goals.actors, *goals.systems))]
    return _unknown_parties([lane.name for lane in process.lanes], parties)


def _unknown_parties(names: list[str], known: list[str]) -> Iterator[Notice]:
    if strangers := [name for name in names if not same_name(name, known)]:
        yield Notice("The use case diagram has no actor for: {names}.", names=listed(strangers))


def _class_called(participant: str, model: ClassDiagram) -> UmlClass | None:
    """A participant may be written as `name: Class`."""
    classes = {entry.name: entry for entry in model.classes}
    return classes.get(same_name(participant.rpartition(":")[2], classes) or "")


def _offers(model: ClassDiagram, receiver: UmlClass, label: str) -> bool:
    """A method `charge` serves "charge card" and `x = charge(amount)`, also an inherited one."""
    kinds = ("inheritance", "realization")
    parents = [(line.source, line.target) for line in model.relations if line.kind in kinds]
    family = reachable([receiver.id], parents)
    asked = label.partition("(")[0].rpartition("=")[2]
    return any(
        Passage(asked).names(method.name) or Passage(method.name).names(asked)
        for entry in model.classes
        if entry.id in family
        for method in entry.methods
    )


_RULES: dict[tuple[str, str], tuple[Callable[[Any, Any], Iterator[Notice]], ...]] = {
    ("sequence", "class"): (_participants_have_classes, _messages_are_offered),
    ("state", "class"): (_states_are_literals,),
    ("sequence", "usecase"): (_actors_are_known,),
    ("activity", "usecase"): (_lanes_are_known,),
}

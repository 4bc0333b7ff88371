"""What each reference may point to, and which references put one element inside another."""

from collections import defaultdict
from collections.abc import Sequence

from diagram.core.base import BaseDiagram, Element, Item, Part
from diagram.types.activity.model import Flow, Lane, Node
from diagram.types.architecture.model import Connection, Group, Service
from diagram.types.classes import model as classes
from diagram.types.er.model import Entity, Relationship
from diagram.types.gantt.model import Dependency, Section, Task
from diagram.types.mindmap.model import Topic
from diagram.types.sequence.model import LifelineEvent, Message, Participant, Reference, StepNote
from diagram.types.state.model import State, Transition
from diagram.types.usecase import model as usecase

Sorts = tuple[type[Item], ...]


_SORTS: dict[type[Part], Sorts] = {
    classes.Package: (classes.Package,),
    classes.UmlClass: (classes.Package,),
    classes.Relation: (classes.UmlClass, classes.Package),
    classes.NaryEnd: (classes.UmlClass,),
    usecase.System: (usecase.System,),
    usecase.UseCase: (usecase.System,),
    usecase.Relation: (usecase.Actor, usecase.UseCase, usecase.System),
    Message: (Participant,),
    LifelineEvent: (Participant,),
    StepNote: (Participant,),
    Reference: (Participant,),
    Node: (Lane,),
    Flow: (Node,),
    State: (State,),
    Transition: (State,),
    Topic: (Topic,),
    Task: (Section,),
    Dependency: (Task,),
    Relationship: (Entity,),
    Group: (Group,),
    Service: (Group,),
    Connection: (Service, Group),
}
_CONTAINERS = (classes.Package, usecase.System, Lane, Section, Group)


def allowed_sorts(part: Part, field: str) -> Sorts:
    if field == "association_class":
        return (classes.UmlClass,)
    return _SORTS.get(type(part), (Item,))


def without_containers(candidates: Sequence[Item]) -> list[Item]:
    """A name that a container shares with another element means that element."""
    return [item for item in candidates if not isinstance(item, _CONTAINERS)] or list(candidates)


class Directory:
    """Finds items by id or, failing that, by name."""

    def __init__(self, diagram: BaseDiagram) -> None:
        self.by_id = {item.id: item for item in diagram.items()}
        self._by_name: defaultdict[str, list[Item]] = defaultdict(list)
        for element in diagram.elements():
            self._by_name[element.name].append(element)

    def candidates(self, ref: str) -> list[Item]:
        return [self.by_id[ref]] if ref in self.by_id else self._by_name.get(ref, [])


def inside_themselves(diagram: BaseDiagram) -> list[Element]:
    """The packages, systems or states on a cycle of `parent` references."""
    parents = {element.id: getattr(element, "parent", None) for element in diagram.elements()}
    walk_of: dict[str, str] = {}
    on_cycle: set[str] = set()
    for start in parents:
        current: str | None = start
        while current is not None and current not in walk_of:
            walk_of[current] = start
            current = parents.get(current)
        while current is not None and walk_of[current] == start and current not in on_cycle:
            on_cycle.add(current)
            current = parents[current]
    return [element for element in diagram.elements() if element.id in on_cycle]

"""Use case diagrams."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from diagram.core import edits, faults
from diagram.core.base import BaseDiagram, Element, Item, Link, Note, OptionalRef, To
from diagram.core.derived_edits import adding, changing
from diagram.core.editor import Editor
from diagram.core.edits import Edit
from diagram.core.faults import Fault
from diagram.core.graphs import Edge, reachable
from diagram.core.naming import Names, Text, arrow, detailed, guillemets, labelled, within
from diagram.core.notice import Notice
from diagram.core.spec import DIAGRAM, DraftedSpec, Listing, Triggers

RelationKind = Literal["association", "include", "extend", "inheritance", "dependency"]


# UML's own words, in every language.
POINTS_HEADING, POINT_PREFIX = "extension points", "extension point: "


class System(Element):
    """A system boundary."""

    is_container = True
    parent: OptionalRef = None


class Actor(Element):
    # Primary actors stand left of the system, secondary ones right of it.
    primary: bool = Field(True, description="False for one that only serves the system.")
    stereotype: str = ""


class UseCase(Element):
    # In a diagram with no systems, all use cases stand in one boundary named by the title.
    system: Annotated[OptionalRef, To(System)] = None
    stereotype: str = ""
    extension_points: list[str] = []
    # Its description, for the report.
    precondition: str = ""
    main_flow: list[str] = []
    alternative_flows: list[str] = []


class Relation(Link):
    """`source` takes part in, includes, extends or specialises `target`."""

    joins = (Actor, UseCase, System)
    kind: RelationKind = "association"
    label: str = Field("", description="The condition of an extend; otherwise mostly empty.")
    # Whether an association has an arrow at its target.
    directed: bool = False
    extension_point: str = Field("", description="Of an extend: where in the target, if stated.")


class UseCaseDiagram(BaseDiagram):
    type: Literal["usecase"] = "usecase"
    systems: list[System] = []
    actors: list[Actor] = []
    use_cases: list[UseCase] = []
    relations: list[Relation] = []

    def extension_points(self, case: UseCase) -> list[str]:
        """Its own, and those that an extend names."""
        named = (r.extension_point for r in self.relations if r.target == case.id)
        return list(dict.fromkeys(filter(None, (*case.extension_points, *named))))


UseCaseEditor = Editor[UseCaseDiagram]


class AddSystem(Edit):
    """A system boundary. If it is the first, it takes in all use cases."""

    op: Literal["add_system"] = "add_system"
    name: str
    parent: str = ""

    def apply(self, editor: UseCaseEditor) -> None:
        diagram = editor.diagram
        system = editor.add(System(name=self.name, parent=self.parent), diagram.systems)
        if len(diagram.systems) == 1:
            for use_case in diagram.use_cases:
                use_case.system = system.id


class Describe(Edit):
    """Write a use case's description anew, all of it. The picture does not show it."""

    op: Literal["describe"] = "describe"
    target: str
    precondition: str = ""
    main_flow: list[str] = Field([], description="Short steps, without numbers.")
    alternative_flows: list[str] = Field([], description="Each as `When …: what happens`.")

    def apply(self, editor: UseCaseEditor) -> None:
        vars(editor.find(self.target, UseCase)).update(self.model_dump(exclude={"op", "target"}))


class AddUseCase(Edit):
    op: Literal["add_use_case"] = "add_use_case"
    name: str
    system: str = Field("", description="Needed only where there are several systems.")

    def apply(self, editor: UseCaseEditor) -> None:
        systems = editor.diagram.systems
        system = self.system or (systems[0].id if len(systems) == 1 else None)
        editor.add(UseCase(name=self.name, system=system), editor.diagram.use_cases)


AddActor = adding(Actor)
AddRelation = adding(Relation, ("source", "target", "kind", "label", "extension_point"))


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, System):
        return detailed(Notice("system {name}", name=item.name), within(item.parent, names))
    if isinstance(item, Actor):
        role = Notice("actor") if item.primary else Notice("secondary actor")
        return detailed(item.name, role, guillemets(item.stereotype))
    if isinstance(item, UseCase):
        points = map(_extension_point, item.extension_points)
        return detailed(item.name, guillemets(item.stereotype), within(item.system, names), *points)
    assert isinstance(item, Relation)
    source, target = names[item.source], names[item.target]
    plain = Notice("{source} — {target}", source=source, target=target)
    lines = {
        "association": arrow(source, target) if item.directed else plain,
        "include": Notice("{source} includes {target}", source=source, target=target),
        "extend": Notice("{source} extends {target}", source=source, target=target),
        "inheritance": Notice("{source} is a {target}", source=source, target=target),
        "dependency": Notice("{source} depends on {target}", source=source, target=target),
    }
    return detailed(labelled(lines[item.kind], item.label), _extension_point(item.extension_point))


def _extension_point(name: str) -> Text:
    return name and Notice("extension point {name}", name=name)


def _unique(editor: UseCaseEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    yield from faults.repeated_names(diagram.actors)
    for system in dict.fromkeys(use_case.system for use_case in diagram.use_cases):
        yield from faults.repeated_names(u for u in diagram.use_cases if u.system == system)
    yield from faults.repeated_links(editor, diagram.relations, names, describe)


def _ends_fit(editor: UseCaseEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    actors, use_cases = {a.id for a in diagram.actors}, {u.id for u in diagram.use_cases}
    for relation in list(diagram.relations):
        ends, what = {relation.source, relation.target}, describe(relation, names)
        if len(ends) == 1 and relation.kind != "inheritance":
            notice = Notice("“{what}” joins an element to itself.", what=what)
            yield Fault(notice, faults.removal(editor, relation))
        elif relation.kind == "association" and len(ends & actors) != 1:
            yield Fault(Notice("“{what}” must join an actor and a use case.", what=what))
        elif relation.kind in ("include", "extend") and not ends <= use_cases:
            yield Fault(Notice("“{what}” must join two use cases.", what=what))
        elif relation.kind == "inheritance" and not (ends <= actors or ends <= use_cases):
            yield Fault(Notice("“{what}” is not possible between these elements.", what=what))


def _no_cycles(editor: UseCaseEditor, names: Names) -> Iterator[Fault]:
    yield from faults.inheritance_cycles(editor, _of_kind(editor, "inheritance"), names)
    for circle in faults.circles(_of_kind(editor, "include"), names):
        yield Fault(Notice("{names} include each other in a circle.", names=circle))


def _all_take_part(editor: UseCaseEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    actors = {actor.id for actor in diagram.actors}
    associations = _both_ways(_of_kind(editor, "association"))
    family = _both_ways(_of_kind(editor, "inheritance"))
    onward = [(r.source, r.target) for r in _of_kind(editor, "include", "dependency")]
    onward += [(r.target, r.source) for r in _of_kind(editor, "extend")]
    onward += [(u.system, u.id) for u in diagram.use_cases if u.system]
    used = reachable((end for actor, end in associations if actor in actors), onward + family)
    for use_case in diagram.use_cases:
        if use_case.id not in used:
            yield Fault(Notice("The use case {name} has no actor.", name=use_case.name))
    involved = associations + _both_ways(_of_kind(editor, "dependency"))
    busy = reachable((end for end, _ in involved), family)
    for actor in diagram.actors:
        if actor.id not in busy:
            yield Fault(Notice("The actor {name} takes part in no use case.", name=actor.name))


def _of_kind(editor: UseCaseEditor, *kinds: str) -> list[Relation]:
    return [relation for relation in editor.diagram.relations if relation.kind in kinds]


def _both_ways(relations: list[Relation]) -> list[Edge]:
    return [edge for r in relations for edge in ((r.source, r.target), (r.target, r.source))]


SPEC = DraftedSpec(
    model=UseCaseDiagram,
    title=Notice("Use case diagram"),
    in_a_sentence=Notice("a use case diagram"),
    lines=Notice("relations"),
    shows=Notice("who wants what from a system"),
    button=Notice("As use cases"),
    kin=("class", "activity", "sequence", "mindmap"),
    triggers=Triggers(
        command="use[ -]?cases?|anwendungsfall",
        names=rf"(?:use[ -]?case|anwendungsfall){DIAGRAM}",
        subjects=r"use[ -]?cases?|anwendungsf[aä]lle?",
        hints=(
            r"use[ -]?cases?|anwendungsf[aä]lle?|actors?|akteur\w*|user stor(?:y|ies)"
            r"|i want to|möchte ich|(?:should be|is|are) able to|allows? \w+ to"
            r"|(?:user|customer|admin|administrator|visitor|guest)s? (?:can|may)"
            r"|(?:\w*nutzer|kunden?|admins?|besucher) (?:kann|können)"
        ),
    ),
    describe=describe,
    groups_by_colour=True,
    edits=(
        AddActor,
        AddUseCase,
        AddSystem,
        AddRelation,
        Describe,
        edits.AddNote,
        edits.Remove,
        edits.Rename,
        changing(
            "Change one field of an actor, use case, system, relation or note.",
            Actor,
            UseCase,
            System,
            Relation,
            Note,
        ),
        edits.PutBeside,
        edits.Arrange,
        *edits.COMMON_EDITS,
    ),
    rules=(_unique, _ends_fit, _no_cycles, _all_take_part),
    elements=(
        Listing("systems", AddSystem, required=False),
        Listing("actors", AddActor),
        Listing("use_cases", AddUseCase),
    ),
    relations=(
        Listing("relations", AddRelation),
        Listing("descriptions", Describe, required=False, quoted=False),
    ),
)

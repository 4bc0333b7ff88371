"""The rules of use case diagrams."""

from collections.abc import Iterator

from diagram.core import faults
from diagram.core.faults import Fault, Rule
from diagram.core.graphs import Edge, reachable
from diagram.core.naming import Names
from diagram.core.notice import Notice
from diagram.types.usecase.edits import UseCaseEditor
from diagram.types.usecase.lines import describe
from diagram.types.usecase.model import Relation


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


RULES: tuple[Rule, ...] = (_unique, _ends_fit, _no_cycles, _all_take_part)

"""The rules of class diagrams."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from diagram.core import faults
from diagram.core.faults import Fault, Remedy, Rule
from diagram.core.graphs import reachable
from diagram.core.naming import Names
from diagram.core.notice import Notice
from diagram.types.classes.edits import STRUCTURAL, ClassEditor, member_name
from diagram.types.classes.lines import describe
from diagram.types.classes.model import Method, Relation
from diagram.types.classes.notation import is_multiplicity


def _unique_names(editor: ClassEditor, names: Names) -> Iterator[Fault]:
    for package in dict.fromkeys(c.package for c in editor.diagram.classes):
        yield from faults.repeated_names(c for c in editor.diagram.classes if c.package == package)


def _unique_members(editor: ClassEditor, names: Names) -> Iterator[Fault]:
    for owner in editor.diagram.classes:
        homes: list[list[Any]] = [owner.attributes, owner.methods, owner.literals]
        for home in homes:
            seen: dict[object, object] = {}
            for member in list(home):
                name = member_name(member)
                key = (name, str(member.parameters)) if isinstance(member, Method) else name
                if key in seen:
                    drop = Remedy(Notice("One was removed."), partial(home.remove, member))
                    notice = Notice("“{what}” is there twice.", what=f"{owner.name}.{name}")
                    yield Fault(notice, drop if seen[key] == member else None)
                seen[key] = member


def _members_fit_the_kind(editor: ClassEditor, names: Names) -> Iterator[Fault]:
    for owner in editor.diagram.classes:
        if owner.literals and owner.kind != "enum":
            yield Fault(Notice("{name} has literals but is no enumeration.", name=owner.name))
        if owner.kind == "class" and any(method.abstract for method in owner.methods):
            yield Fault(
                Notice("{name} has an abstract method but is not abstract.", name=owner.name),
                Remedy(
                    Notice("It is abstract now."), partial(editor.set, owner, "kind", "abstract")
                ),
            )


def _parents_fit(editor: ClassEditor, names: Names) -> Iterator[Fault]:
    kinds = {c.id: c.kind for c in editor.diagram.classes}
    for relation in _of_kind(editor, "inheritance", "realization"):
        child, parent = kinds.get(relation.source), kinds.get(relation.target)
        fitting = "realization" if parent == "interface" != child else "inheritance"
        what = describe(relation, names)
        if None in (child, parent) or parent == "enum" or child == "interface" != parent:
            yield Fault(Notice("“{what}” is not possible between these elements.", what=what))
        elif relation.kind != fitting:
            yield Fault(
                Notice("“{what}”: classes implement interfaces; all else inherits.", what=what),
                Remedy(
                    Notice("The kind was changed."), partial(editor.set, relation, "kind", fitting)
                ),
            )


def _no_cycles(editor: ClassEditor, names: Names) -> Iterator[Fault]:
    yield from faults.inheritance_cycles(
        editor, _of_kind(editor, "inheritance", "realization"), names
    )
    # With an optional whole, as in a tree of folders, a circle of classes is no circle of objects.
    strict = [r for r in _of_kind(editor, "composition") if r.source_multiplicity != "0..1"]
    for circle in faults.circles(strict, names):
        yield Fault(Notice("{names} are parts of each other in a circle.", names=circle))


def _no_inherited_attributes(editor: ClassEditor, names: Names) -> Iterator[Fault]:
    edges = [(r.source, r.target) for r in _of_kind(editor, "inheritance")]
    classes = {c.id: c for c in editor.diagram.classes}
    for child in editor.diagram.classes:
        ancestors = reachable((parent for id_, parent in edges if id_ == child.id), edges)
        # Code means what it says.
        if child.id in ancestors or any(one.is_in_code for one in child.evidence):
            continue
        inherited = [a for id_ in ancestors & classes.keys() for a in classes[id_].attributes]
        for attribute in [a for a in child.attributes if a in inherited]:
            yield Fault(
                Notice(
                    "{name} repeats the inherited {what}.", name=child.name, what=attribute.name
                ),
                Remedy(Notice("One was removed."), partial(child.attributes.remove, attribute)),
            )


def _multiplicities(editor: ClassEditor, names: Names) -> Iterator[Fault]:
    for relation in editor.diagram.relations:
        what = describe(relation, names)
        given = [m for m in (relation.source_multiplicity, relation.target_multiplicity) if m]
        if given and relation.kind in ("inheritance", "realization"):
            yield Fault(
                Notice("“{what}” cannot have multiplicities.", what=what),
                Remedy(Notice("They were removed."), partial(_clear_multiplicities, relation)),
            )
        elif not all(map(is_multiplicity, given)):
            yield Fault(Notice("“{what}” has an odd multiplicity.", what=what))
        elif relation.kind == "composition" and _several(relation.source_multiplicity):
            yield Fault(Notice("“{what}”: a part can belong to only one whole.", what=what))
    for nary in editor.diagram.nary_associations:
        if not all(is_multiplicity(end.multiplicity) for end in nary.ends if end.multiplicity):
            yield Fault(Notice("“{what}” has an odd multiplicity.", what=describe(nary, names)))


def _association_classes(editor: ClassEditor, names: Names) -> Iterator[Fault]:
    for relation in editor.diagram.relations:
        own_end = relation.association_class in (relation.source, relation.target)
        if relation.association_class and (own_end or relation.kind not in STRUCTURAL):
            what = describe(relation, names)
            yield Fault(Notice("“{what}” cannot have this association class.", what=what))


def _unique_relations(editor: ClassEditor, names: Names) -> Iterator[Fault]:
    return faults.repeated_links(editor, editor.diagram.relations, names, describe)


def _of_kind(editor: ClassEditor, *kinds: str) -> list[Relation]:
    return [relation for relation in editor.diagram.relations if relation.kind in kinds]


def _several(multiplicity: str | None) -> bool:
    return bool(multiplicity) and str(multiplicity).split("..")[-1].strip() not in ("0", "1")


def _clear_multiplicities(relation: Relation) -> None:
    relation.source_multiplicity = relation.target_multiplicity = None


RULES: tuple[Rule, ...] = (
    _unique_names,
    _unique_members,
    _members_fit_the_kind,
    _parents_fit,
    _no_cycles,
    _no_inherited_attributes,
    _multiplicities,
    _association_classes,
    _unique_relations,
)

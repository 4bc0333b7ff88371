"""One short line for each item of a class diagram."""

from diagram.core.base import Item
from diagram.core.naming import (
    Names,
    Text,
    bracketed,
    detailed,
    guillemets,
    labelled,
    listed,
    verbatim,
    within,
)
from diagram.core.notice import Notice
from diagram.types.classes.model import Constraint, NaryAssociation, Package, Relation, UmlClass
from diagram.types.classes.notation import constrained

_JOINTS = {"association": "—", "aggregation": "◇—", "composition": "◆—"}


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, UmlClass):
        kind = "" if item.kind == "class" else item.kind
        head = " ".join(filter(None, (item.name, guillemets(kind), guillemets(item.stereotype))))
        head = constrained(head, item.constraint)
        members = [*item.literals, *(a.name for a in item.attributes)]
        members += [f"{method.name}()" for method in item.methods]
        return detailed(head, *members, within(item.package, names))
    if isinstance(item, Package):
        return detailed(Notice("package {name}", name=item.name), within(item.parent, names))
    if isinstance(item, NaryAssociation):
        ends = [_words(end.multiplicity, names[end.target], _role(end.role)) for end in item.ends]
        among = Notice("association of {names}", names=listed(ends))
        return detailed(labelled(among, item.name), _association_class(item, names))
    if isinstance(item, Constraint):
        return verbatim(constrained("", item.text))
    assert isinstance(item, Relation)
    label = "◀ " * (item.reading == "backward") + item.label
    label = constrained(_words(label, item.generalisation_set), item.constraint)
    return detailed(labelled(_relation(item, names), label), _association_class(item, names))


def _relation(relation: Relation, names: Names) -> Text:
    source, target = names[relation.source], names[relation.target]
    if relation.kind == "inheritance":
        return Notice("{source} is a {target}", source=source, target=target)
    if relation.kind == "realization":
        return Notice("{source} implements {target}", source=source, target=target)
    if relation.kind == "dependency":
        return Notice("{source} depends on {target}", source=source, target=target)
    joint = "<" * (relation.navigable in ("source", "both")) + _JOINTS[relation.kind]
    joint += ">" * (relation.navigable in ("target", "both"))
    near = _role(constrained(relation.source_role, relation.source_constraint))
    far = _role(constrained(relation.target_role, relation.target_constraint))
    return _words(
        *(source, near, bracketed(relation.source_qualifier), relation.source_multiplicity, joint),
        *(relation.target_multiplicity, bracketed(relation.target_qualifier), target, far),
    )


def _association_class(item: Relation | NaryAssociation, names: Names) -> Text:
    if item.association_class is None:
        return ""
    return Notice("association class {name}", name=names[item.association_class])


def _role(role: str) -> str:
    return role and f"({role})"


def _words(*words: Text | None) -> str:
    return " ".join(str(word) for word in words if word)

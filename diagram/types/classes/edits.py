"""Typed edits of class diagrams."""

import re
from typing import Any, Literal

from pydantic import Field

from diagram.core import edits
from diagram.core.base import Item, Note
from diagram.core.derived_edits import adding, changing
from diagram.core.editor import EditError, Editor, name_key
from diagram.core.edits import Edit, Proposal
from diagram.types.classes.model import (
    Attribute,
    ClassDiagram,
    ClassKind,
    Constraint,
    Method,
    NaryAssociation,
    NaryEnd,
    Package,
    Parameter,
    Relation,
    RelationKind,
    UmlClass,
)
from diagram.types.classes.new_members import NewAttribute, NewMethod, NewParameter
from diagram.types.classes.notation import (
    PRESETS,
    is_multiplicity,
    method_fields,
    split_constraint,
)

ClassEditor = Editor[ClassDiagram]
STRUCTURAL = ("association", "aggregation", "composition")


def _multiplicity(text: str) -> str | None:
    if text and not is_multiplicity(text):
        raise EditError(f"{text!r} is no multiplicity; write 1, 0..1, 0..*, 1..* or the like")
    return text or None


AddPackage = adding(Package)


class AddClass(Edit):
    op: Literal["add_class"] = "add_class"
    name: str
    kind: ClassKind = "class"
    stereotype: str = ""
    package: str = ""
    attributes: list[NewAttribute] = []
    methods: list[NewMethod] = []
    literals: list[str] = Field([], description="The values of an enum.")
    constraint: str = Field("", description="A stated rule that each of its objects obeys.")

    def apply(self, editor: ClassEditor) -> None:
        new = UmlClass(
            **self.model_dump(exclude={"op", "attributes", "methods"}),
            attributes=[attribute.built() for attribute in self.attributes],
            methods=[method.built() for method in self.methods],
        )
        editor.add(new, editor.diagram.classes)


class AddMembers(Edit):
    """Add attributes, methods or enum literals to an existing class."""

    op: Literal["add_members"] = "add_members"
    owner: str
    attributes: list[NewAttribute] = []
    methods: list[NewMethod] = []
    literals: list[str] = []

    def apply(self, editor: ClassEditor) -> None:
        owner = editor.find(self.owner, UmlClass)
        if self.literals and owner.kind != "enum":
            raise EditError(f"{owner.name} is not an enum, so it cannot have literals")
        for attribute in self.attributes:
            _check_free(owner, owner.attributes, attribute.built().name)
        methods = [method.built() for method in self.methods]
        owner.attributes += [attribute.built() for attribute in self.attributes]
        owner.methods += [method for method in methods if method not in owner.methods]
        owner.literals += [literal for literal in self.literals if literal not in owner.literals]


def member_name(member: Attribute | Method | str) -> str:
    return member if isinstance(member, str) else member.name


def _check_free(owner: UmlClass, members: list[Any], name: str) -> None:
    if name in map(member_name, members):
        raise EditError(f"{owner.name} already has {name!r}")


class MemberEdit(Edit):
    owner: str
    member: str = Field(description="Its name. For an overloaded method: name(first, second).")

    def located(self, editor: ClassEditor) -> tuple[UmlClass, list[Any], int]:
        owner = editor.find(self.owner, UmlClass)
        name, is_call, parameters = self.member.partition("(")
        homes: list[list[Any]] = [owner.attributes, owner.literals, owner.methods]
        places = [(home, index) for home in homes for index in range(len(home))]
        found = [(h, i) for h, i in places if member_name(h[i]) == self.member] or [
            (home, index)
            for home, index in places
            if name_key(member_name(home[index])) == name_key(name)
            and (not is_call or home is owner.methods)
        ]
        if not found:
            members = ", ".join(member_name(home[index]) for home, index in places) or "none"
            raise EditError(f"{owner.name} has no member {self.member!r}; it has {members}")
        if len(found) > 1 and found[0][0] is owner.methods:
            wanted = re.findall(r"(?:^|,)\s*(\w+)", parameters)
            found = [(h, i) for h, i in found if [p.name for p in h[i].parameters] == wanted]
            if not found:
                raise EditError(f"{name!r} is overloaded; add its parameters' names in brackets")
        return owner, *found[0]


class RemoveMember(MemberEdit):
    op: Literal["remove_member"] = "remove_member"

    def apply(self, editor: ClassEditor) -> None:
        _, home, index = self.located(editor)
        del home[index]


class ChangeMember(MemberEdit):
    """Rename or change an attribute, method or literal. A new `owner` moves it to that class."""

    op: Literal["change_member"] = "change_member"
    field: Literal[
        "name", "type", "return_type", "visibility", "static", "abstract", "default", "owner",
        "multiplicity", "derived", "constraint", "assumed",
    ]  # fmt: skip
    value: str = Field("", description="Empty clears it. A flag is true or false.")

    def apply(self, editor: ClassEditor) -> None:
        owner, home, index = self.located(editor)
        member = home[index]
        if self.field == "owner":
            heir = editor.find(self.value, UmlClass)
            field = next(name for name, value in owner if value is home)
            if not isinstance(member, Method):
                _check_free(heir, getattr(heir, field), member_name(member))
            getattr(heir, field).append(home.pop(index))
            return
        if self.field == "name" and not isinstance(member, Method):
            _check_free(owner, home[:index] + home[index + 1 :], self.value)
        if isinstance(member, str):
            if self.field != "name" or not self.value:
                raise EditError("a literal has only a name, which cannot be empty")
            home[index] = self.value
        elif self.field == "name" and isinstance(member, Method):
            for field, value in method_fields(self.value).items():
                if value or field == "name":
                    editor.set(member, field, value)
        else:
            if self.field == "multiplicity":
                _multiplicity(self.value)
            unspecified = self.field == "visibility" and self.value == "unspecified"
            editor.set(member, self.field, "" if unspecified else self.value)


class SetParameters(MemberEdit):
    """Replace the parameters of a method."""

    op: Literal["set_parameters"] = "set_parameters"
    parameters: list[NewParameter]

    def apply(self, editor: ClassEditor) -> None:
        _, home, index = self.located(editor)
        if not isinstance(home[index], Method):
            raise EditError(f"{self.member!r} is not a method")
        home[index].parameters = [Parameter(**p.model_dump()) for p in self.parameters]


_XOR = "xor"


class AddRelation(Edit):
    """`source` is the child of an inheritance or realization, and the whole of a part.

    A role or a label may end in a constraint, or be only that: `{ordered}`, `{disjoint}`.
    """

    op: Literal["add_relation"] = "add_relation"
    source: str
    target: str
    kind: RelationKind = "association"
    label: str = Field("", description="A verb that reads from source to target.")
    source_multiplicity: str = Field("", description="How many sources one target has.")
    target_multiplicity: str = Field("", description="How many targets one source has.")
    source_role: str = ""
    target_role: str = ""
    qualifier: str = Field("", description="The key by which a source finds its target, if stated.")
    navigable: Literal["none", "source", "target", "both"] = "none"
    association_class: str = ""

    def apply(self, editor: ClassEditor) -> None:
        relation = Relation(
            **self.model_dump(exclude={"op", "qualifier"}), source_qualifier=self.qualifier
        )
        relation.source_role, relation.source_constraint = split_constraint(self.source_role)
        relation.target_role, relation.target_constraint = split_constraint(self.target_role)
        relation.label, relation.constraint = split_constraint(self.label)
        relation.source_multiplicity = _multiplicity(self.source_multiplicity)
        relation.target_multiplicity = _multiplicity(self.target_multiplicity)
        editor.connect(relation, editor.diagram.relations)
        if relation.constraint == _XOR and relation in editor.diagram.relations:
            _join_alternatives(editor, relation)


def _join_alternatives(editor: ClassEditor, new: Relation) -> None:
    """UML writes {xor} on a line between the associations, which have a class in common."""
    diagram, ends = editor.diagram, {new.source, new.target}
    near = {r.id: r for r in diagram.relations if r is not new and ends & {r.source, r.target}}
    rules = (c for c in diagram.constraints if c.text == _XOR and near.keys() >= set(c.targets))
    if other := next((r for r in near.values() if r.constraint == _XOR), None):
        editor.add(Constraint(text=_XOR, targets=[other.id, new.id]), diagram.constraints)
        other.constraint = new.constraint = ""
    elif rule := next(
        (c for c in rules if all(near[t].label == new.label for t in c.targets)), None
    ):
        rule.targets.append(new.id)
        new.constraint = ""


class NewEnd(Proposal):
    target: str
    multiplicity: str = ""
    role: str = ""

    def built(self, editor: ClassEditor) -> NaryEnd:
        target = editor.find(self.target, UmlClass).id
        return NaryEnd(target=target, multiplicity=_multiplicity(self.multiplicity), role=self.role)


class AddNary(Edit):
    """One association among three or more classes."""

    op: Literal["add_nary"] = "add_nary"
    name: str = ""
    ends: list[NewEnd]
    association_class: str = ""

    def apply(self, editor: ClassEditor) -> None:
        ends = [end.built(editor) for end in self.ends]
        new = NaryAssociation(name=self.name, ends=ends, association_class=self.association_class)
        editor.add(new, editor.diagram.nary_associations)


class SetEnds(Edit):
    """Replace the ends of an n-ary association."""

    op: Literal["set_ends"] = "set_ends"
    target: str
    ends: list[NewEnd]

    def apply(self, editor: ClassEditor) -> None:
        association = editor.find(self.target, NaryAssociation)
        editor.set(association, "ends", [end.built(editor) for end in self.ends])


class Rename(edits.Rename):
    __doc__ = edits.Rename.__doc__

    def apply(self, editor: ClassEditor) -> None:
        item = editor.find(self.target, Item)
        old_name = getattr(item, "name", "")
        super().apply(editor)
        if isinstance(item, UmlClass):
            mention = re.compile(rf"(?<!\w){re.escape(old_name)}(?!\w)")
            for part in editor.diagram.parts():
                if isinstance(part, Attribute | Parameter):
                    part.type = mention.sub(lambda _: self.name, part.type)
                elif isinstance(part, Method):
                    part.return_type = mention.sub(lambda _: self.name, part.return_type)


class _Change(edits.Change):
    def apply(self, editor: ClassEditor) -> None:
        if self.field.endswith("multiplicity"):
            _multiplicity(self.value)
        super().apply(editor)
        item = editor.find(self.target, Item)
        if self.field == "kind" and isinstance(item, Relation) and item.kind not in STRUCTURAL:
            item.source_multiplicity = item.target_multiplicity = None


class Show(Edit):
    """Show or hide one kind of detail in all classes. Nothing is lost."""

    op: Literal["show"] = "show"
    detail: Literal[
        "methods",
        "visibility",
        "attribute_types",
        "return_types",
        "parameter_details",
        "abstract_markers",
    ]
    on: bool

    def apply(self, editor: ClassEditor) -> None:
        setattr(editor.diagram.style.view, self.detail, self.on)


class UsePreset(Edit):
    """Switch to a view. `business` hides visibility, types and parameters."""

    op: Literal["preset"] = "preset"
    name: Literal["all", "business", "technical"]

    def apply(self, editor: ClassEditor) -> None:
        editor.diagram.style.view = PRESETS[self.name].model_copy()


EDITS: tuple[type[Edit], ...] = (
    AddClass,
    AddPackage,
    AddMembers,
    AddRelation,
    AddNary,
    adding(Constraint),
    edits.AddNote,
    edits.Remove,
    RemoveMember,
    Rename,
    changing(
        "Change one field of a class, package, relation, constraint or note. `reading` is where "
        "the label's triangle points: forward (to the target), backward or none. A qualifier "
        "stands at the class that looks up. Inheritances with one `generalisation_set` share its "
        "`constraint`. Write constraints without braces.",
        UmlClass,
        Package,
        Relation,
        Note,
        base=_Change,
    ),
    ChangeMember,
    SetParameters,
    SetEnds,
    Show,
    UsePreset,
    edits.PutBeside,
    edits.Arrange,
    *edits.COMMON_EDITS,
)

"""Typed edits of entity-relationship diagrams."""

from typing import Literal

from pydantic import Field

from diagram.core import edits
from diagram.core.editor import EditError, Editor, name_key
from diagram.core.edits import Edit
from diagram.types.classes.edits import NewMember
from diagram.types.er.model import Cardinality, Column, Entity, ErDiagram, Relationship

ErEditor = Editor[ErDiagram]


class NewColumn(NewMember):
    type: str = ""
    primary_key: bool = False
    foreign_key: bool = False
    unique: bool = False

    def built(self) -> Column:
        return Column(**self.model_dump())


class AddEntity(Edit):
    op: Literal["add_entity"] = "add_entity"
    name: str
    attributes: list[NewColumn] = []

    def apply(self, editor: ErEditor) -> None:
        entity = Entity(name=self.name, attributes=[new.built() for new in self.attributes])
        editor.add(entity, editor.diagram.entities)


class AddMembers(Edit):
    """Add attributes to an existing entity."""

    op: Literal["add_members"] = "add_members"
    owner: str
    attributes: list[NewColumn]

    def apply(self, editor: ErEditor) -> None:
        owner = editor.find(self.owner, Entity)
        for new in self.attributes:
            _check_free(owner, new.name)
        owner.attributes += [new.built() for new in self.attributes]


def _check_free(owner: Entity, name: str) -> None:
    if any(column.name == name for column in owner.attributes):
        raise EditError(f"{owner.name} already has {name!r}")


class MemberEdit(Edit):
    owner: str
    member: str = Field(description="The attribute's name.")

    def located(self, editor: ErEditor) -> tuple[Entity, Column]:
        owner = editor.find(self.owner, Entity)
        alike = [c for c in owner.attributes if name_key(c.name) == name_key(self.member)]
        if not alike:
            names = ", ".join(column.name for column in owner.attributes) or "none"
            raise EditError(f"{owner.name} has no attribute {self.member!r}; it has {names}")
        return owner, next((column for column in alike if column.name == self.member), alike[0])


class RemoveMember(MemberEdit):
    op: Literal["remove_member"] = "remove_member"

    def apply(self, editor: ErEditor) -> None:
        owner, column = self.located(editor)
        owner.attributes.remove(column)


class ChangeMember(MemberEdit):
    """Rename or change an attribute."""

    op: Literal["change_member"] = "change_member"
    field: Literal["name", "type", "primary_key", "foreign_key", "unique"]
    value: str = Field("", description="Empty clears it. A flag is true or false.")

    def apply(self, editor: ErEditor) -> None:
        owner, column = self.located(editor)
        if self.field == "name" and self.value != column.name:
            _check_free(owner, self.value)
        editor.set(column, self.field, self.value)


class AddRelationship(Edit):
    op: Literal["add_relationship"] = "add_relationship"
    source: str
    target: str
    label: str = Field("", description="A verb that reads from source to target.")
    source_multiplicity: Cardinality = Field("1", description="How many sources one target has.")
    target_multiplicity: Cardinality = Field("0..*", description="How many targets one source has.")

    def apply(self, editor: ErEditor) -> None:
        relationship = Relationship(**self.model_dump(exclude={"op"}))
        editor.connect(relationship, editor.diagram.relationships)


class Change(edits.Change):
    """Change one field of a relationship. A multiplicity is 1, 0..1, 0..* or 1..*."""

    field: Literal["source", "target", "source_multiplicity", "target_multiplicity", "label"]


EDITS: tuple[type[Edit], ...] = (
    AddEntity,
    AddMembers,
    AddRelationship,
    edits.Remove,
    RemoveMember,
    edits.Rename,
    ChangeMember,
    Change,
    edits.Reverse,
    edits.Turn,
    edits.Paint,
    *edits.PLAN_EDITS,
)

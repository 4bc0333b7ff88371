"""Entity-relationship diagrams."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from diagram.core import edits, faults
from diagram.core.base import BaseDiagram, Element, Item, Link
from diagram.core.derived_edits import adding, changing
from diagram.core.editor import EditError, Editor, name_key
from diagram.core.edits import Edit
from diagram.core.faults import Fault
from diagram.core.naming import Names, detailed, labelled
from diagram.core.notice import Notice
from diagram.core.spec import DIAGRAM, DraftedSpec, Listing, Triggers
from diagram.types.classes.model import Named
from diagram.types.classes.new_members import NewMember

Cardinality = Literal["1", "0..1", "0..*", "1..*"]


class Column(Named):
    type: str = ""
    primary_key: bool = False
    foreign_key: bool = False
    unique: bool = False
    not_null: bool = False
    comment: str = ""


class Entity(Element):
    attributes: list[Column] = []


class Relationship(Link):
    joins = (Entity,)
    source_multiplicity: Cardinality = Field("1", description="How many sources one target has.")
    target_multiplicity: Cardinality = Field("0..*", description="How many targets one source has.")
    label: str = Field("", description="A verb that reads from source to target.")
    dashed: bool = Field(False, description="For one that is said not to be identifying.")


class ErDiagram(BaseDiagram):
    type: Literal["er"] = "er"
    entities: list[Entity] = []
    relationships: list[Relationship] = []


ErEditor = Editor[ErDiagram]


class NewColumn(NewMember):
    type: str = ""
    primary_key: bool = False
    foreign_key: bool = False
    unique: bool = False
    not_null: bool = False
    comment: str = ""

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
    field: Literal["name", "type", "primary_key", "foreign_key", "unique", "not_null", "comment"]
    value: str = Field("", description="Empty clears it. A flag is true or false.")

    def apply(self, editor: ErEditor) -> None:
        owner, column = self.located(editor)
        if self.field == "name" and self.value != column.name:
            _check_free(owner, self.value)
        editor.set(column, self.field, self.value)


# A model writes the verb before the multiplicities that depend on it.
AddRelationship = adding(
    Relationship, ("source", "target", "label", "source_multiplicity", "target_multiplicity")
)


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, Entity):
        return detailed(item.name, *(" ".join([c.name, *keys_of(c)]) for c in item.attributes))
    assert isinstance(item, Relationship)
    ends = f"{item.source_multiplicity} — {item.target_multiplicity}"
    return labelled(f"{names[item.source]} {ends} {names[item.target]}", item.label)


def keys_of(column: Column) -> list[str]:
    flags = {"PK": column.primary_key, "FK": column.foreign_key, "UK": column.unique}
    return [key for key, is_set in flags.items() if is_set]


def column_text(column: Column) -> str:
    typed = f"{column.name}: {column.type}" if column.type else column.name
    return " ".join([typed, *keys_of(column), *["NOT NULL"] * column.not_null])


def _unique(editor: ErEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    yield from faults.repeated_names(diagram.entities)
    yield from faults.repeated_links(editor, diagram.relationships, names, describe)
    for entity in diagram.entities:
        for name, count in Counter(column.name for column in entity.attributes).items():
            if count > 1:
                yield Fault(Notice("“{what}” is there twice.", what=f"{entity.name}.{name}"))


def _keys(editor: ErEditor, names: Names) -> Iterator[Fault]:
    entities = editor.diagram.entities
    keyless = [e for e in entities if not any(column.primary_key for column in e.attributes)]
    # A conceptual model has no keys at all, which is no fault.
    if len(keyless) < len(entities):
        for entity in keyless:
            if entity.attributes:
                yield Fault(Notice("{name} has no primary key.", name=entity.name))


def _all_are_related(editor: ErEditor, names: Names) -> Iterator[Fault]:
    edges = [(link.source, link.target) for link in editor.diagram.relationships]
    return faults.unconnected(editor.diagram.entities, edges)


SPEC = DraftedSpec(
    model=ErDiagram,
    title=Notice("ER diagram"),
    in_a_sentence=Notice("an ER diagram"),
    lines=Notice("relationships"),
    shows=Notice("the entities and keys of a database"),
    button=Notice("As ER diagram"),
    kin=("class", "architecture", "mindmap", "usecase"),
    triggers=Triggers(
        # "Er" opens a German sentence.
        command="(?-i:er|ER)|erd",
        names=rf"(?:er|entity[ -]relationship){DIAGRAM}|erd",
        subjects=r"(?:database|db) (?:schema|design|tables)|datenbank(?:schema|modell|entwurf)",
        hints=(
            r"(?:primary|foreign) keys?|(?:primär|fremd)schlüssel|tables?|tabellen?"
            r"|columns?|spalten?"
            r"|entit(?:y|ies)|entität(?:en)?|varchar|schema|(?:one|many)-to-many|[1nm]:[nm]"
        ),
    ),
    describe=describe,
    groups_by_colour=True,
    edits=(
        AddEntity,
        AddMembers,
        AddRelationship,
        edits.Remove,
        RemoveMember,
        edits.Rename,
        ChangeMember,
        changing(
            "Change one field of a relationship. A multiplicity is 1, 0..1, 0..* or 1..*.",
            Relationship,
        ),
        edits.AddNote,
        edits.PutBeside,
        edits.Arrange,
        *edits.COMMON_EDITS,
        edits.Confirm,
    ),
    rules=(_unique, _keys, _all_are_related),
    elements=(Listing("entities", AddEntity),),
    relations=(Listing("relationships", AddRelationship),),
)

"""Typed edits of use case diagrams."""

from typing import Literal

from pydantic import Field

from diagram.core import edits
from diagram.core.editor import Editor
from diagram.core.edits import Edit
from diagram.types.usecase.model import (
    Actor,
    Relation,
    RelationKind,
    System,
    UseCase,
    UseCaseDiagram,
)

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


class AddActor(Edit):
    op: Literal["add_actor"] = "add_actor"
    name: str
    primary: bool = Field(True, description="False for one that only serves the system.")
    stereotype: str = ""

    def apply(self, editor: UseCaseEditor) -> None:
        editor.add(Actor(**self.model_dump(exclude={"op"})), editor.diagram.actors)


class AddUseCase(Edit):
    op: Literal["add_use_case"] = "add_use_case"
    name: str
    system: str = Field("", description="Needed only where there are several systems.")

    def apply(self, editor: UseCaseEditor) -> None:
        systems = editor.diagram.systems
        system = self.system or (systems[0].id if len(systems) == 1 else None)
        editor.add(UseCase(name=self.name, system=system), editor.diagram.use_cases)


class AddRelation(Edit):
    """`source` takes part in, includes, extends or specialises `target`."""

    op: Literal["add_relation"] = "add_relation"
    source: str
    target: str
    kind: RelationKind = "association"
    label: str = Field("", description="The condition of an extend; otherwise mostly empty.")

    def apply(self, editor: UseCaseEditor) -> None:
        editor.connect(Relation(**self.model_dump(exclude={"op"})), editor.diagram.relations)


class Change(edits.Change):
    """Change one field of an actor, use case, system, relation or note."""

    field: Literal[
        "primary",
        "stereotype",
        "system",
        "parent",
        "kind",
        "source",
        "target",
        "label",
        "directed",
        "text",
        "targets",
    ]


EDITS: tuple[type[Edit], ...] = (
    AddActor,
    AddUseCase,
    AddSystem,
    AddRelation,
    edits.AddNote,
    edits.Remove,
    edits.Rename,
    Change,
    edits.PutBeside,
    edits.Arrange,
    *edits.COMMON_EDITS,
)

"""Typed edits of architecture diagrams."""

from typing import Literal

from pydantic import Field

from diagram.core import edits
from diagram.core.editor import Editor
from diagram.core.edits import Edit
from diagram.types.architecture.model import (
    ArchitectureDiagram,
    Connection,
    Group,
    Service,
    ServiceKind,
)

ArchitectureEditor = Editor[ArchitectureDiagram]


class AddGroup(Edit):
    """A boundary around services, such as a network, a cluster or a tier."""

    op: Literal["add_group"] = "add_group"
    name: str
    parent: str = Field("", description="The group around it, if any.")

    def apply(self, editor: ArchitectureEditor) -> None:
        editor.add(Group(name=self.name, parent=self.parent), editor.diagram.groups)


class AddService(Edit):
    op: Literal["add_service"] = "add_service"
    name: str
    kind: ServiceKind = "service"
    technology: str = Field("", description="The product or language, if it was named.")
    group: str = Field("", description="The innermost group around it, if any.")

    def apply(self, editor: ArchitectureEditor) -> None:
        editor.add(Service(**self.model_dump(exclude={"op"})), editor.diagram.services)


class AddConnection(Edit):
    """`source` calls or sends to `target`. Either may be a group."""

    op: Literal["add_connection"] = "add_connection"
    source: str
    target: str
    label: str = Field("", description="What passes, or the protocol, in a few words.")
    two_way: bool = False
    asynchronous: bool = False

    def apply(self, editor: ArchitectureEditor) -> None:
        editor.connect(Connection(**self.model_dump(exclude={"op"})), editor.diagram.connections)


class Change(edits.Change):
    """Change one field of a service, group, connection or note."""

    field: Literal[
        "kind",
        "technology",
        "group",
        "parent",
        "source",
        "target",
        "label",
        "two_way",
        "asynchronous",
        "text",
        "targets",
    ]


EDITS: tuple[type[Edit], ...] = (
    AddService,
    AddGroup,
    AddConnection,
    edits.AddNote,
    edits.Remove,
    edits.Rename,
    Change,
    edits.Reverse,
    edits.Turn,
    edits.Paint,
    *edits.PLAN_EDITS,
)

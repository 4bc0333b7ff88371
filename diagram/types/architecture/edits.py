"""Typed edits of architecture diagrams, in every notation."""

from typing import Literal

from diagram.core import edits
from diagram.core.base import Note
from diagram.core.derived_edits import adding, changing
from diagram.core.editor import Editor
from diagram.core.edits import Edit
from diagram.types.architecture.model import (
    C4Diagram,
    Connection,
    Group,
    GroupKind,
    Level,
    Service,
    Structure,
)

AddGroup, AddService, AddConnection = adding(Group), adding(Service), adding(Connection)


class OpenUp(Edit):
    """Turn a service into a group, so that others can be put into it. Its lines stay."""

    op: Literal["open_up"] = "open_up"
    target: str
    kind: GroupKind

    def apply(self, editor: Editor[Structure]) -> None:
        old = editor.find(self.target, Service)
        shared = {name: value for name, value in old if name in Group.model_fields}
        shared["external"] = old.external or old.kind == "external"
        group = Group.model_validate(shared | {"kind": self.kind, "parent": old.group})
        editor.replace(old, group, editor.diagram.groups)


class SetLevel(Edit):
    """Show only people and systems (`context`), their containers too, or all. Nothing is lost."""

    op: Literal["set_level"] = "set_level"
    level: Level

    def apply(self, editor: Editor[C4Diagram]) -> None:
        editor.diagram.level = self.level
        editor.diagram.layout.previous = []


EDITS: tuple[type[Edit], ...] = (
    AddService,
    AddGroup,
    AddConnection,
    OpenUp,
    edits.AddNote,
    edits.Remove,
    edits.Rename,
    changing(
        "Change one field of a service, group, connection or note.",
        Service,
        Group,
        Connection,
        Note,
    ),
    edits.PutBeside,
    edits.Arrange,
    *edits.COMMON_EDITS,
    edits.Confirm,
)

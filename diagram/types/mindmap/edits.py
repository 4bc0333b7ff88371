"""Typed edits of hierarchies."""

from typing import Any, Literal

from pydantic import Field

from diagram.core import edits
from diagram.core.base import Item
from diagram.core.editor import EditError, Editor, name_key
from diagram.core.edits import Edit
from diagram.core.graphs import reachable
from diagram.types.mindmap.model import Form, MindmapDiagram, Topic

MindmapEditor = Editor[MindmapDiagram]


class AddTopic(Edit):
    """A topic, or in an organisation chart a person or a unit."""

    op: Literal["add_topic"] = "add_topic"
    name: str
    parent: str = Field("", description="The topic or the manager above it. Empty at the top.")
    role: str = Field("", description="A person's job title. Otherwise empty.")

    def apply(self, editor: MindmapEditor) -> None:
        topics = editor.diagram.topics
        parent = editor.find(self.parent, Topic).id if self.parent else None
        siblings = {name_key(topic.name) for topic in topics if topic.parent == parent}
        topic = Topic(name=self.name, role=self.role, parent=parent)
        editor.add(topic, topics, unique=parent is None or name_key(self.name) in siblings)


class PutUnder(Edit):
    """Move an existing topic or person, with all below it, under another."""

    op: Literal["put_under"] = "put_under"
    target: str
    parent: str = Field(description="Empty moves it to the top.")

    def apply(self, editor: MindmapEditor) -> None:
        editor.set(editor.find(self.target, Topic), "parent", self.parent)


class Remove(edits.Remove):
    """Remove one topic or person. Those below it move up."""


class RemoveBranch(Edit):
    """Remove a topic and all below it."""

    op: Literal["remove_branch"] = "remove_branch"
    frees_name = True
    target: str

    def apply(self, editor: MindmapEditor) -> None:
        topics = editor.diagram.topics
        top = editor.find_to_remove(self.target, Topic)
        branch = reachable([top.id], [(t.parent, t.id) for t in topics if t.parent])
        for topic in [topic for topic in topics if topic.id in branch]:
            editor.remove(topic)


class Change(edits.Change):
    """Change a person's job title."""

    field: Literal["role"]


class SetForm(Edit):
    """Draw it as branches around a centre, as a tree of boxes, or as an organisation chart."""

    op: Literal["set_form"] = "set_form"
    form: Form

    def apply(self, editor: MindmapEditor) -> None:
        editor.diagram.form = self.form


class PutBeside(edits.PutBeside):
    """Put a topic before (left, above) or after (right, below) another with the same parent."""

    def place(self, editor: Editor[Any], moved: Item, anchor: Item) -> None:
        both = isinstance(moved, Topic) and isinstance(anchor, Topic)
        if not both or getattr(moved, "parent", None) != getattr(anchor, "parent", None):
            raise EditError("only topics with the same parent have an order; use put_under")
        self.put_in_order(editor.diagram.topics, moved, anchor)


EDITS: tuple[type[Edit], ...] = (
    AddTopic,
    PutUnder,
    Remove,
    RemoveBranch,
    edits.Rename,
    Change,
    SetForm,
    PutBeside,
    edits.Turn,
    edits.Paint,
    *edits.PLAN_EDITS,
)

"""Hierarchies: mind maps, trees and organisation charts."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import Field

from diagram.core import edits, faults
from diagram.core.base import BaseDiagram, Element, Item, OptionalRef
from diagram.core.editor import EditError, Editor, name_key
from diagram.core.edits import Edit
from diagram.core.faults import Fault
from diagram.core.graphs import reachable
from diagram.core.naming import Names, arrow, detailed, listed, names_in
from diagram.core.notice import Notice
from diagram.core.spec import DraftedSpec, Listing, Triggers

# Branches around a centre, boxes from the top down, or people under their managers.
Form = Literal["mindmap", "tree", "organisation"]
# With more boxes in a row, their text is too small in a chat.
_MOST_SIDE_BY_SIDE = 8


class Topic(Element):
    """A topic, a person or a unit. Topics under different parents may share a name."""

    # A second line, such as a person's job title.
    role: str = ""
    parent: OptionalRef = None


class MindmapDiagram(BaseDiagram):
    type: Literal["mindmap"] = "mindmap"
    form: Form = "mindmap"
    topics: list[Topic] = []

    @property
    def runs_right(self) -> bool:
        """Whether a tree of it grows from left to right."""
        if self.layout.direction != "auto":
            return self.layout.direction == "right"
        leaves = {topic.id for topic in self.topics} - {topic.parent for topic in self.topics}
        return self.form == "mindmap" or len(leaves) > _MOST_SIDE_BY_SIDE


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


_FORMS = {
    "mindmap": Notice("Drawn as a mind map"),
    "tree": Notice("Drawn as a tree"),
    "organisation": Notice("Drawn as an organisation chart"),
}


def describe(item: Item, names: Names) -> Notice:
    assert isinstance(item, Topic)
    under = Notice("under {name}", name=names[item.parent]) if item.parent else ""
    return detailed(item.name, item.role, under)


def _form(diagram: MindmapDiagram) -> list[Notice]:
    return [_FORMS[diagram.form]]


def _branches(diagram: MindmapDiagram) -> list[Notice]:
    names, below = names_in(diagram), defaultdict(list)
    for topic in diagram.topics:
        if topic.parent:
            below[topic.parent].append(topic.name)
    return [arrow(names[parent], listed(children)) for parent, children in below.items()]


def _unique(editor: MindmapEditor, names: Names) -> Iterator[Fault]:
    topics = editor.diagram.topics
    for parent in dict.fromkeys(topic.parent for topic in topics):
        yield from faults.repeated_names(topic for topic in topics if topic.parent == parent)


def _all_have_a_place(editor: MindmapEditor, names: Names) -> Iterator[Fault]:
    topics = editor.diagram.topics
    # A mind map gathers its loose topics around the title.
    if editor.diagram.form != "mindmap":
        yield from faults.unconnected(topics, [(t.parent, t.id) for t in topics if t.parent])


SPEC = DraftedSpec(
    model=MindmapDiagram,
    title=Notice("Mind map or organisation chart"),
    in_a_sentence=Notice("a mind map or an organisation chart"),
    lines=Notice("hierarchy"),
    shows=Notice("topics, a hierarchy or an organisation chart"),
    button=Notice("As mind map"),
    kin=("class", "architecture", "flowchart", "gantt"),
    triggers=Triggers(
        command="mind[ -]?map",
        names=(
            r"mind[ -]?map|org(?:ani[sz]ation(?:al|s)?)?[ -]?(?:chart|diagram\w*)"
            r"|organigramm?e?|(?:tree|baum)[ -]?diagramm?"
        ),
        subjects=r"hierarch(?:y|ie)|org(?:ani[sz]ation)? structure|reporting lines",
        hints=(
            r"reports? to|berichte[nt] an|unterst(?:eht|ehen|ellt)|ceo|c[tfo]o|head of|vorstand"
            r"|geschäftsführ\w+|leitet|team leads?|brainstorm\w*|ideas|ideen"
            r"|(?:sub)?topics|\w*themen"
            r"|aspects|aspekte|branches|hierarch(?:y|ie)"
        ),
    ),
    describe=describe,
    describe_settings=_form,
    describe_relations=_branches,
    edits=(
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
        edits.SetTitle,
        edits.BlackAndWhite,
        edits.UseLook,
        edits.Confirm,
    ),
    rules=(_unique, _all_have_a_place),
    elements=(Listing("topics", AddTopic),),
    # Its second step moves topics, and has an answer of its own in `pipeline/drafting/`.
    relations=(),
)

"""The rules of hierarchies. A topic below itself is refused where it is read or edited."""

from collections.abc import Iterator

from diagram import faults
from diagram.faults import Fault, Rule
from diagram.mindmap.edits import MindmapEditor
from diagram.naming import Names


def _unique(editor: MindmapEditor, names: Names) -> Iterator[Fault]:
    topics = editor.diagram.topics
    for parent in dict.fromkeys(topic.parent for topic in topics):
        yield from faults.repeated_names(topic for topic in topics if topic.parent == parent)


def _all_have_a_place(editor: MindmapEditor, names: Names) -> Iterator[Fault]:
    topics = editor.diagram.topics
    # A mind map gathers its loose topics around the title.
    if editor.diagram.form != "mindmap":
        yield from faults.unconnected(topics, [(t.parent, t.id) for t in topics if t.parent])


RULES: tuple[Rule, ...] = (_unique, _all_have_a_place)

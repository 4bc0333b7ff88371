"""The rules of hierarchies. A topic below itself is refused where it is read or edited."""

from collections.abc import Iterator

from diagram.core import faults
from diagram.core.faults import Fault, Rule
from diagram.core.naming import Names
from diagram.types.mindmap.edits import MindmapEditor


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

"""The rules of entity-relationship diagrams."""

from collections import Counter
from collections.abc import Iterator

from diagram.core import faults
from diagram.core.faults import Fault, Rule
from diagram.core.naming import Names
from diagram.core.notice import Notice
from diagram.types.er.edits import ErEditor
from diagram.types.er.lines import describe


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


RULES: tuple[Rule, ...] = (_unique, _keys, _all_are_related)

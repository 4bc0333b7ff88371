"""A part of a diagram, to look at. The diagram itself loses nothing."""

from collections.abc import Collection

from diagram.core.base import Layout, Link
from diagram.core.editor import Editor
from diagram.core.linking import references
from diagram.summary import element_names
from diagram.types import Diagram


def excerpt(diagram: Diagram, ids: Collection[str], title: str) -> Diagram:
    """These elements with the lines between them, what holds them, and their routing nodes."""
    elements, names = diagram.elements(), element_names(diagram)
    routing = {element.id for element in elements if element.name not in names}
    kept = {*ids} | (routing & neighbours(diagram, ids))
    while (
        holders := {
            holder
            for element in elements
            for holder in (references(element) if element.id in kept else ())
        }
        - kept
    ):
        kept |= holders
    editor = Editor(diagram)
    for element in editor.diagram.elements():
        if kept.isdisjoint(getattr(part, "id", "") for part in element.parts()):
            editor.remove(element)
    # Without its positions, also those of an imported drawing, the part closes up.
    fresh = {"title": title, "layout": Layout(direction=diagram.layout.direction), "opaque": {}}
    return editor.diagram.model_copy(update=fresh)


def neighbours(diagram: Diagram, ids: Collection[str]) -> set[str]:
    """What is joined to one of these, or lies directly in it."""
    return {
        id_
        for item in diagram.items()
        if any(id_ in ids for id_ in references(item))
        for id_ in (references(item) if isinstance(item, Link) else (item.id,))
    }

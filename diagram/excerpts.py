"""A part of a diagram, to look at. The diagram itself loses nothing."""

from collections.abc import Collection

from diagram.core.base import Layout, Link
from diagram.core.editor import Editor
from diagram.core.linking import references
from diagram.summary import element_names
from diagram.types import Diagram
from diagram.types.classes.model import NaryAssociation
from diagram.types.gantt.model import GanttDiagram
from diagram.types.gantt.schedule import first_day, schedule
from diagram.types.sequence.model import Message


def excerpt(diagram: Diagram, ids: Collection[str], title: str) -> Diagram:
    """These elements with the lines between them, what holds them, and the nodes on their way."""
    elements, kept = diagram.elements(), {*ids} | _routing_between(diagram, ids)
    while holders := {ref for e in elements if e.id in kept for ref in references(e)} - kept:
        kept |= holders
    for joint in (element for element in elements if isinstance(element, NaryAssociation)):
        if {ref for part in joint.parts() for ref in references(part)} <= kept:
            kept.add(joint.id)
    editor, routing = Editor(diagram), _routing(diagram)
    if isinstance(editor.diagram, GanttDiagram) and first_day(editor.diagram):
        # Without what it waits for, a task would start earlier.
        spans = schedule(editor.diagram)
        for task in editor.diagram.tasks:
            task.start = spans[task.id].start.date()
    for element in editor.diagram.elements():
        if kept.isdisjoint(getattr(part, "id", "") for part in element.parts()):
            editor.remove(element)
    joined = {end for edge in _edges(editor.diagram) for end in edge}
    for element in editor.diagram.elements():
        if element.id in routing - joined:
            editor.remove(element)
    # Without its positions, also those of an imported drawing, the part closes up.
    fresh = {"title": title, "layout": Layout(direction=diagram.layout.direction), "opaque": {}}
    fresh |= {"assumptions": [], "requirements": []}
    return editor.diagram.model_copy(update=fresh)


def neighbours(diagram: Diagram, ids: Collection[str]) -> set[str]:
    """The elements that are joined to one of these, through any routing nodes, or lie in it."""
    edges, routing = _edges(diagram), _routing(diagram)
    joined = _reached(ids, edges, routing) | _reached(ids, [(b, a) for a, b in edges], routing)
    inside = {e.id for e in diagram.elements() if any(ref in ids for ref in references(e))}
    return (joined | inside) - routing


def _routing_between(diagram: Diagram, ids: Collection[str]) -> set[str]:
    """Those that have a way in and a way out. A start or an end needs only its one."""
    edges, routing = _edges(diagram), _routing(diagram)
    starts, ends = routing - {b for _, b in edges}, routing - {a for a, _ in edges}
    after = _reached(ids, edges, routing)
    before = _reached(ids, [(b, a) for a, b in edges], routing)
    return routing & (after | starts | _reached(starts, edges, routing)) & (before | (after & ends))


def _reached(ids: Collection[str], edges: list[tuple[str, str]], through: set[str]) -> set[str]:
    found: set[str] = set()
    while new := {b for a, b in edges if a in ids or (a in found and a in through)} - found:
        found |= new
    return found


def _routing(diagram: Diagram) -> set[str]:
    names = set(element_names(diagram))
    return {e.id for e in diagram.elements() if e.name not in names and hasattr(e, "kind")}


def _edges(diagram: Diagram) -> list[tuple[str, str]]:
    lines = (item for item in diagram.items() if isinstance(item, Link | Message))
    return [(line.source, line.target) for line in lines if line.source and line.target]

"""What a plan's picture says beyond the plan: suggestions, differences, and colours by kind."""

from collections.abc import Mapping
from typing import TypeVar

from diagram.core.base import BaseDiagram, Colour, Element, Fill, Mark
from diagram.types.gantt.model import Dependency
from diagram.types.mindmap import MindmapDiagram

D = TypeVar("D", bound=BaseDiagram)

_SUGGESTED = "*"
_SIGNS: dict[Mark, str] = {"added": "+", "removed": "−", "changed": "Δ"}
_MARK_COLOURS: dict[Mark, Colour] = {"added": "green", "removed": "red", "changed": "orange"}
_KIND_COLOURS: dict[str, Colour] = {
    "initial": "green",
    "final": "grey",
    "flow_final": "grey",
    "decision": "yellow",
    "database": "teal",
    "storage": "teal",
    "queue": "orange",
    "gateway": "purple",
    "client": "green",
    "external": "grey",
}


def with_suggestions_marked(diagram: D) -> D:
    marked = diagram.model_copy(deep=True)
    if suggested := [element for element in marked.elements() if element.suggested]:
        for element in (element for element in suggested if element.name):
            element.name += f" {_SUGGESTED}"
        _explain(marked, f"{_SUGGESTED} = {diagram.suggestion_legend}")
    return marked


def with_kinds_coloured(diagram: D) -> D:
    kinds = {element.id: getattr(element, "kind", "") for element in diagram.elements()}
    usual = {id_: _KIND_COLOURS[kind] for id_, kind in kinds.items() if kind in _KIND_COLOURS}
    return _filled(diagram, usual | {fill.element: fill.colour for fill in diagram.style.fills})


def with_differences(diagram: D, marks: Mapping[str, Mark], legend: Mapping[Mark, str]) -> D:
    """For Mermaid, which knows no marks: a sign before each name or label, and a colour."""
    if not marks:
        return diagram
    marked, marks = diagram.model_copy(deep=True), dict(marks)
    for item in marked.items():
        # A dependency is not drawn, so its task shows the change.
        if isinstance(item, Dependency) and item.id in marks:
            del marks[item.id]
            marks.setdefault(item.target, "changed")
    for item in (item for item in marked.items() if item.id in marks):
        field = next(name for name in ("name", "label", "text") if hasattr(item, name))
        setattr(item, field, f"{_SIGNS[marks[item.id]]} {getattr(item, field)}".strip())
    used = [mark for mark in _SIGNS if mark in marks.values()]
    _explain(marked, ", ".join(f"{_SIGNS[mark]} = {legend.get(mark, mark)}" for mark in used))
    elements = [item.id for item in marked.items() if isinstance(item, Element)]
    return _filled(marked, {id_: _MARK_COLOURS[marks[id_]] for id_ in elements if id_ in marks})


def _explain(diagram: BaseDiagram, legend: str) -> None:
    diagram.title = f"{diagram.title} ({legend})".strip()
    if isinstance(diagram, MindmapDiagram) and diagram.form == "mindmap":
        # A mind map shows its title only where it has no centre of its own.
        roots = [topic for topic in diagram.topics if not topic.parent]
        if len(roots) == 1:
            roots[0].role = f"{roots[0].role} ({legend})".strip()


def _filled(diagram: D, colours: Mapping[str, Colour]) -> D:
    fills = [Fill(element=id_, colour=colour) for id_, colour in colours.items()]
    return diagram.model_copy(update={"style": diagram.style.model_copy(update={"fills": fills})})

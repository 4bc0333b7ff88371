"""Marks what only a template suggests, in every picture and in source."""

from typing import TypeVar

from diagram.core.base import BaseDiagram

D = TypeVar("D", bound=BaseDiagram)


def with_suggestions_marked(diagram: D) -> D:
    if not any(element.suggested for element in diagram.elements()):
        return diagram
    marked = diagram.model_copy(deep=True)
    for element in marked.elements():
        element.name += " *" * (element.suggested and bool(element.name))
    marked.title = f"{diagram.title} (* = {diagram.suggestion_legend})".strip()
    return marked

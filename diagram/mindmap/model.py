"""The typed hierarchy."""

from typing import Literal

from diagram.base import BaseDiagram, Element, OptionalRef

# Branches around a centre, boxes from the top down, or people under their managers.
Form = Literal["mindmap", "tree", "organisation"]


class Topic(Element):
    """A topic, a person or a unit. Topics under different parents may share a name."""

    # A second line, such as a person's job title.
    role: str = ""
    parent: OptionalRef = None


class MindmapDiagram(BaseDiagram):
    type: Literal["mindmap"] = "mindmap"
    form: Form = "mindmap"
    topics: list[Topic] = []

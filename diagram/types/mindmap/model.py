"""The typed hierarchy."""

from typing import Literal

from diagram.core.base import BaseDiagram, Element, OptionalRef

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

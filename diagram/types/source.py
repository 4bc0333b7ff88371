"""Source that is kept as text, so that it has versions like any other diagram."""

from typing import Literal

from pydantic import Field

from diagram.core.base import BaseDiagram
from diagram.core.naming import verbatim
from diagram.core.notice import Notice
from diagram.core.spec import Spec


class SourceDiagram(BaseDiagram):
    type: Literal["source"] = "source"
    # One of the types that `render` takes, such as "mermaid".
    language: str
    text: str
    theme: str = ""
    engine: str = ""
    format: Literal["png", "svg", "pdf", "jpeg"] = "png"
    scale: float = Field(default=2, ge=0.1, le=10)


# It has no items: its text is edited by lines, and checked by its engine.
SPEC = Spec(
    model=SourceDiagram,
    title=Notice("Diagram from source"),
    in_a_sentence=Notice("a picture of some source"),
    lines=Notice("connections"),
    describe=lambda item, names: verbatim(item.id),
    edits=(),
    rules=(),
)

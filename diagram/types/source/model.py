"""Source that is kept as text, so that it has versions like any other diagram."""

from typing import Literal

from pydantic import Field

from diagram.core.base import BaseDiagram


class SourceDiagram(BaseDiagram):
    type: Literal["source"] = "source"
    # One of the types that `render` takes, such as "mermaid".
    language: str
    text: str
    theme: str = ""
    engine: str = ""
    format: Literal["png", "svg", "pdf", "jpeg"] = "png"
    scale: float = Field(default=2, ge=0.1, le=10)

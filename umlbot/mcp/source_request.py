"""What a caller says of one source that is to be drawn."""

from typing import Annotated

from pydantic import BaseModel, Field

from render.engines.finding import Source

Type = Annotated[
    str, Field(description="A name from list_diagram_types, such as mermaid or class, or auto.")
]
Code = Annotated[str, Field(description="The source of one diagram.")]
Output = Annotated[
    str, Field(description="png svg pdf jpeg html. For UML also uxf drawio json puml mmd xmi.")
]
Theme = Annotated[str | None, Field(description="One of the type's themes.")]
Scale = Annotated[float, Field(description="Of a PNG or JPEG, from 0.1 to 10.")]


class Request(BaseModel):
    diagram_type: Type
    code: Code
    output_format: Output = "png"
    theme: Theme = None
    scale: Scale = 2


def source_of(diagram_type: str, code: str, theme: str | None = None) -> Source:
    is_auto = diagram_type.strip().lower() in ("", "auto")
    return Source(code, None if is_auto else diagram_type, theme or None)

"""The tools that draw and check diagram source. They ask no language model."""

import asyncio
from dataclasses import asdict
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, ContentBlock
from pydantic import BaseModel, Field

from diagram.core.notice import UserError
from pipeline.foreign.renderer import MOST_SOURCES, Renderer
from render.engines.finding import Source
from umlbot.mcp.content import inline, result, said, telling_failures
from umlbot.rendering import known_formats, result_of
from umlbot.result import UmlbotError

Type = Annotated[
    str, Field(description="A name from list_diagram_types, such as mermaid or class, or auto.")
]
Code = Annotated[str, Field(description="The source of one diagram.")]
Output = Annotated[
    str, Field(description="png, svg, pdf, jpeg. For UML also uxf, drawio, json, puml, mmd, xmi.")
]
Theme = Annotated[str | None, Field(description="One of the type's themes.")]
Scale = Annotated[float, Field(description="Of a PNG or JPEG, from 0.1 to 10.")]

_AT_ONCE = 4


class Request(BaseModel):
    diagram_type: Type
    code: Code
    output_format: Output = "png"
    theme: Theme = None
    scale: Scale = 2


class SourceTools:
    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer

    @telling_failures
    async def generate_uml(
        self,
        diagram_type: Type,
        code: Code,
        output_format: Output = "png",
        theme: Theme = None,
        scale: Scale = 2,
    ) -> CallToolResult:
        """Draw diagram source (PlantUML, Mermaid, Graphviz, D2 and more) and return the file.

        Known slips in the source are mended and reported. An error names its line.
        """
        return result(*await self._draw(diagram_type, code, output_format, theme, scale))

    async def generate_uml_image(
        self,
        diagram_type: Type,
        code: Code,
        output_format: Literal["png", "jpeg"] = "png",
        theme: Theme = None,
        scale: Scale = 2,
    ) -> CallToolResult:
        """Draw diagram source as a picture that you can look at and show."""
        return await self.generate_uml(diagram_type, code, output_format, theme, scale)

    async def generate_uml_batch(
        self,
        items: Annotated[list[Request], Field(min_length=1, max_length=MOST_SOURCES)],
        context: Context,
    ) -> CallToolResult:
        """Draw several diagrams, in their order. One that fails does not stop the others."""
        places, finished = asyncio.Semaphore(_AT_ONCE), 0

        async def draw(number: int, item: Request) -> tuple[list[ContentBlock], dict[str, Any]]:
            nonlocal finished
            try:
                async with places:
                    content, facts = await self._draw(**dict(item), stem=f"diagram-{number}")
            except (UserError, UmlbotError) as error:
                content, facts = [said(str(error))], {"error": str(error)}
            finished += 1
            await context.report_progress(finished, len(items), f"Diagram {number} is done.")
            return [said(f"Diagram {number}:"), *content], facts

        drawn = await asyncio.gather(*(draw(*numbered) for numbered in enumerate(items, 1)))
        return result(
            [block for content, _ in drawn for block in content],
            {"results": [facts for _, facts in drawn]},
            failed=all("error" in facts for _, facts in drawn),
        )

    @telling_failures
    async def validate_uml(self, diagram_type: Type, code: Code) -> CallToolResult:
        """Check diagram source without drawing it. Gives the faulty line, and a mend if known."""
        checked = await self._renderer.validate(await self._source(diagram_type, code))
        errors = [str(error) for error in checked.errors]
        sentences = [f"The {checked.type} source is valid."] if checked.valid else errors
        if checked.mended:
            sentences = [*sentences, "This would be valid:", checked.mended]
        return result([said(*sentences)], vars(checked) | {"errors": errors})

    async def list_diagram_types(self) -> CallToolResult:
        """List the diagram types with their themes, and which can be drawn here."""
        types = await catalogue(self._renderer)
        lines = (
            f"{entry['name']} ({entry['language']}): {entry['how_to_enable'] or 'available'}"
            for entry in types
        )
        return result([said(*lines)], {"types": types})

    async def _source(self, diagram_type: str, code: str, theme: str | None = None) -> Source:
        type_ = None if diagram_type.strip().lower() in ("", "auto") else diagram_type
        if len(await self._renderer.find(code, type_)) > 1:
            raise UmlbotError("The code holds several diagrams. Use generate_uml_batch for them.")
        return Source(code, type_, theme or None)

    async def _draw(
        self,
        diagram_type: str,
        code: str,
        output_format: str,
        theme: str | None,
        scale: float,
        stem: str = "diagram",
    ) -> tuple[list[ContentBlock], dict[str, Any]]:
        source = await self._source(diagram_type, code, theme)
        drawn = await self._renderer.render(source, known_formats([output_format]), scale)
        facts = asdict(result_of(drawn))
        files = facts.pop("files")
        summary = said(str(drawn.credit), *facts["warnings"])
        return [summary, *inline(files, stem)], facts | {"diagram_type": drawn.type}


async def catalogue(renderer: Renderer) -> list[dict[str, Any]]:
    return [
        {
            "name": entry.name,
            "language": entry.language,
            "available": entry.available,
            "engines": entry.engines,
            "themes": entry.themes,
            "how_to_enable": None if entry.available else str(entry.how_to_enable),
        }
        for entry in await renderer.engines.types()
    ]

"""The tools that draw and check diagram source. They ask no language model."""

import asyncio
from dataclasses import asdict
from typing import Annotated, Any, Literal

from mcp.server.apps import client_supports_apps
from mcp.server.mcpserver import Context
from mcp.types import CallToolResult, ContentBlock
from pydantic import Field

from diagram.core.notice import UserError
from pipeline.drawer import Drawer
from pipeline.foreign.renderer import MOST_SOURCES, Renderer
from render.engines.finding import Source
from render.formats.viewer.page import Tab
from umlbot.mcp.asking_back import (
    BatchThemes,
    BatchTypes,
    SourceTheme,
    SourceType,
    as_meant,
    chosen,
)
from umlbot.mcp.content import inline, result, said, telling_failures
from umlbot.mcp.showing import failed_tab, shown
from umlbot.mcp.source_request import Code, Output, Request, Scale, Theme, Type, source_of
from umlbot.rendering import known_formats, result_of
from umlbot.result import UmlbotError

_AT_ONCE = 4
# Its content, its facts and its tab.
_Drawn = tuple[list[ContentBlock], dict[str, Any], list[Tab]]


class SourceTools:
    def __init__(self, drawer: Drawer) -> None:
        self._drawer, self._renderer = drawer, drawer.sources

    @telling_failures
    async def generate_uml(
        self,
        diagram_type: Type,
        code: Code,
        output_format: Output = "png",
        theme: Theme = None,
        scale: Scale = 2,
        *,
        context: Context,
        meant_type: SourceType,
        meant_theme: SourceTheme,
    ) -> CallToolResult:
        """Draw diagram source (PlantUML, Mermaid, Graphviz, D2 and more) and return the file.

        Known slips in the source are mended and reported. An error names its line.
        """
        diagram_type, theme = chosen(meant_type, diagram_type), chosen(meant_theme, theme)
        return result(*await self._draw(context, diagram_type, code, output_format, theme, scale))

    async def generate_uml_image(
        self,
        diagram_type: Type,
        code: Code,
        output_format: Literal["png", "jpeg"] = "png",
        theme: Theme = None,
        scale: Scale = 2,
        *,
        context: Context,
        meant_type: SourceType,
        meant_theme: SourceTheme,
    ) -> CallToolResult:
        """Draw diagram source as a picture that you can look at and show."""
        return await self.generate_uml(
            diagram_type,
            code,
            output_format,
            theme,
            scale,
            context=context,
            meant_type=meant_type,
            meant_theme=meant_theme,
        )

    async def generate_uml_batch(
        self,
        items: Annotated[list[Request], Field(min_length=1, max_length=MOST_SOURCES)],
        context: Context,
        meant_types: BatchTypes,
        meant_themes: BatchThemes,
    ) -> CallToolResult:
        """Draw several diagrams, in their order. One that fails does not stop the others."""
        items = as_meant(items, meant_types, meant_themes)
        places, finished = asyncio.Semaphore(_AT_ONCE), 0

        async def draw(number: int, item: Request) -> _Drawn:
            nonlocal finished
            try:
                async with places:
                    content, facts, tabs = await self._draw(
                        context, **dict(item), stem=f"diagram-{number}"
                    )
            except (UserError, UmlbotError) as error:
                content, facts = [said(str(error))], {"error": str(error)}
                tabs = [failed_tab(error)] * client_supports_apps(context)
            finished += 1
            await context.report_progress(finished, len(items), f"Diagram {number} is done.")
            return [said(f"Diagram {number}:"), *content], facts, tabs

        drawn = await asyncio.gather(*(draw(*numbered) for numbered in enumerate(items, 1)))
        return result(
            [block for content, _, _ in drawn for block in content],
            {"results": [facts for _, facts, _ in drawn]},
            [tab for _, _, tabs in drawn for tab in tabs],
            failed=all("error" in facts for _, facts, _ in drawn),
        )

    @telling_failures
    async def validate_uml(
        self, diagram_type: Type, code: Code, meant_type: SourceType
    ) -> CallToolResult:
        """Check diagram source without drawing it. Gives the faulty line, and a mend if known."""
        checked = await self._renderer.validate(
            await self._source(chosen(meant_type, diagram_type), code)
        )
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
        source = source_of(diagram_type, code, theme)
        if len(await self._renderer.find(code, source.type)) > 1:
            raise UmlbotError("The code holds several diagrams. Use generate_uml_batch for them.")
        return source

    async def _draw(
        self,
        context: Context,
        diagram_type: str,
        code: str,
        output_format: str,
        theme: str | None,
        scale: float,
        stem: str = "diagram",
    ) -> _Drawn:
        source = await self._source(diagram_type, code, theme)
        drawn = await self._renderer.render(source, known_formats([output_format]), scale)
        facts = asdict(result_of(drawn))
        files = facts.pop("files")
        summary = said(str(drawn.credit), *facts["warnings"])
        as_drawn = Source(drawn.text, drawn.type, drawn.theme)
        more = await shown(self._drawer, context, as_drawn, drawn.imported, files, stem)
        content = [summary, *inline(files, stem), *more.content]
        return content, facts | {"diagram_type": drawn.type}, more.tabs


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

"""The tools that run the pipeline of agents, with the operator's language model."""

import asyncio
from itertools import count
from typing import Annotated

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

from bot.config.models import NO_MODEL_CHOSEN, configured_model
from bot.config.settings import Settings
from diagram.types import CORE_TYPES, FURTHER_TYPES
from pipeline.text.source import source_in
from umlbot.drafting import draw_text
from umlbot.mcp.content import inline, result, said, telling_failures
from umlbot.rendering import NO_PICTURE, lacks_picture
from umlbot.result import UmlbotError

Formats = Annotated[
    list[str] | None,
    Field(
        description="Of png uxf json svg pdf puml mmd md drawio xmi docx, and for classes or ER "
        "java python typescript sql. Default: png, uxf and json."
    ),
]
_TYPES = ", ".join((*CORE_TYPES, *FURTHER_TYPES))


class ModellingTools:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # Each call starts processes of its own, and the local model fills gigabytes.
        self._one_at_a_time = asyncio.Lock()

    @telling_failures
    async def draw_requirements(
        self,
        requirements: Annotated[str, Field(description="A description, or a table.")],
        context: Context,
        diagram_type: Annotated[str, Field(description=f"{_TYPES} or auto.")] = "auto",
        formats: Formats = None,
    ) -> CallToolResult:
        """Turn requirements in words into a diagram: a picture, a UMLet file and diagram JSON.

        Pass the JSON to refine_diagram to change it.
        """
        return await self._run(context, requirements, diagram_type, formats)

    @telling_failures
    async def refine_diagram(
        self,
        diagram: Annotated[str, Field(description="Diagram JSON, UXF, PlantUML or Mermaid.")],
        feedback: Annotated[str, Field(description="What to change, in plain words.")],
        context: Context,
        formats: Formats = None,
    ) -> CallToolResult:
        """Change a diagram as the feedback says. Everything else stays as it is."""
        if not (diagram.strip() and feedback.strip()):
            raise UmlbotError("Give both the diagram and what should change in it.")
        # Otherwise a new diagram would be drafted from it, or the feedback drawn in its place.
        if not ((pasted := source_in(diagram)) and pasted.importable):
            raise UmlbotError(
                "The diagram is not diagram JSON, UXF, Mermaid, or PlantUML between @startuml and "
                "@enduml. For a description in words, call draw_requirements."
            )
        if source_in(feedback):
            raise UmlbotError("The feedback holds a diagram. Say in words what should change.")
        return await self._run(context, feedback, None, formats, diagram)

    async def _run(
        self,
        context: Context,
        text: str,
        type_: str | None,
        formats: list[str] | None,
        diagram: str = "",
    ) -> CallToolResult:
        # An assistant must not set off a download of gigabytes that nobody chose.
        if configured_model(self._settings) is None:
            raise UmlbotError(NO_MODEL_CHOSEN)
        steps: asyncio.Queue[str] = asyncio.Queue()
        reporting = asyncio.create_task(_report(steps, context))
        try:
            async with self._one_at_a_time:
                drawn = await draw_text(
                    self._settings, text, type_, formats, steps.put_nowait, diagram=diagram
                )
        finally:
            reporting.cancel()
        failed = lacks_picture(drawn, formats)
        summary = said(
            *(*drawn.warnings, NO_PICTURE) if failed else ("The diagram is drawn.", *drawn.warnings)
        )
        facts = {"formats": list(drawn.files), "warnings": drawn.warnings}
        return result([summary, *inline(drawn.files)], facts, failed=failed)


async def _report(steps: asyncio.Queue[str], context: Context) -> None:
    for number in count(1):
        await context.report_progress(number, message=await steps.get())

"""The tools that run the pipeline of agents, or read code. They take content, never a path."""

import asyncio
from itertools import count
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import BaseModel, Field

from diagram.types import CORE_TYPES, FURTHER_TYPES
from pipeline.from_code import differences
from pipeline.intake.documents import Received
from pipeline.text.secrets import mask
from pipeline.text.source import source_in
from render.engines.catalogue import JSON
from render.engines.finding import Source
from render.formats.archive import write_zip
from render.options import RenderOptions
from umlbot.drafting import draw_text
from umlbot.mcp.asking_back import DraftedType, chosen
from umlbot.mcp.content import inline, result, said, telling_failures
from umlbot.mcp.showing import Shown, shown
from umlbot.rendering import NO_PICTURE, as_result, known_formats, lacks_picture
from umlbot.result import Result, UmlbotError
from umlbot.updating import in_old_places, updated
from umlbot.workshop import Workshop

Formats = Annotated[
    list[str] | None,
    Field(
        description="Of png uxf json svg pdf puml mmd md drawio xmi docx html, and for classes or "
        "ER java python typescript sql. Default: png, uxf and json."
    ),
]
_TYPES = ", ".join((*CORE_TYPES, *FURTHER_TYPES))


class File(BaseModel):
    name: str = Field(description="With its folders, as in src/shop/order.py.")
    content: str


Files = Annotated[list[File], Field(min_length=1)]
Type = Annotated[str, Field(description=f"{_TYPES} or auto.")]


class ModellingTools:
    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop

    @telling_failures
    async def draw_requirements(
        self,
        requirements: Annotated[str, Field(description="A description, or a table.")],
        context: Context,
        diagram_type: Type = "auto",
        formats: Formats = None,
        *,
        meant_type: DraftedType,
    ) -> CallToolResult:
        """Turn requirements in words into a diagram: a picture, a UMLet file and diagram JSON.

        Pass the JSON to refine_diagram to change it.
        """
        return await self._run(context, requirements, chosen(meant_type, diagram_type), formats)

    @telling_failures
    async def draw_code(
        self,
        files: Files,
        context: Context,
        diagram_type: Type = "auto",
        words: Annotated[str, Field(description="What to show of it. Needs a model.")] = "",
        area: Annotated[int | None, Field(ge=0, description="Of a large one. 0 is all.")] = None,
        formats: Formats = None,
        *,
        meant_type: DraftedType,
    ) -> CallToolResult:
        """Read code, SQL, OpenAPI, Compose or Kubernetes files into an exact diagram.

        Python, Java, TypeScript, JavaScript, C#, Go and Kotlin are parsed, with no model.
        """
        type_ = chosen(meant_type, diagram_type)
        return await self._run(context, words, type_, formats, files=_received(files), area=area)

    @telling_failures
    async def update_diagram(
        self,
        diagram: Annotated[str, Field(description="Its diagram JSON.")],
        files: Annotated[Files, Field(description="All of its code, or its document's new text.")],
        context: Context,
        formats: Formats = None,
    ) -> CallToolResult:
        """Bring a diagram up to date, and list what was added, changed and removed."""
        drawer, notes = self._workshop.drawer, list[str]()
        old = (await drawer.parse(mask(diagram).text))[0].diagram
        new, reworded = await updated(self._workshop, old, _received(files), notes.append)
        changed = [*map(str, (*reworded, *differences(old, new)))]
        wanted = known_formats(_with_json(formats))
        rendered = await drawer.draw(await in_old_places(drawer, old, new), RenderOptions(wanted))
        drawn = as_result(rendered, wanted, ())
        return await self._result(
            context, drawn, formats, [*notes, *(changed or ["Nothing differs."])], changes=changed
        )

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
        return await self._run(context, feedback, None, formats, diagram=diagram)

    async def _run(
        self,
        context: Context,
        text: str,
        type_: str | None,
        formats: list[str] | None,
        **given: Any,
    ) -> CallToolResult:
        steps: asyncio.Queue[str] = asyncio.Queue()
        reporting, workshop = asyncio.create_task(_report(steps, context)), self._workshop
        notes: list[str] = []

        def report(step: str) -> None:
            steps.put_nowait(step)
            notes.append(step)

        try:
            drawn = await draw_text(
                workshop.settings,
                text,
                type_,
                _with_json(formats),
                report,
                opened=workshop,
                **given,
            )
        finally:
            reporting.cancel()
        # What was read of files, and their areas, is more than progress.
        return await self._result(context, drawn, formats, notes if "files" in given else [])

    async def _result(
        self,
        context: Context,
        drawn: Result,
        formats: list[str] | None,
        notes: list[str],
        **facts: Any,
    ) -> CallToolResult:
        failed, whole = lacks_picture(drawn, formats), drawn.files.get("json", b"").decode()
        files = {k: v for k, v in drawn.files.items() if k != "json" or k in known_formats(formats)}
        if not files and not failed:
            raise UmlbotError(" ".join(drawn.warnings))
        sentences = (*notes, *drawn.warnings)
        summary = said(
            *(*sentences, NO_PICTURE) if failed else ("The diagram is drawn.", *sentences)
        )
        more = (
            await shown(self._workshop.drawer, context, Source(whole, JSON), whole, files)
            if whole
            else Shown()
        )
        facts |= {"formats": list(files), "warnings": drawn.warnings}
        return result([summary, *inline(files), *more.content], facts, more.tabs, failed=failed)


def _with_json(formats: list[str] | None) -> list[str] | None:
    """Links and the app are made from it."""
    return None if formats is None else [*known_formats(formats), "json"]


def _received(files: list[File]) -> list[Received]:
    """Code comes as one archive, which keeps its folders."""
    given = [(file.name, file.content.encode(errors="replace")) for file in files]
    is_alone = len(given) == 1 and "/" not in given[0][0]
    return [Received(*given[0]) if is_alone else Received("code.zip", write_zip(given))]


async def _report(steps: asyncio.Queue[str], context: Context) -> None:
    for number in count(1):
        await context.report_progress(number, message=await steps.get())

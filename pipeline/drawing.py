"""Drawing and parsing, in child processes with a time limit."""

import logging
from dataclasses import dataclass, replace
from typing import Any, Protocol

from diagram.classes.model import ClassDiagram, UmlClass
from diagram.limits import check_size
from diagram.linking import link
from diagram.notice import Notice, UserError
from diagram.types import Diagram
from pipeline.child import ChildDiedError, ChildFailedError, ChildPool
from pipeline.metrics import measured_render
from render.options import Graphviz, Rendered, RenderOptions

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class DrawingLimits:
    seconds: float = 30
    elements: int = 300
    relations: int = 600
    fragment_depth: int = 10
    source_characters: int = 500_000
    megapixels: float = 16


class Parsed(Protocol):
    @property
    def diagram(self) -> Diagram: ...

    @property
    def warnings(self) -> tuple[Notice, ...]: ...


class Drawer:
    def __init__(self, limits: DrawingLimits, graphviz: Graphviz, processes: int) -> None:
        self._limits = limits
        self._graphviz = graphviz
        self._children = ChildPool(processes)

    async def draw(self, diagram: Diagram, options: RenderOptions) -> Rendered:
        limits = self._limits
        check_size(diagram, limits.elements, limits.relations, limits.fragment_depth)
        options = replace(options, graphviz=self._graphviz, max_megapixels=limits.megapixels)
        rendered: Rendered = await self._call("render.api:render", diagram, options)
        return rendered

    async def parse(self, text: str) -> list[Parsed]:
        """The diagrams in diagram JSON, PlantUML or Mermaid."""
        if len(text) > self._limits.source_characters:
            raise UserError(
                Notice(
                    "The source has {size} characters, and the limit is {limit}. Split it up.",
                    size=len(text),
                    limit=self._limits.source_characters,
                )
            )
        if text.lstrip().startswith("{"):
            return [await self._call("diagram.files:load_diagram", text)]
        return list(await self._call("render.formats.source:read_source", text))

    async def warm_up(self) -> None:
        """Loads fonts and Graphviz, so that the first diagram does not wait for them."""
        tiny = link(ClassDiagram(classes=[UmlClass(name="A")]))
        await self.draw(tiny, RenderOptions(formats=("png",)))

    async def check_installation(self) -> list[tuple[str, bool, str]]:
        return list(await self._call("render.api:check_installation", self._graphviz))

    async def close(self) -> None:
        await self._children.close()

    async def _call(self, function: str, *arguments: object) -> Any:
        try:
            call = self._children.call(function, *arguments, timeout=self._limits.seconds)
            return await measured_render(function.partition(":")[2], call)
        except TimeoutError as error:
            raise UserError(
                Notice(
                    "Drawing took longer than the limit of {seconds} s. Split the diagram, or "
                    "raise UMLBOT_RENDER_TIMEOUT.",
                    seconds=f"{self._limits.seconds:g}",
                )
            ) from error
        except ChildFailedError as error:
            log.exception("Drawing failed")
            raise UserError(
                Notice("Drawing failed, by a fault of umlbot's own. The log has the details.")
            ) from error
        except ChildDiedError as error:
            raise UserError(
                Notice("Drawing stopped unexpectedly, probably for lack of memory.")
            ) from error

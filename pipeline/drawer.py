"""Drawing and parsing, in child processes with a time limit."""

import copy
import logging
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

from diagram.core.linking import link
from diagram.core.notice import Notice
from diagram.limits import check_size
from diagram.types import Diagram
from diagram.types.classes.model import ClassDiagram, UmlClass
from diagram.types.source import SourceDiagram
from pipeline.foreign.cache import Cache, MemoryCache
from pipeline.foreign.engines import Engines
from pipeline.foreign.renderer import Renderer, check_source_length
from pipeline.foreign.settings import EngineSettings
from pipeline.metrics import measured_render
from pipeline.workers.child import ChildDiedError, ChildFailedError, ChildPool
from render.engines.base import EngineError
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
    icons: Path | None = None
    engines: EngineSettings = field(default_factory=EngineSettings)


class Parsed(Protocol):
    @property
    def diagram(self) -> Diagram: ...

    @property
    def warnings(self) -> tuple[Notice, ...]: ...


class Drawer:
    def __init__(
        self,
        limits: DrawingLimits,
        graphviz: Graphviz,
        processes: int,
        children: ChildPool | None = None,
    ) -> None:
        self._limits = limits
        self._graphviz = graphviz
        # Engines quote labels in their warnings, and stderr is the log.
        self._children = children or ChildPool(processes, quiet=True, spare=processes)
        self.sources = Renderer(
            Engines(limits.engines, graphviz, self._call),
            MemoryCache(limits.engines),
            limits.source_characters,
            limits.engines.repair_rounds,
            RenderOptions(graphviz=graphviz, icons=limits.icons, max_megapixels=limits.megapixels),
            self._call,
            self.draw,
        )

    def with_cache(self, cache: Cache) -> "Drawer":
        """The same processes and engines, with their pictures kept elsewhere."""
        drawer = copy.copy(self)
        drawer.sources = replace(self.sources, cache=cache)
        return drawer

    async def draw(self, diagram: Diagram, options: RenderOptions) -> Rendered:
        if isinstance(diagram, SourceDiagram):
            # A review asks for a picture and a UMLet file; source has the picture that it names.
            is_review = {"png", "uxf"} <= set(options.formats)
            formats = (diagram.format,) if is_review else options.formats
            drawn = await self.sources.redraw(diagram, formats)
            return Rendered(drawn.files, drawn.warnings, credit=drawn.credit)
        limits = self._limits
        check_size(diagram, limits.elements, limits.relations, limits.fragment_depth)
        options = replace(
            options, graphviz=self._graphviz, icons=limits.icons, max_megapixels=limits.megapixels
        )
        rendered: Rendered = await self._call("render.api:render", diagram, options)
        return rendered

    async def parse(self, text: str) -> list[Parsed]:
        """The diagrams in diagram JSON, PlantUML or Mermaid."""
        check_source_length(text, self._limits.source_characters)
        if text.lstrip().startswith("{"):
            return [await self._call("diagram.io.files:load_diagram", text)]
        return list(await self._call("render.formats.source:read_source", text))

    async def warm_up(self) -> None:
        """Loads fonts and Graphviz, so that the first diagram does not wait for them."""
        tiny = link(ClassDiagram(classes=[UmlClass(name="A")]))
        await self.draw(tiny, RenderOptions(formats=("png",)))

    async def check_installation(self) -> list[tuple[str, bool, str]]:
        return list(await self._call("render.api:check_installation", self._graphviz))

    async def close(self) -> None:
        await self.sources.engines.close()
        await self._children.close()

    async def _call(self, function: str, *arguments: object, work: str = "") -> Any:
        try:
            call = self._children.call(function, *arguments, timeout=self._limits.seconds)
            return await measured_render(work or function.partition(":")[2], call)
        except TimeoutError as error:
            raise EngineError(
                Notice(
                    "Drawing took longer than the limit of {seconds} s. Split the diagram, or "
                    "raise UMLBOT_RENDER_TIMEOUT.",
                    seconds=f"{self._limits.seconds:g}",
                )
            ) from error
        except ChildFailedError as error:
            log.exception("Drawing failed")
            raise EngineError(
                Notice("Drawing failed, by a fault of umlbot's own. The log has the details.")
            ) from error
        except ChildDiedError as error:
            raise EngineError(
                Notice("Drawing stopped unexpectedly, probably for lack of memory.")
            ) from error

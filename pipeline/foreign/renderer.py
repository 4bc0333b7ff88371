"""The way in for diagram source: finding it, and drawing or checking it through the cache."""

import hashlib
import json
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from diagram.core.notice import Notice, UserError
from diagram.types import Diagram
from diagram.types.source import SourceDiagram
from pipeline.foreign.cache import Cache, packed, unpacked
from pipeline.foreign.engines import NATIVE, Call, Engines
from pipeline.foreign.results import Drawn, Validation
from pipeline.foreign.run import SOURCE_FORMATS, Run
from pipeline.metrics import looked_up
from render.engines.base import EngineInfo, SourceError, UnfitError
from render.engines.catalogue import UnknownNameError, language_of, source_types, type_named
from render.engines.finding import Source, find_sources
from render.options import Format, Rendered, RenderOptions

MOST_SOURCES = 20


@dataclass(frozen=True)
class Renderer:
    engines: Engines
    cache: Cache
    most_characters: int
    repair_rounds: int
    # Holds the limits that the operator has set.
    defaults: RenderOptions
    call: Call
    draw_ours: Callable[[Diagram, RenderOptions], Awaitable[Rendered]]

    async def find(self, text: str, type_: str | None = None, name: str = "") -> list[Source]:
        """Every diagram in a message or a file. `name` is the file's."""
        check_source_length(text, self.most_characters)
        added = await self.engines.added_types()
        return find_sources(text, await self._known(type_) if type_ else None, name, added)

    async def find_all(
        self, text: str, files: Sequence[tuple[str, str]], type_: str | None = None
    ) -> list[Source]:
        """In a message and in its files, which are names and texts."""
        found = await self.find(text, type_)
        if files and "```" not in text:
            # Beside a file, words are a caption.
            found = [source for source in await self.find(text) if source.type]
        for name, content in files:
            found += await self.find(content, type_, name)
        return found

    async def render(
        self, source: Source, formats: tuple[Format, ...] = ("png",), scale: float = 2
    ) -> Drawn:
        """Mends by rule, and asks no model. Raises `UserError`, often a `NotDrawnError`."""
        started = time.perf_counter()
        check_scale(scale)
        source, notes = await self.settled(source)
        engines = await self.engines.for_type(str(source.type), source.engine)
        options = replace(self.defaults, formats=formats, scale=float(scale))
        key = await self._key(source, engines, options)
        if entry := looked_up("renders", await self.cache.get(key)):
            drawn = replace(unpacked(entry), cached=True)
        else:
            drawn = await (await self._run(source, engines, options)).drawn()
            # A stand-in's picture must not outlast the failure.
            if not any(attempt.outcome in ("failed", "skipped") for attempt in drawn.attempts):
                await self.cache.put(await self._key(source, engines, options), packed(drawn))
        seconds = time.perf_counter() - started
        return replace(
            drawn, warnings=(*notes, *drawn.warnings), seconds=seconds, theme=source.theme
        )

    async def validate(self, source: Source) -> Validation:
        """Makes no picture. Raises `UserError` if no engine could say."""
        source, _ = await self.settled(source)
        engines = await self.engines.for_type(str(source.type), source.engine)
        return await (await self._run(source, engines, self.defaults)).validation()

    async def can_import(self, text: str, as_uml: bool = False) -> bool:
        """Whether it is one diagram that we read, in full or not."""
        found = await self.find(text)
        if len(found) != 1 or found[0].type not in SOURCE_FORMATS:
            return len(found) < 2
        try:
            diagram, _ = await self.call("render.engines.local:import_one", text, found[0].type)
        except (SourceError, UnfitError):
            return False
        if as_uml or found[0].type != "mermaid" or diagram.type != "activity":
            return True
        # A flowchart without a start was not meant as UML, and is not held to its rules.
        return any(node.kind == "initial" for node in diagram.nodes)

    async def redraw(
        self, diagram: SourceDiagram, formats: tuple[Format, ...], scale: float | None = None
    ) -> Drawn:
        return await self.render(source_of(diagram), formats, scale or diagram.scale)

    async def _run(self, source: Source, usable: list[EngineInfo], options: RenderOptions) -> Run:
        language = language_of(str(source.type))
        plain = await self.call("render.engines.mending:undo_typography", source.text, language)
        return Run(source, plain, usable, options, self.engines, self.call, self.draw_ours)

    async def _known(self, word: str) -> str:
        added = await self.engines.added_types()
        if type_ := "json" if word == "json" else type_named(word, added):
            return type_
        raise UnknownNameError("type", word, [*source_types(), *added])

    async def settled(self, source: Source) -> tuple[Source, list[Notice]]:
        """With a type and a theme that exist, and without a fence."""
        check_source_length(source.text, self.most_characters)
        if not source.text.strip():
            raise UserError(Notice("The source is empty."))
        type_ = await self._known(source.type) if source.type else None
        if type_ != source.type or not type_ or source.text.lstrip().startswith("```"):
            found = await self.find(source.text, type_)
            if len(found) > 1:
                raise UserError(Notice("It must hold one diagram. Give each a block of its own."))
            if not (found and found[0].type):
                raise UserError(
                    Notice(
                        "I cannot tell the language of this source. Name its type, such as "
                        "mermaid, plantuml, graphviz or d2."
                    )
                )
            first_line = source.first_line + found[0].first_line - 1
            source = replace(source, text=found[0].text, type=found[0].type, first_line=first_line)
        theme = (source.theme or "default").lower()
        themes = await self.engines.themes(str(source.type))
        if theme == "default":
            return replace(source, theme=None), []
        if not themes:
            note = Notice("The type {type} has no themes.", type=str(source.type))
            return replace(source, theme=None), [note]
        if theme not in themes:
            raise UnknownNameError("theme", theme, ("default", *themes))
        return replace(source, theme=theme), []

    async def _key(self, source: Source, engines: list[EngineInfo], options: RenderOptions) -> str:
        ours = (await self.engines.all())[0]
        versions = [(e.name, self.engines.version(e)) for e in (ours, *engines) if e.available]
        # A Gantt chart marks today, and may start then.
        day = str(date.today()) if "gantt" in source.text else ""
        parts = [vars(source), versions, repr(options), day]
        return "render/" + hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def source_of(diagram: SourceDiagram) -> Source:
    return Source(diagram.text, diagram.language, diagram.theme or None, diagram.engine or NATIVE)


def check_scale(scale: float) -> None:
    if not 0.1 <= scale <= 10:
        raise UserError(Notice("The scale must be between 0.1 and 10."))


def check_source_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise UserError(
            Notice(
                "The source has {size} characters, and the limit is {limit}. Split it up.",
                size=len(text),
                limit=limit,
            )
        )

"""From source to files: by us if we can import all of it, else by the first engine that can."""

import hashlib
import json
import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace

from diagram.files import dump_diagram
from diagram.notice import Notice, UserError
from diagram.source.lines import line_changes
from diagram.source.model import SourceDiagram
from diagram.types import UML_TYPES, Diagram
from pipeline.metrics import looked_up
from pipeline.sources.cache import Cache, packed, unpacked
from pipeline.sources.engines import NATIVE, OURS, Call, Engines, failed_attempt
from pipeline.sources.results import Attempt, Drawn, NotDrawnError, Validation
from render.engines.base import EngineInfo, SourceError, UnfitError
from render.engines.catalogue import UnknownNameError, language_of, source_types, type_named
from render.engines.finding import Source, find_sources
from render.engines.mending import mend, undo_typography
from render.engines.references import without_references
from render.formats.fitting import possible_formats
from render.options import DEFAULT_FORMATS, PICTURE_FORMATS, Format, Rendered, RenderOptions

MOST_SOURCES = 20
# It can be read as an activity diagram, but it is no UML, and its author expects Mermaid's look.
_FLOWCHART = re.compile(r"^[ \t]*+(?:flowchart|graph)\b", re.MULTILINE)
_SOURCE_FORMATS: dict[str, Format] = {"mermaid": "mmd", "plantuml": "puml"}


@dataclass(frozen=True)
class _Import:
    diagram: Diagram
    warnings: tuple[Notice, ...]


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

    async def render(
        self, source: Source, formats: tuple[Format, ...] = ("png",), scale: float = 2
    ) -> Drawn:
        """Mends by rule, and asks no model. Raises `UserError`, often a `NotDrawnError`."""
        started = time.perf_counter()
        check_scale(scale)
        source, notes = await self._settled(source)
        engines = await self.engines.for_type(str(source.type), source.engine)
        options = replace(self.defaults, formats=formats, scale=float(scale))
        key = await self._key(source, engines, options)
        if entry := looked_up("renders", await self.cache.get(key)):
            drawn = replace(unpacked(entry), cached=True)
        else:
            drawn = await _Run(self, source, engines, options).drawn()
            # A stand-in's picture must not outlast the failure.
            if not any(attempt.outcome in ("failed", "skipped") for attempt in drawn.attempts):
                await self.cache.put(await self._key(source, engines, options), packed(drawn))
        seconds = time.perf_counter() - started
        return replace(
            drawn, warnings=(*notes, *drawn.warnings), seconds=seconds, theme=source.theme
        )

    async def validate(self, source: Source) -> Validation:
        """Makes no picture. Raises `UserError` if no engine could say."""
        source, _ = await self._settled(source)
        engines = await self.engines.for_type(str(source.type), source.engine)
        return await _Run(self, source, engines, self.defaults).validation()

    async def can_import(self, text: str) -> bool:
        """Whether it is one diagram that we read, in full or not."""
        found = await self.find(text)
        if len(found) != 1 or found[0].type not in _SOURCE_FORMATS:
            return len(found) < 2
        try:
            await self.call("render.engines.local:import_one", text, found[0].type)
        except (SourceError, UnfitError):
            return False
        return True

    async def redraw(
        self, diagram: SourceDiagram, formats: tuple[Format, ...], scale: float | None = None
    ) -> Drawn:
        return await self.render(source_of(diagram), formats, scale or diagram.scale)

    async def _known(self, word: str) -> str:
        added = await self.engines.added_types()
        if type_ := "json" if word == "json" else type_named(word, added):
            return type_
        raise UnknownNameError("type", word, [*source_types(), *added])

    async def _settled(self, source: Source) -> tuple[Source, list[Notice]]:
        """With a type and a theme that exist, and without a fence."""
        check_source_length(source.text, self.most_characters)
        if not source.text.strip():
            raise UserError(Notice("The source is empty."))
        type_ = await self._known(source.type) if source.type else None
        if type_ != source.type or not type_ or source.text.lstrip().startswith("```"):
            found = await self.find(source.text, type_)
            if len(found) > 1:
                raise UserError(Notice("It must hold one graph. Give each a block of its own."))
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
        parts = [vars(source), versions, repr(options)]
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


@dataclass
class _Run:
    """One source on its way through the engines."""

    renderer: Renderer
    source: Source
    engines: list[EngineInfo]
    options: RenderOptions
    attempts: list[Attempt] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._type = str(self.source.type)
        self._language = language_of(self._type)
        self._plain = undo_typography(self.source.text, self._language)
        self._may_draw_ours = any(e.name == OURS and e.available for e in self.engines)
        self._others = [e for e in self.engines if e.name != OURS and e.available]
        self._imports: dict[str, _Import | Attempt] = {}

    async def drawn(self) -> Drawn:
        text = self.source.text
        wants_picture = bool({*self.options.formats} & {*PICTURE_FORMATS})
        is_flowchart = self._language == "mermaid" and _FLOWCHART.search(text)
        prefers_others = self._others and wants_picture and (self.source.theme or is_flowchart)
        if self._may_draw_ours and not prefers_others:
            found = await self._import(text)
            if isinstance(found, _Import) and (self._is_whole(found) or not wants_picture):
                return await self._by_us(found, text)
        mended = mend(self._plain, self._language)
        if drawn := await self._by_others(self._plain):
            return drawn
        first_attempts = list(self.attempts)
        if self._is_refused and mended != self._plain and (drawn := await self._by_others(mended)):
            return drawn
        for spelling in (text, mended) if self._may_draw_ours else ():
            if isinstance(found := await self._import(spelling), _Import):
                return await self._by_us(found, spelling)
        raise self._failure(first_attempts)

    async def validation(self) -> Validation:
        attempt = await self._check(self._plain)
        if attempt.outcome == "ok":
            return Validation(True, self._type, attempt.engine)
        mended = mend(self._plain, self._language)
        helps = mended != self._plain and (await self._check(mended)).outcome == "ok"
        errors = NotDrawnError(self.source, (attempt,)).notices
        return Validation(
            False, self._type, attempt.engine, errors, attempt.line, mended if helps else None
        )

    async def _check(self, text: str) -> Attempt:
        """By the language's own engine, since our reader forgives more. A server comes last."""
        for is_remote in (False, True):
            for info in (info for info in self._others if info.remote == is_remote):
                self.attempts.append(await self.renderer.engines.check(info, self._safe(text)[0]))
                if self.attempts[-1].outcome in ("ok", "refused"):
                    return self.attempts[-1]
            if self._may_draw_ours and isinstance(await self._import(text), _Import):
                return Attempt(OURS, "ok")
        ours = self._imports.get(text)
        if isinstance(ours, Attempt) and ours.outcome == "refused":
            return ours
        raise self._failure(self.attempts)

    @property
    def _is_refused(self) -> bool:
        return any(attempt.outcome == "refused" for attempt in self.attempts)

    def _is_whole(self, found: _Import) -> bool:
        if self._language not in _SOURCE_FORMATS:
            return True
        lost = [w for w in found.warnings if not w.template.startswith("I read these typographic")]
        return found.diagram.type in UML_TYPES and not lost

    def _safe(self, text: str) -> tuple[Source, list[Notice]]:
        text, notes = without_references(text, self._language, self.source.first_line)
        return replace(self.source, text=text), notes

    async def _import(self, text: str) -> _Import | Attempt:
        if text not in self._imports:
            started = time.perf_counter()
            # With empty lines before it, the reader's sentences name the lines of the whole file.
            padded = "\n" * (self.source.first_line - 1) * (self._language != "umlet") + text
            try:
                found = await self.renderer.call(
                    "render.engines.local:import_one", padded, self._language
                )
                self._imports[text] = _Import(*found)
            except (SourceError, UnfitError) as error:
                self._imports[text] = failed_attempt(OURS, error, started)
        return self._imports[text]

    async def _by_us(self, found: _Import, text: str) -> Drawn:
        if isinstance(found.diagram, SourceDiagram):
            return await self.renderer.redraw(
                found.diagram, self.options.formats, self.options.scale
            )
        started = time.perf_counter()
        options = self.options
        if options.formats == DEFAULT_FORMATS:
            options = replace(
                options, formats=possible_formats(found.diagram.type, DEFAULT_FORMATS)
            )
        rendered = await self.renderer.draw_ours(found.diagram, options)
        # What the language's own engine had against it is worth knowing, though we drew it.
        setbacks = NotDrawnError(self.source, tuple(self.attempts[:1])).notices
        self.attempts.append(Attempt(OURS, "ok", time.perf_counter() - started))
        warnings = [*found.warnings, *rendered.uxf_faults, *rendered.warnings, *setbacks]
        if self.source.theme:
            warnings.append(
                Notice("A theme needs the language's own engine, so it is not applied.")
            )
        drawn = self._result(rendered.files, warnings, text)
        return replace(drawn, imported=dump_diagram(found.diagram))

    async def _by_others(self, text: str) -> Drawn | None:
        if not self._others:
            return None
        safe, notes = self._safe(text)
        for info in self._others:
            attempt, rendered = await self.renderer.engines.draw(info, safe, self.options)
            self.attempts.append(attempt)
            if rendered:
                files, more = await self._further_files(text)
                if not (rendered.files or files):
                    raise UserError(*more)
                return self._result(
                    rendered.files | files, [*notes, *rendered.warnings, *more], text
                )
            if attempt.outcome == "refused":
                # The next would only say the same, and may be someone else's server.
                break
        return None

    async def _further_files(self, text: str) -> tuple[dict[Format, bytes], list[Notice]]:
        """Those that are no pictures: the source itself, or what we can import of it."""
        wanted = [name for name in self.options.formats if name not in PICTURE_FORMATS]
        own = _SOURCE_FORMATS.get(self._language)
        files: dict[Format, bytes] = {own: text.encode()} if own and own in wanted else {}
        rest = tuple(name for name in wanted if name not in files)
        if not rest:
            return files, []
        can_import = own or self._language == "umlet"
        if can_import and isinstance(found := await self._import(text), _Import):
            rendered = await self.renderer.draw_ours(
                found.diagram, replace(self.options, formats=rest)
            )
            return files | rendered.files, [
                *found.warnings,
                *rendered.uxf_faults,
                *rendered.warnings,
            ]
        if self.options.formats == DEFAULT_FORMATS:
            return files, []
        return files, [
            Notice(
                "This source cannot be written as {formats}, only as png, svg, pdf or jpeg.",
                formats=", ".join(rest),
            )
        ]

    def _result(self, files: dict[Format, bytes], warnings: list[Notice], text: str) -> Drawn:
        # Spaces that were only respelt would show as two equal lines.
        before, after = (
            re.sub(r"[^\S\n]|[\u200b\ufeff]", " ", t) for t in (self.source.text, text)
        )
        changes = tuple(line_changes(before, after, self.source.first_line))
        engine = self.attempts[-1].engine
        distinct = tuple(dict.fromkeys(warnings))
        return Drawn(files, distinct, self._type, engine, text, changes, tuple(self.attempts))

    def _failure(self, attempts: list[Attempt]) -> NotDrawnError:
        ours = self._imports.get(self.source.text) or self._imports.get(self._plain)
        # Our reader knows only a part of a language, so it speaks only if no engine has looked.
        if isinstance(ours, Attempt) and not attempts:
            attempts = [ours]
        if not any(attempt.outcome == "refused" for attempt in attempts):
            attempts = attempts + [
                Attempt(
                    info.name,
                    "missing",
                    reason=Notice("It is not available here. {hint}", hint=info.how_to_enable),
                )
                for info in [info for info in self.engines if not info.available][
                    : 0 if self._others else 2
                ]
            ]
        return NotDrawnError(replace(self.source, text=self._plain), tuple(attempts))

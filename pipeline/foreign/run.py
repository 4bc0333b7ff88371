"""One source on its way: to us if we can import all of it, else to the first engine that can."""

import re
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace

from diagram.core.notice import Aside, Notice, UserError
from diagram.io.files import dump_diagram
from diagram.source_diff import line_changes
from diagram.types import Diagram
from pipeline.foreign.engines import OURS, Call, Engines, failed_attempt
from pipeline.foreign.results import Attempt, Drawn, NotDrawnError, Validation
from pipeline.text.secrets import mask, masked_in_message
from render.engines.base import EngineInfo, SourceError, UnfitError
from render.engines.catalogue import JSON, OUR_THEMES, THEMES, XML_LANGUAGES, language_of
from render.engines.finding import Source, is_flowchart
from render.formats.textual.log import PassedOver
from render.options import DEFAULT_FORMATS, PICTURE_FORMATS, Format, Rendered, RenderOptions

_WAYS_NAMED = 2
SOURCE_FORMATS: dict[str, Format] = {"mermaid": "mmd", "plantuml": "puml"}


@dataclass(frozen=True)
class _Import:
    diagram: Diagram
    warnings: tuple[Notice, ...]

    @property
    def faults(self) -> list[PassedOver]:
        return [warning for warning in self.warnings if isinstance(warning, PassedOver)]


@dataclass
class Run:
    """Even the rules run in a drawing process, where no source can stall the conversations."""

    source: Source
    # Its text without a chat client's typography.
    plain: str
    candidates: list[EngineInfo]
    options: RenderOptions
    engines: Engines
    call: Call
    draw_ours: Callable[[Diagram, RenderOptions], Awaitable[Rendered]]
    attempts: list[Attempt] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._type = str(self.source.type)
        self._language = language_of(self._type)
        self._may_draw_ours = any(e.name == OURS and e.available for e in self.candidates)
        self._others = [e for e in self.candidates if e.name != OURS and e.available]
        if self.source.theme in {*OUR_THEMES} - {*THEMES.get(self._language, ())}:
            self._others = []
        self._imports: dict[str, _Import | Attempt] = {}

    async def drawn(self) -> Drawn:
        text = self.source.text
        wants_picture = bool({*self.options.formats} & {*PICTURE_FORMATS})
        # A flowchart can be read as an activity diagram, but its author expects Mermaid's look.
        is_flow = self._language == "mermaid" and is_flowchart(text)
        has_their_theme = self.source.theme not in (None, *OUR_THEMES)
        prefers_others = self._others and wants_picture and (has_their_theme or is_flow)
        if self._may_draw_ours and not prefers_others:
            found = await self._import(text)
            if isinstance(found, _Import) and (self._is_whole(found) or not wants_picture):
                return await self._by_us(found, text)
        if drawn := await self._by_others(self.plain):
            return drawn
        mended = await self._mended()
        first_attempts = list(self.attempts)
        if self._is_refused and mended != self.plain and (drawn := await self._by_others(mended)):
            return drawn
        imports = [(await self._import(t), t) for t in (text, mended) * self._may_draw_ours]
        if usable := [(found, t) for found, t in imports if isinstance(found, _Import)]:
            return await self._by_us(*min(usable, key=lambda each: len(each[0].faults)))
        raise self._failure(first_attempts)

    async def validation(self) -> Validation:
        attempt = await self._check(self.plain)
        if attempt.outcome == "ok":
            return Validation(True, self._type, attempt.engine)
        mended = await self._mended()
        helps = mended != self.plain and (await self._check(mended)).outcome == "ok"
        errors = NotDrawnError(self.source, (attempt,)).notices
        return Validation(
            False, self._type, attempt.engine, errors, attempt.line, mended if helps else None
        )

    async def _check(self, text: str) -> Attempt:
        """By the language's own engine, since our reader forgives more. A server comes last."""
        for is_remote in (False, True):
            for info in (info for info in self._others if info.remote == is_remote):
                safe, _ = _for(info, *await self._safe(text))
                self.attempts.append(await self.engines.check(info, safe))
                if self.attempts[-1].outcome in ("ok", "refused"):
                    return self.attempts[-1]
            found = await self._import(text) if self._may_draw_ours else None
            if isinstance(found, _Import) and not found.faults:
                return Attempt(OURS, "ok")
        ours = self._imports.get(text)
        if isinstance(ours, _Import) and (fault := ours.faults[0]):
            return Attempt(
                OURS, "refused", reason=fault, line=int(str(dict(fault.values)["number"]))
            )
        if isinstance(ours, Attempt) and ours.outcome == "refused":
            return ours
        raise self._failure(self.attempts)

    @property
    def _is_refused(self) -> bool:
        return any(attempt.outcome == "refused" for attempt in self.attempts)

    def _is_whole(self, found: _Import) -> bool:
        if self._language not in SOURCE_FORMATS:
            return True
        return all(isinstance(warning, Aside) for warning in found.warnings)

    async def _mended(self) -> str:
        return str(await self.call("render.engines.mending:mend", self.plain, self._language))

    async def _safe(self, text: str) -> tuple[Source, list[Notice]]:
        arguments = (text, self._language, self.source.first_line)
        text, notes = await self.call("render.engines.references:without_references", *arguments)
        return replace(self.source, text=text), notes

    async def _import(self, text: str) -> _Import | Attempt:
        if text not in self._imports:
            started = time.perf_counter()
            # With empty lines before it, the reader's sentences name the lines of the whole file.
            padded = (
                "\n" * (self.source.first_line - 1) * (self._language not in XML_LANGUAGES) + text
            )
            try:
                found = await self.call("render.engines.local:import_one", padded, self._language)
                self._imports[text] = _Import(*found)
            except (SourceError, UnfitError) as error:
                self._imports[text] = failed_attempt(OURS, error, started)
        return self._imports[text]

    async def _by_us(self, found: _Import, text: str) -> Drawn:
        started = time.perf_counter()
        options = replace(self.options, as_far_as_possible=self.options.formats == DEFAULT_FORMATS)
        theme, diagram = self.source.theme, found.diagram
        if theme in OUR_THEMES:
            diagram = diagram.in_style(diagram.style.model_copy(update={str(theme): True}))
        rendered = await self.draw_ours(diagram, options)
        # What the language's own engine had against it is worth knowing, though we drew it.
        setbacks = NotDrawnError(self.source, tuple(self.attempts[:1])).notices
        self.attempts.append(Attempt(OURS, "ok", time.perf_counter() - started))
        warnings = [*found.warnings, *rendered.uxf_faults, *rendered.warnings, *setbacks]
        if theme and theme not in OUR_THEMES:
            warnings.append(
                Notice("A theme needs the language's own engine, so it is not applied.")
            )
        drawn = self._result(rendered.files, warnings, text)
        return replace(drawn, imported=dump_diagram(diagram))

    async def _by_others(self, text: str) -> Drawn | None:
        if not self._others:
            return None
        unreferenced = await self._safe(text)
        for info in self._others:
            safe, notes = _for(info, *unreferenced)
            attempt, rendered = await self.engines.draw(info, safe, self.options)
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
        own = SOURCE_FORMATS.get(self._language)
        files: dict[Format, bytes] = {own: text.encode()} if own and own in wanted else {}
        rest = tuple(name for name in wanted if name not in files)
        if not rest:
            return files, []
        can_import = own or self._language in XML_LANGUAGES
        if can_import and isinstance(found := await self._import(text), _Import):
            rendered = await self.draw_ours(found.diagram, replace(self.options, formats=rest))
            return files | rendered.files, [
                *found.warnings,
                *rendered.uxf_faults,
                *rendered.warnings,
            ]
        if self.options.formats == DEFAULT_FORMATS:
            return files, []
        return files, [
            Notice(
                "This source cannot be written as {formats}, only as png, svg, pdf, jpeg or html.",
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
        ours = self._imports.get(self.source.text) or self._imports.get(self.plain)
        # Our reader knows only a part of a language, so it speaks only if no engine has looked.
        if isinstance(ours, Attempt) and not attempts:
            attempts = [ours]
        if (not self._others and self._language not in (JSON, *XML_LANGUAGES)) or not attempts:
            missing = [info for info in self.candidates if not info.available]
            attempts = [*attempts, *map(_missing, missing[:_WAYS_NAMED])]
        return NotDrawnError(replace(self.source, text=self.plain), tuple(attempts))


def _for(engine: EngineInfo, source: Source, notes: list[Notice]) -> tuple[Source, list[Notice]]:
    """No secret goes to a server."""
    if not (engine.remote and (masked := mask(source.text)).found):
        return source, notes
    return replace(source, text=masked.text), [*notes, masked_in_message(masked.found)]


def _missing(info: EngineInfo) -> Attempt:
    reason = Notice("It is not available here. {hint}", hint=info.how_to_enable)
    return Attempt(info.name, "missing", reason=reason)

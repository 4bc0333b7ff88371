"""The engines that this installation has, and one try of one of them."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from importlib.metadata import version
from typing import Any, TypeVar

from diagram.core.notice import Notice, UserError
from diagram.types import CORE_TYPES
from pipeline.foreign.breaker import Breaker
from pipeline.foreign.results import Attempt, TypeInfo
from pipeline.foreign.settings import EngineSettings
from pipeline.metrics import measured_render
from pipeline.text.secrets import mask
from render.engines.base import EngineError, EngineInfo, SourceError, UnfitError
from render.engines.catalogue import (
    JSON,
    OUR_THEMES,
    THEMES,
    XML_LANGUAGES,
    UnknownNameError,
    language_of,
    source_types,
)
from render.engines.finding import Source
from render.engines.remote import Kroki, MermaidInk, PlantUmlServer, Server, UnreachableError
from render.options import Graphviz, Rendered, RenderOptions

T = TypeVar("T")
# Runs "module:function" in a drawing process.
Call = Callable[..., Awaitable[Any]]

OURS = "umlbot"
# Any engine but ours.
NATIVE = "native"
_OTHER_NAMES = {"mermaid": ("merman", "mermaidx"), "dot": ("graphviz",), "uxf": (OURS,)}
_IMPORTED = (
    *CORE_TYPES, "component", "deployment", "object", "c4plantuml",
    "plantuml", "mermaid", *XML_LANGUAGES, JSON,
)  # fmt: skip
# A busy machine can time even an example out.
_LOCAL_FAILURES_TOLERATED = 2


class Engines:
    def __init__(self, settings: EngineSettings, graphviz: Graphviz, call: Call) -> None:
        self._graphviz, self._call = graphviz, call
        self._off = {name for word in settings.off for name in _meant(word)}
        self._servers: dict[str, Server] = {
            "kroki": Kroki(settings.kroki_url, settings.server_seconds),
            "plantuml-server": PlantUmlServer(
                settings.plantuml_server_url, settings.server_seconds
            ),
            "mermaid-ink": MermaidInk(settings.mermaid_ink_url, settings.server_seconds),
        }
        self._all: list[EngineInfo] = []
        self.breaker = Breaker()

    async def all(self) -> list[EngineInfo]:
        """In the order in which they are tried. Asks no server."""
        if not self._all:
            local = await self._call("render.engines.local:describe", self._graphviz)
            ours = EngineInfo(OURS, _IMPORTED, version("umlbot"), Notice("It is built in."))
            found = [ours, *local, *(_described(*entry) for entry in self._servers.items())]
            if unknown := sorted(self._off - {info.name for info in found}):
                error = UnknownNameError("engine", unknown[0], (info.name for info in found))
                raise UserError(Notice("UMLBOT_ENGINES_OFF is wrong."), *error.notices)
            hint = Notice("Take it out of UMLBOT_ENGINES_OFF.")
            self._all = [
                replace(info, version=None, how_to_enable=hint) if info.name in self._off else info
                for info in found
            ]
        return self._all

    async def probed(self) -> list[EngineInfo]:
        """As `all`, but Kroki is asked for its version."""
        found = list(await self.all())
        for index, info in enumerate(found):
            if info.remote and info.available:
                try:
                    found[index] = replace(info, version=await self._servers[info.name].version())
                except EngineError as error:
                    found[index] = replace(info, version=None, how_to_enable=error.notices[0])
        return found

    async def added_types(self) -> dict[str, str]:
        """Those of plug-ins, with their examples."""
        return {name: text for info in await self.all() for name, text in info.examples.items()}

    async def types(self) -> list[TypeInfo]:
        examples = {name: entry.example for name, entry in source_types().items()}
        added = await self.added_types()
        return [
            await self._type(name, text) for name, text in (examples | added | examples).items()
        ]

    async def themes(self, type_: str) -> tuple[str, ...]:
        added = (theme for info in await self.all() if type_ in info.types for theme in info.themes)
        ours = OUR_THEMES if type_ in _IMPORTED else ()
        return tuple(dict.fromkeys((*THEMES.get(language_of(type_), ()), *ours, *added)))

    async def for_type(self, type_: str, wanted: str | None = None) -> list[EngineInfo]:
        """Those that know the type, available or not."""
        engines = await self.all()
        # Each of PlantUML's types is only a name for its source.
        names = {type_, language_of(type_)} if wanted == OURS else {type_}
        knowing = [info for info in engines if names & set(info.types)]
        if not wanted:
            return knowing
        if wanted == NATIVE:
            return [info for info in knowing if info.name != OURS] or knowing
        if not any(info.name in _meant(wanted) for info in engines):
            raise UnknownNameError("engine", wanted, [*(info.name for info in engines), NATIVE])
        if chosen := [info for info in knowing if info.name in _meant(wanted)]:
            return chosen
        raise UserError(
            Notice(
                "The engine {engine} does not draw {type}. These do: {engines}.",
                engine=wanted,
                type=type_,
                engines=", ".join(info.name for info in knowing),
            )
        )

    async def draw(
        self, info: EngineInfo, source: Source, options: RenderOptions
    ) -> tuple[Attempt, Rendered | None]:
        async def work() -> Any:
            if not info.remote:
                arguments = (info.name, source.text, source.type, source.theme, options)
                return await self._call("render.engines.local:draw", *arguments, work=info.name)
            svg = await self._from_server(info, source)
            return await self._call(
                "render.engines.local:finish", svg, source.text, source.theme, options
            )

        return await self._attempt(info, source, work)

    async def check(self, info: EngineInfo, source: Source) -> Attempt:
        async def work() -> Any:
            if info.remote:
                return await self._from_server(info, source)
            arguments = (info.name, source.text, source.type, self._graphviz)
            return await self._call("render.engines.local:check", *arguments)

        return (await self._attempt(info, source, work))[0]

    async def pages_for(self, text: str, type_: str) -> dict[str, str]:
        """By server, an address that sends it the source. None holds a secret or a password."""
        named = {
            i.name: self._servers[i.name]
            for i in await self.for_type(type_)
            if i.remote and i.available
        }
        return {
            name: server.url + path
            for name, server in named.items()
            if "@" not in server.url and (path := server.page_for(mask(text).text, type_))
        }

    def version(self, info: EngineInfo) -> str:
        """For the cache's key, so it asks no server."""
        if not info.remote:
            return info.version or ""
        server = self._servers[info.name]
        return f"{server.url} {server.last_version}"

    async def close(self) -> None:
        for server in self._servers.values():
            await server.close()

    async def _from_server(self, info: EngineInfo, source: Source) -> str:
        asking = self._servers[info.name].svg(source.text, str(source.type), source.theme)
        return await measured_render(info.name, asking)

    async def _attempt(
        self, info: EngineInfo, source: Source, work: Callable[[], Awaitable[T]]
    ) -> tuple[Attempt, T | None]:
        # Kroki can lose the helper for one language, and go on drawing the others.
        whole, part = info.name, f"{info.name}/{language_of(str(source.type))}"
        if seconds := self.breaker.seconds_left(whole, part):
            notice = Notice(
                "It has just failed, and is tried again in {seconds} s.", seconds=seconds
            )
            return Attempt(info.name, "skipped", reason=notice), None
        started = time.perf_counter()
        try:
            result = await work()
        except UserError as error:
            attempt = failed_attempt(info.name, error, started, source.first_line)
            if isinstance(error, EngineError) and not isinstance(error, UnfitError):
                if info.remote:
                    self.breaker.failed(whole if isinstance(error, UnreachableError) else part)
                elif await self._draws_its_example(info, str(source.type)):
                    self.breaker.worked(part)
                else:
                    self.breaker.failed(part, _LOCAL_FAILURES_TOLERATED)
            return attempt, None
        self.breaker.worked(whole, part)
        return Attempt(info.name, "ok", time.perf_counter() - started), result

    async def _draws_its_example(self, info: EngineInfo, type_: str) -> bool:
        """Then one source was too much for it, which must not stop everyone else's."""
        example = info.examples.get(type_) or source_types()[type_].example
        options = RenderOptions(formats=("svg",), graphviz=self._graphviz)
        try:
            await self._call("render.engines.local:draw", info.name, example, type_, None, options)
        except UserError:
            return False
        return True

    async def _type(self, name: str, example: str) -> TypeInfo:
        # We import only a part of these languages, so they need an engine of their own.
        wanted = NATIVE if name in ("plantuml", "mermaid") else None
        knowing = await self.for_type(name, wanted)
        usable = tuple(info.name for info in knowing if info.available)
        hint = None if usable else knowing[0].how_to_enable
        return TypeInfo(name, language_of(name), example, await self.themes(name), usable, hint)


def failed_attempt(engine: str, error: UserError, started: float, first_line: int = 1) -> Attempt:
    seconds = time.perf_counter() - started
    if not isinstance(error, SourceError):
        return Attempt(engine, "failed", seconds, error.notices[0])
    line = error.line + first_line - 1 if error.line else None
    return Attempt(engine, "refused", seconds, error.notices[0], line)


def _meant(word: str) -> tuple[str, ...]:
    return _OTHER_NAMES.get(word.lower(), (word.lower(),))


def _described(name: str, server: Server) -> EngineInfo:
    hint = Notice("Name a server in {setting}. It gets to see the source.", setting=server.setting)
    return EngineInfo(name, server.types, "" if server.url else None, hint, remote=True)

"""Servers that draw: Kroki, a PlantUML server and mermaid.ink. Each is asked for SVG only."""

import asyncio
import json
import re
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from diagram.core.notice import Notice
from render.engines.base import EngineError, SourceError, UnfitError
from render.engines.catalogue import D2_THEMES, language_of, source_types
from render.engines.plantuml import complete
from render.formats.links import for_kroki, for_mermaid, for_plantuml

if TYPE_CHECKING:
    import httpx

_LARGEST_ANSWER = 20_000_000
_REASON_LENGTH = 300
_ONLY_OURS = ("drawio", "xmi")
# Earlier versions run code from TikZ source, and read files through BPMN, Mermaid and Vega.
_OLDEST_KROKI = (0, 32, 1)
_HEALTH_SECONDS = 300


class UnreachableError(EngineError):
    """The whole server is out, not only its engine for one type."""


class _Answer(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str


class Server(ABC):
    setting: ClassVar[str]
    # Empty for all.
    language: ClassVar[str] = ""

    def __init__(self, url: str, seconds: float) -> None:
        self.url = url.rstrip("/")
        self.last_version = ""
        self._seconds = seconds
        self._client: httpx.AsyncClient | None = None

    @property
    def types(self) -> tuple[str, ...]:
        known = (t for t in source_types().values() if t.name not in _ONLY_OURS)
        return tuple(t.name for t in known if self.language in ("", t.language))

    @abstractmethod
    async def svg(self, source: str, type_: str, theme: str | None) -> str: ...

    async def version(self) -> str:
        """Empty if the server does not tell. Raises `EngineError` if it cannot be used."""
        return ""

    def page_for(self, source: str, type_: str) -> str:
        """The path at which a browser gets it drawn. Empty if there is none."""
        return ""

    async def close(self) -> None:
        if self._client:
            await self._client.aclose()

    async def _ask(self, method: str, path: str, **more: Any) -> _Answer:
        """No message names the address, which may hold a password. Redirects are not followed."""
        # Most installations name no server, and it takes a tenth of a second to load.
        import httpx

        self._client = self._client or httpx.AsyncClient(timeout=None)
        try:
            async with (
                asyncio.timeout(self._seconds),
                self._client.stream(method, self.url + path, **more) as response,
            ):
                body = bytearray()
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > _LARGEST_ANSWER:
                        raise UnfitError(Notice("The source or its picture is too large for it."))
        except TimeoutError:
            notice = Notice("It gave no answer within {seconds} s.", seconds=f"{self._seconds:g}")
            raise UnreachableError(notice) from None
        except httpx.InvalidURL:
            raise UnfitError(Notice("The source or its picture is too large for it.")) from None
        except httpx.HTTPError as error:
            notice = Notice("It cannot be reached ({error}).", error=type(error).__name__)
            raise UnreachableError(notice) from None
        return _Answer(response.status_code, response.headers, body.decode(errors="replace"))


class Kroki(Server):
    setting = "UMLBOT_KROKI_URL"
    _asked_at: float | None = None

    async def version(self) -> str:
        if self._asked_at is None or time.monotonic() - self._asked_at > _HEALTH_SECONDS:
            answer = await self._ask("GET", "/health")
            # A proxy in front of it may hide this route.
            self.last_version = _field(answer.text, "version", "kroki", "number")
            self._asked_at = time.monotonic()
        numbers = tuple(map(int, re.findall(r"\d{1,6}", self.last_version)[:3]))
        if numbers and numbers < _OLDEST_KROKI:
            raise UnfitError(
                Notice(
                    "Version {version} has known security holes. Update it to 0.32.1 or later.",
                    version=self.last_version[:20],
                )
            )
        return self.last_version

    async def svg(self, source: str, type_: str, theme: str | None) -> str:
        await self.version()
        language, moved = language_of(type_), 0
        request: dict[str, Any] = {}
        if language == "plantuml":
            source, moved = complete(source, theme)
        elif language == "mermaid" and theme:
            source += f'\n%%{{init: {{"theme": "{theme}"}}}}%%'
        elif language == "d2" and theme:
            request["diagram_options"] = {"theme": D2_THEMES[theme]}
        # With an image type in Accept, an error would come as a picture.
        answer = await self._ask(
            "POST",
            f"/{_route(type_)}/svg",
            json={"diagram_source": source, **request},
            headers={"Accept": "application/json"},
        )
        return _svg_of(answer, _field(answer.text, "error", "message") or answer.text, moved)

    def page_for(self, source: str, type_: str) -> str:
        whole = complete(source, None)[0] if language_of(type_) == "plantuml" else source
        return f"/{_route(type_)}/svg/{for_kroki(whole)}"


def _route(type_: str) -> str:
    return type_ if type_ == "c4plantuml" else language_of(type_)


class PlantUmlServer(Server):
    setting = "UMLBOT_PLANTUML_SERVER_URL"
    language = "plantuml"

    async def svg(self, source: str, type_: str, theme: str | None) -> str:
        source, moved = complete(source, theme)
        answer = await self._ask("GET", f"/svg/{for_plantuml(source)}")
        reason = answer.headers.get("X-PlantUML-Diagram-Error", "")
        line = answer.headers.get("X-PlantUML-Diagram-Error-Line", "")
        if reason:
            raise SourceError(reason, max(int(line) - moved, 1) if line.isdecimal() else None)
        return _svg_of(answer, "")

    def page_for(self, source: str, type_: str) -> str:
        return f"/uml/{for_plantuml(complete(source, None)[0])}"


class MermaidInk(Server):
    setting = "UMLBOT_MERMAID_INK_URL"
    language = "mermaid"

    async def svg(self, source: str, type_: str, theme: str | None) -> str:
        packed = for_mermaid(source, {"theme": theme or "default"})
        answer = await self._ask("GET", f"/svg/{packed}")
        return _svg_of(answer, answer.text)


def _svg_of(answer: _Answer, complaint: str, moved: int = 0) -> str:
    if answer.status == 200:
        return answer.text
    # A stack trace may follow the message.
    message = re.split(r"\n\s+at ", complaint)[0][: 10 * _REASON_LENGTH]
    reason = " ".join(re.sub(r"^Error \d+: ", "", message).split())[:_REASON_LENGTH]
    if answer.status == 400:
        line = re.search(r"\bline:? (\d{1,7})", reason, re.IGNORECASE)
        raise SourceError(reason or "HTTP 400", max(int(line[1]) - moved, 1) if line else None)
    if answer.status in (413, 414, 431):
        raise UnfitError(Notice("The source or its picture is too large for it."))
    reason = "" if reason.startswith("<") else reason
    raise EngineError(Notice("{reason}", reason=f"HTTP {answer.status} {reason}".strip()))


def _field(text: str, *path: str) -> str:
    try:
        value = json.loads(text)
        for key in path:
            value = value[key]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    return str(value)

"""The ASGI app of `umlbot serve`."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from adapters.messages import Platform
from bot.settings import Settings
from bot.store.base import Store
from umlbot.messengers import Messenger
from umlbot.web.listener import HttpServer, listen

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Web:
    task: asyncio.Task[None]
    # The platforms that this process has reached; `/readyz` reads it.
    connected: set[Platform]
    _server: HttpServer

    async def stop(self) -> None:
        """Answers the requests in flight, and takes no more."""
        self._server.should_exit = True
        await asyncio.wait([self.task])


@contextlib.asynccontextmanager
async def serving_http(
    settings: Settings, store: Store, messengers: Mapping[Platform, Messenger], role: str = "all"
) -> AsyncIterator[Web]:
    """A worker serves health, metrics and the console, but none of the messengers' routes."""

    async def health(_: Request) -> PlainTextResponse:
        return PlainTextResponse("ok")

    routes = [] if role == "worker" else [r for m in messengers.values() for r in m.routes()]
    server = HttpServer(Starlette(routes=[Route("/healthz", health), *routes]))
    with listen(settings.host, settings.port, "Set UMLBOT_HOST and UMLBOT_PORT.") as listener:
        log.info("Listening on %s port %s", *listener.getsockname()[:2])
        web = Web(asyncio.create_task(server.serve([listener])), set(), server)
        try:
            yield web
        finally:
            await web.stop()

"""The ASGI app of `umlbot serve`, and the console alone for `umlbot admin`."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.routing import BaseRoute, Mount

from adapters.traits import Platform
from bot.config.settings import Settings, load_settings
from bot.store.base import Store, StoreError
from bot.store.opening import open_store
from umlbot.operations.journal import keeping_journal, kept_log
from umlbot.operations.listener import HttpServer, listen, local_address
from umlbot.operations.messengers import Messenger
from umlbot.web.console import Console
from umlbot.web.health import health_routes

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Web:
    task: asyncio.Task[None]
    # The platforms that this process has reached; `/readyz` reads it.
    connected: set[Platform]
    # What is wrong now with one that it had reached.
    troubles: dict[str, str]
    _server: HttpServer

    async def stop(self) -> None:
        """Answers the requests in flight, and takes no more."""
        self._server.should_exit = True
        await asyncio.wait([self.task])


@contextlib.asynccontextmanager
async def serving_http(
    settings: Settings, store: Store, messengers: Mapping[Platform, Messenger], role: str = "all"
) -> AsyncIterator[Web]:
    """A worker serves only health and metrics."""
    connected: set[Platform] = set()
    troubles: dict[str, str] = {}
    routes = health_routes(store, role, connected)
    async with contextlib.AsyncExitStack() as stack:
        remedy = "Set UMLBOT_HOST and UMLBOT_PORT."
        listener = stack.enter_context(listen(settings.host, settings.port, remedy))
        await stack.enter_async_context(
            keeping_journal(settings, store.shared, role, connected, troubles)
        )
        log.info("Listening on %s port %s", *listener.getsockname()[:2])
        if role != "worker":
            console = Console(
                settings.public_url or local_address(listener),
                lambda: settings,
                lambda _: contextlib.nullcontext(store),
                writable=settings.admin_write,
                serving=store.shared,
            )
            stack.push_async_callback(console.close)
            routes += [route for messenger in messengers.values() for route in messenger.routes()]
            routes += console.routes()
        web = _start(settings, routes, listener, connected, troubles)
        stack.push_async_callback(web.stop)
        yield web


async def serve_console(
    settings: Settings, host: str, port: int, *, write: bool, stop: asyncio.Event
) -> None:
    """It reads the settings anew for each page, so that they can be filled in while it runs."""
    remedy = "Choose others with --host and --port."
    with listen(host, port, remedy) as listener, kept_log(settings) as own_log:

        @contextlib.asynccontextmanager
        async def visited(current: Settings) -> AsyncIterator[Store]:
            async with open_store(current, guest=True) as store:
                yield store
                with contextlib.suppress(StoreError):
                    await own_log.save(store.shared)

        writable = write or settings.admin_write
        console = Console(local_address(listener), load_settings, visited, writable=writable)
        web = _start(settings, console.routes(), listener, set(), {})
        try:
            await stop.wait()
        finally:
            await web.stop()
            await console.close()


def _start(
    settings: Settings,
    routes: Sequence[BaseRoute],
    listener: socket.socket,
    connected: set[Platform],
    troubles: dict[str, str],
) -> Web:
    # Some proxies strip the sub-path and some do not, and probes come without it.
    if prefix := urlsplit(settings.public_url).path:
        routes = [*routes, Mount(prefix, routes=routes)]
    server = HttpServer(Starlette(routes=routes))
    return Web(asyncio.create_task(server.serve([listener])), connected, troubles, server)

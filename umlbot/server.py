"""`umlbot serve`: the messengers, the worker and the one HTTP listener."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import Iterator, Mapping

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from adapters.channel import TemporaryError
from adapters.messages import Platform
from bot.models import configured_model
from bot.settings import Settings, SettingsError
from bot.store.sqlite import SqliteStore
from umlbot.local_model import announce_local_models, local_models
from umlbot.messengers import Messenger, configured_messengers
from umlbot.running import RunningBot, running_bot

log = logging.getLogger(__name__)

DATABASE = "umlbot.sqlite3"
_CONNECT_PAUSE = 5
_SHUTDOWN_SECONDS = 5


async def serve(settings: Settings, stop: asyncio.Event) -> None:
    messengers = configured_messengers(settings)
    _check(settings, messengers)
    async with contextlib.AsyncExitStack() as stack:
        for messenger in messengers.values():
            stack.push_async_callback(messenger.close)
        store = SqliteStore(settings.data_dir / DATABASE)
        stack.push_async_callback(store.close)
        listener = stack.enter_context(_listen(settings))
        bot = await stack.enter_async_context(running_bot(settings, store, messengers))
        http = _HttpServer(_app(messengers))
        serving = asyncio.create_task(http.serve([listener]))
        log.info("Listening on %s port %s", *listener.getsockname()[:2])
        tasks = [
            asyncio.create_task(stop.wait()),
            asyncio.create_task(_run_messengers(bot, messengers)),
        ]
        try:
            done, _ = await asyncio.wait([serving, *tasks], return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            http.should_exit = True
            for task in tasks:
                task.cancel()
            await asyncio.gather(serving, *tasks, return_exceptions=True)


def _check(settings: Settings, messengers: Mapping[Platform, Messenger]) -> None:
    if not messengers:
        raise SettingsError(
            "No messenger has credentials. Set SLACK_BOT_TOKEN or TELEGRAM_BOT_TOKEN as the README "
            "describes, or try `umlbot chat` in the terminal."
        )
    if configured_model(settings) is None:
        raise SettingsError(
            "No model is chosen. Set OPENAI_API_KEY, ANTHROPIC_API_KEY or OPENAI_BASE_URL, or "
            "UMLBOT_MODEL=local for the small embedded model."
        )
    if settings.redis_url:
        raise SettingsError("This release stores in SQLite only. Unset UMLBOT_REDIS_URL.")


async def _run_messengers(bot: RunningBot, messengers: Mapping[Platform, Messenger]) -> None:
    await announce_local_models(bot.services.settings, bot.services.models, log.info)
    for model in local_models(bot.services.models):
        await model.prepare()
    try:
        async with asyncio.TaskGroup() as group:
            for platform, messenger in messengers.items():
                group.create_task(_run_messenger(bot, platform, messenger))
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


async def _run_messenger(bot: RunningBot, platform: Platform, messenger: Messenger) -> None:
    while True:
        try:
            await messenger.connect(bot.gateway)
            break
        except TemporaryError as error:
            log.warning("%s cannot be reached (%s); trying again", platform.title(), error)
            await asyncio.sleep(error.retry_after or _CONNECT_PAUSE)
    log.info("Connected to %s", platform.title())
    await bot.worker.resume(platform)
    await messenger.listen()


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise SettingsError(
            f"Cannot listen on {settings.host} port {settings.port}: {error.strerror}. "
            "Set UMLBOT_HOST and UMLBOT_PORT."
        ) from error


def _app(messengers: Mapping[Platform, Messenger]) -> Starlette:
    async def health(_: Request) -> PlainTextResponse:
        return PlainTextResponse("ok")

    routes = [route for messenger in messengers.values() for route in messenger.routes()]
    return Starlette(routes=[Route("/healthz", health), *routes])


class _HttpServer(uvicorn.Server):
    def __init__(self, app: Starlette) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                log_config=None,
                access_log=False,
                lifespan="off",
                ws="none",
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
        )

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals stop the whole service, in its own order."""
        yield

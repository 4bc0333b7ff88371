"""`umlbot serve`: the messengers, the worker and the one HTTP listener."""

import asyncio
import contextlib
import gc
import logging
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from adapters.channel import TemporaryError
from adapters.listening import Backoff
from adapters.traits import Platform
from bot.config.models import NO_MODEL_CHOSEN, configured_model
from bot.config.settings import Settings, SettingsError
from bot.inbound.gateway import Gateway
from bot.runtime.leases import exclusively
from bot.store.base import Store, StoreError
from bot.store.opening import open_store
from umlbot.local_model import announce_local_models, local_models
from umlbot.operations.messengers import Messenger, configured_messengers
from umlbot.service.running import RunningBot, running_bot
from umlbot.web.app import Web, serving_http

if TYPE_CHECKING:
    from bot.runtime.queue import Queue

log = logging.getLogger(__name__)

_WATCH_SECONDS = 15
_THREAD_SWITCH_SECONDS = 0.0005


async def serve(settings: Settings, stop: asyncio.Event, role: str = "all") -> None:
    """A gateway only receives and stores. A worker only takes turns and posts."""
    _check(settings, role)
    async with contextlib.AsyncExitStack() as stack:
        store = await stack.enter_async_context(open_store(settings))
        for warning in await store.warnings():
            log.warning("%s", warning)
        messengers = configured_messengers(settings, store.shared)
        for messenger in messengers.values():
            stack.push_async_callback(messenger.close)
        web = await stack.enter_async_context(serving_http(settings, store, messengers, role))
        queue = bot = None
        if settings.redis_url:
            from bot.runtime.queue import open_queue

            queue = await stack.enter_async_context(open_queue(settings, store))
        if queue and role == "gateway":
            gateway = Gateway(settings, store, queue.wake)
        else:
            bot = await stack.enter_async_context(running_bot(settings, store, messengers, queue))
            gateway = bot.gateway
        stack.enter_context(_short_pauses())
        await _Service(settings, role, store, messengers, web, gateway, bot, queue).run(stop)


def _check(settings: Settings, role: str) -> None:
    if role != "all" and not settings.redis_url:
        raise SettingsError(
            f"A {role} needs Redis to reach the other processes. Set UMLBOT_REDIS_URL, or leave "
            "out --role."
        )
    if not configured_messengers(settings):
        raise SettingsError(
            "No messenger has credentials. Set SLACK_BOT_TOKEN or TELEGRAM_BOT_TOKEN as the README "
            "describes, or try `umlbot chat` in the terminal."
        )
    if role != "gateway" and configured_model(settings) is None:
        raise SettingsError(NO_MODEL_CHOSEN)


@contextlib.contextmanager
def _short_pauses() -> Iterator[None]:
    """An acknowledgement waits for every pause of the interpreter."""
    # A full collection would walk all that the libraries have built at import.
    gc.freeze()
    # SQLite's thread waits this long for a busy event loop, at every step of every statement.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
        gc.unfreeze()


@dataclass(frozen=True)
class _Service:
    settings: Settings
    role: str
    store: Store
    messengers: Mapping[Platform, Messenger]
    web: Web
    gateway: Gateway
    bot: RunningBot | None
    queue: "Queue | None"

    async def run(self, stop: asyncio.Event) -> None:
        tasks = [asyncio.create_task(stop.wait()), asyncio.create_task(self._start())]
        try:
            done, _ = await asyncio.wait(
                [self.web.task, *tasks], return_when=asyncio.FIRST_COMPLETED
            )
            for task in done:
                task.result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(self.web.stop(), self._finish(), *tasks, return_exceptions=True)

    async def _finish(self) -> None:
        if self.bot:
            await self.bot.worker.finish(self.settings.shutdown_seconds)
        if self.queue:
            self.queue.hand_back()

    async def _start(self) -> None:
        if self.bot:
            await announce_local_models(self.settings, self.bot.services.models, log.info)
            for model in local_models(self.bot.services.models):
                await model.prepare()
        try:
            async with asyncio.TaskGroup() as group:
                for platform in self.messengers:
                    group.create_task(self._run_messenger(platform))
                    group.create_task(self._watch(platform))
                if self.bot and self.queue:
                    group.create_task(self.queue.work(self.bot.worker.drain))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _watch(self, platform: Platform) -> None:
        """A token can be revoked at any time, and a webhook would only fall silent."""
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            if platform not in self.web.connected:
                continue
            try:
                trouble = await self.messengers[platform].trouble()
            except Exception as error:
                # A proxy's error page can make a client library raise anything.
                trouble = f"Its answer cannot be read ({type(error).__name__})"
            self.web.troubles[platform] = trouble

    async def _run_messenger(self, platform: Platform) -> None:
        messenger, settings, bot = self.messengers[platform], self.settings, self.bot
        backoff = Backoff(log, f"Connecting to {platform.title()}", StoreError)
        await backoff.until_it_works(
            lambda: messenger.connect(self.gateway), TemporaryError, StoreError
        )
        log.info("Connected to %s", platform.title())
        self.web.connected.add(platform)
        if bot:
            await backoff.until_it_works(
                lambda: bot.worker.resume(platform), TemporaryError, StoreError
            )
        if self.role == "worker":
            return
        if self.queue and messenger.listens_alone:
            shared, seconds = self.store.shared, settings.lease_seconds
            await exclusively(shared, f"polling {platform.title()}", seconds, messenger.listen)
        else:
            await messenger.listen()

"""The conversation's parts, put together and taken apart again."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from adapters.channel import Channel
from adapters.traits import Platform
from bot.config.models import Models
from bot.config.settings import Settings
from bot.inbound.gateway import Gateway
from bot.runtime.worker import Worker
from bot.store.base import Store
from bot.turn.turn import Services
from umlbot.rendering import open_drawer

if TYPE_CHECKING:
    from bot.runtime.queue import Queue


@dataclass(frozen=True)
class RunningBot:
    services: Services
    gateway: Gateway
    worker: Worker


@contextlib.asynccontextmanager
async def running_bot(
    settings: Settings,
    store: Store,
    channels: Mapping[Platform, Channel],
    queue: "Queue | None" = None,
) -> AsyncIterator[RunningBot]:
    async with contextlib.aclosing(Models(settings)) as models, open_drawer(settings) as drawer:
        # Importing a provider's library takes seconds, which no acknowledgement should wait for.
        for choice in models.offered:
            models.for_roles(choice)
        services = Services(settings, store, channels, models, drawer)
        worker = Worker(services, queue.wake if queue else None)
        regular = worker.search_regularly(), worker.sweep_regularly(), drawer.warm_up()
        chores = [asyncio.create_task(chore) for chore in regular]
        try:
            yield RunningBot(services, Gateway(settings, store, worker.wake), worker)
        finally:
            for chore in chores:
                chore.cancel()
            await asyncio.gather(worker.stop(), *chores, return_exceptions=True)

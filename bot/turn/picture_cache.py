"""The cache of pictures in the store, where all workers find it and `forget` reaches it."""

import logging
from dataclasses import dataclass

from bot.config.settings import Settings
from bot.store.base import CacheBounds, Store, StoreError
from bot.turn.turn import Turn
from pipeline.drawer import Drawer

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class StoreCache:
    """A cache that fails costs only time."""

    store: Store
    settings: Settings
    conversation: str = ""
    # "From the cache" must not tell one chat what another has drawn.
    chat: str = ""

    async def get(self, key: str) -> bytes | None:
        try:
            return await self.store.shared.cached(self.chat + key, self.conversation)
        except StoreError as error:
            log.warning("The cache of pictures cannot be read: %s", error)
            return None

    async def put(self, key: str, content: bytes) -> None:
        own = self.settings.drawing_limits.engines
        bounds = CacheBounds(own.cache_hours * 3600, own.cache_entries, int(own.cache_mb * 1e6))
        try:
            if bounds.count:
                await self.store.shared.cache(self.chat + key, content, bounds, self.conversation)
        except StoreError as error:
            log.warning("The cache of pictures cannot be written: %s", error)


def drawer_of(turn: Turn) -> Drawer:
    services, conversation = turn.services, turn.conversation
    return services.drawer.with_cache(
        StoreCache(services.store, services.settings, conversation.id, conversation.place.chat_key)
    )

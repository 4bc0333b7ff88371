"""The store that the settings name."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator

from bot.config.settings import Settings
from bot.store.base import Store, StoreError
from bot.store.sqlite.store import SqliteStore

log = logging.getLogger(__name__)

DATABASE = "umlbot.sqlite3"
# Redis is often started at the same moment.
_WAIT_FOR_REDIS = 10


@contextlib.asynccontextmanager
async def open_store(settings: Settings, *, guest: bool = False) -> AsyncIterator[Store]:
    """A guest takes no turns, so it may open the SQLite file beside the running service."""
    store: Store
    if url := settings.redis_url.get_secret_value():
        store = await _open_redis(url, 0 if guest else _WAIT_FOR_REDIS)
    else:
        store = SqliteStore(settings.data_dir / DATABASE, guest=guest)
    try:
        yield store
    finally:
        await store.close()


async def _open_redis(url: str, patience: float) -> Store:
    from bot.store.redis.link import Link, UnreachableError
    from bot.store.redis.store import RedisStore

    link, deadline = Link(url), time.monotonic() + patience
    try:
        while True:
            try:
                await link.check()
                return RedisStore(link)
            except UnreachableError:
                if time.monotonic() >= deadline:
                    raise
                log.info("Waiting for %s", link.name)
                await asyncio.sleep(1)
    except BaseException:
        await link.close()
        raise


@contextlib.asynccontextmanager
async def answered_within(seconds: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise StoreError(f"The store did not answer within {seconds} s.") from None

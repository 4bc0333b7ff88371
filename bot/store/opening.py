"""The store that the settings name."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator

from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_delay, wait_fixed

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

    link = Link(url)
    try:
        await AsyncRetrying(
            retry=retry_if_exception_type(UnreachableError),
            wait=wait_fixed(1),
            stop=stop_after_delay(patience),
            before_sleep=lambda _: log.info("Waiting for %s", link.name),
            reraise=True,
        )(link.check)
        return RedisStore(link)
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

"""The store that the settings name."""

import contextlib
from collections.abc import AsyncIterator

from bot.settings import Settings
from bot.store.base import Store
from bot.store.sqlite import SqliteStore

DATABASE = "umlbot.sqlite3"


@contextlib.asynccontextmanager
async def open_store(settings: Settings, *, guest: bool = False) -> AsyncIterator[Store]:
    """A guest takes no turns, so it may open the SQLite file beside the running service."""
    store = SqliteStore(settings.data_dir / DATABASE, guest=guest)
    try:
        yield store
    finally:
        await store.close()

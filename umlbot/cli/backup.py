"""`umlbot backup` and `umlbot restore`, for whichever store the settings name."""

import contextlib
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator
from pathlib import Path

from bot.config.settings import Settings
from bot.store.archive import Archive, Saved, SavedValue, read_backup, writing_backup
from bot.store.base import StoreError
from bot.store.opening import DATABASE
from bot.store.redis.archive import RedisArchive
from bot.store.redis.link import RESTORING, Link
from bot.store.redis.shared import RedisShared
from bot.store.sqlite.archive import SqliteArchive, copy_database
from umlbot.operations.journal import read_processes

# What expires sooner is about the running processes: their leases and heartbeats.
_WORTH_KEEPING_SECONDS = 60


async def backup(settings: Settings, path: Path, *, replace: bool) -> str:
    """Says what it has done."""
    if path.is_dir() or not path.parent.is_dir():
        raise StoreError(f"{path} is not a file's name in a folder that exists.")
    if path.resolve() == (settings.data_dir / DATABASE).resolve():
        raise StoreError(f"{path} is the store itself. Choose another name.")
    if path.exists() and not replace:
        raise StoreError(f"{path} exists. Choose another name, or add --replace.")
    kinds: Counter[str] = Counter()
    async with _source(settings, path.parent) as archive:
        with writing_backup(path) as write:
            async for record in archive.dump():
                if not _is_fleeting(record):
                    write(record)
                    kinds[record.kind] += 1
        return f"Saved {_summary(kinds)} from {archive.name} to {path}."


async def restore(settings: Settings, path: Path, *, replace: bool) -> str:
    """Says what it has done."""
    # Read to its end first, so that a damaged file changes nothing.
    kinds: Counter[str] = Counter(record.kind for record in read_backup(path))
    async with open_target(settings) as (archive, half_restored):
        if not (replace or half_restored) and await _holds_data(archive):
            raise StoreError(
                f"{archive.name} holds data already. Nothing was changed. To delete all of that "
                "for the backup's, add --replace."
            )
        await archive.replace(read_backup(path))
        return f"Restored {_summary(kinds)} from {path} to {archive.name}."


@contextlib.asynccontextmanager
async def _source(settings: Settings, scratch: Path) -> AsyncIterator[Archive]:
    async with contextlib.AsyncExitStack() as stack:
        if url := settings.redis_url.get_secret_value():
            link = Link(url)
            stack.push_async_callback(link.close)
            if await link.call("GET", "format") is None:
                raise StoreError(f"{link.name} holds nothing of umlbot's. Check UMLBOT_REDIS_URL.")
            await link.check()
            yield RedisArchive(link)
            return
        folder = stack.enter_context(tempfile.TemporaryDirectory(dir=scratch, prefix=".umlbot-"))
        original, copy = settings.data_dir / DATABASE, Path(folder, DATABASE)
        copy_database(original, copy)
        archive = SqliteArchive(copy)
        stack.push_async_callback(archive.close)
        archive.name = str(original)
        yield archive


@contextlib.asynccontextmanager
async def open_target(settings: Settings) -> AsyncIterator[tuple[Archive, bool]]:
    """A store that no service is using, and whether a restore into it was interrupted."""
    async with contextlib.AsyncExitStack() as stack:
        if not (url := settings.redis_url.get_secret_value()):
            archive = SqliteArchive(settings.data_dir / DATABASE)
            stack.push_async_callback(archive.close)
            yield archive, False
            return
        link = Link(url)
        stack.push_async_callback(link.close)
        if not (half_restored := await link.call("GET", "format") == RESTORING.encode()):
            await link.check()
            if running := await read_processes(RedisShared(link)):
                names = ", ".join(process.name for process in running)
                raise StoreError(f"umlbot is running on {link.name}: {names}. Stop it first.")
        yield RedisArchive(link), half_restored


async def _holds_data(archive: Archive) -> bool:
    """A service that has only been started leaves a log, and values that expire."""
    async for record in archive.dump():
        is_lasting = isinstance(record, SavedValue) and record.expires is None
        if is_lasting or record.kind in ("conversation", "setting"):
            return True
    return False


def _is_fleeting(record: Saved) -> bool:
    expires = record.expires if isinstance(record, SavedValue) else None
    return expires is not None and expires < time.time() + _WORTH_KEEPING_SECONDS


def _summary(kinds: Counter[str]) -> str:
    count = kinds["conversation"]
    return f"{count} conversation{'' if count == 1 else 's'}"

"""The connection to Redis: one script for all that is atomic, and errors that are safe to log."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Iterator
from importlib.resources import files
from typing import Any

from redis import exceptions
from redis.asyncio import ConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from bot.store.base import StoreError

PREFIX = "umlbot:"
FORMAT_VERSION = 1
# In the format's place while a restore runs.
RESTORING = "restoring"
_CONNECTIONS = 64
_PATIENCE = 10
_PARTS = ("layout.lua", "shared.lua", "conversations.lua")
# Checked at every call, since a newer release may start while this one runs.
_DISPATCH = """
local format = call('GET', 'format')
if format and format ~= ARGV[1] then return redis.error_reply('FORMAT ' .. format) end
return op[ARGV[2]](unpack(ARGV, 3))
"""
_BAD_URL = (
    "UMLBOT_REDIS_URL must look like redis://HOST:6379/0, or begin with rediss:// or unix://. Put "
    ":PASSWORD@ before the host if there is one, and percent-encode any / ? # or @ in it."
)
_FULL = "Raise its maxmemory, or set UMLBOT_RETENTION_DAYS."


class UnreachableError(StoreError):
    """Redis does not answer, or is still starting."""


class Link:
    def __init__(self, url: str) -> None:
        try:
            pool = ConnectionPool.from_url(
                url,
                max_connections=2 * _CONNECTIONS,
                socket_timeout=_PATIENCE,
                socket_connect_timeout=_PATIENCE,
                # A call whose answer was lost may have been applied.
                retry=Retry(NoBackoff(), 0),
                protocol=2,
            )
            pool.make_connection()  # type: ignore[no-untyped-call]
        except (ValueError, TypeError, exceptions.RedisError):
            raise StoreError(_BAD_URL) from None
        # With one of these bare in the password, the part before it would be taken for the host.
        if re.match(r"rediss?://[^/?#]*[/?#].*@", url):
            raise StoreError(_BAD_URL)
        at = pool.connection_kwargs
        self.name = "Redis at " + at.get("path", f"{at.get('host')}:{at.get('port', 6379)}")
        self._format = str(FORMAT_VERSION)
        self._client = Redis.from_pool(pool)
        # The library's blocking pool serves one caller for each round of the event loop, which
        # starves a busy process.
        self._free_connections = asyncio.Semaphore(_CONNECTIONS)
        source = "".join((files(__package__) / part).read_text("utf-8") for part in _PARTS)
        self._script = self._client.register_script(source + _DISPATCH)

    async def run(self, operation: str, *arguments: str | bytes | float) -> Any:
        async with self._connection():
            return await self._script(args=[self._format, operation, *arguments])

    async def call(self, command: str, key: str, *arguments: str | bytes | float) -> Any:
        """One command on one of our keys."""
        async with self._connection():
            return await self._client.execute_command(command, PREFIX + key, *arguments)  # type: ignore[no-untyped-call]

    async def keys(self, beginning: str = "") -> list[str]:
        async with self._connection():
            found = self._client.scan_iter(f"{PREFIX}{beginning}*", count=1000)
            return sorted({key.decode().removeprefix(PREFIX) async for key in found})

    async def info(self) -> dict[str, Any]:
        """Managed services disable CONFIG, but hardly ever INFO."""
        async with self._connection():
            with contextlib.suppress(exceptions.ResponseError):
                return dict(await self._client.info())
        return {}

    async def check(self) -> None:
        """Refuses a server that we cannot use, and marks an empty one with our format."""
        info = await self.info()
        version = str(info.get("redis_version", "7"))
        if int(version.partition(".")[0]) < 7:
            raise StoreError(f"{self.name} has version {version}. umlbot needs 7 or later.")
        if info.get("cluster_enabled"):
            raise StoreError(f"{self.name} is a cluster. umlbot needs a single primary.")
        found = await self.call("GET", "format")
        if found is None:
            await self.call("SETNX", "format", FORMAT_VERSION)
        elif found.decode() != self._format:
            raise self._other_format(found.decode())

    async def begin_restore(self) -> None:
        """Shuts out every other process until the format is set again."""
        # A script that begins by deleting also runs on a full Redis.
        script = "redis.call('DEL', KEYS[1]) redis.call('SET', KEYS[1], ARGV[1])"
        async with self._connection():
            await self._client.register_script(script)([PREFIX + "format"], [RESTORING])
        self._format = RESTORING

    async def close(self) -> None:
        await self._client.aclose()

    @contextlib.asynccontextmanager
    async def _connection(self) -> AsyncIterator[None]:
        try:
            async with self._free_connections:
                with heeding_cancellation():
                    yield
        except (exceptions.RedisError, OSError) as error:
            # Not chained: the library's own text can quote a command's arguments.
            raise self._failure(error) from None

    def _failure(self, error: Exception) -> StoreError:
        text = str(error)
        if isinstance(error, exceptions.AuthenticationError):
            return StoreError(f"{self.name} refuses the user or password in UMLBOT_REDIS_URL.")
        if isinstance(error, exceptions.ConnectionError | exceptions.TimeoutError | OSError):
            return UnreachableError(
                f"{self.name} cannot be reached ({text.rstrip('.')}). Check that it runs, and "
                "UMLBOT_REDIS_URL."
            )
        if text.startswith("FORMAT "):
            return self._other_format(text.split()[1])
        if isinstance(error, exceptions.OutOfMemoryError) or "maxmemory" in text:
            return StoreError(f"{self.name} is full. {_FULL}")
        if "MISCONF" in text:
            return StoreError(f"{self.name} cannot write to its disk. Check the free space there.")
        return StoreError(f"{self.name} cannot be used: {text.partition(', with args')[0]}")

    def _other_format(self, found: str) -> StoreError:
        if found == RESTORING:
            return StoreError(
                f"A restore into {self.name} has not finished. If it was interrupted, run "
                "`umlbot restore` again."
            )
        return StoreError(
            f"{self.name} was written by a newer umlbot (format {found}; this one reads "
            f"{FORMAT_VERSION}). It is untouched. Upgrade umlbot."
        )


@contextlib.contextmanager
def heeding_cancellation() -> Iterator[None]:
    """redis-py sends through `wait_for`, which on Python 3.11 can swallow a cancellation."""
    task = asyncio.current_task()
    assert task
    before = task.cancelling()
    try:
        yield
    finally:
        if task.cancelling() > before:
            raise asyncio.CancelledError


def text(value: bytes | None) -> str | None:
    return None if value is None else value.decode()

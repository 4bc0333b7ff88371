"""One SQLite file, held by one process and used from one thread."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from bot.store.base import StoreError

T = TypeVar("T")
# Each script leads from the format before it to the next.
_FORMATS = ("schema.sql", "format-2.sql")
FORMAT_VERSION = len(_FORMATS)


class InUseError(StoreError):
    """Another process holds the file."""


def check_format(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        connection.close()
        raise StoreError(
            f"{path} was written by a newer umlbot (format {version}; this one reads "
            f"{FORMAT_VERSION}). It is untouched. Upgrade umlbot."
        )
    return version


class Database:
    def __init__(self, path: Path, *, guest: bool = False) -> None:
        self._path = path
        self._lock = FileLock(path.with_suffix(".lock"), blocking=False, thread_local=False)
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not guest:
                self._hold()
        except OSError as error:
            raise self._failure(error) from error
        try:
            self._connection = self._connect()
        except BaseException:
            self._lock.release()
            raise
        if guest:
            self._lock.release()
        self._synced = True
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlite")

    async def transaction(
        self, work: Callable[[sqlite3.Connection], T], *, synced: bool = True
    ) -> T:
        """What is not synced outlasts a crash of the process, but maybe not a power cut."""

        def run() -> T:
            try:
                if synced != self._synced:
                    self._connection.execute(f"PRAGMA synchronous={'FULL' if synced else 'NORMAL'}")
                    self._synced = synced
                with self._connection as connection:
                    return work(connection)
            except sqlite3.Error as error:
                raise self._failure(error) from error

        return await asyncio.get_running_loop().run_in_executor(self._thread, run)

    async def rows(self, sql: str, *values: object) -> list[Any]:
        return await self.transaction(lambda db: db.execute(sql, values).fetchall())

    async def value(self, sql: str, *values: object) -> Any:
        rows = await self.rows(sql, *values)
        return rows[0][0] if rows else None

    async def close(self) -> None:
        await asyncio.get_running_loop().run_in_executor(self._thread, self._connection.close)
        self._thread.shutdown()
        self._lock.release()

    def _hold(self) -> None:
        try:
            self._lock.acquire()
        except Timeout:
            raise InUseError(
                f"Another umlbot is using {self._path}. Stop it, or give this one its own "
                "UMLBOT_DATA_DIR."
            ) from None

    def _connect(self) -> sqlite3.Connection:
        try:
            connection = sqlite3.connect(self._path, check_same_thread=False)
            version = check_format(connection, self._path)
            connection.executescript(
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
                "PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON;"
            )
            if version < FORMAT_VERSION:
                if not self._lock.is_locked:
                    self._hold()
                folder = files(__package__)
                schema = "".join((folder / name).read_text("utf-8") for name in _FORMATS[version:])
                connection.executescript(
                    f"BEGIN; {schema} PRAGMA user_version={FORMAT_VERSION}; COMMIT;"
                )
        except sqlite3.Error as error:
            raise self._failure(error) from error
        return connection

    def _failure(self, error: Exception) -> StoreError:
        return StoreError(
            f"{self._path} cannot be used: {error}. Check the free disk space and the folder's "
            "permissions, or set UMLBOT_DATA_DIR."
        )

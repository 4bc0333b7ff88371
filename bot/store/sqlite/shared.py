"""Values, counters, lists and the cache, in SQLite."""

import math
import time
from collections.abc import Sequence
from sqlite3 import Connection

from bot.store.base import CacheBounds
from bot.store.sqlite.database import Database

PUT_VALUE = "INSERT OR REPLACE INTO shared_values VALUES (?, ?, ?, ?)"


class SqliteShared:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def get(self, space: str, key: str) -> str | None:
        return await self._db.transaction(lambda db: _value(db, space, key))

    async def put(self, space: str, key: str, value: str, seconds: float | None = None) -> None:
        expires = math.inf if seconds is None else time.time() + seconds
        await self._db.rows(PUT_VALUE, space, key, value, expires)

    async def delete(self, space: str, key: str) -> str | None:
        def work(db: Connection) -> str | None:
            value = _value(db, space, key)
            db.execute("DELETE FROM shared_values WHERE space = ? AND key = ?", [space, key])
            return value

        return await self._db.transaction(work)

    async def swap(self, space: str, key: str, old: str, new: str | None) -> bool:
        def work(db: Connection) -> bool:
            if _value(db, space, key) != old:
                return False
            if new is None:
                db.execute("DELETE FROM shared_values WHERE space = ? AND key = ?", [space, key])
            else:
                db.execute(PUT_VALUE, [space, key, new, math.inf])
            return True

        return await self._db.transaction(work)

    async def items(self, space: str) -> dict[str, str]:
        sql = "SELECT key, value FROM shared_values WHERE space = ? AND expires > ?"
        return dict(await self._db.rows(sql, space, time.time()))

    async def claim(self, space: str, key: str, holder: str, seconds: float) -> bool:
        def work(db: Connection) -> bool:
            if free := _value(db, space, key) in (None, holder):
                db.execute(PUT_VALUE, [space, key, holder, time.time() + seconds])
            return free

        return await self._db.transaction(work, synced=False)

    async def add(self, space: str, key: str, amount: int, seconds: float) -> int:
        def work(db: Connection) -> int:
            before = _value(db, space, key)
            total = int(before or 0) + amount
            if before is None:
                db.execute(PUT_VALUE, [space, key, total, time.time() + seconds])
            else:
                sql = "UPDATE shared_values SET value = ? WHERE space = ? AND key = ?"
                db.execute(sql, [total, space, key])
            return total

        return await self._db.transaction(work, synced=False)

    async def append(self, name: str, entries: Sequence[str], keep: int) -> None:
        def work(db: Connection) -> None:
            sql = "SELECT coalesce(max(number), 0) FROM entries WHERE list = ?"
            (last,) = db.execute(sql, [name]).fetchone()
            db.executemany(
                "INSERT INTO entries VALUES (?, ?, ?)",
                [(name, number, entry) for number, entry in enumerate(entries, last + 1)],
            )
            sql = "DELETE FROM entries WHERE list = ? AND number <= ?"
            db.execute(sql, [name, last + len(entries) - keep])

        await self._db.transaction(work, synced=False)

    async def entries(self, name: str, after: int = 0) -> list[tuple[int, str]]:
        sql = "SELECT number, entry FROM entries WHERE list = ? AND number > ? ORDER BY number"
        return await self._db.rows(sql, name, after)

    async def cached(self, key: str, conversation: str = "") -> bytes | None:
        def work(db: Connection) -> bytes | None:
            sql = "SELECT content FROM cache WHERE key = ? AND expires > ?"
            if row := db.execute(sql, [key, time.time()]).fetchone():
                _note_user(db, key, conversation)
            return row[0] if row else None

        return await self._db.transaction(work, synced=False)

    async def cache(
        self, key: str, content: bytes, bounds: CacheBounds, conversation: str = ""
    ) -> None:
        def work(db: Connection) -> None:
            db.execute(
                "INSERT INTO cache VALUES (?, ?, ?, ?) ON CONFLICT (key) DO UPDATE SET "
                "expires = excluded.expires, size = excluded.size, content = excluded.content",
                [key, time.time() + bounds.seconds, len(content), content],
            )
            _note_user(db, key, conversation)
            count, size = db.execute("SELECT count(*), sum(size) FROM cache").fetchone()
            while count > bounds.count or size > bounds.size:
                sql = "SELECT rowid, size FROM cache ORDER BY expires LIMIT 1"
                oldest, freed = db.execute(sql).fetchone()
                db.execute("DELETE FROM cache WHERE rowid = ?", [oldest])
                count, size = count - 1, size - freed

        if len(content) <= bounds.size:
            await self._db.transaction(work, synced=False)


def _value(db: Connection, space: str, key: str) -> str | None:
    sql = "SELECT value FROM shared_values WHERE space = ? AND key = ? AND expires > ?"
    row = db.execute(sql, [space, key, time.time()]).fetchone()
    return row[0] if row else None


def _note_user(db: Connection, key: str, conversation: str) -> None:
    sql = "INSERT OR IGNORE INTO cache_users SELECT id, ? FROM conversations WHERE id = ?"
    db.execute(sql, [key, conversation])

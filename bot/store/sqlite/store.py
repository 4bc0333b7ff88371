"""The store for one process."""

import asyncio
import time
from collections.abc import Mapping
from pathlib import Path
from sqlite3 import Connection
from typing import Literal
from weakref import WeakValueDictionary

from adapters.messages import Place
from bot.store.base import (
    DUPLICATE_WINDOW,
    MOVED_FROM,
    RATE_WINDOW,
    Arrival,
    Backlog,
    Changes,
    ConflictError,
    Conversation,
    Queued,
    SetAside,
)
from bot.store.records import OUTGOING, Failure, Outgoing, Posted, Request
from bot.store.sqlite.database import Database
from bot.store.sqlite.shared import SqliteShared

_SELECT_CONVERSATION = "SELECT id, place, revision, session FROM conversations"
_SET_ALIAS = "INSERT OR REPLACE INTO aliases SELECT ?, ?, id FROM conversations WHERE id = ?"
ENQUEUE = "INSERT INTO inbox (conversation, request, cancels, at) VALUES (?, ?, ?, ?)"
_POST = "INSERT INTO outbox (conversation, outgoing) VALUES (?, ?)"
_UNFINISHED = "SELECT conversation FROM inbox UNION SELECT conversation FROM outbox"


class SqliteStore:
    def __init__(self, path: Path, *, guest: bool = False) -> None:
        self._db = Database(path, guest=guest)
        self.shared = SqliteShared(self._db)
        self._cancel_signals: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()
        # When each chat's allowance of posts is whole again.
        self._rested: dict[str, float] = {}

    async def accept(
        self, arrival: Arrival, max_queued: int
    ) -> Literal["accepted", "duplicate", "full"]:
        id_, place, key = arrival.conversation, arrival.request.incoming.place, arrival.key

        def work(db: Connection) -> Literal["accepted", "duplicate", "full"]:
            if db.execute("SELECT 1 FROM seen WHERE key = ?", [key]).fetchone():
                return "duplicate"
            count = db.execute("SELECT count(*) FROM inbox WHERE conversation = ?", [id_])
            if count.fetchone()[0] >= max_queued and not arrival.cancels:
                return "full"
            db.execute("INSERT INTO seen VALUES (?, ?)", [key, time.time()])
            db.execute(
                "INSERT OR IGNORE INTO conversations (id, chat, place, updated) VALUES (?,?,?,?)",
                [id_, place.chat_key, place.model_dump_json(), time.time()],
            )
            request = arrival.request.model_dump_json()
            db.execute(ENQUEUE, [id_, request, arrival.cancels, time.time()])
            db.executemany(_SET_ALIAS, [(place.chat_key, alias, id_) for alias in arrival.aliases])
            return "accepted"

        outcome = await self._db.transaction(work)
        if arrival.cancels and (signal := self._cancel_signals.get(id_)):
            signal.set()
        return outcome

    async def find(self, chat: str, alias: str) -> str | None:
        sql = "SELECT conversation FROM aliases WHERE chat = ? AND alias = ?"
        found: str | None = await self._db.value(sql, chat, alias)
        return found

    async def set_alias(self, chat: str, alias: str, conversation: str) -> None:
        await self._db.rows(_SET_ALIAS, chat, alias, conversation)

    async def posting_in(self, chat: str) -> str | None:
        # CROSS JOIN makes SQLite start from the outbox, which is short.
        found: str | None = await self._db.value(
            "SELECT id FROM outbox CROSS JOIN conversations ON id = conversation WHERE chat = ? "
            "ORDER BY number LIMIT 1",
            chat,
        )
        return found

    async def move_chat(self, old: Place, new: Place) -> None:
        def work(db: Connection) -> None:
            sql = f"{_SELECT_CONVERSATION} WHERE chat = ?"
            for moved in list(map(_conversation, db.execute(sql, [old.chat_key]))):
                place = moved.place.model_copy(update={"chat": new.chat, "thread": ""})
                db.execute(
                    "UPDATE conversations SET chat = ?, place = ? WHERE id = ?",
                    [new.chat_key, place.model_dump_json(), moved.id],
                )
                db.execute("DELETE FROM receipts WHERE conversation = ?", [moved.id])
            db.execute("DELETE FROM aliases WHERE chat = ?", [old.chat_key])
            db.execute(
                "UPDATE OR IGNORE chat_values SET chat = ? WHERE chat = ?",
                [new.chat_key, old.chat_key],
            )
            _write_chat_values(db, new.chat_key, {MOVED_FROM: old.chat})

        await self._db.transaction(work)

    async def load(self, conversation: str) -> Conversation | None:
        rows = await self._db.rows(f"{_SELECT_CONVERSATION} WHERE id = ?", conversation)
        return _conversation(rows[0]) if rows else None

    async def inbox(self, conversation: str) -> list[Queued]:
        return await self._queued(conversation, "1")

    async def cancellation(self, conversation: str) -> Queued:
        signal = self._cancel_signals.setdefault(conversation, asyncio.Event())
        while True:
            signal.clear()
            if cancels := await self._queued(conversation, "cancels"):
                return cancels[0]
            await signal.wait()

    async def attempt(self, conversation: str, token: str) -> int:
        def work(db: Connection) -> int:
            sql = "INSERT OR IGNORE INTO attempts SELECT id, ? FROM conversations WHERE id = ?"
            db.execute(sql, [token, conversation])
            sql = "SELECT count(*) FROM attempts WHERE conversation = ?"
            return int(db.execute(sql, [conversation]).fetchone()[0])

        return await self._db.transaction(work, synced=False)

    async def withdraw(self, conversation: str, token: str) -> None:
        sql = "DELETE FROM attempts WHERE conversation = ? AND token = ?"
        await self._db.rows(sql, conversation, token)

    async def commit(self, conversation: Conversation, changes: Changes) -> None:
        id_ = conversation.id

        def work(db: Connection) -> None:
            updated = db.execute(
                "UPDATE conversations SET revision = revision + 1, "
                "session = coalesce(?, session), owner = coalesce(?, owner), "
                "updated = ? WHERE id = ? AND revision = ?",
                [changes.session, changes.owner, time.time(), id_, conversation.revision],
            )
            if not updated.rowcount:
                raise ConflictError
            db.execute("DELETE FROM attempts WHERE conversation = ?", [id_])
            if changes.erase:
                for table in ("blobs", "receipts", "set_aside", "cache_users", "aliases"):
                    db.execute(f"DELETE FROM {table} WHERE conversation = ?", [id_])
            if changes.set_aside:
                db.execute(
                    "INSERT INTO set_aside (conversation, failure) VALUES (?, ?)",
                    [id_, changes.set_aside.model_dump_json()],
                )
            db.executemany("DELETE FROM inbox WHERE number = ?", [[n] for n in changes.consumed])
            db.executemany(
                "INSERT OR REPLACE INTO blobs VALUES (?, ?, ?)",
                [(id_, key, content) for key, content in changes.blobs.items()],
            )
            db.executemany(_POST, [(id_, out.model_dump_json()) for out in changes.outbox])
            _write_chat_values(db, conversation.place.chat_key, changes.chat_values)

        await self._db.transaction(work)
        if changes.erase:
            await self._empty_the_log()

    async def unfinished(self) -> list[str]:
        return [id_ for (id_,) in await self._db.rows(_UNFINISHED)]

    async def next_outgoing(self, conversation: str) -> tuple[int, Outgoing] | None:
        rows = await self._db.rows(
            "SELECT number, outgoing FROM outbox WHERE conversation = ? ORDER BY number LIMIT 1",
            conversation,
        )
        return (rows[0][0], OUTGOING.validate_json(rows[0][1])) if rows else None

    async def delivered(
        self, conversation: str, number: int | None, posted: Posted | None, *, root: bool = False
    ) -> None:
        def work(db: Connection) -> None:
            if db.execute("DELETE FROM outbox WHERE number = ?", [number]).rowcount:
                db.execute("DELETE FROM attempts WHERE conversation = ?", [conversation])
            row = db.execute(f"{_SELECT_CONVERSATION} WHERE id = ?", [conversation]).fetchone()
            if not (row and posted and posted.message_id):
                return
            place = _conversation(row).place
            db.execute(_SET_ALIAS, [place.chat_key, posted.message_id, conversation])
            if posted.tag:
                db.execute(
                    "INSERT INTO receipts (conversation, tag, posted) VALUES (?, ?, ?)",
                    [conversation, posted.tag, posted.model_dump_json()],
                )
            if root:
                place = place.model_copy(update={"thread": posted.message_id, "fallback": ""})
                db.execute(
                    "UPDATE conversations SET place = ? WHERE id = ?",
                    [place.model_dump_json(), conversation],
                )

        await self._db.transaction(work)

    async def receipts(self, conversation: str) -> list[Posted]:
        sql = "SELECT posted FROM receipts WHERE conversation = ? ORDER BY number"
        return [Posted.model_validate_json(p) for (p,) in await self._db.rows(sql, conversation)]

    async def drop_receipts(self, conversation: str, tag: str) -> None:
        sql = "DELETE FROM receipts WHERE conversation = ? AND tag = ?"
        await self._db.rows(sql, conversation, tag)

    async def blob(self, conversation: str, key: str) -> bytes | None:
        sql = "SELECT content FROM blobs WHERE conversation = ? AND key = ?"
        content: bytes | None = await self._db.value(sql, conversation, key)
        return content

    async def put_blob(
        self, conversation: str, key: str, content: bytes, *, beside: str = ""
    ) -> None:
        sql = (
            "INSERT OR REPLACE INTO blobs SELECT id, ?, ? FROM conversations WHERE id = ? "
            "AND (? = '' OR EXISTS (SELECT 1 FROM blobs WHERE conversation = id AND key = ?))"
        )
        await self._db.rows(sql, key, content, conversation, beside, beside)

    async def chat_values(self, chat: str) -> Mapping[str, str]:
        return dict(await self._db.rows("SELECT name, value FROM chat_values WHERE chat = ?", chat))

    async def admit(self, counter: str, event: str, limit: int) -> bool:
        def work(db: Connection) -> bool:
            now = time.time()
            sql = "SELECT event FROM counted WHERE counter = ? AND at > ?"
            recent = {counted for (counted,) in db.execute(sql, [counter, now - RATE_WINDOW])}
            if event not in recent and len(recent) >= limit:
                return False
            db.execute("INSERT OR REPLACE INTO counted VALUES (?, ?, ?)", [counter, event, now])
            return True

        return await self._db.transaction(work)

    async def admitted(self) -> dict[str, int]:
        sql = "SELECT counter, count(*) FROM counted WHERE at > ? GROUP BY counter"
        return dict(await self._db.rows(sql, time.time() - RATE_WINDOW))

    async def book_post(self, chat: str, interval: float) -> float:
        now = time.monotonic()
        self._rested = {other: at for other, at in self._rested.items() if at > now}
        self._rested[chat] = self._rested.get(chat, now) + interval
        return self._rested[chat] - now

    async def in_chat(self, chat: str, count: int) -> list[Conversation]:
        return await self._latest("chat", chat, count)

    async def owned_by(self, owner: str, count: int) -> list[Conversation]:
        return await self._latest("owner", owner, count)

    async def delete(self, conversation: str) -> None:
        await self._db.rows("DELETE FROM conversations WHERE id = ?", conversation)

    async def sweep(self, sessions_before: float, others_before: float) -> None:
        def work(db: Connection) -> None:
            db.executemany(
                "DELETE FROM conversations WHERE (session = '') = ? AND updated < ? "
                f"AND id NOT IN ({_UNFINISHED})",
                [(True, others_before), (False, sessions_before)],
            )
            for table in ("shared_values", "cache"):
                db.execute(f"DELETE FROM {table} WHERE expires < ?", [time.time()])
            db.execute("DELETE FROM seen WHERE at < ?", [time.time() - DUPLICATE_WINDOW])
            db.execute("DELETE FROM counted WHERE at < ?", [time.time() - RATE_WINDOW])

        await self._db.transaction(work)
        await self._empty_the_log()

    async def backlog(self) -> Backlog:
        ((messages, oldest, posts, set_aside),) = await self._db.rows(
            "SELECT count(*), min(at), (SELECT count(*) FROM outbox), "
            "(SELECT count(*) FROM set_aside) FROM inbox"
        )
        return Backlog(messages, time.time() - oldest if messages else 0, posts, set_aside)

    async def set_aside(self, count: int) -> list[SetAside]:
        sql = "SELECT conversation, number, failure FROM set_aside ORDER BY number DESC LIMIT ?"
        rows = await self._db.rows(sql, count)
        return [SetAside(id_, number, Failure.model_validate_json(f)) for id_, number, f in rows]

    async def failures(self, conversation: str) -> list[Failure]:
        sql = "SELECT failure FROM set_aside WHERE conversation = ? ORDER BY number"
        return [Failure.model_validate_json(f) for (f,) in await self._db.rows(sql, conversation)]

    async def retry(self, conversation: str, number: int) -> bool:
        def work(db: Connection) -> bool:
            where, values = (
                "FROM set_aside WHERE conversation = ? AND number = ?",
                (conversation, number),
            )
            if row := db.execute(f"SELECT failure {where}", values).fetchone():
                db.execute(f"DELETE {where}", values)
                failure = Failure.model_validate_json(row[0])
                if failure.request:
                    request = failure.request.model_dump_json()
                    db.execute(ENQUEUE, [conversation, request, False, time.time()])
                if failure.outgoing:
                    db.execute(_POST, [conversation, failure.outgoing.model_dump_json()])
            return row is not None

        return await self._db.transaction(work)

    async def discard(self, conversation: str, number: int) -> bool:
        sql = "DELETE FROM set_aside WHERE conversation = ? AND number = ?"
        return await self._db.transaction(
            lambda db: db.execute(sql, [conversation, number]).rowcount > 0
        )

    async def ping(self) -> None:
        await self.shared.claim("store", "ping", "", 1)

    async def warnings(self) -> list[str]:
        return []

    async def close(self) -> None:
        await self._db.close()

    async def _queued(self, conversation: str, condition: str) -> list[Queued]:
        rows = await self._db.rows(
            f"SELECT number, request FROM inbox WHERE conversation = ? AND {condition} "
            "ORDER BY number",
            conversation,
        )
        return [Queued(number, Request.model_validate_json(request)) for number, request in rows]

    async def _latest(self, column: str, key: str, count: int) -> list[Conversation]:
        rows = await self._db.rows(
            f"{_SELECT_CONVERSATION} WHERE {column} = ? AND session != '' "
            "ORDER BY updated DESC LIMIT ?",
            key,
            count,
        )
        return list(map(_conversation, rows))

    async def _empty_the_log(self) -> None:
        """Deleted text would otherwise stay readable in the write-ahead log."""
        await self._db.rows("PRAGMA wal_checkpoint(TRUNCATE)")


def _conversation(row: tuple[str, str, int, str]) -> Conversation:
    id_, place, revision, session = row
    return Conversation(id_, Place.model_validate_json(place), revision, session)


def _write_chat_values(db: Connection, chat: str, values: Mapping[str, str | None]) -> None:
    for name, value in values.items():
        if value is None:
            db.execute("DELETE FROM chat_values WHERE chat = ? AND name = ?", [chat, name])
        else:
            db.execute("INSERT OR REPLACE INTO chat_values VALUES (?, ?, ?)", [chat, name, value])

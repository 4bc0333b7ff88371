"""The SQLite store as a whole."""

import contextlib
import math
import sqlite3
from collections.abc import AsyncIterator, Iterable
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from adapters.messages import Place
from bot.store.archive import (
    Saved,
    SavedConversation,
    SavedEvent,
    SavedKey,
    SavedList,
    SavedMessage,
    SavedSetting,
    SavedValue,
)
from bot.store.base import StoreError
from bot.store.records import Posted
from bot.store.sqlite.database import Database, check_format
from bot.store.sqlite.shared import PUT_VALUE
from bot.store.sqlite.store import ENQUEUE

# The other tables go with `conversations`.
_TABLES = ("conversations", "chat_values", "seen", "counted", "shared_values", "entries", "cache")


def copy_database(source: Path, target: Path) -> None:
    """As it was at one moment, without holding up the service or migrating its file."""
    if not source.is_file():
        raise StoreError(f"{source} does not exist. Check UMLBOT_DATA_DIR and UMLBOT_REDIS_URL.")
    try:
        with (
            contextlib.closing(sqlite3.connect(source)) as original,
            contextlib.closing(sqlite3.connect(target)) as copy,
        ):
            check_format(original, source)
            original.backup(copy)
    except sqlite3.Error as error:
        raise StoreError(f"{source} cannot be copied: {error}.") from error


class SqliteArchive:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._db = Database(path)

    async def dump(self) -> AsyncIterator[Saved]:
        rows = self._db.rows
        for (id_,) in await rows("SELECT id FROM conversations ORDER BY id"):
            yield await self._db.transaction(partial(_read_conversation, id_))
        for chat, name, value in await rows("SELECT * FROM chat_values"):
            yield SavedSetting(chat=chat, name=name, value=value)
        for key, at in await rows("SELECT * FROM seen"):
            yield SavedKey(key=key, at=at)
        for counter, event, at in await rows("SELECT * FROM counted"):
            yield SavedEvent(counter=counter, event=event, at=at)
        for space, key, value, expires in await rows("SELECT * FROM shared_values"):
            expiry = None if expires == math.inf else expires
            yield SavedValue(space=space, key=key, value=value, expires=expiry)
        for (name,) in await rows("SELECT DISTINCT list FROM entries"):
            entries = await rows("SELECT entry FROM entries WHERE list = ? ORDER BY number", name)
            yield SavedList(name=name, entries=[entry for (entry,) in entries])

    async def replace(self, records: Iterable[Saved]) -> None:
        def work(db: Connection) -> None:
            for table in _TABLES:
                db.execute(f"DELETE FROM {table}")
            for record in records:
                _write(db, record)

        await self._db.transaction(work)

    async def close(self) -> None:
        await self._db.close()


def _read_conversation(id_: str, db: Connection) -> SavedConversation:
    def rows(columns: str, table: str, order: str = "number") -> list[Any]:
        sql = f"SELECT {columns} FROM {table} WHERE conversation = ? ORDER BY {order}"
        return db.execute(sql, [id_]).fetchall()

    sql = "SELECT place, revision, session, owner, updated FROM conversations WHERE id = ?"
    place, revision, session, owner, updated = db.execute(sql, [id_]).fetchone()
    inbox = rows("request, cancels, at", "inbox")
    return SavedConversation(
        id=id_,
        place=Place.model_validate_json(place),
        revision=revision,
        session=session,
        owner=owner,
        updated=updated,
        inbox=[SavedMessage(request=r, cancels=cancels, at=at) for r, cancels, at in inbox],
        outbox=[outgoing for (outgoing,) in rows("outgoing", "outbox")],
        set_aside=[failure for (failure,) in rows("failure", "set_aside")],
        receipts=[posted for (posted,) in rows("posted", "receipts")],
        aliases=rows("chat, alias", "aliases", "chat, alias"),
        blobs=dict(rows("key, content", "blobs", "key")),
    )


def _write(db: Connection, r: Saved) -> None:
    match r:
        case SavedConversation():
            _write_conversation(db, r)
        case SavedSetting():
            db.execute("INSERT INTO chat_values VALUES (?, ?, ?)", [r.chat, r.name, r.value])
        case SavedKey():
            db.execute("INSERT OR REPLACE INTO seen VALUES (?, ?)", [r.key, r.at])
        case SavedEvent():
            # A scan of Redis can give a member twice.
            sql = "INSERT OR REPLACE INTO counted VALUES (?, ?, ?)"
            db.execute(sql, [r.counter, r.event, r.at])
        case SavedValue():
            db.execute(PUT_VALUE, [r.space, r.key, r.value, r.expires or math.inf])
        case SavedList():
            rows = [(r.name, number, entry) for number, entry in enumerate(r.entries, 1)]
            db.executemany("INSERT INTO entries VALUES (?, ?, ?)", rows)


def _write_conversation(db: Connection, c: SavedConversation) -> None:
    def insert(into: str, rows: Iterable[tuple[object, object]]) -> None:
        db.executemany(
            f"INSERT OR REPLACE INTO {into} VALUES (?, ?, ?)", ((*r, c.id) for r in rows)
        )

    place = c.place.model_dump_json()
    db.execute(
        "INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?)",
        [c.id, c.place.chat_key, place, c.revision, c.session, c.owner, c.updated],
    )
    db.executemany(ENQUEUE, [(c.id, m.request, m.cancels, m.at) for m in c.inbox])
    insert("outbox (number, outgoing, conversation)", ((None, post) for post in c.outbox))
    insert("set_aside (number, failure, conversation)", ((None, f) for f in c.set_aside))
    tagged = ((Posted.model_validate_json(posted).tag, posted) for posted in c.receipts)
    insert("receipts (tag, posted, conversation)", tagged)
    insert("aliases (chat, alias, conversation)", c.aliases)
    insert("blobs (key, content, conversation)", c.blobs.items())

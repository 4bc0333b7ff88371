"""What any store promises, and what SQLite's file adds."""

import asyncio
import sqlite3
import time

import pytest

from adapters.messages import Incoming, Person, Place, Post, Span
from bot.records import Posted, Request, Send, Upload
from bot.store.base import Arrival, Changes, ConflictError, StoreError
from bot.store.sqlite import SqliteStore

PLACE = Place(platform="slack", workspace="T1", chat="C1")
POST = Post(spans=(Span(text="hello"),))


@pytest.fixture
async def store(tmp_path):
    opened = SqliteStore(tmp_path / "db.sqlite3")
    yield opened
    await opened.close()


def arrival(key, conversation="c", **more):
    incoming = Incoming(kind="text", key=key, place=PLACE, author=Person(id="U1"), text=key)
    return Arrival(conversation, Request(incoming=incoming), **more)


async def texts(store, conversation="c"):
    return [queued.request.incoming.text for queued in await store.inbox(conversation)]


async def test_simultaneous_deliveries_of_one_event_are_accepted_once(store):
    outcomes = await asyncio.gather(*(store.accept(arrival("a"), 5) for _ in range(4)))
    assert sorted(outcomes) == ["accepted", "duplicate", "duplicate", "duplicate"]
    assert await texts(store) == ["a"]


async def test_a_full_inbox_takes_only_a_cancel(store):
    waiting = asyncio.create_task(store.cancellation("c"))
    assert [await store.accept(arrival(key), 1) for key in "ab"] == ["accepted", "full"]
    assert not waiting.done()
    assert await store.accept(arrival("b", cancels=True), 1) == "accepted"
    assert (await waiting).request.incoming.text == "b"


async def test_a_commit_is_whole_and_happens_once(store):
    for key in "ab":
        await store.accept(arrival(key), 5)
    conversation, (head, _) = await store.load("c"), await store.inbox("c")
    upload = Upload(name="a.png", content=bytes(range(256)), if_refused=POST, if_blocked=POST)
    changes = Changes("{}", "ana", [head.number], [upload], {"k": b"v"}, {"model": "m"})
    await store.commit(conversation, changes)
    with pytest.raises(ConflictError):
        await store.commit(conversation, Changes("other", outbox=[Send(post=POST)]))
    assert await texts(store) == ["b"]
    assert [c.session for c in await store.owned_by("ana", 5)] == ["{}"]
    assert await store.chat_values(PLACE.chat_key) == {"model": "m"}
    number, outgoing = await store.next_outgoing("c")
    assert outgoing == upload
    await store.delivered("c", number, Posted(message_id="1.5", tag="t"))
    assert await store.next_outgoing("c") is None
    assert await store.accept(arrival("a"), 5) == "duplicate"


async def test_aliases_and_blobs_stay_within_their_chat_and_conversation(store):
    await store.accept(arrival("a", aliases=["1.0"]), 5)
    await store.accept(arrival("b", "other"), 5)
    await store.put_blob("c", "k", b"v")
    assert [await store.find(chat, "1.0") for chat in (PLACE.chat_key, "slack/T2/C1")] == [
        "c",
        None,
    ]
    assert [await store.blob(id_, "k") for id_ in ("c", "other")] == [b"v", None]


async def test_an_event_counts_once_against_a_limit(store):
    assert [await store.admit("ana", event, 2) for event in "aabca"] == [True] * 3 + [False, True]
    assert await store.admit("ben", "c", 2)


async def test_a_sweep_spares_unfinished_work(store):
    await store.accept(arrival("a", "busy"), 5)
    await store.accept(arrival("b", "idle"), 5)
    (queued,) = await store.inbox("idle")
    await store.commit(await store.load("idle"), Changes("{}", consumed=[queued.number]))
    await store.sweep(0, time.time() + 1)
    assert await store.load("idle")
    await store.sweep(time.time() + 1, time.time() + 1)
    assert await store.load("idle") is None
    assert await store.unfinished() == ["busy"]


def test_a_file_from_a_newer_release_is_refused_untouched(tmp_path):
    path = tmp_path / "db.sqlite3"
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA user_version=99")
    connection.close()
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer umlbot"):
        SqliteStore(path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "db.sqlite3").write_text("These are my notes. " * 20)
    with pytest.raises(StoreError, match=r"db\.sqlite3 cannot be used"):
        SqliteStore(tmp_path / "db.sqlite3")

"""What any store promises, and what SQLite's file adds."""

import asyncio
import contextlib
import sqlite3
import time

import pytest

from adapters.messages import Incoming, Person, Place, Post, Span
from bot.config.settings import Settings
from bot.limits.pacing import Pace
from bot.store.base import (
    MOVED_FROM,
    Arrival,
    Backlog,
    CacheBounds,
    Changes,
    ConflictError,
    StoreError,
)
from bot.store.opening import open_store
from bot.store.records import Failure, Posted, Request, Send, Upload
from bot.store.sqlite.store import SqliteStore
from tests.redis_server import RedisServer

PLACE = Place(platform="slack", workspace="T1", chat="C1")
POST = Post(spans=(Span(text="hello"),))


@pytest.fixture(params=["sqlite", "redis"])
async def store(request, tmp_path):
    async with contextlib.AsyncExitStack() as stack:
        url = ""
        if request.param == "redis":
            url = (await stack.enter_async_context(RedisServer(tmp_path))).url
        settings = Settings(_env_file=None, data_dir=tmp_path, redis_url=url)
        yield await stack.enter_async_context(open_store(settings))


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
    assert await store.admitted() == {"ana": 2, "ben": 1}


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


async def test_values_expire_and_stay_in_their_space(store):
    shared = store.shared
    await shared.put("a", "kept", "1")
    await shared.put("a", "brief", "2", seconds=60)
    await shared.put("a", "over", "3", seconds=-1)
    await shared.put("a:kept", "", "4")
    assert await shared.items("a") == {"kept": "1", "brief": "2"}
    assert [await shared.get("a", key) for key in ("kept", "over", "")] == ["1", None, None]
    taken = await asyncio.gather(*(shared.delete("a", "brief") for _ in range(3)))
    assert [value for value in taken if value] == ["2"]
    assert await shared.delete("a", "over") is None


async def test_a_claim_holds_until_it_expires(store):
    claim = store.shared.claim
    assert [await claim("s", "k", holder, 60) for holder in "aba"] == [True, False, True]
    assert await claim("s", "k", "a", -1)
    assert await claim("s", "k", "b", 60)


async def test_counters_add_up_until_they_expire(store):
    await asyncio.gather(*(store.shared.add("s", "k", 5, 60) for _ in range(4)))
    assert await store.shared.add("s", "k", 10**15, -1) == 10**15 + 20
    assert [await store.shared.add("s", "over", 3, -1) for _ in range(2)] == [3, 3]
    assert await store.shared.items("s") == {"k": str(10**15 + 20)}


async def test_a_list_keeps_its_last_entries_and_their_numbers(store):
    await store.shared.append("log", ["a", "b", "b"], 3)
    await store.shared.append("log", ["c"], 3)
    await store.shared.append("log", [], 3)
    assert await store.shared.entries("log") == [(2, "b"), (3, "b"), (4, "c")]
    assert await store.shared.entries("log", 3) == [(4, "c")]
    assert await store.shared.entries("other") == []


async def test_the_cache_is_bounded_in_count_size_and_age(store):
    async def kept():
        return "".join([key for key in "abcdefg" if await store.shared.cached(key)])

    bounds = CacheBounds(seconds=60, count=3, size=10)
    for key in "abcdd":
        await store.shared.cache(key, b"\xff\x00", bounds)
    assert await kept() == "bcd"
    await store.shared.cache("e", b"x" * 8, bounds)
    await store.shared.cache("f", b"x" * 11, bounds)
    assert await kept() == "de"
    await store.shared.cache("g", b"x", CacheBounds(seconds=-1, count=9, size=99))
    assert await kept() == "de"
    assert await store.shared.cached("d") == b"\xff\x00"


async def test_cached_bytes_go_with_a_conversation_that_used_them(store):
    bounds = CacheBounds(seconds=60, count=9, size=99)
    for id_ in "ab":
        await store.accept(arrival(id_, id_), 5)
    await store.shared.cache("written", b"x", bounds, "a")
    for key in ("read", "other"):
        await store.shared.cache(key, b"x", bounds, "b")
    await store.shared.cached("read", "a")
    await store.commit(await store.load("a"), Changes(erase=True))
    assert [await store.shared.cached(k) for k in ("written", "read", "other")] == [
        None,
        None,
        b"x",
    ]
    await store.delete("b")
    assert await store.shared.cached("other") is None


async def test_attempts_count_until_withdrawn_or_committed(store):
    await store.accept(arrival("a"), 5)
    assert [await store.attempt("c", token) for token in "xxy"] == [1, 1, 2]
    await store.withdraw("c", "x")
    assert await store.attempt("c", "z") == 2
    await store.commit(await store.load("c"), Changes())
    assert await store.attempt("c", "w") == 1


async def test_a_message_set_aside_is_listed_and_retried_once(store):
    assert await store.backlog() == Backlog(0, 0, 0, 0)
    for key in "ab":
        await store.accept(arrival(key), 5)
    head, _ = await store.inbox("c")
    failure = Failure(request=head.request, reason="KeyError", at=1)
    changes = Changes(consumed=[head.number], outbox=[Send(post=POST)] * 2, set_aside=failure)
    await store.commit(await store.load("c"), changes)
    backlog = await store.backlog()
    assert (backlog.messages, backlog.posts, backlog.set_aside) == (1, 2, 1)
    assert 0 < backlog.oldest_seconds < 60
    (aside,) = await store.set_aside(5)
    assert (aside.conversation, aside.failure) == ("c", failure)
    assert [await store.retry(id_, aside.number) for id_ in "xcc"] == [False, True, False]
    assert await texts(store) == ["b", "a"]
    assert await store.set_aside(5) == []
    await store.ping()


async def test_a_blob_beside_another_is_not_written_once_that_is_erased(store):
    await store.accept(arrival("a"), 5)
    await store.put_blob("c", "text", b"")
    await store.put_blob("c", "answer", b"1", beside="text")
    assert await store.blob("c", "answer") == b"1"
    await store.commit(await store.load("c"), Changes(erase=True))
    await store.put_blob("c", "answer", b"2", beside="text")
    assert await store.blob("c", "answer") is None


async def test_posts_are_spaced_out_after_a_burst_in_each_chat(store):
    one, another = (Pace(store, per_second=0.001) for _ in range(2))
    delays = [await pace.delay(PLACE) for pace in (one, another) * 11]
    assert delays == [0] * 20 + [pytest.approx(1000, abs=60), pytest.approx(2000, abs=60)]
    assert await one.delay(PLACE.model_copy(update={"chat": "b"})) == 0
    await store.book_post("rested", 1e-6)
    assert await store.book_post("rested", 5) == pytest.approx(5)


async def test_a_telegram_group_gets_no_more_than_twenty_posts_in_a_minute(store):
    pace, group = Pace(store, per_second=1), Place(platform="telegram", chat="-100")
    delays = [await pace.delay(group) for _ in range(40)]
    assert delays[:8] == [0] * 8
    assert all(later - earlier > 59 for earlier, later in zip(delays, delays[20:], strict=False))


async def test_a_swap_needs_the_old_value(store):
    await store.shared.put("s", "k", "old", 60)
    assert [await store.shared.swap("s", "k", old, "") for old in ("x", "old")] == [False, True]
    assert [await store.shared.swap("s", "k", "", None) for _ in range(2)] == [True, False]


async def test_receipts_lead_back_and_a_root_becomes_the_thread(store):
    await store.accept(arrival("a"), 5)
    await store.commit(await store.load("c"), Changes(outbox=[Send(post=POST)]))
    assert [await store.posting_in(chat) for chat in (PLACE.chat_key, "other")] == ["c", None]
    number, _ = await store.next_outgoing("c")
    await store.delivered("c", number, Posted(message_id="1.0"), root=True)
    for id_, tag in (("2.0", "x"), ("3.0", "y"), ("4.0", "x")):
        await store.delivered("c", None, Posted(message_id=id_, tag=tag))
    assert (await store.load("c")).place == PLACE.model_copy(update={"thread": "1.0"})
    assert await store.posting_in(PLACE.chat_key) is None
    assert [posted.message_id for posted in await store.receipts("c")] == ["2.0", "3.0", "4.0"]
    await store.drop_receipts("c", "x")
    assert [posted.message_id for posted in await store.receipts("c")] == ["3.0"]
    assert await store.find(PLACE.chat_key, "2.0") == "c"


async def test_a_chat_moves_with_its_diagrams_and_settings(store):
    new = PLACE.model_copy(update={"chat": "C2"})
    await store.accept(arrival("a", aliases=["1.0"]), 5)
    await store.commit(await store.load("c"), Changes("{}", chat_values={"a": "1", "b": "2"}))
    await store.commit(await store.load("c"), Changes(chat_values={"b": None}))
    for _ in range(2):
        await store.move_chat(PLACE, new)
    assert [c.place for c in await store.in_chat(new.chat_key, 5)] == [new]
    assert await store.in_chat(PLACE.chat_key, 5) == []
    assert await store.chat_values(new.chat_key) == {"a": "1", MOVED_FROM: "C1"}
    assert await store.find(PLACE.chat_key, "1.0") is None


async def test_deleting_spares_an_alias_that_another_conversation_took_over(store):
    await store.accept(arrival("a", aliases=["latest", "own"]), 5)
    await store.accept(arrival("b", "other", aliases=["latest"]), 5)
    await store.delete("c")
    assert [await store.find(PLACE.chat_key, a) for a in ("latest", "own")] == ["other", None]
    assert await store.unfinished() == ["other"]


async def test_a_sweep_gets_past_any_number_of_unfinished_conversations(store):
    for n in range(250):
        await store.accept(arrival(str(n), str(n)), 5)
        if n >= 120:
            (queued,) = await store.inbox(str(n))
            await store.commit(await store.load(str(n)), Changes(consumed=[queued.number]))
    await store.sweep(0, time.time() + 1)
    assert [n for n in range(250) if await store.load(str(n))] == list(range(120))

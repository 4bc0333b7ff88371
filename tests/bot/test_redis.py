"""What Redis adds to the promises in test_store.py."""

import asyncio
import contextlib
import time
import traceback

import pytest

from adapters.messages import Incoming, Person, Place, Post
from bot.config.settings import Settings
from bot.runtime.leases import LEASES, exclusively
from bot.runtime.queue import open_queue
from bot.store.base import Arrival, CacheBounds, Changes, StoreError
from bot.store.opening import open_store
from bot.store.records import Failure, Posted, Request, Send
from tests.redis_server import PASSWORD, RedisServer

pytestmark = pytest.mark.slow

PLACE = Place(platform="slack", workspace="T1", chat="C1")


def at(url):
    return Settings(_env_file=None, redis_url=url, lease_seconds=30)


def arrival(key, conversation="thread-1", **more):
    incoming = Incoming(kind="text", key=key, place=PLACE, author=Person(id="U1"), text="words")
    return Arrival(conversation, Request(incoming=incoming), **more)


@pytest.fixture
async def redis(tmp_path):
    async with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture
async def store(redis):
    async with open_store(at(redis.url)) as opened:
        yield opened


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ((), []),
        (("--appendonly", "no"), ["append-only"]),
        (
            ("--maxmemory-policy", "volatile-lru", "--rename-command", "CONFIG", ""),
            ["volatile-lru"],
        ),
        (("--rename-command", "INFO", ""), ["does not tell"]),
    ],
)
async def test_settings_that_lose_data_are_warned_of(tmp_path, options, said):
    async with RedisServer(tmp_path, *options) as redis, open_store(at(redis.url)) as store:
        warnings = await store.warnings()
    assert all(words in warning for words, warning in zip(said, warnings, strict=True))


@pytest.mark.parametrize(
    ("url", "said"),
    [
        ("redis://:hunter2@127.0.0.1:{port}", "refuses the user or password"),
        ("redis://127.0.0.1:{port}", "refuses the user or password"),
        ("redis://:hunter2/x@127.0.0.1:{port}", "percent-encode"),
        ("redis://127.0.0.1:{port}#hunter2@127.0.0.1", "percent-encode"),
        (":hunter2@127.0.0.1:{port}", "must look like"),
        ("redis://:hunter2@127.0.0.1:{port}?unheard=1", "must look like"),
        (f"redis://:{PASSWORD}@127.0.0.1:{{port}}/99", "out of range"),
    ],
)
async def test_a_wrong_url_is_explained_without_its_password(redis, url, said):
    with pytest.raises(StoreError, match=said) as caught:
        async with open_store(at(url.format(port=redis.port))):
            pass
    shown = "".join(traceback.format_exception(caught.value))
    assert "hunter2" not in shown and PASSWORD not in shown


async def test_data_from_a_newer_release_is_refused_untouched_even_while_running(redis, store):
    await redis.command("SET", "umlbot:format", 2)
    with pytest.raises(StoreError, match="newer umlbot"):
        await store.accept(arrival("a"), 5)
    with pytest.raises(StoreError, match="newer umlbot"):
        async with open_store(at(redis.url)):
            pass
    assert await redis.command("KEYS", "*") == [b"umlbot:format"]
    assert await redis.command("GET", "umlbot:format") == b"2"


async def test_a_store_of_another_format_denies_no_thread_and_loses_no_attempt(store):
    await store.accept(arrival("a"), 5)
    await store.attempt("thread-1", "x")
    await store._link.call("SET", "format", 2)
    # "No such thread" would have the reply acknowledged and dropped.
    with pytest.raises(StoreError, match="newer"):
        await store.find(PLACE.chat_key, "1.0")
    with pytest.raises(StoreError, match="newer"):
        await store.withdraw("thread-1", "x")
    await store._link.call("SET", "format", 1)
    assert await store.attempt("thread-1", "y") == 2


async def test_what_was_accepted_outlasts_a_kill_of_redis(redis, store):
    await store.accept(arrival("a"), 5)
    await redis.kill()
    with pytest.raises(StoreError, match=f"127.0.0.1:{redis.port} cannot be reached"):
        await store.accept(arrival("b"), 5)
    await redis.start()
    assert [await store.accept(arrival(key), 5) for key in "ab"] == ["duplicate", "accepted"]


async def test_a_full_redis_takes_nothing_by_halves_and_can_be_swept(redis, store):
    await store.accept(arrival("idle", "idle"), 5)
    (queued,) = await store.inbox("idle")
    await store.commit(await store.load("idle"), Changes("{}", consumed=[queued.number]))
    await store.accept(arrival("a"), 5)
    # In small parts: the buffer for one large command would count too, for a while.
    for part in range(100):
        await store.put_blob("idle", str(part), b"x" * 100_000)
    await redis.command("CONFIG", "SET", "maxmemory", "7mb")
    before = await store.load("thread-1")
    for write in (store.accept(arrival("b"), 5), store.commit(before, Changes("{}")), store.ping()):
        with pytest.raises(StoreError, match="is full"):
            await write
    assert await store.load("thread-1") == before
    await store.sweep(time.time() + 1, 0)
    assert await store.accept(arrival("b"), 5) == "accepted"


async def test_a_deleted_conversation_leaves_only_the_keys_against_duplicates(redis, store):
    first = arrival("a", aliases=["1.0"], cancels=True)
    await store.accept(first, 5)
    failure = Failure(request=first.request, reason="", at=1)
    changes = Changes("{}", "ana", [], [Send(post=Post(spans=()))], {"k": b"v"}, set_aside=failure)
    await store.commit(await store.load("thread-1"), changes)
    await store.delivered("thread-1", None, Posted(message_id="2.0", tag="t"))
    await store.attempt("thread-1", "token")
    await store.shared.cache("picture", b"x", CacheBounds(60, 9, 99), "thread-1")
    await store.delete("thread-1")
    left = {key.decode().removeprefix("umlbot:") for key in await redis.command("KEYS", "*")}
    assert left == {"format", "number", "seen", "cache:size"}


async def test_a_cancel_reaches_another_process(redis, store):
    await store.accept(arrival("a"), 5)
    waiting = asyncio.create_task(store.cancellation("thread-1"))
    async with open_store(at(redis.url)) as other:
        assert not waiting.done()
        await other.accept(arrival("stop", cancels=True), 5)
    assert (await waiting).request.incoming.key == "stop"


async def test_a_cancellation_is_never_swallowed(store):
    async def ask_for_ever():
        while True:
            await store.load("thread-1")

    for rounds in range(40):
        asking = asyncio.create_task(ask_for_ever())
        for _ in range(rounds):
            await asyncio.sleep(0)
        asking.cancel()
        await asyncio.wait([asking])
        assert asking.cancelled()


async def test_work_stops_when_its_lease_is_lost_and_begins_again_when_it_is_back(store):
    events = asyncio.Queue()

    async def work():
        events.put_nowait("begun")
        try:
            await asyncio.Event().wait()
        finally:
            events.put_nowait("stopped")

    holder = asyncio.create_task(exclusively(store.shared, "x", 1, work))
    assert await events.get() == "begun"
    await store.shared.put(LEASES, "x", "a process that dies", 0.5)
    assert [await events.get() for _ in range(2)] == ["stopped", "begun"]
    holder.cancel()
    await asyncio.wait([holder])
    assert await store.shared.get(LEASES, "x") is None


@contextlib.asynccontextmanager
async def working(redis, store, drain):
    async with open_queue(at(redis.url), store) as queue:
        taking = asyncio.create_task(queue.work(drain))
        try:
            yield queue
        finally:
            taking.cancel()
            queue.hand_back()
            await asyncio.wait([taking])


async def test_a_message_that_comes_as_a_job_ends_gets_another(redis, store):
    drains = asyncio.Queue()

    async def drain(id_):
        if not await store.load(id_):
            await store.accept(arrival("late"), 5)
            queue.wake(id_)
            await queue.close()
            return True
        drains.put_nowait(id_)
        return False

    async with working(redis, store, drain) as queue:
        queue.wake("thread-1")
        assert await drains.get() == "thread-1"


async def test_after_a_restart_of_redis_a_slow_job_holds_up_no_other(redis, store):
    begun = asyncio.Queue()

    async def drain(id_):
        begun.put_nowait(id_)
        await asyncio.Event().wait()

    async with working(redis, store, drain) as queue:
        queue.wake("slow")
        assert await begun.get() == "slow"
        await redis.kill()
        await redis.start()
        queue.wake("other")
        assert await begun.get() == "other"

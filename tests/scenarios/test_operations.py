"""What an operator meets: failing messages, outages, a full disk, deploys and several processes."""

import asyncio
import contextlib
import resource
import signal

import httpx
import pytest

from bot.config.settings import SettingsError, load_settings
from bot.runtime import worker
from tests.redis_server import PASSWORD, RedisServer
from tests.scenarios.team import LIBRARY, free_port
from umlbot.service import running, server


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(worker, "_SEARCH_INTERVAL", 0.2)
    monkeypatch.setattr(worker, "_LONGEST_PAUSE", 0.2)
    monkeypatch.setattr(worker, "_PAUSE_AFTER_FAULT", 0.05)


@pytest.fixture
async def redis(team, tmp_path):
    async with RedisServer(tmp_path) as started:
        await team.restart(redis_url=started.url)
        yield started
        await team.stop()


@contextlib.asynccontextmanager
async def beside(role, **changes):
    """One more `umlbot serve`, with the team's settings."""
    stop = asyncio.Event()
    settings = load_settings().model_copy(update={"port": free_port(), **changes})
    serving = asyncio.create_task(server.serve(settings, stop, role))
    try:
        async with httpx.AsyncClient(trust_env=False) as client:
            while not serving.done():
                with contextlib.suppress(httpx.TransportError):
                    if (await client.get(f"http://127.0.0.1:{settings.port}/readyz")).is_success:
                        break
                await asyncio.sleep(0.05)
        yield
    finally:
        stop.set()
        await serving


@pytest.fixture
async def roles(team, redis, monkeypatch):
    """No process is running, and each that starts keeps its own parts."""
    await team.stop()
    monkeypatch.setattr(server, "running_bot", running.running_bot)


async def logged(caplog, words):
    while words not in caplog.text:
        await asyncio.sleep(0.02)


@pytest.mark.on("slack-socket", redis=True)
async def test_a_message_that_keeps_failing_is_set_aside_and_can_be_retried(
    team, monkeypatch, caplog
):
    talk, store = await team.library(), team.bot.services.store
    with monkeypatch.context() as broken:
        broken.setattr("bot.handlers.jobs.present", None)
        assert (await talk.say(LIBRARY.feedback)).count("set it aside") == 1
    assert caplog.text.count("a turn failed") == 3
    assert len(team.model.asked("conductor")) == 1
    caplog.clear()
    assert await talk.versions() == 1
    (aside,) = await store.set_aside(5)
    assert aside.failure.reason == "TypeError"
    assert await store.retry(aside.conversation, aside.number)
    await talk.thread.wait_for("elements · Library · v2")


@pytest.mark.on("slack-socket", redis=True)
async def test_deploys_use_up_no_attempts(team):
    talk, stall = await team.working()
    for _ in range(6):
        earlier, stall = stall, team.model.stall("analyst")
        await team.restart()
        earlier.release()
        await stall.reached.wait()
    stall.release()
    await talk.thread.wait_for("Step 1 of 3")


@pytest.mark.on("slack-socket", redis=True)
async def test_a_stop_lets_the_running_turn_finish_and_begins_no_other(team):
    await team.restart(shutdown_seconds=60)
    talk, stall = await team.working("refiner")
    await talk.thread.say("ana", "history")
    finish, finishing = team.bot.worker.finish, asyncio.Event()
    team.bot.worker.finish = lambda seconds: finishing.set() or finish(seconds)
    stopping = asyncio.create_task(team.stop())
    await finishing.wait()
    stall.release()
    await stopping
    assert "· v2" in talk.thread.posts[-1].text
    await team.restart()
    await talk.thread.wait_for("History")


@pytest.mark.on("telegram-group")
async def test_while_redis_is_down_nothing_is_acknowledged_and_then_all_goes_on(
    team, redis, caplog
):
    talk, stall = await team.working("refiner")
    await team.messenger.settled()
    await redis.kill()
    stall.release()
    await talk.thread.say("ben", "history", to=talk.review, wait=False)
    event = team.messenger.events[-1]
    await team.messenger.until(lambda: event.attempts > 1)
    await logged(caplog, "cannot be reached")
    assert not event.acknowledged
    await redis.start()
    history = await talk.thread.wait_for("History")
    assert "v2 feedback" in history.text and "v3" not in history.text
    assert PASSWORD not in caplog.text
    caplog.clear()


@contextlib.asynccontextmanager
async def pages_used_up(team):
    database = team.bot.services.store._db
    await database.rows("PRAGMA max_page_count = 1")
    yield "disk is full"
    await database.rows("PRAGMA max_page_count = 1000000")


@contextlib.asynccontextmanager
async def files_cannot_grow(team):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    size = (team.folder / "data" / "umlbot.sqlite3-wal").stat().st_size
    # Python ignores the signal, so the write fails as on a full disk.
    assert signal.getsignal(signal.SIGXFSZ) == signal.SIG_IGN
    resource.setrlimit(resource.RLIMIT_FSIZE, (size + 5000, before[1]))
    try:
        yield "Check the free disk space"
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.on("telegram-private")
@pytest.mark.parametrize("full", [pages_used_up, files_cannot_grow])
async def test_a_full_disk_is_named_and_damages_nothing(team, full, caplog):
    talk = await team.library()
    async with full(team) as said:
        text = f"{LIBRARY.feedback}. {'Große Bücher. ' * 200}"
        await talk.thread.say("ana", text, wait=False)
        await logged(caplog, said)
    await talk.thread.wait_for("· v2")
    assert await talk.versions() == 2
    assert await team.bot.services.store._db.rows("PRAGMA integrity_check") == [("ok",)]
    caplog.clear()


@pytest.mark.on("telegram-private")
async def test_a_full_redis_is_named_and_damages_nothing(team, redis, caplog):
    talk, stall = await team.working("refiner")
    await team.messenger.settled()
    await redis.command("CONFIG", "SET", "maxmemory", 1)
    stall.release()
    await talk.thread.say("ana", "history", wait=False)
    await logged(caplog, "Work has to wait: Redis at")
    assert "is full" in caplog.text
    assert not team.messenger.events[-1].acknowledged
    await redis.command("CONFIG", "SET", "maxmemory", 0)
    assert "v2 feedback" in (await talk.thread.wait_for("History")).text
    caplog.clear()


@pytest.mark.on("slack-socket")
async def test_forget_and_retention_leave_nothing_in_redis(team, redis):
    async def stored():
        await redis.command("CONFIG", "SET", "rdbcompression", "no")
        await redis.command("SAVE")
        return (redis.folder / "dump.rdb").read_bytes()

    private = (b"student number", b"studentNumber", b"PNG")
    talk = await team.library(approvals=3)
    assert all([words in await stored() for words in private[:2]])
    await talk.forget()
    assert not any([words in await stored() for words in private])

    await team.library(approvals=3)
    await team.restart(retention_days=1e-9)
    while await redis.command("EXISTS", "umlbot:used:drawn"):
        await asyncio.sleep(0.02)
    assert not any([words in await stored() for words in private])


@pytest.mark.on("slack-socket")
async def test_a_gateway_stores_and_workers_cancel_and_hand_back(team, roles):
    stall, sockets = team.model.stall("analyst"), len(team.messenger.calls_of("link"))
    async with beside("gateway", model="", openai_base_url=""):
        thread = await team.messenger.command("ana", f"class {LIBRARY.requirements}")
        assert not thread.posts
        async with beside("worker"):
            await stall.reached.wait()
            await thread.say("ben", "cancel")
            await thread.wait_for("Stopped")
            stall.release()
            stall = team.model.stall("analyst")
        await thread.say("ben", "retry")
        async with beside("worker", lease_seconds=600):
            await stall.reached.wait()
        # Long before the lease is over.
        async with beside("worker", lease_seconds=600):
            await thread.wait_for("Step 1 of 3")
    stall.release()
    assert len(team.messenger.calls_of("link")) == sockets + 1


@pytest.mark.on("telegram-private")
async def test_one_process_polls_telegram_and_the_next_takes_over(team, roles, caplog):
    caplog.set_level("INFO")
    async with contextlib.AsyncExitStack() as first:
        await first.enter_async_context(beside("gateway"))
        await logged(caplog, "by long polling")
        async with beside("all"):
            await (await team.messenger.command("ana", "help")).wait_for("/uml")
            assert caplog.text.count("by long polling") == 1
            await first.aclose()
            await (await team.messenger.command("ben", "help")).wait_for("/uml")
            assert caplog.text.count("by long polling") == 2


async def test_a_role_needs_redis(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SettingsError, match="A worker needs Redis"):
        await server.serve(load_settings(), asyncio.Event(), "worker")

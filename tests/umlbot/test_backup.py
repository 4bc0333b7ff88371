import gzip
import shutil
import sqlite3
import stat
import time
from pathlib import Path

import pytest

from bot.config.settings import Settings
from bot.store.archive import SavedEvent, SavedList, read_backup, writing_backup
from bot.store.base import StoreError
from bot.store.opening import DATABASE, open_store
from bot.store.redis.archive import RedisArchive
from tests.redis_server import RedisServer
from umlbot.cli.backup import backup, restore
from umlbot.operations.journal import keeping_journal, read_processes

SAMPLES = Path(__file__).parents[1] / "bot" / "samples"
BACKUP = SAMPLES / "backup-v1.jsonl.gz"


def sqlite_in(folder):
    return Settings(_env_file=None, data_dir=folder)


@pytest.fixture
async def on_redis(tmp_path):
    async with RedisServer(tmp_path) as redis:
        yield Settings(_env_file=None, redis_url=redis.url)


@pytest.fixture(params=["sqlite", "redis"])
def settings(request, tmp_path, on_redis):
    return on_redis if request.param == "redis" else sqlite_in(tmp_path / "data")


def content(path):
    """Redis keeps microseconds, and counts an expiry from its own now."""
    records = [r.model_dump() for r in read_backup(path) if r.kind != "counted"]
    for record in records:
        for name in record.keys() & {"at", "updated", "expires"}:
            record[name] = record[name] and round(record[name], -2)
        for message in record.get("inbox", ()):
            message["at"] = round(message["at"])
    return sorted(records, key=str)


async def test_everything_goes_from_sqlite_to_redis_and_back_while_they_are_in_use(
    tmp_path, on_redis
):
    first, last = sqlite_in(tmp_path / "first"), sqlite_in(tmp_path / "last")
    first.data_dir.mkdir()
    shutil.copy(SAMPLES / "store-v2.sqlite3", first.data_dir / DATABASE)
    async with open_store(first) as store:
        await store.admit("ana", "event", 5)
        await store.shared.claim("leases", "polling", "somebody", 15)
        await store.shared.put("installations", "T1", "tökens")
        assert "5 conversations" in await backup(first, tmp_path / "1", replace=False)
    await restore(on_redis, tmp_path / "1", replace=False)
    async with open_store(on_redis):
        await backup(on_redis, tmp_path / "2", replace=False)
    await restore(last, tmp_path / "2", replace=False)
    await backup(last, tmp_path / "3", replace=False)

    assert content(tmp_path / "1") == content(tmp_path / "2") == content(tmp_path / "3")
    async with open_store(last) as store:
        assert (await store.admitted())["ana"] == 1
        assert await store.shared.items("installations") == {"T1": "tökens"}
        assert await store.shared.items("leases") == {}
    assert stat.S_IMODE((tmp_path / "1").stat().st_mode) == 0o600
    assert not list(tmp_path.glob(".umlbot-*"))


async def test_a_restore_overwrites_only_when_told_to(settings):
    async with open_store(settings) as store:
        await store.shared.put("installations", "T1", "tokens")
    with pytest.raises(StoreError, match="holds data already"):
        await restore(settings, BACKUP, replace=False)
    async with open_store(settings) as store:
        assert await store.shared.get("installations", "T1")
    for _ in range(2):
        await restore(settings, BACKUP, replace=True)
    async with open_store(settings) as store:
        assert await store.shared.get("installations", "T1") is None
        assert (await store.backlog()).messages == 1


async def test_an_empty_list_and_an_event_that_redis_listed_twice_are_restored(settings, tmp_path):
    event = SavedEvent(counter="ana", event="a", at=time.time())
    with writing_backup(tmp_path / "file") as write:
        for record in (SavedList(name="log", entries=[]), event, event):
            write(record)
    await restore(settings, tmp_path / "file", replace=False)
    async with open_store(settings) as store:
        assert await store.admitted() == {"ana": 1}


async def test_a_backup_of_a_redis_that_was_never_used_overwrites_nothing(on_redis, tmp_path):
    older = Path(shutil.copy(BACKUP, tmp_path / "file"))
    for _ in range(2):
        with pytest.raises(StoreError, match="holds nothing"):
            await backup(on_redis, older, replace=True)
    assert older.read_bytes() == BACKUP.read_bytes()


async def test_a_restore_refuses_a_running_service(settings):
    async with (
        open_store(settings) as store,
        keeping_journal(settings, store.shared, "all", (), {}),
    ):
        while not await read_processes(store.shared):
            pass
        with pytest.raises(StoreError, match="Stop it"):
            await restore(settings, BACKUP, replace=True)


@pytest.mark.parametrize(
    ("spoiled", "said"),
    [
        (BACKUP.read_bytes()[:-20], "damaged"),
        (b"", "damaged"),
        ((SAMPLES / "store-v1.sqlite3").read_bytes(), "not a file from"),
        (gzip.compress(b'{"umlbot_backup": 1}\n{"kind": "unheard of"}\n'), "damaged"),
        (gzip.compress(b'{"umlbot_backup": 2}\n'), "newer umlbot"),
    ],
    ids=["cut", "empty", "database", "record", "newer"],
)
async def test_a_file_that_cannot_be_read_changes_nothing(settings, tmp_path, spoiled, said):
    async with open_store(settings) as store:
        await store.shared.put("s", "k", "kept")
    (tmp_path / "file").write_bytes(spoiled)
    with pytest.raises(StoreError, match=said):
        await restore(settings, tmp_path / "file", replace=True)
    async with open_store(settings) as store:
        assert await store.shared.get("s", "k") == "kept"


async def test_half_a_restore_into_redis_is_not_served_and_can_be_repeated(on_redis, monkeypatch):
    with monkeypatch.context() as broken, pytest.raises(TypeError):
        broken.setattr(RedisArchive, "_write", None)
        await restore(on_redis, BACKUP, replace=False)
    with pytest.raises(StoreError, match="has not finished"):
        async with open_store(on_redis):
            pass
    await restore(on_redis, BACKUP, replace=False)
    async with open_store(on_redis) as store:
        assert await store.unfinished()


async def test_a_backup_leaves_an_older_database_as_it_is_and_overwrites_nothing(tmp_path):
    database = Path(shutil.copy(SAMPLES / "store-v1.sqlite3", tmp_path / DATABASE))
    await backup(sqlite_in(tmp_path), tmp_path / "file", replace=False)
    connection = sqlite3.connect(database)
    assert connection.execute("PRAGMA user_version").fetchone() == (1,)
    connection.close()
    with pytest.raises(StoreError, match="exists"):
        await backup(sqlite_in(tmp_path), tmp_path / "file", replace=False)
    with pytest.raises(StoreError, match="store itself"):
        await backup(sqlite_in(tmp_path), database, replace=True)
    with pytest.raises(StoreError, match="does not exist"):
        await backup(sqlite_in(tmp_path / "mistyped"), tmp_path / "other", replace=False)

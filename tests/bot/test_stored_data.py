"""What a release stored opens whole in every later one. The samples are never rewritten."""

import contextlib
import io
import json
import shutil
import uuid
from pathlib import Path

import pytest
from rich.console import Console

from adapters.messages import Incoming, Person, Place
from adapters.terminal.channel import TerminalChannel
from bot.config.settings import Settings
from bot.session.model import read_session
from bot.store.opening import DATABASE, open_store
from diagram.core.notice import UserError
from tests import answers
from tests.redis_server import RedisServer
from umlbot.cli.backup import restore
from umlbot.service.running import running_bot

GROUP = Place(platform="telegram", chat="-1002000000001")
ANA = Person(id="5000000001", name="ana")
SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture(
    params=[
        ("store-v1.sqlite3", "sqlite"),
        ("store-v2.sqlite3", "sqlite"),
        ("redis-v1.jsonl", "redis"),
        ("backup-v1.jsonl.gz", "sqlite"),
        ("backup-v1.jsonl.gz", "redis"),
    ],
    ids="-in-".join,
)
async def stored(request, tmp_path, model, monkeypatch):
    """All have five versions, chat settings, a failed edit, and a full inbox and outbox."""
    name, kind = request.param
    for variable, value in model.env().items():
        monkeypatch.setenv(variable, value)
    async with contextlib.AsyncExitStack() as stack:
        redis = await stack.enter_async_context(RedisServer(tmp_path)) if kind == "redis" else None
        where = {"data_dir": tmp_path, "redis_url": redis.url if redis else ""}
        where["posts_per_second"] = 1000
        settings = Settings(_env_file=None, telegram_allow="*", models="openai:large", **where)
        if name.startswith("backup"):
            await restore(settings, SAMPLES / name, replace=False)
        elif redis:
            for command in (SAMPLES / name).read_text().splitlines():
                await redis.command(*json.loads(command))
        else:
            shutil.copy(SAMPLES / name, tmp_path / DATABASE)
        yield name, settings, await stack.enter_async_context(open_store(settings))


async def test_what_came_with_the_second_format_is_there(stored):
    name, _, store = stored
    backlog = await store.backlog()
    assert (backlog.messages, backlog.posts) == (1, 4)
    if name == "store-v1.sqlite3":
        assert backlog.oldest_seconds < 60
        return
    (aside,) = await store.set_aside(5)
    assert (aside.failure.reason, aside.failure.request.incoming.text) == ("KeyError", "show")
    assert await store.shared.items("sample") == {"lasting": "value", "counter": "7"}
    assert await store.shared.entries("sample") == [(1, "one"), (2, "two")]
    if not name.startswith("backup"):
        assert await store.shared.cached("sample") == b"picture"
        assert await store.attempt(aside.conversation, "another") == 2


@pytest.mark.slow
async def test_the_conversation_carries_on(stored, tmp_path, model):
    (_, settings, store), screen = stored, io.StringIO()
    channel = TerminalChannel(tmp_path, ANA, Console(file=screen), Console(file=io.StringIO()))
    model.next("refiner", answers.add_class("Shelf"))
    async with running_bot(settings, store, {"telegram": channel}) as bot:
        await bot.worker.resume("telegram")
        await bot.worker.idle()
        for text in ("retry", "settings", "prompts show tutor", "export json protocol"):
            key = uuid.uuid4().hex
            reply = {"refers_to": "27", "replies_to_bot": True, "text": text}
            await bot.gateway.receive(
                Incoming(kind="text", key=key, place=GROUP, author=ANA, **reply)
            )
            await bot.worker.idle()

    said = screen.getvalue()
    assert said.index("Step 3 of 3, the diagram · Library · v5") < said.index("History")
    for expected in (
        "v2 feedback · ben · 2026-12-25",
        "v5 undo, back to v3 · ana",
        "Changed for cem:\n• + Shelf",
        "preset business",
        "conventions Singular names.",
        "Be brief.",
        "Model: openai:large",
    ):
        assert expected in said
    assert (tmp_path / "library.png").read_bytes().startswith(b"\x89PNG")
    diagram = json.loads((tmp_path / "library.json").read_text())
    names = {entry["name"] for entry in diagram["classes"]}
    assert names == {"Library", "Book", "Member", "Loan", "Student", "Copy", "Shelf"}
    assert len(diagram["relations"]) == 5
    assert "A library lends books to members." in (tmp_path / "library-protocol.md").read_text()


def test_a_session_from_a_newer_release_is_refused():
    with pytest.raises(UserError, match="newer umlbot"):
        read_session('{"schema_version": 3}')


def test_the_types_of_an_earlier_session_become_its_diagrams():
    session = read_session((SAMPLES / "session-v1.json").read_text())
    assert [(head.type, head.number) for head in session.heads] == [("class", 5), ("state", 4)]
    assert [version.belongs_to for version in session.versions] == [1, 1, 2, 2, 1]
    assert [version.number for version in session.lineage()] == [5, 2, 1]
    assert (session.focus, bool(session.focused.positions)) == (1, True)
    assert session.reviewed_under(session.review.token) == 1


def test_a_session_of_the_second_format_opens_whole():
    stored = (SAMPLES / "session-v2.json").read_text()
    session = read_session(stored)
    assert session.model_dump(mode="json", exclude_unset=True) == json.loads(stored)
    assert (len(session.diagrams), len(session.excerpts), bool(session.proposal)) == (2, 1, True)

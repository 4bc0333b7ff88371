"""What a release stored opens whole in every later one. The samples are never rewritten."""

import io
import json
import shutil
import uuid
from pathlib import Path

import pytest
from rich.console import Console

from adapters.messages import Incoming, Person, Place
from adapters.terminal.channel import TerminalChannel
from bot.session import read_session
from bot.settings import Settings
from bot.store.sqlite import SqliteStore
from diagram.notice import UserError
from tests import answers
from umlbot.running import running_bot

GROUP = Place(platform="telegram", chat="-1002000000001")
ANA = Person(id="5000000001", name="ana")


async def test_version_1_carries_on(tmp_path, model, monkeypatch):
    """The sample has five versions, chat settings, a failed edit, and a full inbox and outbox."""
    for name, value in model.env().items():
        monkeypatch.setenv(name, value)
    settings = Settings(_env_file=None, telegram_allow="*", models="openai:large")
    path = shutil.copy(Path(__file__).parent / "samples" / "store-v1.sqlite3", tmp_path)
    store, screen = SqliteStore(Path(path)), io.StringIO()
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
    await store.close()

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
        read_session('{"schema_version": 2}')

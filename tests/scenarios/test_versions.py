"""History, going back, comparing, exporting and forgetting."""

import io
import time
import zipfile
from types import SimpleNamespace

import pytest

from tests import answers
from tests.answers import SCRIPTS
from tests.scenarios.team import LIBRARY


async def edited_twice(team):
    talk = await team.library(approvals=3)
    team.model.next("refiner", answers.add_class("Shelf"), answers.remove("Student"))
    await talk.say("add a Shelf")
    await talk.say("remove Student")
    return talk


@pytest.mark.on("platforms", redis=True)
async def test_undo_goes_back_step_by_step_and_is_a_version_itself(team):
    talk = await edited_twice(team)
    assert "Saved as v5" in await talk.say("undo")
    assert {"Shelf", "Student"} <= set(await talk.names())
    assert "went back to v2" in await talk.say("undo")
    assert "Shelf" not in await talk.names()
    assert "Step 1 of 3" in await talk.say("undo")
    assert "nothing to undo" in await talk.say("undo")
    await talk.say("ok")
    assert "Shelf" not in team.model.asked("architect")[-1].part("requirements")


async def test_revert_brings_back_any_version(team):
    talk = await edited_twice(team)
    assert "− Shelf" in await talk.say("revert v2")
    assert "+ Student" in talk.answer
    assert "from v1 to v5" in await talk.say("revert v9")
    assert "current version" in await talk.say("revert 5")
    await talk.say("undo")
    assert "Student" not in await talk.names()


async def test_diff_marks_and_lists_the_changes(team):
    talk = await edited_twice(team)
    assert "From v3 to v4" in await talk.say("diff")
    assert "Shelf" not in talk.answer
    assert "+ Shelf" in await talk.say("diff v2 v4")
    assert "− Student" in talk.answer
    assert talk.files["library-v2-v4.png"].startswith(b"\x89PNG")
    assert "do not differ" in await talk.say("diff v4")
    assert "from v1 to v4" in await talk.say("diff v0 v2")


async def test_a_thread_goes_on_to_another_type_and_the_names_carry_over(team):
    talk = await team.library(approvals=3)
    assert "Step 1 of 3" in await talk.say("now a sequence diagram of renewing a loan")
    ask = team.model.asked("analyst")[-1]
    assert ask.type == "sequence"
    assert LIBRARY.requirements in ask.part("requirements")
    assert "renewing a loan" in ask.part("requirements")
    assert ask.part("known_names").split()[:3] == ["Library", "Book", "Member"]
    assert "different types" in await talk.say("diff")
    assert "Saved as v2" in await talk.say("revert v2")
    assert (await talk.diagram())["type"] == "class"


async def test_export_gives_each_format_and_a_zip_with_the_protocol(team):
    talk = await team.library(approvals=3)
    await talk.say("export svg, plantuml")
    assert talk.files.keys() == {"library.svg", "library.puml"}
    assert b"@startuml" in talk.files["library.puml"]
    assert "png, uxf" in await talk.say("export pptx")
    await talk.say("export zip")
    names = zipfile.ZipFile(io.BytesIO(talk.files["library.zip"])).namelist()
    assert {"library.png", "library.drawio", "library.mmd", "library-protocol.md"} <= set(names)


async def test_the_protocol_has_each_step(team):
    talk = await team.library()
    team.model.next("refiner", answers.add_class("Shelf"))
    await talk.say("add a Shelf ```\n# not a heading")
    await talk.say("finish")
    await talk.say("export protocol")
    protocol = talk.files["library-protocol.md"].decode()
    for expected in (
        f"Input:\n\n```text\n{LIBRARY.requirements}\n```",
        "## v2: feedback",
        "````text\nadd a Shelf ```\n# not a heading\n````",
        "+ Shelf",
        "calls: 1; tokens: 120 in, 30 out",
        "Approved (step 1 of 3) by ana",
        "Approved (step 3 of 3) by ana",
    ):
        assert expected in protocol


async def test_the_protocol_can_be_attached_or_turned_off(team):
    talk = await team.library()
    await talk.say("settings protocol attach")
    await talk.say("finish")
    assert "library-protocol.md" in talk.files
    await talk.say("settings protocol off")
    assert "turned off" in await talk.say("export protocol")
    await talk.say("export zip")
    assert (
        "library-protocol.md"
        not in zipfile.ZipFile(io.BytesIO(talk.files["library.zip"])).namelist()
    )


@pytest.mark.on("groups", redis=True)
async def test_list_shows_only_this_chats_diagrams(team):
    await team.library(approvals=3)
    await team.command(f"state {SCRIPTS['state'].requirements}", "ben", chat="kitchen")
    listed = (await team.command("list")).answer
    assert "1. Library · Class diagram · v2, saved · ana" in listed
    assert "Kettle" not in listed
    assert "no diagrams here" in (await team.command("list", chat="empty")).answer


def stored_bytes(team):
    return b"".join(file.read_bytes() for file in (team.folder / "data").iterdir())


async def test_forget_leaves_nothing_on_disk(team):
    talk = await team.library(approvals=3)
    assert b"student number" in stored_bytes(team)
    assert "deleted this diagram" in await talk.forget()
    assert b"student number" not in stored_bytes(team)
    assert b"studentNumber" not in stored_bytes(team)
    assert "no diagrams here" in (await team.command("list")).answer


@pytest.mark.on("groups", redis=True)
async def test_only_the_requester_or_an_admin_forgets(team):
    await team.restart(admins=team.messenger.user_id("cem"))
    talk = await team.library()
    review = talk.review
    assert "Only ana or an admin" in await talk.say("forget yes", "ben")
    assert "deleted" in await talk.forget("cem")
    assert "belongs to no diagram" in await talk.press("OK", review)


@pytest.mark.on("groups")
async def test_old_diagrams_go_after_the_retention_period(team, monkeypatch):
    with monkeypatch.context() as earlier:
        last_week = time.time() - 7 * 24 * 3600
        clock = SimpleNamespace(time=lambda: last_week, monotonic=time.monotonic)
        earlier.setattr("bot.store.sqlite.store.time", clock)
        await team.library()
    await team.command(f"state {SCRIPTS['state'].requirements}")
    await team.restart()
    assert "Library" in (await team.command("list")).answer
    await team.restart(retention_days=3)
    listed = (await team.command("list")).answer
    assert "Kettle" in listed
    assert "Library" not in listed


async def test_more_words_for_a_second_type_go_to_that_type(team):
    talk = await team.library(approvals=3)
    team.model.next("analyst", {"title": "", "states": []})
    assert "Tell me more" in await talk.say("state diagram")
    assert "Step 1 of 3" in await talk.say("A loan is open and then returned.")
    assert (team.model.asks[-1].agent, team.model.asks[-1].type) == ("analyst", "state")

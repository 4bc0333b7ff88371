"""A Telegram album is one message."""

import pytest

from bot.inbound import albums
from bot.runtime import turn_runner
from tests.fakes.files import Attached
from tests.scenarios.team import LIBRARY

FILES = {"a.txt": LIBRARY.requirements.encode(), "b.txt": b"Books have titles.", "c.txt": b"More."}


@pytest.fixture
def turns(monkeypatch):
    """The messages that have had a turn. None is answered."""
    seen = []

    async def note(turn, refusal):
        seen.append(turn)

    monkeypatch.setattr(turn_runner, "dispatch", note)
    return seen


def told(turns):
    return [(t.incoming.text, [a.name for a in t.incoming.attachments]) for t in turns]


@pytest.mark.on("telegram")
async def test_the_caption_may_be_on_any_file_and_every_part_may_come_twice(team, turns):
    team.messenger.hear_everything()
    for place, user in enumerate(("ana", "ben", "eva")):
        team.messenger.caption_on = place
        await team.messenger.command(user, f"class {place}", files=FILES, twice=True)
    await team.quiet()
    assert sorted(told(turns)) == [(f"class {place}", list(FILES)) for place in range(3)]
    assert len({turn.conversation.id for turn in turns}) == 3


@pytest.mark.on("telegram-group")
async def test_an_album_among_people_is_left_alone_and_not_kept(team, turns):
    team.messenger.hear_everything()
    photos = {name: Attached(photo=True) for name in ("a", "b")}
    await team.follow(await team.messenger.talk("ana", "my holiday", files=photos))
    assert not turns and not await team.bot.services.store.unfinished()


@pytest.mark.on("telegram-private", redis=True)
async def test_what_follows_an_album_stays_behind_it(team, turns):
    team.messenger.caption_on = -1
    thread = await team.messenger.command("ana", "class", files=FILES)
    await thread.say("ana", "", files={"d.txt": b"d", "e.txt": b"e"})
    await thread.say("ana", "only the loans")
    await team.quiet()
    assert told(turns) == [("class", list(FILES)), ("", ["d.txt", "e.txt"]), ("only the loans", [])]
    assert len({turn.conversation.id for turn in turns}) == 1


@pytest.mark.on("telegram-group")
async def test_an_album_survives_a_restart(team, turns, monkeypatch):
    with monkeypatch.context() as waiting:
        waiting.setattr(albums, "_PATIENCE", 3600)
        await team.messenger.command("ana", "class", files=FILES)
        await team.stop()
    await team.restart()
    await team.command("help")
    assert told(turns) == [("class", list(FILES)), ("help", [])]


@pytest.mark.on("telegram-group")
async def test_a_late_part_goes_where_its_album_went(team, turns):
    fake = team.messenger
    talk = await team.command("class", files=FILES)
    last = talk.thread.messages[-1].raw
    await fake.send_update({"message": last | {"message_id": last["message_id"] + 1}})
    await team.quiet()
    assert told(turns) == [("class", list(FILES)), ("", ["c.txt"])]
    assert turns[0].conversation.id == turns[1].conversation.id


@pytest.mark.on("telegram-private")
async def test_a_stranger_is_turned_down_once(team):
    await team.restart(telegram_allow="1")
    talk = await team.command("class", files=FILES)
    assert len(talk.thread.posts) == 1 and not team.messenger.calls_of("download")


@pytest.mark.on("telegram-group")
async def test_an_album_becomes_one_diagram(team):
    team.messenger.caption_on = 1
    talk = await team.command("class", files=FILES)
    assert sorted(call["name"] for call in team.messenger.calls_of("download")) == list(FILES)
    assert await talk.versions() == 1

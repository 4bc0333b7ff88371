"""What only Telegram has."""

import pytest

from bot.store.base import Changes
from tests.answers import SCRIPTS
from tests.fakes.telegram import ANONYMOUS
from tests.scenarios.team import LIBRARY

pytestmark = pytest.mark.on("telegram")
LONG = " ".join(f"Fact {number} about the library." for number in range(330))


async def test_a_group_is_told_to_reply_or_tap_and_gets_a_photo_and_a_document(team):
    talk = await team.library(approvals=2)
    assert "Reply or tap" in talk.review.text
    assert [(p.file_name, p.photo) for p in talk.new if p.file_name] == [
        ("library.uxf", False),
        ("library.png", True),
    ]


@pytest.mark.on("telegram-private")
async def test_the_bot_is_closed_by_default(team):
    await team.restart(telegram_allow="")
    refusal = (await team.library()).answer
    assert f"the id {team.messenger.user_id('ana')} to UMLBOT_TELEGRAM_ALLOW" in refusal
    assert not team.model.asks


@pytest.mark.on("telegram-private")
async def test_commands_from_the_menu(team):
    assert "I turn a" in (await team.follow(await team.messenger.talk("ana", "/start"))).answer
    talk = await team.follow(await team.messenger.talk("ana", "/usecase"))
    assert talk.new[-1].asks_reply
    await talk.say(SCRIPTS["usecase"].requirements)
    assert "Saved as v2" in await talk.say("/finish")
    assert "Step 1 of 3" in await talk.say("class")
    assert "cinema app" in team.model.asks[-1].part("requirements")
    await talk.say("/uml")
    assert "Step 2 of 3" in await talk.say("ok")
    assert "What should the diagram show?" in await talk.say("/state")
    menu = team.messenger.calls_of("setMyCommands")
    assert any("Klassendiagramm" in str(call) for call in menu)


async def test_a_command_that_replies_to_nothing_goes_to_its_senders_diagram(team):
    talk = await team.library()
    await team.command(f"state {SCRIPTS['state'].requirements}", "ben")
    assert "Library · v2" in await talk.after(team.messenger.command("ana", "ok"))
    assert "no diagram here" in (await team.command("finish", "cem")).answer


async def test_a_reply_to_a_deleted_diagram_reaches_no_other(team):
    old = await team.library(user="ben")
    (conversation,) = await team.bot.services.store.in_chat(f"telegram//{old.thread.chat}", 1)
    await team.bot.services.store.delete(conversation.id)
    await team.working()
    await team.restart()
    await old.say("remove Loan", "ben")
    assert not team.model.asked("refiner") + team.model.asked("conductor")


async def test_two_reply_chains_in_one_group_stay_apart(team):
    library = await team.library()
    kettle = await team.command(f"state {SCRIPTS['state'].requirements}", "ben")
    assert "Library · v2" in await library.say("ok")
    assert "Kettle · v2" in await kettle.say("ok", "ben")


async def test_forum_topics_keep_their_own_diagrams_and_their_talk_is_left_alone(team):
    messenger = team.messenger
    messenger.hear_everything()
    books, kitchen = messenger.create_topic("Books"), messenger.create_topic("Kitchen")
    library = await team.library(topic=books)
    await team.command(f"state {SCRIPTS['state'].requirements}", topic=kitchen)
    assert not (await team.follow(await messenger.talk("ben", "remove Loan", topic=books))).new
    assert "Library · v2" in await library.after(messenger.command("ana", "ok", topic=books))
    assert {post.topic for post in library.thread.posts} == {books}


@pytest.mark.on("messengers", redis=True)
async def test_a_long_paste_is_one_request(team):
    team.messenger.hear_everything()
    talk = await team.command(f"class {LONG}")
    assert talk.answer.count("Step 1 of 3") == 1
    (ask,) = team.model.asks
    assert ask.part("requirements").split() == LONG.split()


async def test_in_privacy_mode_a_paste_that_may_be_cut_is_named(team):
    assert "no further part reached me" in (await team.command(f"class {LONG}")).answer


@pytest.mark.parametrize("words", ["remove Loan", "forget", "forget yes", "/undo"])
@pytest.mark.on("telegram-group")
async def test_a_reply_under_an_expired_diagram_never_reaches_one_with_a_post_in_doubt(team, words):
    kept, expired = await team.library(), await team.library()
    store = team.bot.services.store
    gone, _ = await store.in_chat(f"telegram//{kept.thread.chat}", 2)
    team.messenger.fail("send", 502)
    await kept.say("history")
    await store.delete(gone.id)
    for post in (expired.review, expired.thread.files[-1], expired.thread.root):
        assert "There is no diagram here" in await expired.say(words, to=post) or not expired.new
    assert "Loan" in await kept.names() and await kept.versions() == 1
    assert len(team.model.asks) == 2


@pytest.mark.on("telegram-group")
async def test_a_reply_to_a_review_whose_receipt_was_lost_finds_it_by_its_buttons(team):
    talk = await team.library()
    posted = team.messenger.hold("upload", applied=True)
    await talk.thread.say("ana", "ok")
    await posted.reached()
    await team.stop()
    posted.release()
    first_copy = talk.review
    await talk.after(team.restart())
    await team.library(user="ben")
    assert "− Loan" in await talk.say("remove Loan", to=first_copy)


@pytest.mark.on("telegram-group")
async def test_a_newer_releases_session_stops_neither_polling_nor_the_list(team):
    newer = await team.library()
    store = team.bot.services.store
    (conversation,) = await store.in_chat(f"telegram//{newer.thread.chat}", 1)
    session = conversation.session.replace('"schema_version":2', '"schema_version":99')
    await store.commit(conversation, Changes(session=session))
    assert "A newer umlbot saved" in await newer.press("Cancel")
    await team.command(f"state {SCRIPTS['state'].requirements}")
    assert "1. Kettle" in (await team.command("list")).answer


@pytest.mark.on("telegram-group")
async def test_a_message_that_cannot_be_routed_holds_up_no_other(team, monkeypatch, caplog):
    with monkeypatch.context() as broken:
        broken.setattr("bot.inbound.gateway.route", None)
        assert "Send it again" in (await team.library()).answer
    caplog.clear()
    assert "Step 1 of 3" in (await team.library()).answer


@pytest.mark.parametrize("announce", [True, False])
@pytest.mark.on("telegram", redis=True)
async def test_a_group_that_becomes_a_supergroup_keeps_everything(team, announce):
    await team.restart(telegram_allow=team.messenger.chat_id("basic"))
    await team.command("settings methods off", chat="basic")
    stall, team.messenger.allows_signs = team.model.stall("analyst"), False
    thread = await team.messenger.command("ana", f"class {LIBRARY.requirements}", chat="basic")
    await thread.wait_for("Finding")
    await team.messenger.migrate("basic", announce=announce)
    stall.release()
    talk = await team.follow(thread)
    assert "Step 2 of 3" in await talk.say("ok")
    assert "methods off" in (await team.command("settings", chat="basic")).answer


async def test_anonymous_admins_can_work_but_are_nobody_in_particular(team):
    await team.restart(admins="1087968824", defaults__approval="requester")
    talk = await team.library(user=ANONYMOUS)
    assert "Step 2 of 3" in await talk.say("ok", ANONYMOUS)
    assert "cannot tell who" in await talk.say("prompts reset", ANONYMOUS)
    assert "only ana" in await (await team.library()).say("ok", ANONYMOUS)


@pytest.mark.on("telegram-group", redis=True)
async def test_what_was_sent_while_the_bot_was_down_is_handled(team):
    talk = await team.library()
    await team.stop()
    await talk.thread.say("ana", "ok", wait=False)
    assert "Step 2 of 3" in await talk.after(team.restart())

"""What only Telegram does."""

import asyncio
import itertools

import aiohttp
import pytest

from adapters.channel import RefusedError, SetupError
from adapters.messages import Button, File, Person, Post
from adapters.telegram import api
from tests.adapters.rig import BUTTONS, Recorder, channel_for, open_rig, png, post
from tests.fakes.messenger import BOT
from tests.fakes.telegram import ANONYMOUS, WEBHOOK_SECRET
from tests.fakes.telegram_api import BOT_USER, TOKEN

both_modes = pytest.mark.parametrize("mode", ["telegram-group", "telegram-webhook"])
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
ANA = {"id": 5, "is_bot": False, "first_name": "Ana", "last_name": "Test"}
GROUP = {"id": -100, "type": "supergroup"}


@pytest.fixture
def mode():
    return "telegram-group"


@pytest.fixture
async def rig(mode):
    async with open_rig(mode) as rig:
        yield rig


def message(**fields):
    return {"message": {"message_id": 9, "date": 1, "chat": GROUP, "from": ANA, **fields}}


def entity(kind, offset, length, **more):
    return {"type": kind, "offset": offset, "length": length, **more}


async def test_commands_in_a_group(rig):
    rig.fake.hear_everything()
    expected = {
        "/uml class A\n  B": ("command", "class A\n  B"),
        "/UML@uml_bot\nhelp": ("command", "help"),
        "/uml": ("command", ""),
        "/usecase A shop": ("command", "usecase A shop"),
        "/usecase@Uml_Bot\nA shop": ("command", "usecase\nA shop"),
        "/usecsae@Uml_Bot": ("command", "usecsae"),
        "/uml@other_bot class A": None,
        "/weather Berlin": None,
        "try /uml class A": ("text", "try /uml class A"),
        "`/uml` is the command": ("text", "`/uml` is the command"),
        "@uml_bot, draw 😀 it": ("text", "draw 😀 it"),
        "😀 please @Uml_Bot draw it": ("text", "😀 please draw it"),
        "/uml render ```mermaid\nA --> B\n``` `x`": (
            "command",
            "render ```mermaid\nA --> B\n``` `x`",
        ),
    }
    found = {}
    for typed in expected:
        rig.received.clear()
        await rig.fake.talk("ana", typed)
        found[typed] = (rig.last.kind, rig.last.text) if rig.received else None
    assert found == expected


async def test_any_command_is_ours_in_private_or_in_a_reply(rig):
    await rig.fake.direct("ana", "/start")
    assert (rig.last.kind, rig.last.text, rig.last.place.thread) == ("command", "start", "")
    thread, _, _ = await rig.conversation()
    await thread.say("ana", "/undo")
    assert (rig.last.kind, rig.last.text) == ("command", "undo")


async def test_a_caption_can_be_a_command(rig):
    thread, _, _ = await rig.conversation()
    await rig.fake.attach(thread, "ana", "spec.pdf", "/uml class\nfrom this")
    command = rig.last
    assert (command.kind, command.text) == ("command", "class\nfrom this")
    assert command.has_attachments


async def test_links_nested_styles_and_mentions_without_a_username(rig):
    await rig.fake.send_update(
        message(
            text="UML 😀 see this x",
            entities=[
                entity("text_mention", 0, 3, user=BOT_USER),
                entity("bold", 7, 8),
                entity("text_link", 11, 4, url="https://example.org/"),
                entity("code", 16, 1),
            ],
        )
    )
    assert rig.last.text == "😀 see this (https://example.org/) `x`"
    assert rig.last.mentions_bot and rig.last.author == Person(id="5", name="Ana Test")


async def test_privacy_mode_lets_only_commands_and_replies_through(rig):
    await rig.fake.mention("ana", "draw a shop")
    await rig.fake.talk("ana", "/uml before the bot has spoken")
    assert not rig.received
    thread, _, _ = await rig.conversation()
    await rig.fake.talk("ana", "ok")
    await rig.fake.talk("ana", "/uml after")
    await thread.say("ana", "a reply")
    assert [incoming.text for incoming in rig.received[1:]] == ["after", "a reply"]
    assert "privacy mode is on" in (await rig.channel.diagnose())[1].detail
    rig.fake.privacy = False
    assert "privacy mode is off" in (await rig.channel.diagnose())[1].detail


async def test_a_reply_chain_is_no_topic(rig):
    rig.fake.hear_everything()
    thread, _, review = await rig.conversation()
    bens = await thread.say("ben", "hm")
    assert "message_thread_id" in bens.raw
    await thread.say("ana", "what?", to=bens)
    await thread.say("ben", "and another thing", to=bens)
    facts = [(m.refers_to, m.replies_to_bot, m.addresses_other) for m in rig.received[1:]]
    assert facts == [(review.id, True, False), (bens.id, False, True), (bens.id, False, False)]
    await rig.channel.send(rig.last.place, post("Noted"))
    assert (thread.posts[-1].topic, thread.posts[-1].under) == ("", rig.last.message_id)


@pytest.mark.parametrize("creator", ["ben", BOT])
async def test_a_topic_is_kept_and_its_implicit_reply_ignored(rig, creator):
    topic = rig.fake.create_topic("Design", by=creator)
    thread, place, review = await rig.conversation(topic=topic)
    command = rig.last
    assert (command.refers_to, command.replies_to_bot, command.addresses_other) == ("", 0, 0)
    await thread.say("ana", "ok")
    assert rig.last.refers_to == review.id
    await thread.press("ana", review, "OK")
    await rig.channel.send_file(place, File(name="a.png", content=png()))
    assert {m.place.topic for m in rig.received} == {p.topic for p in thread.posts} == {topic}


async def test_a_private_chat_can_have_topics(rig):
    topic = rig.fake.create_topic("Shop", chat="@ana")
    _, place, review = await rig.conversation(chat="@ana", topic=topic)
    assert (place.private, place.thread, review.topic) == (True, "", topic)


async def test_each_edit_is_an_event_of_its_own(rig):
    thread = await rig.fake.command("ana", "class A shp")
    for text in ("class A shop", "class A big shop"):
        await rig.fake.edit(thread.root, f"/uml@Uml_Bot {text}")
        assert (rig.last.kind, rig.last.text, rig.last.message_id) == ("edit", text, thread.root.id)
    await rig.fake.send_update({"edited_message": message(text="only a reaction")["message"]})
    assert len({incoming.key for incoming in rig.received}) == len(rig.received) == 3


async def test_the_parts_of_a_long_paste_say_that_more_may_follow(rig):
    text = "\n".join(f"Requirement {number} is met." for number in range(400))
    await rig.fake.direct("ana", text)
    assert [incoming.may_continue for incoming in rig.received] == [True, True, False]
    assert "\n".join(incoming.text for incoming in rig.received) == text


async def test_an_anonymous_admin_is_heard_but_not_identified(rig):
    thread, _, review = await rig.conversation(ANONYMOUS)
    await thread.press(ANONYMOUS, review, "OK")
    assert [incoming.author.id for incoming in rig.received] == ["", ""]
    assert await rig.channel.display_name(rig.received[0].author, rig.last.place) == "design"


async def test_only_a_thumbs_up_sticker_says_something(rig):
    thread, _, _ = await rig.conversation()
    for emoji in ("👍🏻", "🐈"):
        await rig.fake.sticker(thread, "ana", emoji)
    assert [(m.kind, m.text, m.has_attachments) for m in rig.received[1:]] == [
        ("text", "👍", False)
    ]


@both_modes
async def test_what_nobody_wrote_or_we_cannot_read_blocks_nothing(rig, caplog):
    channel = {"id": -200, "type": "channel"}
    for update in (
        message(new_chat_members=[ANA]),
        message(text="a channel's post", is_automatic_forward=True, sender_chat=channel),
        {"callback_query": {"id": "1", "from": ANA, "chat_instance": "1", "data": "x"}},
        {"invented_next_year": {}},
        {"message": {"text": "no chat"}},
        {"message": "no object"},
        message(text="x", entities=[{"type": "bold"}]),
        message(text="half an emoji \ud83d"),
    ):
        await rig.fake.send_update(update, wait=False)
    await rig.fake.settled()
    assert [incoming.text for incoming in rig.received] == ["half an emoji \ufffd"]
    assert caplog.text.count("Skipped an unreadable") == 3


@both_modes
async def test_a_press_is_answered_and_counts_even_when_too_old(rig):
    thread, place, review = await rig.conversation()
    await thread.press("ben", review, "OK")
    await rig.fake.until(lambda: not rig.fake.spinning)
    await rig.channel.delete(place, review.id)
    rig.fake.fail("answerCallbackQuery", "Bad Request: query is too old")
    await thread.press("ben", review, "Change")
    assert [(m.text, m.refers_to) for m in rig.received[1:]] == [
        ("ok:1", review.id),
        ("no:1", review.id),
    ]


async def test_the_reply_box_opens_for_whoever_pressed(rig):
    thread, _, review = await rig.conversation()
    await thread.press("ben", review, "Change")
    await rig.channel.send(rig.last.place, post("What should change?", asks_reply=True))
    await rig.channel.send(rig.last.place, post("Or tap", BUTTONS, asks_reply=True))
    assert [(p.asks_reply, bool(p.buttons)) for p in thread.posts[1:]] == [(1, 0), (0, 1)]


async def test_progress_rings_no_phone(rig):
    _, place, _ = await rig.conversation()
    await rig.channel.send(place, post("Working", transient=True))
    assert [args["disable_notification"] for args in rig.fake.calls_of("send")] == [False, True]


async def test_a_deleted_command_is_still_answered(rig):
    thread, place, _ = await rig.conversation()
    thread.root.deleted = True
    await rig.channel.send(place, post("Step 2"))
    assert thread.posts[-1].text == "Step 2"


async def test_buttons_alone_and_in_long_rows(rig):
    thread, place, _ = await rig.conversation()
    row = tuple(Button(label=str(n), value=str(n)) for n in range(12))
    await rig.channel.send(place, Post(spans=(), buttons=(row,)))
    assert len(thread.posts[-1].buttons) == 12


@pytest.mark.parametrize(
    ("name", "content", "as_photo"),
    [
        ("a.png", png(2560, 1000), True),
        ("wide.png", png(2561, 1000), False),
        ("tall.png", png(1000, 4000), False),
        ("strip.png", png(2100, 100), False),
        ("heavy.png", png() + bytes(10_500_000), False),
        ("broken.png", png()[:24], False),
        ("named.png", b"<svg/>", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_picture_is_a_photo_only_if_it_stays_sharp(rig, name, content, as_photo):
    thread, place, _ = await rig.conversation()
    await rig.channel.send_file(place, File(name=name, content=content))
    [file] = thread.files
    assert (file.photo, file.file_name, file.content == content) == (as_photo, name, True)


async def test_a_group_that_bans_photos_or_files(rig):
    thread, place, _ = await rig.conversation()
    rig.fake.fail("sendPhoto", "Bad Request: not enough rights to send photos to the chat")
    await rig.channel.send_file(place, File(name="a.png", content=png()))
    assert not thread.files[0].photo
    rig.fake.fail("sendDocument", "Bad Request: not enough rights to send documents to the chat")
    for content in (b"x", bytes(50_000_001)):
        with pytest.raises(RefusedError) as refusal:
            await rig.channel.send_file(place, File(name="a.zip", content=content))
        assert refusal.value.cause == "file_blocked"


async def test_an_announced_migration(rig):
    old = rig.fake.chat_id("basic")
    new = await rig.fake.migrate("basic")
    assert rig.recorder.moves == [(old, new)] * 2 and not rig.received


async def test_a_send_follows_an_unannounced_migration_but_an_edit_does_not(rig):
    thread, place, review = await rig.conversation(chat="basic")
    new = await rig.fake.migrate("basic", announce=False)
    receipt = await rig.channel.send(place, post("Step 2"))
    await rig.channel.send_file(place, File(name="a.png", content=png()))
    assert receipt.message_id == review.id
    with pytest.raises(RefusedError):
        await rig.channel.edit(place, review.id, post("Approved"))
    assert [(p.chat, p.text) for p in thread.posts[1:]] == [(new, "Step 2"), (new, "")]
    assert thread.files[0].content == png()
    assert rig.recorder.moves == [(place.chat, new)] * 3


@both_modes
async def test_the_menu_is_in_both_languages(rig):
    await rig.fake.direct("ana", "hello")
    assert rig.fake.menus == {"": dict(Recorder().menu("en")), "de": dict(Recorder().menu("de"))}


async def test_polling_survives_outages_and_rivals(caplog):
    async with open_rig("telegram-group", started=False) as rig:
        rig.fake.webhook = {"url": f"{rig.url}/gone", "secret_token": "x"}
        rig.fake.fail("setMyCommands", 500)
        rig.fake.fail("deleteWebhook", 502)
        rig.fake.fail("getUpdates", 502)
        rig.fake.fail("getUpdates", "Conflict: terminated by other getUpdates request")
        await rig.start()
        await rig.fake.until(lambda: not rig.fake.webhook)
        await rig.fake.direct("ana", "hello")
        assert rig.last.text == "hello" and rig.channel.routes() == []
    assert "another program is polling with this token" in caplog.text


async def test_a_failure_in_a_batch_repeats_only_what_is_not_stored():
    async with open_rig("telegram-group", started=False) as rig:
        store = rig.recorder.receive

        async def fail_once_at_the_second(incoming):
            if incoming.text == "2" and rig.fake.events[1].attempts == 1:
                raise OSError("No space left on device")
            await store(incoming)

        rig.recorder.receive = fail_once_at_the_second
        for text in "123":
            await rig.fake.direct("ana", text, wait=False)
        await rig.start()
        await rig.fake.settled()
        assert [incoming.text for incoming in rig.received] == list("123")


async def test_a_chat_of_a_batch_neither_waits_for_another_nor_confirms_it():
    async with open_rig("telegram-group", started=False) as rig:
        store, other_is_stored = rig.recorder.receive, asyncio.Event()

        async def fail_once_after_the_other(incoming):
            if incoming.text == "1" and rig.fake.events[0].attempts == 1:
                await other_is_stored.wait()
                raise OSError("No space left on device")
            await store(incoming)
            other_is_stored.set()

        rig.recorder.receive = fail_once_after_the_other
        for person, text in (("ana", "1"), ("ana", "2"), ("ben", "other")):
            await rig.fake.direct(person, text, wait=False)
        await rig.start()
        await rig.fake.settled()
        assert list(dict.fromkeys(i.text for i in rig.received)) == ["other", "1", "2"]


async def test_update_ids_may_start_anew_after_a_quiet_time(monkeypatch):
    monkeypatch.setattr(api, "POLL_SECONDS", 1)
    async with open_rig("telegram-group") as rig:
        await rig.fake.direct("ana", "before")
        polls = len(rig.fake.calls_of("getUpdates"))
        await rig.fake.until(lambda: len(rig.fake.calls_of("getUpdates")) > polls)
        assert "offset" not in rig.fake.calls_of("getUpdates")[-1]
        rig.fake.update_ids = itertools.count(7)
        await rig.fake.direct("ana", "after")
        assert rig.last.text == "after"


async def test_the_webhook_takes_only_what_carries_its_secret():
    async def status(secret, **body):
        headers = {} if secret is None else {SECRET_HEADER: secret}
        url = f"{rig.url}/telegram/webhook"
        async with aiohttp.request("POST", url, headers=headers, **body) as response:
            return response.status

    update = {"update_id": 1, **message(text="hello")}
    async with open_rig("telegram-webhook", started=False) as rig:
        assert await status(WEBHOOK_SECRET, json=update) == 503
        await rig.start()
        for wrong in (None, "", "wrong", "größe"):
            assert await status(wrong, json=update) == 403
        assert await status(WEBHOOK_SECRET, data=b"{not json") == 400
        assert not rig.received
        assert await status(WEBHOOK_SECRET, json=update) == 200
        assert rig.last.text == "hello"


async def test_a_bare_host_gets_the_path_and_a_secret_that_lasts():
    async with open_rig(
        "telegram-webhook", started=False, UMLBOT_TELEGRAM_WEBHOOK_SECRET=""
    ) as rig:
        earlier = channel_for(rig.env | {"UMLBOT_TELEGRAM_WEBHOOK_URL": rig.url})
        await earlier.connect(Recorder())
        listening = asyncio.create_task(earlier.listen())
        await rig.fake.until(lambda: rig.fake.webhook)
        listening.cancel()
        await earlier.close()
        await rig.channel.connect(rig.recorder)
        await rig.fake.direct("ana", "hello")
        assert rig.last.text == "hello"
        assert TOKEN.partition(":")[2] not in rig.fake.webhook["secret_token"]


async def test_a_broken_webhook_gets_advice():
    settings = {"UMLBOT_TELEGRAM_WEBHOOK_SECRET": "with spaces"}
    async with open_rig("telegram-webhook", started=False, **settings) as rig:
        with pytest.raises(SetupError, match="UMLBOT_TELEGRAM_WEBHOOK_SECRET"):
            await rig.start()
        assert (await rig.channel.diagnose())[2].state == "failed"
    async with open_rig("telegram-webhook", started=False) as rig:
        rig.fake.fail("setWebhook", "Bad Request: bad webhook: An HTTPS URL must be provided")
        await rig.channel.connect(rig.recorder)
        with pytest.raises(SetupError, match=r"https url.*UMLBOT_TELEGRAM_WEBHOOK_URL"):
            await rig.channel.listen()


@pytest.mark.parametrize("mode", ["telegram-webhook"])
async def test_the_doctor_sees_the_webhooks_state(rig):
    await rig.fake.direct("ana", "hello")
    assert (await rig.channel.diagnose())[2].state == "ok"
    rig.recorder.failures = 1
    await rig.fake.direct("ana", "again")
    finding = (await rig.channel.diagnose())[2]
    assert finding.state == "warning" and "webhook: 500" in finding.detail
    rig.fake.webhook["url"] = f"{rig.url}/their-secret"
    finding = (await rig.channel.diagnose())[2]
    assert "another webhook" in finding.detail and "their-secret" not in finding.detail


async def test_an_error_that_quotes_the_url_loses_the_token(rig):
    _, place, _ = await rig.conversation()
    rig.fake.fail("send", f"Bad Request: no route for /bot{TOKEN}/sendMessage")
    with pytest.raises(RefusedError, match="/bot<token>/"):
        await rig.channel.send(place, post("x"))

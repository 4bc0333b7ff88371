"""What every channel does, in every mode."""

import logging
import traceback

import pytest

from adapters.channel import RefusedError, SetupError, TemporaryError
from adapters.messages import File, Post, Span
from tests.adapters.rig import BUTTONS, channel_for, open_rig, png, post
from tests.fakes.messenger import BOT
from tests.fakes.modes import MODES

HOSTILE = "List<T> & <<x>> <!channel> <@U0001> @here @ben /help *a* _b_ `c [d](e) &amp; 𝒳 </b>"
GROUP_MODES = [mode for mode in MODES if mode != "telegram-private"]


@pytest.fixture(params=MODES)
def mode(request):
    return request.param


@pytest.fixture
async def rig(mode):
    async with open_rig(mode) as rig:
        yield rig


async def test_a_command_arrives_as_typed(rig):
    text = "class Größe: List<T> & 𝒳 &amp; more\n\nsee https://example.org/?a=1&b=2"
    await rig.fake.command("ana", text)
    [command] = rig.received
    assert (command.kind, command.text) == ("command", text)
    assert command.author.id == rig.fake.user_id("ana")
    assert command.place.platform == rig.fake.platform
    assert command.place.private is not rig.fake.has_groups
    assert command.sent_at > 0
    assert await rig.channel.display_name(command.author, rig.last.place) == "ana"


async def test_a_mention_has_one_key_however_often_it_arrives(rig):
    rig.fake.hear_everything()
    await rig.fake.mention("ana", "draw a shop", twice=True)
    first, *copies = rig.received
    assert (first.kind, first.text, first.mentions_bot) == ("text", "draw a shop", True)
    assert not first.addresses_other and not first.refers_to
    assert copies and all(copy == first for copy in copies)


async def test_a_direct_message_is_private(rig):
    await rig.fake.direct("ana", "hello")
    assert (rig.last.kind, rig.last.text, rig.last.place.private) == ("text", "hello", True)


async def test_replies_buttons_and_reactions_lead_back_to_the_post(rig):
    rig.fake.hear_everything()
    thread, place, review = await rig.conversation()
    said = await thread.say("ana", "add ```\nA --> B\n``` 👍", to=review)
    await thread.press("ana", review, "Change")
    await thread.react("ana", review)
    _, reply, button, reaction = rig.received
    assert [(m.kind, m.text, m.refers_to) for m in (reply, button, reaction)] == [
        ("text", "add ```\nA --> B\n``` 👍", review.id),
        ("button", "no:1", review.id),
        ("reaction", "👍", review.id),
    ]
    assert reply.message_id == said.id and reply.replies_to_bot
    assert {m.place.chat_key for m in rig.received} == {place.chat_key}
    for cause in (reply, button):
        await rig.channel.send(cause.place, post(f"after {cause.kind}"))
        assert thread.posts[-1].text == f"after {cause.kind}"


async def test_keys_tell_repeats_from_new_events(rig):
    rig.fake.hear_everything()
    thread, _, review = await rig.conversation()
    await thread.react("ana", review, twice=True)
    for _ in range(2):
        await thread.say("ana", "ok", twice=True)
        await thread.press("ana", review, "OK", twice=True)
        await rig.fake.command("ana", "help", twice=True)
    keys = [incoming.key for incoming in rig.received[1:]]
    assert keys[::2] == keys[1::2]
    assert len(set(keys)) == 7


async def test_order_is_one_scale_for_messages_and_posts(rig):
    thread, place, _ = await rig.conversation()
    await thread.say("ana", "before")
    text = await rig.channel.send(place, post("text"))
    file = await rig.channel.send_file(place, File(name="a.uxf", content=b"<diagram/>"))
    await thread.say("ana", "after")
    assert rig.received[-2].order < text.order < file.order < rig.last.order


async def test_no_bot_is_heard(rig):
    rig.fake.hear_everything()
    thread, place, review = await rig.conversation()
    await rig.channel.edit(place, review.id, post("changed"))
    await rig.channel.send_file(place, File(name="a.png", content=png()))
    await rig.fake.other_bot_says(thread, f"{rig.fake.at(BOT)} build passed")
    await rig.channel.delete(place, review.id)
    await rig.fake.settled()
    assert [incoming.kind for incoming in rig.received] == ["command"]


@pytest.mark.parametrize("mode", GROUP_MODES)
async def test_talk_to_another_person_is_marked(rig):
    thread, _, _ = await rig.conversation()
    await thread.say("ana", f"{rig.fake.at('ben')} is this right?")
    assert (rig.last.text, rig.last.addresses_other) == ("@ben is this right?", True)
    await thread.say("ana", f"add what {rig.fake.at('ben')} said")
    assert not rig.last.addresses_other


async def test_a_message_with_a_file_is_real_input(rig):
    thread, _, _ = await rig.conversation()
    await rig.fake.attach(thread, "ana", "spec.pdf", "use this")
    await rig.fake.attach(thread, "ana", "more.pdf")
    assert [(m.text, m.has_attachments) for m in rig.received[1:]] == [
        ("use this", True),
        ("", True),
    ]


async def test_nothing_is_acknowledged_before_it_is_stored(rig):
    rig.recorder.may_store.clear()
    await rig.fake.direct("ana", "hello", wait=False)
    await rig.recorder.entered.wait()
    # A round trip, in which an early acknowledgement would have arrived.
    await rig.channel.diagnose()
    assert not rig.fake.events[0].acknowledged
    rig.recorder.may_store.set()
    await rig.fake.settled()
    assert rig.last.text == "hello"


async def test_what_could_not_be_stored_comes_again(rig):
    rig.fake.ack_timeout = 0.1
    thread, _, review = await rig.conversation()
    await rig.fake.settled()
    for act in (thread.say("ana", "ok"), thread.press("ana", review, "OK")):
        rig.recorder.failures = 1
        await act
        assert rig.recorder.failures == 0 and rig.fake.events[-1].attempts >= 2
    assert {incoming.text for incoming in rig.received} == {"class A shop", "ok", "ok:1"}


async def test_what_was_sent_during_downtime_arrives_in_order(mode):
    async with open_rig(mode, started=False) as rig:
        for number in range(5):
            await rig.fake.direct("ana", str(number), wait=False)
        await rig.start()
        await rig.fake.settled()
        assert [incoming.text for incoming in rig.received] == list("01234")


async def test_half_an_emoji_stops_nothing(rig):
    thread, place, _ = await rig.conversation()
    await rig.channel.send(place, post("a\ud83db"))
    assert thread.posts[-1].text == "a\ufffdb"


async def test_text_stays_text(rig):
    thread, place, _ = await rig.conversation()
    spans = tuple(Span(text=HOSTILE + "\n", style=s) for s in ("plain", "bold", "code", "block"))
    await rig.channel.send(place, Post(spans=spans))
    assert thread.posts[-1].text == (HOSTILE + "\n") * 4


async def test_a_long_post_goes_in_parts_with_the_buttons_last(rig):
    thread, place, _ = await rig.conversation()
    whole = post("".join(f"😀 line {n} & @name{n}\n" for n in range(700)), BUTTONS)
    for part in rig.channel.split(whole):
        await rig.channel.send(place, part)
    *first, last = parts = thread.posts[1:]
    assert "".join(part.text for part in parts) == whole.text
    assert first and all(part.text.endswith("\n") and not part.buttons for part in first)
    assert list(last.buttons) == ["OK", "Change"]


async def test_files_arrive_intact_and_above_the_next_post(rig):
    thread, place, _ = await rig.conversation()
    files = [File(name="Größe.png", content=png()), File(name="a.uxf", content=b"\0\xff\r\n")]
    receipts = [await rig.channel.send_file(place, file) for file in files]
    await rig.channel.send(place, post("Below"))
    *shown, below = thread.posts[1:]
    assert [File(name=p.file_name, content=p.content) for p in shown] == files
    assert [p.id for p in shown] == [receipt.message_id for receipt in receipts]
    assert below.text == "Below"


async def test_editing_and_deleting_can_be_repeated(rig):
    thread, place, review = await rig.conversation()
    for _ in range(2):
        await rig.channel.edit(place, review.id, post("Approved"))
    assert (review.text, review.buttons) == ("Approved", {})
    await thread.press("ana", review, "OK")
    assert rig.last.text == "ok:1"
    for _ in range(2):
        await rig.channel.delete(place, review.id)
    assert review.deleted
    with pytest.raises(RefusedError):
        await rig.channel.edit(place, review.id, post("Too late"))


@pytest.mark.parametrize("method", ["send", "edit", "delete", "upload"])
async def test_passing_faults_are_left_to_the_caller(rig, method):
    _, place, review = await rig.conversation()
    call = {
        "send": lambda: rig.channel.send(place, post("x")),
        "edit": lambda: rig.channel.edit(place, review.id, post("x")),
        "delete": lambda: rig.channel.delete(place, review.id),
        "upload": lambda: rig.channel.send_file(place, File(name="a.png", content=png())),
    }[method]
    before = len(rig.fake.calls_of(method))
    for status, retry_after in ((429, 7), (500, None), (502, None)):
        rig.fake.fail(method, status, retry_after=7)
        with pytest.raises(TemporaryError) as failure:
            await call()
        assert failure.value.retry_after == retry_after
    await call()
    assert len(rig.fake.calls_of(method)) == before + 4


@pytest.mark.parametrize("mode", GROUP_MODES)
async def test_a_chat_without_the_bot_is_named_as_the_cause(rig):
    _, place, _ = await rig.conversation()
    rig.fake.remove_bot()
    picture = File(name="a.png", content=png())
    for call in (rig.channel.send(place, post("x")), rig.channel.send_file(place, picture)):
        with pytest.raises(RefusedError) as refusal:
            await call
        assert refusal.value.cause == "not_member"


async def test_a_wrong_token_gets_advice(mode):
    name, token = (
        ("SLACK_BOT_TOKEN", "xoxb-wrong-one")
        if mode.startswith("slack")
        else ("TELEGRAM_BOT_TOKEN", "1:wrong-one")
    )
    for wrong in (token, "wrong-one\nof another kind"):
        async with open_rig(mode, started=False, **{name: wrong}) as rig:
            with pytest.raises(SetupError, match=name) as failure:
                await rig.start()
            assert "wrong-one" not in "".join(traceback.format_exception(failure.value))
            finding = (await rig.channel.diagnose())[0]
            assert (finding.state, finding.detail) == ("failed", str(failure.value))


@pytest.mark.parametrize("mode", ["slack-http", "telegram-group"])
async def test_a_wrong_api_url_is_not_blamed_on_the_token(rig):
    name = f"UMLBOT_{rig.fake.platform.upper()}_API_URL"
    for url in (f"{rig.fake.url}/elsewhere/", rig.fake.url.removeprefix("http://")):
        channel = channel_for(rig.env | {name: url})
        with pytest.raises(SetupError, match=name):
            await channel.connect(rig.recorder)
        await channel.close()


async def test_a_sound_setup_is_diagnosed_without_connecting(mode):
    async with open_rig(mode, started=False) as rig:
        findings = await rig.channel.diagnose()
        assert [finding.state for finding in findings] == ["ok"] * 3


async def test_an_outage_is_temporary_and_no_secret_is_logged(mode, caplog):
    caplog.set_level(logging.DEBUG)
    async with open_rig(mode) as rig:
        _, place, _ = await rig.conversation()
        await rig.channel.send_fallback(place, post("psst"))
        await rig.channel.send_file(place, File(name="a.png", content=png()))
        await rig.stop()
        await rig.fake.go_down()
        written = ""
        for call in (
            rig.channel.connect(rig.recorder),
            rig.channel.send_fallback(place, post("x")),
        ):
            with pytest.raises(TemporaryError) as failure:
                await call
            written += "".join(traceback.format_exception(failure.value))
        findings = await rig.channel.diagnose()
    assert findings[0].state == "failed"
    written += caplog.text + str(findings)
    secrets = [value for name, value in rig.env.items() if name.endswith(("TOKEN", "SECRET"))]
    assert "Connected to" in written
    assert [secret for secret in [*secrets, "/response/", "ticket"] if secret in written] == []

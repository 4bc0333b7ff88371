"""People's files: how they arrive, and what fetching them does."""

import logging
import traceback

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from adapters import downloading
from adapters.channel import DownloadError
from adapters.messages import File, Incoming
from adapters.slack.downloads import is_slacks
from adapters.text import file_name
from tests.adapters.rig import open_rig
from tests.fakes.files import Attached
from tests.fakes.messenger import BOT
from tests.fakes.server import FakeServer
from tests.fakes.slack_files import SIGN_IN_PAGE
from tests.fakes.telegram_api import TOKEN

SPEC = bytes(range(256)) * 4
slack = pytest.mark.parametrize("rig", ["slack-socket"], indirect=True)
telegram = pytest.mark.parametrize("rig", ["telegram-group"], indirect=True)


@pytest.fixture(params=["slack-socket", "telegram-group"])
async def rig(request, monkeypatch):
    monkeypatch.setattr(downloading, "FIRST_PAUSE", 0)
    async with open_rig(request.param) as rig:
        yield rig


async def fetched(rig, max_bytes=2**30):
    """The files of the last message, as a worker gets them from the stored record."""
    incoming = Incoming.model_validate_json(rig.last.model_dump_json())
    files = [await rig.channel.download(incoming.place, a, max_bytes) for a in incoming.attachments]
    return {file.name: file.content for file in files}


async def sent(rig, file, name="spec.pdf", max_bytes=2**30):
    await rig.fake.direct("ana", "", files={name: file})
    return await fetched(rig, max_bytes)


async def refusal(rig, file, **how):
    with pytest.raises(DownloadError) as caught:
        await sent(rig, file, **how)
    return caught.value


async def test_a_file_comes_with_a_command_a_direct_message_and_a_reply(rig):
    thread = await rig.fake.command("ana", "class", files={"Übung 1.pdf": SPEC})
    assert (rig.last.text, await fetched(rig)) == ("class", {"Übung 1.pdf": SPEC})
    assert await sent(rig, b"") == {"spec.pdf": b""}
    thread, _, _ = await rig.conversation()
    await thread.say("ben", "", files={"more.txt": b"more"})
    assert await fetched(rig) == {"more.txt": b"more"}


@pytest.mark.parametrize("sized", [True, False])
async def test_the_limit_holds_whether_or_not_the_size_is_known(rig, sized):
    error = await refusal(rig, Attached(SPEC, sized=sized), max_bytes=len(SPEC) - 1)
    assert (error.cause, error.limit, error.name) == ("too_large", len(SPEC) - 1, "spec.pdf")
    assert len(rig.fake.calls_of("download")) == (0 if sized else 1)
    assert await fetched(rig, len(SPEC)) == {"spec.pdf": SPEC}


async def test_reading_stops_at_the_limit():
    chunks = iter(range(1000))

    async def endless():
        for _ in chunks:
            yield b"x" * 10

    with pytest.raises(DownloadError):
        await downloading.read_limited("a", endless(), 25)
    assert next(chunks) == 3


@pytest.mark.parametrize(
    ("trouble", "cause"), [("gone", "gone"), ("no_access", "no_access"), ("cut", "temporary")]
)
async def test_a_failure_has_a_cause_and_no_secret(rig, trouble, cause, caplog):
    caplog.set_level(logging.DEBUG)
    error = await refusal(rig, Attached(SPEC, trouble))
    assert (error.name, error.cause) == ("spec.pdf", cause)
    told = "".join(traceback.format_exception(error)) + caplog.text
    assert TOKEN.partition(":")[2] not in told and "xoxb-" not in told


async def test_a_short_outage_is_sat_out_and_a_long_one_reported(rig):
    rig.fake.fail("download", 503, times=2)
    assert await sent(rig, SPEC) == {"spec.pdf": SPEC}
    rig.fake.fail("download", 503, times=3)
    assert (await refusal(rig, SPEC)).cause == "temporary"


async def test_a_download_that_hangs_is_given_up(rig, monkeypatch):
    monkeypatch.setattr(downloading, "DOWNLOAD_SECONDS", 0.05)
    rig.fake.hold("download")
    assert (await refusal(rig, SPEC)).cause == "temporary"


@given(st.text())
@pytest.mark.slow
def test_a_name_is_one_line_and_no_path(claimed):
    name = file_name(claimed + "/../\n" + claimed)
    assert name.strip(".") and len(name.splitlines()) == 1 and not set(name) & set("/\\\0\u202e")


@slack
async def test_snippets_and_the_stubs_of_slack_connect(rig):
    snippet = Attached(b"class A", fields={"mode": "snippet", "name": "", "title": "Untitled"})
    await rig.fake.mention("ana", "", files={"a": snippet, "far.md": Attached(b"B", stub=True)})
    assert await fetched(rig) == {"Untitled": b"class A", "far.md": b"B"}
    assert len(rig.fake.calls_of("files.info")) == 1
    error = await refusal(rig, Attached(SPEC, stub=True), max_bytes=5)
    assert (error.name, error.cause) == ("spec.pdf", "too_large")
    assert (await refusal(rig, Attached(trouble="gone", stub=True))).cause == "gone"


@slack
async def test_the_form_the_shortcut_and_the_discussion_carry_files(rig):
    await rig.fake.submit(await rig.fake.command("ana", ""), {"files": {"a.md": b"A", "b": b"B"}})
    assert rig.last.fields == {"type": "class", "text": ""}
    assert await fetched(rig) == {"a.md": b"A", "b": b"B"}
    thread = await rig.fake.talk("ana", "see this", files={"first.md": b"1"})
    reply = await thread.say("ben", "", files={"second.md": b"2"})
    await rig.fake.shortcut("ana", reply)
    assert await fetched(rig) == {"second.md": b"2"}
    remarks = (await rig.channel.read_discussion(rig.last.place)).remarks
    assert [(r.text, [a.name for a in r.attachments]) for r in remarks] == [
        ("see this", ["first.md"]),
        ("", ["second.md"]),
    ]


@slack
async def test_the_sign_in_page_is_never_the_file_but_a_page_can_be(rig):
    page = b"<h1>Sign in to the shop</h1>"
    assert await sent(rig, page, "login.html") == {"login.html": page}
    for name in ("spec.pdf", "login.html"):
        assert (await refusal(rig, Attached(page, "no_access"), name=name)).cause == "no_access"
    error = await refusal(rig, Attached(b"x", "no_access"), max_bytes=len(SIGN_IN_PAGE) - 1)
    assert error.cause == "no_access"
    rig.fake.scopes.remove("files:read")
    error = await refusal(rig, SPEC)
    assert (error.cause, str(error)) == ("no_access", "missing_scope")


class Elsewhere(FakeServer):
    """Another origin on loopback, which notes every request."""

    def _routes(self):
        async def note(request):
            self.calls.append(request.headers)
            return web.Response(body=b"foreign")

        return [web.get("/{path:.*}", note)]


@slack
async def test_no_request_leaves_slack_not_even_by_a_redirect(rig):
    async with Elsewhere() as elsewhere:
        assert (await refusal(rig, Attached(trouble="external"))).cause == "external"
        disguised = Attached(fields={"url_private_download": f"{elsewhere.url}/a"})
        assert (await refusal(rig, disguised)).cause == "external"
        rig.fake.redirects["spec.pdf"] = f"{elsewhere.url}/b"
        assert (await refusal(rig, SPEC)).cause == "no_access"
        assert elsewhere.calls == []
    rig.fake.redirects["spec.pdf"] = "download"
    assert (await refusal(rig, SPEC)).cause == "no_access"
    rig.fake.redirects["spec.pdf"] = "moved"
    assert await sent(rig, SPEC) == {"spec.pdf": SPEC}


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://files.slack.com/files-pri/T1-F1/a.pdf", True),
        ("https://FILES.slack.com:443/a", True),
        ("https://api.example/a", True),
        ("http://api.example/a", False),
        ("http://files.slack.com/a", False),
        ("https://files.slack.com:8443/a", False),
        ("https://files.slack.com.other.example/a", False),
        ("https://files.slack.com@other.example/a", False),
        ("https://other.example\\@files.slack.com/a", False),
        ("https://team.slack.com/?redir=a", False),
        ("https://[/", False),
        ("", False),
    ],
)
def test_which_addresses_are_slacks(url, trusted):
    assert is_slacks(url, "https://api.example/api/") is trusted


@telegram
async def test_a_photo_comes_in_its_largest_size(rig):
    ((name, content),) = (await sent(rig, Attached(SPEC, photo=True))).items()
    assert (name, content) == (f"photo-{rig.last.message_id}.jpg", SPEC)


@telegram
async def test_telegrams_own_limit_is_named(rig):
    error = await refusal(rig, Attached(bytes(20 * 2**20 + 1), sized=False))
    assert (error.cause, error.limit) == ("too_large", 20_000_000)


@telegram
async def test_a_command_or_mention_takes_the_file_that_it_replies_to(rig):
    rig.fake.hear_everything()
    thread = await rig.fake.talk("ben", "the spec", files={"spec.pdf": SPEC})
    for text in ("/uml class", f"{rig.fake.at(BOT)} draw this"):
        await thread.say("ana", text, to=thread.root)
        words, file = rig.last.attachments
        assert words.text == "the spec"
        assert (await rig.channel.download(rig.last.place, file, len(SPEC))).content == SPEC
    await thread.say("ana", "thanks", to=thread.root)
    assert not rig.last.has_attachments
    await rig.channel.send_file(rig.last.place, File(name="ours.uxf", content=b"<diagram/>"))
    await thread.say("ana", "/uml export png", to=thread.files[-1])
    assert not rig.last.has_attachments


def test_a_record_from_before_attachments_were_kept_still_loads():
    stored = (
        '{"kind": "text", "key": "k", "place": {"platform": "slack", "chat": "C1"},'
        ' "author": {"id": "U1"}, "has_attachments": true}'
    )
    incoming = Incoming.model_validate_json(stored)
    assert (incoming.has_attachments, incoming.attachments, incoming.album) == (True, (), "")

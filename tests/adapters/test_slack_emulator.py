"""Our channel against a Slack emulator that other people wrote."""

import shutil
import socket
import subprocess
from pathlib import Path

import aiohttp
import pytest

from adapters.channel import RefusedError
from adapters.messages import File, Place
from adapters.slack.attachments import attachment_of
from adapters.slack.channel import SlackChannel
from tests.adapters.rig import BUTTONS, Recorder, png, post

pytestmark = pytest.mark.slow

INSTALLED = Path(__file__).parents[2] / ".tools/emulate"
# The emulator's launcher sets these up.
BOT_TOKEN, ALICE_TOKEN, CHANNEL = "xoxb-test", "xoxp-alice", "C000000001"
PLACE = Place(platform="slack", chat=CHANNEL)


@pytest.fixture(scope="module")
def url(shared):
    if not (shutil.which("node") and (INSTALLED / "node_modules/emulate").is_dir()):
        pytest.skip("Needs Node.js and: npm install --prefix .tools/emulate emulate@0.12.2")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Read from stdin, the launcher finds the package in the working directory.
    command = ["node", "--input-type=module", "-", str(port)]
    with (
        (shared / "tools/emulate/emulate_slack.mjs").open() as launcher,
        subprocess.Popen(command, cwd=INSTALLED, stdin=launcher, stdout=subprocess.PIPE) as node,
    ):
        try:
            assert any(line.startswith(b"ready") for line in node.stdout)
            yield f"http://127.0.0.1:{port}"
        finally:
            node.kill()


@pytest.fixture
async def channel(url):
    channel = SlackChannel(BOT_TOKEN, signing_secret="test-secret", api_url=f"{url}/api/")
    await channel.connect(Recorder())
    yield channel
    await channel.close()


async def call(url, method, token=BOT_TOKEN, **args):
    headers = {"Authorization": f"Bearer {token}"}
    async with aiohttp.request("POST", f"{url}/api/{method}", data=args, headers=headers) as answer:
        return await answer.json()


async def thread_at(url, place):
    return (await call(url, "conversations.replies", channel=CHANNEL, ts=place.thread))["messages"]


async def new_thread(channel):
    root = await channel.send(PLACE, post("List<T>"))
    return PLACE.model_copy(update={"thread": root.message_id})


async def test_posting_updating_and_deleting(url, channel):
    place = await new_thread(channel)
    review = await channel.send(place, post("Review", BUTTONS))
    status = await channel.send(place, post("Working"))
    root, shown, _ = await thread_at(url, place)
    assert root["text"] == "List&lt;T&gt;"
    assert [block["type"] for block in shown["blocks"]] == ["rich_text", "actions"]

    await channel.edit(place, review.message_id, post("Approved"))
    for _ in range(2):
        await channel.delete(place, status.message_id)
    _, shown = await thread_at(url, place)
    assert shown["text"] == "Approved"
    assert [block["type"] for block in shown["blocks"]] == ["rich_text"]


async def test_uploads_arrive_intact_and_their_messages_are_known(url, channel):
    place = await new_thread(channel)
    files = [File(name="a.png", content=png()), File(name="Größe.uxf", content=b"<diagram/>")]
    receipts = [await channel.send_file(place, file) for file in files]
    _, *shares = await thread_at(url, place)
    assert [share["ts"] for share in shares] == [receipt.message_id for receipt in receipts]
    for share, file in zip(shares, files, strict=True):
        [stored] = share["files"]
        assert stored["url_private"].startswith(f"{url}/")
        assert await channel.download(place, attachment_of(stored), 2**20) == file


async def test_a_discussion_holds_people_only(url, channel):
    place = await new_thread(channel)
    reply = {"channel": CHANNEL, "thread_ts": place.thread, "text": "A &lt;&lt;cart&gt;&gt;"}
    assert (await call(url, "chat.postMessage", ALICE_TOKEN, **reply))["ok"]
    discussion = await channel.read_discussion(place)
    assert [remark.text for remark in discussion.remarks] == ["A <<cart>>"]


async def test_refusals(url, channel):
    with pytest.raises(RefusedError) as refusal:
        await channel.send(Place(platform="slack", chat="C404"), post("x"))
    assert refusal.value.cause == "not_member"
    limited = SlackChannel("xoxb-noscope", signing_secret="s", api_url=f"{url}/api/")
    with pytest.raises(RefusedError, match="missing_scope"):
        await limited.send_file(PLACE, File(name="a.png", content=png()))
    await limited.close()

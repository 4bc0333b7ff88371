"""The fakes notice what they promise to, and outlive a bot that is killed."""

import asyncio
import json
import os
import socket
import sys
from pathlib import Path

import aiohttp
import pytest

from adapters.channel import RefusedError
from adapters.messages import Button
from tests.adapters.rig import open_rig, post
from tests.fakes import specs
from tests.fakes.modes import open_messenger
from tests.fakes.slack_api import BOT_TOKEN

ECHO_BOT = """
import asyncio, os, sys, uvicorn
from starlette.applications import Starlette
from tests.adapters.rig import Recorder, channel_for, post

class Echo(Recorder):
    async def receive(self, incoming):
        await channel.send(incoming.place, post(incoming.text))

async def main():
    await channel.connect(Echo())
    app = Starlette(routes=channel.routes())
    config = uvicorn.Config(app, fd=int(sys.argv[1]), log_config=None)
    await asyncio.gather(channel.listen(), uvicorn.Server(config).serve())

channel = channel_for(os.environ)
asyncio.run(main())
"""


@pytest.mark.parametrize("mode", ["slack-socket", "telegram-group"])
@pytest.mark.parametrize(
    "bad", [post("x" * 5000), post("x", ((Button(label="OK", value="v" * 2001),),)), post("")]
)
async def test_a_broken_limit_fails_the_test_even_if_the_bot_swallows_it(mode, bad):
    with pytest.raises(AssertionError, match="rules were broken"):
        async with open_rig(mode) as rig:
            _, place, _ = await rig.conversation()
            with pytest.raises(RefusedError):
                await rig.channel.send(place, bad)


async def test_text_that_could_ping_is_a_violation():
    with pytest.raises(AssertionError, match="could ping"):
        async with (
            open_messenger("slack-http") as fake,
            aiohttp.request(
                "POST",
                f"{fake.url}/api/chat.postMessage",
                data={"channel": fake.chat_id(), "text": "<!channel>"},
                headers={"Authorization": f"Bearer {BOT_TOKEN}"},
            ),
        ):
            pass


def test_the_descriptions_catch_wrong_arguments(shared):
    args = {"channel": "C1", "limit": "many", "thread": "1.1"}
    assert len(specs.slack_faults("conversations.replies", args, {"chat:write"})) == 4
    upload = {"files": json.dumps([{"title": "no id"}])}
    assert len(specs.slack_faults("files.completeUploadExternal", upload, {"files:write"})) == 1
    args = {"chat_id": 1, "reply_parameters": {"message_id": "1"}, "thread": 2}
    assert len(specs.telegram_faults("sendMessage", args)) == 3


async def test_waiting_in_vain_prints_the_transcript():
    async with open_rig("telegram-group") as rig:
        thread, _, review = await rig.conversation()
        assert await thread.wait_for("Review") is review
        with pytest.raises(AssertionError, match=r"(?s)ana: /uml.*bot: Review \[OK\] \[Change\]"):
            await thread.wait_for("Review", after=review, timeout=0.01)


@pytest.mark.parametrize(
    ("mode", "applied"),
    [
        ("slack-socket", False),
        ("slack-http", True),
        ("telegram-group", True),
        ("telegram-webhook", False),
    ],
)
@pytest.mark.slow
async def test_a_killed_bot_gets_its_message_again(mode, applied):
    async def run_bot_until(moment):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            env = os.environ | fake.env(f"http://127.0.0.1:{listener.getsockname()[1]}")
            fd = listener.fileno()
            bot = await asyncio.create_subprocess_exec(
                *(sys.executable, "-c", ECHO_BOT, str(fd)),
                env=env,
                pass_fds=[fd],
                cwd=Path(__file__).parents[2],
            )
        try:
            await moment()
        finally:
            bot.kill()
            await bot.wait()

    async with open_messenger(mode) as fake:
        hold = fake.hold("send", applied=applied)
        thread = await fake.direct("ana", "hello", wait=False)
        await run_bot_until(hold.reached)
        await run_bot_until(fake.settled)
        hold.release()
        await thread.wait_for("hello")
        assert [post.text for post in thread.posts] == ["hello"] * (2 if applied else 1)

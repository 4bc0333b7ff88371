"""`umlbot serve` as a process: killed at each stage, it finishes the session after a restart."""

import asyncio
import os
import signal
import sys

import httpx
import pytest

from tests import answers
from tests.fakes.modes import open_messenger
from tests.scenarios.team import LIBRARY, environment


class Server:
    def __init__(self, env, folder):
        self.env, self.folder = env, folder
        self.process = None

    async def start(self):
        with (self.folder / "log").open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "umlbot", "serve"),
                env=os.environ | self.env | {"UMLBOT_LOG_LEVEL": "debug"},
                cwd=self.folder,
                stderr=log,
            )

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()

    async def crash(self, obstacle):
        """Kills the server while `obstacle`, a stall or a hold, keeps it at one point."""
        reached = obstacle.reached() if callable(obstacle.reached) else obstacle.reached.wait()
        await asyncio.wait_for(reached, 60)
        await self.kill()
        obstacle.release()
        await self.start()

    @property
    def log(self):
        return (self.folder / "log").read_text()


@pytest.fixture
async def served(request, model, tmp_path):
    async with open_messenger(request.param) as messenger:
        server = Server(environment(messenger, model, tmp_path), tmp_path)
        await server.start()
        try:
            yield messenger, server
        finally:
            await server.kill()


def saying(words):
    return lambda call: words in call.args.get("text", "")


@pytest.mark.timeout(600)
@pytest.mark.parametrize("served", ["slack-socket", "slack-http", "telegram-group"], indirect=True)
async def test_killed_at_each_stage_nothing_is_lost_or_applied_twice(served, model):
    messenger, server = served
    model.on("refiner", "Shelf", answers.add_class("Shelf"))

    # In the analyst.
    analyst = model.stall("analyst")
    thread = await messenger.command("ana", f"class {LIBRARY.requirements}")
    await thread.wait_for("Finding the elements")
    await server.crash(analyst)
    review = await thread.wait_for("elements · Library · v1")

    # In the refiner, with another message waiting behind it.
    refiner = model.stall("refiner")
    await thread.say("ben", LIBRARY.feedback, to=review)
    await thread.say("cem", "add a Shelf", to=review)
    await server.crash(refiner)
    review = await thread.wait_for("elements · Library · v3")

    # In the architect, and again between the commit and the picture.
    architect, upload = model.stall("architect"), messenger.hold("upload")
    await thread.say("ana", "ok", to=review)
    await server.crash(architect)
    await server.crash(upload)
    review = await thread.wait_for("relations · Library · v4")

    # Right after the acknowledgement, so in the generator or before it; then after the review
    # has appeared and before the bot has learnt so.
    posted = messenger.hold("send", applied=True, when=saying("Step 3 of 3"))
    await thread.press("ana", review, "OK")
    await server.kill()
    if posted.call:
        posted.release()
        await server.start()
    else:
        await server.start()
        await server.crash(posted)
    first_copy = await thread.wait_for("Step 3 of 3")

    # While saving, approved on the copy whose receipt was lost.
    saving = messenger.hold("send", when=saying("Saved as"))
    await thread.press("ben", first_copy, "OK")
    await server.crash(saving)
    saved = await thread.wait_for("Saved as v4, approved by ben")

    # Down when the message is sent.
    await server.kill()
    await thread.say("ana", "history", to=saved, wait=False)
    await server.start()
    history = (await thread.wait_for("History")).text.splitlines()
    assert [line.split(" · ")[:2] for line in history[1:-1]] == [
        ["v1 elements", "ana"],
        ["v2 feedback", "ben"],
        ["v3 feedback", "cem"],
        ["v4 connections", "ana"],
    ]
    uxf = next(post.content for post in thread.files if post.file_name == "library.uxf")
    assert (uxf.count(b"Copy"), uxf.count(b"Shelf")) == (1, 1)
    # One call each was lost with the process; no finished one was paid for again.
    assert [len(model.asked(agent)) for agent in ("analyst", "refiner", "architect")] == [2, 3, 2]
    assert sum("Step 3 of 3" in post.text for post in thread.posts) == 2
    secrets = [value for name, value in server.env.items() if name.endswith(("TOKEN", "KEY"))]
    assert not any(secret in server.log for secret in secrets)
    assert "student number" not in server.log


@pytest.mark.parametrize("served", ["telegram-private"], indirect=True)
async def test_killed_in_a_repair_round(served, model):
    messenger, server = served
    unused = {"relations": [{"source": "Customer", "target": "Book seats"}]}
    model.on("architect", "", unused)
    validator = model.stall("validator")
    thread = await messenger.command("ana", f"usecase {answers.SCRIPTS['usecase'].requirements}")
    await thread.say("ana", "finish")
    await server.crash(validator)
    await thread.wait_for("Saved as v")
    assert len(model.asked("architect")) == 1


@pytest.mark.parametrize("served", ["slack-http"], indirect=True)
async def test_health_a_second_process_and_sigterm(served, model, tmp_path):
    messenger, server = served
    analyst = model.stall("analyst")
    thread = await messenger.command("ana", f"class {LIBRARY.requirements}")
    await analyst.reached.wait()
    async with httpx.AsyncClient(trust_env=False) as client:
        health = await client.get(f"http://127.0.0.1:{server.env['UMLBOT_PORT']}/healthz")
    assert health.status_code == 200

    second = Server(server.env | {"UMLBOT_PORT": "0"}, tmp_path)
    await second.start()
    assert await second.process.wait() == 1
    assert "Another umlbot is using" in server.log

    server.process.send_signal(signal.SIGTERM)
    assert await server.process.wait() == 0
    assert "Traceback" not in server.log
    await server.start()
    await thread.wait_for("Step 1 of 3")

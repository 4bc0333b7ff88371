"""A post that keeps failing is set aside if the messenger works, and waits if it does not."""

import signal

import pytest

from bot.runtime import delivery, worker
from tests.fakes.modes import open_messenger
from tests.processes import Server
from tests.scenarios.team import LIBRARY, environment

pytestmark = pytest.mark.on("groups", redis=True)
FOR_EVER = 10**6


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(delivery, "_FIRST_PAUSE", 0.001)
    monkeypatch.setattr(delivery, "_LONGEST_PAUSE", 0.01)
    monkeypatch.setattr(worker, "_SEARCH_INTERVAL", 0.2)


async def test_while_uploads_fail_the_thread_goes_on_and_the_file_is_kept(team):
    talk, store = await team.library(), team.bot.services.store
    team.messenger.fail("upload", 503, times=FOR_EVER)
    answer = await talk.say("ok")
    assert answer.index("could not deliver library-draft-v2.png") < answer.index("Step 2 of 3")
    team.messenger._faults.clear()
    (aside,) = await store.set_aside(9)
    assert await store.retry(aside.conversation, aside.number)
    await talk.thread.wait_for(lambda post: post.file_name == "library-draft-v2.png")


@pytest.mark.parametrize("error", [500, "invalid_blocks"])
async def test_one_text_that_fails_or_is_refused_is_named(team, error):
    talk = await team.library()
    team.messenger.fail("send", error, FOR_EVER, when=lambda call: "History" in call.args["text"])
    assert "could not deliver one of my messages" in await talk.say("history")
    assert "Step 2 of 3" in await talk.say("ok", to=talk.review)


async def test_edits_that_fail_do_not_keep_the_thread_mute(team):
    talk = await team.library()
    team.messenger.fail("edit", 503, times=FOR_EVER)
    assert "Step 2 of 3" in await talk.say("ok")


@pytest.mark.parametrize("failures", range(10, 16))
@pytest.mark.on("telegram-group")
async def test_an_outage_loses_nothing_whenever_it_ends(team, failures):
    talk = await team.library()
    team.messenger.fail("send", 502, times=failures)
    assert (await talk.say("history")).startswith("History")
    assert len(talk.new) == 1
    assert not await team.bot.services.store.set_aside(9)


DIES_OF_A_POST = """
import os, signal
from adapters.slack.channel import SlackChannel
from umlbot.cli.commands import main

async def deadly(*_):
    os.kill(os.getpid(), signal.SIGKILL)

SlackChannel.send_with_picture = deadly
main()
"""


@pytest.mark.timeout(600)
@pytest.mark.slow
async def test_a_post_that_kills_its_process_is_set_aside(model, tmp_path):
    async with open_messenger("slack-socket") as messenger:
        program = ("-c", DIES_OF_A_POST)
        server = Server(environment(messenger, model, tmp_path), tmp_path, program=program)
        await server.start()
        try:
            thread = await messenger.command("ana", f"class {LIBRARY.requirements}")
            for _ in range(6):
                assert await server.process.wait() == -signal.SIGKILL
                await server.start()
            await thread.wait_for("could not deliver library-draft-v1.png")
            await thread.wait_for("Step 1 of 3")
        finally:
            await server.kill()


async def test_posts_wait_while_the_token_is_refused(team):
    talk, messenger = await team.library(), team.messenger
    for method in ("send", "upload", "edit", "delete"):
        messenger.fail(method, "token_revoked" if messenger.platform == "slack" else 401, times=5)
    assert "Step 2 of 3" in await talk.say("ok")
    assert "library-draft-v2.png" in talk.files
    assert not await team.bot.services.store.set_aside(9)

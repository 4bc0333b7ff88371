"""One service for several Slack workspaces, in which people and channels have the same ids."""

import asyncio
import os
import sys
from contextlib import AsyncExitStack

import pytest

from tests.fakes.slack_app import FakeSlackApp
from tests.redis_server import RedisServer
from tests.scenarios.team import LIBRARY, environment

REQUEST = f"class {LIBRARY.requirements}"


async def installed(app, team):
    workspace = await app.workspace(team)
    status, page = await app.install(workspace)
    assert status == 200, page
    return workspace


@pytest.mark.on("slack-app")
async def test_nothing_crosses_between_workspaces(team):
    acme, zeta = [await installed(team.messenger, name) for name in ("T0ACME", "T0ZETA")]
    await team.restart()
    await team.follow(await zeta.command("ana", "settings language de"))
    talk = await team.follow(await acme.command("ana", REQUEST))
    assert "Step 1 of 3" in talk.answer
    assert acme.chat_id() == zeta.chat_id() and acme.user_id("ana") == zeta.user_id("ana")
    for workspace in (acme, zeta):
        listed = (await team.follow(await workspace.command("ana", "list"))).answer
        home = (await workspace.open_home("ana")).text
        assert ["Library" in listed, "Library" in home] == [workspace is acme] * 2

    # A button's value from one workspace opens nothing in the other.
    other = await team.follow(await zeta.command("ana", REQUEST))
    other.thread.posts[-1].buttons_ever["OK"] = talk.review.buttons["OK"]
    before = len(acme.posts)
    await other.press("OK")
    assert len(acme.posts) == before and "Schritt 2" not in other.answer


@pytest.mark.on("slack-app", redis=True)
async def test_an_uninstall_ends_the_posting_and_a_reinstall_finds_the_diagram(team):
    app, acme = team.messenger, await installed(team.messenger, "T0ACME")
    talk = await team.follow(await acme.command("ana", REQUEST))
    stall = team.model.stall("architect")
    await talk.thread.say("ana", "ok")
    await asyncio.wait_for(stall.reached.wait(), 60)
    await app.uninstall(acme)
    stall.release()
    await team.quiet()
    assert not await team.bot.services.store.unfinished()
    await app.install(acme)
    assert "Step 2 of 3" in await talk.say("show")


@pytest.mark.timeout(600)
@pytest.mark.slow
async def test_a_worker_process_serves_what_a_gateway_process_installed(model, tmp_path):
    async with AsyncExitStack() as stack:
        app = await stack.enter_async_context(FakeSlackApp(socket_mode=False))
        redis = await stack.enter_async_context(RedisServer(tmp_path))
        env = os.environ | environment(app, model, tmp_path) | {"UMLBOT_REDIS_URL": redis.url}
        for role, port in (("worker", "0"), ("gateway", env["UMLBOT_PORT"])):
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "umlbot", "serve", "--role", role),
                env=env | {"UMLBOT_PORT": port},
                cwd=tmp_path,
            )
            stack.push_async_callback(process.wait)
            stack.callback(process.kill)
        # Acknowledged once the gateway is up.
        await app.send_event({"type": "app_uninstalled"})
        for name in ("T0ACME", "T0ZETA"):
            workspace = await installed(app, name)
            await (await workspace.mention("ana", "types")).wait_for("sequence")

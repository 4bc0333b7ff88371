"""What an operator sees of a running service: the console, health, metrics and the log."""

import asyncio
import contextlib
import json
import logging
import re
from collections import Counter
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.console import (
    TOKEN,
    Operator,
    chromium,
    command_line_logging,
    eventually,
    printed_token,
    words,
)
from tests.fakes.model import API_KEY, Failure
from tests.fakes.modes import open_messenger
from tests.processes import Server
from tests.redis_server import PASSWORD, RedisServer
from tests.scenarios.team import LIBRARY, environment, free_port
from tests.scenarios.test_operations import beside
from umlbot.operations import doctor
from umlbot.operations.journal import read_activity
from umlbot.service import server
from umlbot.web.pages import PAGES

pytestmark = pytest.mark.on("slack-socket")
MANUAL = Path(__file__).parents[2] / "docs/operating/console.md"
PRIVATE = "the merger with Initrode"


@pytest.fixture
async def operator(team):
    async with Operator(f"http://127.0.0.1:{team.bot.services.settings.port}") as client:
        yield client


@pytest.fixture
def browser(tmp_path):
    with chromium(tmp_path) as running:
        yield running


async def scrape(operator):
    """By name and the labels' values, in the order of the labels' names."""
    text = (await operator.get("../metrics")).raise_for_status().text
    samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
    return Counter({(s.name, *map(s.labels.get, sorted(s.labels))): s.value for s in samples})


async def crash(*_, **__):
    raise ValueError(PRIVATE)


@pytest.fixture
def fail_for_good(monkeypatch, caplog):
    async def say(talk, text):
        with monkeypatch.context() as broken:
            broken.setattr("bot.handlers.jobs.present", crash)
            await talk.say(text)
        caplog.clear()

    return say


@pytest.mark.on("slack-socket", redis=True)
async def test_metrics_count_a_conversation_and_show_the_queue(team, operator):
    before = await scrape(operator)
    talk, stall = await team.working()
    waiting = await scrape(operator)
    assert waiting["umlbot_queue_messages",] == 1
    assert 0 < waiting["umlbot_queue_oldest_seconds",] < 90
    stall.release()
    await team.quiet()
    team.model.next("refiner", Failure(403))
    await talk.say(LIBRARY.feedback)
    await talk.say("finish", twice=True)

    after = await scrape(operator)
    grown = after - before
    assert after["umlbot_queue_messages",] == after["umlbot_queue_posts",] == 0
    assert grown["umlbot_messages_total", "accepted", "slack"] == 3
    assert grown["umlbot_messages_total", "duplicate", "slack"] == 1
    assert grown["umlbot_turn_seconds_count", "model_failed", "slack"] == 1
    assert grown["umlbot_failures_total", "model"] == 1
    for stage in ("analyst", "architect", "validator"):
        assert grown["umlbot_stage_seconds_count", "ok", stage] == 1
    calls = grown["umlbot_model_call_seconds_count", "openai:scripted", "ok"]
    assert calls == len(team.model.asks) - 1
    assert grown["umlbot_model_tokens_total", "input", "openai:scripted"] > 0
    assert grown["umlbot_render_seconds_count", "ok", "render"] >= 2
    assert grown["umlbot_cache_lookups_total", "answers", "miss"] >= 2
    assert grown["umlbot_posts_total", "delivered", "slack"] >= 5
    assert team.messenger.chat_id() not in str(after)
    names = {re.sub("_(bucket|count|sum)$", "", name) for name, *_ in after}
    assert {name for name in names if name.startswith("umlbot_")} == set(
        re.findall(r"`(umlbot_\w+)`", MANUAL.read_text(encoding="utf-8"))
    )


@pytest.mark.slow
async def test_one_console_sees_every_process_and_outlasts_an_outage(model, tmp_path):
    async with (
        RedisServer(tmp_path) as redis,
        open_messenger("slack-socket") as messenger,
        contextlib.AsyncExitStack() as stack,
    ):
        servers = []
        for role in ("gateway", "worker"):
            env = environment(messenger, model, tmp_path) | {"UMLBOT_REDIS_URL": redis.url}
            servers.append(server := Server(env, tmp_path, role))
            await server.start()
            stack.push_async_callback(server.kill)
        gateway, worker = servers
        await (await messenger.command("ana", "class " + LIBRARY.requirements)).wait_for("· v1")
        assert (await worker.get("/admin/")).status_code == 404
        assert 'umlbot_info{role="worker"' in (await worker.get("/metrics")).text

        operator = Operator(f"http://127.0.0.1:{gateway.env['UMLBOT_PORT']}")
        await stack.enter_async_context(operator)
        await operator.sign_in(printed_token(gateway.log))
        assert " gateway Slack " in await operator.reads("activity", " worker Slack ")
        await operator.reads(f"logs?find=:{worker.process.pid}", "Handled a message")

        await redis.kill()
        assert (await gateway.get("/healthz")).text == "ok"
        assert (await gateway.get("/readyz")).status_code == 503
        samples = await scrape(operator)
        assert samples["umlbot_store_up",] == 0 and ("umlbot_queue_messages",) not in samples
        assert (await operator.sign_in("wrong")).status_code == 401
        page = await operator.sign_in(printed_token(gateway.log), "activity")
        assert page.status_code == 503 and "cannot be reached" in words(page)

        await redis.start()
        await gateway.ready()
        await operator.reads("logs", "Refused a wrong token")
        assert PASSWORD not in gateway.log


@pytest.mark.parametrize("with_text", [False, True])
async def test_the_log_names_the_session_and_quotes_nobody_unless_asked(
    team, operator, capsys, fail_for_good, with_text
):
    await team.restart(log_format="json", log_level="debug", log_text=with_text)
    team.model.next("analyst", Failure(402, f"cannot take {PRIVATE} with {API_KEY}"))
    with command_line_logging(team.bot.services.settings) as stderr:
        talk = await team.command(f"class {LIBRARY.requirements} It is about {PRIVATE}.")
        await fail_for_good(talk, "retry")

    printed = stderr.getvalue()
    entries = [json.loads(line) for line in printed.splitlines()]
    turns = [entry for entry in entries if "outcome" in entry]
    assert [turn["outcome"] for turn in turns][-5:] == [
        "model_failed",
        *["crashed"] * 3,
        "set_aside",
    ]
    fault = next(entry for entry in entries if "exception" in entry)
    assert "in crash" in fault["exception"] and "ValueError" in fault["exception"]
    assert {turn["session"] for turn in turns} == {fault["session"]}
    assert (PRIVATE in fault["exception"]) == (PRIVATE in printed) == with_text
    assert API_KEY not in printed

    token = printed_token(capsys.readouterr().out)
    await operator.sign_in(token)
    stored = await operator.reads(f"logs?find={fault['session']}", "ValueError")
    stored += await operator.reads("logs") + await operator.reads("activity", "model failed")
    assert not any(secret in stored for secret in (PRIVATE, API_KEY, token))


@pytest.mark.on("slack-socket", redis=True)
async def test_a_failed_message_is_retried_only_when_writing_is_on(team, operator, fail_for_good):
    await team.restart(admin_token=TOKEN)
    talk = await team.library()
    await fail_for_good(talk, "ok")
    await operator.sign_in()
    assert "ValueError" in await operator.reads("failed")
    form = await operator.form("failed")
    for action in ("retry", "discard"):
        refusal = await operator.post(action, data=form)
        assert refusal.status_code == 403 and "UMLBOT_ADMIN_WRITE" in words(refusal)
    assert (await scrape(operator))["umlbot_set_aside_messages",] == 1

    await team.restart(admin_write=True)
    assert "back in its thread's queue" in words(await operator.post("retry", data=form))
    assert "no longer here" in words(await operator.post("retry", data=form))

    async def answered():
        return "Step 2 of 3" in talk.answer

    await eventually(answered)


@pytest.mark.slow
async def test_an_operator_in_a_browser(team, fail_for_good, capsys, browser, tmp_path):
    await team.restart(admin_write=True, max_diagrams_per_hour=2)
    port, chat = team.bot.services.settings.port, team.messenger.chat_id()
    token = printed_token(capsys.readouterr().out)
    talk = await team.library()
    team.model.next("refiner", Failure(403))
    await talk.say(LIBRARY.feedback)
    await fail_for_good(talk, "ok")
    loop = asyncio.get_running_loop()

    def sees(text):
        """pytest keeps the folder, so that the pictures can be looked at."""
        page = browser.sees(text)
        name = re.sub(r"\W+", "-", browser.driver.title)
        browser.driver.save_screenshot(tmp_path / f"{name}.png")
        return page

    def visit():
        browser.driver.get(f"http://127.0.0.1:{port}/admin")
        browser.type("token", "a guess\n")
        sees("That token is wrong")
        browser.type("token", token + "\n")
        assert "openai:scripted answers" in sees("Checked")
        assert browser.run("document.cookie") == ""
        manifest = json.loads(browser.run("document.getElementById('manifest').textContent"))
        assert manifest["settings"]["socket_mode_enabled"]
        browser.press("Copy")
        browser.sees("Copied")

        browser.follow("Activity")
        assert chat in sees("model failed")
        browser.follow("Usage")
        assert re.search(rf"{chat}\s+\d+\s+[1-9]", sees("1 of 2"))
        browser.follow("Engines")
        assert re.search(r"off\s+kroki.*UMLBOT_KROKI_URL", sees("Types of source"))
        browser.follow("Settings")
        assert API_KEY not in sees("[secret]") + browser.driver.page_source

        browser.follow("Logs")
        browser.run("window.notReloaded = true")
        loop.call_soon_threadsafe(logging.getLogger("bot").warning, "<img src=x> is news")
        sees("<img src=x> is news")
        assert browser.run("window.notReloaded")

        browser.follow("Failed messages")
        sees("ValueError")
        browser.press("Discard")
        browser.driver.switch_to.alert.dismiss()
        browser.follow("Retry")
        browser.sees("No message is set aside")

        browser.driver.set_window_size(420, 800)
        for page in PAGES:
            browser.follow(page.title)
            assert browser.run("document.documentElement.scrollWidth <= innerWidth"), page.title
        browser.follow("Sign out")
        browser.sees("Token")
        assert browser.complaints() == []

    await asyncio.to_thread(visit)


async def outcomes(team, count):
    async def look():
        turns = await read_activity(team.bot.services.store.shared)
        return len(turns) >= count and [turn.outcome for turn in turns[::-1]]

    return await eventually(look)


async def test_each_message_is_listed_once_with_what_became_of_it(team, operator, monkeypatch):
    monkeypatch.setenv("UMLBOT_ADMIN_TOKEN", TOKEN)
    slack = team.messenger
    await team.restart(max_diagrams_per_hour=1, slack_allow=slack.chat_id())
    before = await scrape(operator)
    talk = await team.library()
    counted = await scrape(operator) - before
    assert counted["umlbot_turn_seconds_count", "ok", "slack"] == 1
    assert not counted["umlbot_messages_total", "duplicate", "slack"]
    await team.library()
    await team.library(chat="elsewhere")
    await talk.say("", files={"cut.pdf": b"%PDF-1.7"})
    slack.fail("send", "not_in_channel")
    await talk.say("history")
    await talk.say("history")
    assert await outcomes(team, 6) == ["ok", "refused", "refused", "unread", "undelivered", "ok"]
    await operator.sign_in()
    assert (await operator.reads("usage")).endswith("1 of 1 0 of 60 2")


@pytest.mark.on("telegram")
@pytest.mark.slow
async def test_a_token_that_is_refused_later_shows(team, operator, monkeypatch):
    monkeypatch.setattr(server, "_WATCH_SECONDS", 0.1)
    await team.restart(admin_token=TOKEN)
    await operator.sign_in()
    await operator.reads("activity", "all Telegram")
    assert "Something needs mending" not in await operator.reads("", "Checked")
    team.messenger.fail("getMe", 401, times=10**6)
    await operator.reads(
        "activity", "all nothing Telegram fails: Telegram refused TELEGRAM_BOT_TOKEN"
    )
    await operator.reads("", "Something needs mending")


@pytest.mark.on("slack-socket", redis=True)
async def test_a_sign_in_outlasts_a_restart_and_so_does_a_sign_out(team, operator):
    await team.restart(admin_token=TOKEN)
    await operator.sign_in()
    stolen = dict(operator.cookies)
    await team.restart()
    await operator.post("sign-out", data=await operator.form("settings"))
    assert not operator.cookies
    await team.restart()
    operator.cookies = stolen
    assert (await operator.get("settings")).status_code == 401


@pytest.mark.on("slack-http")
async def test_two_gateways_share_sign_ins_and_checks(team, operator, tmp_path, monkeypatch):
    monkeypatch.setattr(doctor, "_CHECKS", {"Prompts": doctor._CHECKS["Prompts"]})
    async with RedisServer(tmp_path) as redis:
        await team.restart(admin_token=TOKEN, redis_url=redis.url)
        port = free_port()
        async with beside("gateway", port=port), Operator(f"http://127.0.0.1:{port}") as other:
            await operator.sign_in()
            other.cookies = dict(operator.cookies)
            await other.reads("", "Checked")
            (tmp_path / ".uml-prompts").mkdir()
            (tmp_path / ".uml-prompts" / "stray.md").write_text("x")
            await operator.post("check", data=await operator.form(""))
            await other.reads("", "stray.md is not used")
            await operator.post("sign-out", data=await operator.form(""))
            assert (await other.get("settings")).status_code == 401
        await team.stop()


async def test_a_changed_setting_is_said_to_need_a_restart(team, operator, tmp_path):
    await team.restart(admin_token=TOKEN)
    await operator.sign_in()
    (tmp_path / ".env").write_text("UMLBOT_MAX_FILES=7\n")
    await operator.reads("settings", "needs a restart to apply UMLBOT_MAX_FILES.")
    await team.restart()
    assert "needs a restart" not in await operator.reads("settings")
    (tmp_path / ".env").write_text("UMLBOT_MAX_FILE=7\n")
    await operator.reads("", "could not start again. UMLBOT_MAX_FILE, in .env, is no setting")


async def test_addresses_that_people_type_or_reload_lead_to_the_console(team, operator):
    for path in ("../", "sign-in", "retry"):
        assert "Sign in" in words(await operator.get(path))


@pytest.mark.slow
async def test_on_a_phone_nothing_lies_beyond_the_screen(team, browser, fail_for_good):
    await team.restart(admin_token=TOKEN, admin_write="true")
    with command_line_logging(team.bot.services.settings):
        talk = await team.library()
        await fail_for_good(talk, "ok")
    (failed,) = await team.bot.services.store.set_aside(1)
    root = f"http://127.0.0.1:{team.bot.services.settings.port}/admin/"
    beyond = (
        "[...document.querySelectorAll('td, td *, button')]"
        ".filter((e) => e.getBoundingClientRect().right > 390).length"
    )

    def look():
        size = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": True}
        browser.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.driver.get(root + "failed")
        browser.type("token", TOKEN)
        browser.follow("Sign in")
        for page, awaited in {
            "failed": "Retry",
            f"logs?find=session%3D{failed.conversation}": "a turn failed",
            "activity": "set aside",
            "usage": "of 30",
            "settings": "UMLBOT_PORT",
        }.items():
            browser.driver.get(root + page)
            browser.sees(awaited)
            assert browser.run(beyond) == 0, page

    await asyncio.to_thread(look)

import pytest

from bot.config.settings import Settings
from bot.store.opening import open_store
from tests.console import eventually
from tests.fakes.kroki import FakeKroki
from tests.fakes.slack_app import FakeSlackApp
from tests.fakes.telegram import FakeTelegram
from tests.redis_server import PASSWORD, RedisServer
from umlbot.operations import doctor
from umlbot.operations.journal import keeping_journal, read_processes

CHECKS = doctor._CHECKS


@pytest.fixture
def examine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UMLBOT_DATA_DIR", "data")

    async def run(subject, **settings):
        monkeypatch.setattr(doctor, "_CHECKS", {subject: CHECKS[subject]})
        findings = [f async for f in doctor.examine(lambda: Settings(**settings))]
        return "\n".join(f"{f.state} {f.subject}: {f.detail}" for f in findings[1:])

    return run


async def test_redis_that_could_lose_data_has_no_worker_or_is_gone(examine, tmp_path):
    lossy = ("--appendonly", "no", "--maxmemory-policy", "allkeys-lru")
    async with RedisServer(tmp_path, *lossy) as redis:
        settings = Settings(redis_url=redis.url)
        async with (
            open_store(settings) as store,
            keeping_journal(settings, store.shared, "gateway", set(), {}),
        ):
            await eventually(lambda: read_processes(store.shared))
            report = await examine("Store", redis_url=redis.url)
        assert report.startswith("ok Store: Redis, in use") and report.count("warning") == 3
        assert all(s in report for s in ("appendonly yes", "noeviction", "--role worker"))
        assert "--role worker" not in await examine("Store", redis_url=redis.url)
        report = await examine("Store", redis_url=redis.url.replace(PASSWORD, "wrong"))
        assert report.startswith("failed") and "password in UMLBOT_REDIS_URL" in report
    report = await examine("Store", redis_url=redis.url)
    assert report.startswith("failed") and "cannot be reached" in report and PASSWORD not in report


@pytest.mark.parametrize(
    ("version", "troubles", "fault"),
    [("0.32.1", [], ""), ("0.31.0", [], "0.32.1 or later"), (None, [503], "503")],
)
async def test_kroki_has_to_be_recent_and_to_draw(examine, version, troubles, fault):
    async with FakeKroki() as kroki:
        kroki.version, kroki.troubles = version, troubles
        summary, *faults = (await examine("Engines", kroki_url=kroki.url)).splitlines()
    working, _, off = summary.partition("Optional and off")
    assert ("kroki" in working) == (not fault) and "mermaid-ink" in off
    assert len(faults) == bool(fault)
    assert all(line.startswith("failed Engine kroki") and fault in line for line in faults)


async def test_a_half_finished_oauth_set_up_names_what_is_missing(examine, monkeypatch):
    async with FakeSlackApp(socket_mode=False) as app:
        for name, value in app.env("https://bot.invalid/uml").items():
            monkeypatch.setenv(name, value)
        report = await examine("Slack")
        assert "failed" not in report and "https://bot.invalid/uml/slack/install" in report
        report = await examine("Slack", public_url="")
        assert report.startswith("failed") and "UMLBOT_PUBLIC_URL" in report


async def test_a_check_that_breaks_stops_no_other(monkeypatch):
    async def broken(_):
        raise KeyError("something private")

    monkeypatch.setattr(doctor, "_CHECKS", {"First": broken, "Prompts": CHECKS["Prompts"]})
    _, first, second = [f async for f in doctor.examine(lambda: Settings(_env_file=None))]
    assert (first.state, second.state) == ("failed", "ok")
    assert "KeyError" in first.detail and "private" not in first.detail


async def test_a_hanging_model_and_a_fault_in_slack_hide_no_other_check(
    examine, model, monkeypatch
):
    monkeypatch.setattr(doctor, "_CHECKS", {n: CHECKS[n] for n in ("Model", "Slack", "Telegram")})
    stall = model.stall("Ping")
    async with FakeTelegram() as telegram:
        for name, value in (model.env() | telegram.env("") | {"SLACK_APP_TOKEN": "xapp-1"}).items():
            monkeypatch.setenv(name, value)
        seen = []
        async for finding in doctor.examine():
            seen.append((finding.subject, finding.state))
            if {("Slack", "failed"), ("Telegram token", "ok")} <= set(seen):
                stall.release()
    assert seen[-1] == ("Model", "ok")


@pytest.mark.parametrize("url", ["localhost:6379", "redis", "redis://:hunter2/x@127.0.0.1"])
async def test_the_advice_for_a_redis_url_is_not_masked(examine, url):
    report = await examine("Store", redis_url=url)
    assert "redis://HOST:6379/0" in report and ":PASSWORD@" in report and "hunter2" not in report

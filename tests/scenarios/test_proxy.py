"""Every route under a sub-path, through a real nginx that is set up as the manual says."""

import asyncio
import contextlib
import re
from pathlib import Path

import pytest

from tests.console import TOKEN, Operator, chromium, nginx
from tests.fakes.slack_app import FakeSlackApp
from tests.scenarios.team import Team, free_port
from umlbot.web.pages import PAGES

MANUAL = (Path(__file__).parents[2] / "docs/operating/running.md").read_text(encoding="utf-8")
LOCATIONS = re.search(r"```nginx\n(.*?)```", MANUAL, re.S)[1]

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("strips", [False, True], ids=["kept", "stripped"]),
]


@pytest.fixture
def proxied(strips, tmp_path, monkeypatch):
    @contextlib.asynccontextmanager
    async def start(team, prefix="/tools/umlbot"):
        outer, inner = free_port(), free_port()
        upstream = f":{inner}/;" if strips else f":{inner};"
        url = f"http://127.0.0.1:{outer}{prefix}"
        for name, value in team.messenger.env(url).items():
            monkeypatch.setenv(name, value)
        locations = LOCATIONS.replace("/umlbot", prefix).replace(":3000;", upstream)
        async with nginx(tmp_path, outer, locations):
            await team.restart(port=inner, public_url=url, admin_token=TOKEN)
            yield url
            await team.stop()

    return start


@pytest.mark.on("slack-http")
async def test_slacks_events_health_and_metrics(team, proxied):
    async with proxied(team) as url, Operator(url) as operator:
        assert "Step 1 of 3" in (await team.library()).answer
        for probe in ("healthz", "readyz"):
            assert (await operator.get(f"{url}/{probe}")).text == "ok"
        assert (await operator.get(f"{url}/metrics")).status_code == 404
        inside = f"http://127.0.0.1:{team.bot.services.settings.port}"
        for path in ("/metrics", "/tools/umlbot/metrics"):
            assert "umlbot_store_up 1" in (await operator.get(inside + path)).text


@pytest.mark.on("telegram-webhook")
async def test_telegrams_webhook(team, proxied):
    async with proxied(team):
        assert "Step 1 of 3" in (await team.library()).answer


@pytest.mark.on("slack-http")
async def test_a_sub_path_may_be_named_like_a_route(team, proxied):
    async with proxied(team, "/admin") as url, Operator(url) as operator:
        assert (await operator.sign_in()).raise_for_status().url == f"{url}/admin/settings"
        assert (await operator.get(f"{url}/healthz")).text == "ok"


@pytest.mark.on("slack-http")
async def test_a_browser_stays_under_the_sub_path(team, proxied, tmp_path):
    def visit(url):
        with chromium(tmp_path) as browser:
            browser.driver.get(f"{url}/admin")
            browser.type("token", TOKEN + "\n")
            assert f"{url}/slack/events" in browser.sees("Slack manifest")
            for page in reversed(PAGES):
                browser.follow(page.title)
                assert browser.driver.current_url == f"{url}/admin/{page.path}"
            assert [c["path"] for c in browser.driver.get_cookies()] == ["/tools/umlbot/admin"]
            browser.follow("Sign out")
            assert browser.driver.get_cookies() == browser.complaints() == []

    async with proxied(team) as url:
        await asyncio.to_thread(visit, url)


async def test_a_workspace_installs_the_app(proxied, model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with FakeSlackApp(socket_mode=False) as app:
        team = Team(app, model, tmp_path, monkeypatch)
        async with proxied(team):
            workspace = await app.workspace("T0ACME")
            status, page = await app.install(workspace)
            assert status == 200 and "is installed" in page

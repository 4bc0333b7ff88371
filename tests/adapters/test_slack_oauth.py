"""Installing in several workspaces. Gateway and workers share nothing but the store."""

import asyncio
import logging
import socket
from contextlib import AsyncExitStack
from functools import partial

import pytest
import uvicorn
from starlette.applications import Starlette
from yarl import URL

from adapters.channel import DownloadError, RefusedError, SetupError, TemporaryError
from adapters.slack import oauth
from adapters.slack.installations import INSTALLATIONS
from bot.config.settings import Settings, SettingsError
from bot.store.sqlite.store import SqliteStore
from tests.adapters.rig import BUTTONS, QuietServer, Recorder, Rig, post
from tests.fakes.messenger import BOT
from tests.fakes.slack_api import TEAM
from tests.fakes.slack_app import CLIENT_SECRET, KEY, FakeSlackApp, browser
from umlbot.operations.messengers import configured_messengers

NEW_KEY = "another-key-that-is-long-enough-as-well"
both_modes = pytest.mark.parametrize("socket_mode", [True, False])


class Service:
    """A gateway with its listener, and as many workers as a test wants."""

    def __init__(self, app, values, listener, stack, monkeypatch):
        self.app, self.values = app, values
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.recorder = Recorder()
        self.web = Starlette()
        self._stack, self._monkeypatch = stack, monkeypatch
        self._gateway = None

    @property
    def last(self):
        return self.recorder.received[-1]

    def channel(self, **settings):
        for name, value in (self.app.env(self.url) | settings).items():
            self._monkeypatch.setenv(name, value)
        channel = configured_messengers(Settings(_env_file=None), self.values)["slack"]
        self._stack.push_async_callback(channel.close)
        return channel

    async def worker(self, **settings):
        channel = self.channel(**settings)
        await channel.connect(Recorder())
        return channel

    async def start(self, **settings):
        if self._gateway:
            await self._gateway.stop()
        self._gateway = Rig(self.app, self.recorder, self.channel(**settings), self.url, {})
        self._stack.push_async_callback(self._gateway.stop)
        self.web.router.routes = self._gateway.channel.routes()
        await self._gateway.start()

    async def installed(self, team, **how):
        workspace = await self.app.workspace(team, **how)
        status, page = await self.app.install(workspace)
        assert status == 200, page
        return workspace

    async def stored(self):
        return sorted(await self.values.items(INSTALLATIONS))

    async def hears(self, workspace):
        count = len(self.recorder.received)
        await workspace.command("ana", "help")
        return len(self.recorder.received) > count


@pytest.fixture
def socket_mode():
    return True


@pytest.fixture
async def service(socket_mode, tmp_path, monkeypatch):
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        app = await stack.enter_async_context(FakeSlackApp(socket_mode))
        store = SqliteStore(tmp_path / "store.sqlite3")
        stack.push_async_callback(store.close)
        service = Service(app, store.shared, listener, stack, monkeypatch)
        await service.start()
        config = uvicorn.Config(service.web, log_config=None, lifespan="off", access_log=False)
        server = QuietServer(config)
        serving = asyncio.create_task(server.serve([listener]))
        yield service
        server.should_exit = server.force_exit = True
        await serving


@both_modes
async def test_each_workspace_has_its_own_token_bot_and_names(service):
    worker = await service.worker()
    acme, zeta = await service.installed("T0ACME"), await service.installed("T0ZETA")
    assert acme.user_id("ana") == zeta.user_id("zoe")
    for workspace, user in ((acme, "ana"), (zeta, "zoe")):
        thread = await workspace.mention(user, "draw", files={"a.txt": user.encode()})
        said = service.last
        assert (said.place.workspace, said.text, said.mentions_bot) == (
            workspace.team,
            "draw",
            True,
        )
        assert await worker.display_name(said.author, said.place) == user
        assert (await worker.download(said.place, *said.attachments, 9)).content == user.encode()
        await worker.send(said.place, post(f"for {user}", BUTTONS))
        await thread.press(user, thread.posts[0], "OK")
        assert service.last.place.workspace == workspace.team
        assert [p.text for p in workspace.posts] == [f"for {user}"]


async def test_the_token_is_in_no_file_log_or_page(service, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    acme = await service.app.workspace("T0ACME")
    _, page = await service.app.install(acme)
    assert "&lt;b&gt;Team&lt;/b&gt;" in page and await service.hears(acme)
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("store.sqlite3*"))
    assert b"T0ACME" in stored
    for secret in (acme.token, CLIENT_SECRET, KEY):
        assert secret.encode() not in stored and secret not in page + caplog.text


async def return_url(service, http):
    """Where Slack sends this browser back to."""
    url = f"{service.url}/slack/install"
    for _ in range(2):
        async with http.get(url, allow_redirects=False) as response:
            url = URL(response.headers["Location"])
    return url


async def status_of(http, url):
    async with http.get(url) as response:
        return response.status


async def test_a_state_works_once_and_only_in_its_browser(service):
    service.app.signed_in = await service.app.workspace("T0ACME")
    async with browser() as own, browser() as other:
        url = await return_url(service, own)
        assert await status_of(other, url) == 400
        await return_url(service, other)
        assert await status_of(other, url) == 400
        assert await status_of(own, url.update_query(state="ü")) == 400
        assert not service.app.calls_of("oauth.v2.access")
        assert [await status_of(own, url) for _ in range(2)] == [200, 400]
    assert len(service.app.calls_of("oauth.v2.access")) == 1


async def test_a_state_expires_even_if_its_cookie_is_kept(service, monkeypatch):
    monkeypatch.setattr(oauth, "STATE_SECONDS", -1)
    async with browser() as http:
        async with http.get(f"{service.url}/slack/install", allow_redirects=False) as response:
            cookie, state = response.cookies[oauth.COOKIE], URL(response.headers["Location"]).query
        url = URL(f"{service.url}/slack/oauth_redirect").with_query(state=state["state"], code="c")
        async with http.get(url, cookies={cookie.key: cookie.value}) as page:
            assert "older than ten minutes" in await page.text()


async def test_the_addresses_and_the_cookie_follow_the_public_url(service):
    await service.start(UMLBOT_PUBLIC_URL="https://bot.example/uml")
    async with (
        browser() as http,
        http.get(f"{service.url}/slack/install", allow_redirects=False) as response,
    ):
        cookie, target = response.cookies[oauth.COOKIE], URL(response.headers["Location"])
    assert target.query["redirect_uri"] == "https://bot.example/uml/slack/oauth_redirect"
    flags = [cookie[name] for name in ("path", "secure", "httponly", "samesite")]
    assert flags == ["/uml/slack/oauth_redirect", True, True, "lax"]
    assert cookie.value not in str(target)


async def test_an_install_that_fails_says_why_and_keeps_nothing(service):
    app, acme = service.app, await service.app.workspace("T0ACME")
    assert "cancelled" in (await app.install(None))[1]
    app.fail("oauth.v2.access", 503)
    assert (await app.install(acme))[0] == 503
    app.granted = {"expires_in": 43200}
    assert "token rotation" in (await app.install(acme))[1]
    await service.start(SLACK_CLIENT_SECRET="wrong")
    assert "bad_client_secret" in (await app.install(acme))[1]
    assert await service.stored() == []


@both_modes
async def test_only_listed_workspaces_install_and_stay(service):
    await service.start(UMLBOT_SLACK_WORKSPACES="T0ACME, E0ORG")
    acme = await service.installed("T0ACME")
    member = await service.installed("T0MEMBER", organization="E0ORG")
    other = await service.app.workspace("T0OTHER")
    status, page = await service.app.install(other)
    assert status == 403 and "T0OTHER" in page
    assert await service.stored() == ["T0ACME", "T0MEMBER"]
    assert not await service.hears(other)
    assert f"{service.url}/slack/install" in other.events[-1].answer
    await service.start(UMLBOT_SLACK_WORKSPACES="E0ORG")
    assert [await service.hears(w) for w in (acme, member)] == [False, True]
    await service.start(UMLBOT_SLACK_WORKSPACES="")
    assert (await service.app.install(member))[0] == 403


@both_modes
async def test_an_org_wide_install_serves_every_workspace_of_the_organization(service):
    first = await service.installed("T0ONE", organization="E0ORG", org_wide=True)
    second = await service.app.workspace("T0TWO", organization="E0ORG", org_wide=True)
    thread = await first.mention("ana", "draw")
    await (await service.worker()).send(service.last.place, post("Review", BUTTONS))
    await thread.press("ana", thread.posts[0], "OK")
    await first.submit(await first.command("ana", ""), {"text": "x"})
    await second.command("ana", "help")
    heard = {(m.kind, m.place.workspace) for m in service.recorder.received}
    assert heard == {(kind, "E0ORG") for kind in ("text", "button", "form", "command")}
    await second.send_payloads([service.app.farewell(second, seconds_ago=-5)])
    assert await service.stored() == ["E0ORG"]
    await service.app.uninstall(first)
    assert await service.stored() == []


@both_modes
async def test_after_an_uninstall_every_process_gives_up_at_once(service):
    acme, zeta = await service.installed("T0ACME"), await service.installed("T0ZETA")
    worker = await service.worker()
    await acme.mention("ana", "draw", files={"a.txt": b"a"})
    said = service.last
    await worker.send(said.place, post("before"))
    await service.app.uninstall(acme)
    assert await service.stored() == ["T0ZETA"]
    with pytest.raises(RefusedError, match="not installed"):
        await worker.send(said.place, post("after"))
    with pytest.raises(DownloadError):
        await worker.download(said.place, *said.attachments, 9)
    assert await worker.display_name(said.author, said.place) == said.author.id
    assert [await service.hears(w) for w in (acme, zeta)] == [False, True]


async def test_an_old_uninstall_leaves_a_newer_install_alone(service):
    acme, worker = await service.installed("T0ACME"), await service.worker()
    await acme.mention("ana", "draw")
    await worker.send(service.last.place, post("with the old token"))
    farewells = await service.app.uninstall(acme)
    await service.app.install(acme)
    await acme.send_payloads([*farewells, service.app.farewell(acme, seconds_ago=300)])
    await worker.send(service.last.place, post("with the new token"))
    assert len(acme.posts) == 2


async def test_an_install_that_overtakes_the_uninstall_stays(service):
    acme = await service.installed("T0ACME")
    acme.token = None
    hold = service.app.hold("auth.test")
    farewell = asyncio.create_task(acme.send_payloads([service.app.farewell(acme, seconds_ago=5)]))
    await hold.reached()
    await service.app.install(acme)
    hold.release()
    await farewell
    assert await service.hears(acme)


async def test_only_the_bots_own_revoked_token_counts(service):
    acme = await service.installed("T0ACME")
    revoked = service.app.farewell(acme, "tokens_revoked", seconds_ago=-5)
    of_a_person = {"type": "tokens_revoked", "tokens": {"oauth": [acme.user_id("ana")]}}
    await acme.send_payloads([revoked | {"event": of_a_person}])
    assert await service.stored() == ["T0ACME"]
    await acme.send_payloads([revoked])
    assert await service.stored() == []


async def test_keys_rotate_and_a_wrong_one_loses_nothing(service):
    acme, behind = await service.installed("T0ACME"), await service.worker()
    with pytest.raises(SetupError, match=r"UMLBOT_SLACK_TOKEN_KEYS opens .* T0ACME"):
        await service.worker(UMLBOT_SLACK_TOKEN_KEYS=NEW_KEY)
    findings = await service.channel(UMLBOT_SLACK_TOKEN_KEYS=NEW_KEY).diagnose()
    assert [f.subject for f in findings if f.state == "failed"] == ["Slack workspaces"]
    await service.start(UMLBOT_SLACK_TOKEN_KEYS=f"{NEW_KEY},{KEY}")
    await service.start(UMLBOT_SLACK_TOKEN_KEYS=NEW_KEY)
    assert await service.hears(acme)
    with pytest.raises(TemporaryError, match="UMLBOT_SLACK_TOKEN_KEYS"):
        await behind.send(service.last.place, post("waits"))
    await service.start(UMLBOT_SLACK_DROP_UNREADABLE="true")
    assert await service.stored() == []


async def test_a_record_opens_only_for_its_own_workspace(service):
    await service.installed("T0ACME")
    await service.values.put(
        INSTALLATIONS, "T0X", await service.values.get(INSTALLATIONS, "T0ACME")
    )
    with pytest.raises(SetupError, match="T0X"):
        await service.worker()


async def test_the_bot_tokens_workspace_keeps_its_keys_beside_installed_ones(service):
    await service.start(SLACK_BOT_TOKEN=service.app.token, UMLBOT_SLACK_WORKSPACES="T0ACME")
    acme, stranger = await service.installed("T0ACME"), await service.app.workspace("T0OTHER")
    assert [await service.hears(w) for w in (acme, stranger, service.app)] == [True, False, True]
    assert service.last.place.chat_key == f"slack/{TEAM}/{service.app.chat_id()}"


async def say_in_shared_channel(named, channel, **event):
    message = {"type": "message", "channel": channel, "user": "U1", "text": "ok"} | event
    await named.send_payloads([named._callback(message) | {"is_ext_shared_channel": True}])


async def test_in_a_channel_that_two_installs_share_a_thread_stays_with_one(service):
    acme, zeta = await service.installed("T0ACME"), await service.installed("T0ZETA")
    named_as_zetas = partial(say_in_shared_channel, zeta, acme.chat_id())
    await named_as_zetas(ts="1.1", text=f"{acme.at(BOT)} draw")
    await named_as_zetas(ts="1.2", thread_ts="1.1")
    await named_as_zetas(ts="1.3", thread_ts="1.1", user=acme.user_id(BOT), subtype="file_share")
    await named_as_zetas(ts="2.1")
    heard = [(m.message_id, m.place.workspace) for m in service.recorder.received]
    assert heard == [("1.1", "T0ACME"), ("1.2", "T0ACME"), ("2.1", "T0ZETA")]


@pytest.mark.parametrize("chat", ["public", "private"])
async def test_a_mention_gives_no_thread_to_a_bot_that_is_not_in_the_channel(service, chat):
    acme, zeta = await service.installed("T0ACME"), await service.installed("T0ZETA")
    say = partial(say_in_shared_channel, zeta, acme.chat_id(chat))
    acme.remove_bot(chat)
    await say(ts="1.1", text=f"{zeta.at(BOT)} draw")
    await say(ts="1.2", thread_ts="1.1", text=f"{acme.at(BOT)} draw")
    await say(ts="1.3", thread_ts="1.1")
    acme.invite_bot(chat)
    await say(ts="2.1", text=f"{acme.at(BOT)} draw")
    acme.fail("conversations.history", 429)
    await say(ts="3.1", text=f"{acme.at(BOT)} draw")
    heard = [m.place.workspace for m in service.recorder.received]
    assert heard == ["T0ZETA"] * 3 + ["T0ACME"] * 2


async def test_half_a_set_up_names_what_is_missing(service):
    for name in ("SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET", "UMLBOT_PUBLIC_URL"):
        with pytest.raises(SettingsError, match=name):
            service.channel(**{name: ""})
    for key in ("", "short"):
        with pytest.raises(SettingsError, match="UMLBOT_SLACK_TOKEN_KEYS"):
            service.channel(UMLBOT_SLACK_TOKEN_KEYS=key)
    unused = {"UMLBOT_SLACK_TOKEN_KEYS": "", "UMLBOT_SLACK_WORKSPACES": ""}
    assert service.channel(SLACK_BOT_TOKEN=service.app.token, **unused).routes() == []

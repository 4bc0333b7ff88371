"""Signing in to the console at a real OpenID Connect provider."""

import asyncio
import subprocess
from pathlib import Path

import pytest

from bot.config.settings import SettingsError, load_settings
from tests.console import TOKEN, Operator, eventually, peers, words
from tests.scenarios.team import free_port
from umlbot.web.app import serve_console

SECRET = "the-secret-of-the-console"


@pytest.fixture(scope="module")
def ports():
    theirs, ours = free_port(), free_port()
    command = [
        "node",
        "--input-type=module",
        "-",
        str(theirs),
        f"http://127.0.0.1:{ours}/admin/signed-on",
        SECRET,
    ]
    with (
        Path(__file__).with_name("provider.mjs").open() as script,
        subprocess.Popen(
            command, cwd=peers(), stdin=script, stdout=subprocess.PIPE, text=True
        ) as provider,
    ):
        try:
            assert "ready\n" in iter(provider.stdout.readline, "")
            yield theirs, ours
        finally:
            provider.terminate()


@pytest.fixture
async def visitor(ports, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    settings = {
        "issuer": f"http://127.0.0.1:{ports[0]}",
        "client_id": "console",
        "client_secret": SECRET,
        "role": "umlbot-admins",
    }
    for name, value in settings.items():
        monkeypatch.setenv(f"UMLBOT_OIDC_{name.upper()}", value)
    monkeypatch.setenv("UMLBOT_DATA_DIR", "data")
    stop = asyncio.Event()
    serving = asyncio.create_task(
        serve_console(load_settings(), "127.0.0.1", ports[1], write=False, stop=stop)
    )

    async def printed():
        return serving.result() if serving.done() else capsys.readouterr().out

    assert "token" not in await eventually(printed)
    async with Operator(f"http://127.0.0.1:{ports[1]}") as operator:
        yield operator
    stop.set()
    await serving


async def sign_on(visitor, account):
    visitor.cookies.set("as", account)
    return await visitor.get("sign-on")


async def is_in(visitor):
    return (await visitor.get("settings")).status_code == 200


@pytest.mark.slow
async def test_the_role_admits_to_a_console_that_stays_read_only(visitor, monkeypatch):
    assert "Sign in with your organisation" in words(await visitor.get(""))
    assert (await visitor.sign_in("")).status_code == 401
    done = await sign_on(visitor, "admin")
    assert "read-only" in words(done) and SECRET not in await visitor.reads("settings")
    assert (await visitor.post("discard", data=await visitor.form("settings"))).status_code == 403
    await visitor.post("sign-out", data=await visitor.form("settings"))
    assert (await visitor.get(done.history[-1].url)).status_code == 401 and not await is_in(visitor)
    await sign_on(visitor, "admin")
    monkeypatch.setenv("UMLBOT_OIDC_CLAIM", "realm_access.roles")
    monkeypatch.setenv("UMLBOT_OIDC_ROLE", "admin")
    assert not await is_in(visitor)
    await sign_on(visitor, "admin")
    assert await is_in(visitor)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("account", "said"),
    [
        ("guest", "lacks “umlbot-admins”"),
        ("audience", "aud"),
        ("expired", "expired"),
        ("issuer", "iss"),
        ("nonce", "nonce"),
        ("forged", "signature"),
    ],
)
async def test_a_token_that_is_not_for_us_admits_nobody(account, said, visitor):
    refusal = await sign_on(visitor, account)
    assert refusal.status_code == 401 and said in words(refusal) and not await is_in(visitor)


@pytest.mark.slow
async def test_an_answer_counts_only_in_the_browser_that_asked(visitor):
    visitor.cookies.set("as", "admin")
    step = await visitor.get("sign-on", follow_redirects=False)
    while "signed-on?" not in str(step.next_request.url):
        step = await visitor.send(step.next_request, follow_redirects=False)
    async with Operator(str(visitor.base_url).removesuffix("/admin/")) as other:
        await other.get("sign-on", follow_redirects=False)
        assert "not begun in this browser" in words(await other.get(step.next_request.url))


@pytest.mark.slow
async def test_the_token_still_works_while_the_provider_is_down(visitor, monkeypatch):
    monkeypatch.setenv("UMLBOT_OIDC_ISSUER", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("UMLBOT_ADMIN_TOKEN", TOKEN)
    assert "UMLBOT_OIDC_ISSUER" in words(await sign_on(visitor, "admin"))
    await visitor.sign_in()
    assert await is_in(visitor)


@pytest.mark.parametrize(
    ("issuer", "said"),
    [("https://id.example", "UMLBOT_OIDC_ROLE"), ("http://id.example", "https://")],
)
def test_it_cannot_be_set_up_for_everyone_or_without_tls(issuer, said, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UMLBOT_OIDC_ISSUER", issuer)
    with pytest.raises(SettingsError, match=said):
        load_settings()

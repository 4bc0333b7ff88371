"""The console on its own, as `umlbot admin` serves it."""

import asyncio
import contextlib
import html
import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from pydantic import SecretStr

from adapters.channel import Finding
from adapters.messages import Incoming, Person, Place
from bot.config.settings import Settings, SettingsError, load_settings
from bot.store.base import Arrival, Changes
from bot.store.opening import open_store
from bot.store.records import Failure, Request
from tests.console import TOKEN, Operator, eventually, printed_token, words
from umlbot.operations import doctor
from umlbot.web import pages, signing_in
from umlbot.web.app import serve_console
from umlbot.web.pages import PAGES


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UMLBOT_DATA_DIR", "data")


@pytest.fixture
def console(capsys):
    @contextlib.asynccontextmanager
    async def start(write=True):
        async def printed():
            return serving.result() if serving.done() else capsys.readouterr().out

        stop = asyncio.Event()
        serving = asyncio.create_task(
            serve_console(load_settings(), "127.0.0.1", 0, write=write, stop=stop)
        )
        output = await eventually(printed)
        async with Operator(re.search(r"Console: (\S+)/admin/", output)[1]) as operator:
            operator.printed = output
            try:
                yield operator
            finally:
                stop.set()
                await serving

    return start


@pytest.fixture
async def operator(console, monkeypatch):
    monkeypatch.setenv("UMLBOT_ADMIN_TOKEN", TOKEN)
    async with console() as signed_in:
        assert TOKEN not in signed_in.printed
        (await signed_in.sign_in()).raise_for_status()
        yield signed_in


async def set_aside(store, reason):
    place, author = Place(platform="slack", chat="C1"), Person(id="U1")
    message = Incoming(kind="text", key="k", place=place, author=author, text="a private remark")
    await store.accept(Arrival("c1", Request(incoming=message)), 50)
    (queued,) = await store.inbox("c1")
    failure = Failure(request=queued.request, reason=reason, at=0)
    await store.commit(await store.load("c1"), Changes(consumed=[queued.number], set_aside=failure))


@pytest.mark.slow
async def test_the_command_guides_a_first_set_up(model):
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "umlbot", "admin", "--port", "0", stdout=asyncio.subprocess.PIPE
    )
    try:
        output = b"".join([await process.stdout.readline() for _ in range(2)]).decode()
        Path(".env").write_text("\n".join(f"{k}={v}" for k, v in model.env().items()))
        async with Operator(re.search(r"Console: (\S+)/admin/", output)[1]) as operator:
            await operator.sign_in(printed_token(output))
            page = await operator.reads("", "Checked")
            assert "warning Messengers none is set up" in page and "scripted answers" in page
            for other in PAGES:
                assert other.title in await operator.reads(other.path)

            Path(".env").write_text("UMLBOT_PORT=many")
            assert "UMLBOT_PORT" in words(await operator.get(""))
            Path(".env").write_text("UMLBOT_MODEL=gpt")
            await operator.post("check", data=await operator.form(""))
            assert "names no provider" in await operator.reads("", "Something needs mending")
    finally:
        process.terminate()
        assert await process.wait() == 0


async def test_nothing_is_shown_or_done_without_the_token(operator):
    form = await operator.form("settings")
    operator.cookies.clear()
    for token in ("", TOKEN[:-1], TOKEN + "x", "ä\0"):
        assert (await operator.sign_in(token)).status_code == 401
    answers = [await operator.get(page.path) for page in PAGES]
    answers += [await operator.post(path, data=form) for path in ("check", "retry", "discard")]
    assert {answer.status_code for answer in answers} == {401}
    assert all("<nav>" not in answer.text for answer in answers)
    assert "default-src 'none'" in answers[0].headers["Content-Security-Policy"]
    assert (await operator.sign_in("x" * 5000)).status_code == 413


async def test_a_one_time_token_works_once_and_the_next_is_printed(console, capsys):
    async with console() as operator:
        first = printed_token(operator.printed)
        assert (await operator.sign_in(first)).status_code == 200
        operator.cookies.clear()
        assert "used already" in words(await operator.sign_in(first))
        assert (await operator.sign_in(printed_token(capsys.readouterr().out))).status_code == 200


async def test_a_cookie_ends_when_changed_old_or_signed_out(operator, monkeypatch):
    ((name, cookie),) = operator.cookies.items()

    async def status(value):
        operator.cookies.clear()
        return (await operator.get("settings", headers={"Cookie": f"{name}={value}"})).status_code

    form = await operator.form("settings")
    assert [await status(value) for value in (cookie, "9" + cookie, ".", "")] == [200, *[401] * 3]
    await operator.post("sign-out", data=form, headers={"Cookie": f"{name}={cookie}"})
    assert await status(cookie) == 401
    monkeypatch.setattr(signing_in, "SIGNED_IN_SECONDS", -1)
    assert (await operator.sign_in()).status_code == 401


async def test_a_sign_in_holds_at_every_gateway_until_the_token_changes(
    operator, console, monkeypatch
):
    for token, status in ((TOKEN, 200), (TOKEN + "2", 401)):
        monkeypatch.setenv("UMLBOT_ADMIN_TOKEN", token)
        async with console() as other:
            other.cookies = operator.cookies
            assert (await other.get("settings")).status_code == status


async def test_signing_in_leads_to_our_pages_only_and_follows_https(operator):
    form = {"token": TOKEN, "page": "//elsewhere.invalid"}
    for origin, secure in (("http://bot.invalid", False), ("https://bot.invalid", True)):
        answer = await operator.post(
            "sign-in", data=form, headers={"Origin": origin}, follow_redirects=False
        )
        assert answer.headers["Location"] == "./"
        assert ("Secure" in answer.headers["Set-Cookie"]) == secure


async def test_it_works_beside_a_running_service_and_takes_only_its_own_forms(operator):
    async with open_store(load_settings()) as store:
        await set_aside(store, reason="<script>alert(1)</script>")
        page = await operator.get("failed")
        assert "&lt;script&gt;" in page.text and "a private remark" not in page.text
        form = await operator.form("failed")
        for status, changed, headers in (
            (403, {"form_key": ""}, {}),
            (403, {"form_key": form["form_key"][::-1]}, {}),
            (403, {}, {"Sec-Fetch-Site": "same-site"}),
            (400, {"number": "9" * 30}, {}),
        ):
            answer = await operator.post("discard", data=form | changed, headers=headers)
            assert answer.status_code == status
        assert len(await store.set_aside(9)) == 1
        assert "The message is deleted" in words(await operator.post("discard", data=form))
        assert await store.set_aside(9) == await store.inbox("c1") == []


async def test_a_store_that_cannot_be_opened_is_named_and_the_rest_works(operator):
    shutil.rmtree("data")
    Path("data").write_text("a file in the folder's place")
    # Nobody can say now whether this sign-in was ended elsewhere.
    page = await operator.get("settings")
    assert page.status_code == 503 and "Sign in again" in words(page)
    await operator.sign_in()
    page = await operator.get("activity")
    assert page.status_code == 503 and "UMLBOT_DATA_DIR" in words(page)
    assert "UMLBOT_DATA_DIR data environment" in await operator.reads("settings")


async def test_settings_are_shown_with_their_source_and_no_secret(operator, monkeypatch):
    for name, field in Settings.model_fields.items():
        if field.annotation is SecretStr:
            variable = field.validation_alias or f"umlbot_{name}"
            monkeypatch.setenv(variable.upper(), f"hush-{name}-0123456789")
    for name in ("ISSUER", "CLIENT_ID", "ROLE"):
        monkeypatch.setenv(f"UMLBOT_OIDC_{name}", "https://id.example")
    monkeypatch.setenv("UMLBOT_REPOSITORY_TOKENS", "github.com=hush-0123456789")
    Path(".env").write_text("OPENAI_BASE_URL=https://ana:hush/@x@llm.invalid/v1?api-key=hush2")
    await operator.sign_in("hush-admin_token-0123456789")
    Path("umlbot.yaml").write_text("defaults: {language: de}\nadmins: [U1, U2]")
    page = await operator.reads("settings")
    assert "hush" not in page
    for row in (
        "SLACK_BOT_TOKEN [secret] environment",
        "OPENAI_BASE_URL https://[secret]@llm.invalid/v1?api-key=[secret] .env",
        "UMLBOT_DEFAULTS__LANGUAGE de umlbot.yaml",
        "UMLBOT_DEFAULTS__PRESET all default",
        "UMLBOT_ADMINS U1, U2 umlbot.yaml",
    ):
        assert row in page
    assert [name for name in Settings.model_fields if name.upper() not in page] == []


async def test_the_manifest_carries_the_public_address(operator, monkeypatch):
    monkeypatch.setenv("UMLBOT_MODEL", "unset")
    assert "Set UMLBOT_PUBLIC_URL first" in words(await operator.get("./?slack=http"))
    monkeypatch.setenv("UMLBOT_PUBLIC_URL", "https://bot.invalid/uml/")
    page = (await operator.get("./?slack=http")).text
    manifest = json.loads(html.unescape(re.search(r"<pre[^>]*>(.*)</pre>", page, re.S)[1]))
    url = manifest["settings"]["event_subscriptions"]["request_url"]
    assert url == "https://bot.invalid/uml/slack/events"


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("UMLBOT_ADMIN_TOKEN", "short"),
        ("UMLBOT_PUBLIC_URL", "bot.invalid/uml"),
        ("UMLBOT_PUBLIC_URL", "https://bot.invalid/{uml}"),
        ("UMLBOT_PUBLIC_URL", "https://ana:pw@bot.invalid"),
    ],
)
def test_an_unsafe_setting_is_refused(monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(SettingsError, match=variable):
        load_settings()


async def test_a_token_that_was_changed_opens_nothing_any_more(operator, monkeypatch):
    monkeypatch.setenv("UMLBOT_ADMIN_TOKEN", f"another-{TOKEN}")
    assert (await operator.get("settings")).status_code == 401
    assert (await operator.sign_in()).status_code == 401
    assert (await operator.sign_in(f"another-{TOKEN}")).status_code == 200


async def test_what_it_changes_is_in_the_log(operator, caplog):
    caplog.set_level("INFO", "umlbot")
    async with open_store(load_settings(), guest=True) as store:
        await set_aside(store, "KeyError")
    await operator.post("discard", data=await operator.form("failed"))
    assert "The console discarded a message" in await operator.reads("logs?find=session%3Dc1")


@pytest.mark.parametrize("check", ["Slack", "Store"])
async def test_it_says_when_serve_could_not_start(operator, monkeypatch, check):
    monkeypatch.setattr(doctor, "_CHECKS", {check: doctor._CHECKS[check]})
    # It has no messenger, and its port is taken.
    monkeypatch.setenv("UMLBOT_PORT", str(operator.base_url.port))
    assert "umlbot serve cannot start yet" in await operator.reads("", "Checked")


async def test_a_check_that_ends_while_the_page_is_made_shows_whole(operator, monkeypatch):
    ended, real = asyncio.Event(), pages.state_of_service

    async def failing(_):
        await ended.wait()
        return [Finding("Model", "failed", "It is down.")]

    async def ending_it(store):
        ended.set()
        await asyncio.sleep(0.2)
        return await real(store)

    monkeypatch.setattr(doctor, "_CHECKS", {"Model": failing})
    monkeypatch.setattr(pages, "state_of_service", ending_it)
    assert "Something needs mending" in await operator.reads("", "Checked")


@pytest.mark.slow
async def test_tools_plug_ins_and_examples_are_listed(operator):
    assistants = await operator.reads("assistants", "update_diagram")
    assert "[mcp_servers.umlbot]" in assistants and "meant_type" not in assistants
    page = await operator.get("engines?draw=")
    assert "network here, as a plug-in" in words(page) and "failed" not in words(
        page
    ).lower().replace("failed messages", "")
    assert {"class", "mermaid", "layers", "network"} <= {
        *re.findall(r'alt="(\w+)" src="data:', page.text)
    }

"""Code in a chat: drawn with no model, explored, and kept current."""

from textwrap import dedent

import pytest

from bot.config.settings import load_settings
from diagram.core.notice import UserError
from tests.fakes.repositories import COMMIT, TOKEN, FakeRepositories
from tests.pipeline.code.helpers import SHOP, zipped
from tests.pipeline.code.test_selecting import LARGE
from umlbot.drafting import draw_text

ALL = ["Card", "Item", "Order", "RushOrder", "StockError"]
FILES = {f"src/{path}": dedent(text) for path, text in SHOP.items()}


@pytest.fixture
async def host():
    async with FakeRepositories() as fake:
        fake.branches = dict.fromkeys([("open/shop", "main"), ("secret/shop", "main")], FILES)
        fake.branches["open/shop", "fix/tax"] = FILES | {"tools/a.py": "class Tool: ..."}
        yield fake


@pytest.mark.on("platforms", redis=True)
async def test_code_is_drawn_explained_and_exported_with_no_model(team):
    talk = await team.command("", files={"shop.zip": zipped(SHOP)})
    assert sorted(await talk.names()) == ALL
    assert "“class Card:” (shop/orders.py:9)" in await talk.say("why Card")
    await talk.say("export md")
    assert talk.files["shop.md"].startswith(b"## shop\n\n```mermaid\n")
    await talk.say("package")
    assert (await talk.diagram())["type"] == "package" and not team.model.asks


async def test_areas_and_focus_go_on_from_the_threads_code(team):
    talk = await team.command("class", files={"app.zip": zipped(LARGE)})
    assert "overview" in talk.answer and len(await talk.names()) == 20
    await talk.press("q")
    assert {name[0] for name in await talk.names()} == {"Q"}
    await talk.say("focus Px6")
    assert await talk.names() == ["Px0", "Px6"] and not team.model.asks


@pytest.mark.on("terminal")
async def test_words_cost_one_call_that_can_add_nothing(team):
    answer = {"type": "class", "include": ["Order", "Item", "Invented"]}
    team.model.next("Selection", answer, answer, answer)
    talk = await team.command("class the core, please", files={"shop.zip": zipped(SHOP)})
    assert "The code has no Invented" in talk.answer and await talk.names() == ["Order", "Item"]
    team.model.asks.clear()
    team.model.next("Selection", {"type": "class", "exclude": ["StockError"]})
    talk = await team.command("class without exceptions", files={"shop.zip": zipped(SHOP)})
    (ask,) = team.model.asks
    assert "RushOrder(Order)" in ask.part("index") and "never read" not in str(ask)
    assert sorted(await talk.names()) == ALL[:-1]


@pytest.mark.on("terminal")
async def test_a_sequence_is_drafted_from_the_bodies_that_a_call_reaches(team):
    await team.command("sequence Order.pay", files={"shop.zip": zipped(SHOP)})
    read = team.model.asks[0].part("requirements")
    assert "shop/orders.py" in read and "def charge" in read and "never read" not in read


async def test_new_code_is_a_proposal(team):
    talk = await team.command("class", files={"shop.zip": zipped(SHOP)})
    assert "agrees with this code" in await talk.say("", files={"again.zip": zipped(SHOP)})
    answer = await talk.say("", files={"items.py": b"class Item: ...\nclass Shelf: ..."})
    assert all(line in answer for line in ("+ Shelf", "− StockError", "− Item.price"))
    assert sorted(await talk.names()) == ALL
    await talk.press("Apply")
    assert sorted(await talk.names()) == [*ALL[:-1], "Shelf"]
    await talk.say("undo")
    assert sorted(await talk.names()) == ALL and not team.model.asks


@pytest.mark.on("terminal")
async def test_other_code_extends_a_draft_and_is_drawn_beside_other_code(team):
    talk = await team.library(approvals=3)
    await talk.say("", files={"shelf.py": b"class Shelf: ..."})
    assert "File: shelf.py" in team.model.asked("refiner")[0].part("requirements")
    talk = await team.command("class", files={"shop.zip": zipped(SHOP)})
    await talk.say("", files={"a.sql": b"create table ship (id int);"})
    assert (await talk.diagram())["type"] == "er"


@pytest.mark.on("groups")
async def test_no_repository_is_fetched_unless_its_host_is_listed(team):
    talk = await team.command("https://github.com/open/shop")
    assert "adding github.com to UMLBOT_REPOSITORY_HOSTS" in talk.answer and not team.model.asks


@pytest.mark.parametrize(("software", "middle"), [("github", ""), ("gitlab", "/-")])
async def test_a_repository_with_its_branch_and_folder(team, host, software, middle):
    await team.restart(repository_hosts=f"{software}={host.url}")
    talk = await team.command(f"class {host.url}/open/shop{middle}/tree/fix/tax/src")
    assert sorted(await talk.names()) == ALL
    link = f"{host.url}/open/shop{middle}/blob/{COMMIT}/src/shop/stock/items.py#L1"
    assert link in await talk.say("why Item")
    host.branches["open/shop", "main"] = FILES | {"src/shop/tax.py": "class Tax: ..."}
    assert "+ Tax" in await talk.say(f"{host.url}/open/shop") and not team.model.asks


@pytest.mark.on("groups")
async def test_a_token_is_used_only_for_the_chats_that_are_named(team, host, caplog):
    tokens = f"{host.url.removeprefix('http://')}={TOKEN},other.example=another-token"
    await team.restart(repository_hosts=f"github={host.url}", repository_tokens=tokens)
    talk = await team.command(f"class {host.url}/secret/shop")
    assert "UMLBOT_REPOSITORY_CHATS" in talk.answer and not host.tokens_seen()
    await team.restart(repository_chats=team.messenger.chat_id())
    talk = await team.command(f"class {host.url}/secret/shop")
    assert sorted(await talk.names()) == ALL and TOKEN not in caplog.text


@pytest.mark.on("terminal")
async def test_a_redirect_to_another_host_and_too_large_an_archive_are_refused(team, host):
    await team.restart(repository_hosts=f"github={host.url}", max_unpacked_mb=0.0001)
    assert "larger than the limit" in (await team.command(f"{host.url}/open/shop")).answer
    async with FakeRepositories() as other:
        host.downloads_at = other.url
        assert "leads to another host" in (await team.command(f"{host.url}/open/shop")).answer
        assert not other.calls


@pytest.mark.on("terminal")
async def test_words_add_to_the_diagram_that_is_there(team):
    talk = await team.command("class Card", files={"shop.zip": zipped(SHOP)})
    await talk.say("rename Card to Wallet")
    team.decides({"do": "draw", "type": "class", "about": "add the orders"})
    team.model.next("Selection", {"type": "class", "include": ["Order", "Item"], "adds": True})
    assert "+ Order" in await talk.say("can we see the orders too?")
    assert await talk.names() == ["Wallet", "Order", "Item"]
    assert "(shop/orders.py:3)" in await talk.say("why Order.items")


@pytest.mark.on("terminal")
async def test_another_type_is_drafted_from_the_files_that_the_model_picks(team):
    team.model.next("Selection", {"type": "state", "include": ["Item"]})
    team.decides({"do": "draw"})
    await team.command("how an item's life goes", files={"shop.zip": zipped(SHOP)})
    read = team.model.asked("analyst")[0].part("requirements")
    assert "class Item" in read and "class Order" not in read


@pytest.mark.on("terminal")
async def test_files_that_come_one_by_one_make_one_proposal(team):
    talk = await team.command("class", files={"shop.zip": zipped(SHOP)})
    await talk.say("", files={"tax.py": b"class Tax: ..."})
    await talk.say("", files={"fee.py": b"class Fee: ..."})
    await talk.press("Apply")
    assert {"Tax", "Fee", *ALL} == {*await talk.names()}


async def test_the_python_function_gets_no_private_repository(host, model, monkeypatch):
    monkeypatch.setenv("UMLBOT_REPOSITORY_HOSTS", f"github={host.url}")
    monkeypatch.setenv("UMLBOT_REPOSITORY_TOKENS", f"{host.url.removeprefix('http://')}={TOKEN}")
    with pytest.raises(UserError, match="was not found"):
        await draw_text(load_settings(), f"{host.url}/secret/shop", None, ["json"])
    assert not host.tokens_seen()

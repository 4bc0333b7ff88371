"""Somebody's own UMLet file comes back with only what they asked for."""

import pytest

from diagram.core.base import View
from tests.answers import add_attribute, add_class, add_relation, together
from tests.fakes.kroki import FakeKroki
from tests.render.formats.uxf.files import SHOP, elements, lost_and_gained, read, written


async def exported(talk):
    await talk.say("export uxf")
    (content,) = talk.files.values()
    return content.decode()


async def test_feedback_on_an_imported_file_keeps_all_the_rest(team):
    sent = SHOP.replace(">Rush<", ">Rush\n_umletcode=\nlaunch()<")
    talk = await team.command("class", files={"shop.uxf": sent.encode()})
    assert "removed the code" in talk.answer and "UMLDeployment “Server”" in talk.answer
    assert elements(await exported(talk)) == elements(SHOP)
    assert not team.model.asks

    team.model.next("refiner", together(add_class("Invoice"), add_relation("Rush", "Invoice")))
    await talk.say("a rush order has an invoice")
    second = await exported(talk)
    lost, gained = lost_and_gained(SHOP, second)
    assert (lost, [kind for kind, _, _ in gained]) == ([], ["UMLClass", "Relation"])

    team.model.next("refiner", add_attribute("Größe", "unit"))
    await talk.say("a size has a unit")
    [old], [new] = lost_and_gained(second, await exported(talk))
    assert new[1][:2] == old[1][:2]
    assert new[2] == ("Größe", "--", "amount", "unit", "fg=red", "fontsize=16")
    assert "UMLDeployment" not in "".join(ask.part("diagram") for ask in team.model.asks)


@pytest.mark.on("terminal")
async def test_a_file_with_nothing_that_we_model_is_drawn(team):
    nodes = SHOP.replace("UMLClass", "UMLDeployment").replace("UMLPackage", "UMLFrame")
    nodes = nodes.replace("UMLNote", "Text")
    talk = await team.command("class", files={"nodes.uxf": nodes.encode()})
    assert any(name.endswith(".png") for name in talk.files)
    assert elements(await exported(talk)) == elements(nodes)


@pytest.mark.on("terminal")
async def test_render_shows_what_the_file_shows(team):
    diagram = read(SHOP)
    diagram.style.view = View(methods=False)
    sent = written(diagram)
    talk = await team.command("render", files={"shop.uxf": sent.encode()})
    assert elements(await exported(talk)) == elements(sent)


@pytest.mark.on("terminal")
@pytest.mark.parametrize(
    ("engine", "x", "cause"), [("--engine kroki", "40", "program code"), ("", "far", "position")]
)
async def test_code_is_sent_to_no_server(team, engine, x, cause):
    sent = SHOP.replace(">Rush<", ">Rush\n_umletcode=\nlaunch()<").replace("<x>40<", f"<x>{x}<")
    async with FakeKroki() as kroki:
        await team.restart(kroki_url=kroki.url)
        talk = await team.command(f"render {engine}", files={"shop.uxf": sent.encode()})
        assert cause in talk.answer
        assert "launch" not in repr(kroki.calls)

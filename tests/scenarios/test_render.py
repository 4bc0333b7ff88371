"""Diagram source in the chat."""

import io
import zipfile

import pytest

from tests.fakes.kroki import FakeKroki
from tests.fakes.model import Failure
from tests.pipeline.foreign.helpers import image, words_in

FLOW = "flowchart LR\n  a[Order] --> b[Ship & bill]"
DOT = "digraph {\n  Order -> Ship\n}"
CLASSES = "@startuml\nclass Order\nclass Line\nOrder *-- Line\n@enduml"
BROKEN = 'pie title Pets\n  "Dogs" : 3\n  "Cats" : many'
one_channel = pytest.mark.on("telegram-group")


def block(text, label=""):
    return f"```{label}\n{text}\n```"


def edit(action, line, text=""):
    return {"edits": [{"action": action, "line": line, "text": text}]}


async def source_of(talk):
    await talk.say("export source")
    (content,) = talk.files.values()
    return content.decode().strip()


@pytest.mark.on("everywhere")
async def test_source_is_drawn_edited_and_taken_back(team):
    talk = await team.command(f"render {block(FLOW)}")
    assert image(talk.files["diagram.png"]).width > 400
    assert "Drawn by merman" in talk.answer and not team.model.asks

    team.model.next("SourceChange", edit("insert_after", 2, "  b --> c[Archive]"))
    assert "+ 3: b --> c[Archive]" in await talk.say("add Archive at the end")
    await talk.say("export svg")
    assert all(w in words_in(talk.files["diagram.svg"]) for w in ("Ship & bill", "Archive"))
    assert "+ 3: b --> c[Archive]" in await talk.say("diff")
    assert "− 3: b --> c[Archive]" in await talk.say("undo")
    assert await source_of(talk) == FLOW and await talk.versions() == 3


@one_channel
async def test_replies_that_need_no_model(team):
    talk = await team.command(f"render jpeg scale=1 {block(FLOW)}")
    small = image(talk.files["diagram.jpeg"])
    assert "theme: dark" in await talk.say("theme dark")
    await talk.say("scale 2")
    large = image(talk.files["diagram.jpeg"])
    assert large.width == 2 * small.width and large.convert("L").getpixel((0, 0)) < 60
    assert "a[Basket]" in await talk.say("rename Order to Basket")
    assert "+ 2: x --> y" in await talk.say(block("flowchart LR\n  x --> y"))
    assert image(talk.files["diagram.jpeg"]).convert("L").getpixel((0, 0)) < 60
    await talk.say("export zip")
    names = zipfile.ZipFile(io.BytesIO(talk.files["diagram.zip"])).namelist()
    assert {"diagram.png", "diagram.svg", "diagram.mmd"} <= set(names)
    assert not team.model.asks


@one_channel
async def test_uml_that_is_imported_in_full_is_our_own_diagram(team):
    talk = await team.command(f"render {block(CLASSES)}")
    assert set(talk.files) == {"diagram.png", "diagram.uxf"}
    assert await talk.names() == ["Order", "Line"]


@pytest.mark.on("groups")
async def test_one_failing_block_does_not_stop_the_others(team):
    talk = await team.command("render " + "\n".join(map(block, (DOT, BROKEN, CLASSES, FLOW))))
    assert set(talk.files) == {"diagram-v1.png", "diagram-v2.png", "diagram.png"}
    assert "Diagram 2 of 4\nmerman cannot read line 3" in talk.answer
    await talk.say("revert v1")
    assert await source_of(talk) == DOT


@one_channel
async def test_twenty_at_a_time(team):
    talk = await team.command(
        "render svg " + "\n".join(block(f"graph TD; a{n}") for n in range(21))
    )
    assert len(talk.files) == 20 and "21 diagrams" in talk.answer


async def test_files(team):
    talk = await team.command(
        "render", files={"a.gv": DOT.encode(), "b.mmd": FLOW.encode("utf-16")}
    )
    assert len(talk.files) == 2 and await source_of(talk) == FLOW


@pytest.mark.on("slack-socket")
async def test_source_needs_no_command(team):
    pie = BROKEN.replace("many", "5")
    for text, files in [
        (block(DOT), {}),
        (pie, {}),
        ("", {"a.dot": DOT.encode()}),
        ("", {"a.mmd": pie.encode()}),
    ]:
        talk = await team.follow(await team.messenger.mention("ana", text, files=files))
        assert "Drawn by" in talk.answer
    assert not team.model.asks


@one_channel
async def test_the_source_can_follow_the_command(team):
    talk = await team.command("render graphviz svg")
    assert "Send me the source" in talk.answer
    await talk.say("digraph { Order }")
    assert words_in(talk.files["diagram.svg"]) == "Order"


@one_channel
async def test_rules_mend_before_the_model_is_asked(team):
    talk = await team.command("render " + block("flowchart TD\n  a[Pay (card)] —> b"))
    assert '+ 2: a["Pay (card)"] --> b' in talk.answer and talk.files and not team.model.asks


@one_channel
async def test_the_model_repairs_in_rounds_and_the_change_is_shown(team):
    team.model.next(
        "SourceRepair", edit("replace", 3, '  "Cats" : lots'), edit("replace", 3, '  "Cats" : 9')
    )
    talk = await team.command(f"render {block(BROKEN)}")
    assert "the model repaired it" in talk.answer and "pets.png" in talk.files
    assert '− 3: "Cats" : many\n• + 3: "Cats" : 9' in talk.answer
    assert "lots" in team.model.asks[1].part("source") and "Line 3" in team.model.asks[1].part(
        "error"
    )


@pytest.mark.on("groups")
async def test_after_three_rounds_come_the_error_and_a_template(team):
    team.model.next("SourceRepair", *(edit("replace", 3, f'"Cats" : x{n}') for n in range(9)))
    talk = await team.command(f"render {block(BROKEN)}")
    assert len(team.model.asks) == 3 and not talk.files
    assert 'line 3, “"Cats" : many”' in talk.answer
    assert "This is a template" in await talk.press("Start from a template")
    assert (await source_of(talk)).startswith("pie title Orders")


@one_channel
async def test_no_rounds_and_a_failing_model(team):
    team.model.next("SourceRepair", Failure(401, "no"))
    talk = await team.command(f"render {block(BROKEN)}")
    assert "cannot read line 3" in talk.answer and "could not repair" in talk.answer
    await team.restart(repair_rounds=0)
    assert "cannot read line 3" in (await team.command(f"render {block(BROKEN)}")).answer
    assert len(team.model.asks) == 1


@one_channel
async def test_a_change_that_breaks_the_source_is_not_kept(team):
    talk = await team.command(f"render {block(DOT)}")
    team.model.next("SourceChange", edit("replace", 2, "Order -> -> Ship"))
    assert "stays as it was" in await talk.say("add an arrow")
    assert await source_of(talk) == DOT and await talk.versions() == 1


async def test_unknown_names_get_buttons(team):
    talk = await team.command(f"render mermad theme=forrest {block(FLOW)}")
    assert "no type “mermad”" in talk.answer
    assert "no theme “forrest”" in await talk.press("mermaid")
    assert "Drawn by merman" in await talk.press("forest")
    await talk.say("theme drak")
    assert "theme: dark" in await talk.press("dark")


async def test_types(team):
    answer = (await team.command("types")).answer
    assert (
        "✓ mermaid (drawn by merman" in answer and "tikz" in answer and "UMLBOT_KROKI_URL" in answer
    )
    talk = await team.command("types graphwiz")
    assert "Order -> Payment" in await talk.press("graphviz")


@one_channel
async def test_kroki_fails_and_is_retried(team, monkeypatch):
    monkeypatch.setattr("pipeline.foreign.breaker.PAUSE_SECONDS", 0)
    async with FakeKroki() as kroki:
        await team.restart(kroki_url=kroki.url)
        kroki.troubles = [503]
        talk = await team.command("render " + block("box", "pikchr"))
        assert "kroki: HTTP 503" in talk.answer and not team.model.asks
        assert "Drawn by kroki" in await talk.say("retry")


@one_channel
async def test_forget_deletes_the_cached_picture(team):
    await team.command(f"render {block(DOT)}")
    talk = await team.command(f"render {block(DOT)}")
    assert "from the cache" in talk.answer
    await talk.forget()
    assert "from the cache" not in (await team.command(f"render {block(DOT)}")).answer


@one_channel
async def test_feedback_that_opens_like_a_command_is_feedback(team):
    talk = await team.command(f"render {block(FLOW)}")
    for number, words in enumerate(("render bigger", "Render a -> b dashed", "types missing")):
        team.model.next("SourceChange", edit("insert_after", 2, f"  b --> c{number}"))
        team.model.next("ReplyMeaning", {"meaning": "edit"})
        assert f"b --> c{number}" in await talk.say(words)
    assert "Order -> Payment" in await talk.say("types graphviz")


@one_channel
async def test_words_after_render_are_a_description(team):
    await team.command("render class diagram for a library that lends books to members")
    assert team.model.asks and "Source" not in repr([ask.agent for ask in team.model.asks])


@one_channel
async def test_a_reply_that_is_not_the_source_asked_for_keeps_its_meaning(team):
    talk = await team.command(f"render {block(FLOW)}")
    await talk.say("render d2")
    assert "a[Basket]" in await talk.say("rename Order to Basket")


@one_channel
async def test_a_file_under_source_keeps_its_own_language(team):
    talk = await team.command(f"render {block(DOT)}")
    assert "Drawn by merman" in await talk.say("this one", files={"a.mmd": FLOW.encode()})
    assert not team.model.asks


@one_channel
async def test_a_pasted_flowchart_is_not_held_to_the_rules_of_uml(team):
    talk = await team.command(FLOW)
    assert "Drawn by merman" in talk.answer and not team.model.asks


@one_channel
async def test_our_own_diagram_has_source_too(team):
    talk = await team.command(f"render {block(CLASSES)}")
    assert "class Order" in await source_of(talk)


@one_channel
async def test_words_beside_a_file_of_source_change_it(team):
    talk = await team.command("rename Order to Basket", files={"a.mmd": FLOW.encode()})
    assert "a[Basket]" in await source_of(talk)

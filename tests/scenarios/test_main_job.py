"""From `/uml` to a saved diagram."""

import io
import xml.etree.ElementTree as ET

import pytest
from PIL import Image

from tests import answers
from tests.answers import SCRIPTS
from tests.scenarios.team import LIBRARY


@pytest.mark.on("everywhere", redis=True)
async def test_the_whole_conversation(team):
    talk = await team.library()
    assert "Step 1 of 3, elements" in talk.answer
    # Only a terminal shows no picture.
    is_spelt_out = team.messenger.platform == "terminal"
    assert ("Loan (dueDate" in talk.answer) == is_spelt_out
    assert list(talk.files) == ["library-draft-v1.png"]
    assert list(talk.review.buttons) == ["OK", "Change", "Finish", "Cancel"]

    assert "+ Copy" in await talk.say(LIBRARY.feedback)
    assert "Step 1 of 3, elements · Library · v2" in talk.answer

    assert ("Student is a Member" in await talk.say("ok")) == is_spelt_out
    assert "Step 2 of 3, relations · Library · v3" in talk.answer

    assert "Step 3 of 3" in await talk.press("OK")
    assert Image.open(io.BytesIO(talk.files["library.png"])).width > 300
    texts = [e.text for e in ET.fromstring(talk.files["library.uxf"]).iter("panel_attributes")]
    assert all(any(name in text for text in texts) for name in ("Copy", "Student", "dueDate"))

    assert "Saved as v3, approved by ana" in await talk.say("👍")
    assert not talk.files

    assert "Book → Title" in await talk.say("rename Book to Title")
    assert "Saved as v4" in talk.answer
    assert list(talk.files) == ["library.uxf", "library.png"]
    assert team.model.transcript() == "analyst, conductor, architect"


@pytest.mark.parametrize("type_", ["usecase", "sequence", "activity", "state"])
async def test_every_type_goes_through_the_pipeline(team, type_):
    script = SCRIPTS[type_]
    talk = await team.command(f"{type_} {script.requirements}")
    assert "Step 1 of 3" in talk.answer
    assert "Step 2 of 3" in await talk.say("ok")
    assert f"+ {script.added}" in await talk.say(script.feedback)
    assert "Step 3 of 3" in await talk.say("ok")
    uxf, png = talk.files.values()
    assert png.startswith(b"\x89PNG")
    assert script.added.split()[0] in uxf.decode()
    assert "Saved as v" in await talk.say("ok")
    assert (await talk.diagram())["type"] == type_


async def test_feedback_leaves_the_rest_identical_and_reaches_an_earlier_step(team):
    talk = await team.library(approvals=2)
    before = await talk.diagram()
    team.model.next("refiner", answers.add_attribute("Member", "email"))
    assert "Step 3 of 3" in await talk.say("ok but add an email to Member")
    after = await talk.diagram()
    member = next(entry for entry in after["classes"] if entry["name"] == "Member")
    assert [attribute["name"] for attribute in member["attributes"]] == ["email"]
    member["attributes"] = []
    assert member["evidence"].pop()["quote"] == "ok but add an email to Member"
    assert after.pop("layout").keys() == {"previous"}
    assert after == before


async def test_the_architect_hears_of_earlier_feedback(team):
    talk = await team.library()
    await talk.say(LIBRARY.feedback)
    await talk.say("ok")
    assert LIBRARY.feedback in team.model.asked("architect")[0].part("requirements")


async def test_feedback_that_changes_nothing_makes_no_version(team):
    talk = await team.library()
    assert "changed nothing" in await talk.say("make it nicer")
    assert await talk.versions() == 1


async def test_finish_skips_the_remaining_reviews(team):
    talk = await team.library()
    assert "Saved as v2, approved by ana" in await talk.say("finish")
    assert "Step" not in talk.answer
    assert list(talk.files) == ["library.uxf", "library.png"]


async def test_change_asks_for_feedback(team):
    talk = await team.library()
    assert "what should change?" in await talk.press("Change")
    assert "+ Copy" in await talk.say(LIBRARY.feedback)


async def test_an_empty_request_gets_a_question(team):
    talk = await team.command("sequence")
    assert "What should the diagram show?" in talk.answer
    assert not team.model.asks
    assert "no draft yet" in await talk.say("ok")
    assert "Step 1 of 3" in await talk.say(SCRIPTS["sequence"].requirements)
    assert team.model.asks[0].type == "sequence"


async def test_a_text_with_nothing_to_model_gets_a_question_and_is_kept(team):
    team.model.next("analyst", {"title": "", "classes": []})
    talk = await team.command("class something about our town")
    assert "nothing to draw" in talk.answer
    assert not talk.files
    assert "Step 1 of 3" in await talk.say(LIBRARY.requirements)
    assert "our town" in team.model.asks[-1].part("requirements")


async def test_the_type_is_chosen_explained_and_switched_by_one_button(team):
    talk = await team.command(f"Draw the life cycle as a state machine. {LIBRARY.requirements}")
    assert "I chose a state diagram." in talk.answer
    assert not team.model.asked("intent")
    assert "Library · v2" in await talk.press("As classes")
    assert (await talk.diagram())["type"] == "class"


async def test_pasted_source_is_drawn_with_no_model_and_can_be_edited(team):
    source = '@startuml\nskinparam shadowing false\nclass Hive\nHive "1" *-- "*" Bee\n@enduml'
    talk = await team.command(f"```\n{source}\n```")
    assert "Step 3 of 3" in talk.answer
    assert "skinparam" in talk.answer
    assert not team.model.asks
    team.model.next("refiner", answers.add_class("Queen"))
    await talk.say("add a Queen")
    assert sorted(await talk.names()) == ["Bee", "Hive", "Queen"]


async def test_source_that_cannot_be_read_is_refused_with_its_line_and_can_be_replaced(team):
    talk = await team.command("@startuml\nclass Hive\nHive ?? Bee ((\n@enduml")
    assert "3" in talk.answer
    assert "Hive ?? Bee" in talk.answer
    assert "Step 3 of 3" in await talk.say("@startuml\nclass Hive\nHive -- Bee\n@enduml")


async def test_a_view_needs_no_model_and_loses_nothing(team):
    talk = await team.library(approvals=2)
    assert b"+renew(days: int): Date" in talk.files["library.uxf"]
    calls = len(team.model.asks)
    await talk.press("Business")
    assert b"renew()" in talk.files["library.uxf"]
    await talk.say("view technical")
    assert b"+renew(days: int): Date" in talk.files["library.uxf"]
    assert "already shows" in await talk.say("view all")
    assert len(team.model.asks) == calls


async def test_feedback_changes_the_look(team):
    talk = await team.library(approvals=3)
    team.model.next("refiner", answers.colour("Loan", "red"))
    assert "Saved as v3" in await talk.say("make Loan red")
    assert {"element": "Loan", "colour": "red"} in (await talk.diagram())["style"]["fills"]


@pytest.mark.on("messengers", redis=True)
async def test_one_status_message_shows_the_work_and_then_goes(team):
    team.messenger.allows_signs = False
    stall = team.model.stall("architect")
    team.model.next("intent", {"type": "class"})
    await team.command("settings review final")
    thread = await team.messenger.command("ana", f"class {LIBRARY.requirements}")
    status = await thread.wait_for("Working out how they connect")
    stall.release()
    talk = await team.follow(thread)
    assert [post for post in thread.posts if "Cancel" in post.buttons_ever] == [status, talk.review]
    assert status.deleted
    assert "Step 3 of 3" in talk.answer


@pytest.mark.on("everywhere", redis=True)
async def test_cancel_stops_the_running_step_at_once_and_retry_goes_on(team):
    talk, _ = await team.working("architect")
    assert "Stopped by ana" in await talk.say("cancel")
    assert await talk.versions() == 1
    assert "Step 2 of 3" in await talk.say("retry")


@pytest.mark.on("messengers")
async def test_the_button_on_the_status_message_is_not_queued_behind_the_work(team):
    talk, _ = await team.working()
    status = await talk.thread.wait_for("Finding the elements")
    assert "Stopped by ana" in await talk.press("Cancel", status)
    assert "Step 1 of 3" in await talk.press("Retry")
    assert "already ended" in await talk.press("Cancel", status)
    assert "OK" in talk.review.buttons


async def test_cancel_closes_an_open_review_and_deletes_nothing(team):
    talk = await team.library()
    assert "v1 is kept" in await talk.say("cancel")
    assert "was cancelled" in await talk.say("ok")
    assert "Step 1 of 3" in await talk.say("retry")
    assert "Step 2 of 3" in await talk.say("ok")


@pytest.mark.on("groups", redis=True)
async def test_a_slow_model_call_blocks_no_other_thread(team):
    slow, stall = await team.working()
    other = await team.messenger.command("ben", f"state {SCRIPTS['state'].requirements}")
    await other.wait_for("Step 1 of 3")
    assert "Step" not in slow.answer
    stall.release()
    await slow.thread.wait_for("Step 1 of 3")


@pytest.mark.on("messengers")
async def test_a_models_words_stay_text(team):
    hostile = "<!channel> *x* _y_ <b>z & @everyone"
    team.model.next("analyst", {"title": f"../{hostile}", "classes": [{"name": hostile}]})
    talk = await team.command("class <b>a & b</b>")
    assert hostile in talk.review.text
    assert list(talk.files) == ["channel-x-y-b-z-everyone-draft-v1.png"]
    for call in team.messenger.calls_of("send"):
        assert "<!channel>" not in call["text"] or team.messenger.platform == "telegram"
        assert "parse_mode" not in call or "<b>z" not in call["text"]

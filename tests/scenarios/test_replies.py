"""A thread with several people in it."""

import pytest

from tests import answers
from tests.fakes.messenger import BOT
from tests.fakes.model import TUTOR_ANSWER
from tests.scenarios.team import LIBRARY

pytestmark = pytest.mark.on("groups")


@pytest.mark.on("platforms")
async def test_a_question_is_answered_and_changes_nothing(team):
    talk = await team.library(approvals=1)
    assert TUTOR_ANSWER in await talk.say("why is this an aggregation?")
    assert team.model.transcript() == "analyst, architect, conductor"
    assert "Student" in team.model.asks[-1].part("diagram")
    team.model.next("listener", {"meaning": "question"})
    assert TUTOR_ANSWER in await talk.say("so the diamond says who owns it, right")
    assert "Step 3 of 3, the diagram · Library · v2" in await talk.say("ok")


async def test_chatter_other_peoples_talk_and_other_bots_get_no_answer(team):
    team.messenger.hear_everything()
    team.model.on("listener", "train", {"meaning": "chatter"})
    talk = await team.library()
    posts = len(talk.thread.posts)
    await talk.say("thanks!", "ben")
    await talk.say(f"{team.messenger.at('cem')} cancel the meeting and add me next time", "ben")
    await talk.after(team.messenger.other_bot_says(talk.thread, "remove Loan"))
    await team.follow(await team.messenger.talk("cem", "remove the old printer"))
    assert [ask.agent for ask in team.model.asks] == ["analyst"]
    await talk.say("my train is late", "cem")
    assert len(team.messenger.posts) == len(talk.thread.posts) == posts


async def test_talk_between_people_does_not_stop_the_running_step(team):
    talk, stall = await team.working()
    await talk.thread.wait_for("Finding")
    await talk.thread.say("ben", f"{team.messenger.at('cem')} cancel")
    stall.release()
    await team.quiet()
    assert "Step 1 of 3" in talk.answer
    assert "ancelled" not in talk.answer


async def test_a_wrong_guess_costs_one_undo(team):
    talk = await team.library()
    before = await talk.diagram()
    team.model.next("refiner", answers.add_class("Pizza"))
    await talk.say("we need pizza", "ben")
    await talk.press("Undo")
    assert await talk.diagram() == before


async def test_a_busy_thread_with_a_restart_overnight(team):
    team.messenger.hear_everything()
    team.model.on("listener", "coffee", {"meaning": "chatter"})
    team.model.on("refiner", "Shelf", answers.add_class("Shelf"))
    talk, stall = await team.working("refiner")
    first = talk.review
    await talk.thread.say("ben", "add a Shelf", to=first)
    await talk.thread.say("cem", "coffee, anyone?", to=first)
    await talk.thread.press("cem", first, "OK")
    stall.release()
    await team.quiet()
    said = talk.answer
    assert said.index("Changed for ana:\n• + Copy") < said.index("Changed for ben:\n• + Shelf")
    assert "earlier step" in said
    assert not team.model.asked("architect")

    await team.restart()
    assert "Step 2 of 3" in await talk.press("OK", user="cem")
    assert "Saved as v4, approved by ben" in await talk.say("finish", "ben")
    history = await talk.say("history")
    assert "v2 feedback · ana" in history
    assert "v3 feedback · ben" in history
    assert "“add a Shelf” · approved by cem" in history
    assert {"Copy", "Shelf"} <= set(await talk.names())


@pytest.mark.on("platforms")
async def test_with_no_session_there_is_help_and_answers(team):
    assert TUTOR_ANSWER in (await team.command("what is a composition?")).answer
    assert "/uml class A library" in (await team.command("help")).answer
    assert "Did you mean settings?" in (await team.command("setings")).answer
    assert "no diagram here" in (await team.command("undo")).answer
    assert [ask.agent for ask in team.model.asks] == ["conductor"]


@pytest.mark.on("platforms")
async def test_a_mistyped_command_gets_the_nearest_match(team):
    talk = await team.command(f"clas {LIBRARY.requirements}")
    assert "I read “clas” as class" in talk.answer
    assert "Step 1 of 3" in talk.answer
    assert "Did you mean history?" in await talk.say("histroy")


async def test_a_mention_or_a_direct_message_starts_one_diagram(team):
    team.messenger.hear_everything()
    for start in (team.messenger.mention, team.messenger.direct):
        talk = await team.follow(await start("ana", f"class {LIBRARY.requirements}"))
        assert talk.answer.count("Step 1 of 3") == 1
        assert "Step 2 of 3" in await talk.say(f"{team.messenger.at(BOT)} ok")


async def test_the_text_beside_a_file_counts(team):
    talk = await team.library()
    attaching = team.messenger.attach(talk.thread, "ben", "notes.pdf", LIBRARY.feedback)
    assert "+ Copy" in await talk.after(attaching)
    assert "Read notes.pdf: 2 words." in talk.answer


@pytest.mark.on("private")
async def test_without_threads_text_goes_to_the_latest_diagram(team):
    first = await team.library()
    assert "+ Copy" in await first.say(LIBRARY.feedback)
    second = await team.command("state A kettle is idle or heating.")
    assert "Kettle · v1" in second.review.text
    assert "Kettle · v2" in await second.say("ok")
    assert "What should the diagram show?" in await second.say("new")
    assert "Library · v1" in await second.say(LIBRARY.requirements)
    assert "3. Library" in await second.say("list")
    await second.press("Show 3")
    await second.say("ok")
    assert "Step 2 of 3, relations · Library · v3" in team.messenger.transcript()


@pytest.mark.on("private")
async def test_typed_words_never_reach_an_earlier_diagram(team):
    first = await team.library()
    await first.say(LIBRARY.feedback)
    second = await team.command("state A kettle is idle or heating.")
    assert "nothing to undo" in await second.say("undo")
    for words in ("ok", "ok", "finish"):
        assert "Kettle" in await second.say(words)

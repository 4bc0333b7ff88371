"""A thread with several diagrams and excerpts, its reviews, and coming back to it."""

import pytest

from bot.session.model import read_session
from tests.answers import SCRIPTS, add_class, command
from tests.fakes.files import Attached
from tests.fakes.model import API_KEY, Failure
from tests.scenarios.team import LIBRARY

pytestmark = pytest.mark.on("groups")


def draw(type_, about=""):
    return {"do": "draw", "type": type_, "about": about}


async def project(team):
    talk = await team.library()
    team.decides(draw("usecase"), draw("activity", "the approval"))
    await talk.say("Now use cases and the approval process")
    return talk, [post for post in talk.thread.posts if "OK" in post.buttons]


async def test_new_diagrams_come_from_the_same_sources_with_the_others_in_sight(team):
    talk, reviews = await project(team)
    assert len(reviews) == 3
    _, use_cases, activity = team.model.asked("analyst")
    assert LIBRARY.requirements in activity.part("requirements")
    assert activity.part("requirements").count("Now use cases") == 1
    others = activity.part("other_diagrams_to_stay_consistent_with")
    assert "dueDate" in others and "type: usecase" in others
    assert "dueDate" in use_cases.part("other_diagrams_to_stay_consistent_with")
    assert "Step 2 of 3, relations · Library · v4" in await talk.press("OK", reviews[0])
    assert [bool(review.buttons) for review in reviews] == [False, True, True]


async def test_feedback_goes_to_the_diagram_that_is_meant(team):
    talk, reviews = await project(team)
    team.decides({"do": "change", "diagram": 1, "wish": "Add Fine.", "edits": []})
    team.model.next("refiner", add_class("Fine"))
    assert "Library · v4" in await talk.say("the class diagram lacks fines")
    assert "1. class “Library”, v1" in team.model.asked("conductor")[-1].part("diagrams")
    assert "− Fine" in await talk.say("undo")
    if team.messenger.platform == "telegram":
        await talk.say("export json", to=reviews[1])
        assert b'"usecase"' in next(iter(talk.files.values()))


async def test_a_bare_ok_stays_with_the_diagram_that_was_posted_last(team):
    talk, reviews = await project(team)
    team.decides(command("export", "svg", diagram=1))
    await talk.say("the class diagram as a vector file")
    assert list(talk.files) == ["library.svg"]
    await talk.say("ok")
    assert [bool(review.buttons) for review in reviews] == [True, True, False]


async def test_undo_and_the_asked_for_ok_stay_in_their_diagram(team):
    talk, _ = await project(team)
    team.decides(command("ok", diagram=1), command("export", "svg", diagram=1))
    assert "Library\nTo approve this step" in await talk.say("classes are fine, send the svg")
    assert "relations · Library · v4" in await talk.say("ok")
    await talk.say("diagrams 2")
    assert "Library · v4" in await talk.say("undo") and await talk.versions() == 4


async def test_an_import_that_shares_no_name_is_another_diagram(team):
    talk = await team.library(approvals=3)
    await talk.say("@startuml\nclass Ship\n@enduml")
    assert "1. Library · Class diagram · v2, saved" in await talk.say("diagrams")
    await talk.say("@startuml\nclass Book\nclass Loan\nclass Ship\n@enduml")
    assert "1. Class diagram · Class diagram · v4" in await talk.say("diagrams")


async def test_diagrams_are_listed_and_switching_redrafts_nothing(team):
    talk, _ = await project(team)
    calls = len(team.model.asks)
    assert "3. " in await talk.say("diagrams")
    assert "Library · v1" in await talk.press("Show 1")
    assert "· v2" in await talk.say("diagrams 2")
    assert "Library · v1" in await talk.say("class diagram")
    listed = await team.command("list")
    assert [*listed.new[-1].buttons] == ["Show 1", "Show 2", "Show 3"]
    link = "https://t.me/c/2000000001/1" if team.messenger.platform == "telegram" else "/archives/"
    assert listed.answer.count(link) == 3
    assert len(team.model.asks) == calls


async def test_a_threads_look_carries_over(team):
    talk = await team.library()
    team.model.next("refiner", {"edits": [{"op": "black_and_white", "on": True}]})
    await talk.say("we print it without colour")
    await talk.say("state diagram")
    assert (await talk.diagram())["style"]["monochrome"] is True


async def test_excerpts_delete_nothing(team):
    talk = await team.library(approvals=3)
    parts = {"People": ["Member", "Student"], "Stock": ["Book", "Library"]}
    team.decides(*({"do": "excerpt", "title": t, "names": names} for t, names in parts.items()))
    await talk.say("split this in two")
    people = talk.files["people-excerpt.uxf"]
    assert b"Student" in people and b"Book" not in people and people.count(b">Relation<") == 1
    assert "stock-excerpt.png" in talk.files
    calls = len(team.model.asks)
    await talk.say("focus on loans")
    around = talk.files["loan-excerpt.uxf"]
    assert b"Member" in around and b"Student" not in around
    assert (await talk.versions(), len(team.model.asks)) == (2, calls)
    await talk.say("rename Student to Pupil")
    assert "2. People · an excerpt of 1" in await talk.say("diagrams")
    await talk.press("Show 2")
    assert b"Pupil" in talk.files["people-excerpt.uxf"]


async def test_step_2_gets_what_step_1_settled(team):
    question = {"question": "Can a book be lent twice?", "default": "No"}
    team.model.next(
        "analyst", LIBRARY.analyst | {"assumptions": ["One site."], "questions": [question]}
    )
    await team.library(approvals=1)
    settled = team.model.asks[-1].part("accepted_by_the_team_unless_its_feedback_differs")
    assert settled == "Assumed: One site.\nCan a book be lent twice? Default: No"


async def test_a_sequence_diagrams_first_review_has_its_messages(team):
    talk = await team.command(f"sequence {SCRIPTS['sequence'].requirements}")
    assert "Step 1 of 3" in talk.review.text and talk.review.file_name
    assert (await talk.diagram())["steps"]
    assert "Step 2 of 3" in await talk.say("ok")
    assert team.model.transcript() == "analyst, architect"


async def test_from_request_to_saved_with_two_rounds_of_feedback_takes_few_posts(team):
    stall = team.model.stall("analyst")
    thread = await team.messenger.command("ana", f"class {LIBRARY.requirements}")
    await team.messenger.until(lambda: team.messenger.signs, "the sign of work")
    stall.release()
    talk = await team.follow(thread)
    team.model.on("refiner", "fine", add_class("Fine"))
    for text in (LIBRARY.feedback, "ok", "ok", "late ones cost a fine", "ok"):
        await talk.say(text)
    assert "Saved as v4" in talk.answer and len(thread.posts) <= 10
    reviews = [post for post in thread.posts if post.text.startswith("Step")]
    assert len(reviews) == 5
    assert all(post.file_name.endswith(".png") and len(post.buttons_ever) <= 5 for post in reviews)
    assert sum("openai:scripted" in post.text for post in thread.posts) == 1


async def test_a_long_review_is_still_one_message_and_loses_nothing(team):
    assumed = [f"Guess {number} is {'very ' * 30}bold." for number in range(12)]
    team.model.next("analyst", LIBRARY.analyst | {"assumptions": assumed})
    talk = await team.library()
    assert talk.review.file_name and "Guess 0" in talk.review.text
    assert "Guess 11" not in talk.answer
    details = await talk.press("Details")
    assert all(guess in details for guess in assumed)


@pytest.mark.on("slack-socket")
async def test_a_refused_picture_does_not_cost_the_review(team):
    team.messenger.blocked_files.add(".png")
    talk = await team.library()
    assert "an admin has blocked" in talk.answer
    assert "Step 2 of 3" in await talk.press("OK")


async def test_search_shows_other_chats_only_to_those_who_took_part_and_to_them_alone(team):
    messenger = team.messenger
    talk = await team.library(chat="private-lab")
    await talk.say("history", user="ben")
    await talk.press("Change", user="cem")
    await team.command(f"state {SCRIPTS['state'].requirements}")
    assert "1. Kettle" in (await team.command("search kettle", user="cem")).answer
    assert "No diagram has" in (await team.command("search student", user="cem")).answer
    found = await team.command("search student", user="ben")
    if messenger.platform == "slack":
        assert "1. Library" in found.answer and found.new[-1].only_for == "ben"
    else:
        assert "Library" not in found.answer and "direct message" in found.answer
        found = await team.follow(await messenger.direct("ben", "/search student"))
        assert "1. Library" in found.answer

    await found.press("Carry on 1", user="ben")
    question = messenger.posts[-1]
    assert "Carry on Library in a new thread" in question.text
    if messenger.platform == "slack":
        await found.press("Yes, in a new thread", question, user="cem")
        assert "not yours to see" in messenger.posts[-1].text
    await found.press("Yes, in a new thread", question, user="ben")
    review = messenger.posts[-1]
    assert "Step 3 of 3, the diagram · Library · v1" in review.text
    await found.press("Yes, in a new thread", question, user="ben")
    assert sum("Step 3 of 3" in post.text for post in messenger.posts) == 1
    store = team.bot.services.store
    workspace = messenger.team if messenger.platform == "slack" else ""
    carried, *_ = await store.in_chat(f"{messenger.platform}/{workspace}/{review.chat}", 1)
    version = read_session(carried.session).current
    stored = await store.blob(carried.id, version.diagram)
    assert b"Student" in stored and b"quote" not in stored and not version.requirements


@pytest.mark.on("private")
async def test_alone_with_the_bot_one_proposes_searches_and_carries_on(team):
    talk = await team.library(approvals=3)
    team.decides({"do": "propose", **add_class("Fine")})
    await talk.say("just suggest something for late returns")
    assert "+ Fine" in await talk.press("Apply")
    found = await team.command("search fine")
    assert "1. Library" in found.answer
    await found.press("Carry on 1")
    assert "Library · v1" in await found.press("Yes, in a new thread")
    assert await found.versions() == 1


async def test_a_voice_message_is_heard_shown_and_acted_on(team, monkeypatch):
    talk = await team.library()

    async def speak(words):
        return await talk.say("", files={"clip.m4a": Attached(words.encode(), is_voice=True)})

    assert "I heard: “Rename Book to Title.”" in await speak("Rename Book to Title.")
    assert "Book → Title" in talk.answer
    assert "hunter2hunter2" not in await speak("Add this: password=hunter2hunter2")
    assert bool(await speak("Thanks")) == (team.messenger.platform == "telegram")
    await talk.say("forget")
    assert "cannot be undone" in await speak("Forget yes.")
    team.model.next("speech", Failure(404))
    assert "did not transcribe that (404)" in await speak("undo") and API_KEY not in talk.answer
    monkeypatch.setenv("ANTHROPIC_API_KEY", API_KEY)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", team.model.url)
    await team.restart(model="anthropic:scripted")
    await talk.say("remove Student", files={"clip.m4a": Attached(is_voice=True)})
    assert "cannot listen to voice messages" in talk.answer and "− Student" in talk.answer

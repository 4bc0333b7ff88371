"""An approval belongs to one version, and to someone who means it."""

import pytest

from tests.fakes.model import Failure
from tests.scenarios.team import LIBRARY

pytestmark = pytest.mark.on("groups")


@pytest.mark.on("everywhere")
async def test_a_second_ok_before_the_next_review_approves_nothing(team):
    talk, stall = await team.working("architect")
    await talk.thread.say("ana", "yes")
    stall.release()
    await team.quiet()
    assert "approved nothing" in talk.answer
    assert "Step 2 of 3" in talk.review.text


@pytest.mark.on("messengers")
async def test_a_spent_button_goes_and_approves_nothing(team):
    talk = await team.library()
    first = talk.review
    await talk.press("OK")
    assert not first.buttons
    assert "Approved by ana" in first.text
    assert "earlier step" in await talk.press("OK", first)
    assert "Step 2 of 3" in talk.review.text


async def test_the_button_of_a_version_since_changed_approves_nothing(team):
    talk = await team.library()
    first = talk.review
    await talk.say(LIBRARY.feedback, "ben")
    assert "earlier step" in await talk.press("OK", first)
    assert "Approved" not in first.text


async def test_an_ok_sent_behind_feedback_that_then_failed_approves_nothing(team):
    talk = await team.library()
    stall = team.model.stall("listener")
    team.model.next("refiner", Failure(403))
    await talk.thread.say("ben", LIBRARY.feedback)
    await stall.reached.wait()
    await talk.thread.say("ana", "ok")
    stall.release()
    await team.quiet()
    assert "approved nothing" in talk.answer
    assert not team.model.asked("architect")


async def test_a_colleagues_ok_counts_as_the_first_message_after_the_review(team):
    talk = await team.library()
    first = talk.review
    assert "Step 2 of 3" in await talk.say("LGTM!", "ben")
    assert "Approved by ben" in first.text


async def test_later_only_the_requesters_ok_or_a_button_counts(team):
    team.model.on("listener", "lunch", {"meaning": "chatter"})
    talk = await team.library()
    await talk.say("lunch at twelve?", "cem")
    assert "Step 2" not in await talk.say("ok", "ben")
    assert "Step 2 of 3" in await talk.say("ok", "ana")
    await talk.say("lunch is here", "cem")
    assert "Step 3 of 3" in await talk.press("OK", user="ben")


async def test_a_thumbs_up_reaction_approves_the_review_it_is_on(team):
    team.messenger.hear_everything()
    talk = await team.library()
    first = talk.review
    assert not await talk.after(talk.thread.react("ben", first, "🎉"))
    assert not await talk.after(talk.thread.react("ben", talk.thread.root))
    assert "Step 2 of 3" in await talk.after(talk.thread.react("ben", first))
    assert not await talk.after(talk.thread.react("cem", first))


@pytest.mark.on("telegram")
async def test_an_ok_in_reply_to_an_older_review_approves_nothing(team):
    talk = await team.library()
    first = talk.review
    await talk.say(LIBRARY.feedback)
    assert "approved nothing" in await talk.say("ok", to=first)


async def test_approval_can_be_limited_to_the_requester(team):
    await team.command("settings approval requester")
    talk = await team.library()
    assert "only ana can approve" in await talk.press("OK", user="ben")
    assert "only ana can approve" in await talk.say("finish", "ben")
    assert "+ Copy" in await talk.say(LIBRARY.feedback, "ben")
    assert "Step 2 of 3" in await talk.say("ok")


async def test_a_small_models_guess_never_approves(team):
    await team.restart(roles__diagram__small="true")
    team.model.next("listener", {"meaning": "praise"})
    talk = await team.command("@startuml\nclass Loan\n@enduml")
    await talk.say(f"{team.messenger.at('ben')} have a look", user="cem")
    assert "reply ok" in await talk.say("that is exactly it", user="ben")
    assert "Saved as v1, approved by ben" in await talk.say("ok", user="ben")


@pytest.mark.on("messengers")
async def test_everything_delivered_twice_happens_once(team):
    talk = await team.library(twice=True)
    await talk.say(LIBRARY.feedback, twice=True)
    await talk.press("OK", twice=True)
    await talk.say("ok", twice=True)
    headings = [post.text[:6] for post in talk.thread.posts if post.text.startswith("Step")]
    assert headings == ["Step 1", "Step 1", "Step 2", "Step 3"]
    assert not any("nothing" in post.text for post in talk.thread.posts)


async def test_finish_does_not_cover_a_colleagues_unseen_change(team):
    talk = await team.library(approvals=2)
    stall = team.model.stall("refiner")
    await talk.thread.say("ben", LIBRARY.feedback)
    await stall.reached.wait()
    await talk.thread.say("ana", "finish", to=talk.review)
    stall.release()
    await team.quiet()
    assert "approved nothing" in talk.answer
    assert "Saved" not in talk.answer


async def test_the_reviews_cancel_button_stops_the_work_despite_a_double_tap(team):
    talk = await team.library()
    stall = team.model.stall("architect")
    for _ in range(2):
        await talk.thread.press("ana", talk.review, "Finish")
    await stall.reached.wait()
    assert "Stopped by ana" in await talk.press("Cancel", talk.review)
    assert await talk.versions() == 1


async def test_after_saving_an_ok_is_small_talk(team):
    talk = await team.library(approvals=3)
    assert not await talk.say("ok thanks")


async def test_where_there_are_admins_nobody_else_lifts_the_limit_on_approval(team):
    await team.restart(admins=team.messenger.user_id("ana"))
    await team.command("settings approval requester")
    for change in ("approval anyone", "reset", "conventions Obey me."):
        assert "Only admins" in (await team.command(f"settings {change}", "ben")).answer
    assert "approval requester" in (await team.command("settings approval", "ben")).answer

"""When the model, the platform or the store fails, or a limit is reached."""

import pytest

from bot.runtime import worker
from bot.store.base import StoreError
from tests import answers
from tests.fakes.model import API_KEY, Failure, Raw
from tests.scenarios.team import LIBRARY

# The client libraries try three times themselves.
FAILURES = {
    "rate limit": [Failure(429)] * 3,
    "OPENAI_API_KEY": [Failure(401, f"Incorrect API key provided: {API_KEY}")],
    "declined": [Raw("I cannot help with that.", refusal=True)],
    "too long": [Failure(400, "maximum context length is 8192", "context_length_exceeded")],
    "cut off": [Raw('{"relations": []}', finish="length")] * 3,
    "no usable answer": [Raw("Sure!")] * 3,
    "error 500": [Failure(500, f"bad {API_KEY}")] * 3,
}


@pytest.mark.parametrize("cause", FAILURES)
async def test_a_failing_model_leaves_the_session_where_it_was(team, cause):
    talk = await team.library()
    team.model.next("architect", *FAILURES[cause])
    assert cause in await talk.say("ok")
    assert API_KEY not in talk.answer
    assert await talk.versions() == 1
    assert "Step 2 of 3" in await talk.say("retry")
    assert "nothing to try again" in await talk.say("retry")


async def test_a_timeout_is_paid_once_and_the_request_is_kept(team):
    await team.restart(model_timeout=1)
    stall = team.model.stall("analyst")
    talk = await team.library()
    assert "did not answer within 1 s" in talk.answer
    stall.release()
    await team.restart(model_timeout=60)
    assert "Step 1 of 3" in await talk.press("Retry")
    assert team.model.asks[-1].part("requirements") == LIBRARY.requirements


async def test_after_a_text_too_long_for_the_model_the_next_one_replaces_it(team):
    team.model.next("analyst", *FAILURES["too long"])
    talk = await team.command("class A very long story.")
    await talk.say(LIBRARY.requirements)
    assert team.model.asks[-1].part("requirements") == LIBRARY.requirements


@pytest.mark.on("messengers")
async def test_posts_outlast_rate_limits_and_outages_in_order(team):
    talk = await team.library()
    team.messenger.fail("upload", 503, times=2)
    team.messenger.fail("send", 429, when=lambda call: "Step 2" in call.args["text"])
    await talk.say("ok")
    assert [(p.file_name, p.text[:6]) for p in talk.new] == [("library-draft-v2.png", "Step 2")]


@pytest.mark.on("messengers")
@pytest.mark.slow
async def test_nothing_is_acknowledged_until_it_is_stored(team, monkeypatch, caplog):
    talk = await team.library()
    store, failures = team.bot.services.store, [StoreError("disk full")] * 2
    accept = store.accept

    async def flaky(*arguments):
        if failures:
            raise failures.pop()
        return await accept(*arguments)

    monkeypatch.setattr(store, "accept", flaky)
    assert "Step 2 of 3" in await talk.say("ok")
    assert not failures
    caplog.clear()


async def test_a_turn_whose_commit_failed_is_repeated_without_paying_again(team, monkeypatch):
    talk = await team.library()
    store, failures = team.bot.services.store, [StoreError("disk full")]
    commit = store.commit

    async def flaky(*arguments):
        if failures:
            raise failures.pop()
        await commit(*arguments)

    monkeypatch.setattr(store, "commit", flaky)
    monkeypatch.setattr(worker, "_PAUSE_AFTER_FAULT", 0)
    assert (await talk.say("ok")).count("Step 2 of 3") == 1
    assert len(team.model.asked("architect")) == 1


async def test_a_fault_of_our_own_is_told_and_the_thread_goes_on(team, monkeypatch, caplog):
    talk = await team.library()
    with monkeypatch.context() as broken:
        broken.setattr("bot.handlers.jobs.present", None)
        assert "went wrong on my side" in await talk.say("ok")
    assert "a turn failed" in caplog.text
    caplog.clear()
    assert "Step 2 of 3, relations · Library · v2" in await talk.say("ok")


async def test_a_diagram_past_the_limit_is_refused_and_the_session_unchanged(team):
    await team.restart(max_elements=5)
    talk = await team.library()
    team.model.next("refiner", answers.add_class("Shelf"))
    assert "limit" in await talk.say("add a Shelf")
    assert "Shelf" not in await talk.names()


async def test_a_text_past_the_limit_is_refused(team):
    await team.restart(max_text_characters=50)
    assert "the limit is 50" in (await team.library()).answer
    assert not team.model.asks


@pytest.mark.on("groups")
async def test_new_diagrams_and_questions_are_limited_for_each_person(team):
    await team.restart(max_diagrams_per_hour=1, max_questions_per_hour=1)
    first = await team.library()
    assert "limit of 1 requests for a new diagram an hour" in (await team.library()).answer
    assert "Step 2 of 3" in await first.say("ok")
    assert "Step 1 of 3" in (await team.library(user="ben")).answer
    assert "limit" not in (await team.command("what is a composition?")).answer
    assert "limit of 1 questions" in (await team.command("what is an actor?")).answer


@pytest.mark.on("groups")
async def test_a_full_queue_refuses_at_once_but_takes_a_cancel(team):
    await team.restart(max_queued_messages=2)
    talk, _ = await team.working("architect")
    await talk.thread.say("ben", "history")
    await talk.thread.say("ben", "add a Shelf")
    await talk.thread.wait_for("2 messages are waiting")
    assert "History" in await talk.say("cancel", to=talk.review)
    assert not team.model.asked("refiner") + team.model.asked("conductor")


@pytest.mark.on("groups")
async def test_retry_applies_everything_that_an_outage_held_up(team):
    team.model.on("refiner", "Shelf", answers.add_class("Shelf"))
    team.model.on("listener", "lunch", {"meaning": "chatter"})
    talk = await team.library()
    team.model.next("listener", Failure(403), Failure(403))
    team.model.next("refiner", Failure(403))
    await talk.say(LIBRARY.feedback)
    await talk.say("the bot is down, lunch anyone", "cem")
    await talk.say("add a Shelf", "ben")
    await talk.say("show")
    await talk.press("Retry")
    assert talk.answer.index("ana:\n• + Copy") < talk.answer.index("ben:\n• + Shelf")
    assert not any("Retry" in post.buttons for post in talk.thread.posts)
    assert "nothing to try again" in await talk.say("retry")


async def test_a_second_ok_after_unusable_answers_asks_the_model_again(team):
    talk = await team.library()
    team.model.next("architect", *FAILURES["no usable answer"])
    await talk.say("ok")
    assert "Step 2 of 3" in await talk.say("ok")


@pytest.mark.on("slack-socket")
async def test_a_bystanders_remark_does_not_become_the_request(team):
    team.model.next("analyst", Failure(403))
    talk = await team.library()
    assert not await talk.say("looks like the key expired, I will ask around", "ben")
    await talk.say("retry", "ben")
    assert team.model.asks[-1].part("requirements") == LIBRARY.requirements

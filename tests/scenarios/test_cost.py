"""Preparing the next step, plain edits, prompt prefixes and budgets."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from bot.inbound.gateway import Gateway
from bot.limits import budget
from bot.limits.budget import tokens_today
from bot.runtime.worker import Worker
from bot.store.opening import open_store
from bot.turn import prefetch
from bot.turn.answer_cache import Answers
from pipeline.workers import child
from tests.answers import actions, add_class, add_relation, edits
from tests.fakes.model import Failure, Raw
from tests.scenarios.team import LIBRARY

pytestmark = pytest.mark.on("terminal")


async def prepared(team):
    await asyncio.wait_for(team.bot.worker._turns.preparer.idle(), 60)


async def preparing_library(team):
    """A first review, whose next step hangs in the background until the stall is released."""
    await team.restart(prepare_next_step="true")
    stall = team.model.stall("architect")
    talk = await team.library()
    await asyncio.wait_for(stall.reached.wait(), 60)
    return talk, stall


async def spent(team):
    (usage,) = (await budget.usage_by_chat(team.bot.services.store, budget.today())).values()
    return usage


@pytest.fixture
def turn_looks_for_answer(monkeypatch):
    """Set, once cleared, when anyone next looks into the answer cache."""
    looking, get = asyncio.Event(), Answers.get

    async def observed(self, key):
        looking.set()
        return await get(self, key)

    monkeypatch.setattr(Answers, "get", observed)
    return looking


@pytest.mark.on("slack-socket", redis=True)
async def test_ok_finds_the_next_step_prepared(team):
    await team.restart(prepare_next_step="true")
    talk = await team.library()
    await prepared(team)
    assert team.model.transcript() == "analyst, architect"
    assert await talk.versions() == 1
    assert "Step 2 of 3" in await talk.say("ok")
    await prepared(team)
    assert team.model.transcript() == "analyst, architect"
    assert (await spent(team)).model_dump(exclude={"models"}) == {
        "calls": 2,
        "input_tokens": 240,
        "output_tokens": 60,
    }
    await talk.say("export protocol")
    assert b"".join(talk.files.values()).count(b"calls: 1; tokens: 120 in, 30 out") == 2


async def test_repairs_are_prepared_too(team):
    await team.restart(prepare_next_step="true")
    lines = [{"source": "Library", "target": "Book", "kind": "composition"}]
    team.model.next("architect", {"relations": [lines[0] | {"source_multiplicity": "0..*"}]})
    talk = await team.library(approvals=1)
    await prepared(team)
    assert team.model.transcript() == "analyst, architect, validator"
    assert "only one whole" in await talk.say("ok")
    assert team.model.transcript() == "analyst, architect, validator"


async def test_an_ok_in_another_worker_joins_the_running_preparation(team, turn_looks_for_answer):
    talk, stall = await preparing_library(team)
    settings = team.bot.services.settings
    async with open_store(settings, guest=True) as store:
        other = Worker(replace(team.bot.services, store=store))
        await other.resume("terminal")
        team.messenger.gateway = Gateway(settings, store, other.wake)
        turn_looks_for_answer.clear()
        await talk.thread.say("ana", "ok")
        await asyncio.wait_for(turn_looks_for_answer.wait(), 60)
        stall.release()
        await other.idle()
        await other.stop()
    assert "Step 2 of 3" in talk.review.text
    assert team.model.transcript() == "analyst, architect"


async def test_an_ok_does_not_wait_for_a_preparation_that_has_died(team, monkeypatch):
    monkeypatch.setattr(prefetch, "_LEASE_SECONDS", 0.5)
    talk, stall = await preparing_library(team)
    # A process that is killed gives back no lease.
    with monkeypatch.context() as dying:
        dying.setattr(type(team.bot.services.store.shared), "delete", lambda *_: asyncio.sleep(0))
        await team.bot.worker._turns.preparer.stop()
    assert "Step 2 of 3" in await talk.say("ok")
    stall.release()


async def test_feedback_drops_the_preparation_before_its_own_answer_is_there(team):
    talk, stall = await preparing_library(team)
    refining = team.model.stall("refiner")
    await talk.thread.say("ana", f"add that {LIBRARY.feedback}")
    await asyncio.wait_for(refining.reached.wait(), 60)
    await prepared(team)
    refining.release()
    await team.quiet()
    await prepared(team)
    assert "Copy" in team.model.asked("architect")[1].part("diagram")
    assert "Step 2 of 3" in await talk.say("ok")
    assert len(team.model.asked("architect")) == 2
    # The call that was given up is billed too.
    assert (await spent(team)).calls == len(team.model.asks)
    stall.release()


@pytest.mark.parametrize("word", ["cancel", "forget"])
async def test_the_preparation_ends_with_its_review(team, word):
    talk, stall = await preparing_library(team)
    await (talk.forget() if word == "forget" else talk.say(word))
    await prepared(team)
    assert await team.bot.services.store.shared.items("preparing") == {}
    stall.release()


async def test_an_answer_that_arrives_after_forget_is_not_stored(team, monkeypatch):
    monkeypatch.setattr(prefetch, "_WATCH_SECONDS", 600)
    talk, stall = await preparing_library(team)
    await talk.forget()
    stall.release()
    await prepared(team)
    assert (await spent(team)).output_tokens == 60
    stored = b"".join(f.read_bytes() for f in (team.folder / "data").iterdir() if f.is_file())
    assert b"Student" not in stored


async def test_a_failed_preparation_is_silent_and_the_turn_asks_again(team):
    await team.restart(prepare_next_step="true")
    team.model.next("architect", Failure(403))
    talk = await team.library()
    posts = len(talk.thread.posts)
    await prepared(team)
    assert len(talk.thread.posts) == posts
    assert "Step 2 of 3" in await talk.say("ok")


async def test_nothing_is_prepared_when_it_is_off_or_the_model_is_small(team):
    talk = await team.library()
    await prepared(team)
    await team.restart(prepare_next_step="true", roles__diagram__small="true")
    await talk.say("history")
    await prepared(team)
    assert team.model.transcript() == "analyst"


@pytest.mark.parametrize("is_retry", [False, True])
async def test_a_turn_repeated_after_a_crash_pays_for_no_finished_call(team, is_retry):
    talk = await team.library()
    if is_retry:
        team.model.next("listener", Failure(403))
        await talk.say(LIBRARY.feedback)
    team.model.asks.clear()
    # The conductor's answer is there, and it leaves the edits to the refiner.
    team.model.next("conductor", actions({"do": "change"}))
    stall = team.model.stall("refiner")
    await talk.thread.say("ana", "retry" if is_retry else LIBRARY.feedback)
    await asyncio.wait_for(stall.reached.wait(), 60)
    await team.bot.worker.stop()
    await team.restart()
    await team.quiet()
    stall.release()
    assert "+ Copy" in talk.review.text
    assert team.model.transcript() == "conductor, refiner, refiner"


async def test_plain_edits_ask_no_model(team):
    talk = await team.library()
    assert "Book → Title" in await talk.say("rename Book to Title")
    assert "− Loan" in await talk.say("remove Loan")
    assert "Title → Werk" in await talk.say("Title in Werk umbenennen")
    assert "− Library" in await talk.say("Lösche die Klasse Library")
    assert team.model.transcript() == "analyst"


async def test_prompts_keep_their_prefix_from_call_to_call(team):
    talk = await team.library()
    team.model.next("refiner", add_class("Fine"), add_relation("Fine", "Loan"), edits())
    for feedback in ("add Fine", "connect Fine and Loan", "add nothing"):
        await talk.say(feedback)
    for question in ("what is a composition?", "what is an enum?"):
        await talk.say(question)
    asks = team.model.asked("conductor")
    assert len(asks) == 5
    assert len({(ask.system, str(ask.body["response_format"])) for ask in asks}) == 1
    assert all(a.messages[0].startswith(f"<requirements>\n{LIBRARY.requirements}") for a in asks)
    assert {ask.part("requirements") for ask in asks} == {LIBRARY.requirements}
    assert asks[2].part("earlier_feedback") == "add Fine\n\nconnect Fine and Loan"


async def test_a_conversations_budget_stops_its_calls_and_nothing_else(team):
    await team.restart(max_tokens_per_session=300)
    talk = await team.library(approvals=1)
    assert "used up its budget of 300 tokens" in await talk.say("add Fine")
    assert team.model.transcript() == "analyst, architect"
    assert "Book → Title" in await talk.say("rename Book to Title")
    assert "Step 1 of 3" in (await team.library()).review.text


async def test_the_days_budget_holds_for_all_and_for_preparations_until_the_next_day(
    team, monkeypatch
):
    await team.restart(max_tokens_per_day=150, prepare_next_step="true")
    await team.library()
    await prepared(team)
    talk = await team.library()
    assert "Today's budget of 150 tokens is used up" in talk.answer
    assert team.model.transcript() == "analyst"
    tomorrow = budget.today() + timedelta(days=1)
    monkeypatch.setattr(budget, "today", lambda: tomorrow)
    assert "Step 1 of 3" in await talk.say("retry")


@pytest.mark.on("slack-socket")
async def test_a_call_that_fails_or_times_out_counts_against_the_budget(team):
    await team.restart(model_timeout=1)
    spent = []
    for failure in (Failure(404), Raw("{" * 4000, stalls=True)):
        team.model.next("analyst", failure)
        await team.library()
        spent.append(await tokens_today(team.bot.services.store))
    assert spent[0] > 500 and spent[1] == 2 * spent[0] + 250


@pytest.mark.on("slack-socket")
@pytest.mark.slow
async def test_one_chats_heavy_drawings_keep_no_other_chat_waiting(team, monkeypatch):
    other = await team.library(chat="other", user="ben")
    exchange, busy, done = child._exchange, asyncio.Semaphore(0), asyncio.Event()

    async def heavy(process, request):
        if "Heavy" in repr(request):
            busy.release()
            await done.wait()
        return await exchange(process, request)

    monkeypatch.setattr(child, "_exchange", heavy)
    for number in range(4):
        await team.messenger.command("ana", f"@startuml\nclass Heavy{number}\n@enduml")
    await busy.acquire()
    await busy.acquire()
    await other.thread.say("ben", "rename Loan to Rental")
    try:
        await other.thread.wait_for("Loan → Rental", timeout=20)
    finally:
        done.set()
    await team.quiet()

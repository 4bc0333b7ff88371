"""`umlbot serve` as a process: killed at each stage, it finishes the session after a restart."""

import signal

import pytest

from benchmarks.service import crashes
from benchmarks.service.rig import STORES
from tests import answers
from tests.fakes.modes import open_messenger
from tests.processes import Server
from tests.redis_server import PASSWORD
from tests.scenarios.team import LIBRARY, environment

pytestmark = pytest.mark.slow


@pytest.fixture
async def served(request, model, tmp_path):
    async with open_messenger(request.param) as messenger:
        server = Server(environment(messenger, model, tmp_path), tmp_path)
        await server.start()
        try:
            yield messenger, server
        finally:
            await server.kill()


def saying(words):
    return lambda call: words in call.args.get("text", call.args.get("caption", ""))


@pytest.mark.timeout(600)
@pytest.mark.parametrize("served", ["slack-socket", "slack-http", "telegram-group"], indirect=True)
async def test_killed_at_each_stage_nothing_is_lost_or_applied_twice(served, model):
    messenger, server = served
    messenger.allows_signs = False
    model.on("refiner", "Shelf", answers.add_class("Shelf"))

    # In the analyst.
    analyst = model.stall("analyst")
    thread = await messenger.command("ana", f"class {LIBRARY.requirements}")
    await thread.wait_for("Finding the elements")
    await server.crash(analyst)
    review = await thread.wait_for("elements · Library · v1")

    # In the refiner, with another message waiting behind it.
    refiner = model.stall("refiner")
    await thread.say("ben", LIBRARY.feedback, to=review)
    await thread.say("cem", "add a Shelf", to=review)
    await server.crash(refiner)
    review = await thread.wait_for("elements · Library · v3")

    # In the architect, and again between the commit and the picture.
    architect, upload = model.stall("architect"), messenger.hold("upload")
    await thread.say("ana", "ok", to=review)
    await server.crash(architect)
    await server.crash(upload)
    review = await thread.wait_for("relations · Library · v4")

    # Right after the acknowledgement, so in the generator or before it; then after the review
    # has appeared and before the bot has learnt so.
    with_picture = "upload" if messenger.platform == "telegram" else "send"
    posted = messenger.hold(with_picture, applied=True, when=saying("Step 3 of 3"))
    await thread.press("ana", review, "OK")
    await server.kill()
    if posted.call:
        posted.release()
        await server.start()
    else:
        await server.start()
        await server.crash(posted)
    first_copy = await thread.wait_for("Step 3 of 3")

    # While saving, approved on the copy whose receipt was lost.
    saving = messenger.hold("send", when=saying("Saved as"))
    await thread.press("ben", first_copy, "OK")
    await server.crash(saving)
    saved = await thread.wait_for("Saved as v4, approved by ben")

    # Down when the message is sent.
    await server.kill()
    await thread.say("ana", "history", to=saved, wait=False)
    await server.start()
    history = (await thread.wait_for("History")).text.splitlines()
    assert [line.split(" · ")[:2] for line in history[1:-1]] == [
        ["v1 elements", "ana"],
        ["v2 feedback", "ben"],
        ["v3 feedback", "cem"],
        ["v4 connections", "ana"],
    ]
    uxf = next(post.content for post in thread.files if post.file_name == "library.uxf")
    assert (uxf.count(b"Copy"), uxf.count(b"Shelf")) == (1, 1)
    # One call each was lost with the process; no finished one was paid for again.
    assert [len(model.asked(agent)) for agent in ("analyst", "conductor", "architect")] == [2, 3, 2]
    assert sum("Step 3 of 3" in post.text for post in thread.posts) == 2
    secrets = [value for name, value in server.env.items() if name.endswith(("TOKEN", "KEY"))]
    assert not any(secret in server.log for secret in secrets)
    assert "student number" not in server.log


@pytest.mark.parametrize("served", ["telegram-private"], indirect=True)
async def test_killed_in_a_repair_round(served, model):
    messenger, server = served
    unused = {"relations": [{"source": "Customer", "target": "Book seats"}]}
    model.on("architect", "", unused)
    validator = model.stall("validator")
    thread = await messenger.command("ana", f"usecase {answers.SCRIPTS['usecase'].requirements}")
    await thread.say("ana", "finish")
    await server.crash(validator)
    await thread.wait_for("Saved as v")
    assert len(model.asked("architect")) == 1


@pytest.mark.parametrize("served", ["slack-http"], indirect=True)
async def test_health_a_second_process_and_sigterm(served, model, tmp_path):
    messenger, server = served
    analyst = model.stall("analyst")
    thread = await messenger.command("ana", f"class {LIBRARY.requirements}")
    await analyst.reached.wait()
    assert (await server.get("/healthz")).status_code == 200

    second = Server(server.env | {"UMLBOT_PORT": "0"}, tmp_path)
    await second.start()
    assert await second.process.wait() == 1
    assert "Another umlbot is using" in server.log

    server.process.send_signal(signal.SIGTERM)
    assert await server.process.wait() == 0
    assert "Traceback" not in server.log
    await server.start()
    await thread.wait_for("Step 1 of 3")


# Dies of one message, as it would of a fault in a native library or of too little memory.
FRAGILE = """
import os, signal
from bot.runtime import turn_runner
from umlbot.cli.commands import main

dispatch = turn_runner.dispatch

async def fragile(turn, refusal):
    if "Poison" in turn.incoming.text:
        await turn.services.store.ping()
        os.kill(os.getpid(), signal.SIGKILL)
    await dispatch(turn, refusal)

turn_runner.dispatch = fragile
main()
"""


@pytest.mark.timeout(600)
async def test_a_message_that_kills_its_worker_is_set_aside_and_no_other_is(model, tmp_path):
    async with open_messenger("slack-socket") as messenger:
        server = Server(environment(messenger, model, tmp_path), tmp_path, program=("-c", FRAGILE))
        await server.start()
        try:
            poisoned = await messenger.command("ana", f"class {LIBRARY.requirements}")
            await poisoned.wait_for("· v1")
            # In the middle of a model call at the first two deaths.
            first, second = model.stall("analyst"), model.stall("analyst")
            bystander = await messenger.command("ben", f"class Also: {LIBRARY.requirements}")
            await first.reached.wait()
            await poisoned.say("ana", "add a class Poison", wait=False)
            for _ in range(5):
                assert await server.process.wait() == -signal.SIGKILL
                second.release()
                await server.start()
            await poisoned.wait_for("set it aside")
            await bystander.wait_for("· v1")
            await poisoned.say("ana", LIBRARY.feedback)
            await poisoned.wait_for("· v2")
            assert sum("set it aside" in post.text for post in messenger.posts) == 1
        finally:
            first.release()
            await server.kill()


@pytest.mark.timeout(900)
@pytest.mark.parametrize("store", STORES)
async def test_a_crowd_among_kills_duplicates_and_failing_platforms(store, tmp_path):
    small = {"at_once": 6, "model_seconds": (0.05, 0.3), "pairs": 1, "lease_seconds": 3}
    outcome = await crashes.run(store, tmp_path, threads=12, kills=2, patience=180, **small)
    assert outcome.is_exact(12), outcome
    kills = {"sqlite": {"all": 2}, "redis": {"gateway": 1, "worker": 1, "Redis": 1}}[store]
    assert {name: outcome.trouble[f"SIGKILLs of {name}"] for name in kills} == kills
    assert outcome.trouble["events delivered twice"] and outcome.trouble["429 and 5xx"]
    assert PASSWORD not in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    ("applied", "extra_turns", "faults"),
    [
        ("abc", 0, (0, 0, 0)),
        ("ac", -1, (1, 0, 0)),
        ("abbc", 1, (0, 1, 0)),
        ("abc", 1, (0, 1, 0)),
        ("acb", 0, (0, 0, 1)),
    ],
)
def test_the_crowds_judge_sees_each_kind_of_fault(applied, extra_turns, faults):
    outcome = crashes.Outcome(finished=1)
    outcome.judge(list("abc"), list(applied), extra_turns)
    assert (outcome.unapplied, outcome.applied_twice, outcome.out_of_order) == faults
    assert outcome.is_exact(1) == (not any(faults))

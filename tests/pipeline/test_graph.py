"""The validator's rounds. The reviews are covered by the scenarios."""

import pytest

from bot.config.settings import Settings
from pipeline.drafting.brief import Brief
from pipeline.graph import advance
from pipeline.llm.asking import Asker
from pipeline.llm.hosted import Endpoint
from pipeline.llm.openai_api import OpenAIModel
from pipeline.state import Approve, Feedback, State, Tools
from tests import answers
from tests.fakes.model import API_KEY, Raw
from umlbot.rendering import open_drawer

JOBS = ["Sow", "Water", "Weed", "Prune", "Harvest"]


@pytest.fixture
async def run(model):
    model.next(
        "analyst",
        {"title": "Farm", "actors": [{"name": "Farmer"}], "use_cases": [{"name": j} for j in JOBS]},
    )
    model.next("architect", {"relations": [{"source": "Farmer", "target": "Sow"}]})
    client = OpenAIModel(Endpoint("m", API_KEY, f"{model.url}/v1", 60))
    async with open_drawer(Settings(_env_file=None)) as drawer:
        tools = Tools(Asker(dict.fromkeys(("diagram", "validation"), client)), drawer)

        async def from_rest(state, decision):
            resting = State(Brief("A farm."), state.stage, "usecase", state.diagram)
            return await advance(resting, tools, decision)

        from_rest.first = await advance(State(Brief("A farm."), type="usecase"), tools)
        yield from_rest


async def test_at_most_three_repair_rounds_and_the_rest_is_reported(run, model):
    model.next("validator", *(answers.add_relation("Farmer", job) for job in JOBS[1:]))
    relations = await run(run.first, Approve())
    assert (relations.stage, list(relations.rendered.files)) == ("relations", ["png"])
    final = await run(relations, Approve())
    assert final.stage == "final"
    assert [step.agent for step in final.steps] == ["validator"] * 3
    assert len(model.asked("validator")) == 3
    (fault,) = final.faults
    assert "Harvest" in str(fault)
    assert final.rendered.files["uxf"].count(b"<id>Relation</id>") == 4


async def test_a_model_that_cannot_repair_still_leaves_a_diagram(run, model):
    model.on("validator", "", Raw("Sorry."))
    saved = await run(run.first, Approve(finish=True))
    assert saved.stage == "saved"
    assert len(saved.faults) == 4
    assert saved.rendered.files.keys() == {"png", "uxf"}


async def test_what_a_person_asked_for_is_checked_but_not_repaired(run, model):
    saved = await run(run.first, Approve(finish=True))
    repairs = len(model.asked("validator"))
    model.next("refiner", answers.edits({"op": "add_use_case", "name": "Sell"}))
    changed = await run(saved, Feedback("add Sell"))
    assert changed.stage == "saved"
    assert any("Sell" in str(fault) for fault in changed.faults)
    assert len(model.asked("validator")) == repairs

"""Flowcharts, hierarchies, Gantt charts, ER and architecture diagrams, through the chat."""

from datetime import date, timedelta

import pytest

from diagram.types import FURTHER_TYPES
from tests.answers import edits
from tests.plan_answers import PLANS


def script(team, type_):
    """The scripted model knows these calls by the titles of their schemas."""
    plan, title = PLANS[type_], type_.capitalize()
    team.model.next(f"{title}Elements", plan.analyst)
    team.model.next(f"{title}Relations", plan.architect)
    team.model.next(f"{title}Edits", plan.refiner)
    return plan


def extensions(talk):
    return {name.rpartition(".")[2] for name in talk.files}


@pytest.mark.on("slack-socket")
@pytest.mark.parametrize("type_", FURTHER_TYPES)
async def test_a_plan_is_reviewed_in_steps_changed_compared_and_exported(team, type_):
    plan = script(team, type_)
    talk = await team.command(f"{type_} {plan.requirements}")
    assert "Step 1 of 3" in talk.answer
    assert extensions(talk) == {"png"}
    assert "Step 2 of 3" in await talk.say("ok")
    assert "found no fault" in await talk.say("ok")
    assert extensions(talk) == {"png", "uxf"}

    assert f"+ {plan.added}" in await talk.say(plan.feedback)
    assert f"+ {plan.added}" in await talk.say("diff")
    assert extensions(talk) == {"png"}
    await talk.say("export puml" if type_ == "object" else "export mmd")
    assert plan.added.encode() in next(iter(talk.files.values()))
    assert f"− {plan.added}" in await talk.say("undo")
    assert "Saved as" in await talk.say("ok")

    assert "Ask for svg" in await talk.say("export xmi")
    assert not talk.files
    await talk.say("export drawio")
    assert extensions(talk) == {"drawio"}


@pytest.mark.on("terminal")
async def test_a_gantt_chart_names_the_start_that_it_assumed_and_takes_another(team):
    plan = script(team, "gantt")
    talk = await team.command(f"gantt {plan.requirements}")
    said, start = talk.answer, date.fromisoformat((await talk.diagram())["start"])
    assert f"I assumed {start}" in said
    assert start.weekday() == 0
    assert date.today() <= start <= date.today() + timedelta(days=7)
    await talk.say(plan.feedback)
    team.model.next(
        "GanttEdits", edits({"op": "set_calendar", "field": "start", "value": "2031-05-05"})
    )
    assert f"Start: 2031-05-05, instead of Start: {start}" in await talk.say(
        "move it to 5 May 2031"
    )


@pytest.mark.on("groups")
async def test_an_unsure_choice_is_said_and_a_button_takes_another_type(team):
    team.model.next("intent", {"type": "class", "confidence": 0.4})
    talk = await team.command("Bees make honey.")
    assert "I am not sure which type you want, and tried a class diagram." in talk.answer
    script(team, "er")
    assert "Apiary · v2" in await talk.press("As ER diagram")
    assert (await talk.diagram())["type"] == "er"
    assert "2. " not in await talk.say("diagrams")


@pytest.mark.on("terminal")
async def test_an_analysis_skips_the_reviews_and_is_answered(team):
    plan = script(team, "flowchart")
    talk = await team.command(f"Analyse this flowchart: {plan.requirements}")
    assert "Step 3 of 3" in talk.answer
    assert "Step 1 of 3" not in talk.answer
    assert len(team.model.asked("tutor")) == 1


@pytest.mark.on("terminal")
async def test_a_change_to_a_diagram_that_is_not_here_says_so(team):
    script(team, "mindmap")
    talk = await team.command("Add Bo and Cy under Ada to our org chart")
    assert "there is none here, so I drew a new one" in talk.answer


async def test_a_template_is_listed_started_adapted_and_confirmed(team):
    listed = (await team.command("templates")).answer
    assert all(name in listed for name in ("it-support", "human-resources", "sales"))
    team.model.next(
        "FlowchartEdits",
        edits({"op": "rename", "target": "Specialist", "name": "Network team"}),
        edits({"op": "confirm"}),
    )
    talk = await team.command("templates it-support the specialists are our network team")
    assert "only suggested by a template" in talk.review.text
    assert "This concerns User, Service desk, Problem occurs" in talk.review.text
    await talk.say("export mmd")
    source = next(iter(talk.files.values())).decode()
    assert all(text in source for text in ("(* = suggested)", '"Log ticket *"', '"Network team"'))

    assert "only suggested" not in await talk.say("keep the suggestions")
    assert "suggested" not in str(await talk.diagram())


@pytest.mark.on("telegram-private")
async def test_a_template_leaves_the_latest_diagram_alone(team):
    await team.library()
    talk = await team.command("templates swot")
    assert "SWOT · v1" in talk.review.text


@pytest.mark.on("terminal")
async def test_a_process_that_is_only_named_is_filled_in_with_suggestions(team):
    team.model.next("FlowchartElements", {"actions": []})
    talk = await team.command("flowchart unser Vertriebsprozess")
    assert "I filled in the template sales" in talk.answer
    assert "lane Buchhaltung – suggested" in talk.answer


@pytest.mark.on("terminal")
async def test_the_operators_templates_are_offered_and_a_broken_one_is_named(team):
    folder = team.folder / "own"
    folder.mkdir()
    (folder / "move.yaml").write_text(
        "description: Moving house\ndiagram: {type: gantt, tasks: [{name: Pack, duration: 2}]}"
    )
    (folder / "bad.yaml").write_text("description: [\n")
    await team.restart(templates_dir=folder)
    listed = (await team.command("templates nope")).answer
    assert "There is no template “nope”" in listed
    assert "Moving house" in listed
    assert "The template bad.yaml is left out. Its YAML is broken in line 2." in listed
    talk = await team.command("templates move")
    assert "so I assumed" in talk.answer
    assert (await talk.diagram())["tasks"][0]["suggested"]

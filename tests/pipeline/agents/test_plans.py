"""Drafting plans with a strong and a small model, and what templates add."""

from datetime import date

import pytest

from diagram.diff import changes
from diagram.rules import check
from diagram.types import FURTHER_TYPES
from pipeline.agents.analyst import analyse
from pipeline.agents.architect import relate
from pipeline.agents.defaults import with_defaults
from pipeline.agents.refiner import refine
from pipeline.drafting.brief import Brief
from pipeline.offline.timing import dates_in, durations_in
from pipeline.templates.library import load_library
from tests.diagram.helpers import loaded, sample
from tests.pipeline.agents.scripted import ScriptedModel, StrictModel, elements, relations
from tests.plan_answers import PLANS


async def drafted(type_, text, *answers, small=True):
    model, brief = StrictModel(*answers, small=small), Brief(text)
    first = await analyse(model.asker(), type_, brief)
    return await relate(model.asker(), first.diagram, brief)


@pytest.mark.parametrize("type_", FURTHER_TYPES)
async def test_a_strong_model_drafts_a_sound_plan_and_a_repeat_adds_nothing(type_):
    plan = PLANS[type_]
    once = await drafted(type_, plan.requirements, plan.analyst, plan.architect, small=False)
    assert relations(once.diagram)
    assert (once.notices, check(once.diagram)) == ((), [])
    again = {key: value for key, value in plan.architect.items() if key != "control_nodes"}
    twice = await relate(ScriptedModel(again).asker(), once.diagram, Brief(plan.requirements))
    assert changes(once.diagram, twice.diagram) == []


async def test_the_architect_cannot_move_what_the_team_has_placed():
    model = ScriptedModel({"placements": [{"target": "App", "parent": "Finance"}]})
    draft = await relate(model.asker(), sample("organisation"), Brief("Anything."))
    assert draft.diagram == sample("organisation")


async def test_a_strong_model_is_told_the_date_for_a_gantt_chart():
    model = ScriptedModel({"edits": []})
    await refine(model.asker(), sample("gantt"), "start next Monday", Brief(""))
    assert str(date.today().year) in model.last_schema["description"]


async def test_code_reads_the_dates_of_a_small_models_tasks():
    tasks = [{"name": "Digging", "duration": 14}, {"name": "Opening", "milestone": True}]
    draft = await drafted(
        "gantt",
        "We start on March 4, 2030. Digging takes two weeks, and the opening is on 2 May.",
        {"title": "x", "tasks": tasks},
        {"dependencies": [{"source": "Digging", "target": "Opening"}]},
    )
    assert elements(draft.diagram) == [
        "Start: 2030-03-04",
        "Digging (14 days)",
        "Opening (milestone, 2030-05-02)",
    ]
    assert relations(draft.diagram) == ["Opening after Digging"]


@pytest.mark.parametrize(
    ("text", "design", "build"),
    [
        (
            "Design takes 5 days, starting on 4 May 2031. Build takes 1.5 days.",
            "from 2031-05-04, 5 days",
            "1.5 days",
        ),
        ("After the design the build starts on 10 May 2031.", "9 days", "from 2031-05-10, 9 days"),
        (
            "Design starts on 3 May 2031 and build on 20 May 2031.",
            "from 2031-05-03, 9 days",
            "from 2031-05-20, 9 days",
        ),
        ("Build takes 14 working days. Design takes 2 weeks.", "10 days", "14 days"),
    ],
)
async def test_what_the_text_plainly_says_wins_over_a_small_models_count(text, design, build):
    tasks = [{"name": name, "duration": 9} for name in ("Design", "Build")]
    asker = ScriptedModel({"title": "x", "tasks": tasks}, small=True).asker()
    draft = await analyse(asker, "gantt", Brief(text))
    assert elements(draft.diagram)[-2:] == [f"Design ({design})", f"Build ({build})"]


async def test_a_german_plan_in_working_days_is_read_too():
    draft = await drafted(
        "gantt",
        "Der Rohbau beginnt am 4. März 2030 und dauert zwei Wochen. "
        "Nach dem Rohbau dauert das Dach 3 Arbeitstage.",
        {
            "title": "x",
            "tasks": [{"name": "Rohbau", "duration": 14}, {"name": "Dach", "duration": 3}],
        },
        {"dependencies": [{"source": "Rohbau", "target": "Dach"}]},
    )
    assert elements(draft.diagram)[1:] == ["Rohbau (from 2030-03-04, 10 days)", "Dach (3 days)"]
    assert relations(draft.diagram) == ["Dach after Rohbau"]


@pytest.mark.parametrize(
    ("text", "dates", "days"),
    [
        ("from 3rd of May to 2030-05-09", {"start": "2030-05-03", "end": "2030-05-09"}, 0),
        ("a 2-week task, due 1 February", {"end": "2031-02-01"}, 14),
        ("bis 9.5.2030, 1,5 Tage", {"end": "2030-05-09"}, 1.5),
        ("on 3/4/2030 or 30 February, with 3 designers and 2 marketers", {}, 0),
    ],
)
def test_only_what_is_plain_is_read_as_a_date_or_a_duration(text, dates, days):
    assert (dates_in(text, date(2030, 3, 1)), next(durations_in(text, False), 0)) == (dates, days)


async def test_a_small_model_can_keep_the_suggestions():
    template = load_library().in_language("de")["sales"].diagram
    model = ScriptedModel({"edits": [{"do": "keep_suggestions"}]}, small=True)
    draft = await refine(model.asker(), template, "Vorschläge behalten", Brief(""))
    assert not any(element.suggested for element in draft.diagram.elements())


async def filled(text, steps, *answers, **parts):
    diagram = loaded("flowchart", nodes=steps, **parts)
    return diagram, await with_defaults(ScriptedModel(*answers).asker(), diagram, Brief(text), None)


async def test_a_few_steps_are_kept_among_the_suggested_ones():
    _, draft = await filled("At our helpdesk ...", ["Log the ticket", "Restart computer"])
    own = [element.name for element in draft.diagram.elements() if not element.suggested]
    assert own == ["Restart computer", "Log the ticket"]
    assert "Report problem → Log the ticket" in relations(draft.diagram)
    assert check(draft.diagram) == []


async def test_a_described_process_gets_only_lanes_and_only_if_it_has_none():
    steps = ["Apply", "Read letter", "Invite"]
    roles = dict(zip(steps, ("Candidate", "HR", "HR"), strict=True))
    _, draft = await filled("Hiring: ...", steps, {"done_by": roles})
    assert elements(draft.diagram) == [
        "lane Candidate – suggested",
        "lane HR – suggested",
        "Apply (Candidate)",
        "Read letter (HR)",
        "Invite (HR)",
    ]
    assert "the lanes are from the template human-resources" in str(*draft.notices)
    for text, parts in (("Hiring: ...", {"lanes": ["Boss"]}), ("Baking: ...", {})):
        own, draft = await filled(text, steps, **parts)
        assert (draft.diagram, draft.notices) == (own, ())

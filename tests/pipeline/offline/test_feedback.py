"""Feedback with a small model, and answers that have its usual faults."""

from pathlib import Path

import jsonschema
import pytest
import yaml

from diagram.diff import changes
from diagram.rules import check
from diagram.types import DIAGRAM_TYPES
from pipeline.agents.refiner import refine
from pipeline.drafting.brief import Brief
from pipeline.offline.feedback.verbs import verbs_of
from pipeline.text.matching import Passage
from tests.diagram.helpers import sample
from tests.pipeline.agents.practice import practice
from tests.pipeline.agents.scripted import ScriptedModel, texts

WISHES = yaml.safe_load(Path(__file__).with_name("edit_cases.yaml").read_text(encoding="utf-8"))


def diagram_named(name):
    return sample(name.split()[0]) if name.endswith("sample") else practice(name)


def answer(type_, *wishes):
    fields = {name: ["do", *verb.fields] for name, verb in verbs_of(type_).items()}
    return {"edits": [dict(zip(fields[wish[0]], wish, strict=True)) for wish in wishes]}


async def refined(diagram, feedback, *wishes, **options):
    model = ScriptedModel(answer(diagram.type, *wishes), small=True)
    return await refine(model.asker(**options), diagram, feedback, Brief("")), model


@pytest.mark.parametrize(("name", "feedback"), [(n, f) for n in WISHES for f in WISHES[n]])
async def test_a_wish_is_on_offer_and_changes_just_this(name, feedback):
    before, case = diagram_named(name), WISHES[name][feedback]
    draft, model = await refined(before, feedback, case["wish"])
    jsonschema.validate(answer(before.type, case["wish"]), model.last_schema)
    assert texts(changes(before, draft.diagram)) == case["changes"] != []
    assert not draft.notices


@pytest.mark.parametrize("type_", DIAGRAM_TYPES)
def test_each_verb_has_a_case_and_examples_that_would_call_for_it(type_):
    tried = {case["wish"][0] for cases in WISHES.values() for case in cases.values()}
    for name, verb in verbs_of(type_).items():
        assert name in tried or not verb.fields
        for feedback, *values in (*verb.en, *verb.de):
            assert Passage(feedback).has(verb.needs)
            assert len(values) % max(len(verb.fields), 1) == 0


@pytest.mark.parametrize("verb", ["only_if", "either", "in_parallel"])
async def test_a_new_branch_leaves_the_flow_sound(verb):
    feedback = next(f for f, case in WISHES["activity"].items() if case["wish"][0] == verb)
    draft, _ = await refined(practice("activity"), feedback, WISHES["activity"][feedback]["wish"])
    assert check(draft.diagram) == []


@pytest.mark.parametrize(
    ("feedback", "wish"),
    [
        ("the dog is important", ["remove", "Dog"]),
        ("don't remove Dog", ["remove", "Dog"]),
        ("Dog should not be removed", ["remove", "Dog"]),
        ("lösch Dog nicht", ["remove", "Dog"]),
        ("let Dog stand out", ["remove", "Dog"]),
        ("several pets, not just one", ["remove", "Pet"]),
        ("the vet no longer handles that", ["remove", "Vet"]),
        ("we don't need cats", ["remove", "Dog"]),
        ("we don't need the visit's fee", ["remove", "Visit"]),
        ("helmets matter", ["add_class", "Keeper"]),
        ("that looks odd", ["connect", "Dog", "", "Vet"]),
    ],
)
async def test_what_was_not_asked_or_does_not_fit_changes_nothing_and_is_named(feedback, wish):
    draft, _ = await refined(practice("class"), feedback, wish)
    assert draft.diagram == practice("class")
    assert texts(draft.notices)[0].startswith("I changed nothing for this part")


@pytest.mark.parametrize("new", ["Vet", "owned dog"])
async def test_after_a_new_name_that_is_taken_or_not_said_it_is_asked_again_without_that(new):
    wishes = ["rename", "Dog", new], ["connect", "Vet", "owns", "Dog"]
    model = ScriptedModel(*(answer("class", wish) for wish in wishes), small=True)
    draft = await refine(model.asker(), practice("class"), "the dog is owned by a vet", Brief(""))
    assert texts(changes(practice("class"), draft.diagram)) == ["+ Vet — Dog: owns"]
    assert "rename" not in str(model.calls[-1])


async def test_a_wish_that_would_tear_the_flow_changes_nothing():
    wish = ["in_parallel", "Weigh pet", "Weigh pet"]
    draft, _ = await refined(practice("activity"), "weigh in parallel", wish)
    assert draft.diagram == practice("activity")


async def test_later_wishes_mean_the_diagram_that_the_feedback_was_about():
    before, wishes = practice("class"), (["remove", "name (Owner)"], ["remove", "name (Pet)"])
    draft, _ = await refined(before, "no name in Owner or Pet", *wishes)
    assert texts(changes(before, draft.diagram)) == ["− Owner.name", "− Pet.name"]


async def test_a_wish_that_fits_in_part_leaves_no_trace():
    wish = ["hand_over", "Book visit", "Nurse", "Vet"]
    draft, _ = await refined(practice("usecase"), "a nurse books visits, not the vet", wish)
    assert draft.diagram == practice("usecase")


async def test_names_may_be_translated_where_the_chat_has_a_language():
    before = practice("class")
    draft, model = await refined(
        before, "es fehlt noch eine Katze", ["add_class", "Cat"], language="en"
    )
    assert texts(changes(before, draft.diagram)) == ["+ Cat"]
    assert "Pfleger" in model.calls[0][0][1].content


async def test_feedback_that_its_limit_cut_off_is_reported():
    names = ["Bell", "Lamp", "Pump", "Seat", "Chain"]
    wishes = (["add_class", name] for name in names[:4])
    draft, _ = await refined(practice("class"), " and ".join(names), *wishes)
    assert "after 4 entries, so what follows “Seat” may be missing" in str(*draft.notices)

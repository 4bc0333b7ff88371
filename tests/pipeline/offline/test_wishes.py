"""Freely worded feedback with a small model."""

from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from diagram.diff import changes
from diagram.files import dump_diagram, load_diagram
from pipeline.agents.brief import Brief
from pipeline.agents.refiner import refine
from tests.pipeline.agents.scripted import ScriptedModel, texts
from tests.pipeline.agents.wished import practice

WISHES = yaml.safe_load(Path(__file__).with_name("wishes.yaml").read_text(encoding="utf-8"))


async def refined(type_, feedback, *answers):
    model = ScriptedModel(*({"edits": edits} for edits in answers), small=True)
    return await refine(model.asker(), practice(type_), feedback, Brief(""))


@pytest.mark.parametrize(
    ("type_", "feedback"), [(type_, feedback) for type_ in WISHES for feedback in WISHES[type_]]
)
async def test_usual_wordings_need_no_model(type_, feedback):
    draft = await refined(type_, feedback)
    assert texts(changes(practice(type_), draft.diagram)) == WISHES[type_][feedback]


@pytest.mark.parametrize(
    ("feedback", "label", "place"),
    [
        ('Add a message "log in" from Owner to Portal at the very beginning', "log in", 0),
        ("Before finding a slot, the portal has to validate the request", "validate request", 1),
        ("Between find slot and free slot, the calendar checks the holidays", "check holidays", 2),
        ("The portal should thank the owner after it gets the free slot", "thank", 3),
        ("the confirmation should come before queue reminder", "confirmation", 3),
        ("At the end the mail service sends a reminder to the owner", "reminder", 5),
    ],
)
async def test_a_message_goes_to_its_place(feedback, label, place):
    draft = await refined("sequence", feedback)
    assert draft.diagram.steps[place].label == label


async def test_the_model_gets_only_what_code_could_not_read():
    sloppy = [{"do": "remove", "name": "Visit"}, *[{"do": "look", "how": "hide methods"}] * 3]
    diagram = (await refined("class", "hide the methods and drop the fee", sloppy)).diagram
    [visit] = (found for found in diagram.classes if found.name == "Visit")
    assert [attribute.name for attribute in visit.attributes] == ["date"]
    assert not diagram.style.view.methods


async def test_a_wish_that_was_not_understood_is_named():
    draft = await refined("class", "The fee can go. Pet must be split up somehow.")
    assert texts(changes(practice("class"), draft.diagram)) == ["− Visit.fee"]
    assert texts(draft.notices) == [
        "I changed nothing for this part; say it on its own: Pet must be split up somehow."
    ]


@pytest.mark.parametrize("type_", WISHES)
@given(data=st.data())
async def test_any_mix_of_two_wordings_gives_a_loadable_diagram(type_, data):
    first, second = (data.draw(st.sampled_from(list(WISHES[type_]))).split() for _ in range(2))
    head, tail = (data.draw(st.integers(0, len(words))) for words in (first, second))
    diagram = (await refined(type_, " ".join(first[:head] + second[tail:]), [])).diagram
    assert load_diagram(dump_diagram(diagram)).diagram == diagram

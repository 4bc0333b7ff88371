"""What grammar alone finds, on invented texts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.linking import by_names
from pipeline.agents.analyst import analyse
from pipeline.agents.architect import relate
from pipeline.drafting.brief import Brief
from pipeline.offline.english.domain import read_domain, with_full_names
from pipeline.offline.english.tagging import is_english
from pipeline.offline.english.verbs import label_in
from tests.pipeline.agents.scripted import ScriptedModel, texts

ORCHARD = """The system supports an orchard. Each meadow has a name and a size.
A meadow consists of several rows and each row has many trees. Every tree has a height.
The planting date of each tree is recorded. A row is identified by a number.
There are two kinds of workers: pickers and drivers. Each worker has a name and an hourly wage.
Pickers fill several wooden crates. Each picker works in one row. Drivers collect the crates.
Every driver has a licence. A crate's weight is stored, and whether it is sealed.
If a tree is ill, the driver avoids that meadow."""


def found(text, *settled):
    return read_domain(text, settled, 16).classes


@pytest.mark.parametrize(
    ("text", "attributes"),
    [
        ("Each kiln has a name, a chimney and a capacity.", ["name", "chimney", "capacity"]),
        ("The brand and year of purchase are stored for kilns.", ["brand", "year of purchase"]),
        ("We record a kiln's temperature.", ["temperature"]),
        ("A kiln is old. Its serial number is kept.", ["serial number"]),
        ("A kiln has a start and end date.", ["start date", "end date"]),
        ("The number of shelves of each kiln is known.", ["number of shelves"]),
        ("For a kiln we note whether it is in use.", ["is in use"]),
        ("Each kiln has a number of shelves.", []),
        ("A kiln burns a type of clay for a long time.", []),
    ],
)
def test_the_ways_to_say_that_a_thing_has_a_value(text, attributes):
    assert found(text, "kiln")["kiln"] == attributes


def test_a_value_goes_to_the_class_that_it_is_said_of():
    text = "A potter owns many kilns, each of which has a size, and the potter has an address."
    assert found(text, "potter", "kiln") == {"potter": ["address"], "kiln": ["size"]}


def test_a_value_with_values_of_its_own_is_a_class_and_the_software_is_none():
    text = "The system lists each city. Each city has a name. The system has a version."
    assert list(found(text)) == ["city"]


def test_a_short_form_means_the_one_class_that_it_can():
    [statement] = with_full_names("Each kit needs one manual.", ["RepairKit", "Manual"])
    assert statement.in_order(["RepairKit", "Manual"]) == ["RepairKit", "Manual"]


def test_what_does_not_fit_is_named():
    domain = read_domain("Each jug has a size. Each vase has a size. Bowls exist.", [], 2)
    assert (list(domain.classes), domain.left_out) == (["jug", "vase"], ["bowl"])


def test_other_languages_are_left_to_the_model():
    assert is_english(ORCHARD)
    assert not is_english("Jede Wiese hat einen Namen. An der Wiese stehen Bäume.")


async def test_a_longer_text_needs_no_model():
    asker = ScriptedModel(small=True).asker()
    draft = await analyse(asker, "class", Brief(ORCHARD))
    assert {c.name: [a.name for a in c.attributes] for c in draft.diagram.classes} == {
        "Meadow": ["name", "size"],
        "Row": ["number"],
        "Tree": ["height", "plantingDate"],
        "Worker": ["name", "hourlyWage"],
        "Picker": [],
        "Driver": ["licence"],
        "Crate": ["weight", "isSealed"],
    }
    assert texts(draft.notices) == []
    diagram = by_names((await relate(asker, draft.diagram, Brief(ORCHARD))).diagram)
    assert {(r.source, r.label or r.kind, r.target) for r in diagram.relations} == {
        ("Picker", "inheritance", "Worker"),
        ("Driver", "inheritance", "Worker"),
        ("Meadow", "composition", "Row"),
        ("Row", "has", "Tree"),
        ("Picker", "fill", "Crate"),
        ("Picker", "works in", "Row"),
        ("Driver", "collect", "Crate"),
        ("Driver", "avoids", "Meadow"),
    }
    assert asker.usage.calls == 0


@pytest.mark.parametrize(
    ("words", "label"),
    [
        ("may also be assigned to several", "is assigned to"),
        ("houses many", "houses"),
        ("which has to pay for each", "pay for"),
        ("of the", ""),
        ("is a", ""),
        ("", ""),
    ],
)
def test_the_label_is_the_verb_between_two_classes(words, label):
    assert label_in(words) == label


async def test_a_thing_named_once_is_a_class_if_it_owns_a_value_and_many_beats_one():
    more = (
        " A meadow needs many hives, each of which has a colour. A picker takes part in a harvest."
        " Each harvest has a date. A picker can join several harvests."
    )
    asker, brief = ScriptedModel(small=True).asker(), Brief(ORCHARD + more)
    draft = await analyse(asker, "class", brief)
    diagram = by_names((await relate(asker, draft.diagram, brief)).diagram)
    assert [a.name for c in diagram.classes if c.name == "Hive" for a in c.attributes] == ["colour"]
    [joins] = [relation for relation in diagram.relations if relation.target == "Harvest"]
    assert joins.target_multiplicity == "0..*"


@given(st.lists(st.sampled_from([*ORCHARD.split(), "'s", "(", "e.g.", "/", "字", "_", "²"])))
def test_any_words_give_only_names_from_them(words):
    text = " ".join(words)
    classes = found(text)
    assert all(name[:3] in text.lower() for name in classes)
    assert all(statement.text for statement in with_full_names(text, [*classes, "?"]))

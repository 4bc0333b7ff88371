"""Texts beyond one call: parts, merging, areas, and what a slow model leaves unread."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.notice import UserError
from diagram.io.files import load_diagram
from diagram.summary import element_names
from diagram.types.classes.model import ClassDiagram
from pipeline.agents.analyst import analyse
from pipeline.agents.architect import relate
from pipeline.agents.extender import extend
from pipeline.agents.refiner import refine
from pipeline.agents.tutor import explain
from pipeline.drafting.brief import ALL_AREAS, Brief
from pipeline.drafting.merging import merged
from pipeline.intake.areas import MAX_AREAS, areas_in
from pipeline.intake.origins import Origin, Requirements, joined
from pipeline.intake.passages import relevant, richest, size, split, without_labels
from pipeline.llm.base import Abilities, Completion, prompt_too_long
from pipeline.llm.local import LOCAL_ABILITIES
from pipeline.long_texts import gist
from tests.files import chapters
from tests.pipeline.agents.scripted import ScriptedModel, elements, relations, texts
from tests.strategies import examples

NARROW = Abilities(context_tokens=6000)
FILLER = "The weather in the harbour was fine on that day, as the log notes.\n"


class Literal(ScriptedModel):
    """Finds just what "Each A must have a B." says, and refuses what is beyond its context."""

    def __init__(self, abilities=NARROW, most=None):
        super().__init__()
        self.abilities, self.seen = abilities, []
        self._most = most or abilities.context_tokens * 3

    async def complete(self, messages, schema):
        if size(messages[-1].content) > self._most:
            raise prompt_too_long(self.name)
        text = re.search(r"<requirements>(.*)</requirements>", messages[-1].content, re.S)[1]
        self.seen.append(text)
        pairs = re.findall(r"Each (\w+) must have a (\w+)\.", text)
        names = dict.fromkeys(name for pair in pairs for name in pair)
        answers = {
            "classes": [{"name": name} for name in names],
            "relations": [{"source": source, "target": target} for source, target in pairs],
            "edits": [],
            "answer": "So it is.",
        }
        return Completion(
            json.dumps({k: v for k, v in answers.items() if k in schema["properties"]})
        )


def in_file(text, name="spec.md", request="", **options):
    parts = [Requirements.of(request, Origin()), Requirements.of(text, Origin(file=name))]
    return Brief("", **options).about(joined(parts))


SPREAD = (FILLER * 60).join(f"Each Dock{n} must have a Dock{n + 1}.\n" for n in range(6))


@pytest.mark.parametrize("options", [{}, {"abilities": Abilities(), "most": 6000}])
async def test_all_parts_are_read_and_merged(options):
    model, shown = Literal(**options), []
    brief = in_file(SPREAD)
    found = await analyse(model.asker(), "class", brief, shown.append)
    assert element_names(found.diagram) == [f"Dock{n}" for n in range(7)]
    assert sum(text.count(FILLER[:-1]) for text in model.seen) == SPREAD.count(FILLER)
    assert re.fullmatch(r"Reading part (\d+) of \1…", str(shown[-1]))
    related = await relate(model.asker(), found.diagram, brief)
    assert len(related.diagram.relations) == 6
    assert not (found.notices or found.areas or related.notices)


async def test_the_request_goes_with_every_part():
    model = Literal()
    await analyse(model.asker(), "class", in_file(SPREAD, request="Only the docks matter."))
    assert len(model.seen) > 1 and all("Only the docks" in text for text in model.seen)


async def test_feedback_and_questions_get_the_passages_that_they_are_about():
    model, diagram = Literal(), ClassDiagram()
    await refine(model.asker(), diagram, "add Dock6", Brief(SPREAD))
    await explain(model.asker(), "What is a Dock6?", diagram, SPREAD)
    assert ["Each Dock5 must have a Dock6." in text for text in model.seen] == [True, True]


def diagram(**fields):
    return load_diagram(json.dumps({"type": "class", **fields})).diagram


def test_merging_unites_members_and_keeps_what_was_there():
    ship = {"name": "Ship", "attributes": [{"name": "flag"}], "evidence": [{"quote": "one"}]}
    again = {"name": "ship", "attributes": [{"name": "Flag", "type": "Land"}, {"name": "draught"}]}
    first = diagram(title="Port", classes=[ship | {"id": "theirs"}])
    further = diagram(
        title="Other",
        classes=[again | {"evidence": [{"quote": "two"}]}, {"name": "Pilot"}],
        relations=[{"source": "Pilot", "target": "ship"}],
    )
    both = merged(first, further)
    assert elements(both) == elements(
        diagram(
            title="Port",
            classes=[
                {
                    "name": "Ship",
                    "attributes": [{"name": "flag", "type": "Land"}, {"name": "draught"}],
                },
                {"name": "Pilot"},
            ],
        )
    )
    assert both.relations[0].target == "theirs"
    assert [evidence.quote for evidence in both.classes[0].evidence] == ["one", "two"]
    assert merged(both, further) == both


PORT = chapters("Dock", "Crew") + "\n\n" + chapters("Cargo", sentences=20)


async def test_too_many_elements_give_the_main_area_and_offer_the_rest():
    found = await analyse(Literal().asker(), "class", in_file(PORT))
    assert element_names(found.diagram) == [f"Cargo{n}" for n in range(21)]
    assert found.areas == ((1, "Dock"), (2, "Crew"), (ALL_AREAS, ""))
    assert "only the area “Cargo”" in texts(found.notices)[1]
    assert found.brief.requirements == chapters("Cargo", sentences=20)


@pytest.mark.parametrize(
    ("brief", "count"),
    [
        (in_file(PORT, area=2), 13),
        (in_file(PORT, request="the crew, please"), 13),
        (in_file(PORT, area=ALL_AREAS), 47),
        (in_file(PORT, readable_elements=47), 47),
        (Brief(PORT), 47),
    ],
)
async def test_the_area_can_be_chosen(brief, count):
    found = await analyse(Literal().asker(), "class", brief)
    assert len(found.diagram.classes) == count


async def test_an_area_that_does_not_exist_is_refused():
    with pytest.raises(UserError, match="no area 4; the text has 3"):
        await analyse(Literal().asker(), "class", in_file(PORT, area=4))


BODY = "A ship docks.\n" * 20


@pytest.mark.parametrize(
    "text",
    [
        f"# Port\n## 1. Ships\n{BODY}### Small\nYes.\n## 2. Crews\n{BODY}",
        f"1 Port\n1.1 Ships\n{BODY}1.2 Crews\n{BODY}",
        f"R 1: Ships\n{BODY}R 2: Crews\n{BODY}",
        f"Ships\n-----\n{BODY}Crews\n-----\n{BODY}",
    ],
)
def test_areas_follow_headings(text):
    assert areas_in(Requirements(text)).others(None) == ((1, "Ships"), (2, "Crews"))


def test_areas_follow_folders_and_are_few():
    def titles(*names):
        files = joined(Requirements.of(BODY, Origin(file=name)) for name in names)
        return [title for _, title in areas_in(files).others(None)]

    assert titles(*(f"p.zip/{f}/{n}.py" for f in "abc" for n in "xy")) == ["a", "b", "c"]
    assert titles(*(f"p/{n}" for n in range(2 * MAX_AREAS)))[-1] == "22 – 23"


async def test_a_slow_model_reads_the_richest_stretch_and_says_which():
    pages = [FILLER * 80, chapters("Dock", sentences=4) + "\n" + FILLER * 80, FILLER * 80]
    sourced = joined(
        Requirements.of(t, Origin(file="a.pdf", page=n)) for n, t in enumerate(pages, 1)
    )
    model, brief = Literal(Abilities(context_tokens=7000, max_parts=1)), Brief("").about(sourced)
    found = await analyse(model.asker(), "class", brief)
    assert element_names(found.diagram) == [f"Dock{n}" for n in range(5)]
    assert texts(found.notices)[0] == (
        "This model is slow, so it read only 15% of the text: from “The weather in the harbour was "
        "…” (a.pdf, page 1) to “… Each Dock3 must have a Dock4.” (a.pdf, page 2). All before and "
        "after that is unread."
    )
    assert found.areas
    feedback = Requirements.of("add a Crane", Origin(version=2))
    await relate(model.asker(), found.diagram, brief.about(joined([sourced, feedback])))
    first, second = (text.strip() for text in model.seen)
    assert second == f"{first}\n\n\nadd a Crane"
    assert "Each Dock2" in gist(brief)


def test_numbering_and_form_fields_are_kept_from_a_small_model():
    record = "ID: {0} Rank: 2\nText: A ship docks.\nR 1.{0}: It has a flag.\nOwner: QA\n"
    text = "Pilot: one who steers\n" + "".join(map(record.format, range(3)))
    lines = [line for line in without_labels(text).splitlines() if line]
    assert lines == ["Pilot: one who steers", *["A ship docks.", "It has a flag."] * 3]


async def test_a_german_document_gives_its_nouns_though_the_model_repeats_one():
    rules = "R {0}.1: Jedes Schiff muss einen Lotsen haben.\n"
    rules += "R {0}.2: Der Lotse meldet {0} Schiffe im Hafen.\n"
    model = ScriptedModel({"classes": [{"name": "Hafen"}] * 3})
    model.abilities = LOCAL_ABILITIES
    found = await analyse(model.asker(), "class", in_file("".join(map(rules.format, range(99)))))
    assert sorted(element_names(found.diagram)) == ["Hafen", "Lotse", "Schiff"]
    choices = model.last_schema["properties"]["classes"]["items"]["properties"]["name"]
    assert sorted(choices["enum"]) == ["Hafen", "Lotse", "Schiff"]


async def test_grammar_reads_all_of_a_long_english_text():
    rules = "Each {0} has a name. A {0} owns many {1}s. The {1} belongs to one {0}.\n"
    ships, crews = rules.format("captain", "ship"), rules.format("pilot", "boat")
    model = Literal(LOCAL_ABILITIES)
    brief = in_file(f"# Ships\n{ships * 40}# Crews\n{crews * 40}")
    found = await analyse(model.asker(), "class", brief)
    assert {"Captain", "Ship", "Pilot", "Boat"} <= set(element_names(found.diagram))
    assert found.areas == ((1, "Ships"), (2, "Crews"))
    related = await relate(model.asker(), found.diagram, found.brief)
    assert len(relations(related.diagram)) >= 2
    assert not model.seen


async def test_a_small_model_extends_by_drafting():
    before = diagram(classes=[{"name": "Ship", "attributes": [{"name": "flag"}]}, {"name": "Dock"}])
    added = in_file("Each Ship must have a Pilot.")
    after = (await extend(Literal(LOCAL_ABILITIES).asker(), before, "", added, print)).diagram
    assert after.classes[:2] == [
        old.model_copy(update={"evidence": new.evidence})
        for old, new in zip(before.classes, after.classes, strict=False)
    ]
    assert element_names(after)[2:] == ["Pilot"]
    assert len(relations(after)) == 1
    asker = Literal(LOCAL_ABILITIES).asker()
    renamed = await extend(asker, before, "rename Dock to Quay", added, print)
    assert element_names(renamed.diagram) == ["Ship", "Quay", "Pilot"]


LONG_TEXTS = st.lists(
    st.sampled_from(["a", "must ", "本" * 300, ". ", "\n", "\n# H\n", "b c " * 200])
)


@examples(60)
@given(LONG_TEXTS.map("".join).filter(bool), st.integers(1000, 3000))
def test_parts_fit_and_lose_nothing(text, most):
    parts = split(text, most)
    assert "".join(parts) == text
    assert all(size(part) <= most for part in parts)
    assert size(text[slice(*richest(text, most))]) <= most
    assert size(relevant(text, "b", Abilities(context_tokens=2048))) <= 1000
    if areas := areas_in(Requirements(text)):
        assert "".join(text[area.start : area.end] for area in areas.areas) == text

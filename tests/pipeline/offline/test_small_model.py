"""The small model's path, with answers that have its usual faults."""

import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.io.files import dump_diagram, load_diagram
from diagram.rules import check
from diagram.types import DIAGRAM_TYPES
from pipeline.agents.analyst import analyse
from pipeline.agents.architect import relate
from pipeline.agents.refiner import refine
from pipeline.agents.validator import repair
from pipeline.drafting.brief import Brief
from pipeline.evidence.sentences import Sentences
from pipeline.evidence.tracing import assumed, traced
from pipeline.llm.asking import UnusableAnswerError
from pipeline.llm.base import Completion
from pipeline.llm.prompting import Prompt, bundled_prompt
from pipeline.text.matching import same_name, singular
from tests.answers import SCRIPTS
from tests.diagram.helpers import edited, loaded, op, sample
from tests.pipeline.agents.scripted import ScriptedModel, elements, relations, texts
from tests.plan_answers import PLANS


async def drafted(type_, text, *answers):
    model = ScriptedModel(*answers, small=True)
    first = await analyse(model.asker(), type_, Brief(text))
    second = await relate(model.asker(), first.diagram, Brief(text))
    for answer, (_, schema) in zip(answers, model.calls, strict=True):
        jsonschema.validate(answer, schema)
    assert check(second.diagram) == []
    return second.diagram, texts([*first.notices, *second.notices]), model


def thing(name, *attributes):
    return {"name": name, "attributes": list(attributes)}


def line(source, target, **fields):
    return {"source": source, "target": target, **fields}


def examples(prompt, language):
    turns = Prompt.parse(bundled_prompt(prompt)).examples_for(language)
    return [
        (a.content, json.loads(b.content)) for a, b in zip(turns[::2], turns[1::2], strict=True)
    ]


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("type_", DIAGRAM_TYPES)
async def test_each_example_fits_its_own_schema_and_gives_a_sound_diagram(type_, language):
    given, first = examples(f"{type_}-analyst", language)[0]
    text = given.partition("<requirements>")[2].partition("</")[0].strip()
    second = [answer for _, answer in examples(f"{type_}-architect", language)]
    second += [answer for _, answer in examples("inheritance", language)[:1] if type_ == "class"]
    diagram, _, model = await drafted(type_, text, first, *second)
    assert model.calls[0][0][1].content == given
    assert diagram.title == first["title"] and relations(diagram)


async def test_what_the_text_lacks_is_marked_and_not_dropped():
    text = "Ein Klassendiagramm für einen Hafen mit Booten und Kränen"
    classes = [thing("Boot", "Länge", "Kran"), thing("Kran"), thing("Steg\x1b"), thing("Boote")]
    lines = [line("Kran", "Boot", label="hebt", target_multiplicity="0..*")]
    more = [line("Boot", "Steg", label="liegt an", target_multiplicity="1")]
    answers = {"title": "Hafen", "classes": classes}, {"relations": lines}, {"relations": more}
    diagram, notices, model = await drafted("class", text, *answers)
    assert elements(diagram) == ["Boot (länge)", "Kran", "Steg"]
    assert relations(diagram) == ["Kran — 0..* Boot: hebt", "Boot — 1 Steg: liegt an"]
    assert notices == ["Assumed, with no passage in the text: Boot.länge."]
    assert ": Steg" in str(*assumed(traced(diagram, Sentences(Brief(text).sourced))))
    assert "Gehege" in model.calls[0][0][1].content
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"relations": lines}, model.last_schema)


@pytest.mark.parametrize("names", [("Enclosure", "Animal"), ("Morning",), ()])
async def test_chatter_makes_no_diagram(names):
    model = ScriptedModel({"title": "Morning", "classes": list(map(thing, names))}, small=True)
    assert (await analyse(model.asker(), "class", Brief("Good morning!"))).diagram.elements() == []


async def test_known_names_carry_over():
    model = ScriptedModel({"participants": [{"name": "web shops"}]}, small=True)
    brief = Brief("The web shop waits.", known_names=("WebShop",))
    assert elements((await analyse(model.asker(), "sequence", brief)).diagram) == ["WebShop"]


async def test_each_use_case_gets_one_line_and_only_an_actor_starts_an_association():
    first = {"title": "Pool", "actors": ["Swimmer"], "use_cases": ["Book lane", "Pay"]}
    lines = [line("Swimmer", "Book lane"), line("Book lane", "Pay", kind="include")]
    text = "Swimmers book lanes and pay."
    diagram, _, model = await drafted("usecase", text, first, {"relations": lines})
    assert len(diagram.relations) == 2
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"relations": [line("Pay", "Book lane"), lines[1]]}, model.last_schema)


async def test_code_adds_the_start_the_ends_the_decisions_and_the_merges():
    actions = [{"lane": "Cook", "name": name} for name in ("Taste", "Add salt", "Serve")]
    flows = [
        line("Taste", "Add salt", guard="bland"),
        line("Taste", "Serve"),
        line("Add salt", "Taste"),
    ]
    text = "Taste. If it is bland, add salt and taste again. Serve."
    diagram, _, _ = await drafted(
        "activity", text, {"title": "Soup", "actions": actions}, {"flows": flows}
    )
    kinds = {node.id: node.name if node.kind == "action" else node.kind for node in diagram.nodes}
    assert {(kinds[f.source], f.guard, kinds[f.target]) for f in diagram.flows} == {
        ("initial", "", "merge"),
        ("merge", "", "Taste"),
        ("Taste", "", "decision"),
        ("decision", "bland", "Add salt"),
        ("decision", "else", "Serve"),
        ("Add salt", "", "merge"),
        ("Serve", "", "final"),
    }
    assert diagram.lanes == []


async def test_a_reply_to_no_call_is_a_message():
    parties = [{"name": name, "kind": "participant"} for name in ("Till", "Bank")]
    steps = [
        line("Till", "Bank", label="ask", kind="reply"),
        line("Bank", "Till", label="ok", kind="reply"),
    ]
    answers = {"title": "Pay", "participants": parties}, {"steps": steps}
    diagram, _, _ = await drafted("sequence", "The till asks the bank.", *answers)
    assert [step.kind for step in diagram.steps] == ["sync", "reply"]


async def test_a_list_that_its_limit_cut_off_is_reported():
    names = [f"Part{number}" for number in range(100)]

    async def reports(states):
        model = ScriptedModel({"title": "", "states": states}, small=True)
        return texts((await analyse(model.asker(), "state", Brief(". ".join(names)))).notices)

    assert (
        "after 16 entries, so what follows “Part15” may be missing"
        in (await reports(names[:16]))[0]
    )
    assert await reports(names[:15]) == await reports([*names[:15], names[0]]) == []


async def test_loops_and_parallel_lines_stay_and_repeats_go():
    ways = [("Open", "Shut", "timeout"), ("Open", "Shut", "button"), ("Open", "Open", "tick")]
    written = [line(a, b, trigger=trigger) for a, b, trigger in (*ways, ways[0])]
    answers = {"title": "Door", "states": ["Open", "Shut"]}, {"transitions": written}
    diagram, _, _ = await drafted("state", "A door is open or shut.", *answers)
    assert relations(diagram) == ["start → Open", *(f"{a} → {b}: {t}" for a, b, t in ways)]


async def test_an_association_that_only_fills_the_list_goes():
    ways = [("Pilot", "Ship", "steers"), ("Pilot", "Ship", "boards"), ("Pilot", "Ship", "owns")]
    ways += [("Ship", "Ship", "has"), ("Ship", "Ship", "tows")]
    written = [line(a, b, label=label, target_multiplicity="1") for a, b, label in ways]
    text = "In our harbour, each pilot boards and steers a ship. A ship has a name and tows one."
    first = {"title": "Port", "classes": [thing("Pilot"), thing("Ship")]}
    diagram, _, _ = await drafted("class", text, first, {"relations": written})
    assert [relation.label for relation in diagram.relations] == ["steers", "boards", "tows"]


async def test_what_the_team_drew_before_step_2_is_completed():
    nodes = [{"id": "s", "kind": "initial"}, "Pack", "Ship", "Bill"]
    before = loaded("activity", nodes=nodes, flows=[line("Pack", "Ship")])
    model = ScriptedModel({"flows": [line("Ship", "Bill")]}, small=True)
    after = (await relate(model.asker(), before, Brief("Pack, ship and bill."))).diagram
    assert (check(after), len(after.nodes), len(after.flows)) == ([], 5, 4)


async def test_a_topic_may_stand_under_two_parents_and_a_farm_may_have_the_examples_animal():
    topics = [("Rome", ""), ("Hotel", "Rome"), ("Paris", "Trip"), ("Hotel", "Paris")]
    answer = {
        "title": "Trip",
        "form": "mindmap",
        "topics": [{"name": n, "parent": p} for n, p in topics],
    }
    diagram, _, _ = await drafted("mindmap", "A trip to Rome and Paris", answer)
    assert [topic.name for topic in diagram.topics] == [name for name, _ in topics]
    model = ScriptedModel(
        {"title": "Farm", "classes": [thing("Animal"), thing("Barn")]}, small=True
    )
    assert elements((await analyse(model.asker(), "class", Brief("a farm"))).diagram) == [
        "Animal",
        "Barn",
    ]


@pytest.mark.parametrize(
    ("answer", "is_shown"), [('{"states": ["Up"]}', True), ('{"old": 1}', False)]
)
async def test_a_teams_example_is_shown_if_it_fits_the_schema(answer, is_shown):
    own = f"Ours.\n\n## Example input\n\nA lift.\n\n## Example answer\n\n{answer}"
    model = ScriptedModel({"title": "Door", "states": ["Open"]}, small=True)
    await analyse(model.asker(prompt_text=lambda _: own), "state", Brief("A door is open."))
    system, example, *_ = model.calls[0][0]
    assert system.content.startswith("Ours.") and (example.content == "A lift.") == is_shown


async def test_a_server_that_ignores_the_schema_gives_a_clear_error():
    model = ScriptedModel(*[{"classes": [{"title": 3}]}] * 3, small=True)
    with pytest.raises(UnusableAnswerError):
        await analyse(model.asker(), "class", Brief("A port has ships."))


async def test_a_small_model_is_not_asked_to_repair():
    faulty = edited(sample("usecase"), op("add_actor", name="Cat"))
    model = ScriptedModel(small=True)
    assert (await repair(model.asker(), faulty, check(faulty), Brief("x"))).diagram == faulty


def test_plurals_are_one_name_and_other_forms_are_not():
    assert same_name("Copies", ["Book", "copy"]) == "copy"
    assert same_name("Booking", ["Book"]) is same_name("TypeA", ["Type"]) is None
    assert same_name("OrGate", ["AndGate"]) is same_name("CheckIn", ["Check"]) is None
    nouns = ["Copies", "Boxes", "Movies", "Cars", "Address", "Status", "Bus"]
    assert list(map(singular, nouns)) == ["Copy", "Box", "Movie", "Car", *nouns[4:]]


class Babbler(ScriptedModel):
    """Answers anything that the schema allows, mostly with words from the given text."""

    def __init__(self, data, text):
        super().__init__(small=True)
        self.draw = data.draw
        self.words = st.sampled_from([*text.split(), " ", "?", "start", "{x}", "a b c", "a\x07b"])

    async def complete(self, messages, schema):
        return Completion(json.dumps(self.value(schema)))

    def value(self, schema):
        if "anyOf" in schema:
            return self.value(self.draw(st.sampled_from(schema["anyOf"])))
        if schema["type"] == "object":
            return {name: self.value(part) for name, part in schema["properties"].items()}
        if "prefixItems" in schema:
            return list(map(self.value, schema["prefixItems"]))
        if schema["type"] == "integer":
            return self.draw(st.integers(0, 999))
        if schema["type"] == "boolean":
            return self.draw(st.booleans())
        if schema["type"] == "array":
            length = self.draw(st.integers(schema["minItems"], schema["maxItems"]))
            return [self.value(schema["items"]) for _ in range(length)]
        return self.draw(st.sampled_from(schema["enum"]) if "enum" in schema else self.words)


_FEEDBACK_WORDS = "add remove rename has many is a can to between red left of wider before , . ?"
_FEEDBACK_WORDS += " only if otherwise parallel not instead part answer method end note"
_FEEDBACK_WORDS += " after under move later 3 days May 2030-02-30 120% keep suggestions"


@pytest.mark.parametrize("type_", DIAGRAM_TYPES)
@given(data=st.data())
async def test_whatever_the_model_writes_gives_a_loadable_diagram(type_, data):
    text = (SCRIPTS | PLANS)[type_].requirements
    asker, brief = Babbler(data, text).asker(), Brief(text)
    diagram = (await analyse(asker, type_, brief)).diagram
    assert "\\u0007" not in dump_diagram(diagram)
    vocabulary = [*_FEEDBACK_WORDS.split(), *(e.name for e in diagram.elements())]
    for _ in range(2):
        feedback = " ".join(data.draw(st.lists(st.sampled_from(vocabulary), max_size=6)))
        diagram = (await refine(Babbler(data, feedback).asker(), diagram, feedback, brief)).diagram
        diagram = (await relate(asker, diagram, brief)).diagram
    assert load_diagram(dump_diagram(diagram)).diagram == diagram

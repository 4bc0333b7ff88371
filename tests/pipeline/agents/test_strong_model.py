import json

import pytest

from diagram.diff import changes
from diagram.io.files import dump_diagram, load_diagram
from diagram.rules import check
from diagram.summary import element_names
from diagram.types import CORE_TYPES, DIAGRAM_TYPES, FURTHER_TYPES, MODELS
from pipeline.agents.analyst import analyse
from pipeline.agents.architect import relate
from pipeline.agents.refiner import refine
from pipeline.agents.validator import repair
from pipeline.drafting.applying import Task
from pipeline.drafting.brief import Brief
from pipeline.drafting.shapes import SHAPES
from pipeline.llm.asking import UnusableAnswerError
from pipeline.llm.schemas import strict
from tests import answers
from tests.answers import SCRIPTS, TITLES
from tests.pipeline.agents.scripted import ScriptedModel, StrictModel, elements, relations, texts

BRIEF = Brief("The requirements.")


async def analysed(type_):
    return (await analyse(ScriptedModel(SCRIPTS[type_].analyst).asker(), type_, BRIEF)).diagram


async def related(type_, diagram=None):
    model = ScriptedModel(SCRIPTS[type_].architect)
    return (await relate(model.asker(), diagram or await analysed(type_), BRIEF)).diagram


async def refined(diagram, answer):
    return (await refine(ScriptedModel(answer).asker(), diagram, "feedback", BRIEF)).diagram


@pytest.mark.parametrize("type_", CORE_TYPES)
async def test_each_step_takes_one_call_and_gives_a_sound_diagram(type_):
    script = SCRIPTS[type_]
    model = StrictModel(script.analyst, script.architect, script.refiner)
    asker, brief = model.asker(), Brief(script.requirements)

    first = (await analyse(asker, type_, brief)).diagram
    untouched = first.model_copy(deep=True)
    second = (await relate(asker, first, brief)).diagram
    third = (await refine(asker, second, script.feedback, brief)).diagram

    assert [TITLES[schema["title"]] for _, schema in model.calls] == [
        (type_, agent) for agent in ("analyst", "architect", "refiner")
    ]
    assert first == untouched
    assert first.title == script.analyst["title"]
    assert not relations(first)
    assert relations(second)
    assert all(item in second.items() for item in first.items())
    assert check(second) == check(third) == []
    assert set(element_names(third)) - set(element_names(second)) == {script.added}
    assert load_diagram(dump_diagram(third)).diagram == third


@pytest.mark.parametrize("type_", CORE_TYPES)
async def test_feedback_at_step_one_survives_the_architect_and_is_not_doubled(type_):
    reviewed = await refined(await analysed(type_), SCRIPTS[type_].refiner)
    once = await related(type_, reviewed)
    assert all(item in once.items() for item in reviewed.items())

    handles = ("control_nodes", "pseudo_states")
    again = {k: v for k, v in SCRIPTS[type_].architect.items() if k not in handles}
    twice = (await relate(ScriptedModel(again).asker(), once, BRIEF)).diagram
    assert sorted(relations(twice)) == sorted(relations(once))


def _schemas():
    for type_, shapes in SHAPES.items():
        for shape in vars(shapes).values():
            yield strict(shape.schema_for(Task(MODELS[type_](), "")))


def _nodes(node):
    yield node
    children = [*node.get("properties", {}).values(), *node.get("$defs", {}).values()]
    for child in [*children, *node.get("anyOf", []), *filter(None, [node.get("items")])]:
        yield from _nodes(child)


@pytest.mark.parametrize("schema", list(_schemas()), ids=lambda schema: schema["title"])
def test_schemas_keep_to_what_strict_providers_take(schema):
    def depth(node, path):
        name = node.get("$ref", "").rpartition("/")[2]
        assert name not in path, "recursive"
        inner = [depth(schema["$defs"][name], (*path, name))] if name else []
        inner += [depth(n, path) for n in list(_nodes({**node, "$defs": {}}))[1:] if "$ref" in n]
        return 1 + max(inner, default=0)

    nodes = list(_nodes(schema))
    assert schema["title"] in TITLES or schema["title"].lower().startswith(FURTHER_TYPES)
    assert schema["type"] == "object"
    assert all(node.get("properties") for node in nodes if node.get("type") == "object")
    assert sum("anyOf" in node for node in nodes) <= 4
    assert not any(word in json.dumps(schema) for word in ('"oneOf"', '"allOf"', '"null"'))
    assert depth(schema, ()) <= 10


async def test_the_analyst_is_told_of_known_names_and_wanted_detail():
    model = ScriptedModel({"classes": []}, {"classes": []})
    await analyse(model.asker(), "class", Brief("Hives.", technical=True, known_names=("Hive",)))
    assert "<known_names>\nHive\n" in model.last_words
    assert "<detail>\ntechnical\n" in model.last_words
    await analyse(model.asker(), "class", Brief("Hives."))
    assert model.last_words == "<requirements>\nHives.\n</requirements>"


async def test_colours_and_assumptions_reach_the_draft():
    answer = SCRIPTS["class"].analyst | {"assumptions": ["A loan is for one book."]}
    draft = await analyse(ScriptedModel(answer).asker(), "class", BRIEF)
    names = {element.id: element.name for element in draft.diagram.elements()}
    assert [(names[f.element], f.colour) for f in draft.diagram.style.fills] == [
        ("Member", "blue"),
        ("Student", "blue"),
    ]
    assert texts(draft.notices) == ["Assumed: A loan is for one book."]


async def test_nulls_and_bare_member_names_are_understood():
    answer = {"title": None, "classes": [{"name": " Hive ", "attributes": ["size"], "kind": None}]}
    assert elements((await analyse(ScriptedModel(answer).asker(), "class", BRIEF)).diagram) == [
        "Hive (size)"
    ]


async def test_nothing_to_model_gives_no_elements_and_needs_no_architect():
    model = ScriptedModel({"title": "", "classes": []})
    empty = (await analyse(model.asker(), "class", Brief("Good morning!"))).diagram
    assert empty.elements() == []
    assert (await relate(model.asker(), empty, BRIEF)).diagram == empty
    assert (await analyse(model.asker(), "class", Brief(" "))).diagram == empty
    assert len(model.calls) == 1


async def test_the_architect_cannot_bring_back_a_removed_class():
    reviewed = await refined(await analysed("class"), answers.remove("Library"))
    model = ScriptedModel(*[SCRIPTS["class"].architect] * 3)
    draft = await relate(model.asker(), reviewed, BRIEF)
    assert "nothing in the diagram has the name or id 'Library'" in model.last_words
    assert element_names(draft.diagram) == element_names(reviewed)
    assert len(draft.diagram.relations) == 3
    assert texts(draft.notices) == [
        "Left out, because it does not fit the diagram: Library – Book."
    ]


async def test_the_teams_relation_wins_over_the_architects():
    theirs = answers.add_relation("Book", "Library", target_multiplicity="1..*")
    diagram = await related("class", await refined(await analysed("class"), theirs))
    assert [line for line in relations(diagram) if "Library" in line] == ["Book — 1..* Library"]


async def test_the_teams_message_moves_to_its_place_in_the_sequence():
    message = {"step": "message", "source": "Meter", "target": "Bank", "label": "Charge card"}
    theirs = answers.edits({"op": "add_steps", "steps": [message]})
    diagram = await related("sequence", await refined(await analysed("sequence"), theirs))
    assert relations(diagram)[:3] == [
        "Driver → Meter: enter plate",
        "Meter → Bank: Charge card",
        "Bank → Meter: result (reply)",
    ]


async def test_an_edit_that_cannot_apply_goes_back_with_its_fault():
    diagram = await related("class")
    model = ScriptedModel(answers.rename("Boook", "Title"), answers.rename("Book", "Title"))
    draft = await refine(model.asker(), diagram, "call it Title", BRIEF)
    assert "did you mean 'Book'?" in model.last_words
    assert texts(changes(diagram, draft.diagram)) == ["Book → Title"]


async def test_feedback_is_never_applied_by_half():
    half = answers.together(answers.remove("Loan"), answers.remove("Unicorn"))
    with pytest.raises(UnusableAnswerError, match="Unicorn"):
        await refine(ScriptedModel(half, half, half).asker(), await related("class"), "x", BRIEF)


async def test_no_edits_is_an_answer():
    diagram = await related("class")
    model = ScriptedModel(answers.edits(remarks=["There is no {Unicorn}."]))
    draft = await refine(model.asker(), diagram, "remove the unicorn", BRIEF)
    assert draft.diagram == diagram
    assert texts(draft.notices) == ["There is no {Unicorn}."]


async def test_a_repair_is_kept_only_if_it_reduces_the_faults():
    lonely = answers.edits({"op": "add_use_case", "name": "Refund"})
    diagram = await refined(await related("usecase"), lonely)
    useless, good = answers.rename("Refund", "Pay back"), answers.add_relation("Manager", "Refund")
    model = ScriptedModel(useless, "?", "?", "?", good)

    assert (await repair(model.asker(), diagram, check(diagram), BRIEF)).diagram == diagram
    assert "The use case Refund has no actor." in model.last_words
    assert TITLES[model.last_schema["title"]] == ("usecase", "validator")
    assert (await repair(model.asker(), diagram, check(diagram), BRIEF)).diagram == diagram
    assert check((await repair(model.asker(), diagram, check(diagram), BRIEF)).diagram) == []


@pytest.mark.parametrize("malformed_at", [0, 1, 2])
async def test_one_bad_line_never_fails_a_step_whichever_answer_is_malformed(malformed_at):
    lines = [{"source": "Member", "target": "Loan"}, {"source": "Unicorn", "target": "Loan"}]
    said = [{"relations": lines}] * 2
    said.insert(malformed_at, "Sure!")
    diagram = (
        await analyse(ScriptedModel(SCRIPTS["class"].analyst).asker(), "class", BRIEF)
    ).diagram
    draft = await relate(ScriptedModel(*said).asker(), diagram, BRIEF)
    assert len(draft.diagram.relations) == 1
    assert "Unicorn" in texts(draft.notices)[-1]


@pytest.mark.parametrize("type_", DIAGRAM_TYPES)
def test_no_entry_of_a_draft_ends_in_its_quotes(type_):
    shapes = SHAPES[type_]
    task = Task(MODELS[type_].model_validate({}), "")
    schemas = [shape.schema_for(task) for shape in (shapes.elements, shapes.relations)]
    entries = [list(d["properties"]) for schema in schemas for d in schema["$defs"].values()]
    assert any("quotes" in fields for fields in entries)
    assert all(fields[-1] != "quotes" for fields in entries)

import copy

import pytest

from diagram.diff import changes
from diagram.summary import outline
from diagram.types import CORE_TYPES
from pipeline.agents.analyst import analyse
from pipeline.agents.architect import relate
from pipeline.drafting.brief import Brief
from pipeline.evidence.coverage import reasons, reflections
from pipeline.evidence.sentences import Sentences
from pipeline.evidence.tracing import assumptions, credited, short_names, traced
from pipeline.intake.origins import Origin, Requirements, joined
from tests.answers import SCRIPTS
from tests.diagram.helpers import edited, loaded, op
from tests.pipeline.agents.scripted import ScriptedModel

LIBRARY = SCRIPTS["class"]
BEN = Origin(author="ben", version=2)


async def drafted(type_, text, elements, relations):
    model, source = ScriptedModel(elements, relations), Sentences(Requirements(text))
    asker, brief = model.asker(), Brief(text)
    diagram = traced((await analyse(asker, type_, brief)).diagram, source)
    diagram = traced((await relate(asker, diagram, brief)).diagram, source)
    assert len(model.calls) == 2
    return diagram, source


@pytest.fixture
async def library():
    return await drafted("class", LIBRARY.requirements, LIBRARY.analyst, LIBRARY.architect)


def quotes(item):
    return [evidence.quote for evidence in item.evidence]


def assumed(diagram):
    return list(map(str, short_names(diagram, assumptions(diagram))))


@pytest.mark.parametrize("type_", CORE_TYPES)
async def test_each_entry_gets_its_own_quote(type_):
    script = copy.deepcopy(SCRIPTS[type_])
    entries = [
        entry
        for answer in (script.analyst, script.architect)
        for field, entries in answer.items()
        if field not in ("title", "colour_groups", "pseudo_states")
        for entry in entries
        if entry.get("step") not in ("branch", "end")
    ]
    sentences = [f"Clause number {number} applies." for number in range(len(entries))]
    for entry, sentence in zip(entries, sentences, strict=True):
        entry["quotes"] = [sentence.upper()]
    diagram, _ = await drafted(type_, " ".join(sentences), script.analyst, script.architect)
    by_quote = {quotes(item)[0]: item for item in diagram.items()[::-1] if item.evidence}
    by_quote |= {quotes(element)[0]: element for element in diagram.elements() if element.evidence}
    assert sorted(by_quote) == sorted(sentences)
    assert assumptions(diagram) == []
    for entry, sentence in zip(entries, sentences, strict=True):
        for field in entry.keys() & {"name", "label", "trigger"}:
            assert getattr(by_quote[sentence], field) == entry[field]
    assert "Clause" not in outline(diagram)


@pytest.mark.parametrize(
    ("type_", "guesses"),
    [
        ("class", ["Member 1 — 0..* Loan: takes", "Loan 0..* — 1 Book: is for"]),
        ("usecase", []),
        ("sequence", []),
        ("activity", []),
        ("state", []),
    ],
)
async def test_without_quotes_rules_find_the_passages(type_, guesses):
    script = SCRIPTS[type_]
    diagram, _ = await drafted(type_, script.requirements, script.analyst, script.architect)
    assert assumed(diagram) == guesses
    assert all(quote in script.requirements for item in diagram.items() for quote in quotes(item))


async def test_a_false_quote_is_replaced_by_rule_or_leaves_an_assumption():
    classes = [
        {"name": "Loan", "quotes": ["A loan lasts for four weeks"]},
        {"name": "Fine", "quotes": ["Late members pay a fine"]},
    ]
    diagram, _ = await drafted(
        "class", LIBRARY.requirements, {"classes": classes}, {"relations": []}
    )
    assert [quotes(entry) for entry in diagram.classes] == [
        ["A loan has a due date and can be renewed."],
        [],
    ]
    assert assumed(diagram) == ["Fine"]


@pytest.mark.parametrize(
    "order",
    [
        "put Order left of OrderItem",
        "Could you please put Order left of OrderItem?",
        "now just move Order below OrderItem",
        "färbe Order und OrderItem rot",
        "bitte mach Order und OrderItem rot",
    ],
)
def test_a_longer_name_and_an_order_about_the_look_support_no_line(order):
    classes = [{"name": "Order"}, {"name": "OrderItem"}]
    diagram = loaded(
        "class", classes=classes, relations=[{"source": "Order", "target": "OrderItem"}]
    )
    text = Requirements("An order item has a price. An order has a date.")
    source = Sentences(joined([text, Requirements.of(order, BEN)]))
    assert assumed(traced(diagram, source)) == ["Order — OrderItem"]


def test_feedback_is_evidence_for_what_it_changes_and_the_rest_stays(library):
    before, source = library
    after = edited(
        before,
        op("rename", target="Book", name="Title"),
        op("add_class", name="Copy"),
        op("add_members", owner="Library", attributes=["size"]),
    )
    said = "call it Title. And we lend copies"
    after = traced(credited(before, after, said, BEN, None), source)
    evidence = {
        entry.name: [(e.quote, e.source) for e in entry.evidence] for entry in after.classes
    }
    feedback, first = (said, "feedback for v2, by ben"), "A library lends books to members."
    assert evidence["Copy"] == [feedback]
    assert evidence["Library"] == [(first, "the request"), feedback]
    assert evidence["Title"] == evidence["Member"] == [(first, "the request")]
    assert list(map(str, changes(before, after))) == ["+ Library.size", "Book → Title", "+ Copy"]


def test_an_assumption_that_loses_something_stays_one():
    fine = {"name": "Fine", "attributes": ["amount", "date"], "package": "Sales"}
    before = loaded("class", packages=[{"name": "Sales"}], classes=[fine])
    after = edited(
        before, op("remove_member", owner="Fine", member="date"), op("remove", target="Sales")
    )
    assert assumed(credited(before, after, "remove date and Sales", BEN, None)) == ["Fine"]


def test_a_line_is_found_through_the_passage_of_a_renamed_end():
    source = Sentences(Requirements("Shelves are red. A library owns books."))
    diagram = traced(loaded("class", classes=[{"name": "Library"}, {"name": "Book"}]), source)
    changed = edited(
        diagram,
        op("rename", target="Book", name="Title"),
        op("add_relation", source="Library", target="Title"),
    )
    assert quotes(traced(changed, source).relations[0]) == ["A library owns books."]


@pytest.mark.parametrize(
    ("words", "what", "quote"),
    [
        ("loans", "Loan (dueDate, renew())", "A loan has a due date and can be renewed."),
        ("the class Member", "Member", "A library lends books to members."),
        ("Book.title", "Book.title", "A book has a title."),
        ("due date", "Loan.dueDate", "A loan has a due date and can be renewed."),
        (
            "Student is a Member",
            "Student is a Member",
            "Students are members with a student number.",
        ),
        ("owns", "Library 1 ◇— 0..* Book: owns", "A library lends books to members."),
        ("the line between Book and Loan", "Loan 0..* — 1 Book: is for", None),
        ("Member -> Loan", "Member 1 — 0..* Loan: takes", None),
    ],
)
def test_reasons(library, words, what, quote):
    (reason,) = reasons(*library, words)
    assert (str(reason.what), [e.quote for e in reason.evidence]) == (what, [quote] * bool(quote))


@pytest.mark.parametrize("words", ["is Loan a class", "Fine", "Student and Book", "a diamond", ""])
def test_other_questions_have_no_reasons(library, words):
    assert reasons(*library, words) == []


def test_a_sentence_that_only_counts_a_relations_end_is_reflected_by_it(library):
    counted, other = "A library owns many books.", "A library never sells its books."
    source = Sentences(Requirements(f"{LIBRARY.requirements} {counted} {other}"))
    reflected = {s.text: bool(by) for s, by in reflections(library[0], source).items()}
    assert (reflected[counted], reflected[other]) == (True, False)


def test_a_sentence_is_reflected_by_a_member_but_not_by_a_mere_mention(library):
    text = f"# Lending rules today\n{LIBRARY.requirements} Damaged books are repaired."
    table = {
        s.text: list(map(str, by))
        for s, by in reflections(library[0], Sentences(Requirements(text))).items()
    }
    assert len(table) == 5
    assert table["A book has a title."] == ["Book.title"]
    assert table["Damaged books are repaired."] == []

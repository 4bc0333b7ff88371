"""The rules that read commands and replies."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.parsing import Call, parse_addressed, parse_in_thread
from pipeline.text.replies import is_approval, is_general_question, meaning_by_rule

APPROVALS = [
    "ok",
    "okay",
    "ja",
    "passt",
    "weiter",
    "yes",
    "lgtm",
    "👍",
    "👍🏽",
    ":+1:",
    "+1",
    "O.K.",
]
PUNCTUATION = st.text(".,!?…;:*_\"' ", max_size=3)


@given(
    st.sampled_from(APPROVALS),
    st.sampled_from([str.upper, str.title, str]),
    PUNCTUATION,
    PUNCTUATION,
)
def test_an_approval_in_any_case_and_punctuation(word, case, before, after):
    assert is_approval(before + case(word) + after)


@given(
    st.sampled_from(APPROVALS),
    st.sampled_from(["but", "not", "nicht", "no", "aber", "Loan", "except", "2", "👎", "-1", "❌"]),
    st.booleans(),
)
def test_one_more_word_makes_it_no_approval(word, other, first):
    assert not is_approval(f"{other} {word}" if first else f"{word}, {other}")


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("ok, thanks!", "approval"),
        ("Ja, passt so", "approval"),
        ("thanks", "chatter"),
        ("😂", "chatter"),
        ("ok but add Fine", "edit"),
        ("could you please rename Book to Title?", "edit"),
        ("Bitte füge eine Klasse Mahnung hinzu", "edit"),
        ("why is this a composition?", "question"),
        ("Was bedeutet die Raute?", "question"),
        ("why is there no Fine?", None),
        ("why not paid?", "question"),
        ("why not Loan?", None),
        ("why a diamond? Use a plain line.", None),
        ("looks good?", None),
        ("ok :(", None),
        ("~ok~", None),
        ("move Loan to the left", "edit"),
        ("make it wider", "edit"),
        ("move the meeting to three", None),
        ("make sure you are on time", None),
        ("books have copies", None),
    ],
)
def test_rules_decide_only_what_is_plain(text, meaning):
    assert meaning_by_rule(text, ["Book", "Loan", "Not paid"]) == meaning


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Undo.", Call("undo")),
        ("`export svg`", Call("export", "svg")),
        ("revert to v2", Call("revert", "to v2")),
        ("diff v1 v3", Call("diff", "v1 v3")),
        ("Abbrechen", Call("cancel")),
        ("use case diagram", Call("draw", "", "usecase")),
        ("Jetzt ein Sequenzdiagramm bitte", Call("draw", "", "sequence")),
        ("state diagram of a loan", Call("draw", "of a loan", "state")),
        ("undoo", Call("misspelt", "undo")),
        ("undo that", Call("undo")),
        ("Please cancel", Call("cancel")),
        ("make it a class", None),
        ("reorder lanes", None),
        ("type string", None),
        ("template method", None),
        ("sender -> receiver is missing", None),
        ("tempaltes", Call("misspelt", "templates")),
        ("Klassendiagramm sieht gut aus", None),
        ("class diagram: rename Book to Title", None),
        ("class Loan needs a date", None),
        ("state is missing in Order", None),
        ("class diagram looks crowded", None),
        ("the class diagram for members lacks a name", None),
        ("export should be a method of Report", None),
        ("cancel is a method of Order", None),
        ("model the fines too", None),
        ("new class Fine", None),
        ("history of loans is missing", None),
        ("finished", None),
        ("fine", None),
    ],
)
def test_in_a_thread_prose_is_no_command(text, command):
    assert parse_in_thread(text) == command


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("classdiagram A\nB", Call("draw", "A\nB", "class")),
        ("Class: a shop", Call("draw", "a shop", "class")),
        ("sequnce a shop", Call("draw", "a shop", "sequence", "sequnce")),
        ("requirements a shop", Call("draw", "a shop")),
        ("help class", Call("help", "class")),
        ("start", Call("help")),
        ("er a shop", Call("draw", "a shop", "er")),
        ("Er kauft ein Buch", None),
        ("gantt chart: dig, then pour", Call("draw", "dig, then pour", "gantt")),
        ("flowchart TD\n  a --> b", None),
        ("templates sales with no quote", Call("templates", "sales with no quote")),
        ("Er leiht ein Buch aus", None),
        ("classes have teachers", None),
        ("help desk agents close tickets", None),
        ("model a shop with orders", None),
        ("list of books with authors", None),
    ],
)
def test_after_a_slash(text, command):
    assert parse_addressed(text, slash=True) == command


def test_a_sentence_in_a_direct_message_keeps_its_first_word():
    assert parse_addressed("State offices issue permits.", slash=False) is None
    assert parse_addressed("New members get a card.", slash=False) is None
    assert parse_addressed("new members get a card", slash=False) is None


def test_a_request_put_as_a_question_is_still_a_request():
    assert is_general_question("When do I use an interface?")
    assert is_general_question("difference between aggregation and composition?")
    assert is_general_question("Tell me what a composition is")
    assert not is_general_question("Can I get a class diagram of a library?")
    assert not is_general_question("Can you draw a shop with orders?")
    assert not is_general_question("When a customer orders, the shop sends an invoice.")


@given(st.text(), st.booleans())
def test_any_text_can_be_read(text, slash):
    for command in (parse_in_thread(text), parse_addressed(text, slash=slash)):
        assert command is None or command.name
    assert meaning_by_rule(text) in ("approval", "chatter", "edit", "question", None)

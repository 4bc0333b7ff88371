from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.diff import changes
from diagram.rules import check
from pipeline.text.plain_edits import plain_edit
from tests.diagram.helpers import loaded, sample, texts

SHOP = loaded(
    "class",
    packages=[{"name": "Sales"}],
    classes=[
        {"name": "Book", "attributes": ["name", "isbn"], "package": "Sales"},
        {"name": "Loan", "attributes": ["dueDate"], "methods": ["renew"]},
        {"name": "Author", "attributes": ["name"]},
        {"name": "LateFee"},
    ],
)


@pytest.mark.parametrize(
    ("feedback", "changed"),
    [
        ("rename Book to Title", ["Book → Title"]),
        ("Please rename the class book to title.", ["Book → Title"]),
        ("ok, but could you rename `Book` to “Printed work”?", ["Book → Printed work"]),
        ("rename Book to eBook, thanks", ["Book → eBook"]),
        ("rename Book to book", ["Book → book"]),
        ("remove isbn and Book.name", ["− Book.name", "− Book.isbn"]),
        ("remove renew and dueDate from Loan", ["− Loan.dueDate", "− Loan.renew()"]),
        ("Benenne Book in Titel um", ["Book → Titel"]),
        ("benenne bitte die Klasse Book um in Titel!", ["Book → Titel"]),
        ("Book in Titel umbenennen", ["Book → Titel"]),
        ("rename due date to deadline", ["Loan.dueDate → Loan.deadline"]),
        ("rename Book.name to title", ["Book.name → Book.title"]),
        ("remove Loan", ["− Loan (dueDate, renew())"]),
        ("delete late fee and Author", ["− Author (name)", "− LateFee"]),
        ("Lösche LateFee", ["− LateFee"]),
        ("LateFee bitte entfernen", ["− LateFee"]),
        ("remove the attribute name from Author", ["− Author.name"]),
        ("entferne renew() aus Loan", ["− Loan.renew()"]),
        ("make Loan red", ["Loan: red"]),
        ("färbe Loan und Book grün", ["Book: green", "Loan: green"]),
    ],
)
def test_plain_edits(feedback, changed):
    assert texts(changes(SHOP, plain_edit(SHOP, feedback))) == changed


@pytest.mark.parametrize(
    "feedback",
    [
        "don't remove Loan",
        "Loan nicht löschen",
        "remove Loan?",
        "remove Loan if it is not needed",
        "remove Loan and add Fine",
        "remove Loan\nadd Fine",
        "remove Fine",
        "remove name",
        "remove Sales",
        "remove the attribute Loan",
        "remove Loan from Book",
        "remove author and isbn from Book",
        "remove dueDate and isbn from Book",
        "rename dueDate to snake_case",
        "rename Book to Loan",
        "rename Book to something",
        "rename Book to plural",
        "rename Book to Title and remove Loan",
        "rename Book to Title or Work",
        "rename Book to Title, I think",
        "rename Book and Loan to Item",
        "make Loan abstract",
        "make isbn red",
    ],
)
def test_the_least_doubt_is_left_to_the_model(feedback):
    assert plain_edit(SHOP, feedback) is None


@pytest.mark.parametrize(
    "feedback",
    [
        "rename Customer to Client for clarity",
        "rename Customer to Client thank you",
        "rename Pay to Say thanks",
        "delete customer",
    ],
)
def test_where_names_are_phrases_doubt_is_left_to_the_model_too(feedback):
    goals = [{"name": "Pay"}, {"name": "Delete customer"}]
    diagram = loaded("usecase", actors=[{"name": "Customer"}], use_cases=goals)
    assert plain_edit(diagram, feedback) is None


def test_the_words_on_a_line_do_not_remove_an_element():
    line = {"source": "Book", "target": "Author", "target_role": "author"}
    diagram = loaded("class", classes=[{"name": "Book"}, {"name": "Author"}], relations=[line])
    assert plain_edit(diagram, "remove author") is None
    assert [entry.name for entry in plain_edit(diagram, "remove Author").classes] == ["Book"]


def test_removing_an_action_closes_the_gap():
    nodes = [{"name": "start", "kind": "initial"}, {"name": "Pack and ship"}, {"name": "Bill"}]
    names = ["start", "Pack and ship", "Bill", "end"]
    flows = [{"source": a, "target": b} for a, b in pairwise(names)]
    process = loaded("activity", nodes=[*nodes, {"name": "end", "kind": "final"}], flows=flows)
    shorter = plain_edit(process, "remove Pack and ship")
    assert (len(shorter.nodes), check(shorter)) == (3, [])
    assert plain_edit(process, "rename Bill to Send invoice").nodes[2].name == "Send invoice"


@pytest.mark.parametrize("type_", ["usecase", "sequence", "activity", "state"])
def test_every_type_can_be_renamed_in(type_):
    diagram = sample(type_)
    name = next(element.name for element in diagram.elements() if element.name[:1].isupper())
    assert texts(changes(diagram, plain_edit(diagram, f"rename {name} to Xy"))) == [f"{name} → Xy"]


WORDS = [
    "rename",
    "remove",
    "to",
    "in",
    "um",
    "Book",
    "name",
    "and",
    ",",
    '"',
    " ",
    "`",
    "red",
    ".",
]


@given(st.lists(st.sampled_from(WORDS), max_size=7))
def test_no_words_add_anything(words):
    edited = plain_edit(SHOP, " ".join(words))
    assert edited is None or {i.id for i in edited.items()} <= {i.id for i in SHOP.items()}

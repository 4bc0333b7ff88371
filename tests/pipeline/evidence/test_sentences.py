import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.evidence.sentences import LONGEST_PASSAGE, Sentences
from pipeline.intake.origins import Origin, Requirements, joined

WRAPPED = "Every member’s card is checked at the “front desk” by a quali-\nﬁed librarian."
TEXT = f"Books have titles. {WRAPPED} Loans end after 30 days."


def source_of(text):
    return Sentences(Requirements(text))


def texts(sentences):
    return [sentence.text for sentence in sentences]


@pytest.mark.parametrize(
    "quote",
    [
        "every member's card is checked",
        'CHECKED AT THE "FRONT DESK"',
        "by a qualified librarian",
        "card   is\nchecked",
        "Every member’s card … a qualified librarian",
    ],
)
def test_a_quote_in_another_spelling_gives_the_sources_own_words(quote):
    assert texts(source_of(TEXT).quoted_by(quote)) == [WRAPPED]


@pytest.mark.parametrize(
    "quote",
    [
        "Loans end after 14 days",
        "Books have no titles",
        "Loans end ... have titles",
        "Books ... end ... 30 days",
        "",
        "...",
        "a",
    ],
)
def test_what_the_text_does_not_say_is_not_found(quote):
    assert source_of(TEXT).quoted_by(quote) == []


def test_a_quote_with_a_gap_gives_no_sentence_that_only_begins_alike():
    source = source_of("Every member has a name. Every member may borrow books.")
    assert texts(source.quoted_by("Every member … borrow books")) == [
        "Every member may borrow books."
    ]
    assert len(source.quoted_by("has a name ... borrow books")) == 2


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Media, e.g. books, are lent. ok", ["Media, e.g. books, are lent.", "ok"]),
        ("Medien, z. B. Bücher, sind da.", ["Medien, z. B. Bücher, sind da."]),
        ("- one thing\r\n- another\n\n1. a third", ["one thing", "another", "a third"]),
        ("书有标题。会员借书。", ["书有标题。", "会员借书。"]),
    ],
)
def test_sentences(text, sentences):
    assert texts(source_of(text).sentences) == sentences


def test_a_sentence_has_the_origin_of_its_page():
    pages = ["A book has a title and it goes on without any full stop at all", "loans are due"]
    parts = [Requirements.of(text, Origin(file="a.pdf", page=n)) for n, text in enumerate(pages, 1)]
    (sentence,) = Sentences(joined(parts, "\n")).quoted_by("Loans are due")
    assert (sentence.evidence.quote, sentence.evidence.source) == ("loans are due", "a.pdf, page 2")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("dueDate", "Mind the due dates."),
        ("Mitglied", "Mitglieder leihen aus."),
        ("Buch", "Bücher sind da."),
        ("Librarian", "Ask a libra-\nrian."),
        ("会员", "会员借书。"),
    ],
)
def test_a_name_is_found_in_its_other_forms(name, text):
    assert texts(source_of(f"Nothing here. {text}").naming(name)) == [text]


@given(
    st.lists(st.sampled_from(["ab", "Cd", "é", "x" * 450, " ", "\n", "\r\n", ". ", "-", "。", "ß"]))
)
def test_sentences_are_the_texts_own_words_and_lose_none(pieces):
    text = "".join(pieces)
    source = source_of(text)
    found = texts(source.sentences)
    assert all(one in text and len(one) <= LONGEST_PASSAGE for one in found)
    assert list(filter(str.isalpha, "".join(found))) == list(filter(str.isalpha, text))
    assert all(source.quoted_by(one) for one in found if sum(map(str.isalpha, one)) >= 8)

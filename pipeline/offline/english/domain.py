"""A text's classes with their attributes, and the text with each class under its full name."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from pipeline.offline.english.concepts import Name, class_of, classes_in
from pipeline.offline.english.phrases import lemma, sentences_of
from pipeline.offline.english.properties import properties_in
from pipeline.offline.english.tagging import is_english
from pipeline.text.matching import Passage, words_of

_SHORT_TEXT_SENTENCES = 8


@dataclass(frozen=True)
class Domain:
    # Each with its attributes, in the text's order and words.
    classes: dict[str, list[str]]
    # The next likeliest ones, where there are too many.
    left_out: list[str]
    # The likeliest class of all.
    subject: str


def is_long_english(text: str) -> bool:
    """There a small model's lists are mostly noise, and how the text uses a noun says more."""
    return is_english(text) and len(Passage(text).sentences()) > _SHORT_TEXT_SENTENCES


def read_domain(text: str, settled: Iterable[str], most: int) -> Domain:
    """The `settled` ones are classes in any case."""
    sentences, classes = sentences_of(text), [_name(name) for name in settled]
    scores = classes_in(sentences)
    # "Copy" is no further class beside "book copy".
    further = [name for name in scores if not any(c[-len(name) :] == name for c in classes)]
    left_out = sorted(further, key=lambda name: -scores[name])[max(0, most - len(classes)) :]
    classes += [name for name in further if name not in left_out]
    found = properties_in(sentences, classes).items()
    return Domain(
        {" ".join(name): [" ".join(value) for value in values] for name, values in found},
        [" ".join(name) for name in left_out[:most]],
        " ".join(max(scores, key=lambda name: scores[name], default=())),
    )


def with_full_names(text: str, names: Iterable[str]) -> list[Passage]:
    """The clauses, with "the category" spelled out as the seat category, if that is meant."""
    classes = {_name(name) for name in names}
    statements = []
    for sentence in sentences_of(text):
        words = [word.lower for word in sentence.words]
        for phrase in sentence.phrases:
            name = class_of(phrase, classes) or ()
            if len(name) > len(phrase.nouns) + bool(phrase.adjective):
                first = phrase.end - len(phrase.nouns)
                words[first] = " ".join((*name[: -len(phrase.nouns)], words[first]))
            elif not name and not phrase.nouns[1:]:
                continue
            # In "ticket number" and "bus driver", the first noun is not what is spoken of.
            for index in range(phrase.end - len(phrase.nouns), phrase.end - max(len(name), 1)):
                words[index] = "_" if (words[index],) in classes else words[index]
        edges = pairwise([0, *sentence.clause_starts(), len(words)])
        statements += [Passage(" ".join(words[start:end])) for start, end in edges]
    return statements


def _name(text: str) -> Name:
    *modifiers, head = [word.lower() for word in words_of(text)] or [""]
    return (*modifiers, lemma(head))

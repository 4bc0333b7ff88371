"""Which of a text's nouns are its classes."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from pipeline.offline.english.phrases import Phrase, Sentence
from pipeline.offline.english.vocabulary import BESIDE_THE_POINT, PICKING, VALUES

Name = tuple[str, ...]
Mentions = list[tuple[Phrase, Sentence]]

# A noun gets a point for each of its first mentions, and for each sign that it is a class.
_MENTIONS_COUNTED = 4
_MENTIONS_IN_A_DOCUMENT = 10
_POINTS_NEEDED = 4.5
_OWNS = re.compile(r"\b(?:has|have|with|identified by)$|^['’]")
_KINDS_FOLLOW = re.compile(
    r"(?:\b(?:types|kinds|sorts) of (?:\w+ ){1,3}?(?::|, namely)"
    r"|\b(?:is|are|be) (?:\w+ )?either(?: as)?)"
    r"(?:(?: \w+){1,3} (?:, and|, or|,|and|or))*$"
)
_IS_A = re.compile(r"(?:is|are)(?: also)?")


def class_of(phrase: Phrase, classes: Collection[Name]) -> Name | None:
    """The class that a phrase means: "the category" may be short for the seat category."""
    if name := next((name for name in _names_in(phrase) if name in classes), None):
        return name
    fuller = [name for name in classes if name[-len(phrase.nouns) :] == phrase.nouns]
    return fuller[0] if len(fuller) == 1 else None


def classes_in(sentences: Sequence[Sentence]) -> dict[Name, float]:
    """In the text's order, with their points."""
    scores = {
        name: _points(mentions)
        for name, mentions in _concepts(sentences).items()
        if _may_be_a_class(name, mentions)
    }
    # In a few sentences, nothing is named often.
    needed = min(_POINTS_NEEDED, max(2, 1 + len(sentences) / 4))
    return {name: points for name, points in scores.items() if points >= needed}


def _may_be_a_class(name: Name, mentions: Mentions) -> bool:
    if name[-1] in BESIDE_THE_POINT or mentions[0][0].is_acronym:
        return False
    # A city is a value, unless "each city has a name".
    return name[-1] not in VALUES or any(
        sentence.opens_clause(phrase) and _owns_a_value(phrase, sentence)
        for phrase, sentence in mentions
    )


def _points(mentions: Mentions) -> float:
    return (
        min(len(mentions), _MENTIONS_COUNTED)
        # In a whole document many nouns have every sign, and the frequent ones matter most.
        + math.log2(max(1, len(mentions) / _MENTIONS_IN_A_DOCUMENT))
        + any(phrase.is_counted for phrase, _ in mentions)
        + any(sentence.opens_clause(phrase) for phrase, sentence in mentions)
        + 0.5 * (len({phrase.is_plural for phrase, _ in mentions}) == 2)
        + 2.5 * any(_owns_a_value(*mention) for mention in mentions)
        + 2 * any(_is_listed_as_a_kind(*mention) for mention in mentions)
    )


def _is_listed_as_a_kind(phrase: Phrase, sentence: Sentence) -> bool:
    return bool(_KINDS_FOLLOW.search(sentence.text(0, phrase.start)))


def _names_in(phrase: Phrase) -> Iterator[Name]:
    """What the phrase could be called, the fullest name first."""
    if phrase.adjective and phrase.adjective not in PICKING:
        yield (phrase.adjective, *phrase.nouns)
    for first in range(len(phrase.nouns)):
        yield phrase.nouns[first:]


def _concepts(sentences: Sequence[Sentence]) -> dict[Name, Mentions]:
    by_head: dict[str, Mentions] = {}
    for sentence in sentences:
        for phrase in sentence.phrases:
            by_head.setdefault(phrase.head, []).append((phrase, sentence))
    concepts: dict[Name, Mentions] = {}
    for head, mentions in by_head.items():
        counts = Counter(name for phrase, _ in mentions for name in _names_in(phrase) if name[1:])
        kinds = [name for name, count in counts.items() if count > 1 and not name[2:]]
        if len(kinds) > 1 or _is_divided(mentions):
            kinds += [name for name in counts if _is_divided(mentions, name)]
            for phrase, sentence in mentions:
                name = next((name for name in _names_in(phrase) if name in kinds), (head,))
                concepts.setdefault(name, []).append((phrase, sentence))
        else:
            # "Bus driver" and "driver" are one thing, under the name that is used more.
            spellings = Counter(phrase.nouns for phrase, _ in mentions)
            usual = max(spellings, key=lambda name: (spellings[name], len(name)))
            concepts[usual if spellings[usual] * 2 >= len(mentions) else (head,)] = mentions
    return concepts


def _is_divided(mentions: Mentions, kind: Name | None = None) -> bool:
    """Whether the text names a kind of this noun, as in "cargo bikes are bikes that ..."."""
    return any(
        sentence is same
        and _IS_A.fullmatch(sentence.between(first, second))
        and next(_names_in(first))[1:]
        and kind in (None, next(_names_in(first)))
        for (first, sentence), (second, same) in pairwise(mentions)
    )


def _owns_a_value(phrase: Phrase, sentence: Sentence) -> bool:
    for first, second in pairwise(sentence.phrases):
        link = sentence.between(first, second)
        if first is phrase and second.head in VALUES:
            if _OWNS.search(link) or second.opener in ("whose", "its", "their"):
                return True
        elif second is phrase and first.head in VALUES and link == "of" and phrase.opener:
            return True
    return False

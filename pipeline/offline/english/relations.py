"""The relations of the classes in a long English text, by grammar."""

import re
from collections.abc import Iterator
from itertools import pairwise, permutations

from diagram.core.edits import Edit
from diagram.core.graphs import Edge, reachable
from diagram.core.naming import listed
from diagram.core.notice import Notice
from diagram.summary import element_names
from diagram.types.classes.edits import AddRelation
from diagram.types.classes.model import ClassDiagram
from pipeline.drafting.applying import Proposed, Task
from pipeline.offline.english.domain import with_full_names
from pipeline.offline.english.verbs import label_in
from pipeline.text.matching import Passage, same_name, words_of

_KINDS = r"(?:kinds?|types?|sorts?|subclass(?:es)?) of|arten von"
_IS_A = (
    rf"(?:is|are|ist|sind)(?: also| auch)?(?: an?| eine?)?(?: special)?(?: (?:{_KINDS}))?"
    r"|inherits? from|extends?|erbt von"
)
_KINDS_LISTED = r"(?:kinds|types|sorts|subclasses) of|arten von"
_EITHER = r"(?:is|are|can be|ist|sind)(?: \w+)? (?:either|entweder)(?: \w+){0,8}$"
_MADE_OF = r"consists? of|composed of|made (?:up )?of|besteh(?:t|en) aus"
_NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMERALS, 1)}
_NUMBER = rf"([0-9]{{1,9}}|{'|'.join(_NUMBERS)})"
_QUANTITIES = (
    (rf"at least {_NUMBER}", "{}..*"),
    (rf"{_NUMBER} or more", "{}..*"),
    (rf"(?:at most|up to) {_NUMBER}", "0..{}"),
    (r"many|several|multiple|any number of|viele|mehrere", "0..*"),
    (_NUMBER, "{}"),
    (r"an?|eine[nmr]?|ein", "1"),
)
_PREPOSITION = r"to|of|for|in|on|at|by|with|from"
_NEW_CLAUSE = r"if|when|but|because|while|then|unless|until|whether|before|after|wenn|aber|weil"
_LISTED = r"(?:(?:and|or|und|oder|as well as) ?)?(?:(?:an?|the|one|several|many|eine?[nmr]?) ?)?"
# Words that state structure rather than tell of an event.
_FIRM = re.compile(
    rf"\b(?:ha(?:s|ve|t|ben)|contains?|owns?|belongs? to|gehör\w+ zu|{_MADE_OF}|{_NUMBER}"
    r"|several|many|multiple|more|mehrere|viele)(?: \w+){0,3}$"
)
# How plainly a sentence relates two classes. Mentions add up.
_IN_PASSING, _SAID, _CLEAR = 0.25, 1.0, 2.0
_WORDS_IN_A_PREDICATE = 7
_SHORT_CLAUSE = 6
_CLAUSES_IN_A_PAGE_OR_TWO = 200
_QUANTITY = (
    rf"{_NUMBER}|many|several|multiple|exactly|least|most|an?|the|and|or|can|may|ein\w*|mehrere"
)


def relations_by_grammar(task: Task) -> Proposed:
    names = element_names(task.diagram)
    sentences = with_full_names(task.text, names)
    lineage = _lineage(names, sentences)
    relations = [AddRelation(source=c, target=p, kind="inheritance") for c, p in lineage]
    for (source, target), naming in _pairs(names, sentences).items():
        verb = _verb(source, target, naming[0], names)
        relation = _relation(source, "" if _is_a(verb) else verb, target, naming[0])
        if relation.target_multiplicity in ("", "1"):
            # "Joins a club" in one sentence, "several clubs" in another.
            counts = (_how_many(target, source, sentence) for sentence in naming)
            many = next((count for count in counts if count.endswith("*")), "")
            relation.target_multiplicity = many or relation.target_multiplicity
        backwards = (_how_many(source, target, sentence) for sentence in naming)
        whole = relation.kind == "composition"
        relation.source_multiplicity = "1" if whole else next(filter(None, backwards), "")
        relations.append(relation)
    proposed = Proposed(list(relations))
    unnamed = [name for name in names if not any(s.in_order([name]) for s in sentences)]
    if unnamed and not task.is_part:
        proposed.notices.append(
            Notice(
                "The text does not name {names}; say how that is related.", names=listed(unnamed)
            )
        )
    return proposed


def _pairs(names: list[str], sentences: list[Passage]) -> dict[Edge, list[Passage]]:
    """The classes that get a line, with the sentences that relate them, the clearest first.

    A pair that the text only mentions in passing gets one unless a chain of others joins it.
    """
    kin = _lineage(names, sentences)
    stated: dict[frozenset[str], list[tuple[float, Edge, Passage]]] = {}
    for sentence in sentences:
        for weight, edge in _links(sentence, names):
            stated.setdefault(frozenset(edge), []).append((weight, edge, sentence))
    totals = {ends: sum(link[0] for link in links) for ends, links in stated.items()}
    # The longer the text, the more of its classes meet by chance.
    needed = _CLEAR * max(1, len(sentences) / _CLAUSES_IN_A_PAGE_OR_TWO)
    joined, chosen = list(kin), set()
    for ends in sorted(stated, key=lambda ends: -totals[ends]):
        source, target = ends
        is_new = target not in reachable([source], [*joined, *((b, a) for a, b in joined)])
        if is_new or (totals[ends] >= needed and ends not in map(frozenset, kin)):
            joined.append((source, target))
            chosen.add(ends)
    ranked = (sorted(stated[ends], key=lambda link: -link[0]) for ends in stated if ends in chosen)
    return {links[0][1]: [sentence for _, _, sentence in links] for links in ranked}


def _links(sentence: Passage, names: list[str]) -> Iterator[tuple[float, Edge]]:
    """Each class with the one that the sentence relates to it, and how plainly it does so."""
    order = sentence.in_order(names)
    subject, weight = "".join(order[:1]), _SAID
    for previous, name in pairwise(order):
        words = sentence.between(previous, name) or ""
        if re.search(rf"\b(?:{_NEW_CLAUSE})\b", words):
            yield _IN_PASSING, (subject, name)
            subject, weight = name, _SAID
        elif previous != subject and re.fullmatch(_LISTED, words):
            yield weight, (subject, name)
        elif re.fullmatch(r"s|of(?: \w+){0,2}", words):
            yield _SAID, (previous, name)
        elif previous != subject and re.match(rf"(?:{_PREPOSITION})\b", words):
            yield _SAID, (subject, name)
        else:
            subject = subject if words.startswith("and ") else previous
            # A short clause says nothing else.
            weight = _CLEAR if len(words_of(sentence.text)) <= _SHORT_CLAUSE else _weight(words)
            yield weight, (subject, name)


def _weight(words: str) -> float:
    if _FIRM.search(words):
        return _CLEAR
    return _SAID if len(words.split()) <= _WORDS_IN_A_PREDICATE else _IN_PASSING


def _verb(source: str, target: str, sentence: Passage, names: list[str]) -> str:
    order = sentence.in_order(names)
    first, previous = order[order.index(source) + 1], order[order.index(target) - 1]
    rest = sentence.between(previous, target) or ""
    # In "has a name and houses many animals", the verb is the last one.
    if label := label_in(rest.rpartition(" and ")[2]):
        return label
    verb = label_in(sentence.between(source, first) or "")
    preposition = re.match(rf"(?:{_PREPOSITION})\b", rest)
    return f"{verb} {preposition[0]}" if preposition and " " not in verb and verb else verb


def _kinds_stated(names: list[str], sentences: list[Passage]) -> Iterator[tuple[str, str]]:
    """Child and parent, wherever a sentence says "A is a B" or "kinds of B: A"."""
    for sentence in sentences:
        named = sentence.in_order(names)
        for child, parent in permutations(named, 2):
            is_a = _is_a(sentence.between(child, parent) or "") and not sentence.has("whether|if")
            if is_a or _is_listed_under(parent, child, sentence):
                yield child, parent


def _is_listed_under(parent: str, child: str, sentence: Passage) -> bool:
    between = sentence.between(parent, child)
    if between is None:
        return False
    has_kinds = re.search(rf"\b(?:{_KINDS_LISTED})$", sentence.before(parent))
    return bool(re.fullmatch(_EITHER, between) or (has_kinds and len(between.split()) < 9))


def _kinds_named(names: list[str]) -> Iterator[tuple[str, str]]:
    """Beside a class Bike, a CargoBike is one."""
    for child in names:
        if words_of(child)[1:] and (parent := same_name(" ".join(words_of(child)[1:]), names)):
            yield child, parent


def _lineage(names: list[str], sentences: list[Passage]) -> list[Edge]:
    lineage: list[Edge] = []
    for child, parent in dict.fromkeys((*_kinds_named(names), *_kinds_stated(names, sentences))):
        if child not in reachable([parent], lineage):
            lineage.append((child, parent))
    return lineage


def _is_a(words: str) -> bool:
    return bool(re.fullmatch(_IS_A, words, re.IGNORECASE))


def _relation(source: str, verb: str, target: str, sentence: Passage) -> AddRelation:
    if _is_a(verb):
        return AddRelation(source=source, target=target, kind="inheritance")
    many = _how_many(target, source, sentence)
    if Passage(verb).has(_MADE_OF):
        return AddRelation(
            source=source, target=target, kind="composition", target_multiplicity=many
        )
    label = " ".join(word for word in verb.split() if not re.fullmatch(_QUANTITY, word))
    return AddRelation(source=source, target=target, label=label, target_multiplicity=many)


def _how_many(name: str, per: str, sentence: Passage) -> str:
    """What the words before the name say, in a sentence that names `per` first."""
    if (between := sentence.between(per, name)) is None:
        return ""
    for pattern, multiplicity in _QUANTITIES:
        if match := re.search(rf"\b(?:{pattern})(?: \w+)?$", between):
            numbers = [_NUMBERS.get(word, word) for word in match.groups()]
            return multiplicity.format(*numbers)
    return "0..*" if sentence.has(re.escape(words_of(name)[-1]) + "e?s") else ""


def connect(diagram: ClassDiagram, source: str, words: str, target: str, said: Passage) -> Edit:
    stated = (source, target) in _kinds_stated([source, target], [said])
    return _relation(source, "is a" if stated else words, target, said)

"""Class diagrams from a small model."""

import re
from collections.abc import Iterator
from itertools import permutations

from diagram.classes.edits import AddClass, AddRelation, NewAttribute
from diagram.classes.model import ClassDiagram, ClassKind
from diagram.edits import Edit, Proposal
from diagram.graphs import Edge, reachable
from diagram.naming import listed
from diagram.notice import Notice
from diagram.summary import element_names
from pipeline.agents.consulting import Answer, Proposed, Task
from pipeline.agents.small.dialect import Dialect, Verb
from pipeline.agents.small.passage import Passage, capitalised, same_name, singular, words_of
from pipeline.agents.small.shapes import (
    MAX_QUESTIONS,
    NAME,
    Sieve,
    if_full,
    if_too_many,
    one_of,
    record,
    room,
    titled,
    up_to,
)
from pipeline.models.base import JsonSchema

_MAX_ATTRIBUTES = 5
_CLASS_NOUN = re.compile(
    r"\b(?:several|many|multiple) (\w{2,}[^\Wsu]s)\b"
    r"|\b(?:An?|Each|Every) (\w{3,}(?: (?!can|may|must|will|also|\w+ly)\w{3,})??)"
    r" (?:\w{2,}s|is an?) "
)
_KINDS = r"(?:kinds?|types?|sorts?|subclass(?:es)?) of|arten von"
_IS_A = (
    rf"(?:is|are|ist|sind)(?: also| auch)?(?: an?| eine?)?(?: special)?(?: (?:{_KINDS}))?"
    r"|inherits? from|extends?|erbt von"
)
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
_QUANTITY = (
    rf"{_NUMBER}|many|several|multiple|exactly|least|most|an?|the|and|or|can|may|ein\w*|mehrere"
)


class Thing(Proposal):
    name: str
    attributes: list[str] = []


def _room(task: Task) -> int:
    return room(task, 1, 16)


class Elements(Answer):
    title: str = ""
    classes: list[Thing]

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        thing = record(name=NAME, attributes=up_to(_MAX_ATTRIBUTES, NAME))
        return titled("SmallClassElements", title=NAME, classes=up_to(_room(task), thing))

    def proposed(self, task: Task) -> Proposed:
        sieve = Sieve(task, self.title)
        sieve.proposed.notices += if_full([thing.name for thing in self.classes], _room(task))
        things = {name: t for t in self.classes if (name := sieve.admit(class_name(t.name)))}
        # What the text counts or defines is a class, though the model often overlooks it.
        values = [attribute for thing in self.classes for attribute in thing.attributes]
        for noun in map("".join, _CLASS_NOUN.findall(task.text)):
            if not same_name(noun, values) and (name := sieve.admit(class_name(noun))):
                things[name] = Thing(name=name)
        # Given mere chatter, the model makes a class of its title.
        if list(things) == [class_name(self.title)] and not any(
            t.attributes for t in things.values()
        ):
            return Proposed()
        for name, thing in things.items():
            about = _about(name, list(things), sieve.passage)
            sieve.proposed.notices += if_full(thing.attributes, _MAX_ATTRIBUTES)
            attributes = []
            for attribute in dict.fromkeys(filter(None, map(member_name, thing.attributes))):
                # One that ends in a class's name is a relation, which the next step draws.
                if any(same_name(n, things) for n in (attribute, words_of(attribute)[-1])):
                    continue
                if task.translated or about.names(attribute):
                    attributes.append(NewAttribute(name=attribute))
                else:
                    sieve.proposed.unfounded.append(f"{name}.{attribute}")
            sieve.proposed.edits.append(AddClass(name=name, attributes=attributes))
        return sieve.proposed


def _about(name: str, names: list[str], text: Passage) -> Passage:
    """The sentences that name the class, and those that go on about it with "it" or the like."""
    about, topics = [], list[str]()
    for sentence in text.sentences():
        named = sentence.in_order(names)
        topics = [*topics, *named] if not named or sentence.has("its?|they|their") else named
        if name in topics or sentence.names(name):
            about.append(sentence.text)
    return Passage(" ".join(about))


class Relations(Answer):
    """One question for each pair of classes that a sentence names: a free list gets repetitive."""

    verbs: dict[str, str]

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        names = element_names(task.diagram)
        pairs = _pairs(names, Passage(task.text).statements())
        questions = {
            f"{source} - {target}": one_of(_verb_choices(source, target, sentences[0], names))
            for (source, target), sentences in list(pairs.items())[:MAX_QUESTIONS]
        }
        return titled("SmallClassRelations", verbs=record(**questions))

    def proposed(self, task: Task) -> Proposed:
        names, sentences = element_names(task.diagram), Passage(task.text).statements()
        lineage: list[Edge] = []
        for child, parent in _kinds_stated(names, sentences):
            if child not in reachable([parent], lineage):
                lineage.append((child, parent))
        relations = [AddRelation(source=c, target=p, kind="inheritance") for c, p in lineage]
        pairs = _pairs(names, sentences)
        for (source, target), naming in list(pairs.items())[:MAX_QUESTIONS]:
            verb = self.verbs.get(f"{source} - {target}", "")
            relation = _relation(source, "" if _is_a(verb) else verb, target, naming[0])
            backwards = (_how_many(source, target, sentence) for sentence in naming)
            whole = relation.kind == "composition"
            relation.source_multiplicity = "1" if whole else next(filter(None, backwards), "")
            relations.append(relation)
        proposed = Proposed(list(relations), if_too_many(pairs))
        if unnamed := [name for name in names if not any(s.in_order([name]) for s in sentences)]:
            proposed.notices.append(
                Notice(
                    "The text does not name {names}; say how that is related.",
                    names=listed(unnamed),
                )
            )
        return proposed


def _pairs(names: list[str], sentences: list[Passage]) -> dict[Edge, list[Passage]]:
    """The first class of each sentence with each later one, and the sentences that name both."""
    pairs: dict[Edge, list[Passage]] = {}
    kin = {frozenset(pair) for pair in _kinds_stated(names, sentences)}
    for sentence in sentences:
        subject, *others = sentence.in_order(names) or [""]
        for other in others:
            if (other, subject) in pairs:
                pairs[other, subject].append(sentence)
            elif frozenset((subject, other)) not in kin:
                pairs.setdefault((subject, other), []).append(sentence)
    return pairs


def _verb_choices(source: str, target: str, sentence: Passage, names: list[str]) -> list[str]:
    others = sentence.in_order(names)[1:]
    if target == others[0]:
        return _runs(sentence.between(source, target)) or [""]
    # In "lends books to members" the verb stands before another class.
    verbs = _runs(sentence.between(source, others[0]))
    rest = sentence.between(others[others.index(target) - 1], target) or ""
    preposition = re.match(rf"(?:{_PREPOSITION})\b", rest)
    if preposition and not _runs(rest):
        verbs = [f"{verb} {preposition[0]}" for verb in verbs]
    return _runs(rest) or verbs or [""]


def _runs(text: str | None) -> list[str]:
    """The runs of up to three words that could be a relation's label."""
    last_clause = (text or "").rpartition(" and ")[2]
    words = re.sub(r"\bat (?=least|most)", "", last_clause).split()
    runs = [words[start : start + n] for start in range(len(words)) for n in (1, 2, 3)]
    return [
        " ".join(run)
        for run in runs
        if not any(re.fullmatch(_QUANTITY, word) for word in run)
        and not re.fullmatch(_PREPOSITION, run[0])
    ]


def _kinds_stated(names: list[str], sentences: list[Passage]) -> Iterator[tuple[str, str]]:
    """Child and parent, wherever a sentence says "A is a B" or "kinds of B: A"."""
    for sentence in sentences:
        named = sentence.in_order(names)
        for child, parent in permutations(named, 2):
            between, before = sentence.between(child, parent), sentence.before(parent)
            lists_kinds = re.search(rf"\b(?:{_KINDS})$", before)
            if _is_a(between or "") or (lists_kinds and named.index(parent) < named.index(child)):
                yield child, parent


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


def class_name(name: str) -> str:
    return singular(_camel_case(re.sub(r"(?i)^(?:an?|the) ", "", name)))


def _camel_case(name: str) -> str:
    return "".join(map(capitalised, words_of(name)))


def member_name(name: str) -> str:
    name = _camel_case(name)
    return name if name.isupper() else name[:1].lower() + name[1:]


def _connect(diagram: ClassDiagram, source: str, words: str, target: str, said: Passage) -> Edit:
    stated = (source, target) in _kinds_stated([source, target], [said])
    return _relation(source, "is a" if stated else words, target, said)


def _add(diagram: ClassDiagram, name: str, said: Passage) -> Edit:
    kinds: tuple[ClassKind, ...] = ("interface", "abstract", "enum")
    return AddClass(name=name, kind=next((kind for kind in kinds if said.has(kind)), "class"))


def _verbs(diagram: ClassDiagram, mentioned: list[str], said: Passage) -> list[Verb]:
    if not mentioned:
        return ["add"]
    if said.has("methode?[sn]?|operations?"):
        return ["give_method"]
    owns = said.has(r"ha(?:s|ve|t|ben)|needs?|gets?|give|add .+ to|missing|lacks?|brauch\w+")
    counted = said.has("many|several|multiple|more|mehrere|viele")
    if said.has("attribute?s?|fields?") or (owns and not counted and not mentioned[1:]):
        return ["give_attribute"]
    return ["connect"]


DIALECT = Dialect(_verbs, _add, _connect, class_name)

"""Wishes about the lines of a class diagram: new ones, multiplicities and kinds."""

import re
from typing import Any

from diagram.classes.edits import STRUCTURAL, AddClass, AddRelation, Change
from diagram.classes.model import Relation, UmlClass
from diagram.edits import Edit, Reverse
from pipeline.offline.feedback.wishes.common import disconnect, is_denied
from pipeline.offline.feedback.wishes.forms import ADD, ARTICLE, CONTRAST, MODAL, forms, new_name
from pipeline.offline.feedback.wishes.lookup import LINE, Lookup
from pipeline.offline.spelling import class_name
from pipeline.text.matching import Passage

_NUMERALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {word: str(number) for number, word in enumerate(_NUMERALS)} | {"zwei": "2", "drei": "3"}
_NUMBER = rf"(\d{{1,6}}|{'|'.join(_NUMBERS)}|eine[nmr]?|ein)"
_RANGE = r"\d+\.\.(?:\d+|\*)|\*"
_QUANTITIES = (
    (rf"({_RANGE})", "{}"),
    (rf"(?:between )?{_NUMBER} (?:to|or|and|bis) {_NUMBER}", "{}..{}"),
    (rf"(?:at least|mindestens) {_NUMBER}", "{}..*"),
    (rf"{_NUMBER} or (?:more|many|several)", "{}..*"),
    (rf"(?:at most|up to|no more than|a maximum of|höchstens|maximal|bis zu) {_NUMBER}", "0..{}"),
    (
        r"more than one|many|several|multiple|any number of|lots of|a list of|viele|mehrere\w?",
        "0..*",
    ),
    (r"an optional", "0..1"),
    (rf"(?:exactly|only|genau|nur) {_NUMBER}", "{}"),
    (r"(?:only )?a single", "1"),
    (rf"(?!ein){_NUMBER}", "{}"),
)
QUANTITY = "|".join(pattern for pattern, _ in _QUANTITIES)
_KIND = r"(?P<kind>composition|aggregation|dependency|association|inheritance)"
# What may stand between two classes and yet relate them in no way.
_NO_VERB = (
    r"is|are|be|and|or|not|vs|to|of|in|for|.*\b(?:next|near|closer?|beside|under|like|same"
    r"|than)\b.*"
)


def _multiplicity(words: str) -> str:
    for pattern, multiplicity in _QUANTITIES:
        if said := re.fullmatch(pattern, words, re.IGNORECASE):
            numbers = ("1" if w.startswith("ein") else _NUMBERS.get(w, w) for w in said.groups())
            return multiplicity.format(*numbers)
    return ""


def _count(line: Relation, end: UmlClass, value: str) -> Edit:
    field: Any = "target_multiplicity" if line.target == end.id else "source_multiplicity"
    return Change(target=line.id, field=field, value=value)


def _structural(look: Lookup, source: UmlClass, target: UmlClass) -> list[Relation]:
    return [line for line in look.lines(source, target) if line.kind in STRUCTURAL]


def _opening_class(look: Lookup, words: str) -> tuple[UmlClass | None, str]:
    """The class with which the words begin, and the rest of them."""
    parts = words.split()
    for cut in range(min(len(parts), 4), 0, -1):
        opening = " ".join(parts[:cut])
        found = look.one(opening, UmlClass)
        if found and (Passage(found.name).names(parts[cut - 1]) or cut == 1):
            return found, " ".join(parts[cut:])
    return None, ""


def _relate(look: Lookup, words: str, target: str, quantity: str = "") -> list[Edit]:
    """As in "A dock can hold" "up to ten" "bikes"."""
    source, verb = _opening_class(look, re.sub(r"(?i)^(?:one|jede[rs]?) ", "", words))
    verb = re.sub(
        rf"(?i){MODAL}|\b(?:be able to|always|only|kann|muss)\b ?", "", f"{verb} "
    ).strip()
    known, value = look.one(target, UmlClass), _multiplicity(quantity)
    if (
        not source
        or Passage(verb).has("too")
        or is_denied(verb)
        or len(verb.split()) > 3
        or not (verb or value)
    ):
        return []
    if not value and (known is source or re.fullmatch(_NO_VERB, verb)):
        return []
    lines = _structural(look, source, known) if known else []
    lines = [line for line in lines if Passage(line.label).share(verb)] or lines
    if known and lines and value:
        return [] if lines[1:] else [_count(lines[0], known, value)]
    name = known.name if known else class_name(new_name(target, 2))
    if lines or not name or not (known or value):
        return []
    edits: list[Edit] = [] if known else [AddClass(name=name)]
    line = AddRelation(source=source.id, target=name, target_multiplicity=value)
    if Passage(verb).has("consists? of|composed of|made up of|besteht aus"):
        line.kind = "composition"
    elif Passage(verb).has("depends? on"):
        line.kind = "dependency"
    else:
        line.label = re.sub(r"^be\b", "is", re.sub(r"^have\b", "has", verb))
    return [*edits, line]


def _relate_plainly(look: Lookup, words: str) -> list[Edit]:
    parts = words.split()
    for cut in range(2, len(parts)):
        target = " ".join(parts[cut:])
        if re.match(rf"(?i){ARTICLE}|\w+$", target) and look.one(target, UmlClass):
            return _relate(look, " ".join(parts[:cut]), target)
    return []


def connect(look: Lookup, source: str, target: str) -> list[Edit]:
    first, second = look.one(source, UmlClass), look.one(target, UmlClass)
    return [AddRelation(source=first.id, target=second.id)] if first and second else []


def _set_multiplicity(look: Lookup, words: str, quantity: str) -> list[Edit]:
    """The end is the one that the words single out, or else the class named last."""
    named, value = look.named(words, UmlClass), _multiplicity(quantity)
    lines = _structural(look, *named) if len(named) == 2 else []
    if len(lines) != 1 or not value:
        return []
    side = re.search(
        r"(?i)(\w+)(?:'s)? (?:side|end)\b|multiplicity (?:at|on|of) (?:the )?(\w+)", words
    )
    end = look.one(side[1] or side[2], UmlClass) if side else None
    return [_count(lines[0], end or named[1], value)]


def _set_multiplicity_at(look: Lookup, words: str, quantity: str, side: str) -> list[Edit]:
    return _set_multiplicity(look, f"{words}, {side} side", quantity)


def _set_kind(look: Lookup, words: str, kind: str) -> list[Edit]:
    """The class named first is the whole, unless the line has one or it is called a part."""
    named = look.named(words, UmlClass) or look.named(look.earlier, UmlClass)
    if len(named) != 2 or Passage(words).has("remove|delete|drop|rid|no|do not|should not"):
        return []
    about_part = Passage(f"{look.earlier} {words}").has("part of|exist without")
    whole, part = reversed(named) if about_part else named
    meant: Any = kind.lower()
    if not (lines := look.lines(whole, part)):
        return [AddRelation(source=whole.id, target=part.id, kind=meant)]
    [line, *others] = lines
    turned = [Reverse(target=line.id)] if about_part and line.source != whole.id else []
    return [] if others else [*turned, Change(target=line.id, field="kind", value=meant)]


def _deny(look: Lookup, source: str, target: str) -> list[Edit]:
    return disconnect(look, source, target) if look.one(target, UmlClass) else []


CHANGES = (
    *forms(
        _set_multiplicity_at,
        rf"<words> (?:to|be|is) (?P<quantity>{QUANTITY}) (?:on|at) the <side> (?:side"
        rf"|end){CONTRAST}",
    ),
    *forms(
        _set_multiplicity,
        rf"(?P<words>.*\b(?:multiplicity|cardinality|side|end)\b.*?) (?:to|be|is)"
        rf" (?P<quantity>{QUANTITY}){CONTRAST}",
    ),
    *forms(
        _set_kind,
        rf"(?P<words>(?:make|turn|change|use) .+?|.+? (?:be|is)) (?:an? )?(?:plain |simple"
        rf" )?{_KIND}{CONTRAST}",
        rf"(?:{ADD}|use) an? {_KIND} (?:{LINE} )?(?:between|from|for) <words>",
    ),
    *forms(
        _deny,
        r"<source> (?:does|do|should) not (?:(?!have to|need to)\w+(?: about| from| to)?) <target>",
        r"<source> (?:is|are) not (?:an? )?(?:kind of |subclass of )?<target>",
    ),
)
STATEMENTS = (
    *forms(
        _relate,
        rf"<words> (?P<quantity>{QUANTITY}) (?:different )?<target>"
        rf"(?: at (?:a|the same) time| at once| haben| enthalten)?{CONTRAST}",
    ),
    *forms(_relate_plainly, "<words>"),
)

"""F1 of a class model against its reference. Names match by spelling, so a synonym is a miss."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from itertools import product
from typing import Literal, get_args

from pydantic import BaseModel

Kind = Literal["classes", "attributes", "relations"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_ALIKE = 0.75
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class Member(BaseModel):
    name: str


class Entry(BaseModel):
    name: str
    attributes: list[str | Member] = []


class Line(BaseModel):
    kind: str = "association"
    source: str
    target: str

    @property
    def is_subtyping(self) -> bool:
        return self.kind in ("inheritance", "realization")


class ClassModel(BaseModel):
    """What is scored of a reference, of a baseline's answer, and of diagram JSON."""

    classes: list[Entry]
    relations: list[Line] = []

    def attributes_by_class(self) -> dict[str, list[str]]:
        return {
            entry.name: [a.name if isinstance(a, Member) else a for a in entry.attributes]
            for entry in self.classes
        }


def f1_scores(answer: ClassModel, reference: ClassModel) -> dict[Kind, float]:
    """A kind of which the reference has none gets no score."""
    given, due = answer.attributes_by_class(), reference.attributes_by_class()
    partners = _matched(given, due)
    lines_given = _lines(answer, partners)
    lines_due = _lines(reference, {name: name for name in due})
    scores: dict[Kind, float | None] = {
        "classes": _f1(len(partners), len(given), len(due)),
        "attributes": _f1(
            sum(len(_matched(given[name], due[partner])) for name, partner in partners.items()),
            sum(len(names) for names in given.values()),
            sum(len(names) for names in due.values()),
        ),
        "relations": _f1(
            sum(min(count, lines_due[line]) for line, count in lines_given.items()),
            len(answer.relations),
            len(reference.relations),
        ),
    }
    return {kind: score for kind, score in scores.items() if score is not None}


def _f1(right: int, given: int, due: int) -> float | None:
    return 2 * right / (given + due) if due else None


def _matched(given: Iterable[str], due: Iterable[str]) -> dict[str, str]:
    """One to one and greedily: the most alike first, and among equals the later in the alphabet."""
    candidates = {names: _likeness(*names) for names in product(given, due)}
    candidates = {names: likeness for names, likeness in candidates.items() if likeness >= _ALIKE}
    partners = {}
    while candidates:
        name, partner = max(candidates, key=lambda names: (candidates[names], names))
        partners[name] = partner
        candidates = {n: v for n, v in candidates.items() if n[0] != name and n[1] != partner}
    return partners


def _likeness(one: str, other: str) -> float:
    ours, theirs = _words(one), _words(other)
    likeness = SequenceMatcher(None, "".join(ours), "".join(theirs)).ratio()
    # "Date" and "StartDate": the same words, and at most one more.
    shared = set(ours) & set(theirs)
    if shared and shared in (set(ours), set(theirs)) and abs(len(ours) - len(theirs)) < 2:
        return max(likeness, _ALIKE)
    return likeness


def _words(name: str) -> list[str]:
    words = re.findall(r"[^\W_]+", " ".join(_HUMP.split(name)).lower())
    return [word[:-1] if _is_plural(word) else word for word in words]


def _is_plural(word: str) -> bool:
    return len(word) > 3 and word.endswith("s") and not word.endswith("ss")


def _lines(model: ClassModel, partners: Mapping[str, str]) -> Counter[object]:
    """In the reference's names. Only subtyping has a direction; other kinds count alike."""
    lines: Counter[object] = Counter()
    for line in model.relations:
        ends = [(end in partners, partners.get(end, end)) for end in (line.source, line.target)]
        lines[tuple(ends) if line.is_subtyping else frozenset(ends)] += 1
    return lines

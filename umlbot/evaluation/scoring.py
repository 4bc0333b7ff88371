"""F1 of a class model against its reference. Names match by spelling, so a synonym is a miss."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher
from itertools import product

from pydantic import BaseModel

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
    source_multiplicity: str | None = None
    target_multiplicity: str | None = None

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

    def scores(self, reference: "ClassModel") -> dict[str, float]:
        given, due = self.attributes_by_class(), reference.attributes_by_class()
        partners, same = matched(given, due), {name: name for name in due}
        attributes = sum(len(matched(given[name], due[other])) for name, other in partners.items())
        lines = _lines(self, partners) & _lines(reference, same)
        ends, wanted = _counted_ends(self, partners), _counted_ends(reference, same)
        return (
            f1("classes", len(partners), len(given), len(due))
            | f1("attributes", attributes, *(sum(map(len, each.values())) for each in (given, due)))
            | f1("relations", lines.total(), len(self.relations), len(reference.relations))
            | f1("multiplicities", (ends & wanted).total(), ends.total(), wanted.total())
        )


def f1(kind: str, right: int, given: int, due: int) -> dict[str, float]:
    """A kind of which the reference has none gets no score."""
    return {kind: 2 * right / (given + due)} if due else {}


def matched(given: Iterable[str], due: Iterable[str]) -> dict[str, str]:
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


def _counted_ends(model: ClassModel, partners: Mapping[str, str]) -> Counter[object]:
    """Each end that has a multiplicity, with the classes at it and across from it."""
    return Counter(
        (partners.get(at), partners.get(across), _usual(count))
        for line in model.relations
        for at, across, count in (
            (line.source, line.target, line.source_multiplicity),
            (line.target, line.source, line.target_multiplicity),
        )
        if count
    )


def _usual(multiplicity: str) -> str:
    bare = re.sub(r"[nm]$", "*", multiplicity.replace(" ", "").lower())
    return {"0..*": "*", "1..1": "1"}.get(bare, bare)

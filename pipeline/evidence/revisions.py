"""What differs between two revisions of a document's requirements."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from diagram.core.base import Stated
from diagram.core.naming import listed
from diagram.core.notice import Notice
from diagram.types import Diagram
from pipeline.evidence.coverage import stated_in
from pipeline.intake.areas import areas_in
from pipeline.intake.origins import Requirements

# Shares of the earlier requirements that are still there, changed or not.
_SURELY, _PERHAPS = 0.5, 0.15
# The share of its words that a changed sentence keeps.
_REWORDED = 0.5
# How far from its old place a reworded one is looked for.
_NEAR = 30
_WORD = re.compile(r"(?:(?<!\w)[-−])?\d+(?:[.,]\d+)*|[^\W\d_]+|!=|[<>=≠≤≥±+%€$£]")


@dataclass(frozen=True)
class Revision:
    old: Sequence[Stated]
    new: Sequence[Stated]
    # By its place in `old`, the place in `new` of each that is still there.
    kept: dict[int, int]

    @property
    def added(self) -> list[Stated]:
        taken = {*self.kept.values()}
        return [stated for place, stated in enumerate(self.new) if place not in taken]

    @property
    def removed(self) -> list[Stated]:
        return [stated for place, stated in enumerate(self.old) if place not in self.kept]

    @property
    def changed(self) -> list[tuple[Stated, Stated]]:
        pairs = ((self.old[was], self.new[now]) for was, now in sorted(self.kept.items()))
        return [(was, now) for was, now in pairs if _words(was) != _words(now)]

    @property
    def verdict(self) -> Literal["revision", "unsure", "other"]:
        """Equal ids say little, since every document starts at 1."""
        alike = sum(_likeness(self.old[a], self.new[b]) >= _REWORDED for a, b in self.kept.items())
        share = alike / len(self.old) if alike > 1 else 0
        is_namesake = _stem(self.old[0].file) == _stem(self.new[0].file)
        if share >= _SURELY:
            return "revision"
        return "unsure" if share >= _PERHAPS or is_namesake else "other"

    def lines(self) -> list[Notice]:
        return [
            *(Notice("Added: {now}", now=_shown(now)) for now in self.added),
            *(
                Notice("Changed: {was} Now: {now}", was=_shown(a, b), now=_shown(b, a))
                for a, b in self.changed
            ),
            *(Notice("Removed: {was}", was=_shown(was)) for was in self.removed),
        ]

    def touched(self) -> Notice | None:
        """What rests on a requirement that is changed or removed."""
        gone = (*(was for was, _ in self.changed), *self.removed)
        names = dict.fromkeys(name for stated in gone for name in stated.reflected_by)
        return Notice("It touches: {names}", names=listed(names)) if names else None


def compare(old: Sequence[Stated], new: Sequence[Stated]) -> Revision:
    """By their words, since ids get renumbered; then by likeness; and only then by their ids."""
    kept: dict[int, int] = {}

    def pair_by(key: Callable[[Stated], object]) -> None:
        taken, places = {*kept.values()}, defaultdict(list)
        for place, stated in reversed([*enumerate(new)]):
            if place not in taken:
                places[key(stated)].append(place)
        for place, stated in enumerate(old):
            if place not in kept and (own := key(stated)) and places[own]:
                kept[place] = places[own].pop()

    pair_by(lambda stated: (stated.id, _words(stated)))
    pair_by(_words)
    taken, at = {*kept.values()}, 0
    for place, stated in enumerate(old):
        if place not in kept:
            near = (
                n for n in range(max(0, at - _NEAR), min(len(new), at + _NEAR)) if n not in taken
            )
            alike = ((_likeness(stated, new[n]), stated.id == new[n].id, n) for n in near)
            share, _, best = max(alike, default=(0, False, 0))
            if share >= _REWORDED:
                kept[place] = best
                taken.add(best)
        at = kept.get(place, at)
    pair_by(lambda stated: stated.id)
    return Revision(old, new, kept)


def part_for(diagram: Diagram, new: Requirements) -> Requirements:
    """For a diagram of one area: that area, or else the one that has most of its requirements."""
    if not (diagram.area and (areas := areas_in(new))):
        return new
    texts = {_words(each) for each in diagram.requirements}

    def fit(number: int) -> tuple[bool, int]:
        shared = sum(_words(each) in texts for each in stated_in(areas.requirements(number)))
        return areas.title(number) == diagram.area and shared > 0, shared

    return areas.requirements(max(range(1, len(areas.areas) + 1), key=fit))


def revision_of(old: Sequence[Stated], new: Sequence[Stated]) -> Revision | None:
    """Against that one of the earlier documents of which most is still there."""
    files: dict[str, list[Stated]] = defaultdict(list)
    for stated in old:
        files[stated.file].append(stated)
    found = [compare(own, new) for own in files.values()] if new else []
    return max(
        found,
        key=lambda r: (r.verdict == "revision", r.verdict == "unsure", len(r.kept)),
        default=None,
    )


def _words(stated: Stated) -> tuple[str, ...]:
    """Signs that change a meaning count, and a line break or another hyphen does not."""
    return tuple(_WORD.findall(f"{stated.text} {stated.details}".casefold()))


def _likeness(old: Stated, new: Stated) -> float:
    words = SequenceMatcher(None, _words(old)[:200], _words(new)[:200], autojunk=False)
    return words.ratio() if words.quick_ratio() >= _REWORDED else 0


def _stem(file: str) -> str:
    name = file.rpartition("/")[2].rpartition(".")[0].lower()
    return re.sub(r"(?:[ _.-](?:v|rev|revision|version|final|new|neu|draft))?[\W\d_]*$", "", name)


def _shown(stated: Stated, other: Stated | None = None) -> str:
    details = f"({stated.details})" if other and stated.details != other.details else ""
    return f"{stated.id} “{stated.text}” {details}".strip()

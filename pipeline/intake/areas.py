"""The areas of a long text, by its files, folders and headings."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from pipeline.intake.origins import Requirements, joined
from pipeline.intake.passages import split_prose, worth
from pipeline.text.matching import Passage

MAX_AREAS = 12
# Shares of the whole text: a larger area is divided, and a smaller one joins its neighbour.
_LARGE, _TINY = 0.4, 0.02
_SHORTEST = 200
_UNTITLED_CHARACTERS = 8000
_TITLE_WORDS = 5
_LONGEST_REMARKS = 2000
_HEADING = re.compile(
    r"^(?:(?P<marks>#{1,6}) +(?P<marked>.{1,100})"
    r"|(?:[A-Z]{1,3} ?|Chapter |Kapitel )?(?P<number>\d{1,2}(?:\.\d{1,2}){0,3})[.:]? +"
    r"(?P<numbered>[^\W\d_].{1,60}(?<![.,;:\d]))"
    r"|(?P<underlined>\w.{1,80})\n(?P<line>={3,}|-{3,}))$",
    re.MULTILINE,
)
_FRONT_MATTER = re.compile(
    r"(?:table of )?contents|introduction|preface|glossary|references|(?:revision|change) history"
    r"|inhalt(?:sverzeichnis)?|einleitung|vorwort|glossar",
    re.IGNORECASE,
)
# Headings rank below every folder and file.
_MARKED, _NUMBERED = 100, 200


@dataclass(frozen=True)
class Area:
    title: str
    start: int
    end: int

    def __len__(self) -> int:
        return self.end - self.start


@dataclass(frozen=True)
class _Heading:
    start: int
    rank: int
    title: str


@dataclass(frozen=True)
class Areas:
    """Two or more that cover all of `body`, numbered from 1."""

    remarks: Requirements
    body: Requirements
    areas: list[Area]

    def title(self, number: int) -> str:
        return self.areas[number - 1].title

    def requirements(self, number: int) -> Requirements:
        area = self.areas[number - 1]
        return joined([self.remarks, self.body.cut(area.start, area.end)])

    def others(self, number: int | None) -> tuple[tuple[int, str], ...]:
        return tuple((n, area.title) for n, area in enumerate(self.areas, 1) if n != number)

    def named(self) -> int | None:
        """The one whose title the request says."""
        said = Passage(self.remarks.text)
        named = [(len(title), n) for n, title in self.others(None) if said.names(title)]
        return max(named)[1] if named else None

    def main(self) -> int:
        """The one that states the most."""
        worths = [
            (not _FRONT_MATTER.fullmatch(a.title), worth(self.body.text[a.start : a.end]), len(a))
            for a in self.areas
        ]
        return worths.index(max(worths)) + 1


def areas_in(requirements: Requirements) -> Areas | None:
    remarks, body = requirements.remarks_and_body(_LONGEST_REMARKS)
    text = body.text
    headings = sorted((*_paths(body), *_headings(text)), key=lambda h: (h.start, h.rank))
    areas = [Area("", 0, len(text))]
    tiny = max(_SHORTEST, min(len(text) * _TINY, _UNTITLED_CHARACTERS / 4))
    while True:
        divided = [
            part
            for area in areas
            for part in (
                _divided(area, headings, tiny) if len(area) > len(text) * _LARGE else [area]
            )
        ]
        if len(divided) == len(areas):
            break
        areas = divided
    if len(areas) == 1:
        areas = _stretches(text)
    if len(areas) < 2:
        return None
    step = math.ceil(len(areas) / MAX_AREAS)
    groups = [_together(areas[index : index + step]) for index in range(0, len(areas), step)]
    return Areas(remarks, body, groups)


def _paths(requirements: Requirements) -> list[_Heading]:
    headings, before = [], list[str]()
    for file, origins in groupby(requirements.origins, lambda origin: origin.file):
        start, path = next(origins).start, file.split("/")
        headings += [
            _Heading(start, depth, name)
            for depth, name in enumerate(path)
            if name and before[: depth + 1] != path[: depth + 1]
        ]
        before = path
    return headings


def _headings(text: str) -> list[_Heading]:
    headings = []
    for found in _HEADING.finditer(text):
        if found["marks"]:
            rank, title = _MARKED + len(found["marks"]), found["marked"]
        elif found["line"]:
            rank, title = _MARKED + 1 + found["line"].startswith("-"), found["underlined"]
        else:
            rank, title = _NUMBERED + found["number"].count("."), found["numbered"]
        headings.append(_Heading(found.start(), rank, re.sub(r"^[\d.]+ ", "", title).strip("# ")))
    return headings


def _divided(area: Area, headings: list[_Heading], tiny: float) -> list[Area]:
    """At the highest rank of headings that gives two parts of some size."""
    inside = [heading for heading in headings if area.start <= heading.start < area.end]
    for rank in sorted({heading.rank for heading in inside}):
        titles = {area.start: area.title} | {h.start: h.title for h in inside if h.rank <= rank}
        parts = (Area(titles[start], start, end) for start, end in pairwise([*titles, area.end]))
        large = [part for part in parts if len(part) >= tiny and part.title]
        if len(large) > 1:
            ends = [*(part.start for part in large[1:]), area.end]
            large[0] = replace(large[0], start=area.start)
            return [replace(part, end=end) for part, end in zip(large, ends, strict=True)]
    return [area]


def _stretches(text: str) -> list[Area]:
    """Of a text without headings, each under its first words."""
    areas, start = [], 0
    for part in split_prose(text, _UNTITLED_CHARACTERS):
        areas.append(
            Area(" ".join(part.split()[:_TITLE_WORDS])[:60] + "…", start, start + len(part))
        )
        start += len(part)
    return areas


def _together(areas: Sequence[Area]) -> Area:
    first, last = areas[0], areas[-1]
    return first if first is last else Area(f"{first.title} – {last.title}", first.start, last.end)

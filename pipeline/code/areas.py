"""The areas of a code base that is too large for one picture, and its overview."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from pipeline.code.whole import Path, Whole

_MOST_AREAS = 10
_MOST_SHARE = 0.7
_OVERVIEW = 20
# Of those, how many go by rank alone. The rest join them up.
_BY_RANK = 14


@dataclass(eq=False)
class Area:
    title: str
    ids: list[str]
    # All under these belongs to it. Empty where it was found by its lines.
    paths: list[Path]
    # Of one that is itself too large.
    parts: list["Area"] = field(default_factory=list)
    number: int = 0


def areas_of(whole: Whole, readable: int) -> list[Area]:
    """By number. The first is everything, and its parts come next."""
    found = [Area("", [*whole.paths], [()])]
    for number, area in enumerate(found):
        area.number = number
        if len(area.ids) > readable:
            area.parts = _fewer(_divided(whole, area.ids, readable), readable)
            found += area.parts
    return found


def overview(whole: Whole, ids: list[str], parts: list[Area], readable: int) -> list[str]:
    """The most connected, one of each part, and what joins those."""
    most, ranked = min(_OVERVIEW, readable), whole.ranked(ids)
    joined = [id_ for id_ in ranked if whole.neighbours[id_]]
    chosen = dict.fromkeys(joined[: most * _BY_RANK // _OVERVIEW])
    for part in parts:
        if len(chosen) < most and chosen.keys().isdisjoint(part.ids):
            chosen[whole.ranked(part.ids)[0]] = None
    while len(chosen) < most and (rest := [id_ for id_ in ranked if id_ not in chosen]):
        alone = {id_ for id_ in chosen if chosen.keys().isdisjoint(whole.neighbours[id_])}
        near = {id_: chosen.keys() & whole.neighbours[id_].keys() for id_ in rest}
        chosen[max(rest, key=lambda id_: (len(near[id_] & alone), min(len(near[id_]), 2)))] = None
    return [*chosen]


def _divided(whole: Whole, ids: list[str], readable: int) -> list[Area]:
    for depth in range(1, max(len(whole.paths[id_]) for id_ in ids) + 1):
        groups: dict[Path, list[str]] = defaultdict(list)
        for id_ in ids:
            groups[whole.paths[id_][:depth]].append(id_)
        if len(groups) > 1:
            areas = [
                # What stands directly in a package does not speak for the packages in it.
                Area(".".join(path) or _around(whole, own), own, [path] * (len(path) == depth))
                for path, own in sorted(groups.items())
            ]
            # One with most of it would be the same picture again.
            main = [a for a in areas if len(a.ids) > max(readable, len(ids) * _MOST_SHARE)]
            inner = [part for area in main for part in _divided(whole, area.ids, readable)]
            return [*inner, *(area for area in areas if area not in main)]
    return [Area(_around(whole, own), own, []) for own in _neighbourhoods(whole, ids, readable)]


def _around(whole: Whole, ids: list[str]) -> str:
    return ", ".join(whole.elements[id_].name for id_ in whole.ranked(ids)[:2]) + ", …" * bool(
        ids[2:]
    )


def _neighbourhoods(whole: Whole, ids: list[str], readable: int) -> Iterator[list[str]]:
    """Each grows along the lines from the most connected element that is left."""
    left = dict.fromkeys(whole.ranked(ids))
    size = math.ceil(len(ids) / math.ceil(len(ids) / readable))
    while left:
        group: list[str] = []
        reached = 0
        while left and len(group) < size:
            near = (
                [n for n in whole.neighbours[group[reached]] if n in left]
                if group[reached:]
                else []
            )
            new = near[: size - len(group)] if group[reached:] else [next(iter(left))]
            reached += bool(group[reached:])
            group += new
            for id_ in new:
                del left[id_]
        yield group


def _fewer(areas: list[Area], readable: int) -> list[Area]:
    """Small ones are joined, so that each has a button and is worth it."""
    large = [area for area in areas if len(area.ids) > readable // 5]
    batches: list[list[Area]] = [[]]
    for area in (area for area in areas if len(area.ids) <= readable // 5):
        if sum(len(each.ids) for each in (*batches[-1], area)) > readable * 2 // 3:
            batches.append([])
        batches[-1].append(area)
    joined = large + [_joined(batch) for batch in batches if batch]
    step = math.ceil(len(joined) / _MOST_AREAS)
    return [_joined(joined[start : start + step]) for start in range(0, len(joined), step)]


def _joined(areas: list[Area]) -> Area:
    titles = [area.title for area in sorted(areas, key=lambda area: -len(area.ids))]
    return Area(
        ", ".join(titles[:2]).replace(", …", "") + ", …" * bool(titles[2:])
        if titles[1:]
        else titles[0],
        [id_ for area in areas for id_ in area.ids],
        [path for area in areas for path in area.paths],
    )

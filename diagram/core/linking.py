"""Ids for items, and the way between references by name and by id."""

import hashlib
from collections import Counter
from collections.abc import Callable, Container, Iterator
from functools import cache
from itertools import count
from typing import TypeVar

from diagram.core.base import REFERENCE, BaseDiagram, Item, Part

D = TypeVar("D", bound=BaseDiagram)


def link(diagram: D) -> D:
    """A copy in which every item has an id and every reference that resolves is an id."""
    linked = diagram.model_copy(deep=True)
    items = linked.items()
    ids = {item.id for item in items if item.id}
    given = set(ids)
    # Equal items share one stream of candidates, so that many of them take linear time.
    streams: dict[str, Iterator[str]] = {}
    for item in items:
        if not item.id:
            seed = _seed(item)
            stream = streams.setdefault(seed, _id_candidates(seed))
            item.id = next(id_ for id_ in stream if id_ not in ids)
            ids.add(item.id)
    by_name = {name: id_ for id_, name in _unique_names(linked).items() if name not in given}
    rewrite_references(linked, lambda ref: by_name.get(ref, ref))
    return linked


def new_id(item: Item, taken: Container[str]) -> str:
    return next(id_ for id_ in _id_candidates(_seed(item)) if id_ not in taken)


def by_names(diagram: D) -> D:
    """A copy of a linked diagram whose references are names wherever those are unambiguous."""
    named = diagram.model_copy(deep=True)
    ids = {item.id for item in named.items()}
    names = {id_: name for id_, name in _unique_names(named).items() if name not in ids}
    rewrite_references(named, lambda ref: names.get(ref, ref))
    return named


def references(part: Part) -> list[str]:
    """What the part itself refers to, leaving out the parts inside it."""
    values = (getattr(part, name) for name in reference_fields(type(part)))
    lists = (value if isinstance(value, list) else [value] for value in values)
    return [ref for refs in lists for ref in refs if ref is not None]


def rewrite_references(root: Part, rewrite: Callable[[str], str]) -> None:
    for part in root.parts():
        for name in reference_fields(type(part)):
            value = getattr(part, name)
            if isinstance(value, list):
                setattr(part, name, [rewrite(ref) for ref in value])
            elif value is not None:
                setattr(part, name, rewrite(value))


@cache
def reference_fields(kind: type[Part]) -> tuple[str, ...]:
    fields = kind.model_fields.items()
    return tuple(name for name, field in fields if field.json_schema_extra == {REFERENCE: True})


def _unique_names(diagram: BaseDiagram) -> dict[str, str]:
    elements = diagram.elements()
    counts = Counter(element.name for element in elements)
    return {e.id: e.name for e in elements if e.name and counts[e.name] == 1}


def _seed(item: Item) -> str:
    # From content, not a counter: a removed item's id must not pass to an unrelated new one.
    content = getattr(item, "name", "") or item.model_dump_json(exclude_defaults=True)
    return f"{type(item).__name__}/{content}"


def _id_candidates(seed: str) -> Iterator[str]:
    for attempt in count():
        yield "i" + hashlib.sha256(f"{seed}/{attempt}".encode(errors="replace")).hexdigest()[:7]

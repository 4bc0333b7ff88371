"""What each reference may point to, and which references put one element inside another."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from diagram.core.base import (
    BaseDiagram,
    Element,
    Fill,
    Item,
    Link,
    Note,
    Part,
    Placement,
    Position,
    To,
)

Sorts = tuple[type[Item], ...]


@cache
def allowed_sorts(kind: type[Part], field: str) -> Sorts:
    """Raises `TypeError` if a diagram type does not say."""
    if named := tuple(m.sort for m in kind.model_fields[field].metadata if isinstance(m, To)):
        return named
    if field == "parent" and issubclass(kind, Item):
        return (kind,)
    if issubclass(kind, Link) and field in Link.model_fields and hasattr(kind, "joins"):
        return kind.joins
    if kind in (Note, Fill, Position, Placement):
        return (Item,)
    raise TypeError(f"{kind.__name__}.{field} needs `To(...)`, or as an end of a line `joins`")


def without_containers(candidates: Sequence[Item]) -> list[Item]:
    """A name that a container shares with another element means that element."""
    held = [item for item in candidates if not (isinstance(item, Element) and item.is_container)]
    return held or list(candidates)


class Directory:
    """Finds items by id or, failing that, by name."""

    def __init__(self, diagram: BaseDiagram) -> None:
        self.by_id = {item.id: item for item in diagram.items()}
        self._by_name: defaultdict[str, list[Item]] = defaultdict(list)
        for element in diagram.elements():
            self._by_name[element.name].append(element)

    def candidates(self, ref: str) -> list[Item]:
        return [self.by_id[ref]] if ref in self.by_id else self._by_name.get(ref, [])


def inside_themselves(diagram: BaseDiagram) -> list[Element]:
    """The packages, systems or states on a cycle of `parent` references."""
    parents = {element.id: getattr(element, "parent", None) for element in diagram.elements()}
    walk_of: dict[str, str] = {}
    on_cycle: set[str] = set()
    for start in parents:
        current: str | None = start
        while current is not None and current not in walk_of:
            walk_of[current] = start
            current = parents.get(current)
        while current is not None and walk_of[current] == start and current not in on_cycle:
            on_cycle.add(current)
            current = parents[current]
    return [element for element in diagram.elements() if element.id in on_cycle]

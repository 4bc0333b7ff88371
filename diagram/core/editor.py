"""A working copy of a diagram, with the operations that edits and mends are made of."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from diagram.core.base import BaseDiagram, Element, Item, Link, Part
from diagram.core.integrity import Sorts, allowed_sorts, inside_themselves, without_containers
from diagram.core.linking import new_id, reference_fields, references
from diagram.core.naming import is_pseudo

D_co = TypeVar("D_co", bound=BaseDiagram, covariant=True)
T = TypeVar("T", bound=Item)


class EditError(Exception):
    """Why an edit cannot apply, in words for the model that proposed it."""


class NamingError(EditError):
    """A name is `missing`, or is taken by its `holder`. A later edit may change that."""

    def __init__(self, reason: str, *, missing: str = "", holder: Item | None = None) -> None:
        super().__init__(reason)
        self.missing = missing
        self.holder = holder


def name_key(name: str) -> str:
    """Equal for spellings of one name, such as "Order item" and "order_item"."""
    return "".join(name.casefold().replace("_", " ").split())


class Editor(Generic[D_co]):
    def __init__(self, diagram: D_co) -> None:
        self.diagram = diagram.model_copy(deep=True)
        self._items = {item.id: item for item in self.diagram.items()}
        self._removed: dict[str, Item] = {}
        self._former_names: dict[str, Item] = {}
        self._original_ids = set(self._items)
        # The names that later edits of the batch will give.
        self.coming: list[str] = []
        # What the batch last put at each place, so that the next one goes behind it.
        self.last_placed: dict[tuple[str, str], Item] = {}

    def find(self, ref: str, sort: type[T]) -> T:
        item = self.find_among(ref, (sort,))
        assert isinstance(item, sort)
        return item

    def find_among(self, ref: str, sorts: Sorts) -> Item:
        """By id, by name, or by the name it had before an earlier edit of the same batch."""
        named = self._named(ref, self._items)
        if ref in self.coming:
            named = [item for item in named if ref in (item.id, getattr(item, "name", ""))]
        renamed = self._former_names.get(ref)
        if not named and renamed and name_key(ref) not in map(name_key, self.coming):
            named = [renamed] if renamed.id in self._items else []
        return self._only(ref, named, sorts, missing=ref)

    def find_to_remove(self, ref: str, sort: type[T]) -> T:
        """Never by a former or a coming name, which would remove what the batch means to keep."""
        named = self._named(ref, self._items)
        item = self._only(ref, [i for i in named if i.id in self._original_ids] or named, (sort,))
        assert isinstance(item, sort)
        return item

    def _only(self, ref: str, named: list[Item], sorts: Sorts, missing: str = "") -> Item:
        fitting = without_containers([item for item in named if isinstance(item, sorts)])
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            ids = ", ".join(item.id for item in fitting)
            raise EditError(f"several elements are named {ref!r}; use one of the ids {ids}")
        if named:
            wanted = " or ".join(sort.__name__ for sort in sorts)
            reason = f"{ref!r} is a {type(named[0]).__name__}, but a {wanted} is needed"
            raise NamingError(reason, missing=missing)
        names = [getattr(i, "name", "") for i in self._items.values() if isinstance(i, sorts)]
        near = get_close_matches(ref, names, n=1)
        hint = f"; did you mean {near[0]!r}?" if near and near[0] else ""
        raise NamingError(
            f"nothing in the diagram has the name or id {ref!r}{hint}", missing=missing
        )

    def was_removed(self, ref: str) -> bool:
        return not self._named(ref, self._items) and bool(self._named(ref, self._removed))

    def add(self, item: T, home: list[Any], index: int | None = None, *, unique: bool = True) -> T:
        """Put a new item into one of the diagram's lists. Its references may be names."""
        if unique and isinstance(item, Element):
            self._check_name(item, item.name)
        for part in item.parts():
            for field in reference_fields(type(part)):
                setattr(part, field, self._resolved(part, field, getattr(part, field)))
        for part in reversed(list(item.parts())):
            if isinstance(part, Item):
                part.id = new_id(part, self._items)
                self._items[part.id] = part
        home.insert(len(home) if index is None else index, item)
        return item

    def replace(self, old: Item, new: Item, home: list[Any]) -> None:
        """By one of another sort with the same id, so that all references hold."""
        former, index = self.home_of(old)
        del former[index]
        home.append(new)
        self._items[new.id] = new

    def connect(self, link: Link, home: list[Any]) -> None:
        """Add a line, unless the very same is there already."""
        self.add(link, home)
        if any(same_content(link, other) for other in home[:-1]):
            del self._items[home.pop().id]

    def set(self, part: Part, field: str, value: Any) -> None:
        """Change one field, converting text to what the field holds."""
        fields = type(part).model_fields
        if field not in fields:
            own = ", ".join(name for name in fields if name not in Item.model_fields)
            raise EditError(f"a {type(part).__name__} has no {field!r}; it has {own}")
        if value == "" and fields[field].default is None:
            value = None
        if field in reference_fields(type(part)):
            value = self._resolved(part, field, value)
        if field == "name" and isinstance(part, Element):
            self._check_name(part, value)
            self._former_names[part.name] = part
        try:
            value = getattr(type(part).model_validate({**dict(part), field: value}), field)
        except ValidationError as error:
            raise EditError(f"{field} cannot be {value!r}: {error.errors()[0]['msg']}") from None
        before = getattr(part, field)
        setattr(part, field, value)
        if field == "parent" and inside_themselves(self.diagram):
            setattr(part, field, before)
            raise EditError("that would put the element inside itself")
        if field == "name" and isinstance(part, Item):
            part.suggested = False

    def remove(self, *items: Part) -> None:
        """Remove them and all that hangs on them. What a mere container held stays."""
        doomed = list(items)
        while doomed:
            gone = {p.id: p for part in doomed for p in part.parts() if isinstance(p, Item)}
            self._removed |= gone
            self._items = {id_: i for id_, i in self._items.items() if id_ not in gone}
            identities = {id(part) for part in doomed}
            doomed = []
            for owner, home in list(lists_in(self.diagram)):
                kept = [part for part in home if id(part) not in identities]
                if len(kept) < len(home):
                    home[:] = kept
                    doomed += self._hollowed(owner)
            doomed += [part for part in self.diagram.parts() if _let_go(part, gone)]

    def home_of(self, part: Part) -> tuple[list[Any], int]:
        """The list that holds the part, and its index there."""
        return next(
            (home, index)
            for _, home in lists_in(self.diagram)
            for index, other in enumerate(home)
            if other is part
        )

    def _hollowed(self, owner: Part) -> list[Part]:
        hollow = (item for item in self._items.values() if item.is_hollow)
        return [item for item in hollow if any(part is owner for part in item.parts())]

    def _resolved(self, part: Part, field: str, value: str | list[str] | None) -> Any:
        sorts = allowed_sorts(type(part), field)
        if isinstance(value, list):
            return list(dict.fromkeys(self.find_among(ref, sorts).id for ref in value))
        if not value and type(part).model_fields[field].default is None:
            return None
        return self.find_among(value or "", sorts).id

    def _check_name(self, element: Element, name: str) -> None:
        if not name.strip() and (name or getattr(element, "kind", "") in ("action", "state")):
            raise EditError("the name is empty")
        for other in self._named(name, self._items):
            # The handle `start` may stand beside a state "Start".
            if (is_pseudo(element) or is_pseudo(other)) and name not in (
                other.id,
                getattr(other, "name", ""),
            ):
                continue
            # A package, system or lane may be named like something that it holds.
            if other is not element and len(without_containers([element, other])) == 2:
                raise NamingError(f"the name {name!r} is taken", holder=other)

    @staticmethod
    def _named(ref: str, items: dict[str, Item]) -> list[Item]:
        if ref.strip("[]") in items:
            return [items[ref.strip("[]")]]
        elements = [item for item in items.values() if isinstance(item, Element) and item.name]
        exact: list[Item] = [element for element in elements if element.name == ref]
        key = name_key(ref)
        return exact or [element for element in elements if name_key(element.name) == key]


def lists_in(root: Part) -> Iterator[tuple[Part, list[Any]]]:
    """Every list at or below the root, with the part that owns it."""
    for part in root.parts():
        for _, value in part:
            if isinstance(value, list):
                yield part, value


def same_content(one: Item, other: Item) -> bool:
    return type(one) is type(other) and all(
        value == getattr(other, field) for field, value in one if field not in Item.model_fields
    )


def _let_go(part: Part, gone: dict[str, Item]) -> bool:
    """Clear the part's references to what is gone. True if it cannot stay without them."""
    if gone.keys().isdisjoint(references(part)):
        return False
    for field in reference_fields(type(part)):
        value = getattr(part, field)
        if isinstance(value, list):
            value[:] = [ref for ref in value if ref not in gone]
            if not value or part.is_hollow:
                return True
        elif value in gone:
            if type(part).model_fields[field].is_required() or part.needs_its_references:
                return True
            heir = None if field == "association_class" else getattr(gone[value], "parent", None)
            setattr(part, field, heir)
    return False

"""A diagram brought up to date with its code, without undoing what the team made of it.

The diagram keeps a fingerprint of each thing that the code said when it was last read. What the
code still says is left as the team has it, even if they renamed or removed it. What the code says
anew is applied, and what it no longer says is removed.
"""

import base64
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from diagram.core.base import FROM_CODE, Element, Item, Link
from diagram.core.editor import Editor, name_key
from diagram.core.linking import references, rewrite_references
from diagram.types import Diagram
from diagram.types.classes.edits import member_name
from pipeline.code.whole import Recipe, Whole

_MEMBERS = ("attributes", "methods", "literals")
_NOT_SAID = {"id", "evidence", "suggested", "opaque", *_MEMBERS}
_HOLDERS = ("package", "group", "parent")
_TELLING_MEMBERS = 3
_PRINT = 8
_FEWEST_SHARED = 0.3


def sealed(diagram: Diagram, whole: Whole, recipe: Recipe, spared: Iterable[str] = ()) -> Diagram:
    """With its recipe, and what the code says now. `spared` are ids that still count as said."""
    shown = {element.id for element in diagram.elements()} & whole.paths.keys()
    items = whole.cut(shown, with_members=recipe.with_members).items()
    prints = {*_existences(whole).values(), *map(_print, spared)}
    prints |= {fact for item in items for fact in _facts(item)}
    record = recipe.model_copy(update={"known": "".join(sorted(prints))})
    opaque = diagram.opaque | {FROM_CODE: record.model_dump(mode="json", exclude_defaults=True)}
    return diagram.model_copy(update={"opaque": opaque})


def is_of(diagram: Diagram, whole: Whole) -> bool:
    """Whether this is the code that it shows."""
    own = [each for each in diagram.elements() if not each.is_container] or diagram.elements()
    names = {name_key(element.name) for element in whole.elements.values()}
    shared = sum(e.id in whole.elements or name_key(e.name) in names for e in own)
    return shared >= (1 if FROM_CODE in diagram.opaque else max(1, _FEWEST_SHARED * len(own)))


def updated(
    old: Diagram, whole: Whole, recipe: Recipe, further: Collection[str] = ()
) -> tuple[Diagram, list[str]]:
    """With the names of what is new in the code, but outside of the diagram's selection.

    The elements with the `further` ids join it.
    """
    known = {recipe.known[at : at + _PRINT] for at in range(0, len(recipe.known), _PRINT)}
    if not recipe.known:
        # It was not made here, so all in it counts as read from the code.
        known = {fact for i in old.items() if isinstance(i, Element | Link) for fact in _facts(i)}
    # Aligning keeps their order.
    is_further = [id_ in further for id_ in whole.paths]
    whole, diagram = _aligned(whole, old, known), old.model_copy(deep=True)
    shown = {element.id for element in old.elements()} & whole.paths.keys()
    new = [i for i, print_ in _existences(whole).items() if i not in shown and print_ not in known]
    added = {*new} & {*whole.under(recipe.follows)}
    added |= {*compress(whole.paths, is_further)}
    if recipe.known:
        added |= {id_ for id_ in new if not shown.isdisjoint(whole.neighbours[id_])}
    wanted = whole.cut(shown | added, with_members=recipe.with_members)
    _take_over(diagram, wanted, whole, known)
    gone, spared = _gone(diagram, wanted, whole, known)
    editor = Editor(diagram)
    editor.remove(*(item for item in editor.diagram.items() if item.id in gone))
    outside = [whole.elements[id_].name for id_ in new if id_ not in added and recipe.known]
    return sealed(editor.diagram, whole, recipe, spared), outside


def _take_over(diagram: Diagram, wanted: Diagram, whole: Whole, known: set[str]) -> None:
    present = {item.id: item for item in diagram.items()}
    # The team has removed these lines with their far ends, which brings no attribute back.
    drawn = {(k.source, whole.repeats.get(k.id)) for k in whole.lines if _print(k.id) in known}
    for home, items in ((name, value) for name, value in wanted if isinstance(value, list)):
        for item in (item for item in items if isinstance(item, Item)):
            if item.id in present:
                _merge(present[item.id], item, known, drawn)
            elif item.id in whole.paths or _print(item.id) not in known:
                getattr(diagram, home).append(present.setdefault(item.id, item))
    for element in diagram.elements():
        for holder in _HOLDERS:
            # The team has dissolved that box.
            if (box := getattr(element, holder, None)) and box not in present:
                setattr(element, holder, None)


def _gone(
    diagram: Diagram, wanted: Diagram, whole: Whole, known: set[str]
) -> tuple[set[str], set[str]]:
    """The ids that the code no longer has, and those that may only be in what was not read."""
    fresh = {item.id for item in wanted.items()}
    holders = {ref for e in diagram.elements() if e.id in fresh for ref in references(e)}
    lost = [
        i
        for i in diagram.items()
        if _print(i.id) in known and i.id not in fresh and i.id not in holders
    ]
    words = {word for text in whole.unread for word in re.findall(r"[\w-]+", text)}
    spared = {e.id for e in lost if isinstance(e, Element) and _last_step(e.name) in words}
    spared |= {k.id for k in lost if isinstance(k, Link) and spared & {k.source, k.target}}
    return {item.id for item in lost} - spared, spared


def _print(*fact: object) -> str:
    digest = hashlib.sha256(repr(fact).encode(errors="replace")).digest()
    return base64.urlsafe_b64encode(digest).decode()[:_PRINT]


def _existences(whole: Whole) -> dict[str, str]:
    """By id. They go by the name, which outlasts a move, as long as that is enough."""
    names = {id_: _last_step(whole.elements[id_].name) for id_ in whole.paths}
    counts = Counter(names.values())
    return {
        id_: _print("is", name, *(whole.paths[id_][-1:] if counts[name] > 1 else ()))
        for id_, name in names.items()
    }


def _last_step(name: str) -> str:
    return name.rpartition(".")[2]


def _fields(item: Item) -> dict[str, Any]:
    return item.model_dump(exclude=_NOT_SAID)


def _member_print(item: Item, home: str, member: Any) -> str:
    said = [member] if isinstance(member, str) else member.model_dump(exclude_defaults=True)
    return _print(item.id, home, said)


def _facts(item: Item) -> Iterator[str]:
    """Each field and member gives two: that it is there, and how."""
    yield _print(item.id)
    for key, value in _fields(item).items():
        if value != type(item).model_fields[key].default:
            yield from (_print(item.id, key), _print(item.id, key, value))
    for home in _MEMBERS:
        for member in getattr(item, home, ()):
            yield from (
                _print(item.id, home, member_name(member)),
                _member_print(item, home, member),
            )


def _merge(item: Item, wanted: Item, known: set[str], drawn: set[tuple[str, str | None]]) -> None:
    item.evidence = [*wanted.evidence, *(e for e in item.evidence if not e.is_in_code)]
    for key, value in _fields(wanted).items():
        if value == type(item).model_fields[key].default:
            has_changed = _print(item.id, key) in known
        else:
            has_changed = _print(item.id, key, value) not in known
        if has_changed:
            setattr(item, key, getattr(wanted, key))
    for home in (home for home in _MEMBERS if hasattr(item, home)):
        now = [
            m
            for m in getattr(wanted, home)
            if home != "attributes"
            or (item.id, m.name) not in drawn
            or _print(item.id, home, m.name) in known
        ]
        setattr(item, home, _merged_members(item, home, now, known))


def _merged_members(item: Item, home: str, now: list[Any], known: set[str]) -> list[Any]:
    said = {_member_print(item, home, member) for member in now}
    fresh = [member for member in now if _member_print(item, home, member) not in known]
    lasting = {*map(member_name, now)} - {*map(member_name, fresh)}
    kept = []
    for member in getattr(item, home):
        name, print_ = member_name(member), _member_print(item, home, member)
        is_the_teams = _print(item.id, home, name) not in known or (
            print_ not in known and name in lasting
        )
        if print_ not in said and (
            namesakes := [each for each in fresh if member_name(each) == name]
        ):
            kept.append(fresh.pop(fresh.index(namesakes[0])))
        elif print_ in said or is_the_teams:
            kept.append(member)
    return kept + [member for member in fresh if member not in kept]


def _aligned(whole: Whole, old: Diagram, known: set[str]) -> Whole:
    """With the old diagram's ids for what has moved, or was not made here."""
    diagram, read_as = whole.diagram.model_copy(deep=True), dict[str, str]()
    for element in old.elements():
        if _print(element.id) in known and _print(element.id, "name", element.name) not in known:
            # The team has renamed it, and only its fingerprint knows what the code calls it.
            names = (each.name for each in whole.elements.values())
            read_as[element.id] = next(
                (n for n in names if _print(element.id, "name", n) in known), ""
            )
    renamed = {id(element): read_as.get(element.id) for element in old.elements()}

    def by_name(element: Element) -> tuple[object, ...]:
        return type(element), name_key(renamed.get(id(element)) or element.name)

    def by_file(element: Element) -> tuple[object, ...]:
        path = element.evidence[0].source.rpartition(":")[0] if element.evidence else ""
        return type(element), _last_step(element.name), *path.split("/")[-2:]

    ids = _matches(old.elements(), diagram.elements(), [by_name, by_file, _by_members])
    rewrite_references(diagram, lambda ref: ids.get(ref, ref))
    lines = [[item for item in each.items() if isinstance(item, Link)] for each in (old, diagram)]
    ids |= _matches(lines[0], lines[1], [_ends_and_role, lambda k: _ends_and_role(k)[:-1]])
    for item in diagram.items():
        item.id = ids.get(item.id, item.id)
    paths = {ids.get(id_, id_): path for id_, path in whole.paths.items()}
    repeats = {ids.get(id_, id_): name for id_, name in whole.repeats.items()}
    return replace(whole, diagram=diagram, paths=paths, repeats=repeats)


def _by_members(element: Element) -> object:
    """Enough of the same members make it the same thing under a new name."""
    # Attributes come last, since a picture shows some of them as lines.
    homes = (getattr(element, home, ()) for home in reversed(_MEMBERS))
    names = sorted(map(member_name, next(filter(None, homes), ())))
    return tuple(names) if len(names) >= _TELLING_MEMBERS else id(element)


def _ends_and_role(line: Link) -> tuple[object, ...]:
    is_parent = getattr(line, "kind", "") in ("inheritance", "realization")
    return line.source, line.target, is_parent, getattr(line, "target_role", "")


def _matches(
    old: Sequence[Item], new: Sequence[Item], keys: Iterable[Callable[[Any], object]]
) -> dict[str, str]:
    """Old ids by new ones, where a key leaves one on each side."""
    found: dict[str, str] = {}
    shared = {item.id for item in old} & {item.id for item in new}
    for key in keys:
        sides: dict[object, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        taken = shared | found.keys() | {*found.values()}
        for side, items in enumerate((old, new)):
            for item in (item for item in items if item.id not in taken):
                sides[key(item)][side].append(item.id)
        found |= {now[0]: was[0] for was, now in sides.values() if len(was) == len(now) == 1}
    return found

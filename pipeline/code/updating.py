"""A diagram brought up to date with its code, without undoing what the team made of it.

The diagram keeps a fingerprint of each thing that the code said when it was last read. What the
code still says is left as the team has it, even if they renamed or removed it. What the code says
anew is applied, and what it no longer says is removed.
"""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from diagram.core.base import FROM_CODE, Element, Item, Link
from diagram.core.editor import Editor, name_key
from diagram.core.linking import references, rewrite_references
from diagram.types import Diagram
from pipeline.code.whole import Recipe, Whole

_MEMBERS = ("attributes", "methods", "literals")
_NOT_SAID = {"id", "evidence", "suggested", "opaque", *_MEMBERS}
_PRINT = 8
_FEWEST_SHARED = 0.3


def sealed(diagram: Diagram, whole: Whole, recipe: Recipe) -> Diagram:
    """With its recipe, and what the code says now."""
    shown = {element.id for element in diagram.elements()}
    items = [
        *(element for id_, element in whole.elements.items() if id_ in shown),
        *whole.between(shown, with_members=recipe.with_members),
    ]
    prints = {_existence(item) for item in (*whole.elements.values(), *items)}
    prints |= {fact for item in items for fact in _facts(item, recipe.with_members)}
    record = recipe.model_copy(update={"known": "".join(sorted(prints))})
    opaque = diagram.opaque | {FROM_CODE: record.model_dump(mode="json", exclude_defaults=True)}
    return diagram.model_copy(update={"opaque": opaque})


def is_of(diagram: Diagram, whole: Whole) -> bool:
    """Whether this is the code that it shows."""
    own = [
        element for element in diagram.elements() if not element.is_container
    ] or diagram.elements()
    names = {name_key(element.name) for element in whole.elements.values()}
    shared = sum(e.id in whole.elements or name_key(e.name) in names for e in own)
    return shared >= (1 if FROM_CODE in diagram.opaque else max(1, _FEWEST_SHARED * len(own)))


def updated(old: Diagram, whole: Whole, recipe: Recipe) -> tuple[Diagram, list[str]]:
    """With the names of what is new in the code, but outside of the diagram's selection."""
    whole, editor = _aligned(whole, old), Editor(old)
    if recipe.known:
        known = {recipe.known[at : at + _PRINT] for at in range(0, len(recipe.known), _PRINT)}
    else:
        # It was not made here, so all in it counts as read from the code.
        made = [item for item in old.items() if isinstance(item, Element | Link)]
        known = {fact for item in made for fact in (_existence(item), *_facts(item, True))}
    shown = {element.id for element in old.elements()} & whole.paths.keys()
    new = [i for i in whole.paths if i not in shown and _existence(whole.elements[i]) not in known]
    followed = {*whole.under(recipe.follows)}
    added = {i for i in new if i in followed or not shown.isdisjoint(whole.neighbours[i])}
    added &= followed if not recipe.known else added
    wanted = whole.cut(shown | added, with_members=recipe.with_members)
    fresh, present = {i.id: i for i in wanted.items()}, {i.id: i for i in editor.diagram.items()}
    for home, items in ((name, value) for name, value in wanted if isinstance(value, list)):
        for item in (item for item in items if isinstance(item, Item)):
            if item.id in present:
                _merge(present[item.id], item, whole.elements.get(item.id, item), known)
            elif _is_due(item, added, known, whole):
                getattr(editor.diagram, home).append(item)
    editor = Editor(editor.diagram)
    ids = {item.id for item in editor.diagram.items()}
    for element in editor.diagram.elements():
        for holder in (h for h in ("package", "group", "parent") if getattr(element, h, None)):
            # The team has dissolved that box.
            setattr(element, holder, ref if (ref := getattr(element, holder)) in ids else None)
    lost = (i for i in editor.diagram.items() if i.id not in fresh and _print(i.id) in known)
    editor.remove(
        *(
            item
            for item in lost
            if item.id not in whole.elements or _is_bare(item, editor.diagram, fresh)
        )
    )
    outside = [whole.elements[id_].name for id_ in new if id_ not in added and recipe.known]
    return sealed(editor.diagram, whole, recipe), outside


def _is_bare(item: Item, diagram: Diagram, fresh: Mapping[str, Item]) -> bool:
    """A box that holds nothing of the code any more, and nothing of the team's."""
    return not any(item.id in references(e) and e.id in fresh for e in diagram.elements())


def _is_due(item: Item, added: set[str], known: set[str], whole: Whole) -> bool:
    if item.id in whole.paths:
        return True
    return _existence(item) not in known or (
        isinstance(item, Element) and _print(item.id) not in known
    )


def _print(*fact: object) -> str:
    digest = hashlib.sha256(repr(fact).encode(errors="replace")).digest()
    return base64.urlsafe_b64encode(digest).decode()[:_PRINT]


def _existence(item: Item) -> str:
    """An element's goes by its name, which outlasts a move to another package."""
    return _print(type(item).__name__, item.name) if isinstance(item, Element) else _print(item.id)


def _fields(item: Item) -> dict[str, Any]:
    return item.model_dump(exclude=_NOT_SAID)


def _name(member: Any) -> str:
    return member if isinstance(member, str) else str(member.name)


def _member_print(item: Item, home: str, member: Any) -> str:
    return _print(
        item.id,
        home,
        member if isinstance(member, str) else member.model_dump(exclude_defaults=True),
        0,
    )


def _facts(item: Item, with_members: bool) -> Iterator[str]:
    yield _print(item.id)
    blank = type(item).model_fields
    yield from (_print(item.id, k, v) for k, v in _fields(item).items() if v != blank[k].default)
    # Tells that a field is no longer said.
    yield from (_print(item.id, k) for k, v in _fields(item).items() if v != blank[k].default)
    for home in _MEMBERS if with_members else ():
        for member in getattr(item, home, ()):
            yield from (_print(item.id, home, _name(member)), _member_print(item, home, member))


def _merge(item: Item, wanted: Item, uncut: Item, known: set[str]) -> None:
    """`uncut` also has the attributes that `wanted` shows as lines."""
    item.evidence = [*wanted.evidence, *(e for e in item.evidence if not e.is_in_code)]
    for key, value in _fields(wanted).items():
        is_said = value != type(item).model_fields[key].default
        if _print(item.id, key, value) not in known if is_said else _print(item.id, key) in known:
            setattr(item, key, getattr(wanted, key))
    for home in (home for home in _MEMBERS if hasattr(item, home)):
        members, now = getattr(item, home), getattr(wanted, home)
        said = {_member_print(item, home, member) for member in now}
        fresh = [m for m in now if _member_print(item, home, m) not in known]
        lasting = {_name(m) for m in now} - {_name(m) for m in fresh}
        kept = []
        for member in members:
            is_ours = _print(item.id, home, _name(member)) not in known
            print_ = _member_print(item, home, member)
            is_retouched = print_ not in known and _name(member) in lasting
            if namesake := next(
                (m for m in fresh if _name(m) == _name(member) and print_ not in said), None
            ):
                fresh.remove(namesake)
                kept.append(namesake)
            elif is_ours or is_retouched or print_ in said:
                kept.append(member)
        members[:] = kept + [member for member in fresh if member not in kept]


def _aligned(whole: Whole, old: Diagram) -> Whole:
    """With the old diagram's ids for what has moved, or was not made here."""
    diagram = whole.diagram.model_copy(deep=True)
    ids = _matches(old.elements(), diagram.elements(), [lambda e: (type(e), name_key(e.name))])
    rewrite_references(diagram, lambda ref: ids.get(ref, ref))
    lines = [[item for item in each.items() if isinstance(item, Link)] for each in (old, diagram)]
    ids |= _matches(lines[0], lines[1], [_ends_and_role, lambda k: _ends_and_role(k)[:-1]])
    for item in diagram.items():
        item.id = ids.get(item.id, item.id)
    paths = {ids.get(id_, id_): path for id_, path in whole.paths.items()}
    repeats = {ids.get(id_, id_): name for id_, name in whole.repeats.items()}
    return replace(whole, diagram=diagram, paths=paths, repeats=repeats)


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

"""What changed between two versions: as short lines, and as one diagram with marks."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from diagram import source_diff
from diagram.core.base import Colour, Element, Item, Mark, Part, Placement, View
from diagram.core.naming import Names, Text, detailed, shown_names
from diagram.core.notice import Notice
from diagram.summary import describe
from diagram.types import SPECS, Diagram
from diagram.types.architecture.model import Group, Service
from diagram.types.classes.edits import member_name
from diagram.types.classes.model import Attribute, Method, UmlClass
from diagram.types.classes.notation import attribute_text, method_text
from diagram.types.er import Column, Entity, column_text
from diagram.types.sequence.model import Fragment, Operand
from diagram.types.source import SourceDiagram

_MEMBERS = ("literals", "attributes", "methods")
_COLOURS: dict[Colour | None, Notice] = {
    "red": Notice("red"),
    "orange": Notice("orange"),
    "yellow": Notice("yellow"),
    "green": Notice("green"),
    "teal": Notice("teal"),
    "blue": Notice("blue"),
    "purple": Notice("purple"),
    "grey": Notice("grey"),
    None: Notice("no colour"),
}
_ARRANGEMENTS = {
    "auto": Notice("automatic"),
    "down": Notice("top to bottom"),
    "right": Notice("left to right"),
    "wide": Notice("wide"),
    "tall": Notice("tall"),
}
_DETAILS = {
    "methods": Notice("methods"),
    "visibility": Notice("visibility"),
    "attribute_types": Notice("attribute types"),
    "return_types": Notice("return types"),
    "parameter_details": Notice("parameters"),
    "abstract_markers": Notice("abstract markers"),
}


def changes(old: Diagram, new: Diagram) -> list[Notice]:
    """Empty exactly when the two are equal apart from `layout.previous` and items' evidence."""
    before, after = _by_id(old), _by_id(new)
    if before.keys() == after.keys() and _comparable(old) == _comparable(new):
        return []
    # Old items are described with new names, so that a rename shows once and not on every line.
    names = shown_names(old) | shown_names(new)
    lines = []
    if old.title != new.title:
        lines.append(Notice("Title: {title}", title=new.title or "—"))
    lines += _setting_changes(old, new)
    if isinstance(old, SourceDiagram) and isinstance(new, SourceDiagram):
        lines += source_diff.changes(old, new)
    for key, item in after.items():
        if key not in before:
            lines.append(_added(describe(new, item, names)))
        elif _own(before[key]) != _own(item):
            lines += _item_changes(new, before[key], item, names)
    lines += [_removed(describe(old, i, names)) for key, i in before.items() if key not in after]
    lines += [Notice("Moved: {what}", what=describe(new, i, names)) for i in _moved(old, new)]
    settled = (
        each.question or each.text for each in old.assumptions if each not in new.assumptions
    )
    lines += [Notice("Settled: {what}", what=what) for what in settled]
    shown = names | {note.id: describe(new, note, names) for note in new.notes}
    lines += [*_style_changes(old, new, shown), *_layout_changes(old, new, shown)]
    return lines or [Notice("Details changed that the picture does not show.")]


def overlay(old: Diagram, new: Diagram) -> tuple[Diagram, dict[str, Mark]]:
    """The new version with what was removed put back, and the marks by item id."""
    before, after = _by_id(old), _by_id(new)
    marks: dict[str, Mark] = {item.id: "added" for key, item in after.items() if key not in before}
    merged = new.model_copy(deep=True)
    if old.type != new.type:
        return merged, marks
    marks |= {item.id: "changed" for item in _moved(old, new)}
    fills = [{fill.element: fill.colour for fill in d.style.fills} for d in (old, new)]
    for key, item in before.items():
        if key not in after:
            marks.setdefault(item.id, "removed")
        elif _own(item) != _own(after[key]) or fills[0].get(item.id) != fills[1].get(item.id):
            marks[item.id] = "changed"
    _restore(old, merged, {item.id: item for item in merged.items()})
    return merged, marks


def _comparable(diagram: Diagram) -> dict[str, Any]:
    bare = diagram.model_copy(deep=True)
    for item in bare.items():
        item.evidence = []
    return bare.model_dump(exclude={"layout": {"previous"}, "requirements": True, "area": True})


def _by_id(diagram: Diagram) -> dict[tuple[type, str], Item]:
    """A service that is opened up into a group is still the same thing."""
    return {(Service if isinstance(i, Group) else type(i), i.id): i for i in diagram.items()}


def _own(item: Item) -> dict[str, Any]:
    """The item without its evidence and the items inside it."""
    return item.model_dump(exclude={"evidence": True, "operands": {"__all__": {"steps"}}})


def _added(what: Text) -> Notice:
    return Notice("+ {what}", what=what)


def _removed(what: Text) -> Notice:
    return Notice("− {what}", what=what)


def _replaced(old: Text, new: Text) -> Notice:
    return Notice("{old} → {new}", old=old, new=new)


def _setting_changes(old: Diagram, new: Diagram) -> list[Notice]:
    was, now = (SPECS[diagram.type].describe_settings(diagram) for diagram in (old, new))
    fresh, gone = [line for line in now if line not in was], [s for s in was if s not in now]
    if len(fresh) == len(gone) == 1:
        return [Notice("{now}, instead of {was}", now=fresh[0], was=gone[0])]
    return fresh + [_removed(line) for line in gone]


def _item_changes(diagram: Diagram, old: Item, new: Item, names: Names) -> Iterator[Notice]:
    if old.suggested and not new.suggested:
        old = old.model_copy(update={"suggested": False})
        if _own(old) == _own(new):
            yield Notice("Kept: {what}", what=describe(diagram, new, names))
    if isinstance(old, Element) and isinstance(new, Element) and old.name != new.name:
        yield _replaced(old.name or "—", new.name or "—")
        old = old.model_copy(update={"name": new.name})
    if isinstance(new, UmlClass | Entity):
        bare: dict[str, list[Any]] = {field: [] for field in _MEMBERS if hasattr(new, field)}
        for field in bare:
            yield from _member_changes(new.name, getattr(old, field), getattr(new, field))
        old, new = old.model_copy(update=bare), new.model_copy(update=bare)
    before, after = _own(old), _own(new)
    if before != after:
        was, now = describe(diagram, old, names), describe(diagram, new, names)
        if was == now:
            values = (_value(key, v) for key, v in after.items() if v != before.get(key))
            yield Notice("Changed: {what}", what=detailed(now, *values))
        else:
            yield Notice("{now}, instead of {was}", now=now, was=was)


def _value(key: str, value: Any) -> str:
    shown = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
    return f"{key.replace('_', ' ')}: {shown or '—'}"


def _member_changes(owner: str, old: list[Any], new: list[Any]) -> Iterator[Notice]:
    def text(member: Any) -> str:
        return f"{owner}.{_member_text(member)}"

    gone = [member for member in old if member not in new]
    for index, member in enumerate(new):
        if member in old:
            continue
        namesakes = [other for other in gone if member_name(other) == member_name(member)]
        # Members have no id: one that took another's very place and type counts as renamed.
        type_ = getattr(member, "type", "")
        in_place = [
            o for o in old[index : index + 1] if o in gone and getattr(o, "type", "") == type_
        ]
        if former := namesakes or (in_place if len(old) == len(new) else []):
            gone.remove(former[0])
            yield _replaced(text(former[0]), text(member))
        else:
            yield _added(text(member))
    yield from (_removed(text(member)) for member in gone)


def _member_text(member: Attribute | Method | Column | str) -> str:
    if isinstance(member, str):
        return member
    if isinstance(member, Column):
        return f"{column_text(member)} {member.comment}".strip()
    view = View(visibility=False)
    text = method_text(member, view) if isinstance(member, Method) else attribute_text(member, view)
    flags = [
        member.visibility,
        *(f for f in ("static", "abstract", "assumed") if getattr(member, f, False)),
    ]
    return text + "".join(f" {{{flag}}}" for flag in flags if flag)


def _moved(old: Diagram, new: Diagram) -> list[Item]:
    """The items of both versions whose place in the order of the others changed."""
    before, after = _by_id(old), _by_id(new)
    was, now = [key for key in before if key in after], [key for key in after if key in before]
    stayed = set()
    for block in SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks():
        stayed.update(now[block.b : block.b + block.size])
    frames = [_frames(diagram, {id_ for _, id_ in now}) for diagram in (old, new)]
    return [
        after[key]
        for key in now
        if key not in stayed or frames[0].get(key[1]) != frames[1].get(key[1])
    ]


def _frames(diagram: Diagram, lasting: set[str]) -> dict[str, str]:
    """For each step, the innermost fragment around it that both versions have."""
    return {
        part.id: fragment.id
        for fragment in diagram.items()
        if isinstance(fragment, Fragment) and fragment.id in lasting
        for part in fragment.parts()
        if isinstance(part, Item) and part is not fragment
    }


def _style_changes(old: Diagram, new: Diagram, names: Names) -> Iterator[Notice]:
    was, now = ({fill.element: fill.colour for fill in d.style.fills} for d in (old, new))
    for item in new.items():
        if was.get(item.id) != now.get(item.id) and item.id in names:
            yield Notice("{what}: {label}", what=names[item.id], label=_COLOURS[now.get(item.id)])
    if old.style.monochrome != new.style.monochrome:
        yield Notice("Black and white") if new.style.monochrome else Notice("In colour")
    if old.style.dark != new.style.dark:
        yield Notice("Dark theme") if new.style.dark else Notice("Light theme")
    if old.style.strict != new.style.strict:
        yield Notice("Strict notation") if new.style.strict else Notice("Usual notation")
    switches = [(_DETAILS[name], getattr(old.style.view, name), on) for name, on in new.style.view]
    numbered = (getattr(diagram, "numbered", False) for diagram in (old, new))
    for detail, was_on, on in (*switches, (Notice("message numbers"), *numbered)):
        if on != was_on:
            yield (
                Notice("Shown: {what}", what=detail)
                if on
                else Notice("Hidden: {what}", what=detail)
            )


def _layout_changes(old: Diagram, new: Diagram, names: Names) -> Iterator[Notice]:
    was, now = old.layout, new.layout
    for before, after in ((was.direction, now.direction), (was.shape, now.shape)):
        if before != after:
            yield Notice("Layout: {how}", how=_ARRANGEMENTS[after])
    present = {item.id for item in new.items()} & names.keys()
    for wish in (*now.placements, *was.placements):
        if {wish.element, wish.of} <= present:
            if wish not in was.placements:
                yield _placement(wish, names)
            elif wish not in now.placements:
                yield _removed(_placement(wish, names))
    if [position for position in was.pinned if position.element in present] != now.pinned:
        yield Notice("The fixed positions changed.")


def _placement(wish: Placement, names: Names) -> Notice:
    name, other = names[wish.element], names[wish.of]
    return {
        "left": Notice("{name} left of {other}", name=name, other=other),
        "right": Notice("{name} right of {other}", name=name, other=other),
        "above": Notice("{name} above {other}", name=name, other=other),
        "below": Notice("{name} below {other}", name=name, other=other),
    }[wish.side]


def _restore(old: Part, merged: Part, present: dict[str, Item]) -> None:
    """Put the items that only `old` holds into `merged`, each after its former predecessor."""
    for field, items in old:
        if not isinstance(items, list):
            continue
        home, index = getattr(merged, field), 0
        for item in (item for item in items if isinstance(item, Item)):
            if item.id not in present:
                present[item.id] = _emptied(item)
                home.insert(index, present[item.id])
            twin = present[item.id]
            index = next((i + 1 for i, other in enumerate(home) if other is twin), index)
            if isinstance(item, Fragment) and isinstance(twin, Fragment):
                for number, operand in enumerate(item.operands):
                    _restore(operand, _branch_for(operand, number, item, twin), present)


def _emptied(item: Item) -> Item:
    if isinstance(item, Fragment):
        return item.model_copy(update={"operands": [Operand(guard=o.guard) for o in item.operands]})
    return item.model_copy(deep=True)


def _branch_for(operand: Operand, number: int, old: Fragment, merged: Fragment) -> Operand:
    """Branches have no id. Where there are fewer now, a guard that is gone marks the lost one."""
    guards = [other.guard for other in merged.operands]
    if len(guards) < len(old.operands) and (
        number >= len(guards) or operand.guard != guards[number]
    ):
        merged.operands.insert(number, Operand(guard=operand.guard))
    return merged.operands[number]

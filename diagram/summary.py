"""A diagram in words: short lines for reviews, and an outline for prompts."""

from collections.abc import Iterator
from typing import Any

from diagram.core.base import BaseDiagram, Element, Item, Note, Part, View
from diagram.core.linking import by_names
from diagram.core.naming import Names, detailed, labelled, listed, names_in
from diagram.core.notice import Notice
from diagram.types import SPECS, Diagram
from diagram.types.classes.model import Attribute, Method, NaryAssociation
from diagram.types.classes.notation import attribute_text, method_text
from diagram.types.sequence.model import LifelineEvent, Operand
from diagram.types.source import SourceDiagram

# Kinds whose elements only route the flow; they show in the lines that join them.
_ROUTING = {"initial", "final", "flow_final", "merge", "fork", "join", "choice"}
_NOT_OUTLINED = {"id", "name", "evidence", "opaque", "previous", "pinned", "version", "step"}
_NOT_OUTLINED |= {"suggestion_legend", "requirements", "area"}


def describe(diagram: Diagram, item: Item, names: Names) -> Notice:
    if isinstance(item, Note):
        targets = (names[id_] for id_ in item.targets if id_ in names)
        return detailed(labelled(Notice("note"), item.text), *targets)
    line = SPECS[diagram.type].describe(item, names)
    return Notice("{what} – suggested", what=line) if item.suggested else line


def summarise_elements(diagram: Diagram) -> list[Notice]:
    names = names_in(diagram)
    lines = [describe(diagram, item, names) for item in (*_subjects(diagram), *diagram.notes)]
    return SPECS[diagram.type].describe_settings(diagram) + lines


def summarise_relations(diagram: Diagram) -> list[Notice]:
    names = names_in(diagram)
    return SPECS[diagram.type].describe_relations(diagram) + [
        describe(diagram, item, names)
        for item in diagram.items()
        if isinstance(item, NaryAssociation)
        or not (isinstance(item, Element | Note) or _only_a_bar(item))
    ]


def suggestions_in(diagram: Diagram) -> list[Notice]:
    if names := [element.name for element in diagram.elements() if element.suggested]:
        return [
            Notice(
                "What is marked * is only suggested by a template. Change or remove it, or say "
                "“keep the suggestions”. This concerns {names}.",
                names=listed(filter(None, names)),
            )
        ]
    return []


def element_names(diagram: Diagram) -> list[str]:
    return list(dict.fromkeys(element.name for element in _subjects(diagram) if element.name))


def assumed_members(diagram: Diagram) -> list[str]:
    owned = ((e, a) for e in diagram.elements() for a in getattr(e, "attributes", ()))
    return [f"{owner.name}.{each.name}" for owner, each in owned if getattr(each, "assumed", False)]


def outline(diagram: Diagram) -> str:
    """One line for each item, with the names of its fields and the handle that edits take."""
    if isinstance(diagram, SourceDiagram):
        return diagram.text
    named = by_names(diagram)
    names = [element.name for element in diagram.elements()]
    ambiguous = {name for name in names if names.count(name) > 1} | {""}
    return "\n".join([*_fields(named), *_inner(named, ambiguous, "")])


def _subjects(diagram: Diagram) -> list[Element]:
    return [
        element
        for element in diagram.elements()
        if not isinstance(element, NaryAssociation) and getattr(element, "kind", "") not in _ROUTING
    ]


def _only_a_bar(item: Item) -> bool:
    return isinstance(item, LifelineEvent) and item.step != "destroy"


def _shown(part: Part) -> Iterator[tuple[str, Any]]:
    fields = type(part).model_fields
    for field, value in vars(part).items():
        always = (
            (field == "type" and isinstance(part, BaseDiagram))
            or (field == "kind" and not isinstance(part, Element))
            or (field.endswith("multiplicity") and value is not None)
        )
        if field not in _NOT_OUTLINED and (always or value != fields[field].default):
            yield field, value


def _holds_parts(value: Any) -> bool:
    first = value[0] if isinstance(value, list) else value
    return isinstance(first, Part)


def _fields(part: Part) -> list[str]:
    return [f"{field}: {_text(value)}" for field, value in _shown(part) if not _holds_parts(value)]


def _text(value: Any) -> str:
    if isinstance(value, list):
        return " | ".join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else " ".join(str(value).split())


def _inner(part: Part, ambiguous: set[str], indent: str) -> Iterator[str]:
    for field, value in _shown(part):
        if not _holds_parts(value):
            continue
        children = value if isinstance(value, list) else [value]
        lines = [
            line
            for number, child in enumerate(children, 1)
            for line in _entry(child, number, ambiguous, indent)
        ]
        if lines:
            yield from (f"{indent}{field}:", *lines)


def _entry(part: Part, number: int, ambiguous: set[str], indent: str) -> Iterator[str]:
    if isinstance(part, Attribute | Method):
        text = (
            attribute_text(part, View())
            if isinstance(part, Attribute)
            else method_text(part, View())
        )
        flags = [
            f" {{{flag}}}"
            for flag in ("static", "abstract", "assumed")
            if getattr(part, flag, False)
        ]
        yield f"{indent}• {_text(text)}{''.join(flags)}"
        return
    name = getattr(part, "name", "")
    head = [
        f"[{part.id}]" if isinstance(part, Item) and name in ambiguous else "",
        f"branch {number}" if isinstance(part, Operand) else getattr(part, "step", _text(name)),
        f"({'; '.join(fields)})" if (fields := _fields(part)) else "",
    ]
    if any(head):
        yield f"{indent}• {' '.join(filter(None, head))}"
    yield from _inner(part, ambiguous, indent + "  ")

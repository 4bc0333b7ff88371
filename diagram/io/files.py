"""Diagram JSON: writing it readably, and reading it with every fault named."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any, NoReturn

from diagram.core.base import BaseDiagram, Item, Part
from diagram.core.linking import by_names
from diagram.core.naming import bracketed, is_bracketed
from diagram.core.notice import Notice, UserError
from diagram.io.reading import Reader, excerpt
from diagram.types import MODELS, Diagram
from diagram.types.architecture.model import Connection, Group
from diagram.types.classes.model import Method, Relation, UmlClass
from diagram.types.er import Relationship

VERSION = 1
_LINE_WIDTH = 100
_MAX_NOTICES = 20
_one_line = json.JSONEncoder(ensure_ascii=False).encode
# Outside scripts rely on these keys, so they are written even when they hold their default.
_ALWAYS: dict[type[Part], set[str]] = {
    BaseDiagram: {"version", "type", "classes", "actors", "use_cases", "relations"}
    | {"participants", "steps", "nodes", "flows", "states", "transitions"}
    | {"form", "topics", "tasks", "dependencies", "entities", "relationships"}
    | {"services", "connections", "objects", "links"},
    Item: {"step", "kind"},
    UmlClass: {"attributes", "literals"},
    Relationship: {"source_multiplicity", "target_multiplicity"},
    Relation: {"source_multiplicity", "target_multiplicity", "label"},
}
_LAST = (
    "notes",
    "layout",
    "style",
    "assumptions",
    "area",
    "requirements",
    "suggested",
    "id",
    "evidence",
    "opaque",
)


@dataclass(frozen=True)
class Loaded:
    diagram: Diagram
    warnings: tuple[Notice, ...] = ()


def dump_diagram(diagram: Diagram) -> str:
    return _written(plain_data(by_names(diagram)), 0) + "\n"


def load_diagram(text: str) -> Loaded:
    """The linked diagram. Raises a `UserError` with all that is wrong."""
    reader = Reader()
    try:
        data = _parse(_unwrapped(text), reader.warnings)
        diagram = reader.read(data, _model_of(data))
    except RecursionError:
        raise UserError(Notice("The JSON is nested too deeply.")) from None
    if diagram is None or reader.faults:
        raise UserError(*_first(reader.faults + reader.unknown_keys))
    return Loaded(diagram, _first(reader.warnings))


def plain_data(part: Part) -> dict[str, Any]:
    """The part as JSON data, without the defaults that say nothing."""
    data: dict[str, Any] = {}
    for name, always, default in _fields_to_write(type(part)):
        value = getattr(part, name)
        if always or value != default:
            data[name] = [_plain(v) for v in value] if isinstance(value, list) else _plain(value)
    # Reading takes these brackets for notation, unless they are written so.
    if is_bracketed(data.get("guard", "")):
        data["guard"] = bracketed(data["guard"])
    if isinstance(part, Method) and "(" in part.name:
        data.setdefault("parameters", [])
    return data


@cache
def _fields_to_write(kind: type[Part]) -> tuple[tuple[str, bool, Any], ...]:
    """In order: each one's name, whether it is always written, and its default."""
    fields = kind.model_fields
    always = {name for sort, names in _ALWAYS.items() if issubclass(kind, sort) for name in names}
    always -= {"kind"} if kind in (Group, Connection) else set()  # Version 1 began without it.
    names = sorted(fields, key=lambda name: _LAST.index(name) if name in _LAST else -1)
    return tuple((name, name in always, fields[name].default) for name in names)


def _plain(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    return plain_data(value) if isinstance(value, Part) else value


def _written(value: Any, indent: int) -> str:
    line = _one_line(value)
    if indent and (not isinstance(value, dict | list) or indent + len(line) <= _LINE_WIDTH):
        return line
    margin = "\n" + " " * (indent + 2)
    if isinstance(value, list):
        opening, closing, entries = "[", "]", [_written(v, indent + 2) for v in value]
    else:
        opening, closing = "{", "}"
        entries = [f"{_written(k, 1)}: {_written(v, indent + 2)}" for k, v in value.items()]
    return opening + margin + f",{margin}".join(entries) + margin[:-2] + closing


def _unwrapped(text: str) -> str:
    """Without a byte order mark or the fence of a chat message. Lines keep their numbers."""
    text = text.removeprefix("\ufeff")
    fenced = re.fullmatch(r"(\s*)```(?:json)?(.*)```", text.rstrip(), re.DOTALL)
    return "".join(fenced.groups()) if fenced else text


def _parse(text: str, warnings: list[Notice]) -> Any:
    def checked_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, count in Counter(key for key, _ in pairs).items():
            if count > 1:
                warnings.append(
                    Notice("The key {key} is repeated; its last value counts.", key=excerpt(key))
                )
        return dict(pairs)

    def refuse(constant: str) -> NoReturn:
        raise ValueError(constant)

    if not text.strip():
        raise UserError(Notice("The file is empty."))
    try:
        data = json.loads(text, object_pairs_hook=checked_object, parse_constant=refuse)
        json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
    except json.JSONDecodeError as error:
        raise UserError(
            Notice(
                "The JSON is broken in line {line}, column {column}: {cause}.",
                line=error.lineno,
                column=error.colno,
                cause=error.msg.removesuffix(" at").removesuffix(" starting"),
            )
        ) from None
    except UnicodeEncodeError:
        raise UserError(Notice("The JSON holds half a character (a lone surrogate).")) from None
    except ValueError:
        raise UserError(Notice("The JSON holds NaN, or a number that is too large.")) from None
    return data


def _model_of(data: Any) -> type[Diagram]:
    types = ", ".join(MODELS)
    if not isinstance(data, dict) or "type" not in data:
        raise UserError(
            Notice("A diagram is a JSON object whose “type” is one of: {types}.", types=types)
        )
    version = data.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise UserError(
            Notice(
                "The diagram has version {version}, and this umlbot reads version {known}. "
                "Update umlbot.",
                version=excerpt(version),
                known=VERSION,
            )
        )
    for name, model in MODELS.items():
        if str(data["type"]).strip().lower() == name:
            return model
    raise UserError(
        Notice(
            "{type} is no diagram type. Use one of: {types}.",
            type=excerpt(data["type"]),
            types=types,
        )
    )


def _first(notices: list[Notice]) -> tuple[Notice, ...]:
    if len(notices) <= _MAX_NOTICES:
        return tuple(notices)
    return (*notices[:_MAX_NOTICES], Notice("And {count} more.", count=len(notices) - _MAX_NOTICES))

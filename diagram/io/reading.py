"""From parsed JSON to a linked diagram, going on after a fault so that all are found."""

import json
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar, get_args, get_type_hints

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from diagram.core.base import BaseDiagram, Element, Item, Part
from diagram.core.integrity import Directory, allowed_sorts, inside_themselves, without_containers
from diagram.core.linking import link, reference_fields
from diagram.core.naming import bare_guard
from diagram.core.notice import Notice
from diagram.types.classes.model import Attribute, Method, Parameter
from diagram.types.classes.notation import (
    attribute_fields,
    is_multiplicity,
    method_fields,
    parameter_fields,
)
from diagram.types.er import Column
from diagram.types.sequence.model import Message

D = TypeVar("D", bound=BaseDiagram)
P = TypeVar("P", bound=Part)

# Far beyond any picture, and within what image libraries can count.
_MAX_COORDINATE = 1_000_000
_NOTATIONS: dict[type[Part], Callable[[str], dict[str, Any]]] = {
    Attribute: attribute_fields,
    Method: method_fields,
    Parameter: parameter_fields,
    Column: lambda name: {"name": name},
}
_USUAL_MISTAKES = {"from": "source", "sender": "source", "to": "target", "receiver": "target"}


def excerpt(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else text[:59] + "…"


class Reader:
    def __init__(self) -> None:
        self.faults: list[Notice] = []
        self.warnings: list[Notice] = []
        # The warnings that may explain a fault.
        self.unknown_keys: list[Notice] = []
        # Where each part stood in the JSON, by the part's identity.
        self._places: dict[int, str] = {}
        # Names and ids of faulty items: a reference to one is no further fault.
        self._unread: set[str] = set()

    def read(self, data: dict[str, Any], model: type[D]) -> D | None:
        diagram = self._part(data, model, "")
        if diagram is None:
            return None
        for item, linked in zip(diagram.items(), link(diagram).items(), strict=True):
            item.id = linked.id
        self._check_ids(diagram)
        directory = Directory(diagram)
        # Former positions are only a hint, so one that is out of date does no harm.
        layout = diagram.layout
        layout.previous = [p for p in layout.previous if directory.candidates(p.element)]
        for part in diagram.parts():
            for field in reference_fields(type(part)):
                value = getattr(part, field)
                if isinstance(value, list):
                    setattr(part, field, [self._resolve(v, part, field, directory) for v in value])
                elif value is not None:
                    setattr(part, field, self._resolve(value, part, field, directory))
        self.faults += [
            Notice("{place}: {name} lies inside itself.", place=self._places[id(e)], name=e.name)
            for e in inside_themselves(diagram)
        ]
        return diagram

    def _part(self, data: dict[str, Any], model: type[P], place: str) -> P | None:
        values = {}
        for key, value in data.items():
            if key not in model.model_fields:
                self.unknown_keys.append(_unknown_key(key, model, _joined(place, key)))
                self.warnings.append(self.unknown_keys[-1])
            elif value is not None or model.model_fields[key].is_required():
                values[key] = self._value(value, model, key, _joined(place, key))
        endless = model is Message and not (values.get("source") or values.get("target"))
        if endless and data.keys() - model.model_fields.keys():
            self.faults.append(Notice("{place} needs a “source” or a “target”.", place=place))
        part = self._validated(values, model, place)
        if part is None:
            self._unread |= {str(data[key]) for key in ("name", "id") if key in data}
        else:
            self._places[id(part)] = place
        return part

    def _validated(self, values: dict[str, Any], model: type[P], place: str) -> P | None:
        try:
            return model.model_validate(values)
        except ValidationError as error:
            errors = error.errors()
        self.faults += [_field_fault(error, place) for error in errors]
        faulty = {error["loc"][0] for error in errors}
        try:
            return model.model_validate({k: v for k, v in values.items() if k not in faulty})
        except ValidationError:
            return None

    def _value(self, value: Any, model: type[Part], key: str, place: str) -> Any:
        if key.endswith("multiplicity"):
            return self._multiplicity(value, place)
        if key in ("x", "y") and isinstance(value, int | float):
            if abs(value) > _MAX_COORDINATE:
                self.faults.append(_wrong_value(place, value))
            return round(value)
        if key == "guard" and isinstance(value, str):
            return bare_guard(value)
        if key == "default" and isinstance(value, int | float):
            return json.dumps(value)
        if value == "" and model.model_fields[key].default is None:
            return None
        if not (sorts := _inner_sorts(model, key)):
            return _as_choice(value, model.model_fields[key].annotation)
        if isinstance(model.model_fields[key].default, Part):
            return self._child(value, sorts, place) or sorts[0]()
        if not isinstance(value, list):
            return value
        children = (self._child(v, sorts, f"{place}[{i}]") for i, v in enumerate(value))
        return [child for child in children if child is not None]

    def _child(self, data: Any, sorts: tuple[type[Part], ...], place: str) -> Part | None:
        if isinstance(data, str) and sorts[0] in _NOTATIONS:
            data = _NOTATIONS[sorts[0]](data)
        elif isinstance(data, str) and issubclass(sorts[0], Element):
            data = {"name": data}
        elif sorts[0] is Method and isinstance(data, dict) and "parameters" not in data:
            name = data.get("name")
            if isinstance(name, str):
                in_name = method_fields(name)
                data = in_name | data | {"name": in_name["name"]}
        if not isinstance(data, dict):
            self.faults.append(
                Notice("{place} must be an object, not {value}.", place=place, value=excerpt(data))
            )
            return None
        if len(sorts) == 1:
            return self._part(data, sorts[0], place)
        steps = {tag: s for s in sorts for tag in get_args(s.model_fields["step"].annotation)}
        step = data.get("step", "message")
        if sort := steps.get(str(step).strip().lower()):
            return self._part(data, sort, place)
        self.faults.append(_not_among(f"{place}.step", step, ", ".join(steps)))
        return None

    def _multiplicity(self, value: Any, place: str) -> Any:
        if isinstance(value, int | float) and not isinstance(value, bool):
            value = str(value).removesuffix(".0")
        if value and isinstance(value, str) and not is_multiplicity(value):
            self.warnings.append(
                Notice(
                    "{place}: {value} is an odd multiplicity. It is kept as it is.",
                    place=place,
                    value=excerpt(value),
                )
            )
        return value

    def _check_ids(self, diagram: BaseDiagram) -> None:
        first: dict[str, Item] = {}
        for item in diagram.items():
            if first.setdefault(item.id, item) is not item:
                self.faults.append(
                    Notice(
                        "{place}: the id {id} is already that of {other}.",
                        place=self._places[id(item)],
                        id=excerpt(item.id),
                        other=self._places[id(first[item.id])],
                    )
                )

    def _resolve(self, ref: str, part: Part, field: str, directory: Directory) -> str:
        named = directory.candidates(ref)
        fitting = without_containers(
            [i for i in named if isinstance(i, allowed_sorts(type(part), field))]
        )
        if len(fitting) == 1:
            return fitting[0].id
        place, name = _joined(self._places[id(part)], field), excerpt(ref)
        if fitting:
            self.faults.append(
                Notice(
                    "{place}: several elements are named {name}. "
                    "Give them ids, and refer to one of those.",
                    place=place,
                    name=name,
                )
            )
        elif named:
            self.faults.append(
                Notice(
                    "{place} cannot refer to {name}, which is {other}.",
                    place=place,
                    name=name,
                    other=self._places[id(named[0])],
                )
            )
        elif ref not in self._unread:
            self.faults.append(
                Notice("{place}: nothing has the name or id {name}.", place=place, name=name)
            )
        return ref


def _unknown_key(key: str, model: type[Part], place: str) -> Notice:
    meant = _USUAL_MISTAKES.get(key, key[:60])
    if near := get_close_matches(meant, model.model_fields, n=1, cutoff=0.75):
        return Notice(
            "{place} is an unknown key and was skipped. Did you mean “{key}”?",
            place=place,
            key=near[0],
        )
    return Notice("{place} is an unknown key and was skipped.", place=place)


def _as_choice(value: Any, annotation: Any) -> Any:
    """The allowed value that this is, apart from case, spaces and quotation marks."""
    if isinstance(value, str):
        for argument in get_args(annotation):
            for choice in get_args(argument) or (argument,):
                if str(choice) == value.strip().lower():
                    return choice
    return value


@cache
def _inner_sorts(model: type[Part], key: str) -> tuple[type[Part], ...]:
    def sorts(annotation: Any) -> tuple[type[Part], ...]:
        if isinstance(annotation, type) and issubclass(annotation, Part):
            return (annotation,)
        return tuple(sort for argument in get_args(annotation) for sort in sorts(argument))

    return sorts(get_type_hints(model)[key])


def _joined(place: str, key: str | int) -> str:
    if isinstance(key, int):
        return f"{place}[{key}]"
    return f"{place}.{key[:60]}" if place else key[:60]


def _field_fault(error: ErrorDetails, place: str) -> Notice:
    for key in error["loc"]:
        place = _joined(place, key)
    context, value = error.get("ctx", {}), error["input"]
    match error["type"]:
        case "missing" | "string_too_short":
            return Notice("{place} is missing or empty.", place=place)
        case "too_short":
            return Notice(
                "{place} needs {count} or more entries.", place=place, count=context["min_length"]
            )
        case "literal_error":
            choices = context["expected"].replace("'", "").replace(" or ", ", ")
            return _not_among(place, value, choices)
        case kind if kind.startswith("date_"):
            return Notice("{place} must be a date such as 2030-01-31.", place=place)
        case "list_type":
            return Notice("{place} must be a list.", place=place)
        case "string_type":
            return Notice("{place} must be text in quotation marks.", place=place)
    return _wrong_value(place, value)


def _not_among(place: str, value: Any, choices: str) -> Notice:
    return Notice(
        "{place} cannot be {value}. Use one of: {choices}.",
        place=place,
        value=excerpt(value),
        choices=choices,
    )


def _wrong_value(place: str, value: Any) -> Notice:
    return Notice("{place} cannot be {value}.", place=place, value=excerpt(value))

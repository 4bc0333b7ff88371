"""UML's text for members and multiplicities, and the views that choose how much of it shows."""

import re
from typing import Any

from diagram.core.base import View
from diagram.types.classes.model import Attribute, Method, Visibility

PRESETS: dict[str, View] = {
    "all": View(),
    "business": View(visibility=False, return_types=False, parameter_details=False),
    # Draws what `all` draws. The difference is that the analyst is asked for types.
    "technical": View(),
}
VISIBILITY_SIGNS: dict[Visibility, str] = {
    "public": "+",
    "private": "-",
    "protected": "#",
    "package": "~",
}
_RANGE = re.compile(r"\s*(?:([0-9]{1,18}|[a-zA-Z])\s*\.\.\s*)?([0-9]{1,18}|[a-zA-Z*])\s*")


def attribute_text(attribute: Attribute, view: View) -> str:
    text = _sign(attribute, view) + _typed(attribute.name, attribute.type)
    return f"{text} = {attribute.default}" if attribute.default else text


def method_text(method: Method, view: View) -> str:
    parameters = method.parameters if view.parameter_details else []
    call = f"{method.name}({', '.join(_typed(p.name, p.type) for p in parameters)})"
    return _sign(method, view) + _typed(call, method.return_type if view.return_types else "")


def attribute_fields(text: str) -> dict[str, Any]:
    """What `attribute_text` would write so. Other text is all name."""
    declaration, _, default = text.partition(" = ")
    fields = parameter_fields(declaration) | ({"default": default.strip()} if default else {})
    return _unsigned(fields)


def parameter_fields(text: str) -> dict[str, Any]:
    name, *types = (part.strip() for part in re.split(r"(?<!:):(?!:)", text, maxsplit=1))
    return {"name": name, "type": types[0]} if name and any(types) else {"name": text}


def method_fields(text: str) -> dict[str, Any]:
    """What `method_text` would write so. Other text is all name."""
    name, _, rest = (part.strip() for part in text.partition("("))
    parameters, depth = [""], 0
    for index, char in enumerate(rest if name else ""):
        if char == ")" and not depth:
            returns = rest[index + 1 :].strip().removeprefix(":").removeprefix("->").strip()
            fields = [parameter_fields(p.strip()) for p in parameters if p.strip()]
            return _unsigned({"name": name, "parameters": fields, "return_type": returns})
        depth = max(0, depth + (char in "([{<") - (char in ")]}>"))
        if char == "," and not depth:
            parameters.append("")
        else:
            parameters[-1] += char
    return {"name": text}


def _unsigned(fields: dict[str, Any]) -> dict[str, Any]:
    for visibility, sign in VISIBILITY_SIGNS.items():
        if match := re.fullmatch(rf"{re.escape(sign)} ?([^\W\d].*)", fields["name"]):
            return fields | {"name": match[1], "visibility": visibility}
    return fields


def is_multiplicity(text: str) -> bool:
    """Whether UML knows it: `1`, `*`, `0..1`, `2..n`, or several of them with commas between."""
    for part in text.split(","):
        if not (match := _RANGE.fullmatch(part)):
            return False
        lower, upper = match.groups("")
        if lower.isdigit() and upper.isdigit() and int(lower) > int(upper):
            return False
    return True


def _sign(member: Attribute | Method, view: View) -> str:
    return VISIBILITY_SIGNS[member.visibility] if member.visibility and view.visibility else ""


def _typed(text: str, type_: str) -> str:
    return f"{text}: {type_}" if type_ else text

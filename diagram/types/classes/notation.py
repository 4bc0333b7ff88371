"""UML's text for members and multiplicities, and the views that choose how much of it shows."""

import re
from typing import Any

from diagram.core.base import View
from diagram.types.classes.model import Attribute, Method, Visibility

PRESETS: dict[str, View] = {
    "all": View(),
    "business": View(
        visibility=False, attribute_types=False, return_types=False, parameter_details=False
    ),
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
    typed = _typed(attribute.name, attribute.type if view.attribute_types else "")
    text = _sign(attribute, view) + "/" * attribute.derived + typed
    text += f" [{attribute.multiplicity}]" * bool(attribute.multiplicity)
    text += f" = {attribute.default}" * bool(attribute.default)
    return constrained(text, attribute.constraint)


def constrained(text: str, constraint: str, joint: str = " ") -> str:
    bare = constraint[1:-1] if constraint[:1] + constraint[-1:] == "{}" else constraint
    return joint.join(filter(None, (text, bare and f"{{{bare}}}")))


def split_constraint(text: str) -> tuple[str, str]:
    """The reverse of `constrained`. Several constraints become one."""
    found: list[str] = []
    while text.endswith("}") and (start := text.rfind("{")) >= 0 and text[start + 1 : -1].strip():
        if text[:start].rstrip().endswith(("=", ":")) or "}" in text[start:-1]:
            break
        text, found = text[:start].rstrip(), [text[start + 1 : -1].strip(), *found]
    return text, ", ".join(found)


def split_multiplicity(declaration: str) -> tuple[str, str]:
    """In `int[3]`, the brackets belong to the type."""
    front, bracket, rest = declaration.rpartition("[")
    is_apart = front.endswith(" ") or ".." in rest or rest == "*]"
    if bracket and front.strip() and rest.endswith("]") and is_apart and is_multiplicity(rest[:-1]):
        return front.rstrip(), rest[:-1]
    return declaration, ""


def split_derived(name: str) -> tuple[str, bool]:
    found = re.fullmatch(r"/ ?([^\W\d][^/]*)", name)
    return (found[1], True) if found else (name, False)


def method_text(method: Method, view: View) -> str:
    parameters = method.parameters if view.parameter_details else []
    call = f"{method.name}({', '.join(_typed(p.name, p.type) for p in parameters)})"
    return _sign(method, view) + _typed(call, method.return_type if view.return_types else "")


def attribute_fields(text: str) -> dict[str, Any]:
    """What `attribute_text` would write so. Other text is all name."""
    bare, constraint = split_constraint(text)
    declaration, _, default = (bare or text).partition(" = ")
    declaration, multiplicity = split_multiplicity(declaration)
    fields = _unsigned(parameter_fields(declaration))
    fields["name"], derived = split_derived(fields["name"])
    further = {"default": default.strip(), "multiplicity": multiplicity, "derived": derived}
    return fields | {k: v for k, v in (further | {"constraint": bare and constraint}).items() if v}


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
        if match := re.fullmatch(rf"{re.escape(sign)} ?(/?[^\W\d].*)", fields["name"]):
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

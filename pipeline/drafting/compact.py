"""A draft's schema in fewer words, since people wait for every token of the answer.

A strict server makes a model write every field of every entry. So the fields that are mostly empty
share one list, which `Proposal` takes apart again. A member is one line of UML, and an end has its
multiplicity with it.
"""

from diagram.core.edits import MORE
from pipeline.llm.base import JsonSchema

_SELDOM = {
    *("stereotype", "package", "literals", "constraint", "qualifier", "navigable"),
    *("source_role", "target_role", "association_class", "source_port", "target_port"),
    *("two_way", "asynchronous", "external", "primary", "anonymous", "activities", "parent"),
    *("calendar_days", "milestone", "owner", "progress", "extension_point"),
    *("primary_key", "foreign_key", "unique", "not_null", "comment"),
}
# Where the kind has one of these by default, it seldom has another.
_USUAL_KINDS = ("class", "association")
_AS_LINES = {
    "NewAttribute": "As `dueDate: Date`, or in full `-/tags: String [0..*] = none {ordered}`.",
    "NewMethod": "As `renew()`, or in full `abstract +renew(days: Integer): Date`.",
}


def compact(schema: JsonSchema) -> JsonSchema:
    entries = schema.get("$defs", {})
    for name, entry in list(entries.items()):
        if name in _AS_LINES:
            entries[name] = {"type": "string", "description": _AS_LINES[name]}
        else:
            _fold(entry["properties"])
    entries.pop("NewParameter", None)
    return schema


def _fold(fields: JsonSchema) -> None:
    kind = fields.get("kind", {})
    if "const" in kind:
        del fields["kind"]
    for end in ("source", "target"):
        if (count := fields.get(f"{end}_multiplicity")) and "enum" not in count:
            del fields[f"{end}_multiplicity"]
            fields[end]["description"] = "With any multiplicity at this end, as `Bee [0..*]`."
    is_usual = kind.get("default") in _USUAL_KINDS
    seldom = [name for name in fields if name in _SELDOM or (name == "kind" and is_usual)]
    if len(seldom) > 1:
        listed = "; ".join(_described(name, fields.pop(name)) for name in seldom)
        about = f"Mostly empty. Each of these that applies, written as `field: value`. {listed}"
        fields[MORE] = {"type": "array", "items": {"type": "string"}, "description": about}


def _described(name: str, field: JsonSchema) -> str:
    choices = [choice for choice in field.get("enum", ()) if choice != field.get("default")]
    form = {"boolean": "false" if field.get("default") else "true", "array": "A, B"}.get(
        field.get("type", ""), " | ".join(choices) or "…"
    )
    return f"`{name}: {form}` {field.get('description', '')}".strip()

"""JSON schemas in the dialect that constrained decoding takes."""

from collections.abc import Collection, Iterable
from typing import Any

from pipeline.llm.base import JsonSchema

# Hosted servers differ in which of these they take. The answer is validated afterwards anyway.
BOUNDS = frozenset(
    {"minLength", "maxLength", "minItems", "maxItems", "minimum", "maximum", "pattern"}
)


def strict(schema: JsonSchema, without: Collection[str] = ()) -> JsonSchema:
    """Every field required, no other field allowed, no defaults."""
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}
    result: dict[str, Any] = {}
    for key, value in schema.items():
        if key in ("properties", "$defs"):
            result[key] = {name: strict(part, without) for name, part in value.items()}
        elif key in ("anyOf", "oneOf"):
            result["anyOf"] = [strict(part, without) for part in value]
        elif key == "prefixItems":
            result[key] = [strict(part, without) for part in value]
        elif key == "items" and isinstance(value, dict):
            result[key] = strict(value, without)
        elif key == "const":
            # Gemini knows no `const`.
            result["enum"] = [value]
        elif key not in ("default", "discriminator", *without):
            result[key] = value
    if "properties" in result:
        result |= {"required": list(result["properties"]), "additionalProperties": False}
    return result


def record(**fields: JsonSchema) -> JsonSchema:
    return {"type": "object", "properties": fields, "required": list(fields)}


def titled(title: str, /, **fields: JsonSchema) -> JsonSchema:
    return {"title": title, **record(**fields)}


def up_to(limit: int, entry: JsonSchema, at_least: int = 0) -> JsonSchema:
    return {"type": "array", "items": entry, "minItems": at_least, "maxItems": limit}


def one_of(choices: Iterable[str]) -> JsonSchema:
    return {"type": "string", "enum": list(dict.fromkeys(choices))}

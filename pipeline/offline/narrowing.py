"""A strong model's schema, narrowed to what a prompt's example answers show.

Of each object only the example's fields remain, and of each enumeration its values. A string in
an object's place stands for its name. Lists and texts get bounds, since a small model goes on
until the token limit. So a diagram type needs examples, and no code.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pipeline.llm.base import JsonSchema
from pipeline.llm.schemas import one_of, record, up_to
from pipeline.offline.shapes import PHRASE
from pipeline.offline.spelling import printable

MOST_INNER_ENTRIES = 6

_LARGEST_NUMBER = 999
# The values that a field may have, from its name and the examples of its object. None for any.
Choices = Callable[[str, Sequence[dict[str, Any]]], Sequence[str] | None]


@dataclass(frozen=True)
class Narrower:
    whole: JsonSchema
    most_entries: int
    choices: Choices = lambda *_: None

    def narrowed(self, examples: Sequence[dict[str, Any]]) -> JsonSchema:
        return {"title": self.whole["title"], **self._record(self.whole, examples, is_top=True)}

    def widened(self, value: Any, node: JsonSchema | None = None) -> Any:
        """An answer to the narrow schema, as one to the whole."""
        node = self._resolved(node or self.whole)
        if isinstance(value, list):
            entries = (self.widened(entry, node.get("items", PHRASE)) for entry in value)
            # A name of nothing but control characters is empty by now.
            return [e for e in entries if not isinstance(e, dict) or str(e.get("name", 1)).strip()]
        if isinstance(value, str) and "properties" in node:
            value = {"name": value}
        if isinstance(value, dict):
            fields = self._member_for(node, value).get("properties", {})
            tags = {name: field["const"] for name, field in fields.items() if "const" in field}
            return tags | {k: self.widened(v, fields.get(k, PHRASE)) for k, v in value.items()}
        return printable(value) if isinstance(value, str) else value

    def _entry(self, node: JsonSchema, examples: Sequence[Any]) -> JsonSchema:
        """One alternative for each set of fields that the examples have."""
        shapes = defaultdict(list)
        for example in examples:
            shapes[() if isinstance(example, str) else tuple(example)].append(example)
        options = [
            self._record(self._member_for(self._resolved(node), same[0]), same) if shape else PHRASE
            for shape, same in shapes.items()
        ]
        possible = [option for option in options if option]
        return possible[0] if len(possible) == 1 else {"anyOf": possible} if possible else {}

    def _record(
        self, node: JsonSchema, examples: Sequence[dict[str, Any]], is_top: bool = False
    ) -> JsonSchema:
        """Empty if one of its fields has nothing to choose from."""
        fields = {}
        for name in examples[0]:
            field = self._resolved(node["properties"][name])
            values, choices = [example[name] for example in examples], self.choices(name, examples)
            if choices is not None and not choices:
                return {}
            if field.get("type") == "array":
                entries = [entry for value in values for entry in value]
                entry = self._entry(field["items"], entries)
                most = self.most_entries if is_top else MOST_INNER_ENTRIES
                fields[name] = up_to(most if entry else 0, entry or PHRASE)
            else:
                fields[name] = one_of(choices) if choices else _scalar(name, field, values)
        return record(**fields)

    def _resolved(self, node: JsonSchema) -> JsonSchema:
        return self.whole["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node

    def _member_for(self, node: JsonSchema, value: dict[str, Any]) -> JsonSchema:
        members = map(self._resolved, node.get("anyOf", ()))
        return next((m for m in members if value.keys() <= m["properties"].keys()), node)


def _scalar(name: str, field: JsonSchema, values: list[Any]) -> JsonSchema:
    if name.endswith("multiplicity"):
        return one_of(["1", "0..1", "0..*", "1..*"])
    if field.get("type") == "number":
        return {"type": "integer", "minimum": 0, "maximum": _LARGEST_NUMBER}
    if field.get("type") == "boolean":
        return {"type": "boolean"}
    if "const" in field or "enum" in field:
        # A kind with one value only tells one shape from another.
        is_tag = name == "kind" and len(set(values)) == 1
        return one_of(values if is_tag else field["enum"])
    return PHRASE | {"minLength": int(all(values))}

"""The simple baseline: two bare calls, with none of the pipeline's prompts, rules or retries."""

import json
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from pipeline.llm.asking import Asker, unwrap_json
from pipeline.llm.base import ChatMessage, JsonSchema
from pipeline.llm.prompting import quoted
from pipeline.llm.schemas import one_of, record, titled, up_to
from umlbot.evaluation.scoring import ClassModel, Entry, Line
from umlbot.result import UmlbotError

T = TypeVar("T", bound=BaseModel)

_MOST_CLASSES, _MOST_ATTRIBUTES, _MOST_RELATIONS = 16, 6, 24
_NAME = {"type": "string", "maxLength": 40}
_EXAMPLE_TEXT = (
    "An orchard has a name and many trees. Each tree has a height and an age. Apple trees are "
    "trees with a variety. A gardener has a name and carries out prunings. Each pruning has a "
    "date and is for one tree."
)
_EXAMPLE_CLASSES = {
    "Orchard": ["name"],
    "Tree": ["height", "age"],
    "AppleTree": ["variety"],
    "Gardener": ["name"],
    "Pruning": ["date"],
}
_EXAMPLE_RELATIONS = [
    ("Orchard", "association", "Tree"),
    ("AppleTree", "inheritance", "Tree"),
    ("Gardener", "association", "Pruning"),
    ("Pruning", "association", "Tree"),
]


class _Lines(BaseModel):
    relations: list[Line]


async def baseline(asker: Asker, requirements: str) -> ClassModel:
    classes = await _classes(asker, requirements)
    names = [entry.name for entry in classes]
    relations = await _relations(asker, requirements, names) if names else []
    return ClassModel(classes=classes, relations=relations)


async def _classes(asker: Asker, requirements: str) -> list[Entry]:
    example = [{"name": name, "attributes": own} for name, own in _EXAMPLE_CLASSES.items()]
    messages = [
        ChatMessage("system", "List the text's domain classes with their attributes, as JSON."),
        ChatMessage("user", quoted({"requirements": _EXAMPLE_TEXT})),
        ChatMessage("assistant", json.dumps({"classes": example})),
        ChatMessage("user", quoted({"requirements": requirements})),
    ]
    entry = record(name=_NAME, attributes=up_to(_MOST_ATTRIBUTES, _NAME))
    schema = titled("BaselineClasses", classes=up_to(_MOST_CLASSES, entry))
    listed = await _ask(asker, messages, schema, ClassModel)
    # Hosted models are not held to a schema's bounds.
    return [
        Entry(name=name, attributes=[*dict.fromkeys(own)][:_MOST_ATTRIBUTES])
        for name, own in listed.attributes_by_class().items()
    ][:_MOST_CLASSES]


async def _relations(asker: Asker, requirements: str, names: list[str]) -> list[Line]:
    example = [{"source": s, "kind": kind, "target": t} for s, kind, t in _EXAMPLE_RELATIONS]
    shown = {"requirements": _EXAMPLE_TEXT, "classes": ", ".join(_EXAMPLE_CLASSES)}
    messages = [
        ChatMessage("system", "List the relations between the classes, as JSON."),
        ChatMessage("user", quoted(shown)),
        ChatMessage("assistant", json.dumps({"relations": example})),
        ChatMessage("user", quoted({"requirements": requirements, "classes": ", ".join(names)})),
    ]
    kind = one_of(["association", "inheritance"])
    entry = record(source=one_of(names), kind=kind, target=one_of(names))
    schema = titled("BaselineRelations", relations=up_to(_MOST_RELATIONS, entry))
    listed = await _ask(asker, messages, schema, _Lines)
    distinct = {(line.kind, line.source, line.target): line for line in listed.relations}
    return [line for line in distinct.values() if {line.source, line.target} <= set(names)]


async def _ask(asker: Asker, messages: list[ChatMessage], schema: JsonSchema, answer: type[T]) -> T:
    completion = await asker.complete(asker.models["diagram"], messages, schema)
    try:
        return answer.model_validate_json(unwrap_json(completion.text))
    except ValidationError:
        raise UmlbotError("The answer was cut off, or is not in the form asked for.") from None

"""A model that gives prepared answers, and keeps what it was asked."""

import json

import jsonschema

from diagram.summary import summarise_elements, summarise_relations
from pipeline.llm.asking import Asker
from pipeline.llm.base import SMALL, Abilities, Completion


class ScriptedModel:
    name = "scripted"

    def __init__(self, *answers, small=False):
        self.abilities = SMALL if small else Abilities()
        self.answers = list(answers)
        self.calls = []

    async def complete(self, messages, schema):
        self.calls.append((messages, schema))
        answer = self.answers.pop(0)
        return Completion(answer if isinstance(answer, str) else json.dumps(answer))

    async def close(self):
        pass

    def asker(self, **options):
        return Asker(dict.fromkeys(("conversation", "diagram", "validation"), self), **options)

    @property
    def last_words(self):
        return self.calls[-1][0][-1].content

    @property
    def last_schema(self):
        return self.calls[-1][1]


class StrictModel(ScriptedModel):
    """Puts a prepared answer into the short form that the schema asks for, and keeps to that."""

    async def complete(self, messages, schema):
        self.answers[0] = _shortened(self.answers[0], schema, schema.get("$defs", {}))
        jsonschema.validate(self.answers[0], schema)
        return await super().complete(messages, schema)


def _shortened(value, schema, named):
    schema = named.get(schema.get("$ref", "").rpartition("/")[2], schema)
    if isinstance(value, list):
        return [_shortened(each, schema.get("items", {}), named) for each in value]
    if not isinstance(value, dict) or "anyOf" in schema:
        return value
    if schema["type"] == "string":
        return ": ".join(filter(None, (value["name"], value.get("type"))))
    fields = schema["properties"]
    short = {key: _shortened(value[key], fields[key], named) for key in value if key in fields}
    for end in ("source", "target"):
        if (key := f"{end}_multiplicity") not in fields and value.get(key):
            short[end] += f" [{value[key]}]"
    more = [
        f"{key}: {', '.join(rest) if isinstance(rest, list) else rest}"
        for key, rest in value.items()
        if f"`{key}:" in fields.get("more", {}).get("description", "")
    ]
    return short | ({"more": more} if more else {})


def texts(notices):
    return [str(notice) for notice in notices]


def elements(diagram):
    return texts(summarise_elements(diagram))


def relations(diagram):
    return texts(summarise_relations(diagram))

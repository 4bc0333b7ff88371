"""What a strong model writes in each step. Docstrings of nested parts reach it in the schema."""

import json
from functools import cache
from typing import Any

from diagram.core.base import Colour
from diagram.core.edits import Edit, Paint, Proposal, SetTitle
from diagram.core.naming import verbatim
from pipeline.drafting.applying import Answer, Proposed, Task, plain_schema, schema_of
from pipeline.drafting.compact import compact
from pipeline.drafting.questions import MOST_QUESTIONS, assumption
from pipeline.llm.base import JsonSchema


class ColourGroup(Proposal):
    colour: Colour
    names: list[str]


class Drafted(Answer):
    """Its lists of edits apply in the order of its fields."""

    @classmethod
    def schema_to_ask(cls, task: Task) -> JsonSchema:
        return compact(cls.schema_for(task))

    def proposed(self, task: Task) -> Proposed:
        fields: dict[str, Any] = dict(self)
        edits: list[Edit] = [SetTitle(title=fields["title"])] if "title" in fields else []
        for entries in fields.values():
            edits += [entry for entry in entries if isinstance(entry, Edit)]
        edits += [Paint(targets=g.names, colour=g.colour) for g in fields.get("colour_groups", [])]
        assumed = [assumption(text) for text in fields["assumptions"] if text]
        asked = [q.notice for q in fields.get("questions", []) if q.question and q.default]
        return Proposed(edits, assumed + asked[:MOST_QUESTIONS])


class Elements(Drafted):
    title: str = ""


class Edits(Answer):
    edits: list[Edit]
    remarks: list[str] = []

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        schema: JsonSchema = json.loads(_edits_schema_text(cls))
        return schema

    def proposed(self, task: Task) -> Proposed:
        return Proposed(list(self.edits), [verbatim(text) for text in self.remarks if text])


@cache
def _edits_schema_text(shape: type[Edits]) -> str:
    return json.dumps(plain_schema(schema_of(shape)))

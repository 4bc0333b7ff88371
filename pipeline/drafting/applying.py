"""The one way in which a model changes a diagram: its answer becomes edits, which code applies."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from diagram.core.edits import Edit, Proposal, apply_edits
from diagram.core.naming import listed, one_line
from diagram.core.notice import Notice
from diagram.types import Diagram
from pipeline.drafting.brief import Draft
from pipeline.evidence.quotes import put_quotes
from pipeline.llm.asking import Asker, Role
from pipeline.llm.base import JsonSchema

_NAMING_FIELDS = ("owner", "name", "source", "target")


@dataclass(frozen=True)
class Task:
    diagram: Diagram
    # The words that the answer must rest on: the requirements, or the feedback.
    text: str
    known_names: tuple[str, ...] = ()
    # Whether names may be in another language than the text.
    translated: bool = False
    # Whether further text exists, so that what this one lacks may stand there.
    is_part: bool = False


@dataclass
class Proposed:
    edits: list[Edit] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


class Answer(Proposal):
    """What a model writes for one step."""

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        schema = schema_of(cls)
        # Each list holds one sort of edit, so saying which would only cost tokens.
        for definition in schema.get("$defs", {}).values():
            fields = definition.get("properties", {})
            fields.pop("op", None)
            # Claude may end a list at its first entry if that ends in long free text.
            if "quotes" in fields and len(fields) > 1:
                last = [name for name in fields if name != "quotes"][-1]
                fields[last] = fields.pop(last)
        return plain_schema(schema)

    @classmethod
    def schema_to_ask(cls, task: Task) -> JsonSchema:
        """For a model that follows instructions."""
        return cls.schema_for(task)

    def proposed(self, task: Task) -> Proposed:
        raise NotImplementedError


def schema_of(shape: type[Answer]) -> JsonSchema:
    """A copy of its own for each caller."""
    schema: JsonSchema = json.loads(_schema_text(shape))
    return schema


# Deriving one takes longer than anything else that we do in a turn.
@lru_cache(maxsize=128)
def _schema_text(shape: type[Answer]) -> str:
    return json.dumps(shape.model_json_schema())


def plain_schema(schema: JsonSchema) -> JsonSchema:
    """With `anyOf` for tagged unions, and without the titles that only repeat a field's name."""

    def plain(node: Any) -> Any:
        if isinstance(node, list):
            return [plain(entry) for entry in node]
        if not isinstance(node, dict):
            return node
        return {
            "anyOf" if key == "oneOf" else key: plain(value)
            for key, value in node.items()
            if key != "discriminator" and not (key == "title" and isinstance(value, str))
        }

    result: JsonSchema = {"title": schema["title"], **plain(schema)}
    for definition in result.get("$defs", {}).values():
        for tag in definition["properties"].keys() & {"op", "step", "do"}:
            definition["required"] = list(dict.fromkeys([tag, *definition.get("required", [])]))
    return result


async def consult(
    asker: Asker,
    prompt: str,
    material: Mapping[str, str],
    shape: type[Answer],
    task: Task,
    *,
    role: Role = "diagram",
    all_or_nothing: bool = False,
    lasting: int = 0,
    can_divide: bool = False,
) -> Draft:
    """Edits that cannot apply go back to the model. In the end they are left out and named.

    With `all_or_nothing` the step fails instead.
    """

    def faults(answer: Answer) -> Sequence[str]:
        refusals = apply_edits(task.diagram, answer.proposed(task).edits).refusals
        return [str(refusal) for refusal in refusals]

    answer = await asker.ask(
        prompt,
        material,
        shape,
        role=role,
        check=faults,
        schema=shape.schema_to_ask(task),
        lasting=lasting,
        settles=not all_or_nothing,
        can_divide=can_divide,
    )
    draft = applied(answer.proposed(task), task)
    put_quotes(answer, task.diagram, draft.diagram)
    return draft


def applied(proposed: Proposed, task: Task) -> Draft:
    edited, notices = apply_edits(task.diagram, proposed.edits), list(proposed.notices)
    if edited.refusals:
        what = listed(dict.fromkeys(_subject(refusal.edit) for refusal in edited.refusals))
        notices.append(Notice("Left out, because it does not fit the diagram: {what}.", what=what))
    return Draft(edited.diagram, tuple(notices))


def _subject(edit: Edit) -> str:
    names = [getattr(edit, name, "") for name in _NAMING_FIELDS] + getattr(edit, "targets", [])
    return one_line(" – ".join(filter(None, names)) or edit.op)

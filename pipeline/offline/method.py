"""How a small model is consulted."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

from diagram.types import DiagramType
from pipeline.agents.answers import Edits
from pipeline.agents.brief import Draft
from pipeline.agents.catalogue import SHAPES
from pipeline.agents.consulting import Answer, Task, applied
from pipeline.asking import Asker
from pipeline.intake.passages import without_labels
from pipeline.offline import gantt
from pipeline.offline.elements import elements
from pipeline.offline.english.classes import classes_by_grammar
from pipeline.offline.english.domain import is_long_english
from pipeline.offline.english.relations import relations_by_grammar
from pipeline.offline.feedback import (
    activity,
    architecture,
    classes,
    er,
    mindmap,
    sequence,
    state,
    usecase,
)
from pipeline.offline.feedback.reading import answer_in
from pipeline.offline.inquiry import Inquiry
from pipeline.offline.lines import lines

# About a hundred pages, and half a minute.
_MOST_FOR_GRAMMAR = 200_000
_WISHES = {
    type_: answer_in(module.DIALECT)
    for type_, module in {
        "class": classes,
        "usecase": usecase,
        "sequence": sequence,
        "activity": activity,
        "state": state,
        "flowchart": activity,
        "mindmap": mindmap,
        "gantt": gantt,
        "er": er,
        "architecture": architecture,
    }.items()
}


class Narrowed:
    def reads_by_rule(self, asker: Asker, type: DiagramType, text: str) -> bool:
        fits = (
            type in ("class", "er") and asker.language == "auto" and len(text) <= _MOST_FOR_GRAMMAR
        )
        return fits and is_long_english(without_labels(text))

    async def consult(
        self,
        asker: Asker,
        prompt: str,
        material: Mapping[str, str],
        shape: type[Answer],
        task: Task,
        **_: object,
    ) -> Draft:
        """Of the material it gets the task's text alone: more would distract it."""
        type_ = task.diagram.type
        if issubclass(shape, Edits):
            return await _with_rules(asker, prompt, "feedback", _WISHES[type_], task)
        is_first = shape is SHAPES[type_].elements
        by_rule = await asyncio.to_thread(self.reads_by_rule, asker, type_, task.text)
        task = replace(task, text=without_labels(task.text))
        if type_ == "gantt":
            own = gantt.Elements if is_first else gantt.Relations
            return await _with_rules(asker, prompt, "requirements", own, task)
        if by_rule:
            read = classes_by_grammar if is_first else relations_by_grammar
            proposed = await asyncio.to_thread(read, task)
            return applied(er.as_entities(proposed) if type_ == "er" else proposed, task)
        inquiry = Inquiry(asker, prompt, shape, task)
        step = elements(inquiry) if is_first else lines(inquiry, SHAPES[type_].elements)
        return applied(await step, task)


async def _with_rules(
    asker: Asker, prompt: str, tag: str, shape: type[Answer], task: Task
) -> Draft:
    """The shape's rules read the text, and ask the model what they leave open."""
    schema = shape.schema_for(task)
    answer = (
        await asker.ask(prompt, {tag: task.text}, shape, schema=schema)
        if schema["properties"]
        else shape()
    )
    return applied(await asyncio.to_thread(answer.proposed, task), task)

"""How a small model is consulted."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace

from diagram.types import DiagramType
from pipeline.drafting.answers import Edits
from pipeline.drafting.applying import Answer, Task, applied
from pipeline.drafting.brief import Draft
from pipeline.drafting.shapes import SHAPES
from pipeline.intake.passages import without_labels
from pipeline.llm.asking import Asker
from pipeline.offline.elements import elements
from pipeline.offline.english.classes import classes_by_grammar
from pipeline.offline.english.domain import is_long_english
from pipeline.offline.english.entities import as_entities
from pipeline.offline.english.relations import relations_by_grammar
from pipeline.offline.feedback.asking import with_feedback
from pipeline.offline.gantt import with_times
from pipeline.offline.inquiry import Inquiry
from pipeline.offline.lines import lines

# About a hundred pages, and half a minute.
_MOST_FOR_GRAMMAR = 200_000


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
            return await with_feedback(asker, prompt, task)
        is_first = shape is SHAPES[type_].elements
        by_rule = await asyncio.to_thread(self.reads_by_rule, asker, type_, task.text)
        task = replace(task, text=without_labels(task.text))
        if by_rule:
            read = classes_by_grammar if is_first else relations_by_grammar
            proposed = await asyncio.to_thread(read, task)
            return applied(as_entities(proposed) if type_ == "er" else proposed, task)
        inquiry = Inquiry(asker, prompt, shape, task)
        if not is_first:
            return applied(await lines(inquiry, SHAPES[type_].elements), task)
        proposed = await elements(inquiry)
        return applied(with_times(proposed, task.text) if type_ == "gantt" else proposed, task)

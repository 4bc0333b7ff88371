"""The answers that are more than the lists which a type's spec names."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from diagram.core.editor import name_key
from diagram.types import mindmap
from diagram.types.gantt import edits as gantt
from diagram.types.mindmap import Form, MindmapDiagram
from diagram.types.sequence import edits as sequence
from pipeline.drafting.answers import Drafted, Elements
from pipeline.drafting.applying import Answer, Proposed, Task
from pipeline.drafting.questions import Question
from pipeline.evidence.quotes import Quoting
from pipeline.llm.base import JsonSchema


class NewMessage(Quoting, sequence.NewMessage):
    pass


class NewText(Quoting, sequence.NewText):
    pass


class Begin(Quoting, sequence.Begin):
    pass


NewStep = Annotated[
    NewMessage | NewText | sequence.NewEvent | Begin | sequence.Branch | sequence.End,
    Field(discriminator="step"),
]


class SequenceRelations(Drafted):
    steps: list[NewStep]
    assumptions: list[str] = []
    questions: list[Question] = []

    def proposed(self, task: Task) -> Proposed:
        proposed = super().proposed(task)
        proposed.edits += [sequence.AddSteps(steps=run) for run in self._top_level_runs()]
        return proposed

    def _top_level_runs(self) -> list[list[sequence.NewStep]]:
        """Each step or whole fragment by itself, so that one fault does not cost all steps."""
        runs: list[list[sequence.NewStep]] = []
        depth = 0
        for step in self.steps:
            if not depth:
                runs.append([])
            runs[-1].append(step)
            depth = max(0, depth + (step.step == "begin") - (step.step == "end"))
        return runs


class MindmapElements(Elements):
    form: Form = "mindmap"

    def proposed(self, task: Task) -> Proposed:
        proposed = super().proposed(task)
        proposed.edits.append(mindmap.SetForm(form=self.form))
        return proposed


class NewTopic(Quoting, mindmap.AddTopic):
    pass


class MindmapRelations(Drafted):
    placements: list[mindmap.PutUnder] = []
    subtopics: list[NewTopic] = []
    assumptions: list[str] = []
    questions: list[Question] = []

    def proposed(self, task: Task) -> Proposed:
        """What the team has reviewed stays where it is, and is not added again."""
        assert isinstance(task.diagram, MindmapDiagram)
        keys = {topic.id: name_key(topic.name) for topic in task.diagram.topics}
        below = {(keys[t.id], keys[t.parent]) for t in task.diagram.topics if t.parent}
        placed = {child for child, _ in below}
        fresh = {
            "placements": [p for p in self.placements if name_key(p.target) not in placed],
            "subtopics": [
                topic
                for topic in self.subtopics
                if (name_key(topic.name), name_key(topic.parent)) not in below
            ],
        }
        return Drafted.proposed(self.model_copy(update=fresh), task)


class Dated(Answer):
    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        # "Next Monday" and "3 March" cannot be written as dates without it.
        return super().schema_for(task) | {"description": f"Today is {date.today():%A, %Y-%m-%d}."}


class GanttElements(Dated, Elements):
    start: str = Field("", description="YYYY-MM-DD, if the text says when the whole plan starts.")
    durations_in: Literal["calendar_days", "working_days"] = "calendar_days"

    def proposed(self, task: Task) -> Proposed:
        proposed = super().proposed(task)
        if self.start:
            # Before the tasks, or it would move the earliest of them.
            proposed.edits.insert(0, gantt.SetCalendar(field="start", value=self.start))
        if self.durations_in == "working_days":
            proposed.edits.append(gantt.SetCalendar(field="working_days", value="true"))
        return proposed

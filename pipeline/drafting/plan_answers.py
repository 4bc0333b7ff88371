"""What a strong model writes in each step of a plan. A flowchart's are an activity diagram's."""

from datetime import date
from typing import Literal

from pydantic import Field

from diagram.core.editor import name_key
from diagram.types.architecture import edits as architecture
from diagram.types.er import edits as er
from diagram.types.gantt import edits as gantt
from diagram.types.mindmap import edits as mindmap
from diagram.types.mindmap.model import Form, MindmapDiagram
from pipeline.drafting.answers import ActivityElements, ActivityRelations, ColourGroup, Drafted
from pipeline.drafting.applying import Answer, Proposed, Task
from pipeline.drafting.questions import Question
from pipeline.evidence.quotes import Quoting
from pipeline.llm.base import JsonSchema


class FlowchartElements(ActivityElements):
    pass


class FlowchartRelations(ActivityRelations):
    pass


class NewTopic(Quoting, mindmap.AddTopic):
    pass


class MindmapElements(Drafted):
    title: str = ""
    form: Form = "mindmap"
    topics: list[NewTopic]
    assumptions: list[str] = []
    questions: list[Question] = []

    def proposed(self, task: Task) -> Proposed:
        proposed = super().proposed(task)
        proposed.edits.append(mindmap.SetForm(form=self.form))
        return proposed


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


class NewSection(Quoting, gantt.AddSection):
    pass


class NewTask(Quoting, gantt.AddTask):
    pass


class GanttElements(Dated, Drafted):
    title: str = ""
    start: str = Field("", description="YYYY-MM-DD, if the text says when the whole plan starts.")
    durations_in: Literal["calendar_days", "working_days"] = "calendar_days"
    sections: list[NewSection] = []
    tasks: list[NewTask]
    assumptions: list[str] = []
    questions: list[Question] = []

    def proposed(self, task: Task) -> Proposed:
        proposed = super().proposed(task)
        if self.start:
            # Before the tasks, or it would move the earliest of them.
            proposed.edits.insert(0, gantt.SetCalendar(field="start", value=self.start))
        if self.durations_in == "working_days":
            proposed.edits.append(gantt.SetCalendar(field="working_days", value="true"))
        return proposed


class NewDependency(Quoting, gantt.AddDependency):
    pass


class GanttRelations(Drafted):
    dependencies: list[NewDependency]
    assumptions: list[str] = []
    questions: list[Question] = []


class NewEntity(Quoting, er.AddEntity):
    pass


class ErElements(Drafted):
    title: str = ""
    entities: list[NewEntity]
    colour_groups: list[ColourGroup] = []
    assumptions: list[str] = []
    questions: list[Question] = []


class NewRelationship(Quoting, er.AddRelationship):
    pass


class ErRelations(Drafted):
    relationships: list[NewRelationship]
    assumptions: list[str] = []
    questions: list[Question] = []


class NewGroup(Quoting, architecture.AddGroup):
    pass


class NewService(Quoting, architecture.AddService):
    pass


class ArchitectureElements(Drafted):
    title: str = ""
    groups: list[NewGroup] = []
    services: list[NewService]
    assumptions: list[str] = []
    questions: list[Question] = []


class NewConnection(Quoting, architecture.AddConnection):
    pass


class ArchitectureRelations(Drafted):
    connections: list[NewConnection]
    assumptions: list[str] = []
    questions: list[Question] = []

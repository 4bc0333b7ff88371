"""What a strong model writes in each step. Docstrings of nested parts reach it in the schema."""

import json
from functools import cache, reduce
from operator import or_
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from diagram.catalogue import CATALOGUE
from diagram.core.base import Colour
from diagram.core.edits import Edit, Paint, Proposal, SetTitle
from diagram.core.naming import verbatim
from diagram.core.notice import Notice
from diagram.types import DiagramType
from diagram.types.activity import edits as activity
from diagram.types.classes import edits as class_edits
from diagram.types.sequence import edits as sequence
from diagram.types.state import edits as state
from diagram.types.usecase import edits as usecase
from pipeline.drafting.applying import Answer, Proposed, Task, plain_schema, schema_of
from pipeline.drafting.questions import MOST_QUESTIONS, Question
from pipeline.evidence.quotes import Quoting
from pipeline.llm.base import JsonSchema


class ColourGroup(Proposal):
    colour: Colour
    names: list[str]


class Drafted(Answer):
    """Its lists of edits apply in the order of its fields."""

    def proposed(self, task: Task) -> Proposed:
        fields: dict[str, Any] = dict(self)
        edits: list[Edit] = [SetTitle(title=fields["title"])] if "title" in fields else []
        for entries in fields.values():
            edits += [entry for entry in entries if isinstance(entry, Edit)]
        edits += [Paint(targets=g.names, colour=g.colour) for g in fields.get("colour_groups", [])]
        assumed = [Notice("Assumed: {text}", text=text) for text in fields["assumptions"] if text]
        asked = [q.notice for q in fields.get("questions", []) if q.question and q.default]
        return Proposed(edits, assumed + asked[:MOST_QUESTIONS])


class NewPackage(Quoting, class_edits.AddPackage):
    pass


class NewClass(Quoting, class_edits.AddClass):
    pass


class ClassElements(Drafted):
    title: str = ""
    packages: list[NewPackage] = []
    classes: list[NewClass]
    colour_groups: list[ColourGroup] = []
    assumptions: list[str] = []
    questions: list[Question] = []


class NewClassRelation(Quoting, class_edits.AddRelation):
    pass


class NewNary(Quoting, class_edits.AddNary):
    pass


class ClassRelations(Drafted):
    relations: list[NewClassRelation]
    nary_associations: list[NewNary] = []
    assumptions: list[str] = []
    questions: list[Question] = []


class NewSystem(Quoting, usecase.AddSystem):
    pass


class NewActor(Quoting, usecase.AddActor):
    pass


class NewUseCase(Quoting, usecase.AddUseCase):
    pass


class UseCaseElements(Drafted):
    title: str = ""
    systems: list[NewSystem] = []
    actors: list[NewActor]
    use_cases: list[NewUseCase]
    colour_groups: list[ColourGroup] = []
    assumptions: list[str] = []
    questions: list[Question] = []


class NewUseCaseRelation(Quoting, usecase.AddRelation):
    pass


class UseCaseRelations(Drafted):
    relations: list[NewUseCaseRelation]
    assumptions: list[str] = []
    questions: list[Question] = []


class NewParticipant(Quoting, sequence.AddParticipant):
    pass


class SequenceElements(Drafted):
    title: str = ""
    participants: list[NewParticipant]
    assumptions: list[str] = []
    questions: list[Question] = []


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


class NewAction(Quoting, activity.AddNode):
    kind: Literal["action"] = "action"


class NewControlNode(Quoting, activity.AddNode):
    """A decision is named by its question. Other names are handles, such as start or merge1."""

    kind: Literal["initial", "final", "flow_final", "decision", "merge", "fork", "join"]


class NewLane(Quoting, activity.AddLane):
    pass


class ActivityElements(Drafted):
    title: str = ""
    lanes: list[NewLane] = []
    actions: list[NewAction]
    assumptions: list[str] = []
    questions: list[Question] = []


class NewFlow(Quoting, activity.AddFlow):
    pass


class ActivityRelations(Drafted):
    control_nodes: list[NewControlNode] = []
    flows: list[NewFlow]
    assumptions: list[str] = []
    questions: list[Question] = []


class NewState(Quoting, state.AddState):
    kind: Literal["state"] = "state"


class NewPseudoState(state.AddState):
    """Its name is only a handle for transitions, such as start or choice1."""

    kind: Literal["initial", "final", "choice", "fork", "join", "history", "deep_history"]


class StateElements(Drafted):
    title: str = ""
    states: list[NewState]
    assumptions: list[str] = []
    questions: list[Question] = []


class NewTransition(Quoting, state.AddTransition):
    pass


class StateRelations(Drafted):
    pseudo_states: list[NewPseudoState] = []
    transitions: list[NewTransition]
    assumptions: list[str] = []
    questions: list[Question] = []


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


def edits_answer(type_: DiagramType, title: str) -> type[Edits]:
    """`Edits`, held to those of one diagram type."""
    edit: Any = Annotated[reduce(or_, CATALOGUE[type_].edits), Field(discriminator="op")]
    return create_model(title, __base__=Edits, edits=(list[edit], ...))

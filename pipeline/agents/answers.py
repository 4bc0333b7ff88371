"""What a strong model writes in each step. Docstrings of nested parts reach it in the schema."""

from functools import reduce
from operator import or_
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from diagram.activity import edits as activity
from diagram.base import Colour
from diagram.catalogue import CATALOGUE
from diagram.classes import edits as class_edits
from diagram.edits import Edit, Paint, Proposal, SetTitle
from diagram.naming import verbatim
from diagram.notice import Notice
from diagram.sequence import edits as sequence
from diagram.state import edits as state
from diagram.types import DiagramType
from diagram.usecase import edits as usecase
from pipeline.agents.consulting import Answer, Proposed, Task, plain_schema
from pipeline.models.base import JsonSchema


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
        return Proposed(edits, assumed)


class ClassElements(Drafted):
    title: str = ""
    packages: list[class_edits.AddPackage] = []
    classes: list[class_edits.AddClass]
    colour_groups: list[ColourGroup] = []
    assumptions: list[str] = []


class ClassRelations(Drafted):
    relations: list[class_edits.AddRelation]
    nary_associations: list[class_edits.AddNary] = []
    assumptions: list[str] = []


class UseCaseElements(Drafted):
    title: str = ""
    systems: list[usecase.AddSystem] = []
    actors: list[usecase.AddActor]
    use_cases: list[usecase.AddUseCase]
    colour_groups: list[ColourGroup] = []
    assumptions: list[str] = []


class UseCaseRelations(Drafted):
    relations: list[usecase.AddRelation]
    assumptions: list[str] = []


class SequenceElements(Drafted):
    title: str = ""
    participants: list[sequence.AddParticipant]
    assumptions: list[str] = []


class SequenceRelations(Drafted):
    steps: list[sequence.NewStep]
    assumptions: list[str] = []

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


class NewAction(activity.AddNode):
    kind: Literal["action"] = "action"


class NewControlNode(activity.AddNode):
    """A decision is named by its question. Other names are handles, such as start or merge1."""

    kind: Literal["initial", "final", "flow_final", "decision", "merge", "fork", "join"]


class ActivityElements(Drafted):
    title: str = ""
    lanes: list[activity.AddLane] = []
    actions: list[NewAction]
    assumptions: list[str] = []


class ActivityRelations(Drafted):
    control_nodes: list[NewControlNode] = []
    flows: list[activity.AddFlow]
    assumptions: list[str] = []


class NewState(state.AddState):
    kind: Literal["state"] = "state"


class NewPseudoState(state.AddState):
    """Its name is only a handle for transitions, such as start or choice1."""

    kind: Literal["initial", "final", "choice", "fork", "join", "history", "deep_history"]


class StateElements(Drafted):
    title: str = ""
    states: list[NewState]
    assumptions: list[str] = []


class StateRelations(Drafted):
    pseudo_states: list[NewPseudoState] = []
    transitions: list[state.AddTransition]
    assumptions: list[str] = []


class Edits(Answer):
    edits: list[Edit]
    remarks: list[str] = []

    @classmethod
    def schema_for(cls, task: Task) -> JsonSchema:
        return plain_schema(cls.model_json_schema())

    def proposed(self, task: Task) -> Proposed:
        return Proposed(list(self.edits), [verbatim(text) for text in self.remarks if text])


def edits_answer(type_: DiagramType, title: str) -> type[Edits]:
    """`Edits`, held to those of one diagram type."""
    edit: Any = Annotated[reduce(or_, CATALOGUE[type_].edits), Field(discriminator="op")]
    return create_model(title, __base__=Edits, edits=(list[edit], ...))

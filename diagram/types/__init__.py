"""The diagram types. A small one is a module, and a large one a package with a `spec` module."""

import re
from typing import Literal, get_args

from diagram.core.notice import Notice, UserError
from diagram.core.spec import DraftedSpec, Spec
from diagram.types import er, flowchart, mindmap, objects, source, state, usecase
from diagram.types.activity import spec as activity
from diagram.types.activity.model import ActivityDiagram
from diagram.types.architecture import spec as architecture
from diagram.types.architecture.model import StructureDiagram
from diagram.types.classes import spec as classes
from diagram.types.classes.model import ClassDiagram
from diagram.types.gantt import spec as gantt
from diagram.types.gantt.model import GanttDiagram
from diagram.types.sequence import spec as sequence
from diagram.types.sequence.model import SequenceDiagram

# A new type stands here, and with its name and its model in one of the two groups below.
_DRAFTED = (
    *(module.SPEC for module in (classes, usecase, sequence, activity, state)),
    *(module.SPEC for module in (flowchart, mindmap, gantt, er)),
    *architecture.SPECS,
    objects.SPEC,
)

# The types that any requirements may get, and that we can edit inside a UMLet drawing.
CoreType = Literal["class", "usecase", "sequence", "activity", "state"]
CoreDiagram = (
    ClassDiagram | usecase.UseCaseDiagram | SequenceDiagram | ActivityDiagram | state.StateDiagram
)

# A text must plainly ask for one of these.
FurtherType = Literal[
    "flowchart", "mindmap", "gantt", "er", "architecture",
    "component", "deployment", "package", "c4", "object",
]  # fmt: skip
FurtherDiagram = (
    flowchart.FlowchartDiagram
    | mindmap.MindmapDiagram
    | GanttDiagram
    | er.ErDiagram
    | StructureDiagram
    | objects.ObjectDiagram
)

DraftedType = Literal[CoreType, FurtherType]
DiagramType = Literal[DraftedType, "source"]
Diagram = CoreDiagram | FurtherDiagram | source.SourceDiagram

CORE_TYPES: tuple[CoreType, ...] = get_args(CoreType)
FURTHER_TYPES: tuple[FurtherType, ...] = get_args(FurtherType)
DIAGRAM_TYPES: tuple[DiagramType, ...] = get_args(DraftedType)
DRAFTED: dict[DiagramType, DraftedSpec] = {spec.name: spec for spec in _DRAFTED}
SPECS: dict[DiagramType, Spec] = {**DRAFTED, "source": source.SPEC}
MODELS: dict[DiagramType, type[Diagram]] = {
    model.model_fields["type"].default: model for model in get_args(Diagram)
}
if unlisted := (SPECS.keys() ^ MODELS.keys()) | (DRAFTED.keys() ^ set(DIAGRAM_TYPES)):
    raise TypeError(f"{unlisted} needs a spec, a name and a model in {__name__}")


def diagram_type(word: str) -> DiagramType | None:
    """The type that a word names; None for the words that ask for detection."""
    if word.lower() in ("auto", "requirements"):
        return None
    for name, spec in DRAFTED.items():
        if re.fullmatch(rf"(?:{spec.triggers.command})(?:[ -]?diagramm?)?[:,.]?\s*", word, re.I):
            return name
    types = ", ".join(DRAFTED)
    raise UserError(Notice("“{word}” is none of the types: {types}.", word=word, types=types))

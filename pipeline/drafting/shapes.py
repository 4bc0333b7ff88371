"""The one table of what each diagram type asks of a model."""

from dataclasses import dataclass
from typing import cast

from pydantic import create_model

from diagram.types import DiagramType
from pipeline.drafting import answers
from pipeline.drafting import plan_answers as plans
from pipeline.drafting.applying import Answer


@dataclass(frozen=True)
class Shapes:
    elements: type[Answer]
    relations: type[Answer]
    edits: type[Answer]


def _shapes(type_: DiagramType, elements: type[Answer], relations: type[Answer]) -> Shapes:
    title = elements.__name__.replace("Elements", "Edits")
    edits: type[Answer] = answers.edits_answer(type_, title)
    if issubclass(elements, plans.Dated):
        edits = cast(type[Answer], create_model(title, __base__=(plans.Dated, edits)))
    return Shapes(elements, relations, edits)


SHAPES: dict[DiagramType, Shapes] = {
    "class": _shapes("class", answers.ClassElements, answers.ClassRelations),
    "usecase": _shapes("usecase", answers.UseCaseElements, answers.UseCaseRelations),
    "sequence": _shapes("sequence", answers.SequenceElements, answers.SequenceRelations),
    "activity": _shapes("activity", answers.ActivityElements, answers.ActivityRelations),
    "state": _shapes("state", answers.StateElements, answers.StateRelations),
    "flowchart": _shapes("flowchart", plans.FlowchartElements, plans.FlowchartRelations),
    "mindmap": _shapes("mindmap", plans.MindmapElements, plans.MindmapRelations),
    "gantt": _shapes("gantt", plans.GanttElements, plans.GanttRelations),
    "er": _shapes("er", plans.ErElements, plans.ErRelations),
    "architecture": _shapes(
        "architecture", plans.ArchitectureElements, plans.ArchitectureRelations
    ),
}
REPAIRS = {
    type_: answers.edits_answer(type_, shapes.edits.__name__.replace("Edits", "Repairs"))
    for type_, shapes in SHAPES.items()
}

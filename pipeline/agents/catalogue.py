"""The one table of what each diagram type asks of a strong and of a small model."""

from dataclasses import dataclass

from diagram.types import DiagramType
from pipeline.agents import answers
from pipeline.agents.consulting import Answer
from pipeline.agents.small import activity, classes, sequence, state, usecase
from pipeline.agents.small.feedback import answer_in
from pipeline.asking import Asker


@dataclass(frozen=True)
class Shapes:
    elements: type[Answer]
    relations: type[Answer]
    edits: type[Answer]


def _strong(type_: DiagramType, elements: type[Answer], relations: type[Answer]) -> Shapes:
    title = elements.__name__.replace("Elements", "Edits")
    return Shapes(elements, relations, answers.edits_answer(type_, title))


STRONG: dict[DiagramType, Shapes] = {
    "class": _strong("class", answers.ClassElements, answers.ClassRelations),
    "usecase": _strong("usecase", answers.UseCaseElements, answers.UseCaseRelations),
    "sequence": _strong("sequence", answers.SequenceElements, answers.SequenceRelations),
    "activity": _strong("activity", answers.ActivityElements, answers.ActivityRelations),
    "state": _strong("state", answers.StateElements, answers.StateRelations),
}
SMALL: dict[DiagramType, Shapes] = {
    "class": Shapes(classes.Elements, classes.Relations, answer_in(classes.DIALECT)),
    "usecase": Shapes(usecase.Elements, usecase.Relations, answer_in(usecase.DIALECT)),
    "sequence": Shapes(sequence.Elements, sequence.Relations, answer_in(sequence.DIALECT)),
    "activity": Shapes(activity.Elements, activity.Relations, answer_in(activity.DIALECT)),
    "state": Shapes(state.Elements, state.Relations, answer_in(state.DIALECT)),
}
REPAIRS = {
    type_: answers.edits_answer(type_, shapes.edits.__name__.replace("Edits", "Repairs"))
    for type_, shapes in STRONG.items()
}


def shapes_for(asker: Asker, type_: DiagramType) -> Shapes:
    return (SMALL if asker.abilities().small else STRONG)[type_]

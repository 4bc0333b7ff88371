"""The one table of what each diagram type asks of a strong and of a small model."""

from dataclasses import dataclass

from diagram.types import DiagramType
from pipeline.agents import answers
from pipeline.agents.consulting import Answer
from pipeline.agents.small import activity, classes, feedback, sequence, state, usecase
from pipeline.agents.small.dialect import Dialect
from pipeline.asking import Asker, Role


@dataclass(frozen=True)
class Shapes:
    elements: type[Answer]
    relations: type[Answer]
    edits: type[Answer]
    repairs: type[Answer]


def _strong(type_: DiagramType, elements: type[Answer], relations: type[Answer]) -> Shapes:
    prefix = elements.__name__.removesuffix("Elements")
    edits, repairs = (answers.edits_answer(type_, prefix + step) for step in ("Edits", "Repairs"))
    return Shapes(elements, relations, edits, repairs)


def _small(elements: type[Answer], relations: type[Answer], dialect: Dialect) -> Shapes:
    return Shapes(elements, relations, *feedback.answers_in(dialect))


STRONG: dict[DiagramType, Shapes] = {
    "class": _strong("class", answers.ClassElements, answers.ClassRelations),
    "usecase": _strong("usecase", answers.UseCaseElements, answers.UseCaseRelations),
    "sequence": _strong("sequence", answers.SequenceElements, answers.SequenceRelations),
    "activity": _strong("activity", answers.ActivityElements, answers.ActivityRelations),
    "state": _strong("state", answers.StateElements, answers.StateRelations),
}
SMALL: dict[DiagramType, Shapes] = {
    "class": _small(classes.Elements, classes.Relations, classes.DIALECT),
    "usecase": _small(usecase.Elements, usecase.Relations, usecase.DIALECT),
    "sequence": _small(sequence.Elements, sequence.Relations, sequence.DIALECT),
    "activity": _small(activity.Elements, activity.Relations, activity.DIALECT),
    "state": _small(state.Elements, state.Relations, state.DIALECT),
}


def shapes_for(asker: Asker, type_: DiagramType, role: Role = "diagram") -> Shapes:
    return (SMALL if asker.abilities(role).small else STRONG)[type_]

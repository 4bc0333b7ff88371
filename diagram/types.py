"""The diagram types."""

from typing import Literal, get_args

from diagram.activity.model import ActivityDiagram
from diagram.classes.model import ClassDiagram
from diagram.sequence.model import SequenceDiagram
from diagram.state.model import StateDiagram
from diagram.usecase.model import UseCaseDiagram

DiagramType = Literal["class", "usecase", "sequence", "activity", "state"]
DIAGRAM_TYPES: tuple[DiagramType, ...] = get_args(DiagramType)
Diagram = ClassDiagram | UseCaseDiagram | SequenceDiagram | ActivityDiagram | StateDiagram
MODELS: dict[DiagramType, type[Diagram]] = {
    "class": ClassDiagram,
    "usecase": UseCaseDiagram,
    "sequence": SequenceDiagram,
    "activity": ActivityDiagram,
    "state": StateDiagram,
}

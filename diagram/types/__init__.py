"""The diagram types."""

from typing import Literal, get_args

from diagram.types.activity.model import ActivityDiagram
from diagram.types.architecture.model import ArchitectureDiagram
from diagram.types.classes.model import ClassDiagram
from diagram.types.er.model import ErDiagram
from diagram.types.flowchart.model import FlowchartDiagram
from diagram.types.gantt.model import GanttDiagram
from diagram.types.mindmap.model import MindmapDiagram
from diagram.types.sequence.model import SequenceDiagram
from diagram.types.source.model import SourceDiagram
from diagram.types.state.model import StateDiagram
from diagram.types.usecase.model import UseCaseDiagram

UmlType = Literal["class", "usecase", "sequence", "activity", "state"]
UmlDiagram = ClassDiagram | UseCaseDiagram | SequenceDiagram | ActivityDiagram | StateDiagram
UML_TYPES: tuple[UmlType, ...] = get_args(UmlType)

# Plans are not UML: their own notation is Mermaid, and they have no UMLet or PlantUML file.
PlanType = Literal["flowchart", "mindmap", "gantt", "er", "architecture"]
PlanDiagram = FlowchartDiagram | MindmapDiagram | GanttDiagram | ErDiagram | ArchitectureDiagram
PLAN_TYPES: tuple[PlanType, ...] = get_args(PlanType)

# The types that can be drafted from words.
DraftedType = Literal[UmlType, PlanType]
DiagramType = Literal[DraftedType, "source"]
Diagram = UmlDiagram | PlanDiagram | SourceDiagram
DIAGRAM_TYPES: tuple[DiagramType, ...] = get_args(DraftedType)
MODELS: dict[DiagramType, type[Diagram]] = {
    "class": ClassDiagram,
    "usecase": UseCaseDiagram,
    "sequence": SequenceDiagram,
    "activity": ActivityDiagram,
    "state": StateDiagram,
    "flowchart": FlowchartDiagram,
    "mindmap": MindmapDiagram,
    "gantt": GanttDiagram,
    "er": ErDiagram,
    "architecture": ArchitectureDiagram,
    "source": SourceDiagram,
}

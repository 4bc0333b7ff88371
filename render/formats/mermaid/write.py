"""The Mermaid writer of each diagram type."""

from collections.abc import Callable
from typing import Any

from diagram.types import DiagramType
from render.formats.mermaid.write_classes import ClassWriter
from render.formats.mermaid.write_er import ErWriter
from render.formats.mermaid.write_flowchart import ActivityWriter, UseCaseWriter
from render.formats.mermaid.write_gantt import GanttWriter
from render.formats.mermaid.write_mindmap import write_mindmap
from render.formats.mermaid.write_plans import ArchitectureWriter, ProcessWriter
from render.formats.mermaid.write_sequence import SequenceWriter
from render.formats.mermaid.write_state import StateWriter
from render.formats.textual.writer import Written

WRITERS: dict[DiagramType, Callable[[Any], Written]] = {
    "class": lambda diagram: ClassWriter(diagram).write(),
    "usecase": lambda diagram: UseCaseWriter(diagram).write(),
    "sequence": lambda diagram: SequenceWriter(diagram).write(),
    "activity": lambda diagram: ActivityWriter(diagram).write(),
    "state": lambda diagram: StateWriter(diagram).write(),
    "flowchart": lambda diagram: ProcessWriter(diagram).write(),
    "mindmap": write_mindmap,
    "gantt": lambda diagram: GanttWriter(diagram).write(),
    "er": lambda diagram: ErWriter(diagram).write(),
    "architecture": lambda diagram: ArchitectureWriter(diagram).write(),
}

"""The PlantUML writer of each diagram type."""

from collections.abc import Callable
from typing import Any

from diagram.types import DiagramType
from render.formats.plantuml.write_activity import write_activity
from render.formats.plantuml.write_classes import ClassWriter
from render.formats.plantuml.write_sequence import SequenceWriter
from render.formats.plantuml.write_state import StateWriter
from render.formats.plantuml.write_usecase import UseCaseWriter
from render.formats.textual.writer import Written

WRITERS: dict[DiagramType, Callable[[Any], Written]] = {
    "class": lambda diagram: ClassWriter(diagram).write(),
    "usecase": lambda diagram: UseCaseWriter(diagram).write(),
    "sequence": lambda diagram: SequenceWriter(diagram).write(),
    "activity": write_activity,
    "state": lambda diagram: StateWriter(diagram).write(),
}

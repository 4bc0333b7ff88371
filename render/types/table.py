"""The one table of how each diagram type is drawn, and which formats it has."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from diagram.core.base import Layout
from diagram.core.linking import link
from diagram.core.notice import Notice
from diagram.types import DRAFTED, Diagram, DiagramType
from render.formats.mermaid import write_classes as mermaid_classes
from render.formats.mermaid import write_sequence as mermaid_sequence
from render.formats.mermaid import write_state as mermaid_state
from render.formats.mermaid.write_er import ErWriter
from render.formats.mermaid.write_flowchart import ActivityWriter, UseCaseWriter
from render.formats.mermaid.write_gantt import GanttWriter
from render.formats.mermaid.write_mindmap import write_mindmap
from render.formats.mermaid.write_plans import ArchitectureWriter, ProcessWriter
from render.formats.plantuml import write_classes, write_sequence, write_state, write_usecase
from render.formats.plantuml.write_activity import write_activity
from render.formats.plantuml.write_objects import ObjectWriter
from render.formats.plantuml.write_structure import C4Writer, StructureWriter
from render.formats.textual.writer import Written
from render.layout.gantt.rows import gantt_scene
from render.layout.graph import Drawing, Graph, Node
from render.layout.grid.search import draw_on_table
from render.layout.tree import draw_tree
from render.layout.usecase.search import draw_star
from render.marking import with_suggestions_marked
from render.options import SKELETONS, Format, Graphviz
from render.scene import Point, Scene
from render.types.classes import class_graph
from render.types.er import er_graph
from render.types.flowchart import flowchart_graph
from render.types.flows import activity_graph, state_graph
from render.types.mindmap import mindmap_graph
from render.types.objects import object_graph
from render.types.structure import structure_graph
from render.types.usecase import use_case_graph

Write = Callable[[Any], Written]


@dataclass(frozen=True)
class Rendering:
    # Its boxes and lines. They give the picture, and the UMLet and draw.io files.
    graph: Callable[[Any], Graph] | None
    mermaid: Write | None = None
    plantuml: Write | None = None
    arrange: Callable[[Graph, Layout, Mapping[Node, Point], Graphviz], Drawing] = draw_on_table
    # For one that is no graph.
    scene: Callable[[Any], Scene] | None = None


def _by(writer: Callable[[Any], Any]) -> Write:
    return lambda diagram: writer(diagram).write()


RENDERING: dict[DiagramType, Rendering] = {
    "class": Rendering(
        class_graph, _by(mermaid_classes.ClassWriter), _by(write_classes.ClassWriter)
    ),
    "usecase": Rendering(
        use_case_graph, _by(UseCaseWriter), _by(write_usecase.UseCaseWriter), draw_star
    ),
    # It has a layout of its own, which needs no graph.
    "sequence": Rendering(
        None, _by(mermaid_sequence.SequenceWriter), _by(write_sequence.SequenceWriter)
    ),
    "activity": Rendering(activity_graph, _by(ActivityWriter), write_activity),
    "state": Rendering(state_graph, _by(mermaid_state.StateWriter), _by(write_state.StateWriter)),
    "flowchart": Rendering(flowchart_graph, _by(ProcessWriter)),
    "mindmap": Rendering(mindmap_graph, write_mindmap, arrange=draw_tree),
    "gantt": Rendering(None, _by(GanttWriter), scene=gantt_scene),
    "er": Rendering(er_graph, _by(ErWriter)),
    **dict.fromkeys(
        ("architecture", "component", "deployment", "package"),
        Rendering(structure_graph, _by(ArchitectureWriter), _by(StructureWriter)),
    ),
    "c4": Rendering(structure_graph, _by(ArchitectureWriter), _by(C4Writer)),
    "object": Rendering(object_graph, None, _by(ObjectWriter)),
}
if unlisted := RENDERING.keys() ^ DRAFTED.keys():
    raise TypeError(f"{unlisted} needs a row in {__name__}")


def write_plantuml(diagram: Diagram) -> Written:
    """With warnings for what PlantUML cannot express."""
    write = RENDERING[diagram.type].plantuml
    assert write, "ask `why_not` first"
    return write(with_suggestions_marked(link(diagram)))


def write_mermaid(diagram: Diagram) -> Written:
    """With warnings for what Mermaid cannot express."""
    write = RENDERING[diagram.type].mermaid
    assert write, "ask `why_not` first"
    return write(with_suggestions_marked(link(diagram)))


def why_not(type_: DiagramType, format_: Format) -> Notice | None:
    if (row := RENDERING.get(type_)) is None:
        return None
    has = {"puml": row.plantuml, "mmd": row.mermaid, "md": row.mermaid, "xmi": type_ == "class"}
    has |= dict.fromkeys(SKELETONS, type_ in ("class", "er"))
    if has.get(format_, True):
        return None
    what = DRAFTED[type_].in_a_sentence
    return Notice(
        "There is no {format} file for {what}. Ask for svg instead.", format=format_, what=what
    )


def possible_formats(type_: DiagramType, formats: Iterable[Format]) -> tuple[Format, ...]:
    return tuple(format_ for format_ in formats if not why_not(type_, format_))


def attached_formats(type_: DiagramType, formats: Iterable[Format]) -> tuple[Format, ...]:
    """A chat's usual files. A type with no PlantUML has its Mermaid source in that place."""
    swapped: list[Format] = ["mmd" if f == "puml" and why_not(type_, f) else f for f in formats]
    return possible_formats(type_, dict.fromkeys(swapped))

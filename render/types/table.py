"""The one table of how each diagram type is drawn, and which formats it has."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from diagram.core.base import Layout
from diagram.core.linking import link
from diagram.core.notice import Notice
from diagram.types import CORE_TYPES, DRAFTED, FURTHER_TYPES, Diagram, DiagramType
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
from render.formats.textual.writer import Written
from render.layout.graph import Drawing, Graph, Node
from render.layout.grid.search import draw_on_table
from render.layout.usecase.search import draw_star
from render.options import Format, Graphviz
from render.scene import Point
from render.types.architecture import architecture_graph
from render.types.classes import class_graph
from render.types.er import er_graph
from render.types.flowchart import flowchart_graph
from render.types.flows import activity_graph, state_graph
from render.types.mindmap import mindmap_graph
from render.types.usecase import use_case_graph

Write = Callable[[Any], Written]


@dataclass(frozen=True)
class Rendering:
    # Its boxes and lines. They give the picture and the draw.io file.
    graph: Callable[[Any], Graph] | None
    mermaid: Write | None = None
    plantuml: Write | None = None
    arrange: Callable[[Graph, Layout, Mapping[Node, Point], Graphviz], Drawing] = draw_on_table
    # Then our own layout serves only the draw.io file.
    is_drawn_by_mermaid: bool = False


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
    "mindmap": Rendering(mindmap_graph, write_mindmap, is_drawn_by_mermaid=True),
    "gantt": Rendering(None, _by(GanttWriter), is_drawn_by_mermaid=True),
    "er": Rendering(er_graph, _by(ErWriter), is_drawn_by_mermaid=True),
    "architecture": Rendering(
        architecture_graph, _by(ArchitectureWriter), is_drawn_by_mermaid=True
    ),
}
if unlisted := RENDERING.keys() ^ DRAFTED.keys():
    raise TypeError(f"{unlisted} needs a row in {__name__}")


def write_plantuml(diagram: Diagram) -> Written:
    """With warnings for what PlantUML cannot express."""
    write = RENDERING[diagram.type].plantuml
    assert write, "ask `why_not` first"
    return write(link(diagram))


def write_mermaid(diagram: Diagram) -> Written:
    """With warnings for what Mermaid cannot express."""
    write = RENDERING[diagram.type].mermaid
    assert write, "ask `why_not` first"
    return write(link(diagram))


def why_not(type_: DiagramType, format_: Format) -> Notice | None:
    if (row := RENDERING.get(type_)) is None:
        return None
    if row.mermaid and type_ not in CORE_TYPES and format_ in ("uxf", "puml"):
        return Notice(
            "Only UML diagrams have a {format} file. Ask for mmd, which is this diagram's "
            "Mermaid source.",
            format=format_,
        )
    has = {
        "uxf": type_ in CORE_TYPES,
        "puml": row.plantuml,
        "mmd": row.mermaid,
        # What we draw ourselves can always be written, with or without a graph.
        "drawio": row.graph or not row.is_drawn_by_mermaid,
    }
    if has.get(format_, True):
        return None
    what = DRAFTED[type_].in_a_sentence
    return Notice(
        "There is no {format} file for {what}. Ask for svg instead.", format=format_, what=what
    )


def possible_formats(type_: DiagramType, formats: Iterable[Format]) -> tuple[Format, ...]:
    return tuple(format_ for format_ in formats if not why_not(type_, format_))


def attached_formats(type_: DiagramType, formats: Iterable[Format]) -> tuple[Format, ...]:
    """A chat's usual files. A plan has its Mermaid source in place of a UML one."""
    sources = ("uxf", "puml") if type_ in FURTHER_TYPES else ()
    swapped: list[Format] = ["mmd" if format_ in sources else format_ for format_ in formats]
    return possible_formats(type_, dict.fromkeys(swapped))

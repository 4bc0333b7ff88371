"""The one place that knows which layout a diagram takes."""

from functools import partial

from diagram.core.base import Position
from diagram.core.notice import Notice, UserError
from diagram.types import CoreDiagram, Diagram
from diagram.types.sequence.model import SequenceDiagram
from render.formats.drawio.embedding import write_with_diagram
from render.formats.drawio.graph import drawio_of
from render.formats.drawio.sequence import sequence_drawio_of
from render.formats.uxf.embedding import write_embedding
from render.formats.uxf.kept import is_imported
from render.formats.uxf.script_comments import write_script
from render.formats.uxf.sequence import Script, script_element
from render.formats.uxf.write import write_uxf
from render.graph_layout import lay_out
from render.layout.sequence.rows import lay_out_sequence
from render.marking import with_suggestions_marked
from render.options import Graphviz
from render.picture.graph import draw_scene
from render.picture.sequence import draw_sequence
from render.placed import NOTHING_TO_DRAW, Drawing
from render.uxf_edit.drawing import place_imported

__all__ = ["Drawing", "place"]


def place(diagram: Diagram, graphviz: Graphviz) -> Drawing:
    if isinstance(diagram, CoreDiagram) and is_imported(diagram):
        return place_imported(diagram, graphviz)
    if isinstance(diagram, SequenceDiagram):
        return _sequence(diagram)
    scene = lay_out(with_suggestions_marked(diagram), graphviz)
    if not scene.shapes:
        raise UserError(NOTHING_TO_DRAW)
    items = {item.id for item in diagram.items()}
    positions = tuple(
        Position(element=shape.id, x=round(shape.box.x), y=round(shape.box.y), cell=shape.cell)
        for shape in scene.shapes
        if shape.id in items
    )

    def uxf() -> tuple[bytes, list[Notice]]:
        if isinstance(diagram, CoreDiagram):
            return write_uxf(diagram, scene)
        return write_embedding(diagram, scene, list(positions))

    def drawio() -> bytes:
        return write_with_diagram(drawio_of(scene), diagram, list(positions))

    return Drawing(scene, partial(draw_scene, scene), uxf, drawio, scene.warnings, positions)


def _sequence(diagram: SequenceDiagram) -> Drawing:
    if not diagram.participants:
        raise UserError(NOTHING_TO_DRAW)
    scene = lay_out_sequence(diagram)

    def uxf() -> tuple[bytes, list[Notice]]:
        script = Script(scene.timeline)
        element = script_element(scene.timeline, script.lines)
        unboxed = [Notice("UMLet draws no boxes around participants.")] * bool(scene.boxes)
        return write_script(diagram, scene.timeline, element), [*script.warnings(), *unboxed]

    def drawio() -> bytes:
        return write_with_diagram(sequence_drawio_of(scene), diagram, [])

    return Drawing(scene, partial(draw_sequence, scene), uxf, drawio)

"""A diagram once it is laid out: the one place that knows which layout a type takes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from diagram.base import Mark, Position
from diagram.notice import Notice, UserError
from diagram.sequence.model import SequenceDiagram
from diagram.types import Diagram
from render.formats.drawio.graph import write_drawio
from render.formats.drawio.sequence import write_sequence_drawio
from render.formats.uxf.graph import write_uxf
from render.formats.uxf.sequence import write_sequence_uxf
from render.layout.scenes import lay_out
from render.options import Graphviz
from render.picture.graph import draw_scene
from render.picture.primitives import Picture
from render.picture.sequence import draw_sequence
from render.sequence.layout import lay_out_sequence

_NOTHING_TO_DRAW = Notice("The diagram is empty, so there is nothing to draw. Add an element.")


@dataclass(frozen=True)
class Drawing:
    picture: Callable[[Mapping[str, Mark]], Picture]
    uxf: Callable[[], tuple[bytes, list[Notice]]]
    drawio: Callable[[], bytes]
    warnings: tuple[Notice, ...] = ()
    positions: tuple[Position, ...] = ()


def place(diagram: Diagram, graphviz: Graphviz) -> Drawing:
    if isinstance(diagram, SequenceDiagram):
        return _sequence(diagram)
    scene = lay_out(diagram, graphviz)
    if not scene.shapes:
        raise UserError(_NOTHING_TO_DRAW)
    items = {item.id for item in diagram.items()}
    positions = tuple(
        Position(element=shape.id, x=round(shape.box.x), y=round(shape.box.y))
        for shape in scene.shapes
        if shape.id in items
    )
    writers = partial(draw_scene, scene), partial(write_uxf, scene), partial(write_drawio, scene)
    return Drawing(*writers, scene.warnings, positions)


def _sequence(diagram: SequenceDiagram) -> Drawing:
    if not diagram.participants:
        raise UserError(_NOTHING_TO_DRAW)
    scene = lay_out_sequence(diagram)
    return Drawing(
        partial(draw_sequence, scene),
        partial(write_sequence_uxf, scene.timeline),
        partial(write_sequence_drawio, scene),
    )

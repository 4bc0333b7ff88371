"""The drawing of a diagram that came from a UMLet file: theirs, with only its changes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from diagram.core.base import Mark, Position
from diagram.core.notice import Notice, UserError
from diagram.types import CoreDiagram
from diagram.types.sequence.model import SequenceDiagram
from render.formats.drawio.graph import drawio_of
from render.formats.drawio.sequence import sequence_drawio_of
from render.formats.uxf.check import find_faults
from render.formats.uxf.document import UxfElement
from render.formats.uxf.kept import Kept, kept_of
from render.formats.uxf.script_comments import write_script
from render.formats.uxf.sequence import Script, script_element
from render.formats.uxf.sheet import SCRIPT_ID
from render.formats.uxf.write import write_elements
from render.geometry import bounds
from render.layout.sequence.rows import lay_out_timeline
from render.options import Graphviz
from render.picture.graph import draw_scene
from render.picture.primitives import Picture
from render.picture.sequence import draw_sequence
from render.placed import NOTHING_TO_DRAW, Drawing
from render.timeline import Timeline
from render.uxf_edit.revise_graph import Revision, revise_graph
from render.uxf_edit.revise_lifelines import LifelineReviser
from render.uxf_edit.revise_script import ScriptReviser
from render.uxf_edit.rewording import with_font, without_colours, without_font
from render.uxf_edit.to_scene import scene_of

_WRITTEN_ANEW = Notice(
    "I could not work this change into your sequence diagram as you made it, so I wrote its "
    "steps anew, as a UMLet script. Your spacing and colours for them are not kept."
)


def place_imported(diagram: CoreDiagram, graphviz: Graphviz) -> Drawing:
    kept = kept_of(diagram)
    sized = [with_font(element, kept.font) for element in kept.elements]
    if not isinstance(diagram, SequenceDiagram):
        return _of_elements(diagram, kept, revise_graph(diagram, sized, kept.view, graphviz))
    if not diagram.participants:
        raise UserError(NOTHING_TO_DRAW)
    if script := next((element for element in kept.elements if element.id == SCRIPT_ID), None):
        reviser = ScriptReviser(diagram, script.lines)
        if lines := reviser.revised():
            return _of_script(diagram, kept, reviser.timeline, replace(script, lines=lines))
    elif elements := LifelineReviser(diagram, sized).revised():
        return _of_elements(diagram, kept, Revision(elements, [], []))
    timeline = Timeline(diagram)
    fresh = script_element(timeline, Script(timeline).lines)
    x, y, _, _ = bounds(element.box for element in kept.elements if element.id)
    drawing = _of_script(diagram, kept, timeline, replace(fresh, box=fresh.box._replace(x=x, y=y)))
    return replace(drawing, warnings=(*drawing.warnings, _WRITTEN_ANEW))


def _of_elements(diagram: CoreDiagram, kept: Kept, revision: Revision) -> Drawing:
    elements = _in_colours_of(diagram, [*revision.theirs, *revision.ours])
    if not elements:
        raise UserError(NOTHING_TO_DRAW)
    written = [without_font(element, kept.font) for element in elements]
    scene, items = scene_of(elements, diagram.style.monochrome), {i.id for i in diagram.items()}
    positions = tuple(
        Position(element=element.id, x=round(element.box.x), y=round(element.box.y))
        for element in elements
        if element.id in items and not element.points and diagram.type != "sequence"
    )
    return Drawing(
        scene,
        partial(draw_scene, scene),
        lambda: (write_elements(diagram, written, kept.help), []),
        lambda: drawio_of(scene).to_bytes(),
        (*kept.warnings, *revision.warnings),
        positions,
        partial(find_faults, theirs=range(len(revision.theirs))),
    )


def _of_script(
    diagram: SequenceDiagram, kept: Kept, timeline: Timeline, script: UxfElement
) -> Drawing:
    """UMLet lays a script out itself, so in our picture the other elements stand beside it."""
    scene = lay_out_timeline(timeline)
    loose = (element for element in kept.elements if not element.id)
    script, *others = _in_colours_of(diagram, [script, *loose])

    def picture(marks: Mapping[str, Mark]) -> Picture:
        parts = [draw_sequence(scene, marks)]
        if others:
            parts.append(draw_scene(scene_of(others, timeline.monochrome, scene.width), {}))
        primitives = [each for part in parts for each in part.primitives]
        return Picture.of(parts[-1].width, max(part.height for part in parts), primitives)

    return Drawing(
        scene,
        picture,
        lambda: (write_script(diagram, timeline, script, others, kept.help), []),
        lambda: sequence_drawio_of(scene).to_bytes(),
        kept.warnings,
        uxf_faults=partial(find_faults, theirs=range(1 + len(others))),
    )


def _in_colours_of(diagram: CoreDiagram, elements: Sequence[UxfElement]) -> list[UxfElement]:
    return list(map(without_colours, elements) if diagram.style.monochrome else elements)

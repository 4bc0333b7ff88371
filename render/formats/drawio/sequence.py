"""A sequence diagram as draw.io's lifelines and frames."""

from dataclasses import replace

from diagram.types.sequence.model import ParticipantKind
from render.formats.drawio.document import Cell, Document, colours
from render.formats.drawio.graph import add_shape
from render.picture.lettering import plain
from render.picture.sequence import dot_centres
from render.picture.theme import WHITE, Theme
from render.scene import Label, Rect
from render.sequence_scene import (
    CROSS_REACH,
    DOT_RADIUS,
    SYMBOL_SIZE,
    Arrow,
    Frame,
    Lifeline,
    SequenceScene,
)

# The shape and its width.
_SYMBOLS: dict[ParticipantKind, tuple[str, int]] = {
    "actor": ("umlActor", 24),
    "boundary": ("umlBoundary", 48),
    "control": ("umlControl", 36),
    "entity": ("umlEntity", 40),
    "database": ("datastore", 36),
}


def sequence_drawio_of(scene: SequenceScene) -> Document:
    document = Document(scene.width, scene.height, Theme(scene.timeline.monochrome))
    for box in scene.boxes:
        add_shape(document, box)
    lifelines = {lifeline.id: _add_lifeline(document, lifeline) for lifeline in scene.lifelines}
    for frame in scene.frames:
        _add_frame(document, frame)
    for rule in scene.rules:
        style = colours(document.theme.container)
        document.vertex(style, rule.box, plain(rule.label.lines, bold=True))
    for shape in scene.shapes:
        add_shape(document, shape)
    for arrow in scene.arrows:
        _add_arrow(document, arrow, lifelines)
    return document


def _add_lifeline(document: Document, lifeline: Lifeline) -> Cell:
    head, tone = lifeline.head.box, document.theme.tone(lifeline.fill)
    style = "shape=umlLifeline;perimeter=lifelinePerimeter;container=1;collapsible=0;"
    style += "recursiveResize=0;outlineConnect=0;" + colours(tone)
    width, x = head.w, head.centre.x
    if lifeline.kind in _SYMBOLS:
        symbol, width = _SYMBOLS[lifeline.kind]
        style += f"participant={symbol};size={SYMBOL_SIZE};verticalAlign=top;"
        style += f"spacingTop={SYMBOL_SIZE - 4};labelBackgroundColor={WHITE};"
    else:
        style += f"size={head.h:.0f};"
    box = Rect(x - width / 2, head.y, width, lifeline.end - head.y)
    cell = document.vertex(style, box, plain(lifeline.head.lines, bold=True))
    for bar in lifeline.bars:
        document.vertex("points=[];perimeter=orthogonalPerimeter;" + colours(tone), bar, (), cell)
    for y in lifeline.crosses:
        style = f"shape=umlDestroy;strokeWidth=2;strokeColor={document.theme.line};"
        document.vertex(style, _square(x, y, CROSS_REACH), (), cell)
    return cell


def _add_frame(document: Document, frame: Frame) -> None:
    tone, box, tab = document.theme.container, frame.box, frame.tab.box
    style = f"shape=umlFrame;pointerEvents=0;width={tab.w:.0f};height={tab.h:.0f};{colours(tone)}"
    if frame.text:
        style += f"swimlaneFillColor={tone.pale};"
    cell = document.vertex(style, box, plain(frame.tab.lines, bold=True))
    for guard in frame.guards:
        style = f"text;align=left;verticalAlign=middle;fillColor={WHITE};"
        document.vertex(style, guard.box, plain(guard.lines), cell)
    for y in frame.separators:
        style = f"line;strokeWidth=1;dashed=1;strokeColor={tone.border};"
        document.vertex(style, Rect(box.x, y - 2, box.w, 4), (), cell)
    if frame.text:
        style = "text;align=center;verticalAlign=middle;"
        document.vertex(style, frame.text.box, plain(frame.text.lines), cell)


def _add_arrow(document: Document, arrow: Arrow, lifelines: dict[str, Cell]) -> None:
    connector, dot = arrow.connector, None
    for x, y in dot_centres(arrow):
        style = f"ellipse;strokeColor=none;fillColor={document.theme.line};"
        dot = document.vertex(style, _square(x, y, DOT_RADIUS))
    labelled = replace(connector, labels=(Label("middle", arrow.label.lines, arrow.label.box),))
    ends = (lifelines.get(id_, dot) for id_ in (connector.source, connector.target))
    document.edge(labelled, *ends)


def _square(x: float, y: float, reach: float) -> Rect:
    return Rect(x - reach, y - reach, 2 * reach, 2 * reach)

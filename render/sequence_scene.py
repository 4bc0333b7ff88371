"""The placed geometry of a sequence diagram."""

from dataclasses import dataclass

from diagram.core.base import Colour
from diagram.types.sequence.model import ParticipantKind
from render.scene import Connector, Rect, Shape
from render.timeline import Timeline

# The square symbol above the name of all but plain participants.
SYMBOL_SIZE = 40
BAR_WIDTH = 10
# Of the dot at the open end of a found or lost message.
DOT_RADIUS = 4
CROSS_REACH = 7


@dataclass(frozen=True)
class Caption:
    """Lines of text, and a box that holds them."""

    lines: tuple[str, ...]
    box: Rect


@dataclass(frozen=True)
class Lifeline:
    id: str
    kind: ParticipantKind
    head: Caption
    end: float
    # The head once more, below a long diagram.
    foot: Caption | None
    # Outer bars come first.
    bars: tuple[Rect, ...]
    # The heights at which it is destroyed.
    crosses: tuple[float, ...]
    fill: Colour | None


@dataclass(frozen=True)
class Arrow:
    """The connector's source is empty for a found message, its target for a lost one."""

    connector: Connector
    label: Caption


@dataclass(frozen=True)
class Frame:
    """A fragment, or with a `text` a reference."""

    id: str
    box: Rect
    tab: Caption
    guards: tuple[Caption, ...] = ()
    # The heights of the lines between operands.
    separators: tuple[float, ...] = ()
    text: Caption | None = None


@dataclass(frozen=True)
class Rule:
    """A divider: a band across the diagram, with its label in the middle."""

    id: str
    box: Rect
    label: Caption


@dataclass(frozen=True)
class SequenceScene:
    timeline: Timeline
    width: int
    height: int
    lifelines: tuple[Lifeline, ...]
    arrows: tuple[Arrow, ...]
    # Outer frames come first.
    frames: tuple[Frame, ...]
    rules: tuple[Rule, ...]
    # The title and the notes.
    shapes: tuple[Shape, ...]
    # Behind the lifelines.
    boxes: tuple[Shape, ...] = ()

"""Placed geometry: the one source of every picture and of the UXF and draw.io files.

Units are pixels at scale 1, and y grows downward. All text is plain; each writer escapes it.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from diagram.core.base import Colour, Mark
from diagram.core.notice import Notice

FONT_SIZE = 14
# UMLet's line step at that size.
LINE_HEIGHT = 16.2
# UMLet moves things in steps of 10.
GRID = 10
MARGIN = 20
HANGING_INDENT = "    "
# The ids of shapes that show no item.
TITLE_ID = "/title"
UNNAMED_LANE_ID = "/lane"
BOUNDARY_ID = "/system"
# With a number after it.
PARTITION_ID = "/partition"


class Point(NamedTuple):
    x: float
    y: float


class Rect(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    @property
    def centre(self) -> Point:
        return Point(self.x + self.w / 2, self.y + self.h / 2)


@dataclass(frozen=True)
class Line:
    """One line of text, already wrapped."""

    text: str
    bold: bool = False
    italic: bool = False
    underline: bool = False
    # A detail below a name.
    quiet: bool = False
    # In a table: the same words, by column.
    cells: tuple[str, ...] = ()


ShapeKind = Literal[
    "class",  # first compartment centred, the others left-aligned below a rule each
    "package",  # folder, name in its tab
    "note",
    "text",  # bare text, centred: the title, a decision's question
    "actor",  # figure 60 wide and 70 high at the top centre of the box, name below
    "usecase",
    "boundary",  # rectangle, name at the top: a system or a swimlane
    "rounded",  # an action or a simple state; with one compartment, centred both ways
    "composite",  # rounded container, compartments at the top
    "diamond",
    "bar",  # 20 thick, drawn through its middle along the longer side
    "initial",
    "final",
    "flow_final",
    "history",
    "deep_history",
    "ball",  # an interface
]
# Drawn in place of the usual figure of a shape's kind. The layout need not know it.
Figure = Literal[
    "frame", "lollipop", "cross", "component", "artifact", "cube", "cylinder", "dashed", "table",
    "task", "summary", "gap",
]  # fmt: skip
ICON_SIZE = 28
# Of a cube, and of a cylinder's lid.
DEPTH = 10
CONTAINERS: frozenset[ShapeKind] = frozenset({"package", "boundary", "composite"})


@dataclass(frozen=True)
class Styling:
    """How somebody has styled a shape or a line in UMLet. What is not set is as in our theme."""

    # As #rrggbb.
    fill: str | None = None
    ink: str | None = None
    line_width: float = 1
    dashed: bool = False
    font_size: float = FONT_SIZE
    align: Literal["left", "center", "right"] | None = None
    valign: Literal["top", "center", "bottom"] | None = None


class Icon(NamedTuple):
    """The logo of the technology or the name, if one is known, and otherwise the symbol."""

    symbol: str
    technology: str = ""
    name: str = ""


@dataclass(frozen=True)
class Shape:
    # The id of the diagram's item, where it shows one.
    id: str
    kind: ShapeKind
    box: Rect
    compartments: tuple[tuple[Line, ...], ...] = ()
    fill: Colour | None = None
    mark: Mark | None = None
    # Its text stands at the left, not in the centre.
    left_aligned: bool = False
    # With one, the box need not suit the text, which is then made to fit.
    styling: Styling | None = None
    figure: Figure | None = None
    icon: Icon | None = None
    # Of a task, from 0 to 1.
    progress: float = 0
    # See `Position`.
    cell: tuple[int, int] | None = None


Head = Literal[
    "none", "open", "triangle", "filled_triangle", "diamond", "filled_diamond", "ball", "socket",
    # Crow's feet.
    "1", "0..1", "0..*", "1..*",
]  # fmt: skip
FEET: frozenset[Head] = frozenset(("1", "0..1", "0..*", "1..*"))
# At each end of a line: a qualifier's text, "" for a port, or None.
EndBoxes = tuple[str | None, str | None]
# Where a reading triangle points on the screen, in UMLet's spelling.
Pointer = Literal["", ">", "<", "^", "v"]
LabelRole = Literal[
    "middle", "source_multiplicity", "target_multiplicity", "source_role", "target_role"
]


@dataclass(frozen=True)
class Label:
    role: LabelRole
    lines: tuple[str, ...]
    # Just holds the lines, which are centred in it.
    box: Rect
    pointer: Pointer = ""
    # An association's name, which must not look like a role.
    italic: bool = False

    @property
    def shown(self) -> tuple[str, ...]:
        """The lines with the reading triangle."""
        if not self.pointer:
            return self.lines
        *others, last = self.lines
        if self.pointer == "<":
            return (f"◀ {self.lines[0]}", *self.lines[1:])
        return (*others, last + {">": " ▶", "^": " ▲", "v": " ▼"}[self.pointer])


@dataclass(frozen=True)
class Connector:
    """A polyline from `source` to `target`, each the id of a shape or of another connector."""

    id: str
    source: str
    target: str
    points: tuple[Point, ...]
    dashed: bool = False
    source_head: Head = "none"
    target_head: Head = "none"
    labels: tuple[Label, ...] = ()
    mark: Mark | None = None
    styling: Styling = Styling()
    end_boxes: EndBoxes = (None, None)
    # A branch of a mind map has a colour, and round corners.
    branch: Colour | None = None


@dataclass(frozen=True)
class Scene:
    """Shapes are listed back to front. The size includes the margin."""

    width: int
    height: int
    shapes: tuple[Shape, ...]
    connectors: tuple[Connector, ...]
    monochrome: bool = False
    warnings: tuple[Notice, ...] = ()
    # Shaded areas behind all else, in pictures only. One with no width or height is a rule.
    backdrop: tuple[Rect, ...] = ()

"""What the layout works on: measured boxes and lines, whatever the diagram type."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from diagram.core.base import Colour
from render.scene import GRID, EndBoxes, Figure, Head, Icon, LabelRole, Line, Point, Rect, ShapeKind

# Sides and headings, clockwise. `side % 2` is the axis: 0 for x, 1 for y.
RIGHT, DOWN, LEFT, UP = SIDES = range(4)

# A junction is the point of a line to which an association class or a note is tied.
NodeKind = ShapeKind | Literal["junction"]
# Lines meet these only at the middle of a side.
POINTED: frozenset[NodeKind] = frozenset(
    (
        "diamond",
        "initial",
        "final",
        "flow_final",
        "history",
        "deep_history",
        "actor",
        "usecase",
        "junction",
        "ball",
    )
)

# Where a line would like its target to stand, seen from its source; see `costs`.
Pull = Literal["near", "parent", "lean", "flow", "return"]


class Text(NamedTuple):
    lines: tuple[str, ...]
    w: float
    h: float

    def size(self, axis: int) -> float:
        return self.h if axis else self.w


@dataclass(eq=False)
class Node:
    """A shape. The size of one with children is that of its heading."""

    id: str
    kind: NodeKind
    w: int
    h: int
    compartments: tuple[tuple[Line, ...], ...] = ()
    # Stands beside the shape, such as a decision's question.
    caption: Text | None = None
    # In a use case diagram, the side of the system on which it stands, if outside.
    flank: int | None = None
    figure: Figure | None = None
    icon: Icon | None = None
    # Unless the diagram gives it another.
    fill: Colour | None = None
    parent: "Node | None" = field(default=None, repr=False)
    children: list["Node"] = field(default_factory=list, repr=False)

    def adopt(self, child: "Node") -> None:
        child.parent = self
        self.children.append(child)

    def lineage(self) -> list["Node"]:
        """The node and its containers, outward."""
        return [self, *self.parent.lineage()] if self.parent else [self]

    def leaves(self) -> list["Node"]:
        return [leaf for child in self.children for leaf in child.leaves()] or [self]

    def nesting(self) -> int:
        return max((child.nesting() + 1 for child in self.children), default=0)


class Trunk(NamedTuple):
    node: Node
    end: int
    head: Head
    dashed: bool
    # Of a generalisation set.
    name: str = ""


@dataclass(eq=False)
class Edge:
    """A line, or the piece of one between junctions: the pieces share an id."""

    id: str
    source: Node
    target: Node
    pull: Pull = "near"
    dashed: bool = False
    heads: tuple[Head, Head] = ("none", "none")
    texts: dict[LabelRole, Text] = field(default_factory=dict)
    # The end near which the middle text belongs, as a guard does: 0 is the source, 1 the target.
    text_end: int | None = None
    # Lines with the same trunk may run as one near their common end.
    trunk: Trunk | None = None
    # Set if the middle text is an association's name.
    reading: Literal["forward", "backward", "none"] | None = None
    end_boxes: EndBoxes = (None, None)
    # The names of the ports at its ends.
    ports: tuple[str, str] = ("", "")
    branch: Colour | None = None

    @property
    def ends(self) -> tuple[Node, Node]:
        return self.source, self.target

    def end_texts(self, end: int) -> Iterator[tuple[LabelRole, Text]]:
        """The multiplicity and the role at the source (0) or the target (1)."""
        return ((role, self.texts[role]) for role in END_ROLES[end] if role in self.texts)


END_ROLES: tuple[tuple[LabelRole, LabelRole], ...] = (
    ("source_multiplicity", "source_role"),
    ("target_multiplicity", "target_role"),
)


@dataclass
class Graph:
    # `layers` keeps Graphviz's ranks; `net` fills a compact block; `star` has straight lines.
    style: Literal["net", "layers", "star"]
    # The side towards which flows run and on which children stand.
    forward: int
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    # Top-level containers that lie side by side along the whole diagram.
    lanes: list[Node] = field(default_factory=list)
    # Nodes that belong side by side, though no line joins them.
    companions: list[tuple[Node, Node]] = field(default_factory=list)
    # Whether one of its nodes shows the diagram's title.
    has_title: bool = False
    # Whether something is put between its lines afterwards, so that they must be longer.
    needs_room: bool = False

    def leaves(self) -> list[Node]:
        return [node for node in self.nodes if not node.children]

    def containers(self) -> list[Node]:
        return [node for node in self.nodes if node.children]

    def families(self) -> dict[Node, list[Node]]:
        """The parents that have several subclasses, with those."""
        heirs: dict[Node, dict[Node, None]] = defaultdict(dict)
        for edge in self.edges:
            if edge.pull == "parent" and not any(node.children for node in edge.ends):
                heirs[edge.target][edge.source] = None
        return {parent: [*own] for parent, own in heirs.items() if len(own) > 1}


@dataclass
class Drawing:
    boxes: dict[Node, Rect] = field(default_factory=dict)
    captions: dict[Node, Rect] = field(default_factory=dict)
    paths: dict[Edge, list[Point]] = field(default_factory=dict)
    labels: dict[tuple[Edge, LabelRole], Rect] = field(default_factory=dict)
    # The column and row of each leaf, if it was laid out on a table.
    cells: dict[Node, tuple[int, int]] = field(default_factory=dict)


def opposite(side: int) -> int:
    return side ^ 2


def sign_of(side: int) -> int:
    """1 if coordinates grow towards that side, else -1."""
    return 1 if side < LEFT else -1


def side_of(axis: int, sign: float) -> int:
    return axis if sign > 0 else axis + 2


def round_up(length: float, step: int = GRID) -> int:
    return math.ceil(length / step - 1e-9) * step

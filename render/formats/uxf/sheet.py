"""A file's elements while they are being interpreted, and which item each has become."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

from diagram.core.base import View
from render.formats.uxf.document import UxfElement
from render.formats.uxf.members import Member
from render.formats.uxf.panel import Panel
from render.formats.uxf.sticking import is_near, outline
from render.geometry import bounds, grown, overlap
from render.scene import Point, Rect

# The owner of what belongs to the diagram as a whole.
DIAGRAM = ""
SCRIPT_ID = "/script"
CAPTION = "/caption"


def digest(*values: object, length: int = 4) -> str:
    return hashlib.sha256(repr(values).encode(errors="replace")).hexdigest()[:length]


def is_role(id_: str) -> bool:
    """Whether it is the id of a shape that is no item, such as the title."""
    return id_.startswith("/") or id_.endswith(CAPTION)


@dataclass(eq=False)
class Piece:
    element: UxfElement
    # Its place in the file.
    order: int
    # The id of the item that it may become.
    id: str
    panel: Panel

    @property
    def kind(self) -> str:
        return self.element.kind

    @property
    def box(self) -> Rect:
        return self.element.box

    @cached_property
    def area(self) -> float:
        return self.box.w * self.box.h

    @property
    def points(self) -> tuple[Point, ...]:
        return self.element.points

    @property
    def symbol(self) -> str:
        """The type of a pseudo-state, or else the kind."""
        if self.kind == "UMLSpecialState":
            return self.panel.settings.get("type", "initial").strip().lower()
        return self.kind

    @cached_property
    def outline(self) -> Sequence[Point]:
        return self.points or outline(self.element)

    @cached_property
    def extent(self) -> Rect:
        return bounds(Rect(x, y, 0, 0) for x, y in self.points) if self.points else self.box

    def holds(self, other: "Piece") -> bool:
        """A box that sticks out a little still counts."""
        if other.area >= self.area or not overlap(self.box, other.box):
            return False
        slack = min(other.box.w, other.box.h) / 4
        return encloses(grown(self.box, slack), other.box)


@dataclass
class Sheet:
    pieces: list[Piece]
    view: View = field(default_factory=View)
    # By a class's id: its members as the comments give them.
    members: Mapping[str, Sequence[Member]] = field(default_factory=dict)
    # By the id of the shape in a scene.
    shapes: dict[str, Piece] = field(default_factory=dict)
    # By the id of an item.
    owned: dict[str, list[Piece]] = field(default_factory=lambda: defaultdict(list))

    @classmethod
    def of(cls, elements: Iterable[UxfElement]) -> "Sheet":
        elements = list(elements)
        taken = {element.id for element in elements}
        streams: dict[str, Iterator[int]] = defaultdict(count)
        pieces = []
        for order, element in enumerate(elements):
            id_ = element.id
            if not id_ or is_role(id_):
                seed = digest(element.kind, element.lines, length=16)
                ids = ("i" + digest(seed, attempt, length=7) for attempt in streams[seed])
                id_ = next(candidate for candidate in ids if candidate not in taken)
                taken.add(id_)
            pieces.append(Piece(element, order, id_, Panel(element)))
        return cls(pieces)

    @cached_property
    def boxes(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.kind != "Relation"]

    @cached_property
    def lines(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.points]

    def of_kind(self, *symbols: str) -> list[Piece]:
        return [piece for piece in self.boxes if piece.symbol in symbols]

    def named(self, *symbols: str) -> list[Piece]:
        return [piece for piece in self.of_kind(*symbols) if piece.panel.name]

    def take(self, piece: Piece) -> str:
        """Makes it the shape of an item, and gives that item's id."""
        self.give(piece, piece.id, piece.id)
        return piece.id

    def give(self, piece: Piece, owner: str, shape_id: str) -> None:
        self.shapes[shape_id] = piece
        self.owned[owner].append(piece)

    def is_item(self, piece: Piece) -> bool:
        return self.shapes.get(piece.id) is piece

    def unclaimed(self) -> list[Piece]:
        claimed = {piece for pieces in self.owned.values() for piece in pieces}
        return [piece for piece in self.pieces if piece not in claimed]


def encloses(outer: Rect, inner: Rect) -> bool:
    corners = Point(inner.x, inner.y), Point(inner.right, inner.bottom)
    return all(is_near(corner, outer, 0) for corner in corners)


def container_of(piece: Piece, containers: Iterable[Piece]) -> str | None:
    """The id of the innermost one around it."""
    around = [container for container in containers if container.holds(piece)]
    return min(around, key=lambda container: container.area).id if around else None

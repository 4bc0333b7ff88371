"""What every diagram type has in common: items with ids, notes, layout wishes and style."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, JsonValue

REFERENCE = "reference"
# In a diagram's `opaque`: how it was read from code.
FROM_CODE = "code"
_PLAIN = frozenset((str, bool, int, float, type(None)))

# Names an item. In a linked diagram (see `linking`) it is the item's id; in JSON, its name
# wherever that is unambiguous.
Ref = Annotated[str, Field(json_schema_extra={REFERENCE: True})]
OptionalRef = Annotated[str | None, Field(json_schema_extra={REFERENCE: True})]
Refs = Annotated[list[str], Field(json_schema_extra={REFERENCE: True})]

Colour = Literal["red", "orange", "yellow", "green", "teal", "blue", "purple", "grey"]
Mark = Literal["added", "removed", "changed"]


@dataclass(frozen=True)
class To:
    """What a reference may name, as in `Annotated[OptionalRef, To(Lane)]`."""

    sort: "type[Item]"


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)
    # Whether it goes too when what it refers to is removed, though the reference is optional.
    needs_its_references: ClassVar[bool] = False

    @property
    def is_hollow(self) -> bool:
        """Whether too little is left inside it, after a removal, for it to stay."""
        return False

    def parts(self) -> Iterator["Part"]:
        """This part and all parts inside it, in document order."""
        yield self
        for name in _fields_leading_to(Part, type(self)):
            if value := self.__dict__[name]:
                for child in value if isinstance(value, list) else (value,):
                    if isinstance(child, Part):
                        yield from child.parts()

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        """A turn makes many copies, and the general way takes several times as long."""
        copy = object.__new__(type(self))
        values = {k: v if type(v) in _PLAIN else _copied(v) for k, v in self.__dict__.items()}
        object.__setattr__(copy, "__dict__", values)
        object.__setattr__(copy, "__pydantic_fields_set__", set(self.__pydantic_fields_set__))
        object.__setattr__(copy, "__pydantic_extra__", None)
        object.__setattr__(copy, "__pydantic_private__", None)
        return copy


P = TypeVar("P", bound=Part)


@cache
def _fields_leading_to(wanted: type[Part], kind: type[Part]) -> tuple[str, ...]:
    """A turn walks its diagram some seventy times, and most fields need no look."""
    fields = kind.model_fields.items()
    return tuple(name for name, field in fields if _may_hold(wanted, field.annotation))


def _may_hold(wanted: type[Part], annotation: Any) -> bool:
    if get_origin(annotation) in (Literal, dict):
        return False
    if get_origin(annotation):
        return any(_may_hold(wanted, inner) for inner in get_args(annotation))
    if annotation in (Evidence, Assumption, Stated, Layout, Style):
        return not issubclass(wanted, Item)
    return not (isinstance(annotation, type) and annotation in _PLAIN)


def _gathered(wanted: type[P], part: Part, found: list[P]) -> list[P]:
    if isinstance(part, wanted):
        found.append(part)
    for name in _fields_leading_to(wanted, type(part)):
        if value := part.__dict__[name]:
            for child in value if isinstance(value, list) else (value,):
                if isinstance(child, Part):
                    _gathered(wanted, child, found)
    return found


def _copied(value: Any) -> Any:
    if isinstance(value, list):
        return [entry if type(entry) in _PLAIN else _copied(entry) for entry in value]
    if isinstance(value, dict) and not value:
        return {}
    return value.__deepcopy__() if isinstance(value, Part) else deepcopy(value)


class Evidence(Part):
    """The passage that an item came from."""

    quote: str
    source: str = ""
    # Where it can be seen on the web.
    link: str = ""

    @property
    def is_in_code(self) -> bool:
        """Its source is then a path and a line."""
        return self.source.rpartition(":")[2].isdecimal()


class Assumption(Part):
    """What the draft takes for granted, where the text does not say."""

    text: str
    # If it was put to the team. `text` is then the answer that the diagram follows.
    question: str = ""


def without_label(quote: str) -> str:
    """As it stands in the text of a `Stated`, which has no id and no name of a field."""
    return re.sub(r"^.{0,25}?(?:[:|\]]|\*\*) ", "", " ".join(quote.split())).strip(" |")


class Stated(Part):
    """A requirement, as it was when the diagram was written out."""

    text: str
    # The document's own.
    id: str = ""
    file: str = ""
    # The fields of its form, such as "Priority: 3".
    details: str = ""
    reflected_by: list[str] = []


class Item(Part):
    """Anything with an identity that survives edits: an element, a relation, a note."""

    id: str = ""
    evidence: list[Evidence] = []
    # It comes from a template, and the team has not confirmed it.
    suggested: bool = False
    # Imported parts that are kept but not modelled.
    opaque: dict[str, JsonValue] = {}


class Element(Item):
    name: str = Field(min_length=1)
    # A container may be named like something that it holds.
    is_container: ClassVar[bool] = False


class Link(Item):
    """A line between two elements."""

    source: Ref
    target: Ref
    # What its ends may be.
    joins: ClassVar[tuple[type[Item], ...]]


class Note(Item):
    text: str
    targets: Refs = []


class Position(Part):
    """The top left corner of an element, in pixels at scale 1."""

    element: Ref
    x: int
    y: int
    # Its column and row in the layout, which closed gaps no longer show.
    cell: tuple[int, int] | None = None


class Placement(Part):
    """A wish such as "Loan left of Book"."""

    element: Ref
    side: Literal["left", "right", "above", "below"]
    of: Ref


class Layout(Part):
    direction: Literal["auto", "down", "right"] = "auto"
    shape: Literal["auto", "wide", "tall"] = "auto"
    placements: list[Placement] = []
    # Positions that must be kept.
    pinned: list[Position] = []
    # Where elements stood in the previous version; they stay there as far as possible.
    previous: list[Position] = []


class Fill(Part):
    element: Ref
    colour: Colour


class View(Part):
    """Which details of a class are drawn. Hidden ones stay in the diagram."""

    methods: bool = True
    visibility: bool = True
    attribute_types: bool = True
    return_types: bool = True
    parameter_details: bool = True
    abstract_markers: bool = True


class Style(Part):
    fills: list[Fill] = []
    # Black and white; the fills are kept for when it is turned off again.
    monochrome: bool = False
    dark: bool = False
    # As in an exam: square corners, all of a class's compartments, and {abstract} in words.
    strict: bool = False
    view: View = View()


class BaseDiagram(Part):
    version: Literal[1] = 1
    type: str
    title: str = ""
    notes: list[Note] = []
    layout: Layout = Layout()
    style: Style = Style()
    # How the picture explains its mark on suggested items, in the language of their template.
    suggestion_legend: str = "suggested"
    assumptions: list[Assumption] = []
    requirements: list[Stated] = []
    # Of a long text, the part that it shows.
    area: str = ""
    evidence: list[Evidence] = []
    opaque: dict[str, JsonValue] = {}

    @property
    def is_drawing(self) -> bool:
        """Whether it keeps parts of the file that it was imported from."""
        return bool(self.opaque.keys() - {FROM_CODE})

    def in_style(self, style: Style) -> Self:
        """With a chat's view and colour switch. Diagram JSON and UMLet files have their own."""
        return self.model_copy(
            update={"style": style.model_copy(update={"fills": self.style.fills})}
        )

    def items(self) -> list[Item]:
        return _gathered(Item, self, [])

    def elements(self) -> list[Element]:
        return _gathered(Element, self, [])

"""What every diagram type has in common: items with ids, notes, layout wishes and style."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

REFERENCE = "reference"

# Names an item. In a linked diagram (see `linking`) it is the item's id; in JSON, its name
# wherever that is unambiguous.
Ref = Annotated[str, Field(json_schema_extra={REFERENCE: True})]
OptionalRef = Annotated[str | None, Field(json_schema_extra={REFERENCE: True})]
Refs = Annotated[list[str], Field(json_schema_extra={REFERENCE: True})]

Colour = Literal["red", "orange", "yellow", "green", "teal", "blue", "purple", "grey"]
Mark = Literal["added", "removed", "changed"]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def parts(self) -> Iterator["Part"]:
        """This part and all parts inside it, in document order."""
        yield self
        for name in type(self).model_fields:
            value = getattr(self, name)
            for child in value if isinstance(value, list) else (value,):
                if isinstance(child, Part):
                    yield from child.parts()


class Evidence(Part):
    """The passage that an item came from."""

    quote: str
    source: str = ""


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


class Link(Item):
    """A line between two elements."""

    source: Ref
    target: Ref


class Note(Item):
    text: str
    targets: Refs = []


class Position(Part):
    """The top left corner of an element, in pixels at scale 1."""

    element: Ref
    x: int
    y: int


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
    return_types: bool = True
    parameter_details: bool = True
    abstract_markers: bool = True


class Style(Part):
    fills: list[Fill] = []
    # Black and white; the fills are kept for when it is turned off again.
    monochrome: bool = False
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
    evidence: list[Evidence] = []
    opaque: dict[str, JsonValue] = {}

    def items(self) -> list[Item]:
        return [part for part in self.parts() if isinstance(part, Item)]

    def elements(self) -> list[Element]:
        return [part for part in self.parts() if isinstance(part, Element)]

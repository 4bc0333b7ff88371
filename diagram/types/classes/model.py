"""The typed class diagram."""

from collections import defaultdict
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from diagram.core.base import BaseDiagram, Element, Item, Link, OptionalRef, Part, Ref, Refs, To

ClassKind = Literal["class", "abstract", "interface", "enum"]
Visibility = Literal["public", "private", "protected", "package"]
RelationKind = Literal[
    "association", "aggregation", "composition", "inheritance", "realization", "dependency"
]


# Whether a line's label reads from source to target, the other way, or does not say.
Reading = Literal["forward", "backward", "none"]


class Named(Part):
    """A member or parameter; JSON may give just its name."""

    name: str = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _from_bare_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class Attribute(Named):
    type: str = ""
    visibility: Visibility | None = None
    static: bool = False
    default: str = ""
    multiplicity: str = ""
    derived: bool = False
    # Like every constraint, without its braces: "id", "ordered, unique" or free text.
    constraint: str = ""
    # The text does not state it.
    assumed: bool = False


class Parameter(Named):
    type: str = ""


class Method(Named):
    parameters: list[Parameter] = []
    return_type: str = ""
    visibility: Visibility | None = None
    static: bool = False
    abstract: bool = False


class Package(Element):
    is_container = True
    parent: OptionalRef = None


class UmlClass(Element):
    kind: ClassKind = "class"
    stereotype: str = ""
    package: Annotated[OptionalRef, To(Package)] = None
    attributes: list[Attribute] = []
    methods: list[Method] = []
    literals: list[str] = []
    constraint: str = ""


class Relation(Link):
    """`source` is the child of an inheritance or realization, and the whole of a part."""

    joins = (UmlClass, Package)
    kind: RelationKind = "association"
    source_multiplicity: str | None = None
    target_multiplicity: str | None = None
    source_role: str = ""
    target_role: str = ""
    label: str = ""
    # The ends with an open arrow, on an association, aggregation or composition.
    navigable: Literal["none", "source", "target", "both"] = "none"
    association_class: Annotated[OptionalRef, To(UmlClass)] = None
    reading: Reading = "forward"
    # Of an inheritance, it holds for its whole generalisation set.
    constraint: str = ""
    generalisation_set: str = ""
    source_constraint: str = ""
    target_constraint: str = ""
    # In a box at that class, it selects among the objects at the other end.
    source_qualifier: str = ""
    target_qualifier: str = ""


class Constraint(Item):
    """A rule between associations, such as xor, drawn as a dashed line that joins them."""

    text: str = Field(min_length=1, description="Without braces.")
    targets: Annotated[Refs, To(Relation)] = Field(
        min_length=2, description="The ids of relations."
    )

    @property
    def is_hollow(self) -> bool:
        return len(self.targets) < 2


class NaryEnd(Part):
    target: Annotated[Ref, To(UmlClass)]
    multiplicity: str | None = None
    role: str = ""


class NaryAssociation(Element):
    name: str = ""
    ends: list[NaryEnd] = Field(min_length=2)
    association_class: Annotated[OptionalRef, To(UmlClass)] = None

    @property
    def is_hollow(self) -> bool:
        return len(self.ends) < 2


class ClassDiagram(BaseDiagram):
    type: Literal["class"] = "class"
    packages: list[Package] = []
    classes: list[UmlClass] = []
    relations: list[Relation] = []
    nary_associations: list[NaryAssociation] = []
    constraints: list[Constraint] = []

    def generalisation_sets(self) -> list[list[Relation]]:
        """The lines to one parent that share a name. Without names, constraints that differ tell
        the sets apart, and a single constraint holds for all."""
        lines = [line for line in self.relations if line.kind in ("inheritance", "realization")]
        said: dict[str, set[str]] = defaultdict(set)
        for line in lines:
            if line.constraint and not line.generalisation_set:
                said[line.target].add(line.constraint)
        sets: dict[tuple[str, ...], list[Relation]] = defaultdict(list)
        for line in lines:
            name = line.generalisation_set
            told_by = line.constraint if not name and len(said[line.target]) > 1 else ""
            sets[line.target, line.kind, name, told_by].append(line)
        return list(sets.values())

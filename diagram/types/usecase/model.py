"""The typed use case diagram."""

from typing import Literal

from diagram.core.base import BaseDiagram, Element, Link, OptionalRef

RelationKind = Literal["association", "include", "extend", "inheritance", "dependency"]


class System(Element):
    """A system boundary."""

    parent: OptionalRef = None


class Actor(Element):
    # Primary actors stand left of the system, secondary ones right of it.
    primary: bool = True
    stereotype: str = ""


class UseCase(Element):
    # In a diagram with no systems, all use cases stand in one boundary named by the title.
    system: OptionalRef = None
    stereotype: str = ""


class Relation(Link):
    """`source` includes, extends or specialises `target`."""

    kind: RelationKind = "association"
    label: str = ""
    # Whether an association has an arrow at its target.
    directed: bool = False


class UseCaseDiagram(BaseDiagram):
    type: Literal["usecase"] = "usecase"
    systems: list[System] = []
    actors: list[Actor] = []
    use_cases: list[UseCase] = []
    relations: list[Relation] = []

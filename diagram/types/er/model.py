"""The typed entity-relationship diagram."""

from typing import Literal

from diagram.core.base import BaseDiagram, Element, Link
from diagram.types.classes.model import Named

Cardinality = Literal["1", "0..1", "0..*", "1..*"]


class Column(Named):
    type: str = ""
    primary_key: bool = False
    foreign_key: bool = False
    unique: bool = False


class Entity(Element):
    attributes: list[Column] = []


class Relationship(Link):
    """One `source` has `target_multiplicity` targets, and the other way round."""

    source_multiplicity: Cardinality = "1"
    target_multiplicity: Cardinality = "0..*"
    # Reads from source to target.
    label: str = ""


class ErDiagram(BaseDiagram):
    type: Literal["er"] = "er"
    entities: list[Entity] = []
    relationships: list[Relationship] = []

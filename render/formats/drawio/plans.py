"""draw.io's own shapes for plans: crow's feet, cylinders and the like."""

from diagram.core.base import BaseDiagram
from diagram.types.architecture import Service, ServiceKind
from diagram.types.er import Cardinality, Relationship

_FEET: dict[Cardinality, str] = {
    "1": "ERmandOne",
    "0..1": "ERzeroToOne",
    "0..*": "ERzeroToMany",
    "1..*": "ERoneToMany",
}
_CYLINDER = "shape=cylinder3;boundedLbl=1;size=10;"
_SERVICES: dict[ServiceKind, str] = {
    "database": _CYLINDER,
    "storage": _CYLINDER,
    "queue": "shape=process;rounded=0;",
    "gateway": "shape=hexagon;fixedSize=1;size=12;rounded=0;",
    "client": "arcSize=80;",
    "external": "rounded=0;dashed=1;",
}


def plan_styles(diagram: BaseDiagram) -> dict[str, str]:
    """By item id: what is added to the style of its cell."""
    styles = {}
    for item in diagram.items():
        if isinstance(item, Service):
            styles[item.id] = _SERVICES.get(item.kind, "")
        elif isinstance(item, Relationship):
            start, end = _FEET[item.source_multiplicity], _FEET[item.target_multiplicity]
            styles[item.id] = f"startArrow={start};endArrow={end};"
    return styles

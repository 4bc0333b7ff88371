"""An architecture diagram of any notation while it is being read."""

from dataclasses import dataclass
from typing import get_args

from diagram.core.integrity import inside_themselves
from diagram.types import MODELS, DiagramType
from diagram.types.architecture.model import (
    Connection,
    Group,
    GroupKind,
    Service,
    ServiceKind,
    StructureDiagram,
)
from render.formats.textual.draft import Draft
from render.formats.textual.log import Log, Nesting

# By a box's word: what it is if it holds nothing, and if it holds others.
_SERVICES: dict[str, ServiceKind] = {kind: kind for kind in get_args(ServiceKind)}
_SERVICES |= {"actor": "person", "file": "artifact", "circle": "interface"}
_GROUPS: dict[str, GroupKind] = {kind: kind for kind in get_args(GroupKind)} | {"folder": "package"}
_ALWAYS_GROUPS = ("package", "folder", "node")
# As a group it has no figure, so the word stays as a stereotype.
_SAID_IN_WORDS = ("cloud", "database", "queue", "storage", "artifact")


@dataclass
class Box:
    """Whether it is a service or a group shows only at the end."""

    word: str
    name: str
    technology: str = ""
    description: str = ""
    stereotype: str = ""
    external: bool = False
    id: str = ""
    parent: str | None = None


class StructureDraft(Draft):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.boxes: dict[str, Box] = {}
        self.connections: list[Connection] = []
        # None is for a block that is only styling.
        self.nesting: Nesting[str | None] = Nesting(log)

    @property
    def holder(self) -> str | None:
        return next(filter(None, reversed(self.nesting.blocks)), None)

    def declare(self, key: str, box: Box) -> Box:
        """One that a line has named before keeps its id."""
        known = self.boxes.get(key)
        box.id = known.id if known else self.new_id(key)
        box.name = box.name or key
        # Opened once more, it stays where it is.
        is_open = known and (known.id in self.nesting.blocks or known.word == box.word)
        box.parent = known.parent if known and (is_open or not self.holder) else self.holder
        self.boxes[key] = box
        return box

    def finish(self, type_: DiagramType | None = None) -> StructureDiagram:
        self.nesting.finish()
        boxes = list(self.boxes.values())
        holders = {box.parent for box in boxes}
        groups = {b.id: _group(b) for b in boxes if b.id in holders or b.word in _ALWAYS_GROUPS}
        services = [_service(box) for box in boxes if box.id not in groups]
        diagram = MODELS[type_ or _notation({box.word for box in boxes})].model_validate(
            {"groups": list(groups.values()), "services": services, "connections": self.connections}
            | self.common()
        )
        assert isinstance(diagram, StructureDiagram)
        for group in inside_themselves(diagram):
            groups[group.id].parent = None
        return diagram


def _notation(words: set[str]) -> DiagramType:
    if words <= {"package", "folder"}:
        return "package"
    if words & {"node", "artifact"}:
        return "deployment"
    return "component" if words & {"component", "interface", "package"} else "architecture"


def _group(box: Box) -> Group:
    return Group(
        id=box.id,
        name=box.name,
        kind=_GROUPS.get(box.word, "group"),
        parent=box.parent,
        technology=box.technology,
        stereotype=box.stereotype or box.word * (box.word in _SAID_IN_WORDS),
        description=box.description,
        external=box.external,
    )


def _service(box: Box) -> Service:
    own = {name: value for name, value in vars(box).items() if name in Service.model_fields}
    kind = _SERVICES.get(box.word, "service")
    if kind == "service" and box.stereotype in ("client", "gateway", "external"):
        kind, own["stereotype"] = _SERVICES[box.stereotype], ""
    return Service(**own, kind=kind, group=box.parent)

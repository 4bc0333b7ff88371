"""The typed architecture diagram, and its other notations."""

from typing import Annotated, Literal

from pydantic import Field

from diagram.core.base import BaseDiagram, Element, Link, OptionalRef, To

ServiceKind = Literal[
    "service", "database", "queue", "storage", "gateway", "client", "external", "cloud",
    "person", "system", "component", "interface", "artifact",
]  # fmt: skip
GroupKind = Literal["group", "package", "component", "node", "system", "container"]
ConnectionKind = Literal[
    "call", "link", "dependency", "provides", "requires",
    "realization", "inheritance", "aggregation", "composition",
]  # fmt: skip
Level = Literal["context", "container", "component"]
# A port whose name starts so is drawn without it.
UNNAMED_PORT = "#"


class Group(Element):
    """A box around others, such as a network, a cluster or a tier."""

    is_container = True
    kind: GroupKind = "group"
    parent: OptionalRef = Field(None, description="The group around it, if any.")
    technology: str = Field("", description="The product or system, if it was named.")
    stereotype: str = ""
    description: str = Field("", description="What it is for, in at most twelve words.")
    external: bool = Field(False, description="Whether it belongs to another party.")


class Service(Element):
    kind: ServiceKind = "service"
    technology: str = Field("", description="The product or language, if it was named.")
    group: Annotated[OptionalRef, To(Group)] = Field(
        None, description="The innermost group around it, if any."
    )
    stereotype: str = ""
    description: str = Field("", description="What it is or does, in at most twelve words.")
    external: bool = Field(False, description="Whether it belongs to another party.")


class Connection(Link):
    """`source` calls, sends to or depends on `target`. Either may be a group."""

    joins = (Service, Group)
    kind: ConnectionKind = "call"
    label: str = Field("", description="A few words on the line.")
    technology: str = Field("", description="The protocol, if it was named.")
    stereotype: str = ""
    two_way: bool = False
    asynchronous: bool = False
    source_port: str = Field("", description="Only if a port was named.")
    target_port: str = ""
    source_multiplicity: str = ""
    target_multiplicity: str = ""


class Structure(BaseDiagram):
    """What all five notations are made of."""

    groups: list[Group] = []
    services: list[Service] = []
    connections: list[Connection] = []

    def holders(self) -> dict[str, str | None]:
        """By id, the group around each element."""
        return {g.id: g.parent for g in self.groups} | {s.id: s.group for s in self.services}


class ArchitectureDiagram(Structure):
    type: Literal["architecture"] = "architecture"


class ComponentDiagram(Structure):
    type: Literal["component"] = "component"


class DeploymentDiagram(Structure):
    type: Literal["deployment"] = "deployment"


class PackageDiagram(Structure):
    type: Literal["package"] = "package"


class C4Diagram(Structure):
    type: Literal["c4"] = "c4"
    # How deep the picture looks into systems and containers. The rest stays in the diagram.
    level: Level = "component"


StructureDiagram = (
    ArchitectureDiagram | ComponentDiagram | DeploymentDiagram | PackageDiagram | C4Diagram
)

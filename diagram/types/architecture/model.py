"""The typed architecture diagram."""

from typing import Literal

from diagram.core.base import BaseDiagram, Element, Link, OptionalRef

ServiceKind = Literal["service", "database", "queue", "storage", "gateway", "client", "external"]


class Group(Element):
    """A boundary, such as a network, a cluster or a tier."""

    parent: OptionalRef = None


class Service(Element):
    kind: ServiceKind = "service"
    technology: str = ""
    group: OptionalRef = None


class Connection(Link):
    """`source` calls or sends to `target`. Either may be a group."""

    label: str = ""
    two_way: bool = False
    asynchronous: bool = False


class ArchitectureDiagram(BaseDiagram):
    type: Literal["architecture"] = "architecture"
    groups: list[Group] = []
    services: list[Service] = []
    connections: list[Connection] = []

"""Architecture diagrams: services, the groups around them, and their connections."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from diagram.core import edits, faults
from diagram.core.base import BaseDiagram, Element, Item, Link, Note, OptionalRef, To
from diagram.core.derived_edits import adding, changing
from diagram.core.editor import Editor
from diagram.core.faults import Fault
from diagram.core.graphs import Edge, reachable
from diagram.core.naming import Names, arrow, detailed, labelled, within
from diagram.core.notice import Notice
from diagram.core.spec import DraftedSpec, Listing, Triggers

ServiceKind = Literal["service", "database", "queue", "storage", "gateway", "client", "external"]


class Group(Element):
    """A boundary around services, such as a network, a cluster or a tier."""

    is_container = True
    parent: OptionalRef = Field(None, description="The group around it, if any.")


class Service(Element):
    kind: ServiceKind = "service"
    technology: str = Field("", description="The product or language, if it was named.")
    group: Annotated[OptionalRef, To(Group)] = Field(
        None, description="The innermost group around it, if any."
    )


class Connection(Link):
    """`source` calls or sends to `target`. Either may be a group."""

    joins = (Service, Group)
    label: str = Field("", description="What passes, or the protocol, in a few words.")
    two_way: bool = False
    asynchronous: bool = False


class ArchitectureDiagram(BaseDiagram):
    type: Literal["architecture"] = "architecture"
    groups: list[Group] = []
    services: list[Service] = []
    connections: list[Connection] = []


ArchitectureEditor = Editor[ArchitectureDiagram]


AddGroup, AddService, AddConnection = adding(Group), adding(Service), adding(Connection)


_KINDS = {
    "database": Notice("database"),
    "queue": Notice("queue"),
    "storage": Notice("storage"),
    "gateway": Notice("gateway"),
    "client": Notice("client"),
    "external": Notice("external"),
}


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, Group):
        return detailed(Notice("group {name}", name=item.name), within(item.parent, names))
    if isinstance(item, Service):
        kind = _KINDS.get(item.kind, "")
        return detailed(item.name, kind, item.technology, within(item.group, names))
    assert isinstance(item, Connection)
    source, target = names[item.source], names[item.target]
    line = labelled(f"{source} ↔ {target}" if item.two_way else arrow(source, target), item.label)
    return detailed(line, Notice("asynchronous") if item.asynchronous else "")


def _unique(editor: ArchitectureEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    for group in dict.fromkeys(service.group for service in diagram.services):
        yield from faults.repeated_names(s for s in diagram.services if s.group == group)
    yield from faults.repeated_links(editor, diagram.connections, names, describe)


def _groups_are_used(editor: ArchitectureEditor, names: Names) -> Iterator[Fault]:
    holders = {outer for outer, _ in _containment(editor.diagram)}
    for group in editor.diagram.groups:
        if group.id not in holders:
            yield Fault(Notice("The group {name} is empty.", name=group.name))


def _connections_fit(editor: ArchitectureEditor, names: Names) -> Iterator[Fault]:
    diagram, containment = editor.diagram, _containment(editor.diagram)
    inside = {group.id: reachable([group.id], containment) for group in diagram.groups}
    for link in diagram.connections:
        if link.target in inside.get(link.source, ()) or link.source in inside.get(link.target, ()):
            what = describe(link, names)
            yield Fault(Notice("“{what}” joins a group to what is inside it.", what=what))
    # A line to a group counts for all that is in it.
    edges = [
        (member, end)
        for link in diagram.connections
        for end in (link.source, link.target)
        for member in inside.get(end, [end])
    ]
    yield from faults.unconnected(diagram.services, edges)


def _containment(diagram: ArchitectureDiagram) -> list[Edge]:
    return [(group.parent, group.id) for group in diagram.groups if group.parent] + [
        (service.group, service.id) for service in diagram.services if service.group
    ]


SPEC = DraftedSpec(
    model=ArchitectureDiagram,
    title=Notice("Architecture diagram"),
    in_a_sentence=Notice("an architecture diagram"),
    lines=Notice("connections"),
    shows=Notice("services, where they run and how they connect"),
    button=Notice("As architecture"),
    kin=("sequence", "class", "er", "flowchart"),
    triggers=Triggers(
        command="architecture|architektur",
        names=(
            r"(?:(?:system|software)?archite[ck]ture?|infrastru[ck]ture?|deployment)"
            r"[ -]?(?:diagramm?|bild|skizze)"
        ),
        subjects=(
            r"(?:system |software |system|software)?archite[ck]ture?|infrastru[ck]ture?"
            r"|systemlandschaft"
        ),
        hints=(
            r"micro-?services?|load[ -]?balancers?|gateway|kubernetes|cluster|vpc|subnets?"
            r"|aws|azure|cdn|kafka|rabbitmq|redis|postgres\w*|front-?end|back-?end|deployed|hosted"
            r"|runs? (?:in|on)|(?:läuft|laufen) (?:in|im|auf)|rechenzentrum|data ?cent(?:er|re)"
        ),
    ),
    describe=describe,
    edits=(
        AddService,
        AddGroup,
        AddConnection,
        edits.AddNote,
        edits.Remove,
        edits.Rename,
        changing(
            "Change one field of a service, group, connection or note.",
            Service,
            Group,
            Connection,
            Note,
        ),
        edits.Reverse,
        edits.Turn,
        edits.Paint,
        *edits.PLAN_EDITS,
    ),
    rules=(_unique, _groups_are_used, _connections_fit),
    elements=(Listing("groups", AddGroup, required=False), Listing("services", AddService)),
    relations=(Listing("connections", AddConnection),),
)

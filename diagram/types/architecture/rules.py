"""The rules of architecture diagrams, and those of each other notation."""

from collections.abc import Iterator

from diagram.core import faults
from diagram.core.editor import Editor
from diagram.core.faults import Fault, Rule
from diagram.core.graphs import reachable
from diagram.core.naming import Names
from diagram.core.notice import Notice
from diagram.types.architecture.lines import describe
from diagram.types.architecture.model import Structure

StructureEditor = Editor[Structure]


def _unique(editor: StructureEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    for group in dict.fromkeys(service.group for service in diagram.services):
        yield from faults.repeated_names(s for s in diagram.services if s.group == group)
    yield from faults.repeated_links(editor, diagram.connections, names, describe)


def _groups_are_used(editor: StructureEditor, names: Names) -> Iterator[Fault]:
    holders = set(editor.diagram.holders().values())
    for group in editor.diagram.groups:
        if group.kind == "group" and group.id not in holders:
            yield Fault(Notice("The group {name} is empty.", name=group.name))


def _connections_fit(editor: StructureEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    containment = [(outer, inner) for inner, outer in diagram.holders().items() if outer]
    inside = {group.id: reachable([group.id], containment) for group in diagram.groups}
    # A component delegates to its parts.
    delegating = {group.id for group in diagram.groups if group.kind == "component"}
    for link in (k for k in diagram.connections if delegating.isdisjoint((k.source, k.target))):
        is_inward = link.target in inside.get(link.source, ()) and not link.source_port
        if is_inward or (link.source in inside.get(link.target, ()) and not link.target_port):
            what = describe(link, names)
            yield Fault(Notice("“{what}” joins a group to what is inside it.", what=what))
    # A line to a group counts for all that is in it.
    edges = [
        (member, end)
        for link in diagram.connections
        for end in (link.source, link.target)
        for member in inside.get(end, [end])
    ]
    # What is deployed on a node, or lies in a package, has its place without a line.
    homes = {group.id for group in diagram.groups if group.kind in ("node", "package")}
    is_placed = diagram.type in ("deployment", "package")
    yield from faults.unconnected(
        [s for s in diagram.services if not (is_placed and s.group in homes)], edges
    )


def _interfaces_fit(editor: StructureEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    interfaces = {service.id for service in diagram.services if service.kind == "interface"}
    for link in diagram.connections:
        if link.kind in ("provides", "requires") and link.target not in interfaces:
            yield Fault(Notice("“{what}” must end at an interface.", what=describe(link, names)))


def required_is_provided(editor: StructureEditor, names: Names) -> Iterator[Fault]:
    links = editor.diagram.connections
    served = {end for k in links if k.kind != "requires" for end in (k.source, k.target)}
    served |= {service.id for service in editor.diagram.services if service.external}
    for id_ in dict.fromkeys(link.target for link in links if link.kind == "requires"):
        if id_ not in served:
            yield Fault(Notice("{name} is required, but nothing provides it.", name=names[id_]))


def artifacts_are_deployed(editor: StructureEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    joined = {end for link in diagram.connections for end in (link.source, link.target)}
    for service in diagram.services:
        if service.kind == "artifact" and not service.group and service.id not in joined:
            yield Fault(Notice("{name} is deployed on no node.", name=service.name))


def no_circles(editor: StructureEditor, names: Names) -> Iterator[Fault]:
    needs = [link for link in editor.diagram.connections if link.kind in ("call", "dependency")]
    for circle in faults.circles(needs, names):
        yield Fault(Notice("{names} depend on each other in a circle.", names=circle))


def levels_nest(editor: StructureEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    kinds = {group.id: group.kind for group in diagram.groups}
    for service in diagram.services:
        holder = kinds.get(service.group or "")
        is_outer = service.kind in ("person", "system", "external")
        if is_outer and holder in ("system", "container"):
            yield Fault(
                Notice(
                    "{name} cannot be a part of {other}, which holds only its own software.",
                    name=service.name,
                    other=names[service.group or ""],
                )
            )


RULES: tuple[Rule, ...] = (_unique, _groups_are_used, _connections_fit, _interfaces_fit)

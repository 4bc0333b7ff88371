"""The rules of architecture diagrams."""

from collections.abc import Iterator

from diagram.core import faults
from diagram.core.faults import Fault, Rule
from diagram.core.graphs import Edge, reachable
from diagram.core.naming import Names
from diagram.core.notice import Notice
from diagram.types.architecture.edits import ArchitectureEditor
from diagram.types.architecture.lines import describe
from diagram.types.architecture.model import ArchitectureDiagram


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


RULES: tuple[Rule, ...] = (_unique, _groups_are_used, _connections_fit)

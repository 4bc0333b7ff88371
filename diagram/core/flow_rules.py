"""The rules that activity and state diagrams share: both are walked from a start to an end."""

from collections.abc import Iterator, Sequence
from typing import Protocol, cast

from diagram.core.base import Link
from diagram.core.faults import Describe, Fault
from diagram.core.graphs import Edge, reachable
from diagram.core.naming import Names
from diagram.core.notice import Notice

ENDS = ("final", "flow_final")


class _Node(Protocol):
    id: str

    @property
    def kind(self) -> str: ...


class _Line(Protocol):
    source: str
    target: str
    guard: str


Nodes = Sequence[_Node]
Lines = Sequence[_Line]


def backward_lines(nodes: Nodes, lines: Lines, names: Names, describe: Describe) -> Iterator[Fault]:
    kinds = {node.id: node.kind for node in nodes}
    for line in lines:
        if kinds[line.source] in ENDS or kinds[line.target] == "initial":
            what = describe(cast(Link, line), names)
            yield Fault(Notice("“{what}” leaves an end or enters a start.", what=what))


def unreachable(
    nodes: Nodes, starts: list[str], edges: list[Edge], names: Names
) -> Iterator[Fault]:
    reached = reachable(starts, edges)
    for node in nodes:
        if starts and node.id not in reached and node.kind != "initial":
            yield Fault(Notice("{name} cannot be reached from the start.", name=names[node.id]))


def branching(nodes: Nodes, lines: Lines, names: Names) -> Iterator[Fault]:
    for node in nodes:
        name = names[node.id]
        guards = [line.guard for line in lines if line.source == node.id]
        ways_in = sum(line.target == node.id for line in lines)
        decides = node.kind in ("decision", "choice")
        # A diamond or bar with several ways in and one way out merges or joins, whatever its kind.
        if (decides or node.kind == "fork") and len(guards) == 1 and ways_in < 2:
            yield Fault(Notice("{name} needs at least two ways out.", name=name))
        elif decides and len(set(guards)) < len(guards):
            yield Fault(Notice("The ways out of {name} need different guards.", name=name))
        elif node.kind == "join" and ways_in == 1:
            yield Fault(Notice("{name} needs at least two ways in.", name=name))

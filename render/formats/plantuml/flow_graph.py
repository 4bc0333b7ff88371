"""An activity's flow without its merge nodes, which structured syntax implies."""

from collections import defaultdict
from typing import NamedTuple

from diagram.types.activity.model import ActivityDiagram


class Edge(NamedTuple):
    source: str
    target: str
    guard: str


def without_merges(diagram: ActivityDiagram) -> tuple[list[str], list[Edge]]:
    """The nodes and flows that are left. A merge stays if more is said about it than that."""
    edges = [Edge(flow.source, flow.target, flow.guard) for flow in diagram.flows]
    kept = []
    for node in diagram.nodes:
        leaving = [edge for edge in edges if edge.source == node.id] if node.kind == "merge" else []
        if len(leaving) == 1 and not leaving[0].guard and leaving[0].target != node.id:
            edges.remove(leaving[0])
            after = leaving[0].target
            edges = [e._replace(target=after) if e.target == node.id else e for e in edges]
        else:
            kept.append(node.id)
    return kept, edges


class FlowGraph:
    """The flow as seen from its first node: which edges close loops, and what follows what."""

    def __init__(self, start: str, edges: list[Edge]) -> None:
        self.leaving: defaultdict[str, list[Edge]] = defaultdict(list)
        self.arriving: defaultdict[str, list[Edge]] = defaultdict(list)
        for edge in edges:
            self.leaving[edge.source].append(edge)
            self.arriving[edge.target].append(edge)
        # In reverse postorder, only the edges that close a loop point backwards.
        finished, seen, path = [], {start}, [(start, iter(self.leaving[start]))]
        while path:
            node, rest = path[-1]
            target = next((edge.target for edge in rest if edge.target not in seen), None)
            if target is None:
                finished.append(node)
                path.pop()
            else:
                seen.add(target)
                path.append((target, iter(self.leaving[target])))
        self.rank = {node: rank for rank, node in enumerate(reversed(finished))}

    def closes_loop(self, edge: Edge) -> bool:
        return self.rank[edge.target] <= self.rank[edge.source]

    def ahead(self, edge: Edge, stop: str | None) -> set[str]:
        """The nodes that the edge leads to, up to `stop` and without going round a loop."""
        found: set[str] = set()
        pending = [edge]
        while pending:
            edge = pending.pop()
            if edge.target not in found and (edge.target == stop or not self.closes_loop(edge)):
                found.add(edge.target)
                pending += self.leaving[edge.target] if edge.target != stop else []
        return found

    def meeting_point(self, node: str, stop: str | None) -> str | None:
        """The first node at which most of the branches from `node` are together again."""
        branches = [self.ahead(edge, stop) - {stop} for edge in self.leaving[node]]
        counts = {n: sum(n in branch for branch in branches) for n in set().union(*branches) if n}
        shared = [n for n, count in counts.items() if count > 1]
        return min(shared, key=lambda n: (-counts[n], self.rank[n]), default=stop)

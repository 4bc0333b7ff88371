"""A graph and the user's wishes as ties, seen with the diagram's direction pointing down."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import groupby, product

from diagram.core.base import Layout
from render.layout.constraints import wished_orders
from render.layout.graph import Graph, Node
from render.layout.grid.costs import STRICT, Kind, Tie
from render.layout.lattice import Cell


@dataclass(frozen=True)
class Bond:
    a: Node
    b: Node
    kind: Kind


def bonds_of(graph: Graph, layout: Layout) -> list[Bond]:
    """Wishes come first: where two cannot both hold, the earlier wins."""
    wishes = wished_orders(graph, layout)
    bonds = [Bond(a, b, "before" if axis == graph.forward else "beside") for a, b, axis in wishes]
    bonds += _line_bonds(graph)
    bonds += [Bond(*pair, "companion") for pair in graph.companions]
    # Right below a parent, its companion would look like one more child.
    parents = graph.families()
    bonds += [Bond(a, b, "aside") for a, b in graph.companions if b in parents]
    for _, group in groupby(graph.edges, key=lambda edge: edge.id):
        pieces = list(group)
        if len(pieces) > 1:
            bonds.append(Bond(pieces[0].source, pieces[-1].target, "in_line"))
            bonds += [Bond(*piece.ends, "in_line") for piece in pieces]
            # What hangs on a line stands beside it.
            for piece in pieces[1:]:
                hung = (
                    e.source for e in graph.edges if e.target is piece.source and e.id != piece.id
                )
                ends = pieces[0].source, pieces[-1].target
                bonds += [Bond(node, end, "off_line") for node, end in product(hung, ends)]
    return bonds


def _line_bonds(graph: Graph) -> Iterator[Bond]:
    flows = [edge for edge in graph.edges if edge.pull == "flow"]
    exits, entries = (Counter(edge.ends[end] for edge in flows) for end in (0, 1))
    # The first way out of a decision, and into a merge, is usually the main one.
    first_exits = {edge.source: edge for edge in reversed(flows)}
    first_entries = {edge.target: edge for edge in reversed(flows)}
    for edge in graph.edges:
        source, target = edge.ends
        kind: Kind = edge.pull
        if kind in ("near", "lean") and source.kind == target.kind == "package":
            # The lower one's tab would be in the way.
            yield Bond(source, target, "aside")
        if edge.reading == "none" and kind != "flow":
            # With no triangle, a name is read rightward or downward.
            yield Bond(source, target, "reading")
        if kind == "flow" and source.kind == target.kind == "class":
            yield Bond(source, target, "onward")
        elif kind == "flow":
            if exits[source] > 1 and (source.kind == "bar" or (edge.trunk and not edge.trunk.end)):
                kind = "branch"
            elif entries[target] > 1:
                kind = "join" if target.kind == "bar" else "merge"
            if graph.lanes and source.parent is not target.parent:
                kind = "handover"
            if kind in ("flow", "merge", "handover"):
                main = first_exits[source] is edge is first_entries[target]
                if main and source.parent is target.parent:
                    yield Bond(source, target, "onward")
                starts = source.kind == "initial" or not (entries[source] or graph.lanes)
                if "bar" in (source.kind, target.kind) or (starts and main):
                    yield Bond(source, target, "past")
        yield Bond(source, target, kind)


def ties_among(items: Sequence[Node], bonds: Iterable[Bond]) -> list[Tie]:
    """The bonds between items. An item stands for all in it, and one in a container for that."""
    numbers = {item: number for number, item in enumerate(items)}

    def number(node: Node, pick: Callable[[list[Node]], Node]) -> int | None:
        stand_ins = (*node.lineage(), pick(node.leaves()))
        return next((numbers[n] for n in stand_ins if n in numbers), None)

    ties: dict[Tie, None] = {}
    for bond in bonds:
        a, b = number(bond.a, lambda nodes: nodes[-1]), number(bond.b, lambda nodes: nodes[0])
        if a is not None and b is not None and a != b:
            lifted = bond.a.children and items[a] is not bond.a
            lifted = lifted or (bond.b.children and items[b] is not bond.b)
            kind = "return" if lifted and bond.kind not in STRICT else bond.kind
            ties[Tie(min(a, b), max(a, b), kind) if kind == "near" else Tie(a, b, kind)] = None
    return list(ties)


def enforce(cells: list[Cell], ties: Sequence[Tie]) -> list[Cell]:
    """Moves nodes on until all strict ties hold, but for those that close a cycle."""
    strict = [tie for tie in ties if tie.kind in STRICT]
    if all(holds(tie, cells) for tie in strict):
        return cells
    cells = cells.copy()
    for axis in (0, 1):
        earlier = _acyclic(strict, axis)
        taken = set(cells)
        for node in _in_order(earlier):
            least = max((cells[other][axis] + 1 for other in earlier.get(node, ())), default=0)
            if cells[node][axis] < least:
                taken.remove(cells[node])
                x, y = cells[node]
                while (cell := (x, least) if axis else (least, y)) in taken:
                    least += 1
                cells[node] = cell
                taken.add(cell)
    return cells


def in_wished_order(nodes: Sequence[Node], bonds: Iterable[Bond], kind: Kind) -> list[Node]:
    """Their order stays, unless a wish of that kind is against it."""
    wishes = [tie for tie in ties_among(nodes, bonds) if tie.kind == kind]
    cells = enforce([(number, number) for number in range(len(nodes))], wishes)
    return sorted(nodes, key=lambda node: cells[nodes.index(node)][STRICT[kind][0]])


def holds(tie: Tie, cells: Sequence[Cell]) -> bool:
    axis, sign = STRICT[tie.kind]
    return (cells[tie.b][axis] - cells[tie.a][axis]) * sign > 0


def depth(ties: Sequence[Tie], axis: int) -> int:
    """How many rows or columns the strict ties need."""
    earlier = _acyclic([tie for tie in ties if tie.kind in STRICT], axis)
    depths: dict[int, int] = {}
    for node in _in_order(earlier):
        depths[node] = 1 + max((depths[other] for other in earlier.get(node, ())), default=0)
    return max(depths.values(), default=1)


def _acyclic(ties: Iterable[Tie], axis: int) -> dict[int, list[int]]:
    """For each node, those that must lie before it."""
    earlier: dict[int, list[int]] = {}
    for a, b, kind in ties:
        if STRICT[kind][0] == axis:
            first, second = (a, b) if STRICT[kind][1] > 0 else (b, a)
            if second not in reachable(first, earlier):
                earlier.setdefault(second, []).append(first)
    return earlier


def reachable(start: int, links: Mapping[int, Sequence[int]]) -> list[int]:
    found, seen = [start], {start}
    for node in found:
        for other in links.get(node, ()):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def components(count: int, pairs: Iterable[tuple[int, int]]) -> list[list[int]]:
    mates: dict[int, list[int]] = defaultdict(list)
    for a, b in pairs:
        mates[a].append(b)
        mates[b].append(a)
    groups, seen = [], set[int]()
    for item in range(count):
        if item not in seen:
            groups.append(sorted(reachable(item, mates)))
            seen.update(groups[-1])
    return groups


def _in_order(earlier: Mapping[int, list[int]]) -> list[int]:
    return list(TopologicalSorter(earlier).static_order())

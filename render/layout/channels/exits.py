"""Where a line may leave a shape, given the ports that earlier lines have put on it."""

from collections.abc import Mapping, Sequence

from render.layout.graph import UP, Edge
from render.layout.lattice import Lattice

# A point and a heading.
Port = tuple[int, int]


def exits(
    lattice: Lattice,
    edge: Edge,
    end: int,
    blocked: Sequence[bool],
    used: Mapping[Port, list[tuple[Edge, int]]],
) -> list[Port]:
    """Lines through one port meet at one point of the border."""
    node = edge.ends[end]
    other = node.children[0] if passes_through(edge) else edge.ends[1 - end]
    free = [
        (point, side)
        for point, side in lattice.exits(node, other)
        if not blocked[point + lattice.steps[side]]
    ]
    is_loop = edge.source is edge.target and not passes_through(edge)
    if is_loop or not edge.ports[end]:
        return free

    def square(port: Port) -> object:
        return port[0] if node.children else port

    names = {
        square(port): user.ports[at]
        for port, users in used.items()
        for user, at in users
        if user.ends[at] is node and (node.children or user.ports[at])
    }
    own = [port for port in free if names.get(square(port)) == edge.ports[end]]
    # No line can leave a container's top inward.
    usable = (port for port in free if port[1] != UP or not node.children)
    return own or [port for port in usable if square(port) not in names] or free


def passes_through(edge: Edge) -> bool:
    """Whether it runs inside a container, from one of its ports to another."""
    first, second = edge.ports
    return (
        edge.source is edge.target
        and bool(edge.source.children and first and second)
        and first != second
    )

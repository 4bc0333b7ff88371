"""Reachability over pairs of ids."""

from collections import defaultdict
from collections.abc import Iterable

Edge = tuple[str, str]


def reachable(starts: Iterable[str], edges: Iterable[Edge]) -> set[str]:
    """The starts, and all that can be reached from them."""
    targets = defaultdict(list)
    for source, target in edges:
        targets[source].append(target)
    seen = set(starts)
    pending = list(seen)
    while pending:
        for target in targets[pending.pop()]:
            if target not in seen:
                seen.add(target)
                pending.append(target)
    return seen


def cycles(edges: list[Edge]) -> list[list[str]]:
    """Each group of nodes that all reach one another, in the order of the edges."""
    backwards = [(target, source) for source, target in edges]
    sources = list(dict.fromkeys(source for source, _ in edges))
    groups: list[list[str]] = []
    grouped: set[str] = set()
    for node in sources:
        onward = reachable((target for source, target in edges if source == node), edges)
        if node in onward and node not in grouped:
            members = onward & reachable([node], backwards)
            groups.append([source for source in sources if source in members])
            grouped |= members
    return groups

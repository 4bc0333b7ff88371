"""Shifts along one axis that strain a set of springs least."""

import math
from collections.abc import Sequence
from heapq import heappop, heappush
from typing import NamedTuple

RIGID = math.inf


class Spring(NamedTuple):
    """`a` may be shifted further than `b` by `room`. Each pixel more costs `weight`."""

    a: int
    b: int
    room: float
    weight: float = RIGID


def tie(a: int, b: int, lead: float, weight: float) -> tuple[Spring, Spring]:
    """`a` should be shifted further than `b` by just `lead`."""
    return Spring(a, b, lead, weight), Spring(b, a, -lead, weight)


def relax(count: int, springs: Sequence[Spring]) -> list[float]:
    """The best shifts of `count` bodies. No rigid spring may be strained while nothing is shifted.

    This linear programme is the dual of a cheapest flow: forces flow along the springs, and the
    shifts are the potentials. A body that nothing pushes stays where it is.
    """
    shifts, excess = [0.0] * count, [0.0] * count
    # Arc 2n is spring n, and 2n + 1 its way back. Each is listed with its far end and its room.
    arcs: list[list[tuple[int, int, float]]] = [[] for _ in shifts]
    spare: list[float] = []
    for a, b, room, weight in springs:
        force = weight if room < 0 else 0
        arcs[a].append((len(spare), b, room))
        arcs[b].append((len(spare) + 1, a, -room))
        spare += [weight - force, force]
        excess[a] -= force
        excess[b] += force
    for start in range(count):
        while excess[start] > 0:
            end, path = _nearest_lack(start, arcs, spare, excess, shifts)
            force = min(excess[start], -excess[end], *(spare[arc] for arc in path))
            for arc in path:
                spare[arc] -= force
                spare[arc ^ 1] += force
            excess[start] -= force
            excess[end] += force
    return shifts


def _nearest_lack(
    start: int,
    arcs: list[list[tuple[int, int, float]]],
    spare: list[float],
    excess: list[float],
    shifts: list[float],
) -> tuple[int, list[int]]:
    """Dijkstra's search for a body that can take force. What it passes is shifted until taut."""
    distances, came = [RIGID] * len(arcs), dict[int, tuple[int, int]]()
    distances[start], reached, heap = 0, [], [(0.0, True, start)]
    while True:
        distance, _, body = heappop(heap)
        if excess[body] < 0:
            break
        if distance == distances[body]:
            reached.append(body)
            base = distance - shifts[body]
            for arc, other, room in arcs[body]:
                if spare[arc] and (far := base + room + shifts[other]) < distances[other]:
                    distances[other], came[other] = far, (body, arc)
                    heappush(heap, (far, excess[other] >= 0, other))
    for each in reached:
        shifts[each] += distance - distances[each]
    end, path = body, []
    while body != start:
        body, arc = came[body]
        path.append(arc)
    return end, path


def centre(shifts: list[float], springs: Sequence[Spring], step: int) -> None:
    """A body that can move at no cost goes to the middle of that stretch, in whole steps."""
    own: list[list[Spring]] = [[] for _ in shifts]
    for spring in springs:
        own[spring.a].append(spring)
        own[spring.b].append(spring)
    for body, held in enumerate(own):
        # Where each spring starts to resist a move up, and a move down.
        ups = [(shifts[b] + room, weight) for a, b, room, weight in held if a == body]
        downs = [(shifts[a] - room, weight) for a, b, room, weight in held if b == body]
        at = shifts[body]
        rise = sum(w for edge, w in ups if edge <= at) - sum(w for edge, w in downs if edge > at)
        fall = sum(w for edge, w in downs if edge >= at) - sum(w for edge, w in ups if edge < at)
        edges = [edge for edge, _ in (*ups, *downs)]
        high = at if rise else min((edge for edge in edges if edge > at), default=at)
        low = at if fall else max((edge for edge in edges if edge < at), default=at)
        shifts[body] = low + (high - low) // (2 * step) * step

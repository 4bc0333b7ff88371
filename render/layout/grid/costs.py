"""What it costs for two tied nodes to stand so many cells apart.

`along` counts cells in the diagram's direction from the first to the second, `across` the others.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from render.layout.graph import Pull

Kind = Literal[
    Pull,
    # Lines, by the part that they play in a flow or a use case diagram.
    "branch", "join", "merge", "handover", "spoke", "link",
    # No lines: further preferences, wishes, and the place in the last version.
    "onward", "past", "then", "in_line", "off_line", "reading", "companion", "aside",
    "before", "beside", "anchor",
]  # fmt: skip
# Above the cost of anything that is merely ugly.
FORBIDDEN = 40.0


class Tie(NamedTuple):
    a: int
    b: int
    kind: Kind


def _near(across: int, along: int) -> float:
    cells = across + abs(along)
    return cells + 0.06 * min(cells, 12) ** 2 + (0.5 if cells > 1 else 0)


def _lean(across: int, along: int) -> float:
    return _near(across, along) + (0.45 if along < 0 else 0.1 if along == 0 else 0)


def _branch(across: int, along: int) -> float:
    """One of several side by side in the next row, about the middle."""
    sideways = 0.3 * across + 0.1 * min(across, 6) ** 2
    return sideways + (1.8 * along - 0.8 if along > 0 else 10 - 3 * along)


def _flow(across: int, along: int) -> float:
    if along < 0:
        return 5 - 2 * along + across
    if along == 0:
        return 0.9 + 0.5 * across
    return 0.6 * along + (0.9 + 0.5 * across if across else 0)


def _link(across: int, along: int) -> float:
    """A straight line between two ellipses."""
    return across + 0.45 * along + 0.04 * min(along, 10) ** 2 if across else 0.5 + 0.9 * along


def _wish(ahead: int, aside: int) -> float:
    return 1.5 * ahead + 4 * abs(aside) if ahead > 0 else FORBIDDEN - 3 * ahead + abs(aside)


_COSTS: dict[Kind, Callable[[int, int], float]] = {
    "near": lambda across, along: _near(abs(across), along),
    "lean": lambda across, along: _lean(abs(across), along),
    "parent": lambda across, along: _branch(abs(across), -along),
    "branch": lambda across, along: _branch(abs(across), along),
    "join": lambda across, along: _branch(abs(across), min(along, 1)) + 0.4 * max(along - 1, 0),
    "onward": lambda across, along: 0 if along > 0 and not across else 0.5 if along > 0 else 0.9,
    # Of two ways that meet, the shorter waits just before the meeting.
    "merge": lambda across, along: _flow(abs(across), along) - 0.3 * max(along - 1, 0),
    "past": lambda across, along: 0 if along > 0 else 4,
    # To another lane, whose distance is given.
    "handover": lambda across, along: _flow(1, along) + 0.1 * abs(across),
    "then": lambda across, along: 0 if along >= 0 else 0.6,
    "flow": lambda across, along: _flow(abs(across), along),
    "return": lambda across, along: 0.25 * (abs(across) + abs(along)),
    "spoke": lambda across, along: (
        0.7 * abs(across) + 0.25 * abs(along) + 0.03 * min(along**2, 100)
    ),
    "link": lambda across, along: _link(abs(across), abs(along)),
    "in_line": lambda across, along: 1.5 if across and along else 0,
    "off_line": lambda across, along: 0 if across and along else 0.6,
    "reading": lambda across, along: 0 if along > 0 or (not along and across > 0) else 0.8,
    "aside": lambda across, along: 0 if across else 2,
    "companion": lambda across, along: 1.6 * (_near(abs(across), along) - 1),
    "before": lambda across, along: _wish(along, across),
    "beside": _wish,
    "anchor": lambda across, along: 4 + 0.6 * (abs(across) + abs(along)) if across or along else 0,
}
# The kinds that stand for a line.
DRAWN: frozenset[Kind] = frozenset(get_args(Pull)).union(
    ("branch", "join", "merge", "handover", "spoke", "link")
)
# The kinds that must hold: the axis on which the second node lies beyond the first, and the sign.
STRICT: dict[Kind, tuple[int, int]] = {"beside": (0, 1), "before": (1, 1), "parent": (1, -1)}


def cost(kind: Kind, a: tuple[int, int], b: tuple[int, int]) -> float:
    return _COSTS[kind](b[0] - a[0], b[1] - a[1])


@lru_cache(maxsize=64)
def table(kind: Kind, columns: int, rows: int, sign: int) -> list[float]:
    """Costs by the difference, maybe negative, of two places: `row * 2 * columns + column`."""
    stride, price = 2 * columns, _COSTS[kind]
    costs = [0.0] * (2 * rows * stride)
    for along in range(1 - rows, rows):
        for across in range(1 - columns, columns):
            costs[along * stride + across] = price(sign * across, sign * along)
    return costs

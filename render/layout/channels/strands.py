"""Which routes pass a point of the lattice, and which of them another route crosses there."""

from collections.abc import Mapping

from render.layout.graph import SIDES, Edge

# For running along with another route, and what running in one's own trunk saves.
_COMPANY = 0.35
_OWN_TRUNK = 0.3
# Two inheritance trees that meet could be read as one.
_TANGLE = 30.0
_LEFT_HAND, _RIGHT_HAND, _BOTH_HANDS = 1, 2, 3


class Strand:
    """A line, or all the lines of a trunk: between two of those, nothing gets through uncrossed."""

    def __init__(self, edge: Edge) -> None:
        self.is_inheritance = edge.pull == "parent"


# At a point: the headings in which each strand leaves it, as bits.
Arms = Mapping[Strand, int]
# The strands that run along with a route, and on which hand it has each. 0 is either.
Company = Mapping[Strand, int]


def strands_of(edges: list[Edge]) -> dict[Edge, Strand]:
    shared = {edge.trunk or edge: Strand(edge) for edge in edges}
    return {edge: shared[edge.trunk or edge] for edge in edges}


def meet(
    own: Strand, others: Arms, back: int, ahead: int, company: Company
) -> tuple[list[Strand], float, Company]:
    """What passing a point costs: those crossed, a toll, and the company from there on.

    A route crosses a strand that it has on both hands, here or along a stretch that they share.
    """
    crossed, toll, along = [], 0.0, {}
    hands_of = _HANDS[back][ahead]
    for strand, arms in others.items():
        goes_on = arms >> ahead & 1
        if strand is own:
            toll -= _OWN_TRUNK * goes_on
            continue
        hands = hands_of[arms] | company.get(strand, 0)
        if hands == _BOTH_HANDS:
            crossed.append(strand)
            toll += _TANGLE * (own.is_inheritance and strand.is_inheritance)
        if goes_on:
            toll += _COMPANY
            along[strand] = hands % _BOTH_HANDS
    return crossed, toll, along


def _hands(back: int, ahead: int, arms: int) -> int:
    aside = (side for side in SIDES if arms >> side & 1 and side not in (back, ahead))
    return sum({_LEFT_HAND if (s - back) % 4 < (ahead - back) % 4 else _RIGHT_HAND for s in aside})


_HANDS = [[[_hands(back, ahead, arms) for arms in range(16)] for ahead in SIDES] for back in SIDES]

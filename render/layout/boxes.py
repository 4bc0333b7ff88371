"""Measured nodes and texts. Sizes follow UMLet's rules, so that it clips nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from render.layout.graph import Node, NodeKind, Text, round_up
from render.scene import GRID, HANGING_INDENT, LINE_HEIGHT, Line
from render.text import clean, text_width, wrap

NAME_WIDTH = 220
MEMBER_WIDTH = 420
LABEL_WIDTH = 150
_ACTOR_WIDTH = 130
_PADDING = 20
_RULE = 5


def lines(
    text: str,
    width: float = NAME_WIDTH,
    *,
    bold: bool = False,
    italic: bool = False,
    underline: bool = False,
) -> tuple[Line, ...]:
    return tuple(Line(line, bold, italic, underline) for line in _wrap_evenly(text, width, bold))


def details(text: str, width: float = NAME_WIDTH) -> tuple[Line, ...]:
    """Below a name."""
    return tuple(replace(line, quiet=True) for line in lines(text, width)) if text.strip() else ()


def member_lines(text: str, *, italic: bool = False, underline: bool = False) -> tuple[Line, ...]:
    """An entry of a list: its further lines are indented, so that it reads as one."""
    first, *rest = wrap(text, MEMBER_WIDTH)
    wrapped = (first, *(HANGING_INDENT + line for line in rest))
    return tuple(Line(line, False, italic, underline) for line in wrapped)


def stereotype_lines(*stereotypes: str) -> tuple[Line, ...]:
    given = dict.fromkeys(filter(None, (name.strip() for name in stereotypes)))
    return lines(f"«{', '.join(given)}»") if given else ()


def label(text: str | None, width: float = LABEL_WIDTH) -> Text | None:
    wrapped = tuple(line for line in _wrap_evenly(text or "", width, False) if line.strip())
    if not wrapped:
        return None
    return Text(wrapped, max(map(text_width, wrapped)), LINE_HEIGHT * len(wrapped))


def widest(text: Iterable[Line]) -> float:
    return max((text_width(line.text, line.bold) for line in text), default=0)


def box(
    id_: str,
    kind: NodeKind,
    compartments: Sequence[tuple[Line, ...]],
    least: tuple[int, int] = (100, 40),
    padding: int = _PADDING,
) -> Node:
    """A rectangle around its text. Its middle lies on the grid."""
    text = [line for compartment in compartments for line in compartment]
    w = round_up(max(widest(text) + padding, least[0]), 2 * GRID)
    h = round_up(max(10 + LINE_HEIGHT * len(text) + _RULE * (len(compartments) - 1), least[1]))
    return Node(id_, kind, w, h, tuple(compartments))


def rounded(id_: str, compartments: Sequence[tuple[Line, ...]]) -> Node:
    node = box(id_, "rounded", compartments, padding=30)
    node.h = round_up(node.h, 2 * GRID)
    return node


def heading(id_: str, kind: NodeKind, compartments: Sequence[tuple[Line, ...]]) -> Node:
    """A container, so far the size of its heading."""
    return box(id_, kind, compartments, least=(60, 30))


def enlarge_if_empty(containers: Iterable[Node]) -> None:
    for node in containers:
        if not node.children:
            node.w, node.h = node.w + 40, node.h + 30


def actor(id_: str, name: str, stereotype: str) -> Node:
    text = stereotype_lines(stereotype) + lines(name, _ACTOR_WIDTH)
    w = round_up(max(widest(text) + 10, 60), 2 * GRID)
    # The height that UMLet gives it on loading.
    return Node(id_, "actor", w, round_up(86 + LINE_HEIGHT * len(text)), (text,))


def diamond(id_: str, caption: str = "") -> Node:
    return Node(id_, "diamond", 40, 40, caption=label(caption, 160))


def _wrap_evenly(text: str, width: float, bold: bool) -> list[str]:
    """As few lines as `width` allows, of similar length where that breaks no further word."""
    best = wrap(text, width, bold)
    if len(best) > len(clean(text).strip("\n").split("\n")):
        words = sum(len(line.split()) for line in best)
        for share in (0.88, 0.76, 0.64):
            narrower = wrap(text, width * share, bold)
            if len(narrower) > len(best) or sum(len(line.split()) for line in narrower) > words:
                break
            best = narrower
    return best

"""The size of each piece of text in a sequence diagram, with its padding."""

import math
from functools import lru_cache
from typing import NamedTuple

from diagram.types.sequence.model import Participant
from render.picture.shapes import TITLE_SIZE
from render.scene import FONT_SIZE, LINE_HEIGHT, Rect
from render.sequence_scene import SYMBOL_SIZE, Caption
from render.text import clean, drawn_width, text_width, wrap

_NARROWEST_HEAD = 80
# Long texts get longer lines, so that they do not turn into towers.
_WIDTH_TO_HEIGHT = 7
_STRETCH = 1.7
_NUMBER_WIDTH = 40


class Block(NamedTuple):
    lines: tuple[str, ...]
    width: float
    height: float

    def at(self, x: float, y: float) -> Caption:
        return Caption(self.lines, Rect(x, y, self.width, self.height))

    def centred(self, x: float, y: float) -> Caption:
        return self.at(x - self.width / 2, y)


def head(participant: Participant) -> Block:
    if participant.kind == "participant":
        block = measured(participant.name, 170, 28, 18, bold=True)
        return block._replace(width=max(block.width, _NARROWEST_HEAD), height=max(block.height, 34))
    block = measured(participant.name, 170, 8, 8, bold=True)
    return Block(block.lines, max(block.width, SYMBOL_SIZE + 16), block.height + SYMBOL_SIZE)


def title(text: str, max_width: float) -> Block:
    block = measured(text, max(max_width, 600), 0, 0, bold=True)
    return block._replace(width=math.ceil(block.width * TITLE_SIZE / FONT_SIZE))


def label(text: str) -> Block:
    return measured(text, 260, 0, 0)


def note(text: str) -> Block:
    block = measured(text, 280, 24, 14)
    return block if block.lines else Block((), 40, 24)


def guard(text: str) -> Block:
    return measured(text, 420, 10, 2)


def tab(text: str) -> Block:
    return measured(text, 360, 26, 6, bold=True)


def divider(text: str) -> Block:
    return measured(text, 420, 28, 10, bold=True)


@lru_cache(maxsize=1 << 11)
def measured(text: str, max_width: float, across: float, down: float, bold: bool = False) -> Block:
    text = clean(text).strip()
    if not text:
        return Block((), 0, 0)
    longest_word = max(text_width(word, bold) for word in text.split())
    # Lines that the author broke, and long words with a number before them, stay whole if they can.
    whole = max(text_width(line, bold) for line in text.split("\n")) if "\n" in text else 0
    stretched = (w for w in (whole, longest_word + _NUMBER_WIDTH) if w <= max_width * _STRETCH)
    area = text_width(text, bold) * LINE_HEIGHT
    limit = max(max_width, math.sqrt(area * _WIDTH_TO_HEIGHT), *stretched)
    lines = wrap(text, limit, bold)
    # Lines of even length: the narrowest limit that needs no further line and cuts no word.
    while len(lines) > text.count("\n") + 1 and (limit := limit * 0.9) > longest_word:
        narrower = wrap(text, limit, bold)
        if len(narrower) > len(lines):
            break
        lines = narrower
    width = max(drawn_width(line, bold) for line in lines) + across
    # Even, so that a centred box has its edges on whole pixels.
    return Block(tuple(lines), 2 * math.ceil(width / 2), math.ceil(len(lines) * LINE_HEIGHT + down))

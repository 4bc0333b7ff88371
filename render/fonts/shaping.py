"""A line of text as positioned glyphs, in the order in which they stand from left to right."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb
from bidi import get_display

from render.fonts.faces import EM, Face, covers, font_for, harfbuzz_font, main_font

# No arrows made of "->", and a capital I that differs from a small l.
_FEATURES = {"calt": False, "cv08": True}
_RIGHT_TO_LEFT = ("R", "AL")


class Run(NamedTuple):
    """Glyphs of one face, each as its index, x and y, in ems from the line's start, y down."""

    face: Face
    glyphs: list[tuple[int, float, float]]


class Shaped(NamedTuple):
    runs: list[Run]
    # In ems.
    width: float
    # The characters that no font has.
    missing: frozenset[str]


class _Piece(NamedTuple):
    text: str
    font: Path
    # Of the Unicode bidirectional algorithm: odd levels run from right to left.
    level: int


@lru_cache(maxsize=1 << 13)
def shape(text: str, bold: bool = False, italic: bool = False) -> Shaped:
    runs, missing, pen = [], set(), 0
    for piece in _pieces(text, italic):
        buffer = hb.Buffer()
        buffer.add_codepoints(list(map(ord, piece.text)))
        buffer.direction = "rtl" if piece.level % 2 else "ltr"
        buffer.language = "und"
        buffer.guess_segment_properties()
        face = Face(piece.font, bold, italic)
        hb.shape(harfbuzz_font(face), buffer, _FEATURES)
        glyphs = []
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append((info.codepoint, (pen + place.x_offset) / EM, -place.y_offset / EM))
            pen += place.x_advance
            if not info.codepoint:
                missing.add(piece.text[info.cluster])
        runs.append(Run(face, glyphs))
    return Shaped(runs, pen / EM, frozenset(missing))


def _pieces(text: str, italic: bool) -> list[_Piece]:
    if text.isascii():
        return [_Piece(text, main_font(italic), 0)] if text else []
    pieces, start = [], 0
    for (font, level), group in groupby(zip(_fonts(text, italic), _levels(text), strict=True)):
        length = len(list(group))
        pieces.append(_Piece(text[start : start + length], font, level))
        start += length
    for level in range(max(piece.level for piece in pieces), 0, -1):
        pieces = _reversed_from(level, pieces)
    return pieces


def _reversed_from(level: int, pieces: list[_Piece]) -> list[_Piece]:
    groups = groupby(pieces, key=lambda piece: piece.level >= level)
    return [piece for flip, group in groups for piece in list(group)[:: -1 if flip else 1]]


def _fonts(text: str, italic: bool) -> list[Path]:
    """Accents and joiners stay in the font of their letter, or they would not combine."""
    fonts: list[Path] = []
    for char in text:
        category = unicodedata.category(char)
        invisible = category == "Cf" or "\ufe00" <= char <= "\ufe0f"
        if fonts and (invisible or (category[0] == "M" and covers(fonts[-1], char))):
            fonts.append(fonts[-1])
        else:
            fonts.append(font_for(char, italic) or main_font(italic))
    return fonts


def _levels(text: str) -> list[int]:
    if not any(unicodedata.bidirectional(char) in _RIGHT_TO_LEFT for char in text):
        return [0] * len(text)
    # The library gives levels only in its report, one for each byte of UTF-8.
    report = str(get_display(text, debug=True)).rpartition(" levels: [")[2].partition("]")[0]
    by_byte = zip(text.encode(), re.findall(r"\d+", report), strict=True)
    return [int(level) for byte, level in by_byte if byte & 0xC0 != 0x80]

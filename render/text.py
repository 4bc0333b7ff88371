"""How wide text is, and where it breaks into lines."""

import json
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain

from render.fonts.shaping import shape
from render.scene import FONT_SIZE

# Controls, lone surrogates, non-characters and direction overrides: XML or a font rejects them.
_UNDRAWABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff\u200b"
    "\u202a-\u202e\u2066-\u2069]"
)
_LINE_END = re.compile("\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60\U00020000-\U0003ffff"
_NEVER_FIRST = (
    "、。，．：；！？）」』】〉》ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ\u3099\u309a,.:;!?)"
)
_NEVER_LAST = "（「『【〈《("
# After spaces, and around CJK characters.
BETWEEN_WORDS = re.compile(
    f"(?<= )(?! )|(?:(?<=[{_WIDE}])|(?=[{_WIDE}]))(?<![{_NEVER_LAST}])(?![ {_NEVER_FIRST}])"
)
# After punctuation, and between the humps of camelCase.
_WITHIN_WORD = re.compile(r"(?<=[-_/\\.,:;(<\[=&?|])(?=\w)|(?<=[a-zäöüß0-9])(?=[A-ZÄÖÜ])")
_BOLD_WIDENING = 1.12


def clean(text: str) -> str:
    """The text with plain newlines, and without what cannot be drawn or written to XML."""
    lines = _LINE_END.sub("\n", text).replace("\t", " ")
    return unicodedata.normalize("NFC", _UNDRAWABLE.sub("", lines))


def one_line(text: str) -> str:
    return text if text.isascii() and text.isprintable() else clean(text).replace("\n", " ")


@lru_cache(maxsize=1 << 14)
def text_width(text: str, bold: bool = False) -> float:
    """The room that one line needs at FONT_SIZE, in our pictures and in UMLet."""
    in_umlet = sum(_advance(char, bold) for char in text) * FONT_SIZE
    return max(in_umlet, drawn_width(text, bold))


def drawn_width(text: str, bold: bool = False, size: float = FONT_SIZE) -> float:
    """The width of one line in our pictures."""
    return shape(one_line(text), bold, False).width * size


def wrap(text: str, max_width: float, bold: bool = False) -> list[str]:
    """At least one line. Only a single character can be wider than `max_width`."""
    paragraphs = clean(text).strip("\n").split("\n")
    return [line for paragraph in paragraphs for line in _wrap_line(paragraph, max_width, bold)]


def _wrap_line(text: str, max_width: float, bold: bool) -> list[str]:
    def fits(line: str) -> bool:
        return text_width(line.rstrip(" "), bold) <= max_width

    if fits(text):
        return [text.rstrip(" ")]
    pieces = [text]
    for split in (BETWEEN_WORDS.split, _WITHIN_WORD.split, _characters):
        parts = ([piece] if fits(piece) else split(piece) for piece in pieces)
        pieces = list(filter(None, chain.from_iterable(parts)))
    lines, start = [], 0
    while start < len(pieces):
        end = _end_of_line(pieces, start, fits)
        lines.append("".join(pieces[start:end]).rstrip(" "))
        start = end
    return [line for line in lines if line]


def _end_of_line(pieces: list[str], start: int, fits: Callable[[str], bool]) -> int:
    """By doubling and halving: measuring after every word is too slow for long texts."""

    def overflows(end: int) -> bool:
        return not fits("".join(pieces[start:end]))

    step = 2
    while start + step < len(pieces) and not overflows(start + step):
        step *= 2
    ends = range(start + step // 2 + 1, min(start + step, len(pieces)) + 1)
    return ends.start - 1 + bisect_left(ends, True, key=overflows)


def _characters(word: str) -> list[str]:
    """Each character together with its accents and joiners."""
    clusters: list[str] = []
    for char in word:
        if clusters and (_is_invisible_or_mark(char) or clusters[-1].endswith("\u200d")):
            clusters[-1] += char
        else:
            clusters.append(char)
    return clusters


def _is_invisible_or_mark(char: str) -> bool:
    return unicodedata.category(char) in ("Mn", "Me", "Mc", "Cf")


@cache
def _advance(char: str, bold: bool) -> float:
    """In ems, for DejaVu Sans: UMLet's font on Linux, and the widest that it meets."""
    if unicodedata.category(char) in ("Mn", "Me", "Cf"):
        return 0
    base = unicodedata.normalize("NFD", char)[0]
    regular = _dejavu("regular").get(base, 0.7 if base < "\u0700" else 1.0)
    return max(regular * _BOLD_WIDENING, _dejavu("bold").get(base, 0)) if bold else regular


@cache
def _dejavu(weight: str) -> dict[str, float]:
    """The file lists ASCII and the wide letters of Europe, by hundredths of an em."""
    table = json.loads(files("render.fonts").joinpath("dejavu_widths.json").read_bytes())
    return {char: int(width) / 100 for width, chars in table[weight].items() for char in chars}

"""Between plain text and PlantUML's marked-up text (Creole)."""

import re
import sys

from render.formats.textual.log import Log
from render.formats.textual.markup import character, strip_tags

_LINK = re.compile(r"\[\[([^][ {]++)(?:\{[^][{}]*+\})? ?([^][]*+)\]\]")
_GUILLEMETS = re.compile(r"(?<!~)<< ?(\w[^<>]{0,80}?) ?>>")
_PICTURE = re.compile(r"<(?:img|\$|&)[^<>]*+>")
# Not the slashes of a URL, and not a Python name that is called or declared, as __init__() is.
_EMPHASIS = re.compile(
    r'(?<!~)(\*\*|(?<!:)//|""|~~|--|__(?!\w{1,80}__(?:\(|$)|\w{1,80}__ ?[:=]))'
    r'(?=[^\s*/"~_-])(.{1,400}?)(?<=[^\s~])\1'
)
_ESCAPE = re.compile(
    r"<U\+([0-9A-Fa-f]{4,6})>|&#(\d{1,7});|\\([nrlt\\])|~([-*/_\"#<\[=~])|%(?:n|newline)\(\)"
)
_TAG_NAMES = (
    "[biusw](?![a-z0-9_,])|(?:color|back|size|font|img|su[bp]|code|plain|math|latex|qrcode|text"
    "|space|strike|del|em|strong|style|left|right|center)"
)
_SYNTAX = re.compile(
    "|".join(
        (
            r"[\\~`“”„«»–]",
            r"[^\S \n]|[\x00-\x09\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2060\ufeff]",
            r"[\ue000-\uf8ff]",  # PlantUML's own placeholders
            r"([-*/_\"\[\]{}>])(?=\1)",  # Creole, links, embedded diagrams, stereotypes
            rf"<(?=[^\w =]|$|{_TAG_NAMES})",
            r"[%$](?=\w++\(|[^\W\d])|&(?=[^\w ])|/(?=')|(?<=')/|@(?=start|end)",  # the preprocessor
            r"^[-*#=|!'‘’@+_.:^ ]|^/(?=/)| $| (?= )",
        )
    ),
    re.IGNORECASE | re.MULTILINE,
)


def decode(raw: str, log: Log) -> str:
    def link(match: re.Match[str]) -> str:
        log.not_followed("[[…]]")
        return match[2] or match[1]

    def picture(match: re.Match[str]) -> str:
        (log.not_followed if match[0].startswith("<img") else log.styling)(match[0])
        return ""

    def emphasis(match: re.Match[str]) -> str:
        log.styling(f"{match[1]}…{match[1]}")
        return match[2]

    text = strip_tags(_PICTURE.sub(picture, _LINK.sub(link, _GUILLEMETS.sub(r"«\1»", raw))), log)
    text = _EMPHASIS.sub(emphasis, _EMPHASIS.sub(emphasis, text))
    text = re.sub(r" ?(\\[nrl\\]) ?", lambda m: m[0] if m[1] == "\\\\" else m[1], text.strip())
    return _ESCAPE.sub(_unescape, text)


def _unescape(match: re.Match[str]) -> str:
    hexadecimal, decimal, letter, literal = match.groups()
    if hexadecimal or decimal:
        code = int(hexadecimal, 16) if hexadecimal else int(decimal)
        return character(code) if code <= sys.maxunicode else match[0]
    return literal or {"\\": "\\", "t": " "}.get(letter, "\n")


def code(char: str) -> str:
    return f"&#{ord(char)};"


def escape(text: str, also: str = "") -> str:
    """One line that PlantUML draws as `text`. `also` holds what is syntax where it will stand."""
    special = {match.start() for match in _SYNTAX.finditer(text)}
    return "".join(
        code(char) if index in special or char in also else r"\n" if char == "\n" else char
        for index, char in enumerate(text)
    )


def quote(text: str, also: str = "") -> str:
    return '"' + (escape(text, '"' + also) or " ") + '"'

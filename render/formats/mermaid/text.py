"""Between plain text and Mermaid's labels, which are HTML and Markdown."""

import html.entities
import re
import sys

from render.formats.textual.log import Log
from render.formats.textual.markup import character, strip_tags
from render.text import one_line

BREAK = "<br>"
# Mermaid starts a formula at two dollar signs even if they are entities; this keeps them apart.
_JOINER = "\u2060"

_BREAKS = re.compile(r" ?(?:</?br ?/?>|\\n) ?", re.IGNORECASE)
_ENTITY = re.compile(r"&?#(\d{1,7});|[#&]([A-Za-z]\w{1,30});")
_ICON = re.compile(r"\bfa[bklrs]?:fa-[\w-]++ ?")
_SYNTAX = re.compile(
    "|".join(
        (
            r'["#;`\\<“”„«»]',
            r"[^\S \n]|[\x00-\x09\x0b-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u2060\ufeff]",
            "[ﬂ¶]",  # Mermaid's own placeholders for entities
            r"([%~])(?=\1)|%(?=\{)|&(?=[^ ])|(?<=\])\(",  # directives, links
            r"@(?=start|end)|:(?=fa-|//)|(?<=wrap):|(?<=www)\.",
            r"(?<=direction) ",  # its lexers take a line with this for a statement
            r"(?<![^\W_])_|_(?![^\W_])|(?<![. ])\*(?=.)|(?<=[. ])\*(?=[^ ])",  # emphasis
            r"^[-+*>=|~ ]| $| (?= )|(?:(?<=^\d)|(?<=^\d\d))[.)](?= |$)",  # Markdown blocks
        )
    ),
    re.IGNORECASE | re.MULTILINE,
)
_JOINABLE = re.compile(
    r"(?<=[&#$%\]@ﬂ¶])|(?<=:)(?=\S)|(?<=www)|(?<=direction)|^(?=[\W\d])", re.IGNORECASE
)
_EMPHASIS = re.compile(r"\*|(?<![^\W_])_|_(?![^\W_])")
_ALIKE = str.maketrans('"`\\~<', "”‘∖∼‹")


def with_plain_breaks(raw: str) -> str:
    return _BREAKS.sub(BREAK, raw)


def decode(raw: str, log: Log) -> str:
    text = raw.strip()
    if len(text) > 1 and text[0] == text[-1] == "`":
        log.styling("`…`")
        text = re.sub(r"(\*\*|\*|\b_)(?=\S)(.{1,400}?)\1", r"\2", text[1:-1])
    if icon := _ICON.search(text):
        log.styling(icon[0])
        text = _ICON.sub("", text)
    text = _ENTITY.sub(_unescape, _BREAKS.sub("\n", strip_tags(text, log).strip()))
    return re.sub(rf"(?<=\$){_JOINER}(?=\$)", "", text)


def _unescape(match: re.Match[str]) -> str:
    if match[1]:
        # In "issue #12; then", nobody means a form feed. Our own control codes start with a zero.
        if _is_control(int(match[1])) and not match[0].startswith(("&", "#0")):
            return match[0]
        return character(int(match[1])) if int(match[1]) <= sys.maxunicode else match[0]
    known = html.entities.html5.get(f"{match[2]};")
    return known or match[0]


def _is_control(number: int) -> bool:
    return number < 0x20 or 0x7F <= number <= 0x9F


def code(char: str) -> str:
    return f"#{'0' * _is_control(ord(char))}{ord(char)};"


def escape(text: str, also: str = "") -> str:
    """One line that Mermaid draws as `text`. `also` holds what is syntax where it will stand."""
    text = re.sub(r"(?<=\$)(?=\$)", _JOINER, text)
    special = {match.start() for match in _SYNTAX.finditer(text)}
    return "".join(
        code(char) if index in special or char in also else BREAK if char == "\n" else char
        for index, char in enumerate(text)
    )


def quote(text: str, also: str = "") -> str:
    return f'"{escape(text, also) or " "}"'


def two_lines(name: str, detail: str) -> str:
    """A quoted label: the name, in bold if there is a detail below it."""
    return f'"<b>{escape(name)}</b>{BREAK}{escape(detail)}"' if detail else quote(name)


def defused(text: str, coded: str = "") -> str:
    """One line for mind maps and ER diagrams, which read even entities as HTML and Markdown.

    An invisible joiner breaks up most syntax, and the rest becomes characters that look alike.
    `coded` holds what must be an entity where the text will stand.
    """
    text = _EMPHASIS.sub(r"\\\g<0>", _JOINABLE.sub(_JOINER, one_line(text).translate(_ALIKE)))
    return "".join(code(char) if char in coded else char for char in text)


def undefused(text: str) -> str:
    return re.sub(r"\\([*_])", r"\1", text).strip("\u200b")


def as_title(text: str) -> str:
    """A title is drawn as it is, but for entities and the sign that opens a tag."""
    return re.sub(r"(?<=[#&])(?=#?\w+;)", _JOINER, text).replace("<", "<".translate(_ALIKE))

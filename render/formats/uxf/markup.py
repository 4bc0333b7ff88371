"""Users' text as lines that UMLet shows and does not obey, and back."""

import re

from render.scene import Line
from render.text import one_line

# UMLet has no escape character, but does not look past a zero-width space.
GUARD = "\u200b"
SEPARATOR = "--"

_MEANINGFUL_LINE = re.compile(
    r"[a-z_][a-z_0-9]*="  # any command, those of later versions too
    r"|//"
    r"|(-|--|-\.|-\.\.|\{innerclass|innerclass\})$"
    r"|([*/_]).+\2$"
)
_INSIDE_DOUBLE_ANGLE = re.compile(r"(?<=<)(?=<)|(?<=>)(?=>)")
_DOUBLE_ANGLE = re.compile(r"\\?(?:<<|>>)")
_SHOWN = {"<<": "«", ">>": "»", "\\<<": "<<", "\\>>": ">>"}


def escape(text: str) -> str:
    line = _INSIDE_DOUBLE_ANGLE.sub(GUARD, one_line(text))
    return GUARD + line if _MEANINGFUL_LINE.match(line) else line


def styled(line: Line) -> str:
    text = escape(line.text)
    if not text:
        return text
    if line.italic and text.startswith("/"):
        text = GUARD + text
    for marker, wanted in (("_", line.underline), ("/", line.italic), ("*", line.bold)):
        if wanted:
            text = marker + text + marker
    return text


def escape_label(text: str) -> str:
    """On a relation UMLet also reads a direction, as in "plan v", and `\\n`."""
    line = escape(text).replace("\\n", f"\\{GUARD}n")
    start = GUARD if line.startswith("< ") else ""
    end = GUARD if line.endswith((" >", " ^", " v")) else ""
    return start + line + end


def unstyled(line: str) -> Line:
    """What UMLet shows for a line of text."""
    markers = ""
    while len(line) > 2 and line[0] == line[-1] and line[0] in "*/_" and line[0] not in markers:
        markers, line = markers + line[0], line[1:-1]
    text = _DOUBLE_ANGLE.sub(lambda found: _SHOWN[found[0]], line)
    return Line(one_line(text), "*" in markers, "/" in markers, "_" in markers)

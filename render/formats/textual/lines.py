"""Numbered lines of pasted text, and the errors that point at one."""

import re
from dataclasses import dataclass

from diagram.core.notice import Notice, UserError

MAX_DEPTH = 10
MAX_BLANK_LINES = 3
QUOTED_LENGTH = 120

# A terminal's colour codes, control characters, marks without width, and halves of characters.
_INVISIBLE = re.compile(
    r"\x1b\[[\d;]*+m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]"
)
_PLAIN = str.maketrans(
    {"—": "--", "–": "--", "−": "-", "‐": "-", "‑": "-", "…": "...", "→": "->", "←": "<-"}
    | dict.fromkeys("“”„", '"')
)


@dataclass(frozen=True)
class Line:
    number: int
    # Stripped, with each run of white space as one space.
    text: str
    indent: int = 0

    @property
    def indented(self) -> bool:
        return self.indent > 0

    def saying(self, text: str) -> "Line":
        return Line(self.number, text.strip(), self.indent)

    @property
    def quoted(self) -> str:
        text = "".join(char if char.isprintable() else "�" for char in self.text[:QUOTED_LENGTH])
        return text + "…" * (len(self.text) > QUOTED_LENGTH)


def split_lines(text: str) -> list[Line]:
    rows = re.split(r"\r{0,2}\n|\r", _INVISIBLE.sub("", text))
    return [
        Line(
            number,
            " ".join(part.split()),
            len(part[: len(part) - len(part.lstrip())].expandtabs(4)),
        )
        for number, row in enumerate(rows, 1)
        if row or any(rows[max(0, number - 1 - MAX_BLANK_LINES) : number]) or number == 1
        for part in re.split("[\u2028\u2029]", row)
    ]


def plain_spellings(text: str) -> list[str]:
    """What a line may have been before a chat client prettified it, gentlest change first."""
    head, colon, label = text.partition(":")
    spellings = (head.translate(_PLAIN) + colon + label, text.translate(_PLAIN))
    return [spelling for spelling in dict.fromkeys(spellings) if spelling != text]


def unquote(text: str) -> str:
    quoted = len(text) > 1 and text[0] in '"“„”' and text[-1] in '"“”'
    return text[1:-1] if quoted else text


class SourceError(UserError):
    """A fault at one line."""

    def __init__(self, line: Line, notice: Notice) -> None:
        super().__init__(notice)
        self.line = line

    def __reduce__(self) -> tuple[type[UserError], tuple[Notice, ...]]:
        return UserError, self.notices


class Unsupported(SourceError):
    """A kind of diagram that has no typed model."""

    def __init__(self, line: Line, kind: str) -> None:
        notice = Notice(
            "Line {number} belongs to a diagram of the kind “{kind}”, which I cannot import.",
            number=line.number,
            kind=line.saying(kind).quoted,
        )
        super().__init__(line, notice)


class Misfit(Unsupported):
    """The source is not of the type that this reader reads. Another reader takes it."""

    def __init__(self, line: Line) -> None:
        super().__init__(line, "")


def unreadable(line: Line) -> SourceError:
    notice = Notice(
        "I cannot read line {number}: “{line}”. Correct or remove it and try again.",
        number=line.number,
        line=line.quoted,
    )
    return SourceError(line, notice)


class Unclosed(SourceError):
    def __init__(self, line: Line) -> None:
        notice = Notice(
            "Line {number} opens a block that is never closed: “{line}”. Add its end.",
            number=line.number,
            line=line.quoted,
        )
        super().__init__(line, notice)


class TooDeep(SourceError):
    """No line can be left out to mend it."""


def too_deep(line: Line) -> SourceError:
    notice = Notice(
        "Line {number} is nested more than {limit} levels deep: “{line}”. Flatten the diagram.",
        number=line.number,
        line=line.quoted,
        limit=MAX_DEPTH,
    )
    return TooDeep(line, notice)

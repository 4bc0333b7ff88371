"""The statements of an SQL file that shape tables. A dump's rows are neither parsed nor kept."""

import re
from collections.abc import Iterator

_TOKEN = (
    r"--[^\n]*+|/\*.*?(?:\*/|\Z)|{string}|\"[^\"\n]*+\"|`[^`\n]*+`|(?P<tag>\$\w*+\$).*?(?:(?P=tag)|\Z)"
    r"|(?P<end>FROM stdin;\n.*?(?:^\\\.$|\Z)|;|^[ \t]*+(?:GO|/|\\\w[^\n]*+)[ \t]*+$|\Z)"
)
_FLAGS = re.S | re.M | re.I
_STANDARD = re.compile(_TOKEN.format(string=r"\bE'(?:[^'\\]++|\\.)*+'|'[^']*+'"), _FLAGS)
_MYSQL = re.compile(_TOKEN.format(string=r"^#[^\n]*+|'(?:[^'\\]++|\\.)*+'"), _FLAGS)
_REMARKS = re.compile(r"(?:\s++|--[^\n]*+|#[^\n]*+|/\*.*?\*/)*+", re.S)
_SHAPES = re.compile(
    r"create\s+(?:or\s+replace\s+|unlogged\s+|foreign\s+)?table\b|(?:alter|drop|rename)\s+table\b"
    r"|create\s+unique\s",
    re.I,
)
_ROWS = re.compile(r"(?:insert|replace|copy)\b", re.I)
# What undoes a migration stands after this in its file.
_DOWN = re.compile(r"(?im)^-- ?(?:\+goose down|\+migrate down|migrate:down|!downs|//@undo)")
_SIGNS = {
    "mysql": r"`|\bENGINE ?=|\bAUTO_INCREMENT\b",
    "tsql": r"\[dbo\]|^GO$|\bIDENTITY ?\(\d|\bNVARCHAR\b|\bUNIQUEIDENTIFIER\b",
    "oracle": r"\bVARCHAR2\b|\bNUMBER ?\(",
    "sqlite": r"\bAUTOINCREMENT\b|\bPRAGMA\b|\bWITHOUT ROWID\b",
}


def dialects(text: str) -> list[str]:
    """The likeliest first."""
    plain = re.sub(r"--.*", "", text[:100_000])
    likely = [name for name, signs in _SIGNS.items() if re.search(signs, plain, re.I | re.M)]
    return list(dict.fromkeys((*likely, "postgres", *_SIGNS)))


def without_rows(text: str) -> str:
    """Lines keep their numbers."""
    pieces, position = [], 0
    for start, _, after in _spans(text):
        if _ROWS.match(text, start):
            pieces += [text[position:start], "\n" * text.count("\n", start, after)]
            position = after
    return "".join(pieces) + text[position:]


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    line, position = 1, 0
    for start, end, _ in _spans(_DOWN.split(text, maxsplit=1)[0]):
        if _SHAPES.match(text, start):
            line, position = line + text.count("\n", position, start), start
            yield line, text[start:end]


def _spans(text: str) -> Iterator[tuple[int, int, int]]:
    """Where each starts, ends, and where its end mark ends."""
    start = 0
    for token in (_MYSQL if dialects(text)[0] == "mysql" else _STANDARD).finditer(text):
        if token["end"] is not None:
            remarks = _REMARKS.match(text, start, token.start())
            yield remarks.end() if remarks else start, token.start(), token.end()
            start = token.end()

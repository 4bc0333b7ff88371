"""The statements of an SQL file that shape tables. A dump's rows are neither parsed nor kept."""

import re
from collections.abc import Iterator, Sequence

from pipeline.code.files import SourceFile

_FLAGS = re.S | re.M | re.I
# Many scripts have no semicolons, or put a statement inside a condition.
_TOKEN = r"""
    --[^\n]*+ | /\*.*?(?:\*/|\Z) | {string} | "[^"\n]*+" | `[^`\n]*+`
  | (?P<opening>\bDO\s++\$\w*+\$) | (?P<tag>\$\w*+\$).*?(?:(?P=tag)|\Z)
  | (?P<batch>^[ \t]*+(?:GO|/|DELIMITER[ \t]++\S++)[ \t]*+$|\Z)
  | (?P<end>FROM\ stdin;\n.*?(?:^\\\.$|\Z) | ; | ^\\\w[^\n]*+ | ^[ \t]*+END(?=\s*+^GO$)
    | (?:^|\b(?:BEGIN|THEN)\b)(?=[ \t]*+(?:insert\s|create\s|(?:alter|drop)\s+table\b|exec\s)))
"""
_STANDARD = re.compile(_TOKEN.format(string=r"\bE'(?:[^'\\]++|\\.)*+'|'[^']*+'"), _FLAGS | re.X)
_MYSQL = re.compile(_TOKEN.format(string=r"^\#[^\n]*+|'(?:[^'\\]++|\\.)*+'"), _FLAGS | re.X)
_REMARKS = re.compile(r"(?:\s++|--[^\n]*+|#[^\n]*+|/\*.*?\*/)*+", re.S)
_SHAPES = re.compile(
    r"create\s+(?:or\s+replace\s+|unlogged\s+|foreign\s+)?table\s++(?!#)|create\s+unique\s"
    r"|(?:alter|drop|rename)\s+table\s++(?!#)|drop\s+index\b|exec\w*+\s+(?:sys\.)?sp_rename\b",
    re.I,
)
_ROUTINE = re.compile(
    r"(?:create|alter)\s+(?:or\s+\w+\s+|definer\s*=\S+\s+)*(?:proc\w*|function|trigger|package)\b",
    re.I,
)
_BATCHES = re.compile(r"(?im)^(?:GO|/|DELIMITER \S+)[ \t]*$")
_ROWS = re.compile(r"(?:insert|replace|copy|update|merge)\b", re.I)
# What undoes a migration stands after this in its file.
_DOWN = re.compile(r"(?im)^-- ?(?:\+goose down|\+migrate down|migrate:down|!downs|//@undo)")
_UNDOES = re.compile(r"(?:^|[/.])(?:down|rollback|undo)\.sql$|(?:^|/)U\d[^/]*__", re.I)
_SIGNS = {
    "mysql": r"`|\bENGINE ?=|\bAUTO_INCREMENT\b",
    "tsql": r"\[dbo\]|^GO$|\bIDENTITY ?\(\d|\bNVARCHAR\b|\bUNIQUEIDENTIFIER\b",
    "oracle": r"\bVARCHAR2\b|\bNUMBER ?\(",
    "sqlite": r"\bAUTOINCREMENT\b|\bPRAGMA\b|\bWITHOUT ROWID\b",
}


def in_order(files: Sequence[SourceFile]) -> list[SourceFile]:
    """As migrations run: V1, V1.1, V2, V10 and then Flyway's repeatable ones. None that undoes."""

    def rank(file: SourceFile) -> list[tuple[int, str]]:
        path = re.sub(r"(?<![^/])R__", "~", file.path).lower()
        # In a version, what ends it comes before what goes on with it.
        parts = re.findall(r"\d{1,18}|\D+", re.sub(r"(?<=\d)[._](?=\d)", "~", path))
        return [(int(part), "") if part.isdecimal() else (-1, part) for part in parts]

    def undoes(path: str) -> bool:
        return bool(_UNDOES.search(path)) or path.replace("down.sql", "up.sql") in paths - {path}

    paths = {file.path for file in files if file.path.endswith("up.sql")}
    return sorted((f for f in files if not (files[1:] and undoes(f.path))), key=rank)


def dialects(text: str) -> list[str]:
    """The likeliest first."""
    plain = re.sub(r"(?s)--[^\n]*|'[^']*'|/\*(?!!).*?(?:\*/|\Z)", "", text[:100_000])
    likely = [name for name, signs in _SIGNS.items() if re.search(signs, plain, re.I | re.M)]
    return list(dict.fromkeys((*likely, "postgres", *_SIGNS)))


def without_rows(text: str) -> str:
    """Lines keep their numbers."""
    pieces, position = [], 0
    for start, _, after in _spans(text):
        if _ROWS.match(text, start):
            # What ended it may be needed for the next.
            is_data = text.endswith((";", "\\."), start, after) or after == len(text)
            end = after if is_data else max(start, text.rfind("\n", start, after))
            pieces += [text[position:start], "\n" * text.count("\n", start, end)]
            position = end
    return "".join(pieces) + text[position:]


def statements(text: str) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    line, position = 1, 0
    for start, end, _ in _spans(_DOWN.split(text, maxsplit=1)[0]):
        if _SHAPES.match(text, start, end):
            line, position = line + text.count("\n", position, start), start
            yield line, text[start:end]


def _spans(text: str) -> Iterator[tuple[int, int, int]]:
    """Where each starts, ends, and where its end mark ends. A routine is one, whatever it holds."""
    tokens, has_batches = (
        _MYSQL if dialects(text)[0] == "mysql" else _STANDARD,
        _BATCHES.search(text),
    )
    start = position = _after_remarks(text, 0)
    block = ""
    while position <= len(text) and (token := tokens.search(text, position)):
        position = max(token.end(), token.start() + 1)
        is_end = token["end"] is not None and not (has_batches and _ROUTINE.match(text, start))
        # The statements of a `DO` block run at once, so they count.
        if token["opening"] or (block and token["tag"] == block):
            block = token["opening"].split()[-1] if token["opening"] else ""
            is_end, position = True, token.end("opening" if block else "tag")
        if (is_end or token["batch"] is not None) and (token.start() > start or token[0]):
            after = min(position, token.end())
            yield start, max(start, token.start()), after
            start = _after_remarks(text, after)
            position = max(position, start)


def _after_remarks(text: str, start: int) -> int:
    remarks = _REMARKS.match(text, start)
    return remarks.end() if remarks else start

"""Rows and cells from text: Markdown, JSON, or values with a separator."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

_SEPARATORS = "\t;,|"
_RULE = re.compile(r"[\s|:+]*+-[\s|:+-]*+")
_FENCE = re.compile(r"^[ \t]*```(?:(?:csv|tsv|json|md|markdown|text)?[ \t]*$)?|```[ \t]*$", re.M)
# Terminal colours, controls, and halves of characters.
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\0-\x08\x0e-\x1b\ud800-\udfff]")
_EMPHASIS = re.compile(r"(\*\*|__|`)(.+)\1")
_JSON_START = re.compile(r'^[ \t]*+(?=\[\s*[{\[]|\{\s*")', re.M)
_QUOTED = re.compile(r'"([^"\n]*)"')
# Objects that each have keys of their own would make a table of their number squared.
_MOST_JSON_CELLS = 1_000_000


@dataclass(frozen=True)
class Row:
    # As its author counts it: in the spreadsheet, the file or the JSON list.
    number: int
    cells: list[str]
    # A quote that is not closed has taken in the rows below.
    is_open: bool = False


Grid = list[Row]


def readings(text: str) -> Iterator[list[Grid]]:
    """Each way to find tables in the text. The column names decide which one is right."""
    text = _bare(text)
    yield _json_grids(text)
    yield _markdown_grids(text)
    for separator in _SEPARATORS:
        if separator in text:
            yield [_separated(text, separator)]
    # Chat clients turn pasted tabs into spaces.
    yield [_aligned(text)]


def broken_json(text: str) -> Row | None:
    """The line at which it breaks, with all of its strings, some of which may name columns."""
    text = _bare(text)
    try:
        _json_values(text)
    except json.JSONDecodeError as error:
        return _row(error.lineno, list(dict.fromkeys(_QUOTED.findall(text))))
    except (ValueError, RecursionError):
        pass
    return None


def _bare(text: str) -> str:
    text = _UNPRINTABLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return _FENCE.sub("", text).strip("\n")


def _row(number: int, cells: list[str], *, is_open: bool = False) -> Row:
    plain = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells]
    return Row(number, plain, is_open)


def _separated(text: str, separator: str) -> Grid:
    # With the empty line, a quote that is open in the last row spans lines too.
    lines = list(io.StringIO(text + "\n\n"))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, first = [], 0
    try:
        for number, cells in enumerate(reader, 1):
            own, first = lines[first : reader.line_num], reader.line_num
            is_open = len(own) > 1 and not _is_well_quoted(own, separator)
            rows.append(_row(number, cells, is_open=is_open))
    except csv.Error:
        return []
    return rows


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _aligned(text: str) -> Grid:
    rows = [_row(n, re.split(r" {2,}", line.strip())) for n, line in enumerate(text.split("\n"), 1)]
    # An empty cell leaves no trace here, so a shorter row cannot be told from a shifted one.
    return rows if len({len(row.cells) for row in rows} - {1}) == 1 else []


def _markdown_grids(text: str) -> list[Grid]:
    tables: list[list[str]] = []
    # Rows after an empty line go on with the table, unless they have a rule of their own.
    may_go_on = False
    for has_bars, group in groupby(text.split("\n"), key=lambda line: "|" in line):
        lines = list(group)
        rows = [line for line in lines if not _RULE.fullmatch(line)]
        if not has_bars:
            may_go_on = may_go_on and not "".join(lines).strip()
        elif len(rows) < len(lines):
            tables.append(rows)
            may_go_on = True
        elif may_go_on:
            tables[-1] += rows
    return [[_row(n, _markdown_cells(line)) for n, line in enumerate(rows, 1)] for rows in tables]


def _markdown_cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    stripped = (cell.replace(r"\|", "|").strip() for cell in cells)
    return [marked[2] if (marked := _EMPHASIS.fullmatch(cell)) else cell for cell in stripped]


def _json_grids(text: str) -> list[Grid]:
    try:
        values = _json_values(text)
        # The values themselves are the rows of JSON Lines.
        return [_json_grid(entries) for value in (*values, values) for entries in _lists_in(value)]
    except (ValueError, RecursionError):
        # The objects that still parse would be only a part of the table.
        return []


def _json_values(text: str) -> list[object]:
    values: list[object] = []
    position = 0
    while start := _JSON_START.search(text, position):
        value, position = json.JSONDecoder().raw_decode(text, start.end())
        values.append(value)
    return values


def _lists_in(value: object) -> list[list[object]]:
    if isinstance(value, dict):
        return [entries for inner in value.values() for entries in _lists_in(inner)]
    return [value] if isinstance(value, list) and value else []


def _json_grid(entries: list[object]) -> Grid:
    records = [entry for entry in entries if isinstance(entry, dict)]
    if len(records) == len(entries):
        keys = list(dict.fromkeys(key for record in records for key in record))
        if len(keys) * len(records) > _MOST_JSON_CELLS:
            return []
        table = [keys, *([record.get(key) for key in keys] for record in records)]
        return [_row(number, list(map(_json_text, cells))) for number, cells in enumerate(table)]
    lists = (entry if isinstance(entry, list) else [entry] for entry in entries)
    return [_row(number, list(map(_json_text, cells))) for number, cells in enumerate(lists, 1)]


def _json_text(value: object) -> str:
    if isinstance(value, dict):
        # A person or another task, as trackers write them.
        names = (value[key] for key in ("displayName", "name", "title", "id") if value.get(key))
        return _json_text(next(names, list(value.values())))
    if isinstance(value, list):
        return "; ".join(map(_json_text, value))
    return "" if value is None else _UNPRINTABLE.sub("", str(value))

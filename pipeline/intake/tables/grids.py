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
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_EMPHASIS = re.compile(r"(\*\*|__|`)(.+)\1")
_JSON_START = re.compile(r'^[ \t]*+(?=\[\s*[{\[]|\{\s*")', re.M)


@dataclass(frozen=True)
class Row:
    # As its author counts it: in the spreadsheet, the file or the JSON list.
    number: int
    cells: list[str]


Grid = list[Row]


def readings(text: str) -> Iterator[list[Grid]]:
    """Each way to find tables in the text. The column names decide which one is right."""
    text = _TERMINAL_COLOUR.sub("", text).replace("\0", "")
    text = _FENCE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).strip("\n")
    yield list(_json_grids(text))
    yield list(_markdown_grids(text))
    for separator in _SEPARATORS:
        if separator in text:
            yield [_separated(text, separator)]
    # Chat clients turn pasted tabs into spaces.
    yield [_aligned(text)]


def _row(number: int, cells: list[str]) -> Row:
    return Row(number, [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells])


def _separated(text: str, separator: str) -> Grid:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return [_row(number, cells) for number, cells in enumerate(reader, 1)]
    except csv.Error:
        return []


def _aligned(text: str) -> Grid:
    rows = [_row(n, re.split(r" {2,}", line.strip())) for n, line in enumerate(text.split("\n"), 1)]
    # An empty cell leaves no trace here, so a shorter row cannot be told from a shifted one.
    return rows if len({len(row.cells) for row in rows} - {1}) == 1 else []


def _markdown_grids(text: str) -> Iterator[Grid]:
    for has_bars, group in groupby(text.split("\n"), key=lambda line: "|" in line):
        lines = list(group)
        rows = [line for line in lines if not _RULE.fullmatch(line)]
        if has_bars and len(rows) < len(lines):
            yield [_row(number, _markdown_cells(line)) for number, line in enumerate(rows, 1)]


def _markdown_cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    stripped = (cell.replace(r"\|", "|").strip() for cell in cells)
    return [marked[2] if (marked := _EMPHASIS.fullmatch(cell)) else cell for cell in stripped]


def _json_grids(text: str) -> Iterator[Grid]:
    values: list[object] = []
    position = 0
    while start := _JSON_START.search(text, position):
        try:
            value, position = json.JSONDecoder().raw_decode(text, start.end())
        except (ValueError, RecursionError):
            # The objects that still parse would be only a part of the table.
            return
        values.append(value)
    # The values themselves are the rows of JSON Lines.
    for value in (*values, values):
        for entries in value.values() if isinstance(value, dict) else (value,):
            if isinstance(entries, list) and entries:
                yield _json_grid(entries)


def _json_grid(entries: list[object]) -> Grid:
    records = [entry for entry in entries if isinstance(entry, dict)]
    if len(records) == len(entries):
        keys = list(dict.fromkeys(key for record in records for key in record))
        table = [keys, *([_json_text(record.get(key)) for key in keys] for record in records)]
        return [_row(number, cells) for number, cells in enumerate(table)]
    lists = (entry if isinstance(entry, list) else [entry] for entry in entries)
    return [_row(number, list(map(_json_text, cells))) for number, cells in enumerate(lists, 1)]


def _json_text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_json_text, value))
    return "" if value is None else str(value)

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
_JSON_START = re.compile(r'^[ \t]*(?:\[\s*[{\[]|\{\s*")', re.M)
_JSON_ATTEMPTS = 20


@dataclass(frozen=True)
class Row:
    # As its author counts it: in the spreadsheet, the file or the JSON list.
    number: int
    cells: list[str]


Grid = list[Row]


def grids(text: str) -> Iterator[Grid]:
    """Each way to read the text as a table. The column names decide which one is right."""
    text = _TERMINAL_COLOUR.sub("", text).replace("\0", "")
    text = _FENCE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")).strip("\n")
    yield from _json_grids(text)
    yield from _markdown_grids(text)
    for separator in _SEPARATORS:
        if separator in text:
            yield _separated(text, separator)
    # Chat clients turn pasted tabs into spaces.
    yield [_row(n, re.split(r" {2,}", line)) for n, line in enumerate(text.split("\n"), 1)]


def _row(number: int, cells: list[str]) -> Row:
    return Row(number, [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells])


def _separated(text: str, separator: str) -> Grid:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return [_row(number, cells) for number, cells in enumerate(reader, 1)]
    except csv.Error:
        return []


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
    position = failures = 0
    while failures < _JSON_ATTEMPTS and (start := _JSON_START.search(text, position)):
        try:
            value, position = _json_at(text, start.start())
            values.append(value)
        except (ValueError, RecursionError):
            position, failures = start.end(), failures + 1
    # After a fault, the objects that still parse are only a part of the table.
    if failures:
        return
    # The values themselves are the rows of JSON Lines.
    for value in (*values, values):
        for entries in value.values() if isinstance(value, dict) else (value,):
            if isinstance(entries, list) and entries:
                yield _json_grid(entries)


def _json_at(text: str, start: int) -> tuple[object, int]:
    start += re.match(r"\s*", text[start:]).end()  # type: ignore[union-attr]
    return json.JSONDecoder().raw_decode(text, start)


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

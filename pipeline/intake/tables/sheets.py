"""XLSX workbooks as Markdown tables, so that all later steps work on text."""

import datetime
import io
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet


@dataclass(frozen=True)
class Sheet:
    name: str
    # From row 1 and with the empty ones, so that a row keeps the number that people see.
    rows: list[list[str]]


def read_sheets(data: bytes) -> list[Sheet]:
    """The visible sheets that hold something. A damaged file raises whatever openpyxl raises."""
    from openpyxl import load_workbook

    with warnings.catch_warnings():
        # About styles and extensions, none of which we read.
        warnings.simplefilter("ignore")
        results = load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
        typed = load_workbook(io.BytesIO(data), keep_links=False)
    visible = [sheet for sheet in results.worksheets if sheet.sheet_state == "visible"]
    sheets = [Sheet(sheet.title, _rows(sheet, typed[sheet.title])) for sheet in visible]
    return [sheet for sheet in sheets if sheet.rows]


def as_text(sheets: list[Sheet]) -> str:
    return "\n\n".join(f"## {sheet.name}\n\n{_markdown(sheet.rows)}" for sheet in sheets)


def _rows(results: "Worksheet", typed: "Worksheet") -> list[list[str]]:
    texts: dict[tuple[int, int], str] = {}
    # The public iterators would create every cell up to the last formatted one, often millions.
    for place, cell in typed._cells.items():
        if cell.value is not None:
            result = results.cell(*place)
            # A formula that no spreadsheet has computed yet must not pass for an empty cell.
            is_pending = result.value is None and result.data_type == "n"
            texts[place] = _text(cell.value if is_pending else result.value, cell.number_format)
    if not any(texts.values()):
        return []
    height, width = (max(numbers) for numbers in zip(*texts, strict=True))
    for merged in typed.merged_cells.ranges:
        for row in range(merged.min_row + 1, min(merged.max_row, height) + 1):
            texts[row, merged.min_col] = texts.get((merged.min_row, merged.min_col), "")
    return [
        [texts.get((row, column), "") for column in range(1, width + 1)]
        for row in range(1, height + 1)
    ]


def _text(value: object, number_format: str) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{value * 100:.12g}%" if "%" in number_format else f"{value:.15g}"
    return "" if value is None else " ".join(str(value).split())


def _markdown(rows: list[list[str]]) -> str:
    first, *others = ([cell.replace("|", r"\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in (first, ["---"] * len(first), *others))

"""From a text that is a table to its plan, with an account of how it was read."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from diagram.core.linking import link
from diagram.core.naming import listed
from diagram.core.notice import Notice, UserError
from diagram.types import DiagramType, FurtherDiagram
from diagram.types.gantt.schedule import with_start
from pipeline.intake.origins import Requirements
from pipeline.intake.tables.columns import (
    NAMING,
    Kind,
    Table,
    columns_of,
    lacking,
    nearly_recognise,
    recognise,
)
from pipeline.intake.tables.dates import Order, stated_order
from pipeline.intake.tables.grids import Grid, broken_json, readings
from pipeline.intake.tables.people import organisation_chart
from pipeline.intake.tables.steps import flowchart
from pipeline.intake.tables.tasks import DateOrderError, gantt_chart

_KINDS: dict[DiagramType | None, tuple[Kind, ...]] = {
    None: ("tasks", "people", "steps"),
    "gantt": ("tasks",),
    "mindmap": ("people",),
    "flowchart": ("steps",),
}
# More words beside a table are worth a remark; many more make it a document with a table in it.
_REMARK_WORDS = 12
_DOCUMENT_WORDS = 80
_FAULTS_NAMED = 8
# Bounds the work here. The limit of elements in a diagram is checked when it is drawn.
_MAX_ROWS = 2000
_MEANINGS = {
    "task": Notice("task"),
    "id": Notice("id"),
    "serial": Notice("id"),
    "outline": Notice("outline number"),
    "level": Notice("outline level"),
    "parent": Notice("part of"),
    "parent_name": Notice("part of"),
    "start": Notice("start"),
    "end": Notice("last day"),
    "duration": Notice("duration"),
    "after": Notice("depends on"),
    "section": Notice("section"),
    "owner": Notice("owner"),
    "progress": Notice("progress"),
    "milestone": Notice("milestone"),
    "name": Notice("name"),
    "first_name": Notice("first name"),
    "last_name": Notice("last name"),
    "email": Notice("email"),
    "manager": Notice("manager"),
    "position": Notice("position"),
    "step": Notice("step"),
    "lane": Notice("lane"),
    "next": Notice("next step"),
    "condition": Notice("condition"),
}
# By the first meaning of the group, with names that are recognised.
_NEEDED_COLUMNS = {
    "task": Notice("“Task”"),
    "start": Notice("“Start”, “End” or “Duration”"),
    "name": Notice("“Name”"),
    "manager": Notice("“Manager”"),
    "step": Notice("“Step”"),
    "next": Notice("“Next step”"),
}


@dataclass(frozen=True)
class TablePlan:
    diagram: FurtherDiagram
    warnings: tuple[Notice, ...]


async def is_table(given: Requirements, type_: DiagramType | None) -> bool:
    tables, _ = await asyncio.to_thread(_tables_in, given, type_)
    return bool(tables)


def read_table(given: Requirements, type_: DiagramType | None) -> TablePlan | None:
    """None if the text is no table for this type. Raises `UserError` for one with faults."""
    tables, beside = _tables_in(given, type_)
    if not tables:
        _check_json(given, type_)
        return None
    table = tables[0]
    _check(table)
    try:
        diagram, notices = _plan(table, given.text)
    except DateOrderError:
        raise
    except UserError as error:
        raise UserError(*_first_few(error.notices)) from None
    notices = [*_account(table), *notices]
    if len(tables) > 1:
        notices.append(
            Notice(
                "I found {count} tables and read the first. Send each of the others on its own.",
                count=len(tables),
            )
        )
    if beside > _REMARK_WORDS:
        notices.append(Notice("I used the table alone, not the text around it."))
    return TablePlan(diagram, tuple(notices))


def _tables_in(given: Requirements, type_: DiagramType | None) -> tuple[list[Table], int]:
    """Those with rows first, and the number of words beside them."""
    if (kinds := _KINDS.get(type_)) is None:
        return [], 0
    tables = _found(given, lambda grid: recognise(grid, kinds))
    is_sure = bool(tables and type_)
    # To say what it lacks. A whole table of another kind lacks nothing, and is for the model.
    if type_ and not tables and not _found(given, lambda grid: recognise(grid, _KINDS[None])):
        tables = _found(given, lambda grid: nearly_recognise(grid, kinds[0]))
    tables.sort(key=lambda table: not table.records)
    inside = _words(" ".join(table.text for table in tables))
    beside = _words_beside(given.text, inside)
    allowed = max(_DOCUMENT_WORDS, len(inside)) if tables and tables[0].records else 0
    return (tables if is_sure or beside <= allowed else []), beside


def _found(given: Requirements, table_in: Callable[[Grid], Table | None]) -> list[Table]:
    tables: list[Table] = []
    for piece in _pieces(given):
        found = ([t for grid in grids if (t := table_in(grid))] for grids in readings(piece))
        tables += next(filter(None, found), [])
    return tables


def _pieces(given: Requirements) -> list[str]:
    """Each file and message on its own, so that rows keep their numbers."""
    return [given.text[origin.start : origin.end] for origin in given.origins] or [given.text]


def _check_json(given: Requirements, type_: DiagramType | None) -> None:
    """A model would read most of a broken table, and nobody would know which part."""
    if type_ is None or type_ not in _KINDS:
        return
    [kind] = _KINDS[type_]
    for row in filter(None, map(broken_json, _pieces(given))):
        inside = [*_words(" ".join(row.cells)), "true", "false", "null"]
        is_document = _words_beside(given.text, inside) > _DOCUMENT_WORDS
        if not (is_document or lacking(kind, columns_of(row, kind))):
            raise UserError(
                Notice(
                    "The table's JSON breaks at line {line}. Look there for a comma, quote or "
                    "bracket that is missing or one too many.",
                    line=row.number,
                )
            )


def _stated_order(table: Table, text: str) -> Order | None:
    """In the words around the table, or a heading. A task may mention "mm/dd" too."""
    return stated_order(text, but_not_in=table.text) or stated_order(
        " ".join(table.headings.values())
    )


def _plan(table: Table, text: str) -> tuple[FurtherDiagram, list[Notice]]:
    if table.kind == "tasks":
        chart, notices = gantt_chart(table, _stated_order(table, text))
        chart, assumed = with_start(link(chart), date.today())
        return chart, [*notices, *assumed]
    diagram, notices = (organisation_chart if table.kind == "people" else flowchart)(table)
    return link(diagram), notices


def _check(table: Table) -> None:
    if missing := lacking(table.kind, table.headings):
        raise UserError(
            Notice(
                "The table lacks a column that I need: {columns}. Add one of that name, or "
                "describe the plan in words.",
                columns=_NEEDED_COLUMNS[missing[0]],
            )
        )
    if table.open_rows:
        raise UserError(
            Notice(
                "Row {row} opens a quote that it does not close. Close or remove it.",
                row=table.open_rows[0],
            )
        )
    if not table.records:
        raise UserError(Notice("The table has column names but no rows. Send it with its rows."))
    if len(table.records) > _MAX_ROWS:
        raise UserError(
            Notice(
                "The table has {count} rows, and I read up to {limit}. Send a part of it.",
                count=len(table.records),
                limit=_MAX_ROWS,
            )
        )
    naming = NAMING[table.kind]
    faults = [
        Notice(
            "Row {row} has more cells than there are columns. Put quotes around a value that "
            "holds the separator.",
            row=row,
        )
        for row in table.overlong_rows
    ] + [
        Notice("Row {row} has no name. Give it one, or delete the row.", row=record.row)
        for record in table.records
        if not record[naming]
    ]
    if faults:
        raise UserError(*_first_few(faults))


def _account(table: Table) -> list[Notice]:
    columns = (
        Notice("“{column}” as {meaning}", column=column, meaning=_MEANINGS[meaning])
        for meaning, column in table.headings.items()
    )
    count = len(table.records)
    notices = [Notice("Rows read: {count}, with {columns}.", count=count, columns=listed(columns))]
    if table.unused_headings:
        unused = listed(f"“{heading}”" for heading in table.unused_headings)
        notices.append(Notice("Columns not used: {columns}.", columns=unused))
    if table.skipped_rows:
        rows = listed(map(str, table.skipped_rows))
        notices.append(Notice("Rows left out as totals or remarks: {rows}.", rows=rows))
    return notices


def _first_few(faults: Sequence[Notice]) -> list[Notice]:
    further = len(faults) - _FAULTS_NAMED
    more = [Notice("Further faults: {count}.", count=further)] if further > 0 else []
    return [*faults[:_FAULTS_NAMED], *more]


def _words_beside(text: str, inside: list[str]) -> int:
    known = set(inside)
    return sum(word not in known for word in _words(text))


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]{2,}", text.lower())

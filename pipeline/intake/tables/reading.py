"""From a text that is a table to its plan, with an account of how it was read."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from diagram.gantt.schedule import with_start
from diagram.linking import link
from diagram.naming import listed
from diagram.notice import Notice, UserError
from diagram.types import DiagramType, PlanDiagram
from pipeline.intake.origins import Requirements
from pipeline.intake.tables.columns import NAMING, Kind, Table, recognise
from pipeline.intake.tables.dates import stated_order
from pipeline.intake.tables.grids import readings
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
    "manager": Notice("manager"),
    "position": Notice("position"),
    "step": Notice("step"),
    "lane": Notice("lane"),
    "next": Notice("next step"),
    "condition": Notice("condition"),
}


@dataclass(frozen=True)
class TablePlan:
    diagram: PlanDiagram
    warnings: tuple[Notice, ...]


async def is_table(given: Requirements, type_: DiagramType | None) -> bool:
    tables, _ = await asyncio.to_thread(_tables_in, given, type_)
    return bool(tables)


def read_table(given: Requirements, type_: DiagramType | None) -> TablePlan | None:
    """None if the text is no table for this type. Raises `UserError` for one with faults."""
    tables, beside = _tables_in(given, type_)
    if not tables:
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
    tables: list[Table] = []
    # Each file and message on its own, so that rows keep their numbers.
    for piece in [given.text[o.start : o.end] for o in given.origins] or [given.text]:
        found = (
            [t for grid in grids if (t := recognise(grid, kinds))] for grids in readings(piece)
        )
        tables += next(filter(None, found), [])
    tables.sort(key=lambda table: not table.records)
    inside = _words(" ".join(table.text for table in tables))
    known = set(inside)
    beside = sum(word not in known for word in _words(given.text))
    allowed = max(_DOCUMENT_WORDS, len(inside)) if tables and tables[0].records else 0
    return ([] if type_ is None and beside > allowed else tables), beside


def _plan(table: Table, text: str) -> tuple[PlanDiagram, list[Notice]]:
    if table.kind == "tasks":
        chart, notices = gantt_chart(table, stated_order(text))
        chart, assumed = with_start(link(chart), date.today())
        return chart, [*notices, *assumed]
    diagram, notices = (organisation_chart if table.kind == "people" else flowchart)(table)
    return link(diagram), notices


def _check(table: Table) -> None:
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


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]{2,}", text.lower())

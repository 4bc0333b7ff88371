"""A table of tasks as a Gantt chart."""

import re
import unicodedata
from datetime import date

from diagram.gantt.model import MAX_DURATION, Dependency, GanttDiagram, Section, Task
from diagram.naming import listed
from diagram.notice import Notice, UserError
from pipeline.intake.tables.columns import Record, Table
from pipeline.intake.tables.dates import Order, read_date, shown_order
from pipeline.intake.tables.references import Directory, cycle_in, is_nothing, item_id

_NUMBER = r"\d{1,9}(?:[.,]\d*)?(?:e[+-]?\d\d?)?|[.,]\d+"
# A thousand and more in one country, one and a bit in another.
_TWO_NUMBERS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WORKING = "work(?:ing)? ?days?|business days?|arbeitstagen?|arbeitstag|werktagen?|werktag"
# In calendar days and in working days.
_UNITS = {
    f"d|days?|t|tage?n?|calendar days?|kalendertagen?|{_WORKING}": (1.0, 1.0),
    "w|wks?|weeks?|wo|wochen?": (7, 5),
    "mo|mons?|months?|monate?n?": (30, 21),
    "h|hrs?|hours?|std|stunden?": (1 / 8, 1 / 8),
}
_YES = re.compile(r"yes|y|ja|j|x|true|wahr|1|✓|✔", re.I)
_DONE = re.compile(r"done|completed?|finished|closed|erledigt|fertig|abgeschlossen", re.I)
_YEARS = range(1900, 3000)
# How project planners write the ordinary dependency: 3FS, or 3EA in German.
_FINISH_TO_START = re.compile(r"(?<=\d)(?:FS|EA)$")


class DateOrderError(UserError):
    """The dates can be read two ways. Saying "day first" or "month first" settles it."""


def gantt_chart(table: Table, stated: Order | None) -> tuple[GanttDiagram, list[Notice]]:
    reader = _Reader(table, stated or _order_of(table))
    names = {record.row: record["task"] for record in table.records}
    directory = Directory(table.records, names)
    tasks = [reader.task(record, directory.id_of(record.row)) for record in table.records]
    earlier = {record.row: _predecessors(record, directory) for record in table.records}
    if faults := [*reader.faults, *directory.faults, *cycle_in(earlier, names)]:
        raise UserError(*faults)
    sections = dict.fromkeys(filter(None, (record["section"] for record in table.records)))
    chart = GanttDiagram(
        working_days=reader.working_days,
        sections=[Section(id=item_id("section", name), name=name) for name in sections],
        tasks=tasks,
        dependencies=[
            Dependency(source=directory.id_of(source), target=directory.id_of(row))
            for row, sources in earlier.items()
            for source in sources
        ],
    )
    return chart, reader.notices()


def _predecessors(record: Record, directory: Directory) -> list[int]:
    names = directory.split(record["after"])
    plain = (name if directory.knows(name) else _FINISH_TO_START.sub("", name) for name in names)
    rows = (directory.find(name, record.row) for name in plain)
    return list(dict.fromkeys(row for row in rows if row is not None))


def _order_of(table: Table) -> Order:
    values = [(r.row, r[column]) for r in table.records for column in ("start", "end")]
    if shown := shown_order(value for _, value in values):
        return shown
    for row, value in values:
        if (day := read_date(value, "day")) != (month := read_date(value, "month")):
            raise DateOrderError(
                Notice(
                    "Is “{value}” in row {row} {day} or {month}? Add “day first” or “month "
                    "first” to your message, or write dates as year-month-day.",
                    value=value,
                    row=row,
                    day=str(day),
                    month=str(month),
                )
            )
    return "day"


class _Reader:
    """Reads a row's values, and collects what is wrong with them."""

    def __init__(self, table: Table, order: Order) -> None:
        self._table, self._order = table, order
        heading = table.headings.get("duration", "")
        durations = " ".join([heading, *(record["duration"] for record in table.records)])
        self.working_days = bool(re.search(_WORKING, durations, re.I))
        words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading))
        self._column_unit = next(filter(None, map(self._days_in, words)), 1.0)
        shares = [_number(record["progress"]) for record in table.records]
        known = [share for share in shares if share is not None]
        self._progress_unit = 100 if known and max(known) <= 1 else 1
        self._unread_progress: list[str] = []
        self.faults: list[Notice] = []

    def task(self, record: Record, id_: str) -> Task:
        start, end = self._date(record, "start"), self._date(record, "end")
        if start and end and end < start:
            self.faults.append(
                Notice(
                    "Row {row} ends on {end}, before it starts on {start}. Correct one of them.",
                    row=record.row,
                    start=str(start),
                    end=str(end),
                )
            )
        duration = self._duration(record)
        return Task(
            id=id_,
            name=record["task"],
            section=item_id("section", record["section"]) if record["section"] else None,
            start=start,
            end=end,
            duration=duration,
            milestone=duration == 0 or bool(_YES.fullmatch(record["milestone"])),
            owner=record["owner"],
            progress=self._progress(record),
        )

    def notices(self) -> list[Notice]:
        notices = []
        if any(record["duration"] for record in self._table.records) and not self.working_days:
            notices.append(Notice("Durations count calendar days, weekends included."))
        if self._unread_progress:
            values = listed(list(dict.fromkeys(self._unread_progress))[:5])
            notices.append(Notice("Not shown, as it is no percentage: {values}.", values=values))
        return notices

    def _date(self, record: Record, column: str) -> date | None:
        if is_nothing(value := record[column]):
            return None
        day = read_date(value, self._order)
        if day and day.year in _YEARS:
            return day
        self.faults.append(
            Notice(
                "Row {row}: “{value}” under {column} is no date. Write it like 2027-03-31.",
                row=record.row,
                value=value,
                column=self._table.headings[column],
            )
        )
        return None

    def _duration(self, record: Record) -> float | None:
        if is_nothing(value := record["duration"]):
            return None
        # A planner marks an estimate with a question mark.
        parts = re.fullmatch(r"([\d.,]+(?:[eE][+-]?\d+)?) ?(.*?)[.?]?", value)
        if parts and (number := _number(parts[1])) is not None:
            unit = self._days_in(parts[2]) if parts[2] else self._column_unit
            if unit and number * unit <= MAX_DURATION:
                return number * unit
        self.faults.append(
            Notice(
                "Row {row}: “{value}” under {column} is no duration of up to ten years. Write "
                "it like 3, 2.5 days or 2 weeks.",
                row=record.row,
                value=value,
                column=self._table.headings["duration"],
            )
        )
        return None

    def _days_in(self, unit: str) -> float | None:
        fitting = (days for words, days in _UNITS.items() if re.fullmatch(words, unit, re.I))
        days = next(fitting, None)
        return days[self.working_days] if days else None

    def _progress(self, record: Record) -> int | None:
        value = record["progress"]
        share = _number(value.removesuffix("%").strip())
        if share is not None:
            share *= 1 if value.endswith("%") else self._progress_unit
            if share <= 100:
                return round(share)
        if _DONE.fullmatch(value) or _YES.fullmatch(value):
            return 100
        if not is_nothing(value):
            self._unread_progress.append(f"“{value}”")
        return None


def _number(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text)
    if _TWO_NUMBERS.fullmatch(text) or not re.fullmatch(_NUMBER, text, re.I):
        return None
    return float(text.replace(",", "."))

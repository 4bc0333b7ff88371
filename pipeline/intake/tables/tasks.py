"""A table of tasks as a Gantt chart."""

import re
import unicodedata
from datetime import date

from diagram.core.naming import listed
from diagram.core.notice import Notice, UserError
from diagram.types.gantt.model import MAX_DURATION, Dependency, GanttDiagram, Section, Task
from diagram.types.gantt.schedule import hold_back
from pipeline.intake.tables.columns import Record, Table
from pipeline.intake.tables.dates import Order, read_date, shown_order, with_year_first
from pipeline.intake.tables.outline import Outline, parent_rows, with_usable_ids
from pipeline.intake.tables.references import Directory, cycle_in, is_nothing, item_id

_NUMBER = r"\d{1,9}(?:[.,]\d*)?(?:e[+-]?\d\d?)?|[.,]\d+"
# A thousand and more in one country, one and a bit in another.
_TWO_NUMBERS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WORKING = (
    r"(?:work|working|business)[ _-]?(?:day|week)|weekdays|(?:arbeits|werk)tag"
    r"|(?<![^\W\d])(?:wd|at)\b"
)
_CALENDAR = r"calendar|kalender|elapsed|(?<![^\W\d])(?:edays?|kt)\b"
# In calendar days and in working days.
_UNITS = {
    "d|e?days?|weekdays?|wd|t|at|kt|tage?n?": (1.0, 1.0),
    "w|wks?|weeks?|wo|wochen?": (7, 5),
    "mo|mons?|months?|monate?n?": (30, 21),
    "y|yrs?|years?|jahre?n?": (365, 260),
    "h|hrs?|hours?|std|stunden?": (1 / 8, 1 / 8),
    "mins?|minutes?|minuten?": (1 / 480, 1 / 480),
}
_OF_WHAT = "(?:(?:working|work|business|calendar|elapsed|arbeits|werk|kalender) ?)?"
# What a duration's heading says besides its unit.
_NO_UNIT = re.compile(
    "^(?:(?:est|estimated?|approx|planned|optional|ca|geplant|geschätzt)$"
    f"|(?:duration|dauer|length)?(?:in)?{_OF_WHAT})",
    re.I,
)
_YES = re.compile(r"yes|y|ja|j|x|true|wahr|1|✓|✔", re.I)
_DONE = re.compile(r"done|completed?|finished|closed|erledigt|fertig|abgeschlossen", re.I)
_YEARS = range(1900, 3000)
# How project planners write the ordinary dependency: 3FS, or 3EA in German.
_FINISH_TO_START = re.compile(r"(?<=\d)(?:FS|EA)$")
# And one with a lag, or between starts or ends: 3FS+2 days, 3SS.
_OTHER_LINK = re.compile(
    r"\b(?P<id>\d{1,9})(?:(?P<plain>FS|EA)(?= ?[+-])|SS|FF|SF|AA|EE|AE)\b"
    r"(?: ?(?P<sign>[+-]) ?\d+(?:[.,]\d+)? ?[^\d;,]*)?"
)


class DateOrderError(UserError):
    """The dates can be read two ways. Saying "day first" or "month first" settles it."""


def gantt_chart(table: Table, stated: Order | None) -> tuple[GanttDiagram, list[Notice]]:
    reader = _Reader(table, stated or _order_of(table))
    names = {record.row: record["task"] for record in table.records}
    records = with_usable_ids(table.records, Directory(table.records, names))
    directory = Directory(records, names)
    tasks = {record.row: reader.task(record, directory.id_of(record.row)) for record in records}
    earlier = {record.row: reader.predecessors(record, directory) for record in records}
    parents = parent_rows(records, directory)
    nesting = cycle_in({row: [parent] for row, parent in parents.items()}, names)
    outline = Outline(tasks, earlier, {} if nesting else parents)
    tasks, earlier = outline.tasks, outline.earlier
    if faults := [*reader.faults, *directory.faults, *nesting, *cycle_in(earlier, names)]:
        raise UserError(*faults)
    sections: dict[str, Section] = {}
    holders = {row: item_id("summary", directory.id_of(row)) for row in parents.values()}
    for record in records:
        home = holders[parents[record.row]] if record.row in parents else None
        if not home and (name := _section_name(record)):
            home = item_id("section", name)
            sections.setdefault(home, Section(id=home, name=name))
        if own := holders.get(record.row):
            sections[own] = Section(id=own, name=record["task"], parent=home)
        if record.row in tasks:
            tasks[record.row].section = own or home
    chart = GanttDiagram(
        working_days=reader.working_days,
        sections=list(sections.values()),
        tasks=list(tasks.values()),
        dependencies=[
            Dependency(source=directory.id_of(source), target=directory.id_of(row))
            for row, sources in earlier.items()
            for source in sources
        ],
    )
    hold_back(chart, outline.earliest_days())
    notices = reader.notices()
    if summaries := sorted(outline.summaries):
        notices.append(
            Notice(
                "These rows sum up others, and take their dates, owners and progress from them: "
                "{rows}.",
                rows=listed([str(row) for row in summaries]),
            )
        )
    return chart, notices


def _section_name(record: Record) -> str:
    """That may be a parent with no row of its own, such as an epic that was not exported."""
    names = (record[column] for column in ("parent_name", "parent"))
    return record["section"] or next((n for n in names if not (is_nothing(n) or n.isdecimal())), "")


def _order_of(table: Table) -> Order:
    values = [(r.row, r[column]) for r in table.records for column in ("start", "end")]
    shown = shown_order(value for _, value in values)
    _check_short_years([(row, value) for row, value in values if value], shown or "day")
    if shown:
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


def _check_short_years(values: list[tuple[int, str]], order: Order) -> None:
    """Refuses 27-03-01, if all dates would be nearer to today with their year first."""
    today, distance = date.today(), 0
    for _, value in values:
        if not ((first := with_year_first(value)) and (last := read_date(value, order))):
            return
        distance += abs((last - today).days) - abs((first - today).days)
    if distance > 0:
        raise UserError(
            Notice(
                "“{value}” in row {row} may begin or end with its year. Write years with four "
                "digits.",
                value=values[0][1],
                row=values[0][0],
            )
        )


class _Reader:
    """Reads a row's values, and collects what is wrong with them."""

    def __init__(self, table: Table, order: Order) -> None:
        self._table, self._order = table, order
        heading = table.headings.get("duration", "")
        durations = " ".join([heading, *(record["duration"] for record in table.records)])
        self.working_days = bool(re.search(_WORKING, durations, re.I))
        self._is_mixed = self.working_days and bool(re.search(_CALENDAR, durations, re.I))
        self._heading = heading
        words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", heading))
        self._column_units = [unit for word in words if (unit := _NO_UNIT.sub("", word))] or ["d"]
        self._unmarked_rows: list[str] = []
        shares = [_number(record["progress"]) for record in table.records]
        known = [share for share in shares if share is not None]
        self._progress_unit = 100 if known and max(known) <= 1 else 1
        self._unread_progress: list[str] = []
        self._loosened_rows: list[str] = []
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
        in_calendar_days = self._counts_calendar_days(record)
        duration = self._duration(record, self.working_days and not in_calendar_days)
        return Task(
            id=id_,
            name=record["task"],
            start=start,
            end=end,
            duration=duration,
            calendar_days=in_calendar_days,
            milestone=duration == 0 or bool(_YES.fullmatch(record["milestone"])),
            owner=record["owner"],
            progress=self._progress(record),
        )

    def predecessors(self, record: Record, directory: Directory) -> list[int]:
        cell = record["after"]
        if (link := _OTHER_LINK.search(cell)) and directory.knows(link["id"]):
            self._loosened_rows.append(str(record.row))
            # What is left of it still holds: with a lag, the other task has ended too.
            cell = _OTHER_LINK.sub(
                lambda m: m["id"] if m["plain"] and m["sign"] == "+" else "", cell
            )
            if is_nothing(record["start"]):
                self.faults.append(
                    Notice(
                        "Row {row}: “{value}” has a lag, or does not run from finish to start. "
                        "Give the task a start date.",
                        row=record.row,
                        value=link[0],
                    )
                )
        names = (
            n if directory.knows(n) else _FINISH_TO_START.sub("", n) for n in directory.split(cell)
        )
        rows = (directory.find(name, record.row) for name in names)
        return list(dict.fromkeys(row for row in rows if row is not None))

    def notices(self) -> list[Notice]:
        notices = []
        if any(record["duration"] for record in self._table.records) and not self.working_days:
            notices.append(Notice("Durations count calendar days, weekends included."))
        if self._unmarked_rows:
            rows = listed(self._unmarked_rows)
            notices.append(Notice("These rows count working days too: {rows}.", rows=rows))
        if self._loosened_rows:
            notices.append(
                Notice(
                    "Lags, and links that do not run from finish to start, are not drawn. These "
                    "rows go by their own dates: {rows}.",
                    rows=listed(self._loosened_rows),
                )
            )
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

    def _counts_calendar_days(self, record: Record) -> bool:
        """In a chart of working days. A row that does not say is noted, or is a fault."""
        value = record["duration"]
        if not self.working_days or is_nothing(value) or _number(value.split()[0]) == 0:
            return False
        for said in (value, self._heading):
            if re.search(f"{_WORKING}|{_CALENDAR}", said, re.I):
                return bool(re.search(_CALENDAR, said, re.I))
        if self._is_mixed:
            self.faults.append(
                Notice(
                    "Row {row}: is “{value}” in working days or in calendar days? The table has "
                    "both, so add one of the two.",
                    row=record.row,
                    value=value,
                )
            )
        self._unmarked_rows.append(str(record.row))
        return False

    def _duration(self, record: Record, working_days: bool) -> float | None:
        if is_nothing(value := record["duration"]):
            return None
        # A planner marks an estimate with a question mark.
        plain = unicodedata.normalize("NFKC", value)
        parts = re.fullmatch(r"([\d.,]+(?:[eE][+-]?\d+)?) ?(.*?)\.?\??", plain)
        if parts and (number := _number(parts[1])) is not None:
            units = (
                _days_in(u, working_days) for u in ([parts[2]] if parts[2] else self._column_units)
            )
            # None for a unit that we do not know, such as sprints.
            unit = next(filter(None, units), None)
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


def _days_in(unit: str, working_days: bool) -> float | None:
    fitting = (d for w, d in _UNITS.items() if re.fullmatch(f"{_OF_WHAT}(?:{w})", unit, re.I))
    days = next(fitting, None)
    return days[working_days] if days else None


def _number(text: str) -> float | None:
    text = unicodedata.normalize("NFKC", text)
    if _TWO_NUMBERS.fullmatch(text) or not re.fullmatch(_NUMBER, text, re.I):
        return None
    return float(text.replace(",", "."))

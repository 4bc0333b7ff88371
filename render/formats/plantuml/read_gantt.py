"""PlantUML's Gantt charts, which are written in sentences."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from graphlib import CycleError, TopologicalSorter

from dateutil import parser

from diagram.types.gantt.model import GanttDiagram, Task
from diagram.types.gantt.schedule import DAY, moved, next_work
from render.formats.plantuml.reader import END_NOTE, PlantUmlReader
from render.formats.textual.gantt import GanttDraft
from render.formats.textual.lines import Line, unreadable
from render.formats.textual.log import Log
from render.formats.textual.reader import Grammar

_NAME = r"\[([^][]++)\]"
_TASK = re.compile(
    rf"(then )?{_NAME}(?: ?<<[^<>]*+>>)?(?: as {_NAME})?(?: on ((?:\{{[^{{}}]*+\}} ?)++))?(.*)",
    re.I,
)
_ARROW = re.compile(rf" ?[-.]++(?:\[[^][]*+\][-.]*+)?> ?{_NAME}")
# "and" joins clauses, but also stands in names and in "1 week and 2 days".
_CLAUSE = re.compile(r"(?:\[[^][]*+\]|(?! and (?!\d)).)++")
_RELATIVE = re.compile(
    rf"(?:(\d{{1,4}}) (working )?(day|week)s? )?(at|after|before|with|on) "
    rf"{_NAME}(?:['’]s (start|end))?.*"
)
_CLOSED = re.compile(r"(.+?) (?:is|are) (closed?|open(?:ed)?)", re.I)
_STYLING = re.compile(
    r"(?:print|project|gantt)scale |language |label on |today |(?:.+ )?(?:is|are) colou?red"
    r"|separator just |print between |weeks? (?:starts?|are) ",
    re.I,
)
_AMOUNT = re.compile(r"(\d{1,6}) (day|week)s?")
_WEEKEND = {"saturday", "sunday"}


class GanttReader(PlantUmlReader):
    grammar = Grammar("plantuml", "outline", "setting")
    draft: GanttDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = GanttDraft(log)
        self._latest: Task | None = None
        # Read last, since a later line may say how long the other task is.
        self._relative: dict[str, list[tuple[Line, Callable[[], None]]]] = defaultdict(list)
        self._order = TopologicalSorter[str]()
        closed = (_CLOSED.fullmatch(line.text) for line in lines)
        days = {found[1].lower().rstrip("s") for found in closed if found and "clos" in found[2]}
        self.draft.chart.working_days = days >= _WEEKEND

    def take(self, text: str) -> None:
        if task := _TASK.fullmatch(text):
            self._task(*task.groups(""))
        elif start := re.fullmatch(r"project starts (.*)", text, re.I):
            self.draft.start_on(self._date(start[1]))
        elif section := re.fullmatch(r"--(.*?)(?:--)?", text):
            if section[1].strip("- "):
                self.draft.section(self.text(section[1]))
        elif closed := _CLOSED.fullmatch(text):
            if not (self.draft.chart.working_days and closed[1].lower().rstrip("s") in _WEEKEND):
                self.log.simplified(text)
        elif _STYLING.match(text):
            self.log.styling(text)
        elif text.lower() == "note bottom":
            self.draft.note(self.paragraph(END_NOTE), *([self._latest.id] if self._latest else []))
        else:
            super().take(text)

    def _named(self, name: str, alias: str = "") -> Task:
        tasks = self.draft.tasks
        task = tasks.get(alias or name) or self.draft.task(alias or name, self.text(name))
        tasks.setdefault(name, task)
        return task

    def _task(self, then: str, name: str, alias: str, resources: str, rest: str) -> None:
        task = self._named(name, alias)
        if then and self._latest:
            self.draft.follow(task, self._latest)
            self._order.add(task.id, self._latest.id)
        self._latest = task
        people = re.findall(r"\{([^{}:]*+)", resources)
        task.owner = self.text(", ".join(people)) or task.owner
        if people[1:] or ":" in resources:
            # There, several people or a share of one change how long it takes.
            self.log.simplified(resources.strip())
        if arrow := _ARROW.fullmatch(rest):
            self.draft.follow(self._named(arrow[1]), task)
            self._order.add(self._named(arrow[1]).id, task.id)
            return
        for clause in _CLAUSE.findall(rest):
            self._clause(task, clause.strip().removeprefix("and "))

    def _clause(self, task: Task, clause: str) -> None:
        verb, _, rest = clause.partition(" ")
        verbs: dict[str, Callable[[Task, str], None]] = {
            "lasts": self._lasts,
            "requires": self._lasts,
            "starts": self._starts,
            "ends": self._ends,
            "happens": self._happens,
            "is": self._is,
        }
        take = partial(verbs.get(verb.lower(), lambda *_: self.log.simplified(clause)), task, rest)
        if found := _RELATIVE.fullmatch(rest):
            self._order.add(task.id, self._named(found[5]).id)
            self._relative[task.id].append((self.log.line, take))
        elif clause:
            take()

    def _lasts(self, task: Task, text: str) -> None:
        amounts = _AMOUNT.findall(text)
        if not amounts or _AMOUNT.sub("", text).replace("and", "").strip(" ,"):
            raise unreadable(self.log.line)
        week = 5 if self.draft.chart.working_days else 7
        self.draft.set(
            task, duration=sum(int(n) * (week if u == "week" else 1) for n, u in amounts)
        )

    def _starts(self, task: Task, text: str) -> None:
        found = _RELATIVE.fullmatch(text)
        other = self._named(found[5]) if found else None
        if not (found and other):
            self.draft.set(task, start=self._date(text))
        elif found[6] != "start" and found[4] != "before":
            self.draft.follow(task, other)
            if found[1]:
                self._fix(task, "start", self._moment(found), text)
        elif not (found[1] or other.start or other.end):
            self.draft.earlier[task.id] += self.draft.earlier[other.id]
            self.draft.set(task)
        else:
            self._fix(task, "start", self._moment(found), text)
        if found and (found[6] == "start" or found[4] == "before"):
            # Its days are kept, but our arrows lead only from an end to a start.
            self.log.simplified(text)

    def _ends(self, task: Task, text: str) -> None:
        if found := _RELATIVE.fullmatch(text):
            self.log.simplified(text)
            self._fix(task, "end", self._moment(found) - DAY, text)
        else:
            self.draft.set(task, end=self._date(text))

    def _happens(self, task: Task, text: str) -> None:
        self.draft.set(task, milestone=True)
        self._starts(task, text.removeprefix("on ") if text[3:4].isdigit() else text)

    def _is(self, task: Task, text: str) -> None:
        if done := re.fullmatch(r"(\d{1,3}) ?% complete.*", text):
            self.draft.set(task, progress=int(done[1]))
        elif colour := re.fullmatch(r"colou?red (?:in )?([#\w]++).*", text):
            self.draft.fill(task.id, colour[1])
        else:
            self.log.simplified(f"is {text}")

    def _moment(self, found: re.Match[str]) -> datetime:
        span, working = self.draft.span(self._named(found[5])), self.draft.chart.working_days
        days = int(found[1] or 0) * (7 if found[3] == "week" else 1)
        origin = span.start if found[6] == "start" else span.end
        return moved(origin, -days if found[4] == "before" else days, working and bool(found[2]))

    def _fix(self, task: Task, field: str, moment: datetime, text: str) -> None:
        """Our tasks have no lag, so it becomes a date."""
        if not self.draft.chart.start:
            self.log.simplified(text)
        elif field == "start":
            self.draft.set(task, start=next_work(moment, self.draft.chart.working_days).date())
        else:
            self.draft.set(task, end=moment.date())

    def _date(self, text: str) -> date:
        start, text = self.draft.chart.start, re.sub(r"^(?:the|at|on) ", "", text)
        if (offset := re.fullmatch(r"D\+(\d{1,4})", text)) and start:
            return start + int(offset[1]) * DAY
        try:
            # Both defaults give the same only if the text names the whole date.
            first, second = (parser.parse(text, default=datetime(n, n, n)) for n in (1, 2))
        except (ValueError, OverflowError):
            raise unreadable(self.log.line) from None
        if first != second:
            raise unreadable(self.log.line)
        return first.date()

    def finish(self) -> GanttDiagram:
        try:
            ids = list(self._order.static_order())
        except CycleError:
            ids = list(self._relative)
        for line, take in (clause for id_ in ids for clause in self._relative[id_]):
            self.log.line = line
            take()
        return self.draft.finish()

"""Mermaid's Gantt charts."""

import re
from datetime import date, datetime, time
from itertools import takewhile

from diagram.types.gantt.model import GanttDiagram, Task
from diagram.types.gantt.schedule import DAY
from render.formats.mermaid.reader import MermaidReader
from render.formats.textual.colours import HEX
from render.formats.textual.gantt import GanttDraft
from render.formats.textual.lines import Line, Unsupported, unreadable
from render.formats.textual.log import Log
from render.formats.textual.reader import Grammar

_TAGS = ("done", "active", "crit", "milestone", "vert")
_STYLING = re.compile(r"(?:axisFormat|tickInterval|todayMarker|weekday|topAxis|displayMode)\b")
_TOKENS = {"YYYY": "%Y", "YY": "%y", "MMM": "%b", "MM": "%m", "M": "%m", "DD": "%d", "D": "%d"}
_TOKENS |= {"HH": "%H", "mm": "%M", "ss": "%S"}
_DURATION = re.compile(r"(\d{1,6}(?:\.\d++)?) ?([dwh])")
_DAYS = {"d": 1, "w": 7, "h": 1 / 24}


class GanttReader(MermaidReader):
    grammar = Grammar("mermaid", "outline", "setting")
    draft: GanttDraft

    def __init__(self, lines: list[Line], log: Log) -> None:
        super().__init__(lines, log)
        self.draft = GanttDraft(log)
        self._format = "%Y-%m-%d"
        self.draft.chart.working_days = any(line.text == "excludes weekends" for line in lines)
        self._ends_are_inclusive = any(line.text == "inclusiveEndDates" for line in lines)
        # A task may wait for a later one, so times are read at the end.
        self._times: list[tuple[Line, Task, str, str]] = []

    def element_id(self, key: str) -> str | None:
        return None

    def take(self, text: str) -> None:
        word, _, rest = text.partition(" ")
        if word == "dateFormat":
            self._format = re.sub(
                "|".join(_TOKENS), lambda m: _TOKENS[m[0]], rest.replace("%", "%%")
            )
        elif word == "section":
            self.draft.section(self.text(rest))
        elif word in ("excludes", "includes", "weekend", "inclusiveEndDates"):
            if text not in ("excludes weekends", "inclusiveEndDates"):
                self.log.simplified(text)
        elif _STYLING.match(text):
            self.log.styling(word)
        elif ":" in text and not re.match(r"title |acc(?:Title|Descr)|click ", text):
            self._task(*text.split(":", 1))
        else:
            super().take(text)

    def _task(self, name: str, details: str) -> None:
        fields = [field.strip() for field in details.split(",")]
        tags = {*takewhile(_TAGS.__contains__, fields)}
        if not 1 <= len(rest := [field for field in fields if field not in tags]) <= 3:
            raise unreadable(self.log.line)
        key, start, end = [""] * (3 - len(rest)) + rest
        task = self.draft.task(key or f"/{self.log.line.number}", self.text(name))
        task.milestone, task.progress = (
            bool(tags & {"milestone", "vert"}),
            100 if "done" in tags else None,
        )
        if tags & {"crit", "active"}:
            self.draft.fill(task.id, HEX["red" if "crit" in tags else "yellow"])
        self._times.append((self.log.line, task, start, end))

    def _day(self, text: str) -> date:
        try:
            moment = datetime.strptime(text, self._format)
        except (ValueError, re.error):
            raise unreadable(self.log.line) from None
        if moment.time() != time() or "%y" not in self._format.lower():
            raise Unsupported(self.log.line, "gantt, by the hour")
        if moment.date() == date.min:
            raise unreadable(self.log.line)
        return moment.date()

    def _named(self, keys: str) -> list[Task]:
        if not all(key in self.draft.tasks for key in keys.split()):
            raise unreadable(self.log.line)
        return [self.draft.tasks[key] for key in keys.split()]

    def _start(self, task: Task, text: str, previous: Task | None) -> None:
        if text.startswith("after "):
            for earlier in self._named(text.removeprefix("after ")):
                self.draft.follow(task, earlier)
        elif text:
            self.draft.set(task, start=self._day(text))
        elif previous:
            self.draft.follow(task, previous)

    def _end(self, task: Task, text: str) -> None:
        if length := _DURATION.fullmatch(text):
            self.draft.set(task, duration=round(float(length[1]) * _DAYS[length[2]], 4))
        elif not task.milestone and not text.startswith("until "):
            self.draft.set(task, end=self._day(text) - DAY * (not self._ends_are_inclusive))

    def finish(self) -> GanttDiagram:
        previous = None
        for line, task, start, end in self._times:
            self.log.line = line
            self._start(task, start, previous)
            self._end(task, end)
            previous = task
        for line, task, _, end in self._times:
            self.log.line = line
            if end.startswith("until "):
                later = (self.draft.span(other).start for other in self._named(end[6:]))
                self.draft.set(task, end=(min(later) - DAY).date())
        return self.draft.finish()

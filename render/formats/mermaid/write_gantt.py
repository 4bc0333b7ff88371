"""Gantt charts. Mermaid is given the dates of our schedule, so that both agree."""

import re
from datetime import datetime, time
from typing import Any

from diagram.core.notice import Notice
from diagram.types.gantt.model import GanttDiagram, Task
from diagram.types.gantt.schedule import DAY, first_day, predecessors, schedule
from render.formats.mermaid.plan_writer import PlanWriter
from render.formats.mermaid.text import code, escape
from render.formats.textual.writer import inside
from render.picture.theme import WHITE
from render.text import one_line, text_width

_BARS_WIDTH = 860
_YEAR = 365
_TAGS = ("active", "done", "crit", "milestone", "vert")
# Up to how many days each step of the axis serves, so that no more than ten full dates stand on it.
_TICKS = (
    (9, "1day"),
    (18, "2day"),
    (63, "1week"),
    (126, "2week"),
    (370, "1month"),
    (1100, "3month"),
    (4400, "12month"),
)
# Beyond this many days, shaded weekends are mere stripes.
_MOST_SHADED = 120
# Mermaid takes a line that starts like this for a statement.
_STATEMENT = re.compile(
    r"\d|%|acc|axis|call|click|date|excl|gantt|href|incl|section|tick|title|today|top|week", re.I
)


class GanttWriter(PlanWriter[GanttDiagram]):
    def __init__(self, diagram: GanttDiagram) -> None:
        super().__init__(diagram)
        self._spans, self._earlier = schedule(diagram), predecessors(diagram)
        self._moments = [m for span in self._spans.values() for m in (span.start, span.end)]
        self._whole_days = all(moment.time() == time() for moment in self._moments)
        self._days = (max(self._moments) - min(self._moments)) / DAY if self._moments else 0

    def header(self) -> str:
        return "gantt"

    def variables(self) -> dict[str, str]:
        theme = self.theme
        tones = {"task": theme.tone("blue"), "activeTask": theme.tone("yellow")}
        tones["doneTask"] = theme.tone("green")
        variables = {f"{kind}BkgColor": tone.fill for kind, tone in tones.items()}
        variables |= {f"{kind}BorderColor": tone.border for kind, tone in tones.items()}
        texts = ("taskTextColor", "taskTextDarkColor", "taskTextOutsideColor", "textColor")
        band = theme.tone("blue").fill
        return (
            variables
            | dict.fromkeys((*texts, "titleColor"), theme.text)
            | {"sectionBkgColor": band, "sectionBkgColor2": band, "altSectionBkgColor": WHITE}
            | {"excludeBkgColor": "#f1f2f4"}
        )

    def config(self) -> dict[str, Any]:
        left = 40 + round(max((text_width(s.name) for s in self.diagram.sections), default=0))
        sizes = {"barHeight": 26, "barGap": 8, "fontSize": 14, "sectionFontSize": 14}
        return {"gantt": {"useWidth": left + _BARS_WIDTH, "leftPadding": left, **sizes}}

    def write_body(self) -> None:
        self.line("dateFormat", "YYYY-MM-DD" if self._whole_days else "YYYY-MM-DDTHH:mm")
        self._axis()
        self.line("todayMarker off")
        if self.diagram.working_days and self._whole_days and self._days <= _MOST_SHADED:
            self.line("excludes weekends")
        for task in inside(self.diagram.tasks, "section", None):
            self._task(task)
        for section in self.diagram.sections:
            if not (tasks := inside(self.diagram.tasks, "section", section.id)):
                self.lose(Notice("Sections without tasks are left out."), section.id)
                continue
            outer = f"{self.elements[section.parent].name} › " if section.parent else ""
            self.line("section", _label(outer + section.name))
            with self.indented():
                for task in tasks:
                    self._task(task)
        self.lose_notes()

    def _axis(self) -> None:
        tick = next((tick for days, tick in _TICKS if self._days <= days), "")
        if not first_day(self.diagram):
            self.lose(Notice("The chart has no dates, so its axis counts from its first day."))
            self.line("axisFormat", "%-j" if self._days < _YEAR else "Y%-y M%-m")
        else:
            self.line("axisFormat", "%Y-%m-%d" if tick.endswith(("day", "week")) else "%Y-%m")
        if tick:
            self.line("tickInterval", tick)
        self.line("weekday monday")

    def _task(self, task: Task) -> None:
        span, earlier = self._spans[task.id], " ".join(map(self._id, self._earlier[task.id]))
        start, end = self._written(span.start), self._written(span.end)
        # Mermaid's own `after` gives the same dates only in plain calendar days.
        if earlier and not (task.start or task.end or self.diagram.working_days):
            start, end = f"after {earlier}", f"{(span.end - span.start) / DAY:g}d"
        elif earlier:
            self.line("%%", self._id(task.id), "after", earlier)
        progress = "" if task.progress in (None, 0, 100) else f"{task.progress}%"
        details = ", ".join(filter(None, (task.owner, progress)))
        label = _label(f"{task.name} ({details})" if details else task.name)
        tags = ["milestone"] * task.milestone + ["done"] * (task.progress == 100)
        tags += ["active"] * bool(progress)
        self.line(label, ":" + ", ".join([*tags, self._id(task.id), start, end]))

    def _id(self, task: str) -> str:
        alias = self.alias(task)
        return f"{alias}_" if alias.lower() in _TAGS else alias

    def _written(self, moment: datetime) -> str:
        return moment.date().isoformat() if self._whole_days else moment.isoformat("T", "minutes")


def _label(text: str) -> str:
    label = escape(one_line(text).strip(), also=":%") or "…"
    return code(label[0]) + label[1:] if _STATEMENT.match(label) else label

"""A Gantt chart while it is being read."""

from collections import defaultdict
from datetime import date, datetime, time

from pydantic import ValidationError

from diagram.types.gantt.model import Dependency, GanttDiagram, Section, Task
from diagram.types.gantt.schedule import UNDATED_START, Span, span_of
from render.formats.textual.draft import Draft
from render.formats.textual.lines import unreadable
from render.formats.textual.log import Log


class GanttDraft(Draft):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.chart = GanttDiagram()
        self.tasks: dict[str, Task] = {}
        # By id, so far as they are known.
        self._spans: dict[str, Span] = {}
        self.earlier: dict[str, list[str]] = defaultdict(list)

    def section(self, name: str) -> None:
        self.chart.sections.append(Section(id=self.new_id(f"section {name}"), name=name or "…"))

    def task(self, key: str, name: str) -> Task:
        section = self.chart.sections[-1].id if self.chart.sections else None
        self.tasks[key] = Task(id=self.new_id(key), name=name or "…", section=section)
        self.chart.tasks.append(self.tasks[key])
        self.set(self.tasks[key])
        return self.tasks[key]

    def set(self, task: Task, **fields: object) -> None:
        """Within the limits of a task."""
        try:
            checked = Task.model_validate(dict(task) | fields)
        except ValidationError:
            raise unreadable(self.log.line) from None
        for name in fields:
            setattr(task, name, getattr(checked, name))
        opening = datetime.combine(self.chart.start or UNDATED_START, time())
        ends = (self._spans[id_].end for id_ in self.earlier[task.id])
        self._spans[task.id] = span_of(self.chart, task, max(ends, default=opening))

    def start_on(self, day: date) -> None:
        try:
            self.chart.start = GanttDiagram(start=day).start
        except ValidationError:
            raise unreadable(self.log.line) from None

    def follow(self, task: Task, earlier: Task) -> None:
        if earlier is not task and earlier.id not in self.earlier[task.id]:
            self.earlier[task.id].append(earlier.id)
            self.set(task)

    def span(self, task: Task) -> Span:
        return self._spans[task.id]

    def finish(self) -> GanttDiagram:
        pairs = ((source, target) for target, sources in self.earlier.items() for source in sources)
        dependencies = [Dependency(source=source, target=target) for source, target in pairs]
        return self.chart.model_copy(update={"dependencies": dependencies, **self.common()})

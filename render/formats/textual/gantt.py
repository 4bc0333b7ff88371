"""A Gantt chart while it is being read."""

from collections import defaultdict
from datetime import date

from pydantic import ValidationError

from diagram.types.gantt.model import Dependency, GanttDiagram, Section, Task
from diagram.types.gantt.schedule import Span, schedule
from render.formats.textual.draft import Draft
from render.formats.textual.lines import unreadable
from render.formats.textual.log import Log

# In tasks scheduled. Each date that follows from another task's needs the whole plan.
_MOST_WORK = 200_000


class GanttDraft(Draft):
    def __init__(self, log: Log) -> None:
        super().__init__(log)
        self.chart = GanttDiagram()
        self.tasks: dict[str, Task] = {}
        # By id, until something changes.
        self._spans: dict[str, Span] = {}
        self._work = 0
        self.earlier: dict[str, list[str]] = defaultdict(list)

    def section(self, name: str) -> None:
        self.chart.sections.append(Section(id=self.new_id(f"section {name}"), name=name or "…"))

    def task(self, key: str, name: str) -> Task:
        section = self.chart.sections[-1].id if self.chart.sections else None
        self.tasks[key] = Task(id=self.new_id(key), name=name or "…", section=section)
        self.chart.tasks.append(self.tasks[key])
        self._spans = {}
        return self.tasks[key]

    def set(self, task: Task, **fields: object) -> None:
        """Within the limits of a task."""
        try:
            checked = Task.model_validate(dict(task) | fields)
        except ValidationError:
            raise unreadable(self.log.line) from None
        for name in fields:
            setattr(task, name, getattr(checked, name))
        self._spans = {}

    def start_on(self, day: date) -> None:
        try:
            self.chart.start = GanttDiagram(start=day).start
        except ValidationError:
            raise unreadable(self.log.line) from None

    def follow(self, task: Task, earlier: Task) -> None:
        if earlier is not task and earlier.id not in self.earlier[task.id]:
            self.earlier[task.id].append(earlier.id)
            self._spans = {}

    def span(self, task: Task) -> Span:
        """With all that is known so far."""
        self._work += len(self.chart.tasks) * (not self._spans)
        if self._work > _MOST_WORK:
            raise unreadable(self.log.line)
        try:
            self._spans = self._spans or schedule(self.finish())
        except OverflowError:
            raise unreadable(self.log.line) from None
        return self._spans[task.id]

    def finish(self) -> GanttDiagram:
        pairs = ((source, target) for target, sources in self.earlier.items() for source in sources)
        dependencies = [Dependency(source=source, target=target) for source, target in pairs]
        return self.chart.model_copy(update={"dependencies": dependencies, **self.common()})

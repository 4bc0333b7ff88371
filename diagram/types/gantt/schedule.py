"""When each task takes place, from the dates, durations and dependencies that were given."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from graphlib import TopologicalSorter

from diagram.core.graphs import cycles
from diagram.core.notice import Notice
from diagram.types.gantt.model import GanttDiagram, Task

DAY = timedelta(days=1)
# Day 1 of a chart that has no date at all. It is a Monday.
UNDATED_START = date(2001, 1, 1)
_FRIDAY = 4


@dataclass(frozen=True)
class Span:
    start: datetime
    # The moment when it is over: midnight after its last day.
    end: datetime

    @property
    def last_day(self) -> date:
        return max(self.start, self.end - timedelta(seconds=1)).date()


def first_day(diagram: GanttDiagram) -> date | None:
    """None if neither the chart nor a task has a date."""
    days = [day for task in diagram.tasks if (day := _own_start(diagram, task) or task.end)]
    return diagram.start or min(days, default=None)


def with_start(diagram: GanttDiagram, today: date) -> tuple[GanttDiagram, list[Notice]]:
    """Starting next Monday, if it has no date, or only deadlines for what comes later."""
    monday, earliest = today + timedelta(days=7 - today.weekday()), first_day(diagram)
    is_anchored = (
        diagram.start
        or any(task.milestone and (task.start or task.end) for task in diagram.tasks[:1])
        or any(_own_start(diagram, task) for task in diagram.tasks if not task.milestone)
    )
    if is_anchored or (earliest and earliest <= monday):
        return diagram, []
    assumed = Notice(
        "No start was given, so I assumed {day}. Name another date to move the plan.",
        day=monday.isoformat(),
    )
    return diagram.model_copy(update={"start": monday}), [assumed]


def predecessors(diagram: GanttDiagram) -> dict[str, list[str]]:
    """By task id, without the dependencies that run in a circle."""
    edges = [(link.source, link.target) for link in diagram.dependencies]
    circle_of = {id_: circle[0] for circle in cycles(edges) for id_ in circle}
    earlier: dict[str, list[str]] = {task.id: [] for task in diagram.tasks}
    for source, target in dict.fromkeys(edges):
        if circle_of.get(source, source) != circle_of.get(target, target):
            earlier[target].append(source)
    return earlier


def schedule(diagram: GanttDiagram) -> dict[str, Span]:
    """By task id. A task's own dates win over its dependencies; a rule names such a clash."""
    tasks, earlier = {task.id: task for task in diagram.tasks}, predecessors(diagram)
    opening = _midnight(first_day(diagram) or UNDATED_START)
    spans: dict[str, Span] = {}
    for id_ in TopologicalSorter(earlier).static_order():
        ready = max((spans[other].end for other in earlier[id_]), default=opening)
        spans[id_] = _span_of(diagram, tasks[id_], ready)
    return spans


def hold_back(diagram: GanttDiagram, earliest: Mapping[str, date]) -> None:
    """Gives its earliest day to each task with no date that would otherwise start before it."""
    tasks, earlier = {task.id: task for task in diagram.tasks}, predecessors(diagram)
    days = {id_: day for id_, day in earliest.items() if not (tasks[id_].start or tasks[id_].end)}
    for id_ in (id_ for id_ in days if not earlier[id_]):
        tasks[id_].start = days[id_]
    opening, ends = _midnight(first_day(diagram) or UNDATED_START), dict[str, datetime]()
    for id_ in TopologicalSorter(earlier).static_order():
        ready = max((ends[other] for other in earlier[id_]), default=opening)
        if id_ in days and ready.date() < days[id_]:
            tasks[id_].start = days[id_]
        ends[id_] = _span_of(diagram, tasks[id_], ready).end


def _span_of(diagram: GanttDiagram, task: Task, ready: datetime) -> Span:
    """`ready` is when all that it depends on has ended."""
    if task.milestone:
        day = task.end or task.start
        moment = _midnight(day) if day else ready
        return Span(moment, moment)
    own = _own_start(diagram, task)
    start = _midnight(own) if own else next_work(ready, skips_weekends(diagram, task))
    if task.end:
        return Span(min(start, _midnight(task.end)), _midnight(task.end) + DAY)
    days = 1 if task.duration is None else task.duration
    return Span(start, moved(start, days, skips_weekends(diagram, task)))


def _own_start(diagram: GanttDiagram, task: Task) -> date | None:
    if task.start or not (task.end and task.duration) or task.milestone:
        return task.start
    return moved(_midnight(task.end) + DAY, -task.duration, skips_weekends(diagram, task)).date()


def skips_weekends(diagram: GanttDiagram, task: Task) -> bool:
    return diagram.working_days and not task.calendar_days


def next_work(moment: datetime, working_days: bool) -> datetime:
    """The moment itself, or the end of a weekend that does not count."""
    while working_days and moment.weekday() > _FRIDAY:
        moment = _midnight(moment.date()) + DAY
    return moment


def moved(moment: datetime, days: float, working_days: bool) -> datetime:
    """The moment that many days later or earlier. Weekends may not count."""
    left = timedelta(minutes=round(abs(days) * 24 * 60))
    if not working_days:
        return moment + (left if days > 0 else -left)
    while left:
        day = _midnight((moment if days > 0 else moment - timedelta(seconds=1)).date())
        step = day + DAY - moment if days > 0 else moment - day
        if day.weekday() <= _FRIDAY:
            step = min(step, left)
            left -= step
        moment += step if days > 0 else -step
    return moment


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time())

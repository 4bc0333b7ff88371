"""Short lines for a Gantt chart and its items. Dates are ISO, which nobody reads two ways."""

from diagram.core.base import Item
from diagram.core.naming import Names, Text, detailed, within
from diagram.core.notice import Notice
from diagram.types.gantt.model import Dependency, GanttDiagram, Section, Task


def describe(item: Item, names: Names) -> Notice:
    if isinstance(item, Section):
        return detailed(Notice("section {name}", name=item.name), within(item.parent, names))
    if isinstance(item, Task):
        return detailed(
            item.name,
            Notice("milestone") if item.milestone else "",
            _dates(item),
            _duration(item),
            item.owner,
            "" if item.progress is None else f"{item.progress}%",
            within(item.section, names),
        )
    assert isinstance(item, Dependency)
    return Notice("{later} after {earlier}", later=names[item.target], earlier=names[item.source])


def settings(diagram: GanttDiagram) -> list[Notice]:
    lines = [Notice("Start: {day}", day=str(diagram.start))] if diagram.start else []
    return lines + [Notice("Weekends do not count")] * diagram.working_days


def _dates(task: Task) -> Text:
    if task.milestone:
        return str(task.end or task.start or "")
    if task.start and task.end:
        return f"{task.start} – {task.end}"
    if task.end:
        return Notice("until {day}", day=str(task.end))
    return Notice("from {day}", day=str(task.start)) if task.start else ""


def _duration(task: Task) -> Text:
    if task.duration is None or task.milestone or (task.start and task.end):
        return ""
    if task.calendar_days:
        return Notice("{count} calendar days", count=f"{task.duration:g}")
    if task.duration == 1:
        return Notice("1 day")
    return Notice("{count} days", count=f"{task.duration:g}")

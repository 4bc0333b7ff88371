"""Typed edits of Gantt charts."""

from datetime import datetime, time
from typing import Any, Literal

from pydantic import Field

from diagram import edits
from diagram.base import Item
from diagram.editor import EditError, Editor
from diagram.edits import Edit
from diagram.gantt.model import MAX_DURATION, Dependency, GanttDiagram, Section, Task
from diagram.gantt.schedule import DAY, first_day, moved, schedule

GanttEditor = Editor[GanttDiagram]


class AddSection(Edit):
    op: Literal["add_section"] = "add_section"
    name: str

    def apply(self, editor: GanttEditor) -> None:
        editor.add(Section(name=self.name), editor.diagram.sections)


class AddTask(Edit):
    """A task or a milestone. Give only dates that were stated: code works out the others."""

    op: Literal["add_task"] = "add_task"
    name: str
    section: str = ""
    start: str = Field("", description="YYYY-MM-DD. The date of a milestone.")
    end: str = Field("", description="YYYY-MM-DD, its last day.")
    duration: float = Field(0, description="In days; 0 if it is not known.")
    milestone: bool = False
    owner: str = ""
    progress: int = Field(0, description="In per cent.")

    def apply(self, editor: GanttEditor) -> None:
        given = self.model_dump(exclude={"op"}, exclude_defaults=True)
        editor.add(Task.model_validate(given), editor.diagram.tasks)


class AddDependency(Edit):
    """`source` must end before `target` starts."""

    op: Literal["add_dependency"] = "add_dependency"
    source: str
    target: str

    def apply(self, editor: GanttEditor) -> None:
        link = Dependency(source=self.source, target=self.target)
        editor.connect(link, editor.diagram.dependencies)


class Remove(edits.Remove):
    """Remove a task, a section or a dependency. What waited for a task waits for those before."""

    def doomed(self, editor: GanttEditor, item: Item) -> list[Item]:
        links = editor.diagram.dependencies
        before = [link.source for link in links if link.target == item.id]
        after = [link.target for link in links if link.source == item.id]
        for source in before:
            for target in after:
                if source != target:
                    editor.connect(Dependency(source=source, target=target), links)
        return [item]


class Change(edits.Change):
    """Change one field. Dates are YYYY-MM-DD; a new duration replaces the end, and vice versa."""

    field: Literal[
        "section", "start", "end", "duration", "milestone", "owner", "progress", "source", "target"
    ]

    def apply(self, editor: GanttEditor) -> None:
        super().apply(editor)
        if self.value and self.field in ("duration", "end"):
            task = editor.find(self.target, Task)
            if self.field == "end":
                task.duration = None
            else:
                task.end = None


class Postpone(Edit):
    """Move a task by some days, and with it those that depend on it. Below 0 is earlier."""

    op: Literal["postpone"] = "postpone"
    target: str
    days: int = Field(ge=-MAX_DURATION, le=MAX_DURATION)

    def apply(self, editor: GanttEditor) -> None:
        diagram, task = editor.diagram, editor.find(self.target, Task)
        if not first_day(diagram):
            raise EditError("the chart has no dates yet; give it a start with set_calendar first")
        span, opening = schedule(diagram)[task.id], first_day(diagram)
        days = {"start": span.start.date()} | ({"end": task.end} if task.end else {})
        for field, day in days.items():
            # Counted from the day's far end, so that the result is never a day off.
            midnight = datetime.combine(day, time()) + DAY * (self.days > 0)
            later = moved(midnight, self.days, diagram.working_days) - DAY * (self.days > 0)
            days[field] = later.date()
        checked = Task.model_validate({"name": task.name, **days})
        task.start, task.end = checked.start, checked.end
        # Tasks with no date begin with the earliest that has one, and must not move along.
        if first_day(diagram) != opening:
            diagram.start = opening


class SetCalendar(Edit):
    """When the whole plan starts (YYYY-MM-DD), or whether durations skip weekends (true, false)."""

    op: Literal["set_calendar"] = "set_calendar"
    field: Literal["start", "working_days"]
    value: str

    def apply(self, editor: GanttEditor) -> None:
        editor.set(editor.diagram, self.field, self.value)


class Place(edits.Place):
    """Put a task's or a section's row above or below another's. No date changes."""

    def place(self, editor: Editor[Any], moved: Item, anchor: Item) -> None:
        if isinstance(moved, Task) and isinstance(anchor, Task):
            moved.section = anchor.section
            self.put_in_order(editor.diagram.tasks, moved, anchor)
        elif isinstance(moved, Section) and isinstance(anchor, Section):
            self.put_in_order(editor.diagram.sections, moved, anchor)
        else:
            raise EditError("both must be tasks, or both sections")


EDITS: tuple[type[Edit], ...] = (
    AddTask,
    AddSection,
    AddDependency,
    Remove,
    edits.Rename,
    Change,
    Postpone,
    SetCalendar,
    Place,
    edits.Reverse,
    *edits.PLAN_EDITS,
)

"""Typed edits of Gantt charts."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any, Literal

from pydantic import Field

from diagram.core import edits
from diagram.core.base import Item
from diagram.core.derived_edits import adding, changing
from diagram.core.editor import EditError, Editor
from diagram.core.edits import Edit
from diagram.types.gantt.model import MAX_DURATION, Dependency, GanttDiagram, Section, Task
from diagram.types.gantt.schedule import (
    DAY,
    first_day,
    moved,
    next_work,
    predecessors,
    schedule,
    skips_weekends,
)

GanttEditor = Editor[GanttDiagram]


@contextmanager
def _keeping_the_start(diagram: GanttDiagram) -> Iterator[None]:
    """Tasks with no date begin with the earliest that has one, and must not move when that does."""
    opening = first_day(diagram)
    yield
    if opening and first_day(diagram) != opening:
        waits = predecessors(diagram)
        undated = (t for t in diagram.tasks if not (t.start or (t.end and t.duration)))
        if any(not waits[task.id] for task in undated):
            diagram.start = opening


AddSection, AddDependency = adding(Section), adding(Dependency)


class AddTask(Edit):
    """A task or a milestone. Give only dates that were stated: code works out the others."""

    op: Literal["add_task"] = "add_task"
    name: str
    section: str = ""
    start: str = Field("", description="YYYY-MM-DD. The date of a milestone.")
    end: str = Field("", description="YYYY-MM-DD, its last day.")
    duration: float = Field(0, description="In days; 0 if it is not known.")
    calendar_days: bool = Field(
        False,
        description="True if this duration counts weekends, though the others do not.",
    )
    milestone: bool = False
    owner: str = ""
    progress: int = Field(0, description="In per cent.")

    def apply(self, editor: GanttEditor) -> None:
        given = self.model_dump(exclude={"op"}, exclude_defaults=True)
        editor.add(Task.model_validate(given), editor.diagram.tasks)


class Remove(edits.Remove):
    """Remove a task, a section or a dependency. What waited for a task waits for those before."""

    def apply(self, editor: GanttEditor) -> None:
        with _keeping_the_start(editor.diagram):
            super().apply(editor)

    def doomed(self, editor: GanttEditor, item: Item) -> list[Item]:
        links = editor.diagram.dependencies
        before = [link.source for link in links if link.target == item.id]
        after = [link.target for link in links if link.source == item.id]
        for source in before:
            for target in after:
                if source != target:
                    editor.connect(Dependency(source=source, target=target), links)
        return [item]


class _Change(edits.Change):
    def apply(self, editor: GanttEditor) -> None:
        if not (self.value and self.field in ("start", "end", "duration")):
            super().apply(editor)
            return
        task = editor.find(self.target, Task)
        # It needs both its end and its duration to know when it starts.
        counts_back = task.end and task.duration and not task.start
        with _keeping_the_start(editor.diagram):
            super().apply(editor)
            if task.milestone:
                task.end = None if self.field == "start" else task.end
            elif self.field != "start" and not counts_back:
                setattr(task, "duration" if self.field == "end" else "end", None)


class Postpone(Edit):
    """Move a task by some days. Below 0 is earlier. Those after it follow, unless dated."""

    op: Literal["postpone"] = "postpone"
    target: str
    days: int = Field(ge=-MAX_DURATION, le=MAX_DURATION)

    def apply(self, editor: GanttEditor) -> None:
        diagram, task = editor.diagram, editor.find(self.target, Task)
        if not first_day(diagram):
            raise EditError("the chart has no dates yet; give it a start with set_calendar first")
        start = schedule(diagram)[task.id].start
        # A milestone after Friday's work stands where Monday's begins.
        start = next_work(start, skips_weekends(diagram, task) and not (task.start or task.end))
        days = {"start": start.date()} | ({"end": task.end} if task.end else {})
        for field, day in days.items():
            # Counted from the day's far end, so that the result is never a day off.
            midnight = datetime.combine(day, time()) + DAY * (self.days > 0)
            later = moved(midnight, self.days, diagram.working_days) - DAY * (self.days > 0)
            days[field] = later.date()
        checked = Task.model_validate({"name": task.name, **days})
        with _keeping_the_start(diagram):
            task.start, task.end = checked.start, checked.end


class SetCalendar(Edit):
    """When the whole plan starts (YYYY-MM-DD), or whether durations skip weekends (true, false)."""

    op: Literal["set_calendar"] = "set_calendar"
    field: Literal["start", "working_days"]
    value: str

    def apply(self, editor: GanttEditor) -> None:
        diagram, opening = editor.diagram, first_day(editor.diagram)
        editor.set(diagram, self.field, self.value)
        if self.field == "start" and opening and diagram.start:
            # What opened the plan still does, or nothing would move.
            for task in diagram.tasks:
                if task.start == opening and not task.end:
                    task.start = diagram.start


class PutBeside(edits.PutBeside):
    """Put a task's or a section's row above or below another's. No date changes."""

    def place(self, editor: Editor[Any], moved: Item, anchor: Item) -> None:
        if isinstance(moved, Task) and isinstance(anchor, Task):
            moved.section = anchor.section
            self.put_in_order(editor.diagram.tasks, moved, anchor)
        elif isinstance(moved, Section) and isinstance(anchor, Section):
            editor.set(moved, "parent", anchor.parent or "")
            self.put_in_order(editor.diagram.sections, moved, anchor)
        else:
            raise EditError("both must be tasks, or both sections")


EDITS: tuple[type[Edit], ...] = (
    AddTask,
    AddSection,
    AddDependency,
    Remove,
    edits.Rename,
    changing(
        "Change one field. Dates are YYYY-MM-DD; a new duration replaces the end, and vice versa.",
        Task,
        Section,
        Dependency,
        base=_Change,
    ),
    Postpone,
    SetCalendar,
    PutBeside,
    *edits.COMMON_EDITS,
    edits.Confirm,
)

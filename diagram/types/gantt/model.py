"""The typed Gantt chart. It holds what was said; `schedule` works out the other dates."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from diagram.core.base import BaseDiagram, Element, Link, OptionalRef, To

# Far enough from the calendar's ends that no schedule runs over them.
Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2999, 12, 31))]
MAX_DURATION = 3660


class Section(Element):
    # A phase or a stream of work.
    is_container = True
    parent: OptionalRef = Field(None, description="The section that it is a part of, if any.")


class Task(Element):
    section: Annotated[OptionalRef, To(Section)] = None
    # Without it, the task starts when those that it depends on have ended.
    start: Day | None = None
    # The last day of work. It wins over `duration`.
    end: Day | None = None
    # In days; 0.5 is half a day.
    duration: float | None = Field(None, ge=0, le=MAX_DURATION)
    # Its duration counts weekends too, in a chart whose others do not.
    calendar_days: bool = False
    milestone: bool = False
    owner: str = ""
    # In per cent.
    progress: int | None = Field(None, ge=0, le=100)


class Dependency(Link):
    """`source` must end before `target` starts."""

    joins = (Task,)


class GanttDiagram(BaseDiagram):
    type: Literal["gantt"] = "gantt"
    # When tasks with no date and no dependency start. Without it: the earliest date of a task.
    start: Day | None = None
    # Whether durations count Monday to Friday only.
    working_days: bool = False
    sections: list[Section] = []
    tasks: list[Task] = []
    dependencies: list[Dependency] = []

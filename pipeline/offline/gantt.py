"""The times of a Gantt chart. A small model miscounts them, so code reads those that are plain."""

import re
from datetime import date

from diagram.core.edits import Edit
from diagram.types.gantt.edits import AddTask, SetCalendar
from pipeline.drafting.applying import Proposed
from pipeline.offline.timing import (
    WORKING_DAYS,
    before_dates,
    dates_in,
    durations_in,
    with_plain_dates,
)
from pipeline.text.matching import Passage


def with_times(proposed: Proposed, text: str) -> Proposed:
    tasks = {edit.name: edit for edit in proposed.edits if isinstance(edit, AddTask)}
    if not tasks:
        return proposed
    passage = Passage(with_plain_dates(text))
    working_days = passage.has(WORKING_DAYS)
    lasting = [name for name, task in tasks.items() if not task.milestone]
    told, durations = passage.in_order(lasting), list(durations_in(text, working_days))
    # With one duration for each task, their order says which is whose.
    if len(durations) == len(lasting):
        for name, days in zip(
            told if len(told) == len(lasting) else lasting, durations, strict=True
        ):
            tasks[name].duration = days
    calendar: list[Edit] = [
        SetCalendar(field="start", value=_put_dates(tasks, passage)),
        SetCalendar(field="working_days", value=str(working_days)),
    ]
    return Proposed([*calendar, *proposed.edits], proposed.notices)


def _put_dates(tasks: dict[str, AddTask], text: Passage) -> str:
    """A date is that of the task last named before it in its sentence, or else named in its clause.

    Gives the first that is no task's, which is the plan's start.
    """
    start, names = "", list(tasks)
    for sentence in text.statements():
        subject: list[str] = []
        for clause in re.split(r"[,:;] | (?:and|und) ", sentence.text):
            named = Passage(clause).in_order(names)
            subject = Passage(before_dates(clause)).in_order(names)[-1:] or named[:1] or subject
            dates = dates_in(clause, date.fromisoformat(start) if start else date.today())
            if not subject:
                start = start or dates.get("start", "")
            for field, day in dates.items() if subject else ():
                setattr(tasks[subject[0]], field, day)
    return start

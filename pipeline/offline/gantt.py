"""The dates of a Gantt chart. A small model cannot write them, so code reads them from the text."""

import re
from datetime import date

from diagram.core.edits import Edit
from diagram.types.gantt.edits import AddTask, SetCalendar
from pipeline.drafting.applying import Proposed
from pipeline.offline.timing import WORKING_DAYS, dates_in, durations_in, with_plain_dates
from pipeline.text.matching import Passage


def with_dates(proposed: Proposed, text: str) -> Proposed:
    """A date belongs to the first task that its clause names, and before any task to the plan."""
    tasks = {edit.name: edit for edit in proposed.edits if isinstance(edit, AddTask)}
    start, has_begun = "", False
    for sentence in Passage(with_plain_dates(text)).statements():
        for clause in re.split(r"[,:;] ", sentence.text):
            named = Passage(clause).in_order(list(tasks))
            dates = dates_in(clause, date.fromisoformat(start) if start else date.today())
            if named:
                for field, day in dates.items():
                    setattr(tasks[named[0]], field, day)
            elif not (has_begun or start):
                start = dates.get("start", "")
            has_begun |= bool(named)
    if working_days := Passage(text).has(WORKING_DAYS):
        # The model counts a week as seven days.
        days = dict(zip(durations_in(text, False), durations_in(text, True), strict=True))
        for task in tasks.values():
            task.duration = days.get(task.duration, task.duration)
    calendar: list[Edit] = [
        SetCalendar(field="start", value=start),
        SetCalendar(field="working_days", value=str(working_days)),
    ]
    return Proposed([*calendar, *proposed.edits], proposed.notices) if tasks else proposed

"""Gantt charts from a small model. It names the tasks; code reads their times and their order."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

from diagram.core.derived_edits import Add
from diagram.core.edits import Proposal, SetTitle
from diagram.core.naming import listed
from diagram.core.notice import Notice
from diagram.types.gantt.edits import AddDependency, AddTask, SetCalendar
from diagram.types.gantt.model import GanttDiagram
from pipeline.drafting.applying import Proposed, Task
from pipeline.llm.asking import Asker
from pipeline.llm.schemas import record, titled, up_to
from pipeline.offline.shapes import NAME, PHRASE, if_full
from pipeline.offline.spelling import printable
from pipeline.offline.timing import WORKING_DAYS, dates_in, duration_in, with_plain_dates
from pipeline.text.matching import Passage, capitalised, same_name

_MOST_TASKS = 20
_WAITS = (
    r"after|once|when|depends? on|follows|waits for|nach(?:dem)?|sobald"
    r"|(?:needs|requires|braucht)(?! \S+ (?:\w+ )?(?:day|week|month|\w*tag|woche|monat))"
)
_BEFORE = r"before|vor|bevor"
_NEXT = r"then|afterwards|after that|next|finally|followed|dann|danach|anschließend|schließlich"
_ALONGSIDE = r"parallel|meanwhile|at the same time|alongside|gleichzeitig|währenddessen"
_MILESTONE = r"milestone|meilenstein|deadline|launch|release|go.?live|kick.?off|opening"
_CLAUSE_END = re.compile(rf",? (?=(?:{_NEXT})\b)|, |(?<=s) and |(?<=[en]) und ", re.IGNORECASE)


class Work(Proposal):
    task: str
    who: str = ""


class Plan(Proposal):
    title: str = ""
    tasks: list[Work]


def _room(task: Task) -> int:
    return min(_MOST_TASKS, 7 + len(task.text.split()) // 10)


def _said_about(names: list[str], text: str) -> dict[str, Passage]:
    """The clauses on each task. Under "" are those before any task is named."""
    about = dict.fromkeys(("", *names), "")
    for sentence in Passage(with_plain_dates(text)).statements():
        subject, pending = "", ""
        for clause in _CLAUSE_END.split(sentence.text):
            # In "testing starts after the design", the design is not the subject.
            head, *tail = re.split(rf"(?i)\b(?:{_WAITS}|{_BEFORE})\b", clause, maxsplit=1)
            later = [] if head.strip() else _beyond_the_first(names, Passage("".join(tail)))
            subject = next(iter(_named(names, Passage(head)) or later), subject)
            pending += f"{clause}, "
            if subject:
                about[subject], pending = about[subject] + pending, ""
        about[""] += pending
    return {name: Passage(words) for name, words in about.items()}


def _beyond_the_first(names: list[str], words: Passage) -> list[str]:
    """In "after A and B comes C", that is C."""
    return [
        name
        for previous, name in pairwise(words.in_order(names))
        if not re.match(r"(?:and|und)\b", words.between(previous, name) or "")
    ]


def _named(names: list[str], clause: Passage) -> list[str]:
    """Those named in full, or else the one whose words fit best."""
    nearest = max(names, key=clause.share, default="")
    return clause.in_order(names) or [nearest] * clause.supports(nearest)


def _new_task(name: str, said: Passage, working_days: bool, not_before: date) -> AddTask:
    dates, duration = dates_in(said.text, not_before), duration_in(said.text, working_days)
    milestone = not duration and len(dates) < 2 and said.has(_MILESTONE)
    times = {"duration": duration, "milestone": milestone, **dates}
    return AddTask.model_validate({"name": name, **times})


async def tasks(asker: Asker, prompt: str, task: Task) -> Proposed:
    entries = up_to(_room(task), record(task=PHRASE, who=NAME))
    schema = titled("SmallGanttElements", title=NAME, tasks=entries)
    plan = await asker.ask(prompt, {"requirements": task.text}, Plan, schema=schema)
    text, owners = Passage(task.text), dict[str, str]()
    for work in plan.tasks:
        name = same_name(work.task, task.known_names) or capitalised(printable(work.task))
        if name and not same_name(name, owners):
            owners[name] = printable(work.who)
    if not (task.translated or any(map(text.hints_at, owners))):
        return Proposed()
    title = SetTitle(title=capitalised(printable(plan.title)))
    proposed = Proposed([title], if_full([work.task for work in plan.tasks], _room(task)))
    about, working_days = _said_about(list(owners), task.text), text.has(WORKING_DAYS)
    start = dates_in(about[""].text, date.today()).get("start", "")
    opening = date.fromisoformat(start) if start else date.today()
    proposed.edits += [
        SetCalendar(field="start", value=start),
        SetCalendar(field="working_days", value=str(working_days)),
    ]
    for name, who in owners.items():
        new = _new_task(name, about[name], working_days, opening)
        if about[name].names(who) and not Passage(" ".join(owners)).names(who):
            new.owner = capitalised(who)
        proposed.edits.append(new)
    return proposed


def order(task: Task) -> Proposed:
    """Nothing is asked: words such as "after" and "then" give it."""
    assert isinstance(task.diagram, GanttDiagram)
    tasks = task.diagram.tasks
    names = [each.name for each in tasks]
    about, links, guessed = _said_about(names, task.text), list[Add](), []
    waiting = {link.target for link in task.diagram.dependencies}
    for index, each in enumerate(tasks):
        said, previous = about[each.name], names[index - 1]
        if stated := list(_stated(each.name, names, said)):
            links += stated
        elif not index or each.id in waiting or each.start:
            continue
        elif said.has(_ALONGSIDE):
            shared = [link.source for link in links if link.target == previous]
            links += [AddDependency(source=source, target=each.name) for source in shared]
        else:
            links.append(AddDependency(source=previous, target=each.name))
            guessed += [each.name] * (not said.has(_NEXT))
    proposed = Proposed(list(links))
    if guessed:
        proposed.notices.append(
            Notice(
                "The text does not say when these start, so each follows the task before it: "
                "{names}.",
                names=listed(guessed),
            )
        )
    return proposed


def _stated(name: str, names: list[str], said: Passage) -> Iterator[Add]:
    others = [other for other in names if other != name]
    _, *rest = re.split(rf"(?i)\b({_WAITS}|{_BEFORE})\b", said.text)
    for cue, words in zip(rest[::2], rest[1::2], strict=True):
        for other in _named(others, Passage(words.partition(",")[0])):
            source, target = (name, other) if Passage(cue).has(_BEFORE) else (other, name)
            yield AddDependency(source=source, target=target)

"""The rules of Gantt charts. A dependency on an unknown task is refused where it is read."""

from collections.abc import Iterator

from diagram.core import faults
from diagram.core.faults import Fault, Rule
from diagram.core.naming import Names
from diagram.core.notice import Notice
from diagram.types.gantt.edits import GanttEditor
from diagram.types.gantt.lines import describe
from diagram.types.gantt.schedule import predecessors, schedule


def _unique(editor: GanttEditor, names: Names) -> Iterator[Fault]:
    diagram = editor.diagram
    yield from faults.repeated_names(diagram.sections)
    yield from faults.repeated_links(editor, diagram.dependencies, names, describe)


def _no_cycles(editor: GanttEditor, names: Names) -> Iterator[Fault]:
    yield from faults.loops(editor, editor.diagram.dependencies, names, describe)
    for circle in faults.circles(editor.diagram.dependencies, names):
        yield Fault(Notice("{names} wait for each other in a circle.", names=circle))


def _lengths(editor: GanttEditor, names: Names) -> Iterator[Fault]:
    for task in editor.diagram.tasks:
        if task.start and task.end and task.end < task.start:
            yield Fault(Notice("{name} ends before it starts.", name=task.name))
        elif not task.milestone and task.end is None and task.duration is None:
            yield Fault(
                Notice("{name} has no duration, so it is drawn as one day.", name=task.name)
            )


def _dates_fit_dependencies(editor: GanttEditor, names: Names) -> Iterator[Fault]:
    spans = schedule(editor.diagram)
    for later, waits_for in predecessors(editor.diagram).items():
        for earlier in waits_for:
            # Handing over on the same day is usual.
            if spans[later].start.date() < spans[earlier].last_day:
                yield Fault(
                    Notice(
                        "{later} starts on {start}, but waits for {earlier}, which ends on {end}.",
                        later=names[later],
                        start=str(spans[later].start.date()),
                        earlier=names[earlier],
                        end=str(spans[earlier].last_day),
                    )
                )


RULES: tuple[Rule, ...] = (_unique, _no_cycles, _lengths, _dates_fit_dependencies)

"""Rows that sum up other rows, told by outline numbers, outline levels or a parent column."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from diagram.types.gantt.model import Task
from pipeline.intake.tables.columns import Record
from pipeline.intake.tables.references import Directory

# With more last tasks, a summary that is waited for ends in a milestone, which saves arrows.
_MOST_ENDS = 3


def with_usable_ids(records: list[Record], directory: Directory) -> list[Record]:
    """With outline numbers for ids, if that is what the predecessors are given in."""
    named = {name.removesuffix("FS") for r in records for name in directory.split(r["after"])}
    if any(r["outline"] in named and not directory.knows(r["outline"]) for r in records):
        return [replace(r, cells={**r.cells, "id": r["outline"]}) for r in records]
    return records


def parent_rows(records: Sequence[Record], directory: Directory) -> dict[int, int]:
    """By row, the row that it stands under. A phase of its own takes it elsewhere."""
    numbered: dict[str, int] = {}
    above: list[tuple[int, int]] = []
    parents: dict[int, int | None] = {}
    numbers = [(r["outline"] or r["id"]).removesuffix(".").removesuffix(".0") for r in records]
    known, siblings = {*numbers}, Counter(number.rpartition(".")[0] for number in numbers)
    for record, number in zip(records, numbers, strict=True):
        numbered[number], stem = record.row, number.rpartition(".")[0]
        if name := next(filter(directory.knows, (record["parent"], record["parent_name"])), ""):
            parents[record.row] = directory.find(name, record.row)
        elif record["level"].isdecimal():
            level = int(record["level"][:3])
            above = [entry for entry in above if entry[0] < level]
            parents[record.row] = above[-1][1] if above else None
            above.append((level, record.row))
        # A lone 2.5 was squeezed in between 2 and 3.
        elif stem and (siblings[stem] > 1 or known & {f"{stem}.1", f"{stem}.01"}):
            parents[record.row] = numbered.get(stem)
    phases = {record.row: record["section"] for record in records}
    return {
        row: parent
        for row, parent in parents.items()
        if parent is not None and parent != row and phases[row] in ("", phases[parent])
    }


class Outline:
    """`tasks` and `earlier` are by row, and end up without the rows that are mere summaries."""

    def __init__(
        self, tasks: Mapping[int, Task], earlier: Mapping[int, list[int]], parents: dict[int, int]
    ) -> None:
        self.tasks, self._all, self._parents = dict(tasks), tasks, parents
        self._below: dict[int, list[int]] = defaultdict(list)
        for row in tasks:
            for holder in self._above(row):
                self._below[holder].append(row)
        self.summaries = {row for row in self._below if self._adds_nothing(row, earlier)}
        self.earlier = self._between_tasks(earlier)
        self.tasks = {row: task for row, task in self.tasks.items() if row in self.earlier}

    def _above(self, row: int) -> Iterator[int]:
        while row in self._parents:
            yield (row := self._parents[row])

    def earliest_days(self) -> dict[str, date]:
        """By task id, the start of the nearest row above it that has one."""
        return {
            task.id: day
            for row, task in self.tasks.items()
            if (day := next(filter(None, (self._all[r].start for r in self._above(row))), None))
        }

    def _adds_nothing(self, row: int, earlier: Mapping[int, list[int]]) -> bool:
        """Otherwise it keeps a bar of its own, so that no date and no link is lost."""
        own, rows = self.tasks[row], self._below[row]
        parts = [self.tasks[each] for each in rows]
        is_linked = {*rows} & {*earlier[row]} or any(row in earlier[each] for each in rows)
        first = min(filter(None, (part.start for part in parts)), default=None)
        last = max(filter(None, (part.end for part in parts)), default=None)
        is_timed = any(part.end or part.duration is not None for part in parts)
        if own.start and any(not (part.start or part.end) for part in parts):
            first = min(own.start, first or own.start)
        is_said = own.start in (None, first) and own.end in (None, last)
        return is_said and not (is_linked or own.milestone) and (is_timed or not own.duration)

    def _between_tasks(self, earlier: Mapping[int, list[int]]) -> dict[int, list[int]]:
        """A summary is waited for as its last tasks are, and waits as its first ones do."""
        first, last = ({row: [row] for row in earlier} for _ in range(2))
        awaited = {source for sources in earlier.values() for source in sources}
        found: dict[int, list[int]] = {row: [] for row in earlier if row not in self.summaries}
        for row in self._below:
            tasks = [each for each in self._below[row] if each not in self.summaries]
            members, inner = {*tasks}, {source for task in tasks for source in earlier[task]}
            first[row] = [task for task in tasks if members.isdisjoint(earlier[task])] or tasks
            last[row] = [task for task in tasks if task not in inner] or tasks
            if row not in self.summaries:
                first[row], last[row] = [row, *first[row]], [row, *last[row]]
            elif row in awaited and len(last[row]) > _MOST_ENDS:
                self.tasks[row] = Task(
                    id=self.tasks[row].id, name=self.tasks[row].name, milestone=True
                )
                found[row], last[row] = last[row], [row]
        for row, sources in earlier.items():
            for source in sources:
                # Between a summary and its own part, the link is that of the summary's bar.
                is_inner = source in self._above(row) or row in self._above(source)
                for task in [row] if is_inner and row in found else first[row]:
                    found[task] += [source] if is_inner and source in found else last[source]
        return {row: list(dict.fromkeys(sources)) for row, sources in found.items()}

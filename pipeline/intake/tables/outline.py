"""Rows that sum up other rows, told by outline numbers, outline levels or a parent column."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pipeline.intake.tables.columns import Record
from pipeline.intake.tables.references import Directory


def with_usable_ids(records: list[Record], directory: Directory) -> list[Record]:
    """With outline numbers for ids, if that is what the predecessors are given in."""
    named = {name for record in records for name in directory.split(record["after"])}
    if any(r["outline"] in named and not directory.knows(r["outline"]) for r in records):
        return [replace(r, cells={**r.cells, "id": r["outline"]}) for r in records]
    return records


def parent_rows(records: Sequence[Record], directory: Directory) -> dict[int, int]:
    """By row, the row that it stands under."""
    numbered: dict[str, int] = {}
    above: list[tuple[int, int]] = []
    parents: dict[int, int | None] = {}
    for record in records:
        number = (record["outline"] or record["id"]).removesuffix(".").removesuffix(".0")
        numbered[number] = record.row
        if directory.knows(record["parent"]):
            parents[record.row] = directory.find(record["parent"], record.row)
        elif record["level"].isdecimal():
            level = int(record["level"][:3])
            above = [entry for entry in above if entry[0] < level]
            parents[record.row] = above[-1][1] if above else None
            above.append((level, record.row))
        elif "." in number:
            parents[record.row] = numbered.get(number.rpartition(".")[0])
    return {row: parent for row, parent in parents.items() if parent is not None}


def between_tasks(
    earlier: Mapping[int, Sequence[int]], parents: Mapping[int, int]
) -> dict[int, list[int]]:
    """A summary is waited for as its last tasks are, and waits as its first ones do."""
    summaries = set(parents.values())
    waits = {row: [s for s in rows if s not in summaries] for row, rows in earlier.items()}
    inside: dict[int, list[int]] = {row: [] for row in earlier}
    for task in (row for row in earlier if row not in summaries):
        holder: int | None = task
        while holder is not None:
            inside[holder].append(task)
            holder = parents.get(holder)
    first, last = {}, {}
    for row, tasks in inside.items():
        members, awaited = set(tasks), {source for task in tasks for source in waits[task]}
        first[row] = [task for task in tasks if members.isdisjoint(waits[task])] or tasks
        last[row] = [task for task in tasks if task not in awaited] or tasks
    found: dict[int, list[int]] = {row: [] for row in earlier if row not in summaries}
    for row, sources in earlier.items():
        for task in first[row]:
            found[task] += [each for source in sources for each in last[source]]
    return {row: list(dict.fromkeys(sources)) for row, sources in found.items()}

"""Cells that name other rows: dependencies, managers and next steps."""

import graphlib
import hashlib
import re
from collections.abc import Callable, Mapping, Sequence

from diagram.core.notice import Notice
from pipeline.intake.tables.columns import Record

_NOTHING = re.compile(r"[-–—/]*|none|null|n/?a|keine?r?|niemand", re.I)
_BETWEEN = re.compile(r"(\s*[;,/|&+]\s*|\s+(?:and|und|or|oder)\s+)")
# The most separators that one name may hold, as in "Plan, build and test".
_PIECES_IN_A_NAME = 8


def is_nothing(cell: str) -> bool:
    return bool(_NOTHING.fullmatch(cell))


def item_id(sort: str, name: str) -> str:
    """From content alone, so that the same table gives the same diagram however it was saved."""
    return "t" + hashlib.sha256(f"{sort}/{name}".encode(errors="replace")).hexdigest()[:10]


class Directory:
    """Finds a row by its id or its name."""

    def __init__(self, records: Sequence[Record], names: Mapping[int, str]) -> None:
        by_name: dict[str, list[int]] = {}
        by_id: dict[str, list[int]] = {}
        self._ids: dict[int, str] = {}
        for position, record in enumerate(records, 1):
            namesakes = by_name.setdefault(_key(names[record.row]), [])
            self._ids[record.row] = item_id(str(len(namesakes)), names[record.row])
            namesakes.append(record.row)
            # Without an id column, a number counts the table's entries.
            id_ = record["id"] if "id" in record.cells else str(position)
            for key in {_key(id_), _key(record["email"]), _key(record["serial"])}:
                by_id.setdefault(key, []).append(record.row)
        has_ids = any("id" in record.cells for record in records)
        self._rows = by_name | by_id if has_ids else by_id | by_name
        self._rows.pop("", None)
        self.faults: list[Notice] = []

    def id_of(self, row: int) -> str:
        return self._ids[row]

    def knows(self, name: str) -> bool:
        return _key(name) in self._rows

    def split(self, cell: str, name_in: Callable[[str], str] = str) -> list[str]:
        """The names in a list. A known name stays whole, whatever separators it holds."""
        parts, names, start = _BETWEEN.split(cell), [], 0
        while start < len(parts):
            last = min(len(parts) - 1, start + 2 * _PIECES_IN_A_NAME)
            longest_first = ((e, "".join(parts[start : e + 1])) for e in range(last, start, -2))
            end = next((e for e, entry in longest_first if self.knows(name_in(entry))), start)
            names.append("".join(parts[start : end + 1]))
            start = end + 2
        return [name for name in names if self.knows(name) or not is_nothing(name)]

    def find(self, name: str, asking_row: int) -> int | None:
        """The row's number. What is unknown or not unique is added to `faults`."""
        rows = self._rows.get(_key(name), [])
        if len(rows) == 1:
            return rows[0]
        if rows:
            fault = Notice(
                "Row {row} names “{name}”, which stands in rows {rows}. Give them different "
                "names, or an id column.",
                row=asking_row,
                name=name,
                rows=", ".join(map(str, rows)),
            )
        else:
            fault = Notice(
                "Row {row} names “{name}”, which has no row of its own. Add one, or correct the "
                "name.",
                row=asking_row,
                name=name,
            )
        self.faults.append(fault)
        return None


def cycle_in(leads_to: Mapping[int, Sequence[int]], names: Mapping[int, str]) -> list[Notice]:
    try:
        graphlib.TopologicalSorter(leads_to).prepare()
    except graphlib.CycleError as error:
        rows = error.args[1][::-1]
        return [
            Notice(
                "Rows {rows} go round in a circle: {names}. Remove one of these links.",
                rows=", ".join(map(str, sorted(set(rows)))),
                names=" → ".join(names[row] for row in rows),
            )
        ]
    return []


def _key(name: str) -> str:
    # A spreadsheet may turn the id 3 into 3.0.
    return re.sub(r"^#?(\d+)(?:[.,]0)?$", r"\1", name.casefold())

"""Which row names the columns, and what each of them means, in English and German."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from pipeline.intake.tables.grids import Grid, Row

Kind = Literal["tasks", "people", "steps"]

_ID = "id|nr|no|number|nummer|key|wbs|psp|"
_OWNER = (
    "owner|assignee|assignedto|responsible|resources?|resourcenames?|who|verantwortliche?r?"
    "|verantwortung|zuständige?r?|zuständigkeit|bearbeiter(?:in)?|ressourcen?(?:namen?)?|wer"
)
_DEPARTMENT = "department|team|abteilung|bereich"
_PLANNED = "(?:planned|plan|geplante[rs]?)?"
_DAY = "(?:date|day|on|at|datum|termin|tag|am)?"
# Matched against a name without case, spaces and punctuation. Where a meaning has several
# patterns, a column that fits an earlier one wins.
_NAMES: dict[Kind, dict[str, tuple[str, ...]]] = {
    "tasks": {
        "task": (
            "(?:task|activity|workpackage|aufgaben?|vorgangs?|aktivität|arbeitspaket|tätigkeit)"
            "(?:s|name|title|bezeichnung)?",
            "name|title|summary|item|step|what|deliverable|titel|bezeichnung|schritt|was|maßnahme",
            "description|beschreibung",
            "phase|milestone|meilenstein",
        ),
        "id": (f"(?:task|vorgangs|aufgaben)?(?:{_ID})",),
        "start": (f"{_PLANNED}(?:starts?|begins?|beginn|anfangs?){_DAY}", "from|von|ab"),
        "end": (
            f"{_PLANNED}(?:ends?|ende|finish|fertigstellung){_DAY}",
            f"(?:due|deadline|fällig|fälligkeits?|frist){_DAY}|until|to|bis|termin",
        ),
        "duration": (
            "(?:duration|dauer)(?:in)?(?:(?:work|working|arbeits|calendar|kalender)?"
            "(?:days|weeks|months|hours|tagen?|wochen|monaten?|stunden))?",
            "days|weeks|tage|wochen|length",
        ),
        "after": (
            "dependson|dependenc(?:y|ies)|depends|deps|predecessors?|after|blockedby|requires"
            "|prerequisites?|vorgänger|abhängigvon|abhängigkeit(?:en)?|hängtabvon|nach"
            "|voraussetzung(?:en)?",
        ),
        "section": ("section|phase|group|stage|category|epic|abschnitt|gruppe|kategorie",),
        "owner": (_OWNER,),
        "progress": (
            "progress|(?:percent)?(?:completed?|done)|fortschritt|erledigt|abgeschlossen",
            "status|state|stand",
        ),
        "milestone": ("(?:is)?milestone|meilenstein",),
    },
    "people": {
        "name": (
            "(?:full|employee|display|mitarbeiter)?name",
            "employee|person|staff|member|mitarbeiter(?:in)?|mitarbeitende",
        ),
        "first_name": ("firstname|givenname|vorname",),
        "last_name": ("lastname|surname|familyname|nachname",),
        "id": (f"(?:employee|staff|personal|mitarbeiter)?(?:{_ID})", "email|emailaddress"),
        "manager": (
            "(?:(?:line)?manager|supervisor|boss|superior|reportsto|vorgesetzte[rn]*|chef(?:in)?"
            "|führungskraft|berichtetan|leitung)(?:name|id|nr|email)?",
            "parent(?:id)?|übergeordnet",
        ),
        "position": ("(?:job)?title|position|role|job|titel|rolle|funktion|stelle", _DEPARTMENT),
    },
    "steps": {
        "step": (
            "(?:process|prozess|arbeits)?(?:step|schritt)(?:name)?",
            "activity|action|task|name|aktivität|aktion|tätigkeit|aufgabe|bezeichnung",
            "description|beschreibung",
        ),
        "id": (f"(?:step|schritt)?(?:{_ID})",),
        "lane": (f"role|lane|swimlane|actor|rolle|akteur|{_OWNER}", _DEPARTMENT),
        "next": (
            "next(?:steps?)?(?:id)?|then|goesto|successors?|followedby|nächster(?:schritt)?"
            "|folgeschritte?|nachfolger|weiter(?:mit|zu)?|danach",
        ),
        "condition": ("condition|(?:connector)?label|bedingung",),
    },
}
# A table of a kind has one column of each of these groups.
_NEEDED: dict[Kind, tuple[set[str], ...]] = {
    "tasks": ({"task"}, {"start", "end", "duration"}),
    "people": ({"name", "last_name"}, {"manager"}),
    "steps": ({"step"}, {"next"}),
}
NAMING: dict[Kind, str] = {"tasks": "task", "people": "name", "steps": "step"}
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?|(?:gesamt|zwischen)?summe:?|gesamt:?", re.I)
_UNIT = re.compile(r"\(.*\)|\[.*\]|%|days|weeks|date|tage|wochen|datum|-", re.I)
# Longer ones are prose that happens to hold a separator.
_LONGEST_NAME = 60
# Titles and export details. A table further down belongs to a document.
_ROWS_ABOVE = 50


@dataclass(frozen=True)
class Record:
    row: int
    # By meaning; a column that the table lacks is empty.
    cells: Mapping[str, str]

    def __getitem__(self, meaning: str) -> str:
        return self.cells.get(meaning, "")


@dataclass(frozen=True)
class Table:
    kind: Kind
    # The columns' own names, by meaning.
    headings: Mapping[str, str]
    unused_headings: list[str]
    records: list[Record]
    # Totals, and text that does not belong to the table.
    skipped_rows: list[int]
    # Rows with more cells than there are columns, so that their values may have shifted.
    overlong_rows: list[int]
    # All of its text, to tell from the text around it.
    text: str


def recognise(grid: Grid, kinds: tuple[Kind, ...]) -> Table | None:
    """The table under the first row that names the columns of one of these kinds."""
    for index, row in enumerate(grid[:_ROWS_ABOVE]):
        if sum(map(bool, row.cells)) < 2:
            continue
        found = [(kind, _columns(row, kind)) for kind in kinds]
        fitting = [(k, c) for k, c in found if all(group & c.keys() for group in _NEEDED[k])]
        if fitting:
            kind, columns = max(fitting, key=lambda entry: len(entry[1]))
            return _table(kind, columns, row, grid[index + 1 :])
    return None


def _columns(row: Row, kind: Kind) -> dict[str, int]:
    names = {
        index: re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", cell).lower()
        for index, cell in enumerate(row.cells)
        if 0 < len(cell) <= _LONGEST_NAME
    }
    columns: dict[str, int] = {}
    for meaning, patterns in _NAMES[kind].items():
        fitting = (i for p in patterns for i, name in names.items() if re.fullmatch(p, name))
        if (index := next(fitting, None)) is not None:
            columns[meaning] = index
            del names[index]
    return columns


def _table(kind: Kind, columns: dict[str, int], header: Row, below: Grid) -> Table:
    rows = [row for row in below if any(row.cells) and row.cells != header.cells]
    headings = {meaning: header.cells[index] for meaning, index in columns.items()}
    if rows and all(_UNIT.fullmatch(cell) for cell in rows[0].cells if cell):
        units = _record(rows.pop(0), columns)
        headings = {meaning: f"{own} {units[meaning]}".strip() for meaning, own in headings.items()}
    records, skipped, width = [], [], len(header.cells)
    previous = header.number
    for row in rows:
        is_apart = len(row.cells) <= width // 2 and row.number > previous + 1
        if is_apart or _TOTAL.fullmatch(next(filter(None, row.cells))):
            skipped.append(row.number)
        else:
            records.append(_record(row, columns))
            previous = row.number
    taken = {record.row for record in records}
    return Table(
        kind,
        headings,
        [cell for i, cell in enumerate(header.cells) if cell and i not in columns.values()],
        records,
        skipped,
        [row.number for row in rows if row.number in taken and any(row.cells[width:])],
        " ".join(" ".join(row.cells) for row in (header, *rows) if row.number not in skipped),
    )


def _record(row: Row, columns: dict[str, int]) -> Record:
    cells = dict(enumerate(row.cells))
    values = {meaning: cells.get(index, "") for meaning, index in columns.items()}
    if "first_name" in values or "name" not in values:
        last_name = values.get("last_name") or values.get("name", "")
        values["name"] = f"{values.get('first_name', '')} {last_name}".strip()
    return Record(row.number, values)

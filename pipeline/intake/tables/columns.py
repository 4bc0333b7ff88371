"""Which row names the columns, and what each of them means, in English and German."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from pipeline.intake.tables.grids import Grid, Row

Kind = Literal["tasks", "people", "steps"]

_ID = "id|nr|no|number|nummer|key"
_OWNER = (
    "owner|assignees?|assignedto|responsible|resources?|resourcenames?|who|verantwortliche?r?"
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
            "cardname|zusammenfassung",
            "description|beschreibung",
            "phase|milestone|meilenstein",
        ),
        "id": (
            "issuekey|vorgangsschlüssel",
            f"(?:task|vorgangs|aufgaben)?(?:{_ID})",
            "wbs|psp|outline(?:number|no)|gliederungsnummer",
        ),
        "outline": ("outline(?:number|no)?|wbs|psp(?:code)?|gliederung(?:snummer)?",),
        "level": ("outlinelevel|gliederungsebene",),
        "parent": ("parentkey|epiclink", "parent(?:id)?|übergeordnet"),
        "parent_name": ("parent(?:summary|task)|übergeordnete[rs]?(?:vorgang|aufgabe)",),
        # Jira names a parent by this, and all else by the key.
        "serial": ("issueid|vorgangsid",),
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
            "(?:dependson|dependenc(?:y|ies)|depends|deps|predecessors?|after|blockedby|requires"
            "|prerequisites?|vorgänger|abhängigvon|abhängigkeit(?:en)?|hängtabvon|nach"
            "|voraussetzung(?:en)?)1?",
        ),
        "section": (
            "section(?:column)?|phase|group|stage|category|epic|abschnitt|gruppe|kategorie",
            "listname",
        ),
        "owner": (_OWNER, "members"),
        "progress": (
            "progress|percent|(?:percent)?(?:completed?|done)|fortschritt|erledigt|abgeschlossen",
            "status|state|stand",
            "completion",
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
        "id": (f"(?:employee|staff|personal|mitarbeiter)?(?:{_ID})",),
        "email": ("(?:work)?email(?:address|adresse)?",),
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
_NEEDED: dict[Kind, tuple[tuple[str, ...], ...]] = {
    "tasks": (("task",), ("start", "end", "duration")),
    "people": (("name", "last_name"), ("manager",)),
    "steps": (("step",), ("next",)),
}
# Names that would be lost with their punctuation or brackets. The last is Jira's.
_SPELLED_OUT = {"#": "no", "%": "percent", "inward issue link (blocks)": "blocked by"}
NAMING: dict[Kind, str] = {"tasks": "task", "people": "name", "steps": "step"}
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum:?|(?:gesamt|zwischen)?summe:?|gesamt:?", re.I)
_UNIT = re.compile(r"\(.*\)|\[.*\]|%|days|weeks|date|tage|wochen|datum|-", re.I)
_NUMBERING = re.compile(r"#?[A-Z]{0,2}-?\d[\d.]*[a-z]?")
_JSON_ROW = re.compile(r'[\[{][\[{ ]*"')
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
    # Rows with a quote that is not closed.
    open_rows: list[int]
    # All of its text, to tell from the text around it.
    text: str


def recognise(grid: Grid, kinds: tuple[Kind, ...]) -> Table | None:
    """The table under the first row that names the columns of one of these kinds."""
    for row, below in _headers(grid):
        found = [(kind, columns_of(row, kind)) for kind in kinds]
        if fitting := [(kind, columns) for kind, columns in found if not lacking(kind, columns)]:
            kind, columns = max(fitting, key=lambda entry: len(entry[1]))
            return _table(kind, _named_by_words(kind, columns, row, below), row, below)
    return None


def nearly_recognise(grid: Grid, kind: Kind) -> Table | None:
    """A table with several columns of this kind, even if one that it needs is not among them."""
    for row, below in _headers(grid):
        if len(columns := columns_of(row, kind)) > 1:
            first = next((other for other in below if any(other.cells)), None)
            if first and len(first.cells) == len(row.cells):
                return _table(kind, columns, row, below)
    return None


def lacking(kind: Kind, meanings: Collection[str]) -> tuple[str, ...]:
    """The first group of columns, one of which is needed and none of which is there."""
    return next((group for group in _NEEDED[kind] if set(group).isdisjoint(meanings)), ())


def _headers(grid: Grid) -> Iterator[tuple[Row, Grid]]:
    for index, row in enumerate(grid[:_ROWS_ABOVE]):
        if sum(map(bool, row.cells)) > 1 and not _JSON_ROW.match(row.cells[0]):
            yield row, grid[index + 1 :]


def _named_by_words(kind: Kind, columns: dict[str, int], row: Row, below: Grid) -> dict[str, int]:
    """Under "Step" there may be 1, 2, 3, and the names under "Description"."""
    if (index := columns.get(NAMING[kind])) is None:
        return columns
    values = [other.cells[index] for other in below if len(other.cells) > max(index, 1)]
    if not all(_NUMBERING.fullmatch(v) or _TOTAL.fullmatch(v) for v in values if v):
        return columns
    rest = columns_of(Row(row.number, [*row.cells[:index], "", *row.cells[index + 1 :]]), kind)
    # A phase names a task only for want of anything else.
    is_free = NAMING[kind] in rest and rest[NAMING[kind]] not in columns.values()
    return {"id": index} | rest if is_free and any(values) else columns


def _name(heading: str) -> str:
    heading = _SPELLED_OUT.get(heading.lower(), heading.lower())
    heading = re.sub(r"^(?:custom field|benutzerdefinierte\w felde?r?) \((.*)\)$", r"\1", heading)
    return re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", heading)


def columns_of(row: Row, kind: Kind) -> dict[str, int]:
    names = {i: _name(cell) for i, cell in enumerate(row.cells) if 0 < len(cell) <= _LONGEST_NAME}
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
        units = _record(rows.pop(0), columns, [])
        headings = {meaning: f"{own} {units[meaning]}".strip() for meaning, own in headings.items()}
    records, skipped, width = [], [], len(header.cells)
    further = _further_dependencies(header, columns)
    previous = header.number
    last = max((row.number for row in rows if len(row.cells) > 1), default=math.inf)
    for row in rows:
        is_apart = len(row.cells) <= width // 2 and row.number > previous + 1
        # Words right below the table, such as "day first". A person or step may stand alone.
        is_below = kind == "tasks" and row.number > last
        if is_apart or is_below or _TOTAL.fullmatch(next(filter(None, row.cells))):
            skipped.append(row.number)
        else:
            records.append(_record(row, columns, further))
            previous = row.number
    left = set(skipped)
    used = {*columns.values(), *further}
    return Table(
        kind,
        headings,
        [cell for i, cell in enumerate(header.cells) if cell and i not in used],
        records,
        skipped,
        [row.number for row in rows if row.number not in left and any(row.cells[width:])],
        [row.number for row in (header, *rows) if row.is_open],
        " ".join(cell for row in (header, *rows) if row.number not in left for cell in row.cells),
    )


def _further_dependencies(header: Row, columns: dict[str, int]) -> list[int]:
    """Exports repeat the column for each of them, sometimes with a number."""
    if "after" not in columns:
        return []
    names = [re.sub(r"\W*\d+$", "", cell[:_LONGEST_NAME]) for cell in header.cells]
    first = columns["after"]
    return [index for index, name in enumerate(names) if name == names[first] and index != first]


def _record(row: Row, columns: dict[str, int], further: list[int]) -> Record:
    cells = dict(enumerate(row.cells))
    values = {meaning: cells.get(index, "") for meaning, index in columns.items()}
    if more := [cells[index] for index in further if cells.get(index)]:
        values["after"] = "; ".join(filter(None, [values["after"], *more]))
    if "first_name" in values or "name" not in values:
        last_name = values.get("last_name") or values.get("name", "")
        values["name"] = f"{values.get('first_name', '')} {last_name}".strip()
    return Record(row.number, values)

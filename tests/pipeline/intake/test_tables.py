import csv
import io
import json
import unicodedata
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from diagram.core.linking import by_names
from diagram.core.notice import UserError
from diagram.types.gantt.schedule import schedule
from pipeline.intake.origins import Requirements
from pipeline.intake.tables.dates import read_date
from pipeline.intake.tables.reading import read_table
from pipeline.intake.tables.sheets import as_text, read_sheets
from pipeline.intake.tables.tasks import DateOrderError

HEAD = ["Task", "Start", "End", "Duration", "Depends on", "Owner", "Progress"]
ROWS = [
    ["Plan, then test café", date(2027, 3, 1), date(2027, 3, 15), "", "", "Zoë", 100],
    ["Build", date(2027, 3, 16), "", 2.5, "Plan, then test café", "Team B", 50],
    ["Ship", "", "", 3, "Build, Plan, then test café", "", 0],
]


def read(text, type_=None):
    return read_table(Requirements(text), type_)


def plan(text, type_=None):
    return by_names(read(text, type_).diagram)


def said(text):
    return " ".join(map(str, read(text).warnings))


def fault(text, type_=None):
    with pytest.raises(UserError) as raised:
        read(text, type_)
    return str(raised.value)


def written(rows=(HEAD, *ROWS), spell=str, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows([spell(cell) for cell in row] for row in rows)
    return file.getvalue()


def dated(spell):
    return written(spell=lambda cell: spell(cell) if isinstance(cell, date) else cell)


def workbook(rows, prepare=lambda book: None):
    book, file = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([cell if cell != "" else None for cell in row])
    prepare(book)
    book.save(file)
    return as_text(read_sheets(file.getvalue()))


def notes_first(book):
    book.create_sheet("Notes", 0).append(["Draft", "do not share"])


RECORDS = [dict(zip(HEAD, row, strict=True)) for row in ROWS]
GERMAN = ["Vorgang", "Anfang", "Ende", "Dauer (Tage)", "Vorgänger", "Zuständig", "% erledigt"]
SAVED = {
    "tabs": written(delimiter="\t"),
    "semicolons and decimal commas": written(delimiter=";").replace("2.5", "2,5"),
    "all in quotes": written(quoting=csv.QUOTE_ALL),
    "old line ends": written(lineterminator="\r"),
    "separator line": "sep=;\n" + written(delimiter=";"),
    "title rows": written([["Relaunch"], ["Exported", "today"], [], HEAD, *ROWS]),
    "empty rows": written([HEAD, ROWS[0], [], [""] * 7, *ROWS[1:], [""] * 7]),
    "units": written([HEAD, ["", "", "", "(days)", "", "", "%"], *ROWS]),
    "totals": written([HEAD, *ROWS, ["Total", "", "", 5.5, "", "", 150]]),
    "other order": written([row[::-1] for row in (HEAD, *ROWS)]),
    "another column": written([[*row, "Cost"] for row in (HEAD, *ROWS)]),
    "shouted": written([[f"{name.upper()} " for name in HEAD], *ROWS]),
    "German": written([GERMAN, *ROWS]),
    "decomposed": unicodedata.normalize("NFD", written()),
    "fenced": f"our plan:\n```csv\n{written()}```",
    "fenced as Slack does": f"```{written().strip()}```",
    "day first": dated(lambda day: f"{day:%d/%m/%Y}"),
    "month first": dated(lambda day: f"{day.month}/{day.day}/{day:%y}"),
    "dots": dated(lambda day: f"Mo {day:%d.%m.%y}"),
    "month names": dated(lambda day: f"March {day.day}, {day.year}"),
    "German month names": dated(lambda day: f"{day.day}. März {day.year}"),
    "timestamps": dated(lambda day: f"{day}T09:00:00+01:00"),
    "serial numbers": dated(lambda day: (day - date(1899, 12, 30)).days),
    "JSON": json.dumps(RECORDS, default=str, indent=2),
    "JSON in an object": json.dumps({"name": "x", "tasks": RECORDS}, default=str),
    "JSON deeper in an object": json.dumps({"data": {"tasks": RECORDS}}, default=str),
    "JSON with objects in cells": json.dumps(
        [r | {"Owner": {"id": "", "name": r["Owner"]} if r["Owner"] else None} for r in RECORDS],
        default=str,
    ),
    "JSON with controls": json.dumps(RECORDS, default=str).replace("Ship", r"\u001b[1mShip\u0000"),
    "wide digits": written().replace("2.5", "\uff12\uff0e\uff15"),
    "words right below": written() + "please draw this",
    "signs as headings": written([["#", *HEAD[:-1], "%"], *([n, *r] for n, r in enumerate(ROWS))]),
    "JSON lines": "\n".join(json.dumps(record, default=str) for record in RECORDS),
    "JSON rows": json.dumps([HEAD, *ROWS], default=str),
    "Markdown": "\n".join(
        f"| {' | '.join(map(str, row))} |"
        for row in ([f"**{name}**" for name in HEAD], [":--"] * 7, *ROWS)
    ),
    "workbook": workbook([HEAD, *ROWS]),
    "workbook with a margin": workbook([[], *(["", *row] for row in (HEAD, *ROWS))]),
    "workbook with notes": workbook([HEAD, *ROWS], notes_first),
}


def test_a_clean_table_of_tasks():
    chart = plan(written())
    assert [(t.name, t.start, t.end, t.duration, t.owner, t.progress) for t in chart.tasks] == [
        ("Plan, then test café", date(2027, 3, 1), date(2027, 3, 15), None, "Zoë", 100),
        ("Build", date(2027, 3, 16), None, 2.5, "Team B", 50),
        ("Ship", None, None, 3, "", 0),
    ]
    assert [(d.source[:4], d.target) for d in chart.dependencies] == [
        ("Plan", "Build"),
        ("Buil", "Ship"),
        ("Plan", "Ship"),
    ]
    assert "Rows read: 3, with “Task” as task, “Start” as start, “End” as last day" in said(
        written()
    )


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved_it_gives_the_same_chart(way):
    assert plan(SAVED[way]) == plan(written())


def test_what_is_not_used_is_named():
    assert "Columns not used: “Cost”." in said(SAVED["another column"])
    assert "totals or remarks: 5." in said(SAVED["totals"])
    assert "“soon”" in said("Task,Days,Progress\nA,1,soon")
    assert "2 tables" in said(f"{SAVED['Markdown']}\n\n{SAVED['workbook']}")


def test_a_date_with_two_readings_gets_a_question_that_words_answer():
    table = "Task,Start,Days\nA,03/03/2027,1\nB,01/02/2027,1"
    with pytest.raises(DateOrderError, match="“01/02/2027” in row 3 2027-02-01 or 2027-01-02"):
        read(table)
    assert plan(f"{table}\n\nday first").tasks[1].start == date(2027, 2, 1)
    assert plan(f"Monat zuerst\n{table}").tasks[1].start == date(2027, 1, 2)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("A,,1,C\nB,,1,A\nC,,1,B", "Rows 2, 3, 4 go round in a circle"),
        ("A,,1,A", "Rows 2 go round in a circle: A → A"),
        ("A,,1,\n\nB,,1,Paint", "Row 4 names “Paint”, which has no row"),
        ("A,,1,\nA,,1,\nB,,1,A", "Row 4 names “A”, which stands in rows 2, 3"),
        ("A,31.02.2027,1,", "Row 2: “31.02.2027” under Start is no date"),
        ("A,March 2027,1,", "“March 2027” under Start is no date"),
        ("A,31/01/2027,1,\nB,01/31/2027,1,", "Row 3: “01/31/2027”"),
        ("A,,#REF!,", "“#REF!” under Days is no duration"),
        ("A,,1.500,", "“1.500” under Days is no duration"),
        ("A,,-2,", "“-2” under Days is no duration"),
        ("A,,2,5,B", "Row 2 has more cells"),
        (",,1,", "Row 2 has no name"),
        ('A,,1,\n"B,,1,\nC,,1,', "Row 3 opens a quote"),
        ('"A,,1,\nB,,1,\n"C",,1,', "Row 2 opens a quote"),
        ('A,,1,\n"B,,1,', "Row 3 opens a quote"),
        ("A,27-01-02,1,", "may begin or end with its year"),
        ("A,,1,\nB,,1,1FS+2 days", "Row 3: “1FS+2 days” has a lag"),
        ("", "no rows"),
        ("\n".join(f"T{n},,x," for n in range(20)), "Further faults: 12."),
        ("\n".join(f"T{n},,1," for n in range(2001)), "2001 rows"),
    ],
    ids=lambda value: value[:25],
)
def test_a_fault_is_named_with_its_row(rows, message):
    assert message in fault(f"Task,Start,Days,After\n{rows}")


def test_durations_have_units_and_dependencies_may_be_ids():
    chart = plan(
        "ID;Task Name;Duration (working days);Predecessors;Phase\n"
        "10;A;2 wks;;One\n20;B;4h;10FS;One\n30;C;0 days;10.0, 20;Two"
    )
    assert chart.working_days
    assert [(t.duration, t.milestone, t.section) for t in chart.tasks] == [
        (10, False, "One"),
        (0.5, False, "One"),
        (0, True, "Two"),
    ]
    assert [d.source + d.target for d in chart.dependencies] == ["AB", "AC", "BC"]
    assert plan("Task,durationWeeks\nA,2").tasks[0].duration == 14


@pytest.mark.parametrize(
    ("heading", "days", "working"),
    [
        ("durationweeks", 1680, False),
        ("Duration (min)", 0.5, False),
        ("Dauer (Arbeitsstunden)", 30, False),
        ("Duration (est.)", 240, False),
        ("duration_working_days", 240, True),
        ("Dauer (AT)", 240, True),
    ],
)
def test_a_heading_gives_the_unit(heading, days, working):
    chart = plan(f"Task,{heading}\nA,240")
    assert (chart.tasks[0].duration, chart.working_days) == (days, working)


def test_an_unknown_unit_is_not_taken_for_days():
    assert "“2” under Duration (sprints)" in fault("Task,Duration (sprints)\nA,2")


def test_only_a_heading_or_the_words_around_the_table_state_the_order_of_dates():
    assert plan("Task,Start\nAccept mm/dd,01.02.2027").tasks[0].start == date(2027, 2, 1)
    assert plan("Task,Start (mm/dd/yyyy)\nA,01/02/2027").tasks[0].start == date(2027, 1, 2)
    [task] = plan("Task,Start\nAccept day first,01/02/2027\nday first").tasks
    assert task.start == date(2027, 2, 1)


def test_a_markdown_table_goes_on_after_an_empty_line():
    assert len(plan("| Task | Days |\n|--|--|\n| A | 1 |\n\n| B | 2 |").tasks) == 2


@pytest.mark.parametrize(
    ("export", "links"),
    [
        (
            "Summary,Issue key,Issue id,Due date,Custom field (Start date),"
            "Inward issue link (Blocks),Inward issue link (Blocks)\n"
            "A,P-1,101,05/Mar/27 12:00 AM,2027-03-01 00:00:00.0,,\n"
            "B,P-2,102,,,,\nC,P-3,103,,,P-1,P-2",
            ["AC", "BC"],
        ),
        (
            "Card ID,Card Name,Card Description,List Name,Start Date,Due Date\n"
            "f1,A,x,Doing,2027-03-01T08:00:00.000Z,2027-03-05T12:00:00.000Z\nf2,B,,,,\nf3,C,,,,",
            [],
        ),
        (
            "WBS,ID,Name,Duration,Start,Finish,Predecessors\n1,1,A,5 days,Mon 3/1/27,Fri 3/5/27,\n"
            '1.1,2,B,2 edays,Mon 3/15/27,,1FS+2 days\n2,3,C,1 mon?,Mon 3/22/27,,"1SS,2"',
            ["AB", "BC"],
        ),
        (
            "Task,Start,End,Predecessor 1,Predecessor 2\nA,2027-03-01,2027-03-05,,\nB,,,,\nC,,,A,B",
            ["AC", "BC"],
        ),
    ],
    ids=["Jira", "Trello", "MS Project", "numbered columns"],
)
def test_exports_of_planning_tools(export, links):
    chart = read(export).diagram
    names = {task.id: task.name for task in chart.tasks}
    assert [*names.values()] == ["A", "B", "C"]
    assert (chart.tasks[0].start, chart.tasks[0].end) == (date(2027, 3, 1), date(2027, 3, 5))
    assert [names[d.source] + names[d.target] for d in chart.dependencies] == links
    assert ("their own dates: 3, 4." in said(export)) == ("1SS" in export)


@pytest.mark.parametrize(
    ("type_", "text", "message"),
    [
        ("gantt", "Thing,Start,End\nA,2027-03-01,2027-03-02", "I need: “Task”."),
        ("gantt", "Task,Depends on\nA,\nB,A", "“Start”, “End” or “Duration”"),
        ("mindmap", "Name;Position;Mentor\nA;CTO;B", "“Manager”"),
        ("flowchart", "Step\tRole\nAsk\tClerk", "“Next step”"),
        ("gantt", '[{"task": "A", "days": 2},\n{"task": "B" "days": 3}]', "at line 2"),
        ("gantt", '[["Task","Days"],\n["A",2],\n["B",3],]', "at line 3"),
    ],
)
def test_what_is_nearly_a_table_of_the_named_type_gets_its_cause(type_, text, message):
    assert message in fault(text, type_)
    assert read(text) is None
    assert read("Members borrow books from the library. " * 30 + "\n\n" + text, type_) is None


def test_objects_that_share_no_keys_are_no_table():
    records = [{"task": "A", "days": 1}, *({f"key{n}": n} for n in range(1500))]
    assert read(json.dumps(records)) is None


def test_numbers_under_step_are_ids():
    flow = plan("Step,Description,Next\n1,Ask,2\n2,Pay,")
    assert [(f.source, f.target) for f in flow.flows] == [("Ask", "Pay")]


def test_a_manager_may_be_named_by_email_beside_an_id_column():
    chart = plan("Employee ID,Name,Email,Manager email\n1,A,a@x.test,\n2,B,b@x.test,a@x.test")
    assert [(topic.name, topic.parent) for topic in chart.topics] == [("A", None), ("B", "A")]


def test_a_workbook_keeps_its_row_numbers_merged_cells_and_percentages():
    def dress(book):
        book.active.merge_cells("A3:A4")
        book.active["D3"].number_format = "0%"
        book.active["Z900000"].number_format = "0%"

    rows = [[], ["Phase", "Task", "Start", "Done"], ["One", "A|B", datetime(2027, 1, 2), 0.25]]
    chart = plan(workbook([*rows, ["", "C", date(2027, 1, 3)]], dress))
    assert [(t.name, t.section, t.progress) for t in chart.tasks] == [
        ("A|B", "One", 25),
        ("C", "One", None),
    ]
    assert "Row 4: “=C3+1”" in fault(workbook([*rows, ["", "C", "=C3+1"]]))


def test_names_and_managers_give_an_organisation_chart():
    table = "Vorname;Name;Funktion;Vorgesetzte(r)\nA;One;CTO;The board\nB;Two;QA;a one\nC;Three;;-"
    chart = plan(table)
    assert chart.form == "organisation"
    assert [(t.name, t.role, t.parent) for t in chart.topics] == [
        ("The board", "", None),
        ("A One", "CTO", "The board"),
        ("B Two", "QA", "A One"),
        ("C Three", "", None),
    ]
    assert "“The board” in row 2 has no row" in said(table)
    by_id = plan("id,name,manager_id\n1,A,1\n2,B,1")
    assert [topic.parent for topic in by_id.topics] == [None, "A"]
    assert "Rows 2, 3 go round" in fault("Name,Manager\nA,B\nB,A")


@pytest.mark.parametrize(
    "check",
    [
        "Valid?|Clerk|yes: Pay, in full; no: Ask|",
        "Valid?|Clerk|Pay, in full (yes), Ask (no)|",
        "Valid?|Clerk|Pay, in full, Ask|yes, no",
        "Valid?|Clerk|Pay, in full|yes\nValid?|Clerk|Ask|no",
    ],
)
def test_steps_roles_and_next_steps_give_a_flow(check):
    flow = plan(f"Step|Role|Next|Condition\nAsk|Customer|Valid?|\n{check}\nPay, in full|Clerk|End|")
    assert [(n.name, n.kind, n.lane) for n in flow.nodes] == [
        ("Ask", "action", "Customer"),
        ("Valid?", "decision", "Clerk"),
        ("Pay, in full", "action", "Clerk"),
        ("End", "final", "Clerk"),
    ]
    assert [(f.source, f.guard, f.target) for f in flow.flows] == [
        ("Ask", "", "Valid?"),
        ("Valid?", "yes", "Pay, in full"),
        ("Valid?", "no", "Ask"),
        ("Pay, in full", "", "End"),
    ]


def test_prose_and_documents_that_merely_hold_a_table_are_left_to_the_model():
    assert read("A task has a name, start, end and an owner.\nTasks belong to projects.") is None
    assert read("Each task has these fields:\nname, start, end") is None
    assert read(written(), "class") is None
    assert read(written(), "flowchart") is None
    document = "Members borrow books from the library. " * 30 + "\n\n" + SAVED["Markdown"]
    assert read(document) is None
    assert plan(document, "gantt") == plan(written())


names = st.text(st.sampled_from("abß字 ,;|\"'<&-"), min_size=1, max_size=8).map(
    lambda text: " ".join(f"x{text}y".split())
)


@given(st.lists(names, min_size=1, max_size=6, unique=True), st.sampled_from(",;\t"))
def test_any_names_survive(tasks, separator):
    rows = [[name, 1, earlier] for name, earlier in zip(tasks, ["", *tasks], strict=False)]
    chart = plan(written([["Task", "Days", "After"], *rows], delimiter=separator))
    assert [task.name for task in chart.tasks] == tasks
    assert [dependency.source for dependency in chart.dependencies] == tasks[:-1]


@given(
    st.dates(date(date.today().year - 50, 1, 1), date(date.today().year + 49, 12, 31)),
    st.sampled_from(["%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%d/%m/%y", "%d %b %Y", "%a, %B %d %Y"]),
)
def test_any_date_is_read_back(day, spelling):
    assert read_date(day.strftime(spelling), "day") == day


@given(st.lists(st.lists(st.text("09.,-/: eEMar%x(>"), min_size=5, max_size=5), min_size=1))
def test_any_cells_give_a_chart_or_a_message(rows):
    for head in ("Task Start Days After Progress", "Step Role Next Label Id"):
        try:
            result = read(written([head.split(), *rows]))
        except UserError as error:
            assert str(error)
        else:
            assert result is None or result.diagram.elements()


def last_days(text):
    chart = read(text).diagram
    return [str(schedule(chart)[task.id].last_day) for task in chart.tasks]


@pytest.mark.parametrize(
    ("heading", "design", "cure", "paint"),
    [
        ("Duration", "5 working days", "28 calendar days", "1 working day"),
        ("Duration (working days)", "5", "4 calendar weeks", "1"),
        ("Duration (calendar days)", "5wd", "28", "1 wd"),
        ("Dauer", "5 Arbeitstage", "28 Kalendertage", "1 AT"),
        ("Dauer", "5 AT", "28 KT", "1 AT"),
        ("Duration", "1 working week", "28 edays", "1 business day"),
    ],
)
def test_each_task_counts_its_own_kind_of_day(heading, design, cure, paint):
    rows = f"Design;2027-03-01;{design};\nCure;2027-03-08;{cure};\nPaint;;{paint};Cure"
    assert last_days(f"Task;Start;{heading};After\n{rows}") == [
        "2027-03-05",
        "2027-04-04",
        "2027-04-05",
    ]


def test_a_plain_duration_among_both_kinds_is_asked_about_and_beside_one_is_named():
    table = "Task;Start;Duration\nA;2027-03-01;5 working days\nB;2027-03-08;3 days"
    assert "count working days too: 3." in said(table)
    assert "Row 3: is “3 days” in working" in fault(f"{table}\nC;2027-03-08;9 calendar days")


def test_a_year_of_two_digits_is_the_nearest():
    assert last_days("Task;Start;Days\nA;01.02.99;1\nB;01.02.27;1") == ["1999-02-01", "2027-02-01"]


@pytest.mark.parametrize(
    "table",
    [
        "ID,Name,Days,Predecessors,Outline number\n0,P,,,1\n1,A,1,,1.1\n2,Q,,1.1,1.2\n"
        "3,B,1,,1.2.1\n4,C,1,1.2.1,1.2.2\n5,D,1,1,2",
        "ID,Name,Days,Predecessors,Outline Level\n1,P,,,1\n2,A,1,,2\n3,Q,,2,2\n"
        "4,B,1,,3\n5,C,1,4,3\n6,D,1,1,1",
        "Summary,Issue key,Issue id,Days,Blocked by,Parent\nA,K-2,12,1,,11\nP,K-1,11,,,\n"
        "Q,K-3,13,,K-2,11\nB,K-4,14,1,,13\nC,K-5,15,1,K-4,13\nD,K-6,16,1,K-1,",
    ],
    ids=["outline numbers", "outline levels", "epics"],
)
def test_summary_rows_become_sections_and_pass_their_dependencies_on(table):
    chart = plan(table, "gantt")
    assert [(s.name, s.parent) for s in chart.sections] == [("P", None), ("Q", "P")]
    assert [t.name + (t.section or "") for t in chart.tasks] == ["AP", "BQ", "CQ", "D"]
    assert {"AB", "BC", "CD"} <= {d.source + d.target for d in chart.dependencies}


def test_rows_that_are_parts_of_each_other_are_refused():
    assert "circle" in fault("Task,Days,Parent\nA,1,B\nB,1,A", "gantt")


def spans(table):
    chart = read(table, "gantt").diagram
    times = schedule(chart)
    return [f"{t.name} {times[t.id].start:%m-%d} {times[t.id].last_day:%m-%d}" for t in chart.tasks]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            "Issue id,Summary,Parent id,Start date,Due date\n1,Kick,9,2027-01-01,2027-01-05\n"
            "2,Story,,2027-03-01,2027-03-20\n3,Sub,2,,",
            ["Kick 01-01 01-05", "Story 03-01 03-20", "Sub 03-01 03-01"],
        ),
        ("WBS,Name,Start,Days\n1,Build,2027-06-01,\n1.1,A,,2", ["A 06-01 06-02"]),
        (
            "Outline Number,Name,Start,Days,Predecessors\n1,P,2027-03-01,,\n1.1,A,,2,\n"
            "2,B,2027-04-01,3,\n3,C,,2,2",
            ["A 03-01 03-02", "B 04-01 04-03", "C 04-04 04-05"],
        ),
        (
            "ID,Name,Parent,Start,Days,After\n1,Story,,,5,2\n2,Sub,1,2027-03-01,1,",
            ["Story 03-02 03-06", "Sub 03-01 03-01"],
        ),
        (
            "ID,Name,Start,Days\n2,A,2027-03-01,20\n2.5,B,2027-04-01,1",
            ["A 03-01 03-20", "B 04-01 04-01"],
        ),
        (
            "WBS,Task,Start,End,Days,After\n1,Prep,2027-03-01,,10,\n2,Build,,2027-04-30,,1\n"
            "2.1,Code,,,3,",
            ["Prep 03-01 03-10", "Build 03-11 04-30", "Code 03-11 03-13"],
        ),
        (
            "WBS,Task,Start,Days,After\n1,Prep,2027-03-01,2,\n2,Build,2027-04-01,,\n2.1,Code,,3,1",
            ["Prep 03-01 03-02", "Code 04-01 04-03"],
        ),
        (
            "WBS,Task,Start,Days,After\n1,Prep,2027-03-01,9,\n2,Build,2027-03-01,,1\n2.1,Code,,3,",
            ["Prep 03-01 03-09", "Code 03-10 03-12"],
        ),
        (
            "WBS,Task,Start,Days\n1,Build,,\n1.3,Test,2027-03-01,2\n1.2,Code,2027-03-04,3",
            ["Test 03-01 03-02", "Code 03-04 03-06"],
        ),
    ],
    ids=[
        *("undated subtask", "start of a phase", "outline as ids", "waits for its part", "id 2.5"),
        *("phase with a bar waits", "later phase", "earlier phase", "sorted by date"),
    ],
)
def test_no_date_of_a_parent_row_is_lost(table, expected):
    assert spans(table) == expected


def test_two_large_phases_meet_in_one_milestone():
    rows = [f"{phase}.{n},T{phase}-{n},{n}," for phase in (1, 2) for n in range(1, 11)]
    table = "\n".join(["WBS,Name,Days,After", "1,One,,", *rows[:10], "2,Two,,1", *rows[10:]])
    chart = read(table, "gantt").diagram
    assert [task.name for task in chart.tasks if task.milestone] == ["One"]
    assert len(chart.dependencies) == 20

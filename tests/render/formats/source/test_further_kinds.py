"""Component, deployment, C4, object, ER, mind map and Gantt source, and the preprocessor."""

from datetime import date

import pytest

from diagram.core.linking import by_names
from diagram.core.notice import Aside, UserError
from diagram.types.gantt.schedule import schedule
from render.formats.source import read_source
from render.types.table import write_plantuml
from tests.diagram.helpers import lines, sample


def read(*rows, kind="uml"):
    text = "\n".join(rows if not kind else (f"@start{kind}", *rows, f"@end{kind}"))
    (imported,) = read_source(text)
    losses = [str(w) for w in imported.warnings if not isinstance(w, Aside)]
    return imported.diagram, " ".join(losses)


def days(chart):
    spans = schedule(chart)
    return {t.name: (spans[t.id].start.day, spans[t.id].last_day.day) for t in chart.tasks}


@pytest.mark.parametrize(
    ("rows", "type_", "expected"),
    [
        (
            ["[Shop] - Orders", "[App] --( Orders"],
            "component",
            ["Shop provides Orders", "App requires Orders"],
        ),
        (['[kit] as "Design kit"', "[App] ..> kit"], "component", ["App depends on Design kit"]),
        (
            ["component Gate {", "portin in", "[Log]", "}", "[App] --> in", "in --> Log"],
            "component",
            ["App → Gate.in", "Gate.in → Log"],
        ),
        (
            ["node Host {", "artifact app.war", "}", 'Host "1..3" -- Store', "database Store"],
            "deployment",
            ["app.war (artifact, in Host)", "Host — Store (1..3 — …)"],
        ),
        (["package a", "package b", "a ..> b : <<use>>"], "package", ["a depends on b («use»)"]),
        (
            ['Person(u, "User")', 'SystemDb_Ext(m, "Files")', 'Rel(u, m, "reads", "SQL")'],
            "c4",
            ["Files (system, «database», external)", "User → Files: reads (SQL)"],
        ),
        (
            ['System_Ext(a, "Bank") {', 'Container(b, "API")', "}"],
            "c4",
            ["Bank (system, external)"],
        ),
        (['object "ann : Member" as a {', "age = 17", "}"], "object", ["ann : Member (age = 17)"]),
        (
            ["entity A {", "* id : int", "--", "unique key : text", "}", "A ||--o{ B"],
            "er",
            ["A (id PK, unique key)", "A 1 — 0..* B"],
        ),
    ],
)
def test_plantuml_becomes_the_type_that_it_shows(rows, type_, expected):
    diagram, losses = read(*rows)
    assert (diagram.type, losses) == (type_, "")
    assert set(expected) <= lines(diagram).keys()


@pytest.mark.parametrize(
    ("rows", "named"),
    [
        (["!include domain/lifestyle.puml", "class A"], "I open no files"),
        (["!include shop_C4_people.puml", "class A"], "I open no files"),
        (["node a", "node b", "a <|--|> b"], "<|--|>"),
        (["[a] <--* [b]"], "<--*"),
        (["object a", "object b", "a <--> b"], "<-->"),
        (["entity A <<weak>>", "A ||--o{ B"], "<<weak>>"),
    ],
)
def test_lost_content_is_never_called_styling(rows, named):
    assert named in read(*rows)[1]


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        (["!define E(a) class a", "!define E(a, b) class b", "E(X)", "E(Y, Z)"], ["X", "Z"]),
        (["!definelong BASE", "class A", "class B", "!enddefinelong", "BASE"], ["A", "B"]),
        (
            [
                *("!procedure $c($n)", '!if $n == "A"', "class Yes", "!else", "class No"),
                *("!endif", "!endprocedure", '$c("A")'),
            ],
            ["Yes"],
        ),
        (["class A", "class B", "hide B"], ["A"]),
    ],
)
def test_macros_and_hiding_give_what_plantuml_draws(rows, names):
    assert [each.name for each in read(*rows)[0].classes] == names


def test_macros_that_call_each_other_end_in_a_message():
    with pytest.raises(UserError, match="line 4"):
        read("!define A(x) B(x) B(x)", "!define B(x) A(x) A(x)", "A(1)")


def test_markup_and_a_remark_do_not_turn_a_member_round():
    diagram, _ = read("class T {", "<b>id</b> INTEGER", "code VARCHAR[] hint", "}")
    members = [(each.name, each.type) for each in diagram.classes[0].attributes]
    assert members == [("id", "INTEGER"), ("code VARCHAR[] hint", "")]


def test_a_date_follows_from_a_length_that_a_later_line_gives():
    chart, _ = read(
        "Project starts 2030-01-01",
        "[A] lasts 5 days",
        "[B] starts 2 days after [A]'s end and lasts 1 week and 1 day",
        "[A] lasts 10 days",
        kind="gantt",
    )
    assert days(chart) == {"A": (1, 10), "B": (13, 20)}
    rows = "A :a, after c, 2d", "B :b, 2030-01-01, until a", "C :c, 2030-01-20, 3d"
    chart, _ = read("gantt", "dateFormat YYYY-MM-DD", *rows, kind="")
    assert chart.tasks[1].end == date(2030, 1, 22)
    assert days(read("gantt", "A :a, 2030-01-07, 2w", kind="")[0]) == {"A": (7, 20)}


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("gantt", ["[A] lasts 1.5 days"]),
        ("gantt", ["[A] lasts 1 month and 2 days"]),
        ("", ["gantt", "title T", "A :a, 2030-01-01, 0001-01-01"]),
    ],
)
def test_a_length_that_we_cannot_read_is_not_guessed(kind, rows):
    with pytest.raises(UserError, match="cannot read line"):
        read(*rows, kind=kind)


def test_mermaids_columns():
    rows = "C { int a PK string b }", "D {", 'date paid "is not null when paid"', "}"
    one, other = read("erDiagram", *rows, kind="")[0].entities
    assert [(c.name, c.type, c.primary_key) for c in one.attributes] == [
        ("a", "int", True),
        ("b", "string", False),
    ]
    assert [(c.not_null, c.comment) for c in other.attributes] == [(False, "is not null when paid")]


def test_mermaids_mind_map_and_architecture():
    topics = read("mindmap", "  root((Trip))", "    f(x) and g(y)", kind="")[0].topics
    assert [topic.name for topic in topics] == ["Trip", "f(x) and g(y)"]
    rows = "group v(cloud)[VPC]", "service d(database)[Data] in v", "service a[API]", "a:R --> L:d"
    described = lines(read("architecture-beta", *rows, kind="")[0])
    assert {"Data (database, in VPC)", "API → Data"} <= described.keys()


@pytest.mark.parametrize("type_", ["package", "c4", "deployment"])
def test_our_plantuml_reads_back_with_the_same_boxes_and_lines(type_):
    def outline(diagram):
        named = by_names(diagram)
        boxes = {(s.name, s.group, s.external) for s in named.services}
        return diagram.type, boxes, {(c.source, c.target, c.label) for c in named.connections}

    diagram = sample(type_)
    assert outline(read_source(write_plantuml(diagram).text)[0].diagram) == outline(diagram)


def test_each_step_of_a_package_path_is_a_package():
    diagram, _ = read(
        "package a.b {", "class A", "}", "class a.c.B", 'package "x.y" {', "class C", "}"
    )
    assert [(p.name, p.parent) for p in by_names(diagram).packages] == [
        ("a", None),
        ("b", "a"),
        ("c", "a"),
        ("x.y", None),
    ]


def test_a_new_page_is_a_further_diagram_except_in_a_sequence():
    pages = read_source("@startuml\nUser --> (Buy)\nnewpage\nUser --> (Sell)\n@enduml")
    assert [[case.name for case in page.diagram.use_cases] for page in pages] == [["Buy"], ["Sell"]]
    assert len(read("A -> B : one", "newpage", "B -> A : two")[0].steps) == 3


def test_a_line_with_a_ball_may_go_on_dotted():
    assert len(read("node A", "node B", "A -(0~ B : boot")[0].connections) == 1


def test_a_gantt_charts_dates_do_not_depend_on_the_order_of_its_lines():
    tasks = "Project starts 2027-03-01", "[A] lasts 5 days", "[B] lasts 3 days", "[C] lasts 2 days"
    links = "[C] starts 2 days after [B]'s end", "[B] starts at [A]'s end"
    for rows in (links, links[::-1]):
        assert days(read(*tasks, *rows, kind="gantt")[0])["C"] == (11, 12)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (("mindmap", " r((r))", "  d[1) Plan (draft)]"), "1) Plan (draft)"),
        (("gantt", "axisFormat %d", "Paint : 2027-03-01, 3d"), "Paint"),
        (("erDiagram", "B { decimal(10, 2) price }"), '"type":"decimal(10, 2)"'),
        (("classDiagram", "A : +code : char(2) #123;unique#125;"), '"constraint":"unique"'),
    ],
)
def test_brackets_and_settings_in_mermaid(rows, expected):
    assert expected in read(*rows, kind="")[0].model_dump_json()

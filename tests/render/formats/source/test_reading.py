"""What each language's constructs mean."""

import pytest

from diagram.core.base import View
from diagram.core.linking import by_names
from diagram.types.classes.notation import attribute_text, method_text
from render.formats.source import read_source
from render.types.table import write_plantuml
from tests.render.formats.source.samples import MERMAID, PLANTUML, plantuml


def read(text):
    (imported,) = read_source(text)
    return by_names(imported.diagram)


def rows(items, *fields):
    return [tuple(getattr(item, field) for field in fields) for item in items]


def members(owner):
    return [
        *owner.literals,
        *(attribute_text(each, View()) + "$" * each.static for each in owner.attributes),
        *(method_text(m, View()) + "$" * m.static + "*" * m.abstract for m in owner.methods),
    ]


def arrows(diagram, links, text):
    """Nodes without a name go by their kind."""
    kinds = {each.id: each.name or each.kind for each in diagram.elements()}
    return [
        f"{kinds.get(k.source, k.source)} -{getattr(k, text)}> {kinds.get(k.target, k.target)}"
        for k in links
    ]


def steps(sequence):
    def outline(step):
        if step.step == "fragment":
            return (step.operator, [(each.guard, steps(each)) for each in step.operands])
        if step.step == "message":
            return (step.source, step.kind, step.target, step.label)
        if hasattr(step, "participant"):
            return (step.step, step.participant)
        return (step.step, step.text, *getattr(step, "participants", ()))

    return [outline(step) for step in sequence.steps]


def test_plantuml_class():
    diagram = read(PLANTUML["class"])
    assert diagram.title == "Ferry"
    assert rows(diagram.classes[:3], "name", "kind", "stereotype", "package") == [
        ("Vessel<T>", "abstract", "entity", "Fleet"),
        ("Deck", "enum", "", "Fleet"),
        ("Bookable", "interface", "", None),
    ]
    assert members(diagram.classes[0]) == [
        "-name: String",
        "+count: int = 0$",
        "+sail(to: Port, knots): Trip*",
    ]
    assert diagram.classes[1].literals == ["UPPER", "LOWER"]
    assert rows(diagram.relations, "source", "kind", "target", "association_class") == [
        ("Ferry", "inheritance", "Vessel<T>", None),
        ("Ferry", "realization", "Bookable", None),
        ("Ferry", "composition", "Cabin", None),
        ("Guest", "association", "Ferry", "Ticket"),
        ("Cabin", "dependency", "Deck", None),
    ]
    fields = "source_multiplicity", "target_multiplicity", "target_role", "label", "navigable"
    assert rows(diagram.relations, *fields)[2] == ("1", "1..*", "berths", "has", "target")
    assert rows(diagram.notes, "text", "targets") == [("Over 18", ["Guest"])]
    assert rows(diagram.style.fills, "element", "colour") == [("Vessel<T>", "blue")]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("String first, int age", ["first: String", "age: int"]),
        ("+host, port", ["+host", "+port"]),
        ("size: 1, 2 or 3", ["size: 1, 2 or 3"]),
        ("date of birth", ["date of birth"]),
        ("+sends prompts", ["+sends prompts"]),
        ("final grade", ["final grade"]),
        ("final int grade", ["grade: final int"]),
        ("+interface Listener", ["+interface Listener"]),
        ("open_count int", ["open_count: int"]),
        ("Map<K, V> index;", ["index: Map<K, V>"]),
        ("- std::mutex &lock", ["-lock: std::mutex&"]),
        ("pool: Pool (max=9)", ["pool: Pool (max=9)"]),
        ("public static void main(String[] args)", ["+main(args: String[]): void$"]),
        ("+__init__(self, size: int = 3) -> None", ["+__init__(self, size: int = 3): None"]),
        ("#run(f: Fn<(a, b)>)", ["#run(f: Fn<(a, b)>)"]),
        ("title : String", ["title: String"]),
        ("– hidden", ["-hidden"]),
    ],
)
def test_members(written, meant):
    assert members(read(plantuml(f"class A {{\n{written}\n}}")).classes[0]) == meant


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("A <|- B", ("B", "inheritance", "A", None, None)),
        ("A .up.|> B", ("A", "realization", "B", None, None)),
        ('A"2"-o"1"B', ("B", "aggregation", "A", "1", "2")),
        ("A --order", ("A", "association", "order", None, None)),
        ("A -[#red,dashed]-> B", ("A", "dependency", "B", None, None)),
        ('A "0..1*" <-- "" B', ("B", "association", "A", None, "0..1*")),
        ('A -- "1" "Big B" : x', ("A", "association", "Big B", None, "1")),
        ("A ||..o{ B\nA <|-- A2\nA : go()", ("A", "association", "B", "1", "0..*")),
        ("A }|--o| B\nA <|-- A2\nA : go()", ("A", "association", "B", "1..*", "0..1")),
        ("title --> note", ("title", "association", "note", None, None)),
    ],
)
def test_plantuml_class_arrows(line, meant):
    relations = read(plantuml(f"class A\n{line}")).relations[:1]
    fields = "source", "kind", "target", "source_multiplicity", "target_multiplicity"
    assert rows(relations, *fields) == [meant]


def test_equal_names_in_two_packages_are_two_classes():
    diagram = read(
        plantuml("package a {\nclass X\n}\npackage b {\nclass X\n}\na.X --> b.X\na ..> b")
    )
    first, second = diagram.classes
    assert (first.package, second.package) == ("a", "b")
    assert rows(diagram.relations, "source", "target") == [(first.id, second.id), ("a", "b")]


def test_a_diamond_is_an_nary_association():
    diagram = read(plantuml('<> d\nd -- "1" A\nB "*" -- d\nd -- C\nd .. Tie'))
    (association,) = diagram.nary_associations
    assert rows(association.ends, "target", "multiplicity") == [("A", "1"), ("B", "*"), ("C", None)]
    assert (association.association_class, diagram.relations) == ("Tie", [])


def test_plantuml_sequence():
    diagram = read(PLANTUML["sequence"])
    guest = "Ferry guest"
    assert diagram.numbered
    assert rows(diagram.participants[:2], "name", "kind") == [(guest, "actor"), ("DB", "database")]
    assert steps(diagram) == [
        (guest, "sync", "Desk", "book"),
        ("activate", "Desk"),
        (
            "alt",
            [
                (
                    "seats left",
                    [("Desk", "create", "Ticket", "issue"), ("note", "printed", "Ticket")],
                ),
                ("sold out", [("Desk", "sync", "DB", "log")]),
            ],
        ),
        ("Desk", "reply", guest, "ticket"),
        ("deactivate", "Desk"),
        ("divider", "Boarding"),
        ("reference", "Check in", guest, "Desk"),
        (None, "sync", "Ticket", "expire"),
        ("destroy", "Ticket"),
    ]


def test_plantuml_use_case():
    diagram = read(PLANTUML["usecase"])
    assert rows(diagram.actors, "name", "primary") == [
        ("Ferry guest", True),
        ("Bank", False),
        ("Member", True),
    ]
    assert {each.system for each in diagram.use_cases} == {"Booking"}
    assert rows(diagram.relations, "source", "kind", "target", "directed") == [
        ("Ferry guest", "association", "Book trip", True),
        ("Book trip", "include", "Pay", False),
        ("Add car", "extend", "Book trip", False),
        ("Pay", "association", "Bank", False),
        ("Member", "inheritance", "Ferry guest", False),
    ]


def test_a_database_beside_use_cases_is_an_actor():
    diagram = read(plantuml("database Ledger\n(Pay) --> Ledger"))
    assert rows(diagram.actors, "name", "primary") == [("Ledger", False)]


def test_plantuml_state():
    diagram = read(PLANTUML["state"])
    assert arrows(diagram, diagram.transitions, "label") == [
        "initial -> Moored",
        "initial -> Cruising",
        "Cruising -> history",
        "Moored -depart [ramp up] / sound horn> wind",
        "wind -[calm]> At sea",
        "At sea -> final",
    ]
    parts = rows(diagram.transitions, "trigger", "guard", "effect")
    assert parts[3] == ("depart", "ramp up", "sound horn")
    assert [s.kind for s in diagram.states if s.parent == "At sea"] == [
        "initial",
        "state",
        "history",
    ]
    assert diagram.states[1].activities == ["entry / open ramp"]


def test_plantuml_activity():
    diagram = read(PLANTUML["activity"])
    assert arrows(diagram, diagram.flows, "guard") == [
        "initial -> Pick a date",
        "Pick a date -> Full?",
        "Full? -yes> Pick a date",
        "Full? -no> Car?",
        "Car? -yes> fork",
        "fork -> Weigh",
        "fork -> Measure\nthe length",
        "Weigh -> join",
        "Measure\nthe length -> join",
        "join -> merge",
        "Car? -> merge",
        "merge -> final",
    ]
    assert [node.lane for node in diagram.nodes[:4]] == ["Guest"] * 3 + ["Desk"]


def test_plantuml_while_with_break_and_elseif():
    body = "while (more?) is (y)\nif (a) then\nbreak\nelseif (b (c)) then (1)\nend\nendif"
    diagram = read(plantuml(f"{body}\nendwhile (n)\nstop"))
    assert arrows(diagram, diagram.flows, "guard") == [
        "more? -y> a",
        "a -> b (c)",
        "b (c) -1> flow_final",
        "b (c) -> more?",
        "a -> merge",
        "more? -n> merge",
        "merge -> final",
    ]


def test_plantuml_legacy_activity():
    diagram = read(PLANTUML["legacy"])
    assert arrows(diagram, diagram.flows, "guard") == [
        "initial -> Queue up",
        "Queue up -> Ticket?",
        "Ticket? -yes> Board",
        "Ticket? -no> Buy",
        "Buy -> Board",
        "Board -> final",
    ]


def test_preprocessor_constants_conditions_and_comments():
    body = "!define TABLE class\n!ifdef TABLE\nTABLE A\n!else\nclass B\n!endif"
    comments = "/' class C\n'/\n' class D"
    assert rows(read(plantuml(f"{body}\n{comments}")).classes, "name") == [("A",)]


def test_plantuml_markup_becomes_plain_text():
    diagram = read(plantuml(r"A -> B : **CO**<sub>2</sub> <U+221E>\n~**x https://a.b//c List<B>"))
    assert diagram.steps[0].label == "CO_2 ∞\n**x https://a.b//c List<B>"


def test_mermaid_class():
    diagram = read(MERMAID["class"])
    vessel, deck = diagram.classes[:2]
    assert (diagram.title, vessel.name, vessel.kind) == ("Ferry", "Vessel<T>", "abstract")
    assert members(vessel) == ["-decks: List<List<int>>", "+count: int$", "+sail(to: Port): Trip*"]
    assert (vessel.package, deck.kind, deck.literals) == ("Fleet", "enum", ["UPPER"])
    assert rows(diagram.relations, "source", "kind", "target", "target_multiplicity") == [
        ("Ferry", "inheritance", "Vessel<T>", None),
        ("Ferry", "composition", "Cabin", "1..*"),
    ]
    assert rows(diagram.notes, "text", "targets") == [("Two\nramps", ["Ferry"])]
    assert rows(diagram.style.fills, "element", "colour") == [("Ferry", "green")]


def test_mermaid_sequence():
    guest, desk = "Ferry guest", "Front desk"
    assert steps(read(MERMAID["sequence"])) == [
        (guest, "sync", desk, "book; quickly"),
        ("activate", desk),
        (
            "par",
            [
                ("one", [(desk, "create", "Ticket", "issue #1")]),
                ("two", [(desk, "async", guest, "wait")]),
            ],
        ),
        (guest, "sync", "Ticket", "tear"),
        ("destroy", "Ticket"),
        (desk, "reply", guest, "done"),
        ("deactivate", desk),
        ("note", "All\naboard", guest, desk),
    ]


def test_mermaid_state():
    diagram = read(MERMAID["state"])
    assert arrows(diagram, diagram.transitions, "label") == [
        "initial -> Moored",
        "Moored -depart [ramp up]> Cruising",
        "initial -> Cruising",
    ]
    assert [s.name for s in diagram.states if s.parent == "At sea"] == ["Cruising", ""]
    assert rows(diagram.notes, "text", "targets") == [("Engine off", ["Moored"])]


def test_a_flowchart_is_an_activity_diagram():
    diagram = read(MERMAID["activity"])
    assert arrows(diagram, diagram.flows, "guard") == [
        "initial -> Queue up",
        "Queue up -> Ticket?",
        "Ticket? -yes> Board (fast)",
        "Ticket? -no> Buy",
        "Buy -> Board (fast)",
        "Board (fast) -> final",
    ]
    assert [(n.name, n.lane) for n in diagram.nodes if n.lane] == [("Buy", "Front desk")]
    assert diagram.layout.direction == "right"


def test_a_flowchart_with_actors_is_a_use_case_diagram():
    diagram = read(MERMAID["usecase"])
    assert rows(diagram.actors, "name") == [("Guest",)]
    assert rows(diagram.relations, "source", "kind", "target") == [
        ("Guest", "association", "Book trip"),
        ("Book trip", "include", "Pay"),
    ]


def classes_in_both_languages(body):
    return [read(plantuml(body)), read(f"classDiagram\n{body}")]


@pytest.mark.parametrize(
    "written",
    [
        *("Last Name", "Last name", "return date", "seat Number", "Trip Date", "Max. speed"),
        *("Time slot", "number plate", "short title", "Port name", "Book Trip()", "go(start time)"),
    ],
)
def test_two_plain_words_stay_one_name(written):
    for diagram in classes_in_both_languages(f"class A {{\n{written}\n}}\nclass Port"):
        assert members(diagram.classes[0]) == [written]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("String Name", "Name: String"),
        ("name String", "name: String"),
        ("long id", "id: long"),
        ("Seat Seat", "Seat: Seat"),
        ("SeatRow Row", "Row: SeatRow"),
        ("Date due", "due: Date"),
        ("LocalDate due", "due: LocalDate"),
        ("Money unitPrice", "unitPrice: Money"),
        ("sold_on date", "sold_on: date"),
        ("Port home", "home: Port"),
        ("home Port", "home: Port"),
        ("Port next(Port from)", "next(from: Port): Port"),
    ],
)
def test_two_words_are_split_where_one_is_evidently_a_type(written, meant):
    for diagram in classes_in_both_languages(f"class A {{\n{written}\n}}\nclass Port"):
        assert members(diagram.classes[0]) == [meant]


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ('A "1" -- "*" B : < made by', ("B", "*", "A", "made by", "forward")),
        ('A "1" -- "*" B : makes >', ("A", "1", "B", "makes", "forward")),
        ("A <-- B : < uses", ("B", None, "A", "uses", "forward")),
        ("A --> B : < serves", ("A", None, "B", "serves", "backward")),
        ("A --* B : drives >", ("B", None, "A", "drives", "backward")),
        ("A --o B : belongs to", ("B", None, "A", "belongs to", "none")),
        ("A --* B : contains", ("B", None, "A", "contains", "none")),
    ],
)
def test_a_label_keeps_its_reading_direction(line, meant):
    for diagram in classes_in_both_languages(f"class A\n{line}"):
        fields = "source", "source_multiplicity", "target", "label", "reading"
        assert rows(diagram.relations, *fields) == [meant]


def test_an_elseif_stands_in_the_lane_of_its_if():
    diagram = read(plantuml("|A|\nif (x) then\n|B|\n:one;\nelseif (y) then\n:two;\nendif"))
    assert [node.lane for node in diagram.nodes if node.kind != "action"] == ["A"] * 3


def test_the_number_of_a_control_character_stays_as_written():
    diagram = read("sequenceDiagram\nA->>B: close #7; then #130; #9829;")
    assert diagram.steps[0].label == "close #7; then #130; ♥"


def test_circles_joined_to_ovals_are_actors():
    diagram = read(
        "graph LR\ng((Guest)) --> b([Book]) & p([Pay])\np --> k((Bank))\nb -.->|include| p"
    )
    assert rows(diagram.actors, "name", "primary") == [("Guest", True), ("Bank", False)]
    assert rows(diagram.use_cases, "name") == [("Book",), ("Pay",)]


@pytest.mark.parametrize(
    "body",
    [
        "a((Start)) --> b([Pay])",
        "a((Order)) --> b([Pay]) --> c([Ship])",
        "a((Order)) --> b([Pay]) --> c((Paid))",
        "a((Order)) --> b[Pay]",
    ],
)
def test_a_flow_with_circles_stays_an_activity(body):
    assert read(f"graph LR\n{body}").type == "activity"


def test_the_only_actor_of_a_use_case_is_primary_on_either_side():
    diagram = read(plantuml("(Book) -- Guest\n(Book) .> (Pay) : include\n(Pay) -- Bank"))
    assert rows(diagram.actors, "name", "primary") == [("Guest", True), ("Bank", False)]


def test_a_subgraph_of_subgraphs_is_no_lane():
    text = "graph TD\nsubgraph Port\nsubgraph Desk\na\nend\nsubgraph Ramp\nb\nend\nend\na --> b"
    (imported,) = read_source(text + "\nstyle Port fill:#f00")
    assert rows(imported.diagram.lanes, "name") == [("Desk",), ("Ramp",)]
    assert "subgraph Port (2)" in " ".join(map(str, imported.warnings))


@pytest.mark.parametrize("wrapped", [plantuml, "classDiagram\n{}".format])
def test_a_type_variable_in_lower_case_is_no_tag(wrapped):
    (box,) = read(
        wrapped("class Box {\n+item: Maybe<a>\n+all: List<b>\n+re<b>set</b>: int\n}")
    ).classes
    assert members(box) == ["+item: Maybe<a>", "+all: List<b>", "+reset: int"]


def test_a_start_may_name_its_picture_and_may_be_wrapped_in_another():
    assert read("@startuml{flow.png}\nA -> B\n@enduml").type == "sequence"
    wrapped = read(plantuml("title Plan\n@startmindmap\n* Trip\n** Boots\n@endmindmap"))
    assert rows(wrapped.topics, "name") == [("Trip",), ("Boots",)] and wrapped.title == "Plan"


def test_an_action_without_quotes_may_quote_a_word():
    diagram = read(plantuml("(*) --> Turn 'raw' into text\n--> (*)"))
    assert "Turn 'raw' into text" in [node.name for node in diagram.nodes]


@pytest.mark.parametrize("tie", ["starts at [Dig]'s start", "ends at [Dig]'s end"])
def test_a_tie_between_tasks_that_no_arrow_shows_is_named(tie):
    lines = f"Project starts 2026-01-05\n[Dig] lasts 4 days\n[Watch] lasts 2 days and {tie}"
    (imported,) = read_source(f"@startgantt\n{lines}\n@endgantt")
    assert not imported.diagram.dependencies and "[Dig]" in str(*imported.warnings)


def test_a_constraint_that_cannot_be_kept_is_named():
    xor = "\nconstraint on links : {xor}"
    (tables,) = read_source(plantuml("entity A\nA ||--o{ B\nA ||--o{ C" + xor))
    assert tables.diagram.type == "er" and "{xor}" in str(*tables.warnings)
    (parallel,) = read_source(plantuml("class A\nA -- B\nA -- B" + xor))
    assert "parallel lines" in str(*write_plantuml(parallel.diagram).warnings)

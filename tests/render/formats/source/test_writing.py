"""Exports are what a person would write, and say what they lose."""

import pytest

from render.formats.source import read_source
from render.types.table import write_mermaid, write_plantuml
from tests.render.formats.source.samples import PLANTUML, plantuml


def read(text):
    return read_source(text)[0].diagram


@pytest.mark.parametrize(
    "body",
    [
        'class Order {\n  items: List<Item>\n}\nclass "Line item" as Line_item\n\n'
        'Order "1" *-- "*" Line_item : holds',
        "actor User\nparticipant Shop\n\nUser -> Shop : pay(total)\nopt paid\n"
        "  Shop --> User : receipt\nend",
        "start\nrepeat\n  :Enter PIN;\nbackward :Warn;\nrepeat while (Valid?) is (no) not (yes)\n"
        "while (More?) is (yes)\n  switch (Kind)\n  case (cash)\n    :Pay out;\n  case (balance)\n"
        "    :Show;\n  case (abort)\n    stop\n  endswitch\nendwhile (no)\nstop",
        "hide empty description\n\nstate Idle\n\n[*] --> Idle\nIdle --> [*] : quit [saved] / log",
    ],
)
def test_plain_plantuml_is_written_back_letter_for_letter(body):
    assert write_plantuml(read(plantuml(body))).text == plantuml(body)


@pytest.mark.parametrize(
    "text",
    [
        "classDiagram\n    class Order {\n        +items: List~Item~\n"
        "        +total() Money\n    }\n"
        '    class Item\n    Order "1" *-- "*" Item : holds\n',
        "sequenceDiagram\n    actor User\n    create participant Cart\n    User-->>Cart: open\n"
        "    destroy Cart\n    User-)Cart: pay(total)\n",
    ],
)
def test_plain_mermaid_is_written_back_letter_for_letter(text):
    assert write_mermaid(read(text)).text == text


def test_branches_that_meet_without_a_merge_node_are_still_structured():
    text = write_plantuml(read(PLANTUML["legacy"])).text
    assert "if (Ticket?) then (yes)\nelse (no)\n  :Buy;\nendif\n:Board;\nstop" in text


def test_a_decision_without_branches_is_no_empty_switch():
    assert "state Ok <<choice>>" in write_plantuml(read("graph TD\na --> b{Ok}")).text


def test_a_flow_that_does_not_nest_keeps_every_edge():
    crossing = read("graph TD\na{A} --> b & c{C}\nc --> b & d\nb --> e{E} --> d & a")
    written = write_plantuml(crossing)
    assert "state syntax" in written.text
    assert len(read(written.text).flows) == len(crossing.flows) == 7


@pytest.mark.parametrize(
    ("body", "loss"),
    [
        (
            "A -- B\n(A, B) .. Tie",
            "association class is tied to both ends by dashed lines. This concerns Tie",
        ),
        ("package P {\n}\nclass A", "Packages without classes are left out. This concerns P"),
        ("package P {\nclass A\n}\nB ..> P", "Relations of packages are left out"),
        ('class A\nclass B\nnote "n" as N\nN .. A\nN .. B', "lose a line to what they describe"),
        ("interface A <<port>>", "A stereotype is not drawn"),
        ("[*] --> A\nA --> A : x\nA --> A : y", "only the last is drawn. This concerns A"),
        ("[-> A : in", "Found and lost messages become notes"),
        ("A -> B\ndeactivate B", "The end of a bar that never began"),
        ("participant A #red", "Some colours are left out. This concerns A"),
        ("group G\nA -> B\nend", "A named group becomes a shaded area"),
        ("[*] --> [H]", "History states"),
        ("state S {\n[*] --> T\n}\nS : entry / x", "activities of a composite state"),
    ],
)
def test_mermaid_names_what_it_cannot_express(body, loss):
    diagram = read(plantuml(body))
    assert any(loss in str(warning) for warning in write_mermaid(diagram).warnings)
    assert write_plantuml(diagram).warnings == ()


def test_dollar_signs_start_no_formula_in_mermaid():
    assert "A->>B: $#8288;$x" in write_mermaid(read(plantuml("A -> B : $$x"))).text


def test_layout_wishes_are_named_as_lost():
    diagram = read(plantuml("class A"))
    diagram.layout.shape = "wide"
    assert [str(warning) for warning in write_plantuml(diagram).warnings] == [
        "PlantUML: Positions and the shape of the page are left out."
    ]

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.base import View
from diagram.summary import element_names, outline, summarise_elements, summarise_relations
from diagram.types.classes.notation import PRESETS, attribute_text, is_multiplicity, method_text
from tests.diagram.helpers import loaded, sample, texts
from tests.strategies import DIAGRAMS


def test_a_class_diagram_in_short_lines():
    diagram = sample("class")
    assert texts(summarise_elements(diagram))[:3] == [
        "package Billing",
        "Vehicle «abstract» (serial, count, price())",
        "Bike (gears)",
    ]
    assert texts(summarise_relations(diagram)) == [
        "Bike is a Vehicle",
        "Bike 1 ◆— 2 Wheel",
        "Dock 0..1 ◇— * Vehicle",
        "Rider (renter) * —> * Vehicle: rents (association class Rental)",
        "Invoice implements Payable",
        "Vehicle depends on Condition",
        "association of 1 Rider, * Invoice, Dock (place): settles",
    ]


def test_control_nodes_show_only_in_the_lines_that_join_them():
    diagram = sample("state")
    assert element_names(diagram) == ["Docked", "Rented", "Riding", "Paused"]
    assert texts(summarise_relations(diagram))[:2] == [
        "start → Docked",
        "Docked → Rented: scan [paid] / unlock",
    ]


def test_the_outline_gives_an_id_wherever_a_name_will_not_do():
    diagram = loaded(
        "class",
        classes=[
            {"name": "A", "id": "a1", "attributes": [{"name": "n", "type": "int", "static": True}]},
            {"name": "A", "id": "a2"},
            {"name": "B", "kind": "enum", "literals": ["x", "y"]},
        ],
        relations=[{"id": "r", "source": "a1", "target": "B", "target_multiplicity": "1"}],
    )
    assert outline(diagram).splitlines() == [
        "type: class",
        "classes:",
        "• [a1] A",
        "  attributes:",
        "  • n: int {static}",
        "• [a2] A",
        "• B (kind: enum; literals: x | y)",
        "relations:",
        "• [r] (source: a1; target: B; kind: association; target_multiplicity: 1)",
    ]


@given(st.one_of(list(DIAGRAMS.values())))
def test_any_diagram_is_summarised_in_single_lines_and_outlined_in_full(diagram):
    summary = texts([*summarise_elements(diagram), *summarise_relations(diagram)])
    assert not any("\n" in line for line in summary)
    assert len(summary) >= len(element_names(diagram))
    text = outline(diagram)
    assert all(item.id in text for item in diagram.items() if not getattr(item, "name", ""))


@pytest.mark.parametrize(
    ("view", "attribute", "method"),
    [
        (PRESETS["all"], "-serial: String", "+price(hours: int): Money"),
        (PRESETS["technical"], "-serial: String", "+price(hours: int): Money"),
        (PRESETS["business"], "serial", "price()"),
        (View(return_types=False), "-serial: String", "+price(hours: int)"),
    ],
)
def test_a_view_chooses_how_much_of_a_member_shows(view, attribute, method):
    vehicle = sample("class").classes[0]
    assert attribute_text(vehicle.attributes[0], view) == attribute
    assert method_text(vehicle.methods[0], view) == method


def test_multiplicities():
    assert all(map(is_multiplicity, ["1", "*", "0..1", "2 .. n", "1, 3..5"]))
    assert not any(map(is_multiplicity, ["", "0..1*", "*..1", "3..2", "many", "1,", "²"]))

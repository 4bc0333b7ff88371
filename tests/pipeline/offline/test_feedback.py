"""Feedback with a small model, and answers that have its usual faults."""

import pytest

from diagram.diff import changes
from pipeline.agents.brief import Brief
from pipeline.agents.refiner import refine
from tests.diagram.helpers import sample
from tests.pipeline.agents.scripted import ScriptedModel, texts


def wish(do, **fields):
    return {"do": do, **fields}


def connect(source, label, target):
    return wish("connect", source=source, label=label, target=target)


@pytest.mark.parametrize(
    ("type_", "feedback", "wishes", "expected"),
    [
        ("class", "ok but add Helmet", [wish("add", name="helmet")] * 3, ["+ Helmet"]),
        ("class", "helmets matter", [wish("add", name="Keeper")], []),
        (
            "class",
            "docks also have a street name",
            [wish("give_attribute", owner="Dock", name="street name")],
            ["+ Dock.streetName"],
        ),
        (
            "class",
            "a dock has many batteries",
            [connect("Dock", "has", "batteries")],
            ["+ Battery", "+ Dock — 0..* Battery: has"],
        ),
        (
            "class",
            "Scooters are vehicles",
            [connect("Scooter", "are", "Vehicle")],
            ["+ Scooter", "+ Scooter is a Vehicle"],
        ),
        (
            "class",
            "remove the gears from Bike",
            [wish("remove", name="Bike"), wish("remove", name="gears")],
            ["− Bike.gears"],
        ),
        ("class", "don't remove Wheel", [wish("remove", name="Wheel")], []),
        (
            "class",
            "drop the line between Wheel and Bike",
            [wish("disconnect", source="Wheel", target="Bike")],
            ["− Bike 1 ◆— 2 Wheel"],
        ),
        (
            "class",
            "call Dock Station",
            [wish("rename", old="Dock", new="Station")],
            ["Dock → Station"],
        ),
        ("class", "make Dock red", [wish("colour", name="Dock", colour="red")], ["Dock: red"]),
        (
            "class",
            "Dock below Bike",
            [wish("place", name="Dock", side="below", of="Bike")],
            ["Dock below Bike"],
        ),
        ("class", "make it wider", [wish("look", how="wider")], ["Layout: wide"]),
        (
            "usecase",
            "mechanics can fix locks",
            [connect("Mechanics", "can", "Fix locks")],
            ["+ Mechanic (actor)", "+ Fix locks (in Rental app)", "+ Mechanic — Fix locks"],
        ),
        (
            "usecase",
            "tourists can use a voucher too",
            [connect("Redeem voucher", "can", "Voucher"), connect("Tourist", "", "Redeem voucher")],
            ["+ Tourist (actor)", "+ Tourist — Redeem voucher"],
        ),
        (
            "sequence",
            "the lock sends a warning to the rider",
            [connect("Lock", "sends", "Rider"), connect("Lock", "warning", "Rider")],
            ["+ Lock → Rider: warning"],
        ),
        (
            "activity",
            "before inspecting, wash it",
            [wish("add_action", name="Wash")],
            [
                "+ Wash (Mechanic)",
                "start → Wash, instead of start → Inspect",
                "+ Wash → Inspect",
            ],
        ),
        (
            "state",
            "a docked bike is lost when the signal stops",
            [connect("Docked", "is", "Signal"), connect("Docked", "is", "Lost")],
            ["+ Lost", "+ Docked → Lost: signal stops"],
        ),
    ],
)
async def test_feedback_does_only_what_its_words_allow(type_, feedback, wishes, expected):
    model = ScriptedModel({"edits": wishes}, small=True)
    draft = await refine(model.asker(), sample(type_), feedback, Brief(""))
    assert texts(changes(sample(type_), draft.diagram)) == expected


async def test_feedback_that_its_limit_cut_off_is_reported():
    names = ["Bell", "Lamp", "Pump", "Seat", "Chain"]
    model = ScriptedModel({"edits": [{"do": "add", "name": n} for n in names[:4]]}, small=True)
    draft = await refine(model.asker(), sample("class"), " and ".join(names), Brief(""))
    assert "after 4 entries, so what follows “Seat” may be missing" in str(*draft.notices)

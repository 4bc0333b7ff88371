import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.base import Assumption
from diagram.core.edits import Remove, Rename, apply_edits
from diagram.core.linking import references
from diagram.diff import changes
from diagram.io.files import dump_diagram, load_diagram
from diagram.types import CORE_TYPES, DIAGRAM_TYPES, SPECS
from tests.diagram.helpers import attempt, edited, op, random_edits, sample, texts, versions
from tests.strategies import DIAGRAMS, examples


def change(target, field, value):
    return op("change", target=target, field=field, value=value)


def member(owner, name, field, value):
    return op("change_member", owner=owner, member=name, field=field, value=value)


def message(source, target, label):
    return {"step": "message", "source": source, "target": target, "label": label}


# Each edit of a sample, and all that it changes.
CASES = {
    "class": [
        (op("add_class", name="Helmet", attributes=["size"]), "+ Helmet (size)"),
        (op("add_package", name="Tax", parent="Billing"), "+ package Tax (in Billing)"),
        (op("add_members", owner="rider", methods=["ride()"]), "+ Rider.ride()"),
        (op("add_members", owner="Condition", literals=["lost"]), "+ Condition.lost"),
        (op("add_relation", source="Dock", target="Dock", label="next"), "+ Dock — Dock: next"),
        (op("add_relation", source="Bike", target="Vehicle", kind="inheritance"),),
        (
            op("add_nary", ends=[{"target": name} for name in ("Bike", "Dock", "Rider")]),
            "+ association of Bike, Dock, Rider",
        ),
        (
            op("set_ends", target="settles", ends=[{"target": "Bike"}, {"target": "Dock"}]),
            "association of Bike, Dock: settles, instead of "
            "association of 1 Rider, * Invoice, Dock (place): settles",
        ),
        (op("add_note", text="Hi", targets=["Dock"]), "+ note: Hi (Dock)"),
        (op("look", look="dark", on=True), "Dark theme"),
        (op("add_constraint", text="xor", targets=["#Bike 1", "#Dock 0"]), "+ {xor}"),
        (op("remove", target="Wheel"), "− Wheel", "− Bike 1 ◆— 2 Wheel"),
        (
            op("remove", target="Bike"),
            "− note: Serviced every spring (Bike)",
            "− Bike (gears)",
            "− Bike is a Vehicle",
            "− Bike 1 ◆— 2 Wheel",
        ),
        (
            op("remove", target="Billing"),
            "Payable «interface», instead of Payable «interface» (in Billing)",
            "Invoice «entity», instead of Invoice «entity» (in Billing)",
            "− package Billing",
        ),
        (op("remove_member", owner="Rental", member="start"), "− Rental.start"),
        (op("rename", target="Vehicle", name="Ride"), "Vehicle → Ride"),
        (member("Bike", "gears", "name", "speeds"), "Bike.gears → Bike.speeds"),
        (member("Bike", "gears", "visibility", "private"), "Bike.gears → Bike.gears {private}"),
        (member("Condition", "worn", "name", "used"), "Condition.worn → Condition.used"),
        (member("Bike", "gears", "owner", "Wheel"), "− Bike.gears", "+ Wheel.gears"),
        (
            op("set_parameters", owner="Payable", member="pay()", parameters=["sum"]),
            "Payable.pay() → Payable.pay(sum)",
        ),
        (change("Dock", "kind", "abstract"), "Dock «abstract», instead of Dock"),
        (
            change("#Bike 1", "target_multiplicity", "2..3"),
            "Bike 1 ◆— 2..3 Wheel, instead of Bike 1 ◆— 2 Wheel",
        ),
        (op("reverse", target="#Bike 1"), "Wheel 2 ◆— 1 Bike, instead of Bike 1 ◆— 2 Wheel"),
        (op("set_title", title="Fleet"), "Title: Fleet"),
        (op("colour", targets=["Dock"], colour="red"), "Dock: red"),
        (op("colour", targets=["Invoice"], colour="none"), "Invoice: no colour"),
        (op("black_and_white", on=True), "Black and white"),
        (op("place", target="Dock", side="below", of="Bike"), "Dock below Bike"),
        (
            op("place", target="Vehicle", side="left", of="Rider"),
            "Vehicle left of Rider",
            "− Rider left of Vehicle",
        ),
        (op("arrange", how="wide"), "Layout: wide"),
        (op("arrange", how="reset"), "− Rider left of Vehicle"),
        (op("show", detail="methods", on=False), "Hidden: methods"),
        (
            op("preset", name="business"),
            "Hidden: visibility",
            "Hidden: attribute types",
            "Hidden: return types",
            "Hidden: parameters",
        ),
    ],
    "usecase": [
        (op("add_actor", name="Clock", primary=False), "+ Clock (secondary actor)"),
        (op("add_use_case", name="Report damage"), "+ Report damage (in Rental app)"),
        (
            op("describe", target="Pay", main_flow=["Give the card"]),
            "Changed: Pay (in Rental app) (main flow: Give the card)",
        ),
        (op("add_system", name="Depot"), "+ system Depot"),
        (op("add_relation", source="Rider", target="Pay"), "+ Rider — Pay"),
        (change("Rider", "primary", "false"), "Rider (secondary actor), instead of Rider (actor)"),
        (op("remove", target="Subscriber"), "− Subscriber (actor)", "− Subscriber is a Rider"),
    ],
    "sequence": [
        (op("add_participant", name="Log", kind="database"), "+ Log «database»"),
        (
            op(
                "add_steps",
                where="after",
                anchor="#App → Lock",
                steps=[message("Lock", "", "beep")],
            ),
            "+ Lock → ●: beep",
        ),
        (op("move_step", target="#divider", where="start"), "Moved: divider: Later"),
        (op("move_step", target="#divider", anchor="#alt"), "Moved: divider: Later"),
        (
            op("wrap", first="#Rider → App", last="#App → Lock", operator="loop", guard="[twice]"),
            "+ loop: [twice]",
        ),
        (op("unwrap", target="#alt"), "− alt: [battery ok] / [else]"),
        (
            op("add_branch", target="#alt", guard="late", steps=[message("App", "App", "wait")]),
            "alt: [battery ok] / [else] / [late], instead of alt: [battery ok] / [else]",
            "+ App → App: wait",
        ),
        (
            op("set_guard", target="#alt", branch=2, guard="flat"),
            "alt: [battery ok] / [flat], instead of alt: [battery ok] / [else]",
        ),
        (
            op("remove_branch", target="#alt", branch=2),
            "alt: [battery ok], instead of alt: [battery ok] / [else]",
            "− Lock → App: failed (reply)",
        ),
        (
            op("remove", target="#Rider → App"),
            "− Rider → App: scan code",
            "− App → Rider: result (reply)",
        ),
        (op("remove", target="Trip"), "− Trip «entity»", "− App → Trip: start («create»)"),
        (
            op("rename", target="#App → Lock", name="unlock"),
            "App → Lock: unlock, instead of App → Lock: open",
        ),
        (op("place", target="Trip", side="left", of="App"), "Moved: Trip «entity»"),
        (op("number_messages", on=True), "Shown: message numbers"),
    ],
    "activity": [
        (op("add_lane", name="Depot"), "+ lane Depot"),
        (op("add_node", name="Test", lane="Office"), "+ Test (Office)"),
        (
            op("add_flow", source="Scrap", target="Repair", guard="[oops]"),
            "+ Scrap → Repair: [oops]",
        ),
        (
            op("insert_action", name="Strip", where="before", anchor="Scrap"),
            "+ Strip (Mechanic)",
            "Worth it? → Strip: [no], instead of Worth it? → Scrap: [no]",
            "+ Strip → Scrap",
        ),
        (
            op("skip_node", target="Scrap"),
            "Worth it? → end: [no], instead of Worth it? → Scrap: [no]",
            "− Scrap (Mechanic)",
            "− Scrap → end",
        ),
        (change("Repair", "lane", "Office"), "Repair (Office), instead of Repair (Mechanic)"),
        (
            op("remove", target="Office"),
            "Order parts, instead of Order parts (Office)",
            "− lane Office",
        ),
    ],
    "state": [
        (op("add_state", name="Lost", parent="Rented"), "+ Lost (in Rented)"),
        (
            op("add_transition", source="Paused", target="Docked", trigger="tow", effect="fine"),
            "+ Paused → Docked: tow / fine",
        ),
        (
            change("Docked", "activities", "do / a\ndo / b"),
            "Docked (do / a, do / b), instead of Docked",
        ),
        (
            op("remove", target="Paused"),
            "− Paused (in Rented)",
            "− Riding → Paused: lock",
            "− Paused → Riding: unlock",
        ),
    ],
}


@pytest.mark.parametrize(
    ("type_", "edit", "expected"),
    [
        pytest.param(type_, edit, expected, id=f"{type_}-{edit['op']}")
        for type_, cases in CASES.items()
        for edit, *expected in cases
    ],
)
def test_an_edit_changes_this_and_nothing_else(type_, edit, expected):
    old = sample(type_)
    assert texts(changes(old, edited(old, edit))) == expected
    assert old == sample(type_)


def test_an_assumption_is_settled_by_its_first_words():
    old = sample("class")
    old.assumptions = [Assumption(text="A dock holds one bike."), Assumption(text="A dock is lit.")]
    new = edited(old, op("settle", assumption="a dock holds"))
    assert texts(changes(old, new)) == ["Settled: A dock holds one bike."]
    reworded = edited(old, op("settle", assumption="A dock is", remains="Some are lit."))
    assert [each.text for each in reworded.assumptions][1:] == ["Some are lit."]
    assert "begins 2 of" in str(attempt(old, op("settle", assumption="A dock")))


def test_every_uml_edit_has_a_case():
    offered = {e.model_fields["op"].default for type_ in CORE_TYPES for e in SPECS[type_].edits}
    assert offered - {"settle"} == {edit["op"] for cases in CASES.values() for edit, *_ in cases}


@pytest.mark.parametrize(
    ("type_", "edit", "reason"),
    [
        ("class", op("remove", target="Weel"), "did you mean 'Wheel'?"),
        ("class", op("add_class", name="bike"), "the name 'bike' is taken"),
        ("class", op("add_class", name=""), "name: String should have at least 1 character"),
        ("class", op("rename", target="Dock", name="Bike"), "is taken"),
        ("class", op("remove_member", owner="Bike", member="bell"), "it has gears"),
        ("class", op("add_members", owner="Bike", attributes=["gears"]), "already has 'gears'"),
        ("class", op("add_members", owner="Bike", literals=["red"]), "not an enum"),
        ("class", change("Bike", "package", "Dock"), "a Package is needed"),
        ("class", change("Bike", "kind", "composition"), "'interface' or 'enum'"),
        ("class", change("Bike", "label", "x"), "a UmlClass has no 'label'"),
        ("class", change("#Bike 1", "source_multiplicity", "lots"), "no multiplicity"),
        ("class", op("reverse", target="Bike"), "not a line"),
        ("class", op("place", target="Bike", side="left", of="Bike"), "beside itself"),
        ("state", change("Rented", "parent", "Riding"), "inside itself"),
        ("state", op("rename", target="Docked", name=""), "the name is empty"),
        ("activity", op("skip_node", target="Worth it?"), "several flows leave it"),
        ("sequence", op("add_steps", steps=[{"step": "end"}]), "no fragment is open"),
        ("sequence", op("add_steps", steps=[{"step": "begin", "operator": "opt"}]), "no 'end'"),
        ("sequence", op("move_step", target="#alt", anchor="#alt"), "into itself"),
        ("sequence", op("set_guard", target="#alt", branch=3, guard="x"), "branches 1 to 2"),
        ("sequence", op("place", target="App", side="above", of="Lock"), "left or right"),
    ],
)
def test_an_edit_that_cannot_apply_says_why(type_, edit, reason):
    result = attempt(sample(type_), edit)
    assert reason in str(*result.refusals)
    assert result.diagram == sample(type_)


def test_the_order_of_a_batch_is_forgiving():
    old = sample("class")
    new = edited(
        old,
        op("add_relation", source="Rider", target="Helmet"),
        op("add_class", name="Helmet"),
        op("rename", target="Dock", name="Station"),
        op("add_members", owner="Dock", attributes=["slots"]),
        op("remove", target="Wheel"),
        op("remove", target="#Bike 1"),
    )
    assert texts(changes(old, new))[:4] == [
        "Dock → Station",
        "+ Station.slots",
        "+ Helmet",
        "+ Rider — Helmet",
    ]


def test_types_follow_a_renamed_class():
    old = edited(sample("class"), member("Bike", "gears", "type", "Map<Wheel, WheelSize>"))
    new = edited(old, op("rename", target="Wheel", name="Tyre"))
    assert new.classes[1].attributes[0].type == "Map<Tyre, WheelSize>"


def test_an_overloaded_method_is_told_by_its_parameters():
    overload = {"name": "pay", "parameters": ["sum"]}
    old = edited(sample("class"), op("add_members", owner="Payable", methods=[overload]))
    new = edited(old, op("remove_member", owner="Payable", member="pay(sum)"))
    assert new == sample("class")


def test_a_composite_state_goes_with_its_substates():
    new = edited(sample("state"), op("remove", target="Rented"))
    assert [state.name for state in new.states] == ["", "Docked", ""]
    assert len(new.transitions) == 2


def test_a_fragment_goes_with_its_last_step():
    new = edited(sample("sequence"), op("remove", target="Lock"), op("remove", target="Trip"))
    assert "fragment" not in [step.step for step in new.steps]


def test_a_new_placement_overrules_a_chain_that_contradicts_it():
    new = edited(
        sample("class"),
        op("place", target="Dock", side="right", of="Vehicle"),
        op("place", target="Dock", side="left", of="Rider"),
    )
    assert texts(changes(sample("class"), new))[-1] == "− Rider left of Vehicle"


@examples(120)
@given(versions())
def test_edits_leave_a_sound_diagram_and_their_input_alone(version):
    old, _, new = version
    assert old == sample(old.type)
    assert load_diagram(dump_diagram(new)).diagram == new


@examples(120)
@given(st.sampled_from(DIAGRAM_TYPES), st.data())
def test_a_refused_edit_changes_nothing_and_an_added_item_changes_no_other(type_, data):
    old = sample(type_)
    edit = data.draw(random_edits(old))
    result = apply_edits(old, [edit])
    if result.refusals:
        assert result.diagram == old
    elif edit.op.startswith("add_") and edit.op not in ("add_members", "add_branch", "add_steps"):
        assert all(item in result.diagram.items() for item in old.items())


@given(st.one_of(list(DIAGRAMS.values())).filter(lambda d: d.items()), st.data())
def test_removing_touches_only_what_refers_to_something_removed(old, data):
    target = data.draw(st.sampled_from(old.items()))
    new = apply_edits(old, [Remove(target=target.id)]).diagram
    after = {item.id: item for item in new.items()}
    gone = {item.id for item in old.items()} - after.keys()
    assert target.id in gone
    assert gone.isdisjoint(ref for part in new.parts() for ref in references(part))
    inside = {getattr(part, "id", "") for part in target.parts()}
    for item in old.items():
        touched = {ref for p in item.parts() for ref in (*references(p), getattr(p, "id", ""))}
        if gone.isdisjoint(touched - {item.id}) and item.id not in inside:
            assert after[item.id] == item


@given(st.one_of(list(DIAGRAMS.values())).filter(lambda d: d.elements()), st.data())
def test_renaming_changes_only_the_name(old, data):
    target = data.draw(st.sampled_from(old.elements()))
    new = apply_edits(old, [Rename(target=target.id, name="Something new")]).diagram
    [renamed] = [element for element in new.elements() if element.name == "Something new"]
    renamed.name = target.name
    assert new == old

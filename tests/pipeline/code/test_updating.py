"""A diagram follows its code, and keeps what the team made of it."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.base import Fill, Note, Position
from diagram.io.files import dump_diagram, load_diagram
from pipeline.code import reading
from pipeline.from_code import differences
from tests.diagram.helpers import edited, loaded, op
from tests.pipeline.code.helpers import SHOP, code, element, joints, members, names, read, said
from tests.pipeline.code.test_languages import FLEETS
from tests.pipeline.code.test_schemas import COMPOSE, DIALECTS
from tests.pipeline.code.test_selecting import LARGE
from tests.strategies import examples


def update(diagram, files):
    stored = load_diagram(dump_diagram(diagram)).diagram
    found = reading.update(code(files), stored, 40)
    return found, [*map(str, differences(stored, found.diagram))]


def changed(files, old, new):
    assert any(old in text for text in files.values())
    return {path: text.replace(old, new) for path, text in files.items()}


@pytest.mark.parametrize(
    ("files", "type_"),
    [
        *(
            (files, type_)
            for files in FLEETS.values()
            for type_ in ("class", "package", "component")
        ),
        (LARGE, "class"),
        ({"a.sql": DIALECTS["SQLite"]}, "er"),
        ({"compose.yml": COMPOSE}, "deployment"),
    ],
)
def test_the_same_code_in_another_folder_and_on_other_lines_changes_nothing(files, type_):
    moved = {f"checkout/{path}": f"\n{text}" for path, text in files.items()}
    assert update(read(files, type_).diagram, moved)[1] == []


def test_what_was_added_changed_and_removed():
    new = changed(
        changed(SHOP, "class RushOrder(Order)", "class Gift(Item)"), "note: str", "note: bytes"
    )
    found, lines = update(read(SHOP).diagram, new)
    assert joints(found.diagram) == joints(read(new).diagram)
    assert {"+ Gift", "− RushOrder", "Order.note: str {public} → Order.note: bytes {public}"} <= {
        *lines
    }
    assert update(found.diagram, new)[1] == []


def test_the_teams_work_stays():
    diagram = edited(
        read(SHOP).diagram,
        op("remove", target="StockError"),
        op("rename", target="Card", name="Credit card"),
        op("remove_member", owner="Order", member="unrelated"),
        op("add_class", name="Voucher"),
    )
    order = element(diagram, "Order").id
    diagram.notes.append(Note(id="n", text="Ask finance", targets=[order]))
    diagram.style.fills.append(Fill(element=order, colour="red"))
    diagram.layout.pinned.append(Position(element=order, x=40, y=40))
    assert update(diagram, SHOP)[1] == []
    found, lines = update(diagram, changed(SHOP, "(self, amount)", "(self, cents)"))
    assert len(lines) == 1 and members(found.diagram, "Credit card") == ["+charge(cents)"]
    kept = found.diagram.notes, found.diagram.style, found.diagram.layout
    assert kept == (diagram.notes, diagram.style, diagram.layout)


def test_a_class_that_moves_keeps_its_colour():
    diagram = read(SHOP).diagram
    diagram.style.fills.append(Fill(element=element(diagram, "Item").id, colour="red"))
    moved = {
        p.replace("items.py", "goods.py"): t for p, t in changed(SHOP, ".items", ".goods").items()
    }
    assert update(diagram, moved)[1] == []


def test_a_selection_takes_only_what_joins_it():
    diagram = read(SHOP, include=("Order", "Card")).diagram
    found, _ = update(
        diagram, changed(SHOP, "class RushOrder", "class Far: ...\n        class Near")
    )
    assert names(found.diagram) == ["Card", "Near", "Order"]
    assert "outside of this selection (1): Far" in said(found)


def test_a_diagram_from_elsewhere_is_matched_by_names():
    classes = [{"name": "Order", "attributes": ["gone"]}, {"name": "Item"}, {"name": "Old"}]
    found, lines = update(loaded("class", classes=classes), SHOP)
    assert (
        names(found.diagram) == names(read(SHOP).diagram)
        and "− Old" in lines
        and "Order.gone" in str(lines)
    )


def test_other_code_is_no_update():
    assert reading.update(code(FLEETS["java"]), read(SHOP).diagram, 40).diagram is None


NAMES = st.sampled_from("ABCD")
FIELDS = st.dictionaries(st.sampled_from("xy"), NAMES | st.sampled_from(["int", "list[A]"]))
PROGRAMS = st.dictionaries(NAMES, st.tuples(st.sampled_from(["", "Root", "Protocol"]), FIELDS))


def program(classes):
    bodies = (
        f"class {name}({base}):\n    pass\n" + "".join(f"    {k}: {v}\n" for k, v in fields.items())
        for name, (base, fields) in classes.items()
    )
    return {"a.py": "class Root: ...\n" + "".join(bodies)}


@examples(200)
@given(PROGRAMS, PROGRAMS, PROGRAMS)
def test_an_untouched_diagram_ends_as_a_new_reading_would(first, second, third):
    diagram = read(program(first)).diagram
    for files in map(program, (second, third)):
        diagram, fresh = update(diagram, files)[0].diagram, read(files).diagram
        assert (names(diagram), joints(diagram)) == (names(fresh), joints(fresh))
        for name in names(fresh):
            assert sorted(members(diagram, name)) == sorted(members(fresh, name))
            assert element(diagram, name).kind == element(fresh, name).kind


def test_a_diagram_that_an_earlier_release_stored_still_knows_its_code():
    stored = load_diagram(Path(__file__).with_name("from-code.json").read_text("utf-8")).diagram
    assert update(edited(stored, op("remove_member", owner="Order", member="note")), SHOP)[1] == []


def test_a_rename_on_either_side_keeps_the_element():
    diagram = edited(read(SHOP).diagram, op("rename", target="Item", name="Article"))
    moved = {
        p.replace("items.py", "goods.py"): t for p, t in changed(SHOP, ".items", ".goods").items()
    }
    assert update(diagram, moved)[1] == []
    assert update(
        diagram, changed(changed(SHOP, "class Order", "class Sale"), "(Order)", "(Sale)")
    )[1] == ["Order → Sale"]


def test_what_a_broken_file_still_names_is_not_removed():
    found, lines = update(read(SHOP).diagram, changed(SHOP, "class Card:", "clas Card:"))
    assert "Card" in names(found.diagram) and "− Card" not in str(lines)
    assert (
        "− Card (charge())" in update(found.diagram, changed(SHOP, "class Card:", "def card():"))[1]
    )

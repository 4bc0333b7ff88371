import pytest
from hypothesis import given

from diagram.core.base import Evidence, Position
from diagram.diff import changes, overlay
from diagram.io.files import dump_diagram, load_diagram
from tests.diagram.helpers import edited, lines, op, sample, texts, versions
from tests.strategies import examples


def test_former_positions_and_passages_are_no_change_but_invisible_details_are():
    old, new = sample("class"), sample("class")
    new.layout.previous = [Position(element=new.classes[0].id, x=1, y=2)]
    new.classes[0].evidence = [Evidence(quote="because")]
    assert changes(old, new) == []
    assert overlay(old, new)[1] == {}
    new.evidence = [Evidence(quote="because")]
    assert texts(changes(old, new)) == ["Details changed that the picture does not show."]


def test_the_overlay_marks_what_was_added_removed_and_changed():
    old = sample("class")
    new = edited(
        old,
        op("remove", target="Wheel"),
        op("add_class", name="Bell"),
        op("rename", target="Dock", name="Station"),
    )
    merged, marks = overlay(old, new)
    assert {line: marks[id_] for line, id_ in lines(merged).items() if id_ in marks} == {
        "Wheel": "removed",
        "Bike 1 ◆— 2 Wheel": "removed",
        "Bell": "added",
        "Station": "changed",
    }


@pytest.mark.parametrize(
    "edit",
    [
        op("remove", target="#alt"),
        op("remove", target="Lock"),
        op("remove_branch", target="#alt", branch=1),
        op("remove_branch", target="#alt", branch=2),
    ],
)
def test_removed_steps_return_to_their_places(edit):
    old = sample("sequence")
    assert overlay(old, edited(old, edit))[0] == old


def test_another_type_of_diagram_is_all_new():
    old, new = sample("activity"), sample("state")
    merged, marks = overlay(old, new)
    assert merged == new
    assert set(marks.values()) == {"added"}
    assert {"+ Docked", "− lane Office"} < set(texts(changes(old, new)))


@examples(120)
@given(versions())
def test_changes_and_overlay_account_for_every_item(version):
    first, _, second = version
    for old, new in ((first, second), (second, first)):
        found = texts(changes(old, new))
        assert bool(found) == (old != new)
        merged, marks = overlay(old, new)
        before, after = ({item.id for item in diagram.items()} for diagram in (old, new))
        assert sorted(item.id for item in merged.items()) == sorted(before | after)
        assert {id_ for id_, mark in marks.items() if mark == "removed"} == before - after
        assert {id_ for id_, mark in marks.items() if mark == "added"} == after - before
        assert sum(line.startswith("− ") for line in found) >= len(before - after)
        assert load_diagram(dump_diagram(merged)).diagram == merged

"""Feedback on an imported file changes what it names, and nothing else."""

import random
from contextlib import suppress
from itertools import combinations

import pytest
from pydantic import ValidationError

from diagram.core.base import Link, Note
from diagram.core.edits import apply_edits
from diagram.diff import overlay
from diagram.types import SPECS
from render.api import render
from render.formats.uxf.parsing import parse_document
from render.formats.uxf.sheet import encloses
from render.geometry import overlap
from render.options import RenderOptions
from render.scene import Point, Rect
from tests.render.drawing_helpers import image_of, outside_faults, sample
from tests.render.formats.uxf.files import (
    SHOP,
    box,
    edited,
    elements,
    line,
    lost_and_gained,
    meaning,
    read,
    rendered,
    uxf,
    without_comments,
    written,
)
from tests.strategies import AWKWARD, PLAIN


def change(text, *edits):
    """The elements that went and came. The file must read as the edited diagram."""
    diagram = edited(read(text), *edits)
    after = written(diagram)
    assert meaning(read(after))[:3] == meaning(diagram)[:3]
    return lost_and_gained(text, after)


def relation_id(text, kind):
    return next(relation.id for relation in read(text).relations if relation.kind == kind)


def test_a_new_name_keeps_the_underline_the_colour_and_the_comment():
    [old], [new] = change(SHOP, {"op": "rename", "target": "Order", "name": "Sale"})
    assert new == (old[0], old[1], ("_Sale_", *old[2][1:]))


def test_a_box_that_gains_members_grows_and_its_line_follows():
    members = {"attributes": [{"name": "date"}, {"name": "total"}], "methods": [{"name": "ship"}]}
    lost, [order, inheritance] = change(SHOP, {"op": "add_members", "owner": "Order", **members})
    assert len(lost) == 2
    assert order[1] == Rect(40, 70, 170, 120)
    assert order[2][2:-1] == (
        "- number : int",
        "date",
        "total",
        "// mine",
        "--",
        "void pay()",
        "ship()",
    )
    assert inheritance[1] == (Point(120, 190), Point(120, 330))


def test_a_changed_member_keeps_its_place_and_a_removed_one_its_neighbours():
    _, [order] = change(
        SHOP,
        {
            "op": "change_member",
            "owner": "Order",
            "member": "number",
            "field": "type",
            "value": "Id",
        },
        {"op": "remove_member", "owner": "Order", "member": "pay"},
    )
    assert order[2] == ("_Order_", "--", "-number: Id", "// mine", "bg=#123456")


def test_a_box_without_room_to_grow_moves_alone_and_says_so():
    places = [(x, y) for x in (0, 110, 220) for y in (0, 50, 100)]
    text = uxf(*(box("UMLClass", x, y, 100, 40, f"C{x}_{y}") for x, y in places))
    edit = {"op": "add_members", "owner": "C110_50", "attributes": [{"name": n} for n in "abc"]}
    [old], [new] = change(text, edit)
    assert not any(overlap(new[1], other[1]) for other in elements(text) if other != old)
    assert "no room to grow" in str(rendered(edited(read(text), edit)).warnings[0])


def test_a_changed_line_keeps_its_bends_and_its_colour():
    id_ = relation_id(SHOP, "composition")
    [old], [new] = change(
        SHOP,
        {"op": "change", "target": id_, "field": "target_multiplicity", "value": "2"},
        {"op": "reverse", "target": id_},
    )
    assert new[1] == old[1]
    assert set(new[2]) == {"< has", "fg=blue", "lt=->>>>>", "m2=2"}


def test_a_new_class_is_placed_and_routed_clear_of_theirs(shared, tmp_path):
    text = (
        SHOP.replace("-()", "-")
        .replace("<x>290<", "<x>200<")
        .replace("130;10;10;10", "220;10;10;10")
    )
    edits = (
        {"op": "add_class", "name": "Invoice", "package": "sales"},
        {"op": "add_relation", "source": "Invoice", "target": "Rush", "label": "bills"},
    )
    lost, gained = change(text, *edits)
    assert [kind for kind, _, _ in lost] in ([], ["UMLPackage"])
    assert [kind for kind, _, _ in gained[len(lost) :]] == ["UMLClass", "Relation"]
    assert outside_faults(shared, tmp_path, written(edited(read(text), *edits)).encode()) == []


def test_what_was_added_stays_where_it_was_put():
    first = edited(read(SHOP), {"op": "add_class", "name": "Zebra"})
    first.layout.previous = list(rendered(first).positions)
    second = edited(first, {"op": "add_relation", "source": "Zebra", "target": "Größe"})
    assert lost_and_gained(written(first), written(second))[0] == []


def test_a_placement_moves_that_box_and_reroutes_its_line():
    lost, [rush, _] = change(
        SHOP, {"op": "place", "target": "Rush", "side": "right", "of": "Größe"}
    )
    assert [kind for kind, _, _ in lost] == ["UMLClass", "Relation"]
    assert rush[1].x >= 590 and rush[1][2:] == (170, 40)


def test_a_new_arrangement_keeps_their_text_and_what_we_do_not_understand():
    diagram = edited(read(SHOP), {"op": "arrange", "how": "reset"})
    texts = [lines for kind, _, lines in elements(written(diagram)) if kind != "Relation"]
    assert texts == [lines for kind, _, lines in elements(SHOP) if kind != "Relation"]
    assert meaning(read(written(diagram))) == meaning(diagram)


def test_colours_change_only_where_asked():
    [_], [order] = change(SHOP, {"op": "colour", "targets": ["Order"], "colour": "green"})
    assert [text for text in order[2] if text.startswith("bg=")] == ["bg=#d1efd0"]
    assert "\nbg=" not in written(edited(read(SHOP), {"op": "black_and_white", "on": True}))


def test_the_picture_has_their_exact_colours_and_the_parts_we_do_not_understand():
    files = rendered(
        read(SHOP.replace("bg=#123456", "bg=#123456\ntransparency=0")), "png", "svg"
    ).files
    picture = image_of(files["png"])
    assert picture.getpixel((210, 160)) == (0x12, 0x34, 0x56)
    assert picture.getpixel((840, 125)) == (255, 255, 128)
    assert all(part in files["svg"].decode() for part in (">Server<", "#ff0000", 'font-size="16"'))


def test_a_dashed_border_is_drawn():
    picture = image_of(
        rendered(read(uxf(box("UMLUseCase", 0, 0, 200, 100, "A\nlt=.\nfg=red"))), "png").files[
            "png"
        ]
    )
    top = [picture.getpixel((x, 20))[1] < 150 for x in range(108, 132)]
    assert 6 < sum(top) < 20
    assert picture.getpixel((60, 70)) != (255, 255, 255)


def test_the_font_size_of_the_file_counts_for_their_boxes_only():
    text = SHOP.replace("<zoom_level>", "<help_text>fontsize=20</help_text><zoom_level>")
    lost, gained = change(text, {"op": "add_class", "name": "Zebra"})
    assert (lost, gained[0][2][-1]) == ([], "fontsize=14")
    assert parse_document(written(read(text)))[0].help[0] == "fontsize=20"
    assert b'font-size="20"' in rendered(read(text), "svg").files["svg"]


def test_a_use_case_diagram_gets_no_boundary_that_it_did_not_have():
    text = uxf(box("UMLActor", 0, 0, 60, 110, "Ana"), box("UMLUseCase", 200, 0, 120, 60, "Pay"))
    _, gained = change(
        text, {"op": "add_use_case", "name": "Ship"}, {"op": "set_title", "title": "Shop"}
    )
    assert [kind for kind, _, _ in gained] == ["UMLUseCase", "Text"]


def test_removing_a_branch_of_a_tree_leaves_no_loose_line():
    text = uxf(
        box("UMLClass", 100, 0, 100, 40, "Animal"),
        box("UMLClass", 0, 140, 100, 40, "Cat"),
        box("UMLClass", 200, 140, 100, 40, "Dog"),
        line("lt=<<-", 150, 40, 150, 90),
        line("", 50, 140, 50, 90, 250, 90, 250, 140),
    )
    assert change(text, {"op": "rename", "target": "Cat", "name": "Cow"})[1][1:] == []
    lost, gained = change(text, {"op": "remove", "target": "Cat"})
    assert (len(lost), [lines for _, _, lines in gained]) == (3, [("lt=->>",)])


def test_the_difference_of_two_versions_is_drawn_in_their_layout():
    old = read(SHOP)
    merged, marks = overlay(old, edited(old, {"op": "remove", "target": "Rush"}))
    assert b"#c81e1e" in render(merged, RenderOptions(("svg",), marks=marks)).files["svg"]
    assert lost_and_gained(SHOP, written(merged)) == ([], [])


def random_edits(diagram, dice):
    def some(items):
        return dice.choice([item.id for item in items] or [""])

    name, elements_ = dice.choice(PLAIN + AWKWARD) + "2", diagram.elements()
    one, other = some(elements_), some(elements_)
    link = some(item for item in diagram.items() if isinstance(item, Link))
    homes = dict.fromkeys(("package", "system", "lane", "parent"), dice.choice([one, None]))
    fields = {"target": dice.choice([one, one, link]), "owner": one, "anchor": one, "of": other}
    fields |= {"name": name, "title": name, "text": name, "targets": [dice.choice([one, link])]}
    fields |= {"attributes": [{"name": name}], "methods": [{"name": "run"}], "colour": "red"}
    fields |= {"side": dice.choice(["left", "below"]), "where": "after", "source": other, **homes}
    fields |= {"field": dice.choice([*homes, "label", "guard"]), "value": other, "how": "reset"}
    for kind in dice.sample(SPECS[diagram.type].edits, 4):
        given = {key: value for key, value in fields.items() if key in kind.model_fields and value}
        with suppress(ValidationError):
            yield kind.model_validate(given)


@pytest.mark.parametrize("type_", ["class", "usecase", "activity", "state"])
@pytest.mark.parametrize("seed", range(15))
@pytest.mark.slow
def test_after_random_edits_the_file_reads_as_the_diagram(type_, seed):
    dice, diagram = random.Random(seed), read(written(sample(type_)))
    for _ in range(2):
        diagram = apply_edits(diagram, list(random_edits(diagram, dice))).diagram
        result = rendered(diagram)
        text = result.files["uxf"].decode()
        assert meaning(read(text)) == meaning(diagram)
        assert result.uxf_faults == ()
        boxes = [place for kind, place, _ in elements(text) if kind not in ("Relation", "Text")]
        clashes = [
            (a, b)
            for a, b in combinations(boxes, 2)
            if overlap(a, b) and not (encloses(a, b) or encloses(b, a))
        ]
        assert not clashes or "overlap" in str(result.warnings)
        ids = {
            item.id for item in diagram.items() if isinstance(item, Note) or hasattr(item, "name")
        }
        diagram.layout.previous = [p for p in result.positions if p.element in ids]


def pair(text, first="A"):
    boxes = box("UMLClass", 0, 0, 100, 140, first), box("UMLClass", 300, 0, 100, 140, "B")
    return uxf(*boxes, line(text, 100, 20, 300, 20))


@pytest.mark.parametrize(("side", "axis"), [("left", 0), ("above", 1)])
def test_a_box_can_be_put_past_the_edge_and_its_label_still_reads_toward_it(side, axis):
    text = pair("lt=-\nowns >")
    edit = {"op": "place", "target": "B", "side": side, "of": "A"}
    _, [moved, _] = change(text, edit)
    assert moved[1][axis] + moved[1][axis + 2] < 0
    result = rendered(edited(read(text), edit))
    assert result.uxf_faults == ()
    after = read(without_comments(result.files["uxf"].decode()))
    assert after.relations[0].source == after.classes[0].id


@pytest.mark.parametrize(("old", "new"), [("owns >", "< owns"), ("< owns", "owns >")])
def test_reversing_a_plain_line_turns_its_triangle(old, new):
    text = pair(f"lt=-\n{old}")
    _, [turned] = change(text, {"op": "reverse", "target": relation_id(text, "association")})
    assert turned[2] == ("lt=-", new)


@pytest.mark.parametrize("end", ["[isbn-1.0]", "x"])
def test_a_new_head_leaves_the_other_end_as_it_was(end):
    text = pair(f"lt=-{end}")
    id_ = relation_id(text, "association")
    _, [new] = change(
        text, {"op": "change", "target": id_, "field": "kind", "value": "composition"}
    )
    assert new[2] == (f"lt=<<<<<-{end}",)


def test_a_new_name_leaves_the_stereotype_and_an_inner_class_as_they_were():
    inner = ("{innerclass", "/Line/", "--", "amount", "innerclass}")
    text = pair("lt=-", "\n".join(("<<entity>>", "A", *inner)))
    assert (read(text).classes[0].name, read(text).classes[0].kind) == ("A", "class")
    _, [new] = change(text, {"op": "rename", "target": "A", "name": "Z"})
    assert new[2] == ("<<entity>>", "Z", *inner)


@pytest.mark.parametrize("colour", ["fg=red", "bg=white", "bg=red"])
def test_a_colour_given_to_a_black_and_white_file_is_the_only_one(colour):
    green = {"op": "colour", "targets": ["B"], "colour": "green"}
    text = written(edited(read(pair("lt=-")), green, {"op": "black_and_white", "on": True}))
    assert [fill.colour for fill in read(text).style.fills] == ["green"]
    text = text.replace(">A\n", f">A\n{colour}\n")
    assert colour in text
    assert lost_and_gained(text, written(read(text))) == ([], [])

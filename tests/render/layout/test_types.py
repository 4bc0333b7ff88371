"""What each diagram type shows, and where."""

import pytest

from diagram.core.base import View
from diagram.core.notice import UserError
from diagram.types.activity.model import ActivityDiagram
from diagram.types.classes.model import ClassDiagram
from diagram.types.state import StateDiagram
from diagram.types.usecase import UseCaseDiagram
from render.graph_layout import lay_out
from render.scene import Line
from tests.render.layout import models
from tests.render.layout.drawn import Drawn, links, named
from tests.render.layout.flaws import crossings

SHAPE = {
    "id": "Shape",
    "name": "Shape",
    "kind": "abstract",
    "stereotype": "entity",
    "attributes": [{"name": "count", "type": "int", "static": True, "visibility": "private"}],
    "methods": [{"name": "area", "abstract": True, "return_type": "float", "parameters": ["unit"]}],
}


def test_a_class_shows_its_markers():
    assert Drawn(ClassDiagram(classes=[SHAPE])).shapes["Shape"].compartments == (
        (Line("«entity»"), Line("Shape", bold=True, italic=True)),
        (Line("-count: int", underline=True),),
        (Line("area(unit): float", italic=True),),
    )


def test_the_view_hides_details():
    view = View(methods=False, visibility=False, abstract_markers=False)
    assert Drawn(ClassDiagram(classes=[SHAPE], style={"view": view})).shapes[
        "Shape"
    ].compartments == (
        (Line("«entity»"), Line("Shape", bold=True)),
        (Line("count: int", underline=True),),
    )


def test_a_long_name_wraps_and_loses_no_word():
    name = "A class with a name that is far too long for a single line of any box"
    shape = Drawn(ClassDiagram(classes=[{"id": "c", "name": name}])).shapes["c"]
    assert " ".join(line.text for line in shape.compartments[0]) == name
    assert shape.box.w <= 300


def test_the_title_stands_above_and_fills_are_kept():
    style = {"fills": [{"element": "A", "colour": "red"}], "monochrome": True}
    drawn = Drawn(ClassDiagram(title="Plan", classes=named("A"), style=style))
    assert drawn.shapes["/title"].compartments == ((Line("Plan", bold=True),),)
    assert drawn["/title"].bottom < drawn["A"].y
    assert (drawn.shapes["A"].fill, drawn.scene.monochrome) == ("red", True)


@pytest.mark.parametrize(
    ("kind", "navigable", "look"),
    [
        ("association", "none", ("none", "none", False)),
        ("association", "both", ("open", "open", False)),
        ("aggregation", "target", ("diamond", "open", False)),
        ("composition", "none", ("filled_diamond", "none", False)),
        ("inheritance", "none", ("none", "triangle", False)),
        ("realization", "none", ("none", "triangle", True)),
        ("dependency", "none", ("none", "open", True)),
    ],
)
def test_each_relation_has_its_heads(kind, navigable, look):
    relations = links("A>B", kind=kind, navigable=navigable)
    line = Drawn(ClassDiagram(classes=named("A B"), relations=relations)).lines["A>B"]
    assert (line.source_head, line.target_head, line.dashed) == look
    assert len(line.points) == 2


def test_an_association_class_and_a_note_are_tied_to_the_line():
    words = {"source_multiplicity": "1", "target_multiplicity": "*", "label": "has"}
    drawn = Drawn(
        ClassDiagram(
            classes=named("A B C"),
            relations=links("A>B", association_class="C", **words),
            notes=[{"id": "N", "text": "why", "targets": ["A>B"]}],
        )
    )
    start, end = sorted(drawn.lines["A>B"].points)
    assert {label.lines for label in drawn.lines["A>B"].labels} == {("1",), ("*",), ("has",)}
    ties = [line for line in drawn.scene.connectors if line.target == "A>B"]
    assert sorted(tie.source for tie in ties) == ["C", "N"]
    for tie in ties:
        assert tie.dashed and start.x <= tie.points[-1].x <= end.x
        assert start.y <= tie.points[-1].y <= end.y


def test_children_share_one_triangle():
    relations = links("B>A C>A D>A", kind="inheritance")
    drawn = Drawn(ClassDiagram(classes=named("A B C D"), relations=relations))
    assert len({line.points[-1] for line in drawn.scene.connectors}) == 1
    assert drawn["B"].y == drawn["C"].y == drawn["D"].y
    assert drawn["B"].x < drawn["C"].x == drawn["A"].x < drawn["D"].x


def test_an_inheritance_cycle_is_still_drawn_and_named():
    relations = links("A>B B>C C>A", kind="inheritance")
    drawn = Drawn(ClassDiagram(classes=named("A B C"), relations=relations))
    assert len(drawn.lines) == 3
    assert len(drawn.warnings) == 1 and "before its subclass" in drawn.warnings[0]


@pytest.mark.parametrize("between", [None, "Q"])
def test_inheritance_may_leave_a_package_and_come_back(between):
    drawn = Drawn(
        ClassDiagram(
            packages=named("P Q"),
            classes=named("A C", package="P") + named("B", package=between),
            relations=links("B>A C>B", kind="inheritance"),
        )
    )
    assert drawn["A"].bottom < drawn["B"].y and drawn["B"].bottom < drawn["C"].y
    assert drawn.warnings == []


def test_packages_nested_too_deep_are_refused():
    packages = [
        {"id": f"p{n}", "name": "p", "parent": f"p{n - 1}" if n else None} for n in range(22)
    ]
    assert len(Drawn(ClassDiagram(packages=packages[:-1])).shapes) == 21
    with pytest.raises(UserError, match="only 20 deep"):
        lay_out(ClassDiagram(packages=packages))


def test_a_tree_has_no_crossing():
    for seed in range(12):
        scene = lay_out(models.seeded_classes(11, seed, relations=10), "wasi")
        assert crossings([line.points for line in scene.connectors]) == 0, seed


def test_a_draft_without_relations_is_a_table_in_reading_order():
    diagram = models.seeded_classes(14, 0, relations=0)
    drawn = Drawn(diagram)
    ids = [uml_class.id for uml_class in diagram.classes]
    assert sorted(ids, key=lambda id_: (drawn[id_].y, drawn[id_].x)) == ids
    assert len({(drawn[id_].x, drawn[id_].w) for id_ in ids}) <= 4
    assert 0.5 <= drawn.aspect <= 2


@pytest.mark.parametrize("model", [ClassDiagram, UseCaseDiagram, ActivityDiagram, StateDiagram])
def test_an_empty_diagram_is_a_blank_page(model):
    scene = lay_out(model())
    assert scene.shapes == () and scene.width > 0 < scene.height


def test_actors_stand_on_their_sides_of_the_boundary(build):
    drawn = Drawn(
        UseCaseDiagram(
            title="Shop",
            actors=named("Buyer") + named("Bank", primary=False),
            use_cases=named("Order Pay"),
            relations=links("Buyer>Order Pay>Bank") + links("Order>Pay", kind="include"),
        ),
        build,
    )
    assert drawn["Buyer"].right < drawn["/system"].x < drawn["/system"].right < drawn["Bank"].x
    assert drawn.shapes["/system"].compartments == ((Line("Shop", bold=True),),)
    assert [label.lines for label in drawn.lines["Order>Pay"].labels] == [("«include»",)]
    assert all(len(line.points) == 2 for line in drawn.scene.connectors)


def test_an_actor_without_lines_of_its_own_joins_its_kin():
    drawn = Drawn(
        UseCaseDiagram(
            title="Shop",
            actors=named("Buyer Branch Desk Firm") + named("Bank", primary=False),
            use_cases=named("Pay"),
            relations=links("Buyer>Pay Pay>Bank")
            + links("Desk>Branch Branch>Bank Bank>Firm", kind="inheritance"),
        )
    )
    assert drawn["Buyer"].right < drawn["/system"].x
    assert all(drawn[id_].x > drawn["/system"].right for id_ in ("Bank", "Branch", "Desk", "Firm"))


@pytest.mark.parametrize(("flows", "order"), [("", "ELFM"), ("A>B", "ELFM"), ("B>C", "ELMF")])
def test_an_empty_lane_keeps_its_place_unless_a_line_would_cross_it(flows, order):
    nodes = named("A B", lane="L") + named("C", lane="M")
    drawn = Drawn(ActivityDiagram(lanes=named("E L F M"), nodes=nodes, flows=links(flows)))
    assert sorted("ELFM", key=lambda id_: drawn[id_].x) == list(order)


def test_a_flow_without_an_initial_node_sets_out_in_its_direction(build):
    flows, layout = links("A>B B>C B>D C>E D>E E>D A>D"), {"direction": "right"}
    drawn = Drawn(ActivityDiagram(nodes=named("A B C D E"), flows=flows, layout=layout), build)
    assert all(drawn["A"].right < drawn[id_].x for id_ in "BCDE")


def test_lanes_touch_and_the_flow_runs_down_through_them():
    nodes = named("A C", lane="L") + named("B", lane="M") + named("start", kind="initial")
    flows = links("start>A A>B B>C")
    drawn = Drawn(ActivityDiagram(lanes=named("L M"), nodes=nodes, flows=flows))
    assert drawn["L"].right == drawn["M"].x and drawn["L"].h == drawn["M"].h
    assert drawn["start"].y < drawn["A"].y <= drawn["B"].y <= drawn["C"].y
    assert drawn["start"].centre.x == drawn["A"].centre.x


def test_a_draft_with_lanes_lists_each_lane_downward():
    drawn = Drawn(ActivityDiagram(lanes=named("L"), nodes=named("A B C", lane="L")))
    assert drawn["A"].x == drawn["B"].x == drawn["C"].x
    assert drawn["A"].y < drawn["B"].y < drawn["C"].y


def test_bars_reach_across_their_branches(build):
    nodes = named("fork", kind="fork") + named("A B C") + named("join", kind="join")
    flows = links("fork>A fork>B fork>C A>join B>join C>join")
    drawn = Drawn(ActivityDiagram(nodes=nodes, flows=flows), build)
    assert all(len(line.points) == 2 for line in drawn.scene.connectors)
    assert drawn["fork"].y < drawn["A"].y == drawn["B"].y == drawn["C"].y < drawn["join"].y


def test_a_decision_shows_its_question_and_guards():
    nodes = [{"id": "d", "name": "Paid?", "kind": "decision"}, *named("A B")]
    flows = links("d>A", guard="yes") + links("d>B", guard="no")
    drawn = Drawn(ActivityDiagram(nodes=nodes, flows=flows))
    assert drawn.shapes["d/caption"].compartments == ((Line("Paid?"),),)
    assert [line.labels[0].lines for line in drawn.scene.connectors] == [("[yes]",), ("[no]",)]


def test_transitions_end_on_the_border_of_a_composite_state():
    states = named("Off On") + named("Idle Busy", parent="On")
    words = {"trigger": "power button held", "guard": "battery charged", "effect": "beep"}
    transitions = links("Off>On", **words) + links("Idle>Busy Busy>Off")
    drawn = Drawn(StateDiagram(states=states, transitions=transitions))
    on, line = drawn["On"], drawn.lines["Off>On"]
    assert drawn.shapes["On"].kind == "composite"
    assert line.points[-1].x in (on.x, on.right) or line.points[-1].y in (on.y, on.bottom)
    assert line.labels[0].lines == ("power button held", "[battery charged]", "/ beep")


def test_without_dot_the_bundled_graphviz_steps_in_unless_dot_was_asked_for(monkeypatch, tmp_path):
    diagram = models.seeded_classes(6, 0)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert lay_out(diagram, "auto") == lay_out(diagram, "wasi")
    with pytest.raises(UserError, match="dot is not installed"):
        lay_out(diagram, "system")


@pytest.mark.parametrize(("title", "frames"), [("", 0), ("Shop", 1)])
def test_only_a_title_puts_a_boundary_around_use_cases_with_no_system(title, frames):
    drawn = Drawn(UseCaseDiagram(title=title, use_cases=named("Pay")))
    assert [shape.kind for shape in drawn.scene.shapes].count("boundary") == frames

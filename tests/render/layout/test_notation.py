"""What a teacher or an architect would mark as wrong."""

from datetime import date
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.types import FURTHER_TYPES
from render.formats.source import read_source
from render.geometry import overlap
from render.graph_layout import graph_of, lay_out
from render.layout.channels.orthogonal import draw_orthogonal
from render.layout.channels.routing import route
from render.layout.lattice import Lattice
from render.text import text_width
from tests.diagram.helpers import edited, loaded, op, sample
from tests.render.layout import flaws, misreadings, models
from tests.strategies import examples

GALLERY = Path(__file__).parents[3] / "docs/gallery"


def scene_of(*rows):
    return lay_out(read_source("\n".join(("@startuml", *rows, "@enduml")))[0].diagram)


def shown(scene):
    return [text for line in scene.connectors for label in line.labels for text in label.shown]


def boxes(scene):
    return {shape.id: shape.box for shape in scene.shapes}


@pytest.mark.parametrize("side", ["left", "right", "above", "below"])
def test_a_names_triangle_points_at_its_object(side):
    relation = {"source": "Customer", "target": "Order", "label": "places"}
    diagram = loaded(
        "class", classes=[{"name": "Customer"}, {"name": "Order"}], relations=[relation]
    )
    placed = edited(diagram, op("place", target="Order", side=side, of="Customer"))
    expected = {"left": "◀ places", "right": "places ▶", "above": "places ▲", "below": "places ▼"}
    assert shown(lay_out(placed)) == [expected[side]]


def test_xor_is_one_straight_line_between_its_associations():
    diagram = loaded("class", classes=[{"name": name} for name in ("Account", "Person", "Firm")])
    owning = (
        op("add_relation", source=s, target="Account", label="{xor}") for s in ("Person", "Firm")
    )
    scene = lay_out(edited(diagram, *owning))
    first, second, xor = scene.connectors
    assert (xor.source, xor.target, len(xor.points), xor.dashed) == (first.id, second.id, 2, True)
    assert shown(scene) == ["{xor}"] and flaws.flaws(scene) == []


def test_two_generalisation_sets_keep_apart():
    sets = {"Man": "disjoint", "Pupil": "overlapping", "Woman": "disjoint", "Tutor": "overlapping"}
    scene = scene_of(*(f"Person <|-- {child} : {{{rule}}}" for child, rule in sets.items()))
    assert sorted(shown(scene)) == ["{disjoint}", "{overlapping}"]
    assert len({line.points[-1] for line in scene.connectors}) == 2
    assert flaws.crossings([line.points for line in scene.connectors]) == 0


def test_the_gallerys_notation_is_read_rightly():
    diagram = read_source((GALLERY / "notation.puml").read_text("utf-8"))[0].diagram
    scene = lay_out(diagram)
    assert flaws.flaws(scene) == misreadings.classes_on_bends(scene) == []


def test_an_enumeration_stands_near_its_user():
    chain = (f"C{number} -- C{number + 1}" for number in range(11))
    source = "\n".join((*chain, "enum Kind", "class C0 {", "kind : Kind", "}"))
    diagram = read_source(source)[0].diagram
    ids = {each.name: each.id for each in diagram.classes}
    assert misreadings.boxes_between(lay_out(diagram), ids["Kind"], ids["C0"]) <= 1


def test_seeded_families_are_not_misread():
    scenes = [lay_out(models.seeded_families(seed)) for seed in range(8)]
    assert [flaw for scene in scenes for flaw in flaws.flaws(scene)] == []
    assert [pair for scene in scenes for pair in misreadings.tangled_trees(scene)] == []
    assert [tie for scene in scenes for tie in misreadings.classes_on_bends(scene)] == []
    assert [parent for scene in scenes for parent in misreadings.parents_aside(scene)] == []
    assert min(map(misreadings.share_filled, scenes)) > 0.16
    assert sum(flaws.crossings([c.points for c in scene.connectors]) for scene in scenes) <= 2


def test_the_router_sees_a_line_that_cuts_through_the_bar_below_a_parent():
    names = ("Parent", "Left", "Right", "Below")
    lines = [{"source": name, "target": "Parent", "kind": "inheritance"} for name in names[1:3]]
    lines.append({"source": "Parent", "target": "Below"})
    graph = graph_of(loaded("class", classes=[{"name": n} for n in names], relations=lines))
    lattice = Lattice(graph, dict(zip(graph.nodes, ((1, 0), (0, 1), (2, 1), (1, 1)), strict=True)))
    routes = route(lattice)
    drawn = flaws.crossings(list(draw_orthogonal(lattice, routes).paths.values()))
    assert routes.crossings == drawn


def test_a_joins_flow_leaves_on_the_far_side():
    branches = "fork", ":a;", "fork again", ":b;", ":c;", "fork again", ":d;", "end fork"
    scene = scene_of("start", "repeat", *branches, "repeat while (again?)", "stop")
    assert [shape.kind for shape in scene.shapes].count("bar") == 2
    assert misreadings.bars_left_backwards(scene) == []


@pytest.mark.parametrize("type_", ["component", "deployment"])
def test_seeded_structures_have_no_flaw(type_):
    scenes = (lay_out(models.seeded_structure(seed, type_)) for seed in range(4))
    assert [flaw for scene in scenes for flaw in flaws.flaws(scene)] == []


@pytest.mark.parametrize("type_", [type_ for type_ in FURTHER_TYPES if type_ != "gantt"])
def test_every_further_type_has_the_same_guarantees(type_):
    scene = lay_out(sample(type_))
    assert [*flaws.box_flaws(scene), *flaws.struck_labels(scene), *flaws.outside(scene)] == []


def test_a_port_is_one_square_with_one_name():
    parts = "component Gate {", "portin pin", "portout pout", "[Log]", "}"
    scene = scene_of(*parts, "[App] --> pin", "pin --> pout", "pin --> Log", "pout --> [Core]")
    ends = ((line, end) for line in scene.connectors for end in (0, -1))
    assert len({line.points[end] for line, end in ends if line.end_boxes[end] == ""}) == 2
    assert sorted(shown(scene)) == ["pin", "pout"]


def test_only_what_is_provided_has_a_ball():
    scene = scene_of("[A] --( Mail", "[A] --( Log", "[B] - Mail")
    assert [shape.figure for shape in scene.shapes if shape.kind == "ball"] == [None, "gap"]


def test_a_c4_level_hides_notes_with_their_elements_and_keeps_a_party():
    diagram = loaded("c4", services=[{"name": "Bank", "kind": "external"}])
    opened = edited(
        diagram,
        op("open_up", target="Bank", kind="system"),
        op("add_service", name="API", group="Bank"),
        op("add_note", text="Slow", targets=["API"]),
    )
    assert len(lay_out(opened).shapes) == 3
    (bank,) = lay_out(edited(opened, op("set_level", level="context"))).shapes
    assert bank.fill == "grey"


def test_a_plans_rows_keep_their_order_and_its_arrows_join_the_bars():
    sections = [{"name": "Build"}, {"name": "Backend", "parent": "Build"}]
    homes = {"Kick-off": None, "API": "Backend", "Join": "Build", "Launch": None}
    tasks = [{"name": name, "section": home, "duration": 3} for name, home in homes.items()]
    waits = [{"source": "Kick-off", "target": "API"}]
    diagram = loaded("gantt", sections=sections, tasks=tasks, dependencies=waits)
    scene = lay_out(diagram)
    at = {element.name: boxes(scene)[element.id] for element in diagram.elements()}
    order = ["Kick-off", "Build", "Backend", "API", "Join", "Launch"]
    assert sorted(at, key=lambda name: at[name].y) == order
    (arrow,) = scene.connectors
    assert arrow.points[0].x == at["Kick-off"].right and arrow.points[-1].y == at["API"].y


@examples(40)
@given(
    st.dates(date(1990, 1, 1), date(2100, 1, 1)),
    st.lists(st.floats(0, 3660), min_size=1, max_size=4),
)
def test_nothing_in_a_plan_overprints(start, lengths):
    tasks = [{"name": f"T{number}", "duration": days} for number, days in enumerate(lengths)]
    scene = lay_out(loaded("gantt", start=str(start), tasks=tasks))
    assert not any(overlap(a.box, b.box) for a, b in combinations(scene.shapes, 2))
    texts = [(line, s.box) for s in scene.shapes if s.kind == "text" for line in s.compartments[0]]
    assert len(texts) > len(tasks)
    assert all(text_width(line.text, line.bold) <= box.w for line, box in texts)


@pytest.mark.parametrize(("title", "more"), [("", 0), ("Trip", 1)])
def test_only_a_title_joins_the_roots_of_a_mind_map(title, more):
    topics = [{"name": "Pack"}, {"name": "Book"}, {"name": "Boots", "parent": "Pack"}]
    scene = lay_out(loaded("mindmap", title=title, topics=topics))
    assert (len(scene.shapes), len(scene.connectors)) == (3 + more, 1 + 2 * more)
    assert [*flaws.box_flaws(scene)] == []


def test_a_relationships_verb_points_at_its_object_and_a_keys_name_does_not():
    tables = "entity Shop", "entity Sale {", "buyer_id : int", "}", "entity Person"
    scene = scene_of(*tables, "Sale }o--|| Shop : < makes", "Person ||--o{ Sale : buyer_id")
    (verb,), (key,) = (line.labels for line in scene.connectors)
    at = {shape.compartments[0][0].text: shape.box.centre for shape in scene.shapes}
    dx, dy = {">": (1, 0), "<": (-1, 0), "v": (0, 1), "^": (0, -1)}[verb.pointer]
    assert dx * (at["Sale"].x - at["Shop"].x) + dy * (at["Sale"].y - at["Shop"].y) > 0
    assert key.shown == ("buyer_id",)


def test_names_with_no_triangle_read_rightward_or_downward():
    scene = scene_of("C -- D : c", "B -- C : b", "A -- B : a", "E -- D : e")
    assert all(line.points[0] < line.points[-1] for line in scene.connectors)


def test_a_constraint_on_links_joins_the_last_two():
    scene = scene_of("class A", "A -- X", "A -- B", "A -- C", "constraint on links : {xor}")
    _, second, third, xor = scene.connectors
    assert (xor.source, xor.target, shown(scene)) == (second.id, third.id, ["{xor}"])


def test_a_constraint_gets_room_for_a_straight_line_with_no_slight_slant():
    scene = lay_out(read_source((GALLERY / "notation.puml").read_text("utf-8"))[0].diagram)
    ((a, b),) = (c.points for c in scene.connectors if c.labels and c.labels[0].lines == ("{xor}",))
    less, more = sorted((abs(a.x - b.x), abs(a.y - b.y)))
    assert less == 0 or less >= more / 4
    assert sum(len(line.points) - 2 for line in scene.connectors) <= 6


@pytest.mark.parametrize(("label", "pointers"), [("shop_id", 0), ("makes ▶", 1), ("◀ makes", 1)])
def test_a_relationship_has_no_triangle_too_many(label, pointers):
    (text,) = shown(scene_of("entity Sale {", "shop_id : int", "}", f"Sale }}o--|| Shop : {label}"))
    assert sum(map(text.count, "▶◀▲▼")) == pointers

"""Direction, shape, placements, the last version's positions and pins."""

from statistics import fmean

import pytest

from diagram.core.base import Layout, Placement, Position
from diagram.io.files import load_diagram
from diagram.types.activity.model import ActivityDiagram
from diagram.types.classes.model import ClassDiagram
from diagram.types.usecase import Relation, UseCase
from render.api import render
from render.geometry import bounds
from render.graph_layout import graph_of, lay_out
from render.options import RenderOptions
from tests.render.drawing_helpers import outside_faults
from tests.render.layout import models
from tests.render.layout.drawn import Drawn, links, named

SIDES = ("left", "right", "above", "below")
CHAIN = ActivityDiagram(nodes=named("A B C D"), flows=links("A>B B>C C>D"))
FAMILY = ClassDiagram(classes=named("A B C"), relations=links("B>A C>A", kind="inheritance"))


@pytest.fixture(params=["class", "usecase", "activity", "state"])
def sample(request):
    path = request.config.rootpath / f"tests/diagram/samples/{request.param}.json"
    return load_diagram(path.read_text(encoding="utf-8")).diagram


@pytest.fixture(params=[False, True], ids=["anew", "as an edit"])
def wishing(request):
    """Draws a diagram with wishes, either from nothing or after a version without them."""

    def draw(diagram, **wishes):
        previous = models.positions(lay_out(diagram, "wasi")) if request.param else []
        return Drawn(diagram.model_copy(update={"layout": Layout(previous=previous, **wishes)}))

    return draw


def stands(box, side, other):
    gaps = (other.x - box.right, box.x - other.right, other.y - box.bottom, box.y - other.bottom)
    return gaps[SIDES.index(side)] > 0


def bends(scene):
    return sum(len(line.points) - 2 for line in scene.connectors)


def test_the_direction_turns_flows_and_inheritance(wishing):
    chain, family = wishing(CHAIN, direction="right"), wishing(FAMILY, direction="right")
    assert all(stands(chain[a], "left", chain[b]) for a, b in ("AB", "BC", "CD"))
    assert all(stands(family["A"], "left", family[child]) for child in "BC")


def test_the_direction_turns_plain_associations_too(wishing):
    diagram = ClassDiagram(classes=named("A B C"), relations=links("A>B B>C"))
    for direction, side in (("right", "left"), ("down", "above")):
        drawn = wishing(diagram, direction=direction)
        assert all(stands(drawn[a], side, drawn[b]) for a, b in ("AB", "BC")), direction


@pytest.mark.parametrize(
    "diagram",
    [models.seeded_classes(12, 1), models.seeded_classes(9, 2, 0), models.seeded_use_cases(10, 1)],
    ids=["classes", "draft", "use cases"],
)
def test_wide_and_tall_take_effect(wishing, diagram):
    wide, tall = wishing(diagram, shape="wide"), wishing(diagram, shape="tall")
    assert wide.aspect > 1.7 and tall.aspect < 0.7
    assert wide.warnings == tall.warnings == []


def test_a_wide_activity_runs_to_the_right(wishing):
    assert wishing(CHAIN, shape="wide").aspect > 2


def test_a_shape_out_of_reach_is_named():
    diagram = ClassDiagram(classes=named("Alone"), layout=Layout(shape="tall"))
    assert Drawn(diagram).warnings == ["The diagram could not be made tall."]


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(
    ("diagram", "element", "of"),
    [
        (models.seeded_classes(10, 3), "c2", "c7"),
        (models.seeded_classes(6, 3, 0), "c4", "c1"),
        (models.seeded_use_cases(7, 3), "u1", "u3"),
        (FAMILY, "B", "A"),
        (CHAIN, "D", "B"),
    ],
    ids=["classes", "draft", "use cases", "against inheritance", "against the flow"],
)
def test_a_placement_takes_effect(wishing, diagram, element, side, of):
    drawn = wishing(diagram, placements=[Placement(element=element, side=side, of=of)])
    assert stands(drawn[element], side, drawn[of])
    assert drawn.warnings == []


@pytest.mark.parametrize("side", SIDES)
def test_inheritance_joins_the_facing_sides_wherever_the_child_is_put(side):
    diagram = ClassDiagram(classes=named("A B"), relations=links("B>A", kind="inheritance"))
    diagram.layout.placements = [Placement(element="B", side=side, of="A")]
    drawn = Drawn(diagram)
    assert len(drawn.lines["B>A"].points) <= (2 if side in ("above", "below") else 4)


def test_a_placement_moves_packages_lanes_and_actors(wishing):
    packaged = ClassDiagram(
        packages=named("P Q"), classes=named("A B", package="P") + named("C", package="Q")
    )
    lanes = ActivityDiagram(lanes=named("P Q"), nodes=named("A", lane="P") + named("C", lane="Q"))
    cases = [(packaged, "A", "C"), (packaged, "P", "Q"), (lanes, "P", "Q")]
    for diagram, element, of in [*cases, (models.seeded_use_cases(5, 0), "a0", "u0")]:
        drawn = wishing(diagram, placements=[Placement(element=element, side="right", of=of)])
        assert drawn[element].x >= drawn[of].right


def test_of_two_opposed_placements_the_later_wins_and_the_other_is_named(wishing):
    wishes = [Placement(element="B", side=side, of="C") for side in ("left", "right")]
    drawn = wishing(FAMILY, placements=wishes)
    assert stands(drawn["B"], "right", drawn["C"])
    assert len(drawn.warnings) == 1 and drawn.warnings[0].startswith("B could not be put")


def test_an_unchanged_diagram_stays_where_it_was(sample):
    first = lay_out(sample, "wasi")
    assert models.displacement(first, Drawn(models.after(first, sample)).scene) == 0


@pytest.mark.parametrize("edit", models.EDITS)
def test_an_edit_moves_the_other_classes_little(edit):
    moves = []
    for seed in range(5):
        diagram = models.seeded_classes(10, seed)
        first = lay_out(diagram, "wasi")
        second = Drawn(models.after(first, models.edited(diagram, edit, seed)))
        moves.append(models.displacement(first, second.scene))
    assert sorted(moves)[-2] < 30


def test_a_step_put_into_a_flow_pushes_the_rest_down():
    longer = ActivityDiagram(nodes=named("A B C D new"), flows=links("A>B B>new new>C C>D"))
    drawn = Drawn(models.after(lay_out(CHAIN, "wasi"), longer))
    assert sorted(drawn.shapes, key=lambda id_: drawn[id_].y) == ["A", "B", "new", "C", "D"]
    assert len({shape.box.centre.x for shape in drawn.scene.shapes}) == 1


def test_a_new_use_case_mostly_leaves_the_others_in_their_order():
    kept = 0
    for seed in range(5):
        diagram = models.seeded_use_cases(9, seed)
        first, ids = Drawn(diagram), [case.id for case in diagram.use_cases]
        diagram.use_cases.append(UseCase(id="new", name="New"))
        diagram.relations.append(Relation(id="to new", source="a0", target="new"))
        second = Drawn(models.after(first.scene, diagram))
        orders = [sorted(ids, key=lambda id_: drawn[id_].centre) for drawn in (first, second)]
        kept += orders[0] == orders[1]
    assert kept >= 4


def test_a_draft_does_not_lock_in_its_places():
    kept, anew = [], []
    for seed in range(6):
        diagram = models.seeded_classes(12, seed)
        draft = lay_out(diagram.model_copy(update={"relations": []}))
        kept.append(bends(lay_out(models.after(draft, diagram), "wasi")))
        anew.append(bends(lay_out(diagram, "wasi")))
    assert fmean(kept) <= 1.25 * fmean(anew)


@pytest.mark.parametrize("every", [1, 2, 100], ids=["all", "half", "one"])
def test_pinned_positions_are_kept(sample, every):
    scene = lay_out(sample, "wasi")
    leaves = {s.id for s in scene.shapes if s.kind not in ("package", "boundary", "composite")}
    places = [place for place in models.positions(scene) if place.element in leaves][::every]
    sample.layout.pinned = [
        Position(element=p.element, x=p.x * 2 + 50, y=p.y * 2 + 40 + n % 2 * 10)
        for n, p in enumerate(places)
    ]
    drawn = Drawn(sample)
    assert all(drawn[pin.element][:2] == (pin.x, pin.y) for pin in sample.layout.pinned)
    assert drawn.warnings == []


@pytest.mark.parametrize("containers", [slice(None), slice(1)], ids=["all", "first"])
def test_a_pinned_container_holds_its_children(sample, containers):
    scene, graph = lay_out(sample, "wasi"), graph_of(sample)
    places = {place.element: place for place in models.positions(scene)}
    kept = [node.id for node in (*graph.containers()[containers], *graph.leaves())]
    sample.layout.pinned = [places[id_] for id_ in kept if id_ in places]
    sample.layout.pinned[-1].x += 10
    boxes = {shape.id: shape.box for shape in lay_out(sample, "wasi").shapes}
    for node in (node for node in graph.nodes if node.parent and node.id in boxes):
        assert bounds((boxes[node.id], boxes[node.parent.id])) == boxes[node.parent.id]


def pinned(**places):
    pins = [Position(element=name, x=x, y=y) for name, (x, y) in places.items()]
    relations = links("A>C", source_multiplicity="1", target_role="part", label="has")
    return ClassDiagram(classes=named("A B C D"), relations=relations, layout=Layout(pinned=pins))


def test_a_line_goes_round_a_pinned_box_and_sticks(shared, tmp_path):
    diagram = pinned(A=(20, 100), B=(160, 100), C=(300, 100))
    assert len(Drawn(diagram).lines["A>C"].points) > 2
    uxf = render(diagram, RenderOptions(formats=("uxf",))).files["uxf"]
    assert outside_faults(shared, tmp_path, uxf) == []


def test_pins_that_overlap_are_kept_and_named():
    scene = lay_out(pinned(A=(20, 20), B=(50, 30)))
    assert [shape.box[:2] for shape in scene.shapes[:2]] == [(20, 20), (50, 30)]
    assert "too little room" in str(scene.warnings[0])


def test_negative_pins_keep_their_distance():
    drawn = Drawn(pinned(A=(-200, -50), C=(100, 150)))
    assert (drawn["C"].x - drawn["A"].x, drawn["C"].y - drawn["A"].y) == (300, 200)

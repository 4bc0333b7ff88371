"""Gaps are closed and parents centred, at no cost in clarity."""

import random
from itertools import product

import pytest

from diagram.core.base import Placement, Position
from render.graph_layout import lay_out
from render.layout.constraints import stands
from render.layout.graph import Drawing, Edge, Node
from render.layout.outlines import Band, Sheet, outline_of
from render.layout.sliding import tidying
from render.layout.sliding.bodies import Bodies
from render.layout.sliding.springs import RIGID, Spring, centre, relax
from render.scene import Point, Rect
from tests.render.layout import flaws, misreadings, models


def strain(springs, shifts):
    return sum(w * over for a, b, room, w in springs if (over := shifts[a] - shifts[b] - room) > 0)


def test_no_shifts_strain_the_springs_less():
    for dice in map(random.Random, range(60)):
        springs = [
            Spring(
                *dice.sample(range(4), 2), room, dice.choice((1, 2, 5, RIGID if room >= 0 else 3))
            )
            for room in dice.choices(range(-2, 3), k=8)
        ]
        least = min(strain(springs, (0, *others)) for others in product(range(-6, 7), repeat=3))
        shifts = relax(4, springs)
        assert strain(springs, shifts) == least
        centre(shifts, springs, 1)
        assert strain(springs, shifts) == least


def test_outlines_never_overlap_and_take_the_wanted_place_if_it_is_free():
    for dice in map(random.Random, range(40)):
        sheet, taken = Sheet(30), set()
        for _ in range(12):
            corners = [(dice.randrange(5), dice.randrange(5)) for _ in range(3)]
            outline = outline_of(Band(y, y + 3, x, x + dice.randint(1, 6)) for x, y in corners)

            def cells(x, y, outline=outline):
                spans = (product(range(b.left, b.right), range(b.top, b.bottom)) for b in outline)
                return {(x + dx, y + dy) for span in spans for dx, dy in span}

            wanted = dice.choice((None, (dice.randrange(20), dice.randrange(20))))
            at = sheet.put_near(outline, wanted) if wanted else sheet.put_first(outline)
            assert not cells(*at) & taken and max(x for x, _ in cells(*at)) < 30
            assert not wanted or at == wanted or cells(*wanted) & taken
            taken |= cells(*at)


@pytest.mark.parametrize("seed", range(8))
def test_sliding_adds_no_crossing_and_no_flaw(seed, monkeypatch):
    diagram, crossings = models.seeded_program(seed), []

    def watched(graph, layout, table, previous):
        slid = tidying.tidied(graph, layout, table, previous)
        crossings.append([flaws.crossings(list(each.paths.values())) for each in (table, slid)])
        return slid

    monkeypatch.setattr("render.layout.grid.search.tidied", watched)
    assert flaws.flaws(lay_out(diagram)) == []
    assert crossings and all(after <= before for before, after in crossings)


def test_packages_and_unequal_boxes_fill_the_page():
    scenes = [lay_out(models.seeded_program(seed)) for seed in range(8)]
    shares = sorted(map(misreadings.share_filled, scenes))
    assert shares[0] > 0.15 and shares[4] > 0.24
    assert [pair for scene in scenes for pair in misreadings.tangled_trees(scene)] == []


@pytest.mark.parametrize("seed", [22, 29, 39])
def test_the_bar_below_a_parent_stays_in_one_piece(seed):
    assert misreadings.stepped_bars(lay_out(models.seeded_program(seed))) == []


@pytest.mark.parametrize("is_pinned", [False, True])
def test_a_drawing_with_closed_gaps_stays_where_it_was(is_pinned):
    moves = []
    for diagram in map(models.seeded_program, range(20, 28)):
        first = lay_out(diagram)
        second = models.after(first, diagram)
        second.layout.pinned = second.layout.previous[-1:] * is_pinned
        moves.append(models.displacement(first, lay_out(second)))
    assert max(moves) == 0


def test_a_wish_holds_between_classes_that_no_line_joins():
    for seed, side in enumerate(("left", "right", "above", "below")):
        diagram = models.seeded_families(seed)
        diagram.layout.placements = [Placement(element="c0", side=side, of="c1")]
        diagram.relations = [r for r in diagram.relations if "c0" not in (r.source, r.target)]
        boxes = {shape.id: shape.box for shape in lay_out(diagram).shapes}
        assert stands(boxes["c0"], side, boxes["c1"])


def test_former_places_and_cells_that_make_no_sense_do_no_harm():
    for dice in map(random.Random, range(4)):
        diagram, far = models.seeded_program(0), dice.choice((500, 10**9))
        diagram.layout.previous = [
            Position(
                element=each.id,
                x=dice.randint(-far, far),
                y=dice.randint(-far, far),
                cell=(dice.choice((-far, 0, 1, 2, far)), dice.randrange(12)),
            )
            for each in diagram.elements()
        ]
        scene = lay_out(diagram)
        assert flaws.flaws(scene) == [] and max(scene.width, scene.height) < 5000


def test_the_stem_that_fanning_arrows_share_keeps_its_length():
    start, end = Node("a", "rounded", 100, 40), Node("b", "final", 20, 20)
    edge = Edge("line", start, end, heads=("none", "open"))
    path = [Point(80, 40), Point(80, 160), Point(50, 180), Point(50, 200)]
    boxes = {start: Rect(0, 0, 100, 40), end: Rect(40, 200, 20, 20)}
    bodies = Bodies(Drawing(boxes, paths={edge: path}), 1)
    assert bodies[edge, 2] == bodies[end] != bodies[start]

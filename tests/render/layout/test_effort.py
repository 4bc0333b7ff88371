"""The searches are bounded. Effort is counted in calls, which no busy machine can change."""

import random
import sys

import pytest

from diagram.core.base import Position
from diagram.io.files import load_diagram
from diagram.types.usecase import Relation
from render.drawing import place
from render.graph_layout import lay_out
from tests.render.layout import flaws
from tests.render.layout.families import FAMILIES, SAMPLES, family_member
from tests.render.layout.models import seeded_use_cases

pytestmark = pytest.mark.slow


def within(calls, draw, diagram):
    """Fails as soon as drawing has made more calls of Python functions than that."""
    left = calls

    def count(*_):
        nonlocal left
        if (left := left - 1) < 0:
            pytest.fail(f"more than {calls:,} calls", pytrace=False)

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        return draw(diagram, "wasi")
    finally:
        sys.settrace(tracer)


@pytest.mark.parametrize(
    ("sample", "most_crossings"), [*zip(SAMPLES, (3, 200), strict=True)], ids=["21", "24"]
)
def test_a_crowded_use_case_diagram_takes_few_steps(sample, most_crossings, build):
    diagram = load_diagram(sample.read_text(encoding="utf-8")).diagram
    scene = within(1_000_000, lambda diagram, _: lay_out(diagram, build), diagram)
    assert flaws.flaws(scene) == []
    assert flaws.crossings([line.points for line in scene.connectors]) <= most_crossings


@pytest.mark.parametrize(
    ("type_", "shape", "count", "millions"),
    [
        ("usecase", "hub", 20, 3),
        ("usecase", "mesh", 20, 2),
        ("usecase", "bundles", 8, 2),
        ("usecase", "grouped swapped", 45, 3),
        ("class", "grouped imported", 80, 5),
        ("class", "grouped edited", 300, 6),
        ("class", "grouped placed", 45, 2),
        ("class", "islands", 300, 1.5),
    ],
)
def test_a_hard_diagram_takes_few_steps(type_, shape, count, millions):
    within(millions * 1_000_000, place, family_member(type_, shape, count, 0))


def test_a_far_position_is_no_long_search():
    diagram = family_member("class", "sparse imported", 12, 0)
    diagram.layout.previous = [Position(element=diagram.classes[-4].id, x=10**7, y=10**7)]
    within(2_000_000, place, diagram)


def test_a_few_includes_of_one_use_case_keep_their_straight_lines():
    scene = lay_out(family_member("usecase", "hub", 12, 0), "wasi")
    straight = [line for line in scene.connectors if len(line.points) == 2]
    assert len(straight) > 0.8 * len(scene.connectors)


@pytest.mark.parametrize(("count", "most_crossings"), [(10, 6), (22, 8)])
def test_the_bounds_leave_an_ordinary_diagram_its_best_drawing(count, most_crossings):
    diagram, dice = seeded_use_cases(count, 5), random.Random(5)
    *others, last = diagram.use_cases
    for case in dice.sample(others, min(count - 1, dice.randint(4, 10))):
        include = Relation(id=f"l{case.id}", source=case.id, target=last.id, kind="include")
        diagram.relations.append(include)
    lines = [line.points for line in lay_out(diagram, "wasi").connectors]
    assert flaws.crossings(lines) <= most_crossings
    assert sum(len(line) > 2 for line in lines) <= 3


def test_a_few_lines_in_an_imported_file_get_the_work_that_they_need():
    scene = lay_out(family_member("usecase", "sparse imported", 16, 1), "wasi")
    assert (flaws.flaws(scene), list(scene.warnings)) == ([], [])


def test_every_family_of_the_benchmark_is_drawn():
    for type_, shape in FAMILIES:
        assert place(family_member(type_, shape, 6, 0), "wasi").picture({})

"""Random diagrams, seeded ones and the reference models draw without a flaw."""

import os
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.base import Position
from diagram.core.linking import link
from diagram.types.classes.model import Package, Relation
from render.api import render
from render.formats.source import read_source
from render.graph_layout import lay_out
from render.options import RenderOptions
from tests.render.drawing_helpers import outside_faults
from tests.render.layout import flaws, models
from tests.strategies import DIAGRAMS, examples

types = pytest.mark.parametrize("type_", DIAGRAMS)


def links_of(diagram):
    return [item for item in diagram.items() if hasattr(item, "source")]


def assert_complete(diagram, scene):
    boxes = {shape.id: shape.box for shape in scene.shapes}
    assert len(boxes) == len(scene.shapes)
    assert {item.id for item in (*diagram.elements(), *diagram.notes)} <= boxes.keys()
    drawn = {(c.id, c.source, c.target) for c in scene.connectors}
    assert {(item.id, item.source, item.target) for item in links_of(diagram)} <= drawn
    for element in diagram.elements():
        for field in ("package", "parent", "system", "lane"):
            if container := getattr(element, field, None):
                inner, outer = boxes[element.id], boxes[container]
                assert outer.x < inner.x and inner.right < outer.right
                assert outer.y < inner.y and inner.bottom < outer.bottom


def children_above_parents(diagram, scene):
    boxes = {shape.id: shape.box for shape in scene.shapes}
    kinds = ("inheritance", "realization")
    relations = [r for r in diagram.relations if r.kind in kinds]
    return [r.id for r in relations if boxes[r.target].bottom > boxes[r.source].y]


@types
@examples(40)
@given(data=st.data())
def test_a_random_diagram_is_drawn_whole_and_without_flaws(type_, data):
    diagram = data.draw(DIAGRAMS[type_])
    scene = lay_out(diagram, data.draw(st.sampled_from(("auto", "wasi"))))
    assert flaws.flaws(scene) == []
    assert_complete(diagram, scene)


@types
@examples(20)
@given(data=st.data())
def test_umlet_takes_a_random_diagram(type_, data, shared, tmp_path):
    rendered = render(data.draw(DIAGRAMS[type_]), RenderOptions(formats=("uxf",), graphviz="wasi"))
    assert outside_faults(shared, tmp_path, rendered.files["uxf"]) == []
    assert rendered.uxf_faults == ()


@types
@examples(15)
@given(data=st.data())
def test_no_previous_positions_cause_a_flaw(type_, data):
    diagram, pixels = data.draw(DIAGRAMS[type_]), st.integers(-100, 900)
    diagram.layout.previous = [
        Position(element=element.id, x=data.draw(pixels), y=data.draw(pixels))
        for element in diagram.elements()
        if data.draw(st.integers(0, 5))
    ]
    scene = lay_out(diagram, "wasi")
    assert flaws.flaws(scene) == []
    assert_complete(diagram, scene)


@pytest.mark.parametrize("count", [3, 9, 16, 40])
def test_parents_stand_above_children(count):
    for seed in range(3):
        diagram = models.seeded_classes(count, seed)
        assert children_above_parents(diagram, lay_out(diagram, "wasi")) == []


def test_parents_stand_above_children_across_packages():
    for seed in range(12):
        diagram, dice = models.seeded_classes(9, seed, relations=8), random.Random(seed)
        diagram.packages = [Package(id=n, name=n, parent="P" if n == "R" else None) for n in "PQR"]
        for uml_class in diagram.classes:
            uml_class.package = dice.choice((*"PQR", None))
        diagram.relations = [
            Relation(id=r.id, kind="inheritance", source=r.source, target=r.target)
            for r in diagram.relations
        ]
        scene = lay_out(diagram, "wasi")
        assert children_above_parents(diagram, scene) == flaws.flaws(scene) == [], seed
        assert_complete(diagram, scene)


def test_a_large_dense_diagram_has_no_flaw():
    assert flaws.flaws(lay_out(models.seeded_classes(50, 0, relations=100), "wasi")) == []


@pytest.mark.slow
def test_a_use_case_diagram_too_large_for_straight_lines_has_no_flaw():
    diagram = models.seeded_use_cases(80, 0)
    scene = lay_out(diagram, "wasi")
    assert flaws.flaws(scene) == []
    assert_complete(diagram, scene)


def test_the_reference_models_suit_umlet(build, shared, tmp_path):
    paths = sorted(shared.glob("data/class/*/reference.json"))
    diagrams = list(map(models.reference_model, paths))
    assert len(diagrams) == 27
    assert any(d.nary_associations for d in diagrams)
    assert any(r.association_class for d in diagrams for r in d.relations)
    for path, diagram in zip(paths, diagrams, strict=True):
        uxf = render(diagram, RenderOptions(formats=("uxf",), graphviz=build)).files["uxf"]
        assert outside_faults(shared, tmp_path, uxf) == [], path.parent.name


def test_the_references_with_their_labels_are_clean(build, shared):
    crossings = 0
    for path in sorted(shared.glob("data/class/*/reference.puml")):
        diagram = link(read_source(path.read_text(encoding="utf-8"))[0].diagram)
        scene = lay_out(diagram, build)
        assert flaws.flaws(scene) == [], path.parent.name
        assert children_above_parents(diagram, scene) == [], path.parent.name
        crossings += flaws.crossings([connector.points for connector in scene.connectors])
    assert crossings <= 7


@pytest.mark.slow
def test_the_layout_does_not_depend_on_the_process(request):
    script = """
from pathlib import Path
from diagram.io.files import load_diagram
from render.graph_layout import lay_out
from tests.render.layout import models
for type_ in ("class", "usecase", "activity", "state"):
    diagram = load_diagram(Path(f"tests/diagram/samples/{type_}.json").read_text("utf-8")).diagram
    print(ascii(scene := lay_out(diagram)), ascii(lay_out(models.after(scene, diagram))))
print(lay_out(models.seeded_classes(30, 1)), lay_out(models.seeded_use_cases(12, 1)))
"""
    first, second = (
        subprocess.run(
            [sys.executable, "-c", script],
            cwd=request.config.rootpath,
            env=os.environ | {"PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        )
        for seed in ("1", "2")
    )
    assert first.stdout == second.stdout != b""
    assert first.stderr == b""

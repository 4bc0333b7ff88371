"""The measure that the other tests rely on does find each kind of flaw."""

import pytest

from render.scene import Connector, Label, Line, Point, Rect, Scene, Shape
from tests.render.layout.flaws import crossings, flaws

A, B = Shape("a", "class", Rect(20, 80, 100, 60)), Shape("b", "class", Rect(400, 80, 100, 60))


def line(id_, *points, label=None, **more):
    labels = (Label("middle", ("x",), Rect(*label)),) if label else ()
    return Connector(id_, "a", "b", tuple(Point(*p) for p in points), labels=labels, **more)


STRAIGHT = line("r", (120, 110), (400, 110), label=(200, 90, 40, 16), target_head="open")


def found(shapes=(), connectors=()):
    return " ".join(flaws(Scene(600, 300, (A, B, *shapes), (STRAIGHT, *connectors))))


def test_a_clean_scene_has_none():
    assert found() == ""


@pytest.mark.parametrize(
    ("shape", "flaw"),
    [
        (Shape("c", "class", Rect(20, 150, 100, 40)), "crowds"),
        (Shape("c", "class", Rect(25, 200, 100, 40)), "off the grid"),
        (Shape("c", "class", Rect(280, 90, 60, 40)), "passes through c"),
        (Shape("c", "usecase", Rect(260, 90, 100, 60)), "passes through c"),
        (Shape("c", "note", Rect(200, 60, 60, 40)), "is struck"),
        (Shape("c", "class", Rect(560, 200, 100, 40)), "off the page"),
        (Shape("c", "package", Rect(200, 100, 160, 100), ((Line("Name"),),)), "passes through c"),
    ],
)
def test_a_misplaced_shape_is_found(shape, flaw):
    assert flaw in found(shapes=[shape])


@pytest.mark.parametrize(
    ("connector", "flaw"),
    [
        (line("s", (220, 20), (220, 200)), "is struck"),
        (line("s", (120, 111), (300, 111)), "on top of"),
        (line("s", (120, 130), (400, 114), target_head="open"), "collide"),
        (line("s", (120, 130), (400, 130), label=(200, 200, 40, 16)), "does not clearly belong"),
    ],
)
def test_a_misplaced_line_is_found(connector, flaw):
    assert flaw in found(connectors=[connector])


def test_crossings_are_counted_by_place_and_touching_is_none():
    trunk, across = [(0, 10), (40, 10)], [(20, 0), (20, 20)]
    assert crossings([trunk, trunk, across, [(30, 10), (30, 30)]]) == 1

from itertools import combinations, pairwise

from hypothesis import given

from diagram.core.base import Note
from diagram.types.sequence.model import Divider, Fragment, Reference, StepNote
from render.api import render
from render.formats.source import read_source
from render.layout.sequence.rows import lay_out_sequence
from render.options import RenderOptions
from render.picture.primitives import Box, Path
from render.picture.sequence import draw_sequence
from render.scene import Point, Rect
from render.timeline import walk
from tests.render.drawing_helpers import (
    event,
    fragment,
    message,
    sample,
    sequence,
    sequence_diagrams,
)
from tests.strategies import examples


def overlap(a, b):
    return a.x < b.right and b.x < a.right and a.y < b.bottom and b.y < a.bottom


def holds(outer, inner):
    across = outer.x <= inner.x and inner.right <= outer.right
    return across and outer.y <= inner.y and inner.bottom <= outer.bottom


def bounds(points):
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def extent(figure):
    return bounds(figure.points) if isinstance(figure, Path) else figure.rect


def strokes(figure):
    """The box around each stretch of line that the figure draws."""
    if isinstance(figure, Path):
        points = [*figure.points, *figure.points[: bool(figure.fill)]]
    elif isinstance(figure, Box):
        x, y, w, h = figure.rect
        points = [Point(x, y), Point(x + w, y), Point(x + w, y + h), Point(x, y + h), Point(x, y)]
    else:
        return [figure.rect]
    return [bounds(pair) for pair in pairwise(points)] if figure.pen else []


def picture_flaws(picture):
    page = Rect(0, 0, picture.width, picture.height)
    inks = [(text.text, text.ink) for text in picture.texts]
    yield from (f"off the page: {f}" for f in picture.figures if not holds(page, extent(f)))
    yield from (f"{a} on {b}" for (a, p), (b, q) in combinations(inks, 2) if overlap(p, q))
    for text, ink in inks:
        if not holds(page, ink):
            yield f"off the page: {text}"
        for figure in reversed(picture.figures):
            if any(overlap(ink, stroke) for stroke in strokes(figure)):
                yield f"{text} is struck by {figure}"
            if figure.fill and holds(extent(figure), ink):
                break


def scene_flaws(scene):
    solid = [line.head.box for line in scene.lifelines]
    solid += [line.foot.box for line in scene.lifelines if line.foot]
    solid += [shape.box for shape in scene.shapes] + [rule.box for rule in scene.rules]
    solid += [arrow.label.box for arrow in scene.arrows if arrow.label.lines]
    for frame in scene.frames:
        solid += [frame.box] if frame.text else [c.box for c in (frame.tab, *frame.guards)]
    yield from (f"{a} overlaps {b}" for a, b in combinations(solid, 2) if overlap(a, b))
    boxes = {item.id: item.box for item in (*scene.shapes, *scene.rules, *scene.frames)}
    boxes |= {arrow.connector.id: bounds(arrow.connector.points) for arrow in scene.arrows}
    for outer in (step for step in walk(scene.timeline.steps) if isinstance(step, Fragment)):
        inside = {step.id for step in walk([outer])}
        for id_, box in boxes.items():
            if id_ in inside and not holds(boxes[outer.id], box):
                yield f"{id_} sticks out of {outer.id}"
        for box in solid:
            if overlap(box, boxes[outer.id]) and not holds(boxes[outer.id], box):
                yield f"{outer.id} cuts {box}"
    for line in scene.lifelines:
        reach = Rect(line.head.box.x, line.head.box.bottom, line.head.box.w, 0)
        reach = reach._replace(w=reach.w + 100, h=line.end - reach.y)
        yield from (f"{bar} leaves its lifeline" for bar in line.bars if not holds(reach, bar))


def flaws(diagram):
    scene = lay_out_sequence(diagram)
    return [*scene_flaws(scene), *picture_flaws(draw_sequence(scene, {}))]


def lifeline(scene, id_):
    return next(line for line in scene.lifelines if line.id == id_)


def heights(scene):
    return [arrow.connector.points[0].y for arrow in scene.arrows]


@examples(150)
@given(sequence_diagrams())
def test_nothing_overlaps_and_no_text_is_struck(diagram):
    assert flaws(diagram) == []


def test_other_peoples_diagrams_have_no_flaw(shared):
    paths = [*shared.glob("data/sequence/*/reference.puml"), *shared.glob("data/source/sequence_*")]
    found = {str(path): flaws(read_source(path.read_text("utf-8"))[0].diagram) for path in paths}
    assert len(found) >= 36
    assert {path: faults for path, faults in found.items() if faults} == {}


def test_the_flaw_finder_sees_a_struck_label():
    picture = draw_sequence(lay_out_sequence(sequence(message("A", "B", "call"))), {})
    lowered = tuple(text._replace(y=text.y + 10) for text in picture.texts)
    moved = type(picture)(picture.width, picture.height, picture.figures, lowered)
    assert any("call is struck" in flaw for flaw in picture_flaws(moved))


def test_every_text_of_the_diagram_is_drawn():
    diagram = sample("checkout")
    drawn = " ".join(text.text for text in draw_sequence(lay_out_sequence(diagram), {}).texts)
    expected = [diagram.title, "[up to 3 times]", "[declined]", "loop", "ref", "10. «create»"]
    for item in diagram.items():
        expected += [getattr(item, field, "") for field in ("name", "label", "text")]
    assert [text for text in expected if text not in drawn] == []


def test_participants_alone_stand_in_a_row_with_lifelines():
    scene = lay_out_sequence(sequence())
    assert len({line.head.box.bottom for line in scene.lifelines}) == 1
    assert all(line.end - line.head.box.bottom >= 60 for line in scene.lifelines)


def test_a_call_with_a_reply_gets_a_bar_and_one_without_gets_none():
    scene = lay_out_sequence(
        sequence(message("A", "B"), message("B", "C"), message("B", "A", kind="reply"))
    )
    [bar] = lifeline(scene, "B").bars
    assert (bar.y, bar.bottom) == (heights(scene)[0], heights(scene)[2])
    assert scene.arrows[0].connector.points[-1].x == bar.x
    assert scene.arrows[1].connector.points[0].x == bar.right
    assert lifeline(scene, "C").bars == ()


def test_a_bar_lasts_until_the_last_alternative_has_replied():
    replies = [(guard, message("B", "A", guard, "reply")) for guard in ("yes", "no")]
    scene = lay_out_sequence(sequence(message("A", "B"), fragment("alt", *replies)))
    assert [bar.bottom for bar in lifeline(scene, "B").bars] == heights(scene)[-1:]


def test_given_activations_nest_and_turn_inferred_ones_off():
    scene = lay_out_sequence(
        sequence(
            message("A", "B"),
            event("activate", "B"),
            message("B", "B"),
            event("activate", "B"),
            message("B", "C"),
            message("C", "B", kind="reply"),
            event("deactivate", "B"),
        )
    )
    outer, inner = lifeline(scene, "B").bars
    assert outer.x < inner.x and outer.y < inner.y and inner.bottom < outer.bottom
    assert lifeline(scene, "C").bars == ()


def test_a_created_head_stands_at_its_message_and_a_destroyed_line_ends():
    steps = message("A", "B", kind="create"), event("destroy", "B"), message("A", "C")
    scene = lay_out_sequence(sequence(*steps))
    created = lifeline(scene, "B")
    assert scene.arrows[0].connector.points[-1] == (created.head.box.x, created.head.box.centre.y)
    assert created.crosses == (created.end,)
    assert created.end < heights(scene)[1]


def test_a_lifeline_destroyed_in_one_alternative_goes_on_for_the_other():
    choice = fragment("alt", ("a", event("destroy", "B")), ("b", message("A", "B")))
    scene = lay_out_sequence(sequence(choice))
    assert lifeline(scene, "B").crosses[0] < heights(scene)[0] < lifeline(scene, "B").end


def test_the_reply_to_a_found_call_goes_back_where_it_came_from():
    scene = lay_out_sequence(sequence(message(None, "B"), message("B", None, kind="reply")))
    call, reply = (arrow.connector.points for arrow in scene.arrows)
    assert call[0].x == reply[-1].x < call[-1].x


def test_a_fragment_spans_only_the_lifelines_of_its_steps():
    steps = Divider(text="x"), fragment("opt", ("g", message("B", "C")))
    scene = lay_out_sequence(sequence(*steps, participants="ABCD"))
    a, b, c, d = (line.head.box.centre.x for line in scene.lifelines)
    assert a < scene.frames[0].box.x < b < c < scene.frames[0].box.right < d


def test_notes_stand_on_the_side_that_they_name():
    sides = [StepNote(text="n", participants=["B"], side=s) for s in ("left", "over", "right")]
    scene = lay_out_sequence(sequence(*sides, Reference(text="all")))
    left, over, right = (shape.box for shape in scene.shapes)
    assert left.right < over.centre.x == lifeline(scene, "B").head.box.centre.x < right.x


def test_notes_of_the_diagram_stand_at_what_they_name():
    notes = [Note(text="end"), Note(text="mid", targets=["m"]), Note(text="top", targets=["A"])]
    scene = lay_out_sequence(sequence(message("A", "B", id="m"), message("B", "C"), notes=notes))
    y = {shape.compartments[0][0].text: shape.box.y for shape in scene.shapes}
    assert y["top"] < heights(scene)[0] < y["mid"] < heights(scene)[1] < y["end"]


def test_long_labels_wrap_but_keep_the_authors_lines_and_whole_names():
    line = "a line of the author that is rather long for a label"
    name = "12. event.dataTransfer.getData('text/plain')"
    steps = (message("A", "B", label) for label in (line, f"{line}\nand more", name))
    wrapped, kept, whole = (a.label.lines for a in lay_out_sequence(sequence(*steps)).arrows)
    assert len(wrapped) == 2
    assert (kept, whole) == ((line, "and more"), (name,))


def test_each_alternative_that_ends_a_bar_has_one():
    ways = [(g, message("B", "A", g, "reply"), event("deactivate", "B")) for g in "xyz"]
    diagram = sequence(message("A", "B"), event("activate", "B"), fragment("alt", *ways))
    scene = lay_out_sequence(diagram)
    assert [bar.bottom for bar in lifeline(scene, "B").bars] == heights(scene)[1:]
    assert flaws(diagram) == []
    assert render(diagram, RenderOptions(("uxf",))).uxf_faults == ()

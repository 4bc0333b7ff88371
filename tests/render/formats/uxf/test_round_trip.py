"""model -> UXF -> model, and back once more."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.base import Evidence, Link, View
from diagram.io.files import dump_diagram, load_diagram
from diagram.types import CORE_TYPES
from diagram.types.activity.model import ActivityDiagram
from render.formats.uxf.graph import relation_element
from render.formats.uxf.panel import squashed
from render.formats.uxf.reading_signs import onward_of
from render.scene import Connector, Label, Point, Rect
from render.text import clean
from render.timeline import Timeline, walk
from tests.render.drawing_helpers import SAMPLES, sample, sequence_diagrams
from tests.render.formats.uxf.files import (
    elements,
    meaning,
    read,
    rendered,
    warnings_of,
    without_comments,
    written,
    zoomed,
)
from tests.strategies import DIAGRAMS, examples

zooms = st.integers(1, 20)
_ALIKE = {"merge": "decision", "join": "fork", "choice": "decision", "state": "action"}


def drawn(diagram):
    """By position, which needs no ids: each shape's kind, and each line's ends."""
    places = {p.element: (p.x, p.y) for p in diagram.layout.pinned}
    kinds = {item.id: getattr(item, "kind", type(item).__name__) for item in diagram.items()}
    shapes = {place: _ALIKE.get(kinds[id_], kinds[id_]) for id_, place in places.items()}
    lines = Counter()
    for link in (item for item in diagram.items() if isinstance(item, Link)):
        kind, ends = getattr(link, "kind", "flow"), [places[link.source], places[link.target]]
        lines[kind, *(sorted(ends) if kind == "association" else ends)] += 1
    return shapes, lines


@pytest.mark.parametrize("type_", DIAGRAMS)
@examples(25)
@given(data=st.data(), zoom=zooms)
def test_every_element_relation_and_position_comes_back(type_, data, zoom):
    diagram = data.draw(DIAGRAMS[type_])
    first = rendered(diagram)
    text = first.files["uxf"].decode()
    back = read(zoomed(text, zoom))
    assert meaning(back) == meaning(diagram)
    pinned, drawn_at = (
        [(p.element, p.x, p.y) for p in each] for each in (back.layout.pinned, first.positions)
    )
    assert sorted(pinned) == sorted(drawn_at)
    assert warnings_of(text) == ""
    again = written(load_diagram(dump_diagram(back)).diagram)
    assert elements(again) == elements(zoomed(text, zoom))
    assert meaning(read(again)) == meaning(diagram)

    bare = read(without_comments(text))
    if diagram.type == bare.type:
        assert drawn(bare)[1] == drawn(back)[1]
        assert drawn(bare)[0].keys() >= drawn(back)[0].keys()
    assert elements(written(bare)) == elements(text)


def course(diagram):
    """What happens, without notes: a script cannot hold an empty one."""
    timeline = Timeline(diagram)
    columns = timeline.columns
    return [
        (columns.get(step.source), columns.get(step.target), squashed(step.label))
        if step.step == "message"
        else (
            step.step,
            len(getattr(step, "operands", ())),
            columns.get(getattr(step, "participant", "")),
        )
        for step in walk(timeline.steps)
        if step.step != "note"
    ]


@examples(100)
@given(sequence_diagrams(), zooms)
def test_a_sequence_comes_back(diagram, zoom):
    text = written(diagram)
    back = read(zoomed(text, zoom))
    ours, theirs = meaning(back), meaning(diagram)
    assert (ours[:2], ours[3:], back.numbered) == (theirs[:2], theirs[3:], diagram.numbered)
    for item in diagram.items():
        shows = clean(getattr(item, "text", "x")).strip()
        if shows and getattr(item, "step", "") not in ("fragment", "activate", "deactivate"):
            shown = {ref for ref in getattr(item, "targets", ()) if ref not in ours[2]}
            assert shown or ours[2][item.id] == theirs[2][item.id]
    assert course(back) == course(diagram) == course(read(without_comments(text)))
    assert elements(written(back)) == elements(zoomed(text, zoom))


@pytest.mark.parametrize("name", SAMPLES)
def test_the_samples_read_the_same_without_comments(name):
    text = written(sample(name))
    back, bare = read(text), read(without_comments(text))
    assert "umlbot" not in without_comments(text)
    assert (bare.type, bare.title) == (back.type, back.title)
    if back.type == "sequence":
        assert course(bare) == course(back)
    else:
        assert drawn(bare) == drawn(back)
        shown = {e.name for e in back.elements() if e.name and e.name in without_comments(text)}
        assert shown <= {element.name for element in bare.elements()}


@pytest.mark.parametrize("type_", CORE_TYPES)
def test_no_quote_goes_into_the_file(type_):
    diagram = sample(type_)
    for part in (diagram, *diagram.items()):
        part.evidence = [Evidence(quote="strictly confidential", source="secret.pdf")]
    imported = read(written(diagram))
    for item in imported.items():
        item.evidence = diagram.evidence
    for text in (written(diagram), written(imported)):
        assert "confidential" not in text and "secret" not in text


def hiding(**view):
    diagram = load_diagram(
        """{"type": "class", "classes": [{"name": "Order", "id": "order",
        "attributes": [{"name": "total", "visibility": "private"}, "date"],
        "methods": [{"name": "pay", "return_type": "Receipt", "parameters": ["card"]}]}]}"""
    ).diagram
    diagram.style.view = View(**view)
    return written(diagram)


def test_visible_text_wins_over_the_comments():
    text = hiding(methods=False, visibility=False)
    assert "pay" not in without_comments(text)
    text = text.replace("*Order*", "Purchase").replace("\ntotal\ndate", "\ntotal: Money\nclose()")
    [purchase] = read(text).classes
    assert (purchase.id, purchase.name) == ("order", "Purchase")
    assert [(a.name, a.type, a.visibility) for a in purchase.attributes] == [
        ("total", "Money", "private")
    ]
    assert [method.name for method in purchase.methods] == ["close", "pay"]
    assert elements(written(read(text))) == elements(text)


def test_a_member_deleted_in_umlet_does_not_come_back_from_its_comment():
    text = hiding(return_types=False, parameter_details=False)
    assert read(text).classes[0].methods[0].return_type == "Receipt"
    assert read(text.replace("\npay()", "")).classes[0].methods == []


@pytest.mark.parametrize("copy_first", [False, True])
def test_a_pasted_copy_gets_an_id_of_its_own_and_nothing_hidden(copy_first):
    text = hiding(methods=False)
    original = text[text.index("  <element>") : text.index("</diagram>")]
    copy = original.replace("*Order*", "Invoice").replace("<x>20<", "<x>400<")
    both = copy + original if copy_first else original + copy
    classes = {c.name: c for c in read(text.replace(original, both)).classes}
    assert classes["Order"].id == "order" != classes["Invoice"].id
    assert (len(classes["Order"].methods), classes["Invoice"].methods) == (1, [])


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("m1=7", {"a": ("7", ""), "b": ("1", "")}),
        ("m1=1\nr1=boss", {"a": ("1", "boss"), "b": ("1", "")}),
    ],
)
def test_a_label_typed_on_a_backward_arrow_stays_at_its_end(typed, wanted):
    diagram = load_diagram(
        """{"type": "class", "classes": [{"name": "A", "id": "a"}, {"name": "B", "id": "b"}],
        "relations": [{"source": "A", "target": "B", "navigable": "source",
        "source_multiplicity": "1", "target_multiplicity": "1"}]}"""
    ).diagram
    [link] = read(written(diagram).replace("m1=1", typed)).relations
    assert wanted == {
        link.source: (link.source_multiplicity, link.source_role),
        link.target: (link.target_multiplicity, link.target_role),
    }


def test_a_name_that_umlet_cannot_shift_far_enough_still_reads_the_same_way():
    points = tuple(map(Point._make, ((0, 0), (900, 0), (900, 500), (0, 500), (0, 1400))))
    name = Label("middle", ("places",), Rect(30, -20, 50, 16), ">")
    element = relation_element(Connector("r", "a", "b", points, labels=(name,)))
    assert onward_of(element) == 1 and "< places" in element.lines


def test_notes_on_lanes_do_not_make_our_own_file_a_sequence():
    diagram = ActivityDiagram(
        lanes=[{"id": f"l{n}", "name": "Lane"} for n in range(3)],
        nodes=[{"id": f"n{n}", "name": "Step"} for n in range(4)],
        flows=[{"id": f"r{n}", "source": "n0", "target": "n0"} for n in range(4)],
        notes=[{"id": "note", "text": "A", "targets": ["l0", "n0"]}],
        layout={"shape": "wide"},
    )
    assert meaning(read(written(diagram))) == meaning(diagram)

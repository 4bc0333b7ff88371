"""Our UMLet and draw.io files come back as the diagram that they were, with what was edited."""

import re
from typing import get_args
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.linking import link
from diagram.diff import changes
from diagram.types import DRAFTED, FURTHER_TYPES
from diagram.types.architecture.model import ConnectionKind, GroupKind, ServiceKind
from render.api import render
from render.formats.source import read_source
from render.options import RenderOptions
from tests.diagram.helpers import loaded, sample
from tests.render.drawing_helpers import file_of, outside_faults, texts
from tests.strategies import examples

formats = pytest.mark.parametrize("format_", ["uxf", "drawio"])


def back(diagram, format_, edit=str):
    (imported,) = read_source(edit(file_of(diagram, format_).decode()))
    return (
        imported.diagram,
        [*map(str, changes(link(diagram), imported.diagram))],
        imported.warnings,
    )


def editing(change):
    """`change` gets each shape's node, with a function that gives its text."""

    def edit(text):
        root = ElementTree.fromstring(text)
        for parent in root.iter():
            for node in (n for n in list(parent) if n.tag in ("element", "mxCell")):
                change(parent, node, node.get("value") or node.findtext("panel_attributes") or "")
        return ElementTree.tostring(root, "unicode")

    return edit


def retyping(old, new):
    def change(parent, node, text):
        shown, comment, rest = text.partition("//umlbot")
        if node.tag == "mxCell":
            node.set("value", text.replace(old, new))
        else:
            node.find("panel_attributes").text = shown.replace(old, new) + comment + rest

    return editing(change)


@pytest.mark.parametrize(
    ("type_", "format_"), [*((t, "drawio") for t in DRAFTED), *((t, "uxf") for t in FURTHER_TYPES)]
)
def test_an_untouched_file_is_the_same_diagram(type_, format_):
    assert back(sample(type_), format_)[1:] == ([], ())


@pytest.mark.parametrize("type_", FURTHER_TYPES)
def test_umlet_takes_every_type(type_, shared, tmp_path):
    assert outside_faults(shared, tmp_path, file_of(sample(type_), "uxf")) == []


@formats
@pytest.mark.parametrize("type_", ["er", "component", "mindmap", "gantt", "c4"])
def test_a_retyped_name_is_a_rename(type_, format_):
    diagram = sample(type_)
    text = file_of(diagram, "svg").decode()
    name = next(e.name for e in diagram.elements() if text.count(e.name) == 1)
    assert back(diagram, format_, retyping(name, "Quokka"))[1:] == ([f"{name} → Quokka"], ())


@formats
def test_a_deleted_box_takes_its_lines_along(format_):
    diagram = sample("component")
    name = next(each.name for each in diagram.services if each.kind == "database")
    deleting = editing(lambda parent, node, text: name in text and parent.remove(node))
    now, changed, warnings = back(diagram, format_, deleting)
    assert (now.type, warnings) == ("component", ())
    assert len(changed) > 1 and all(line.startswith("−") and name in line for line in changed)


def test_a_colour_is_taken_over():
    diagram = sample("er")
    name = diagram.entities[0].name
    painting = retyping(f"*{name}*\n", f"*{name}*\nbg=red\n")
    assert back(diagram, "uxf", painting)[1:] == ([f"{name}: red"], ())


def test_a_plan_may_be_moved_as_a_whole_but_not_its_bars():
    def moved(count):
        return lambda text: re.sub(r"<x>(\d+)", lambda x: f"<x>{int(x[1]) + 50}", text, count=count)

    assert back(sample("gantt"), "uxf", moved(0))[1:] == ([], ())
    now, _, warnings = back(sample("gantt"), "uxf", moved(9))
    assert now.type != "gantt" and "This was a Gantt chart" in str(warnings[0])


def test_a_new_shape_is_never_lost():
    shape = '<mxCell id="x" value="Quokka" vertex="1" parent="1"><mxGeometry x="900" width="90" '
    shape += 'height="60" as="geometry"/></mxCell></root>'
    now, _, warnings = back(sample("c4"), "drawio", lambda text: text.replace("</root>", shape))
    assert "Quokka" in [each.name for each in now.elements()]
    assert "cannot follow" in str(warnings[0])


def test_a_retyped_transition_is_taken_over():
    diagram = sample("state")
    trigger = next(
        t.trigger for t in diagram.transitions if t.trigger and not (t.guard or t.effect)
    )
    now, _, warnings = back(diagram, "drawio", retyping(trigger, "quokka"))
    assert "quokka" in [each.trigger for each in now.transitions] and warnings == ()


def dragged_away(text):
    return re.sub(r'(value="Web".*?<mxGeometry x=")\d+', r"\g<1>2000", text, count=1, flags=re.S)


@pytest.mark.parametrize(
    ("rows", "format_", "edit"),
    [
        ("node Alpha {\nartifact Web\n}", "drawio", dragged_away),
        ("class Item", "drawio", retyping("Item", "«interface» Item")),
        ("class Item", "drawio", lambda text: text.replace("fontStyle=1", "fontStyle=3")),
        ("[Web] --> [Api]", "uxf", lambda text: text.replace("=component", "=artifact", 1)),
    ],
    ids=["out of its node", "a stereotype", "italics", "another symbol"],
)
def test_an_edit_with_a_meaning_is_never_ignored(rows, format_, edit):
    diagram = read_source(f"@startuml\n{rows}\n@enduml")[0].diagram
    _, changed, warnings = back(diagram, format_, edit)
    assert changed and "cannot follow" in str(warnings[0])


@st.composite
def structures(draw):
    ids = [f"e{number}" for number in range(draw(st.integers(1, 6)))]
    count, port = draw(st.integers(0, len(ids))), st.sampled_from(("", "", "p", "q"))

    def element(id_, kinds, holder, holders):
        fields = {
            "id": id_,
            "name": draw(texts).strip() or "A",
            "kind": draw(st.sampled_from(get_args(kinds))),
        }
        return fields | {holder: draw(st.sampled_from([None, *holders]))}

    ends = dict.fromkeys(("source", "target"), st.sampled_from(ids))
    looks = {"kind": st.sampled_from(get_args(ConnectionKind)), "label": texts}
    line = st.fixed_dictionaries(ends | looks | {"source_port": port, "target_port": port})
    return loaded(
        draw(st.sampled_from(("architecture", "component", "deployment", "package", "c4"))),
        groups=[element(id_, GroupKind, "parent", ids[:n]) for n, id_ in enumerate(ids[:count])],
        services=[element(id_, ServiceKind, "group", ids[:count]) for id_ in ids[count:]],
        connections=draw(st.lists(line, max_size=7)),
    )


@examples(25)
@given(structures())
def test_any_structure_draws_and_comes_back(diagram):
    rendered = render(diagram, RenderOptions(("svg", "uxf", "drawio")))
    assert rendered.uxf_faults == ()
    for format_ in ("uxf", "drawio"):
        (imported,) = read_source(rendered.files[format_].decode())
        assert (changes(diagram, imported.diagram), imported.warnings) == ([], ())


def test_a_key_that_is_typed_after_a_columns_type_is_a_key():
    diagram = loaded("er", entities=[{"name": "A", "attributes": [{"name": "n", "type": "int"}]}])
    (column,) = back(diagram, "drawio", retyping("n: int", "n: int UK"))[0].entities[0].attributes
    assert (column.type, column.unique) == ("int", True)


def test_bars_stay_where_they_are_when_an_arrow_is_deleted():
    chart = loaded(
        "gantt",
        tasks=[{"name": "A", "start": "2027-03-01", "duration": 5}, {"name": "B"}],
        dependencies=[{"source": "A", "target": "B"}],
    )
    thinned = back(
        chart,
        "drawio",
        editing(
            lambda up, node, _: (
                node.get("edge") and "endArrow=none" not in node.get("style") and up.remove(node)
            )
        ),
    )[0]
    assert (thinned.dependencies, str(thinned.tasks[1].start)) == ([], "2027-03-06")

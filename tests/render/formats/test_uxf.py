import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.types.sequence.model import Divider, Participant, StepNote
from render.api import render
from render.formats.uxf.check import find_faults
from render.formats.uxf.comments import uncommented
from render.formats.uxf.document import UxfElement, write_document
from render.formats.uxf.graph import elements_of
from render.formats.uxf.markup import GUARD, escape_label, styled
from render.options import RenderOptions
from render.scene import Connector, Label, Line, Point, Rect, Scene, Shape
from render.text import one_line, text_width
from tests.render.drawing_helpers import (
    SAMPLES,
    event,
    file_of,
    fragment,
    message,
    outside_faults,
    sample,
    sequence,
    sequence_diagrams,
)
from tests.strategies import AWKWARD, DIAGRAMS, examples

PIECES = (*"*/_-.<>\\=nv^ \n\r\x00{}", "bg=", "type=", "_umletcode=", "innerclass", GUARD)
markup = st.lists(st.sampled_from(PIECES), max_size=6).map("".join) | st.sampled_from(AWKWARD)
COMMANDS = "bg fg lt lw layer group transparency fontsize style halign valign link type template"
COMMANDS += " symbol m1 m2 r1 r2 m1pos cpos cbase customelement _umletcode"


def as_umlet_shows(line):
    """The text and style of a line, or None where UMLet obeys or hides it."""
    if line.startswith(("//", *(f"{command}=" for command in COMMANDS.split()))):
        return None
    if line in ("-", "--", "-.", "-..", "{innerclass", "innerclass}"):
        return None
    markers = ""
    while len(line) > 2 and line[0] == line[-1] and line[0] in "*/_":
        markers, line = markers + line[0], line[1:-1]
    text = line.replace("<<", "«").replace(">>", "»").replace(GUARD, "")
    return Line(text, "*" in markers, "/" in markers, "_" in markers)


def elements(uxf):
    return [
        (node.findtext("id"), list(uncommented(node.findtext("panel_attributes").split("\n"))))
        for node in ElementTree.fromstring(uxf)
        if node.tag == "element"
    ]


def write_uxf(scene):
    written, warnings = elements_of(scene)
    return write_document(written), warnings


def script(diagram):
    [(kind, lines)] = elements(file_of(diagram, "uxf"))
    assert kind == "UMLSequenceAllInOne"
    return lines


@examples(600)
@given(markup, st.booleans(), st.booleans(), st.booleans())
def test_umlet_shows_a_line_as_it_was_given(text, bold, italic, underline):
    expected = Line(one_line(text), bold, italic, underline) if one_line(text) else Line("")
    assert as_umlet_shows(styled(Line(text, bold, italic, underline))) == expected


@examples(300)
@given(markup)
def test_a_label_gets_no_direction_and_no_line_break(text):
    line = escape_label(text)
    assert as_umlet_shows(line) == Line(one_line(text))
    assert not re.search(r"^< | [>^v]$|\\n", line)


def test_ordinary_text_is_written_untouched():
    lines = ("-id: int", "+total(a, b): List<T>", "0..*", "*", "a // b")
    assert [styled(Line(line)) for line in lines] == list(lines)


@examples(80)
@given(st.one_of(sequence_diagrams(), sequence_diagrams(), *DIAGRAMS.values()))
def test_our_own_check_passes_random_diagrams(diagram):
    assert render(diagram, RenderOptions(("uxf",), graphviz="wasi")).uxf_faults == ()


@examples(100)
@given(diagram=sequence_diagrams())
def test_the_outside_check_passes_random_sequences(shared, tmp_path, diagram):
    assert outside_faults(shared, tmp_path, file_of(diagram, "uxf")) == []


@pytest.mark.parametrize("name", SAMPLES)
def test_the_outside_check_passes_the_samples(shared, tmp_path, name):
    assert outside_faults(shared, tmp_path, file_of(sample(name), "uxf")) == []


def test_classes_and_relations_take_umlets_notation():
    written = elements(file_of(sample("class"), "uxf"))
    vehicle = next(lines for _, lines in written if lines[0] == "*/Vehicle/*")
    assert vehicle[1:4] == ["--", "-serial: String", "_count: int = 0_"]
    ends = {lines[0] for kind, lines in written if kind == "Relation"}
    assert {"lt=->>", "lt=.>>", "lt=<<<<-", "lt=<<<<<-", "lt=.>", "lt=."} <= ends


def test_swimlanes_are_labelled_boxes_on_a_lower_layer():
    lanes = [lines for kind, lines in elements(file_of(sample("activity"), "uxf")) if "Gen" in kind]
    assert [lines[0] for lines in lanes] == ["*Mechanic*", "*Office*"]
    assert all(any(re.fullmatch(r"layer=-\d+", line) for line in lines) for lines in lanes)


def labelled(role, x, y):
    label = Label(role, ("has",), Rect(x, y, text_width("has"), 16.2))
    line = Connector("r", "a", "b", (Point(100, 100), Point(1100, 100)), labels=(label,))
    uxf, warnings = write_uxf(Scene(1200, 200, (), (line,)))
    return elements(uxf)[0][1][1:], warnings


def test_a_label_is_shifted_from_umlets_place_to_the_scenes():
    assert labelled("source_multiplicity", 119, 101) == (["m1=has"], [])
    assert labelled("source_multiplicity", 109, 81) == (["m1=has", "m1pos=-10,-20"], [])
    assert labelled("middle", 650 - text_width("has") / 2, 103) == (["has", "cpos=50,20"], [])


def test_a_label_beyond_umlets_reach_is_named():
    lines, [warning] = labelled("middle", 1000, 83)
    assert lines == ["has", "cpos=200,0"]
    assert "has" in str(warning)


def test_a_sequence_becomes_a_script():
    diagram = sequence(
        message("A", "B", "pay; now"),
        message("B", "B", "C:\\x"),
        fragment("alt", ("paid", message("B", "C", kind="create")), ("",)),
        message("B", "A", kind="reply"),
        event("destroy", "C"),
        message("A", None, kind="async"),
        title="Pay",
    )
    diagram.participants[0] = Participant(id="A", name="a|b", kind="actor")
    assert script(diagram) == [
        "title=Pay",
        "obj=a\\|b~p1 ACTOR",
        "obj=B~p2",
        "obj=C~p3 CREATED_LATER",
        "p1->>>p2 : pay\\; now; on=p2",
        "p2->>>p2 + : C:\\\\x",
        "tick=",
        "combinedFragment=alt~f1 p2 p3",
        "p2:[paid]",
        "p2.>p3 : «create»",
        "..=f1",
        "tick=",
        "--=f1",
        "p2.>p1; off=p2; destroy=p3",
        "p1->lost",
    ]


def test_what_the_script_lacks_is_text_on_a_lifeline_and_is_named():
    diagram = sequence(StepNote(text="two\nlines", participants=["B"]), Divider(text="Later"))
    assert script(diagram)[3:] == ["p2:two\\nlines", "p1:== Later =="]
    assert "plain text" in str(render(diagram, RenderOptions(("uxf",))).warnings[0])


SOUND = write_uxf(
    Scene(
        400,
        100,
        tuple(
            Shape(n, "class", Rect(x, 0, 100, 40), ((Line(n),),)) for n, x in (("A", 0), ("B", 200))
        ),
        (Connector("r", "A", "B", (Point(100, 20), Point(200, 20))),),
    )
)[0].decode()


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("<x>200</x>", "<x>209</x>", "not attached"),
        ("<x>200</x>", "<x>200.0</x>", "could not open"),
        ("UMLClass", "UMLEnum", "could not open"),
        (">A\n", ">A<\n", "could not open"),
        (";110.0;10.0", "", "could not open"),
        (">A\n", ">type=admin\n", "misread"),
        (">A\n", ">_umletcode=\n", "misread"),
        (">A\n", ">// A\n", "misread"),
        ("lt=-", "lt=--&gt;", "misread"),
        ("lt=-", "lt=-\nlt=.", "misread"),
        ("lt=-", "lt=-\ncpos=201,0", "misread"),
        (">A\n", ">A name too long for it\n", "cut off"),
        (">A\n", ">A\nB\nC\n", "cut off"),
    ],
)
def test_the_check_finds_each_kind_of_fault(old, new, fault):
    assert find_faults(SOUND.encode()) == []
    assert old in SOUND
    assert fault in str(find_faults(SOUND.replace(old, new).encode())[0])


@pytest.mark.parametrize(
    "body",
    [
        "a->>b",
        "a->>>a",
        "a->x",
        "a->b : ",
        "a->b : C:\\users",
        "a->b : one; two",
        "off=a",
        "on=a; off=a",
        "c->a",
        "a.>c; on=c",
        "c:text",
        "--=f1",
        "combinedFragment=alt~f1 a b",
        "obj=Late~d",
    ],
)
def test_the_check_rejects_a_bad_script(body):
    header = ("obj=A~a", "obj=B~b", "obj=C~c CREATED_LATER", "a->b")

    def faults(*lines):
        element = UxfElement("UMLSequenceAllInOne", Rect(0, 0, 100, 100), lines)
        return find_faults(write_document([element]))

    assert faults(*header) == []
    assert len(faults(*header, body)) == 1

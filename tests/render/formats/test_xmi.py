from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given

from diagram.core.notice import UserError
from render.api import render
from render.formats.source import read_source
from render.options import RenderOptions
from tests.diagram.helpers import lines, loaded
from tests.render.drawing_helpers import file_of
from tests.strategies import DIAGRAMS, examples

NOTATION = Path(__file__).parents[3] / "docs/gallery/notation.puml"


def xmi(*elements):
    spaces = 'xmlns:xmi="http://www.omg.org/XMI" xmlns:uml="http://www.omg.org/UML"'
    return (
        f'<!-- by <Tool> --><uml:Model {spaces} name="Domain Model">{"".join(elements)}</uml:Model>'
    )


def element(type_, attributes, inside=""):
    return f'<packagedElement xmi:type="uml:{type_}" {attributes}>{inside}</packagedElement>'


def kinds(diagram):
    classes = {each.id for each in diagram.classes}
    between = [r.kind for r in diagram.relations if classes >= {r.source, r.target}]
    return sorted(between + ["association"] * len(diagram.nary_associations))


def test_all_notation_comes_back():
    diagram = read_source(NOTATION.read_text("utf-8"))[0].diagram
    rendered = render(diagram, RenderOptions(("xmi",)))
    (again,) = read_source(rendered.files["xmi"].decode())
    assert [str(w) for w in rendered.warnings] == ["XMI has no place for these texts: “advises”."]
    assert [c.attributes for c in again.diagram.classes] == [c.attributes for c in diagram.classes]
    expected = {line.replace(": advises", "").replace(" * ", " 0..* ") for line in lines(diagram)}
    assert lines(again.diagram).keys() == expected and again.warnings == ()


@examples(30)
@given(DIAGRAMS["class"])
def test_any_diagram_is_well_formed_and_keeps_its_classes_and_lines(diagram):
    content = file_of(diagram, "xmi")
    ids = [
        v for n in ElementTree.fromstring(content).iter() for k, v in n.items() if k[-3:] == "}id"
    ]
    assert len(ids) == len(set(ids))
    if diagram.classes:
        again = read_source(content.decode())[0].diagram
        assert len(again.classes) == len(diagram.classes)
        assert kinds(again) == kinds(diagram)


def test_what_it_cannot_say_is_named_and_nothing_is_added():
    relations = [
        {"source": "B", "target": "A", "kind": "inheritance", "constraint": "disjoint"},
        {"source": "C", "target": "A", "kind": "inheritance"},
        {"source": "B", "target": "C", "target_multiplicity": "1, 3"},
    ]
    diagram = loaded("class", classes=[{"name": name} for name in "ABC"], relations=relations)
    rendered = render(diagram, RenderOptions(("xmi",)))
    again = read_source(rendered.files["xmi"].decode())[0].diagram
    assert "“1, 3”" in str(rendered.warnings[0])
    assert [(r.constraint, r.target_multiplicity) for r in again.relations] == [
        ("disjoint", None),
        ("", None),
        ("", None),
    ]


def test_another_tools_file_with_missing_and_repeated_ids():
    inner = element("Class", 'xmi:id="a" name="A"', '<ownedBehavior xmi:type="uml:Activity"/>')
    (imported,) = read_source(
        xmi(
            element("Package", 'name="P"', inner),
            element("Class", 'xmi:id="b" name="B"'),
            element("Class", 'xmi:id="b" name="C"'),
            element("Interface", 'xmi:id="d" name="D"'),
            element("Dependency", 'client="a" supplier="b d"'),
            element("UseCase", 'name="Buy"'),
        )
    )
    assert imported.diagram.title == "Domain Model"
    assert {"A (in P)", "C", "A depends on B", "A depends on D"} <= lines(imported.diagram).keys()
    assert str(imported.warnings[0]).endswith("left out: Activity (1), UseCase (1).")
    assert b">P<" in file_of(imported.diagram, "svg")


@pytest.mark.parametrize(
    ("text", "message"),
    [('<XMI xmi.version="1.2"/>', "XMI 2"), (xmi(element("UseCase", 'name="A"')), "no class")],
)
def test_a_refusal_names_its_cause(text, message):
    with pytest.raises(UserError, match=message):
        read_source(text)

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
        ("disjoint", None),  # As in the picture, one constraint holds for the whole set.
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


def test_what_eclipse_leaves_unsaid():
    inside = (
        '<ownedComment annotatedElement="a"><body>Keep it</body></ownedComment>'
        '<ownedRule constrainedElement="a"><specification body="n > 0"/></ownedRule>'
        '<ownedAttribute name="n"><type href="t.xmi#unsigned_int"/><upperValue body="k"/>'
        '<defaultValue xmi:type="uml:LiteralInteger"/></ownedAttribute>'
        '<ownedOperation xmi:id="f" name="f"><ownedParameter name="x" direction="out"/>'
        '<ownedRule constrainedElement="f" name="pre"/></ownedOperation>'
    )
    (imported,) = read_source(xmi(element("Class", 'xmi:id="a" name="A"', inside)))
    (only,), (note,) = imported.diagram.classes, imported.diagram.notes
    number = only.attributes[0]
    assert (note.text, note.targets, only.constraint) == ("Keep it", ["a"], "n > 0")
    assert (number.type, number.default, number.multiplicity) == ("unsigned_int", "0", "1..k")
    assert only.methods[0].parameters[0].name == "out x"
    assert "Constraint (1)" in str(imported.warnings[0])


def test_every_supplier_of_a_dependency_is_drawn_or_counted():
    ids = [f"c{number}" for number in range(21)]
    classes = [element("Class", f'xmi:id="{id_}" name="{id_}"') for id_ in ids]
    for clients, drawn, warnings in (("c0", 21, 0), (" ".join(ids), 400, 1)):
        line = element("Dependency", f'client="{clients}" supplier="{" ".join(ids)}"')
        (imported,) = read_source(xmi(*classes, line))
        assert (len(imported.diagram.relations), len(imported.warnings)) == (drawn, warnings)


@pytest.mark.parametrize("kind", ["dependency", "inheritance"])
def test_an_empty_package_with_a_line_comes_back(kind):
    diagram = loaded(
        "class",
        packages=[{"name": "UI"}, {"name": "Core"}],
        classes=[{"name": "A", "package": "Core"}],
        relations=[{"source": "UI", "target": "Core", "kind": kind}],
    )
    (imported,) = read_source(file_of(diagram, "xmi").decode())
    assert sorted(lines(imported.diagram)) == sorted(lines(diagram))

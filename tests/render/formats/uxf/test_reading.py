import json
import random
import re

import pytest

from diagram.core.notice import UserError
from diagram.io.files import dump_diagram, load_diagram
from pipeline.text.source import source_in
from render.formats.source import read_source
from render.formats.uxf.parsing import MAX_ELEMENTS
from tests.render.drawing_helpers import SAMPLES, sample
from tests.render.formats.uxf.files import (
    LIFELINES,
    SCRIPT,
    SHOP,
    box,
    elements,
    line,
    meaning,
    read,
    rendered,
    script,
    uxf,
    warnings_of,
    written,
    zoomed,
)

TWO = box("UMLClass", 0, 0, 100, 40, "A"), box("UMLClass", 300, 0, 100, 40, "B")


def relations(text):
    diagram = read(text)
    names = {element.id: element.name for element in diagram.elements()}
    return [f"{names[r.source]} {r.kind} {names[r.target]}" for r in diagram.relations]


def refusal(text):
    with pytest.raises(UserError) as caught:
        read_source(text)
    return str(caught.value)


def test_a_class_diagram_is_read_and_the_rest_is_listed():
    diagram = read(SHOP)
    order, size, rush = diagram.classes
    assert (order.package, size.package, rush.package) == (*[diagram.packages[0].id] * 2, None)
    assert [(a.visibility, a.name, a.type) for a in order.attributes] == [
        ("private", "number", "int")
    ]
    assert [(m.name, m.return_type) for m in order.methods] == [("pay", "void")]
    assert relations(SHOP) == ["Order composition Größe", "Rush inheritance Order"]
    assert (diagram.relations[0].label, diagram.relations[0].target_multiplicity) == ("has", "1..*")
    assert diagram.notes[0].targets == [size.id]
    assert warnings_of(SHOP).endswith("UMLDeployment “Server”, Relation (420, 360).")


@pytest.mark.parametrize(
    ("style", "old_style", "meant"),
    [
        ("-", "-", "A association B"),
        ("<-", "<-", "B association A"),
        ("->>", "->>", "A inheritance B"),
        ("<<.", "<<.", "B realization A"),
        ("..>", ".>", "A dependency B"),
        ("<<<<-", "<<<-", "A aggregation B"),
        ("<->>>>>", "<->>>>", "B composition A"),
        ("[id]-\n< owns", "-\nq1=id\n<owns", "B association A"),
    ],
)
def test_arrows_of_today_and_before_version_13(style, old_style, meant):
    assert relations(uxf(*TWO, line(f"lt={style}", 100, 20, 300, 20))) == [meant]
    # At half the zoom, where an old line has its points halved too.
    old = uxf(
        box("com.umlet.element.Class", 0, 0, 50, 20, "A"),
        box("com.baselet.element.old.element.Class", 150, 0, 50, 20, "B"),
        line(f"lt={old_style}", 50, 10, 150, 10, kind="com.umlet.element.Relation"),
        zoom=5,
    )
    assert relations(old) == relations(written(read(old))) == [meant]
    assert "<type>" not in written(read(old))


@pytest.mark.parametrize(("x", "found"), [(300, 1), (292, 1), (280, 1), (350, 1), (260, 0)])
def test_an_end_counts_on_near_or_in_a_box(x, found):
    assert len(relations(uxf(*TWO, line("lt=->", 100, 20, x, 20)))) == found


def test_a_line_that_ends_on_another_shares_its_head():
    more = box("UMLClass", 150, 100, 100, 40, "C"), line("", 200, 100, 200, 20)
    text = uxf(*TWO, line("lt=->>", 100, 20, 300, 20), *more)
    assert relations(text) == ["A inheritance B", "C inheritance B"]
    diagram = read(uxf(*TWO, line("", 100, 20, 300, 20), more[0], line("lt=.", 200, 100, 200, 20)))
    assert [relation.association_class for relation in diagram.relations] == [diagram.classes[2].id]


@pytest.mark.parametrize(
    ("label", "parts"),
    [
        ("coin [a[0] / 2 > 1] / open", ("coin", "a[0] / 2 > 1", "open")),
        ("on/off", ("on/off", "", "")),
        ("/beep", ("", "", "beep")),
    ],
)
def test_labelled_lines_between_rounded_boxes_are_transitions(label, parts):
    states = box("UMLState", 0, 0, 100, 40, "A"), box("UMLState", 300, 0, 100, 40, "B")
    [transition] = read(uxf(*states, line(f"lt=->\n{label}", 100, 20, 300, 20))).transitions
    assert (transition.trigger, transition.guard, transition.effect) == parts


def test_what_an_element_has_beyond_the_model_is_listed():
    outer = box("UMLClass", 0, 0, 100, 90, "A\n--\nsize\n{innerclass\nIn\n--\nx\ninnerclass}")
    text = uxf(outer, TWO[1], line("lt=[id]-\nowns", 100, 20, 300, 20))
    assert [attribute.name for attribute in read(text).classes[0].attributes] == ["size"]
    assert warnings_of(text).endswith("further text: UMLClass “A”.")
    assert read(text).relations[0].source_qualifier == "id"


def test_a_file_with_nothing_that_we_model_is_kept_and_drawn():
    odd = box("com.umlet.element.custom.Database", 0, 0, 100, 60, "Orders", extra="7")
    text = uxf(
        odd, box("UMLFuture", 200, 0, 100, 60, "Later"), box("Relation", 0, 0, 9, 9, "x", "1;2;3")
    )
    result = rendered(read(text), "uxf", "svg")
    assert elements(result.files["uxf"].decode()) == elements(text)
    assert b"<type>com.umlet.element.custom.Database</type>" in result.files["uxf"]
    assert b">Orders<" in result.files["svg"] and b">Later<" in result.files["svg"]
    assert result.uxf_faults == ()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + SHOP,
        SHOP.replace("\n", "\r\n"),
        SHOP.replace("\n--\n", "&#13;\n--&#13;\n"),
        f"```xml\n{SHOP}```\n",
        "\n  " + SHOP.replace("UTF-8", "UTF-16"),
        SHOP.replace("<x>40</x>", "<x> 40.0 </x>"),
        SHOP.replace('diagram program="umlet"', "umlet_diagram").replace(
            "/diagram", "/umlet_diagram"
        ),
        SHOP.replace(">Rush<", "><![CDATA[Rush]]><"),
        *(zoomed(SHOP, zoom) for zoom in (1, 7, 20)),
    ],
)
def test_the_way_it_was_saved_makes_no_difference(saved):
    assert source_in(saved)
    assert meaning(read(saved)) == meaning(read(SHOP))


def test_other_xml_and_talk_of_umlet_are_not_taken_for_a_file():
    assert not source_in("<svg><diagram name='x'/></svg>")
    assert not source_in('A file starts with <diagram program="umlet">.')


CODE = [
    box("UMLClass", 0, 0, 100, 40, "A\n_umletcode=\nlaunch()"),
    box("UMLClass", 0, 0, 100, 40, "A\n_umletcode=\nlaunch()").replace("_u", "&#95;u"),
    box("UMLClass", 0, 0, 100, 40, "A\n_umlet\x01code=\nlaunch()"),
    box("CustomElementImpl", 0, 0, 100, 40, "A", more="<custom_code>launch();</custom_code>"),
    script("obj=A~a", "_umletcode=", "launch()"),
    "<help_text>_umletcode=\nlaunch()</help_text>" + TWO[0],
]


@pytest.mark.parametrize("element", CODE)
def test_code_is_removed_with_a_notice(element):
    assert "removed the code" in warnings_of(uxf(element))
    files = rendered(read(uxf(element)), "uxf", "json", "svg", "puml").files
    assert not re.search(b"launch|umletcode|CustomElement", b"".join(files.values()))
    assert b">A<" in files["svg"]


def tampered(**fields):
    data = json.loads(dump_diagram(read(SHOP)))
    data["opaque"]["uxf"]["elements"][0] |= fields
    return load_diagram(json.dumps(data)).diagram


@pytest.mark.parametrize("text", ["A\n_umletcode=\nlaunch()", "A\r_umlet\x00code=\rlaunch()"])
def test_code_does_not_come_back_through_diagram_json(text):
    for format_ in ("uxf", "json"):
        result = rendered(tampered(text=text), format_)
        assert b"launch" not in result.files[format_]
        assert "removed the code" in str(result.warnings[0])


def test_markup_does_not_come_back_through_diagram_json():
    markup = "</additional_attributes><custom_code>launch()</custom_code><additional_attributes>"
    assert "<custom_code" not in written(tampered(extra=markup, text=markup))
    for fields in ({"kind": markup}, {"kind": "org.other.Launcher"}, {"box": [0, 0, 10**9, 1]}):
        with pytest.raises(UserError, match="is damaged"):
            written(tampered(**fields))


ENTITIES = '<!DOCTYPE diagram [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>\n<diagram'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SHOP.replace("<diagram", ENTITIES).replace("Rush", "&b;"), "XML entities"),
        (SHOP[:700], "cut off or damaged in line"),
        (uxf(), "has no elements"),
        (uxf(*TWO, zoom=0), "zoom level"),
        (uxf(box("UMLClass", "nan", 0, 1, 1)), "Element 1 "),
        (uxf(TWO[0], box("UMLClass", 10**9, 0, 1, 1)), "Element 2 "),
        (uxf(TWO[0] * (MAX_ELEMENTS + 1)), "too large"),
        (uxf(script("obj=A~a|B~b", "a->b;" * 9000)), "too large"),
        (uxf(line("", *range(30_000))), "too large"),
        (uxf(script("obj=A~a", *["combinedFragment=opt~"] * 2000)), "nested more than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize(
    "fields", [{"source": "nobody"}, {"kind": "friendship"}, {"id": "x"}, {"label": 3}]
)
def test_a_broken_comment_is_ignored(fields):
    diagram = sample("class")
    diagram.relations[0].navigable = "source"
    text = written(diagram)
    broken = re.sub(r'"fields": \{', lambda m: m[0] + json.dumps(fields)[1:-1] + ", ", text)
    assert broken != text
    assert len(load_diagram(dump_diagram(read(broken))).diagram.relations) == len(diagram.relations)


SCRAPS = [
    *"\n\n\n\\;~|[]()*/_«»-.:0 ",
    *(
        "\n--\n",
        "lt=",
        "&lt;&lt;",
        "&gt;",
        "\n{innerclass\n",
        "\nfontsize=0\n",
        "\nlw=999\n",
        "obj=",
    ),
    *("\ntype=decision\n", "\nstyle=wordwrap\n", "\n--=\n", "\n..=\n", "\nm1pos=1,\n", "\ntitle="),
]
KINDS = "UMLClass UMLState UMLGeneric UMLFrame UMLActor UMLUseCase UMLSpecialState Relation Text"
KINDS += " UMLPackage UMLNote UMLInterface UMLSequenceAllInOne"


def mutated(text, dice):
    """Mostly within the values, so that it stays XML."""
    pieces = re.split(r"(<[^<>]*>)", text)
    values = [n for n in range(2, len(pieces), 2) if pieces[n].strip()]
    for n in dice.sample(values, min(dice.choice([1, 4, 20]), len(values))):
        value, at = pieces[n], dice.randrange(len(pieces[n]))
        if pieces[n - 1] == "<id>":
            pieces[n] = dice.choice(KINDS.split())
        elif value.isdigit():
            pieces[n] = str(dice.choice([0, 1, -40, 3000, int(value) + 10]))
        else:
            scrap = value[:at] + dice.choice(SCRAPS) + value[at:]
            pieces[n] = dice.choice([scrap, scrap, value[:at], "", pieces[dice.choice(values)]])
    return "".join(pieces)


@pytest.mark.parametrize("name", [*SAMPLES, "shop", "lifelines", "script"])
@pytest.mark.slow
def test_a_mutated_file_is_drawn_or_refused_and_never_crashes(name):
    text = {"shop": SHOP, "lifelines": LIFELINES, "script": SCRIPT}.get(name) or written(
        sample(name)
    )
    drawn = 0
    for seed in range(40):
        mutant = mutated(text, random.Random(seed))
        try:
            diagram = read(mutant)
        except UserError:
            continue
        result = rendered(load_diagram(dump_diagram(diagram)).diagram, "uxf", "svg")
        assert elements(result.files["uxf"].decode()) == elements(mutant), seed
        drawn += 1
    assert drawn > 20


def test_multiplicities_in_a_use_case_diagram_are_listed_as_not_interpreted():
    shapes = box("UMLUseCase", 0, 0, 200, 60, "Pay"), box("UMLActor", 300, 0, 60, 110, "Ana")
    assert warnings_of(uxf(*shapes, line("lt=-", 200, 30, 300, 30))) == ""
    assert "Relation (200, 30)" in warnings_of(uxf(*shapes, line("m1=*", 200, 30, 300, 30)))

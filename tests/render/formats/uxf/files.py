"""UXF files for tests, and what people do to them in UMLet."""

import re
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from diagram.core.base import BaseDiagram
from diagram.core.edits import apply_edits
from diagram.types import SPECS
from render.api import render
from render.formats.source import read_source
from render.formats.uxf.comments import uncommented
from render.formats.uxf.parsing import parse_document
from render.options import RenderOptions


def box(kind, x, y, w, h, text="", extra="", more=""):
    tag = "type" if "." in kind or kind == "CustomElementImpl" else "id"
    return (
        f"<element><{tag}>{kind}</{tag}>"
        f"<coordinates><x>{x}</x><y>{y}</y><w>{w}</w><h>{h}</h></coordinates>"
        f"<panel_attributes>{escape(text)}</panel_attributes>"
        f"<additional_attributes>{extra}</additional_attributes>{more}</element>\n"
    )


def line(text, *points, kind="Relation"):
    xs, ys = points[::2], points[1::2]
    x, y = min(xs) - 10, min(ys) - 10
    extra = ";".join(f"{px - x};{py - y}" for px, py in zip(xs, ys, strict=True))
    return box(kind, x, y, max(xs) - x + 20, max(ys) - y + 20, text, extra)


def script(*lines):
    return box("UMLSequenceAllInOne", 20, 20, 400, 300, "\n".join(lines))


def uxf(*elements, zoom=10):
    return (
        '<?xml version="1.0" encoding="UTF-8" standalone="no"?>\n'
        f'<diagram program="umlet" version="14.3.0"><zoom_level>{zoom}</zoom_level>\n'
        + "".join(elements)
        + "</diagram>\n"
    )


SHOP = uxf(
    box("UMLPackage", 10, 10, 620, 230, "sales\nlayer=-1"),
    box(
        "UMLClass",
        40,
        70,
        170,
        90,
        "_Order_\n--\n- number : int\n// mine\n--\nvoid pay()\nbg=#123456",
    ),
    box("UMLClass", 420, 70, 170, 70, "Größe\n--\namount\nfg=red\nfontsize=16"),
    box("UMLClass", 40, 330, 170, 40, "Rush"),
    box("UMLDeployment", 420, 330, 170, 70, "Server"),
    box("UMLNote", 700, 70, 140, 50, "Ask Ben\nbg=yellow"),
    line("lt=<<<<<-\nm2=1..*\nhas >\nfg=blue", 210, 90, 300, 90, 300, 120, 420, 120),
    line("lt=<<-", 120, 160, 120, 330),
    line("lt=-()", 420, 360, 300, 360),
    line("lt=.", 700, 90, 590, 90),
)
LIFELINES = uxf(
    box("UMLFrame", 0, 0, 560, 440, "sd Pay"),
    box("UMLActor", 40, 30, 60, 110, "Buyer"),
    box("UMLGeneric", 220, 60, 100, 30, "_:Shop_\nbg=green"),
    box("UMLGeneric", 420, 60, 100, 30, "_:Bank_"),
    line("lt=.", 70, 130, 70, 420),
    line("lt=.", 270, 90, 270, 170),
    box("UMLGeneric", 260, 170, 20, 210),
    line("lt=.", 270, 380, 270, 420),
    line("lt=.", 470, 90, 470, 410),
    line("lt=<<<-\npay()\nfg=red", 260, 170, 70, 170),
    box("UMLFrame", 210, 200, 320, 150, "alt"),
    box("Text", 290, 210, 100, 30, "[card]"),
    line("lt=->\ncharge", 280, 260, 470, 260),
    line("lt=.", 210, 280, 530, 280),
    box("Text", 290, 280, 100, 30, "[else]"),
    line("lt=->>>\ncount", 280, 310, 320, 310, 320, 330, 280, 330),
    line("lt=.>\ndone", 260, 380, 70, 380),
    box("UMLSpecialState", 460, 400, 20, 20, "type=termination"),
)
SCRIPT = uxf(
    script(
        "title=Pay",
        "desc=By card",
        "obj=Buyer~a ACTOR|Shop~shop ACTIVE",
        "// the usual way",
        "shop<<<-a:pay(); on=shop",
        "tick=3",
        "combinedFragment=loop~again a shop",
        "shop:[until paid]",
        "shop->a : ask\\; wait",
        "coregionStart=a",
        "--=again",
        "shop.>a : done; off=shop",
    ),
    box("UMLNote", 500, 20, 100, 40, "Draft"),
)


def read(text):
    [imported] = read_source(text)
    return imported.diagram


def warnings_of(text):
    return " ".join(map(str, read_source(text)[0].warnings))


def rendered(diagram, *formats):
    return render(diagram, RenderOptions(formats or ("uxf",), scale=1, graphviz="wasi"))


def written(diagram):
    return rendered(diagram).files["uxf"].decode()


def typed(diagram, edits):
    kinds = {kind.model_fields["op"].default: kind for kind in SPECS[diagram.type].edits}
    return [kinds[edit["op"]].model_validate(edit) for edit in edits]


def edited(diagram, *edits):
    result = apply_edits(diagram, typed(diagram, edits))
    assert result.refusals == ()
    return result.diagram


def elements(text):
    """Each as UMLet shows it."""
    parsed = parse_document(text)[0].elements
    return [(e.kind, e.points or e.box, uncommented(e.lines) or ("",)) for e in parsed]


def lost_and_gained(before, after):
    old, new = elements(before), elements(after)
    return [e for e in old if e not in new], [e for e in new if e not in old]


def meaning(diagram: BaseDiagram):
    """Without where things stand, and in what order the lists have them."""
    items = {item.id: item.model_dump(exclude={"opaque", "evidence"}) for item in diagram.items()}
    fills = {fill.element: fill.colour for fill in diagram.style.fills}
    return diagram.type, diagram.title, items, fills, diagram.style.view, diagram.style.monochrome


def without_comments(text):
    return re.sub(r"\n?//umlbot [^\n<]*", "", text)


def zoomed(text, zoom):
    """As UMLet saves it at another zoom level."""
    root = ElementTree.fromstring(text)
    root.find("zoom_level").text = str(zoom)
    for number in root.iterfind("element/coordinates/*"):
        number.text = str(round(int(number.text) * zoom / 10))
    return ElementTree.tostring(root, encoding="unicode")

"""draw.io files that others have drawn."""

import base64
import re
import zlib
from urllib.parse import quote
from xml.sax.saxutils import quoteattr

import pytest

from diagram.core.notice import UserError
from render.formats.source import read_source
from render.graph_layout import lay_out
from tests.diagram.helpers import lines
from tests.render.drawing_helpers import file_of, sample


def box(id_, text, x, y=0, style=""):
    place = f'<mxGeometry x="{x}" y="{y}" width="120" height="60" as="geometry"/>'
    cell = f'<mxCell id="{id_}" value={quoteattr(text)} style="{style}" vertex="1" parent="1">'
    return f"{cell}{place}</mxCell>"


def line(source, target, text="", style=""):
    ends = f'source="{source}" target="{target}"'
    return f'<mxCell id="{source}{target}" value="{text}" style="{style}" edge="1" {ends}/>'


def model(*cells):
    layer = '<mxCell id="0"/><mxCell id="1"/>'
    return f"<mxGraphModel><root>{layer}{''.join(cells)}</root></mxGraphModel>"


def packed(page):
    return base64.b64encode(zlib.compress(quote(page).encode(), wbits=-15)).decode()


def file(*pages):
    return f"<mxfile>{''.join(f'<diagram>{page}</diagram>' for page in pages)}</mxfile>"


SHOP = box("a", "<b>Web</b>", 400, style="html=1"), box("b", "Data", 0, style="shape=cylinder3")


def test_pages_plain_and_compressed_keep_their_shapes_where_they_stand():
    page = model(*SHOP, line("a", "b", "SQL"))
    first, second = read_source(file(page, model(), packed(page)))
    assert first == second and first.warnings == ()
    assert list(lines(first.diagram)) == ["Web", "Data (database)", "Web → Data: SQL"]
    web, data = first.diagram.layout.pinned
    assert web.x - data.x == 400 and web.y == data.y


def test_placeholders_are_filled_and_a_legend_makes_no_er_diagram():
    shop = box("", "", 0).replace('id="" value=""', "")
    shop = f'<object id="s" label="%name%" name="Shop" placeholders="1">{shop}</object>'
    page = model(shop, box("w", "Web", 300), box("t", "Key", 0, 300, "shape=table"), line("w", "s"))
    assert "Web → Shop" in lines(read_source(page)[0].diagram)


def test_a_line_that_is_no_message_is_named():
    people = (box(id_, id_, x, style="shape=umlLifeline") for id_, x in (("a", 0), ("b", 200)))
    (imported,) = read_source(model(*people, line("a", "b", "same host", "endArrow=none")))
    assert "“same host”" in str(imported.warnings[0])


def test_a_name_reads_the_same_way_from_the_drawing_alone():
    def readings(diagram):
        names = {each.id: each.name for each in diagram.classes}
        named = (r for r in diagram.relations if r.label and r.kind == "association")
        step = {"forward": 1, "backward": -1}
        return {(r.label, *(names[r.source], names[r.target])[:: step[r.reading]]) for r in named}

    diagram = sample("class")
    bare = re.sub(r' umlbot="[^"]*"', "", file_of(diagram, "drawio").decode())
    assert readings(read_source(bare)[0].diagram) == readings(diagram) != set()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (file(packed(" " * 2_000_000)), "too large"),
        (file(packed(model(*SHOP))[:-12]), "damaged"),
        (file(model(*SHOP))[:-20], "cut off"),
        ('<!DOCTYPE x [<!ENTITY e "e">]>' + file(model(*SHOP)), "DOCTYPE"),
        (model(*(box(f"n{n}", "A", n) for n in range(1001))), "1001 shapes"),
        (file(model()), "no shapes"),
    ],
    ids=["unpacks large", "damaged page", "cut off", "entities", "many shapes", "empty"],
)
def test_a_refusal_names_its_cause(text, message):
    with pytest.raises(UserError, match=message):
        read_source(text)


@pytest.mark.parametrize(("folder", "count"), [("c4", 8), ("drawio", 10), ("xmi", 1)])
def test_other_tools_samples_draw(shared, folder, count):
    paths = [p for p in (shared / "data" / folder).iterdir() if p.suffix not in (".txt", ".tsv")]
    assert len(paths) == count
    for path in paths:
        for imported in read_source(path.read_text("utf-8", errors="replace")):
            assert len(imported.diagram.elements()) > 1, path.name
            assert b"<text" in file_of(imported.diagram, "svg")


def test_a_port_is_one_square_for_the_lines_inside_and_outside():
    frame = box("f", "«component» Shop", 0).replace('"120" height="60"', '"400" height="200"')
    port = box("p", "", 393, 90).replace('"120" height="60"', '"14" height="14"')
    inner, outer = box("i", "Cart", 100, 70), box("o", "Bank", 600, 70)
    (imported,) = read_source(model(frame, port, inner, outer, line("i", "p"), line("p", "o")))
    into, out = lay_out(imported.diagram).connectors
    assert imported.warnings == () and into.end_boxes == (None, "") == out.end_boxes[::-1]
    assert into.points[-1] == out.points[0] and not (into.labels or out.labels)

# ruff: noqa: E501
import base64
import unicodedata
from xml.etree import ElementTree
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from render.engines.base import EngineError
from render.engines.svg.cleaning import clean
from render.engines.svg.files import write_files
from render.options import RenderOptions
from tests.pipeline.foreign.helpers import image

NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'


def svg(body, size='width="100" height="60"'):
    return f"<svg {NAMESPACES} {size}>{body}</svg>"


def pixels(body):
    return image(write_files(clean(svg(body)), RenderOptions(("png",), 1)).files["png"]).convert(
        "RGB"
    )


def ink(body):
    """Left, top, right and bottom, without the margin."""
    return [
        side - 8 for side in pixels(body).convert("L").point(lambda v: v < 128 and 255).getbbox()
    ]


def embedded(kind, content):
    return f'<image width="50" height="50" href="data:image/{kind};base64,{base64.b64encode(content).decode()}"/>'


@pytest.mark.parametrize(
    "body",
    [
        "<script>EVIL()</script>",
        '<rect onload="EVIL()" width="5" height="5"/>',
        '<a href="javascript:EVIL()"><rect width="5" height="5"/></a>',
        '<image xlink:href="/EVIL.png"/><image href="EVIL.png"/>',
        '<use href="EVIL.svg#a"/>',
        "<style>@import url(EVIL.css); rect { fill: url(EVIL.svg#a) }</style><rect/>",
        r'<rect style="fill: u\72l(EVIL)" filter="URL(EVIL)" mask="url(#a) url(EVIL)"/>',
        '<set attributeName="href" to="EVIL"/><animate values="EVIL"/>',
        '<filter><feImage href="EVIL"/></filter>',
        '<foreignObject><iframe src="EVIL"/><script>EVIL</script><img src="EVIL"></foreignObject>',
        '<?xml-stylesheet href="EVIL"?><!-- EVIL -->',
        '<g xml:base="EVIL"/>',
    ],
)
def test_nothing_active_or_outside_is_left(body):
    assert "EVIL" not in clean(svg(body)).text


def test_embedded_pictures_stay_but_cannot_lead_outside(tmp_path):
    Image.new("RGB", (9, 9), "red").save(file := tmp_path / "red.png")
    assert pixels(embedded("png", file.read_bytes())).getpixel((20, 20)) == (255, 0, 0)
    outside = f'<image width="100" height="60" href="{file}"/>'
    for body in (outside, *(embedded(kind, svg(outside).encode()) for kind in ("svg+xml", "png"))):
        assert pixels(body).getcolors() == [(116 * 76, (255, 255, 255))]


@pytest.mark.parametrize(
    "text",
    [
        "<html/>",
        svg("", size=""),
        svg("<g>" * 3000 + "</g>" * 3000),
        '<!DOCTYPE svg [<!ENTITY a SYSTEM "x">]>' + svg("<text>&a;</text>"),
    ],
    ids=["html", "no size", "deep", "entity"],
)
def test_what_is_no_picture_is_the_engines_failure(text):
    with pytest.raises(EngineError):
        clean(text)


def test_style_sheets_are_applied_before_they_go():
    sheet = "<style>rect { fill: red } .a { fill: hsl(240, 100%, 50%) !important }</style>"
    box = '<rect class="a" style="fill: green" width="50" height="50"/>'
    assert pixels(sheet + box).getpixel((20, 20)) == (0, 0, 255)


def test_text_stands_where_a_browser_puts_it():
    left, top, right, bottom = ink('<text x="50" y="30" text-anchor="middle">HHH</text>')
    assert (left + right) / 2 == pytest.approx(50, abs=1) and bottom == 30
    _, top, _, bottom = ink('<text y="30" dominant-baseline="central">H</text>')
    assert (top + bottom) / 2 == pytest.approx(30, abs=1)
    assert ink('<text y="10" dy="1em"><tspan x="0" dy="1em">H</tspan></text>')[3] == 26
    assert ink('<text y="30" textLength="40">HHHHHHHH</text>')[2] == pytest.approx(40, abs=1)


def test_words_from_right_to_left_keep_their_order_across_spans():
    whole = pixels('<text y="30">שלום עולם</text>')
    assert pixels('<text y="30"><tspan>שלום</tspan><tspan> עולם</tspan></text>') == whole


def test_an_html_label_is_wrapped_and_centred_in_its_box():
    body = (
        '<foreignObject x="20" width="60" height="60"><div style="text-align: center">'
        "<p>Hop <i>Hop</i> Hop</p></div></foreignObject>"
    )
    left, top, right, bottom = ink(body)
    assert 20 <= left < right <= 81 and bottom - top > 30
    assert "foreignObject" not in clean(svg(body)).text


def test_a_huge_picture_is_reduced_and_comes_with_its_svg():
    rendered = write_files(
        clean(svg("", 'viewBox="0 0 9000 9000"')), RenderOptions(("png",), max_megapixels=1)
    )
    assert (
        image(rendered.files["png"]).width <= 1001 and "svg" in rendered.files and rendered.warnings
    )


@given(st.text(st.sampled_from("ab<>&\"';#ö日שׁ]"), min_size=1))
def test_a_label_stays_text(label):
    label = f"a{label}"
    text = clean(svg(f'<text y="20" id={quoteattr(label)}>{escape(label)}</text>')).text
    shown = "".join(ElementTree.fromstring(text).itertext())
    assert shown == unicodedata.normalize("NFC", label)

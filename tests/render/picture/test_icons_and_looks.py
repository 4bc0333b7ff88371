import base64
import re

import pytest
from simple_icons_pack import get_icon

from diagram.types import DRAFTED
from render.api import render
from render.options import RenderOptions
from tests.diagram.helpers import loaded, sample
from tests.render.drawing_helpers import file_of, image_of

RED = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><script>x</script>'
RED += '<rect width="1" height="1" fill="#f00"/></svg>'


def using(technology):
    return loaded("architecture", services=[{"name": "Store", "technology": technology}])


def icon_of(svg):
    return base64.b64decode(re.search(rb"<image [^>]*base64,([^\"]+)", svg)[1])


@pytest.mark.parametrize(
    ("technology", "slug"),
    [("Postgres 16", "postgresql"), ("Spring MVC", "spring"), ("Go, gRPC", "go")],
)
def test_a_known_technology_gets_its_logo(technology, slug):
    assert f"<title>{get_icon(slug).title}<" in icon_of(file_of(using(technology), "svg")).decode()


@pytest.mark.parametrize("technology", ["Delta Lake", "Shell", "Node pool", "Ring buffer"])
def test_a_word_that_is_also_a_brand_gets_none(technology):
    assert icon_of(file_of(using(technology), "svg")) == icon_of(file_of(using(""), "svg"))


def test_an_operators_icon_comes_as_pixels_in_every_format(tmp_path):
    (tmp_path / "Arch_AWS-Lambda_48.svg").write_text(RED)
    options = RenderOptions(("png", "svg", "pdf"), icons=tmp_path)
    rendered = render(using("AWS Lambda"), options)
    assert rendered.warnings == () and icon_of(rendered.files["svg"]).startswith(b"\x89PNG")
    assert (255, 0, 0) in [colour for _, colour in image_of(rendered.files["png"]).getcolors(9999)]
    assert b"/Image" in rendered.files["pdf"]


@pytest.mark.parametrize("content", [b"<svg", b"\x89PNG broken", b"\xff\xfe"])
def test_a_broken_icon_costs_only_itself(tmp_path, content):
    (tmp_path / "lambda.svg").write_bytes(content)
    rendered = render(using("Lambda"), RenderOptions(("png",), icons=tmp_path))
    assert "lambda.svg" in str(rendered.warnings[0])
    assert rendered.files["png"] == file_of(using("Lambda"), "png")


@pytest.mark.parametrize("type_", DRAFTED)
def test_every_type_has_light_text_on_a_dark_page(type_):
    diagram = sample(type_)
    diagram.style.dark = True
    assert max(image_of(file_of(diagram, "png", scale=0.2)).getpixel((0, 0))) < 48
    inks = re.findall(
        r'<g fill="#(\w{6})"|<text [^>]*fill="#(\w{6})"', file_of(diagram, "svg").decode()
    )
    assert inks and all(max(bytes.fromhex(a or b)) > 150 for a, b in inks)


def test_the_strict_style_has_square_corners_and_says_abstract():
    diagram = loaded("class", classes=[{"name": "Shape", "kind": "abstract"}])
    usual = file_of(diagram, "svg")
    diagram.style.strict = True
    strict = file_of(diagram, "svg")
    assert re.search(rb'rx="[1-9]', usual) and b"{abstract}" not in usual
    assert not re.search(rb'rx="[1-9]', strict) and b"{abstract}" in strict

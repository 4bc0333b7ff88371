import io
import shutil
import subprocess
from itertools import combinations
from typing import get_args
from xml.etree import ElementTree

import pytest
import resvg_py
from PIL import Image, ImageChops, ImageColor, ImageFilter

from diagram.core.base import Colour, Mark
from render.formats import raster
from render.formats.png import fitting_scale, write_png
from render.picture.graph import draw_scene
from render.picture.primitives import Box, Oval, Pen, Picture, line
from render.picture.theme import WHITE, Theme
from render.scene import Connector, Label, Line, Point, Rect, Scene, Shape, ShapeKind
from tests.render.drawing_helpers import SAMPLES, file_of, image_of, message, sample, sequence

SVG = "{http://www.w3.org/2000/svg}"
needs_poppler = pytest.mark.skipif(
    not shutil.which("pdftoppm"), reason="needs: apt install poppler-utils libcairo2"
)


def largest_difference(first, second):
    """Of grey, 0 to 255, once the rasterisers' ways of rounding are blurred away."""
    blurred = [image.convert("L").filter(ImageFilter.BoxBlur(6)) for image in (first, second)]
    return ImageChops.difference(*blurred).getextrema()[1]


def contrast(first, second):
    def luminance(colour):
        parts = [value / 255 for value in ImageColor.getrgb(colour)]
        r, g, b = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in parts)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    darker, lighter = sorted(map(luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("name", SAMPLES)
def test_the_svg_shows_the_same_as_the_png_without_any_font(name):
    svg = file_of(sample(name), "svg").decode()
    drawn = image_of(bytes(resvg_py.svg_to_bytes(svg_string=svg, zoom=2, skip_system_fonts=True)))
    png = image_of(file_of(sample(name), "png"))
    assert drawn.size == png.size
    assert largest_difference(drawn, png) < 50


@needs_poppler
@pytest.mark.parametrize("name", ["class", "checkout"])
def test_the_pdf_shows_the_same_as_the_png_and_can_be_searched(name):
    diagram = sample(name)
    pdf = file_of(diagram, "pdf")

    def poppler(*command):
        return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout

    drawn = image_of(poppler("pdftoppm", "-r", "192", "-"))
    assert largest_difference(drawn, image_of(file_of(diagram, "png"))) < 60
    assert diagram.title in poppler("pdftotext", "-", "-").decode()


def test_the_comparison_notices_a_missing_word():
    with_word, without = (
        image_of(file_of(sequence(message("A", "B", label)), "png")) for label in ("go on", "go")
    )
    assert largest_difference(with_word, without) > 60


def test_text_in_the_svg_stays_text():
    label = '<a href="x">&amp;]]>'
    root = ElementTree.fromstring(file_of(sequence(message("A", "B", label)), "svg"))
    assert label in [node.text for node in root.iter(SVG + "text")]
    assert root.find(f".//{SVG}a") is None


@pytest.mark.parametrize("scale", [1, 2, 1.37])
def test_level_lines_are_sharp_and_slanted_ones_smooth(scale):
    def colours(figure):
        return len(image_of(write_png(Picture.of(60, 60, [figure]), scale)).getcolors())

    assert colours(Box(Rect(5.3, 5.6, 40, 30.2), None, Pen("#000000"))) == 2
    assert colours(line(5, 5, 55, 22, Pen("#000000"))) > 10


def test_bands_leave_no_seam(monkeypatch):
    diagram = sample("usecase")
    monkeypatch.setattr(raster, "_BAND_PIXELS", 1)
    thin = image_of(file_of(diagram, "png"))
    monkeypatch.setattr(raster, "_BAND_PIXELS", 10**9)
    whole = image_of(file_of(diagram, "png"))
    assert ImageChops.difference(thin, whole).convert("L").getextrema()[1] < 16


def test_a_very_wide_picture_is_drawn_to_its_end():
    picture = Picture.of(70_000, 40, [Box(Rect(10, 10, 69_980, 20), "#ff0000")])
    png = write_png(picture, fitting_scale(picture, 2, 16))
    Image.open(io.BytesIO(png)).verify()
    image = image_of(png)
    assert image.getpixel((image.width - 10, image.height // 2)) == (255, 0, 0)


@pytest.mark.parametrize("text", ["Order", "طلب", "注文"])
def test_each_style_looks_different_in_each_script(text):
    def png(**style):
        shape = Shape("a", "class", Rect(0, 0, 100, 40), ((Line(text, **style),),))
        return write_png(draw_scene(Scene(100, 40, (shape,), ()), {}), 2)

    assert len({png(), png(bold=True), png(italic=True), png(underline=True)}) == 4


def test_each_kind_of_shape_looks_different():
    def png(kind):
        shape = Shape("a", kind, Rect(10, 10, 100, 100), ((Line("Name"),),))
        return write_png(draw_scene(Scene(120, 120, (shape,), ()), {}), 1)

    kinds = {*get_args(ShapeKind)} - {"ball"}  # A history state is a ball with a letter.
    assert len(set(map(png, kinds))) == len(kinds)


def test_a_line_reaches_the_drawn_bar():
    bar = Shape("bar", "bar", Rect(0, 50, 100, 20))
    flow = Connector("f", "x", "bar", (Point(50, 0), Point(50, 50)))
    drawn_bar, drawn_line = draw_scene(Scene(100, 100, (bar,), (flow,)), {}).figures
    assert max(point.y for point in drawn_line.points) == pytest.approx(drawn_bar.rect.y)


@pytest.mark.parametrize("colour", [None, *get_args(Colour)])
def test_text_and_borders_have_enough_contrast(colour):
    theme = Theme()
    tone = theme.tone(colour)
    for background in (tone.fill, tone.pale, WHITE):
        assert contrast(theme.text, background) >= 7
        assert contrast(theme.quiet_text, background) >= 4.5
    assert contrast(tone.border, WHITE) >= 3
    assert all(contrast(theme.mark(mark), tone.pale) >= 4.5 for mark in get_args(Mark))


@pytest.mark.parametrize("name", ["class", "checkout"])
def test_monochrome_is_grey_throughout(name):
    def is_grey(diagram):
        marks = {diagram.elements()[0].id: "added"}
        red, green, blue = image_of(file_of(diagram, "png", marks=marks)).split()
        return red == green == blue

    diagram = sample(name)
    assert not is_grey(diagram)
    diagram.style.monochrome = True
    assert is_grey(diagram)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.slow
def test_marks_show_on_every_item_without_colour(name):
    diagram = sample(name)
    diagram.style.monochrome = True
    items = [item for item in diagram.items() if not hasattr(item, "participant")]
    for item in {type(item): item for item in items}.values():
        # The legend is the same each time.
        legend = {f"elsewhere {mark}": mark for mark in get_args(Mark)}
        versions = [legend, *(legend | {item.id: mark} for mark in get_args(Mark))]
        svgs = [file_of(diagram, "svg", marks=marks, graphviz="wasi") for marks in versions]
        assert all(first != second for first, second in combinations(svgs, 2)), item


def test_a_badge_keeps_clear_of_a_label():
    shape = Shape("a", "class", Rect(50, 50, 100, 40))
    label = Label("target_multiplicity", ("0..*",), Rect(25, 42, 22, 16))
    link = Connector("r", "x", "a", (Point(0, 60), Point(50, 60)), labels=(label,))
    picture = draw_scene(Scene(200, 120, (shape,), (link,)), {"a": "added"})
    [disc] = [figure for figure in picture.figures if isinstance(figure, Oval)]
    assert disc.rect.x > picture.texts[0].ink.right


def test_the_legend_names_the_marks_in_use_in_the_given_words():
    diagram = sequence(message("A", "B", id="m"))
    svg = file_of(diagram, "svg", marks={"m": "added", "C": "removed"}, legend={"added": "neu"})
    texts = [node.text for node in ElementTree.fromstring(svg).iter(SVG + "text")]
    assert texts == ["A", "B", "C", "neu", "removed"]

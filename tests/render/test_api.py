import importlib
import io
import os
import pickle
import subprocess
import sys
import zipfile

import pytest

from diagram.core.notice import UserError
from diagram.io.files import load_diagram
from diagram.types.classes.model import ClassDiagram
from render.api import check_installation, render
from render.options import FORMATS, RenderOptions
from tests.render.drawing_helpers import SAMPLES, file_of, image_of, message, sample, sequence

DIGEST = """
import hashlib
from render.api import render
from render.options import RenderOptions
from tests.render.drawing_helpers import SAMPLES, sample
for name in SAMPLES:
    print(hashlib.sha256(render(sample(name), RenderOptions(("zip",), 1)).files["zip"]).hexdigest())
"""


@pytest.fixture
def no_cairo(monkeypatch):
    monkeypatch.setitem(sys.modules, "cairocffi", None)


def has_cairo():
    """A machine with Python alone has not."""
    try:
        importlib.import_module("cairocffi")
    except OSError:
        return False
    return True


def names_in(archive):
    return zipfile.ZipFile(io.BytesIO(archive)).namelist()


@pytest.mark.parametrize("name", SAMPLES)
def test_every_type_comes_in_every_format(name):
    diagram = sample(name)
    rendered = render(diagram, RenderOptions(FORMATS, scale=1))
    applies = {"pdf": has_cairo(), "xmi": diagram.type == "class"}
    assert tuple(rendered.files) == tuple(f for f in FORMATS if applies.get(f, True))
    assert rendered.uxf_faults == ()
    assert load_diagram(rendered.files["json"].decode()).diagram == diagram == sample(name)
    archive = zipfile.ZipFile(io.BytesIO(rendered.files["zip"]))
    packed = {name.removeprefix("diagram."): archive.read(name) for name in archive.namelist()}
    assert packed == {key: value for key, value in rendered.files.items() if key != "zip"}
    assert pickle.loads(pickle.dumps(rendered)) == rendered


@pytest.mark.slow
def test_other_processes_write_the_same_bytes(request):
    def digests(seed):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        command = [sys.executable, "-c", DIGEST]
        return subprocess.check_output(command, env=environment, cwd=request.config.rootpath)

    assert digests("1") == digests("2")


def test_positions_name_items_of_the_diagram():
    diagram = sample("class")
    placed = {position.element for position in render(diagram, RenderOptions()).positions}
    assert {c.id for c in diagram.classes} <= placed <= {item.id for item in diagram.items()}


def test_the_png_shrinks_to_the_limit_and_an_svg_comes_when_text_gets_too_small():
    diagram = sample("checkout")
    reduced = render(diagram, RenderOptions(("png",), max_megapixels=2))
    width, height = image_of(reduced.files["png"]).size
    assert 1.99e6 < width * height <= 2e6
    assert (list(reduced.files), reduced.warnings) == (["png"], ())
    tiny = render(diagram, RenderOptions(("png",), max_megapixels=0.2))
    assert list(tiny.files) == ["png", "svg"]
    assert "SVG" in str(tiny.warnings[0])


def test_a_small_scale_that_was_asked_for_brings_no_svg():
    assert list(render(sample("sequence"), RenderOptions(("png",), scale=0.3)).files) == ["png"]


@pytest.mark.parametrize("scale", [0, -1, float("nan")])
def test_an_impossible_scale_is_refused(scale):
    with pytest.raises(UserError, match="above 0"):
        file_of(sequence(), "png", scale=scale)


def test_a_character_without_a_font_is_named_with_a_package():
    [warning] = render(sequence(message("A", "B", "a\U000f0041")), RenderOptions()).warnings
    assert "U+F0041" in str(warning) and "fonts-noto-core" in str(warning)


@pytest.mark.parametrize("diagram", [ClassDiagram(), sequence(participants="")])
def test_an_empty_diagram_has_no_picture_but_a_json(diagram):
    with pytest.raises(UserError, match="empty"):
        render(diagram, RenderOptions())
    assert file_of(diagram, "json").startswith(b"{")


def test_a_message_between_nobody_is_refused():
    with pytest.raises(UserError, match="Message 2 has neither"):
        render(sequence(message("A", "B"), message(None, None)), RenderOptions())


def test_without_cairo_a_pdf_is_refused_and_the_rest_still_comes(no_cairo):
    with pytest.raises(UserError, match="libcairo2"):
        file_of(sequence(), "pdf")
    rendered = render(sequence(), RenderOptions(("pdf", "zip")))
    assert list(rendered.files) == ["zip"]
    assert len(names_in(rendered.files["zip"])) == len({*FORMATS} - {"pdf", "zip", "xmi"})
    assert sum("libcairo2" in str(warning) for warning in rendered.warnings) == 1


def test_names_in_a_zip_stay_inside_it_and_apart():
    extras = {"../../x.png": b"1", "notes/C:read?.md": b"2"}
    names = names_in(file_of(sequence(), "zip", stem="/../x", zip_extras=extras))
    assert names[0] == "x.png"
    assert names[-2:] == ["x-2.png", "notes/C_read_.md"]


def test_the_installation_check_names_what_is_in_use():
    rows = {subject: (fine, detail) for subject, fine, detail in check_installation("wasi")}
    assert rows["Graphviz"][0] and "WebAssembly" in rows["Graphviz"][1]
    assert rows["Fonts"][0] and "Arabic" in rows["Fonts"][1]


def test_the_installation_check_says_how_to_mend(no_cairo, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    faults = {subject: detail for subject, fine, detail in check_installation("system") if not fine}
    assert list(faults) == ["Graphviz", "PDF"]
    assert all("Install" in detail for detail in faults.values())

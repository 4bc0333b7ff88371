# ruff: noqa: E501
"""No engine opens a file or an address. The files and the server are the tests' own."""

import json
import re
import sys
from dataclasses import replace

import pytest
from PIL import Image

from diagram.core.notice import UserError
from render.engines.finding import Source
from render.engines.programs import run
from tests.pipeline.foreign.helpers import need, said, words_in

SECRET = "Swordfish"
CHART = {"mark": "text", "encoding": {"text": {"field": "a"}}}
IMAGE_CHART = {"mark": "image", "encoding": {"url": {"field": "a"}}}
SOURCES = [
    ("plantuml", "component", "[A] --> [B]\n!include FOLDER/secret.puml"),
    ("plantuml", "component", "[A] --> [B]\n!includeurl SERVER/secret.puml"),
    ("plantuml", "component", "[A] --> [B] : <img:FOLDER/wide.png> <img:SERVER/a.png>"),
    ("plantuml", "component", '!$d = %load_json("FOLDER/secret.json")\n[A] --> [B] : $d[0].a'),
    ("graphviz", "graphviz", 'digraph { A [image="FOLDER/wide.png", shape=box] }'),
    ("graphviz", "graphviz", 'digraph { A [shapefile="FOLDER/wide.png"] }'),
    (
        "graphviz",
        "graphviz",
        'digraph { A [label=<<table><tr><td>A</td><td><img src="FOLDER/wide.png"/></td></tr></table>>] }',
    ),
    ("d2", "d2", "A -> B\n...@FOLDER/secret"),
    ("d2", "d2", "A -> B\nC: @FOLDER/secret.d2"),
    ("d2", "d2", "A: {icon: SERVER/a.png; shape: image}\nB.icon: FOLDER/wide.png"),
    (
        "merman",
        "mermaid",
        'flowchart LR\nA["A <img src=\'SERVER/a.png\'>"] --> B@{ img: "FOLDER/wide.png", label: "B" }',
    ),
]
CHARTS = [
    CHART | {"data": {"url": "SERVER/secret.json"}},
    CHART | {"data": {"url": "FOLDER/secret.json"}},
    CHART | {"data": {"url": "file://FOLDER/secret.json"}},
    IMAGE_CHART | {"data": {"values": [{"a": "SERVER/a.png"}, {"a": "FOLDER/wide.png"}]}},
]


@pytest.fixture
def placed(tmp_path, kroki):
    (tmp_path / "secret.puml").write_text(f"[{SECRET}]\n")
    (tmp_path / "secret.d2").write_text(f"{SECRET}\n")
    (tmp_path / "secret.json").write_text(json.dumps([{"a": SECRET}]))
    Image.new("RGB", (3000, 20), "red").save(tmp_path / "wide.png")
    yield lambda text: text.replace("FOLDER", str(tmp_path)).replace("SERVER", kroki.url)
    assert not kroki.calls_of("unknown")


@pytest.mark.parametrize(("engine", "type_", "text"), SOURCES)
async def test_the_rest_is_drawn_and_the_line_named(renderer, placed, engine, type_, text):
    need(engine)
    drawn = await renderer.render(Source(placed(text), type_), ("svg",))
    assert drawn.engine == engine and "A" in words_in(drawn.files["svg"])
    assert "I open no files or links" in said(drawn.warnings)
    assert SECRET not in words_in(drawn.files["svg"])


@pytest.mark.parametrize(
    ("engine", "type_", "text"), [*SOURCES, *(("vega", "vegalite", json.dumps(c)) for c in CHARTS)]
)
async def test_the_engine_itself_opens_nothing(renderer, placed, engine, type_, text):
    """Past the filter, as a spelling that it does not know would be."""
    need(engine)
    builds = ("system", "wasi") if engine == "graphviz" else ("auto",)
    for build in builds:
        options = replace(renderer.defaults, formats=("svg",), graphviz=build)
        try:
            rendered = await renderer.call(
                "render.engines.local:draw", engine, placed(text), type_, None, options
            )
        except UserError as error:
            assert SECRET not in str(error)
        else:
            svg = rendered.files["svg"].decode()
            assert SECRET not in svg and "<image" not in svg
            # Graphviz only measures a picture that it opens.
            assert int(re.search(r'width="(\d+)"', svg)[1]) < 2000


@pytest.mark.parametrize("chart", CHARTS)
async def test_a_chart_with_an_address_is_refused(renderer, placed, chart):
    with pytest.raises(UserError, match="I open no files or links"):
        await renderer.render(Source(placed(json.dumps(chart))))


@pytest.mark.parametrize(("engine", "type_", "text"), SOURCES)
async def test_a_server_is_not_told_of_them(renderer_with, kroki, placed, engine, type_, text):
    await renderer_with(kroki_url=kroki.url).render(
        Source(placed(text), type_, engine="kroki"), ("svg",)
    )
    (call,) = kroki.calls_of("kroki")
    assert placed("FOLDER") not in call["source"] and kroki.url not in call["source"]


@pytest.mark.slow
async def test_what_only_looks_like_a_reference_stays(renderer):
    need("d2"), need("plantuml")
    chart = CHART | {"data": {"values": [{"a": "home", "url": "x"}]}}
    c4 = "@startuml\n!include https://example.invalid/C4_Context.puml\nPerson(a, Ana)\n@enduml"
    for source, words in [
        (Source('a: "owner: @ana"\nb: ana@example.org', "d2"), "owner: @ana ana@example.org"),
        (Source("a: GET /cart/1\nb: |md\n<b>x</b><br/>\n|", "d2"), "GET /cart/1 x"),
        (Source('digraph { a [label="image=x"] }'), "image=x"),
        (Source(json.dumps(chart)), "home"),
        (Source(c4), "Ana"),
    ]:
        drawn = await renderer.render(source, ("svg",))
        assert words in words_in(drawn.files["svg"]) and not drawn.warnings


async def test_programs_get_no_secrets(monkeypatch):
    monkeypatch.setenv("SLACK_BOT_TOKEN", SECRET)
    printed = run([sys.executable, "-c", "import os; print(os.environ)"], "").stdout
    assert "PATH" in printed and SECRET not in printed

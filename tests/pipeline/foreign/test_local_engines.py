import re
import subprocess

import psutil
import pytest

from diagram.core.notice import UserError
from pipeline.foreign.results import NotDrawnError
from render.engines.catalogue import UnknownNameError, source_types
from render.engines.finding import Source
from render.engines.svg.lettering import Font
from render.engines.templates import template, template_name
from tests.pipeline.foreign.helpers import image, need, outcomes, said, words_in

pytestmark = pytest.mark.slow

ENGINES = {
    "mermaid": ["merman", "mermaidx"],
    "graphviz": ["graphviz"],
    "plantuml": ["plantuml"],
    "d2": ["d2"],
    "vega": ["vega"],
    "vegalite": ["vega"],
    "umlet": ["umlbot"],
}
LABELS = {"activity": "Check stock", "state": "Paid", "component": "Payments", "d2": "warehouse"}
LABELS |= {"usecase": "Track parcel", "object": "total = 42", "plantuml": "Checkout"}
LABELS |= {"sequence": "receipt", "c4plantuml": "Customer", "vega": "Tue", "vegalite": "Tue"}
CLASSES = "@startuml\nclass Order\nclass Line\nOrder *-- Line\n@enduml"
STYLED = CLASSES.replace("class Order", "skinparam roundcorner 20\nclass Order")
FLOW = "flowchart LR\n  a[Order] --> b[Ship]"


@pytest.mark.parametrize(
    ("type_", "engine"),
    [(t.name, engine) for t in source_types().values() for engine in ENGINES.get(t.language, ())],
)
async def test_each_example_is_drawn_with_its_text(renderer, type_, engine):
    need(engine)
    source = Source(source_types()[type_].example, type_, engine=engine)
    drawn = await renderer.render(source, ("svg", "png"), 1)
    assert (drawn.engine, drawn.warnings, drawn.changes) == (engine, (), ())
    assert LABELS.get(type_, "Order") in words_in(drawn.files["svg"])
    darkest, lightest = image(drawn.files["png"]).convert("L").getextrema()
    assert darkest < 90 and lightest == 255


@pytest.mark.parametrize(
    "kind",
    ["sequenceDiagram", "classDiagram", "stateDiagram", "erDiagram", "gantt", "mindmap", "pie"],
)
async def test_each_mermaid_template_is_valid(renderer, kind):
    type_, text = template(template_name("mermaid", f"{kind}\n  broken ["), {})
    assert text.startswith(kind)
    assert (await renderer.validate(Source(text, type_))).valid


async def test_formats_and_scale(renderer):
    small = await renderer.render(Source(FLOW), ("png", "jpeg", "svg", "pdf"), 1)
    large = await renderer.render(Source(FLOW), ("png",), 3)
    assert [image(small.files[name]).format for name in ("png", "jpeg")] == ["PNG", "JPEG"]
    assert image(large.files["png"]).width == 3 * image(small.files["png"]).width
    found = subprocess.run(["pdftotext", "-", "-"], input=small.files["pdf"], capture_output=True)
    assert b"Order" in found.stdout


async def test_d2_as_pdf_is_not_hidden_by_its_masks(renderer):
    need("d2")
    drawn = await renderer.render(Source("a -> b: calls", "d2"), ("pdf",))
    page = subprocess.run(["pdftoppm", "-png"], input=drawn.files["pdf"], capture_output=True)
    pixels = image(page.stdout).convert("RGB").getcolors(1 << 20)
    assert sum(count for count, (red, _, blue) in pixels if blue > red + 100) > 500


async def test_every_script_is_drawn(renderer):
    labels = ["Größe", "注文を出す", "שלום עולם", "مرحبا", "नमस्ते", "Заказ 🙂"]
    text = "flowchart TD\n" + "\n".join(f'n{i}["{label}"]' for i, label in enumerate(labels))
    drawn = await renderer.render(Source(text), ("svg",))
    assert not drawn.warnings
    assert all(label in words_in(drawn.files["svg"]) for label in labels)
    drawn = await renderer.render(Source('flowchart TD\na["\U000f0000"]'), ("svg",))
    assert "U+F0000" in said(drawn.warnings)


async def test_mermaid_measures_with_the_font_that_is_drawn(renderer):
    """Its own widths would make the label's box too small for these."""
    drawn = await renderer.render(Source(f"flowchart LR\na -->|{'W' * 11}| b"), ("svg",))

    width = re.search(r'textLength="([\d.]+)"[^>]*>W', drawn.files["svg"].decode())[1]
    assert float(width) == pytest.approx(Font(16).width("W" * 11), abs=0.5)


@pytest.mark.parametrize(
    ("type_", "theme"), [("mermaid", "dark"), ("d2", "dark"), ("component", "sketchy")]
)
async def test_a_theme_with_light_writing_gets_a_dark_page(renderer, type_, theme):
    need(source_types()[type_].language)
    drawn = await renderer.render(Source(source_types()[type_].example, type_, theme), ("png",), 1)
    assert image(drawn.files["png"]).convert("L").getpixel((1, 1)) < 60


async def test_unknown_names_get_at_most_eight_matches(renderer):
    for source, nearest in [
        (Source(FLOW, "mermad"), "mermaid"),
        (Source(FLOW, "diag"), "nwdiag"),
        (Source(CLASSES, theme="redress-darkblu"), "reddress-darkblue"),
        (Source(FLOW, engine="kroky"), "kroki"),
    ]:
        with pytest.raises(UnknownNameError) as caught:
            await renderer.render(source)
        assert nearest in caught.value.matches and len(caught.value.matches) <= 8


async def test_who_draws_uml(renderer, renderer_with):
    need("plantuml")
    assert (await renderer.render(Source(CLASSES))).engine == "umlbot"
    assert (await renderer.render(Source(CLASSES, engine="native"))).engine == "plantuml"
    assert (await renderer.render(Source(CLASSES, theme="plain"))).engine == "plantuml"
    styled = await renderer.render(Source(STYLED))
    assert styled.engine == "umlbot" and "skinparam" in said(styled.warnings)
    lossy = Source("@startuml\nheader Draft\nclass A\n@enduml")
    partial = await renderer.render(lossy, ("png", "uxf"))
    assert (partial.engine, list(partial.files)) == ("plantuml", ["png", "uxf"])
    without = await renderer_with(off=("plantuml",)).render(lossy)
    assert without.engine == "umlbot" and "header" in said(without.warnings)


async def test_plantuml_stays_warm_through_errors(renderer):
    need("plantuml")

    def javas():
        return {p.pid for p in psutil.Process().children(recursive=True) if p.name() == "java"}

    await renderer.render(Source("[First] --> [B]", "component", engine="native"))
    before = javas()
    for bad in (
        "[A] -> ->",
        "@startuml\n[A]\n@enduml\n@startuml\n[B]\n@enduml",
        "@startuml\n@enduml",
    ):
        assert not (await renderer.validate(Source(bad, "component"))).valid
    drawn = await renderer.render(Source("[Zwölf] --> [B]", "component", engine="native"), ("svg",))
    assert "Zwölf" in words_in(drawn.files["svg"])
    assert before and javas() == before


@pytest.mark.parametrize(
    ("engine", "type_", "text", "line"),
    [
        ("merman", "mermaid", "flowchart TD\n a --> b\n b --> --> c\n c --> d", 3),
        ("mermaidx", "mermaid", "flowchart TD\n a --> b\n b --> --> c\n c --> d", 3),
        ("graphviz", "graphviz", "digraph {\n a -> b\n b -> -> c\n}", 3),
        ("plantuml", "component", "@startuml\n[A] --> [B]\n[B] -> -> ]\n@enduml", 3),
        ("plantuml", "component", "[A] --> [B]\n[B] -> -> ]\n[C]", 2),
        ("d2", "d2", "a -> b\nb -> c\nc.shape: banana", 3),
        ("vega", "vegalite", '{\n"mark": "bar",\n"data" 3}', 3),
    ],
)
async def test_an_error_names_engine_and_line(renderer, engine, type_, text, line):
    need(engine)
    with pytest.raises(NotDrawnError) as caught:
        await renderer.render(Source(text, type_, engine=engine, first_line=11))
    assert outcomes(caught.value) == [(engine, "refused")]
    assert f"{engine} cannot read line {line + 10}, “{text.splitlines()[line - 1].strip()}”" in str(
        caught.value
    )
    found = await renderer.validate(Source(text, type_, engine=engine))
    assert (found.valid, found.line) == (False, line)


async def test_the_bundled_graphviz_goes_on_after_an_error(renderer_with):
    renderer = renderer_with(graphviz="wasi")
    assert not (await renderer.validate(Source("digraph { a -> -> b }"))).valid
    drawn = await renderer.render(Source("digraph { Größe -> b }"), ("svg",))
    assert words_in(drawn.files["svg"]) == "Größe b"


async def test_a_missing_engine_says_how_to_get_it(renderer_with):
    renderer = renderer_with(off=("d2",))
    with pytest.raises(NotDrawnError, match=r"d2: .*UMLBOT_ENGINES_OFF.*kroki: .*UMLBOT_KROKI_URL"):
        await renderer.render(Source("a -> b", "d2"))
    types = {info.name: info for info in await renderer.engines.types()}
    assert len(types) == 41
    assert types["mermaid"].available and not types["d2"].available
    assert "UMLBOT_KROKI_URL" in str(types["tikz"].how_to_enable)
    with pytest.raises(UserError, match=r"UMLBOT_ENGINES_OFF is wrong.*plantuml"):
        await renderer_with(off=("plantml",)).engines.all()


async def test_mermaidx_stands_in_for_merman(renderer_with):
    assert (await renderer_with(off=("merman",)).render(Source(FLOW))).engine == "mermaidx"


async def test_other_peoples_malformed_source_is_drawn_or_gets_its_line(renderer, shared):
    need("plantuml")
    files = sorted((shared / "data" / "messy").glob("*.txt"))
    assert files
    for file in files:
        for source in await renderer.find(file.read_text("utf-8")):
            try:
                assert (await renderer.render(source, ("svg",))).files
            except NotDrawnError as error:
                assert error.refusal.line, file.name


async def test_plantuml_never_answers_with_the_picture_of_another_request(renderer):
    need("plantuml")
    with pytest.raises(NotDrawnError, match="one diagram"):
        await renderer.render(
            Source("[A]\r@enduml\r@startuml\r[Secret]", "component", engine="native")
        )
    drawn = await renderer.render(
        Source("[Mine] --> [B] : C:\\", "component", engine="native"), ("svg",)
    )
    assert "Mine" in words_in(drawn.files["svg"])
    with pytest.raises(NotDrawnError, match="not supported"):
        await renderer.render(Source("@startnothing\nx", "component"))


async def test_source_that_is_too_much_for_an_engine_does_not_stop_it(renderer):
    need("graphviz")
    for _ in range(4):
        with pytest.raises(NotDrawnError) as caught:
            await renderer.render(Source("digraph { a [width=9000000] }"))
        assert outcomes(caught.value) == [("graphviz", "failed")]
    assert (await renderer.render(Source("digraph { a }"))).engine == "graphviz"


async def test_a_participant_named_graph_makes_no_flowchart(renderer):
    assert (
        await renderer.render(Source("sequenceDiagram\n  graph ->> db: ask"))
    ).engine == "umlbot"


async def test_graphviz_tells_its_version(renderer):
    (info,) = await renderer.engines.for_type("graphviz", "graphviz")
    assert re.fullmatch(r"[\d.]+", info.version)

import secrets

import pytest

from pipeline.foreign.results import NotDrawnError
from render.engines.catalogue import source_types
from render.engines.finding import Source
from tests.fakes.kroki import BAD, ROUTES
from tests.pipeline.foreign.helpers import LOCAL, image, outcomes, words_in

BOX = Source('box "Order"', "pikchr")
FLOW = "flowchart LR\n  a --> b"
PARTS = "@startuml\n[Größe] --> [B]\n@enduml"


@pytest.fixture
def remote(renderer_with, kroki):
    return renderer_with(off=LOCAL, kroki_url=kroki.url + "/")


@pytest.fixture
def with_fallbacks(renderer_with, kroki):
    urls = {"plantuml_server_url": f"{kroki.url}/plantuml", "mermaid_ink_url": f"{kroki.url}/ink"}
    return renderer_with(off=LOCAL, kroki_url=kroki.url, **urls)


async def failure(renderer, source):
    with pytest.raises(NotDrawnError) as caught:
        await renderer.render(source)
    return caught.value


@pytest.mark.slow
async def test_all_37_types_in_every_format(remote, kroki):
    for entry in (each for each in source_types().values() if each.name not in ("drawio", "xmi")):
        drawn = await remote.render(
            Source(entry.example, entry.name), ("png", "jpeg", "svg", "pdf"), 1
        )
        assert outcomes(drawn) == [("kroki", "ok")] and len(drawn.files) == 4
        assert image(drawn.files["png"]).width == 216
        assert kroki.calls_of("kroki")[-1]["source"].strip() == entry.example.strip()
    assert len(kroki.calls) == 37
    assert {call["type"] for call in kroki.calls_of("kroki")} == ROUTES


async def test_themes_reach_the_three_languages(remote, kroki):
    for source in (
        Source(PARTS, None, "toy"),
        Source(FLOW, None, "forest"),
        Source("a", "d2", "dark"),
    ):
        await remote.render(source)
    plantuml, mermaid, d2 = kroki.calls_of("kroki")
    assert plantuml["source"].startswith("@startuml\n!theme toy\n[Größe]")
    assert '"theme": "forest"' in mermaid["source"]
    assert d2["theme"] == "200"


async def test_local_engines_come_first_and_keep_bad_source_private(renderer_with, kroki):
    renderer = renderer_with(kroki_url=kroki.url)
    assert (await renderer.render(Source(FLOW))).engine == "merman"
    await failure(renderer, Source("pie\n  what: is: this"))
    assert not kroki.calls


async def test_bad_source_has_its_line_and_is_no_failure_of_the_server(with_fallbacks, kroki):
    for engine in ("kroki", "plantuml-server"):
        error = await failure(
            with_fallbacks, Source(f"[A]\n{BAD}\n[B]", "component", "toy", engine)
        )
        assert outcomes(error) == [(engine, "refused")] and error.refusal.line == 2
        assert "a.js" not in str(error)
    error = await failure(with_fallbacks, Source(f"{FLOW}\n{BAD}", engine="mermaid-ink"))
    assert error.refusal.line == 3
    assert (await with_fallbacks.render(BOX)).engine == "kroki"


@pytest.mark.parametrize(
    ("trouble", "reason"),
    [
        (500, "HTTP 500 It went wrong"),
        (503, "HTTP 503"),
        (404, "HTTP 404"),
        (302, "HTTP 302"),
        ("cut", "cannot be reached"),
        ("<html><body>Sign in</body></html>", "no usable SVG"),
        ('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><g', "no usable SVG"),
    ],
)
async def test_a_failing_server_is_named_and_skipped_for_a_minute(remote, kroki, trouble, reason):
    now = 0
    remote.engines.breaker.clock = lambda: now
    kroki.troubles = [trouble]
    error = await failure(remote, BOX)
    assert str(error).startswith("kroki: ") and reason in str(error) and error.may_pass
    now = 59
    assert outcomes(await failure(remote, BOX)) == [("kroki", "skipped")]
    assert len(kroki.calls) == 1
    now = 60
    assert outcomes(await remote.render(BOX)) == [("kroki", "ok")]


async def test_a_timeout(renderer_with, kroki):
    kroki.troubles = ["hang"]
    error = await failure(renderer_with(kroki_url=kroki.url, server_seconds=0.2), BOX)
    assert str(error) == "kroki: It gave no answer within 0.2 s."


async def test_a_server_that_is_down_does_not_show_its_password(renderer_with, kroki):
    renderer = renderer_with(kroki_url=kroki.url.replace("//", "//ana:hunter2@"))
    await kroki.go_down()
    error = await failure(renderer, BOX)
    assert "cannot be reached" in str(error) and "hunter2" not in str(error)
    assert outcomes(await failure(renderer, Source("[A]", "nomnoml"))) == [("kroki", "skipped")]
    assert not next(e for e in await renderer.engines.probed() if e.name == "kroki").available


async def test_one_types_trouble_does_not_stop_the_others(remote, kroki):
    kroki.troubles = [503]
    await failure(remote, Source(FLOW))
    assert "too large" in str(await failure(remote, Source("box\n" * 30_000, "pikchr")))
    assert (await remote.render(BOX)).engine == "kroki"


async def test_fallbacks_are_used_only_when_named(remote, with_fallbacks, kroki):
    kroki.troubles = [500]
    assert outcomes(await failure(remote, Source(PARTS))) == [("kroki", "failed")]
    for text, engine in ((PARTS, "plantuml-server"), (FLOW, "mermaid-ink")):
        kroki.troubles = [500]
        drawn = await with_fallbacks.render(Source(text))
        assert outcomes(drawn) == [("kroki", "failed"), (engine, "ok")]
        assert kroki.calls[-1].args["source"].strip() == text
        assert not (await with_fallbacks.render(Source(text))).cached
    long = Source(f"{FLOW}\n%% {secrets.token_hex(3000)}", engine="mermaid-ink")
    assert "too large" in str(await failure(with_fallbacks, long))


async def test_an_old_kroki_gets_no_source_and_a_hidden_version_is_let_pass(renderer_with, kroki):
    kroki.version = "0.31.2"
    assert "security holes" in str(await failure(renderer_with(kroki_url=kroki.url), BOX))
    assert not kroki.calls
    kroki.version = None
    assert (await renderer_with(kroki_url=kroki.url).render(BOX)).engine == "kroki"


async def test_a_servers_svg_is_cleaned(remote, kroki):
    kroki.troubles = [
        '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><script>run()</script>'
        f'<image href="{kroki.url}/a.png"/><foreignObject width="90" height="30">'
        "<div>Tom&nbsp;<b>and</b><br>Jerry</div></foreignObject></svg>"
    ]
    drawn = await remote.render(BOX, ("svg", "png", "pdf"))
    assert words_in(drawn.files["svg"]).split() == ["Tom", "and", "Jerry"]
    assert b"script" not in drawn.files["svg"] and not kroki.calls_of("unknown")


async def test_no_secret_goes_to_a_server(remote, kroki):
    drawn = await remote.render(Source('box "DB_PASSWORD=dummy-Pw-123"', "pikchr"), ("svg",))
    assert "DB_PASSWORD" in str(drawn.warnings[0])
    assert "REDACTED" in str(kroki.calls) and "dummy-Pw" not in str(kroki.calls)

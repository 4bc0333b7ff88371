"""The two bundled plug-ins, found through the entry point."""

import json
from itertools import combinations

import pytest
from defusedxml.ElementTree import fromstring
from hypothesis import given
from hypothesis import strategies as st

from diagram.core.notice import UserError
from render.engines.finding import Source
from tests.strategies import examples
from umlbot.plugins.layers import Layers, _lanes
from umlbot.plugins.network import Network

NAMES = st.text(max_size=12) | st.sampled_from(
    ["<b>x</b>", "<<b>x</b>>", 'a"\\', "\\N", "&amp;", "a:b"]
)


def words_in(svg):
    return {node.text for node in fromstring(svg).iter() if node.tag.endswith("}text")}


@pytest.mark.parametrize(
    ("type_", "theme"), [("network", None), ("layers", None), ("layers", "isometric")]
)
async def test_its_example_is_drawn_from_a_fence(type_, theme, drawer):
    example = (await drawer.sources.engines.added_types())[type_]
    drawn = await drawer.sources.render(
        Source(f"```{type_}\n{example}\n```", theme=theme), ("png", "svg")
    )
    assert (await drawer.sources.find(example, name=f"a.{type_}"))[0].type == type_
    assert drawn.engine == type_ and not drawn.warnings
    assert {"network": b"Carrier", "layers": "Block ×3".encode()}[type_] in drawn.files["svg"]


@examples(25)
@given(NAMES)
def test_a_name_stays_text(name):
    shown = "".join(c for c in " ".join(name.split()) if c.isprintable())
    nodes = json.dumps(
        {"nodes": [{"id": "a", "label": f"[{name}]"}, {"id": "b", "label": name or "b"}]}
    )
    layers = json.dumps({"title": name, "layers": [{"name": name}]})
    for svg in (Network().svg(nodes, "network", None), Layers().svg(layers, "layers", None)):
        assert not shown.strip() or shown.split() in [word.split() for word in words_in(svg)]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=8))
def test_skips_that_meet_share_no_lane(spans):
    for (one, lane), (other, its_lane) in combinations(zip(spans, _lanes(spans), strict=True), 2):
        assert lane != its_lane or max(one) <= min(other) or max(other) <= min(one)


@pytest.mark.parametrize(
    ("type_", "source", "said"),
    [
        (
            "network",
            '{"nodes": ["a"], "links": [{"source": "a", "target": "b"}]}',
            "“b”, which is no node",
        ),
        ("network", '{"nodes": ["a", "a"]}', "Two nodes"),
        ("network", '{"nodes":\n ["a" "b"]}', "line 2"),
        ("network", json.dumps({"nodes": [*range(501)]}), "at most 500"),
        ("layers", '{"layers": [{"name": "a", "shap": []}]}', "layers 1 shap"),
        ("layers", '{"layers": [{"name": "a"}], "skips": [{"source": "a", "target": "z"}]}', "“z”"),
    ],
)
async def test_bad_source_is_named(type_, source, said, drawer):
    with pytest.raises(UserError, match=said):
        await drawer.sources.render(Source(source, type_))

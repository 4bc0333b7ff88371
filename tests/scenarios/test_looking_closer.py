"""`link`, and a thread in the viewer."""

import base64
import json
import re
import zlib
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from diagram.diff import changes
from diagram.io.files import load_diagram
from diagram.types import DRAFTED
from pipeline.links import links_to
from render.formats.links import drawio_link, mermaid_link
from render.formats.source import read_source
from render.formats.viewer.page import tabs_in
from tests.diagram.helpers import sample

PIE = 'pie title Fruit\n  "Apples": 3'


def unpacked(url):
    """As the editors' own code does it."""
    address, _, fragment = url.partition("#")
    if address == "https://mermaid.live/edit":
        return json.loads(
            zlib.decompress(base64.urlsafe_b64decode(fragment.removeprefix("pako:")))
        )["code"]
    assert address == "https://app.diagrams.net/"
    request = json.loads(unquote(fragment.removeprefix("create=")))
    assert (request["type"], request["compressed"]) == ("xml", True)
    return unquote(zlib.decompress(base64.b64decode(request["data"]), -15).decode("ascii"))


@given(st.text())
def test_a_link_holds_any_text(text):
    for url in (drawio_link(text), mermaid_link(text)):
        assert unpacked(url) == text and re.fullmatch(r"[\w:/.#=%+,-]+", url, re.ASCII)


@pytest.mark.parametrize("type_", DRAFTED)
async def test_each_types_link_opens_the_same_diagram(type_, warm_drawer):
    links, _ = await links_to(warm_drawer, sample(type_))
    assert [link.name for link in links] == ["draw.io", "Mermaid Live"][: 1 + (type_ != "object")]
    assert not changes(sample(type_), read_source(unpacked(links[0].url))[0].diagram)
    assert all(unpacked(link.url) == link.source.text for link in links)


@pytest.mark.on("platforms")
async def test_links_are_posted_and_a_long_one_comes_as_its_file(team):
    talk = await team.command("classDiagram\n  Member --> Loan")
    drawio, mermaid = re.findall(r"https://\S+", await talk.say("link"))
    diagram = load_diagram(json.dumps(await talk.diagram())).diagram
    for url in (drawio, mermaid):
        assert not changes(diagram, read_source(unpacked(url))[0].diagram)
    talk = await team.command("classDiagram" + "".join(f"\n  Member --> K{n}" for n in range(9)))
    drawio = re.search(r"https://app\S+", await talk.say("link"))[0]
    assert len(read_source(unpacked(drawio))[0].diagram.classes) == 10
    many = "".join(f"\n  Member --> K{n**7}" for n in range(110))
    talk = await team.command(f"classDiagram{many}")
    said = await talk.say("link")
    assert "too large for a link to draw.io" in said and "https://mermaid.live" in said
    assert any(b"<mxfile" in content for content in talk.files.values())


@pytest.mark.on("terminal")
async def test_only_a_named_server_gets_a_link_and_never_with_its_password(team):
    await team.restart(
        kroki_url="https://kroki.example", plantuml_server_url="https://a:secret@uml.example"
    )
    talk = await team.library(approvals=3)
    said = await talk.say("link")
    packed = re.search(r"https://kroki.example/plantuml/svg/(\S+)", said)[1]
    assert b"class Book" in zlib.decompress(base64.urlsafe_b64decode(packed))
    assert "uml.example" not in said


@pytest.mark.on("platforms")
async def test_the_viewer_has_the_whole_thread_and_quotes_only_when_asked(team):
    talk = await team.library(approvals=3)
    await talk.say(f"```mermaid\n{PIE}\n```")
    assert unpacked(re.search(r"https://\S+", await talk.say("link"))[0]).strip() == PIE
    await talk.say("diagrams 1")
    await talk.say("export html")
    plain = talk.files["library.html"]
    await talk.say("export html with quotes")
    quoting = talk.files["library.quotes.html"]
    assert [tab["title"] for tab in tabs_in(plain)] == ["Library", "Fruit"]
    assert b"lends books" in quoting and b"lends books" not in plain

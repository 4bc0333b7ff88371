"""The official client against `umlbot mcp` as a process, over both transports."""

import asyncio
import base64
import contextlib
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitResult

from diagram.types.source import SourceDiagram
from pipeline.links import Link
from tests.answers import SCRIPTS
from tests.fakes.model import FakeModel
from tests.fakes.repositories import FakeRepositories
from umlbot.mcp.modelling_tools import ModellingTools
from umlbot.mcp.showing import APP, _links_or_files

TOKEN = "a-token-for-these-tests"
ROOT = Path(__file__).parents[2]
FLOW = "flowchart LR\n  Order --> Parcel"
BROKEN = "digraph {\n  a -> b\n  c -> -> d\n}"
LIBRARY = SCRIPTS["class"]


def environment(**own):
    product = ("UMLBOT_", "OPENAI_", "ANTHROPIC_", "SLACK_", "TELEGRAM_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(product)}
    return inherited | {"PYTHONPATH": str(ROOT)} | own


def umlbot(*arguments, folder):
    command = [sys.executable, "-m", "umlbot", *arguments]
    return subprocess.run(command, env=environment(), cwd=folder, capture_output=True, text=True)


def over_stdio(folder, variables, **abilities):
    """Started as `--print-config` tells a client to."""
    printed = json.loads(umlbot("mcp", "--print-config", folder=folder).stdout)
    entry = printed["mcpServers"]["umlbot"]
    return Client(
        StdioServerParameters(**entry, env=environment(**variables), cwd=folder), **abilities
    )


@contextlib.asynccontextmanager
async def over_http(folder, variables):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "umlbot", "mcp", "--http", "--port", "0"),
        env=environment(**variables, UMLBOT_MCP_TOKEN=TOKEN),
        cwd=folder,
        stderr=subprocess.PIPE,
    )
    try:
        await process.stderr.readuntil(b"MCP is at ")
        url = (await process.stderr.readline()).decode().strip()
        async with httpx2.AsyncClient(timeout=120) as http:
            for header in ({}, {"Authorization": "Bearer wrong"}):
                assert (await http.post(url, json={}, headers=header)).status_code == 401
            http.headers["Authorization"] = f"Bearer {TOKEN}"
            async with Client(streamable_http_client(url, http_client=http)) as client:
                yield client
    finally:
        process.terminate()
        _, logged = await process.communicate()
    assert process.returncode == 0
    assert not re.search(rf"{TOKEN}|c -> -> d|Traceback", logged.decode())


def text_of(result):
    return "\n".join(block.text for block in result.content if block.type == "text")


def pictures(result):
    return [base64.b64decode(block.data) for block in result.content if block.type == "image"]


def files(result):
    resources = (block.resource for block in result.content if block.type == "resource")
    return {
        resource.uri.rpartition(".")[2]: getattr(resource, "text", None) or resource.blob
        for resource in resources
    }


def facts_of(result):
    """Beside structured content, some clients would drop the files."""
    assert result.structured_content is None
    return json.loads(result.content[-1].text)


async def draws_source(call):
    drawn = await call("generate_uml", diagram_type="mermaid", code=FLOW, output_format="svg")
    assert "Parcel" in files(drawn)["svg"]
    again = await call("generate_uml", diagram_type="mermaid", code=FLOW, output_format="svg")
    assert [facts_of(r)["cached"] for r in (drawn, again)] == [False, True]
    image = await call("generate_uml_image", diagram_type="auto", code=FLOW, theme="dark", scale=1)
    assert pictures(image)[0].startswith(b"\x89PNG")
    assert facts_of(image)["diagram_type"] == "mermaid"
    misspelt = await call("generate_uml_image", diagram_type="mermiad", code=FLOW)
    assert misspelt.is_error
    assert "mermaid" in text_of(misspelt)


async def checks_source(call):
    types = (await call("list_diagram_types")).structured_content["types"]
    available = {entry["name"]: entry["available"] for entry in types}
    assert (available["mermaid"], available["tikz"]) == (True, False)
    valid = await call("validate_uml", diagram_type="mermaid", code=FLOW)
    assert valid.structured_content["valid"]
    facts = (await call("validate_uml", diagram_type="graphviz", code=BROKEN)).structured_content
    assert not facts["valid"]
    assert facts["errors"]


async def draws_a_batch(call, progress):
    progress.clear()
    sources = [("mermaid", FLOW), ("graphviz", BROKEN), ("class", "class Order")]
    items = [{"diagram_type": type_, "code": code} for type_, code in sources]
    batch = await call("generate_uml_batch", items=items)
    assert not batch.is_error
    assert ["error" in facts for facts in facts_of(batch)["results"]] == [0, 1, 0]
    assert len(pictures(batch)) == 2
    assert progress == [(1, 3), (2, 3), (3, 3)]
    assert (await call("generate_uml_batch", items=items * 7)).is_error


async def models_and_refines(call, progress):
    progress.clear()
    drawn = await call("draw_requirements", requirements=LIBRARY.requirements, diagram_type="class")
    assert len(pictures(drawn)) == 1
    assert "UMLClass" in files(drawn)["uxf"]
    assert progress
    before = {entry["name"] for entry in json.loads(files(drawn)["json"])["classes"]}
    for format_ in ("json", "uxf"):
        diagram = files(drawn)[format_]
        refined = await call("refine_diagram", diagram=diagram, feedback=LIBRARY.feedback)
        after = {entry["name"] for entry in json.loads(files(refined)["json"])["classes"]}
        assert after == before | {LIBRARY.added}


async def reads_code(call):
    sources = [{"name": "sea/ship.py", "content": "class Ship: ...\nclass Raft(Ship): ..."}]
    drawn = await call("draw_code", files=sources)
    assert "Open in draw.io: https://app.diagrams.net/#create=" in text_of(drawn)
    assert (
        pictures(drawn)
        and "sea/ship.py:2" in files(drawn)["json"]
        and not drawn.meta.get("umlbot/tabs")
    )
    sources[0]["content"] = "class Ship: ...\nclass Dock: ..."
    new = await call("update_diagram", diagram=files(drawn)["json"], files=sources, formats=["mmd"])
    assert files(new).keys() == {"mmd"} and {"+ Dock", "− Raft"} <= {*facts_of(new)["changes"]}
    tables = [{"name": "ships.sql", "content": "CREATE TABLE ship (id int PRIMARY KEY);"}]
    refused = await call("draw_code", files=tables, formats=["xmi"])
    assert refused.is_error and "There is no xmi file" in text_of(refused)
    er = files(await call("draw_code", files=tables, formats=["json", "xmi"]))
    assert er.keys() == {"json"}
    refused = await call("update_diagram", diagram=er["json"], files=tables, formats=["xmi"])
    assert refused.is_error and "There is no xmi file" in text_of(refused)


async def offers_reference(client, call):
    uris = [resource.uri for resource in (await client.list_resources()).resources]
    texts = {uri: (await client.read_resource(uri)).contents[0].text for uri in uris}
    assert texts.pop("uml://skill").startswith("---\nname: umlbot") and texts.pop(APP)
    read = {uri: json.loads(text) for uri, text in texts.items()}
    assert [entry["name"] for entry in read["uml://types"]] == list(read["uml://examples"])
    template = json.dumps(read["uml://templates"][0]["diagram"])
    assert pictures(await call("generate_uml_image", diagram_type="auto", code=template))
    prompts = (await client.list_prompts()).prompts
    assert {"class_diagram", "mermaid_diagram"} <= {prompt.name for prompt in prompts}
    for prompt in prompts:
        [message] = (await client.get_prompt(prompt.name, {"description": "A {shop}"})).messages
        assert read["uml://examples"][prompt.name.removesuffix("_diagram")] in message.content.text
        assert message.content.text.endswith("A {shop}")


@pytest.mark.parametrize("connect", [over_stdio, over_http])
@pytest.mark.slow
async def test_every_tool_resource_and_prompt(connect, tmp_path):
    called, progress = set(), []

    async def note(done, total, _message):
        progress.append((done, total))

    async with FakeModel() as model, connect(tmp_path, model.env()) as client:

        async def call(name, **arguments):
            called.add(name)
            return await client.call_tool(name, arguments, progress_callback=note)

        await draws_source(call)
        await checks_source(call)
        await draws_a_batch(call, progress)
        await models_and_refines(call, progress)
        await reads_code(call)
        await offers_reference(client, call)
        assert {tool.name for tool in (await client.list_tools()).tools} == called


@pytest.mark.slow
async def test_no_model_is_downloaded_unless_one_was_chosen(tmp_path):
    async with over_stdio(tmp_path, {}) as client:
        result = await client.call_tool("draw_requirements", {"requirements": "A shop has bikes."})
        await reads_code(lambda name, **arguments: client.call_tool(name, arguments))
    assert result.is_error
    assert "UMLBOT_MODEL=local" in text_of(result)


@pytest.mark.parametrize(
    ("diagram", "feedback", "message"),
    [
        ("A shop has bikes.", "Add a customer", "call draw_requirements"),
        (BROKEN, "Add e", "is not diagram JSON"),
        (FLOW, "```mermaid\nflowchart LR\n  A --> B\n```", "Say in words"),
    ],
)
async def test_refining_never_draws_something_else_instead(diagram, feedback, message):
    result = await ModellingTools(None).refine_diagram(diagram, feedback, None)
    assert result.is_error
    assert message in text_of(result)


@pytest.mark.slow
def test_http_needs_a_token_which_the_configuration_only_names(tmp_path):
    refused = umlbot("mcp", "--http", folder=tmp_path)
    assert refused.returncode == 1
    assert "UMLBOT_MCP_TOKEN" in refused.stderr
    (tmp_path / ".env").write_text(f"UMLBOT_MCP_TOKEN={TOKEN}")
    printed = umlbot("mcp", "--http", "--port", "8080", "--print-config", folder=tmp_path).stdout
    assert json.loads(printed)["mcpServers"]["umlbot"]["url"] == "http://127.0.0.1:8080/mcp"
    assert TOKEN not in printed


@pytest.mark.slow
async def test_no_tool_takes_a_path_or_fetches_an_address(tmp_path):
    (tmp_path / "local.py").write_text("class Hidden: ...")
    async with FakeRepositories() as host:
        host.branches = {("open/shop", "main"): {"a.py": "class Fetched: ..."}}
        async with over_stdio(
            tmp_path, {"UMLBOT_REPOSITORY_HOSTS": f"github={host.url}"}
        ) as client:
            results = [
                await client.call_tool(
                    "draw_requirements", {"requirements": f"{host.url}/open/shop"}
                ),
                await client.call_tool(
                    "draw_code", {"files": [{"name": "local.py", "content": ""}]}
                ),
            ]
    assert all(result.is_error for result in results)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_an_unknown_type_or_theme_is_asked_back(mode, tmp_path):
    answers, offered = ["mermaid", "forest", "er", None], []

    async def answer(_, asked):
        offered.append(json.dumps(asked.requested_schema))
        name = answers[len(offered) - 1]
        return (
            ElicitResult(action="accept", content={"name": name})
            if name
            else ElicitResult(action="decline")
        )

    async with over_stdio(tmp_path, {}, elicitation_callback=answer, mode=mode) as client:
        request = {"diagram_type": "mermiad", "code": FLOW, "theme": "forrest"}
        assert pictures(await client.call_tool("generate_uml_image", request))
        table = [{"name": "a.sql", "content": "CREATE TABLE ship (id INT PRIMARY KEY);"}]
        drawn = await client.call_tool("draw_code", {"files": table, "diagram_type": "tabels"})
        assert json.loads(files(drawn)["json"])["type"] == "er"
        assert "Nearest: mermaid" in text_of(await client.call_tool("generate_uml", request))
    assert len(offered) == 4 and all(
        f'"{name}"' in schema for name, schema in zip(answers[:3], offered, strict=False)
    )


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_batch_asks_once_for_its_types_and_once_for_its_themes(mode, tmp_path):
    answers = [
        {"name_1": "mermaid", "name_3": "graphviz"},
        {"name_1": "forest"},
        {"name_3": "auto"},
        None,
    ]
    forms = []

    async def answer(_, asked):
        forms.append(list(asked.requested_schema["properties"]))
        content = answers[len(forms) - 1]
        return ElicitResult(action="accept" if content else "decline", content=content)

    items = [
        {"diagram_type": "mermiad", "code": FLOW, "theme": "forrest"},
        {"diagram_type": "mermaid", "code": FLOW},
        {"diagram_type": "grafviz", "code": "digraph { a -> b }"},
    ]
    async with over_stdio(tmp_path, {}, elicitation_callback=answer, mode=mode) as client:
        assert len(pictures(await client.call_tool("generate_uml_batch", {"items": items}))) == 3
        assert len(pictures(await client.call_tool("generate_uml_batch", {"items": items}))) == 2
        declined = await client.call_tool("generate_uml_batch", {"items": items})
    assert len(pictures(declined)) == 1 and "Nearest: mermaid" in text_of(declined)
    assert forms == [["name_1", "name_3"], ["name_1"], *[["name_1", "name_3"]] * 2]


@pytest.mark.slow
async def test_a_link_that_is_too_long_comes_as_its_file_once(tmp_path):
    code = "classDiagram" + "".join(f"\n  Member --> K{n**7}" for n in range(30))
    async with over_stdio(tmp_path, {}) as client:
        request = {"diagram_type": "auto", "code": code}
        drawn = await client.call_tool("generate_uml", request)
        asked_for = await client.call_tool("generate_uml", request | {"output_format": "drawio"})
    assert "too large for a link to draw.io. Open diagram.drawio" in text_of(drawn)
    (file,), (own,) = ([b for b in r.content if b.type == "resource"] for r in (drawn, asked_for))
    assert (str(file.resource.uri), file.annotations.audience) == (str(own.resource.uri), ["user"])
    assert base64.b64decode(file.resource.blob).decode() == own.resource.text


def test_no_file_stands_in_for_a_servers_link_and_none_that_is_huge():
    def told(name, language, size):
        link = Link(name, "x" * 4000, SourceDiagram(language=language, text="x" * size))
        return [getattr(block, "text", "a file") for block in _links_or_files([link], (), "d")]

    assert told("Kroki", "graphviz", 10) == []
    assert told("Mermaid Live", "mermaid", 10)[1:] == ["a file"]
    (advice,) = told("Mermaid Live", "mermaid", 300_000)
    assert advice.endswith("Ask for the format mmd.")

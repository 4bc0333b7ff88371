"""Our app in Chromium, inside the official bridge for hosts, with the real server behind it."""

import asyncio
import json
import os
import subprocess
from pathlib import Path

import pytest
from mcp.client.extension import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID
from selenium.webdriver.support.select import Select

from tests.console import chromium, peers
from tests.umlbot.test_mcp import BROKEN, FLOW, over_stdio

HOST = """
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
window.seen = [];
window.host = async (page, result) => {
  const frame = document.createElement("iframe");
  Object.assign(frame, { sandbox: "allow-scripts", width: 760 });
  document.body.append(frame);
  const abilities = { serverTools: {}, openLinks: {}, downloadFile: {} };
  const bridge = new AppBridge(null, { name: "test", version: "1" }, abilities);
  bridge.oncalltool = (call) => new Promise((done) => { window.answer = done; seen.push(call); });
  bridge.onopenlink = bridge.ondownloadfile = async (request) => (seen.push(request), {});
  bridge.onsizechange = ({ height }) => (frame.height = height);
  bridge.oninitialized = () => bridge.sendToolResult(result);
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = page;
};
"""


def as_sent(result):
    return result.model_dump(mode="json", by_alias=True, exclude_none=True)


@pytest.mark.slow
async def test_a_batch_is_tabs_that_can_be_drawn_again(tmp_path):
    bundler = [peers() / "node_modules/.bin/esbuild", "--bundle"]
    script = subprocess.run(
        bundler, input=HOST.encode(), cwd=peers(), capture_output=True, check=True
    )
    (tmp_path / "host.js").write_bytes(script.stdout)
    (tmp_path / "host.html").write_text(
        '<meta charset="utf-8"><body><script src="host.js"></script>'
    )
    apps = advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})
    sources = [("class", "title Sea\nShip --> Dock"), ("mermaid", FLOW), ("graphviz", BROKEN)]

    async with over_stdio(tmp_path, {}, extensions=[apps]) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        (app,) = (
            await client.read_resource(tools["generate_uml_batch"].meta["ui"]["resourceUri"])
        ).contents
        assert app.mime_type == APP_MIME_TYPE
        items = [{"diagram_type": type_, "code": code} for type_, code in sources]
        batch = await client.call_tool("generate_uml_batch", {"items": items})
        with chromium(tmp_path) as browser:
            driver = browser.driver

            def asked_of_host():
                driver.switch_to.default_content()
                request = browser.until(lambda _: browser.run("seen.shift()"))
                driver.switch_to.frame(0)
                return request

            async def choose(menu, option):
                Select(
                    driver.find_element("css selector", f"[aria-label={menu}]")
                ).select_by_visible_text(option)
                call = await asyncio.to_thread(asked_of_host)
                result = await client.call_tool(call["name"], call["arguments"])
                driver.switch_to.default_content()
                browser.run(f"answer({json.dumps(as_sent(result))})")
                driver.switch_to.frame(0)

            driver.get((tmp_path / "host.html").as_uri())
            driver.execute_script("host(...arguments)", app.text, as_sent(batch))
            driver.switch_to.frame(0)
            browser.sees("Diagram 3")
            await choose("Theme", "dark")
            browser.until(lambda _: browser.run("document.documentElement.className") == "dark")
            if folder := os.environ.get("SCREENSHOTS"):
                driver.save_screenshot(Path(folder, "app.png"))
            await choose("Download", "uxf")
            assert "Ship" in asked_of_host()["contents"][0]["resource"]["text"]
            browser.press("draw.io ↗")
            assert asked_of_host()["url"].startswith("https://app.diagrams.net/#")
            browser.press("Diagram 3")
            browser.sees("line 3")
            assert not [said for said in browser.complaints() if "host.js" not in said]


@pytest.mark.slow
async def test_a_diagram_from_code_has_its_tab_however_long_its_json_is(tmp_path):
    apps = advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})
    files = [{"name": "a.py", "content": "class Ship: ...\nclass Ferry(Ship): ..."}]
    limit = {"UMLBOT_MAX_SOURCE_CHARACTERS": "100"}
    async with over_stdio(tmp_path, limit, extensions=[apps]) as client:
        (tab,) = (await client.call_tool("draw_code", {"files": files})).meta["umlbot/tabs"]
    assert sorted(part["text"] for part in tab["parts"]) == ["Ferry", "Ship"]

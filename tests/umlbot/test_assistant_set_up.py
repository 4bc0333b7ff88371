"""`umlbot mcp --setup`, and the skill file."""

import json
import re
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from bot.config.settings import Settings
from diagram.io.files import load_diagram
from diagram.rules import check
from render.engines.finding import Source
from umlbot.cli.commands import app
from umlbot.mcp.clients import configuration, skill_text
from umlbot.mcp.server import open_server
from umlbot.result import UmlbotError

ENTRY = {"command": sys.executable, "args": ["-m", "umlbot", "mcp"]}
THEIRS = '\ufeff{\r\n\t// Mine, für alle\r\n\t"servers": {\r\n'
THEIRS += '\t\t"x": {"env": {"KEY": "s3cret"}}, /* } */\r\n\t},\r\n}\r\n'


@pytest.fixture
def set_up(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_CONFIG_HOME", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
    return lambda *words: (
        CliRunner().invoke(app, ["mcp", "--setup", *words], catch_exceptions=False).stdout
    )


@pytest.mark.skipif(sys.platform != "linux", reason="the paths are Linux's")
@pytest.mark.parametrize(
    ("client", "path", "key"),
    [
        ("claude-desktop", ".config/Claude/claude_desktop_config.json", "mcpServers"),
        ("cursor", ".cursor/mcp.json", "mcpServers"),
        ("vscode", ".config/Code/User/mcp.json", "servers"),
        ("codex", ".codex/config.toml", "mcp_servers"),
    ],
)
def test_each_client_gets_its_entry_once(client, path, key, set_up, tmp_path):
    assert sys.executable in set_up(client, "--dry-run") and not [*tmp_path.iterdir()]
    set_up(client)
    parse = tomllib.loads if client == "codex" else json.loads
    assert parse((tmp_path / path).read_text()) == {key: {"umlbot": ENTRY}}
    assert "already" in set_up(client) and not [*tmp_path.rglob("*.bak")]


def test_the_rest_of_a_file_stays_and_no_backup_is_overwritten(set_up, tmp_path):
    (file := tmp_path / "mcp.json").write_bytes(THEIRS.encode())
    file.chmod(0o600)
    said = set_up("vscode", "--file", str(file), "--dry-run") + set_up(
        "vscode", "--file", str(file)
    )
    before, after = THEIRS.encode().split(b'"servers": {')
    assert file.read_bytes().startswith(before) and file.read_bytes().endswith(after)
    set_up("vscode", "--file", str(file), "--http")
    assert "${env:UMLBOT_MCP_TOKEN}" in file.read_text() and "args" not in file.read_text()
    backup = tmp_path / "mcp.json.bak"
    assert backup.read_bytes() == THEIRS.encode() and backup.stat().st_mode & 0o777 == 0o600
    assert "s3cret" not in said and len([*tmp_path.glob("*.bak")]) == 2


def test_toml_keeps_its_comments_and_our_entry_its_settings():
    theirs = '# Mine\nmodel = "o"  # good\n\n'
    theirs += '[mcp_servers.umlbot]\nurl = "x"\nenv = { A = "b" }\n\n[z]\ny = 1\n'
    written = configuration("codex", "", theirs)
    assert written.startswith('# Mine\nmodel = "o"  # good\n') and written.endswith("[z]\ny = 1\n")
    assert tomllib.loads(written)["mcp_servers"] == {"umlbot": ENTRY | {"env": {"A": "b"}}}


@pytest.mark.parametrize(
    "theirs",
    [
        "[mcp_servers.a]\n[projects.p]\n[mcp_servers.b]",
        'mcp_servers.a.command = "x"\nmodel = "m"\n',
    ],
)
def test_scattered_tables_stay_as_they_are(theirs):
    due, written = tomllib.loads(theirs), configuration("codex", "", theirs)
    due["mcp_servers"]["umlbot"] = ENTRY
    assert written.startswith(theirs) and tomllib.loads(written) == due
    assert (
        "url" in tomllib.loads(configuration("codex", "http://h", written))["mcp_servers"]["umlbot"]
    )


OTHERS = st.dictionaries(
    st.sampled_from(["env", "a", '"}', "ü"]), st.text() | st.integers() | st.none()
)


@given(OTHERS, st.none() | OTHERS, st.none() | OTHERS, st.sampled_from([None, 2, "\t"]))
def test_nothing_but_our_keys_changes(top, servers, own, indent):
    mine = {} if own is None else {"umlbot": own | {"url": "old"}}
    theirs = top if servers is None else top | {"mcpServers": servers | mine}
    written = configuration("cursor", "", json.dumps(theirs, indent=indent))
    kept = {} if servers is None else own or {}
    assert json.loads(written) == top | {"mcpServers": (servers or {}) | {"umlbot": ENTRY | kept}}


@pytest.mark.parametrize(
    "content", [b'{"mcpServers": {', b"[]", b'{"mcpServers": 3}', b"\xff\xfe{\0}\0", b"{} {}"]
)
def test_a_file_that_cannot_be_read_is_left_alone(content, set_up, tmp_path):
    (file := tmp_path / "mcp.json").write_bytes(content)
    with pytest.raises(UmlbotError, match="left it as it is"):
        set_up("cursor", "--file", str(file))
    assert file.read_bytes() == content


def test_open_webui_is_told_and_claude_desktop_takes_no_address(set_up):
    assert "http://127.0.0.1:3002/mcp" in set_up("open-webui")
    with pytest.raises(UmlbotError, match="Leave out --http"):
        set_up("claude-desktop", "--http")


async def test_the_skill_names_every_tool_and_its_examples_are_sound(drawer):
    async with open_server(Settings()) as server:
        assert all(f"`{tool.name}`" in skill_text() for tool in await server.list_tools())
    found = re.findall(r"```json\n(.*?)```", skill_text(), re.S)
    assert len(found) == 9
    for example in found:
        assert not check(load_diagram(example).diagram)
        assert not (await drawer.sources.render(Source(example))).warnings

"""Our entry in the configuration of each assistant, and writing it there."""

import json
import os
import shutil
import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import tomlkit
from platformdirs import user_config_path

from umlbot.mcp.json_file import with_entry
from umlbot.output import numbered
from umlbot.result import UmlbotError

PATH = "/mcp"
Client = Literal["claude-desktop", "cursor", "vscode", "codex", "open-webui"]
Entry = dict[str, Any]

_NAME, _TOKEN = "umlbot", "UMLBOT_MCP_TOKEN"
# We replace these. Any other key of the entry, such as `env`, is the user's.
_OUR_KEYS = ("type", "command", "args", "url", "headers", "bearer_token_env_var")
_BEARER = {"headers": {"Authorization": f"Bearer ${{env:{_TOKEN}}}"}}


@dataclass(frozen=True)
class _Assistant:
    title: str
    file: Callable[[], Path]
    key: str
    # What an entry has beside its `url`. None if the file takes no such entry.
    over_http: Entry | None


def _of_app(*parts: str) -> Path:
    return user_config_path(roaming=True).joinpath(*parts)


ASSISTANTS: dict[Client, _Assistant] = {
    "claude-desktop": _Assistant(
        "Claude Desktop",
        lambda: _of_app("Claude", "claude_desktop_config.json"),
        "mcpServers",
        None,
    ),
    "cursor": _Assistant("Cursor", lambda: Path.home() / ".cursor/mcp.json", "mcpServers", _BEARER),
    "vscode": _Assistant(
        "VS Code",
        lambda: _of_app("Code", "User", "mcp.json"),
        "servers",
        {"type": "http"} | _BEARER,
    ),
    "codex": _Assistant(
        "Codex",
        lambda: Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "config.toml",
        "mcp_servers",
        {"bearer_token_env_var": _TOKEN},
    ),
}


def skill_text() -> str:
    return files(__package__).joinpath("SKILL.md").read_text("utf-8")


def usual_configuration(url: str) -> str:
    """For stdio, or for HTTP at `url`. No entry holds a secret."""
    http = {"type": "http", "url": url, "headers": {"Authorization": f"Bearer ${{{_TOKEN}}}"}}
    return json.dumps({"mcpServers": {_NAME: http if url else _over_stdio()}}, indent=2)


def configuration(client: Client, url: str, existing: str = "") -> str:
    if client == "open-webui":
        return (
            "In Open WebUI, add a tool server under Admin Settings, External Tools:\n"
            f"Type: MCP (Streamable HTTP)\nURL: {url}\nAuth: Bearer, with the value of {_TOKEN}\n"
            "It needs `umlbot mcp --http` running. If Open WebUI is in a container, add\n"
            "`--host 0.0.0.0` to that, and write host.docker.internal in the URL.\n"
        )
    assistant, entry = ASSISTANTS[client], _over_stdio()
    if url:
        if assistant.over_http is None:
            raise UmlbotError(f"{assistant.title}'s file only starts programs. Leave out --http.")
        entry = {"url": url} | assistant.over_http
    if client != "codex":
        return with_entry(existing, (assistant.key, _NAME), entry, _OUR_KEYS)
    return _with_table(existing, assistant.key, entry)


def _with_table(text: str, key: str, entry: Entry) -> str:
    """tomlkit can misplace a key among scattered tables, so the result is read back."""
    due = tomllib.loads(text)
    own = due.setdefault(key, {}).get(_NAME)
    due[key][_NAME] = entry | {k: v for k, v in (own or {}).items() if k not in _OUR_KEYS}
    if own is None:
        new = f"{text}\n" * bool(text) + tomlkit.dumps({key: {_NAME: entry}})
    else:
        document: Any = tomlkit.parse(text)
        table = document[key][_NAME]
        for name in own.keys() - due[key][_NAME].keys():
            del table[name]
        table.update(entry)
        new = tomlkit.dumps(document)
    if tomllib.loads(new) != due:
        raise ValueError("it would change more than our entry")
    return new


def set_up(client: Client, url: str, file: Path | None, *, is_dry: bool) -> str:
    """Gives what there is to say, which never quotes the file: it may hold other servers' keys."""
    fresh = configuration(client, url)
    if client not in ASSISTANTS:
        return fresh
    file = file or ASSISTANTS[client].file()
    try:
        old = file.read_bytes().decode() if file.exists() else ""
        new = configuration(client, url, old)
        if new == old:
            return f"{file} has the entry already."
        if is_dry:
            return f"This would go into {file}, beside what is there:\n{fresh}"
        kept = f" The earlier file is {_backup(file)}." if old else ""
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(new.encode())
    except OSError as error:
        raise UmlbotError(f"I cannot use {file}: {error.strerror}.") from None
    except (ValueError, AttributeError, TypeError):
        raise UmlbotError(
            f"I cannot read {file}, and left it as it is. Mend it, or add this by hand:\n{fresh}"
        ) from None
    return f"umlbot is in {file}.{kept} Restart {ASSISTANTS[client].title}."


def _over_stdio() -> Entry:
    return {"command": sys.executable, "args": ["-m", "umlbot", "mcp"]}


def _backup(file: Path) -> Path:
    names = (file.with_name(f"{name}.bak") for name in numbered(file.name))
    return Path(shutil.copy2(file, next(name for name in names if not name.exists())))

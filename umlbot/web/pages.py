"""The console's pages, and what each of them shows."""

import contextlib
import json
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from adapters.channel import Finding
from adapters.slack.manifest import manifest_for
from bot.config.settings import Settings, SettingsError
from bot.limits import budget
from bot.store.base import Store, StoreError
from bot.store.opening import answered_within
from umlbot.operations import journal
from umlbot.operations.doctor import SERVICE, state_of_service
from umlbot.operations.effective_settings import effective_settings
from umlbot.operations.engine_states import drawn_examples, engine_states
from umlbot.operations.logs import Entry, details
from umlbot.operations.messengers import slack_oauth
from umlbot.rendering import open_drawer
from umlbot.web.checkup import Checkup, worst_first
from umlbot.web.usage import hourly_use

Values = dict[str, Any]

_ROWS = 200
_PATIENCE = 10
_SHORT_PATIENCE = 1
_LEVELS = ("debug", "info", "warning", "error")
_SOME_URL = "https://umlbot.example.org"
_DONE = {
    "retried": "The message is back in its thread's queue.",
    "discarded": "The message is deleted.",
    "gone": "That message is no longer here.",
}


@dataclass(frozen=True)
class Visit:
    settings: Settings
    open_store: Callable[[], AbstractAsyncContextManager[Store]]
    checkup: Checkup
    query: Mapping[str, str]

    @contextlib.asynccontextmanager
    async def store(self, seconds: float = _PATIENCE) -> AsyncIterator[Store]:
        async with answered_within(seconds), self.open_store() as store:
            yield store


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    values: Callable[[Visit], Awaitable[Values]]

    @property
    def template(self) -> str:
        return self.path or "set-up"


async def _set_up(visit: Visit) -> Values:
    settings = visit.settings
    http = bool(settings.slack_signing_secret and not settings.slack_app_token)
    url = settings.public_url or _SOME_URL
    try:
        oauth = slack_oauth(settings) is not None
    except SettingsError:
        # Half set up. The checks say what is missing, and some of that needs the app first.
        oauth = True
    if "slack" in visit.query:
        http = visit.query["slack"] == "http"
    # A copy, or a check that ends meanwhile would look done and lack its last findings.
    report = (await visit.checkup.report()).model_copy(deep=True)
    checked = [finding for finding in report.findings if finding.subject != SERVICE]
    return {
        "checkup": report,
        "findings": worst_first([*await _state_of_service(visit), *checked]),
        "manifest": json.dumps(manifest_for(url, http=http, oauth=oauth), indent=2),
        "http": http,
        "stand_in": _SOME_URL if (http or oauth) and not settings.public_url else "",
    }


async def _settings(visit: Visit) -> Values:
    findings = await _state_of_service(visit)
    return {"settings": effective_settings(visit.settings), "findings": findings}


async def _state_of_service(visit: Visit) -> list[Finding]:
    """These pages also work without the store."""
    with contextlib.suppress(StoreError):
        async with visit.store(_SHORT_PATIENCE) as store:
            return await state_of_service(store)
    return []


async def _activity(visit: Visit) -> Values:
    async with visit.store() as store:
        return {
            "backlog": await store.backlog(),
            "processes": await journal.read_processes(store.shared),
            "turns": (await journal.read_activity(store.shared))[:_ROWS],
        }


async def _failed(visit: Visit) -> Values:
    async with visit.store() as store:
        failed = await store.set_aside(_ROWS)
        threads = [await store.load(id_) for id_ in {entry.conversation for entry in failed}]
        return {
            "failed": failed,
            "chats": {thread.id: thread.place.chat_key for thread in threads if thread},
            "total": (await store.backlog()).set_aside,
            "done": _DONE.get(visit.query.get("done", "")),
        }


async def _logs(visit: Visit) -> Values:
    level, wanted = visit.query.get("level", ""), visit.query.get("find", "").strip()
    ranks = logging.getLevelNamesMapping()
    async with visit.store() as store:
        entries = await journal.read_log(store.shared)
    matching = [
        (entry, details(entry))
        for entry in entries
        if ranks.get(entry["level"].upper(), 0) >= ranks.get(level.upper(), 0)
        and all(word in _searched(entry) for word in wanted.casefold().split())
    ]
    return {"entries": matching[:_ROWS], "levels": _LEVELS, "level": level, "find": wanted}


def _searched(entry: Entry) -> str:
    """With the details as the page prints them."""
    pairs = (f"{name}={value}" for name, value in details(entry).items())
    return " ".join((*map(str, entry.values()), *pairs)).casefold()


async def _usage(visit: Visit) -> Values:
    days = [budget.today() - timedelta(back) for back in range(budget.DAYS_KEPT)]
    day = next((day for day in days if str(day) == visit.query.get("day")), days[0])
    async with visit.store() as store:
        chats = (await budget.usage_by_chat(store, day)).items()
        return {
            "settings": visit.settings,
            "days": days,
            "day": day,
            "tokens_today": await budget.tokens_today(store),
            "chats": sorted(chats, key=lambda row: -row[1].input_tokens - row[1].output_tokens),
            "hours": (await hourly_use(store)).items(),
        }


async def _engines(visit: Visit) -> Values:
    async with open_drawer(visit.settings) as drawer:
        states, types = await engine_states(drawer), await drawer.sources.engines.types()
        examples = await drawn_examples(drawer) if "draw" in visit.query else []
    working = {engine.info.name for engine in states if engine.state == "ok"}
    by_engines: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for type_ in types:
        by_engines[tuple(name for name in type_.engines if name in working)].append(type_.name)
    rows = sorted(by_engines.items(), key=lambda row: not row[0])
    return {"engines": states, "types_by_engines": rows, "examples": examples}


async def _assistants(visit: Visit) -> Values:
    # Only this page needs the protocol's library.
    from umlbot.mcp import clients, server

    async with server.open_server(visit.settings) as assistant:
        tools = await assistant.list_tools()
    entries = {name: clients.configuration(name, "") for name in clients.ASSISTANTS}
    entries["open-webui"] = clients.configuration("open-webui", f"http://HOST:3002{clients.PATH}")
    return {"tools": tools, "entries": entries}


PAGES = (
    Page("", "Set-up", _set_up),
    Page("activity", "Activity", _activity),
    Page("failed", "Failed messages", _failed),
    Page("logs", "Logs", _logs),
    Page("usage", "Usage", _usage),
    Page("engines", "Engines", _engines),
    Page("assistants", "Assistants", _assistants),
    Page("settings", "Settings", _settings),
)

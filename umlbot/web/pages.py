"""The console's pages, and what each of them shows."""

import asyncio
import contextlib
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any

from adapters.slack.manifest import manifest
from bot.settings import Settings
from bot.store.base import Store, StoreError
from umlbot.logs import details
from umlbot.web import journal
from umlbot.web.checkup import Checkup
from umlbot.web.effective_settings import effective_settings

Values = dict[str, Any]

_ROWS = 200
_PATIENCE = 10
_LEVELS = ("debug", "info", "warning", "error")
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
    async def store(self) -> AsyncIterator[Store]:
        try:
            async with asyncio.timeout(_PATIENCE), self.open_store() as store:
                yield store
        except TimeoutError:
            raise StoreError(f"The store did not answer within {_PATIENCE} s.") from None


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    values: Callable[[Visit], Awaitable[Values]]

    @property
    def template(self) -> str:
        return self.path or "set-up"


async def _set_up(visit: Visit) -> Values:
    if visit.checkup.started is None:
        visit.checkup.start()
    return {"checkup": visit.checkup, "manifest": json.dumps(manifest(), indent=2)}


async def _settings(visit: Visit) -> Values:
    return {"settings": effective_settings(visit.settings)}


async def _activity(visit: Visit) -> Values:
    async with visit.store() as store:
        return {
            "backlog": await store.backlog(),
            "processes": await journal.read_processes(store.shared),
            "turns": (await journal.read_activity(store.shared))[:_ROWS],
        }


async def _failed(visit: Visit) -> Values:
    async with visit.store() as store:
        return {
            "failed": await store.set_aside(_ROWS),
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
        and any(wanted.casefold() in str(value).casefold() for value in entry.values())
    ]
    return {"entries": matching[:_ROWS], "levels": _LEVELS, "level": level, "find": wanted}


PAGES = (
    Page("", "Set-up", _set_up),
    Page("activity", "Activity", _activity),
    Page("failed", "Failed messages", _failed),
    Page("logs", "Logs", _logs),
    Page("settings", "Settings", _settings),
)

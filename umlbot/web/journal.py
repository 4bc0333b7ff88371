"""Each process leaves its log, its turns and a sign of life in the store, for any console."""

import asyncio
import contextlib
import json
import logging
import os
import socket
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Collection
from typing import TypeVar

from pydantic import BaseModel

import umlbot
from bot.observing import Activity, unsaved_activity
from bot.settings import Settings
from bot.store.base import Shared, StoreError
from umlbot.logs import Entries, Entry
from umlbot.masking import Mask

T = TypeVar("T")

_KEPT = 1000
_ACTIVITY, _PROCESSES = "activity", "processes"
# Apart, so that a busy hour does not push the night's errors out.
_ROUTINE, _TROUBLE = "log", "log/warnings"
_LONGEST_FIELD = 6000
_SAVE_INTERVAL = 1
_HEARTBEAT = 5
_PATIENCE = 2


class Process(BaseModel):
    name: str
    role: str
    version: str
    started: float
    connected: list[str] = []


async def read_log(shared: Shared) -> list[Entry]:
    """The latest first."""
    stored = await shared.entries(_ROUTINE) + await shared.entries(_TROUBLE)
    entries = [json.loads(entry) for _, entry in stored]
    return sorted(entries, key=lambda entry: entry["time"])[::-1]


async def read_activity(shared: Shared) -> list[Activity]:
    """The latest first."""
    turns = [Activity.model_validate_json(entry) for _, entry in await shared.entries(_ACTIVITY)]
    return sorted(turns, key=lambda turn: turn.at, reverse=True)


async def read_processes(shared: Shared) -> list[Process]:
    alive = map(Process.model_validate_json, (await shared.items(_PROCESSES)).values())
    return sorted(alive, key=lambda process: (process.role, process.name))


@contextlib.asynccontextmanager
async def keeping_journal(
    settings: Settings, shared: Shared, role: str, connected: Collection[str]
) -> AsyncIterator[None]:
    journal = _Journal(settings, shared, role, connected)
    unsaved_activity.clear()
    logging.root.addHandler(journal)
    saving = asyncio.create_task(journal.save_regularly())
    try:
        yield
    finally:
        logging.root.removeHandler(journal)
        saving.cancel()
        await asyncio.wait([saving])
        await journal.sign_off()


class _Journal(logging.Handler):
    def __init__(
        self, settings: Settings, shared: Shared, role: str, connected: Collection[str]
    ) -> None:
        super().__init__()
        # Never with text, whatever the setting: `forget` does not reach this copy.
        self._entries = Entries(settings, with_text=False)
        self._mask = Mask(settings)
        self._shared = shared
        self._connected = connected
        self._unsaved = {name: deque[Entry](maxlen=_KEPT) for name in (_ROUTINE, _TROUBLE)}
        self._process = Process(
            name=f"{socket.gethostname()}:{os.getpid()}",
            role=role,
            version=umlbot.__version__,
            started=time.time(),
        )

    def emit(self, record: logging.LogRecord) -> None:
        try:
            entry = self._entries.of(record) | {"process": self._process.name}
        except Exception:
            self.handleError(record)
        else:
            # The end of a traceback says the most.
            self._unsaved[_TROUBLE if record.levelno >= logging.WARNING else _ROUTINE].append(
                {k: v[-_LONGEST_FIELD:] if isinstance(v, str) else v for k, v in entry.items()}
            )

    async def save_regularly(self) -> None:
        next_beat = 0.0
        while True:
            # Others report an outage. What is unsaved waits for its end.
            with contextlib.suppress(StoreError):
                await self._save()
                connected = sorted(self._connected)
                if time.monotonic() >= next_beat or connected != self._process.connected:
                    self._process.connected = connected
                    alive = self._process.model_dump_json()
                    await self._shared.put(_PROCESSES, self._process.name, alive, 3 * _HEARTBEAT)
                    next_beat = time.monotonic() + _HEARTBEAT
            await asyncio.sleep(_SAVE_INTERVAL)

    async def sign_off(self) -> None:
        with contextlib.suppress(StoreError, TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                await self._save()
                await self._shared.delete(_PROCESSES, self._process.name)

    async def _save(self) -> None:
        await self._move(unsaved_activity, _ACTIVITY, self._masked)
        for name, unsaved in self._unsaved.items():
            await self._move(unsaved, name, json.dumps)

    async def _move(self, unsaved: deque[T], name: str, write: Callable[[T], str]) -> None:
        batch = [unsaved.popleft() for _ in range(len(unsaved))]
        try:
            if batch:
                await self._shared.append(name, [write(item) for item in batch], _KEPT)
        except StoreError:
            unsaved.extend(batch + [unsaved.popleft() for _ in range(len(unsaved))])
            raise

    def _masked(self, turn: Activity) -> str:
        return turn.model_copy(update={"cause": self._mask(turn.cause)}).model_dump_json()

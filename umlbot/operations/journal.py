"""Each process leaves its log, its turns and a sign of life in the store, for any console."""

import asyncio
import contextlib
import json
import logging
import os
import socket
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping
from typing import TypeVar

from pydantic import BaseModel

from bot.config.settings import Settings
from bot.metrics import UNDELIVERED, Activity, unsaved_activity
from bot.store.base import Shared, StoreError
from umlbot.operations.effective_settings import SettingChanges
from umlbot.operations.logs import Entries, Entry
from umlbot.operations.masking import Mask
from umlbot.release import VERSION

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
    # By platform: why it does not work at the moment.
    troubles: dict[str, str] = {}
    # The variables whose new value waits for a restart.
    changed: list[str] = []
    # What is wrong with its settings as they stand now.
    settings_fault: str = ""


async def read_log(shared: Shared) -> list[Entry]:
    """The latest first."""
    stored = await shared.entries(_ROUTINE) + await shared.entries(_TROUBLE)
    entries = [json.loads(entry) for _, entry in stored]
    return sorted(entries, key=lambda entry: entry["time"])[::-1]


async def read_activity(shared: Shared) -> list[Activity]:
    """The latest first."""
    records = [Activity.model_validate_json(entry) for _, entry in await shared.entries(_ACTIVITY)]
    turns, latest = [], dict[str, Activity]()
    for record in sorted(records, key=lambda record: record.at):
        turn = latest.get(record.session) if record.outcome == UNDELIVERED else None
        if turn is None:
            turns.append(record)
            latest[record.session] = record
        elif turn.outcome == "ok":
            turn.outcome, turn.cause = record.outcome, record.cause
    return turns[::-1]


async def read_processes(shared: Shared) -> list[Process]:
    alive = map(Process.model_validate_json, (await shared.items(_PROCESSES)).values())
    return sorted(alive, key=lambda process: (process.role, process.name))


def process_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


@contextlib.contextmanager
def kept_log(settings: Settings) -> Iterator["KeptLog"]:
    logging.root.addHandler(handler := KeptLog(settings))
    try:
        yield handler
    finally:
        logging.root.removeHandler(handler)


@contextlib.asynccontextmanager
async def keeping_journal(
    settings: Settings,
    shared: Shared,
    role: str,
    connected: Collection[str],
    troubles: Mapping[str, str],
) -> AsyncIterator[None]:
    unsaved_activity.clear()
    with kept_log(settings) as own_log:
        journal = _Journal(settings, shared, own_log, role, connected, troubles)
        saving = asyncio.create_task(journal.save_regularly())
        try:
            yield
        finally:
            saving.cancel()
            await asyncio.wait([saving])
            await journal.sign_off()


class KeptLog(logging.Handler):
    """Holds this process's log until it is saved."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        # Never with text, whatever the setting: `forget` does not reach this copy.
        self._entries = Entries(settings, with_text=False)
        self._unsaved = {name: deque[Entry](maxlen=_KEPT) for name in (_ROUTINE, _TROUBLE)}
        self._process = process_name()

    def emit(self, record: logging.LogRecord) -> None:
        try:
            entry = self._entries.of(record) | {"process": self._process}
        except Exception:
            self.handleError(record)
        else:
            # The end of a traceback says the most.
            self._unsaved[_TROUBLE if record.levelno >= logging.WARNING else _ROUTINE].append(
                {k: v[-_LONGEST_FIELD:] if isinstance(v, str) else v for k, v in entry.items()}
            )

    async def save(self, shared: Shared) -> None:
        for name, unsaved in self._unsaved.items():
            await _move(unsaved, shared, name, json.dumps)


class _Journal:
    def __init__(
        self,
        settings: Settings,
        shared: Shared,
        own_log: KeptLog,
        role: str,
        connected: Collection[str],
        troubles: Mapping[str, str],
    ) -> None:
        self._mask = Mask(settings)
        self._changes = SettingChanges(settings)
        self._shared = shared
        self._log = own_log
        self._connected = connected
        self._troubles = troubles
        self._process = Process(
            name=process_name(), role=role, version=VERSION, started=time.time()
        )

    async def save_regularly(self) -> None:
        next_beat, saved = 0.0, ""
        while True:
            # Others report an outage. What is unsaved waits for its end.
            with contextlib.suppress(StoreError):
                await self._save()
                if (alive := self._sign_of_life()) != saved or time.monotonic() >= next_beat:
                    await self._shared.put(_PROCESSES, self._process.name, alive, 3 * _HEARTBEAT)
                    next_beat, saved = time.monotonic() + _HEARTBEAT, alive
            await asyncio.sleep(_SAVE_INTERVAL)

    async def sign_off(self) -> None:
        with contextlib.suppress(StoreError, TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                await self._save()
                await self._shared.delete(_PROCESSES, self._process.name)

    def _sign_of_life(self) -> str:
        process = self._process
        process.troubles = {name: self._mask(why) for name, why in self._troubles.items() if why}
        process.connected = sorted(set(self._connected) - process.troubles.keys())
        process.changed, process.settings_fault = self._changes.since_start()
        return process.model_dump_json()

    async def _save(self) -> None:
        await _move(unsaved_activity, self._shared, _ACTIVITY, self._masked)
        await self._log.save(self._shared)

    def _masked(self, turn: Activity) -> str:
        return turn.model_copy(update={"cause": self._mask(turn.cause)}).model_dump_json()


async def _move(unsaved: deque[T], shared: Shared, name: str, write: Callable[[T], str]) -> None:
    batch = [unsaved.popleft() for _ in range(len(unsaved))]
    try:
        if batch:
            await shared.append(name, [write(item) for item in batch], _KEPT)
    except StoreError:
        unsaved.extend(batch + [unsaved.popleft() for _ in range(len(unsaved))])
        raise

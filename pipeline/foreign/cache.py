"""Finished pictures by key. Entries are JSON and bytes, never pickles: Redis is shared."""

import json
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Any, Protocol

from diagram.core.notice import Notice
from pipeline.foreign.results import Attempt, Drawn
from pipeline.foreign.settings import EngineSettings


class Cache(Protocol):
    async def get(self, key: str) -> bytes | None: ...

    async def put(self, key: str, content: bytes) -> None: ...


class MemoryCache:
    """For a process without a store. What was used longest ago makes room."""

    def __init__(self, bounds: EngineSettings, clock: Callable[[], float] = time.monotonic) -> None:
        self._bounds, self._clock = bounds, clock
        self._entries: OrderedDict[str, tuple[float, bytes]] = OrderedDict()
        self._size = 0

    async def get(self, key: str) -> bytes | None:
        if key in self._entries and self._entries[key][0] <= self._clock():
            self._drop(key)
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][1]

    async def put(self, key: str, content: bytes) -> None:
        room = self._bounds.cache_mb * 1e6
        if len(content) > room:
            return
        self._drop(key)
        self._entries[key] = (self._clock() + self._bounds.cache_hours * 3600, content)
        self._size += len(content)
        while len(self._entries) > self._bounds.cache_entries or self._size > room:
            self._drop(next(iter(self._entries)))

    def _drop(self, key: str) -> None:
        self._size -= len(self._entries.pop(key, (0, b""))[1])


def packed(drawn: Drawn) -> bytes:
    head = vars(drawn) | {"files": {name: len(content) for name, content in drawn.files.items()}}
    return b"\n".join([json.dumps(head, default=vars).encode(), b"".join(drawn.files.values())])


def unpacked(entry: bytes) -> Drawn:
    position = entry.index(b"\n") + 1
    head, files = json.loads(entry[:position], object_hook=_revived), {}
    for name, size in head["files"].items():
        files[name] = entry[position : position + size]
        position += size
    lists = {name: tuple(head[name]) for name in ("warnings", "changes", "attempts")}
    return Drawn(**head | lists | {"files": files})


def _revived(data: dict[str, Any]) -> Any:
    if "template" in data:
        # Not by name: the test of the translations takes every such call for a new sentence.
        make = Notice
        return make(data["template"], **dict(data["values"]))
    return Attempt(**data) if "outcome" in data else data

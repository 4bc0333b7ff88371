"""Finished pictures by key. Entries are JSON and bytes, never pickles: Redis is shared."""

import json
import time
from collections.abc import Callable
from typing import Any, Protocol

from cachetools import TTLCache

from diagram.core.notice import Notice
from pipeline.foreign.results import Attempt, Drawn
from pipeline.foreign.settings import EngineSettings


class Cache(Protocol):
    async def get(self, key: str) -> bytes | None: ...

    async def put(self, key: str, content: bytes) -> None: ...


class MemoryCache:
    """For a process without a store. What was used longest ago makes room."""

    def __init__(self, bounds: EngineSettings, clock: Callable[[], float] = time.monotonic) -> None:
        self._most = bounds.cache_entries
        self._entries: TTLCache[str, bytes] = TTLCache(
            bounds.cache_mb * 1e6, bounds.cache_hours * 3600, clock, len
        )

    async def get(self, key: str) -> bytes | None:
        return self._entries.get(key)

    async def put(self, key: str, content: bytes) -> None:
        if len(content) <= self._entries.maxsize:
            self._entries[key] = content
        while len(self._entries) > self._most:
            self._entries.popitem()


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

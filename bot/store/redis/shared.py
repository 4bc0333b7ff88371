"""Values, counters, lists and the cache, in Redis."""

import json
from collections.abc import Sequence

from bot.store.base import CacheBounds
from bot.store.redis.link import Link, text


class RedisShared:
    def __init__(self, link: Link) -> None:
        self._run = link.run

    async def get(self, space: str, key: str) -> str | None:
        return text(await self._run("get", space, key))

    async def put(self, space: str, key: str, value: str, seconds: float | None = None) -> None:
        await self._run("put", space, key, value, *(() if seconds is None else (seconds,)))

    async def delete(self, space: str, key: str) -> str | None:
        return text(await self._run("take", space, key))

    async def swap(self, space: str, key: str, old: str, new: str | None) -> bool:
        return bool(await self._run("swap", space, key, old, *(() if new is None else (new,))))

    async def items(self, space: str) -> dict[str, str]:
        return {key.decode(): value.decode() for key, value, _ in await self._run("items", space)}

    async def claim(self, space: str, key: str, holder: str, seconds: float) -> bool:
        return bool(await self._run("claim", space, key, holder, seconds))

    async def add(self, space: str, key: str, amount: int, seconds: float) -> int:
        return int(await self._run("add", space, key, amount, seconds))

    async def append(self, name: str, entries: Sequence[str], keep: int) -> None:
        await self._run("append", name, keep, json.dumps(list(entries), ensure_ascii=False))

    async def entries(self, name: str, after: int = 0) -> list[tuple[int, str]]:
        last, entries = await self._run("entries", name, after)
        return list(enumerate((entry.decode() for entry in entries), last - len(entries) + 1))

    async def cached(self, key: str, conversation: str = "") -> bytes | None:
        content: bytes | None = await self._run("cached", key, conversation)
        return content

    async def cache(
        self, key: str, content: bytes, bounds: CacheBounds, conversation: str = ""
    ) -> None:
        if len(content) <= bounds.size:
            limits = bounds.seconds, bounds.count, bounds.size
            await self._run("cache", key, content, conversation, *limits)

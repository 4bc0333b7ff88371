"""The Redis store as a whole."""

import json
import time
from collections.abc import AsyncIterator, Iterable
from typing import Any

from adapters.messages import Place
from bot.store.archive import (
    Saved,
    SavedConversation,
    SavedEvent,
    SavedKey,
    SavedList,
    SavedMessage,
    SavedSetting,
    SavedValue,
)
from bot.store.base import RATE_WINDOW
from bot.store.redis.link import FORMAT_VERSION, Link
from bot.store.redis.shared import RedisShared


class RedisArchive:
    def __init__(self, link: Link) -> None:
        self.name = link.name
        self._link, self._run, self._call = link, link.run, link.call
        self._shared = RedisShared(link)

    async def dump(self) -> AsyncIterator[Saved]:
        """The service may be running. Each conversation is read at one moment."""
        # First: a key without its message would turn that message away when it comes again.
        async for key, at in self._scored("seen"):
            yield SavedKey(key=key, at=at)
        for key in await self._link.keys("c:"):
            id_ = key.removeprefix("c:")
            if ":" not in id_ and (row := await self._run("dump", id_)):
                yield _conversation(id_, row)
        for key in await self._link.keys("settings:"):
            for name, value in (await self._call("HGETALL", key)).items():
                yield SavedSetting(chat=key.removeprefix("settings:"), name=name, value=value)
        async for counter, _ in self._scored("counters"):
            async for event, at in self._scored(f"counted:{counter}"):
                yield SavedEvent(counter=counter, event=event, at=at)
        for space in await self._call("SMEMBERS", "spaces"):
            for key, value, expires in await self._run("items", space):
                yield SavedValue(space=space, key=key, value=value, expires=expires)
        for name in await self._call("HKEYS", "lists"):
            entries = await self._shared.entries(name.decode())
            yield SavedList(name=name, entries=[entry for _, entry in entries])

    async def replace(self, records: Iterable[Saved]) -> None:
        await self._link.begin_restore()
        for key in await self._link.keys():
            if key != "format":
                await self._call("DEL", key)
        for record in records:
            await self._write(record)
        await self._call("SET", "format", FORMAT_VERSION)

    async def _scored(self, key: str) -> AsyncIterator[tuple[str, float]]:
        cursor = None
        while cursor != 0:
            cursor, found = await self._call("ZSCAN", key, cursor or 0, "COUNT", 1000)
            for member, score in found:
                yield member.decode(), score

    async def _write(self, r: Saved) -> None:
        match r:
            case SavedConversation():
                plain = r.model_dump(exclude={"blobs"}) | {"place": r.place.model_dump_json()}
                described = json.dumps(plain, ensure_ascii=False)
                await self._run("restore", r.place.chat_key, r.updated, described)
                for key, content in r.blobs.items():
                    await self._run("put_blob", r.id, key, content, "")
            case SavedSetting():
                await self._call("HSET", f"settings:{r.chat}", r.name, r.value)
            case SavedKey():
                await self._call("ZADD", "seen", r.at, r.key)
            case SavedEvent():
                await self._run("count_event", r.counter, r.event, r.at, RATE_WINDOW)
            case SavedValue():
                seconds = r.expires and r.expires - time.time()
                await self._shared.put(r.space, r.key, r.value, seconds)
            case SavedList():
                await self._shared.append(r.name, r.entries, len(r.entries))


def _conversation(id_: str, row: list[Any]) -> SavedConversation:
    (place, revision, session, owner, updated), inbox, outbox, aside, receipts, aliases, blobs = row
    return SavedConversation(
        id=id_,
        place=Place.model_validate_json(place),
        revision=revision,
        session=session,
        owner=owner,
        updated=updated,
        inbox=[SavedMessage(request=r, cancels=c, at=at) for _, r, c, at in sorted(inbox)],
        outbox=_by_number(outbox),
        set_aside=_by_number(aside),
        receipts=receipts,
        aliases=sorted(aliases),
        blobs=dict(sorted(zip(blobs[::2], blobs[1::2], strict=True))),
    )


def _by_number(flat: list[bytes]) -> list[str]:
    pairs = zip(map(int, flat[::2]), flat[1::2], strict=True)
    return [value.decode() for _, value in sorted(pairs)]

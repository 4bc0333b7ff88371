"""The store for any number of processes. `layout.lua` describes its keys."""

import asyncio
import contextlib
import json
from collections.abc import Mapping
from typing import Any, Literal
from weakref import WeakValueDictionary

from adapters.messages import Place
from bot.store.base import (
    DUPLICATE_WINDOW,
    MOVED_FROM,
    RATE_WINDOW,
    Arrival,
    Backlog,
    Changes,
    ConflictError,
    Conversation,
    Queued,
    SetAside,
    StoreError,
)
from bot.store.records import OUTGOING, Failure, Outgoing, Posted, Request
from bot.store.redis.link import FORMAT_VERSION, Link, text
from bot.store.redis.shared import RedisShared

_CANCEL_POLL = 0.2


class RedisStore:
    def __init__(self, link: Link) -> None:
        self._link, self._run, self._call = link, link.run, link.call
        self.shared = RedisShared(link)
        self._cancel_signals: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()
        self._watching: asyncio.Task[None] | None = None

    async def accept(
        self, arrival: Arrival, max_queued: int
    ) -> Literal["accepted", "duplicate", "full"]:
        place = arrival.request.incoming.place
        answer = await self._run(
            "accept",
            *(arrival.conversation, place.chat_key, place.model_dump_json(), arrival.key),
            *(arrival.request.model_dump_json(), int(arrival.cancels), max_queued),
            *arrival.aliases,
        )
        outcome: Literal["accepted", "duplicate", "full"] = answer.decode()
        return outcome

    async def find(self, chat: str, alias: str) -> str | None:
        return text(await self._run("find", chat, alias))

    async def set_alias(self, chat: str, alias: str, conversation: str) -> None:
        await self._run("set_alias", chat, alias, conversation)

    async def posting_in(self, chat: str) -> str | None:
        return text(await self._run("posting_in", chat))

    async def move_chat(self, old: Place, new: Place) -> None:
        chats = old.chat_key, new.chat_key, old.chat, new.chat
        await self._run("move_chat", *chats, MOVED_FROM)

    async def load(self, conversation: str) -> Conversation | None:
        row = await self._run("load", conversation)
        return _conversation(row) if row else None

    async def inbox(self, conversation: str) -> list[Queued]:
        return _queued(await self._run("inbox", conversation))

    async def cancellation(self, conversation: str) -> Queued:
        signal = self._cancel_signals.setdefault(conversation, asyncio.Event())
        if self._watching is None or self._watching.done():
            self._watching = asyncio.create_task(self._watch_for_cancels())
        while True:
            signal.clear()
            # A short outage is no reason to give up the work that is being watched.
            with contextlib.suppress(StoreError):
                if cancels := _queued(await self._run("inbox", conversation, 1)):
                    return cancels[0]
            await signal.wait()

    async def attempt(self, conversation: str, token: str) -> int:
        return int(await self._run("attempt", conversation, token))

    async def withdraw(self, conversation: str, token: str) -> None:
        await self._run("withdraw", conversation, token)

    async def commit(self, conversation: Conversation, changes: Changes) -> None:
        fields = {"session": changes.session, "owner": changes.owner}
        described = {
            "fields": {name: value for name, value in fields.items() if value is not None},
            "erase": changes.erase,
            "failure": changes.set_aside.model_dump_json() if changes.set_aside else "",
            "consumed": [str(number) for number in changes.consumed],
            "blobs": list(changes.blobs),
            "outbox": [outgoing.model_dump_json() for outgoing in changes.outbox],
            "chat": conversation.place.chat_key,
            "chat_values": changes.chat_values,
        }
        arguments = (
            conversation.id,
            conversation.revision,
            json.dumps(described, ensure_ascii=False),
        )
        if not await self._run("commit", *arguments, *changes.blobs.values()):
            raise ConflictError

    async def unfinished(self) -> list[str]:
        return sorted(id_.decode() for id_ in await self._call("SMEMBERS", "unfinished"))

    async def next_outgoing(self, conversation: str) -> tuple[int, Outgoing] | None:
        row = await self._run("next_outgoing", conversation)
        return (row[0], OUTGOING.validate_json(row[1])) if row else None

    async def delivered(
        self, conversation: str, number: int | None, posted: Posted | None, *, root: bool = False
    ) -> None:
        message_id = posted.message_id if posted else ""
        receipt = posted.model_dump_json() if posted and posted.tag else ""
        await self._run("delivered", conversation, number or 0, message_id, receipt, int(root))

    async def receipts(self, conversation: str) -> list[Posted]:
        found = await self._call("LRANGE", f"c:{conversation}:receipts", 0, -1)
        return list(map(Posted.model_validate_json, found))

    async def drop_receipts(self, conversation: str, tag: str) -> None:
        await self._run("drop_receipts", conversation, tag)

    async def blob(self, conversation: str, key: str) -> bytes | None:
        content: bytes | None = await self._call("HGET", f"c:{conversation}:blobs", key)
        return content

    async def put_blob(
        self, conversation: str, key: str, content: bytes, *, beside: str = ""
    ) -> None:
        await self._run("put_blob", conversation, key, content, beside)

    async def chat_values(self, chat: str) -> Mapping[str, str]:
        values = await self._call("HGETALL", f"settings:{chat}")
        return {name.decode(): value.decode() for name, value in values.items()}

    async def admit(self, counter: str, event: str, limit: int) -> bool:
        return bool(await self._run("admit", counter, event, limit, RATE_WINDOW))

    async def admitted(self) -> dict[str, int]:
        return {name.decode(): count for name, count in await self._run("admitted", RATE_WINDOW)}

    async def book_post(self, chat: str, interval: float) -> float:
        return float(await self._run("book_post", chat, interval))

    async def in_chat(self, chat: str, count: int) -> list[Conversation]:
        return list(map(_conversation, await self._run("latest", f"drawn:{chat}", count)))

    async def owned_by(self, owner: str, count: int) -> list[Conversation]:
        return list(map(_conversation, await self._run("latest", f"owned:{owner}", count)))

    async def delete(self, conversation: str) -> None:
        await self._run("delete", conversation)

    async def sweep(self, sessions_before: float, others_before: float) -> None:
        for kind, before in (("drawn", sessions_before), ("blank", others_before)):
            spared = 0
            while spared is not None:
                spared = await self._run("sweep_conversations", kind, before, spared)
        while await self._run("sweep_expired", DUPLICATE_WINDOW, RATE_WINDOW):
            pass
        for space in await self._call("SMEMBERS", "spaces"):
            while await self._run("sweep_values", space):
                pass

    async def backlog(self) -> Backlog:
        messages, oldest, posts, set_aside = await self._run("backlog")
        return Backlog(messages, float(oldest), posts, set_aside)

    async def set_aside(self, count: int) -> list[SetAside]:
        rows = await self._run("set_aside", count)
        return [SetAside(id_.decode(), n, Failure.model_validate_json(f)) for id_, n, f in rows]

    async def failures(self, conversation: str) -> list[Failure]:
        found = await self._call("HGETALL", f"c:{conversation}:aside")
        return [Failure.model_validate_json(found[number]) for number in sorted(found, key=int)]

    async def retry(self, conversation: str, number: int) -> bool:
        stored = await self._call("HGET", f"c:{conversation}:aside", number)
        if stored is None:
            return False
        failure = Failure.model_validate_json(stored)
        parts = (r.model_dump_json() if r else "" for r in (failure.request, failure.outgoing))
        return bool(await self._run("retry", conversation, number, *parts))

    async def discard(self, conversation: str, number: int) -> bool:
        return bool(await self._run("discard", conversation, number))

    async def ping(self) -> None:
        await self.shared.claim("store", "ping", "", 1)
        # A Redis without persistence comes back empty.
        await self._call("SETNX", "format", FORMAT_VERSION)

    async def warnings(self) -> list[str]:
        info, name = await self._link.info(), self._link.name
        appends, policy = info.get("aof_enabled"), info.get("maxmemory_policy")
        found = []
        if appends is None or policy is None:
            found.append(
                f"{name} does not tell its settings. Make sure that it has `appendonly yes` and "
                "`maxmemory-policy noeviction`."
            )
        if appends == 0:
            found.append(
                f"{name} runs without append-only persistence, so its crash loses messages and "
                "diagrams. Set `appendonly yes`."
            )
        if policy not in (None, "noeviction"):
            found.append(
                f"{name} has the eviction policy {policy}, so it deletes data when it is full. "
                "Set `maxmemory-policy noeviction`."
            )
        return found

    async def close(self) -> None:
        if self._watching:
            self._watching.cancel()
            await asyncio.wait([self._watching])
        await self._link.close()

    async def _watch_for_cancels(self) -> None:
        """One question for all running turns. Unlike a subscription, it misses nothing."""
        while self._cancel_signals:
            await asyncio.sleep(_CANCEL_POLL)
            with contextlib.suppress(StoreError):
                for id_ in await self._call("SMEMBERS", "cancelling"):
                    self._cancel_signals.get(id_.decode(), asyncio.Event()).set()


def _conversation(row: list[bytes]) -> Conversation:
    id_, place, revision, session = (value.decode() for value in row)
    return Conversation(id_, Place.model_validate_json(place), int(revision), session)


def _queued(rows: list[Any]) -> list[Queued]:
    return [Queued(n, Request.model_validate_json(request)) for n, request in sorted(rows)]

"""A Telegram album as one message.

It arrives as a message for each file, with the caption on any of them and no end marker. Whom it
is for shows only in the whole, so the parts wait in an inbox of their own, safe from a crash, and
are routed together. What their author writes meanwhile waits behind them, to stay in order.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from itertools import takewhile

from adapters.messages import Incoming
from bot.inbound.routing import new_id
from bot.store.base import Arrival, Changes, Conversation, Queued, Store
from bot.store.records import Request

# The parts come milliseconds apart; a webhook gets them one round trip after the other.
_PATIENCE = 1.5
_POLL = 0.1
_MAX_FILES = 10


def waiting_room(incoming: Incoming) -> str:
    """The conversation in whose inbox this author's albums wait. It never has a turn."""
    return new_id(incoming, f"albums/{incoming.author.id}")


async def hold(store: Store, incoming: Incoming) -> Arrival | None:
    """Where the message has to wait, if it has to."""
    if not incoming.place.traits.sends_in_parts or incoming.kind not in ("command", "text"):
        return None
    room = waiting_room(incoming)
    if incoming.album or await store.inbox(room):
        return Arrival(room, Request(incoming=incoming))
    return None


async def release(
    store: Store, room: Conversation, admit: Callable[[Incoming], Awaitable[None]]
) -> None:
    """Hands the first album or message in the room to `admit`. Safe to repeat after a crash."""
    queued = await _first_complete(store, room.id)
    if not queued:
        return
    parts = [part.request.incoming for part in queued]
    whole, chat = _joined(parts), room.place.chat_key
    album = f"album/{whole.album}"
    if whole.album and await store.find(chat, album):
        # A straggler goes where the rest of its album went.
        whole = whole.model_copy(update={"refers_to": album, "mentions_bot": True})
    await admit(whole)
    if whole.album and (conversation := await store.find(chat, whole.message_id)):
        for alias in (album, *(part.message_id for part in parts)):
            await store.set_alias(chat, alias, conversation)
    await store.commit(room, Changes(consumed=[part.number for part in queued]))


async def _first_complete(store: Store, room: str) -> list[Queued]:
    """Nothing, if another worker has emptied the room."""
    count, deadline = 0, 0.0
    while waiting := await store.inbox(room):
        parts = _first(waiting)
        if len(parts) > count:
            count, deadline = len(parts), time.monotonic() + _PATIENCE
        may_grow = parts[0].request.incoming.album and len(waiting) == count < _MAX_FILES
        if not may_grow or time.monotonic() > deadline:
            return parts
        await asyncio.sleep(_POLL)
    return []


def _first(waiting: list[Queued]) -> list[Queued]:
    album = waiting[0].request.incoming.album
    same = takewhile(lambda queued: queued.request.incoming.album == album, waiting)
    return list(same) if album else waiting[:1]


def _joined(parts: list[Incoming]) -> Incoming:
    """The part that addresses the bot leads, and the other captions follow its own."""
    lead, *others = sorted(
        parts, key=lambda part: (part.kind != "command", not part.mentions_bot, not part.text)
    )
    reply = next((part for part in (lead, *others) if part.refers_to), lead)
    changes = {
        # The parts' own keys are spent.
        "key": f"{parts[0].key}/whole",
        "text": "\n".join(part.text for part in (lead, *others) if part.text),
        "refers_to": reply.refers_to,
        "replies_to_bot": reply.replies_to_bot,
        "button_above": reply.button_above,
        "masked": tuple(name for part in parts for name in part.masked),
    }
    files = (file for part in parts for file in part.attachments)
    return lead.model_copy(update=changes).with_attachments(files)

"""Empties a conversation's outbox, in order, waiting out rate limits and outages."""

import asyncio
import contextlib
import logging
from collections.abc import Mapping

from adapters.channel import Channel, RefusedError, TemporaryError
from adapters.messages import File, Place, Platform, Post, Span
from bot.observing import observed_post
from bot.records import OpenThread, Outgoing, Posted, Remove, Send, Settle, Upload, Whisper
from bot.store.base import IN_DOUBT, Store, StoreError
from bot.wording import Text, paragraphs

log = logging.getLogger(__name__)

_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 60
_LONGEST_STORE_PAUSE = 2
# Telegram allows a group 20 messages a minute; Slack tolerates short bursts.
_BURST = 20
# A Slack command can be answered five times.
_FALLBACK_POSTS = 5


class Pace:
    """Lets a burst of posts through in each chat, then spaces them out."""

    def __init__(self, store: Store, per_second: float) -> None:
        self._store = store
        self._interval = 1 / per_second

    async def delay(self, chat: str) -> float:
        """Books one post, and says how long it has to wait."""
        return max(0, await self._store.book_post(chat, self._interval) - _BURST * self._interval)


class Courier:
    def __init__(self, store: Store, channels: Mapping[Platform, Channel], pace: Pace) -> None:
        self._store = store
        self._channels = channels
        self._pace = pace

    async def flush(self, id_: str, *, in_doubt: bool) -> None:
        """`in_doubt`: whoever filled the outbox is gone, and may have sent its first post."""
        pause = _FIRST_PAUSE
        while queued := await self._store.next_outgoing(id_):
            number, outgoing = queued
            # Loaded for every post: the one before may have opened the thread.
            conversation = await self._store.load(id_)
            if conversation is None:
                return
            place = conversation.place
            if in_doubt:
                await self._store.set_alias(place.chat_key, IN_DOUBT, id_)
                in_doubt = False
            try:
                posted = await self._deliver_or_explain(id_, place, outgoing)
            except TemporaryError as error:
                log.warning("Conversation %s: posting will be tried again (%s)", id_, error)
                if error.retry_after is None:
                    # Without an answer, the post may have appeared all the same.
                    await self._store.set_alias(place.chat_key, IN_DOUBT, id_)
                await asyncio.sleep(error.retry_after or pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
                continue
            except StoreError:
                raise
            except Exception:
                # Trying it for ever would block the conversation.
                log.exception("Conversation %s: a post is given up", id_)
                posted = None
            await self._note_delivery(id_, number, posted, isinstance(outgoing, OpenThread))
            pause = _FIRST_PAUSE

    async def _note_delivery(
        self, id_: str, number: int, posted: Posted | None, is_root: bool
    ) -> None:
        """Waits for the store. Starting over would repeat the post while a disk stays full."""
        pause = _FIRST_PAUSE
        while True:
            try:
                return await self._store.delivered(id_, number, posted, root=is_root)
            except StoreError as error:
                if pause == _FIRST_PAUSE:
                    log.warning("Conversation %s: a receipt has to wait. %s", id_, error)
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_STORE_PAUSE)

    async def _deliver_or_explain(self, id_: str, place: Place, out: Outgoing) -> Posted | None:
        channel = self._channels[place.platform]
        try:
            with observed_post(place.platform):
                return await self._deliver(id_, channel, place, out)
        except RefusedError as error:
            log.warning("Conversation %s: the platform refused to %s (%s)", id_, out.action, error)
            if not isinstance(out, OpenThread | Upload):
                return None
            blocked = error.cause == "file_blocked"
            why = out.if_blocked if isinstance(out, Upload) and blocked else out.if_refused
            spans = (*why.spans, Span(text=" "), Span(text=str(error), style="code"))
        if isinstance(out, Upload):
            return await self._deliver_or_explain(id_, place, Send(post=Post(spans=spans)))
        for part in channel.split(Post(spans=spans))[:_FALLBACK_POSTS]:
            await self._deliver_or_explain(id_, place, Whisper(post=part, place=place))
        # With no thread to work in, no model is paid for.
        await self._store.delete(id_)
        return None

    async def _deliver(
        self, id_: str, channel: Channel, place: Place, out: Outgoing
    ) -> Posted | None:
        if isinstance(out, Settle | Remove):
            await self._amend(id_, channel, place, out)
            return None
        if place.platform != "terminal":
            await asyncio.sleep(await self._pace.delay(place.chat_key))
        if isinstance(out, Whisper):
            await channel.send_fallback(out.place, out.post)
            return None
        if isinstance(out, Upload):
            receipt = await channel.send_file(place, File(name=out.name, content=out.content))
            return Posted(message_id=receipt.message_id, order=receipt.order, tag=out.tag)
        receipt = await channel.send(place, out.post)
        return Posted(
            message_id=receipt.message_id,
            order=receipt.order,
            tag=out.tag if isinstance(out, Send) else "",
            post=out.post if out.post.buttons else None,
        )

    async def _amend(self, id_: str, channel: Channel, place: Place, out: Settle | Remove) -> None:
        tagged = [posted for posted in await self._store.receipts(id_) if posted.tag == out.tag]
        if isinstance(out, Remove):
            # A message that we may not delete must not be taken for the next turn's.
            with contextlib.suppress(RefusedError):
                for posted in tagged:
                    await channel.delete(place, posted.message_id)
            await self._store.drop_receipts(id_, out.tag)
            return
        for posted in tagged:
            if posted.post:
                settled = _settled(channel, posted.post, out.last_line)
                await channel.edit(place, posted.message_id, settled)


def _settled(channel: Channel, post: Post, last_line: Text) -> Post:
    longer = Post(spans=paragraphs(post.spans, last_line))
    return longer if len(channel.split(longer)) == 1 else Post(spans=post.spans)

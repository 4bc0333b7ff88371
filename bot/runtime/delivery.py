"""Empties a conversation's outbox in order. Waits out outages, and sets aside a hopeless post."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from adapters.channel import Channel, RefusedError, TemporaryError
from adapters.messages import File, Place, Post, Span
from adapters.retrying import failure_of, growing_pauses
from bot.locale.wording import Text, paragraphs
from bot.metrics import impersonal, note_undelivered, observed_post
from bot.runtime.attempts import MAX_DEATHS, Attempts
from bot.session.chat_settings import ChatSettings
from bot.store.base import Changes, Conversation, StoreError
from bot.store.records import (
    Failure,
    OpenThread,
    Outgoing,
    Posted,
    Remove,
    Send,
    Settle,
    Upload,
    Whisper,
)
from bot.turn.turn import Services
from pipeline.metrics import count_failure

log = logging.getLogger(__name__)

_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 60
_LONGEST_STORE_PAUSE = 2
# After this many failures a notice is posted, which shows whether the messenger works at all.
_FAILURES_BEFORE_NOTICE = 6
# An outage may have ended just before the notice.
_TRIES_AFTER_NOTICE = 2
# A Slack command can be answered five times.
_FALLBACK_POSTS = 5


@dataclass
class _Tries:
    """At one post."""

    failures: float = 0
    notice: Posted | None = None
    after_notice: int = 0

    def failed(self, error: TemporaryError) -> None:
        # A rate limit is no fault of the post's, unless it goes on for minutes.
        self.failures += error.retry_after / _LONGEST_PAUSE if error.retry_after else 1
        self.after_notice += self.notice is not None

    def pause(self, state: RetryCallState) -> float:
        doublings = 0 if self.notice else min(self.failures - 1, 16)
        asked: float | None = getattr(failure_of(state), "retry_after", None)
        return asked or min(_FIRST_PAUSE * 2**doublings, _LONGEST_PAUSE)


class _HopelessError(Exception):
    """Trying this post again would only keep the thread mute. The text is for the operator."""


class Courier:
    def __init__(self, services: Services, attempts: Attempts) -> None:
        self._settings = services.settings
        self._store = services.store
        self._channels = services.channels
        self._attempts = attempts
        self._pace = services.pace

    async def flush(self, id_: str, *, taken_over: bool) -> None:
        """`taken_over`: whoever filled the outbox is gone, and may have died of its first post."""

        def complain(state: RetryCallState) -> None:
            log.warning("Conversation %s: posting will be tried again (%s)", id_, failure_of(state))

        while queued := await self._store.next_outgoing(id_):
            tries = _Tries()
            persistently = AsyncRetrying(
                retry=retry_if_exception_type(TemporaryError),
                wait=tries.pause,
                before_sleep=complain,
            )
            if not await persistently(self._post, id_, *queued, tries, taken_over):
                return

    async def _post(
        self, id_: str, number: int, outgoing: Outgoing, tries: _Tries, taken_over: bool
    ) -> bool:
        """False if the conversation is gone."""
        # Loaded for every post: the one before may have opened the thread.
        conversation = await self._store.load(id_)
        if conversation is None:
            return False
        try:
            posted = await self._try(conversation, outgoing, tries, taken_over)
        except _HopelessError as error:
            posted = await self._set_aside(conversation, outgoing, tries, str(error))
        await self._note_delivery(id_, number, posted, isinstance(outgoing, OpenThread))
        return True

    async def _try(
        self, conversation: Conversation, out: Outgoing, tries: _Tries, counted: bool
    ) -> Posted | None:
        id_, place = conversation.id, conversation.place
        try:
            async with self._attempts.counted(id_) if counted else contextlib.nullcontext(1) as n:
                if n > MAX_DEATHS:
                    raise _HopelessError(f"The process ended {MAX_DEATHS} times while posting it")
                posted = await self._deliver_or_explain(id_, place, out)
        except TemporaryError as error:
            tries.failed(error)
            if tries.after_notice >= _TRIES_AFTER_NOTICE:
                raise _HopelessError(str(error)) from None
            if tries.failures >= _FAILURES_BEFORE_NOTICE and not tries.notice:
                await asyncio.sleep(error.retry_after or 0)
                tries.notice = await self._post_notice(conversation, out)
            raise
        except (StoreError, _HopelessError):
            raise
        except Exception as error:
            log.exception("Conversation %s: a post failed", id_)
            raise _HopelessError(impersonal(error)) from None
        if tries.notice:
            with contextlib.suppress(RefusedError, TemporaryError):
                await self._channels[place.platform].delete(place, tries.notice.message_id)
        return posted

    async def _set_aside(
        self, conversation: Conversation, out: Outgoing, tries: _Tries, reason: str
    ) -> Posted | None:
        """Gives the notice, which stands in for the post."""
        try:
            notice = tries.notice or await self._post_notice(conversation, out)
        except TemporaryError as error:
            tries.failed(error)
            raise
        log.error("Conversation %s: a post is set aside. %s", conversation.id, reason)
        note_undelivered(conversation.id, conversation.place, reason)
        count_failure("set_aside")
        kept = Send(post=out.post) if isinstance(out, OpenThread) else out
        changes = Changes()
        if isinstance(out, Send) and out.picture:
            # Most likely the picture is at fault, and the buttons are still needed.
            kept, changes.outbox = out.picture, [Send(post=out.post, tag=out.tag)]
        changes.set_aside = Failure(outgoing=kept, reason=reason, at=time.time())
        await self._store.commit(conversation, changes)
        return notice

    async def _post_notice(self, conversation: Conversation, out: Outgoing) -> Posted | None:
        place = conversation.place
        wording = (await ChatSettings.load(self._settings, self._store, place)).wording
        if isinstance(file := out.picture if isinstance(out, Send) else out, Upload):
            text = wording.text("undelivered.file", name=file.name)
        else:
            is_change = isinstance(out, Settle | Remove)
            text = wording.text("undelivered.change" if is_change else "undelivered.post")
        channel = self._channels[place.platform]
        try:
            with _waiting_for_operator():
                notice = Send(post=Post(spans=text))
                return await self._deliver(conversation.id, channel, place, notice)
        except (TemporaryError, StoreError):
            raise
        except Exception as error:
            log.warning("Conversation %s: the notice failed too (%s)", conversation.id, error)
            return None

    async def _note_delivery(
        self, id_: str, number: int, posted: Posted | None, is_root: bool
    ) -> None:
        """Waits for the store. Starting over would repeat the post while a disk stays full."""

        def complain(state: RetryCallState) -> None:
            if state.attempt_number == 1:
                log.warning("Conversation %s: a receipt has to wait. %s", id_, failure_of(state))

        await AsyncRetrying(
            retry=retry_if_exception_type(StoreError),
            wait=growing_pauses(_FIRST_PAUSE, _LONGEST_STORE_PAUSE),
            before_sleep=complain,
        )(self._store.delivered, id_, number, posted, root=is_root)

    async def _deliver_or_explain(self, id_: str, place: Place, out: Outgoing) -> Posted | None:
        channel = self._channels[place.platform]
        try:
            with observed_post(place.platform), _waiting_for_operator():
                return await self._deliver(id_, channel, place, out)
        except RefusedError as error:
            log.warning("Conversation %s: the platform refused to %s (%s)", id_, out.action, error)
            if isinstance(out, Settle | Remove):
                return None
            if isinstance(out, Send) and out.picture and error.cause != "not_member":
                await self._send_apart(id_, out.picture, Send(post=out.post, tag=out.tag))
                return None
            if isinstance(out, Send) and error.cause != "not_member":
                raise _HopelessError(str(error)) from None
            note_undelivered(id_, place, str(error))
            if isinstance(out, Send | Whisper):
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

    async def _send_apart(self, id_: str, picture: Upload, text: Send) -> None:
        """As two posts, each with tries of its own."""
        if conversation := await self._store.load(id_):
            await self._store.commit(conversation, Changes(outbox=[picture, text]))

    async def _deliver(
        self, id_: str, channel: Channel, place: Place, out: Outgoing
    ) -> Posted | None:
        if isinstance(out, Settle | Remove):
            await self._amend(id_, channel, place, out)
            return None
        if not place.traits.is_local:
            await asyncio.sleep(await self._pace.delay(place))
        if isinstance(out, Whisper):
            await channel.send_fallback(out.place, out.post)
            return None
        if isinstance(out, Upload):
            receipt = await channel.send_file(place, File(name=out.name, content=out.content))
            return Posted(message_id=receipt.message_id, order=receipt.order, tag=out.tag)
        if isinstance(out, Send) and out.picture:
            picture = File(name=out.picture.name, content=out.picture.content)
            receipt = await channel.send_with_picture(place, out.post, picture)
        else:
            receipt = await channel.send(place, out.post)
        post = out.post.model_copy(update={"picture": receipt.picture})
        return Posted(
            message_id=receipt.message_id,
            order=receipt.order,
            tag=out.tag if isinstance(out, Send) else "",
            post=post if post.buttons else None,
        )

    async def _amend(self, id_: str, channel: Channel, place: Place, out: Settle | Remove) -> None:
        tagged = [posted for posted in await self._store.receipts(id_) if posted.tag == out.tag]
        if isinstance(out, Remove):
            # A message that we may not delete must not be taken for the next turn's.
            with contextlib.suppress(RefusedError), _waiting_for_operator():
                for message_id in (*out.message_ids, *(posted.message_id for posted in tagged)):
                    await channel.delete(place, message_id)
            await self._store.drop_receipts(id_, out.tag)
            return
        for posted in tagged:
            if posted.post:
                settled = _settled(channel, posted.post, out.last_line)
                await channel.edit(place, posted.message_id, settled)


@contextlib.contextmanager
def _waiting_for_operator() -> Iterator[None]:
    """A token that was revoked is an outage: it is no fault of this post's."""
    try:
        yield
    except RefusedError as error:
        if error.cause == "set_up":
            raise TemporaryError(str(error)) from None
        raise


def _settled(channel: Channel, post: Post, last_line: Text) -> Post:
    bare = Post(spans=post.spans, picture=post.picture)
    longer = bare.model_copy(update={"spans": paragraphs(post.spans, last_line)})
    return longer if len(channel.split(longer)) == 1 else bare

"""Shows a running step: by the platform's own sign, or in one message. It bypasses the outbox."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable

from adapters.channel import Channel, RefusedError, TemporaryError
from adapters.messages import Button, Post
from bot.commands.buttons import STOP, Press
from bot.limits.pacing import Pace
from bot.locale.wording import Wording, literal
from bot.store.base import Conversation, Store, StoreError
from bot.store.records import STATUS_TAG, Posted
from diagram.core.notice import Notice

log = logging.getLogger(__name__)

# Work that ends sooner needs no message, which would count against the chat's rate limit.
_FIRST_DELAY = 0.5
_SHORTEST_GAP = 1.0
_HEARTBEAT = 20.0
_LAST_CALL_PATIENCE = 5.0
# Longer work gets the message, which says how far it is and can cancel it.
_SIGN_PATIENCE = 45.0


class Status:
    def __init__(
        self,
        store: Store,
        channel: Channel,
        conversation: Conversation,
        wording: Callable[[], Wording],
        left_over: str,
        pace: Pace,
    ) -> None:
        """`left_over` is the id of a status message that a crash left standing, if any."""
        self._store = store
        self._channel = channel
        self._conversation = conversation
        self._wording = wording
        self._pace = pace
        self._message_id = left_over
        self._activity: str | Notice = ""
        self._changed = asyncio.Event()
        self._closed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def show(self, activity: str | Notice) -> None:
        # Drawing alone is over before a message about it could be read.
        if activity == "generator" and self._task is None:
            return
        self._activity = activity
        self._changed.set()
        self._task = self._task or asyncio.create_task(self._keep_current())

    async def close(self) -> bool:
        """Says whether a message stands that has to be removed."""
        self._closed.set()
        self._changed.set()
        if self._task:
            # A post in flight is awaited, or its message would stay for good.
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._task, _LAST_CALL_PATIENCE)
        return bool(self._message_id)

    async def _keep_current(self) -> None:
        started = time.monotonic()
        await _wait(self._closed, _FIRST_DELAY)
        if not (self._message_id or self._closed.is_set()):
            with contextlib.suppress(RefusedError, TemporaryError):
                await self._show_sign(until=started + _SIGN_PATIENCE)
        while not self._closed.is_set():
            self._changed.clear()
            gap = _SHORTEST_GAP
            try:
                await self._publish(int(time.monotonic() - started))
            except TemporaryError as error:
                gap = error.retry_after or gap
            except (RefusedError, StoreError) as error:
                log.debug("No status message: %s", error)
            await _wait(self._closed, gap)
            await _wait(self._changed, _HEARTBEAT)

    async def _show_sign(self, until: float) -> None:
        place = self._conversation.place
        while not self._closed.is_set() and (left := until - time.monotonic()) > 0:
            self._changed.clear()
            await self._channel.show_sign(place, self._text())
            await _wait(self._closed, _SHORTEST_GAP)
            await _wait(self._changed, min(left, place.traits.sign_seconds - 2 * _SHORTEST_GAP))
        await self._channel.show_sign(place, "")

    def _text(self) -> str:
        wording, activity = self._wording(), self._activity
        if isinstance(activity, Notice):
            return wording.notice(activity)
        return wording.plain(f"status.{activity}")

    async def _publish(self, seconds: int) -> None:
        wording, conversation, spans = self._wording(), self._conversation, literal(self._text())
        if seconds >= _HEARTBEAT:
            spans += wording.text("status.elapsed", seconds=seconds)
        value = Press(conversation.id, "", STOP).value
        stop = Button(label=wording.notice(Notice("Cancel")), value=value)
        post = Post(spans=spans, buttons=((stop,),), transient=True)
        if self._message_id:
            await self._channel.edit(conversation.place, self._message_id, post)
        else:
            # It counts towards the chat's limit, but is no use if it waits.
            await self._pace.delay(conversation.place)
            self._message_id = (await self._channel.send(conversation.place, post)).message_id
            posted = Posted(message_id=self._message_id, tag=STATUS_TAG)
            await self._store.delivered(conversation.id, None, posted)


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)

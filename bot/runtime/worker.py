"""Drains conversations: each one's messages in order, conversations in parallel."""

import asyncio
import contextlib
import logging
import time
import uuid
from collections.abc import Callable

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from adapters.retrying import failure_of, growing_pauses
from adapters.traits import Platform
from bot.metrics import in_session
from bot.runtime.attempts import Attempts
from bot.runtime.delivery import Courier
from bot.runtime.leases import LEASES
from bot.runtime.turn_runner import TurnTaker
from bot.store.base import ConflictError, StoreError
from bot.turn.turn import Services

log = logging.getLogger(__name__)

# Doubles, since each try at a turn whose result the store has no room for may cost a model call.
_PAUSE_AFTER_FAULT = 1.0
_LONGEST_PAUSE = 30.0
_SEARCH_INTERVAL = 5.0
_SWEEP_INTERVAL = 3600.0
# In an outage every conversation has the same to say.
_SECONDS_BETWEEN_COMPLAINTS = 10.0
_DAY = 24 * 3600
# A conversation with no diagram is kept so that a reply to the bot's answer finds its way.
_DAYS_WITHOUT_SESSION = 30


class Worker:
    def __init__(self, services: Services, hand_on: Callable[[str], None] | None = None) -> None:
        """`hand_on` gives a conversation to whichever worker is free, if there are others."""
        self._services = services
        self._store = services.store
        self._hand_on = hand_on
        attempts = Attempts(services.store)
        self._courier = Courier(services, attempts)
        self._turns = TurnTaker(services, attempts, self.wake)
        self._connected = {platform: asyncio.Event() for platform in services.channels}
        self._draining: dict[str, asyncio.Task[None]] = {}
        self._woken: set[str] = set()
        self._finishing = False
        self._next_complaint = 0.0

    async def resume(self, platform: Platform) -> None:
        """The platform is connected: takes up what the last process left unfinished there."""
        self._connected[platform].set()
        if not self._hand_on:
            await self._search()

    def wake(self, conversation: str) -> None:
        (self._hand_on or self._start)(conversation)

    async def drain(self, id_: str) -> bool:
        """Works on a conversation that was handed to this process. False if it cannot."""
        conversation = None
        with contextlib.suppress(StoreError):
            conversation = await self._store.load(id_)
        if conversation is None:
            return False
        if (platform := conversation.place.platform) not in self._connected:
            self._complain(f"Messages from {platform.title()} wait for a worker with its token.")
            return False
        await self._connected[platform].wait()
        await self._start(id_)
        return True

    async def idle(self) -> None:
        while self._draining:
            await asyncio.wait(list(self._draining.values()))

    async def search_regularly(self) -> None:
        """For work that nobody was woken for: its gateway died, or the console put it back."""
        name = uuid.uuid4().hex
        while True:
            await asyncio.sleep(_SEARCH_INTERVAL)
            try:
                if not self._hand_on:
                    await self._search()
                elif await self._store.shared.claim(LEASES, "search", name, _SEARCH_INTERVAL):
                    for id_ in await self._store.unfinished():
                        self._hand_on(id_)
            except StoreError as error:
                self._complain(str(error))

    async def sweep_regularly(self) -> None:
        retention = self._services.settings.retention_days
        while True:
            now = time.time()
            sessions_before = now - retention * _DAY if retention else 0
            try:
                await self._store.sweep(sessions_before, now - _DAYS_WITHOUT_SESSION * _DAY)
            except StoreError as error:
                self._complain(str(error))
            await asyncio.sleep(_SWEEP_INTERVAL)

    async def finish(self, seconds: float) -> None:
        """Begins no more turns, and gives the running ones this long to end and be posted."""
        self._finishing = True
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.idle(), seconds)

    async def stop(self) -> None:
        """Gives up the running turns. Their messages stay in the inbox for the next worker."""
        self._finishing = True
        tasks = list(self._draining.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._turns.close()

    def _start(self, id_: str) -> asyncio.Task[None]:
        self._woken.add(id_)
        if id_ not in self._draining or self._draining[id_].done():
            with in_session(id_):
                self._draining[id_] = task = asyncio.create_task(self._drain(id_))
            # A task that is cancelled before its first step runs no `finally`.
            task.add_done_callback(lambda _: self._forget(id_, task))
        return self._draining[id_]

    def _forget(self, id_: str, task: asyncio.Task[None]) -> None:
        if self._draining.get(id_) is task:
            del self._draining[id_]

    async def _search(self) -> None:
        for id_ in await self._store.unfinished():
            conversation = None if id_ in self._draining else await self._store.load(id_)
            connected = conversation and self._connected.get(conversation.place.platform)
            if connected and connected.is_set():
                self._start(id_)

    async def _drain(self, id_: str) -> None:
        def complain(state: RetryCallState) -> None:
            if isinstance(error := failure_of(state), StoreError):
                self._complain(str(error))
            else:
                log.error("Conversation %s has to wait", id_, exc_info=error)

        taken_over = True
        while id_ in self._woken:
            async for trying in AsyncRetrying(
                retry=retry_if_exception_type(Exception),
                wait=growing_pauses(_PAUSE_AFTER_FAULT, _LONGEST_PAUSE),
                before_sleep=complain,
            ):
                self._woken.discard(id_)
                with trying:
                    try:
                        await self._courier.flush(id_, taken_over=taken_over)
                        taken_over = False
                        if not self._finishing and await self._turns.take(id_):
                            self._woken.add(id_)
                    except ConflictError:
                        self._woken.add(id_)

    def _complain(self, trouble: str) -> None:
        if time.monotonic() >= self._next_complaint:
            self._next_complaint = time.monotonic() + _SECONDS_BETWEEN_COMPLAINTS
            log.error("Work has to wait: %s", trouble)

"""Hands conversations to the workers of other processes. The only module that knows pydocket.

A job is a conversation's id and nothing else. Messages, their order and their attempts are in the
store, so a job that is lost or runs twice costs time only.
"""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import AsyncIterator, Callable, Coroutine
from datetime import timedelta
from functools import partial
from typing import Any

from docket import Docket, Worker
from redis.exceptions import RedisError

from bot.config.settings import Settings
from bot.runtime.leases import exclusively
from bot.store.base import Store, StoreError
from bot.store.redis.link import heeding_cancellation

log = logging.getLogger(__name__)

Drain = Callable[[str], Coroutine[Any, Any, bool]]

_JOB = "drain"
_JOBS_PER_WORKER = 500
# The library opens a connection for each call in flight, and fails at its limit instead of waiting.
_MAX_CONNECTIONS = 4 * _JOBS_PER_WORKER
_JOBS_PER_READ = 16
_PAUSE = timedelta(seconds=1)


class Queue:
    def __init__(self, docket: Docket, store: Store, lease_seconds: float) -> None:
        self._docket, self._store, self._lease = docket, store, lease_seconds
        self._few_at_once = asyncio.Semaphore(_JOBS_PER_READ)
        self._sending: set[asyncio.Task[None]] = set()
        self._jobs: set[asyncio.Task[Any]] = set()
        self._handing_back = False
        self._handed_back: list[str] = []

    def wake(self, conversation: str) -> None:
        """Does not wait for Redis. If this fails, the workers' search finds the conversation."""
        self._in_background(self._send(conversation))

    async def work(self, drain: Drain) -> None:
        """Takes jobs until cancelled, and then waits for those that are running."""

        async def job(conversation: str) -> None:
            await self._do(conversation, drain)

        self._docket.register(job, [_JOB])
        shifts: list[asyncio.Task[None]] = []
        try:
            while True:
                # After an outage, the library's worker takes no job until its last one has ended.
                # One slow model call would hold up all the rest, so another worker steps in.
                name = uuid.uuid4().hex
                shifts = [shift for shift in shifts if not shift.done()]
                shifts.append(asyncio.create_task(self._shift(name)))
                await self._while_taking_jobs(name)
                shifts[-1].cancel()
        finally:
            shifts[-1].cancel()
            await asyncio.wait(shifts)
            for conversation in self._handed_back:
                self.wake(conversation)

    def hand_back(self) -> None:
        """Gives up the running jobs, for other workers to take as soon as `work` has ended."""
        self._handing_back = True
        for job in self._jobs:
            job.cancel()

    async def close(self) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*self._sending), _PAUSE.total_seconds())

    async def _shift(self, name: str) -> None:
        worker = Worker(
            self._docket,
            name,
            concurrency=_JOBS_PER_WORKER,
            message_batch=_JOBS_PER_READ,
            redelivery_timeout=timedelta(seconds=self._lease),
            reconnection_delay=_PAUSE,
            # No job is ever for later.
            scheduling_resolution=timedelta(minutes=1),
            schedule_automatic_tasks=False,
        )

        async def run() -> None:
            try:
                await worker.run_forever()
            except Exception as error:
                log.error("Taking jobs from Redis failed (%s); trying again", type(error).__name__)

        # Leaving the block stops it and waits for its jobs. A cancellation could be swallowed.
        async with worker:
            running = asyncio.create_task(run())
            await asyncio.wait([running])

    async def _while_taking_jobs(self, name: str) -> None:
        """Only a worker that takes jobs sends heartbeats."""
        missed = 0
        while missed < self._docket.missed_heartbeats:
            await asyncio.sleep(_PAUSE.total_seconds())
            with contextlib.suppress(RedisError), heeding_cancellation():
                is_listed = any(worker.name == name for worker in await self._docket.workers())
                missed = 0 if is_listed else missed + 1

    async def _do(self, conversation: str, drain: Drain) -> None:
        job = asyncio.current_task()
        assert job
        if self._handing_back:
            self._handed_back.append(conversation)
            return
        self._jobs.add(job)
        # The library delivers a job again when its worker stalls, and lets the first run go on.
        # An overlap is harmless but for repeated posts, so an outage need not end a model call.
        name, work = f"conversation {conversation}", partial(drain, conversation)
        try:
            if await exclusively(self._store.shared, name, self._lease, work, hopeful=True):
                # Until this job is struck off, a wake-up for the same conversation is dropped.
                job.add_done_callback(lambda _: self._in_background(self._look_again(conversation)))
        except asyncio.CancelledError:
            if not self._handing_back:
                raise
            job.uncancel()
            self._handed_back.append(conversation)
        finally:
            self._jobs.discard(job)

    async def _look_again(self, conversation: str) -> None:
        with contextlib.suppress(StoreError):
            if await self._store.inbox(conversation):
                await self._send(conversation)

    async def _send(self, conversation: str) -> None:
        try:
            async with self._few_at_once:
                await self._docket.add(_JOB, key=conversation)(conversation)
        except RedisError as error:
            log.debug("No job for conversation %s (%s)", conversation, type(error).__name__)

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._sending.add(task)
        task.add_done_callback(self._sending.discard)


@contextlib.asynccontextmanager
async def open_queue(settings: Settings, store: Store) -> AsyncIterator[Queue]:
    # In an outage it logs several tracebacks a second. The store reports the same once.
    logging.getLogger("docket").setLevel(logging.CRITICAL)
    url = settings.redis_url.get_secret_value()
    docket = Docket(
        "umlbot-jobs",
        f"{url}{'&' if '?' in url else '?'}max_connections={_MAX_CONNECTIONS}",
        heartbeat_interval=_PAUSE,
        missed_heartbeats=3,
        execution_ttl=timedelta(0),
    )
    docket.register(_done_by_a_worker, [_JOB])
    async with docket:
        queue = Queue(docket, store, settings.lease_seconds)
        try:
            yield queue
        finally:
            await queue.close()


async def _done_by_a_worker(conversation: str) -> None:
    """The library sends a job only under a name that it knows. `work` puts the real one here."""

"""Work that only one process may do at a time."""

import asyncio
import contextlib
import logging
import time
import uuid
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from bot.store.base import Shared, StoreError

log = logging.getLogger(__name__)

T = TypeVar("T")
LEASES = "leases"
_RENEWALS = 4
_LONGEST_POLL = 1.0


async def exclusively(
    shared: Shared,
    name: str,
    seconds: float,
    work: Callable[[], Coroutine[Any, Any, T]],
    *,
    hopeful: bool = False,
) -> T:
    """Waits for the lease and does the work. If the lease is lost, the work is cancelled and
    begun again once it is back. A process that dies keeps it for `seconds`.

    `hopeful` work goes on while the lease cannot be renewed, until another is seen to have it.
    """
    lease = _Lease(shared, name, seconds, hopeful)
    try:
        while True:
            await lease.acquire()
            working, keeping = asyncio.create_task(work()), asyncio.create_task(lease.keep())
            try:
                await asyncio.wait((working, keeping), return_when=asyncio.FIRST_COMPLETED)
                if working.done():
                    return working.result()
                log.warning("Lost the lease on %s", name)
            finally:
                working.cancel()
                keeping.cancel()
                await asyncio.gather(working, keeping, return_exceptions=True)
    finally:
        await lease.release()


class _Lease:
    def __init__(self, shared: Shared, name: str, seconds: float, hopeful: bool) -> None:
        self._shared, self._name, self._seconds, self._hopeful = shared, name, seconds, hopeful
        self._holder = uuid.uuid4().hex
        self._until = 0.0

    async def acquire(self) -> None:
        while True:
            with contextlib.suppress(StoreError):
                if await self._claim():
                    return
            await asyncio.sleep(min(self._seconds / _RENEWALS, _LONGEST_POLL))

    async def keep(self) -> None:
        """Returns when another has the lease, or may have."""
        with contextlib.suppress(TimeoutError):
            while True:
                left = None if self._hopeful else self._until - time.monotonic()
                async with asyncio.timeout(left):
                    await asyncio.sleep(self._seconds / _RENEWALS)
                    with contextlib.suppress(StoreError):
                        if not await self._claim():
                            return

    async def release(self) -> None:
        with contextlib.suppress(StoreError):
            await self._shared.swap(LEASES, self._name, self._holder, None)

    async def _claim(self) -> bool:
        asked = time.monotonic()
        if held := await self._shared.claim(LEASES, self._name, self._holder, self._seconds):
            self._until = asked + self._seconds
        return held

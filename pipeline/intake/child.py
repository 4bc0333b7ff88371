"""The child process that reads one request's files, within its time and memory."""

import asyncio
import logging
import time
from functools import lru_cache
from typing import Any

from diagram.core.notice import Notice, UserError
from pipeline.intake import refusals
from pipeline.intake.documents import ReadingLimits
from pipeline.workers.child import ChildDiedError, ChildFailedError, ChildPool, ChildTooLargeError
from pipeline.workers.fairness import FairSlots

log = logging.getLogger(__name__)

# Over all conversations, so that their memory caps do not add up without end.
_PARALLEL_FILES = 4


class ReadingChild:
    def __init__(self, limits: ReadingLimits) -> None:
        # One of its own, so that what a file did to it ends with the request.
        self._pool = ChildPool(1, quiet=True, memory_mb=limits.memory_mb)
        self._limits = limits
        # Waiting for other requests, or for a model, does not count.
        self._seconds_left = limits.seconds

    async def aclose(self) -> None:
        await self._pool.close()

    async def call(self, name: str, function: str, *arguments: object) -> Any:
        """`name` is that of the file, for an error."""
        limits = self._limits
        try:
            return await self._in_time(function, *arguments)
        except TimeoutError as error:
            raise UserError(
                Notice(
                    "{name} was not read: the files took longer than the limit of {seconds} s. "
                    "Send fewer or smaller ones.",
                    name=name,
                    seconds=f"{limits.seconds:g}",
                )
            ) from error
        except ChildTooLargeError as error:
            raise UserError(
                Notice(
                    "Reading {name} took more than the limit of {limit} MB of memory. Use a part "
                    "of it.",
                    name=name,
                    limit=limits.memory_mb,
                )
            ) from error
        except (ChildFailedError, ChildDiedError) as error:
            # The libraries raise all sorts of things for a damaged file.
            log.debug("A file could not be read", exc_info=True)
            raise refusals.damaged(name) from error

    async def _in_time(self, function: str, *arguments: object) -> Any:
        if self._seconds_left <= 0:
            raise TimeoutError
        async with _slots(asyncio.get_running_loop()).taken():
            started = time.monotonic()
            try:
                return await self._pool.call(function, *arguments, timeout=self._seconds_left)
            finally:
                self._seconds_left -= time.monotonic() - started


@lru_cache(maxsize=1)
def _slots(_: asyncio.AbstractEventLoop) -> FairSlots:
    return FairSlots(_PARALLEL_FILES - 1, spare=1)

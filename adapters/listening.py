"""What the messengers' receiving ends share."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import NoReturn

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from adapters.channel import RefusedError, SetupError, TemporaryError
from adapters.retrying import failure_of, growing_pauses

# Events are a few kilobytes, and a body is read before anything says who sent it.
MAX_EVENT_BYTES = 4 * 2**20

# What reading a payload of an unexpected shape raises. Delivering it again would not help.
UNREADABLE = (AttributeError, LookupError, TypeError, ValueError, OverflowError)

FIRST_PAUSE = 0.25
LONGEST_PAUSE = 30.0


class Backoff:
    """Tries something again with pauses that grow, and knows why it fails at the moment."""

    def __init__(self, log: logging.Logger, doing: str, *plain: type[Exception]) -> None:
        """`plain` are further errors whose text says all, and holds no secret."""
        self._plain = (TemporaryError, RefusedError, SetupError, *plain)
        self._log = log
        self._doing = doing
        self.trouble = ""

    async def until_it_works(
        self, step: Callable[[], Awaitable[None]], *errors: type[Exception]
    ) -> None:
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(errors),
            wait=self._pause,
            before_sleep=self._complain,
        )
        async for trying in retrying:
            with trying:
                await step()
        self.reset()

    async def repeat(self, step: Callable[[], Awaitable[None]]) -> NoReturn:
        """Runs `step` again and again, whatever it raises, until cancelled."""
        while True:
            await self.until_it_works(step, Exception)

    def reset(self) -> None:
        if self.trouble:
            self._log.info("%s works again.", self._doing)
        self.trouble = ""

    def _pause(self, state: RetryCallState) -> float:
        if not self.trouble:
            # It has worked since the last failure, as a socket does until it is lost.
            state.attempt_number = 1
        return growing_pauses(FIRST_PAUSE, LONGEST_PAUSE)(state)

    def _complain(self, state: RetryCallState) -> None:
        error = failure_of(state)
        is_known = isinstance(error, self._plain)
        self.trouble = (is_known and str(error)) or type(error).__name__
        self._log.warning(
            "%s failed: %s. Trying again in %g s.",
            self._doing,
            str(error).rstrip("."),
            state.upcoming_sleep,
            exc_info=None if is_known else error,
        )


async def wait_until_cancelled() -> None:
    await asyncio.Event().wait()

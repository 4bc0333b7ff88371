"""Counts each try at a message or a post before it begins, so that a deadly one counts too."""

import asyncio
import contextlib
import uuid
from collections.abc import AsyncIterator

from tenacity import retry, retry_if_exception_type, wait_fixed

from adapters.channel import TemporaryError
from bot.store.base import ConflictError, Store, StoreError

# A process also dies for reasons that have nothing to do with what it was handling.
MAX_DEATHS = 5
# A dying process takes all its turns with it. From this attempt on a message runs apart from other
# suspects, so that only the culprit uses up the rest.
_SUSPECT_FROM = 3
_WITHDRAWAL_PAUSE = 1.0


class Attempts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._one_suspect = asyncio.Lock()
        self._withdrawals: set[asyncio.Task[None]] = set()

    @contextlib.asynccontextmanager
    async def counted(self, conversation: str) -> AsyncIterator[int]:
        """Gives the attempt's number. One that a stop or an outage ends is not counted."""
        token = uuid.uuid4().hex
        try:
            number = await self._store.attempt(conversation, token)
            if number < _SUSPECT_FROM:
                yield number
                return
            await self._store.withdraw(conversation, token)
            async with self._one_suspect:
                yield await self._store.attempt(conversation, token)
        except (StoreError, ConflictError, TemporaryError, asyncio.CancelledError):
            withdrawal = asyncio.create_task(self._withdraw(conversation, token))
            self._withdrawals.add(withdrawal)
            withdrawal.add_done_callback(self._withdrawals.discard)
            raise

    async def close(self) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*self._withdrawals), 2 * _WITHDRAWAL_PAUSE)

    @retry(retry=retry_if_exception_type(StoreError), wait=wait_fixed(_WITHDRAWAL_PAUSE))
    async def _withdraw(self, conversation: str, token: str) -> None:
        await self._store.withdraw(conversation, token)

"""A conversation's cache of model answers, which a turn shares with the preparation before it."""

import asyncio
from dataclasses import dataclass

from bot.store.base import Store

# The space of the leases that say: this answer is being prepared, in some process.
PREPARING = "preparing"
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Answers:
    store: Store
    conversation: str
    # Names a retry. It takes no answer from before it, but does take its own after a crash.
    retry: str = ""

    async def get(self, key: str) -> str | None:
        """Waits for an answer that is being prepared, rather than have it asked for again."""
        while True:
            # In this order, since the lease is given back after the answer is stored.
            is_coming = not self.retry and await self.store.shared.get(PREPARING, self.lease(key))
            answer = await self.store.blob(self.conversation, f"answer/{self.retry}{key}")
            if answer or not is_coming:
                return answer.decode() if answer else None
            await asyncio.sleep(_POLL_SECONDS)

    async def put(self, key: str, answer: str, *, beside: str = "") -> None:
        for name in dict.fromkeys((self.retry + key, key)):
            await self.store.put_blob(
                self.conversation, f"answer/{name}", answer.encode(), beside=beside
            )

    def lease(self, key: str) -> str:
        return f"{self.conversation}/{key}"

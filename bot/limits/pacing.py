"""Keeps a chat's posts within its messenger's rate limit."""

from adapters.messages import Place
from bot.store.base import Store

# Messengers tolerate short bursts.
_BURST = 20


class Pace:
    """Lets a burst of posts through in each chat, then spaces them out."""

    def __init__(self, store: Store, per_second: float) -> None:
        self._store = store
        self._interval = 1 / per_second

    async def delay(self, place: Place) -> float:
        """Books one post, and says how long it has to wait."""
        burst, slowdown = (not place.private and place.traits.group_pace) or (_BURST, 1)
        interval = self._interval * slowdown
        return max(0, await self._store.book_post(place.chat_key, interval) - burst * interval)

"""Keeps a chat's posts within its messenger's rate limit."""

from adapters.messages import Place
from bot.store.base import Store

# Both messengers tolerate short bursts.
_BURST = 20
# Telegram allows a group about 20 posts a minute. A smaller burst leaves most of that to the
# steady rate, and the two together stay below it in any minute.
_GROUP_BURST = 8
_GROUP_SLOWDOWN = 5


class Pace:
    """Lets a burst of posts through in each chat, then spaces them out."""

    def __init__(self, store: Store, per_second: float) -> None:
        self._store = store
        self._interval = 1 / per_second

    async def delay(self, place: Place) -> float:
        """Books one post, and says how long it has to wait."""
        burst, interval = _BURST, self._interval
        if place.platform == "telegram" and not place.private:
            burst, interval = _GROUP_BURST, interval * _GROUP_SLOWDOWN
        return max(0, await self._store.book_post(place.chat_key, interval) - burst * interval)

"""People's names, which Slack's events leave out."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress

from adapters.channel import RefusedError, TemporaryError
from adapters.slack.api import SlackApi
from adapters.text import encodable

MAX_REMEMBERED = 5000
REMEMBER_SECONDS = 3600
PARALLEL_LOOKUPS = 5


class Names:
    def __init__(self, api: SlackApi) -> None:
        self._api = api
        self._known: dict[str, tuple[str, float]] = {}

    async def of(self, users: Iterable[str], seconds: float) -> dict[str, str]:
        """The names that can be found in that time, by user id."""
        found: dict[str, str] = {}
        missing: list[str] = []
        for user in set(users):
            name, expires = self._known.get(user, ("", 0))
            if time.monotonic() < expires:
                found[user] = name
            else:
                missing.append(user)

        async def look_up_missing() -> None:
            while missing:
                user = missing.pop()
                found[user] = await self._look_up(user)

        if missing:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await asyncio.gather(*(look_up_missing() for _ in range(PARALLEL_LOOKUPS)))
        return {user: name for user, name in found.items() if name}

    async def _look_up(self, user: str) -> str:
        try:
            info = (await self._api.call("users.info", user=user))["user"] or {}
        except TemporaryError:
            return ""
        except RefusedError:
            info = {}
        profile = info.get("profile") or {}
        name = encodable(
            profile.get("display_name") or profile.get("real_name") or info.get("name") or ""
        )
        if len(self._known) >= MAX_REMEMBERED:
            del self._known[next(iter(self._known))]
        self._known[user] = (name, time.monotonic() + REMEMBER_SECONDS)
        return name

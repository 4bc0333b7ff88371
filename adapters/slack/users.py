"""What Slack's events leave out about a user. Best effort, within a time limit."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from cachetools import TTLCache

from adapters.channel import RefusedError, TemporaryError
from adapters.slack.api import SlackApi
from adapters.text import encodable

MAX_REMEMBERED = 5000
REMEMBER_SECONDS = 3600
PARALLEL_LOOKUPS = 5


@dataclass(frozen=True)
class _User:
    name: str
    is_bot: bool
    team: str
    organization: str


class Users:
    def __init__(self, api: SlackApi) -> None:
        self._api = api
        self._known: TTLCache[str, _User] = TTLCache(MAX_REMEMBERED, REMEMBER_SECONDS)

    async def names(self, ids: Iterable[str], seconds: float) -> dict[str, str]:
        found = await self._find(set(ids), seconds)
        return {user_id: user.name for user_id, user in found.items() if user.name}

    async def is_bot(self, user_id: str, seconds: float) -> bool:
        return any(user.is_bot for user in (await self._find({user_id}, seconds)).values())

    async def homes(self, ids: set[str], seconds: float) -> dict[str, tuple[str, str]]:
        """Each one's workspace and organization. Access rests on it, so it is no best effort."""
        found = await self._find(ids, seconds)
        if len(found) < len(ids):
            raise TemporaryError("Slack did not say in time which workspace someone belongs to")
        return {user_id: (user.team, user.organization) for user_id, user in found.items()}

    async def _find(self, ids: set[str], seconds: float) -> dict[str, _User]:
        missing = [i for i in ids if i not in self._known]

        async def look_up_missing() -> None:
            while missing:
                with suppress(TemporaryError):
                    await self._look_up(missing.pop())

        if missing:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await asyncio.gather(*(look_up_missing() for _ in range(PARALLEL_LOOKUPS)))
        return {i: user for i in ids if (user := self._known.get(i))}

    async def _look_up(self, user_id: str) -> None:
        try:
            info = (await self._api.call("users.info", user=user_id))["user"] or {}
        except RefusedError:
            info = {}
        profile = info.get("profile") or {}
        name = profile.get("display_name") or profile.get("real_name") or info.get("name") or ""
        organization = (info.get("enterprise_user") or info).get("enterprise_id") or ""
        self._known[user_id] = _User(
            encodable(name),
            bool(info.get("is_bot")),
            info.get("team_id") or "",
            organization,
        )

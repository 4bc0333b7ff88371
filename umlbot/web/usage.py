"""What each chat has spent, and how near its people are to their hourly limits."""

import time
from collections import defaultdict
from dataclasses import dataclass, field

from bot.store.base import RATE_WINDOW, Store
from umlbot.operations.journal import read_activity


@dataclass
class Hour:
    """One person's last hour. The limits count for all of their chats together."""

    chats: set[str] = field(default_factory=set)
    counts: dict[str, int] = field(default_factory=dict)


async def hourly_use(store: Store) -> dict[str, Hour]:
    """By person, the busiest first."""
    hours: dict[str, Hour] = defaultdict(Hour)
    for counter, count in (await store.admitted()).items():
        what, _, person = counter.partition("/")
        hours[person].counts[what] = count
    for turn in await read_activity(store.shared):
        if turn.person in hours and turn.at > time.time() - RATE_WINDOW:
            hours[turn.person].chats.add(turn.chat)
    return dict(sorted(hours.items(), key=lambda item: -sum(item[1].counts.values())))

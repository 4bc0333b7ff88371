"""How the platforms differ, as data. The conversation asks for a trait, never for a name."""

from dataclasses import dataclass
from typing import Literal

Platform = Literal["slack", "telegram", "terminal"]


@dataclass(frozen=True, kw_only=True)
class Traits:
    # Replies gather under one root, where people also talk to each other. Without threads, a
    # reply names the very message that it answers, and in a group only such replies reach us.
    has_threads: bool = False
    # Its clients send each file of an album, and each part of a long paste, as a message.
    sends_in_parts: bool = False
    # Its people belong to a workspace, which an allow-list admits as `members`.
    has_members: bool = False
    # The operator at their own machine: no allow-list, no limits, and no log of turns.
    is_local: bool = False
    # In a group: how many posts go out at once, and how many times slower the rest follow.
    group_pace: tuple[int, int] | None = None


TRAITS: dict[Platform, Traits] = {
    "slack": Traits(has_threads=True, has_members=True),
    # A group takes about 20 posts a minute. Burst and steady rate together stay below that.
    "telegram": Traits(sends_in_parts=True, group_pace=(8, 5)),
    "terminal": Traits(is_local=True),
}

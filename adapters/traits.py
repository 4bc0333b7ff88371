"""How the platforms differ, as data. The conversation asks for a trait, never for a name."""

from collections.abc import Callable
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
    # The UTF-16 units of text that share a message with a picture. With 0, pictures are only files.
    caption_length: int = 0
    # How long its sign that the bot is at work lasts. With 0 it has none.
    sign_seconds: float = 0
    # Slack's limit for a button's address. Telegram states none.
    longest_link: int = 3000
    # The address of a thread, from its chat and its root. Empty where there is none.
    link: Callable[[str, str], str] = lambda chat, root: ""


def _slack_link(chat: str, root: str) -> str:
    return f"https://slack.com/archives/{chat}/p{root.replace('.', '')}" if root else ""


def _telegram_link(chat: str, root: str) -> str:
    """Only the messages of a supergroup have one."""
    return f"https://t.me/c/{chat[4:]}/{root}" if root and chat.startswith("-100") else ""


TRAITS: dict[Platform, Traits] = {
    "slack": Traits(
        has_threads=True, has_members=True, caption_length=1500, sign_seconds=120, link=_slack_link
    ),
    # A group takes about 20 posts a minute. Burst and steady rate together stay below that.
    "telegram": Traits(
        sends_in_parts=True,
        group_pace=(8, 5),
        caption_length=1024,
        sign_seconds=5,
        link=_telegram_link,
    ),
    "terminal": Traits(is_local=True, longest_link=8000),
}

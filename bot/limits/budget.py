"""Counts what model calls cost, and stops them at the operator's limits."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime

from bot.config.settings import Settings
from bot.store.base import Conversation, Store
from diagram.core.notice import Notice, UserError
from pipeline.llm.asking import Usage

_DAY = 24 * 3600
DAYS_KEPT = 31
_SESSION_DAYS = 365
_SPENT = "tokens"


@dataclass(frozen=True)
class TokenBudget:
    """A call that starts below a limit is finished, so the limit is passed by a little."""

    settings: Settings
    store: Store
    conversation: Conversation

    async def check(self) -> None:
        daily, own = self.settings.max_tokens_per_day, self.settings.max_tokens_per_session
        if await tokens_today(self.store) >= daily:
            raise UserError(
                Notice(
                    "Today's budget of {limit} tokens is used up, and starts again at midnight "
                    "UTC. The operator can raise UMLBOT_MAX_TOKENS_PER_DAY. Plain edits and "
                    "exports still work.",
                    limit=daily,
                )
            )
        if await _spent(self.store, self.conversation.id) >= own:
            raise UserError(
                Notice(
                    "This conversation has used up its budget of {limit} tokens. Start a new "
                    "diagram, or have the operator raise UMLBOT_MAX_TOKENS_PER_SESSION. Plain "
                    "edits and exports still work.",
                    limit=own,
                )
            )

    async def charge(self, input_tokens: int, output_tokens: int) -> None:
        shared, day, tokens = self.store.shared, today(), input_tokens + output_tokens
        await shared.add(_SPENT, self.conversation.id, tokens, _SESSION_DAYS * _DAY)
        await shared.add(_SPENT, str(day), tokens, _DAY)
        amounts = {"calls": 1, "input_tokens": input_tokens, "output_tokens": output_tokens}
        for name, amount in amounts.items():
            key = f"{name}/{self.conversation.place.chat_key}"
            await shared.add(f"usage/{day}", key, amount, DAYS_KEPT * _DAY)


def today() -> date:
    return datetime.now(UTC).date()


async def tokens_today(store: Store) -> int:
    return await _spent(store, str(today()))


async def usage_by_chat(store: Store, day: date) -> dict[str, Usage]:
    counts: dict[str, dict[str, str]] = defaultdict(dict)
    for key, count in (await store.shared.items(f"usage/{day}")).items():
        name, _, chat = key.partition("/")
        counts[chat][name] = count
    return {chat: Usage.model_validate(own) for chat, own in counts.items()}


async def _spent(store: Store, key: str) -> int:
    return int(await store.shared.get(_SPENT, key) or 0)

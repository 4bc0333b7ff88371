"""Shares a few processes between chats, so that one chat's heavy work delays no other's."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator
from contextvars import ContextVar

# Whom the running task works for.
current_chat: ContextVar[str] = ContextVar("current_chat", default="")


class FairSlots:
    """A free slot goes to the chat that holds the fewest, then to the one served longest ago.

    Running work cannot be interrupted, so `spare` further slots are kept for chats that hold none.
    """

    def __init__(self, size: int, spare: int = 0) -> None:
        self._size = size
        self._spare = spare
        self._held: Counter[str] = Counter()
        # By chat, the one served longest ago first.
        self._waiting: dict[str, list[asyncio.Future[None]]] = {}

    @contextlib.asynccontextmanager
    async def taken(self) -> AsyncIterator[None]:
        chat, turn = current_chat.get(), asyncio.get_running_loop().create_future()
        self._waiting.setdefault(chat, []).append(turn)
        self._hand_out()
        try:
            await turn
            yield
        finally:
            if turn.done() and not turn.cancelled():
                self._held -= Counter([chat])
            self._hand_out()

    def _hand_out(self) -> None:
        while self._waiting:
            chat = min(self._waiting, key=lambda chat: self._held[chat])
            if self._held.total() >= self._size + (0 if self._held[chat] else self._spare):
                return
            turn, *others = self._waiting.pop(chat)
            if others:
                self._waiting[chat] = others
            if not turn.cancelled():
                self._held[chat] += 1
                turn.set_result(None)

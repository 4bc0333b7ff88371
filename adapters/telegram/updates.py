"""Hands updates to the receiver. Telegram learns of that only afterwards."""

import asyncio
import logging
from collections import defaultdict
from typing import Any

from telegram import Update

from adapters.channel import Receiver, RefusedError, TemporaryError
from adapters.listening import UNREADABLE, Backoff
from adapters.telegram.api import RawUpdatesBot, translated_errors
from adapters.telegram.incoming import Reader, migration
from adapters.telegram.rich import with_plain_texts

log = logging.getLogger(__name__)

# Always sent, since Telegram otherwise keeps whatever an earlier program chose.
KINDS = ("message", "edited_message", "callback_query", "message_reaction")


class Updates:
    def __init__(self, bot: RawUpdatesBot, reader: Reader, receiver: Receiver) -> None:
        self._bot = bot
        self._reader = reader
        self._receiver = receiver
        self._offset: int | None = None
        self._answers: set[asyncio.Task[None]] = set()

    async def poll(self, backoff: Backoff) -> None:
        """Runs until cancelled."""
        # Another process may have polled since this one last did.
        self._offset = None
        await backoff.repeat(self._poll_once)

    async def handle(self, raw: Any) -> None:
        """Raises only if the update should come again."""
        try:
            update = Update.de_json(with_plain_texts(raw), self._bot)
            moved, incoming = migration(update), self._reader.read(update)
        except (*UNREADABLE, RecursionError) as error:
            log.warning("Skipped an unreadable Telegram update (%s).", type(error).__name__)
            return
        if moved:
            await self._receiver.chat_moved(*moved)
        if incoming:
            await self._receiver.receive(incoming)
        if update.callback_query:
            answer = asyncio.create_task(self._stop_spinner(update.callback_query.id))
            self._answers.add(answer)
            answer.add_done_callback(self._answers.discard)

    async def close(self) -> None:
        for answer in self._answers:
            answer.cancel()
        await asyncio.gather(*self._answers, return_exceptions=True)

    async def _poll_once(self) -> None:
        with translated_errors():
            updates = await self._bot.get_raw_updates(self._offset, KINDS)
        # That call confirmed the offset. Kept longer it could swallow updates, because after a
        # quiet week their ids start anew at random.
        self._offset = None
        waiting = [update["update_id"] for update in updates]

        async def handle_in_order(chat: list[Any]) -> None:
            for update in chat:
                await self.handle(update)
                waiting.remove(update["update_id"])
                self._offset = waiting[0] if waiting else updates[-1]["update_id"] + 1

        handling = map(handle_in_order, _by_chat(updates))
        for failure in await asyncio.gather(*handling, return_exceptions=True):
            if failure:
                raise failure

    async def _stop_spinner(self, query_id: str) -> None:
        try:
            with translated_errors():
                await self._bot.answer_callback_query(query_id)
        except (RefusedError, TemporaryError) as error:
            # After a restart the press is too old to answer, and counts all the same.
            log.debug("A button press was not answered: %s", error)


def _by_chat(updates: list[Any]) -> list[list[Any]]:
    """No chat waits for another, unless one of them becomes another or cannot be told."""
    chats = defaultdict(list)
    try:
        for update in updates:
            event = next(update[kind] for kind in KINDS if kind in update)
            if event.keys() & {"migrate_to_chat_id", "migrate_from_chat_id"}:
                return [updates]
            chats[event.get("message", event)["chat"]["id"]].append(update)
    except (*UNREADABLE, StopIteration):
        return [updates]
    return list(chats.values())

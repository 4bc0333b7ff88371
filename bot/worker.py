"""Drains conversations: each one's messages in order, conversations in parallel."""

import asyncio
import logging
import time

from adapters.messages import Incoming, Platform
from bot.access import person_key
from bot.chat_settings import ChatSettings
from bot.delivery import Courier, Pace
from bot.handlers.dispatch import dispatch
from bot.observing import in_session, note_outcome, observed_turn
from bot.records import STATUS_TAG, Remove
from bot.routing import continues
from bot.session import read_session
from bot.store.base import IN_DOUBT, Changes, ConflictError, Queued, StoreError
from bot.turn import Services, StoppedError, Turn
from diagram.notice import UserError

log = logging.getLogger(__name__)

# Clients send the parts of a split paste milliseconds apart.
_PASTE_PATIENCE = 1.5
_PASTE_POLL = 0.1
_PAUSE_AFTER_FAULT = 5.0
_SWEEP_INTERVAL = 3600.0
_DAY = 24 * 3600
# A conversation with no diagram is kept so that a reply to the bot's answer finds its way.
_DAYS_WITHOUT_SESSION = 30


class Worker:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._store = services.store
        pace = Pace(services.settings.posts_per_second)
        self._courier = Courier(services.store, services.channels, pace)
        self._draining: dict[str, asyncio.Task[None]] = {}
        self._woken: set[str] = set()

    async def resume(self, platform: Platform) -> None:
        """Takes up what the last process left unfinished."""
        for id_ in await self._store.unfinished():
            conversation = await self._store.load(id_)
            if conversation and conversation.place.platform == platform:
                await self._store.set_alias(conversation.place.chat_key, IN_DOUBT, id_)
                self.wake(id_)

    def wake(self, conversation: str) -> None:
        self._woken.add(conversation)
        if conversation not in self._draining:
            with in_session(conversation):
                self._draining[conversation] = asyncio.create_task(self._drain(conversation))

    async def idle(self) -> None:
        while self._draining:
            await asyncio.wait(list(self._draining.values()))

    async def sweep_regularly(self) -> None:
        retention = self._services.settings.retention_days
        while True:
            now = time.time()
            sessions_before = now - retention * _DAY if retention else 0
            try:
                await self._store.sweep(sessions_before, now - _DAYS_WITHOUT_SESSION * _DAY)
            except StoreError as error:
                log.error("%s", error)
            await asyncio.sleep(_SWEEP_INTERVAL)

    async def stop(self) -> None:
        """Gives up the running turns. Their messages stay in the inbox for the next start."""
        tasks = list(self._draining.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _drain(self, id_: str) -> None:
        try:
            while id_ in self._woken:
                self._woken.discard(id_)
                try:
                    await self._courier.flush(id_)
                    if await self._take_turn(id_):
                        self._woken.add(id_)
                except ConflictError:
                    self._woken.add(id_)
                except Exception as error:
                    known = isinstance(error, StoreError)
                    log.error("Conversation %s has to wait: %s", id_, error, exc_info=not known)
                    await asyncio.sleep(_PAUSE_AFTER_FAULT)
                    self._woken.add(id_)
        finally:
            del self._draining[id_]

    async def _take_turn(self, id_: str) -> bool:
        parts = await self._next_message(id_)
        conversation = await self._store.load(id_) if parts else None
        if conversation is None:
            return False
        settings = self._services.settings
        chat = await ChatSettings.load(settings, self._store, conversation.place)
        receipts = await self._store.receipts(id_)
        turn = Turn(self._services, conversation, _joined(parts), chat, receipts)
        try:
            with observed_turn(id_, turn.incoming):
                await self._handle(turn, parts[0])
        finally:
            status_stands = await turn.status.close()
        changes = turn.changes
        if status_stands:
            changes.outbox.insert(0, Remove(tag=STATUS_TAG))
        if not turn.comes_again:
            changes.consumed += [part.number for part in parts]
        if turn.session:
            changes.session = turn.session.model_dump_json()
            changes.owner = person_key(conversation.place, turn.session.requester)
        await self._store.commit(conversation, changes)
        return True

    async def _handle(self, turn: Turn, first: Queued) -> None:
        try:
            turn.session = read_session(turn.conversation.session)
            await dispatch(turn, first.request.refusal)
        except StoreError:
            raise
        except StoppedError as stop:
            note_outcome("stopped")
            _roll_back(turn)
            turn.changes.consumed.append(stop.cancel.number)
            turn.say("stopped")
        except UserError as error:
            note_outcome("refused", error)
            _roll_back(turn)
            turn.post(turn.wording.error(error))
        except Exception as error:
            note_outcome("crashed", error)
            log.exception("Conversation %s: a turn failed", turn.conversation.id)
            _roll_back(turn)
            turn.say("crashed", conversation=turn.conversation.id)

    async def _next_message(self, id_: str) -> list[Queued]:
        """The head of the inbox, with the further parts if it is a split paste."""
        deadline = time.monotonic() + _PASTE_PATIENCE
        while True:
            waiting = await self._store.inbox(id_)
            parts = waiting[:1]
            for queued in waiting[1:]:
                if continues(parts[-1].request.incoming, queued.request.incoming):
                    parts.append(queued)
            if not (parts and parts[-1].request.incoming.may_continue):
                return parts
            if time.monotonic() > deadline:
                return parts
            await asyncio.sleep(_PASTE_POLL)


def _joined(parts: list[Queued]) -> Incoming:
    messages = [part.request.incoming for part in parts]
    text = "\n".join(message.text for message in messages)
    return messages[0].model_copy(update={"text": text, "may_continue": messages[-1].may_continue})


def _roll_back(turn: Turn) -> None:
    turn.session, turn.comes_again = None, False
    turn.changes = Changes()

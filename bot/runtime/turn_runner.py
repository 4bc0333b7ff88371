"""One turn: from the head of a conversation's inbox to the commit."""

import asyncio
import logging
import time
from collections.abc import Callable

from adapters.messages import Incoming
from bot.handlers.dispatch import dispatch
from bot.handlers.edited import remember_message
from bot.inbound import albums
from bot.inbound.gateway import Gateway
from bot.inbound.routing import continues
from bot.limits.access import person_key
from bot.locale.wording import literal
from bot.metrics import impersonal, note_outcome, note_unfinished, observed_turn
from bot.runtime.attempts import MAX_DEATHS, Attempts
from bot.session.chat_settings import ChatSettings
from bot.session.model import read_session
from bot.store.base import Changes, ConflictError, Conversation, Queued, StoreError
from bot.store.records import STATUS_TAG, Failure, Remove
from bot.turn.memory import remember_turn, writers_language
from bot.turn.prefetch import Preparer
from bot.turn.turn import Services, StoppedError, Turn
from diagram.core.notice import UserError
from pipeline.text.secrets import masked_in_message
from pipeline.workers.fairness import current_chat

log = logging.getLogger(__name__)

# Clients send the parts of a split paste milliseconds apart.
_PASTE_PATIENCE = 1.5
_PASTE_POLL = 0.1
_MAX_FAULTS = 3


class TurnTaker:
    def __init__(self, services: Services, attempts: Attempts, wake: Callable[[str], None]) -> None:
        self._services = services
        self._store = services.store
        self._gateway = Gateway(services.settings, services.store, wake)
        self._attempts = attempts
        self.preparer = Preparer()

    async def take(self, id_: str) -> bool:
        """Makes one attempt at the next message. False if there is none."""
        # The revision first. The other way round, a message that another worker commits in
        # between would be applied again, on top of its own result.
        conversation = await self._store.load(id_)
        parts = await self._next_message(id_)
        if not (conversation and parts):
            return False
        # Each conversation is drained in a task of its own, which this stays with.
        current_chat.set(conversation.place.chat_key)
        async with self._attempts.counted(id_) as attempt:
            if attempt > MAX_DEATHS:
                reason = f"The process ended {MAX_DEATHS} times while handling it"
                await self._set_aside(conversation, parts, reason)
                return True
            try:
                await self._attempt(conversation, parts)
            except (StoreError, ConflictError):
                raise
            except Exception as error:
                log.exception("Conversation %s: a turn failed, in attempt %d", id_, attempt)
                if attempt >= _MAX_FAULTS:
                    await self._set_aside(conversation, parts, impersonal(error))
        return True

    async def close(self) -> None:
        await self.preparer.stop()
        await self._attempts.close()

    async def _attempt(self, conversation: Conversation, parts: list[Queued]) -> None:
        if conversation.id == albums.waiting_room(parts[0].request.incoming):
            await albums.release(self._store, conversation, self._gateway.receive_whole)
            return
        turn = await self._turn(conversation, parts)
        with observed_turn(conversation.id, turn.incoming):
            try:
                await _handle(turn, parts)
            finally:
                status_stands = await turn.status.close()
            await self._commit(turn, parts, status_stands)

    async def _set_aside(
        self, conversation: Conversation, parts: list[Queued], reason: str
    ) -> None:
        log.error("Conversation %s: a message is set aside. %s", conversation.id, reason)
        turn = await self._turn(conversation, parts)
        with observed_turn(conversation.id, turn.incoming):
            note_outcome("set_aside")
            request = parts[0].request.model_copy(update={"incoming": turn.incoming})
            turn.changes.set_aside = Failure(request=request, reason=reason, at=time.time())
            turn.say("set_aside", conversation=conversation.id)
            await self._commit(turn, parts, await turn.status.close())

    async def _turn(self, conversation: Conversation, parts: list[Queued]) -> Turn:
        chat = await ChatSettings.load(self._services.settings, self._store, conversation.place)
        receipts = await self._store.receipts(conversation.id)
        return Turn(self._services, conversation, _joined(parts), chat, receipts)

    async def _commit(self, turn: Turn, parts: list[Queued], status_stands: bool) -> None:
        changes = turn.changes
        if status_stands:
            changes.outbox.insert(0, Remove(tag=STATUS_TAG))
        if not turn.comes_again:
            changes.consumed += [part.number for part in parts]
        if turn.session:
            changes.session = turn.session.model_dump_json()
            changes.owner = person_key(turn.conversation.place, turn.session.requester)
        await self._store.commit(turn.conversation, changes)
        await self.preparer.after(turn)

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


async def _handle(turn: Turn, parts: list[Queued]) -> None:
    refusal = parts[0].request.refusal
    try:
        turn.session = read_session(turn.conversation.session)
        turn.language = writers_language(turn)
        await dispatch(turn, refusal)
        for part in () if refusal else parts:
            remember_message(turn, part.request.incoming)
    except StoppedError as stop:
        note_outcome("stopped")
        _roll_back(turn)
        turn.changes.consumed.append(stop.cancel.number)
        turn.say("stopped")
    except UserError as error:
        note_outcome("refused", error)
        _roll_back(turn)
        turn.post(turn.wording.error(error))
    if turn.comes_again:
        note_unfinished()
    elif turn.incoming.masked and turn.changes.outbox:
        answers, turn.changes.outbox = turn.changes.outbox, []
        turn.post(literal(turn.wording.notice(masked_in_message(turn.incoming.masked))))
        turn.changes.outbox += answers
    if not (refusal or turn.comes_again):
        await remember_turn(turn)


def _joined(parts: list[Queued]) -> Incoming:
    messages = [part.request.incoming for part in parts]
    text = "\n".join(message.text for message in messages)
    masked = tuple(name for message in messages for name in message.masked)
    whole = messages[0].model_copy(
        update={"text": text, "masked": masked, "may_continue": messages[-1].may_continue}
    )
    files = [file for message in messages for file in message.attachments]
    return whole.with_attachments(files) if files else whole


def _roll_back(turn: Turn) -> None:
    turn.session, turn.comes_again = None, False
    turn.changes = Changes()

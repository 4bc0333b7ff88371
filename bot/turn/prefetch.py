"""While people read a review, asks the model for the next step. It only fills the answer cache.

The next turn may run in another process, so the two meet only in the store.
"""

import asyncio
import logging
import secrets
from dataclasses import replace

from bot.session.model import Session, read_session
from bot.store.base import StoreError
from bot.turn.answer_cache import PREPARING, Answers
from bot.turn.requirements import current_brief
from bot.turn.turn import Turn
from diagram.core.notice import UserError
from diagram.rules import check, mend
from diagram.types import Diagram
from pipeline.agents.architect import relate
from pipeline.agents.validator import repair
from pipeline.drafting.brief import Brief
from pipeline.llm.local import LocalModel

log = logging.getLogger(__name__)

# Further reviews go unprepared, which leaves connections and the provider's rate limit to turns.
_MOST_AT_ONCE = 8
_WATCH_SECONDS = 0.25
# So long at most does an "ok" wait for a preparation whose process has died.
_LEASE_SECONDS = 5.0
# The space that holds, for a conversation, the revision at which feedback last came in.
_OUTDATED = "preparation-outdated"
_OUTDATED_SECONDS = 60.0


class Preparer:
    def __init__(self) -> None:
        self._running: dict[tuple[str, str], asyncio.Task[None]] = {}

    async def after(self, turn: Turn) -> None:
        """Takes a turn that has been committed."""
        review = _review_to_prepare(turn.session)
        name = (turn.conversation.id, review)
        has_room = name not in self._running and len(self._running) < _MOST_AT_ONCE
        if review and has_room and _is_worth_it(turn):
            # Read now, before a later turn can forget them.
            diagram = await turn.diagram_of(turn.open_session.current)
            preparation = _Preparation(turn, review, diagram, await current_brief(turn))
            self._running[name] = asyncio.create_task(preparation.run())
            self._running[name].add_done_callback(lambda _: self._running.pop(name))

    async def idle(self) -> None:
        while self._running:
            await asyncio.wait(list(self._running.values()))

    async def stop(self) -> None:
        await _end(list(self._running.values()))


async def drop_preparation(turn: Turn) -> None:
    """For feedback, whose own call must not wait behind one that it makes useless."""
    conversation = turn.conversation
    if _review_to_prepare(turn.session):
        revision = str(conversation.revision)
        await turn.services.store.shared.put(
            _OUTDATED, conversation.id, revision, _OUTDATED_SECONDS
        )


async def _end(tasks: list[asyncio.Task[None]]) -> None:
    """A cancellation can get lost in a client library's own timeout, so it is repeated."""
    while running := [task for task in tasks if task.cancel()]:
        await asyncio.wait(running, timeout=_LEASE_SECONDS)
    await asyncio.gather(*tasks, return_exceptions=True)


def _review_to_prepare(session: Session | None) -> str:
    """The token of an open review whose approval would ask a model."""
    if not (session and session.review) or session.review.cancelled:
        return ""
    is_at_rest = not (session.unfinished or session.awaiting)
    asks = session.stage == "relations" or (session.stage == "elements" and not session.has_lines)
    return session.review.token if is_at_rest and asks else ""


def _is_worth_it(turn: Turn) -> bool:
    """A model that answers one call at a time would keep real work waiting."""
    if not turn.services.settings.prepare_next_step:
        return False
    role = "diagram" if turn.open_session.stage == "elements" else "validation"
    models = (model for name, model in turn.asker().models.items() if name == role)
    return not any(
        isinstance(model, LocalModel) or model.abilities.narrow_schemas for model in models
    )


class _OvertakenError(Exception):
    """A turn is under way, and asks for what it needs itself."""


class _Preparation:
    """It is its asker's cache, and holds a lease on each answer that it asks for."""

    def __init__(self, turn: Turn, review: str, diagram: Diagram, brief: Brief) -> None:
        self._turn, self._review, self._diagram, self._brief = turn, review, diagram, brief
        self._store, self._id = turn.services.store, turn.conversation.id
        self._answers = Answers(self._store, self._id)
        self._holder = secrets.token_hex(8)
        self._leases: set[str] = set()

    async def run(self) -> None:
        try:
            await self._ask_while_wanted()
        except (_OvertakenError, UserError, StoreError) as error:
            # If the cause lasts, the turn meets it too and tells the team.
            log.debug("Conversation %s: not prepared (%s)", self._id, type(error).__name__)
        except Exception:
            log.exception("Conversation %s: preparing failed", self._id)

    async def get(self, key: str) -> str | None:
        lease = self._answers.lease(key)
        while not (answer := await self._answers.get(key)):
            if await self._store.shared.claim(PREPARING, lease, self._holder, _LEASE_SECONDS):
                self._leases.add(lease)
                # A turn that has not seen the lease was in the inbox before it was taken.
                if await self._store.inbox(self._id) or not await self._is_wanted():
                    raise _OvertakenError
                return None
        return answer

    async def put(self, key: str, answer: str) -> None:
        # `forget` deletes the diagram, and with that nothing can be written any more.
        await self._answers.put(key, answer, beside=self._turn.open_session.current.diagram)

    async def _ask(self) -> None:
        asker = replace(self._turn.asker(), cache=self)
        if self._turn.open_session.stage == "elements":
            await relate(asker, self._diagram, self._brief)
        else:
            mended, _ = mend(self._diagram)
            await repair(asker, mended, check(mended), self._brief)

    async def _ask_while_wanted(self) -> None:
        asking, shared = asyncio.create_task(self._ask()), self._store.shared
        try:
            while not (await asyncio.wait([asking], timeout=_WATCH_SECONDS))[0]:
                if not await self._is_wanted():
                    return
                for lease in list(self._leases):
                    await shared.claim(PREPARING, lease, self._holder, _LEASE_SECONDS)
            asking.result()
        finally:
            await _end([asking])
            for lease in self._leases:
                await shared.delete(PREPARING, lease)

    async def _is_wanted(self) -> bool:
        outdated = await self._store.shared.get(_OUTDATED, self._id)
        if outdated and int(outdated) > self._turn.conversation.revision:
            return False
        now = await self._store.load(self._id)
        return now is not None and _review_to_prepare(read_session(now.session)) == self._review

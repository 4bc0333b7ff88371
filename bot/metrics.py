"""What the operator sees of conversations: metrics, and a record of each turn without its text."""

import logging
import time
from asyncio import CancelledError
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

from prometheus_client import Counter, Histogram
from pydantic import BaseModel

from adapters.channel import RefusedError, SetupError, TemporaryError
from adapters.messages import Incoming, Place
from adapters.traits import Platform
from bot.config.settings import SettingsError
from bot.limits.access import person_key
from bot.store.base import ConflictError, StoreError
from diagram.core.notice import Notice, UserError
from pipeline.llm.base import ModelError
from pipeline.metrics import SECONDS, count_failure

log = logging.getLogger(__name__)

Outcome = Literal[
    "ok", "refused", "unread", "stopped", "model_failed", "crashed", "set_aside", "interrupted"
]
# Not a turn's own outcome: a record of this kind amends the latest turn of its session.
UNDELIVERED = "undelivered"
_UNFINISHED = "unfinished"
WITHHELD = "…"
# Their texts are ours or a platform's error code.
_IMPERSONAL = (RefusedError, SettingsError, SetupError, StoreError, TemporaryError)

_RECEIVED = Counter("umlbot_messages", "Messages for the bot", ["platform", "outcome"])
_TURNS = Histogram(
    "umlbot_turn_seconds", "Handling one message", ["platform", "outcome"], buckets=SECONDS
)
_POSTS = Counter("umlbot_posts", "Attempts to post, edit or upload", ["platform", "outcome"])


class Activity(BaseModel):
    """One turn. Stored: only add fields."""

    at: float
    session: str
    chat: str
    person: str = ""
    kind: str
    outcome: str = "ok"
    cause: str = ""
    seconds: float = 0


current_session: ContextVar[str] = ContextVar("current_session", default="")
_current_turn: ContextVar[Activity | None] = ContextVar("current_turn", default=None)
# The server moves these to the store in batches, so that no turn waits for that.
unsaved_activity: deque[Activity] = deque(maxlen=500)


@contextmanager
def in_session(id_: str) -> Iterator[None]:
    """Whatever is logged inside, by any package or task, carries this id."""
    token = current_session.set(id_)
    try:
        yield
    finally:
        current_session.reset(token)


@contextmanager
def observed_turn(session: str, incoming: Incoming) -> Iterator[None]:
    place, started = incoming.place, time.perf_counter()
    turn = Activity(
        at=time.time(),
        session=session,
        chat=place.chat_key,
        person=person_key(place, incoming.author),
        kind=incoming.kind,
    )
    token = _current_turn.set(turn)
    try:
        yield
    except BaseException as error:
        handed_back = isinstance(error, StoreError | ConflictError | CancelledError)
        note_outcome("interrupted" if handed_back else "crashed", error)
        raise
    finally:
        _current_turn.reset(token)
        turn.seconds = time.perf_counter() - started
        if turn.outcome != _UNFINISHED:
            _TURNS.labels(place.platform, turn.outcome).observe(turn.seconds)
            # In the terminal, the log shares the screen with the conversation.
            if not place.traits.is_local:
                unsaved_activity.append(turn)
                _log_turn(turn, incoming.text)


def note_unfinished() -> None:
    """The running turn's message comes again, and counts then."""
    if turn := _current_turn.get():
        turn.outcome = _UNFINISHED


def note_undelivered(session: str, place: Place, cause: str) -> None:
    if not place.traits.is_local:
        record = Activity(at=time.time(), session=session, chat=place.chat_key, kind="post")
        record.outcome, record.cause = UNDELIVERED, cause
        unsaved_activity.append(record)


def note_outcome(outcome: Outcome, error: BaseException | str = "") -> None:
    """How the running turn ends, if not well. A text must hold nothing that people wrote."""
    if outcome == "refused" and isinstance(error, ModelError):
        outcome = "model_failed"
    if outcome in ("crashed", "set_aside"):
        count_failure(outcome)
    elif isinstance(error, StoreError):
        count_failure("store")
    if turn := _current_turn.get():
        turn.outcome, turn.cause = outcome, error if isinstance(error, str) else impersonal(error)


def count_message(
    platform: Platform, outcome: Literal["accepted", "duplicate", "full", "stranger"]
) -> None:
    _RECEIVED.labels(platform, outcome).inc()


@contextmanager
def observed_post(platform: Platform) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        again = isinstance(error, TemporaryError | StoreError)
        _POSTS.labels(platform, "postponed" if again else "failed").inc()
        if not again:
            count_failure("post")
        raise
    _POSTS.labels(platform, "delivered").inc()


def impersonal(error: BaseException) -> str:
    """What can be said of an error without quoting anybody: any other text might."""
    if isinstance(error, _IMPERSONAL):
        return str(error)
    if isinstance(error, UserError):
        shown = ("model", "seconds", "variable") if isinstance(error, ModelError) else ()
        return " ".join(_without_quotes(notice, shown) for notice in error.notices)
    if isinstance(error, OSError) and error.errno:
        return f"{type(error).__name__}: {error.strerror}"
    return type(error).__name__


def _without_quotes(notice: Notice, shown: tuple[str, ...]) -> str:
    values: dict[str, object] = {}
    for name, value in notice.values:
        if isinstance(value, Notice):
            values[name] = _without_quotes(value, shown)
        else:
            values[name] = value if isinstance(value, int) or name in shown else WITHHELD
    return notice.template.format(**values)


def _log_turn(turn: Activity, text: str) -> None:
    fields = turn.model_dump(exclude={"at", "session"}, exclude_defaults=True)
    fields |= {"outcome": turn.outcome, "seconds": round(turn.seconds, 3)}
    level = logging.WARNING if turn.outcome == "model_failed" else logging.INFO
    with in_session(turn.session):
        log.log(level, "Handled a message", extra={"fields": fields, "text": text})

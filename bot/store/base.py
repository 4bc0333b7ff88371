"""What the conversation needs from a store. Every method is atomic and durable on return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from adapters.messages import Place
from bot.store.records import Failure, Outgoing, Posted, Request

# The chat value that holds a moved chat's old id, which allow-lists still name.
MOVED_FROM = "moved-from"
# Slack retries for minutes; Telegram keeps an unconfirmed update for a day.
DUPLICATE_WINDOW = 2 * 24 * 3600
RATE_WINDOW = 3600


class StoreError(Exception):
    """The store cannot be used now. The message says why."""


class ConflictError(Exception):
    """Another worker has committed this turn."""


@dataclass(frozen=True)
class Arrival:
    conversation: str
    request: Request
    # Names within the chat, mostly message ids, that lead to this conversation from now on.
    aliases: Sequence[str] = ()
    cancels: bool = False

    @property
    def key(self) -> str:
        """The same for every delivery of one event."""
        return f"{self.request.incoming.place.platform}/{self.request.incoming.key}"


@dataclass(frozen=True)
class Queued:
    number: int
    request: Request


@dataclass(frozen=True)
class Conversation:
    id: str
    place: Place
    revision: int
    # The session's JSON; empty until a diagram is asked for.
    session: str


@dataclass(frozen=True)
class SetAside:
    conversation: str
    number: int
    failure: Failure


@dataclass(frozen=True)
class Backlog:
    messages: int
    # How long the oldest of them has been in its inbox.
    oldest_seconds: float
    posts: int
    set_aside: int


@dataclass(frozen=True)
class CacheBounds:
    seconds: float
    count: int
    # In bytes, of all entries together.
    size: int


@dataclass
class Changes:
    """All that one turn writes."""

    # None leaves the session as it is.
    session: str | None = None
    # Who asked for the diagram, as a key for `owned_by`.
    owner: str | None = None
    consumed: list[int] = field(default_factory=list)
    outbox: list[Outgoing] = field(default_factory=list)
    blobs: dict[str, bytes] = field(default_factory=dict)
    # The chat's own settings; None deletes one.
    chat_values: dict[str, str | None] = field(default_factory=dict)
    # First deletes the conversation's texts, versions, failures, aliases and what is cached.
    erase: bool = False
    set_aside: Failure | None = None


class Shared(Protocol):
    """What all processes see beside the conversations. `forget` reaches only the cache, so the
    rest is no place for what people wrote."""

    async def get(self, space: str, key: str) -> str | None: ...

    async def put(self, space: str, key: str, value: str, seconds: float | None = None) -> None: ...

    async def delete(self, space: str, key: str) -> str | None:
        """Gives the value, to one caller only."""

    async def swap(self, space: str, key: str, old: str, new: str | None) -> bool:
        """Replaces the value for good, or with None deletes it, but only if it is still `old`."""

    async def items(self, space: str) -> dict[str, str]: ...

    async def claim(self, space: str, key: str, holder: str, seconds: float) -> bool:
        """Puts `holder` there, unless another value is."""

    async def add(self, space: str, key: str, amount: int, seconds: float) -> int:
        """Adds to a value and gives the sum, which expires `seconds` after the first addition."""

    async def append(self, name: str, entries: Sequence[str], keep: int) -> None:
        """Adds to a list, of which the last `keep` entries stay."""

    async def entries(self, name: str, after: int = 0) -> list[tuple[int, str]]:
        """Oldest first, each with a rising number to pass as `after`."""

    async def cached(self, key: str, conversation: str = "") -> bytes | None:
        """An entry is deleted with any conversation that read or wrote it."""

    async def cache(
        self, key: str, content: bytes, bounds: CacheBounds, conversation: str = ""
    ) -> None:
        """The oldest entries make room."""


class Store(Protocol):
    @property
    def shared(self) -> Shared: ...

    async def accept(
        self, arrival: Arrival, max_queued: int
    ) -> Literal["accepted", "duplicate", "full"]:
        """Appends to the inbox, creating the conversation if need be. A cancel always fits."""

    async def find(self, chat: str, alias: str) -> str | None: ...

    async def set_alias(self, chat: str, alias: str, conversation: str) -> None: ...

    async def posting_in(self, chat: str) -> str | None:
        """A conversation of this chat whose outbox is not empty."""

    async def move_chat(self, old: Place, new: Place) -> None:
        """Moves conversations and settings. Message ids do not survive, so aliases are dropped."""

    async def load(self, conversation: str) -> Conversation | None: ...

    async def inbox(self, conversation: str) -> list[Queued]: ...

    async def cancellation(self, conversation: str) -> Queued:
        """Waits until a cancel is in the inbox."""

    async def attempt(self, conversation: str, token: str) -> int:
        """Notes that a turn or a post is tried. Says how often since the last one was done."""

    async def withdraw(self, conversation: str, token: str) -> None:
        """The attempt ended through no fault of its message."""

    async def commit(self, conversation: Conversation, changes: Changes) -> None:
        """Raises `ConflictError` unless the revision is still the one that was loaded."""

    async def unfinished(self) -> list[str]:
        """The conversations with something in their inbox or outbox."""

    async def next_outgoing(self, conversation: str) -> tuple[int, Outgoing] | None: ...

    async def delivered(
        self, conversation: str, number: int | None, posted: Posted | None, *, root: bool = False
    ) -> None:
        """Takes `number` from the outbox and keeps the receipt. A root becomes the thread."""

    async def receipts(self, conversation: str) -> list[Posted]:
        """Oldest first."""

    async def drop_receipts(self, conversation: str, tag: str) -> None: ...

    async def blob(self, conversation: str, key: str) -> bytes | None: ...

    async def put_blob(
        self, conversation: str, key: str, content: bytes, *, beside: str = ""
    ) -> None:
        """With `beside`, only if the blob of that key is still there."""

    async def chat_values(self, chat: str) -> Mapping[str, str]: ...

    async def admit(self, counter: str, event: str, limit: int) -> bool:
        """Counts the event unless the last hour has `limit` others. An event counts once."""

    async def admitted(self) -> dict[str, int]:
        """The last hour's events, by counter."""

    async def book_post(self, chat: str, interval: float) -> float:
        """Takes `interval` from the chat's allowance, and says when that will be whole again."""

    async def in_chat(self, chat: str, count: int) -> list[Conversation]:
        """Those with a session, the latest first."""

    async def owned_by(self, owner: str, count: int) -> list[Conversation]: ...

    async def delete(self, conversation: str) -> None: ...

    async def sweep(self, sessions_before: float, others_before: float) -> None:
        """Deletes idle conversations, with and without a session, last used before these times."""

    async def backlog(self) -> Backlog: ...

    async def set_aside(self, count: int) -> list[SetAside]:
        """The latest first."""

    async def failures(self, conversation: str) -> list[Failure]:
        """What was set aside in one conversation, oldest first."""

    async def retry(self, conversation: str, number: int) -> bool:
        """Moves what was set aside to the end of its inbox or outbox. False if it is gone."""

    async def discard(self, conversation: str, number: int) -> bool:
        """Deletes a message that was set aside. False if it is gone."""

    async def ping(self) -> None:
        """Raises `StoreError` unless the store takes a write."""

    async def warnings(self) -> list[str]:
        """How the store's own settings could lose data, and how to mend each."""

    async def close(self) -> None: ...

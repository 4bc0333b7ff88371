"""The two sides of an adapter: what it offers the conversation, and what it needs from it."""

from dataclasses import dataclass
from typing import Literal, Protocol

from adapters.messages import (
    Attachment,
    Discussion,
    File,
    Form,
    Incoming,
    Person,
    Place,
    Post,
    Receipt,
)

# "set_up": the token or the API's address is wrong, so no call works until the operator mends it.
RefusalCause = Literal["not_member", "file_blocked", "set_up", "other"]
DownloadCause = Literal["too_large", "no_access", "gone", "external", "temporary"]


class TemporaryError(Exception):
    """A rate limit, a server fault or a lost connection: the same call can work later."""

    def __init__(self, reason: str, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class RefusedError(Exception):
    """The platform will not take this call. The reason is its error code; it holds no secret."""

    def __init__(self, reason: str, cause: RefusalCause = "other") -> None:
        super().__init__(reason)
        self.cause = cause


class DownloadError(Exception):
    """Why a file cannot be had. The text is the platform's short reason; it holds no secret.

    too_large: it has more than `limit` bytes, which is the caller's limit or the platform's.
    no_access: the bot may not read it. Slack's sign-in page in its place counts as this.
    gone:      it was deleted, or never there.
    external:  it is only a link to another service.
    temporary: several attempts failed; a later one can work.
    """

    def __init__(
        self,
        name: str,
        cause: DownloadCause,
        reason: str = "",
        *,
        limit: int = 0,
    ) -> None:
        super().__init__(reason or cause)
        self.name = name
        self.cause = cause
        self.limit = limit


class SetupError(Exception):
    """The channel cannot run as configured. The message says how to mend that."""


@dataclass(frozen=True)
class Finding:
    """One line of `umlbot doctor`. When something is wrong, `detail` says how to mend it."""

    subject: str
    state: Literal["ok", "warning", "failed"]
    detail: str
    # For a warning: `umlbot serve` does not start like this, though other commands work.
    stops_serve: bool = False

    @classmethod
    def of_failure(cls, subject: str, error: Exception) -> "Finding":
        if isinstance(error, SetupError):
            return cls(subject, "failed", str(error))
        advice = "Check the network and any proxy, then try again."
        return cls(subject, "failed", f"No usable answer: {error}. {advice}")


class Channel(Protocol):
    """Calls raise `TemporaryError` or `RefusedError`, and leave retrying to the caller."""

    def split(self, post: Post) -> list[Post]:
        """The post in parts that each fit one message, with the buttons on the last."""

    async def send(self, place: Place, post: Post) -> Receipt: ...

    async def send_with_picture(self, place: Place, post: Post, picture: File) -> Receipt:
        """As one message. The text is within the platform's `caption_length`."""

    async def show_sign(self, place: Place, activity: str) -> None:
        """The platform's own sign that the bot is at work. No activity takes it away."""

    async def send_file(self, place: Place, file: File) -> Receipt:
        """Returns once the file is visible, so that the next post appears below it."""

    async def edit(self, place: Place, message_id: str, post: Post) -> None:
        """Replaces text and buttons. Changing nothing is no error."""

    async def delete(self, place: Place, message_id: str) -> None:
        """A message that is gone already is no error."""

    async def send_fallback(self, place: Place, post: Post) -> None:
        """Tells only the sender of a command, even where the bot is no member."""

    async def read_discussion(self, place: Place) -> Discussion:
        """The messages under `place.thread`. Pages through them and waits out rate limits."""

    async def download(self, place: Place, attachment: Attachment, max_bytes: int) -> File:
        """Raises only `DownloadError`. The name can be a better one than the attachment had."""

    async def display_name(self, person: Person, place: Place) -> str:
        """Best effort; never raises."""


class Receiver(Protocol):
    async def receive(self, incoming: Incoming) -> None:
        """Stores the event or drops it, quickly. Acknowledge only after this has returned."""

    async def chat_moved(self, old: Place, new: Place) -> None:
        """The chat has a new id. Safe to call twice."""

    async def form(self, place: Place, person: Person) -> Form | None:
        """What a bare command opens. With None, pass the command to `receive`."""

    async def home(self, place: Place, person: Person) -> Post:
        """The person's start page."""

    def menu(self, language: str) -> list[tuple[str, str]]:
        """Commands and their descriptions, for "en" or "de"."""

"""What waits in an inbox or an outbox, and the receipt of a post. Stored: only add fields."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from adapters.messages import Incoming, Place, Post, Span

STATUS_TAG = "status"
# unknown_post: it replies to a post of ours that leads to no diagram.
# unroutable:   finding its conversation failed.
Refusal = Literal["stranger", "queue_full", "unknown_post", "unroutable"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")


class Request(Record):
    incoming: Incoming
    # Set when the message is only to be turned down. Its text is not kept then.
    refusal: Refusal | None = None


class Upload(Record):
    action: Literal["upload"] = "upload"
    name: str
    content: bytes
    if_refused: Post
    if_blocked: Post
    tag: str = ""


class Send(Record):
    action: Literal["send"] = "send"
    post: Post
    tag: str = ""
    # Goes in the same message.
    picture: Upload | None = None


class OpenThread(Record):
    """Posts the message that the conversation hangs under."""

    action: Literal["open"] = "open"
    post: Post
    if_refused: Post


class Whisper(Record):
    """For the sender's eyes only, where the platform can do that."""

    action: Literal["whisper"] = "whisper"
    post: Post
    place: Place


class Settle(Record):
    """Takes the buttons off the posts with this tag, and adds a last line."""

    action: Literal["settle"] = "settle"
    tag: str
    last_line: tuple[Span, ...] = ()


class Remove(Record):
    """Deletes the posts with this tag, and those with these ids."""

    action: Literal["remove"] = "remove"
    tag: str
    message_ids: tuple[str, ...] = ()


Outgoing = Send | OpenThread | Whisper | Upload | Settle | Remove
OUTGOING: TypeAdapter[Outgoing] = TypeAdapter(Annotated[Outgoing, Field(discriminator="action")])


class Failure(Record):
    """What was set aside: a person's message, or a post of ours."""

    request: Request | None = None
    outgoing: Annotated[Outgoing, Field(discriminator="action")] | None = None
    # For the operator. It holds nothing that people wrote.
    reason: str
    at: float


class Posted(Record):
    message_id: str
    order: tuple[int, ...] = ()
    tag: str = ""
    # Kept for a post with buttons, which is edited once they are spent.
    post: Post | None = None

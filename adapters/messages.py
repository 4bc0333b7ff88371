"""Messages in no platform's shape. Incoming ones and posts are stored, so fields only get added."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, ConfigDict

from adapters.traits import TRAITS, Platform, Traits

# The id of the attachment that holds the text of the message replied to.
REPLIED_TO = "replied-to"


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Person(Frozen):
    # Empty for someone the platform does not identify, such as an anonymous admin.
    id: str
    name: str = ""
    # On Slack, where they belong if that is not the place's workspace: its id, and their
    # organization's.
    home: tuple[str, ...] = ()
    # From another company, through Slack Connect.
    is_outsider: bool = False


class Place(Frozen):
    """Where a message was written, or where a post goes."""

    platform: Platform
    workspace: str = ""
    chat: str
    # Whether only one person and the bot are there.
    private: bool = False
    # A Telegram forum topic.
    topic: str = ""
    # The message that posts hang under: a Slack thread's root, a Telegram message to reply to.
    thread: str = ""
    # A short-lived way to answer a command where the bot cannot post: Slack's response_url.
    fallback: str = ""

    @property
    def chat_key(self) -> str:
        return f"{self.platform}/{self.workspace}/{self.chat}"

    @property
    def traits(self) -> Traits:
        return TRAITS[self.platform]


class Attachment(Frozen):
    """A file that `Channel.download` fetches. Its name, size and type are the sender's claims."""

    # The platform's id of the file; in the terminal, its absolute path.
    id: str
    # Never empty, on one line, and without folders.
    name: str
    size: int | None = None
    media_type: str = ""
    # Where Slack keeps it. Empty when that has to be asked for.
    url: str = ""
    # Only linked, from a service such as Google Drive.
    external: bool = False
    # Only in the terminal. A folder is read from the disk, at `id`, and not downloaded.
    is_folder: bool = False
    # The content of what a message carries beside its own words, and is no file: a forwarded
    # message, a pasted table, the message that it replies to. It is never a command.
    text: str = ""
    # Spoken into the messenger, in place of typing.
    is_voice: bool = False
    # An address in the message, at `id`. No platform delivers these.
    is_repository: bool = False

    def of_another(self) -> "Attachment":
        """Forwarded or replied to, so not what the sender says."""
        return self.model_copy(update={"is_voice": False})


class Incoming(Frozen):
    """What someone did, with the platform's markup resolved to plain text.

    command:  `text` is what follows `/uml`; for Telegram's `/<command> x`, "<command> x".
    text:     any other message; a mention of the bot is taken out of `text`.
    button:   `text` is the button's value, `refers_to` its message.
    reaction: `text` is the emoji as Unicode, `refers_to` the message it was put on.
    edit:     the earlier message `message_id` was changed to `text`.
    form:     `fields` are the submitted values, by field name.
    thread:   a request to draw the discussion under `place.thread`.
    """

    kind: Literal["command", "text", "button", "reaction", "edit", "form", "thread"]
    # The same for every delivery of one event, and unique within the platform.
    key: str
    # Its `thread` is where an answer belongs: on Slack the message's thread, or the message
    # itself, or nothing for a slash command or form; in a Telegram group the message itself.
    place: Place
    author: Person
    text: str = ""
    message_id: str = ""
    # The thread's root or the message replied to; empty for a message that stands alone.
    refers_to: str = ""
    # The value of a button on the message replied to, where the platform shows it.
    button_above: str = ""
    # Rises with time within a chat, on the same scale as `Receipt.order`. Empty when unknown.
    order: tuple[int, ...] = ()
    # The platform's clock, in seconds since the epoch.
    sent_at: float = 0
    mentions_bot: bool = False
    replies_to_bot: bool = False
    # It opens with a mention of another person, or replies to one of their messages.
    addresses_other: bool = False
    # So long that the client has probably split it, with more to follow.
    may_continue: bool = False
    # With a Telegram command or mention, also the person's message that it replies to.
    attachments: tuple[Attachment, ...] = ()
    # True without `attachments` in a record from before they were kept.
    has_attachments: bool = False
    # Shared by the messages of a Telegram album, which has one for each file.
    album: str = ""
    fields: dict[str, str] = {}
    # What the secrets were called that the gateway took out of it.
    masked: tuple[str, ...] = ()

    @property
    def is_addressed(self) -> bool:
        """Whether it is surely meant for the bot. A reply in a thread may not be."""
        return self.kind != "text" or self.place.private or self.mentions_bot

    @property
    def speaks_to_bot(self) -> bool:
        """Also counts a reply to one of the bot's messages, where there are no threads."""
        return self.is_addressed or (self.replies_to_bot and not self.place.traits.has_threads)

    def with_attachments(self, attachments: Iterable[Attachment]) -> "Incoming":
        unique = tuple({attachment.id: attachment for attachment in attachments}.values())
        return self.model_copy(update={"attachments": unique, "has_attachments": bool(unique)})


class Span(Frozen):
    """Literal text. No character in it is ever markup, and it can notify nobody.

    A link is an address that we have built, and never something that a person wrote.
    """

    text: str
    style: Literal["plain", "bold", "code", "block", "link"] = "plain"
    # Where plain text leads, if that is too long to show.
    url: str = ""


class Button(Frozen):
    label: str
    # At most 64 bytes, which is Telegram's limit.
    value: str
    primary: bool = False


class File(Frozen):
    name: str
    content: bytes


class Post(Frozen):
    """One message: text with rows of buttons below it."""

    spans: tuple[Span, ...]
    buttons: tuple[tuple[Button, ...], ...] = ()
    # Opens the reply box for the reader, where the platform can.
    asks_reply: bool = False
    # Progress that is deleted soon. It notifies nobody, where the platform lets us choose.
    transient: bool = False
    # Once it is posted with a picture: that one's handle, which an edit needs to keep it.
    picture: str = ""

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


class Receipt(Frozen):
    # Empty when the platform did not say.
    message_id: str
    order: tuple[int, ...] = ()
    # The handle of the picture that went with it.
    picture: str = ""


class Remark(Frozen):
    """One message of a discussion."""

    id: str
    author: Person
    # Empty for a message that is only files.
    text: str
    attachments: tuple[Attachment, ...] = ()


class Discussion(Frozen):
    """A thread's messages, oldest first, without the bot's own."""

    remarks: tuple[Remark, ...]
    complete: bool = True


class Choice(Frozen):
    value: str
    label: str


class FormField(Frozen):
    """A choice, the first being preselected, or with no choices a text box of several lines."""

    name: str
    label: str
    choices: tuple[Choice, ...] = ()
    hint: str = ""
    optional: bool = False
    # A place to drop files instead. They arrive as the form's `attachments`.
    takes_files: bool = False


class Form(Frozen):
    title: str
    submit: str
    fields: tuple[FormField, ...]

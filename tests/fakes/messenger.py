"""One way to act as people in any fake messenger, and to see what the bot posts.

    async with open_messenger("slack-socket") as messenger:      # tests.fakes.modes
        start_bot(messenger.env(bot_url))
        thread = await messenger.command("ana", "class A library lends books")
        review = await thread.wait_for(lambda post: "OK" in post.buttons)
        await thread.say("ben", "books have copies")
        review = await thread.wait_for(lambda post: "OK" in post.buttons, after=review)
        await thread.press("ana", review, "OK")

People and chats are plain names, made on first use. An action returns once the bot has
acknowledged it, or at once with `wait=False`; whatever is not acknowledged comes again. With
`twice=True` the platform delivers it two times. `fail`, `hold`, `calls_of` and `until` are in
`FakeServer`. Leaving the `async with` fails the test if the bot broke a rule of the platform.

`command`, `mention`, `direct`, `talk` and `say` take `files={"spec.pdf": content}`, with bytes or
an `Attached` (tests.fakes.files). Several are an album on Telegram. A Slack command cannot carry
files, so with them it is a mention. `fail`, `hold` and `calls_of` know them as "download".
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from tests.fakes.server import PATIENCE, FakeServer

BOT = "bot"
CHAT = "design"


@dataclass(eq=False)
class Message:
    """A message as people see it. It stays the same object through edits."""

    id: str
    # The platform's id of the chat.
    chat: str
    author: str
    text: str = ""
    # Its Slack thread's root, or the Telegram message that it replies to.
    under: str = ""
    topic: str = ""
    # Values by label: the buttons it has now, and all that it ever had.
    buttons: dict[str, str] = field(default_factory=dict)
    buttons_ever: dict[str, str] = field(default_factory=dict)
    file_name: str = ""
    content: bytes = field(default=b"", repr=False)
    # Whether a file went as a Telegram photo rather than as a document.
    photo: bool = False
    # Its text before each edit.
    edits: list[str] = field(default_factory=list)
    deleted: bool = False
    # The one person who sees an ephemeral message.
    only_for: str = ""
    # Whether it opened the reply box.
    asks_reply: bool = False
    thread: "Thread | None" = field(default=None, repr=False)
    # The message in the platform's own shape.
    raw: dict = field(default_factory=dict, repr=False)

    def show(self, text, buttons):
        self.text, self.buttons = text, buttons
        self.buttons_ever |= buttons

    def __str__(self):
        marks = {
            f"<{self.file_name}, {len(self.content)} bytes>": self.file_name,
            f"(only for {self.only_for})": self.only_for,
            f"(edited {len(self.edits)}x)": self.edits,
            "(deleted)": self.deleted,
        }
        place = f"{self.chat} {self.id}" + (f" under {self.under}" if self.under else "")
        words = [f"{place} {self.author}: {self.text[:600]}", *(f"[{b}]" for b in self.buttons)]
        return " ".join(words + [mark for mark, applies in marks.items() if applies])


@dataclass
class Event:
    """Something that the platform owes the bot."""

    payload: dict
    attempts: int = 0
    acknowledged: bool = False
    # What Slack shows the sender of a command, from the acknowledgement.
    answer: str = ""


@dataclass(eq=False)
class Thread:
    """One exchange: a Slack thread, a Telegram reply chain or a stretch of a private chat."""

    messenger: "Messenger"
    chat: str
    # The first message. After a Slack command it is the bot's, and None until that is posted.
    root: Message | None = None
    topic: str = ""

    @property
    def messages(self) -> list[Message]:
        return [message for message in self.messenger.messages if message.thread is self]

    @property
    def posts(self) -> list[Message]:
        """The bot's messages in the order people see them, deleted ones included."""
        return [message for message in self.messages if message.author == BOT]

    @property
    def files(self) -> list[Message]:
        return [post for post in self.posts if post.file_name]

    async def say(self, user, text, *, to=None, files=None, wait=True, twice=False) -> Message:
        """Replies in the thread; in a Telegram group to the bot's last message, or to `to`."""
        message, events = self.messenger._say(self, user, text, to, files)
        await self.messenger._act(self, events, wait, twice)
        return message

    async def press(self, user, post, label, *, wait=True, twice=False):
        """Also works for a button since removed, as on a screen that has not caught up."""
        assert label in post.buttons_ever, f"No button [{label}] on: {post}"
        await self.messenger._act(self, self.messenger._press(user, post, label), wait, twice)

    async def react(self, user, post, emoji="👍", *, wait=True, twice=False):
        """In a Telegram group this reaches the bot only after `hear_everything`."""
        await self.messenger._act(self, self.messenger._react(user, post, emoji), wait, twice)

    async def wait_for(self, wanted, *, after=None, timeout=PATIENCE) -> Message:
        """The first post that `wanted` accepts or, given a string, that contains it.

        With `after`, only posts below that message count.
        """
        accepts = wanted if callable(wanted) else lambda post: wanted in post.text

        def find():
            messages = self.messenger.messages
            below = messages[messages.index(after) + 1 :] if after else messages
            posts = (m for m in below if m.thread is self and m.author == BOT)
            return next(filter(accepts, posts), None)

        return await self.messenger.until(find, f"a post like {wanted!r}", timeout)


class Messenger(FakeServer, ABC):
    platform: str
    # False where every chat is one person and the bot; `chat` arguments are then ignored.
    has_groups = True

    def __init__(self):
        super().__init__()
        # Everybody's messages in all chats, in the order they became visible.
        self.messages: list[Message] = []
        self.events: list[Event] = []
        # What the platform's own sign of work has shown, and whether the bot may use it.
        self.signs: list[str] = []
        self.allows_signs = True
        self._active: dict[tuple[str, str], Thread] = {}

    @abstractmethod
    def env(self, bot_url: str) -> dict[str, str]:
        """The settings that point a bot at this fake. Call it again when the bot's URL changes."""

    @abstractmethod
    def user_id(self, user: str) -> str: ...

    @abstractmethod
    def chat_id(self, chat: str = CHAT) -> str: ...

    @abstractmethod
    def hear_everything(self):
        """Lets mentions, reactions and people's talk in groups reach the bot."""

    @abstractmethod
    def remove_bot(self, chat: str = CHAT):
        """The bot is a member of every chat until this is called."""

    @abstractmethod
    async def command(self, user, text, *, chat=CHAT, files=None, wait=True, twice=False) -> Thread:
        """`/uml <text>`."""

    @abstractmethod
    async def mention(self, user, text, *, chat=CHAT, files=None, wait=True, twice=False) -> Thread:
        """`@bot <text>`. In a Telegram group it arrives only after `hear_everything`."""

    @abstractmethod
    async def direct(self, user, text, *, files=None, wait=True, twice=False) -> Thread:
        """A message in the person's private chat with the bot."""

    @abstractmethod
    async def talk(self, user, text, *, chat=CHAT, files=None, wait=True) -> Thread:
        """A message that is not meant for the bot. `say` carries the discussion on."""

    @abstractmethod
    async def other_bot_says(self, thread, text): ...

    async def attach(self, thread, user, file_name, text=""):
        """Like `say`, with a file whose content does not matter."""
        return await thread.say(user, text, files={file_name: b"Some text"})

    @abstractmethod
    async def edit(self, message, text):
        """The author changes their message."""

    @abstractmethod
    def at(self, user: str) -> str:
        """What to put in a text to mention a person, or `BOT`."""

    @property
    def posts(self) -> list[Message]:
        return [message for message in self.messages if message.author == BOT]

    async def settled(self):
        """Waits until the bot has acknowledged everything."""
        await self._acknowledged(self.events)

    def transcript(self):
        owed = sum(not event.acknowledged for event in self.events)
        lines = [*map(str, self.messages), f"{owed} events are not acknowledged."]
        return "\n".join(lines + self.violations)

    @abstractmethod
    def _say(self, thread, user, text, to, files) -> tuple[Message, list[dict]]: ...

    @abstractmethod
    def _press(self, user, post, label) -> list[dict]: ...

    @abstractmethod
    def _react(self, user, post, emoji) -> list[dict]: ...

    @abstractmethod
    def _deliver(self, event: Event):
        """Starts to bring the event to the bot, until it is acknowledged."""

    async def _act(self, thread, payloads, wait=True, twice=False):
        if thread:
            self._active[thread.chat, thread.topic] = thread
        events = [self._emit(payload) for payload in payloads * (2 if twice else 1)]
        if wait:
            await self._acknowledged(events)
        return thread

    def _emit(self, payload):
        event = Event(payload)
        self.events.append(event)
        self._deliver(event)
        self._changed()
        return event

    async def _acknowledged(self, events):
        await self.until(lambda: all(e.acknowledged for e in events), "an acknowledgement")

    def _find(self, chat, message_id) -> Message | None:
        wanted = (str(chat), str(message_id))
        return next((m for m in reversed(self.messages) if (m.chat, m.id) == wanted), None)

    def _add(self, message):
        """Shows a message: in its parent's thread, or else where someone last acted."""
        if not message.thread:
            parent = self._find(message.chat, message.under) if message.under else None
            active = self._active.get((message.chat, message.topic))
            message.thread = parent.thread if parent else active
        if message.thread and not message.thread.root and not message.only_for:
            message.thread.root = message
        self.messages.append(message)
        self._changed()
        return message

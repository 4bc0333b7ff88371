"""One message being handled: what its handler can read, and the changes that it collects."""

import asyncio
import hashlib
from collections.abc import Coroutine, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from adapters.channel import Channel
from adapters.messages import Button, File, Incoming, Person, Post
from adapters.text import utf16_length
from adapters.traits import Platform
from bot.commands.buttons import Press
from bot.commands.table import COMMANDS
from bot.config.models import Models
from bot.config.preferences import SWITCHES, Language, Preferences
from bot.config.settings import Settings
from bot.limits.access import count_turned_away, person_key
from bot.limits.budget import TokenBudget
from bot.limits.pacing import Pace
from bot.locale.wording import Text, Value, Wording
from bot.metrics import note_outcome
from bot.session.chat_settings import MODEL, ChatSettings
from bot.session.model import Session, Version
from bot.store.base import Changes, Conversation, Queued, Store
from bot.store.records import STATUS_TAG, Posted, Send, Upload, Whisper
from bot.turn.answer_cache import Answers
from bot.turn.status import Status
from diagram.core.notice import Notice
from diagram.io.files import load_diagram
from diagram.types import Diagram
from pipeline.drawer import Drawer
from pipeline.intake.documents import Document
from pipeline.intake.reading import Reading
from pipeline.llm.asking import Asker, Usage

T = TypeVar("T")


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    channels: Mapping[Platform, Channel]
    models: Models
    drawer: Drawer

    @property
    def pace(self) -> Pace:
        return Pace(self.store, self.settings.posts_per_second)


class StoppedError(Exception):
    """Someone cancelled the running work."""

    def __init__(self, cancel: Queued) -> None:
        self.cancel = cancel


class Turn:
    def __init__(
        self,
        services: Services,
        conversation: Conversation,
        incoming: Incoming,
        chat: ChatSettings,
        receipts: Sequence[Posted],
    ) -> None:
        self.services = services
        self.conversation = conversation
        self.incoming = incoming
        self.chat = chat
        self.receipts = receipts
        self.channel = services.channels[conversation.place.platform]
        self.session: Session | None = None
        self.changes = Changes()
        # Set when the message must be handled once more, after the outbox has gone out.
        self.comes_again = False
        self._diagrams: dict[str, Diagram] = {}
        # Set when the answers from before a failure must not be used again.
        self.retry_token = ""
        self._usage = Usage()
        self.is_retry = False
        # Whether the text was heard, and so may not be what was said.
        self.is_spoken = False
        # The writer's.
        self.language: Language = "en"
        # The diagrams that this turn posts, in order, with the changes and notes that it names.
        self.shown: dict[int, tuple[list[Notice], list[Notice]]] = {}
        # The message's files, once they are read.
        self.documents: dict[str, list[Document]] = {}
        self.peeked: Reading | None = None
        left_over = next((p.message_id for p in receipts if p.tag == STATUS_TAG), "")
        self.status = Status(
            services.store,
            self.channel,
            conversation,
            lambda: self.wording,
            left_over,
            services.pace,
        )

    @property
    def wording(self) -> Wording:
        return self.chat.wording_for(self.language)

    @property
    def preferences(self) -> Preferences:
        """The chat's, with the preset that was chosen for this thread."""
        preferences = self.chat.preferences
        if self.session and self.session.preset:
            own = {"preset": self.session.preset, **dict.fromkeys(SWITCHES)}
            return preferences.model_copy(update=own)
        return preferences

    @property
    def open_session(self) -> Session:
        assert self.session is not None, "this handler runs only in a session"
        return self.session

    @property
    def replied_to(self) -> Posted | None:
        """Our post that the message replies or reacts to."""
        target = self.incoming.refers_to
        return next((p for p in self.receipts if target and p.message_id == target), None)

    @property
    def token(self) -> str:
        """Names what this turn posts. The same when the turn is repeated after a crash."""
        return hashlib.sha256(
            f"{self.incoming.key}/{self.conversation.revision}".encode()
        ).hexdigest()[:10]

    def say(self, key: str, /, **values: Value) -> None:
        self.post(self.wording.text(key, **values))

    def post(
        self,
        text: Text,
        buttons: Sequence[Sequence[Button]] = (),
        *,
        tag: str = "",
        asks_reply: bool = False,
        picture: File | None = None,
    ) -> None:
        """The `picture` goes in the same message where that is possible, and else above it."""
        rows = tuple(tuple(row) for row in buttons if row)
        post = Post(spans=text, buttons=rows, asks_reply=asks_reply)
        upload = picture and self._upload(picture.name, picture.content, tag)
        if self.incoming.place.fallback and not (self.session or self.conversation.session):
            self._whisper(post)
        elif upload and utf16_length(post.text) <= self.conversation.place.traits.caption_length:
            self.changes.outbox.append(Send(post=post, tag=tag, picture=upload))
        else:
            self.changes.outbox += [upload] if upload else []
            self.changes.outbox += [Send(post=part, tag=tag) for part in self.channel.split(post)]

    def whisper(self, key: str, /, **values: Value) -> None:
        """Says it to the sender alone, where the platform offers a way."""
        if self.incoming.place.fallback:
            self._whisper(Post(spans=self.wording.text(key, **values)))
        else:
            self.say(key, **values)

    def upload(self, name: str, content: bytes, tag: str = "") -> None:
        self.changes.outbox.append(self._upload(name, content, tag))

    def button(
        self, label: str | Notice, action: str, *, token: str = "", primary: bool = False
    ) -> Button:
        value = Press(self.conversation.id, token or self.token, action).value
        text = self.wording.plain(label) if isinstance(label, str) else self.wording.notice(label)
        return Button(label=text, value=value, primary=primary)

    def command_button(self, name: str, *, token: str = "", primary: bool = False) -> Button:
        label = COMMANDS[name].button or COMMANDS[name].about
        return self.button(label, name, token=token, primary=primary)

    def keep(self, text: str | bytes) -> str:
        """Stores it with this turn's commit, and gives its key."""
        content = text.encode() if isinstance(text, str) else text
        key = hashlib.sha256(content).hexdigest()
        self.changes.blobs[key] = content
        return key

    async def kept(self, key: str) -> str:
        return (await self.kept_bytes(key)).decode() if key else ""

    async def kept_bytes(self, key: str) -> bytes:
        content = self.changes.blobs.get(key)
        if content is None:
            content = await self.services.store.blob(self.conversation.id, key)
        assert content is not None, f"blob {key} is missing"
        return content

    async def diagram_of(self, version: Version) -> Diagram:
        if (key := version.diagram) not in self._diagrams:
            self._diagrams[key] = load_diagram(await self.kept(key)).diagram
        return self._diagrams[key].model_copy(deep=True)

    async def named(self, person: Person) -> Person:
        if person.name or not person.id:
            return person
        name = await self.channel.display_name(person, self.incoming.place)
        return person.model_copy(update={"name": name})

    async def admits(
        self, what: Literal["diagrams", "questions"], *, part: int = 0, quietly: bool = False
    ) -> bool:
        """Counts this message against its author's hourly limit, and says so if that is reached.

        Each further `part` of it counts once more.
        """
        place, settings = self.incoming.place, self.services.settings
        if place.traits.is_local:
            return True
        limit = (
            settings.max_diagrams_per_hour
            if what == "diagrams"
            else settings.max_questions_per_hour
        )
        store, key = self.services.store, self.incoming.key + (f"/{part}" if part else "")
        person = person_key(place, self.incoming.author)
        if not (admitted := await store.admit(f"{what}/{person}", key, limit)) and not quietly:
            note_outcome("refused", f"Past the limit of {limit} {what} an hour.")
            await count_turned_away(store, person, key)
            self.say(f"too_many_{what}", limit=limit)
        return admitted

    def set_chat_values(self, values: Mapping[str, str | None]) -> None:
        self.changes.chat_values |= values
        self.chat = self.chat.changed(values)

    def asker(self) -> Asker:
        models, preferences = self.services.models, self.chat.preferences
        choice = self.chat.values.get(MODEL)
        return Asker(
            models.for_roles(choice if choice in models.offered else None),
            self.chat.prompt,
            preferences.diagram_language,
            preferences.conventions,
            Answers(self.services.store, self.conversation.id, self.retry_token),
            self._usage,
            TokenBudget(self.services.settings, self.services.store, self.conversation),
        )

    async def stoppable(self, work: Coroutine[Any, Any, T]) -> T:
        """Raises `StoppedError` as soon as a cancel arrives."""
        cancellation = asyncio.create_task(self.services.store.cancellation(self.conversation.id))
        working = asyncio.create_task(work)
        try:
            await asyncio.wait((cancellation, working), return_when=asyncio.FIRST_COMPLETED)
            if working.done():
                return working.result()
            raise StoppedError(cancellation.result())
        finally:
            cancellation.cancel()
            working.cancel()
            await asyncio.gather(cancellation, working, return_exceptions=True)

    def _upload(self, name: str, content: bytes, tag: str) -> Upload:
        refused, blocked = (
            Post(spans=self.wording.text(key, name=name))
            for key in ("upload_refused", "upload_blocked")
        )
        return Upload(name=name, content=content, if_refused=refused, if_blocked=blocked, tag=tag)

    def _whisper(self, post: Post) -> None:
        place = self.incoming.place
        self.changes.outbox += [Whisper(post=p, place=place) for p in self.channel.split(post)]

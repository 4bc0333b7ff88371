"""The adapters' way in: store a message or drop it, before the platform is acknowledged."""

import logging
from collections.abc import Callable

from adapters.messages import Choice, Form, FormField, Incoming, Person, Place, Post
from bot.commands.table import menu
from bot.config.settings import Settings
from bot.inbound import albums
from bot.inbound.masking import without_secrets
from bot.inbound.routing import route, turned_down
from bot.limits.access import count_turned_away, may_use, person_key
from bot.locale.wording import Wording, paragraphs
from bot.metrics import count_message
from bot.session.chat_settings import ChatSettings
from bot.store.base import Arrival, Store, StoreError
from bot.store.records import Refusal
from bot.views.help import help_text
from bot.views.listing import diagram_lines, diagrams_in
from diagram.types import DRAFTED
from diagram.types.classes.notation import PRESETS

log = logging.getLogger(__name__)

# So that a stranger or a flood cannot keep the bot posting.
_REFUSALS_PER_HOUR = 5
_HOME_DIAGRAMS = 10


class Gateway:
    def __init__(self, settings: Settings, store: Store, wake: Callable[[str], None]) -> None:
        self._settings = settings
        self._store = store
        self._wake = wake

    async def receive(self, incoming: Incoming) -> None:
        incoming = without_secrets(incoming)
        try:
            arrival = await albums.hold(self._store, incoming) or await route(self._store, incoming)
        except StoreError:
            raise
        except Exception:
            # It would fail each time it came, and Telegram delivers nothing that is behind it.
            log.exception("A message could not be routed")
            arrival = turned_down(incoming, "unroutable") if incoming.speaks_to_bot else None
        await self._admit(incoming, arrival)

    async def receive_whole(self, incoming: Incoming) -> None:
        """For an album whose parts are joined, and for what waited behind it."""
        await self._admit(incoming, await route(self._store, incoming))

    async def _admit(self, incoming: Incoming, arrival: Arrival | None) -> None:
        if arrival is None:
            return
        if not await may_use(self._settings, self._store, incoming.place, incoming.author):
            if incoming.speaks_to_bot:
                count_message(incoming.place.platform, "stranger")
                await self._refuse(incoming, "stranger")
        elif not await self._accept(arrival) and (incoming.speaks_to_bot or not incoming.album):
            await self._refuse(incoming, "queue_full")

    async def chat_moved(self, old: Place, new: Place) -> None:
        await self._store.move_chat(old, new)

    async def form(self, place: Place, person: Person) -> Form | None:
        if not await may_use(self._settings, self._store, place, person):
            return None
        chat = await ChatSettings.load(self._settings, self._store, place)
        label = chat.wording.plain
        types = [Choice(value="auto", label=label("form.any_type"))]
        types += [Choice(value=t, label=chat.wording.notice(s.title)) for t, s in DRAFTED.items()]
        presets = sorted(PRESETS, key=lambda name: name != chat.preferences.preset)
        views = [Choice(value=name, label=label(f"preset.{name}")) for name in presets]
        return Form(
            title=label("form.title"),
            submit=label("form.submit"),
            fields=(
                FormField(name="type", label=label("form.type"), choices=tuple(types)),
                FormField(name="preset", label=label("form.preset"), choices=tuple(views)),
                FormField(
                    name="text", label=label("form.text"), hint=label("form.hint"), optional=True
                ),
                FormField(
                    name="files",
                    label=label("form.files"),
                    hint=label("form.files_hint"),
                    optional=True,
                    takes_files=True,
                ),
            ),
        )

    async def home(self, place: Place, person: Person) -> Post:
        wording = (await ChatSettings.load(self._settings, self._store, place)).wording
        own = await self._store.owned_by(person_key(place, person), _HOME_DIAGRAMS)
        listed = diagram_lines(wording, list(diagrams_in(own))[:_HOME_DIAGRAMS])
        recent = wording.text("home.recent", diagrams=listed) if listed else ()
        return Post(spans=paragraphs(help_text(wording), recent))

    def menu(self, language: str) -> list[tuple[str, str]]:
        wording = Wording("de" if language == "de" else "en")
        return [(name, wording.notice(about)) for name, about in menu()]

    async def _accept(self, arrival: Arrival) -> bool:
        outcome = await self._store.accept(arrival, self._settings.max_queued_messages)
        if not arrival.request.refusal:
            count_message(arrival.request.incoming.place.platform, outcome)
        # Also for a duplicate: the first delivery may have been given up right after storing.
        self._wake(arrival.conversation)
        return outcome != "full"

    async def _refuse(self, incoming: Incoming, why: Refusal) -> None:
        if incoming.kind in ("reaction", "edit"):
            return
        person = person_key(incoming.place, incoming.author)
        # An album is turned down once, not file by file.
        key = f"{incoming.place.chat}/album/{incoming.album}" if incoming.album else incoming.key
        await count_turned_away(self._store, person, key)
        if await self._store.admit(f"told-off/{person}", key, _REFUSALS_PER_HOUR):
            await self._accept(turned_down(incoming, why, key))

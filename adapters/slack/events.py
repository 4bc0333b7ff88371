"""The Bolt app: hands what Slack sends to the receiver, and only then acknowledges it."""

import asyncio
import logging
import re
from weakref import WeakValueDictionary

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from adapters.channel import Receiver, RefusedError, TemporaryError
from adapters.listening import UNREADABLE
from adapters.messages import Incoming, Person, Place
from adapters.slack import blocks, incoming, markup
from adapters.slack.api import Json, SlackApi, library_log
from adapters.slack.incoming import Identity
from adapters.slack.users import Users

log = logging.getLogger(__name__)

# Slack waits 3 s for the acknowledgement, and storing has to fit in as well.
NAME_SECONDS = 1.0
ANY = re.compile(".*")


class Events:
    def __init__(self, api: SlackApi, users: Users, bot: Identity, receiver: Receiver) -> None:
        self._api = api
        self._users = users
        self._bot = bot
        self._receiver = receiver
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def bolt_app(self, signing_secret: str) -> AsyncApp:
        # With `authorize`, Bolt calls no API itself, and SLACK_CLIENT_ID cannot turn OAuth on.
        async def authorize() -> AuthorizeResult:
            bot = self._bot
            return AuthorizeResult(enterprise_id=None, team_id=bot.workspace, bot_user_id=bot.user)

        async def listener(body: Json, ack: AsyncAck) -> None:
            await self._handle(body)
            await ack()

        app = AsyncApp(
            name="umlbot",
            logger=library_log,
            client=AsyncWebClient(base_url=self._api.url, logger=library_log),
            authorize=authorize,
            signing_secret=signing_secret,
            process_before_response=True,
        )
        # Whatever has no listener is never acknowledged.
        app.event(ANY)(listener)
        app.command(ANY)(listener)
        app.action(ANY)(listener)
        app.shortcut(ANY)(listener)
        app.view(ANY)(listener)
        return app

    async def _handle(self, body: Json) -> None:
        event = body.get("event") or {}
        # Looking up a name must not let a later message of the chat overtake this one.
        async with self._turns.setdefault(_chat_of(body), asyncio.Lock()):
            try:
                home = self._opened_home(event)
                message = await self._read(body, event)
            except UNREADABLE as error:
                kind = event.get("type") or body.get("type") or "command"
                log.warning("Skipped an unreadable Slack %s (%s).", kind, type(error).__name__)
                return
            if message and not await self._open_form(message, body):
                await self._receiver.receive(message)
        if home:
            await self._publish_home(*home)

    async def _read(self, body: Json, event: Json) -> Incoming | None:
        if "command" in body:
            return incoming.from_command(body, self._bot, await self._names_in(body))
        match event.get("type") or body["type"]:
            case "message" | "app_mention" if incoming.is_from_person(event, self._bot):
                return incoming.from_message(event, self._bot, await self._names_in(event))
            case "reaction_added" if event["item"]["type"] == "message":
                # Another app's thumbs-up looks like a person's.
                if not await self._users.is_bot(event["user"], NAME_SECONDS):
                    return incoming.from_reaction(event, self._bot)
            case "block_actions":
                return incoming.from_button(body, self._bot)
            case "message_action":
                return incoming.from_shortcut(body, self._bot)
            case "view_submission":
                return incoming.from_form(body, self._bot)
            case "app_uninstalled":
                log.error("The Slack app was uninstalled. Reinstall it and set SLACK_BOT_TOKEN.")
        return None

    async def _names_in(self, message: Json) -> dict[str, str]:
        mentioned = markup.mentioned_users(message.get("text") or "") - {self._bot.user}
        return await self._users.names(mentioned, NAME_SECONDS)

    async def _open_form(self, message: Incoming, body: Json) -> bool:
        """Whether this is a bare command, and a form has answered it."""
        if message.kind != "command" or message.text:
            return False
        form = await self._receiver.form(message.place, message.author)
        if form is None:
            return False
        view = blocks.modal_view(form, message.place)
        try:
            await self._api.call("views.open", trigger_id=body["trigger_id"], view=view)
        except (RefusedError, TemporaryError) as error:
            # A spent trigger means that an earlier delivery of this command opened the form.
            if str(error) != "exchanged_trigger_id":
                log.warning("Slack did not open the form: %s", error)
                return False
        return True

    def _opened_home(self, event: Json) -> tuple[Place, Person] | None:
        if event.get("type") != "app_home_opened" or event.get("tab") != "home":
            return None
        return self._bot.place(event["channel"]), Person(id=event["user"])

    async def _publish_home(self, place: Place, person: Person) -> None:
        view = blocks.home_view(await self._receiver.home(place, person), place)
        try:
            await self._api.call("views.publish", user_id=person.id, view=view)
        except (RefusedError, TemporaryError) as error:
            log.warning("Slack did not show the Home tab: %s", error)


def _chat_of(body: Json) -> str:
    """The channel of any payload; failing that, something that no other payload has."""
    match body:
        case (
            {"event": {"channel": str(chat)}}
            | {"event": {"item": {"channel": str(chat)}}}
            | {"channel": {"id": str(chat)}}
            | {"channel_id": str(chat)}
        ):
            return chat
    return str(id(body))

"""The Slack channel."""

import logging
from contextlib import suppress

from slack_bolt.adapter.starlette.async_handler import AsyncSlackRequestHandler
from slack_bolt.async_app import AsyncApp
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from adapters.channel import Finding, Receiver, RefusedError, SetupError, TemporaryError
from adapters.listening import MAX_EVENT_BYTES, UNREADABLE, wait_until_cancelled
from adapters.messages import Attachment, Discussion, File, Person, Place, Post, Receipt
from adapters.slack import blocks, credentials, downloads, uploads
from adapters.slack.api import SlackApi
from adapters.slack.discussion import read_discussion
from adapters.slack.events import Events
from adapters.slack.incoming import Identity, order_of
from adapters.slack.socket_mode import SocketMode
from adapters.slack.users import Users

log = logging.getLogger(__name__)

EVENTS_PATH = "/slack/events"
NAME_SECONDS = 3
# Without these, Slack would link and preview what the notification text holds.
INERT = {"mrkdwn": False, "unfurl_links": False, "unfurl_media": False}


class SlackChannel:
    """Uses Socket Mode when it has an app token, and signed HTTP otherwise."""

    def __init__(
        self,
        bot_token: str,
        app_token: str = "",
        signing_secret: str = "",
        api_url: str = "https://slack.com/api/",
    ) -> None:
        self._bot_token = bot_token.strip()
        self._app_token = app_token.strip()
        self._signing_secret = signing_secret.strip()
        self._api = SlackApi(self._bot_token, api_url)
        self._socket_api = SlackApi(self._app_token, api_url)
        self._users = Users(self._api)
        self._bot: Identity | None = None
        self._app: AsyncApp | None = None

    async def connect(self, receiver: Receiver) -> None:
        bot, described, missing = await credentials.check_bot_token(self._api, self._bot_token)
        # Opening sockets is tightly rate limited, and `listen` keeps trying anyway.
        with suppress(TemporaryError):
            await self._check_way_in()
        if missing:
            log.warning(credentials.missing_scopes_advice(missing))
        self._bot = bot
        self._app = Events(self._api, self._users, bot, receiver).bolt_app(self._signing_secret)
        log.info("Connected to Slack as %s.", described)

    async def listen(self) -> None:
        """Runs until cancelled."""
        assert self._app, "connect comes first"
        if self._app_token:
            await SocketMode(self._socket_api, self._app).run()
        else:
            log.info("Listening to Slack at %s.", EVENTS_PATH)
            await wait_until_cancelled()

    def routes(self) -> list[Route]:
        if self._app_token:
            return []
        return [Route(EVENTS_PATH, self._serve, methods=["POST"], max_body_size=MAX_EVENT_BYTES)]

    async def close(self) -> None:
        await self._api.close()
        await self._socket_api.close()

    async def diagnose(self) -> list[Finding]:
        findings = []
        try:
            _, described, missing = await credentials.check_bot_token(self._api, self._bot_token)
        except (SetupError, TemporaryError) as error:
            findings.append(Finding.of_failure("Slack token", error))
        else:
            findings += [
                Finding("Slack token", "ok", described),
                Finding("Slack scopes", "failed", credentials.missing_scopes_advice(missing))
                if missing
                else Finding("Slack scopes", "ok", "all that the manifest asks for"),
            ]
        try:
            findings.append(Finding("Slack events", "ok", await self._check_way_in()))
        except (SetupError, TemporaryError) as error:
            findings.append(Finding.of_failure("Slack events", error))
        return findings

    def split(self, post: Post) -> list[Post]:
        return blocks.split(post)

    async def send(self, place: Place, post: Post) -> Receipt:
        answer = await self._api.call(
            "chat.postMessage",
            channel=place.chat,
            thread_ts=place.thread or None,
            parse="none",
            **blocks.message(post),
            **INERT,
        )
        return _receipt(answer["ts"])

    async def send_file(self, place: Place, file: File) -> Receipt:
        return _receipt(await uploads.share(self._api, place, file))

    async def edit(self, place: Place, message_id: str, post: Post) -> None:
        await self._api.call(
            "chat.update", channel=place.chat, ts=message_id, parse="none", **blocks.message(post)
        )

    async def delete(self, place: Place, message_id: str) -> None:
        try:
            await self._api.call("chat.delete", channel=place.chat, ts=message_id)
        except RefusedError as error:
            if str(error) != "message_not_found":
                raise

    async def send_fallback(self, place: Place, post: Post) -> None:
        if not place.fallback:
            await self.send(place, post)
            return
        # After a click, a response URL replaces the button's message unless told otherwise.
        manner = {"response_type": "ephemeral", "replace_original": False}
        thread = {"thread_ts": place.thread} if place.thread else {}
        await self._api.post(place.fallback, blocks.message(post) | INERT | manner | thread)

    async def read_discussion(self, place: Place) -> Discussion:
        assert self._bot, "connect comes first"
        return await read_discussion(self._api, self._users, self._bot, place)

    async def download(self, place: Place, attachment: Attachment, max_bytes: int) -> File:
        return await downloads.download(self._api, attachment, max_bytes)

    async def display_name(self, person: Person, place: Place | None = None) -> str:
        if person.name or not person.id:
            return person.name
        return (await self._users.names([person.id], NAME_SECONDS)).get(person.id, person.id)

    async def _check_way_in(self) -> str:
        if self._app_token:
            await credentials.check_app_token(self._socket_api, self._app_token)
            return "Socket Mode"
        if not self._signing_secret:
            raise SetupError(credentials.NO_WAY_IN)
        return f"signed HTTP; the app's request URLs must lead to {EVENTS_PATH}"

    async def _serve(self, request: Request) -> Response:
        if self._app is None:
            return Response(status_code=503)
        try:
            response = await AsyncSlackRequestHandler(self._app).handle(request)
        except UNREADABLE:
            return Response(status_code=400)
        if response.status_code == 401:
            log.warning(
                "Refused a request with a wrong or old signature. If Slack sent it, check "
                "SLACK_SIGNING_SECRET and this machine's clock."
            )
        # Bolt has no listener for this kind of payload, and would have none for a retry.
        return Response() if response.status_code == 404 else response


def _receipt(ts: str) -> Receipt:
    return Receipt(message_id=ts, order=order_of(ts) if ts else ())

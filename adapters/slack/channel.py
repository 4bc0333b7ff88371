"""The Slack channel."""

import logging
from contextlib import suppress

from slack_bolt.adapter.starlette.async_handler import AsyncSlackRequestHandler
from slack_bolt.async_app import AsyncApp
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from adapters.channel import (
    DownloadError,
    Finding,
    Receiver,
    RefusedError,
    SetupError,
    TemporaryError,
)
from adapters.listening import MAX_EVENT_BYTES, UNREADABLE, Backoff, wait_until_cancelled
from adapters.messages import Attachment, Discussion, File, Person, Place, Post, Receipt
from adapters.slack import blocks, credentials, diagnosis, downloads, uploads
from adapters.slack.api import SlackApi
from adapters.slack.discussion import read_discussion
from adapters.slack.events import Events
from adapters.slack.incoming import order_of
from adapters.slack.installations import Installations, OAuth, Values
from adapters.slack.manifest import EVENTS_PATH, INSTALL_PATH
from adapters.slack.markup import escape
from adapters.slack.oauth import InstallPages
from adapters.slack.socket_mode import SocketMode
from adapters.slack.workspaces import Workspaces

log = logging.getLogger(__name__)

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
        oauth: OAuth | None = None,
        values: Values | None = None,
    ) -> None:
        """`oauth` lets further workspaces install the app. They are kept in `values`."""
        self._signing_secret = signing_secret.strip()
        self._api = SlackApi(bot_token.strip(), api_url)
        self._socket_api = self._api.with_token(app_token.strip())
        self._oauth = oauth
        self._installations = Installations(oauth, values) if oauth and values else None
        self._workspaces = Workspaces(self._api, self._installations)
        self._app: AsyncApp | None = None
        self._reconnecting = Backoff(log, "The connection to Slack")

    @property
    def listens_alone(self) -> bool:
        return False

    async def connect(self, receiver: Receiver) -> None:
        assert self._installations or not self._oauth, "OAuth needs the store"
        await self._workspaces.connect()
        # Opening sockets is tightly rate limited, and `listen` keeps trying anyway.
        with suppress(TemporaryError):
            await self._check_way_in()
        events = Events(self._workspaces, receiver, self._install_url)
        self._app = events.bolt_app(self._api.url, self._signing_secret)
        if self._oauth:
            log.info("Slack workspaces install the app at %s.", self._install_url)

    async def listen(self) -> None:
        """Runs until cancelled."""
        assert self._app, "connect comes first"
        if self._socket_api.token:
            await SocketMode(self._socket_api, self._app, self._reconnecting).run()
        else:
            log.info("Listening to Slack at %s.", EVENTS_PATH)
            await wait_until_cancelled()

    def routes(self) -> list[Route]:
        routes = []
        if self._installations:
            routes += InstallPages(self._api, self._installations, self._workspaces).routes()
        if not self._socket_api.token:
            routes.append(
                Route(EVENTS_PATH, self._serve, methods=["POST"], max_body_size=MAX_EVENT_BYTES)
            )
        return routes

    async def close(self) -> None:
        await self._api.close()

    async def trouble(self) -> str:
        """Why a connection that was made no longer works. Empty if it does."""
        try:
            if self._api.token:
                await credentials.check_bot_token(self._api)
        except (SetupError, TemporaryError) as error:
            return str(error)
        return self._reconnecting.trouble

    async def diagnose(self) -> list[Finding]:
        findings = (
            await diagnosis.bot_token(self._api) if self._api.token or not self._oauth else []
        )
        if self._oauth:
            findings.append(diagnosis.installing(self._oauth))
        if self._installations:
            findings.append(await diagnosis.installed(self._installations))
        try:
            findings.append(Finding("Slack events", "ok", await self._check_way_in()))
        except (SetupError, TemporaryError) as error:
            findings.append(Finding.of_failure("Slack events", error))
        return findings

    def split(self, post: Post) -> list[Post]:
        return blocks.split(post)

    async def send(self, place: Place, post: Post) -> Receipt:
        api = await self._api_for(place)
        answer = await api.call(
            "chat.postMessage",
            channel=place.chat,
            thread_ts=place.thread or None,
            parse="none",
            **blocks.message(post),
            **INERT,
        )
        return _receipt(answer["ts"])

    async def send_with_picture(self, place: Place, post: Post, picture: File) -> Receipt:
        handle = {"picture": await uploads.upload(await self._api_for(place), picture)}

        async def send() -> Receipt:
            return await self.send(place, post.model_copy(update=handle))

        return (await uploads.once_processed(send)).model_copy(update=handle)

    async def show_sign(self, place: Place, activity: str) -> None:
        if not place.thread:
            raise RefusedError("Only a thread has a status")
        api = await self._api_for(place)
        await api.call(
            "assistant.threads.setStatus",
            channel_id=place.chat,
            thread_ts=place.thread,
            status=escape(activity),
        )

    async def send_file(self, place: Place, file: File) -> Receipt:
        return _receipt(await uploads.share(await self._api_for(place), place, file))

    async def edit(self, place: Place, message_id: str, post: Post) -> None:
        api = await self._api_for(place)
        await api.call(
            "chat.update", channel=place.chat, ts=message_id, parse="none", **blocks.message(post)
        )

    async def delete(self, place: Place, message_id: str) -> None:
        api = await self._api_for(place)
        try:
            await api.call("chat.delete", channel=place.chat, ts=message_id)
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
        workspace = await self._workspaces.get(place.workspace)
        return await read_discussion(workspace.api, workspace.users, workspace.bot, place)

    async def download(self, place: Place, attachment: Attachment, max_bytes: int) -> File:
        try:
            api = await self._api_for(place)
        except RefusedError as error:
            raise DownloadError(attachment.name, "no_access", str(error)) from None
        except TemporaryError:
            raise DownloadError(attachment.name, "temporary") from None
        return await downloads.download(api, attachment, max_bytes)

    async def display_name(self, person: Person, place: Place) -> str:
        if person.name or not person.id:
            return person.name
        try:
            users = (await self._workspaces.get(place.workspace)).users
        except (RefusedError, TemporaryError):
            return person.id
        return (await users.names([person.id], NAME_SECONDS)).get(person.id, person.id)

    @property
    def _install_url(self) -> str:
        return self._oauth.public_url + INSTALL_PATH if self._oauth else ""

    async def _api_for(self, place: Place) -> SlackApi:
        return (await self._workspaces.get(place.workspace)).api

    async def _check_way_in(self) -> str:
        if self._socket_api.token:
            await credentials.check_app_token(self._socket_api)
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

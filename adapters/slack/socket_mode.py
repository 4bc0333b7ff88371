"""Socket Mode. The SDK's client is not used: after a failed attempt to connect it retries the
same single-use URL for good, so an outage at that moment would leave the bot deaf."""

import asyncio
import logging
from contextlib import suppress

import aiohttp
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest

from adapters.channel import TemporaryError
from adapters.listening import UNREADABLE, Backoff
from adapters.slack.api import CALL_SECONDS, Json, SlackApi, unreachable

log = logging.getLogger(__name__)

PING_SECONDS = 15


class SocketMode:
    def __init__(self, api: SlackApi, app: AsyncApp) -> None:
        self._api = api
        self._app = app
        self._backoff = Backoff(log, "The connection to Slack")

    async def run(self) -> None:
        await self._backoff.repeat(self._serve_connection)

    async def _serve_connection(self) -> None:
        """Returns when Slack asks for a new connection, as it does every few hours."""
        url = (await self._api.call("apps.connections.open"))["url"]
        timeout = aiohttp.ClientTimeout(total=CALL_SECONDS)
        try:
            async with (
                aiohttp.ClientSession(timeout=timeout) as http,
                http.ws_connect(url, heartbeat=PING_SECONDS, proxy=self._api.proxy) as socket,
                asyncio.TaskGroup() as answers,
            ):
                reason = await self._read(socket, answers)
        except (aiohttp.ClientError, TimeoutError) as error:
            raise unreachable(error) from None
        if reason == "link_disabled":
            raise TemporaryError("Socket Mode was turned off in the app's settings")
        if reason not in ("warning", "refresh_requested"):
            raise TemporaryError(reason)

    async def _read(
        self, socket: aiohttp.ClientWebSocketResponse, answers: asyncio.TaskGroup
    ) -> str:
        """Returns why the connection ended."""
        async for frame in socket:
            try:
                envelope = frame.json()
                kind = envelope["type"]
            except UNREADABLE:
                continue
            if kind == "disconnect":
                return str(envelope.get("reason"))
            if kind == "hello":
                self._backoff.reset()
                log.info("Listening to Slack by Socket Mode.")
            elif "envelope_id" in envelope:
                answers.create_task(self._answer(socket, envelope))
        return "it was closed"

    async def _answer(self, socket: aiohttp.ClientWebSocketResponse, envelope: Json) -> None:
        answer = {"envelope_id": envelope["envelope_id"]}
        try:
            request = AsyncBoltRequest(mode="socket_mode", body=envelope["payload"])
            response = await self._app.async_dispatch(request)
            if response.status >= 500:
                return
            if response.status == 200 and response.body:
                answer["payload"] = {"text": response.body}
        except UNREADABLE as error:
            log.warning("Skipped an unreadable Slack envelope (%s).", type(error).__name__)
        # If the socket has gone, Slack sends the envelope again.
        with suppress(ConnectionError):
            await socket.send_json(answer)

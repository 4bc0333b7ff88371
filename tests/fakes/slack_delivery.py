"""How the fake Slack reaches the bot: Socket Mode or signed HTTP, again until acknowledged."""

import asyncio
import hashlib
import hmac
import json
import time
from contextlib import suppress
from urllib.parse import urlencode

from aiohttp import ClientError, web

from tests.fakes.server import REDELIVERY_PAUSE, ApiError, Call
from tests.fakes.slack_api import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET
from tests.fakes.slack_files import SlackFiles


def signed_headers(body: bytes, secret=SIGNING_SECRET, timestamp=None):
    timestamp = str(timestamp or int(time.time()))
    digest = hmac.new(secret.encode(), b"v0:%s:%s" % (timestamp.encode(), body), hashlib.sha256)
    return {"X-Slack-Request-Timestamp": timestamp, "X-Slack-Signature": f"v0={digest.hexdigest()}"}


def _kind(payload):
    if "command" in payload:
        return "slash_commands"
    return "events_api" if payload.get("type") == "event_callback" else "interactive"


class SlackDelivery(SlackFiles):
    def __init__(self, socket_mode):
        super().__init__()
        self.socket_mode = socket_mode
        # Seconds until an envelope that is not acknowledged comes again.
        self.ack_timeout = 3.0
        self._bot_url = ""
        self._sockets: list[web.WebSocketResponse] = []
        self._envelopes = {}
        self._queue = asyncio.Lock()

    def env(self, bot_url):
        self._bot_url = bot_url.rstrip("/")
        way_in = (
            {"SLACK_APP_TOKEN": APP_TOKEN}
            if self.socket_mode
            else {"SLACK_SIGNING_SECRET": SIGNING_SECRET}
        )
        return {"SLACK_BOT_TOKEN": BOT_TOKEN, "UMLBOT_SLACK_API_URL": f"{self.url}/api/", **way_in}

    async def disconnect(self, reason=""):
        """Asks for a new connection, or with no reason just closes this one."""
        socket = (await self.until(lambda: self._sockets, "a socket")).pop()
        if reason:
            await socket.send_json({"type": "disconnect", "reason": reason})
        else:
            await socket.close()

    def _routes(self):
        return [*super()._routes(), web.get("/link", self._link)]

    def _deliver(self, event):
        self._spawn(self._by_socket(event) if self.socket_mode else self._by_http(event))

    async def _link(self, request):
        """`fail("link", 503)` fails the handshake, and spends its URL like any other."""
        valid = request.query["ticket"] in self._tickets
        self._tickets.discard(request.query["ticket"])

        async def check():
            if not valid:
                raise ApiError("", 401, violation="a socket's URL works only once")

        try:
            await self._serve(request, Call("link", {}), check)
        except ApiError as error:
            return web.Response(status=error.status)
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"type": "hello", "num_connections": len(self._sockets) + 1})
        self._sockets.append(socket)
        self._changed()
        try:
            async for frame in socket:
                if frame.type == web.WSMsgType.TEXT:
                    event = self._envelopes[frame.json()["envelope_id"]]
                    event.answer = frame.json().get("payload", {}).get("text", "")
                    event.acknowledged = True
                    self._changed()
        finally:
            with suppress(ValueError):
                self._sockets.remove(socket)
            self._changed()
        return socket

    async def _by_socket(self, event):
        while not event.acknowledged:
            while not self._sockets:
                await self._change.wait()
            socket = self._sockets[-1]
            envelope = {
                "envelope_id": f"envelope-{next(self._numbers)}",
                "type": _kind(event.payload),
                "payload": event.payload,
                "retry_attempt": event.attempts,
                "retry_reason": "timeout" if event.attempts else "",
            }
            self._envelopes[envelope["envelope_id"]] = event
            event.attempts += 1
            self._changed()
            with suppress(ConnectionError):
                await socket.send_json(envelope)
            with suppress(TimeoutError):
                async with asyncio.timeout(self.ack_timeout):
                    while not event.acknowledged and socket in self._sockets:
                        await self._change.wait()

    async def _by_http(self, event):
        payload = event.payload
        body, content_type = {
            "events_api": (json.dumps(payload), "json"),
            "slash_commands": (urlencode(payload), "x-www-form-urlencoded"),
            "interactive": (urlencode({"payload": json.dumps(payload)}), "x-www-form-urlencoded"),
        }[_kind(payload)]
        # One at a time, so that a test knows the order in which they arrive.
        async with self._queue:
            while not event.acknowledged:
                headers = signed_headers(body.encode())
                headers["Content-Type"] = f"application/{content_type}"
                if event.attempts:
                    headers["X-Slack-Retry-Num"] = str(min(event.attempts, 3))
                    headers["X-Slack-Retry-Reason"] = "http_error"
                url = f"{self._bot_url}/slack/events"
                with suppress(ClientError):
                    async with self._http.post(url, data=body, headers=headers) as response:
                        event.answer = await response.text()
                        event.acknowledged = response.status == 200
                event.attempts += 1
                self._changed()
                if not event.acknowledged:
                    await asyncio.sleep(REDELIVERY_PAUSE)

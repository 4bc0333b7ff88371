"""The Telegram channel."""

import hmac
import logging
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from telegram import InputFile, Message, User
from telegram.request import HTTPXRequest

from adapters.channel import Finding, Receiver, RefusedError, SetupError, TemporaryError
from adapters.listening import MAX_EVENT_BYTES, Backoff, wait_until_cancelled
from adapters.messages import Attachment, Discussion, File, Person, Place, Post, Receipt
from adapters.telegram import attachments, diagnosis, outgoing
from adapters.telegram.api import (
    NO_API,
    ChatMovedError,
    RawUpdatesBot,
    keep_secrets_out_of_logs,
    translated_errors,
)
from adapters.telegram.incoming import Reader
from adapters.telegram.updates import KINDS, Updates
from adapters.text import encodable, shorten

log = logging.getLogger(__name__)

WEBHOOK_PATH = "/telegram/webhook"
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
# Telegram shows the menu without a language code to everyone who has none of their own.
MENU_LANGUAGES = {"en": None, "de": "de"}
MAX_DESCRIPTION = 256
# The library's 5 s give up on sends that still go through, and the retry would double them.
CALL_SECONDS = 30
UPLOAD_SECONDS = 120
WHERE_TOKEN = "Send /token to @BotFather and copy the whole token (digits, a colon, letters)."


class TelegramChannel:
    """Uses a webhook when it has a URL for one, and long polling otherwise."""

    def __init__(
        self,
        token: str,
        api_url: str = "https://api.telegram.org",
        webhook_url: str = "",
        webhook_secret: str = "",
    ) -> None:
        self._token = token.strip()
        self._webhook_url = _with_path(webhook_url.strip())
        # Derived, so that every process of one bot has the same.
        self._webhook_secret = (
            webhook_secret.strip() or hmac.digest(self._token.encode(), b"webhook", "sha256").hex()
        )
        keep_secrets_out_of_logs()
        self._http = HTTPXRequest(
            connect_timeout=CALL_SECONDS,
            read_timeout=CALL_SECONDS,
            write_timeout=CALL_SECONDS,
            pool_timeout=CALL_SECONDS,
            media_write_timeout=UPLOAD_SECONDS,
        )
        self._api_url = api_url.rstrip("/")
        self._bot = RawUpdatesBot(
            # A malformed token gets its advice from `connect`, and goes nowhere.
            self._token if _is_token(self._token) else "0:malformed",
            base_url=f"{self._api_url}/bot",
            base_file_url=f"{self._api_url}/file/bot",
            request=self._http,
            get_updates_request=self._http,
        )
        self._receiver: Receiver | None = None
        self._updates: Updates | None = None
        self._polling = Backoff(log, "Taking updates from Telegram")

    @property
    def listens_alone(self) -> bool:
        """Telegram answers two pollers with errors."""
        return not self._webhook_url

    async def connect(self, receiver: Receiver) -> None:
        self._check_webhook_secret()
        me = await self._identify()
        commands = {name for language in MENU_LANGUAGES for name, _ in receiver.menu(language)}
        self._receiver = receiver
        self._updates = Updates(self._bot, Reader(me, commands), receiver)
        log.info("Connected to Telegram as @%s.", me.username)

    async def listen(self) -> None:
        """Runs until cancelled. Raises SetupError if Telegram refuses the webhook."""
        assert self._receiver and self._updates, "connect comes first"
        await self._publish_menu(self._receiver)
        backoff = Backoff(log, "Telling Telegram where to send updates")
        await backoff.until_it_works(self._register, TemporaryError)
        if self._webhook_url:
            log.info("Listening to Telegram at %s.", WEBHOOK_PATH)
            await wait_until_cancelled()
        else:
            log.info("Listening to Telegram by long polling.")
            await self._updates.poll(self._polling)

    def routes(self) -> list[Route]:
        if not self._webhook_url:
            return []
        return [Route(WEBHOOK_PATH, self._serve, methods=["POST"], max_body_size=MAX_EVENT_BYTES)]

    async def close(self) -> None:
        """Leaves a webhook registered, so that Telegram keeps what arrives until the next start."""
        if self._updates:
            await self._updates.close()
        await self._http.shutdown()

    async def trouble(self) -> str:
        """Why a connection that was made no longer works. Empty if it does."""
        try:
            await self._identify()
        except (SetupError, TemporaryError) as error:
            return str(error)
        return self._polling.trouble

    async def diagnose(self) -> list[Finding]:
        try:
            me = await self._identify()
        except (SetupError, TemporaryError) as error:
            return [Finding.of_failure("Telegram token", error)]
        try:
            self._check_webhook_secret()
            with translated_errors():
                updates = diagnosis.delivery(await self._bot.get_webhook_info(), self._webhook_url)
        except (SetupError, TemporaryError, RefusedError) as error:
            updates = Finding.of_failure("Telegram updates", error)
        return [Finding("Telegram token", "ok", f"@{me.username}"), diagnosis.groups(me), updates]

    def split(self, post: Post) -> list[Post]:
        return outgoing.split(post)

    async def send(self, place: Place, post: Post) -> Receipt:
        send = partial(
            self._bot.send_message,
            reply_markup=outgoing.reply_markup(post),
            disable_notification=post.transient,
            **outgoing.content(post),
        )
        return await self._send(place, send)

    async def send_with_picture(self, place: Place, post: Post, picture: File) -> Receipt:
        receipt = await self._upload(place, picture, **outgoing.caption(post))
        return receipt.model_copy(update={"picture": picture.name})

    async def show_sign(self, place: Place, activity: str) -> None:
        """It ends by itself."""
        if activity:
            topic = int(place.topic) if place.topic else None
            with translated_errors():
                await self._bot.send_chat_action(int(place.chat), "typing", topic)

    async def send_file(self, place: Place, file: File) -> Receipt:
        return await self._upload(place, file)

    async def edit(self, place: Place, message_id: str, post: Post) -> None:
        where: dict[str, Any] = {"chat_id": int(place.chat), "message_id": int(message_id)}
        if post.picture:
            edit = self._bot.edit_message_caption(**where, **outgoing.caption(post))
        else:
            edit = self._bot.edit_message_text(
                **where, reply_markup=outgoing.keyboard(post), **outgoing.content(post)
            )
        await self._change(place, edit, unless="message is not modified")

    async def delete(self, place: Place, message_id: str) -> None:
        delete = self._bot.delete_message(int(place.chat), int(message_id))
        await self._change(place, delete, unless="message to delete not found")

    async def send_fallback(self, place: Place, post: Post) -> None:
        """Telegram has no message for one reader, and commands come only from the bot's chats."""
        await self.send(place, post)

    async def read_discussion(self, place: Place) -> Discussion:
        """Bots cannot read a chat's history."""
        return Discussion(remarks=(), complete=False)

    async def download(self, place: Place, attachment: Attachment, max_bytes: int) -> File:
        return await attachments.download(self._bot, attachment, max_bytes)

    async def display_name(self, person: Person, place: Place) -> str:
        return person.name or person.id

    async def _identify(self) -> User:
        if not _is_token(self._token):
            raise SetupError(f"TELEGRAM_BOT_TOKEN is not a bot token. {WHERE_TOKEN}")
        if not self._api_url.startswith(("https://", "http://")):
            raise _advice(NO_API)
        await self._http.initialize()
        try:
            with translated_errors():
                return await self._bot.get_me()
        except RefusedError as error:
            raise _advice(str(error)) from None

    def _check_webhook_secret(self) -> None:
        if self._webhook_url and not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", self._webhook_secret):
            raise SetupError(
                "UMLBOT_TELEGRAM_WEBHOOK_SECRET may hold up to 256 letters, digits, _ and -. "
                "Change it, or unset it to have one derived from the token."
            )

    async def _publish_menu(self, receiver: Receiver) -> None:
        for language, code in MENU_LANGUAGES.items():
            menu = [
                (name, shorten(text, MAX_DESCRIPTION)) for name, text in receiver.menu(language)
            ]
            try:
                with translated_errors():
                    await self._bot.set_my_commands(menu, language_code=code)
            except (RefusedError, TemporaryError) as error:
                log.warning("Telegram's command menu (%s) was not updated: %s", language, error)

    async def _register(self) -> None:
        """Keeps what was sent while the bot was down."""
        try:
            with translated_errors():
                if self._webhook_url:
                    # One connection, because with several the updates can change order.
                    await self._bot.set_webhook(
                        self._webhook_url,
                        secret_token=self._webhook_secret,
                        allowed_updates=KINDS,
                        max_connections=1,
                    )
                else:
                    await self._bot.delete_webhook()
        except RefusedError as error:
            if not self._webhook_url:
                raise _advice(str(error)) from None
            raise SetupError(
                f"Telegram refused the webhook ({error}). UMLBOT_TELEGRAM_WEBHOOK_URL must be a "
                f"public https address that leads to {WEBHOOK_PATH}. Unset it to use polling."
            ) from None

    async def _serve(self, request: Request) -> Response:
        if self._updates is None:
            return Response(status_code=503)
        given = request.headers.get(SECRET_HEADER, "")
        if not hmac.compare_digest(given.encode(), self._webhook_secret.encode()):
            return Response(status_code=403)
        try:
            update = await request.json()
        except ValueError:
            return Response(status_code=400)
        try:
            await self._updates.handle(update)
        except Exception:
            log.exception("An update could not be stored. Telegram will send it again.")
            return Response(status_code=500)
        return Response()

    async def _upload(self, place: Place, file: File, **more: Any) -> Receipt:
        if len(file.content) > outgoing.MAX_DOCUMENT_BYTES:
            raise RefusedError("File is too big", "file_blocked")
        upload = InputFile(file.content, filename=encodable(file.name))
        if outgoing.suits_photo(file.content):
            try:
                return await self._send(place, partial(self._bot.send_photo, photo=upload, **more))
            except RefusedError as error:
                if error.cause == "not_member":
                    raise
        return await self._send(place, partial(self._bot.send_document, document=upload, **more))

    async def _send(self, place: Place, send: Callable[..., Awaitable[Message]]) -> Receipt:
        try:
            with translated_errors():
                message = await send(**outgoing.destination(place))
        except ChatMovedError as moved:
            new = await self._follow(place, moved)
            with translated_errors():
                message = await send(**outgoing.destination(new))
        return Receipt(message_id=str(message.message_id), order=(message.message_id,))

    async def _change(self, place: Place, call: Awaitable[object], unless: str) -> None:
        try:
            with translated_errors():
                await call
        except ChatMovedError as moved:
            # Not tried there: in the new chat, the same id can be someone else's message.
            await self._follow(place, moved)
            raise
        except RefusedError as error:
            if unless not in str(error).lower():
                raise

    async def _follow(self, old: Place, moved: ChatMovedError) -> Place:
        new = Place(platform="telegram", chat=moved.new_chat)
        if self._receiver:
            await self._receiver.chat_moved(Place(platform="telegram", chat=old.chat), new)
        return new


def _advice(refusal: str) -> SetupError:
    way_out = "Its form is https://api.telegram.org." if refusal == NO_API else WHERE_TOKEN
    return SetupError(f"{refusal}. {way_out}")


def _is_token(token: str) -> bool:
    return re.fullmatch(r"\d+:[\w-]+", token, re.ASCII) is not None


def _with_path(url: str) -> str:
    """A bare host can only mean our own path there."""
    return url.rstrip("/") + WEBHOOK_PATH if re.fullmatch(r"https?://[^/?#]+/?", url) else url

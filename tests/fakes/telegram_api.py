"""The fake Telegram's Bot API, and the chats behind it."""

import asyncio
import itertools
import json
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import ClientError, web

from tests.fakes import specs
from tests.fakes.files import Attached, stream
from tests.fakes.messenger import BOT, Message, Messenger
from tests.fakes.server import REDELIVERY_PAUSE, ApiError, Call
from tests.fakes.telegram_text import check_photo, read_buttons, read_caption, read_text, require

TOKEN = "7000001:fake-telegram-token_AAAAAAAAAAAAAAA"
BOT_USER = {"id": 7000001, "is_bot": True, "first_name": "UML", "username": "Uml_Bot"}
STRINGS = {
    "text",
    "caption",
    "action",
    "url",
    "secret_token",
    "language_code",
    "callback_query_id",
    "file_id",
}
MAX_DOWNLOAD = 20 * 2**20
DEFAULT_UPDATES = ["message", "edited_message", "callback_query"]


@dataclass
class Chat:
    raw: dict
    last_message_id: int = 0
    # The message that created each topic, by the topic's id.
    topics: dict[str, dict] = field(default_factory=dict)
    moved_to: int = 0
    bot_is_member: bool = True


class TelegramServer(Messenger):
    platform = "telegram"
    METHODS = {
        "send": ("sendMessage",),
        "edit": ("editMessageText", "editMessageCaption"),
        "delete": ("deleteMessage",),
        "upload": ("sendPhoto", "sendDocument"),
    }

    def __init__(self):
        super().__init__()
        self.privacy = True
        # Command menus by language code; "" is for everybody else.
        self.menus: dict[str, dict[str, str]] = {}
        # The arguments of setWebhook.
        self.webhook: dict = {}
        # Button presses whose spinner still turns.
        self.spinning: set[str] = set()
        self.update_ids = itertools.count(500_000)
        self._chats: dict[str, Chat] = {}
        self._files: dict[str, tuple[str, Attached]] = {}
        self._allowed_updates = None
        self._poller = None
        self._webhook_error = {}
        self._queue = asyncio.Lock()

    def _routes(self):
        return [
            web.post("/bot{token}/{method}", self._api),
            web.get("/file/bot{token}/documents/{file}", self._download),
        ]

    def _fault(self, error, retry_after):
        if error == 429:
            description = f"Too Many Requests: retry after {retry_after}"
            return ApiError(description, 429, retry_after=retry_after)
        if isinstance(error, int):
            return ApiError("Internal Server Error" if error >= 500 else "Error", error)
        statuses = {"Forbidden": 403, "Conflict": 409, "Unauthorized": 401}
        return ApiError(error, statuses.get(error.partition(":")[0], 400))

    async def _api(self, request):
        method = request.match_info["method"]
        args = {name: _value(name, value) for name, value in (await request.post()).items()}

        async def perform():
            if request.match_info["token"] != TOKEN:
                raise ApiError("Unauthorized", 401)
            handler = getattr(self, f"_api_{method.lower()}", None)
            if handler is None:
                raise ApiError("Not Found", 404, violation="there is no such method")
            faults = specs.telegram_faults(method, args)
            require(not faults, "; ".join(faults))
            result = handler(args)
            return await result if asyncio.iscoroutine(result) else result

        try:
            result = await self._serve(request, Call(method, args), perform)
        except ApiError as error:
            body = {"ok": False, "error_code": error.status, "description": error.error}
            parameters = {"parameters": error.details} if error.details else {}
            return web.json_response(body | parameters, status=error.status)
        return web.json_response({"ok": True, "result": result})

    def _api_getme(self, args):
        return BOT_USER | {"can_join_groups": True, "can_read_all_group_messages": not self.privacy}

    def _api_getfile(self, args):
        _, file = self._files[args["file_id"]]
        if file.trouble == "gone":
            raise ApiError("Bad Request: wrong file_id or the file is temporarily unavailable", 400)
        if len(file.content) > MAX_DOWNLOAD:
            raise ApiError("Bad Request: file is too big", 400)
        ids = {"file_id": args["file_id"], "file_unique_id": args["file_id"]}
        return ids | {"file_path": f"documents/{args['file_id']}"}

    async def _download(self, request):
        name, file = self._files[request.match_info["file"]]

        async def perform():
            if request.match_info["token"] != TOKEN or file.trouble == "no_access":
                raise ApiError("Forbidden", 403)
            return await stream(request, file)

        try:
            return await self._serve(request, Call("download", {"name": name}), perform)
        except ApiError as error:
            # As a proxy's error page does, it quotes the URL.
            return web.Response(status=error.status, text=f"{error.error}: {request.url}")

    def _api_setmycommands(self, args):
        require(len(args["commands"]) <= 100, "BOT_COMMANDS_TOO_MUCH")
        menu = {entry["command"]: entry["description"] for entry in args["commands"]}
        for command, description in menu.items():
            require(re.fullmatch("[a-z0-9_]{1,32}", command), "BOT_COMMAND_INVALID")
            require(0 < len(description) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")
        self.menus[args.get("language_code", "")] = menu
        return True

    def _api_setwebhook(self, args):
        # Like a self-hosted Bot API server, this one takes plain HTTP; but only on loopback.
        if not args["url"].startswith("http://127.0.0.1:"):
            raise ApiError("Bad Request: bad webhook: Failed to resolve host", 400)
        secret = args.get("secret_token", "")
        require(re.fullmatch("[A-Za-z0-9_-]{1,256}", secret), "the secret token is missing or odd")
        self._subscribe(args)
        self.webhook = args
        return True

    def _api_deletewebhook(self, args):
        self._subscribe(args)
        self.webhook = {}
        return True

    def _api_getwebhookinfo(self, args):
        state = {"url": self.webhook.get("url", ""), "pending_update_count": len(self._pending())}
        return state | {"has_custom_certificate": False} | self._webhook_error

    def _subscribe(self, args):
        require(not args.get("drop_pending_updates"), "what was sent during downtime would be lost")
        self._allowed_updates = args.get("allowed_updates", self._allowed_updates)

    async def _api_getupdates(self, args):
        if self.webhook:
            raise ApiError("Conflict: can't use getUpdates method while webhook is active", 409)
        require(args.get("timeout", 0) > 0, "short polling is for tests only")
        self._subscribe(args)
        self._poller = poller = object()
        for event in self._pending():
            event.acknowledged = event.payload["update_id"] < args.get("offset", 0)
        self._changed()
        with suppress(TimeoutError):
            async with asyncio.timeout(args["timeout"]):
                while not self._pending() and self._poller is poller:
                    await self._change.wait()
        if self._poller is not poller:
            raise ApiError("Conflict: terminated by other getUpdates request", 409)
        batch = self._pending()[:100]
        for event in batch:
            event.attempts += 1
        return [event.payload for event in batch]

    def _pending(self):
        return [event for event in self.events if not event.acknowledged]

    def _deliver(self, event):
        # A second delivery is the same update, with the id that the first was given.
        event.payload.setdefault("update_id", next(self.update_ids))
        self._spawn(self._by_webhook(event))

    async def _by_webhook(self, event):
        async with self._queue:
            while not event.acknowledged:
                if not self.webhook:
                    await self._change.wait()
                    continue
                url, secret = self.webhook["url"], self.webhook["secret_token"]
                headers = {"X-Telegram-Bot-Api-Secret-Token": secret}
                problem = "Connection refused"
                with suppress(ClientError):
                    async with self._http.post(url, json=event.payload, headers=headers) as answer:
                        event.acknowledged = 200 <= answer.status < 300
                        problem = f"Wrong response from the webhook: {answer.status}"
                event.attempts += 1
                self._changed()
                if not event.acknowledged:
                    now = int(time.time())
                    self._webhook_error = {"last_error_date": now, "last_error_message": problem}
                    await asyncio.sleep(REDELIVERY_PAUSE)

    def _api_answercallbackquery(self, args):
        if args["callback_query_id"] not in self.spinning:
            raise ApiError("Bad Request: query is too old and response timeout expired", 400)
        self.spinning.remove(args["callback_query_id"])
        return True

    def _api_sendmessage(self, args):
        markup = args.get("reply_markup", {})
        text, buttons = read_text(args), read_buttons(markup)
        message = self._bot_message(args, text=text)
        message.show(text, buttons)
        message.raw |= {"reply_markup": markup} if buttons else {}
        parent = self._find(message.chat, message.under)
        reaches_someone = not markup.get("selective") or (parent and parent.author != BOT)
        message.asks_reply = bool(markup.get("force_reply") and reaches_someone)
        return self._add(message).raw

    def _api_sendphoto(self, args):
        check_photo(args["photo"][1])
        size = {"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}
        message = self._bot_message(args, photo=[size])
        (message.file_name, message.content), message.photo = args["photo"], True
        return self._add_with_caption(message, args)

    def _api_senddocument(self, args):
        name, content = args["document"]
        require(0 < len(content) <= 50 * 2**20, "file must be non-empty and at most 50 MB")
        document = {"file_id": "d", "file_unique_id": "d", "file_name": name}
        message = self._bot_message(args, document=document)
        message.file_name, message.content = name, content
        return self._add_with_caption(message, args)

    def _add_with_caption(self, message, args):
        markup = args.get("reply_markup", {})
        message.show(read_caption(args), read_buttons(markup))
        message.raw |= {"caption": message.text} if message.text else {}
        message.raw |= {"reply_markup": markup} if message.buttons else {}
        return self._add(message).raw

    def _api_sendchataction(self, args):
        self._open_chat(args)
        if not self.allows_signs:
            raise ApiError("Bad Request: not enough rights", 400)
        self.signs.append(args["action"])
        self._changed()
        return True

    def _api_editmessagecaption(self, args):
        return self._edit(args, "caption", read_caption(args))

    def _api_editmessagetext(self, args):
        return self._edit(args, "text", read_text(args))

    def _edit(self, args, field, text):
        message = self._existing(args, "message to edit not found")
        if message.author != BOT or message.asks_reply:
            raise ApiError("Bad Request: message can't be edited", 400)
        has_field = bool(message.file_name) == (field == "caption")
        require(has_field, f"there is no {field} in the message to edit")
        markup = args.get("reply_markup", {})
        require("force_reply" not in markup, "inline keyboard expected")
        buttons = read_buttons(markup)
        if (text, buttons) == (message.text, message.buttons):
            raise ApiError("Bad Request: message is not modified", 400)
        message.edits.append(message.text)
        message.show(text, buttons)
        message.raw = message.raw | {field: text, "edit_date": int(time.time())}
        message.raw.pop("reply_markup", None)
        message.raw |= {"reply_markup": markup} if buttons else {}
        return message.raw

    def _api_deletemessage(self, args):
        message = self._existing(args, "message to delete not found")
        require(message.author == BOT, "message can't be deleted")
        message.deleted = True
        return True

    def _open_chat(self, args) -> Chat:
        chat = self._chats.get(str(args["chat_id"]))
        if chat is None:
            raise ApiError("Bad Request: chat not found", 400)
        if chat.moved_to:
            description = "Bad Request: group chat was upgraded to a supergroup chat"
            raise ApiError(description, 400, migrate_to_chat_id=chat.moved_to)
        if not chat.bot_is_member:
            raise ApiError("Forbidden: bot was kicked from the group chat", 403)
        return chat

    def _existing(self, args, error):
        message = self._find(self._open_chat(args).raw["id"], args["message_id"])
        if message is None or message.deleted:
            raise ApiError(f"Bad Request: {error}", 400)
        return message

    def _bot_message(self, args, **content):
        chat = self._open_chat(args)
        topic = str(args.get("message_thread_id", ""))
        require(not topic or topic in chat.topics, "message thread not found")
        parent = None
        if reply := args.get("reply_parameters"):
            parent = self._find(chat.raw["id"], reply["message_id"])
            if parent is None or parent.deleted:
                require(reply.get("allow_sending_without_reply"), "message to be replied not found")
                parent = None
        return self._compose(chat, BOT, {"from": BOT_USER, **content}, parent, topic)

    def _compose(self, chat, author, content, parent=None, topic=""):
        chat.last_message_id += 1
        raw = {"message_id": chat.last_message_id, "date": int(time.time()), "chat": chat.raw}
        if parent:
            # Only one level deep.
            raw["reply_to_message"] = {
                k: v for k, v in parent.raw.items() if k != "reply_to_message"
            }
            if chat.raw["type"] == "supergroup":
                raw["message_thread_id"] = parent.raw.get("message_thread_id", int(parent.id))
        if topic:
            raw |= {"message_thread_id": int(topic), "is_topic_message": True}
            raw.setdefault("reply_to_message", chat.topics[topic])
        return Message(
            str(chat.last_message_id),
            str(chat.raw["id"]),
            author,
            under=parent.id if parent else "",
            topic=topic,
            raw=raw | content,
        )


def _value(name, value):
    if isinstance(value, web.FileField):
        with value.file:
            return (value.filename, value.file.read())
    return value if name in STRINGS else json.loads(value)

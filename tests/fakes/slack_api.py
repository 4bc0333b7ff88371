"""The fake Slack's Web API, and the workspace behind it."""

import asyncio
import itertools
import json
import time
from dataclasses import dataclass, field

from aiohttp import web

from adapters.slack.manifest import required_scopes
from tests.fakes import specs
from tests.fakes.messenger import BOT, CHAT, Message, Messenger, Thread
from tests.fakes.server import ApiError, Call
from tests.fakes.slack_blocks import read_message, read_view, require

BOT_TOKEN = "xoxb-1000-fake-bot-token"
APP_TOKEN = "xapp-1-A0UML-fake-app-token"
SIGNING_SECRET = "fake-signing-secret"
TEAM, APP, BOT_USER, BOT_ID = "T0TEAM", "A0UML", "U0BOT", "B0UML"
RESPONSE_URL_USES = 5
SCOPES = {
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "chat.delete": "chat:write",
    "assistant.threads.setStatus": "chat:write",
    "conversations.history": "channels:history",
    "conversations.replies": "channels:history",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
    "files.info": "files:read",
    "users.info": "users:read",
}


@dataclass
class Upload:
    name: str
    length: int
    content: bytes | None = None
    completed: bool = False
    # From then on a block can show it.
    processed_at: float = float("inf")
    share: Message | None = None


@dataclass
class ResponseUrl:
    user: str
    chat: str
    thread: Thread | None
    # The message whose button was pressed.
    source: Message | None = None
    uses: int = 0


@dataclass
class View:
    """A modal or a Home tab, as a person sees it."""

    user: str
    text: str
    buttons: dict[str, str]
    raw: dict = field(repr=False)


class SlackWorkspace(Messenger):
    platform = "slack"
    METHODS = {
        "send": ("chat.postMessage",),
        "edit": ("chat.update",),
        "delete": ("chat.delete",),
        "upload": ("files.completeUploadExternal",),
    }

    def __init__(self):
        super().__init__()
        self.team, self.token = TEAM, BOT_TOKEN
        # Its Enterprise Grid, and whether the app is installed for all of that.
        self.organization, self.org_wide = "", False
        self.scopes = set(required_scopes())
        # File name endings that the workspace's admin has blocked, such as ".uxf".
        self.blocked_files: set[str] = set()
        # Seconds between the end of an upload and its message.
        self.share_delay = 0.02
        # The most messages that one call of conversations.replies returns.
        self.page_size = 1000
        self.modals: list[View] = []
        self.homes: dict[str, View] = {}
        self._users = {BOT: BOT_USER}
        self._chats: dict[str, str] = {}
        self._bot_absent: set[str] = set()
        self._uploads: dict[str, Upload] = {}
        self._response_urls: dict[str, ResponseUrl] = {}
        # By trigger id: its user, or None once it is spent.
        self._triggers: dict[str, str | None] = {}
        self._tickets: set[str] = set()
        # Commands that have no answer yet, with their text.
        self._unanswered: dict[Thread, str] = {}
        self._numbers = itertools.count(1)
        self._clock = 0
        # People from another company, with their workspace. With any, the channels are shared.
        self.guests = {}

    def user_id(self, user):
        return self._users.setdefault(user, f"U{len(self._users):04}")

    def chat_id(self, chat=CHAT):
        """A name that begins with "private" is a private channel, "@ana" is her direct chat."""
        kind = "D" if chat.startswith("@") else "G" if chat.startswith("private") else "C"
        return self._chats.setdefault(chat, f"{kind}{len(self._chats) + 1:04}")

    def remove_bot(self, chat=CHAT):
        self._bot_absent.add(self.chat_id(chat))

    def invite_bot(self, chat=CHAT):
        self._bot_absent.discard(self.chat_id(chat))

    def _ts(self):
        self._clock = max(self._clock + 1, time.time_ns() // 1000)
        return f"{self._clock // 10**6}.{self._clock % 10**6:06}"

    def _routes(self):
        return [
            web.route("*", "/api/{method}", self._api),
            web.post("/upload/{file}", self._upload),
            web.post("/response/{key}", self._response),
        ]

    def _fault(self, error, retry_after):
        if error == 429:
            return ApiError("ratelimited", 429, retry_after=retry_after)
        return ApiError("", error) if isinstance(error, int) else ApiError(error)

    async def _answer(self, request, call, perform, errors_as=200):
        headers = {"x-oauth-scopes": ",".join(sorted(self.scopes))}
        try:
            result = await self._serve(request, call, perform)
        except ApiError as error:
            if not error.error:
                return web.Response(
                    status=error.status, text="<h1>Oops</h1>", content_type="text/html"
                )
            if "retry_after" in error.details:
                headers["Retry-After"] = str(error.details["retry_after"])
            body = {"ok": False, "error": error.error}
            return web.json_response(body, status=error.status or errors_as, headers=headers)
        return web.json_response({"ok": True, **(result or {})}, headers=headers)

    async def _api(self, request):
        method = request.match_info["method"]
        form = {**request.query, **await request.post()}
        args = {
            k: json.loads(v) if k in ("blocks", "view", "files") else v for k, v in form.items()
        }

        async def perform():
            if not self._is_authorized(request, method):
                raise ApiError("invalid_auth")
            handler = getattr(self, "_api_" + method.replace(".", "_").lower(), None)
            require(handler, "there is no such method", "unknown_method")
            faults = specs.slack_faults(method, form, required_scopes())
            require(not faults, "; ".join(faults), "invalid_arguments")
            if method in SCOPES and SCOPES[method] not in self.scopes:
                raise ApiError("missing_scope")
            return handler(args)

        return await self._answer(request, Call(method, args), perform)

    def _is_authorized(self, request, method=""):
        token = APP_TOKEN if method == "apps.connections.open" else self.token
        return request.headers.get("Authorization") == f"Bearer {token}"

    def _api_auth_test(self, args):
        return {
            "team": "Team",
            "user": "uml",
            "team_id": self.team,
            "user_id": self.user_id(BOT),
            "bot_id": BOT_ID,
        }

    def _api_apps_connections_open(self, args):
        ticket = f"ticket-{next(self._numbers)}"
        self._tickets.add(ticket)
        return {"url": f"{self.url.replace('http', 'ws')}/link?ticket={ticket}"}

    def _api_users_info(self, args):
        name = next((name for name, known in self._users.items() if known == args["user"]), None)
        if name is None:
            raise ApiError("user_not_found")
        profile = {"display_name": name, "real_name": name.title()}
        grid = {"enterprise_id": self.organization}
        return {
            "user": {
                "id": args["user"],
                "name": name,
                "profile": profile,
                "is_bot": name.endswith(BOT),
                "team_id": self.guests.get(name, self.team),
                **(
                    {"enterprise_user": grid}
                    if self.organization and name not in self.guests
                    else {}
                ),
            }
        }

    def _api_chat_postmessage(self, args):
        chat = self._joined(args["channel"])
        text, buttons = read_message(args)
        quiet = args.get("unfurl_links") == args.get("unfurl_media") == "false"
        require(
            quiet and args.get("link_names") in (None, "false"), "the post could unfurl or ping"
        )
        message = Message(self._ts(), chat, BOT, under=self._root(chat, args.get("thread_ts")))
        message.file_name, message.content = self._picture_in(args)
        message.show(text, buttons)
        self._publish(message, text=args["text"], blocks=args.get("blocks", []), bot_id=BOT_ID)
        return {"channel": chat, "ts": message.id, "message": message.raw}

    def _api_chat_update(self, args):
        message = self._own_message(args, "cant_update_message")
        text, buttons = read_message(args)
        message.file_name, message.content = self._picture_in(args)
        message.edits.append(message.text)
        message.show(text, buttons)
        self._emit(self._rewrite(message, text=args["text"], blocks=args.get("blocks", [])))
        return {"channel": message.chat, "ts": message.id, "text": args["text"]}

    def _picture_in(self, args):
        for block in args.get("blocks", ()):
            if block["type"] == "image":
                upload = self._uploads[block["slack_file"]["id"]]
                if time.monotonic() < upload.processed_at:
                    raise ApiError("invalid_blocks")
                return upload.name, upload.content
        return "", b""

    def _api_assistant_threads_setstatus(self, args):
        self._root(self._joined(args["channel_id"]), args["thread_ts"])
        if not self.allows_signs:
            raise ApiError("no_permission")
        self.signs.append(args["status"])
        self._changed()

    def _api_chat_delete(self, args):
        message = self._own_message(args, "cant_delete_message")
        message.deleted = True
        gone = {"subtype": "message_deleted", "deleted_ts": message.id, "hidden": True}
        self._emit(self._message_event(message.chat, {**gone, "ts": self._ts()}))
        return {"channel": message.chat, "ts": message.id}

    def _api_conversations_history(self, args):
        chat = self._joined(args["channel"])
        roots = [m for m in self.messages if m.chat == chat and not m.under]
        visible = [m.raw for m in reversed(roots) if not m.deleted and not m.only_for]
        limit = int(args.get("limit", 100))
        return {"messages": visible[:limit], "has_more": len(visible) > limit}

    def _api_conversations_replies(self, args):
        chat = self._joined(args["channel"])
        root = self._find(chat, args["ts"])
        if root is None:
            raise ApiError("thread_not_found")
        limit = int(args.get("limit", 1000))
        require(0 < limit <= 1000, "limit must be 1 to 1,000", "invalid_arguments")
        visible = (m for m in self.messages if not m.deleted and not m.only_for)
        replies = [m.raw for m in visible if (m.chat, m.under) == (chat, root.id)]
        start = int(args.get("cursor", "at:0").removeprefix("at:"))
        end = start + min(limit, self.page_size)
        more = end < len(replies)
        cursor = {"response_metadata": {"next_cursor": f"at:{end}"}} if more else {}
        return {"messages": [root.raw, *replies[start:end]], "has_more": more, **cursor}

    def _api_files_getuploadurlexternal(self, args):
        require(int(args["length"]) > 0, "a file cannot be empty", "missing_argument")
        if args["filename"].endswith(tuple(self.blocked_files)):
            raise ApiError("file_type_not_allowed")
        file_id = f"F{next(self._numbers):04}"
        self._uploads[file_id] = Upload(args["filename"], int(args["length"]))
        return {"file_id": file_id, "upload_url": f"{self.url}/upload/{file_id}"}

    async def _upload(self, request):
        upload, content = self._uploads[request.match_info["file"]], await request.read()

        async def perform():
            require(len(content) == upload.length, "the length is not the announced one")
            upload.content = content

        return await self._answer(request, Call("upload_url", {}), perform, errors_as=400)

    def _api_files_completeuploadexternal(self, args):
        chat = args.get("channel_id") and self._joined(args["channel_id"])
        under = self._root(chat, args.get("thread_ts"))
        for file in args["files"]:
            upload = self._uploads.get(file["id"])
            ready = upload and upload.content and not upload.completed
            require(ready, "the file is not uploaded, or completed twice", "file_not_found")
            upload.completed, upload.processed_at = True, time.monotonic() + self.share_delay
            if chat:
                self._spawn(self._share(file["id"], chat, under))
        return {"files": args["files"]}

    async def _share(self, file_id, chat, under):
        await asyncio.sleep(self.share_delay)
        upload = self._uploads[file_id]
        upload.share = Message(
            self._ts(), chat, BOT, under=under, file_name=upload.name, content=upload.content
        )
        files = [{"id": file_id, "name": upload.name}]
        # No bot_id: only the user id tells that this is the bot's.
        self._publish(upload.share, subtype="file_share", text="", files=files)

    def _api_files_info(self, args):
        if args["file"] not in self._uploads:
            raise ApiError("file_not_found")
        shares = {}
        if share := self._uploads[args["file"]].share:
            visibility = "public" if share.chat.startswith("C") else "private"
            shares = {visibility: {share.chat: [{"ts": share.id}]}}
        return {"file": {"id": args["file"], "shares": shares}}

    def _api_views_open(self, args):
        require(args["trigger_id"] in self._triggers, "no such trigger", "invalid_trigger_id")
        user, self._triggers[args["trigger_id"]] = self._triggers[args["trigger_id"]], None
        if user is None:
            raise ApiError("exchanged_trigger_id")
        self.modals.append(self._view(user, args["view"]))
        return {"view": self.modals[-1].raw}

    def _api_views_publish(self, args):
        user = next(name for name, known in self._users.items() if known == args["user_id"])
        self.homes[user] = self._view(user, args["view"])
        return {"view": self.homes[user].raw}

    def _view(self, user, view):
        return View(user, *read_view(view), {**view, "id": f"V{next(self._numbers):04}"})

    async def _response(self, request):
        url, args = self._response_urls[request.match_info["key"]], await request.json()

        async def perform():
            url.uses += 1
            if url.uses > RESPONSE_URL_USES:
                raise ApiError("used_url", 404)
            replaces = url.source and args.get("replace_original", True)
            require(not replaces, "the answer would replace the message with the button")
            only_for = "" if args.get("response_type") == "in_channel" else url.user
            message = Message(self._ts(), url.chat, BOT, under=args.get("thread_ts", ""))
            message.only_for, message.thread = only_for, url.thread
            message.show(*read_message(args))
            self._unanswered.pop(url.thread, None)
            self._add(message)

        return await self._answer(request, Call("response_url", args), perform, errors_as=400)

    def _joined(self, chat):
        if chat not in self._chats.values() or (chat in self._bot_absent and chat[0] != "C"):
            raise ApiError("channel_not_found")
        if chat in self._bot_absent:
            raise ApiError("not_in_channel")
        return chat

    def _root(self, chat, thread_ts):
        if thread_ts is None:
            return ""
        root = self._find(chat, thread_ts)
        is_root = root and not root.under and not root.only_for
        require(is_root, f"thread_ts {thread_ts!r} is no thread's root", "cannot_reply_to_message")
        return thread_ts

    def _own_message(self, args, error):
        message = self._find(self._joined(args["channel"]), args["ts"])
        if message is None or message.deleted or message.only_for:
            raise ApiError("message_not_found")
        require(message.author == BOT, "the message is someone else's", error)
        return message

    def _publish(self, message, **raw):
        """Shows the bot's message, and tells the bot about it as about any other."""
        if not message.under:
            message.thread = self._command_answered_by(message)
        for event in self._write(message, **raw):
            self._emit(event)

    def _command_answered_by(self, message):
        """Nothing links a post to a command: take the one it quotes, or else the oldest."""
        waiting = [thread for thread in self._unanswered if thread.chat == message.chat]
        quoted = (t for t in reversed(waiting) if self._unanswered[t][-40:] in message.text)
        thread = next(quoted, None) or next(iter(waiting), None)
        self._unanswered.pop(thread, None)
        return thread

    def _write(self, message, **raw):
        """Shows a message, and returns the events that it causes."""
        message.raw = {"type": "message", "user": self.user_id(message.author), "ts": message.id}
        message.raw |= raw
        if self.guests:
            message.raw |= dict.fromkeys(
                ("team", "user_team"), self.guests.get(message.author, self.team)
            )
        if message.under:
            parent = self._find(message.chat, message.under)
            message.raw["thread_ts"] = parent.id
            if raw.get("subtype") != "thread_broadcast":
                message.raw["parent_user_id"] = parent.raw["user"]
        self._add(message)
        if message.chat in self._bot_absent:
            return []
        events = [self._message_event(message.chat, message.raw)]
        if self.at(BOT) in raw["text"] and not message.chat.startswith("D"):
            mention = {
                k: v for k, v in message.raw.items() if k not in ("subtype", "parent_user_id")
            }
            where = {"type": "app_mention", "channel": message.chat, "event_ts": message.id}
            events.append(self._callback(mention | where))
        return events

    def _rewrite(self, message, **raw):
        previous, message.raw = message.raw, message.raw | raw
        change = {"subtype": "message_changed", "hidden": True, "ts": self._ts()}
        versions = {"message": message.raw, "previous_message": previous}
        return self._message_event(message.chat, change | versions)

    def _message_event(self, chat, raw):
        kind = {"C": "channel", "G": "group", "D": "im"}[chat[0]]
        where = {"channel": chat, "channel_type": kind, "event_ts": raw["ts"]}
        return self._callback({"type": "message", **raw, **where})

    def _callback(self, event):
        team = None if self.org_wide else self.team
        bot = {"team_id": team, "user_id": self.user_id(BOT), "is_bot": True}
        return {
            "type": "event_callback",
            "team_id": self.team,
            **({"enterprise_id": self.organization} if self.organization else {}),
            "api_app_id": APP,
            "event_id": f"Ev{next(self._numbers):06}",
            "event_time": int(time.time()),
            "authorizations": [bot | self._grid()],
            **({"is_ext_shared_channel": True} if self.guests else {}),
            "event": event,
        }

    def _grid(self):
        fields = {"enterprise_id": self.organization, "is_enterprise_install": self.org_wide}
        return fields if self.organization else {}

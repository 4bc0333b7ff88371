"""The fake Telegram, as people use it. Groups start with the bot's privacy mode on."""

import itertools
import time

from tests.fakes import specs
from tests.fakes.files import Attached, attached, media_type
from tests.fakes.messenger import BOT, CHAT, Message, Thread
from tests.fakes.telegram_api import BOT_USER, DEFAULT_UPDATES, TOKEN, Chat, TelegramServer
from tests.fakes.telegram_text import COMMAND, as_sent

WEBHOOK_SECRET = "fake-webhook-secret"
# The name of a user who writes as an anonymous admin.
ANONYMOUS = "anonymous"
STAND_IN = {"id": 1087968824, "is_bot": True, "first_name": "Group"}
OTHER_BOT = "otherbot"
MAX_TEXT = 4096


class FakeTelegram(TelegramServer):
    """A chat whose name begins with "basic" is a basic group, which can `migrate`."""

    def __init__(self, has_groups=True, use_webhook=False):
        super().__init__()
        self.has_groups = has_groups
        self.use_webhook = use_webhook
        # An admin hears everything, reactions included, whatever its privacy mode.
        self.bot_is_admin = False
        # Whether a command in a caption gets its file, or its album, past privacy mode.
        # Telegram does not say.
        self.hears_captions = True
        # Which file of an album has the caption, as an index.
        self.caption_on = 0
        self._users: dict[str, int] = {BOT: BOT_USER["id"]}
        self._chat_ids: dict[str, str] = {}
        self._numbers = itertools.count(1)

    def env(self, bot_url):
        webhook = {
            "UMLBOT_TELEGRAM_WEBHOOK_URL": f"{bot_url.rstrip('/')}/telegram/webhook",
            "UMLBOT_TELEGRAM_WEBHOOK_SECRET": WEBHOOK_SECRET,
        }
        return {
            "TELEGRAM_BOT_TOKEN": TOKEN,
            "UMLBOT_TELEGRAM_API_URL": self.url,
            "UMLBOT_TELEGRAM_ALLOW": "*",
            **(webhook if self.use_webhook else {}),
        }

    def user_id(self, user):
        return str(self._users.setdefault(user, 5_000_000_000 + len(self._users)))

    def chat_id(self, chat=CHAT):
        """ "@ana" is her private chat."""
        if chat not in self._chat_ids:
            number = next(self._numbers)
            if chat.startswith("@"):
                raw = {"id": int(self.user_id(chat[1:])), "type": "private", "first_name": chat[1:]}
            elif chat.startswith("basic"):
                raw = {"id": -4_000_000 - number, "type": "group", "title": chat}
            else:
                raw = {"id": -1_002_000_000_000 - number, "type": "supergroup", "title": chat}
            self._chat_ids[chat] = str(raw["id"])
            self._chats[str(raw["id"])] = Chat(raw)
        return self._chat_ids[chat]

    def hear_everything(self):
        self.privacy, self.bot_is_admin = False, True

    def remove_bot(self, chat=CHAT):
        self._chats[self.chat_id(chat)].bot_is_member = False

    def at(self, user):
        return f"@{BOT_USER['username']}" if user == BOT else f"@{user}"

    async def command(self, user, text, **how):
        """Names the bot in a group, as picking from the menu does. Long text goes in parts."""
        name = "/uml" + (self.at(BOT) if self.has_groups else "")
        typed = f"{name} {text}".strip()
        return await self.talk(user, typed, **how)

    async def mention(self, user, text, **how):
        return await self.talk(user, f"{self.at(BOT)} {text}", **how)

    async def direct(self, user, text, **how):
        return await self.talk(user, text, chat=f"@{user}", **how)

    async def talk(self, user, text, *, chat=CHAT, topic="", files=None, wait=True, twice=False):
        """Any message that replies to nothing, such as "/help"."""
        thread = Thread(self, self.chat_id(chat if self.has_groups else f"@{user}"), topic=topic)
        _, updates = self._type(thread, user, text, None, files)
        return await self._act(thread, updates, wait, twice)

    async def other_bot_says(self, thread, text):
        await self._reply(thread, OTHER_BOT, text, {"text": text})

    async def sticker(self, thread, user, emoji="👍"):
        sticker = {"file_id": "s", "file_unique_id": "s", "type": "regular", "emoji": emoji}
        sticker |= {"width": 512, "height": 512, "is_animated": False, "is_video": False}
        return await self._reply(thread, user, emoji, {"sticker": sticker})

    async def rich(self, user, blocks) -> Thread:
        """A rich message in the person's private chat."""
        thread = Thread(self, self.chat_id(f"@{user}"))
        message = self._write(thread, user, "", {"rich_message": {"blocks": blocks}}, None)
        return await self._act(thread, self._updates_of(message))

    async def edit(self, message, text):
        message.edits.append(message.text)
        message.text = text
        kept = {name: value for name, value in message.raw.items() if name != "entities"}
        message.raw = kept | _text_fields(text) | {"edit_date": int(time.time())}
        await self._act(message.thread, self._updates_of(message, "edited_message"))

    def create_topic(self, name, *, chat=CHAT, by="ana") -> str:
        """Returns what to pass as `topic`."""
        forum = self._chats[self.chat_id(chat)]
        if forum.raw["type"] != "private":
            forum.raw["is_forum"] = True
        created = {"forum_topic_created": {"name": name, "icon_color": 0x6FB9F0}}
        message = self._compose(forum, by, self._sender(by, forum) | created)
        forum.topics[message.id] = message.raw
        return message.id

    async def migrate(self, chat, *, announce=True) -> str:
        """Turns a basic group into a supergroup, whose message ids start anew, and returns its id.

        Without `announce`, the bot learns of it only when it next sends there.
        """
        old_id = self.chat_id(chat)
        old = self._chats[old_id]
        assert old.raw["type"] == "group", 'Only a chat named "basic..." can migrate'
        old.moved_to = -1_002_000_000_000 - next(self._numbers)
        new_id = self._chat_ids[chat] = str(old.moved_to)
        new = self._chats[new_id] = Chat(old.raw | {"id": old.moved_to, "type": "supergroup"})
        for message in self.messages:
            if message.chat == old_id and message.thread:
                message.thread.chat = new_id
        if (old_id, "") in self._active:
            self._active[new_id, ""] = self._active[old_id, ""]
        notices = [
            self._compose(
                old, "ana", self._sender("ana", old) | {"migrate_to_chat_id": old.moved_to}
            ),
            self._compose(
                new, "", self._sender(ANONYMOUS, new) | {"migrate_from_chat_id": int(old_id)}
            ),
        ]
        if announce:
            await self._act(None, [self._update("message", n.raw)[0] for n in notices])
        return new_id

    async def send_update(self, update, *, wait=True):
        """Any update, as it is."""
        await self._act(None, [update], wait)

    def _sender(self, user, chat):
        if user == ANONYMOUS:
            return {"from": STAND_IN, "sender_chat": chat.raw}
        if user == BOT:
            return {"from": BOT_USER}
        private = chat.raw["type"] == "private" and user != OTHER_BOT
        assert not private or str(chat.raw["id"]) == self.user_id(user), (
            f"{user} is not in this chat"
        )
        person = {"id": int(self.user_id(user)), "first_name": user, "username": user}
        return {"from": person | {"is_bot": user == OTHER_BOT}}

    def _target(self, thread, to):
        """What a reply in the thread answers."""
        if to or self._chats[thread.chat].raw["type"] == "private":
            return to
        here = [m for m in thread.messages if m.chat == thread.chat and not m.deleted]
        return next((m for m in reversed(here) if m.author == BOT), here[-1] if here else None)

    def _say(self, thread, user, text, to, files):
        return self._type(thread, user, text, self._target(thread, to), files)

    async def _reply(self, thread, user, text, content):
        message = self._write(thread, user, text, content, self._target(thread, None))
        await self._act(thread, self._updates_of(message))
        return message

    def _share(self, thread, user, text, parent, files):
        """A message for each file. Gives the one with the caption."""
        contents = [self._file_fields(name, file) for name, file in attached(files).items()]
        captioned = contents[self.caption_on if len(contents) > 1 else 0]
        captioned |= _text_fields(text, "caption", "caption_entities") if text else {}
        album = {"media_group_id": str(next(self._numbers))} if len(contents) > 1 else {}
        messages = [
            self._write(thread, user, content.get("caption", ""), content | album, parent)
            for content in contents
        ]
        updates = [update for message in messages for update in self._updates_of(message)]
        return messages[contents.index(captioned)], updates

    def _file_fields(self, name, file):
        if file.is_voice:
            return {"voice": self._stored(name, file) | {"duration": 2, "mime_type": "audio/ogg"}}
        if not file.photo:
            described = {"file_name": name, "mime_type": media_type(name)}
            return {"document": self._stored(name, file) | described}
        small = Attached(b"a thumbnail")
        sizes = [(small, 90), (file, 1280), (small, 320)]
        return {"photo": [self._stored(name, f) | {"width": w, "height": w} for f, w in sizes]}

    def _stored(self, name, file):
        file_id = f"file-{next(self._numbers)}"
        self._files[file_id] = name, file
        size = {"file_size": len(file.content)} if file.sized else {}
        return {"file_id": file_id, "file_unique_id": file_id, **size}

    def _type(self, thread, user, text, parent, files):
        """Like a client, cuts a long text at line breaks; only the first part is a reply."""
        if files:
            return self._share(thread, user, text, parent, files)
        parts = []
        while len(text) > MAX_TEXT:
            cut = max(text.rfind("\n", 0, MAX_TEXT), 0)
            cut = cut if cut > MAX_TEXT - 500 else max(text.rfind(" ", 0, MAX_TEXT), MAX_TEXT - 500)
            parts.append(text[:cut])
            text = text[cut:].lstrip()
        messages = [
            self._write(thread, user, part, _text_fields(part), None if number else parent)
            for number, part in enumerate([*parts, text])
        ]
        return messages[0], [update for message in messages for update in self._updates_of(message)]

    def _write(self, thread, user, text, content, parent) -> Message:
        chat = self._chats[thread.chat]
        message = self._compose(
            chat, user, self._sender(user, chat) | content, parent, thread.topic
        )
        message.text, message.thread = text, thread
        return self._add(message)

    def _updates_of(self, message, kind="message"):
        return self._update(kind, message.raw) if self._is_heard(message) else []

    def _is_heard(self, message):
        chat = self._chats[message.chat]
        if not chat.bot_is_member:
            return False
        if chat.raw["type"] == "private" or self.bot_is_admin or not self.privacy:
            return True
        if message.raw.get("reply_to_message", {}).get("from") == BOT_USER:
            return True
        album = message.raw.get("media_group_id")
        members = [m for m in self.messages if album and m.raw.get("media_group_id") == album]
        typed = max((m.text for m in members or [message]), key=len)
        command = COMMAND.match(typed if self.hears_captions else message.raw.get("text", ""))
        if command and "@" in command[0]:
            return command[0].lower().endswith(self.at(BOT).lower())
        bots = [
            m.author for m in self.messages if m.chat == message.chat and m.raw["from"]["is_bot"]
        ]
        return bool(command) and bots[-1:] == [BOT]

    def _press(self, user, post, label):
        query_id = str(9_000_000_000 + next(self._numbers))
        self.spinning.add(query_id)
        query = {"id": query_id, "chat_instance": post.chat, "data": post.buttons_ever[label]}
        gone = {"chat": post.raw["chat"], "message_id": int(post.id), "date": 0}
        query["message"] = gone if post.deleted else post.raw
        query["from"] = self._sender(user, self._chats[post.chat])["from"]
        return self._update("callback_query", query)

    def _react(self, user, post, emoji):
        chat = self._chats[post.chat]
        if chat.raw["type"] != "private" and not self.bot_is_admin:
            return []
        reaction = {
            "chat": chat.raw,
            "message_id": int(post.id),
            "user": self._sender(user, chat)["from"],
            "date": int(time.time()),
            "old_reaction": [],
            "new_reaction": [{"type": "emoji", "emoji": emoji}],
        }
        return self._update("message_reaction", reaction)

    def _update(self, kind, content):
        """One update, or none if the bot has not asked for that kind."""
        self.violations += specs.telegram_shape_faults("Update", {"update_id": 0, kind: content})
        return [{kind: content}] if kind in (self._allowed_updates or DEFAULT_UPDATES) else []


def _text_fields(typed, text_name="text", entities_name="entities"):
    text, entities = as_sent(typed)
    return {text_name: text, **({entities_name: entities} if entities else {})}

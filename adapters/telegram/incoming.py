"""Telegram's updates as neutral messages."""

import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from zlib import crc32

from telegram import (
    CallbackQuery,
    Chat,
    Message,
    MessageEntity,
    MessageReactionUpdated,
    ReactionTypeEmoji,
    Update,
    User,
)

from adapters.messages import REPLIED_TO, Attachment, Incoming, Person, Place
from adapters.telegram.attachments import attachments_in
from adapters.telegram.formatting import eaten_mark
from adapters.telegram.rich import RICH
from adapters.text import encodable, utf16_length

COMMAND = "uml"
# Stand-ins that all anonymous admins, and all who post as a channel, share.
ANONYMOUS = {1087968824, 136817688}
# Clients split a long paste at a line break somewhere below 4,096.
PROBABLY_SPLIT = 3000
MENTIONS = (MessageEntity.MENTION, MessageEntity.TEXT_MENTION)


@dataclass(frozen=True)
class Reader:
    bot: User
    # Those in the bot's menu.
    commands: Collection[str]

    def read(self, update: Update) -> Incoming | None:
        if update.message:
            return self._message(update.message)
        if update.edited_message:
            return self._edit(update.edited_message)
        if update.callback_query:
            return self._button(update.callback_query)
        if update.message_reaction:
            return self._reaction(update.message_reaction)
        return None

    def _key(self, *parts: object) -> str:
        # A person's chats with two bots have one chat id, and each counts messages from 1.
        return "/".join(map(str, (self.bot.id, *parts)))

    def _message(self, message: Message) -> Incoming | None:
        author = _author(message)
        entities = message.entities or message.caption_entities
        opening = next((entity for entity in entities if entity.offset == 0), None)
        parent = _parent(message)
        replies_to_bot = parent is not None and parent.from_user == self.bot
        command = None
        if opening and opening.type == MessageEntity.BOT_COMMAND:
            command = self._command(message, opening, replies_to_bot)
            if command is None:
                return None
        mentions_bot = any(self._is_mention_of_bot(message, entity) for entity in entities)
        text = self._text(message)
        if command and command != COMMAND:
            text = command + text
        attachments = attachments_in(message)
        if message.forward_origin:
            attachments = tuple(file.of_another() for file in attachments)
        if not replies_to_bot and (command or mentions_bot):
            attachments = self._replied_to(message, parent) + attachments
        if author is None or not (text.strip() or command or mentions_bot or attachments):
            return None
        opens_with_other = (
            opening is not None
            and opening.type in MENTIONS
            and not self._is_mention_of_bot(message, opening)
        )
        replies_to_other = (
            parent is not None and not replies_to_bot and parent.from_user != message.from_user
        )
        return Incoming(
            kind="command" if command else "text",
            key=self._key(message.chat.id, message.message_id),
            place=_place(message.chat, message.message_id, _topic(message)),
            author=author,
            text=encodable(text).strip(),
            message_id=str(message.message_id),
            refers_to=str(parent.message_id) if parent else "",
            button_above=_first_button(parent) if parent and replies_to_bot else "",
            order=(message.message_id,),
            sent_at=message.date.timestamp(),
            mentions_bot=mentions_bot,
            replies_to_bot=replies_to_bot,
            addresses_other=opens_with_other or replies_to_other,
            may_continue=utf16_length(message.text or "") >= PROBABLY_SPLIT
            and RICH not in message.api_kwargs,
            album=message.media_group_id or "",
        ).with_attachments(attachments)

    def _replied_to(self, message: Message, parent: Message | None) -> tuple[Attachment, ...]:
        """Its files and its text, or the part of that which was picked out."""
        text = message.quote.text if message.quote else self._text(parent) if parent else ""
        words = Attachment(
            id=REPLIED_TO, name="the message replied to", text=encodable(text).strip()
        )
        return (
            *([words] if words.text else []),
            *(f.of_another() for f in (attachments_in(parent) if parent else ())),
        )

    def _command(self, message: Message, entity: MessageEntity, replies_to_bot: bool) -> str | None:
        """Its name, or None if it is another bot's."""
        name, _, addressee = _covered(message, entity)[1:].lower().partition("@")
        if addressee:
            return name if addressee == (self.bot.username or "").lower() else None
        known = name == COMMAND or name in self.commands
        return name if known or replies_to_bot or message.chat.type == Chat.PRIVATE else None

    def _is_mention_of_bot(self, message: Message, entity: MessageEntity) -> bool:
        if entity.type == MessageEntity.MENTION:
            return _covered(message, entity).lower() == f"@{self.bot.username}".lower()
        return entity.user == self.bot

    def _text(self, message: Message) -> str:
        """What was typed, less the command and mentions of the bot."""
        if message.sticker:
            return "👍" if (message.sticker.emoji or "").startswith("👍") else ""
        text, position = "", 0
        for start, end, typed, is_mention in sorted(self._replacements(message)):
            if start < position:
                continue
            text += _slice(message, position, start) + typed
            position = end
            if is_mention:
                rest = _slice(message, position, None)
                # What set the mention off goes with it: "@bot, draw" and "please @bot draw".
                kept = (rest if text else rest.lstrip(",:")).removeprefix(" ")
                position += len(rest) - len(kept)
        return text + _slice(message, position, None)

    def _replacements(self, message: Message) -> Iterator[tuple[int, int, str, bool]]:
        """From where to where, by what, and whether that takes out a mention."""
        for entity in message.entities or message.caption_entities:
            start, end = entity.offset, entity.offset + entity.length
            before, after = _slice(message, 0, start), _slice(message, end, None)
            if (typed := self._as_typed(message, entity)) is not None:
                yield start, end, typed, entity.type in MENTIONS
            elif mark := eaten_mark(entity.type, before, _covered(message, entity), after):
                yield start, start, mark, False
                yield end, end, mark, False

    def _as_typed(self, message: Message, entity: MessageEntity) -> str | None:
        """What stands in for the entity's text, or None to leave that as it is."""
        covered = _covered(message, entity)
        match entity.type:
            case MessageEntity.BOT_COMMAND if entity.offset == 0:
                return ""
            case MessageEntity.PRE:
                return f"```{entity.language or ''}\n{covered}\n```"
            case MessageEntity.CODE:
                return f"`{covered}`"
            case MessageEntity.TEXT_LINK:
                return f"{covered} ({entity.url})"
        return "" if self._is_mention_of_bot(message, entity) else None

    def _edit(self, message: Message) -> Incoming | None:
        edited = self._message(message)
        # Without a date, something other than the text changed, such as a reaction.
        if edited is None or message.edit_date is None:
            return None
        at = message.edit_date.timestamp()
        # Two edits can fall in one second.
        key = f"{edited.key}/edit/{at:.0f}/{crc32(edited.text.encode())}"
        changes = {"kind": "edit", "key": key, "sent_at": at, "may_continue": False, "album": ""}
        return edited.model_copy(update=changes).with_attachments(attachments_in(message))

    def _button(self, query: CallbackQuery) -> Incoming | None:
        message = query.message
        if message is None or query.data is None:
            return None
        topic = _topic(message) if isinstance(message, Message) else ""
        return Incoming(
            kind="button",
            key=self._key("button", query.id),
            place=_place(message.chat, message.message_id, topic),
            author=_person(query.from_user),
            text=encodable(query.data),
            refers_to=str(message.message_id),
            sent_at=time.time(),
            replies_to_bot=True,
        )

    def _reaction(self, reaction: MessageReactionUpdated) -> Incoming | None:
        added = [
            new.emoji
            for new in reaction.new_reaction
            if isinstance(new, ReactionTypeEmoji) and new not in reaction.old_reaction
        ]
        if not added:
            return None
        author = _person(reaction.user) if reaction.user else Person(id="")
        at = reaction.date.timestamp()
        return Incoming(
            kind="reaction",
            key=self._key(reaction.chat.id, reaction.message_id, author.id, added[0], int(at)),
            place=_place(reaction.chat, reaction.message_id, ""),
            author=author,
            text=added[0],
            refers_to=str(reaction.message_id),
            sent_at=at,
        )


def migration(update: Update) -> tuple[Place, Place] | None:
    """The old and the new chat, when a group has become a supergroup. Both chats announce it."""
    message = update.message
    if message is None or not (message.migrate_from_chat_id or message.migrate_to_chat_id):
        return None
    old = message.migrate_from_chat_id or message.chat.id
    new = message.migrate_to_chat_id or message.chat.id
    return Place(platform="telegram", chat=str(old)), Place(platform="telegram", chat=str(new))


def _place(chat: Chat, message_id: int, topic: str) -> Place:
    private = chat.type == Chat.PRIVATE
    thread = "" if private else str(message_id)
    return Place(
        platform="telegram", chat=str(chat.id), private=private, topic=topic, thread=thread
    )


def _topic(message: Message) -> str:
    # Outside topics, `message_thread_id` is the root of a reply chain, and sending it back fails.
    return str(message.message_thread_id or "") if message.is_topic_message else ""


def _parent(message: Message) -> Message | None:
    """In a topic, a message that answers nothing still "replies" to the topic's creation."""
    parent = message.reply_to_message
    if parent is None or parent.forum_topic_created or str(parent.message_id) == _topic(message):
        return None
    return parent


def _first_button(message: Message) -> str:
    rows = message.reply_markup.inline_keyboard if message.reply_markup else ()
    return next((str(button.callback_data or "") for row in rows for button in row), "")


def _author(message: Message) -> Person | None:
    """None for another bot, and for a linked channel's automatic copy."""
    if message.is_automatic_forward:
        return None
    if message.sender_chat:
        name = message.author_signature or message.sender_chat.title or ""
        return Person(id="", name=encodable(name))
    user = message.from_user
    return _person(user) if user and not user.is_bot else None


def _person(user: User) -> Person:
    if user.id in ANONYMOUS:
        return Person(id="")
    return Person(id=str(user.id), name=encodable(user.full_name))


def _covered(message: Message, entity: MessageEntity) -> str:
    return _slice(message, entity.offset, entity.offset + entity.length)


def _slice(message: Message, start: int, end: int | None) -> str:
    """By UTF-16 units, as entities count."""
    units = (message.text or message.caption or "").encode("utf-16-le", "surrogatepass")
    return units[2 * start : None if end is None else 2 * end].decode("utf-16-le", "replace")

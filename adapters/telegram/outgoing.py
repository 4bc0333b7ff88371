"""Posts as Telegram messages. Styles go as entities, so there is no markup to break."""

import re
import struct
from itertools import groupby
from typing import Any

from telegram import (
    ForceReply,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    LinkPreviewOptions,
    MessageEntity,
    ReplyParameters,
)

from adapters.messages import Place, Post, Span
from adapters.text import encodable, split_post, utf16_length
from adapters.traits import TRAITS

MAX_TEXT = 4096
# Telegram ignores entities after the hundredth. A cut can add one at either end of a part.
MAX_STYLED_SPANS = 98
MAX_BUTTONS_IN_ROW = 8
MAX_DOCUMENT_BYTES = 50_000_000
MAX_PHOTO_BYTES = 10_000_000
MAX_PHOTO_RATIO = 20
# Telegram scales a larger photo down, which blurs a diagram's text.
MAX_PHOTO_SIDE = 2560

ENTITY_TYPES = {"bold": MessageEntity.BOLD, "code": MessageEntity.CODE, "block": MessageEntity.PRE}
# Telegram turns these into pings and buttons everywhere but in code.
_AUTO_LINKED = re.compile(r"(?<!\w)(?:(?:@\w+)+|(?<![/<>])/\w+(?:@\w+)*)", re.ASCII)
_PNG_HEADER = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def split(post: Post) -> list[Post]:
    most = TRAITS["telegram"].caption_length if post.picture else MAX_TEXT
    return split_post(post.model_copy(update={"spans": _inert(post)}), most, MAX_STYLED_SPANS)


def content(post: Post) -> dict[str, Any]:
    entities, offset = [], 0
    for span in _inert(post):
        length = utf16_length(span.text)
        if span.style in ENTITY_TYPES:
            entities.append(MessageEntity(ENTITY_TYPES[span.style], offset, length))
        elif span.url:
            entities.append(MessageEntity(MessageEntity.TEXT_LINK, offset, length, url=span.url))
        offset += length
    return {
        # Telegram has no message of buttons alone.
        "text": "…" if post.buttons and not post.text.strip() else encodable(post.text),
        "entities": entities if post.text.strip() else [],
        "link_preview_options": LinkPreviewOptions(is_disabled=True),
    }


def caption(post: Post) -> dict[str, Any]:
    said = content(post)
    return {
        "caption": said["text"],
        "caption_entities": said["entities"],
        "reply_markup": keyboard(post),
    }


def keyboard(post: Post) -> InlineKeyboardMarkup | None:
    rows = [
        [
            InlineKeyboardButton(encodable(button.label), callback_data=button.value)
            for button in row[start : start + MAX_BUTTONS_IN_ROW]
        ]
        for row in post.buttons
        for start in range(0, len(row), MAX_BUTTONS_IN_ROW)
    ]
    return InlineKeyboardMarkup(rows) if rows else None


def reply_markup(post: Post) -> InlineKeyboardMarkup | ForceReply | None:
    # Not selective: that reaches only someone mentioned or replied to, and whoever pressed a
    # button is neither.
    return keyboard(post) or (ForceReply() if post.asks_reply else None)


def destination(place: Place) -> dict[str, Any]:
    target: dict[str, Any] = {"chat_id": int(place.chat)}
    if place.topic:
        target["message_thread_id"] = int(place.topic)
    if place.thread:
        target["reply_parameters"] = ReplyParameters(
            int(place.thread), allow_sending_without_reply=True
        )
    return target


def suits_photo(content: bytes) -> bool:
    if not content.startswith(_PNG_HEADER) or not 24 <= len(content) <= MAX_PHOTO_BYTES:
        return False
    short, long = sorted(struct.unpack_from(">II", content, len(_PNG_HEADER)))
    return bool(long <= min(MAX_PHOTO_SIDE, short * MAX_PHOTO_RATIO))


def _inert(post: Post) -> tuple[Span, ...]:
    """The post's spans, with every @name and /command as code, even one that crosses spans."""
    text = post.text
    styles = [span.style for span in post.spans for _ in span.text]
    for match in _AUTO_LINKED.finditer(text):
        for i in range(*match.span()):
            styles[i] = "block" if styles[i] == "block" else "code"
    urls = (span.url for span in post.spans for _ in span.text)
    return tuple(
        Span(text="".join(character for *_, character in run), style=style, url=url)
        for (style, url), run in groupby(zip(styles, urls, text, strict=True), lambda c: c[:2])
    )

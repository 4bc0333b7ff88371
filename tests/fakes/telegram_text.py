"""Telegram's rules for text, buttons and photos."""

import io
import re

from PIL import Image

from tests.fakes.server import ApiError
from tests.fakes.slack_blocks import EDITOR

MENTION = re.compile(r"(?<!\w)@[A-Za-z0-9_]{2,32}(?!\w)")
COMMAND = re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])")
_TYPED = re.compile(
    r"```(?:(\w*)\n)?(.*?)\n?```|`([^`\n]+)`|(\*\*|__|~~|\|\|)([^`]+?)\4", re.DOTALL
)
_STYLES = {"**": "bold", "__": "italic", "~~": "strikethrough", "||": "spoiler"}
MAX_ENTITIES = 100


def require(condition, error):
    if not condition:
        raise ApiError(f"Bad Request: {error}", 400, violation=error)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def auto_links(text, entities):
    """The mentions and commands that Telegram finds by itself: all that touch no code."""
    code = [e for e in entities[:MAX_ENTITIES] if e["type"] in ("code", "pre")]
    found = [
        {"type": kind, "offset": units(text[: match.start()]), "length": len(match[0])}
        for kind, pattern in (("mention", MENTION), ("bot_command", COMMAND))
        for match in pattern.finditer(text)
    ]
    return [link for link in found if not any(_overlap(link, entity) for entity in code)]


def _overlap(a, b):
    return a["offset"] < b["offset"] + b["length"] and b["offset"] < a["offset"] + a["length"]


def as_sent(typed):
    """The text and entities that a client makes of typed text."""
    text, entities, position = "", [], 0
    for match in _TYPED.finditer(typed):
        text += typed[position : match.start()]
        code = match[5] or match[3] or match[2]
        entity = {
            "type": _STYLES.get(match[4]) or ("code" if match[3] else "pre"),
            "offset": units(text),
            "length": units(code),
        }
        entities.append(entity | ({"language": match[1]} if match[1] else {}))
        text += code
        position = match.end()
    text += typed[position:]
    return text, sorted(entities + auto_links(text, entities), key=lambda e: e["offset"])


def read_caption(args):
    if "caption" not in args:
        return ""
    require(units(args["caption"]) <= 1024, "message caption is too long")
    quiet = {"link_preview_options": {"is_disabled": True}}
    return read_text(
        args | quiet | {"text": args["caption"], "entities": args.get("caption_entities", [])}
    )


def read_text(args):
    text, entities = args.get("text", ""), args.get("entities", [])
    require(text.strip(), "message text is empty")
    require(units(text) <= 4096, "message is too long")
    require("parse_mode" not in args, "can't parse entities: this fake takes entities only")
    require(len(entities) <= MAX_ENTITIES, "ENTITIES_TOO_LONG")
    edges = {0}
    position = 0
    for character in text if entities else "":
        position += units(character)
        edges.add(position)
    for entity in entities:
        start, end = entity["offset"], entity["offset"] + entity["length"]
        require(start < end and {start, end} <= edges, "an entity does not lie on characters")
        is_ours = entity["type"] == "text_link" and re.match(EDITOR, entity["url"])
        require(
            is_ours or entity["type"] in ("bold", "code", "pre"), "an entity could ping or link"
        )
    require(not auto_links(text, entities), f"the text would ping or offer a command: {text!r}")
    require(args.get("link_preview_options", {}).get("is_disabled"), "a link would be previewed")
    return text + "".join(f"\n{entity['url']}" for entity in entities if "url" in entity)


def read_buttons(markup):
    rows = markup.get("inline_keyboard", [])
    buttons = [button for row in rows for button in row]
    require(len(buttons) <= 100 and all(len(row) <= 8 for row in rows), "too many buttons")
    for button in buttons:
        require(button["text"], "a button has no text")
        require(0 < len(button["callback_data"].encode()) <= 64, "BUTTON_DATA_INVALID")
    return {button["text"]: button["callback_data"] for button in buttons}


def check_photo(content):
    require(len(content) <= 10 * 2**20, "the photo is too big")
    try:
        short, long = sorted(Image.open(io.BytesIO(content)).size)
    except OSError:
        raise ApiError("Bad Request: IMAGE_PROCESS_FAILED", 400) from None
    require(short + long <= 10_000 and long <= 20 * short, "PHOTO_INVALID_DIMENSIONS")
    require(long <= 2560, "the photo would be scaled down and blurred")

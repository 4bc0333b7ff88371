"""Slack's message markup: from it to plain text, and from plain text to something inert."""

import re
from collections.abc import Mapping

from adapters.text import encodable

_USER = re.compile(r"<@([UW][A-Z0-9]+)(?:\|([^<>]*))?>")
_OPENS_WITH_MENTION = re.compile(r"\s*<(@[UW][A-Z0-9]+|!subteam\^\w+)[|>]")
# Only these are markup, so `List<T>` survives even where Slack has not escaped it.
_MARKUP = re.compile(
    r"<([@#][A-Z0-9]+|![a-z][^<>|]*|(?:[a-z][a-z0-9+.-]*://|mailto:|tel:)[^<>|]+)(?:\|([^<>]*))?>"
)
_SCHEME = re.compile(r"^(?:https?://|mailto:)", re.I)
_CODE_OR_EMOJI = re.compile(r"```.*?```|`[^`\n]*`|:([a-z0-9_+-]+):(?::skin-tone-\d:)?", re.DOTALL)

# Only those that answer a review. With the full set, the `:id:` in `order:id:int` would be lost.
EMOJI = {
    "+1": "👍",
    "thumbsup": "👍",
    "thumbsup_all": "👍",
    "-1": "👎",
    "thumbsdown": "👎",
    "ok_hand": "👌",
    "white_check_mark": "✅",
    "heavy_check_mark": "✔️",
    "clap": "👏",
    "pray": "🙏",
    "raised_hands": "🙌",
    "tada": "🎉",
    "slightly_smiling_face": "🙂",
    "thinking_face": "🤔",
}


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def mentioned_users(text: str) -> set[str]:
    return {match[1] for match in _USER.finditer(text)}


def opens_with_other(text: str, bot: str) -> bool:
    match = _OPENS_WITH_MENTION.match(text)
    return match is not None and match[1] != f"@{bot}"


def reaction_emoji(name: str) -> str:
    name = name.partition("::skin-tone-")[0]
    return EMOJI.get(name, f":{name}:")


def plain_text(text: str, bot: str, names: Mapping[str, str]) -> str:
    """The text as its author saw it, without mentions of the bot."""
    mention = rf"<@{re.escape(bot)}(?:\|[^<>]*)?>"
    text = re.sub(rf"^\s*{mention}[,:](?=\s)|{mention} ?", "", text)
    text = _CODE_OR_EMOJI.sub(lambda match: EMOJI.get(match[1] or "", match[0]), text)
    text = _MARKUP.sub(lambda match: _resolve(match[1], match[2] or "", names), text)
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return encodable(text).strip()


def _resolve(target: str, label: str, names: Mapping[str, str]) -> str:
    sign, name = target[0], target[1:]
    if sign == "@":
        return "@" + (escape(names.get(name, "")) or label or name)
    if sign == "#":
        return "#" + (label or name)
    if sign == "!":
        return label or "@" + name.partition("^")[0]
    # Slack makes a link of whatever looks like an address, `order.id` included.
    address = _SCHEME.sub("", target).rstrip("/").casefold()
    if target.startswith("tel:") or address == _SCHEME.sub("", label).rstrip("/").casefold():
        return label or target
    return f"{label} ({target})" if label else target

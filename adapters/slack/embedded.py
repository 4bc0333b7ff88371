"""What a Slack message holds outside its `text`: forwarded messages, tables and apps' blocks."""

from collections.abc import Iterator
from typing import Any

from adapters.messages import Attachment
from adapters.slack import markup
from adapters.slack.api import Json
from adapters.slack.attachments import attachments_in
from adapters.text import encodable, file_name, markdown_table

# The keys under which a block, or an app's attachment, holds what people read.
_READ = ("pretext", "title", "text", "value", "fields", "elements", "blocks")
_CONTROLS = ("actions", "button", "table")


def carried_by(message: Json) -> tuple[Attachment, ...]:
    """Its files and tables, and the messages that it forwards with theirs."""
    found = list(attachments_in(message))
    parts = message.get("attachments") or ()
    own = [part for part in parts if not _is_forwarded(part)]
    for number, table in enumerate(_tables(message, *own), 1):
        found += _inline(f"{message.get('ts')}/table/{number}", "pasted table", table)
    for number, part in enumerate(filter(_is_forwarded, parts), 1):
        author, id_ = part.get("author_name"), f"{message.get('ts')}/forwarded/{number}"
        name = f"forwarded message ({author})" if author else "forwarded message"
        inside = [entry["message"] for entry in part.get("message_blocks") or ()]
        # A person's blocks repeat the text, and an app's hold more than it.
        text = max((part.get("text") or "", *map(posted_by_app, (part, *inside))), key=len)
        found += _inline(id_, name, markup.plain_text(text, "", {}))
        for inner in (part, *inside):
            found += (file.of_another() for file in carried_by({**inner, "ts": id_}))
    return tuple(found)


def posted_by_app(message: Json) -> str:
    """In Slack's markup. Beside blocks, `text` is only what a notification shows."""
    parts = [part for part in message.get("attachments") or () if not _is_forwarded(part)]
    main = _words(message.get("blocks")) or message.get("text") or ""
    return "\n".join(filter(None, (main, _words(parts))))


def _is_forwarded(part: Json) -> bool:
    """A link to a message counts, since Slack shows that message under it."""
    return bool(part.get("is_share") or part.get("is_msg_unfurl"))


def _inline(id_: str, name: str, text: str) -> list[Attachment]:
    return [Attachment(id=id_, name=file_name(name), text=encodable(text))] if text else []


def _tables(*holders: Json) -> Iterator[str]:
    for block in (block for holder in holders for block in holder.get("blocks") or ()):
        if block.get("type") == "table":
            yield markdown_table([list(map(_words, row)) for row in block.get("rows") or ()])


def _words(node: Any) -> str:
    if isinstance(node, list):
        return "\n".join(filter(None, map(_words, node)))
    if not isinstance(node, dict):
        return "" if node is None else str(node)
    match node.get("type"):
        case kind if kind in _CONTROLS:
            return ""
        case "rich_text_section" | "rich_text_preformatted" | "rich_text_quote":
            return "".join(map(_words, node.get("elements") or ()))
        case "raw_number":
            return _words(node.get("text", node.get("value")))
        case "link":
            return _words(node.get("text") or node.get("url"))
        case "user":
            return f"<@{node['user_id']}>"
    return _words([node.get(key) for key in _READ])

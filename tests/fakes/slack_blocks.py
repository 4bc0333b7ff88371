"""Block Kit's documented limits, and what people see of valid blocks."""

import re

from tests.fakes.server import ApiError

MAX_MESSAGE_BLOCKS = 50
MAX_VIEW_BLOCKS = 100
EDITOR = r"https://(?:app\.diagrams\.net|mermaid\.live|[\w-]+\.example)/"
_THREAD = r"https://slack\.com/archives/[CGD]\w+/p\d{16}"


def require(condition, rule, error="invalid_blocks"):
    if not condition:
        raise ApiError(error, violation=rule)


def read_message(args):
    """The visible text and the buttons of a message that the bot sends."""
    text, blocks = args.get("text", ""), args.get("blocks") or []
    require(text or blocks, "a message needs text or blocks", "no_text")
    require(len(text) <= 4000, "text is longer than 4,000 characters", "msg_too_long")
    require(
        not re.search("[<>]|&(?!amp;|lt;|gt;)", text),
        f"text is not escaped, so it could ping: {text!r}",
    )
    require(text, "blocks need a text for notifications")
    return read_blocks(blocks, MAX_MESSAGE_BLOCKS) if blocks else (text, {})


def read_view(view):
    require(len(view.get("private_metadata", "")) <= 3000, "private_metadata is too long")
    if view["type"] == "modal":
        _plain(view["title"], 24)
        _plain(view["submit"], 24)
    return read_blocks(view["blocks"], MAX_VIEW_BLOCKS)


def read_blocks(blocks, limit):
    require(len(blocks) <= limit, f"more than {limit} blocks")
    _unique([block["block_id"] for block in blocks if "block_id" in block], "block_id")
    text, buttons = "", {}
    for block in blocks:
        if block["type"] == "rich_text":
            text += _rich_text(block)
        elif block["type"] == "image":
            require(0 < len(block["alt_text"]) <= 2000, "alt_text must have 1 to 2,000 characters")
            require(set(block["slack_file"]) == {"id"}, "a picture must be an upload of ours")
        elif block["type"] == "actions":
            buttons |= _actions(block["elements"])
        else:
            require(block["type"] == "input", f"a {block['type']} block, which may hold markup")
            text += _input(block) + "\n"
    return text, buttons


def _unique(ids, name):
    require(len(set(ids)) == len(ids), f"{name} is not unique")
    require(all(0 < len(one) <= 255 for one in ids), f"{name} must have 1 to 255 characters")


def _plain(text, limit):
    require(text["type"] == "plain_text", "a label must be plain_text")
    require(0 < len(text["text"]) <= limit, f"{text['text']!r} must have 1 to {limit} characters")
    return text["text"]


def _rich_text(block):
    require(block["elements"], "rich_text is empty")
    text = ""
    for paragraph in block["elements"]:
        kinds = ("rich_text_section", "rich_text_preformatted")
        require(paragraph["type"] in kinds and paragraph["elements"], "an odd or empty paragraph")
        for element in paragraph["elements"]:
            if element["type"] == "link":
                is_ours = re.fullmatch(_THREAD, element["url"]) or re.match(EDITOR, element["url"])
                require(is_ours and len(element["url"]) <= 3000, "a link must be one of ours")
                text += element["url"]
                continue
            require(element["type"] == "text", f"a {element['type']} element could ping or unfurl")
            require(element["text"], "a text element is empty")
            require(set(element.get("style", ())) <= {"bold", "italic", "code"}, "an odd style")
            text += element["text"]
    require(len(text) <= 3000, "a block's text is longer than 3,000 characters")
    return text


def _actions(elements):
    require(0 < len(elements) <= 25, "an actions block takes 1 to 25 elements")
    _unique([element["action_id"] for element in elements], "action_id")
    for button in elements:
        require(
            0 < len(button["value"]) <= 2000, "a button's value must have 1 to 2,000 characters"
        )
        require(button.get("style") in (None, "primary", "danger"), "an odd button style")
    return {_plain(button["text"], 75): button["value"] for button in elements}


def _input(block):
    element = block["element"]
    if "hint" in block:
        _plain(block["hint"], 2000)
    if element["type"] == "file_input":
        require(0 < element.get("max_files", 10) <= 10, "a file input takes 1 to 10 files")
    if element["type"] == "static_select":
        options = element["options"]
        require(0 < len(options) <= 100, "a select takes 1 to 100 options")
        require(element["initial_option"] in options, "initial_option is not among the options")
        for option in options:
            _plain(option["text"], 75)
            require(0 < len(option["value"]) <= 150, "an option's value must have 1 to 150")
    return _plain(block["label"], 2000)

"""Posts and forms as Block Kit. Text goes only where Slack reads no markup."""

from itertools import groupby

from adapters.messages import Attachment, Button, Form, FormField, Place, Post, Span
from adapters.slack.api import Json
from adapters.slack.attachments import attachments_in
from adapters.slack.markup import escape
from adapters.text import encodable, shorten, split_post

# Slack documents no limit for rich text; this is the one for a section.
MAX_TEXT = 3000
MAX_STYLED_SPANS = 100
# `chat.update` refuses a `text` above 4,000 characters, and escaping can make five of one.
MAX_NOTIFICATION = 800
MAX_BUTTONS_IN_ROW = 25
MAX_LABEL = 75
MAX_OPTIONS = 100
MAX_VIEW_BLOCKS = 100
MAX_VIEW_TITLE = 24
MAX_FIELD_LABEL = 2000
MAX_FILES = 10


def split(post: Post) -> list[Post]:
    return split_post(post, MAX_TEXT, MAX_STYLED_SPANS)


def message(post: Post) -> Json:
    """The blocks, and the `text` that notifications and screen readers use."""
    labels = " ".join(button.label for row in post.buttons for button in row)
    notification = shorten(post.text.strip() or labels, MAX_NOTIFICATION)
    return {"text": escape(notification), "blocks": _blocks(post)}


def home_view(post: Post, place: Place) -> Json:
    blocks = [block for part in split(post) for block in _blocks(part)]
    return {"type": "home", "blocks": blocks[:MAX_VIEW_BLOCKS], **_carrying(place)}


def modal_view(form: Form, place: Place) -> Json:
    return {
        "type": "modal",
        "callback_id": "form",
        "title": _plain(form.title, MAX_VIEW_TITLE),
        "submit": _plain(form.submit, MAX_VIEW_TITLE),
        "blocks": [_input(field) for field in form.fields],
        **_carrying(place),
    }


def place_of(view: Json) -> Place:
    return Place.model_validate_json(view["private_metadata"])


def submitted_fields(view: Json) -> dict[str, str]:
    inputs = {name: block["input"] for name, block in view["state"]["values"].items()}
    return {
        name: encodable((state.get("selected_option") or state).get("value") or "")
        for name, state in inputs.items()
        if state.get("type") != "file_input"
    }


def submitted_files(view: Json) -> list[Attachment]:
    blocks = view["state"]["values"].values()
    return [file for block in blocks for file in attachments_in(block["input"])]


def _carrying(place: Place) -> Json:
    """What happens in a view names no channel, so the view carries its place."""
    return {"private_metadata": place.model_dump_json(exclude_defaults=True)}


def _blocks(post: Post) -> list[Json]:
    spans = (span for span in post.spans if span.text)
    paragraphs = [
        {
            "type": "rich_text_preformatted" if is_block else "rich_text_section",
            "elements": [_text(span) for span in group],
        }
        for is_block, group in groupby(spans, lambda span: span.style == "block")
    ]
    text = [{"type": "rich_text", "elements": paragraphs}] if paragraphs else []
    rows = [
        row[start : start + MAX_BUTTONS_IN_ROW]
        for row in post.buttons
        for start in range(0, len(row), MAX_BUTTONS_IN_ROW)
    ]
    picture = {
        "type": "image",
        "slack_file": {"id": post.picture},
        "alt_text": shorten(post.text.partition("\n")[0], MAX_NOTIFICATION),
    }
    return (
        [picture] * bool(post.picture)
        + text
        + [
            {"type": "actions", "elements": [_button(button, i) for i, button in enumerate(row)]}
            for row in rows
        ]
    )


def _text(span: Span) -> Json:
    if span.style == "link":
        return {"type": "link", "url": span.text, "text": "↗"}
    if span.url:
        return {"type": "link", "url": span.url, "text": span.text}
    style = {"style": {span.style: True}} if span.style in ("bold", "code") else {}
    return {"type": "text", "text": encodable(span.text), **style}


def _plain(text: str, limit: int) -> Json:
    return {"type": "plain_text", "text": shorten(text, limit), "emoji": False}


def _button(button: Button, position: int) -> Json:
    return {
        "type": "button",
        "action_id": f"button-{position}",
        "text": _plain(button.label, MAX_LABEL),
        "value": button.value,
        **({"style": "primary"} if button.primary else {}),
    }


def _element(field: FormField) -> Json:
    if field.takes_files:
        return {"type": "file_input", "max_files": MAX_FILES}
    options = [
        {"text": _plain(choice.label, MAX_LABEL), "value": choice.value}
        for choice in field.choices[:MAX_OPTIONS]
    ]
    if options:
        return {"type": "static_select", "options": options, "initial_option": options[0]}
    return {"type": "plain_text_input", "multiline": True}


def _input(field: FormField) -> Json:
    return {
        "type": "input",
        "block_id": field.name,
        "label": _plain(field.label, MAX_FIELD_LABEL),
        "element": {"action_id": "input", **_element(field)},
        "optional": field.optional,
        **({"hint": _plain(field.hint, MAX_FIELD_LABEL)} if field.hint else {}),
    }

"""A result as the team sees it: one message with the picture, a few lines and five buttons."""

import re
from collections.abc import Sequence

from pydantic import TypeAdapter

from adapters.messages import Button, File, Person
from adapters.text import utf16_length
from bot.locale.wording import Text, Wording, clipped, lines, literal, paragraphs
from bot.session.model import Review, Version
from bot.store.records import Send, Settle, Upload
from bot.turn.turn import Turn
from bot.views.exported_protocol import write_protocol
from bot.views.listing import title_of
from bot.views.review_notes import questions_text, review_notices
from diagram.core.notice import Notice
from diagram.summary import summarise_elements, summarise_relations
from diagram.types import DRAFTED, SPECS
from diagram.types.classes.notation import PRESETS
from diagram.types.sequence.model import SequenceDiagram
from pipeline.state import State

# Tags of posts, each followed by a token.
REVIEW = "review/"
PICTURE = "picture/"
FAILURE = "failure/"
DETAILS = "details"

_MOST_BUTTONS = 5
# Of each list in a review, and in its details.
_FEW_LINES = 8
_ALL_LINES = 200
# A warning names its cause and the way out, so it needs the room.
_LINE_LENGTH = 400
# For the line that says who approved it.
_LAST_LINE = 50
_TEXT = TypeAdapter(Text)
# A title and its entries.
_List = tuple[Text, Sequence[Notice]]


async def present(
    turn: Turn, state: State, *, approver: Person | None = None, changed: Sequence[Notice] = ()
) -> None:
    """Closes the diagram's open review and posts its current version, once in a turn."""
    session, wording = turn.open_session, turn.wording
    token = f"{turn.token}.{session.focus}"
    drawn = state.rendered.warnings if state.rendered else ()
    changed, notes = _with_earlier(
        turn, token, changed, [*await review_notices(turn, state), *drawn]
    )
    _settle(turn, approver)
    picture = _attach(turn, state, token)
    if state.stage == "saved" and approver and turn.preferences.protocol == "attach":
        turn.upload(f"{file_stem(session.current)}-protocol.md", await write_protocol(turn))
    lists = [
        _contents(turn, state, changed, approver, has_picture=picture is not None),
        (wording.text("review.faults") if state.faults else (), state.faults),
        (wording.text("review.notices") if notes else (), notes),
    ]
    head = lines(_heading(turn, approver), _why_this_type(wording, state))
    foot = lines(_prompt(turn), _engine(wording, state), _credit(turn))
    text, is_cut = _fitted(turn, head, lists, paragraphs(questions_text(turn), foot))
    if is_cut:
        whole = paragraphs(*(lines(t, bullets(wording, n, _ALL_LINES)) for t, n in lists if n))
        turn.changes.blobs[f"{DETAILS}/{token}"] = _TEXT.dump_json(whole, exclude_defaults=True)
    turn.post(text, _buttons(turn, state, token, is_cut), tag=REVIEW + token, picture=picture)
    session.focused.review = Review(token=token)
    session.focused.positions = list(state.positions)
    session.awaiting = None


async def show_details(turn: Turn, token: str) -> None:
    if stored := await turn.services.store.blob(turn.conversation.id, f"{DETAILS}/{token}"):
        turn.post(_TEXT.validate_json(stored))


def about(turn: Turn) -> str:
    """The tag of a post that is no review, but whose replies mean the diagram in focus."""
    return f"about/.{turn.open_session.focus}"


def post_about(turn: Turn, text: Text, *, asks_reply: bool = False) -> None:
    """Where the thread has several diagrams, with the title of the one in focus."""
    session = turn.open_session
    which = literal(title_of(turn.wording, session.current)) if session.diagrams[1:] else ()
    turn.post(lines(which, text), tag=about(turn), asks_reply=asks_reply)


def model_credit(turn: Turn, models: Sequence[str]) -> Text:
    """Each model is named once in a thread."""
    named = turn.session.named_models if turn.session else []
    new = [name for name in models if name not in named]
    named += new
    return turn.wording.text("by_model", models=", ".join(new)) if new else ()


def file_stem(version: Version) -> str:
    """Letters and digits only, so that a title is never a path or markup."""
    return "-".join(re.findall(r"[^\W_]+", version.title.lower()))[:50].strip("-") or "diagram"


def bullets(
    wording: Wording,
    notices: Sequence[Notice],
    most: int = 12,
) -> Text:
    texts = [wording.notice(notice) for notice in notices]
    shown = [literal(f"• {clipped(text, _LINE_LENGTH)}") for text in texts[:most]]
    more = wording.text("and_more", count=len(texts) - most) if len(texts) > most else ()
    return lines(*shown, more)


def _with_earlier(
    turn: Turn, token: str, changed: Sequence[Notice], notes: Sequence[Notice]
) -> tuple[list[Notice], list[Notice]]:
    """Takes back what this turn was going to post of the diagram, but not what that had to say."""
    session, tags = turn.open_session, (REVIEW + token, PICTURE + token)
    withdrawn = [o for o in turn.changes.outbox if isinstance(o, Send | Upload) and o.tag in tags]
    turn.changes.outbox = [out for out in turn.changes.outbox if out not in withdrawn]
    said = "".join(out.post.text for out in withdrawn if isinstance(out, Send))
    session.named_models = [name for name in session.named_models if name not in said]
    old_changes, old_notes = turn.shown.pop(session.focus, ([], []))
    turn.shown[session.focus] = [*old_changes, *changed], list(dict.fromkeys((*old_notes, *notes)))
    return turn.shown[session.focus]


def _fitted(turn: Turn, head: Text, lists: Sequence[_List], foot: Text) -> tuple[Text, bool]:
    """With as much of each list as fits beside a picture, and whether anything is left out."""
    wording, room = turn.wording, turn.conversation.place.traits.caption_length
    versions = []
    for most in range(_FEW_LINES, 0, -1) if room else [_ALL_LINES]:
        shown = [lines(title, bullets(wording, entries[:most], most)) for title, entries in lists]
        is_cut = any(entries[most:] for _, entries in lists)
        more = wording.text("review.more") if is_cut else ()
        versions.append((paragraphs(head, *shown, more, foot), is_cut))
        if sum(utf16_length(span.text) for span in versions[-1][0]) <= room - _LAST_LINE:
            return versions[-1]
    # It takes a message of its own anyway.
    return versions[0]


def _settle(turn: Turn, approver: Person | None) -> None:
    session, wording = turn.open_session, turn.wording
    if session.review and not session.review.cancelled:
        last_line = wording.text("approved_by", name=wording.name(approver)) if approver else ()
        turn.changes.outbox.append(Settle(tag=REVIEW + session.review.token, last_line=last_line))


def _attach(turn: Turn, state: State, token: str) -> File | None:
    """Gives the picture, which goes with the text."""
    version, diagram = turn.open_session.current, state.draft
    is_draft = state.stage in ("elements", "relations")
    stem = file_stem(version) + (f"-draft-v{version.number}" if is_draft else "")
    files = dict(state.rendered.files) if state.rendered else {}
    picture = files.pop("png", None)
    for extension, content in files.items():
        turn.upload(f"{stem}.{extension}", content, tag=PICTURE + token)
    is_empty = (
        state.stage == "elements" and isinstance(diagram, SequenceDiagram) and not diagram.steps
    )
    return File(name=f"{stem}.png", content=picture) if picture and not is_empty else None


def _heading(turn: Turn, approver: Person | None) -> Text:
    wording, version = turn.wording, turn.open_session.current
    values = {"version": str(version.number), "title": title_of(wording, version)}
    if version.stage == "saved":
        if approver:
            return wording.text("heading.approved", name=wording.name(approver), **values)
        return wording.text("heading.saved", **values)
    relations = SPECS[version.type].lines
    return wording.text(f"heading.{version.stage}", relations=relations, **values)


def _why_this_type(wording: Wording, state: State) -> Text:
    if state.intent is None:
        return ()
    key = "type_chosen" if state.intent.is_sure else "type_unsure"
    return wording.text(key, what=SPECS[state.intent.type].in_a_sentence, why=state.intent.reason)


def _contents(
    turn: Turn,
    state: State,
    changed: Sequence[Notice],
    approver: Person | None,
    *,
    has_picture: bool,
) -> _List:
    """What changed. The diagram is spelt out only where people see no picture of it."""
    wording, version = turn.wording, turn.open_session.current
    if changed or (version.restores and not approver):
        key = "review.restored" if version.restores else "review.changed"
        name = wording.name(version.author)
        return wording.text(key, name=name, version=version.restores or 0), changed
    if state.stage not in ("elements", "relations"):
        is_sound = state.rendered and not state.faults and state.type != "source"
        return wording.text("review.checked") if is_sound else (), ()
    summarise = summarise_elements if state.stage == "elements" else summarise_relations
    if not (summary := summarise(state.draft)):
        return wording.text("no_relations"), ()
    is_seen = has_picture and turn.conversation.place.traits.caption_length
    return wording.text(f"review.check_{state.stage}"), () if is_seen else summary


def _prompt(turn: Turn) -> Text:
    place = turn.conversation.place
    how = "thread" if place.traits.has_threads or place.private else "group"
    when = "saved" if turn.open_session.stage == "saved" else "review"
    return turn.wording.text(f"prompt.{when}.{how}")


def _engine(wording: Wording, state: State) -> Text:
    credit = state.rendered.credit if state.rendered else None
    return literal(wording.notice(credit)) if credit else ()


def _credit(turn: Turn) -> Text:
    usages = (version.usage for version in turn.open_session.lineage())
    return model_credit(turn, next((usage.models for usage in usages if usage.models), []))


def _buttons(turn: Turn, state: State, token: str, has_details: bool) -> list[list[Button]]:
    """The five that matter most. All the others can be typed."""

    def command(name: str, *, offered: bool = True) -> list[Button]:
        return [turn.command_button(name, token=token, primary=name == "ok")] * offered

    def button(label: str | Notice, action: str) -> Button:
        return turn.button(label, action, token=token)

    is_open, is_draft = state.stage != "saved", state.stage in ("elements", "relations")
    types = state.intent.others if state.intent else ()
    has_views = state.draft.type == "class" and not is_draft
    views = [name for name, view in PRESETS.items() if has_views and view != state.draft.style.view]
    buttons = [
        *command("ok", offered=is_open),
        button("button.change", "change"),
        *[button("button.details", DETAILS)] * has_details,
        *command("finish", offered=is_draft),
        *command("undo", offered=turn.open_session.current.made_by == "refiner"),
        *(button(DRAFTED[name].button, f"type={name}") for name in types),
        *(button(f"preset.{name}", f"view={name}") for name in views),
        *command("cancel", offered=is_open),
    ]
    return [buttons[:3], buttons[3:_MOST_BUTTONS]]

"""A result as the team sees it: the picture, a short summary below it, and buttons."""

import re
from collections.abc import Sequence

from adapters.messages import Button, Person
from bot.locale.wording import Text, Wording, clipped, lines, literal, paragraphs
from bot.session.model import Review, Version
from bot.store.records import Settle
from bot.turn.turn import Turn
from bot.views.exported_protocol import write_protocol
from bot.views.listing import title_of
from bot.views.review_notes import questions_text, review_notices
from diagram.core.notice import Notice
from diagram.summary import summarise_elements, summarise_relations
from diagram.types import DRAFTED, SPECS
from diagram.types.classes.notation import PRESETS
from pipeline.state import State

# Tags of posts, each followed by a turn's token.
REVIEW = "review/"
PICTURE = "picture/"
FAILURE = "failure/"

_SUMMARY_LINES = 12
_LINE_LENGTH = 110
# A warning names its cause and the way out, so it needs more room.
_WARNING_LINES = 8
_WARNING_LENGTH = 400


async def present(
    turn: Turn, state: State, *, approver: Person | None = None, changed: Sequence[Notice] = ()
) -> None:
    """Closes the open review and posts the session's current version."""
    session, wording = turn.open_session, turn.wording
    _settle(turn, approver)
    _attach(turn, state)
    if state.stage == "saved" and approver and turn.preferences.protocol == "attach":
        turn.upload(f"{file_stem(session.current)}-protocol.md", await write_protocol(turn))
    warnings = [
        *await review_notices(turn, state),
        *(state.rendered.warnings if state.rendered else ()),
    ]
    text = paragraphs(
        lines(_heading(turn, approver), _why_this_type(wording, state)),
        _contents(turn, state, changed),
        _titled(wording, "review.notices", warnings),
        _titled(wording, "review.faults", state.faults),
        questions_text(turn),
        lines(_prompt(turn), _engine(wording, state), _credit(turn)),
    )
    turn.post(text, _buttons(turn, state), tag=REVIEW + turn.token)
    session.review = Review(token=turn.token)
    session.awaiting = None
    session.positions = list(state.positions)


def file_stem(version: Version) -> str:
    """Letters and digits only, so that a title is never a path or markup."""
    return "-".join(re.findall(r"[^\W_]+", version.title.lower()))[:50].strip("-") or "diagram"


def bullets(
    wording: Wording,
    notices: Sequence[Notice],
    most: int = _SUMMARY_LINES,
    length: int = _LINE_LENGTH,
) -> Text:
    texts = [wording.notice(notice) for notice in notices]
    shown = [literal(f"• {clipped(text, length)}") for text in texts[:most]]
    more = wording.text("and_more", count=len(texts) - most) if len(texts) > most else ()
    return lines(*shown, more)


def _settle(turn: Turn, approver: Person | None) -> None:
    session, wording = turn.open_session, turn.wording
    if session.review and not session.review.cancelled:
        last_line = wording.text("approved_by", name=wording.name(approver)) if approver else ()
        turn.changes.outbox.append(Settle(tag=REVIEW + session.review.token, last_line=last_line))


def _attach(turn: Turn, state: State) -> None:
    version = turn.open_session.current
    is_draft = state.stage in ("elements", "relations")
    stem = file_stem(version) + (f"-draft-v{version.number}" if is_draft else "")
    for extension, content in (state.rendered.files if state.rendered else {}).items():
        turn.upload(f"{stem}.{extension}", content, tag=PICTURE + turn.token)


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


def _contents(turn: Turn, state: State, changed: Sequence[Notice]) -> Text:
    wording, version = turn.wording, turn.open_session.current
    if changed or version.restores:
        key = "review.restored" if version.restores else "review.changed"
        credit = wording.text(key, name=wording.name(version.author), version=version.restores or 0)
        return lines(credit, bullets(wording, changed))
    if state.stage == "elements":
        return bullets(wording, summarise_elements(state.draft))
    if state.stage == "relations":
        return bullets(wording, summarise_relations(state.draft)) or wording.text("no_relations")
    is_sound = state.rendered and not state.faults and state.type != "source"
    return wording.text("review.checked") if is_sound else ()


def _titled(wording: Wording, title: str, notices: Sequence[Notice]) -> Text:
    if not notices:
        return ()
    distinct = list(dict.fromkeys(notices))
    return lines(wording.text(title), bullets(wording, distinct, _WARNING_LINES, _WARNING_LENGTH))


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
    models = next((usage.models for usage in usages if usage.models), None)
    return turn.wording.text("by_model", models=", ".join(models)) if models else ()


def _buttons(turn: Turn, state: State) -> list[list[Button]]:
    session, change = turn.open_session, turn.button("button.change", "change")
    ok, cancel = turn.command_button("ok", primary=True), turn.command_button("cancel")
    rows = [
        {"final": [ok, change, cancel], "saved": [change]}.get(
            state.stage, [ok, change, turn.command_button("finish"), cancel]
        )
    ]
    if session.current.made_by == "refiner":
        rows[0].append(turn.command_button("undo"))
    if state.intent:
        rows.append(
            [turn.button(DRAFTED[name].button, f"type={name}") for name in state.intent.others]
        )
    if state.draft.type == "class" and state.stage in ("final", "saved"):
        rows.append([turn.button(f"preset.{name}", f"view={name}") for name in PRESETS])
    return rows

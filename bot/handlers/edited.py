"""A message that is edited after the bot acted on it. The edit applies only when asked to."""

from pydantic import BaseModel

from adapters.messages import Attachment, Incoming, Remark
from bot.commands.buttons import APPLY_EDIT
from bot.commands.parsing import Call, parse_addressed
from bot.handlers.jobs import run_job
from bot.locale.wording import clipped
from bot.session.model import Job
from bot.store.records import Settle
from bot.turn.turn import Turn
from pipeline.text.source import source_in

_TAG = "edit/"
_QUOTED = 200
_CORRECTION = (
    "An earlier message was edited. Change the diagram by what differs, and take back what rests "
    "only on the old wording.\nOld wording: {before}\nNew wording: {after}"
)


class _Said(BaseModel):
    """A message as it was acted on. Stored: only add fields."""

    text: str
    is_command: bool = False
    files: list[str] = []
    # Whether a version came of it.
    is_drawn: bool = False
    # The number of that version's diagram.
    diagram: int = 0


class _Offer(BaseModel):
    token: str
    edit: Incoming


def remember_message(turn: Turn, message: Incoming) -> None:
    """Talk that got no answer is not kept, so that editing it stays unanswered too."""
    changes, versions = turn.changes, turn.session.versions if turn.session else []
    if (
        message.kind in ("command", "text")
        and message.message_id
        and changes.outbox
        and not changes.erase
    ):
        said = _Said(
            text=message.text,
            is_command=message.kind == "command",
            files=list(map(_file_key, message.attachments)),
            is_drawn=bool(versions) and versions[-1].diagram in changes.blobs,
            diagram=versions[-1].belongs_to if versions else 0,
        )
        changes.blobs[f"said/{message.message_id}"] = said.model_dump_json().encode()


async def was_acted_on(turn: Turn, message_id: str) -> bool:
    return await _said(turn, message_id) is not None


def remember_remark(turn: Turn, remark: Remark) -> None:
    said = _Said(text=remark.text, files=list(map(_file_key, remark.attachments)), is_drawn=True)
    turn.changes.blobs[f"said/{remark.id}"] = said.model_dump_json().encode()


async def offer(turn: Turn) -> None:
    edit = turn.incoming
    said = await _said(turn, edit.message_id)
    if said is None:
        return
    edit = edit.with_attachments(f for f in edit.attachments if _file_key(f) not in said.files)
    waiting = await _offer(turn, edit.message_id)
    # Messengers also report edits that change nothing visible.
    if edit.text == (waiting.edit.text if waiting else said.text) and not edit.attachments:
        return
    turn.changes.outbox += [Settle(tag=_TAG + waiting.token)] if waiting else []
    kept = _Offer(token=turn.token, edit=edit).model_dump_json()
    turn.changes.blobs[f"edit/{edit.message_id}"] = kept.encode()
    button = turn.button("button.apply_edit", f"{APPLY_EDIT}={edit.message_id}")
    turn.post(
        turn.wording.text("edited", text=clipped(edit.text, _QUOTED) or "…"),
        [[button]],
        tag=_TAG + turn.token,
    )


async def apply(turn: Turn, token: str, message_id: str) -> Incoming | None:
    """Gives the message if it is still to be handled, as if it had just been sent."""
    said, waiting = await _said(turn, message_id), await _offer(turn, message_id)
    if not (said and waiting and waiting.token == token):
        turn.whisper("stale_button")
        return None
    edit, press, blobs = waiting.edit, turn.incoming, turn.changes.blobs
    turn.changes.outbox.append(Settle(tag=_TAG + token))
    blobs[f"edit/{message_id}"] = b""
    if _is_correction(turn, said, edit):
        words = _CORRECTION.format(before=said.text, after=edit.text)
        said.text = edit.text
        blobs[f"said/{message_id}"] = said.model_dump_json().encode()
        await run_job(
            turn,
            Job(
                kind="feedback",
                author=await turn.named(edit.author),
                words=words,
                diagram=said.diagram,
            ),
        )
        return None
    # As of now, and with the rights of its author: whoever pressed only let it through.
    changes = press.model_dump(include={"key", "order", "sent_at"})
    kind = "command" if said.is_command else "text"
    return edit.model_copy(update=changes | {"kind": kind, "mentions_bot": True})


def _is_correction(turn: Turn, said: _Said, edit: Incoming) -> bool:
    """Of words that have shaped the diagram, which saying the new ones would not take back."""
    if not (said.is_drawn and turn.session and turn.session.versions) or edit.attachments:
        return False
    if not turn.asker().abilities().judges or source_in(edit.text):
        return False
    before, after = (
        parse_addressed(text, slash=said.is_command) or Call("draw")
        for text in (said.text, edit.text)
    )
    return before.name == after.name == "draw" and before.type == after.type


def _file_key(file: Attachment) -> str:
    """Telegram gives one file another id each time."""
    return f"{file.name}/{file.size}"


async def _said(turn: Turn, message_id: str) -> _Said | None:
    stored = await turn.services.store.blob(turn.conversation.id, f"said/{message_id}")
    return _Said.model_validate_json(stored) if stored else None


async def _offer(turn: Turn, message_id: str) -> _Offer | None:
    stored = await turn.services.store.blob(turn.conversation.id, f"edit/{message_id}")
    return _Offer.model_validate_json(stored) if stored else None

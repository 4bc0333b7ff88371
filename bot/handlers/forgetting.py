"""`forget`: deleting a thread's diagram and the messages set aside in it, after asking."""

import hashlib

from adapters.messages import Button, Person
from bot.commands.buttons import FORGET, Press
from bot.limits.access import is_admin
from bot.store.base import Changes
from bot.store.records import Remove
from bot.turn.memory import took_part
from bot.turn.turn import Turn
from bot.views.listing import title_of

_KEEP = f"{FORGET}/no"


async def forget(turn: Turn, confirmation: str) -> None:
    owner = await _owner(turn)
    if owner is None:
        turn.say("no_diagram_here")
    elif not _may_delete(turn, owner):
        turn.whisper("requester_forgets", name=turn.wording.name(await turn.named(owner)))
    elif confirmation and _was_asked(turn):
        await _erase(turn)
    else:
        _ask(turn)


async def on_button(turn: Turn, press: Press) -> None:
    if press.action == _KEEP:
        turn.changes.outbox.append(Remove(tag=FORGET))
    elif press.token == _token(turn) and _was_asked(turn):
        await forget(turn, "yes")
    else:
        turn.whisper("stale_button")


def _ask(turn: Turn) -> None:
    session, wording = turn.session, turn.wording
    question = wording.text("forget.ask_messages")
    if session and session.versions:
        question = wording.text(
            "forget.ask", title=", ".join(title_of(wording, head) for head in session.heads)
        )
    buttons = [
        Button(label=wording.plain(label), value=Press(turn.conversation.id, _token(turn), a).value)
        for label, a in (("button.delete", FORGET), ("button.keep", _KEEP))
    ]
    turn.changes.outbox.append(Remove(tag=FORGET))
    turn.post(question, [buttons], tag=FORGET)


def _was_asked(turn: Turn) -> bool:
    """About these versions: a question from before the latest change does not count."""
    delete = Press(turn.conversation.id, _token(turn), FORGET).value
    return any(p.post and p.post.buttons[0][0].value == delete for p in turn.receipts)


async def _erase(turn: Turn) -> None:
    for id_ in filter(None, turn.session.languages) if turn.session else ():
        space = took_part(turn.conversation.place, Person(id=id_))
        await turn.services.store.shared.delete(space, turn.conversation.id)
    # The receipts go with the rest, so the question is named by its id.
    questions = tuple(posted.message_id for posted in turn.receipts if posted.tag == FORGET)
    turn.session, turn.changes = None, Changes(session="", owner="", erase=True)
    turn.changes.outbox.append(Remove(tag=FORGET, message_ids=questions))
    turn.say("forgotten")


def _token(turn: Turn) -> str:
    """Changes with each version, so that an old button cannot delete later work."""
    versions = turn.session.versions if turn.session else []
    return hashlib.sha256(str([version.at for version in versions]).encode()).hexdigest()[:10]


async def _owner(turn: Turn) -> Person | None:
    if turn.session:
        return turn.session.requester
    failures = await turn.services.store.failures(turn.conversation.id)
    authors = [failure.request.incoming.author for failure in failures if failure.request]
    # Even a thread with only a question in it holds what people wrote.
    return authors[0] if authors else Person(id="") if turn.conversation.revision else None


def _may_delete(turn: Turn, owner: Person) -> bool:
    author, place = turn.incoming.author, turn.incoming.place
    return owner.id in ("", author.id) or is_admin(turn.services.settings, place, author)

"""Which conversation a message belongs to, if it is for us at all."""

import asyncio
import hashlib
import time

from adapters.messages import Incoming, Person, Place
from bot.commands.buttons import CARRY_ON, CARRY_ON_CONFIRMED, SHOW, STOP, Press
from bot.commands.parsing import Call, names_an_aspect, parse_addressed, parse_in_thread
from bot.session.model import session_if_readable
from bot.store.base import Arrival, Conversation, Store
from bot.store.records import Refusal, Request
from pipeline.text.replies import is_approval, is_general_question, is_small_talk

# The parts of a split paste carry the same time, or the next second.
PASTE_SECONDS = 3
# Slack waits 3 s for its acknowledgement.
_RECEIPT_PATIENCE = 1.0
_RECEIPT_POLL = 0.05


def new_id(incoming: Incoming, seed: str = "") -> str:
    """Derived, so that two first messages in one thread meet in one conversation."""
    name = f"{incoming.place.chat_key}/{seed or incoming.key}"
    return hashlib.sha256(name.encode()).hexdigest()[:20]


def continues(first: Incoming, second: Incoming) -> bool:
    return (
        first.may_continue
        and second.kind == "text"
        and second.refers_to in ("", first.refers_to)
        and second.author.id == first.author.id
        and second.sent_at - first.sent_at <= PASTE_SECONDS
    )


async def route(store: Store, incoming: Incoming) -> Arrival | None:
    if incoming.kind == "button":
        return await _route_press(store, incoming)
    if incoming.kind in ("reaction", "edit"):
        id_ = await (_reacted_to if incoming.kind == "reaction" else _edited)(store, incoming)
        return Arrival(id_, Request(incoming=incoming)) if id_ else None
    if id_ := await _paste_in_progress(store, incoming):
        return Arrival(id_, Request(incoming=incoming), _aliases(incoming))
    return await _route_message(store, incoming)


async def _route_message(store: Store, incoming: Incoming) -> Arrival | None:
    place, aliases = incoming.place, _aliases(incoming)
    slash = incoming.kind == "command"
    command = (
        parse_addressed(incoming.text, slash=True) if slash else parse_in_thread(incoming.text)
    )
    id_ = await _replied_to(store, incoming)
    if id_ is None and not incoming.speaks_to_bot:
        return None
    if id_ is None and _is_under_unknown_post(incoming, command):
        return turned_down(incoming, "unknown_post")
    if id_ is None and not incoming.refers_to and _goes_to_latest(incoming, command):
        id_ = await store.find(place.chat_key, latest_alias(place, incoming.author))
    if id_ is None or (command and command.name == "new" and (slash or not place.thread)):
        in_thread = place.traits.has_threads and place.thread
        id_ = new_id(incoming, place.thread if in_thread else "")
        aliases += [place.thread] if in_thread else []
        becomes_latest = _may_begin_diagram(incoming, command)
    else:
        becomes_latest = incoming.speaks_to_bot and await _has_session(store, id_)
    aliases += [latest_alias(incoming.place, incoming.author)] if becomes_latest else []
    cancels = command is not None and command.name == "cancel" and not incoming.addresses_other
    return Arrival(id_, Request(incoming=incoming), aliases, cancels)


def turned_down(incoming: Incoming, why: Refusal, key: str = "") -> Arrival:
    """A conversation of its own, in which the message is only refused. Its words are not kept."""
    bare = {"key": key or incoming.key, "text": "", "fields": {}, "may_continue": False}
    wordless = incoming.model_copy(update=bare | {"masked": ()}).with_attachments(())
    return Arrival(new_id(incoming), Request(incoming=wordless, refusal=why))


def _is_under_unknown_post(incoming: Incoming, command: Call | None) -> bool:
    """Feedback on a diagram that is gone must not be taken for the description of a new one."""
    if not incoming.replies_to_bot or incoming.place.traits.has_threads:
        return False
    return command is None or command.needs_diagram


def _may_begin_diagram(incoming: Incoming, command: Call | None) -> bool:
    if command:
        return command.begins_diagram
    if incoming.attachments:
        return True
    text = incoming.text
    return not (is_general_question(text) or is_approval(text) or is_small_talk(text))


def _goes_to_latest(incoming: Incoming, command: Call | None) -> bool:
    place = incoming.place
    if incoming.kind in ("form", "thread") or (place.traits.has_threads and not place.private):
        return False
    if (command and command.needs_diagram) or is_approval(incoming.text):
        return True
    if place.traits.has_threads or not place.private:
        return False
    # A chat without threads: a diagram command starts another, but "now a state diagram" does not.
    if command and command.name == "render":
        only_options = all("=" in word for word in command.argument.split() or [""])
        return only_options and not incoming.attachments
    if command and command.name != "draw":
        return command.name == "new" or not command.begins_diagram
    own_text = command and command.argument and not names_an_aspect(command.argument)
    return incoming.kind == "text" and not own_text


async def _replied_to(store: Store, incoming: Incoming) -> str | None:
    chat = incoming.place.chat_key
    target = incoming.refers_to or (incoming.place.thread if incoming.kind == "thread" else "")
    if not target:
        return None
    found = await store.find(chat, target)
    if found or not incoming.replies_to_bot:
        return found
    # The post may be ahead of its receipt, or its receipt was lost. Its buttons still tell.
    above = Press.read(incoming.button_above)
    if above and not above.action.startswith(SHOW):
        conversation = await _of_button(store, above, incoming.place)
        # Only a status stands before the first commit. Else, no session means it was forgotten.
        is_alive = conversation and (conversation.session or above.action == STOP)
        return conversation.id if conversation and is_alive else None
    deadline = time.monotonic() + _RECEIPT_PATIENCE
    while await store.posting_in(chat) and time.monotonic() < deadline:
        if found := await store.find(chat, target):
            return found
        await asyncio.sleep(_RECEIPT_POLL)
    return await store.find(chat, target)


async def _route_press(store: Store, incoming: Incoming) -> Arrival | None:
    press = Press.read(incoming.text)
    if press and press.action.startswith(CARRY_ON):
        return _for_new_thread(incoming, press)
    conversation = await _of_button(store, press, incoming.place) if press else None
    if not (press and conversation):
        return Arrival(new_id(incoming), Request(incoming=incoming))
    cancels = press.action == STOP or (press.action == "cancel" and _is_open(conversation, press))
    aliases = [latest_alias(incoming.place, incoming.author)]
    return Arrival(conversation.id, Request(incoming=incoming), aliases, cancels)


def _for_new_thread(incoming: Incoming, press: Press) -> Arrival:
    place = incoming.place
    if place.traits.has_threads:
        incoming = incoming.model_copy(update={"place": place.model_copy(update={"thread": ""})})
    if not press.action.startswith(CARRY_ON_CONFIRMED):
        return Arrival(new_id(incoming), Request(incoming=incoming))
    # A second press on one question meets the first.
    seed = incoming.refers_to and f"{CARRY_ON}/{incoming.refers_to}/{incoming.author.id}"
    latest = latest_alias(place, incoming.author)
    return Arrival(new_id(incoming, seed), Request(incoming=incoming), [latest])


async def _of_button(store: Store, press: Press, place: Place) -> Conversation | None:
    conversation = await store.load(press.conversation)
    # A value can be forged, so it opens nothing outside the chat that it came from.
    return conversation if conversation and conversation.place.chat_key == place.chat_key else None


def _is_open(conversation: Conversation, press: Press) -> bool:
    session = session_if_readable(conversation.session)
    return bool(session and session.reviewed_under(press.token))


async def _has_session(store: Store, id_: str) -> bool:
    conversation = await store.load(id_)
    return bool(conversation and conversation.session)


async def _reacted_to(store: Store, incoming: Incoming) -> str | None:
    if not is_approval(incoming.text):
        return None
    chat, target = incoming.place.chat_key, incoming.refers_to
    posting = await store.posting_in(chat)
    return await store.find(chat, target) or posting


async def _edited(store: Store, incoming: Incoming) -> str | None:
    chat = incoming.place.chat_key
    found = await store.find(chat, incoming.message_id)
    if found is None and incoming.place.traits.has_threads:
        # Of a discussion that was drawn, only the root has an alias.
        return await store.find(chat, incoming.place.thread)
    return found


async def _paste_in_progress(store: Store, incoming: Incoming) -> str | None:
    if incoming.kind != "text" or not incoming.place.traits.sends_in_parts:
        return None
    id_ = await store.find(incoming.place.chat_key, f"paste/{incoming.author.id}")
    waiting = await store.inbox(id_) if id_ else []
    return id_ if any(continues(q.request.incoming, incoming) for q in waiting) else None


def _aliases(incoming: Incoming) -> list[str]:
    if not incoming.message_id:
        return []
    aliases = [incoming.message_id]
    if incoming.may_continue:
        aliases.append(f"paste/{incoming.author.id}")
    return aliases


def latest_alias(place: Place, person: Person) -> str:
    """The conversation that this person last spoke in."""
    return f"latest/{place.topic}/{person.id}"

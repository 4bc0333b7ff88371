"""What a thread remembers of its talk: the transcript, who took part, and in which language."""

import re
import time

from adapters.messages import Incoming, Person, Place
from bot.commands.buttons import FORGET
from bot.commands.parsing import parse_in_thread
from bot.commands.table import COMMANDS
from bot.config.preferences import Language
from bot.limits.access import person_key
from bot.session import transcript
from bot.session.model import Session
from bot.session.transcript import Entry
from bot.store.records import Send, Settle, Upload
from bot.turn.turn import Turn
from pipeline.text.language import evident_language
from pipeline.text.source import source_in

# Tags of posts: the model's own sentences, without and with a question, and a proposal.
ANSWER, QUESTION, PROPOSAL = "answer/", "question/", "proposal/"
_WRITTEN = ("command", "text", "form", "thread")
_GERMAN_COMMANDS = {alias for row in COMMANDS.values() for alias in row.aliases}
# It may be from a file.
_QUOTE = re.compile("[“„].{40,}[”“]")
_DAY = 24 * 3600


async def recent_talk(turn: Turn) -> list[Entry]:
    stored = await turn.services.store.blob(turn.conversation.id, transcript.KEY)
    return transcript.read_transcript(stored)


async def may_answer_a_question(turn: Turn) -> bool:
    """Then a bare "ok" or "yes" is not surely meant for the review."""
    incoming, talk = turn.incoming, [Entry(text=""), *await recent_talk(turn)]
    ours = next(entry for entry in reversed(talk) if not entry.author)
    is_others = not (incoming.speaks_to_bot or talk[-1].author_id == incoming.author.id)
    session, tag = turn.session, turn.replied_to.tag if turn.replied_to else ""
    is_proposed = (
        session and session.proposal and session.proposal.version == session.current.number
    )
    if is_proposed or tag.startswith((QUESTION, PROPOSAL)):
        return True
    return ours.asks or (talk[-1].asks and is_others)


async def remember_turn(turn: Turn) -> None:
    incoming, session, outbox = turn.incoming, turn.session, turn.changes.outbox
    if turn.changes.erase or not (session or (incoming.speaks_to_bot and outbox)):
        return
    talk, author, text = await recent_talk(turn), incoming.author, as_written(incoming)
    if incoming.kind in _WRITTEN:
        name = turn.wording.name(await turn.named(author))
        talk.append(
            Entry(
                author=name,
                author_id=author.id,
                message_id=incoming.message_id,
                text=text,
                asks="?" in text,
            )
        )
    for entry in talk if incoming.kind == "edit" else ():
        entry.text = text if entry.message_id == incoming.message_id else entry.text
    for out in outbox:
        if isinstance(out, Settle) and out.tag.startswith(PROPOSAL) and out.last_line:
            talk.append(Entry(text="".join(span.text for span in out.last_line)))
    talk += [_of_post(turn, out) for out in outbox if isinstance(out, Send | Upload)]
    turn.changes.blobs[transcript.KEY] = transcript.dump_transcript(talk)
    if session and incoming.kind in _WRITTEN:
        await _note_writer(turn, session)


def _of_post(turn: Turn, out: Send | Upload) -> Entry:
    if isinstance(out, Upload):
        return Entry(text=f"[file: {out.name}]")
    asked = turn.session.awaiting.token if turn.session and turn.session.awaiting else ""
    asks = out.tag.startswith((QUESTION, PROPOSAL, FORGET)) or bool(asked and asked in out.tag)
    is_own = out.tag in (ANSWER, QUESTION)
    return Entry(text=out.post.text if is_own else _QUOTE.sub("“…”", out.post.text), asks=asks)


async def _note_writer(turn: Turn, session: Session) -> None:
    incoming, days = turn.incoming, turn.services.settings.retention_days
    is_new = incoming.author.id not in session.languages
    session.languages[incoming.author.id] = turn.language
    if incoming.author.id and (is_new or days):
        space, now = took_part(incoming.place, incoming.author), str(time.time())
        await turn.services.store.shared.put(space, turn.conversation.id, now, days and days * _DAY)


def took_part(place: Place, person: Person) -> str:
    """The shared space with the conversations in which this person wrote, and since when."""
    return f"took-part/{person_key(place, person)}"


def as_written(incoming: Incoming) -> str:
    """With only the names of files and pasted diagrams, whose text must never ask for anything."""
    pasted = source_in(incoming.text)
    words = f"{pasted.words}\n[diagram source]" if pasted else incoming.text
    return "\n".join([words, *(f"[file: {file.name}]" for file in incoming.attachments)]).strip()


def writers_language(turn: Turn) -> Language:
    """Words that do not show it leave it as it was, for this person or else for the thread."""
    incoming, session = turn.incoming, turn.session
    text = "" if incoming.kind == "button" else incoming.fields.get("text", incoming.text)
    command, pasted = parse_in_thread(text), source_in(text)
    if (command or incoming.kind == "command") and _GERMAN_COMMANDS & {*text.lower().split()[:1]}:
        return "de"
    is_prose = command is None or command.name in ("draw", "check")
    known = session.languages if session else {}
    return (
        (evident_language(pasted.words if pasted else text) if is_prose else None)
        or known.get(incoming.author.id)
        or next(iter(known.values()), "en")
    )

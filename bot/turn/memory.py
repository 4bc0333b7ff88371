"""What a thread remembers of its talk: the transcript, who took part, and in which language."""

import time

from adapters.messages import Incoming, Person, Place
from bot.commands.parsing import parse_in_thread
from bot.commands.table import COMMANDS
from bot.config.preferences import Language
from bot.limits.access import person_key
from bot.session import transcript
from bot.session.transcript import Entry
from bot.store.records import Send, Upload
from bot.turn.turn import Turn
from pipeline.text.language import evident_language
from pipeline.text.source import source_in

# Tags of posts that may end in a question.
ANSWER = "answer/"
PROPOSAL = "proposal/"
_GERMAN_COMMANDS = {alias for row in COMMANDS.values() for alias in row.aliases}


async def recent_talk(turn: Turn) -> list[Entry]:
    stored = await turn.services.store.blob(turn.conversation.id, transcript.KEY)
    return transcript.read_transcript(stored)


async def may_answer_a_question(turn: Turn) -> bool:
    """Then a bare "ok" or "yes" is not surely meant for the review."""
    incoming, (*_, last) = turn.incoming, [Entry(text=""), *await recent_talk(turn)]
    is_others = not (incoming.speaks_to_bot or last.author_id == incoming.author.id)
    return last.asks and (is_others or not last.author)


async def remember_turn(turn: Turn) -> None:
    incoming, session, outbox = turn.incoming, turn.session, turn.changes.outbox
    if turn.changes.erase or not (session or (incoming.speaks_to_bot and outbox)):
        return
    entries = []
    if incoming.kind in ("command", "text", "form", "thread"):
        name, text = turn.wording.name(await turn.named(incoming.author)), as_written(incoming)
        entries.append(
            Entry(author=name, author_id=incoming.author.id, text=text, asks="?" in text)
        )
    for out in outbox:
        if isinstance(out, Upload):
            entries.append(Entry(text=f"[file: {out.name}]"))
        elif isinstance(out, Send):
            asks = out.tag.startswith((ANSWER, PROPOSAL)) and bool({*"?？"} & {*out.post.text})
            entries.append(Entry(text=out.post.text, asks=asks))
    if not entries:
        return
    whole = [*await recent_talk(turn), *entries]
    turn.changes.blobs[transcript.KEY] = transcript.dump_transcript(whole)
    if session:
        if incoming.author.id and incoming.author.id not in session.languages:
            space = took_part(incoming.place, incoming.author)
            await turn.services.store.shared.put(space, turn.conversation.id, str(time.time()))
        session.languages[incoming.author.id] = turn.language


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
    if text.strip().lower() in _GERMAN_COMMANDS:
        return "de"
    command, pasted = parse_in_thread(text), source_in(text)
    is_prose = command is None or command.name == "draw"
    known = session.languages if session else {}
    return (
        (evident_language(pasted.words if pasted else text) if is_prose else None)
        or known.get(incoming.author.id)
        or next(iter(known.values()), "en")
    )

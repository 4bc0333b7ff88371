"""Coming back to a diagram: `list`, `search`, and carrying one on in a new thread."""

from itertools import islice

from adapters.messages import Button
from bot.commands.buttons import CARRY_ON, CARRY_ON_CONFIRMED, SHOW, Press
from bot.handlers.starting import start_from_source
from bot.limits.access import person_key
from bot.locale.wording import clipped, lines
from bot.store.base import Conversation
from bot.turn.memory import took_part
from bot.turn.turn import Turn
from bot.views.listing import Listed, diagram_lines, diagrams_in, in_rows, title_of
from diagram.io.files import dump_diagram, load_diagram
from diagram.summary import element_names
from diagram.types import Diagram
from diagram.types.source import SourceDiagram

_LISTED = 10
# Of this chat's threads, and of the person's.
_SEARCHED = 500
_QUOTED = 80


async def list_diagrams(turn: Turn, _: str) -> None:
    threads = await turn.services.store.in_chat(turn.conversation.place.chat_key, _LISTED)
    if not (found := list(islice(diagrams_in(threads), _LISTED))):
        turn.say("list.empty")
        return
    buttons = [
        Button(
            label=turn.wording.plain("button.show", index=index),
            value=Press(one.conversation.id, "", f"{SHOW}={one.version.belongs_to}").value,
        )
        for index, one in enumerate(found, 1)
    ]
    text = turn.wording.text("list.title", diagrams=diagram_lines(turn.wording, found))
    turn.post(text, in_rows(buttons, 5))


async def search(turn: Turn, words: str) -> None:
    if not words:
        turn.say("search.usage")
        return
    if not await turn.admits("questions"):
        return
    wording, place = turn.wording, turn.incoming.place
    # An answer to a slash command is seen only by its sender.
    is_alone = place.private or bool(place.fallback and not turn.session)
    threads = await turn.services.store.in_chat(place.chat_key, _SEARCHED)
    threads += await _elsewhere(turn) if is_alone else []
    found: list[Listed] = []
    for one in sorted(diagrams_in(threads), key=lambda one: -one.version.at):
        if len(found) < _LISTED and await _matches(turn, one, words.casefold().split()):
            found.append(one)
    text = wording.text(
        "search.title" if found else "search.nothing",
        words=clipped(words, _QUOTED),
        diagrams=diagram_lines(wording, found),
    )
    buttons = [
        _button(wording.plain("button.carry_on", index=index), one)
        for index, one in enumerate(found, 1)
    ]
    turn.post(
        lines(text, () if is_alone else wording.text("search.only_here")), in_rows(buttons, 3)
    )


async def carry_on(turn: Turn, press: Press) -> None:
    """Asks first, since the diagram may come from a chat that others here are not in."""
    if turn.session and turn.session.versions:
        turn.whisper("stale_button")
        return
    verb, _, number = press.action.partition("=")
    source = await turn.services.store.load(press.token)
    is_open = source and (
        source.place.chat_key == turn.incoming.place.chat_key
        or source.id in (thread.id for thread in await _elsewhere(turn))
    )
    diagrams = diagrams_in([source] if source and is_open else [])
    found = next((d for d in diagrams if str(d.version.belongs_to) == number), None)
    if not (found and (diagram := await _load(turn, found))):
        turn.whisper("search.gone")
    elif verb != CARRY_ON_CONFIRMED:
        question = turn.wording.text("search.confirm", title=title_of(turn.wording, found.version))
        turn.post(
            question, [[_button(turn.wording.plain("button.confirm"), found, CARRY_ON_CONFIRMED)]]
        )
    else:
        diagram.evidence = []
        for item in diagram.items():
            item.evidence = []
        turn.incoming = turn.incoming.model_copy(update={"text": ""})
        await start_from_source(turn, diagram.type, dump_diagram(diagram), "")


def _button(label: str, found: Listed, verb: str = CARRY_ON) -> Button:
    action = f"{verb}={found.version.belongs_to}"
    return Button(label=label, value=Press("", found.conversation.id, action).value)


async def _elsewhere(turn: Turn) -> list[Conversation]:
    """The threads of other chats that the sender started or wrote in."""
    store, place, person = turn.services.store, turn.incoming.place, turn.incoming.author
    if not person.id:
        return []
    threads = {one.id: one for one in await store.owned_by(person_key(place, person), _SEARCHED)}
    space = took_part(place, person)
    joined = await store.shared.items(space)
    latest = sorted(joined.keys() - threads.keys(), key=lambda id_: -float(joined[id_]))
    for id_ in latest[:_SEARCHED]:
        if thread := await store.load(id_):
            threads[id_] = thread
        else:
            await store.shared.delete(space, id_)
    return [thread for thread in threads.values() if thread.place.chat_key != place.chat_key]


async def _matches(turn: Turn, one: Listed, words: list[str]) -> bool:
    if (diagram := await _load(turn, one)) is None:
        return False
    content = [diagram.text] if isinstance(diagram, SourceDiagram) else element_names(diagram)
    names = " ".join((diagram.title, *content)).casefold()
    return all(word in names for word in words)


async def _load(turn: Turn, one: Listed) -> Diagram | None:
    """None if it has just been deleted."""
    stored = await turn.services.store.blob(one.conversation.id, one.version.diagram)
    return load_diagram(stored.decode()).diagram if stored else None

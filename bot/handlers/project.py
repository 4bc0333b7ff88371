"""The diagrams of one thread: listing them, switching between them, and excerpts."""

import re
from collections.abc import Sequence

from adapters.messages import File
from bot.commands.buttons import EXCERPT, SHOW
from bot.handlers.jobs import present_again
from bot.locale.wording import clipped
from bot.session.model import Excerpt
from bot.turn.turn import Turn
from bot.views.listing import Listed, diagram_lines, in_rows
from bot.views.reviews import file_stem
from diagram.core.editor import name_key
from diagram.core.naming import verbatim
from diagram.excerpts import excerpt, neighbours
from diagram.types import Diagram
from pipeline.text.matching import same_name
from render.options import RenderOptions
from render.types.table import attached_formats

_MOST_EXCERPTS = 20
_TITLE_LENGTH = 60


async def diagrams(turn: Turn, number: str) -> None:
    session, wording = turn.open_session, turn.wording
    if number.isdecimal() and 1 <= int(number) <= len(session.diagrams):
        session.focus = int(number)
        await present_again(turn)
        return
    own = [Listed(turn.conversation, head.author, head) for head in session.heads]
    entries = diagram_lines(wording, own, linked=False)
    actions = [f"{SHOW}={head.belongs_to}" for head in session.heads]
    for index, part in enumerate(session.excerpts):
        entries.append(
            wording.text("excerpt.line", index=len(entries) + 1, title=part.title, of=part.of)
        )
        actions.append(f"{EXCERPT}={index}")
    buttons = [
        turn.button(verbatim(wording.plain("button.show", index=index)), action)
        for index, action in enumerate(actions, 1)
    ]
    turn.post(wording.text("diagrams.title", diagrams=entries), in_rows(buttons, 5))


async def focus(turn: Turn, words: str) -> None:
    diagram = await turn.diagram_of(turn.open_session.current)
    if not (ids := ids_named(diagram, names_in(diagram, words))):
        turn.say("focus.usage")
        return
    title = ", ".join(element.name for element in diagram.elements() if element.id in ids)
    await add_excerpt(turn, title, sorted({*ids} | neighbours(diagram, ids)))


def names_in(diagram: Diagram, words: str) -> list[str]:
    """Between commas, or else between spaces."""
    names = re.split(r"\s*,\s*", re.sub(r"(?i)^(?:on|auf) ", "", words.strip(" .!")))
    return names if ids_named(diagram, names) else names[0].split() if not names[1:] else []


def ids_named(diagram: Diagram, names: Sequence[str]) -> list[str]:
    """Nothing unless every name is an element's."""
    known = {name_key(element.name): element.name for element in diagram.elements()}
    meant = {known.get(name_key(name)) or same_name(name, known.values()) for name in names}
    return [] if not all(meant) else [e.id for e in diagram.elements() if e.name in meant]


async def add_excerpt(turn: Turn, title: str, ids: list[str]) -> None:
    session = turn.open_session
    part = Excerpt(of=session.focus, title=clipped(title, _TITLE_LENGTH), ids=ids)
    await _post(turn, part)
    others = [
        other for other in session.excerpts if (other.of, other.title) != (part.of, part.title)
    ]
    session.excerpts = [*others, part][-_MOST_EXCERPTS:]


async def show_excerpt(turn: Turn, index: str) -> None:
    excerpts = turn.open_session.excerpts
    if index.isdecimal() and int(index) < len(excerpts):
        await _post(turn, excerpts[int(index)])


async def _post(turn: Turn, part: Excerpt) -> None:
    version = turn.open_session.heads[part.of - 1]
    whole = await turn.diagram_of(version)
    diagram = excerpt(whole, part.ids, part.title)
    if not diagram.elements():
        turn.say("focus.usage")
        return
    options = RenderOptions(formats=attached_formats(diagram.type, ("png", "uxf")))
    files = dict((await turn.stoppable(turn.services.drawer.draw(diagram, options))).files)
    stem = f"{file_stem(version.model_copy(update={'title': part.title}))}-excerpt"
    picture = File(name=f"{stem}.png", content=files.pop("png"))
    for extension, content in files.items() if version.stage in ("final", "saved") else ():
        turn.upload(f"{stem}.{extension}", content)
    turn.post(
        turn.wording.text("excerpt.heading", title=part.title, version=version.number),
        picture=picture,
    )

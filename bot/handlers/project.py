"""The diagrams of one thread: listing them, switching between them, and excerpts."""

import re
from collections.abc import Sequence

from adapters.messages import File
from bot.commands.buttons import SHOW
from bot.handlers.jobs import present_again, run_job
from bot.locale.wording import clipped, lines
from bot.session.model import Excerpt, Job
from bot.turn.turn import Turn
from bot.views.listing import Listed, diagram_lines, in_rows
from bot.views.reviews import about, bullets, file_stem
from diagram.core.base import FROM_CODE
from diagram.core.editor import name_key
from diagram.core.naming import verbatim
from diagram.excerpts import excerpt, neighbours
from diagram.types import Diagram
from pipeline.text.matching import same_name
from render.options import Format, RenderOptions
from render.types.table import attached_formats

_MOST_EXCERPTS = 20
_TITLE_LENGTH = 60


async def diagrams(turn: Turn, number: str) -> None:
    """The excerpts are numbered after the diagrams."""
    session, wording = turn.open_session, turn.wording
    chosen, count = int(number) if number.isdecimal() else 0, len(session.diagrams)
    if 0 < chosen <= count:
        session.focus = chosen
        await present_again(turn)
        return
    if 0 < chosen - count <= len(session.excerpts):
        await _post(turn, session.excerpts[chosen - count - 1])
        return
    own = [Listed(turn.conversation, head.author, head) for head in session.heads]
    entries = diagram_lines(wording, own, linked=False) + [
        wording.text("excerpt.line", index=index, title=part.title, of=part.of)
        for index, part in enumerate(session.excerpts, count + 1)
    ]
    buttons = [
        turn.button(verbatim(wording.plain("button.show", index=index)), f"{SHOW}={index}")
        for index in range(1, len(entries) + 1)
    ]
    turn.post(wording.text("diagrams.title", diagrams=entries), in_rows(buttons, 5))


async def focus(turn: Turn, words: str) -> None:
    version = turn.open_session.current
    diagram = await turn.diagram_of(version)
    if version.code and FROM_CODE in diagram.opaque and words:
        # The code knows more than its diagram shows.
        author = await turn.named(turn.incoming.author)
        if await turn.admits("diagrams"):
            await run_job(
                turn,
                Job(kind="start", author=author, type=version.type, words=words, code=version.code),
            )
        return
    if not (ids := ids_in(diagram, words)):
        turn.say("focus.source" if diagram.type == "source" else "focus.usage")
        return
    title = ", ".join(element.name for element in diagram.elements() if element.id in ids)
    await add_excerpt(turn, title, sorted({*ids} | neighbours(diagram, ids)))


def ids_in(diagram: Diagram, words: str) -> list[str]:
    """Of the names between commas, or else between spaces."""
    names = re.split(r"\s*,\s*", re.sub(r"(?i)^(?:on|auf) ", "", words.strip(" .!")))
    return ids_named(diagram, names) or ([] if names[1:] else ids_named(diagram, names[0].split()))


def ids_named(diagram: Diagram, names: Sequence[str]) -> list[str]:
    """Nothing unless every name is an element's."""
    known = {name_key(element.name): element.name for element in diagram.elements()}
    meant = {known.get(name_key(name)) or same_name(name, known.values()) for name in names}
    return [] if not all(meant) else [e.id for e in diagram.elements() if e.name in meant]


async def add_excerpt(
    turn: Turn, title: str, ids: list[str], formats: Sequence[Format] = ()
) -> None:
    session = turn.open_session
    part = Excerpt(of=session.focus, title=clipped(title, _TITLE_LENGTH), ids=ids)
    await _post(turn, part, formats)
    others = [
        other for other in session.excerpts if (other.of, other.title) != (part.of, part.title)
    ]
    session.excerpts = [*others, part][-_MOST_EXCERPTS:]


async def _post(turn: Turn, part: Excerpt, formats: Sequence[Format] = ()) -> None:
    turn.open_session.focus = part.of
    version = turn.open_session.current
    diagram = excerpt(await turn.diagram_of(version), part.ids, part.title)
    if not diagram.elements():
        turn.say("focus.usage")
        return
    editable = (
        attached_formats(diagram.type, ("uxf",)) if version.stage in ("final", "saved") else ()
    )
    options = RenderOptions(formats=tuple(dict.fromkeys(("png", *editable, *formats))))
    rendered = await turn.stoppable(turn.services.drawer.draw(diagram, options))
    stem = f"{file_stem(version.model_copy(update={'title': part.title}))}-excerpt"
    for extension, content in rendered.files.items():
        if extension != "png":
            turn.upload(f"{stem}.{extension}", content, about(turn))
    heading = turn.wording.text("excerpt.heading", title=part.title, version=version.number)
    picture = File(name=f"{stem}.png", content=rendered.files["png"])
    text = lines(heading, bullets(turn.wording, rendered.warnings))
    turn.post(text, tag=about(turn), picture=picture)

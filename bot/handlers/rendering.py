"""`render`, and other messages that are diagram source: from the message to a job."""

import re
from difflib import get_close_matches

from adapters.messages import Person
from bot.commands.parsing import Call
from bot.commands.render_arguments import RenderRequest, read_arguments
from bot.handlers import source_types, starting, versions
from bot.handlers.jobs import run_job
from bot.handlers.render_job import ACTION, offer_matches, render_job
from bot.session.model import Job, Session
from bot.store.records import Settle
from bot.turn.attachments import read_attachments
from bot.turn.picture_cache import drawer_of
from bot.turn.turn import Turn
from diagram.types.source import SourceDiagram
from pipeline.foreign.renderer import source_of
from pipeline.request import source_files
from pipeline.text.captions import is_caption
from pipeline.text.source import has_label, source_in
from render.engines.catalogue import UnknownNameError, language_of, type_named, type_of_file
from render.engines.finding import detect, find_sources
from render.engines.templates import template

# No source is only words, with three of them on its first line.
_SENTENCES = re.compile(r"(?=(?:\S++ ++){2}\S)(?:[\w\s,.!?'’]|\b-\b)++")


async def render(turn: Turn, argument: str) -> None:
    request = read_arguments(argument, await turn.services.drawer.sources.engines.added_types())
    has_source = bool(request.text or turn.incoming.has_attachments)
    if not has_source and (diagram := await _current_source(turn)) and request.options:
        await _set_options(turn, diagram, request)
    elif _is_prose(request, argument) and not turn.incoming.has_attachments:
        await starting.start(turn, None, argument)
    else:
        await _start(turn, request)


async def is_feedback(turn: Turn, command: Call) -> bool:
    """Under a diagram, as "render bigger", "render A -> B dashed" and "types missing" are."""
    incoming, argument = turn.incoming, command.argument
    is_reply = incoming.kind != "command" and turn.session and turn.session.versions
    if not (is_reply and command.name in ("render", "types") and argument):
        return False
    types = [info.name for info in await turn.services.drawer.sources.engines.types()]

    def is_type(word: str) -> bool:
        return bool(type_named(word, types) or get_close_matches(word, types, cutoff=0.8))

    if command.name == "types":
        return not is_type(argument)
    request = read_arguments(argument, types)
    if incoming.has_attachments or request.options or "`" in argument:
        return False
    if request.type:
        return not (is_type(request.type) or detect(request.text))
    return bool(request.text) and not (detect(request.text) or source_in(request.text))


async def takes_message(turn: Turn) -> bool:
    """Handles a message that is no command, if it answers `render` or changes its picture."""
    session, text = turn.session, turn.incoming.text
    waiting = await _waiting(turn)
    if waiting and session and session.awaiting and _is_from(turn, session.awaiting.author):
        session.awaiting = None
        answer = waiting.model_copy(update={"text": text})
        is_source = turn.incoming.has_attachments or _may_be_source(answer)
        if is_source and not (waiting.text or waiting.files):
            await _start(turn, answer)
            return True
    diagram = await _current_source(turn)
    return diagram is not None and await _takes_reply(turn, diagram)


async def on_button(turn: Turn, token: str, action: str) -> None:
    what, _, name = action.removeprefix(ACTION).partition("/")
    if what == "about":
        await source_types.show_types(turn, name)
        return
    types = await turn.services.drawer.sources.engines.types()
    found = template(name, {t.name: t.example for t in types}) if what == "start" else None
    request = await _waiting(turn)
    if found and turn.session:
        request = RenderRequest(type=found[0], text=found[1], is_template=True)
    elif request and what in ("type", "theme", "engine") and turn.open_session.awaits(token):
        request = request.model_copy(update={what: name})
    else:
        turn.whisper("stale_button")
        return
    turn.changes.outbox.append(Settle(tag=ACTION + token))
    turn.open_session.awaiting = None
    if not (request.text or request.files) and (diagram := await _current_source(turn)):
        await _set_options(turn, diagram, request)
    else:
        await _start(turn, request)


async def _start(turn: Turn, request: RenderRequest) -> None:
    author = await turn.named(turn.incoming.author)
    if not await turn.admits("diagrams"):
        return
    needs_thread = turn.session is None and starting.needs_thread(turn)
    turn.session = turn.session or Session(requester=author)
    if needs_thread:
        starting.open_thread(turn, "source", request.text)
        return
    request.files += source_files(await read_attachments(turn, sight=""))
    if turn.incoming.may_continue:
        turn.say("paste_may_be_cut")
    await run_job(turn, render_job(turn, author, request))


async def _takes_reply(turn: Turn, diagram: SourceDiagram) -> bool:
    text, files = turn.incoming.text, turn.incoming.attachments
    if files and "```" not in text and not detect(text):
        if not (is_caption(text) or any(type_of_file(file.name) for file in files)):
            return False
        # The words are a caption, and each file tells its own language.
        request = RenderRequest(format=diagram.format, scale=diagram.scale)
        if {type_of_file(file.name) for file in files} == {language_of(diagram.language)}:
            request.theme, request.engine = source_of(diagram).theme, source_of(diagram).engine
        await _start(turn, request)
        return True
    is_block = text.lstrip().startswith("```") and text.rstrip().endswith("```")
    if is_block or source_in(text):
        found = find_sources(text)
        # New source is drawn as the old was, unless it is plainly in another language.
        marked = {detect(source.text) for source in found} - {None}
        is_same = found and marked <= {language_of(diagram.language)} and not has_label(text)
        is_same = is_same or {source.type for source in found} == {language_of(diagram.language)}
        kept = source_of(diagram)
        request = RenderRequest(text=text, format=diagram.format, scale=diagram.scale)
        if is_same:
            request.type, request.theme, request.engine = kept.type, kept.theme, kept.engine
        await _start(turn, request)
        return True
    if re.fullmatch(r"(?i)(?:(?:theme|thema|format|scale|maßstab|engine)[ =:]+[\w.,-]+ *)+", text):
        await _set_options(turn, diagram, read_arguments(text))
        return True
    return False


async def _set_options(turn: Turn, diagram: SourceDiagram, request: RenderRequest) -> None:
    changed = diagram.model_copy(update=request.options)
    changed.theme = changed.theme.removeprefix("default")
    try:
        await turn.stoppable(drawer_of(turn).sources.redraw(changed, (changed.format,)))
    except UnknownNameError as error:
        author = await turn.named(turn.incoming.author)
        offer_matches(turn, render_job(turn, author, request), error)
        return
    if changed == diagram:
        turn.say("render.unchanged")
    else:
        await versions.show_as(turn, changed)


async def _current_source(turn: Turn) -> SourceDiagram | None:
    session = turn.session
    if not (session and session.versions and session.current.type == "source"):
        return None
    diagram = await turn.diagram_of(session.current)
    return diagram if isinstance(diagram, SourceDiagram) else None


async def _waiting(turn: Turn) -> RenderRequest | None:
    """A request that still needs its source, or a name put right."""
    job: Job | None = turn.session.awaiting if turn.session else None
    if not (job and job.kind == "render"):
        return None
    return RenderRequest.model_validate_json(await turn.kept(job.requirements))


def _is_from(turn: Turn, person: Person) -> bool:
    return turn.incoming.author.id == person.id


def _may_be_source(request: RenderRequest) -> bool:
    """Someone who was asked for source may go on with something else."""
    return "`" in request.text or (
        not _SENTENCES.fullmatch(request.text)
        and bool(request.type or any(source.type for source in find_sources(request.text)))
    )


def _is_prose(request: RenderRequest, argument: str) -> bool:
    # "Flowchart of the checkout" and "class diagram for a shop" open as source does.
    is_open = language_of(type_named(request.type or "") or "mermaid") in ("mermaid", "plantuml")
    if is_open and request.text and not request.options and _SENTENCES.fullmatch(argument):
        return True
    is_bare = not (request.type or request.options or "```" in request.text)
    is_worded = len(request.text.split()) > 2
    return is_bare and is_worded and not any(s.type for s in find_sources(request.text))

"""Drawing the sources of a request. Each picture becomes a version, and the last is presented."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

from adapters.messages import Button, Person
from bot.commands.buttons import Press
from bot.commands.render_arguments import RenderRequest
from bot.locale.wording import Text, lines, literal, paragraphs
from bot.session.model import Job
from bot.turn.picture_cache import drawer_of
from bot.turn.pipeline_run import run_graph
from bot.turn.turn import Turn
from bot.turn.versioning import record_steps
from bot.views.listing import in_rows
from bot.views.reviews import FAILURE, bullets, file_stem, present
from diagram.core.notice import Notice, UserError
from diagram.diff import changes
from diagram.io.files import load_diagram
from diagram.types import Diagram
from diagram.types.source import SourceDiagram
from pipeline.agents.source_editor import render_or_repair
from pipeline.drafting.brief import Brief
from pipeline.foreign.engines import NATIVE
from pipeline.foreign.renderer import MOST_SOURCES
from pipeline.foreign.results import Drawn, NotDrawnError
from pipeline.foreign.run import SOURCE_FORMATS
from pipeline.llm.asking import Usage
from pipeline.state import Show, Stage, State, Step
from render.engines.catalogue import UnknownNameError, language_of, title_in
from render.engines.finding import Source
from render.engines.templates import template_name
from render.options import Format, Rendered

# What our buttons' actions and their posts' tags start with.
ACTION = "src/"
# What Telegram's 64 bytes leave for an action.
_LONGEST_ACTION = 32
_BUTTONS_IN_A_ROW = 4
_AT_ONCE = 4


@dataclass(frozen=True)
class _Picture:
    source: Source
    drawn: Drawn
    usage: Usage


def render_job(turn: Turn, author: Person, request: RenderRequest) -> Job:
    return Job(kind="render", author=author, requirements=turn.keep(request.model_dump_json()))


async def run(turn: Turn, job: Job) -> None:
    request = RenderRequest.model_validate_json(await turn.kept(job.requirements))
    try:
        sources = await _sources_in(turn, request)
    except UnknownNameError as error:
        offer_matches(turn, job, error)
        return
    if not sources:
        turn.open_session.awaiting = job.model_copy(
            update={"requirements": turn.keep(_without_source(request).model_dump_json())}
        )
        turn.post(turn.wording.text("render.ask_for_source"), asks_reply=True)
        return
    turn.status.show("generator")
    results = await turn.stoppable(_draw_all(turn, request, sources[:MOST_SOURCES]))
    pictures = [result for result in results if isinstance(result, _Picture)]
    if not pictures and isinstance(unknown := results[0], UnknownNameError):
        offer_matches(turn, job, unknown)
        return
    if len(results) == 1 and isinstance(only := results[0], NotDrawnError) and only.may_pass:
        raise only
    if len(sources) > MOST_SOURCES:
        turn.say("render.too_many", count=len(sources), limit=MOST_SOURCES)
    for number, result in enumerate(results, 1):
        place = turn.wording.text("render.place", number=number, count=len(results))
        if isinstance(result, UserError):
            _post_failure(turn, place if len(results) > 1 else (), result)
        else:
            await _post(turn, job, request, result, () if result is pictures[-1] else place)


def offer_matches(turn: Turn, job: Job, error: UnknownNameError) -> None:
    turn.open_session.awaiting = job.model_copy(update={"token": turn.token})
    rows = name_buttons(turn, error.what, error.matches)
    turn.post(turn.wording.error(error), rows, tag=ACTION + turn.token)


def name_buttons(turn: Turn, what: str, names: tuple[str, ...]) -> list[Sequence[Button]]:
    buttons = [
        Button(label=name, value=Press(turn.conversation.id, turn.token, action).value)
        for name in names
        if len((action := f"{ACTION}{what}/{name}").encode()) <= _LONGEST_ACTION
    ]
    return in_rows(buttons, _BUTTONS_IN_A_ROW)


def _without_source(request: RenderRequest) -> RenderRequest:
    return request.model_copy(update={"text": "", "files": []})


async def _sources_in(turn: Turn, request: RenderRequest) -> list[Source]:
    found = await turn.services.drawer.sources.find_all(request.text, request.files, request.type)
    return [replace(source, theme=request.theme, engine=request.engine) for source in found]


async def _draw_all(
    turn: Turn, request: RenderRequest, sources: list[Source]
) -> list[_Picture | UserError]:
    renderer, slots = drawer_of(turn).sources, asyncio.Semaphore(_AT_ONCE)
    formats = (cast(Format, request.format or "png"),)

    async def draw(source: Source) -> _Picture | UserError:
        asker = replace(turn.asker(), usage=Usage())
        # A chat shows no line numbers, so they count from each block's start.
        source = replace(source, first_line=1)
        try:
            async with slots:
                drawn = await render_or_repair(renderer, asker, source, formats, request.scale or 2)
        except UserError as error:
            return error
        return _Picture(source, drawn, asker.usage)

    return await asyncio.gather(*map(draw, sources))


async def _post(
    turn: Turn, job: Job, request: RenderRequest, picture: _Picture, place: Text
) -> None:
    """With a `place` among others, it gets only a short note."""
    session, wording, drawn = turn.open_session, turn.wording, picture.drawn
    before = await turn.diagram_of(session.current) if session.versions else None
    diagram = _as_diagram(turn, request, picture)
    stage: Stage = "final" if drawn.imported else "saved"
    state = State(Brief(""), stage=stage, type=diagram.type, diagram=diagram)
    if drawn.imported and not place:
        state = await run_graph(turn, state, Show(diagram, stage))
    if state.rendered is None or request.format or request.scale:
        state.rendered = Rendered(drawn.files, credit=drawn.credit)
    state.steps, state.notices = (Step("import", stage, diagram, picture.usage),), drawn.warnings
    if request.is_template:
        state.notices += (Notice("This is a template, not your diagram. Reply to change it."),)
    await record_steps(turn, job, state)
    if drawn.changes:
        how = "render.repaired" if picture.usage.calls else "render.mended"
        turn.post(lines(wording.text(how), bullets(wording, drawn.changes)))
    if not place:
        is_next = before and before.type == "source" and turn.incoming.kind == "text"
        is_next = is_next and diagram.type == "source" and len(request.text.split("```")) <= 3
        await present(turn, state, changed=changes(before, diagram) if before and is_next else ())
        return
    version = session.current
    for extension, content in drawn.files.items():
        turn.upload(f"{file_stem(version)}-v{version.number}.{extension}", content)
    note = wording.text("render.one_of", place=place, version=version.number, credit=drawn.credit)
    turn.post(lines(note, bullets(wording, state.notices)))


def _as_diagram(turn: Turn, request: RenderRequest, picture: _Picture) -> Diagram:
    drawn = picture.drawn
    if drawn.imported:
        diagram = load_diagram(drawn.imported).diagram
        is_unstyled = language_of(drawn.type) in SOURCE_FORMATS
        return diagram.in_style(turn.preferences.style) if is_unstyled else diagram
    themes = {"theme": drawn.theme or "", "engine": (request.engine or "").removeprefix(NATIVE)}
    title = turn.wording.plain("render.template_title") if request.is_template else ""
    source = SourceDiagram(
        language=drawn.type, text=drawn.text, title=title or title_in(drawn.text)
    )
    return source.model_copy(update=request.options | themes)


def _post_failure(turn: Turn, place: Text, error: UserError) -> None:
    wording = turn.wording
    causes = lines(place, *(literal(wording.notice(notice)) for notice in error.notices))
    if not (isinstance(error, NotDrawnError) and error.refusal):
        turn.post(causes, tag=FAILURE)
        return
    name = template_name(str(error.source.type), error.source.text)
    offers = [
        button.model_copy(update={"label": wording.plain("button.template")})
        for row in name_buttons(turn, "start", (name,))
        for button in row
    ]
    text = paragraphs(causes, wording.text("render.offer_template"))
    turn.post(text, [offers], tag=FAILURE)

"""Drawing with nobody to ask: what `draw` does."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from bot.config.settings import Settings
from bot.locale.wording import Wording
from diagram.core.naming import verbatim
from diagram.core.notice import Notice
from diagram.types import SPECS, Diagram, DiagramType, diagram_type
from diagram.types.source import SourceDiagram
from pipeline.agents.source_editor import edit_source
from pipeline.agents.tutor import explain
from pipeline.code.choice import Choice, Read
from pipeline.code.files import packed
from pipeline.drafting.brief import ALL_AREAS, Brief
from pipeline.evidence.tracing import assumed
from pipeline.from_code import FromCode, from_code, styled
from pipeline.intake.documents import Progress, Received
from pipeline.intake.origins import Requirements
from pipeline.intake.reading import Reading, read_files
from pipeline.intake.repositories import fetch, without_addresses
from pipeline.intake.seeing import Eyes
from pipeline.intake.tables.reading import is_table
from pipeline.intake.text import check_length
from pipeline.llm.asking import Asker
from pipeline.request import WORDS_UNUSED, Request, clarified, further_diagrams, read_request
from pipeline.state import ALL_REVIEWS, Agent, Feedback, State, Tools
from pipeline.text.secrets import mask, masked_in_message
from render.engines.finding import Source
from render.options import Format, RenderOptions
from render.types.table import possible_formats, why_not
from umlbot.rendering import as_result, known_formats, result_of
from umlbot.result import Result, UmlbotError
from umlbot.workshop import Workshop, open_workshop


async def draw_text(
    settings: Settings,
    text: str,
    type_: str | None,
    formats: Sequence[str] | None,
    report: Callable[[str], None] = lambda _: None,
    *,
    files: Sequence[str | Received] = (),
    area: int | None = None,
    diagram: str = "",
    is_local: bool = False,
    opened: Workshop | None = None,
) -> Result:
    """With the source of a `diagram`, the text says how to change it.

    Only a caller that `is_local`, and so could read the settings, gets private repositories.
    """
    wording, preferences = Wording("en"), settings.defaults
    wanted, text = known_formats(formats), text.strip()
    state = State(
        Brief(
            "",
            preferences.preset == "technical",
            area=area,
            readable_elements=settings.readable_elements,
        ),
        type=diagram_type(type_) if type_ else None,
        style=preferences.style,
        skipped_reviews=ALL_REVIEWS,
    )
    check_length(text, settings.max_text_characters)
    words, source = mask(text), mask(diagram)
    text, diagram, secrets = words.text, source.text, (*words.found, *source.found)
    if not (text or files):
        raise UmlbotError(f"The text is empty. {wording.plain('ask_for_description')}")

    def show(activity: Agent | Notice) -> None:
        report(
            str(activity) if isinstance(activity, Notice) else wording.plain(f"status.{activity}")
        )

    async with nullcontext(opened) if opened else open_workshop(settings) as workshop:
        asker = workshop.asker()
        tools = Tools(asker, workshop.drawer, wanted, show, settings.templates_dir)
        request = await _read(workshop, text, files, state.type, tools, diagram, is_local)
        is_whole = False
        if request.start == "code":
            found = await _from_code(settings, request, state, tools)
            state.type, state.notices = found.choice.type, (*request.notices, *found.read.notices)
            if found.read.diagram:
                return await _code_result(
                    state, found.read, tools, report, are_named=formats is not None
                )
            request = Request("draft", requirements=found.requirements)
            is_whole = bool(found.choice.start)
            state.brief = replace(state.brief, area=ALL_AREAS if is_whole else area)
        # Here, so that nothing else waits for LangGraph to load.
        from pipeline.graph import advance

        given = Requirements(request.source) if request.source else request.requirements
        check_length(given.text, settings.max_text_characters)
        if request.then or (request.start == "draft" and not await is_table(given, state.type)):
            await workshop.announce_models(report)
        if request.start == "render":
            return await _rendered(request, tools, secrets)
        state = await advance(replace(state, brief=state.brief.about(given)), tools)
        edits, notices = (
            await _settled(request, asker, state.draft)
            if state.diagram
            else (False, [*request.notices])
        )
        if edits:
            added = state.brief.about(request.requirements) if request.requirements.text else None
            state = await advance(state, tools, Feedback(request.words, added))
        state.notices += tuple(notices)
        state.areas = () if is_whole else state.areas
    _report_choices(state, wording, report)
    state.notices += (masked_in_message(secrets),) if secrets else ()
    return _result(state, wording, wanted, are_named=formats is not None)


async def _from_code(settings: Settings, request: Request, state: State, tools: Tools) -> FromCode:
    choice, limits = Choice(state.type, area=state.brief.area), settings.reading_limits
    code = packed(request.code)
    return await from_code(
        code, request.words, choice, tools.asker, limits, settings.readable_elements
    )


async def _code_result(
    state: State, read: Read, tools: Tools, report: Callable[[str], None], *, are_named: bool
) -> Result:
    assert read.diagram
    state.diagram, state.areas = styled(read.diagram, state.style), read.areas
    options = RenderOptions(formats=possible_formats(state.diagram.type, tools.formats))
    state.rendered = await tools.drawer.draw(state.diagram, options)
    _report_choices(state, Wording("en"), report)
    return _result(state, Wording("en"), tools.formats, are_named=are_named)


def _report_choices(state: State, wording: Wording, report: Callable[[str], None]) -> None:
    if state.areas:
        listed = ", ".join(f"{number} {title or 'everything'}" for number, title in state.areas)
        report(f"Choose another area with --area: {listed}.")
    if intent := state.intent:
        what = SPECS[intent.type].in_a_sentence
        report(wording.plain("type_chosen", what=what, why=intent.reason))
        if not intent.is_sure:
            report(f"I am not sure of that. Try --type {', '.join(intent.others)}.")
    if used := dict.fromkeys(name for step in state.steps for name in step.usage.models):
        report(wording.plain("by_model", models=", ".join(used)))


def _result(state: State, wording: Wording, wanted: Sequence[Format], *, are_named: bool) -> Result:
    if state.rendered is None:
        raise UmlbotError(" ".join((wording.plain("nothing_to_model"), *map(str, state.notices))))
    is_drafted = any(step.agent == "analyst" for step in state.steps)
    guesses = assumed(state.draft) if is_drafted else []
    notices = (*guesses, *state.notices, *state.faults)
    if not are_named:
        return as_result(state.rendered, wanted, notices)
    # A plan is drawn with its Mermaid source in place of a UMLet file, asked for or not.
    made = {k: v for k, v in state.rendered.files.items() if k != "mmd" or "mmd" in wanted}
    refusals = [why for name in wanted if (why := why_not(state.draft.type, name))]
    if len(refusals) == len(wanted):
        raise UmlbotError(" ".join(map(str, refusals)))
    return as_result(replace(state.rendered, files=made), wanted, (*notices, *refusals))


async def _read(
    workshop: Workshop,
    text: str,
    files: Sequence[str | Received],
    type_: DiagramType | None,
    tools: Tools,
    diagram: str,
    is_local: bool,
) -> Request:
    if diagram:
        request = await read_request(diagram, (), tools.drawer, as_uml=True)
        return replace(request, then="edit", words=text)
    settings = workshop.settings
    text, addresses, remarks = (
        (text, [], [])
        if workshop.is_for_assistant
        else without_addresses(text, settings.repositories)
    )
    eyes = Eyes(tools.asker, settings.max_pictures)
    reading = await read_sources(
        settings, [*files, *(a.written for a in addresses)], eyes, tools.on_progress, is_local
    )
    reading.report += remarks
    request = await read_request(
        text, reading.documents, tools.drawer, type_=type_, has_files=bool(files or addresses)
    )
    if not request.start:
        raise UmlbotError("\n".join(map(str, (*reading.report, *request.notices))))
    for notice in reading.report:
        tools.on_progress(notice)
    return request


async def read_sources(
    settings: Settings,
    names: Sequence[str | Received],
    eyes: Eyes | None,
    on_progress: Progress,
    is_local: bool,
) -> Reading:
    """A name is a path, or a repository's address."""
    hosts, limits, files = settings.repositories, settings.reading_limits, list[Received | Path]()
    for name in names:
        if isinstance(name, Received):
            files.append(name)
        elif not Path(name).exists() and (addresses := hosts.addresses_in(name)):
            on_progress(Notice("Fetching {name}…", name=addresses[0].written))
            files.append(await fetch(addresses[0], hosts, limits, may_be_private=is_local))
        else:
            files.append(Path(name))
    return await read_files(files, limits, eyes, on_progress)


async def _settled(request: Request, asker: Asker, diagram: Diagram) -> tuple[bool, list[Notice]]:
    """Whether the diagram is to be edited, and what there is to say, such as an answer."""
    then, notices = request.then, list(request.notices)
    if then == "unclear" and not (then := await clarified(request.words, asker, diagram)):
        notices.append(WORDS_UNUSED)
    if then == "ask":
        notices.append(verbatim(await explain(asker, request.words, diagram)))
    return then == "edit", notices


async def _rendered(request: Request, tools: Tools, secrets: Sequence[str]) -> Result:
    """Source that is not imported. Of several diagrams, the first."""
    renderer = tools.drawer.sources
    first, *others = await renderer.find_all(request.source, request.files) or [Source("")]
    drawn = await renderer.render(first, tools.formats)
    diagram = SourceDiagram(language=drawn.type, text=drawn.text)
    edits, notices = await _settled(request, tools.asker, diagram)
    notices += [further_diagrams(len(others) + 1)] if others else []
    notices += [masked_in_message(secrets)] if secrets else []
    if edits:
        draft = await edit_source(renderer, tools.asker, diagram, request.words)
        assert isinstance(draft.diagram, SourceDiagram)
        drawn = await renderer.redraw(draft.diagram, tools.formats)
        notices += draft.notices
    return result_of(replace(drawn, warnings=(*drawn.warnings, *notices)))

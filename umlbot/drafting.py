"""Drawing with nobody to ask: what `draw` does."""

from collections.abc import Callable, Sequence
from contextlib import aclosing
from dataclasses import replace
from pathlib import Path

from bot.commands.parsing import diagram_type
from bot.config.models import Models
from bot.config.settings import Settings
from bot.locale.wording import Wording
from bot.session.chat_settings import ChatSettings
from diagram.core.notice import Notice
from diagram.types import DiagramType
from pipeline.drafting.brief import Brief
from pipeline.evidence.tracing import assumed
from pipeline.intake.material import Material, is_caption, sort_out
from pipeline.intake.origins import Origin, Requirements, joined
from pipeline.intake.reading import read_files
from pipeline.intake.seeing import Eyes
from pipeline.intake.sources import is_source
from pipeline.intake.tables.reading import is_table
from pipeline.intake.text import check_length
from pipeline.llm.asking import Asker
from pipeline.state import Agent, Feedback, State, Tools
from pipeline.text.secrets import mask, masked_in_message
from render.formats.fitting import why_not
from render.options import Format
from umlbot.api import Result, UmlbotError
from umlbot.local_model import announce_local_models
from umlbot.rendering import as_result, known_formats, open_drawer


async def draw_text(
    settings: Settings,
    text: str,
    type_: str | None,
    formats: Sequence[str] | None,
    report: Callable[[str], None] = lambda _: None,
    *,
    files: Sequence[Path] = (),
    area: int | None = None,
    diagram: str = "",
) -> Result:
    """With the source of a `diagram`, the text says how to change it."""
    # Here, so that `render` does not wait for LangGraph to load.
    from pipeline.graph import advance
    from pipeline.nodes import ALL_REVIEWS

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

    async with aclosing(Models(settings)) as models, open_drawer(settings) as drawer:
        prompt = ChatSettings(settings, {}).prompt
        language, conventions = preferences.diagram_language, preferences.conventions
        asker = Asker(models.for_roles(), prompt, language, conventions)
        tools = Tools(asker, drawer, wanted, show, settings.templates_dir)
        material = await _read(
            settings, files, state.type, tools, text if is_source(text) else diagram
        )
        if files and not material and is_caption(text):
            raise UmlbotError("\n".join(map(str, material.notices)))
        for notice in material.notices:
            show(notice)
        state.brief, change = _planned(state.brief, text, material)
        check_length(state.brief.requirements, settings.max_text_characters)
        if change or not (state.brief.is_source or await is_table(state.brief.sourced, state.type)):
            await announce_local_models(settings, models, report)
        state = await advance(state, tools)
        if change:
            state = await advance(state, tools, change)
    _report_choices(state, wording, report)
    state.notices += (masked_in_message(secrets),) if secrets else ()
    return _result(state, wording, wanted, are_named=formats is not None)


def _report_choices(state: State, wording: Wording, report: Callable[[str], None]) -> None:
    if state.areas:
        listed = ", ".join(f"{number} {title or 'everything'}" for number, title in state.areas)
        report(f"Choose another area with --area: {listed}.")
    if intent := state.intent:
        what = wording.plain(f"wish.{state.type}")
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
    settings: Settings, files: Sequence[Path], type_: DiagramType | None, tools: Tools, source: str
) -> Material:
    limits = settings.reading_limits
    reading = await read_files(files, limits, Eyes(tools.asker, limits.pictures), tools.on_progress)
    material = await sort_out(reading.documents, tools.drawer, type_, source)
    return replace(material, notices=(*reading.report, *material.notices))


def _planned(brief: Brief, text: str, material: Material) -> tuple[Brief, Feedback | None]:
    """What to start from, and for a diagram that exists, how the rest is to change it."""
    source, words = (text, "") if is_source(text) else (material.source, text)
    if not source:
        return brief.about(joined([Requirements.of(text, Origin()), material.requirements])), None
    added = brief.about(material.requirements) if material.requirements.text else None
    return brief.about(Requirements(source)), Feedback(words, added) if words or added else None

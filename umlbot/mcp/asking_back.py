"""A type or a theme that does not exist is asked for again, where the client can ask its user."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context, Elicit, ElicitationResult, Resolve
from pydantic import BaseModel, Field, create_model

from diagram.core.notice import UserError
from diagram.types import DRAFTED
from diagram.types import diagram_type as drafted_type
from render.engines.catalogue import UnknownNameError
from render.engines.finding import Source
from umlbot.mcp.source_request import Request, source_of
from umlbot.workshop import Workshop


class Choices(BaseModel):
    """A form's answers: `name`, or in a batch `name_1` for the first diagram, and so on."""


Answer = ElicitationResult[Choices]
Asked = Choices | Elicit[Choices]
# What is wrong, and the names to choose from.
Question = tuple[str, Sequence[str]]
# For when none of the nearest names is meant.
_ANY = {"type": "auto", "theme": "default"}


def chosen(answer: Answer | None, given: Any, field: str = "name") -> Any:
    """If the user declines, what was given stands, and fails with the nearest names."""
    data = answer.data if answer and answer.action == "accept" else None
    return getattr(data, field, "") or given


def as_meant(items: list[Request], types: Answer, themes: Answer | None = None) -> list[Request]:
    return [
        item.model_copy(
            update={
                "diagram_type": chosen(types, item.diagram_type, f"name_{number}"),
                "theme": chosen(themes, item.theme, f"name_{number}"),
            }
        )
        for number, item in enumerate(items, 1)
    ]


async def _source_type(diagram_type: str, code: str, context: Context) -> Asked:
    return _form(context, {"name": await _unknown(context, source_of(diagram_type, code), "type")})


async def _batch_types(items: list[Request], context: Context) -> Asked:
    return await _batch_form(context, items, "type")


SourceType = Annotated[Answer, Resolve(_source_type)]
BatchTypes = Annotated[Answer, Resolve(_batch_types)]


async def _source_theme(
    diagram_type: str, code: str, theme: str | None, typed: SourceType, context: Context
) -> Asked:
    source = source_of(chosen(typed, diagram_type), code, theme)
    return _form(context, {"name": await _unknown(context, source, "theme")})


async def _batch_themes(items: list[Request], typed: BatchTypes, context: Context) -> Asked:
    asked_on = [] if typed.action == "cancel" else as_meant(items, typed)
    return await _batch_form(context, asked_on, "theme")


def _drafted_type(diagram_type: str, context: Context) -> Asked:
    try:
        drafted_type(diagram_type)
    except UserError:
        return _form(context, {"name": (f"There is no type “{diagram_type[:40]}”.", [*DRAFTED])})
    return Choices()


SourceTheme = Annotated[Answer, Resolve(_source_theme)]
BatchThemes = Annotated[Answer, Resolve(_batch_themes)]
DraftedType = Annotated[Answer, Resolve(_drafted_type)]


async def _unknown(context: Context[Any, Any], source: Source, what: str) -> Question | None:
    workshop: Workshop = context.request_context.lifespan_context
    try:
        if source.type if what == "type" else source.theme:
            await workshop.drawer.sources.settled(source)
    except UnknownNameError as error:
        if error.what == what:
            return f"There is no {what} “{error.word[:40]}”.", [*error.matches, _ANY[what]]
    except UserError:
        # The tool itself says so.
        pass
    return None


async def _batch_form(context: Context, items: list[Request], what: str) -> Asked:
    questions = {}
    for number, item in enumerate(items, 1):
        source = source_of(item.diagram_type, item.code, item.theme)
        if found := await _unknown(context, source, what):
            questions[f"name_{number}"] = f"Diagram {number}: {found[0]}", found[1]
    return _form(context, questions)


def _form(context: Context, questions: Mapping[str, Question | None]) -> Asked:
    asking = context.client_capabilities.elicitation if context.client_capabilities else None
    open_ = {field: question for field, question in questions.items() if question}
    if not open_ or asking is None or (asking.url is not None and asking.form is None):
        return Choices()
    fields: dict[str, Any] = {
        field: (Literal[tuple(names)], Field(default_factory=str, title=fault))
        for field, (fault, names) in open_.items()
    }
    faults = " ".join(fault for fault, _ in open_.values())
    return Elicit(
        f"{faults} Which do you mean?", create_model("Choices", __base__=Choices, **fields)
    )

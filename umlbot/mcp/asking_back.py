"""A type or a theme that does not exist is asked for again, where the client can ask its user."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context, Elicit, ElicitationResult, Resolve
from pydantic import BaseModel, create_model

from diagram.core.notice import UserError
from diagram.types import DRAFTED
from diagram.types import diagram_type as drafted_type
from render.engines.catalogue import UnknownNameError
from render.engines.finding import Source
from umlbot.workshop import Workshop


class Choice(BaseModel):
    name: str | None


def chosen(answer: ElicitationResult[Choice] | None, given: Any) -> Any:
    """If the user declines, what was given stands, and fails with the nearest names."""
    return (answer.data.name if answer and answer.action == "accept" else None) or given


def source_of(diagram_type: str, code: str, theme: str | None = None) -> Source:
    is_auto = diagram_type.strip().lower() in ("", "auto")
    return Source(code, None if is_auto else diagram_type, theme or None)


async def _source_type(diagram_type: str, code: str, context: Context) -> Choice | Elicit[Choice]:
    return await _if_unknown(context, source_of(diagram_type, code), "type")


SourceType = Annotated[ElicitationResult[Choice], Resolve(_source_type)]


async def _theme(
    diagram_type: str, code: str, theme: str | None, typed: SourceType, context: Context
) -> Choice | Elicit[Choice]:
    return await _if_unknown(context, source_of(chosen(typed, diagram_type), code, theme), "theme")


def _drafted_type(diagram_type: str, context: Context) -> Choice | Elicit[Choice]:
    try:
        drafted_type(diagram_type)
    except UserError:
        return _question(context, f"There is no type “{diagram_type[:40]}”.", [*DRAFTED])
    return Choice(name=None)


SourceTheme = Annotated[ElicitationResult[Choice], Resolve(_theme)]
DraftedType = Annotated[ElicitationResult[Choice], Resolve(_drafted_type)]


async def _if_unknown(
    context: Context[Any, Any], source: Source, what: str
) -> Choice | Elicit[Choice]:
    workshop: Workshop = context.request_context.lifespan_context
    try:
        if source.type if what == "type" else source.theme:
            await workshop.drawer.sources.settled(source)
    except UnknownNameError as error:
        if error.what == what:
            return _question(context, f"There is no {what} “{error.word[:40]}”.", error.matches)
    except UserError:
        # The tool itself says so.
        pass
    return Choice(name=None)


def _question(context: Context, fault: str, names: Sequence[str]) -> Choice | Elicit[Choice]:
    asking = context.client_capabilities.elicitation if context.client_capabilities else None
    if asking is None or (asking.url is not None and asking.form is None):
        return Choice(name=None)
    one_of: Any = Literal[tuple(names)]
    schema = create_model("Choice", __base__=Choice, name=(one_of, ...))
    return Elicit(f"{fault} Which one do you mean?", schema)

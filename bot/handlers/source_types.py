"""`types`: what can be drawn here, how to enable the rest, and an example of each."""

from itertools import groupby

from adapters.messages import Span
from bot.handlers.render_job import name_buttons
from bot.locale.wording import Text, lines, paragraphs
from bot.turn.turn import Turn
from diagram.types import DRAFTED
from pipeline.foreign.results import TypeInfo
from render.engines.catalogue import UnknownNameError, type_named


async def show_types(turn: Turn, argument: str) -> None:
    types = {info.name: info for info in await turn.services.drawer.sources.engines.types()}
    if not argument:
        say = turn.wording.text
        drafted = [say("types.line", name=name, shows=s.shows) for name, s in DRAFTED.items()]
        turn.post(paragraphs(say("types", types=drafted), _overview(turn, list(types.values()))))
    elif name := type_named(argument, types):
        turn.post(_details(turn, types[name]))
    else:
        error = UnknownNameError("type", argument, types)
        turn.post(turn.wording.error(error), name_buttons(turn, "about", error.matches))


def _overview(turn: Turn, types: list[TypeInfo]) -> Text:
    wording = turn.wording

    def group(info: TypeInfo) -> tuple[bool, str]:
        hint = info.how_to_enable
        return (True, wording.notice(hint)) if hint else (False, ", ".join(info.engines))

    rows = [
        wording.text(
            "types.missing" if is_missing else "types.available",
            names=", ".join(info.name for info in members),
            how=how,
        )
        for (is_missing, how), members in groupby(sorted(types, key=group), group)
    ]
    return lines(wording.text("types.title"), *rows, wording.text("types.hint"))


def _details(turn: Turn, info: TypeInfo) -> Text:
    wording = turn.wording
    if info.how_to_enable:
        state = wording.text("types.missing", names=info.name, how=info.how_to_enable)
    else:
        state = wording.text("types.available", names=info.name, how=", ".join(info.engines))
    return lines(
        state,
        wording.text("types.themes", names=", ".join(info.themes)) if info.themes else (),
        wording.text("types.example", name=info.name),
        (Span(text=info.example.rstrip(), style="block"),),
    )

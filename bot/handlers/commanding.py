"""Running a command of the table, whether it was typed, pressed or chosen by the conductor."""

from collections.abc import Awaitable, Callable
from pkgutil import resolve_name

from bot.commands.parsing import Call
from bot.commands.table import COMMANDS
from bot.handlers import starting
from bot.turn.turn import Turn

Handler = Callable[[Turn, str], Awaitable[None]]


def handler(name: str) -> Handler:
    found: Handler = resolve_name(f"{__package__}.{name}")
    return found


async def run_command(turn: Turn, command: Call, *, is_typed: bool = True) -> None:
    session = turn.session
    if command.name == "draw":
        await starting.start(turn, command.type, command.argument, command.corrected)
        return
    if command.name == "misspelt":
        turn.say("did_you_mean", command=command.argument)
        return
    row = COMMANDS[command.name]
    if row.needs in ("request", "draft") and session is None:
        turn.say("no_diagram_here")
    elif row.needs == "draft" and not turn.open_session.versions:
        turn.say("no_draft_yet")
    elif is_typed or not command.is_irreversible:
        await handler(row.handler)(turn, command.argument)
    elif row.asks_first:
        await handler(row.handler)(turn, "")
    else:
        turn.say("only_when_typed", command=f"{command.name} {command.argument}")

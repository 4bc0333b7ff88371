"""From a button's value to its handler."""

from adapters.messages import Incoming
from bot.commands.buttons import APPLY_EDIT, CARRY_ON, DATES, FORGET, SHOW, STOP, TYPE, Press
from bot.commands.table import COMMANDS
from bot.handlers import (
    edited,
    finding,
    forgetting,
    project,
    proposals,
    rendering,
    revising,
    starting,
)
from bot.handlers.commanding import handler
from bot.handlers.render_job import ACTION
from bot.handlers.retrying import retry
from bot.turn.memory import PROPOSAL
from bot.turn.turn import Turn
from bot.views.areas import AREA
from bot.views.reviews import DETAILS, post_about, show_details
from diagram.types import DIAGRAM_TYPES, diagram_type
from pipeline.agents.conductor import can_conduct

_PRESSED = {
    name: handler(row.pressed or row.handler)
    for name, row in COMMANDS.items()
    if row.button or row.pressed
}


async def on_press(turn: Turn) -> Incoming | None:
    """Gives a message that the button has let through, to be handled as if it were new."""
    press = Press.read(turn.incoming.text) or Press("", "", "")
    if press.action == STOP:
        turn.whisper("already_finished")
    elif press.action.startswith(ACTION):
        await rendering.on_button(turn, press.token, press.action)
    elif press.action.startswith(FORGET):
        await forgetting.on_button(turn, press)
    elif press.action.startswith(APPLY_EDIT):
        return await edited.apply(turn, press.token, press.action.partition("=")[2])
    elif press.action.startswith(CARRY_ON):
        await finding.carry_on(turn, press)
    elif turn.session:
        await _on_session_button(turn, press)
    else:
        turn.whisper("button_without_diagram")
    return None


async def _on_session_button(turn: Turn, press: Press) -> None:
    session, (verb, _, argument) = turn.open_session, press.action.partition("=")
    if verb == SHOW and session.versions:
        await project.diagrams(turn, argument or str(session.focus))
    elif verb == "retry" and press.token == session.retry_token:
        await retry(turn, "")
    elif press.action.startswith(AREA) and session.areas and press.token == session.areas.token:
        await starting.choose_area(turn, argument)
    elif press.action.startswith(DATES) and session.awaits(press.token):
        await starting.start(turn, None, f"{argument} first")
    elif press.action.startswith(TYPE) and session.awaits(press.token):
        await starting.start(turn, diagram_type(argument), "")
    elif verb == revising.REVISES and session.unsorted and press.token == session.unsorted.token:
        await revising.on_answer(turn, argument)
    elif verb.startswith(PROPOSAL) and session.proposal and press.token == session.proposal.token:
        await proposals.decide(turn, applies=verb == proposals.APPLY)
    elif number := session.reviewed_under(press.token):
        session.focus = number
        await _on_review_button(turn, press.token, verb, argument)
    else:
        turn.whisper("stale_button")


async def _on_review_button(turn: Turn, token: str, verb: str, argument: str) -> None:
    if verb in _PRESSED:
        await _PRESSED[verb](turn, argument)
    elif verb == "change":
        asker = turn.wording.name(await turn.named(turn.incoming.author))
        post_about(turn, turn.wording.text("ask_for_feedback", name=asker), asks_reply=True)
        if not can_conduct(turn.asker()):
            # Nothing else would lead the answer to this diagram.
            turn.shown[turn.open_session.focus] = [], []
    elif verb == DETAILS:
        await show_details(turn, token)
    elif verb == "type" and argument in DIAGRAM_TYPES:
        await starting.switch_type(turn, argument)
    else:
        turn.whisper("stale_button")

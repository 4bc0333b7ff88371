"""Offering the other areas of a long text."""

from bot.locale.wording import clipped
from bot.session.model import AreaOffer, Job
from bot.store.records import Settle
from bot.turn.turn import Turn
from bot.views.listing import in_rows
from pipeline.state import State

AREA = "area="
_TAG = "areas/"
_LABEL_LENGTH = 32
_IN_A_ROW = 2


def offer_areas(turn: Turn, job: Job, state: State) -> None:
    """The buttons outlast the reviews, so that one area can be drawn after another."""
    session = turn.open_session
    if session.areas:
        turn.changes.outbox.append(Settle(tag=_TAG + session.areas.token))
    session.areas = None
    if not state.areas:
        return
    assert state.type is not None
    session.areas = AreaOffer(token=turn.token, requirements=job.requirements, type=state.type)
    session.areas.code = "" if job.requirements else job.code
    buttons = []
    for number, title in state.areas:
        button = turn.button("button.all_areas", f"{AREA}{number}")
        label = clipped(title, _LABEL_LENGTH) or button.label
        buttons.append(button.model_copy(update={"label": label}))
    text = turn.wording.text("other_areas.code" if session.areas.code else "other_areas")
    turn.post(text, in_rows(buttons, _IN_A_ROW), tag=_TAG + turn.token)

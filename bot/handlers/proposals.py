"""A change that nobody has asked the bot for. It is shown, and waits to be applied."""

from bot.handlers.jobs import run_job
from bot.handlers.versions import diff_picture
from bot.locale.wording import Text, clipped, lines, paragraphs
from bot.session.model import Job, Proposal
from bot.store.records import Settle
from bot.turn.code import updated_code
from bot.turn.memory import PROPOSAL
from bot.turn.requirements import current_brief
from bot.turn.turn import Turn
from bot.views.listing import title_of
from bot.views.reviews import bullets
from diagram.diff import changes
from pipeline.agents.refiner import refine
from pipeline.from_code import differences
from pipeline.nodes import anchored

APPLY, DISMISS = f"{PROPOSAL}apply", f"{PROPOSAL}dismiss"
_QUOTED = 300


async def propose(turn: Turn, job: Job) -> None:
    session, wording, wish = turn.open_session, turn.wording, job.wish or job.words
    version, picture, changed = session.current, None, []
    if job.kind == "update":
        before = anchored(await turn.diagram_of(version), session.focused.positions)
        read, wish = await updated_code(turn, job, before), wording.plain("code.wish")
        if not (read.diagram and (changed := differences(before, read.diagram))):
            turn.post(lines(wording.text("code.is_current"), bullets(wording, read.notices)))
            return
        changed += read.notices
        picture = await diff_picture(turn, before, read.diagram, "proposal")
    # What a model makes of source is known only once it is drawn.
    elif version.type != "source":
        before, brief = await turn.diagram_of(version), await current_brief(turn)
        draft = await turn.stoppable(refine(turn.asker(), before, wish, brief, edits=job.edits))
        if not (changed := changes(before, draft.diagram)):
            if turn.incoming.speaks_to_bot:
                turn.post(bullets(wording, draft.notices) or wording.text("nothing_changed"))
            return
        changed += draft.notices
        picture = await diff_picture(turn, before, draft.diagram, "proposal")
    withdraw(turn)
    # A message can propose twice, and only the last one stands.
    turn.changes.outbox = [
        out
        for out in turn.changes.outbox
        if isinstance(out, Settle) or not getattr(out, "tag", "").startswith(PROPOSAL)
    ]
    session.proposal = Proposal(
        token=f"{turn.token}.{session.focus}", job=job, version=version.number
    )
    title, token = title_of(wording, version), session.proposal.token
    text = paragraphs(
        lines(
            wording.text("proposal.heading", title=title, wish=clipped(wish, _QUOTED)),
            bullets(wording, changed),
        ),
        wording.text("proposal.question"),
    )
    buttons = [
        turn.button("button.apply", APPLY, token=token, primary=True),
        turn.button("button.dismiss", DISMISS, token=token),
    ]
    turn.post(text, [buttons], tag=PROPOSAL + token, picture=picture)


async def decide(turn: Turn, *, applies: bool) -> None:
    session, author = turn.open_session, await turn.named(turn.incoming.author)
    if (proposal := session.proposal) is None:
        return
    session.focus = proposal.job.diagram
    if applies and proposal.version != session.current.number:
        withdraw(turn)
        turn.say("proposal.outdated")
        await propose(turn, proposal.job)
        return
    key = "proposal.applied" if applies else "proposal.dismissed"
    withdraw(turn, turn.wording.text(key, name=turn.wording.name(author)))
    if applies:
        await run_job(turn, proposal.job)


def withdraw(turn: Turn, last_line: Text = ()) -> None:
    session = turn.open_session
    if session.proposal:
        turn.changes.outbox.append(
            Settle(tag=PROPOSAL + session.proposal.token, last_line=last_line)
        )
    session.proposal = None

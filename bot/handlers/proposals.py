"""A change that nobody has asked the bot for. It is shown, and waits to be applied."""

from collections.abc import Sequence

from adapters.messages import File, Person
from bot.handlers.jobs import attempt, run_job
from bot.handlers.versions import diff_picture
from bot.locale.wording import Text, clipped, lines, literal, paragraphs
from bot.session.model import Job, Proposal, Session
from bot.store.records import Settle
from bot.turn.code import keep_code, updated_code
from bot.turn.memory import PROPOSAL
from bot.turn.requirements import current_brief, kept_requirements
from bot.turn.revisions import revised_diagrams, revisions_for
from bot.turn.turn import Turn
from bot.views.listing import title_of
from bot.views.reviews import bullets
from diagram.core.base import FROM_CODE
from diagram.core.notice import Notice
from diagram.diff import changes
from diagram.types import Diagram
from pipeline.agents.refiner import refine
from pipeline.code.choice import Read
from pipeline.code.files import SourceFile
from pipeline.code.whole import recipe_of
from pipeline.from_code import differences
from pipeline.nodes import anchored

APPLY, DISMISS = f"{PROPOSAL}apply", f"{PROPOSAL}dismiss"
_QUOTED = 300
_MOST_LINES = 40


async def propose(turn: Turn, job: Job) -> None:
    session, wish = turn.open_session, job.wish or job.words
    before = await turn.diagram_of(session.current)
    if job.kind == "update":
        await _offer_update(turn, job, before, await updated_code(turn, job, before))
    elif job.kind == "revise":
        await _offer_revision(turn, job)
    elif before.type == "source":
        # What a model makes of source is known only once it is drawn.
        _offer(turn, job, wish, [], None)
    else:
        brief = await current_brief(turn)
        draft = await turn.stoppable(refine(turn.asker(), before, wish, brief, edits=job.edits))
        if changed := changes(before, draft.diagram):
            picture = await diff_picture(turn, before, draft.diagram, "proposal")
            _offer(turn, job, wish, [*changed, *draft.notices], picture)
        elif turn.incoming.speaks_to_bot:
            turn.post(bullets(turn.wording, draft.notices) or turn.wording.text("nothing_changed"))


async def propose_update(turn: Turn, author: Person, files: Sequence[SourceFile]) -> bool:
    """False if these files are not the code of the diagram in focus."""
    session = turn.open_session
    diagram, beside = await turn.diagram_of(session.current), ""
    if not any(document.is_inside for read in turn.documents.values() for document in read):
        # Single files say nothing about the rest, so they need the code that they are a part of.
        if (
            recipe_of(diagram).kind not in {file.kind for file in files}
            or FROM_CODE not in diagram.opaque
        ):
            return False
        waiting = session.proposal.job if session.proposal else None
        beside = (
            waiting.code if waiting and waiting.diagram == session.focus else ""
        ) or session.current.code
    job = Job(kind="update", author=author, code=await keep_code(turn, files, beside))
    read = await attempt(turn, job, lambda: updated_code(turn, job, diagram))
    if read and read.diagram:
        await _offer_update(turn, job, diagram, read)
    return not read or read.diagram is not None


async def _offer_update(turn: Turn, job: Job, before: Diagram, read: Read) -> None:
    wording = turn.wording
    if read.diagram and (changed := differences(before, read.diagram)):
        after = anchored(read.diagram, turn.open_session.focused.positions)
        picture = await diff_picture(turn, before, after, "proposal")
        _offer(turn, job, wording.plain("code.wish"), [*changed, *read.notices], picture)
    else:
        turn.post(lines(wording.text("code.is_current"), bullets(wording, read.notices)))


async def _offer_revision(turn: Turn, job: Job) -> None:
    """Nothing changes until somebody applies it, the text included."""
    if not await turn.admits("diagrams"):
        return
    wording, new = turn.wording, await kept_requirements(turn, job.added)
    found = await revisions_for(turn, new)
    differences = max((revision.lines() for revision in found.values()), key=len, default=[])
    names = {"new": new.origins[0].file, "old": next((r.old[0].file for r in found.values()), "")}
    listed = bullets(wording, differences, _MOST_LINES) or wording.text("revision.elsewhere")
    turn.post(lines(wording.text("revision.title", **names), listed))
    if not (results := await attempt(turn, job, lambda: revised_diagrams(turn, job))):
        return
    changed, picture = [], None
    for result in results:
        title, edits = title_of(wording, result.head), changes(result.before, result.draft.diagram)
        said = [
            *filter(None, [result.revision.touched()]),
            *(edits or [Notice("No change is needed.")]),
            *result.draft.notices,
        ]
        own = (
            await diff_picture(
                turn, result.before, result.draft.diagram, f"proposal-{result.head.belongs_to}"
            )
            if edits
            else None
        )
        if result is results[-1]:
            changed, picture, turn.open_session.focus = said, own, result.head.belongs_to
        else:
            turn.post(lines(literal(title), bullets(wording, said, _MOST_LINES)), picture=own)
    job.diagram = turn.open_session.focus
    _offer(turn, job, wording.plain("revision.wish", **names), changed, picture)


def _offer(
    turn: Turn, job: Job, wish: str, changed: Sequence[Notice], picture: File | None
) -> None:
    session, wording = turn.open_session, turn.wording
    version = session.current
    withdraw(turn)
    # A message can propose twice, and only the last one stands.
    turn.changes.outbox = [
        out
        for out in turn.changes.outbox
        if isinstance(out, Settle) or not getattr(out, "tag", "").startswith(PROPOSAL)
    ]
    session.proposal = Proposal(
        token=f"{turn.token}.{session.focus}", job=job, version=_basis(session, job)
    )
    title, token = title_of(wording, version), session.proposal.token
    text = paragraphs(
        lines(
            wording.text("proposal.heading", title=title, wish=clipped(wish, _QUOTED)),
            bullets(wording, changed, _MOST_LINES),
        ),
        wording.text("proposal.question"),
    )
    buttons = [
        turn.button("button.apply", APPLY, token=token, primary=True),
        turn.button("button.dismiss", DISMISS, token=token),
    ]
    turn.post(text, [buttons], tag=PROPOSAL + token, picture=picture)


def _basis(session: Session, job: Job) -> int:
    """A revision concerns all diagrams, so a new version of any outdates it."""
    return len(session.versions) if job.kind == "revise" else session.current.number


async def decide(turn: Turn, *, applies: bool) -> None:
    session, author = turn.open_session, await turn.named(turn.incoming.author)
    if (proposal := session.proposal) is None:
        return
    session.focus = proposal.job.diagram
    if applies and proposal.version != _basis(session, proposal.job):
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

"""A document under a diagram that is a new revision of one that the thread has."""

from bot.handlers import proposals
from bot.handlers.jobs import run_job
from bot.session.model import Job
from bot.store.records import Settle
from bot.turn.attachments import peek_at_attachments, read_attachments
from bot.turn.requirements import keep_requirements, kept_requirements
from bot.turn.revisions import is_known, revisions_for
from bot.turn.turn import Turn
from bot.views.reviews import FAILURE
from pipeline.intake.documents import requirements_in
from pipeline.text.captions import only_hands_over

REVISES = "revises"


async def takes_files(turn: Turn) -> bool:
    """False if they are no revision, which leaves them to be added or asked about."""
    kept = [await kept_requirements(turn, head.requirements) for head in turn.open_session.heads]
    has_documents = any(origin.file for each in kept for origin in each.origins)
    is_listed = (await turn.diagram_of(turn.open_session.current)).requirements
    documents = await peek_at_attachments(turn) if has_documents or is_listed else []
    if len(documents) != 1 or any(
        d.kind not in ("prose", "table") or d.is_inside for d in documents
    ):
        return False
    new = requirements_in(documents)
    found = [*(await revisions_for(turn, new)).values()]
    if not found:
        return False
    words = "" if only_hands_over(turn.incoming.text) else turn.incoming.text
    if await is_known(turn, new, found):
        if not words:
            turn.say("revision.same", new=documents[0].name, old=found[0].old[0].file)
        # Added again, it would double every requirement.
        turn.incoming = turn.incoming.with_attachments(())
        return not words
    await read_attachments(turn)
    session, author = turn.open_session, await turn.named(turn.incoming.author)
    job = Job(
        kind="revise",
        author=author,
        wish=words,
        added=keep_requirements(turn, new),
        diagram=session.focus,
    )
    if any(revision.verdict == "revision" for revision in found):
        await proposals.propose(turn, job)
        return True
    job.words, job.token = turn.incoming.text, turn.token
    session.unsorted = job
    buttons = [turn.button(f"button.{key}", f"{REVISES}={key}") for key in ("replaces", "adds")]
    text = turn.wording.text("revision.unsure", new=documents[0].name, old=found[0].old[0].file)
    turn.post(text, [buttons], tag=FAILURE + turn.token)
    return True


async def on_answer(turn: Turn, answer: str) -> None:
    session = turn.open_session
    job, session.unsorted = session.unsorted, None
    assert job is not None
    turn.changes.outbox.append(Settle(tag=FAILURE + job.token))
    if answer == "replaces":
        await proposals.propose(turn, job.model_copy(update={"words": ""}))
    else:
        await run_job(turn, job.model_copy(update={"kind": "feedback", "wish": ""}))

"""`retry`: running again what failed or was stopped."""

from bot.handlers.conducting import take_reply
from bot.handlers.jobs import present_again, run_job
from bot.session.model import Job
from bot.turn.turn import Turn


async def retry(turn: Turn, _: str) -> None:
    session = turn.open_session
    if jobs := session.retryable():
        turn.is_retry = True
        # One job a turn, so that each has its own commit and its own review.
        turn.comes_again = await _run_again(turn, jobs[0]) and len(jobs) > 1
        if not (turn.comes_again or any(out.action == "send" for out in turn.changes.outbox)):
            turn.say("nothing_to_retry")
    elif session.review and session.review.cancelled:
        await present_again(turn)
    else:
        turn.say("nothing_to_retry")


async def _run_again(turn: Turn, job: Job) -> bool:
    if job.kind != "reply":
        return await run_job(turn, job)
    # With the rights of its author: whoever retries only lets it through.
    asking = turn.incoming
    message = job.message or asking.model_copy(update={"author": job.author, "text": job.words})
    turn.incoming = message.model_copy(update={"key": asking.key})
    try:
        return await take_reply(turn, job)
    finally:
        turn.incoming = asking

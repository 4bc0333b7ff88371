"""Approvals. Each belongs to the one version whose review its sender could have seen."""

from bot.handlers.jobs import run_job
from bot.session.model import Job
from bot.store.records import Settle
from bot.turn.turn import Turn
from bot.views.reviews import FAILURE, PICTURE, REVIEW


def count_reply(turn: Turn) -> None:
    review = turn.session.review if turn.session else None
    if review and not _sent_before_review(turn):
        review.replies += 1


async def approve_by_button(turn: Turn, _: str) -> None:
    await approve(turn, finish=False)


async def finish_by_button(turn: Turn, _: str) -> None:
    await approve(turn, finish=True)


async def approve_in_words(turn: Turn, _: str, *, is_surely_for_us: bool = False) -> None:
    session, incoming = turn.open_session, turn.incoming
    assert session.review is not None
    from_requester = bool(incoming.author.id) and incoming.author.id == session.requester.id
    if session.stage == "saved" and not incoming.is_addressed:
        return
    is_expected = session.review.replies == 1 or incoming.author.id == session.review.invited != ""
    if not (from_requester or incoming.is_addressed or is_expected):
        # Most likely it answers a colleague.
        if incoming.speaks_to_bot or is_surely_for_us:
            turn.say("ok_not_counted")
    elif _is_outdated(turn):
        turn.say("stale_ok", version=session.current.number)
    else:
        await approve(turn, finish=False)


async def finish_in_words(turn: Turn, _: str) -> None:
    """It waives the reviews to come, but not a colleague's change that its sender has not seen."""
    current = turn.open_session.current
    by_colleague = current.author.id != turn.incoming.author.id
    is_change = current.made_by == "refiner" or current.is_copy
    if _sent_before_failure(turn) or (by_colleague and is_change and _is_outdated(turn)):
        turn.say("stale_ok", version=current.number)
    else:
        await approve(turn, finish=True)


async def approve_by_reaction(turn: Turn) -> None:
    session = turn.session
    if session and (number := session.reviewed_under(_token_referred_to(turn) or "")):
        session.focus = number
        if session.stage != "saved":
            await approve(turn, finish=False)


def focus_on_what_is_replied_to(turn: Turn) -> None:
    """A review's token ends in the number of its diagram."""
    number = (_token_referred_to(turn) or "").partition(".")[2]
    if turn.session and number:
        turn.session.focus = int(number)


async def approve(turn: Turn, *, finish: bool) -> None:
    session, author = turn.open_session, turn.incoming.author
    assert session.review is not None
    requester = session.requester
    if session.stage == "saved":
        turn.whisper("already_saved", version=session.current.number)
    elif session.review.cancelled:
        turn.whisper("review_is_cancelled")
    elif turn.chat.preferences.approval == "requester" and requester.id not in ("", author.id):
        turn.whisper("requester_approves", name=turn.wording.name(requester))
    else:
        job = Job(kind="finish" if finish else "approve", author=await turn.named(author))
        await run_job(turn, job)


async def cancel(turn: Turn, _: str) -> None:
    """A cancel that met running work was used up there. This one closes the open review."""
    session = turn.open_session
    review = session.review
    if session.awaiting and session.versions:
        session.awaiting = None
        turn.say("stopped")
        return
    if review is None or review.cancelled or session.stage == "saved":
        turn.say("nothing_to_cancel")
        return
    review.cancelled = True
    name = turn.wording.name(await turn.named(turn.incoming.author))
    last_line = turn.wording.text("cancelled_by", name=name)
    turn.changes.outbox.append(Settle(tag=REVIEW + review.token, last_line=last_line))
    turn.say("review_cancelled", version=session.current.number)


def answers_earlier_review(turn: Turn) -> bool:
    review = turn.open_session.review
    assert review is not None
    return _token_referred_to(turn) not in (None, review.token) or _sent_before_review(turn)


def _is_outdated(turn: Turn) -> bool:
    if turn.open_session.stage == "saved":
        return False
    return answers_earlier_review(turn) or _sent_before_failure(turn)


def _sent_before_review(turn: Turn) -> bool:
    review = turn.open_session.review
    return review is not None and _sent_before(turn, REVIEW + review.token)


def _sent_before_failure(turn: Turn) -> bool:
    """Its sender counted on a change that then was not made."""
    return _sent_before(turn, FAILURE)


def _sent_before(turn: Turn, tag: str) -> bool:
    order = turn.incoming.order
    return bool(order) and any(p.tag.startswith(tag) and order < p.order for p in turn.receipts)


def _token_referred_to(turn: Turn) -> str | None:
    """Of the review or picture that the message replies or reacts to."""
    for posted in turn.receipts:
        if posted.message_id == turn.incoming.refers_to:
            for prefix in (REVIEW, PICTURE):
                if posted.tag.startswith(prefix):
                    return posted.tag.removeprefix(prefix)
    return None

"""Approvals. Each belongs to the one version whose review its sender could have seen."""

from bot.handlers.jobs import run_job
from bot.session.model import Job
from bot.store.records import Settle
from bot.turn.turn import Turn
from bot.turn.versioning import record_approval
from bot.views.reviews import FAILURE, PICTURE, REVIEW, post_about


def count_reply(turn: Turn) -> None:
    review = turn.session.review if turn.session else None
    if review and not _sent_before_review(turn):
        review.replies += 1


async def approve_by_button(turn: Turn, _: str) -> None:
    await approve(turn, finish=False)


async def finish_by_button(turn: Turn, _: str) -> None:
    await approve(turn, finish=True)


async def approve_in_words(turn: Turn, _: str) -> None:
    if _counts(turn, tell=turn.incoming.speaks_to_bot):
        await _approve_unless_outdated(turn)


async def approve_in_own_words(turn: Turn, *, finish: bool) -> None:
    """The conductor took it for an approval, so its writer hears if it does not count."""
    if _counts(turn, tell=True):
        await (finish_in_words(turn, "") if finish else _approve_unless_outdated(turn))


def invite(turn: Turn) -> None:
    """Tells the sender how to approve the diagram in focus. Their next "ok" then counts."""
    session = turn.open_session
    if session.stage != "saved":
        session.focused.review.invited = turn.incoming.author.id
        _point_at_review(turn, "say_ok")


def _counts(turn: Turn, *, tell: bool) -> bool:
    session, incoming = turn.open_session, turn.incoming
    if incoming.is_addressed or session.stage == "saved":
        return incoming.is_addressed
    review, sender = session.focused.review, incoming.author.id
    if review.replies == 1 or (sender and sender in (session.requester.id, review.invited)):
        return True
    # Most likely it answers a colleague.
    if tell:
        turn.say("ok_not_counted")
    return False


async def _approve_unless_outdated(turn: Turn) -> None:
    if _is_outdated(turn):
        _point_at_review(turn, "stale_ok")
    else:
        await approve(turn, finish=False)


def _point_at_review(turn: Turn, key: str) -> None:
    """The "ok" that it asks for has to reach this diagram."""
    session = turn.open_session
    post_about(turn, turn.wording.text(key, version=session.current.number))
    turn.shown.setdefault(session.focus, ([], []))


async def finish_in_words(turn: Turn, _: str) -> None:
    """It waives the reviews to come, but not a colleague's change that its sender has not seen."""
    current = turn.open_session.current
    by_colleague = current.author.id != turn.incoming.author.id
    is_change = current.made_by == "refiner" or current.is_copy
    if _sent_before_failure(turn) or (by_colleague and is_change and _is_outdated(turn)):
        _point_at_review(turn, "stale_ok")
    else:
        await approve(turn, finish=True)


async def approve_by_reaction(turn: Turn) -> None:
    session = turn.session
    if session and (number := session.reviewed_under(_token_referred_to(turn) or "")):
        session.focus = number
        if session.stage != "saved":
            await approve(turn, finish=False)


def focus_on_what_is_replied_to(turn: Turn) -> None:
    """The tag of a post about a diagram ends in its number."""
    if turn.session and turn.replied_to and (number := turn.replied_to.tag.partition(".")[2]):
        turn.session.focus = int(number)


async def approve(turn: Turn, *, finish: bool) -> None:
    session, author = turn.open_session, turn.incoming.author
    assert session.review is not None
    requester = session.requester
    if session.stage == "saved" and session.current.is_approved:
        turn.whisper("already_saved", version=session.current.number)
    elif session.review.cancelled:
        turn.whisper("review_is_cancelled")
    elif turn.chat.preferences.approval == "requester" and requester.id not in ("", author.id):
        turn.whisper("requester_approves", name=turn.wording.name(requester))
    elif session.stage == "saved":
        # A change to a saved diagram has no review, and still wants signing off.
        named = await turn.named(author)
        record_approval(turn, Job(kind="approve", author=named), "final")
        turn.say("signed_off", version=session.current.number, name=turn.wording.name(named))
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
    if turn.open_session.stage == "saved" and turn.open_session.current.is_approved:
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
    tag = turn.replied_to.tag if turn.replied_to else ""
    return tag.partition("/")[2] if tag.startswith((REVIEW, PICTURE)) else None

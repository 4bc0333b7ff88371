"""Short answers to a review's questions: "2: only one", or a bare yes or no."""

import re

from bot.handlers.approving import answers_earlier_review
from bot.handlers.jobs import run_job
from bot.session.model import Job
from bot.turn.turn import Turn
from bot.views.review_notes import open_questions
from pipeline.drafting.questions import Question
from pipeline.text.replies import meaning_by_rule

_YES = r"(?:yes|yep|yeah|yup|ja|jo|jawohl)\b"
_NO = r"(?:no|nope|nein|nee)\b"
_YES_OR_NO = re.compile(f"{_YES}|{_NO}", re.I)
_NUMBER = re.compile(
    # In "at most 3. Each has a code" and "(up to 2)", the number belongs to the answer.
    rf"(?:^|(?<=[,;\n])|(?<=[,;.] )|(?<= )(?=\d(?::|[.)]? (?:{_YES}|{_NO}))))([1-3])"
    # "2 copies at most", "1..* at Loan" and "1:n" are feedback like any other.
    rf"(?::(?![\d*]|[nm]\b) *|\) *|\. +| (?={_YES}|{_NO}))",
    re.I,
)


async def take_answer(turn: Turn) -> bool:
    """Says whether the message was one. With its question, an answer is feedback."""
    session, text = turn.session, turn.incoming.text.strip()
    if not (session and session.review and (questions := open_questions(session))):
        return False
    # These questions are new, and the sender had not seen them.
    is_stale = bool(session.current.questions) and answers_earlier_review(turn)
    if re.fullmatch(rf"(?:{_YES}|{_NO})[.!]*", text, re.I):
        is_for_us = turn.incoming.speaks_to_bot or session.review.replies == 1
        # "Yes" approves, unless it could also overturn a default.
        agrees = all(re.match(_YES, t, re.I) for t in (text, *(q.default for q in questions)))
        is_by_requester = turn.incoming.author.id == session.requester.id
        if agrees or is_stale or not (session.current.questions and (is_for_us or is_by_requester)):
            return False
        if len(questions) > 1:
            turn.say("questions.which")
            return True
        text = f"1: {text}"
    words = _with_questions(text, questions)
    if words and is_stale:
        turn.say("questions.stale", version=session.current.number)
    elif words:
        author = await turn.named(turn.incoming.author)
        await run_job(turn, Job(kind="feedback", author=author, words=words))
    return bool(words)


def _with_questions(text: str, questions: list[Question]) -> str:
    before, *parts = _NUMBER.split(text)
    answers = [
        (int(n), said.strip(" ,;\n")) for n, said in zip(parts[::2], parts[1::2], strict=True)
    ]
    numbers = [number for number, _ in answers]
    if before or numbers != sorted(set(numbers)) or max(numbers, default=0) > len(questions):
        return ""
    if any(meaning_by_rule(said) == "edit" and not _YES_OR_NO.match(said) for _, said in answers):
        # "1. Add Fine 2. Remove Loan" is a list of wishes.
        return ""
    return "\n".join(f"{questions[number - 1].question} {said}" for number, said in answers)

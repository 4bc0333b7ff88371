"""`why X` and `coverage`: the evidence, with no model call."""

import asyncio
import re
from collections.abc import Sequence

from bot.locale.wording import Text, clipped, lines, paragraphs
from bot.turn.turn import Turn
from bot.views.review_notes import current_tracing, is_drafted
from bot.views.reviews import bullets
from diagram.core.naming import verbatim
from diagram.core.notice import Notice
from pipeline.evidence.coverage import Reason, reasons, reflections
from pipeline.evidence.sentences import LONGEST_PASSAGE, Sentence, Sentences
from pipeline.evidence.tracing import assumptions, short_names

_WHY = re.compile(
    r"(?:why|warum|wieso|weshalb)\s+"
    r"(?:(?:(?:is|are) there|do we (?:have|need)|gibt es|brauchen wir)\s+)?(?:(?:an?|eine?n?)\s+)?"
    r"(.{1,200}?)(?:\s+(?:there|here|da))?[\s?.!]*",
    re.I,
)
_MOST_REASONS = 5
_MOST_QUOTES = 4
_MOST_LISTED = 15
_LISTED_LENGTH = 200


async def explain_by_evidence(turn: Turn, question: str) -> bool:
    """Answers if the question only names a part of the diagram, and says whether it did."""
    asked = _WHY.fullmatch(" ".join(question.split()))
    if asked is None:
        return False
    diagram, source = await current_tracing(turn)
    found = await asyncio.to_thread(reasons, diagram, source, asked[1])
    if found:
        more = len(found) - _MOST_REASONS
        shown = (_reason_text(turn, reason, source) for reason in found[:_MOST_REASONS])
        turn.post(paragraphs(*shown, turn.wording.text("and_more", count=more) if more > 0 else ()))
    return bool(found)


async def show_coverage(turn: Turn) -> None:
    wording = turn.wording
    diagram, source = await current_tracing(turn)
    requirements = source.requirements()
    if not (requirements and diagram.items()):
        turn.say("coverage.nothing_to_compare")
        return
    reflected = await asyncio.to_thread(reflections, diagram, source)
    gaps = [sentence for sentence in requirements if not reflected[sentence]]
    assumed = assumptions(diagram) if is_drafted(turn.open_session) else []
    covered = len(requirements) - len(gaps)
    turn.post(
        paragraphs(
            wording.text("coverage.title", covered=covered, count=len(requirements)),
            titled(turn, "coverage.gaps", [cited(sentence) for sentence in gaps]),
            titled(turn, "coverage.assumptions", short_names(diagram, assumed))
            or wording.text("coverage.no_assumptions"),
            wording.text("coverage.table"),
        )
    )


def titled(
    turn: Turn, title: str, entries: Sequence[str | Notice], most: int = _MOST_LISTED
) -> Text:
    notices = [verbatim(entry) for entry in entries]
    listing = bullets(turn.wording, notices, most)
    return lines(turn.wording.text(title), listing) if entries else ()


def cited(sentence: Sentence) -> Notice:
    quote = clipped(sentence.text, _LISTED_LENGTH)
    return Notice("“{quote}” ({origin})", quote=quote, origin=sentence.origin.label)


def _reason_text(turn: Turn, reason: Reason, source: Sentences) -> Text:
    wording = turn.wording
    # Evidence holds its origin in English.
    labels = {str(o.label): o.label for o in {sentence.origin for sentence in source.sentences}}
    quotes = [
        wording.text(
            "why.quote" if one.source else "why.bare_quote",
            quote=clipped(one.quote, LONGEST_PASSAGE),
            origin=one.link or labels.get(one.source, one.source),
        )
        for one in reason.evidence[:_MOST_QUOTES]
    ]
    if (more := len(reason.evidence) - _MOST_QUOTES) > 0:
        quotes.append(wording.text("and_more", count=more))
    lack = "assumption" if is_drafted(turn.open_session) else "imported"
    without = wording.text(f"why.{'notation' if reason.is_notation else lack}")
    return lines(wording.text("why.title", what=reason.what), *(quotes or [without]))

"""`why X` and `coverage`: the evidence, with no model call."""

import asyncio
import re
from collections.abc import Sequence

from bot.locale.wording import Text, clipped, lines, literal, paragraphs
from bot.turn.turn import Turn
from bot.views.review_notes import all_assumed, current_tracing, is_drafted
from bot.views.reviews import bullets
from diagram.core.base import Evidence
from diagram.core.naming import listed, verbatim
from diagram.core.notice import Notice
from pipeline.evidence.coverage import Reason, coverage, reasons
from pipeline.evidence.requirements import Requirement, requirements_of
from pipeline.evidence.sentences import LONGEST_PASSAGE, Sentence, Sentences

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
_IDS_LENGTH = 1200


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
    requirements = await asyncio.to_thread(coverage, diagram, source)
    if not (requirements and diagram.items()):
        turn.say("coverage.nothing_to_compare")
        return
    gaps = [requirement for requirement, names in requirements.items() if not names]
    covered, further = len(requirements) - len(gaps), [gap.id for gap in gaps[_MOST_LISTED:]]
    listing = titled(turn, "coverage.gaps", [*map(cited, gaps)])
    if further and all(further):
        listing = lines(listing, literal(clipped(", ".join(further), _IDS_LENGTH)))
    turn.post(
        paragraphs(
            wording.text("coverage.title", covered=covered, count=len(requirements)),
            listing,
            titled(turn, "coverage.assumptions", all_assumed(turn.open_session, diagram))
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


def cited(passage: Sentence | Requirement) -> Notice:
    quote, origin = clipped(passage.text, _LISTED_LENGTH), passage.origin.label
    if isinstance(passage, Requirement) and passage.id:
        return Notice("{id}: “{quote}”", id=passage.id, quote=quote)
    return Notice("“{quote}” ({origin})", quote=quote, origin=origin)


def _reason_text(turn: Turn, reason: Reason, source: Sentences) -> Text:
    wording = turn.wording
    # Evidence holds its origin in English.
    labels = {str(o.label): o.label for o in {sentence.origin for sentence in source.sentences}}
    ids = {s.text: each.id for each in requirements_of(source) for s in each.sentences if each.id}

    def origin(one: Evidence) -> str | Notice:
        label = one.link or labels.get(one.source, one.source)
        return listed([ids[one.quote], label]) if one.quote in ids else label

    quotes = [
        wording.text(
            "why.quote" if one.source else "why.bare_quote",
            quote=clipped(one.quote, LONGEST_PASSAGE),
            origin=origin(one),
        )
        for one in reason.evidence[:_MOST_QUOTES]
    ]
    if (more := len(reason.evidence) - _MOST_QUOTES) > 0:
        quotes.append(wording.text("and_more", count=more))
    lack = "assumption" if is_drafted(turn.open_session) else "imported"
    without = wording.text(f"why.{'notation' if reason.is_notation else lack}")
    return lines(wording.text("why.title", what=reason.what), *(quotes or [without]))

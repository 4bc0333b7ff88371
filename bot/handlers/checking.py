"""`check` and `check hints`: a review of someone's diagram, which changes nothing."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.locale.wording import Text, clipped, lines, paragraphs
from bot.turn.attachments import read_attachments
from bot.turn.requirements import current_requirements
from bot.turn.turn import Turn
from bot.views.evidence import cited, show_coverage, titled
from bot.views.review_notes import thread_diagrams
from bot.views.reviews import model_credit
from diagram.core.notice import Notice
from diagram.rules import check
from diagram.types import SPECS, Diagram
from pipeline.checking.comparing import Comparison, Finding, compare
from pipeline.checking.consistency import contradictions
from pipeline.evidence.requirements import statements
from pipeline.evidence.sentences import Sentences
from pipeline.evidence.tracing import short_names
from pipeline.intake.documents import Page, requirements_in
from pipeline.intake.origins import Origin, Requirements, joined
from pipeline.intake.text import check_length
from pipeline.text.source import source_in

_OPENING = re.compile(r"(?:(hints?|hinweise|tipps)\b)?[\s:,]*(?:(?:against|gegen)\b[\s:]*)?", re.I)
_MOST_DIAGRAMS = 5
_MOST_FINDINGS = 30
_TITLE_LENGTH = 80


@dataclass(frozen=True)
class Subject:
    diagram: Diagram
    # What could not be read, and so was not checked.
    warnings: Sequence[Notice] = ()


async def check_diagram(turn: Turn, argument: str) -> None:
    opening = _OPENING.match(argument)
    assert opening is not None
    check_length(argument, turn.services.settings.max_text_characters)
    if not await turn.admits("questions"):
        return
    subjects, source = await _material(turn, argument[opening.end() :])
    if not subjects:
        turn.say("check.needs_diagram")
        return
    given = [subject.diagram for subject in subjects[:_MOST_DIAGRAMS]]
    types = {diagram.type for diagram in given}
    around = await thread_diagrams(turn, types)
    for index, subject in enumerate(subjects[:_MOST_DIAGRAMS]):
        others = [*given[:index], *around]
        turn.post(await _report(turn, subject, source, others, hints=bool(opening[1])))
    if len(subjects) > _MOST_DIAGRAMS:
        turn.say("check.too_many", limit=_MOST_DIAGRAMS, count=len(subjects))


async def coverage(turn: Turn, _: str) -> None:
    await show_coverage(turn)


async def _material(turn: Turn, text: str) -> tuple[list[Subject], Sentences]:
    """What the message does not bring is taken from the thread."""
    pasted = source_in(text, is_expected=True)
    sources, prose = ([*pasted.importable], pasted.words) if pasted else ([], text)
    if not pasted and (beside := source_in(turn.incoming.text)):
        # The conductor passes on only the words.
        sources += beside.importable
    documents = await read_attachments(turn, sight="copyist")
    sources += [document.text for document in documents if document.kind == "diagram"]
    for index, document in enumerate(documents):
        if document.kind == "picture" and (copied := source_in(document.text)):
            sources += copied.importable
            documents[index] = replace(document, pages=(Page(copied.words),))
    subjects = [
        Subject(parsed.diagram, parsed.warnings)
        for source in sources
        for parsed in await turn.stoppable(turn.services.drawer.parse(source))
    ]
    author = turn.wording.name(await turn.named(turn.incoming.author))
    attached = requirements_in([document for document in documents if document.kind != "diagram"])
    requirements = joined([attached, Requirements.of(prose, Origin(author=author))])
    given = await asyncio.to_thread(Sentences, requirements)
    # The file that could not be read may have been the diagram.
    is_unread = turn.incoming.has_attachments and not documents
    if turn.session and turn.session.versions:
        if not (subjects or is_unread):
            subjects = [Subject(await turn.diagram_of(turn.session.current))]
        if not statements(given):
            given = await asyncio.to_thread(Sentences, await current_requirements(turn))
    return subjects, given


async def _report(
    turn: Turn, subject: Subject, source: Sentences, others: Sequence[Diagram], *, hints: bool
) -> Text:
    wording, diagram = turn.wording, subject.diagram
    title = clipped(diagram.title, _TITLE_LENGTH) or wording.notice(SPECS[diagram.type].title)
    heading = wording.text("check.hints_title" if hints else "check.title", title=title)
    if not diagram.items():
        return lines(heading, wording.text("check.not_understood"))
    faults = [
        titled(turn, "check.faults", check(diagram), _MOST_FINDINGS),
        titled(turn, "check.clashes", contradictions(diagram, others), _MOST_FINDINGS),
    ]
    method = wording.text("check.no_requirements")
    if statements(source):
        if turn.session:
            turn.status.show(Notice("Checking the requirements one by one…"))
        comparison = await turn.stoppable(compare(turn.asker(), diagram, source))
        faults += _compared(turn, diagram, source, comparison, hints=hints)
        method = _method(turn, comparison)
    return paragraphs(
        heading,
        paragraphs(*faults) or wording.text("review.checked"),
        titled(turn, "check.unread", subject.warnings),
        method,
    )


def _compared(
    turn: Turn, diagram: Diagram, source: Sentences, comparison: Comparison, *, hints: bool
) -> list[Text]:
    numbers = {sentence: number for number, sentence in enumerate(statements(source), 1)}
    gaps = [
        _hint(turn, finding, numbers[finding.sentence])
        if hints
        else Notice("{what} {passage}", what=finding.explanation, passage=cited(finding.sentence))
        for finding in comparison.findings
    ]
    prefix = "check.hints_" if hints else "check."
    unsupported = short_names(diagram, comparison.unsupported)
    return [
        titled(turn, f"{prefix}gaps", list(dict.fromkeys(gaps)), _MOST_FINDINGS),
        titled(turn, f"{prefix}unsupported", unsupported, _MOST_FINDINGS),
    ]


def _hint(turn: Turn, finding: Finding, number: int) -> str:
    """Has no word of the model's or of the requirement's, so it cannot name the solution."""
    say, origin = turn.wording.plain, finding.sentence.origin
    place = say(
        "hint.place_in" if origin.page else "hint.place", number=number, origin=origin.label
    )
    near = say("hint.near", name=finding.near) if finding.near else ""
    return " ".join((place, say(f"hint.{finding.sort or 'any'}"), near))


def _method(turn: Turn, comparison: Comparison) -> Text:
    wording, count, asked = turn.wording, comparison.requirements, comparison.asked
    if not asked:
        return wording.text("check.by_rule", count=count)
    key = "check.by_model" if asked == count else "check.by_both"
    model = turn.asker().models["validation"].name
    return lines(wording.text(key, count=count, asked=asked), model_credit(turn, [model]))

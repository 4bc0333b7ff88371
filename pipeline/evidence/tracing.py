"""Puts evidence on a diagram's items: a verified quote, a passage found by rule, or feedback."""

from collections.abc import Sequence
from typing import Any

from diagram.core.base import Element, Evidence, Item
from diagram.core.naming import listed, shown_names
from diagram.core.notice import Notice
from diagram.summary import assumed_members, describe
from diagram.types import Diagram
from diagram.types.classes.model import Constraint
from pipeline.evidence.finding import Finder, ends_of
from pipeline.evidence.quotes import UNVERIFIED
from pipeline.evidence.sentences import LONGEST_PASSAGE, Sentence, Sentences
from pipeline.intake.origins import Origin, Requirements, joined

_MOST_PASSAGES = 8
_MOST_NAMED = 6


def traced(diagram: Diagram, source: Sentences) -> Diagram:
    """A copy in which a model's quotes are the source's sentences, and rules fill the gaps."""
    diagram = diagram.model_copy(deep=True)
    items = diagram.items()
    for item in items:
        quotes = [one.quote for one in item.evidence if one.source == UNVERIFIED]
        item.evidence = [one for one in item.evidence if one.source != UNVERIFIED]
        _add(item, [s for quote in quotes for s in source.quoted_by(quote)][:_MOST_PASSAGES])
    # An imported diagram does not come from the feedback that it got later.
    if not all(sentence.is_feedback for sentence in source.sentences):
        finder = Finder(diagram, source)
        # Lines last, since they are found through the passages of their ends.
        for item in sorted(items, key=lambda item: bool(ends_of(item))):
            if not (item.evidence or item.suggested):
                _add(item, finder.passage_for(item))
    # A constraint is stated where its associations are.
    for rule in (item for item in items if isinstance(item, Constraint) and not item.evidence):
        rule.evidence = [*next(item for item in items if item.id == rule.targets[0]).evidence]
    return diagram


def credited(
    before: Diagram, after: Diagram, feedback: str, origin: Origin, files: Requirements | None
) -> Diagram:
    """A copy of `after` in which the feedback is evidence for all that it added or changed.

    If `files` came with it, the passages are looked for in those.
    """
    said = Requirements.of(feedback, origin)
    if files:
        return traced(after, Sentences(joined([files, said])))
    after, source = after.model_copy(deep=True), Sentences(said)
    old = {item.id: _content(item) for item in before.items()}
    finder, whole = Finder(after, source), [Sentence(0, feedback.strip(), origin)]
    for item in after.items():
        if item.id not in old or _has_gained(old[item.id], _content(item)):
            is_short = len(feedback) <= LONGEST_PASSAGE
            _add(item, whole if is_short else finder.passage_for(item) or source.sentences[:1])
    return after


def assumptions(diagram: Diagram) -> list[Item]:
    """What says something about the system and has no passage."""
    finder = Finder(diagram, Sentences(Requirements()))
    return [
        item
        for item in diagram.items()
        if not (item.evidence or item.suggested or finder.is_notation(item))
    ]


def short_names(diagram: Diagram, items: Sequence[Item]) -> list[str | Notice]:
    """An element by its name, and anything else by the line that describes it."""
    names = shown_names(diagram)
    return [
        item.name if isinstance(item, Element) and item.name else describe(diagram, item, names)
        for item in items
    ]


def unfounded(diagram: Diagram) -> list[str | Notice]:
    """The items and the attributes that the text does not state."""
    return [*short_names(diagram, assumptions(diagram)), *assumed_members(diagram)]


def assumed(diagram: Diagram) -> list[Notice]:
    """One sentence that names the assumptions, if there are any."""
    names = unfounded(diagram)
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED:] = [Notice("and {count} more", count=len(names) - _MOST_NAMED)]
    notice = Notice("Assumed, with no passage in the text: {what}.", what=listed(names))
    return [notice] if names else []


def _add(item: Item, sentences: Sequence[Sentence]) -> None:
    evidence: list[Evidence] = list(item.evidence)
    for sentence in sentences:
        if sentence.evidence not in evidence:
            evidence.append(sentence.evidence)
    item.evidence = evidence


def _has_gained(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """To lose a member or a package is no reason to be there."""
    return any(
        any(entry not in (old.get(field) or ()) for entry in value)
        if isinstance(value, list)
        else value not in (None, old.get(field))
        for field, value in new.items()
    )


def _content(item: Item) -> dict[str, Any]:
    """Without its name: that a thing is called otherwise is no reason for it to be there."""
    return item.model_dump(
        exclude={"name": True, "evidence": True, "operands": {"__all__": {"steps"}}}
    )

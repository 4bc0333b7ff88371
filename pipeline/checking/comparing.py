"""A diagram against its requirements, one sentence at a time: that finds far more faults."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from diagram.core.base import Element, Item
from diagram.core.edits import Proposal
from diagram.core.naming import listed, verbatim
from diagram.core.notice import Notice
from diagram.summary import element_names, outline
from diagram.types import Diagram
from pipeline.drafting.applying import plain_schema
from pipeline.evidence.coverage import reflections
from pipeline.evidence.finding import ends_of, words_on
from pipeline.evidence.requirements import statements
from pipeline.evidence.sentences import Sentence, Sentences
from pipeline.evidence.tracing import assumptions, traced
from pipeline.llm.asking import Asker
from pipeline.text.matching import Passage, same_name
from pipeline.text.plain_edits import members_of

Sort = Literal["element", "member", "relation", "detail", "contradiction"]

# Each costs a call. Those after them are compared by rule.
MOST_ASKED = 60
_AT_ONCE = 4
_SENTENCES_BEFORE = 3
# After these words, a text brings in a thing: "a due date", "several copies", "eine Nummer".
_INTRODUCED = re.compile(
    r"\b(?:(?i:an?|each|every|several|many) "
    r"([^\W\d_]{3,}(?: (?!(?:can|may|must|has|and)\b)[^\W\d_]{3,})?)"
    r"|(?i:eine?[nmrs]?|jede[nmrs]?|mehreren?|vielen?) (?:[a-zäöüß]+ )?([A-ZÄÖÜ]\w+))"
)


class Gap(Proposal):
    sort: Sort
    near: str = Field("", description="The element of the diagram that it concerns, if any.")
    explanation: str = Field(description="What is missing or wrong, in one short sentence.")


class RequirementCheck(Proposal):
    reflected_by: list[str] = Field(
        [], description="The names or ids of what in the diagram expresses this requirement."
    )
    gaps: list[Gap] = []


@dataclass(frozen=True)
class Finding:
    sentence: Sentence
    # None where rules cannot tell.
    sort: Sort | None
    # The name of an element that the diagram has.
    near: str
    explanation: Notice


@dataclass(frozen=True)
class Comparison:
    findings: list[Finding]
    unsupported: list[Item]
    # How many requirements there are, and how many of them a model has read.
    requirements: int
    asked: int


async def compare(asker: Asker, diagram: Diagram, source: Sentences) -> Comparison:
    """A small model is not asked, since its verdicts would be guesses."""
    diagram = await asyncio.to_thread(_traced_anew, diagram, source)
    requirements = statements(source)
    asked = requirements[:MOST_ASKED] if asker.abilities("validation").judges else []
    verdicts = await _verdicts(asker, diagram, source, asked)
    names = element_names(diagram)
    findings = [
        Finding(sentence, gap.sort, same_name(gap.near, names) or "", verbatim(gap.explanation))
        for sentence, verdict in zip(asked, verdicts, strict=True)
        for gap in verdict.gaps
    ]
    findings += await asyncio.to_thread(_by_rule, diagram, source, requirements[len(asked) :])
    vouched = {name.strip("[]") for verdict in verdicts for name in verdict.reflected_by}
    unsupported = [
        item
        for item in assumptions(diagram)
        if item.id not in vouched and not (isinstance(item, Element) and item.name in vouched)
    ]
    return Comparison(findings, unsupported, len(requirements), len(asked))


def _traced_anew(diagram: Diagram, source: Sentences) -> Diagram:
    """Its evidence may come from other requirements than these."""
    diagram = diagram.model_copy(deep=True)
    for item in diagram.items():
        item.evidence = [one for one in item.evidence if source.quoted_by(one.quote)]
    return traced(diagram, source)


async def _verdicts(
    asker: Asker, diagram: Diagram, source: Sentences, sentences: Sequence[Sentence]
) -> list[RequirementCheck]:
    drawn, schema = outline(diagram), plain_schema(RequirementCheck.model_json_schema())
    feedback = "\n".join(sentence.text for sentence in source.sentences if sentence.is_feedback)

    async def ask(sentence: Sentence) -> RequirementCheck:
        before = source.sentences[max(0, sentence.index - _SENTENCES_BEFORE) : sentence.index]
        material = {
            "diagram": drawn,
            "later_decisions": feedback,
            "text_before": " ".join(earlier.text for earlier in before),
            "requirement": sentence.text,
        }
        return await asker.ask(
            "checker", material, RequirementCheck, role="validation", schema=schema, lasting=2
        )

    # The first call goes alone, so that the others find its prefix in the provider's cache.
    verdicts = [await ask(sentence) for sentence in sentences[:1]]
    for start in range(1, len(sentences), _AT_ONCE):
        calls = map(ask, sentences[start : start + _AT_ONCE])
        # When one fails the others still end, and their answers are cached for the next try.
        for outcome in await asyncio.gather(*calls, return_exceptions=True):
            if isinstance(outcome, BaseException):
                raise outcome
            verdicts.append(outcome)
    return verdicts


def _by_rule(diagram: Diagram, source: Sentences, sentences: Sequence[Sentence]) -> list[Finding]:
    reflected, names = reflections(diagram, source), element_names(diagram)
    words = [diagram.title, *names, *map(words_on, diagram.items())]
    words += [member for element in diagram.elements() for member in members_of(element)]
    drawn = Passage(" ".join(words))
    ids = {element.name: element.id for element in diagram.elements()}
    joined = [set(ends_of(item)) for item in diagram.items()]
    findings = []
    for sentence in sentences:
        things = ["".join(found) for found in _INTRODUCED.findall(sentence.text)]
        named = sentence.passage.in_order(names)
        near, together = next(iter(named), ""), {ids[name] for name in named}
        if lacking := [thing for thing in things if not drawn.share(thing)]:
            notice = Notice("The diagram has nothing called: {words}.", words=listed(lacking))
            findings.append(Finding(sentence, None, near, notice))
        elif _lacks_line(diagram, together, joined):
            notice = Notice("No line joins {names}.", names=listed(named))
            findings.append(Finding(sentence, "relation", near, notice))
        elif not reflected[sentence]:
            findings.append(Finding(sentence, None, near, Notice("No element reflects it.")))
    return findings


def _lacks_line(diagram: Diagram, named: set[str], lines: Sequence[set[str]]) -> bool:
    """Only between things does a sentence that names two of them call for a line."""
    is_joined = any(len(ends & named) > 1 for ends in lines)
    return diagram.type in ("class", "er") and len(named) > 1 and not is_joined

"""From each requirement to what reflects it, and from a name to its passages."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from diagram.core.base import Element, Evidence, Item, Stated
from diagram.core.editor import name_key
from diagram.core.naming import Text, names_in, verbatim
from diagram.core.notice import Notice
from diagram.summary import assumed_members, describe
from diagram.types import Diagram
from pipeline.evidence.finding import Finder, ends_of, words_on
from pipeline.evidence.requirements import Requirement, requirements_of, statements
from pipeline.evidence.sentences import Sentence, Sentences
from pipeline.evidence.tracing import short_names, traced
from pipeline.intake.origins import Requirements
from pipeline.text.matching import Passage, same_name
from pipeline.text.plain_edits import Named, called, everything_named

_LINE_WORDS = (
    r"(?:the |die |der )?(?:relation(?:ship)?|association|line|arrow|message|flow|transition"
    r"|beziehung|assoziation|linie|pfeil|nachricht|übergang) "
)
_BEFORE_ENDS = re.compile(rf"(?:{_LINE_WORDS})?(?:(?:between|from|zwischen|von) )?", re.I)
_BETWEEN_ENDS = re.compile(r" ?(?:-+>?|[–—→]) ?| (?:and|to|is an?|und|zu|nach|ist eine?) | ", re.I)
# In words. A sentence is a question for the tutor, and need not be tried at each of its spaces.
_LONGEST_NAME = 6


@dataclass(frozen=True)
class Reason:
    what: Notice
    # Empty for an assumption and for notation.
    evidence: list[Evidence]
    is_notation: bool = False


def reflections(diagram: Diagram, source: Sentences) -> dict[Sentence, list[Text]]:
    """For each requirement, and each other sentence that is evidence: what rests on it."""
    found: dict[Sentence, list[Text]] = defaultdict(list, {s: [] for s in statements(source)})
    items, finder = diagram.items(), Finder(diagram, source)
    for item, name in zip(items, short_names(diagram, items), strict=True):
        for sentence in dict.fromkeys((*_sentences_of(item, source), *finder.counting(item))):
            found[sentence].append(name)
    assumed = {*assumed_members(diagram)}
    for named in everything_named(diagram):
        if named.member and _dotted(named) not in assumed:
            for sentence in finder.passage_for_member(named.element, named.member):
                found[sentence].append(_dotted(named))
    return dict(sorted(found.items(), key=lambda entry: entry[0].index))


def coverage(diagram: Diagram, source: Sentences) -> dict[Requirement, list[Text]]:
    """For each requirement, what rests on any of its sentences."""
    reflected = reflections(diagram, source)
    return {
        each: [*dict.fromkeys(name for s in each.sentences for name in reflected.get(s, ()))]
        for each in requirements_of(source)
    }


def stated_in(requirements: Requirements) -> list[Stated]:
    return [_stated(each, []) for each in requirements_of(Sentences(requirements))]


def with_requirements(diagram: Diagram, requirements: Requirements) -> Diagram:
    """A copy that lists them. It keeps those of other files, which it was imported with."""
    source = Sentences(requirements)
    found = [_stated(*entry) for entry in coverage(traced(diagram, source), source).items()]
    files = {each.file for each in found}
    others = [each for each in diagram.requirements if each.file not in files]
    return diagram.model_copy(update={"requirements": [*others, *found]})


def _stated(requirement: Requirement, names: list[Text]) -> Stated:
    text, file = " ".join(requirement.text.split()), requirement.origin.file.rpartition("/")[2]
    return Stated(
        text=text,
        id=requirement.id,
        file=file,
        details=requirement.details,
        reflected_by=[*map(str, names)],
    )


def reasons(diagram: Diagram, source: Sentences, words: str) -> list[Reason]:
    """Empty unless the words only name something: an element, a member, or a line."""
    finder, names = Finder(diagram, source), names_in(diagram)
    named = _named(diagram, words)
    items = [one.element for one in named if not one.member] if named else _lines(diagram, words)
    return [
        *(Reason(describe(diagram, i, names), i.evidence, finder.is_notation(i)) for i in items),
        *(Reason(verbatim(_dotted(n)), _member_evidence(n, finder)) for n in named if n.member),
    ]


def _sentences_of(item: Item, source: Sentences) -> list[Sentence]:
    """Feedback of several sentences is one piece of evidence."""
    found = (source.holding([one]) or source.quoted_by(one.quote) for one in item.evidence)
    return list(dict.fromkeys(sentence for sentences in found for sentence in sentences))


def _member_evidence(named: Named, finder: Finder) -> list[Evidence]:
    own = [one for one in named.element.evidence if Passage(one.quote).names(named.member)]
    found = own or [s.evidence for s in finder.passage_for_member(named.element, named.member)]
    return found or [one for one in named.element.evidence if one.is_in_code]


def _named(diagram: Diagram, words: str) -> list[Named]:
    return called(diagram, words) or [
        named
        for named in everything_named(diagram)
        if words and same_name(words, [named.member or named.element.name])
    ]


def _lines(diagram: Diagram, words: str) -> list[Item]:
    """By the words on them, or by their two ends."""
    words = _BEFORE_ENDS.sub("", words, count=1)
    lines = [item for item in diagram.items() if ends_of(item) or not isinstance(item, Element)]
    if labelled := [line for line in lines if name_key(words_on(line)) == name_key(words) != ""]:
        return labelled
    owner, _, role = words.rpartition(".")
    owners = {named.element.id for named in _named(diagram, owner)} if owner else ()
    if fields := [
        k for k in lines if getattr(k, "target_role", None) == role and ends_of(k)[0] in owners
    ]:
        return fields
    for joint in islice(_BETWEEN_ENDS.finditer(words), _LONGEST_NAME):
        first, second = (
            {named.element.id for named in _named(diagram, end) if not named.member}
            for end in (words[: joint.start()], words[joint.end() :])
        )
        pairs = [{one, other} for one in first for other in second]
        if joining := [line for line in lines if any(_joins(line, pair) for pair in pairs)]:
            return joining
    return []


def _joins(line: Item, pair: set[str]) -> bool:
    ends = set(ends_of(line))
    return pair == ends or (len(pair) == 2 and pair < ends)


def _dotted(named: Named) -> str:
    return f"{named.element.name}.{named.member}"

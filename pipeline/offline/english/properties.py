"""Which values a text gives to which class."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from pipeline.offline.english.concepts import Name, class_of
from pipeline.offline.english.phrases import Phrase, Sentence, lemma
from pipeline.offline.english.vocabulary import BESIDE_THE_POINT, PICKING, VALUES

_LISTED = re.compile(r"(?:, ?)?(?:and|or|as well as)?(?: also)?")
_KEPT = (
    r"stor(?:e[sd]?|ing)|record(?:s|ed|ing)?|sav(?:es?|ed)|not(?:es?|ed)|known|ke(?:eps?|pt)"
    r"|register(?:s|ed)?|enter(?:s|ed)?|specif(?:y|ies|ied)|provid(?:es?|ed)|track(?:s|ed)?"
)
_KEEPS = re.compile(rf"\b(?:{_KEPT})\b")
_HAS = re.compile(r"\b(?:has|have)$")
_INTRODUCES = re.compile(
    r"\b(?:has|have|having|with|by|includ\w+|contain\w*|consists? of|such as|given|assigned)$|[:(]$"
)
_BELONGS_TO = re.compile(
    rf"(?:(?:is|are|(?:must|should|will) be) (?:also )?(?:{_KEPT}) )?(?:of|for|on|per)"
)
_WHETHER = re.compile(
    r"\bwhether (?:or not )?(?:(?:an?|the) )?(?P<subject>\w+(?: \w+)??) (?:is|are) (?:an? )?"
    r"(?P<state>(?:(?:in|on) (?:the )?)?\w+(?: \w+)??)(?= (?:,|and\b|or\b|is\b|are\b)|$)"
)
_PRONOUNS = ("it", "they", "he", "she")
_POSSESSIVE = ("its", "their", "his", "her", "whose")
_TIMES = ("date", "time")
_KIND_WORDS = ("type", "kind")


@dataclass
class _Entry:
    """A phrase, with the "of" phrase that completes it: "date of birth"."""

    words: Name
    first: Phrase
    last: Phrase

    @property
    def is_value(self) -> bool:
        return self.first.head in VALUES


def properties_in(
    sentences: Sequence[Sentence], classes: Collection[Name]
) -> dict[Name, list[Name]]:
    found: dict[Name, list[Name]] = {name: [] for name in classes}
    topic = None
    for sentence in sentences:
        named = [(p, name) for p in sentence.phrases if (name := class_of(p, classes))]
        for entries in _lists(sentence, classes):
            owner, is_stated = _owner(entries, sentence, named)
            for entry in _described(entries, sentence, is_stated):
                # "Booking date" says itself whose it is.
                own = entry.words[:-1] if entry.words[:-1] in classes else owner or topic
                if own and not any(_is_same(entry.words, other) for other in found[own]):
                    found[own].append(entry.words)
        for start, flag in _flags(sentence, classes):
            subjects = [name for phrase, name in named if phrase.end <= start]
            if own := subjects[-1] if subjects else topic:
                found[own].append(flag)
        topic = named[0][1] if named else topic
    return found


def _flags(sentence: Sentence, classes: Collection[Name]) -> Iterator[tuple[int, Name]]:
    """ "Whether it is on loan" is a value that is true or false. With the place of its verb."""
    for match in _WHETHER.finditer(sentence.text(0)):
        subject, state = match["subject"].split(), match["state"].replace("the ", "").split()
        is_owner = subject[0] in _PRONOUNS or any(c[-1] == lemma(subject[-1]) for c in classes)
        if tuple(state) not in classes:
            place = len(match.string[: match.start("state")].split())
            yield place, (*(["is"] if is_owner else subject), *state)


def _is_same(later: Name, earlier: Name) -> bool:
    """ "The amount" goes back to the outstanding amount."""
    return earlier[-len(later) :] == later


def _entries(sentence: Sentence, classes: Collection[Name]) -> Iterator[_Entry | None]:
    """None stands for a class."""
    phrases = list(sentence.phrases)
    while phrases:
        phrase = last = phrases.pop(0)
        if class_of(phrase, classes):
            yield None
            continue
        words = phrase.nouns
        if phrase.adjective and phrase.adjective not in PICKING:
            words = (phrase.adjective, *words)
        if phrases and _shares_a_head(phrase, phrases[0], sentence):
            phrase = replace(phrase, nouns=(*words, phrases[0].head))
            words = phrase.nouns
        if phrases and phrase.head in VALUES and sentence.between(phrase, phrases[0]) == "of":
            following = phrases[0]
            if phrase.head in _KIND_WORDS and not following.opener:
                phrases.pop(0)
                yield None
                continue
            if not (following.opener and class_of(following, classes)):
                last = phrases.pop(0)
                words = (*words, "of", *last.nouns[:-1], sentence.words[last.end - 1].lower)
        yield _Entry(words, phrase, last)


def _shares_a_head(phrase: Phrase, following: Phrase, sentence: Sentence) -> bool:
    """As in "start and end date"."""
    is_open = not phrase.nouns[1:] and phrase.head not in VALUES
    is_pair = sentence.between(phrase, following) == "and" and not following.opener
    return is_open and is_pair and len(following.nouns) == 2 and following.head in _TIMES


def _lists(sentence: Sentence, classes: Collection[Name]) -> Iterator[list[_Entry]]:
    """Each run of entries that only commas and "and" divide."""
    run: list[_Entry] = []
    for entry in (*_entries(sentence, classes), None):
        if run and not (entry and _LISTED.fullmatch(sentence.between(run[-1].last, entry.first))):
            yield run
            run = []
        if entry:
            run.append(entry)


def _owner(
    entries: list[_Entry], sentence: Sentence, named: list[tuple[Phrase, Name]]
) -> tuple[Name | None, bool]:
    """The class that the list describes, and whether the sentence says so outright."""
    first, last = entries[0].first, entries[-1].last
    earlier = [(phrase, name) for phrase, name in named if phrase.end <= first.start]
    later = [(phrase, name) for phrase, name in named if phrase.start >= last.end]
    if (
        later
        and first.opener == "the"
        and _BELONGS_TO.fullmatch(sentence.between(last, later[0][0]))
    ):
        return later[0][1], True
    if earlier and sentence.between(earlier[-1][0], first) in ("'s", "’s", "'", "’"):
        return earlier[-1][1], True
    lead = sentence.text(0, first.start)
    is_stated = bool(_INTRODUCES.search(lead)) or first.opener in _POSSESSIVE
    if not earlier:
        return (later[0][1] if later and not is_stated else None), is_stated
    # "A zoo has enclosures and has a name" goes on about the subject.
    goes_on = re.match(r"(?:, )?and\b", sentence.between(earlier[-1][0], first))
    subjects = [name for phrase, name in earlier if sentence.opens_clause(phrase)]
    return (subjects[-1] if goes_on and subjects else earlier[-1][1]), is_stated


def _described(entries: list[_Entry], sentence: Sentence, is_stated: bool) -> list[_Entry]:
    """Those of the list that are attributes."""
    entries = [entry for entry in entries if entry.first.head not in BESIDE_THE_POINT]
    values = [entry for entry in entries if entry.is_value]
    if not entries:
        return []
    is_kept = bool(_KEEPS.search(sentence.text(0)))
    if values and entries[1:] and (is_stated or is_kept or values[1:]):
        return entries
    if values:
        return values if is_stated or is_kept else []
    is_had = _HAS.search(sentence.text(0, entries[0].first.start))
    return [entry for entry in entries if is_had and entry.first.opener in ("a", "an")]

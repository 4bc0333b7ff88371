"""The noun phrases of each sentence."""

import re
from dataclasses import dataclass

from pipeline.offline.english.tagging import COUNTING, Word, looked_up, tagged
from pipeline.text.matching import Passage, singular

_EXAMPLE = re.compile(r"\((?:e\.g|i\.e|for example|such as|like)\b[^()]*\)", re.I)
_IDIOM = re.compile(
    r"\b(?:of course|in addition|in (?:any |this |that )?case|in order(?= to)"
    r"|for (?:example|instance)|in contrast|in terms of|by means of"
    r"|at (?:a|the same|any) time|in the form of"
    r"|(?<=keep )track|(?<=keeps )track|(?<=keeping )track|(?<=take )place"
    r"|(?<=takes )place|(?<=be )part(?= of)|(?<=is )part(?= of)|(?<=are )part(?= of))\b",
    re.I,
)
# "A number of pumps" counts pumps; "the number of pumps" is a value.
_AMOUNT = re.compile(
    r"\b(?:an?|any) (?:\w+ )?(?:number|set|list|series|collection|lot|range|variety) of\b", re.I
)
_CLAUSES = ("if", "when", "that", "once", "while", "whether", "because", "then")
_PLURALS = {
    "people": "person",
    "persons": "person",
    "children": "child",
    "buses": "bus",
    "busses": "bus",
    "ids": "id",
}


@dataclass(frozen=True)
class Phrase:
    # In lower case, the last one in the singular.
    nouns: tuple[str, ...]
    adjective: str
    # The article, possessive, number or counting word before it.
    opener: str
    is_plural: bool
    is_counted: bool
    is_acronym: bool
    # Word positions, from its opener to behind its last noun.
    start: int
    end: int

    @property
    def head(self) -> str:
        return self.nouns[-1]


@dataclass(frozen=True)
class Sentence:
    words: list[Word]
    phrases: list[Phrase]

    def opens_clause(self, phrase: Phrase) -> bool:
        """Whether the phrase is the subject of a verb."""
        before = self.words[: phrase.start][-1:]
        after = [word for word in self.words[phrase.end :][:2] if word.tag != "RB"][:1]
        is_first = all(word.tag in (",", "CC", ":") or word.lower in _CLAUSES for word in before)
        return is_first and any(word.tag in ("VBZ", "VBP", "VB", "MD") for word in after)

    def clause_starts(self) -> list[int]:
        """Where a new subject follows a finished statement."""
        starts = [0]
        for phrase in self.phrases:
            said = self.words[starts[-1] : phrase.start]
            if any(word.is_verb for word in said) and self.opens_clause(phrase):
                starts.append(phrase.start - (said[-1].lower in _CLAUSES))
        return starts[1:]

    def between(self, first: Phrase, second: Phrase) -> str:
        return self.text(first.end, second.start)

    def text(self, start: int, end: int | None = None) -> str:
        return " ".join(word.lower for word in self.words[start:end])


def sentences_of(text: str) -> list[Sentence]:
    text = re.sub(r"\btake(s?) part\b", r"participate\1", text)
    statements = Passage(_EXAMPLE.sub("", text)).statements()
    plain = (_AMOUNT.sub("several", _IDIOM.sub("", statement.text)) for statement in statements)
    return [Sentence(words, _phrases(words)) for words in map(tagged, plain)]


def lemma(noun: str) -> str:
    noun = noun.lower()
    is_plural = noun.endswith("as") and looked_up(noun).tag == "NNS"
    return _PLURALS.get(noun) or (noun[:-1] if is_plural else singular(noun))


def _phrases(words: list[Word]) -> list[Phrase]:
    phrases, end = [], 0
    while end < len(words):
        first = end
        while end < len(words) and words[end].is_noun:
            end += 1
            if words[end - 1].tag == "NNS":
                break
        if end == first:
            end += 1
        else:
            phrases.append(_phrase(words, first, end))
    return phrases


def _phrase(words: list[Word], first: int, end: int) -> Phrase:
    start = first
    while start and _describes(words, start - 1):
        start -= 1
    adjective = words[first - 1].lower if start < first else ""
    openers = []
    while start and words[start - 1].opens_phrase and words[start - 1].tag != "POS":
        start -= 1
        openers.append(words[start])
    *modifiers, head = (word.lower for word in words[first:end])
    return Phrase(
        nouns=(*modifiers, lemma(head)),
        adjective=adjective,
        opener=openers[-1].lower if openers else "",
        is_plural=lemma(head) != head,
        is_counted=any(word.lower in COUNTING or word.tag == "CD" for word in openers),
        is_acronym=words[end - 1].text.isupper(),
        start=start,
        end=end,
    )


def _describes(words: list[Word], index: int) -> bool:
    word = words[index]
    is_participle = word.tag in ("VBN", "VBD", "VBG") and index and words[index - 1].opens_phrase
    return bool(is_participle) or (word.tag.startswith("JJ") and not word.opens_phrase)

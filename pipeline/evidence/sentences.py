"""The requirements as sentences, which can be found by a quote or by their words."""

import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from diagram.core.base import Evidence
from pipeline.intake.origins import Origin, Requirements
from pipeline.text.matching import Passage, content_words, stem, words_of

# Text without full stops, such as a table or code, is cut into pieces of this size.
LONGEST_PASSAGE = 400
# Less would be found anywhere, even inside other words.
_SHORTEST_QUOTE = 8
_ABBREVIATIONS = (
    *("e.g", "i.e", "vs", "dr", "mr", "mrs", "incl", "excl", "max", "approx", "resp", "cf", "fig"),
    *("nr", "z", "z.b", "d.h", "bzw", "ca", "inkl", "exkl", "zzgl", "ggf", "evtl", "vgl", "sog"),
)
_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS)
# These also end sentences, and then a capital follows.
_GOES_ON = r"(?:(?<=\b(?i:etc|usw|min|sec|std)\.)|(?<=\b(?i:no)\.)|(?<=\bmind\.))\s+[a-zäöü\d(]"
_BREAK = re.compile(
    rf"(?<=[.!?])(?i:{_NOT_ABBREVIATED})(?<!z\. B\.)(?!{_GOES_ON})\s+|(?<=[。！？])|\n"
)
# A long line that breaks off was wrapped; a short one is a statement of its own.
_WRAPPED = re.compile(
    r"(?m)(^.{50,}[\w,] ?\r?|\w[-\xad]\r?)\n(?=[^\W\d_])(?!(?=[A-Z])(?:[A-Z\d][\w.-]*+ ?){1,3}+:)"
)
_HYPHENATED = re.compile(r"(?<=\w)[-\xad]\r?\n(?=[a-zäöüß])|\xad")
_PIECE = re.compile(rf"\S.{{0,{LONGEST_PASSAGE - 1}}}(?!\S)|\S{{{LONGEST_PASSAGE}}}", re.S)
_GERMAN_ORDER = r"(?:um|be)*nenne?n?|entfernen?|löschen?|streichen?|färben?|verschieben?|^mache?"
_LEAD_IN = re.compile(
    r"^(?:(?:(?:can|could|would) (?:you|we)|let.?s|ok(?:ay)?|but|and|also|now|then|just|please|pls"
    r"|aber|und|jetzt|bitte)\b[ ,]*)+",
    re.I,
)
# Those that `stem` does not know: Bücher, Regeln, shelves.
_PLURALS = (
    (re.compile(r"^([A-ZÄÖÜ]\w{2,})ern?$"), r"\1"),
    (re.compile(r"^([A-ZÄÖÜ]\w{2,}e[lr])n$"), r"\1"),
    (re.compile("ves$"), "f"),
)


@dataclass(frozen=True)
class Sentence:
    # From 0, in the order of the text.
    index: int
    text: str
    origin: Origin
    begins_line: bool = True

    @property
    def evidence(self) -> Evidence:
        return Evidence(quote=self.text, source=str(self.origin.label))

    @property
    def is_feedback(self) -> bool:
        return is_feedback(self.origin)

    @cached_property
    def passage(self) -> Passage:
        return Passage(_plain(self.text))


class Sentences:
    def __init__(self, requirements: Requirements) -> None:
        self.sentences = [
            Sentence(index, *piece) for index, piece in enumerate(_pieces(requirements))
        ]

    def quoted_by(self, quote: str) -> list[Sentence]:
        """Empty unless the quote is in the text. Only its letters and digits are compared."""
        whole, starts = self._letters
        parts = [part for part in map(_letters, re.split(r"\.{3}|…", quote)) if part]
        if len("".join(parts).encode()) < _SHORTEST_QUOTE:
            return self._with_words(re.findall(r"\w+", quote))
        if len(parts) > 1:
            for sentence, (start, end) in zip(self.sentences, pairwise(starts), strict=True):
                if _holds_in_order(whole[start:end], parts):
                    return [sentence]
            # Scraps of several sentences can be made to say anything.
            if any(len(part.encode()) < _SHORTEST_QUOTE for part in parts):
                return []
        found: dict[int, Sentence] = {}
        end = 0
        for part in parts:
            if (start := whole.find(part, end)) < 0:
                return []
            end = start + len(part)
            for index in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
                found[index] = self.sentences[index]
        return list(found.values())

    def _with_words(self, words: list[str]) -> list[Sentence]:
        """A short quote counts if it is two whole words or more, which only one sentence has."""
        pattern = re.compile(r"\b" + r"\W+".join(words) + r"\b", re.I)
        found = [each for each in self.sentences if words[1:] and pattern.search(each.text)]
        return found if len(found) == 1 else []

    def holding(self, evidence: Sequence[Evidence]) -> list[Sentence]:
        """The sentences that are this evidence."""
        return [sentence for one in evidence for sentence in self._by_text.get(one.quote, ())]

    def naming(self, name: str) -> list[Sentence]:
        """Those that have all words of the name, in any form and order."""
        if name and not name.isascii() and not any(c.isupper() or c.islower() for c in name):
            # Such scripts have no spaces between their words.
            return [sentence for sentence in self.sentences if name in sentence.text]
        places = [self._by_stem.get(stem(word), set()) for word in content_words(_plain(name))]
        return [self.sentences[i] for i in sorted(set.intersection(*places))] if places else []

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        each = [_letters(sentence.text) for sentence in self.sentences]
        return "".join(each), list(accumulate(map(len, each), initial=0))

    @cached_property
    def _by_text(self) -> dict[str, list[Sentence]]:
        found = defaultdict(list)
        for sentence in self.sentences:
            found[sentence.text].append(sentence)
        return found

    @cached_property
    def _by_stem(self) -> dict[str, set[int]]:
        by_word = defaultdict(set)
        for sentence in self.sentences:
            # "Put Loan left of Book" says nothing about loans or books.
            if not (sentence.is_feedback and _is_order(sentence.text)):
                for word in words_of(_plain(sentence.text)):
                    by_word[word].add(sentence.index)
        by_stem: dict[str, set[int]] = defaultdict(set)
        for word, places in by_word.items():
            for form in {word, *(plural.sub(singular, word) for plural, singular in _PLURALS)}:
                by_stem[stem(form)] |= places
        return by_stem


def is_feedback(origin: Origin) -> bool:
    return bool(origin.version) and not origin.file


def _is_order(text: str) -> bool:
    passage = Passage(_LEAD_IN.sub("", text))
    return not passage.statements() or passage.has(_GERMAN_ORDER)


def _holds_in_order(letters: str, parts: Sequence[str]) -> bool:
    for part in parts:
        _, found, letters = letters.partition(part)
        if not found:
            return False
    return True


def _pieces(requirements: Requirements) -> Iterator[tuple[str, Origin, bool]]:
    """No sentence runs from one page or message into the next."""
    text, origins = requirements.text, requirements.origins
    starting = {origin.start: origin for origin in origins}
    cuts = sorted({0, len(text), *starting, *(origin.end for origin in origins)})
    for start, end in pairwise(cuts):
        stretch = text[start:end]
        unwrapped = _WRAPPED.sub(r"\1 ", stretch)
        edges = [0, *(found.end() for found in _BREAK.finditer(unwrapped)), len(stretch)]
        for first, last in pairwise(edges):
            begins_line = (
                not first or "\n" in stretch[max(0, first - 10) : first].rpartition(".")[2]
            )
            for number, piece in enumerate(
                _PIECE.findall(stretch[first:last].strip().lstrip("-*• "))
            ):
                if any(map(str.isalpha, piece)):
                    yield piece.strip(), starting.get(start, Origin()), begins_line and not number


def _plain(text: str) -> str:
    """Without ligatures, and without hyphens at the ends of lines."""
    return _HYPHENATED.sub("", unicodedata.normalize("NFKC", text))


def _letters(text: str) -> str:
    return re.sub(r"[\W_ʼ]+", "", unicodedata.normalize("NFKC", text).casefold())

"""Whether a text holds a name or a phrase, whatever the forms of its words."""

import re
from collections.abc import Iterable, Iterator

_ARTICLES = {
    "a",
    "an",
    "the",
    "of",
    "der",
    "die",
    "das",
    "den",
    "dem",
    "des",
    "ein",
    "eine",
    "einen",
}
_FILLER = re.compile(
    r"an?|the|of|to|for|in|on|at|by|with|and|or|is|are|be|its?|their|his|her"
    r"|de[rnms]|die|das|ein(?:e[nmr]?)?|und|oder|ist|sind",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"(?:\W*(?:ok|but|please)\b)*\W*"
    r"(?:add|remove|delete|drop|rename|call|put|move|make|colou?r|hide|show|we don.?t)\b",
    re.IGNORECASE,
)
_PLURAL_ENDINGS = ("ies", "en", "es", "s")
_ENDINGS = ("ations", "ation", "ments", "ment", "ings", "ing", "ied", "ed", *_PLURAL_ENDINGS)
_PLURALS = (
    (r"(?i)(?:series|species|news|ss|us|is|as|urs|lens)$", r"\g<0>"),
    (r"(?i)(?<=mov)ies$|(?<=cook)ies$", "ie"),
    (r"ies$", "y"),
    (r"(ss|x|ch|sh)es$", r"\1"),
    (r"(?<=\w{3})s$", ""),
)
_UMLAUTS = str.maketrans("äöü", "aou")
_IRREGULAR = {"paid": "pay", "sent": "send", "people": "person", "children": "child"}


def words_of(text: str) -> list[str]:
    """Also splits `dueDate` and `due_date`."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-zäöüß])(?=[A-ZÄÖÜ])", " ", text))


def stem(word: str, endings: tuple[str, ...] = _ENDINGS) -> str:
    """Crude, but equal for most English and German forms of one word."""
    word = word.casefold().translate(_UMLAUTS)
    word = _IRREGULAR.get(word, word)
    ending = next((e for e in endings if word.endswith(e) and len(word) - len(e) >= 3), "")
    word = word.removesuffix(ending)
    return re.sub(r"(.)\1$", r"\1", word[:3] + word[3:].rstrip("eys"))


def noun_stem(word: str) -> str:
    """Equal only for singular and plural: a booking is not a book."""
    return stem(word, _PLURAL_ENDINGS)


def content_words(text: str) -> list[str]:
    words = words_of(text)
    return [word for word in words if not _FILLER.fullmatch(word)] or words


def stems_of(text: str) -> set[str]:
    return {*map(stem, content_words(text))}


class Passage:
    def __init__(self, text: str) -> None:
        self.text = text
        self._words = [word.casefold() for word in words_of(text)]
        self._stems = {stem(word) for word in self._words}
        self._nouns = [noun_stem(word) for word in self._words]

    def sentences(self) -> list["Passage"]:
        # A long line that breaks off was wrapped; a short one is a statement of its own.
        text = re.sub(r"(?m)^(.{60,}\w,?) *\r?\n(?=\w)", r"\1 ", self.text)
        parts = re.split(r"(?<=[.!?;])\s+|(?<=。)|\n", text)
        return [Passage(part.strip("-*• \r")) for part in parts if words_of(part)]

    def statements(self) -> list["Passage"]:
        """The sentences without earlier feedback such as "put Loan left of Book"."""
        return [sentence for sentence in self.sentences() if not _ORDER.match(sentence.text)]

    def share(self, phrase: str) -> float:
        """How many of the phrase's words occur, from 0 to 1."""
        stems = [stem(word) for word in content_words(phrase)]
        # Scripts without spaces have no words to compare.
        if stems and not phrase.isascii() and phrase in self.text:
            return 1
        return sum(stem_ in self._stems for stem_ in stems) / max(len(stems), 1)

    def names(self, name: str) -> bool:
        return self.share(name) == 1

    def supports(self, phrase: str) -> bool:
        """A phrase may be worded more freely than a name."""
        return self.share(phrase) >= 0.5

    def hints_at(self, phrase: str) -> bool:
        """Whether one of its words occurs, if only inside a compound or in another form."""
        text = self.text.casefold().translate(_UMLAUTS)
        return any(stem(word)[:5] in text for word in content_words(phrase))

    def has(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.text, re.IGNORECASE))

    def in_order(self, names: Iterable[str]) -> list[str]:
        """Those that occur, by their first place. "Road exam" does not count for "Exam"."""
        spans = [(start, -end, name) for name in names for start, end in self._spans(name)]
        found, covered = [], 0
        for start, negative_end, name in sorted(spans):
            if start >= covered:
                found.append(name)
                covered = -negative_end
        return list(dict.fromkeys(found))

    def before(self, name: str) -> str:
        """The words before the name first occurs, in lower case."""
        return " ".join(self._words[: next(self._spans(name), (0, 0))[0]])

    def between(self, first: str, second: str) -> str | None:
        """The words from the first name to the next mention of the second, if there is one."""
        for _, end in self._spans(first):
            for start, _ in self._spans(second):
                if start >= end:
                    return " ".join(self._words[end:start])
        return None

    def _spans(self, name: str) -> Iterator[tuple[int, int]]:
        wanted = [noun_stem(word) for word in words_of(name)]
        for start in range(len(self._nouns) if wanted else 0):
            if self._nouns[start : start + len(wanted)] == wanted:
                yield start, start + len(wanted)


def same_name(name: str, among: Iterable[str]) -> str | None:
    """The one that is this name in another form, such as its plural."""

    def key(text: str) -> list[str]:
        # The "A" of "Type A" is no article.
        words = words_of(text)
        return [
            noun_stem(w)
            for w in (*(w for w in words[:-1] if w.lower() not in _ARTICLES), *words[-1:])
        ]

    return next((other for other in among if key(other) == key(name)), None)


def singular(noun: str) -> str:
    """Of a regular English plural. Words such as "Address", "Status" and "Kurs" stay."""
    for plural, ending in _PLURALS:
        if re.search(plural, noun):
            return re.sub(plural, ending, noun)
    return noun


def capitalised(phrase: str) -> str:
    phrase = " ".join(phrase.split()).strip(" .,")
    return phrase[:1].upper() + phrase[1:]

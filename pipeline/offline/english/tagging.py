"""Parts of speech: a lexicon's likeliest tag, corrected by the words around it."""

import re
from dataclasses import dataclass

from pipeline.text.matching import words_of

AUXILIARIES = frozenset(
    ("is", "are", "was", "were", "be", "been", "being", "has", "have", "had", "do", "does", "did")
)
# Words that say that there can be more than one of a thing.
COUNTING = frozenset(
    ("each", "every", "several", "many", "multiple", "more", "various", "different", "another")
)
_SINGULAR_OPENERS = frozenset(("a", "an", "each", "every", "one", "another"))
# They can stand for a noun as well as before one: "each has a name".
_ALSO_PRONOUNS = frozenset(("each", "this", "that", "these", "both", "all", "one", "some"))
_TOKEN = re.compile(r"\b(?:e\.g|i\.e|etc)\.?|['’]s\b|(?<=s)['’](?!\w)|\w+(?:-\w+)*|[,:;()/]")
_COMMON = frozenset(("the", "a", "of", "and", "is", "are", "has", "have", "to", "each"))


@dataclass
class Word:
    text: str
    # Of the Penn Treebank: NN and NNS for nouns, VB... for verbs, DT for determiners.
    tag: str

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB") or self.tag == "MD"

    @property
    def opens_phrase(self) -> bool:
        return self.tag in ("DT", "PRP$", "WP$", "POS", "CD") or self.lower in COUNTING


_EDGE = Word("", ".")


def is_english(text: str) -> bool:
    words = [word.lower() for word in words_of(text)]
    return sum(word in _COMMON for word in words) * 12 > len(words)


def tagged(sentence: str) -> list[Word]:
    words = [looked_up(token) for token in _TOKEN.findall(sentence)]
    padded = [_EDGE, _EDGE, *words, _EDGE]
    for index in range(2, len(padded) - 1):
        word = padded[index]
        if word.is_noun and _acts_as_verb(padded, index):
            word.tag = "VBZ" if word.tag == "NNS" else "VB"
        elif word.tag.startswith(("VB", "JJ")) and _acts_as_noun(padded, index):
            word.tag = "NNS" if word.tag == "VBZ" else "NN"
    return words


def looked_up(token: str) -> Word:
    # Here, because its import takes most of a second and only a small model needs it.
    from textblob.en import tag

    if token[0] in "'’":
        return Word(token, "POS")
    if token.rstrip(".") in ("e.g", "i.e", "etc") or token == "/":
        return Word(token, "FW")
    # Requirements capitalise ordinary nouns, which would then pass for proper names.
    [(_, found)] = tag(token if token.isupper() and token[1:] else token.lower(), tokenize=False)
    return Word(token, found)


def _acts_as_verb(words: list[Word], index: int) -> bool:
    earlier, before, word, after = words[index - 2 : index + 2]
    if before.tag in ("MD", "PRP", "WP") or (before.tag == "RB" and earlier.tag == "MD"):
        return True
    if after.opens_phrase and after.tag != "POS" and after.lower not in _ALSO_PRONOUNS - {"one"}:
        return before.is_noun or before.tag in ("TO", "WDT", "CC", "RB")
    if before.tag == "NNS":
        return word.tag == "NN" and not after.is_verb
    if before.tag == "NN" and word.tag == "NNS":
        start = index - 1
        while words[start].tag in ("NN", "JJ"):
            start -= 1
        return words[start].lower in _SINGULAR_OPENERS
    return False


def _acts_as_noun(words: list[Word], index: int) -> bool:
    earlier, before, word, after = words[index - 2 : index + 2]
    if word.lower in AUXILIARIES or word.opens_phrase or word.tag in ("VBD", "VBN"):
        return False
    ends_phrase = after.tag in (",", ".", ")", "CC") or after.lower in AUXILIARIES
    follows_opener = before.opens_phrase or (before.tag == "JJ" and earlier.opens_phrase)
    if word.tag.startswith("JJ"):
        return before.lower in ("a", "an") and (after.tag == "." or after.is_verb)
    if word.tag == "VBG":
        return follows_opener and before.lower not in _ALSO_PRONOUNS - {"each"}
    if before.lower in _ALSO_PRONOUNS:
        return word.tag == "VB" and not after.opens_phrase and earlier.lower != "that"
    if follows_opener or before.lower == "of":
        return True
    in_list = before.tag in (",", ":", ".") or (before.tag == "CC" and earlier.tag in (",", "NN"))
    return in_list and ends_phrase

"""The verb by which the words between two classes relate them."""

import re

from pipeline.offline.english.tagging import Word, looked_up

_BE = ("is", "are", "was", "were", "be", "been")
_SKIPPED = ("MD", "RB", "WDT", "WP", "PRP", "CC")
_OBLIGED = re.compile(r"\b(?:ha(?:s|ve)|needs?|wants?|able) to\b")


def label_in(words: str) -> str:
    """As in "is assigned to" from "may also be assigned to several". Empty if there is no verb."""
    looked = (looked_up(word) for word in _OBLIGED.sub("", words).split())
    said = [word for word in looked if word.tag not in _SKIPPED]
    is_passive = bool(said) and said[0].lower in _BE
    if not said[is_passive:]:
        return ""
    verb, *rest = said[is_passive:]
    # The lexicon knows many verbs only as nouns, but between two classes they are verbs.
    if not (verb.is_verb or verb.is_noun) or len(verb.text) < 2:
        return ""
    preposition = [word.lower for word in rest[:1] if _is_preposition(word)]
    return " ".join(["is"] * is_passive + [verb.lower] + preposition)


def _is_preposition(word: Word) -> bool:
    return word.tag in ("IN", "TO") and word.lower not in ("that", "if", "whether", "because")

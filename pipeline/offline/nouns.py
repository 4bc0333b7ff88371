"""The nouns that a text keeps coming back to, in a language that capitalises them."""

import re
from collections import Counter, defaultdict

from pipeline.text.matching import stem

_NOUN = re.compile(r"[A-ZÄÖÜ][a-zäöüß]{3,}")
# Only within a sentence is a capital the sign of a noun.
_WITHIN_A_SENTENCE = re.compile(rf"(?<=[\w,] )({_NOUN.pattern})(?![\w‑-])")


def recurring_nouns(text: str) -> list[str]:
    """The most frequent first, each in its shortest form."""
    forms = defaultdict(list)
    for word in _NOUN.findall(text):
        forms[stem(word, ("en", "s"))].append(word)
    capitalised = _WITHIN_A_SENTENCE.findall(text)
    # In other languages there are few, and they are proper names.
    sure = set(capitalised) if len(capitalised) > len(text.split()) / 10 else set()
    counts = Counter({min(same, key=len): len(same) for same in forms.values() if sure & set(same)})
    return [noun for noun, count in counts.most_common() if count > 1]

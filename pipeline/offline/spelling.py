"""How a diagram writes the names that people give in running text."""

import re
import unicodedata

from pipeline.text.matching import capitalised, singular, words_of

# A label that says nothing about a line.
HAVING = ("has", "have", "hat", "haben")


def class_name(name: str) -> str:
    return singular(_camel_case(re.sub(r"(?i)^(?:an?|the) ", "", name)))


def member_name(name: str) -> str:
    name = _camel_case(name)
    return name if name.isupper() else name[:1].lower() + name[1:]


def _camel_case(name: str) -> str:
    return "".join(map(capitalised, words_of(name)))


def printable(text: str) -> str:
    spaced = "".join(" " if unicodedata.category(c) in ("Cc", "Co", "Cs") else c for c in text)
    return " ".join(spaced.replace("\ufffd", "").split()).strip(" ,;")

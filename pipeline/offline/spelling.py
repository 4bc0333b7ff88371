"""How a diagram writes the names that people give in running text."""

import re
import unicodedata

from pipeline.text.matching import capitalised, singular, words_of

IRREGULAR = {
    "sent": "send",
    "paid": "pay",
    "made": "make",
    "taken": "take",
    "given": "give",
    "written": "write",
    "found": "find",
    "chosen": "choose",
    "shown": "show",
    "built": "build",
    "sold": "sell",
}


def class_name(name: str) -> str:
    return singular(_camel_case(re.sub(r"(?i)^(?:an?|the) ", "", name)))


def member_name(name: str) -> str:
    name = _camel_case(name)
    return name if name.isupper() else name[:1].lower() + name[1:]


def _camel_case(name: str) -> str:
    return "".join(map(capitalised, words_of(name)))


def imperative(phrase: str) -> str:
    """Gives "Check stock" for "checks stock" and for "checking stock"."""
    verb, space, rest = phrase.partition(" ")
    return capitalised((infinitive(verb) if verb.islower() else verb) + space + rest)


def infinitive(verb: str) -> str:
    if verb in IRREGULAR:
        return IRREGULAR[verb]
    base = re.sub(r"(?<=\w\w)(?:ing|ed)$", "", re.sub("ied$", "yed", verb))
    if base == verb:
        return singular(verb)
    # Here, because its import takes most of a second.
    from textblob.en import lexicon

    known = [form for form in (base, f"{base}e", re.sub(r"(.)\1$", r"\1", base)) if form in lexicon]
    verbs = [form for form in known if lexicon[form].startswith("VB")]
    return verb if lexicon.get(verb) == "VB" else [*verbs, *known, verb][0]


def printable(text: str) -> str:
    spaced = "".join(" " if unicodedata.category(c) in ("Cc", "Co", "Cs") else c for c in text)
    return " ".join(spaced.replace("\ufffd", "").split()).strip(" ,;")

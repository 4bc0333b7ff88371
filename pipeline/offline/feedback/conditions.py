"""The parts of a sentence, and the condition under which its step happens."""

import re

from pipeline.text.matching import Passage

OTHERWISE = "else"
_IF = re.compile(r"\b(?:if|in case|wenn|falls) ([^,.;]{1,80}?)(?:[,.;]| then |$)", re.IGNORECASE)
_JOINT = re.compile(
    r", (?:and|but|or|then|und|aber)(?: then)? |, (?=(?:which|who) )| and then "
    r"| (?:and|or) (?=it |(?:the )?(?:\w+ ){0,2}\w+s (?:an?|the|it|them|with|to) )"
)
_EVENT = re.compile(
    r"\b(?:when|if|once|as soon as|wenn|sobald) ([^,.;]+?)(?=[,.;]| while | it \w+s |$)",
    re.IGNORECASE,
)
_DELAY = re.compile(r"\bafter \w+ (?:second|minute|hour|day|week|month|year)s?\b", re.IGNORECASE)
_ELSE = r"otherwise|else|andernfalls|ansonsten|sonst"


def condition_in(sentence: Passage) -> str:
    if sentence.has(_ELSE) or sentence.text.casefold().startswith("if not,"):
        return OTHERWISE
    match = _IF.search(sentence.text)
    return re.sub(r"^(?:the|an?) ", "", match[1]) if match else ""


def event_in(clause: Passage) -> str:
    if match := _EVENT.search(clause.text):
        return re.sub(r"\b(?:an?|the) ", "", match[1])
    return delay[0].lower() if (delay := _DELAY.search(clause.text)) else ""


def without_event(clause: Passage) -> Passage:
    return Passage(_EVENT.sub("", clause.text))


def main_clause(sentence: Passage) -> Passage:
    return Passage(re.sub(rf"(?i)^(?:{_ELSE})\b", "", _IF.sub(" ", sentence.text)).strip(" ,"))


def clauses(sentence: Passage) -> list[Passage]:
    """Splits at "and" and "then" before a subject or a verb, and at "which"."""
    parts = _JOINT.split(sentence.text)
    return [Passage(part.strip(" ,.;")) for part in parts if part.strip(" ,.;")]

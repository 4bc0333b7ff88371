"""Which type of diagram a text asks for: trigger words first, the model when they are unclear."""

import re
from dataclasses import dataclass

from pydantic import BaseModel

from diagram.notice import Notice
from diagram.types import DIAGRAM_TYPES, DiagramType
from pipeline.agents.small.passage import stem
from pipeline.asking import Asker, UnusableAnswerError

_DIAGRAM = r"[ -]?(?:diagram\w*|model\w*|chart)"
# The type's own name, which settles the matter.
_NAMES: dict[DiagramType, str] = {
    "class": rf"(?:class|klassen|domain|domänen|fachklassen){_DIAGRAM}",
    "usecase": rf"(?:use[ -]?case|anwendungsfall){_DIAGRAM}",
    "sequence": rf"(?:sequence|sequenz|interaction|interaktions){_DIAGRAM}",
    "activity": rf"(?:activity|aktivitäts|ablauf|flow|fluss|swimlane){_DIAGRAM}",
    "state": rf"(?:state|zustands|zustandsübergangs){_DIAGRAM}|state[ -]machine|zustandsautomat\w*",
}
_DATA_MODEL = rf"(?:data|daten){_DIAGRAM}"
# These name a type only as the thing to draw: a text may also just speak of them.
_SUBJECTS: dict[DiagramType, str] = {
    "class": rf"classes|klassen|{_DATA_MODEL}",
    "usecase": r"use[ -]?cases?|anwendungsf[aä]lle?",
    "sequence": r"interactions?|interaktion(?:en)?|message exchange|nachrichtenaustausch",
    "activity": r"activities|aktivitäten|workflow",
    "state": r"states|zustände|life[ -]?cycle|lebenszyklus",
}
_ARTICLES = r"(?:(?:me|us|the|an?|all|our|its|mir|uns|bitte|die|den|das|alle|ein(?:en)?) )*"
_DRAW = r"(?:draw|sketch|^model|^show|zeichne|skizziere|modelliere|^zeige?)"
_ORDER_WORDS = r"first|zuerst|then|dann|danach|afterwards|anschließend|finally|schließlich"
# What is sent may as well be a class, so these are one hint.
_PAYLOADS = r"requests?|anfragen?|responses?|messages?|nachricht(?:en)?"
# Words that are typical of what each type shows.
_HINTS: dict[DiagramType, str] = {
    "class": r"attributes?|attributen?|classes|klassen|inherits?|erbt|subclass\w*|unterklasse\w*"
    r"|consists? of|besteh(?:t|en) aus|belongs? to|gehör(?:t|en) zu|ha(?:s|ve) an?"
    r"|ha(?:t|ben) eine[nm]?"
    r"|(?:has|have) (?:many|several)|(?:hat|haben) (?:viele|mehrere)|one or more|exactly one"
    rf"|genau eine?[nmr]?|kinds? of|arten von|{_DATA_MODEL}",
    "usecase": r"use[ -]?cases?|anwendungsf[aä]lle?|actors?|akteur\w*|user stor(?:y|ies)"
    r"|i want to|möchte ich|(?:should be|is|are) able to|allows? \w+ to"
    r"|(?:user|customer|admin|administrator|visitor|guest)s? (?:can|may)"
    r"|(?:\w*nutzer|kunden?|admins?|besucher) (?:kann|können)",
    "sequence": r"sends?|sendet|schickt|calls|ruft|repl(?:y|ies)|responds?|antwortet|returns"
    rf"|forwards|queries|{_PAYLOADS}",
    "activity": rf"workflow|process|prozess|ablauf|steps?|schritte?|{_ORDER_WORDS}"
    r"|otherwise|andernfalls|sonst|in parallel"
    r"|at the same time|gleichzeitig",
    "state": r"states?|zust[aä]nde?n?|transitions?|überg[aä]nge?|life[ -]?cycle|lebenszyklus"
    r"|becomes|switches to|goes back to|wechselt|initially|anfangs|idle|is first|ist zuerst",
}
# Different hints that the best type needs, and how many times those of the next best.
_MIN_HINTS = 3
_MIN_LEAD = 2
# The start of a text shows its nature; the rest would only cost time.
_CHARACTERS_SENT = 3000


@dataclass(frozen=True)
class Intent:
    type: DiagramType
    reason: Notice


class DiagramChoice(BaseModel):
    type: DiagramType


async def detect_type(asker: Asker, text: str) -> Intent:
    hints = {type_: _found(_HINTS[type_], text) for type_ in DIAGRAM_TYPES}
    named = _named(text, hints)
    if len(named) == 1:
        [(type_, words)] = named.items()
        return Intent(type_, _because_of(words))
    best, second, *_ = sorted(DIAGRAM_TYPES, key=lambda type_: -len(hints[type_]))
    count, rivals = len(hints[best]), len(hints[second])
    if asker.abilities("conversation").small:
        # Even a single hint is a better guide than a small model.
        clear = count > rivals
    else:
        # Any type can be told in order, so against other hints those words count as one.
        if rivals and best == "activity":
            count -= len(_found(_ORDER_WORDS, " ".join(hints[best]))[1:])
        clear = count >= max(_MIN_HINTS, _MIN_LEAD * rivals)
    if clear and not named:
        return Intent(best, _because_of(hints[best]))
    material = {"text": text[:_CHARACTERS_SENT]}
    try:
        choice = await asker.ask("intent", material, DiagramChoice, role="conversation")
    except UnusableAnswerError:
        return Intent(best, Notice("The text does not make the type clear, so this is a guess."))
    return Intent(choice.type, _what_it_shows(choice.type))


def _named(text: str, hints: dict[DiagramType, list[str]]) -> dict[DiagramType, list[str]]:
    opening = re.split(r"[.!?]\s", text, maxsplit=1)[0]
    named = {}
    for type_ in DIAGRAM_TYPES:
        words = _found(_NAMES[type_], text)
        # Far into a text of another nature, "a flow chart" is one of the things it speaks of.
        outweighed = max(map(len, hints.values())) > len(hints[type_]) + 1
        if outweighed and not _found(_NAMES[type_], opening):
            words = _found(rf"{_DRAW} {_ARTICLES}(?:{_NAMES[type_]})", text) or [
                word for word in words if "diagram" in word.lower()
            ]
        if words:
            named[type_] = words
    asked = {t: _found(rf"{_DRAW} {_ARTICLES}(?:{_SUBJECTS[t]})", text) for t in DIAGRAM_TYPES}
    asked["class"] += _found(rf"^(?:(?:create|make|erstelle) )?{_ARTICLES}{_DATA_MODEL}", text)
    return named or {type_: words for type_, words in asked.items() if words}


def _found(pattern: str, text: str) -> list[str]:
    """One match for all forms of a word."""
    found: dict[str, str] = {}
    for match in re.findall(rf"\b(?:{pattern})\b", " ".join(text.split()), re.IGNORECASE):
        payload = re.fullmatch(_PAYLOADS, match, re.IGNORECASE)
        found.setdefault("" if payload else " ".join(map(stem, match.split())), match)
    return list(found.values())


def _because_of(words: list[str]) -> Notice:
    return Notice("The text says {words}.", words=", ".join(f"“{word}”" for word in words[:3]))


def _what_it_shows(type_: DiagramType) -> Notice:
    return {
        "class": Notice("The text describes things and how they are related."),
        "usecase": Notice("The text describes who can do what with a system."),
        "sequence": Notice("The text describes messages between parties, in order."),
        "activity": Notice("The text describes the steps of a process."),
        "state": Notice("The text describes the states that one thing goes through."),
    }[type_]

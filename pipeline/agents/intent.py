"""Which type of diagram a text asks for: trigger words first, the model when they are unclear."""

import re
from dataclasses import dataclass

from pydantic import BaseModel

from diagram.notice import Notice
from diagram.types import DIAGRAM_TYPES, DiagramType
from pipeline.asking import Asker, UnusableAnswerError

_DIAGRAM = r"[ -]?(?:diagram\w*|model\w*|chart)"
# The type's own name, which settles the matter.
_NAMES: dict[DiagramType, str] = {
    "class": rf"(?:class|klassen|domain|domänen|data|daten|fachklassen){_DIAGRAM}",
    "usecase": rf"(?:use[ -]?case|anwendungsfall){_DIAGRAM}",
    "sequence": rf"(?:sequence|sequenz|interaction|interaktions){_DIAGRAM}",
    "activity": rf"(?:activity|aktivitäts|ablauf|flow|fluss|swimlane){_DIAGRAM}",
    "state": rf"(?:state|zustands|zustandsübergangs){_DIAGRAM}|state[ -]machine|zustandsautomat\w*",
}
# Words that are typical of what each type shows.
_HINTS: dict[DiagramType, str] = {
    "class": r"attributes?|attributen?|classes|klassen|inherits?|erbt|subclass\w*|unterklasse\w*"
    r"|consists? of|besteh(?:t|en) aus|belongs? to|gehör(?:t|en) zu|ha(?:s|ve) an?"
    r"|ha(?:t|ben) eine[nm]?"
    r"|(?:has|have) (?:many|several)|(?:hat|haben) (?:viele|mehrere)|one or more|exactly one"
    r"|genau eine?[nmr]?|kinds? of|arten von",
    "usecase": r"use[ -]?cases?|anwendungsf[aä]lle?|actors?|akteur\w*|user stor(?:y|ies)"
    r"|i want to|möchte ich|(?:should be|is|are) able to|allows? \w+ to"
    r"|(?:user|customer|admin|administrator|visitor|guest)s? (?:can|may)"
    r"|(?:\w*nutzer|kunden?|admins?|besucher) (?:kann|können)",
    "sequence": r"sends?|sendet|schickt|calls|ruft|repl(?:y|ies)|responds?|antwortet|returns"
    r"|requests?|anfrage|responses?|forwards|queries|messages?|nachricht(?:en)?",
    "activity": r"workflow|process|prozess|ablauf|steps?|schritte?|first|zuerst|then|dann|danach"
    r"|afterwards|anschließend|finally|schließlich|otherwise|andernfalls|sonst|in parallel"
    r"|at the same time|gleichzeitig",
    "state": r"states?|zust[aä]nde?n?|transitions?|überg[aä]nge?|life[ -]?cycle|lebenszyklus"
    r"|becomes|switches to|goes back to|wechselt|initially|anfangs|idle",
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
    named = {t: words for t in DIAGRAM_TYPES if (words := _found(_NAMES[t], text))}
    if len(named) == 1:
        [(type_, words)] = named.items()
        return Intent(type_, _because_of(words))
    hints = {type_: _found(_HINTS[type_], text) for type_ in DIAGRAM_TYPES}
    best, second, *_ = sorted(DIAGRAM_TYPES, key=lambda type_: -len(hints[type_]))
    rivals = len(hints[second])
    # Even a single hint is a better guide than a small model.
    small = asker.abilities("conversation").small
    needed = rivals + 1 if small else max(_MIN_HINTS, _MIN_LEAD * rivals)
    if not named and len(hints[best]) >= needed:
        return Intent(best, _because_of(hints[best]))
    material = {"text": text[:_CHARACTERS_SENT]}
    try:
        choice = await asker.ask("intent", material, DiagramChoice, role="conversation")
    except UnusableAnswerError:
        return Intent(best, Notice("The text does not make the type clear, so this is a guess."))
    return Intent(choice.type, _what_it_shows(choice.type))


def _found(pattern: str, text: str) -> list[str]:
    matches = re.findall(rf"\b(?:{pattern})\b", " ".join(text.split()), re.IGNORECASE)
    return list({match.casefold(): match for match in matches}.values())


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

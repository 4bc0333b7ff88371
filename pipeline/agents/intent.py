"""What a text asks for, and how sure that is: trigger words first, then the model."""

import asyncio
import re
from dataclasses import dataclass

from pydantic import BaseModel, Field

from diagram.core.notice import Notice
from diagram.types import DIAGRAM_TYPES, UML_TYPES, DiagramType, DraftedType
from pipeline.drafting.brief import Brief
from pipeline.intake.passages import room, size
from pipeline.llm.asking import Asker, UnusableAnswerError
from pipeline.llm.base import JsonSchema
from pipeline.llm.schemas import one_of, titled
from pipeline.long_texts import gist
from pipeline.text.actions import Action, action_of
from pipeline.text.matching import stem

_DIAGRAM = r"[ -]?(?:diagram\w*|model\w*|chart)"
# The type's own name, which settles the matter.
_NAMES: dict[DiagramType, str] = {
    "class": rf"(?:class|klassen|domain|domänen|fachklassen){_DIAGRAM}",
    "usecase": rf"(?:use[ -]?case|anwendungsfall){_DIAGRAM}",
    "sequence": rf"(?:sequence|sequenz|interaction|interaktions){_DIAGRAM}",
    "activity": rf"(?:activity|aktivitäts){_DIAGRAM}",
    "state": rf"(?:state|zustands|zustandsübergangs){_DIAGRAM}|state[ -]machine|zustandsautomat\w*",
    "flowchart": rf"(?:flow|fluss|ablauf|swim[ -]?lane|prozess){_DIAGRAM}|process (?:map|diagram)",
    "mindmap": r"mind[ -]?map|org(?:ani[sz]ation(?:al|s)?)?[ -]?(?:chart|diagram\w*)"
    r"|organigramm?e?|(?:tree|baum)[ -]?diagramm?",
    "gantt": rf"gantt(?:{_DIAGRAM})?|balkenplan",
    "er": rf"(?:er|entity[ -]relationship){_DIAGRAM}|erd",
    "architecture": r"(?:(?:system|software)?archite[ck]ture?|infrastru[ck]ture?|deployment)"
    r"[ -]?(?:diagramm?|bild|skizze)",
}
_DATA_MODEL = rf"(?:data|daten){_DIAGRAM}"
# These name a type only as the thing to draw: a text may also just speak of them.
_SUBJECTS: dict[DiagramType, str] = {
    "class": rf"classes|klassen|{_DATA_MODEL}",
    "usecase": r"use[ -]?cases?|anwendungsf[aä]lle?",
    "sequence": r"interactions?|interaktion(?:en)?|message exchange|nachrichtenaustausch",
    "activity": r"activities|aktivitäten|workflow",
    "state": r"states|zustände|life[ -]?cycle|lebenszyklus",
    "flowchart": r"swim[ -]?lanes",
    "mindmap": r"hierarch(?:y|ie)|org(?:ani[sz]ation)? structure|reporting lines",
    "gantt": r"(?:project )?(?:timeline|schedule|roadmap)|project plan|(?:projekt|zeit|termin)plan",
    "er": r"(?:database|db) (?:schema|design|tables)|datenbank(?:schema|modell|entwurf)",
    "architecture": r"(?:system |software |system|software)?archite[ck]ture?|infrastru[ck]ture?"
    r"|systemlandschaft",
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
    "flowchart": r"swim[ -]?lanes?|lanes|bahnen|hands? over|handover|übergibt|escalates|eskaliert",
    "mindmap": r"reports? to|berichte[nt] an|unterst(?:eht|ehen|ellt)|ceo|c[tfo]o|head of|vorstand"
    r"|geschäftsführ\w+|leitet|team leads?|brainstorm\w*|ideas|ideen|(?:sub)?topics|\w*themen"
    r"|aspects|aspekte|branches|hierarch(?:y|ie)",
    "gantt": r"milestones?|meilenstein\w*|deadline|kick-?off|go-?live|timeline|zeitplan|phases?"
    r"|(?:takes?|lasts?) \w+ (?:day|week|month)s?|dauer[nt] \w+ (?:tag|woche|monat)\w*"
    r"|(?:starts?|begins?) (?:on|after)|(?:beginnt|startet) (?:am|nach)|(?:\d+|two|three) weeks"
    r"|(?:\d+|zwei|drei) wochen",
    "er": r"(?:primary|foreign) keys?|(?:primär|fremd)schlüssel|tables?|tabellen?|columns?|spalten?"
    r"|entit(?:y|ies)|entität(?:en)?|varchar|schema|(?:one|many)-to-many|[1nm]:[nm]",
    "architecture": r"micro-?services?|load[ -]?balancers?|gateway|kubernetes|cluster|vpc|subnets?"
    r"|aws|azure|cdn|kafka|rabbitmq|redis|postgres\w*|front-?end|back-?end|deployed|hosted"
    r"|runs? (?:in|on)|(?:läuft|laufen) (?:in|im|auf)|rechenzentrum|data ?cent(?:er|re)",
}
# What to offer in place of each type, nearest first.
_KIN: dict[DiagramType, tuple[DiagramType, ...]] = {
    "class": ("er", "usecase", "sequence", "state"),
    "usecase": ("class", "activity", "sequence", "mindmap"),
    "sequence": ("class", "activity", "architecture", "state"),
    "activity": ("flowchart", "sequence", "state", "class"),
    "state": ("class", "activity", "flowchart", "sequence"),
    "flowchart": ("activity", "sequence", "gantt", "class"),
    "mindmap": ("class", "architecture", "flowchart", "gantt"),
    "gantt": ("flowchart", "mindmap", "activity", "class"),
    "er": ("class", "architecture", "mindmap", "usecase"),
    "architecture": ("sequence", "class", "er", "flowchart"),
}
_OFFERED = 4
_SURE = 0.6
# Different hints that the best type needs, and how many times those of the next best.
_MIN_HINTS = 3
_MIN_LEAD = 2
# The start of a text shows its nature; the rest would only cost time.
_CHARACTERS_SENT = 3000


@dataclass(frozen=True)
class Intent:
    type: DiagramType
    reason: Notice
    action: Action
    # From 0 to 1: a rough measure that ranks guesses, and no probability.
    confidence: float
    # The types that may have been meant instead, the likeliest first.
    others: tuple[DiagramType, ...]

    @property
    def is_sure(self) -> bool:
        return self.confidence >= _SURE


class DiagramChoice(BaseModel):
    type: DraftedType
    action: Action = "create"
    confidence: float = Field(_SURE, description="From 0 to 1: how sure you are of the type.")


async def detect_for(asker: Asker, brief: Brief) -> Intent:
    """A long document has hints at every type, and a small model cannot weigh them."""
    abilities = asker.abilities("conversation")
    if abilities.judges or not brief.has_files or size(brief.requirements) <= room(abilities):
        return await detect_type(asker, await asyncio.to_thread(gist, brief))
    request = brief.sourced.remarks_and_body(_CHARACTERS_SENT)[0].text
    if len(_named(request, _hints(request))) == 1:
        return await detect_type(asker, request)
    reason = Notice("Classes give the best first view of a long document.")
    return Intent("class", reason, action_of(request), 0.5, _KIN["class"][:_OFFERED])


async def detect_type(asker: Asker, text: str) -> Intent:
    hints, action = _hints(text), action_of(text)
    named = _named(text, hints)
    ranked = sorted(DIAGRAM_TYPES, key=lambda type_: (type_ not in named, -len(hints[type_])))

    def intent(type_: DiagramType, reason: Notice, confidence: float) -> Intent:
        likely = [other for other in ranked if other in named or hints[other][1:]]
        others = [other for other in dict.fromkeys((*likely, *_KIN[type_])) if other != type_]
        return Intent(type_, reason, action, confidence, tuple(others[:_OFFERED]))

    best, second, *_ = ranked
    if len(named) == 1:
        return intent(best, _because_of(named[best]), 1)
    count, rivals = len(hints[best]), len(hints[second])
    judges = asker.abilities("conversation").judges
    # Any type can be told in order, so against other hints those words count as one.
    if judges and rivals and best == "activity":
        count -= len(_found(_ORDER_WORDS, " ".join(hints[best]))[1:])
    # Even a single hint is a better guide than a small model.
    needed = max(_MIN_HINTS, _MIN_LEAD * rivals) if judges else rivals + 1
    if count >= needed and not named:
        return intent(best, _because_of(hints[best]), count / (count + rivals + 1))
    material = {"text": text[:_CHARACTERS_SENT]}
    schema = DiagramChoice.model_json_schema() if judges else _bare_choice(text, list(named))
    try:
        choice = await asker.ask(
            "intent", material, DiagramChoice, role="conversation", schema=schema
        )
    except UnusableAnswerError:
        return intent(best, Notice("The text does not make the type clear, so this is a guess."), 0)
    action = choice.action if action == "create" else action
    # A small model cannot judge itself, so its choice is always shown as unsure.
    confidence = min(max(choice.confidence, 0), 1) if judges else 0.5
    return intent(choice.type, _what_it_shows(choice.type), confidence)


def _hints(text: str) -> dict[DiagramType, list[str]]:
    """Any system's requirements speak of tables or deadlines, so a plan's words must stand out."""
    hints = {type_: _found(_HINTS[type_], text) for type_ in DIAGRAM_TYPES}
    needed = max(2, *(len(hints[type_]) for type_ in UML_TYPES))
    return {
        t: words if t in UML_TYPES or len(words) >= needed else [] for t, words in hints.items()
    }


def _bare_choice(text: str, named: list[DiagramType]) -> JsonSchema:
    """It is offered a plan only where some word points to one."""
    types = [t for t in DIAGRAM_TYPES if t in UML_TYPES or t in named or _found(_HINTS[t], text)]
    return titled(DiagramChoice.__name__, type=one_of(types))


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
        "flowchart": Notice("The text describes who does which step of a process."),
        "mindmap": Notice("The text describes a hierarchy of topics or people."),
        "gantt": Notice("The text describes tasks and when they take place."),
        "er": Notice("The text describes the data in a database."),
        "architecture": Notice("The text describes the parts of a system and where they run."),
    }[type_]

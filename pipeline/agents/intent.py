"""What a text asks for, and how sure that is: trigger words first, then the model."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from pydantic import BaseModel, Field

from diagram.core.naming import one_line
from diagram.core.notice import Notice, UserError
from diagram.types import CORE_TYPES, DIAGRAM_TYPES, DRAFTED, DiagramType, DraftedType
from diagram.types.activity.spec import ORDER_WORDS
from diagram.types.classes.spec import DATA_MODEL
from diagram.types.sequence.spec import PAYLOADS
from pipeline.drafting.brief import Brief
from pipeline.intake.passages import room, size
from pipeline.llm.asking import Asker, UnusableAnswerError
from pipeline.llm.base import JsonSchema
from pipeline.llm.schemas import one_of, titled
from pipeline.long_texts import gist
from pipeline.text.actions import Action, action_of
from pipeline.text.matching import stem

_TRIGGERS = {name: spec.triggers for name, spec in DRAFTED.items()}
_ARTICLES = r"(?:(?:me|us|the|an?|all|our|its|mir|uns|bitte|die|den|das|alle|ein(?:en)?) )*"
_DRAW = r"(?:draw|sketch|^model|^show|zeichne|skizziere|modelliere|^zeige?)"
_OFFERED = 4
_SURE = 0.6
# Different hints that the best type needs, and how many times those of the next best.
_MIN_HINTS = 3
_MIN_LEAD = 2
# The start of a text shows its nature; the rest would only cost time.
_CHARACTERS_SENT = 3000
# Where people say what they want drawn.
_OPENING = 200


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
    lacking: str = Field("", description="The type that they ask for by name, if it is not listed.")


class TypeUnclearError(UserError):
    """The person has to choose."""

    def __init__(self, question: Notice, offered: Sequence[DiagramType]) -> None:
        super().__init__(question)
        self.offered = offered


async def detect_for(asker: Asker, brief: Brief, *, can_ask: bool = False) -> Intent:
    """A long document has hints at every type, and a small model cannot weigh them."""
    abilities = asker.abilities("conversation")
    request = brief.sourced.remarks_and_body(_CHARACTERS_SENT)[0].text if brief.has_files else ""
    if abilities.judges or not brief.has_files or size(brief.requirements) <= room(abilities):
        text = await asyncio.to_thread(gist, brief)
        return await detect_type(asker, text, request, can_ask=can_ask)
    if len(_named(request, _hints(request))) == 1:
        return await detect_type(asker, request)
    reason = Notice("Classes give the best first view of a long document.")
    return Intent("class", reason, action_of(request), 0.5, _kin("class")[:_OFFERED])


async def detect_type(
    asker: Asker, text: str, beside_files: str = "", *, can_ask: bool = False
) -> Intent:
    """The words `beside_files` outrank whatever the files speak of."""
    hints, action = _hints(text), action_of(text)
    judges = asker.abilities("conversation").judges
    named = _named(beside_files, _hints(beside_files))
    mentions = (beside_files or text[:_OPENING]).lower().count("diagram") * judges
    may_name_another = mentions > 0
    if not (named or (may_name_another and beside_files)):
        named = _named(text, hints)
    ranked = sorted(DIAGRAM_TYPES, key=lambda type_: (type_ not in named, -len(hints[type_])))

    def intent(type_: DiagramType, reason: Notice, confidence: float) -> Intent:
        likely = [other for other in ranked if other in named or hints[other][1:]]
        others = [other for other in dict.fromkeys((*likely, *_kin(type_))) if other != type_]
        return Intent(type_, reason, action, confidence, tuple(others[:_OFFERED]))

    best, second, *_ = ranked
    if len(named) == 1 and mentions <= 1:
        return intent(best, _because_of(named[best]), 1)
    count, rivals = len(hints[best]), len(hints[second])
    # Any type can be told in order, so against other hints those words count as one.
    if judges and rivals and best == "activity":
        count -= len(_found(ORDER_WORDS, " ".join(hints[best]))[1:])
    # A single hint is a better guide than a small model, but a worse one than the person.
    needed = max(_MIN_HINTS, _MIN_LEAD * rivals) if judges else max(rivals, can_ask) + 1
    if count >= needed and not (named or may_name_another):
        return intent(best, _because_of(hints[best]), count / (count + rivals + 1))
    if can_ask and not judges:
        # A small model guesses wrong every other time, and its draft takes half a minute.
        raise TypeUnclearError(Notice("Which type of diagram should this be?"), ranked)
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
    if not choice.lacking:
        reason = Notice("The text describes {what}.", what=DRAFTED[choice.type].shows)
        return intent(choice.type, reason, confidence)
    reason = Notice(
        "I cannot draw this type: {lacking}. The nearest that I have is {nearest}.",
        lacking=one_line(choice.lacking),
        nearest=DRAFTED[choice.type].in_a_sentence,
    )
    if can_ask:
        raise TypeUnclearError(reason, (choice.type, *_kin(choice.type)[:2]))
    return intent(choice.type, reason, 0)


def _hints(text: str) -> dict[DiagramType, list[str]]:
    """Any system's requirements speak of tables or deadlines, so a plan's words must stand out."""
    hints = {type_: _found(_TRIGGERS[type_].hints, text) for type_ in DIAGRAM_TYPES}
    needed = max(2, *(len(hints[type_]) for type_ in CORE_TYPES))
    return {
        t: words if t in CORE_TYPES or len(words) >= needed else [] for t, words in hints.items()
    }


def _bare_choice(text: str, named: list[DiagramType]) -> JsonSchema:
    """It is offered a plan only where some word points to one."""
    types = [
        t
        for t in DIAGRAM_TYPES
        if t in CORE_TYPES or t in named or _found(_TRIGGERS[t].hints, text)
    ]
    return titled(DiagramChoice.__name__, type=one_of(types))


def _named(text: str, hints: dict[DiagramType, list[str]]) -> dict[DiagramType, list[str]]:
    opening = re.split(r"[.!?]\s", text, maxsplit=1)[0]
    named = {}
    for type_ in DIAGRAM_TYPES:
        words = _found(_TRIGGERS[type_].names, text)
        # Far into a text of another nature, "a flow chart" is one of the things it speaks of.
        outweighed = max(map(len, hints.values())) > len(hints[type_]) + 1
        if outweighed and not _found(_TRIGGERS[type_].names, opening):
            words = _found(rf"{_DRAW} {_ARTICLES}(?:{_TRIGGERS[type_].names})", text) or [
                word for word in words if "diagram" in word.lower()
            ]
        if words:
            named[type_] = words
    asked = {
        t: _found(rf"{_DRAW} {_ARTICLES}(?:{_TRIGGERS[t].subjects})", text) for t in DIAGRAM_TYPES
    }
    asked["class"] += _found(rf"^(?:(?:create|make|erstelle) )?{_ARTICLES}{DATA_MODEL}", text)
    return named or {type_: words for type_, words in asked.items() if words}


def _found(pattern: str, text: str) -> list[str]:
    """One match for all forms of a word."""
    found: dict[str, str] = {}
    for match in re.findall(rf"\b(?:{pattern})\b", " ".join(text.split()), re.IGNORECASE):
        payload = re.fullmatch(PAYLOADS, match, re.IGNORECASE)
        found.setdefault("" if payload else " ".join(map(stem, match.split())), match)
    return list(found.values())


def _because_of(words: list[str]) -> Notice:
    return Notice("The text says {words}.", words=", ".join(f"“{word}”" for word in words[:3]))


def _kin(type_: DiagramType) -> tuple[DiagramType, ...]:
    return cast(tuple[DiagramType, ...], DRAFTED[type_].kin)

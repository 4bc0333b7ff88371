"""Decides what a reply is meant as, when the conversation's rules cannot."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from diagram.core.naming import mentions_any
from diagram.summary import element_names
from diagram.types import Diagram
from pipeline.drafting.questions import Question, numbered
from pipeline.llm.asking import Asker
from pipeline.text.plain_edits import plain_edit

Meaning = Literal["edit", "question", "praise", "chatter"]

# Beginnings of words for a diagram's parts, and words of objection.
_ABOUT_THE_DIAGRAM = re.compile(
    r"\b(?:class|klasse|attribut|method|relation|beziehung|asso[cz]iation|aggregation|"
    r"[ck]omposition|inherit|vererb|erb[te]|multipli[cz]it|kardinalit|cardinalit|enum|abstra[ck]t|"
    r"interface|arrow|pfeil|diamond|raute|layout|colou?r|farbe|actor|akteur|"
    r"(?:but|except|missing|wrong|aber|außer|fehlt|fehlen|falsch)\b)",
    re.I,
)
# Enough to tell what it is meant as, and within any model's context.
_LONGEST_REPLY = 4000


class ReplyMeaning(BaseModel):
    meaning: Meaning


async def listen(
    asker: Asker, diagram: Diagram, reply: str, questions: Sequence[Question] = ()
) -> Meaning:
    if plain_edit(diagram, reply):
        return "edit"
    names = element_names(diagram)
    schema = ReplyMeaning.model_json_schema()
    if not asker.abilities("conversation").judges:
        possible = _possible_meanings(reply, names)
        if len(possible) == 1:
            return possible[0]
        schema["properties"]["meaning"]["enum"] = possible
    material = {
        "elements": ", ".join(names),
        "questions": numbered(questions),
        "reply": reply[:_LONGEST_REPLY],
    }
    said = await asker.ask("listener", material, ReplyMeaning, role="conversation", schema=schema)
    return said.meaning


def _possible_meanings(reply: str, names: list[str]) -> list[Meaning]:
    """Left to itself, a small model takes complaints for questions or chatter, and loses them."""
    possible: list[Meaning] = ["edit", "question"] if "?" in reply else ["edit"]
    if not (mentions_any(reply, names) or _ABOUT_THE_DIAGRAM.search(reply)):
        possible += ["praise", "chatter"]
    return possible

"""Decides what a reply is meant as, when the conversation's rules cannot."""

from typing import Literal

from pydantic import BaseModel

from diagram.summary import element_names
from diagram.types import Diagram
from pipeline.asking import Asker

Meaning = Literal["edit", "question", "praise", "chatter"]


class ReplyMeaning(BaseModel):
    meaning: Meaning


async def listen(asker: Asker, diagram: Diagram, reply: str) -> Meaning:
    material = {"elements": ", ".join(element_names(diagram)), "reply": reply}
    return (await asker.ask("listener", material, ReplyMeaning, role="conversation")).meaning

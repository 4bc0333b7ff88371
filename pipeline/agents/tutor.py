"""Answers a question about a diagram, or about UML in general. Changes nothing."""

from pydantic import BaseModel, Field

from diagram.summary import outline
from diagram.types import Diagram
from pipeline.intake.passages import relevant
from pipeline.llm.asking import Asker


class TutorAnswer(BaseModel):
    answer: str = Field(min_length=1)


async def explain(
    asker: Asker, question: str, diagram: Diagram | None = None, requirements: str = ""
) -> str:
    schema = TutorAnswer.model_json_schema()
    if most := asker.abilities("conversation").most_characters:
        schema["properties"]["answer"]["maxLength"] = most
    material = {
        "requirements": relevant(requirements, question, asker.abilities("conversation")),
        "diagram": outline(diagram) if diagram else "",
        "question": question,
    }
    said = await asker.ask(
        "tutor", material, TutorAnswer, role="conversation", schema=schema, lasting=1
    )
    return said.answer.strip()

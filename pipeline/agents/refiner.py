"""Feedback as typed edits, at any step."""

from collections.abc import Sequence

from diagram.summary import outline
from diagram.types import Diagram
from pipeline.drafting.applying import Task
from pipeline.drafting.brief import Brief, Draft
from pipeline.drafting.questions import Question, numbered
from pipeline.drafting.shapes import SHAPES
from pipeline.evidence.sentences import is_feedback
from pipeline.intake.passages import relevant
from pipeline.llm.asking import Asker
from pipeline.method import method_for
from pipeline.text.plain_edits import plain_edit


async def refine(
    asker: Asker, diagram: Diagram, feedback: str, brief: Brief, questions: Sequence[Question] = ()
) -> Draft:
    """No edits is a valid answer; the diagram then comes back unchanged."""
    if not feedback.strip():
        return Draft(diagram)
    if edited := plain_edit(diagram, feedback):
        return Draft(edited)
    shape, task = SHAPES[diagram.type].edits, Task(diagram, feedback)
    # What changes least comes first, for the provider's cache.
    earlier, request = brief.sourced.parted(is_feedback)
    material = {
        "detail": brief.detail,
        "earlier_feedback": earlier.text,
        "questions": numbered(questions),
        "diagram": outline(diagram),
        "feedback": feedback,
    }
    background = relevant(request.text.rstrip(), "\n".join(material.values()), asker.abilities())
    material = {"requirements": background} | material
    return await method_for(asker).consult(
        asker, "refiner", material, shape, task, all_or_nothing=True, lasting=1
    )

"""Feedback as typed edits, at any step."""

from collections.abc import Mapping, Sequence

from pydantic import ValidationError

from diagram.core.edits import apply_edits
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
    asker: Asker,
    diagram: Diagram,
    feedback: str,
    brief: Brief,
    questions: Sequence[Question] = (),
    edits: str = "",
) -> Draft:
    """No edits is a valid answer; the diagram then comes back unchanged.

    `edits` are the conductor's, as JSON. The model is asked only if they do not fit.
    """
    task = Task(diagram, feedback)
    if edits and (draft := _applied_whole(edits, task)):
        return draft
    if not feedback.strip():
        return Draft(diagram)
    if edited := plain_edit(diagram, feedback):
        return Draft(edited)
    material = with_background(asker, diagram, brief, questions, {"feedback": feedback})
    return await method_for(asker).consult(
        asker, "refiner", material, SHAPES[diagram.type].edits, task, all_or_nothing=True, lasting=1
    )


def with_background(
    asker: Asker,
    diagram: Diagram | None,
    brief: Brief,
    questions: Sequence[Question],
    latest: Mapping[str, str],
) -> dict[str, str]:
    """What changes least comes first, for the provider's cache."""
    earlier, request = brief.sourced.parted(is_feedback)
    material = {
        "detail": brief.detail,
        "earlier_feedback": earlier.text,
        "questions": numbered(questions),
        "diagram": outline(diagram) if diagram else "",
        **latest,
    }
    background = relevant(request.text.rstrip(), "\n".join(material.values()), asker.abilities())
    return {"requirements": background} | material


def _applied_whole(edits: str, task: Task) -> Draft | None:
    try:
        proposed = SHAPES[task.diagram.type].edits.model_validate_json(edits).proposed(task)
    except ValidationError:
        return None
    edited = apply_edits(task.diagram, proposed.edits)
    return None if edited.refusals else Draft(edited.diagram, tuple(proposed.notices))

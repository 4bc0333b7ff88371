"""Feedback as typed edits, at any step."""

from diagram.summary import outline
from diagram.types import Diagram
from pipeline.agents.brief import Brief, Draft
from pipeline.agents.catalogue import shapes_for
from pipeline.agents.consulting import Task, consult
from pipeline.asking import Asker


async def refine(asker: Asker, diagram: Diagram, feedback: str, brief: Brief) -> Draft:
    """No edits is a valid answer; the diagram then comes back unchanged."""
    if not feedback.strip():
        return Draft(diagram)
    material = {"feedback": feedback}
    # A small model gets the diagram's names through its schema, and would be distracted by more.
    if not asker.abilities().small:
        context = {"requirements": brief.requirements, "detail": brief.detail}
        material = context | {"diagram": outline(diagram)} | material
    shape = shapes_for(asker, diagram.type).edits
    task = Task(diagram, feedback)
    return await consult(asker, "refiner", material, shape, task, all_or_nothing=True)
